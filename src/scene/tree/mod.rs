//! The bounding-volume tree: sixteen children to a node, and up to sixteen items to a leaf.

pub(super) mod boxes;
pub(super) mod build;
pub(super) mod layout;
pub(super) mod refit;
pub(super) mod walk;

pub use boxes::Tree;
