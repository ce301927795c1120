//! The distance between two shapes, without the depth of an overlap.

use super::overlap::closed_forms;
use super::solver::analytic;
use super::solver::difference::{self, Frame, Probe};
use super::solver::gjk::{self, Start, Stop};
use super::solver::sat;
use crate::QueryError;
use crate::lanes::{Lanes, Mask};
use crate::shape::{Posed, Support};

/// The distance between two shapes, or zero where they overlap. It needs less stack than [`contact`](super::contact).
pub fn distance<const D: usize>(
    a: &Posed<impl Support<D> + ?Sized, D>,
    b: &Posed<impl Support<D> + ?Sized, D>,
) -> Result<f32, QueryError> {
    match analytic::as_spheres(a, b) {
        Some([a, b]) => one(&a, &b),
        None => one(a, b),
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn one<const D: usize>(
    a: &Posed<impl Support<D> + ?Sized, D>,
    b: &Posed<impl Support<D> + ?Sized, D>,
) -> Result<f32, QueryError> {
    let (frame, probe) = difference::of_one(a, b);
    match distances(&frame, &probe, frame.valid) {
        (distance, true) => Ok(distance),
        (_, false) => Err(frame.error()),
    }
}

/// Each lane's distance, and where it is known.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn distances<const D: usize, R: Lanes>(
    frame: &Frame<D, R>,
    probe: &impl Probe<D, R>,
    lanes: R::Mask,
) -> (R, R::Mask) {
    let stop = Stop {
        near: frame.radius + frame.share(0.25),
        far: R::splat(f32::INFINITY),
        precision: frame.share(0.75),
    };
    let (mut distance, (mut known, have_form)) = (R::ZERO, closed_forms(frame, lanes));
    if known.any() {
        known = known & !sat::are_apart(frame);
    }
    if have_form.any() {
        (distance, known) =
            (R::select(have_form, analytic::closest(frame).distance, distance), known | have_form);
    }
    if (lanes & !known).any() {
        let nearest = gjk::search(probe, Start::cold(-frame.inner().point), stop, lanes & !known);
        distance = R::select(nearest.converged, nearest.separation().1, distance);
        known = known | nearest.near | nearest.converged;
    }
    let gap = distance - frame.radius;
    (R::select(gap.greater(frame.noise), gap / frame.scale, R::ZERO), known)
}
