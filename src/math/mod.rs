//! Vectors, rotations, poses and boxes, generic over the dimension (2 or 3) and the lanes.

mod aabb;
mod pose;
mod rotation;
mod vector;

pub use aabb::Aabb;
pub use pose::Pose;
pub(crate) use rotation::Matrix;
pub use rotation::Rotation;
pub use vector::Vector;
