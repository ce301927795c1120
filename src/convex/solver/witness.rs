//! A contact between two cores in a's frame, and its way back to the caller's.

use super::difference::{Difference, likely_needed};
use crate::lanes::{Lanes, Mask};
use crate::math::Vector;
use crate::shape::Frame;

/// How two shapes stand to each other: apart, touching or overlapping. All is in the world's frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Contact<const D: usize = 3> {
    /// The gap; where negative, minus the shortest move that separates the shapes.
    pub distance: f32,
    /// A unit vector from a to b, also at distance zero. Moving b along it separates the shapes.
    pub normal: Vector<D>,
    /// The nearest or deepest point of a.
    pub point_a: Vector<D>,
    /// The nearest or deepest point of b: `point_a + distance * normal`.
    pub point_b: Vector<D>,
    /// False where the capacity or a cap cut the proof short. Moving b by `-distance` along the normal
    /// still separates the shapes, but a shorter move may exist.
    pub converged: bool,
}

/// The first touch of a sweep.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Impact<const D: usize = 3> {
    /// The share of the motion, from 0 to 1, after which the shapes touch.
    pub time: f32,
    /// The normal and the points at that time. Where it is not `converged`, a cap stopped the sweep early:
    /// the shapes are sure to be apart until `time`, and may stay so after it.
    pub contact: Contact<D>,
    /// Whether the shapes touched or overlapped before they moved. The time is then 0, and the contact
    /// has their depth and the shortest way out.
    pub at_start: bool,
}

impl<const D: usize> Impact<D> {
    #[inline(always)]
    pub(crate) fn new(time: f32, contact: Contact<D>) -> Self {
        Self { time, contact, at_start: false }
    }
}

/// What is known so far of each lane's contact.
pub(crate) struct Witness<const D: usize, R: Lanes> {
    /// A unit vector; also kept for far lanes, to start their next search from.
    pub normal: Vector<D, R>,
    /// Between the cores, scaled.
    pub distance: R,
    pub on_a: Vector<D, R>,
    pub settled: R::Mask,
    pub far: R::Mask,
}

impl<const D: usize, R: Lanes> Witness<D, R> {
    #[inline(always)]
    pub fn new() -> Self {
        let no = Mask::uniform(false);
        Self { normal: Vector::ZERO, distance: R::ZERO, on_a: Vector::ZERO, settled: no, far: no }
    }

    #[inline(always)]
    pub fn settle(
        &mut self,
        lanes: R::Mask,
        normal: Vector<D, R>,
        distance: R,
        on_a: Vector<D, R>,
    ) {
        if likely_needed::<R>(lanes) {
            self.normal = Vector::select(lanes, normal, self.normal);
            self.distance = R::select(lanes, distance, self.distance);
            self.on_a = Vector::select(lanes, on_a, self.on_a);
            self.settled = self.settled | lanes;
        }
    }

    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn settle_far(&mut self, lanes: R::Mask, normal: Vector<D, R>) {
        self.normal = Vector::select(lanes, normal, self.normal);
        (self.settled, self.far) = (self.settled | lanes, self.far | lanes);
    }

    /// Adds the shapes' rounding, and goes to the world's frame.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    pub fn contacts(&self, pair: &Difference<D, R>, a: &Frame<D, R>) -> Contacts<D, R> {
        let distance = (self.distance - pair.radius) / pair.scale;
        let normal = a.axes.apply(self.normal);
        let from_a = a.axes.apply(self.on_a) + normal * pair.a.outline.radius;
        Contacts {
            distance,
            normal,
            point_a: from_a + a.position,
            point_b: (from_a + normal * distance) + a.position,
        }
    }
}

/// A [`Contact`] for each lane.
pub(crate) struct Contacts<const D: usize, R: Lanes> {
    pub distance: R,
    pub normal: Vector<D, R>,
    pub point_a: Vector<D, R>,
    pub point_b: Vector<D, R>,
}

impl<const D: usize, R: Lanes> Contacts<D, R> {
    #[inline(always)]
    pub fn lane(&self, lane: usize, converged: bool) -> Contact<D> {
        Contact {
            distance: self.distance.lane(lane),
            normal: self.normal.lane(lane),
            point_a: self.point_a.lane(lane),
            point_b: self.point_b.lane(lane),
            converged,
        }
    }
}
