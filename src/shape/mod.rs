//! Convex shapes, described by their support functions.
//!
//! A shape is a convex *core* swept by a ball: a sphere is a point with a radius, a capsule a segment
//! with one. Each shape works in two dimensions and in three; the pose that it is given decides which.

#[macro_use]
mod any;
mod bounds;
mod collider;
mod face;
mod fingerprint;
mod formula;
mod half_space;
mod hull;
mod kind;
mod mass;
mod moments;
mod outline;
mod prepared;
mod primitive;
mod primitive_face;
mod proxy;
mod simplex;
#[cfg(feature = "serde")]
mod stored;
mod support;
mod wrapper;

pub use any::{BaseShape, Shape};
pub(crate) use collider::{Collider, Frame, Placed};
pub use face::Face;
pub(crate) use face::MAX_CORNERS;
pub(crate) use fingerprint::Fingerprint;
pub use half_space::HalfSpace;
pub(crate) use hull::{Columns, FLATNESS, Hulls};
pub use hull::{Hull, HullEdge, HullFace, OwnedHull, PreparedHull};
pub use kind::Kind;
pub(crate) use kind::Kinds;
pub use mass::MassProperties;
pub(crate) use outline::MAX_REACH;
pub use outline::Outline;
pub use prepared::{Checked, Preparation, Prepared};
pub use primitive::{Capsule, Cone, Cuboid, Cylinder, Ellipsoid, Point, Sphere};
pub(crate) use primitive_face::{LEAST_FACING, PrimitiveFace};
pub(crate) use proxy::{Farthest, Proxy, Repeated};
pub use simplex::{Segment, Triangle};
#[cfg(feature = "serde")]
pub use stored::OwnedShape;
pub use support::{Packed, Posed, Support};
pub use wrapper::{Rounded, Scaled, Sum};

/// A disc: the [`Sphere`] of two dimensions.
pub type Circle = Sphere;
/// The [`Cuboid`] of two dimensions.
pub type Rectangle = Cuboid<2>;
/// A convex polygon: the [`Hull`] of two dimensions.
pub type Polygon<'a> = Hull<'a, 2>;
