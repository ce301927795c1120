//! The one path from convex pieces to contacts: a convex body, the visitor, against all that is near it.
//!
//! Each piece is asked as a convex shape of its own. What only looks like a contact, because a surface was cut into
//! pieces, is then told by place, so no links between pieces are stored, and they may belong to different items.

mod facet;
mod first_touch;
mod internal_edges;
mod manifolds;
mod near;
mod overlap;
mod planes;
mod sieve;
mod source;
mod surroundings;
mod sweep;
mod tangent;
mod visitor;
mod way_out;
mod wedge;

pub(crate) use manifolds::manifolds;
pub(crate) use near::Name;
pub(crate) use overlap::overlapping;
pub(crate) use source::{Along, Level, Part, Within};
pub(crate) use sweep::sweep;
pub(crate) use visitor::Visitor;
