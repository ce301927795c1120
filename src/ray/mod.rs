//! Lines, rays and segments against planes, parallelograms, triangles and block grids.
//!
//! The line `l0 + d·l` meets the patch `p0 + s·u + t·v` where Cramer's rule says. Whether it does
//! is decided exactly for the numbers given, so nothing slips between patches that share an edge
//! or a corner, at any scale. Borders and ranges are inclusive and both faces count. A ray in the
//! patch's plane, and a patch without area, have a zero determinant and are a miss.
//!
//! A player looks at the face of a block whose top left corner is at (125, 72, -19):
//!
//! ```
//! use crampon::ray::{Parallelogram, Ray};
//!
//! let face = Parallelogram::new([125.0, 72.0, -19.0], [0.0, 0.0, 1.0], [0.0, -1.0, 0.0]);
//! let sight = Ray::new([121.0, 72.5, -17.25], [1.0, -0.25, -0.25]);
//! let hit = sight.hit(&face)?.expect("the player looks at the face");
//! assert_eq!((hit.d, hit.s, hit.t), (4.0, 0.75, 0.5));
//! # Ok::<(), crampon::QueryError>(())
//! ```

pub(crate) mod batch;
pub(crate) mod cramer;
pub(crate) mod exact;
mod grid;
mod hit;
mod line;
pub(crate) mod normal;
mod packed;
pub(crate) mod patch;
pub(crate) mod perturbation;
pub(crate) mod picks;
pub(crate) mod probe;
mod set;
pub(crate) mod sieve;

pub use grid::{BlockFace, BlockHit, Blocks};
pub use hit::{Hit, Outcome};
pub use line::Ray;
pub use packed::Packed;
pub use patch::{Parallelogram, Patch, Plane};
pub use set::{PatchSet, SetHit, groups_needed};
