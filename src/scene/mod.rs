//! The tree, meshes, and queries against many things.
