//! The distance between two shapes, without the depth of an overlap.

use super::method::{Method, Query, run, with_balls};
use super::solver::difference::Difference;
use super::solver::gjk::{self, Start, Stop};
use super::solver::{analytic, sat};
use crate::QueryError;
use crate::lanes::{Lanes, Mask};
use crate::shape::{Collider, Posed, Support};

/// The distance between two shapes, or zero where they overlap. It needs less stack than [`contact`](super::contact).
#[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
pub fn distance<const D: usize>(
    a: &Posed<impl Support<D> + ?Sized, D>,
    b: &Posed<impl Support<D> + ?Sized, D>,
) -> Result<f32, QueryError> {
    let closed_form = helper!(|a: &Collider<D>, b: &Collider<D>, ()| by(Method::Analytic, a, b));
    with_balls((a, b), (), closed_form, move |()| one(&Collider::new(&a), &Collider::new(&b)))
}

#[inline(always)]
pub(super) fn one<const D: usize>(a: &Collider<D>, b: &Collider<D>) -> Result<f32, QueryError> {
    match Method::of(Query::Distance, a.kind(), b.kind()) {
        Method::Analytic => run(inline!(|| by(Method::Analytic, a, b))),
        method => {
            run(inline!(|| by(if method == Method::Sat { method } else { Method::Gjk }, a, b)))
        }
    }
}

#[inline(always)]
fn by<const D: usize>(method: Method, a: &Collider<D>, b: &Collider<D>) -> Result<f32, QueryError> {
    let pair = Difference::of(a, b);
    if !pair.valid {
        return Err(pair.error());
    }
    match distances(method, &pair, true) {
        (distance, true) => Ok(distance),
        (_, false) => Err(QueryError::Undecided),
    }
}

/// Each lane's distance, and where it is known.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn distances<const D: usize, R: Lanes>(
    method: Method,
    pair: &Difference<D, R>,
    lanes: R::Mask,
) -> (R, R::Mask) {
    if method == Method::Analytic {
        let closest = analytic::closest(pair, pair.b_position);
        return (
            R::select(
                closest.touches(pair),
                R::ZERO,
                (closest.squared.sqrt() - pair.radius) / pair.scale,
            ),
            lanes,
        );
    }
    // Axes prove only an overlap.
    let mut known =
        if method == Method::Sat { lanes & !sat::are_apart(pair) } else { Mask::uniform(false) };
    let mut distance = R::ZERO;
    if (lanes & !known).any() {
        let nearest = gjk::search(pair, Start::of(pair), Stop::at_touch(pair), lanes & !known);
        distance = R::select(nearest.converged, nearest.separation().1, distance);
        known = known | nearest.near | nearest.converged;
    }
    let gap = distance - pair.radius;
    (R::select(gap.greater(pair.noise), gap / pair.scale, R::ZERO), known)
}
