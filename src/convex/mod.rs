//! Queries on pairs of convex shapes, in two or three dimensions. Their batch forms are on [`Batch`](crate::Batch).
//!
//! A distance is right to within `1e-4` of the smaller shape's half size plus `2e-6` of the pair's span:
//! how far both shapes reach from their origins, and how far apart those are. Points get ten times that.

mod across;
mod balls;
mod batch;
mod boxes;
mod cast;
mod contact;
mod depth;
mod difference;
mod distance;
mod entry;
mod estimate;
mod ground;
mod group;
mod growth;
mod manifold;
mod motion;
mod narrow;
mod nearest;
mod overlap;
mod pairs;
mod patch;
mod point;
mod polytope;
mod portal;
mod simplex;
mod slide;
mod solution;
mod spread;
mod sweep;

pub use cast::ShapeHit;
pub use contact::{WarmStart, contact, contact_within};
pub use distance::distance;
pub use estimate::{PenetrationEstimate, estimate_penetration};
pub use manifold::{Manifold, ManifoldPoint, manifold};
pub use motion::Motion;
pub use overlap::overlap;
pub use pairs::{Indexed, OneToMany, Pairs, Zipped};
pub use polytope::Scratch;
pub use solution::Contact;
pub use sweep::{Impact, sweep};
