//! Queries on pairs of convex shapes, in two or three dimensions. Their batch forms are on [`Batch`](crate::Batch).
//!
//! A distance is right to within `1e-4` of the smaller shape's half size plus `2e-6` of the pair's span:
//! how far both shapes reach from their origins, and how far apart those are. Points get ten times that.

mod batch;
mod cast;
mod contact;
mod distance;
mod estimate;
mod ground;
pub(crate) mod lowered;
mod manifold;
mod method;
mod motion;
mod overlap;
mod point;
mod solver;
mod sweep;
pub(crate) mod tolerance;
pub(crate) mod triangles;

pub use batch::pairs::{Indexed, OneToMany, Pairs, Zipped};
pub use cast::ShapeHit;
pub use contact::{WarmStart, contact, contact_within};
pub use distance::distance;
pub use estimate::{PenetrationEstimate, estimate_penetration};
pub(crate) use manifold::cache::Keyed;
pub use manifold::cache::PairCache;
pub(crate) use manifold::gathered::{PIECE_SHIFT, shortened};
pub(crate) use manifold::mosaic::Mosaic;
pub use manifold::{Manifold, ManifoldPoint, manifold};
pub use motion::Motion;
pub use overlap::overlap;
pub use solver::polytope::Scratch;
pub use solver::witness::{Contact, Impact};
pub use sweep::sweep;
