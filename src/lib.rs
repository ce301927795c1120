//! A collision and ray kernel that never allocates and gives the same bits on every target.
//!
//! | Module | Holds |
//! |---|---|
//! | [`math`] | vectors, rotations, poses and boxes, in two or three dimensions |
//! | [`shape`] | the support trait and the built-in shapes |
//! | [`ray`] | lines, rays and segments against planes, patches and block grids |
//! | [`convex`] | overlap, contact, sweep and manifold for pairs of convex shapes |
//! | [`scene`] | the tree, meshes and scenes |
//! | [`lanes`] | the SIMD widths, for those who choose one or write a shape over them |
//!
//! Single queries are functions and methods. Their batch forms are the methods of [`Batch`].

#![no_std]

mod error;

#[allow(unsafe_code)]
pub mod lanes;

pub mod math;

pub mod shape;

pub mod ray;

pub mod convex;

pub mod scene;

mod interop;

pub use error::{Error, QueryError};
pub use lanes::Batch;
