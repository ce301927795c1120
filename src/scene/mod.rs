//! The bounding-volume tree, meshes, and queries against many things.

mod mesh;

mod surface;
mod tree;
mod world;

pub use crate::lanes::Block;
pub use mesh::{Aligned, Mesh, MeshHit, MeshRef, Triangles};
pub use surface::MeshImpact;
pub use tree::Tree;
pub use world::{ALL_LAYERS, Body, Handle, Item, Refused, Scene, SceneHit, SceneImpact, Slot};
