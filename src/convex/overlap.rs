//! Whether two shapes overlap.

use super::solver::analytic;
use super::solver::difference::{self, Frame, Probe};
use super::solver::gjk::{self, Start, Stop};
use super::solver::mpr;
use super::solver::sat;
use crate::QueryError;
use crate::lanes::{Lanes, Mask};
use crate::shape::{Posed, Support};

/// Whether two shapes share a point. Touching counts; within the tolerance of it, either answer may come.
///
/// ```
/// use crampon::{convex::overlap, shape::{Cuboid, Sphere, Support}};
///
/// let block = Cuboid::new([1.0, 1.0, 1.0]).at([0.0, 0.0, 0.0]);
/// assert_eq!(overlap(&block, &Sphere { radius: 0.5 }.at([1.5, 0.0, 0.0])), Ok(true));
/// assert_eq!(overlap(&block, &Sphere { radius: 0.5 }.at([1.4, 1.4, 0.0])), Ok(false));
/// ```
pub fn overlap<const D: usize>(
    a: &Posed<impl Support<D> + ?Sized, D>,
    b: &Posed<impl Support<D> + ?Sized, D>,
) -> Result<bool, QueryError> {
    match analytic::as_spheres(a, b) {
        Some([a, b]) => one(&a, &b),
        None => one(a, b),
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn one<const D: usize>(
    a: &Posed<impl Support<D> + ?Sized, D>,
    b: &Posed<impl Support<D> + ?Sized, D>,
) -> Result<bool, QueryError> {
    let (frame, probe) = difference::of_one(a, b);
    match overlaps(&frame, &probe, frame.valid) {
        (true, overlapping) => Ok(overlapping),
        (false, _) => Err(frame.error()),
    }
}

/// Where the answer is known, and where it is yes.
///
/// MPR takes all but two kinds of pair, which are each over twice as fast another way: two sharp boxes
/// by their axes, and rounded shapes by the distance of their cores, which have no curve to close in on
/// and often a closed form.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn overlaps<const D: usize, R: Lanes>(
    frame: &Frame<D, R>,
    probe: &impl Probe<D, R>,
    lanes: R::Mask,
) -> (R::Mask, R::Mask) {
    let (mut known, mut yes) = (R::Mask::uniform(false), R::Mask::uniform(false));
    let (are_boxes, have_form) = closed_forms(frame, lanes);
    if are_boxes.any() {
        (known, yes) = (are_boxes, are_boxes & !sat::are_apart(frame));
    }
    if have_form.any() {
        let near =
            have_form & analytic::closest(frame).distance.at_most(frame.radius + frame.noise);
        (known, yes) = (known | have_form, yes | near);
    }
    let sharp = lanes & !frame.is_round & !known;
    if sharp.any() {
        let portal = mpr::search(frame, probe, sharp, mpr::Until::Origin);
        (known, yes) = (known | portal.apart | portal.overlapping, yes | portal.overlapping);
    }
    if (lanes & !known).any() {
        let (decided, near) = within_radius(frame, probe, lanes & !known);
        (known, yes) = (known | decided, yes | near);
    }
    (known, yes)
}

/// The lanes for [`sat::are_apart`], and those for [`analytic::closest`].
#[inline(always)]
pub(super) fn closed_forms<const D: usize, R: Lanes>(
    frame: &Frame<D, R>,
    lanes: R::Mask,
) -> (R::Mask, R::Mask) {
    let have_form = lanes & analytic::suit(frame);
    (lanes & frame.are_boxes() & !frame.is_round & !have_form, have_form)
}

/// [`overlaps`] by the distance between the cores, which also settles what MPR leaves undecided.
#[inline(always)]
pub(super) fn within_radius<const D: usize, R: Lanes>(
    frame: &Frame<D, R>,
    probe: &impl Probe<D, R>,
    lanes: R::Mask,
) -> (R::Mask, R::Mask) {
    let stop = Stop {
        near: frame.radius + frame.share(0.5),
        far: frame.radius + frame.noise,
        precision: frame.share(0.5),
    };
    let nearest = gjk::search(probe, Start::cold(-frame.inner().point), stop, lanes);
    (nearest.near | nearest.converged | nearest.far, nearest.near | nearest.converged)
}
