//! Whether two shapes overlap, and MPR's estimate of how.

use super::difference::{self, Frame, Probe, Vertex};
use super::nearest::{self, Goal, Start};
use super::portal::{self, Portal};
use super::{balls, boxes};
use crate::QueryError;
use crate::lanes::{Lanes, Mask};
use crate::math::Vector;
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
    let have_form = lanes & balls::suit(frame);
    let are_boxes = lanes & frame.are_boxes() & !frame.is_round & !have_form;
    if are_boxes.any() {
        (known, yes) = (are_boxes, are_boxes & !boxes::are_apart(frame));
    }
    if have_form.any() {
        let near = have_form & balls::closest(frame).distance.at_most(frame.radius + frame.noise);
        (known, yes) = (known | have_form, yes | near);
    }
    let sharp = lanes & !frame.is_round & !known;
    if sharp.any() {
        let portal = portal::search(frame, probe, sharp, false);
        (known, yes) = (known | portal.apart | portal.overlapping, yes | portal.overlapping);
    }
    if (lanes & !known).any() {
        let (decided, near) = within_radius(frame, probe, lanes & !known);
        (known, yes) = (known | decided, yes | near);
    }
    (known, yes)
}

/// The same by the distance between the cores, which also settles what MPR leaves undecided.
#[inline(always)]
fn within_radius<const D: usize, R: Lanes>(
    frame: &Frame<D, R>,
    probe: &impl Probe<D, R>,
    lanes: R::Mask,
) -> (R::Mask, R::Mask) {
    let goal = Goal {
        near: frame.radius + frame.share(0.5),
        far: frame.radius + frame.noise,
        precision: frame.share(0.5),
    };
    let nearest = nearest::search(probe, Start::cold(-frame.inner().point), goal, lanes);
    (nearest.near | nearest.converged | nearest.far, nearest.near | nearest.converged)
}
/// MPR's own account of an overlap.
///
/// Moving b by `depth` along `normal` always separates the shapes, but the normal is that of the surface
/// where the line between their centres leaves it, so a much shorter move may exist. [`contact`](super::contact) finds that.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct PenetrationEstimate<const D: usize = 3> {
    /// How far the shapes reach into each other along the normal; never less than the true depth.
    pub depth: f32,
    /// A unit vector from a to b.
    pub normal: Vector<D>,
    /// A point of a, at or near its deepest.
    pub point_a: Vector<D>,
    /// A point of b, at or near its deepest.
    pub point_b: Vector<D>,
}

/// MPR's estimate of normal, depth and points, or `None` where the shapes are apart.
pub fn estimate_penetration<const D: usize>(
    a: &Posed<impl Support<D> + ?Sized, D>,
    b: &Posed<impl Support<D> + ?Sized, D>,
) -> Result<Option<PenetrationEstimate<D>>, QueryError> {
    let (frame, probe) = difference::of_one(a, b);
    let mut portal = portal::search(&frame, &probe, frame.valid, true);
    if !portal.apart && !portal.overlapping {
        let (decided, near) =
            if frame.valid { within_radius(&frame, &probe, true) } else { (false, false) };
        if !decided {
            return Err(frame.error());
        }
        // The portal was flat, so its normal, if it has one, is along the difference's thinnest side.
        let is_usable = portal.normal.taxicab_length() > portal::SHORTEST_NORMAL;
        portal.normal = if is_usable { portal.normal } else { Vector::axis(0) };
        portal.height = portal.normal.dot(probe(portal.normal, true).point)
            + frame.radius * portal.normal.length();
        portal.overlapping = near;
    }
    Ok(portal.overlapping.then(|| Estimates::new(&frame, &portal).lane(0)))
}
/// A [`PenetrationEstimate`] for each lane.
pub(super) struct Estimates<const D: usize, R: Lanes> {
    depth: R,
    normal: Vector<D, R>,
    point_a: Vector<D, R>,
    point_b: Vector<D, R>,
}

impl<const D: usize, R: Lanes> Estimates<D, R> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(frame: &Frame<D, R>, portal: &Portal<D, R>) -> Self {
        let share = R::ONE / portal.normal.length();
        let (normal, depth) = (portal.normal * share, (portal.height * share).larger(R::ZERO));
        let deepest = Vertex::blend(&portal.corners, normal * depth);
        let unscale = R::ONE / frame.scale;
        Self {
            depth: depth * unscale,
            normal: frame.a_axes.apply(normal),
            point_a: frame.to_world(deepest.on_a),
            point_b: frame.to_world(deepest.on_a - deepest.point * unscale),
        }
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> PenetrationEstimate<D> {
        PenetrationEstimate {
            depth: self.depth.lane(lane),
            normal: self.normal.lane(lane),
            point_a: self.point_a.lane(lane),
            point_b: self.point_b.lane(lane),
        }
    }
}

/// The distance between two shapes, or zero where they overlap. It needs less stack than [`contact`](super::contact).
pub fn distance<const D: usize>(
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
    let goal = Goal {
        near: frame.radius + frame.share(0.25),
        far: R::splat(f32::INFINITY),
        precision: frame.share(0.75),
    };
    let have_form = lanes & balls::suit(frame);
    let (mut distance, mut known) =
        (R::ZERO, lanes & frame.are_boxes() & !frame.is_round & !have_form);
    if known.any() {
        known = known & !boxes::are_apart(frame);
    }
    if have_form.any() {
        (distance, known) =
            (R::select(have_form, balls::closest(frame).distance, distance), known | have_form);
    }
    if (lanes & !known).any() {
        let nearest =
            nearest::search(probe, Start::cold(-frame.inner().point), goal, lanes & !known);
        distance = R::select(nearest.converged, nearest.separation().1, distance);
        known = known | nearest.near | nearest.converged;
    }
    let gap = distance - frame.radius;
    (R::select(gap.greater(frame.noise), gap / frame.scale, R::ZERO), known)
}
