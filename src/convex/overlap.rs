//! Whether two shapes overlap.

use super::method::{Method, Query, is_typed, run, with_balls};
use super::solver::difference::Difference;
use super::solver::gjk::{self, Start, Stop};
use super::solver::{analytic, mpr, sat};
use crate::QueryError;
use crate::lanes::Lanes;
use crate::shape::{Collider, Posed, Support};

/// Whether two shapes share a point. Touching counts; within the tolerance of it, either answer may come.
///
/// ```
/// use crampon::{convex::overlap, shape::{Cuboid, Sphere, Support}};
///
/// let block = Cuboid::new([1.0, 1.0, 1.0]).at([0.0, 0.0, 0.0]);
/// assert_eq!(overlap(&block, &Sphere { radius: 0.5 }.at([1.5, 0.0, 0.0])), Ok(true));
/// assert_eq!(overlap(&block, &Sphere { radius: 0.5 }.at([1.4, 1.4, 0.0])), Ok(false));
/// ```
#[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
pub fn overlap<const D: usize>(
    a: &Posed<impl Support<D> + ?Sized, D>,
    b: &Posed<impl Support<D> + ?Sized, D>,
) -> Result<bool, QueryError> {
    let closed_form =
        helper!(|a: &Collider<D>, b: &Collider<D>, ()| by(Method::Analytic, a, b, false));
    let general = helper!(move |()| match is_typed(&a.shape, &b.shape) {
        true => by(
            Method::of(Query::Overlap, a.shape.kind(), b.shape.kind()),
            &Collider::new(&a),
            &Collider::new(&b),
            true
        ),
        false => Some(one(&Collider::new(&a), &Collider::new(&b))),
    });
    // Made anew, so that the first bodies can stay in registers.
    with_balls((a, b), (), closed_form, general)
        .unwrap_or_else(|| by_gjk(&Collider::new(&a), &Collider::new(&b)))
}

/// Each method is a function of its own, so that a program whose types rule one out does not link it.
#[inline(always)]
pub(super) fn one<const D: usize>(a: &Collider<D>, b: &Collider<D>) -> Result<bool, QueryError> {
    let found = match Method::of(Query::Overlap, a.kind(), b.kind()) {
        Method::Analytic => run(inline!(|| by(Method::Analytic, a, b, false))),
        Method::Sat => run(inline!(|| by(Method::Sat, &a.as_box(), &b.as_box(), false))),
        Method::Mpr => run(inline!(|| by(Method::Mpr, a, b, false))),
        Method::Meridian | Method::Gjk => None,
    };
    found.unwrap_or_else(|| by_gjk(a, b))
}

/// `None` where it is left to [`by_gjk`].
#[inline(always)]
fn by<const D: usize>(
    method: Method,
    a: &Collider<D>,
    b: &Collider<D>,
    is_typed: bool,
) -> Option<Result<bool, QueryError>> {
    if method == Method::Gjk {
        return None;
    }
    let pair = Difference::of_typed(a, b, is_typed);
    if !pair.valid {
        return Some(Err(pair.error()));
    }
    let (is_known, overlapping) = overlaps(method, &pair, true, 0, is_typed);
    is_known.then_some(Ok(overlapping))
}

#[inline(always)]
pub(super) fn by_gjk<const D: usize>(a: &Collider<D>, b: &Collider<D>) -> Result<bool, QueryError> {
    run(inline!(|| {
        let pair = Difference::of(a, b);
        match pair.valid.then(inline!(|| within_radius(&pair, true))) {
            Some((true, overlapping)) => Ok(overlapping),
            _ => Err(pair.error()),
        }
    }))
}

/// Where the answer is known, and where it is yes. See [`mpr::search`] for `fewest`.
#[inline(always)]
pub(super) fn overlaps<const D: usize, R: Lanes>(
    method: Method,
    pair: &Difference<D, R>,
    lanes: R::Mask,
    fewest: u32,
    is_typed: bool,
) -> (R::Mask, R::Mask) {
    match method {
        Method::Analytic => (lanes, analytic::closest(pair, pair.b_position).touches(pair)),
        Method::Sat if is_typed => (lanes, !sat::are_apart_in_line(pair)),
        Method::Sat => (lanes, !sat::are_apart(pair)),
        Method::Mpr => {
            let is_plain = lanes & analytic::share_point(pair, is_typed);
            let portal = mpr::search(pair, lanes & !is_plain, mpr::Until::Origin, fewest, is_typed);
            (is_plain | portal.apart | portal.overlapping, is_plain | portal.overlapping)
        }
        Method::Meridian | Method::Gjk => within_radius(pair, lanes),
    }
}

/// [`overlaps`] by the distance between the cores, which also settles what MPR leaves undecided.
#[inline(always)]
pub(super) fn within_radius<const D: usize, R: Lanes>(
    pair: &Difference<D, R>,
    lanes: R::Mask,
) -> (R::Mask, R::Mask) {
    let stop = Stop {
        near: pair.radius + pair.share(0.5),
        far: pair.radius + pair.noise,
        precision: pair.share(0.5),
    };
    let nearest = gjk::search(pair, Start::of(pair), stop, lanes);
    (nearest.near | nearest.converged | nearest.far, nearest.near | nearest.converged)
}
