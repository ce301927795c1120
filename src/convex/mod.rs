//! Queries on pairs of convex shapes, in two or three dimensions. Their batch forms are on [`Batch`](crate::Batch).
//!
//! A distance is right to within `1e-4` of the smaller shape's half size plus `2e-6` of the pair's span:
//! how far both shapes reach from their origins, and how far apart those are. Points get ten times that.

mod batch;
mod boxes;
mod contact;
mod depth;
mod difference;
mod group;
mod nearest;
mod overlap;
mod pairs;
mod polytope;
mod portal;
mod simplex;
mod solution;

pub use contact::{WarmStart, contact, contact_within};
pub use overlap::{PenetrationEstimate, distance, estimate_penetration, overlap};
pub use pairs::{Indexed, OneToMany, Pairs, Zipped};
pub use polytope::Scratch;
pub use solution::Contact;
