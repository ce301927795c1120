//! The bounding-volume tree: sixteen children to a node, and up to sixteen items to a leaf.

pub(crate) mod boxes;
pub(crate) mod build;
pub(crate) mod dynamic;
pub(crate) mod layout;
pub(crate) mod refit;
mod rows;
pub(crate) mod walk;

pub use boxes::Tree;
