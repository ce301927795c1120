//! The bounding-volume tree: sixteen children to a node, and up to sixteen items to a leaf.

pub(super) mod boxes;
pub(super) mod build;
pub(super) mod index;
pub(super) mod layout;
pub(super) mod refit;
mod rows;
pub(super) mod walk;

pub use boxes::Tree;
