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
//!
//! # Features
//!
//! None is on by default, none changes a result, and none but `cli` needs `std` or `alloc`.
//!
//! | Feature | Adds |
//! |---|---|
//! | `glam`, `mint` | conversions of vectors, rotations and poses |
//! | `micromath` | the same, and approximate rotation constructors for cores with a slow sine |
//! | `bytemuck` | `Pod` for vectors, poses, primitives, rays and hits |
//! | `serde` | shapes, poses, rays and answers; a borrowed hull is read back as an `OwnedHull`, or in an `OwnedShape` |
//! | `defmt` | logging of the same types and of errors |
//! | `cli` | the `crampon` command |

#![no_std]

mod error;

#[allow(unsafe_code)]
#[macro_use]
pub mod lanes;

pub mod math;

pub mod shape;

pub mod ray;

pub mod convex;

mod tree;

mod composite;

pub mod scene;

mod interop;

pub use error::{Error, QueryError};
pub use lanes::Batch;

/// The manual's samples run as doctests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/shapes.md")]
#[doc = include_str!("../docs/rays.md")]
#[doc = include_str!("../docs/scenes.md")]
#[doc = include_str!("../docs/embedding.md")]
struct Manual;
