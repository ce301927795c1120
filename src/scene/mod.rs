//! The bounding-volume tree, meshes, and queries against many things.

mod mesh;
mod tree;

pub use crate::lanes::Block;
pub use mesh::{Aligned, Mesh, MeshHit, MeshRef, Triangles};
pub use tree::Tree;
