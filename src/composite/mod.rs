//! What is made of many convex pieces: triangle meshes, and the queries of rays and shapes against them.

pub(crate) mod mesh;
pub(crate) mod surface;

pub(crate) use mesh::{Mesh, MeshHit, MeshRef};
