//! The single queries on shapes that are already plain data, for callers that ask many pieces about one body.

use super::contact::{self, OnStack, WarmStart};
pub(crate) use super::sweep::first_touch;
use super::{Contact, point};
use crate::QueryError;
use crate::math::Vector;
use crate::shape::Collider;

/// Half the usual polytope, since the caller holds many pieces on the stack too.
const VERTICES: usize = 32;

/// The search starts from `guess`, a unit normal in a's frame, or zero.
#[inline(always)]
pub(crate) fn contact(
    a: &Collider<3>,
    b: &Collider<3>,
    max_distance: f32,
    guess: Vector,
) -> Result<Option<Contact>, QueryError> {
    contact::one(a, b, max_distance, &mut WarmStart { normal: guess }, &mut OnStack::<VERTICES>)
}

#[inline(always)]
pub(crate) fn overlap(a: &Collider<3>, b: &Collider<3>) -> Result<bool, QueryError> {
    super::overlap::one(a, b)
}

/// A shape's nearest point to another, or that point itself if it is inside or there is no answer.
#[inline(never)]
pub(crate) fn nearest(body: &Collider<3>, to: Vector) -> Vector {
    point::closest_by_gjk(body, to).unwrap_or(to)
}
