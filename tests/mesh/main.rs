//! The tree and meshes.

mod bytes;
mod casts;
mod crossings;
mod models;
#[path = "../ray/random.rs"]
mod random;
#[path = "../ray/reference.rs"]
mod reference;
mod storage;
mod tree;
mod watertight;
