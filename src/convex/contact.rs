//! The true signed distance, with a normal and a point on each shape.
//!
//! Balls and capsules try closed forms, and two boxes their separating axes. Otherwise a distance search runs on
//! the cores, which settles every pair whose cores are apart; where they meet, a polytope grows from its last simplex.

use super::solver::analytic;
use super::solver::difference::{self, Frame, Probe, Vertex};
use super::solver::epa::{self, Best};
use super::solver::gjk::{Gjk, Start, Stop};
use super::solver::polytope::{DEFAULT_VERTICES, Scratch};
use super::solver::sat;
use super::solver::witness::{Contact, Witness};
use crate::QueryError;
use crate::lanes::{Lanes, Mask};
use crate::math::Vector;
use crate::shape::{Posed, Support};

/// The contact between two shapes, whether they are apart, touching or deep inside each other.
///
/// ```
/// use crampon::{convex::contact, shape::{Cuboid, Cylinder, Support}};
///
/// let floor = Cuboid::new([100.0, 1.0, 100.0]).at([0.0, -1.0, 0.0]);
/// let drum = Cylinder { radius: 0.5, half_height: 1.0 }.at([30.0, 0.75, 20.0]);
/// let found = contact(&floor, &drum)?;
/// assert!((found.distance + 0.25).abs() < 1e-4 && found.normal[1] > 0.9999);
/// # Ok::<(), crampon::QueryError>(())
/// ```
pub fn contact<const D: usize>(
    a: &Posed<impl Support<D> + ?Sized, D>,
    b: &Posed<impl Support<D> + ?Sized, D>,
) -> Result<Contact<D>, QueryError> {
    contact_within(a, b, f32::INFINITY)?.ok_or(QueryError::Undecided)
}

/// The same as [`contact`], but a pair farther apart than `max_distance` leaves early with `None`.
pub fn contact_within<const D: usize>(
    a: &Posed<impl Support<D> + ?Sized, D>,
    b: &Posed<impl Support<D> + ?Sized, D>,
    max_distance: f32,
) -> Result<Option<Contact<D>>, QueryError> {
    WarmStart::default().contact(a, b, max_distance)
}

/// What one pair's last contact leaves for its next. Keep one for each pair.
///
/// It is only a direction to look in first: a stale one, or another pair's, costs time and nothing else.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct WarmStart<const D: usize = 3> {
    /// The last normal, in a's frame.
    pub(crate) normal: Vector<D>,
}

impl<const D: usize> WarmStart<D> {
    /// For a pair that has no last contact.
    pub const COLD: Self = Self { normal: Vector::ZERO };

    /// [`contact_within`], starting from the last answer and keeping this one.
    pub fn contact(
        &mut self,
        a: &Posed<impl Support<D> + ?Sized, D>,
        b: &Posed<impl Support<D> + ?Sized, D>,
        max_distance: f32,
    ) -> Result<Option<Contact<D>>, QueryError> {
        self.contact_on_stack::<DEFAULT_VERTICES>(a, b, max_distance)
    }

    pub(super) fn contact_on_stack<const VERTICES: usize>(
        &mut self,
        a: &Posed<impl Support<D> + ?Sized, D>,
        b: &Posed<impl Support<D> + ?Sized, D>,
        max_distance: f32,
    ) -> Result<Option<Contact<D>>, QueryError> {
        match analytic::as_spheres(a, b) {
            Some([a, b]) => one(&a, &b, max_distance, self, OnStack::<VERTICES>),
            None => one(a, b, max_distance, self, OnStack::<VERTICES>),
        }
    }
}

impl<const VERTICES: usize> Scratch<VERTICES> {
    /// [`WarmStart::contact`] in this memory, for cores that cannot spare the default's stack.
    pub fn contact<const D: usize>(
        &mut self,
        a: &Posed<impl Support<D> + ?Sized, D>,
        b: &Posed<impl Support<D> + ?Sized, D>,
        max_distance: f32,
        warm: &mut WarmStart<D>,
    ) -> Result<Option<Contact<D>>, QueryError> {
        one(a, b, max_distance, warm, self)
    }
}

/// Where a single query's polytope lives.
trait Memory {
    /// Settles a pair whose cores meet, and tells whether the depth is proved.
    fn deepen<const D: usize>(
        self,
        frame: &Frame<D>,
        probe: &impl Probe<D, f32>,
        nearest: &Gjk<D, f32>,
        witness: &mut Witness<D, f32>,
    ) -> bool;
}

impl<const VERTICES: usize> Memory for &mut Scratch<VERTICES> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deepen<const D: usize>(
        self,
        frame: &Frame<D>,
        probe: &impl Probe<D, f32>,
        nearest: &Gjk<D, f32>,
        witness: &mut Witness<D, f32>,
    ) -> bool {
        let mut best: Best<D, f32> =
            epa::expand(frame, probe, nearest, core::slice::from_mut(self), witness);
        if !best.proved {
            epa::rescue(frame, probe, self, &mut best);
        }
        if !witness.settled {
            epa::settle_along(frame, probe, &best, witness);
        }
        best.proved
    }
}

/// Cleared only for the pairs that need it.
struct OnStack<const VERTICES: usize>;

impl<const VERTICES: usize> Memory for OnStack<VERTICES> {
    #[inline(never)]
    fn deepen<const D: usize>(
        self,
        frame: &Frame<D>,
        probe: &impl Probe<D, f32>,
        nearest: &Gjk<D, f32>,
        witness: &mut Witness<D, f32>,
    ) -> bool {
        Scratch::<VERTICES>::new().deepen(frame, probe, nearest, witness)
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn one<const D: usize>(
    a: &Posed<impl Support<D> + ?Sized, D>,
    b: &Posed<impl Support<D> + ?Sized, D>,
    max_distance: f32,
    warm: &mut WarmStart<D>,
    memory: impl Memory,
) -> Result<Option<Contact<D>>, QueryError> {
    let (frame, probe) = difference::of_one(a, b);
    if !frame.valid || max_distance.is_nan() {
        return Err(if frame.valid { QueryError::BadPlacement } else { frame.error() });
    }
    let (mut witness, mut converged) = (Witness::new(), true);
    let mut nearest = Gjk::new();
    separate(&frame, &probe, max_distance, warm.normal, true, &mut nearest, &mut witness);
    if nearest.near {
        converged = memory.deepen(&frame, &probe, &nearest, &mut witness);
    } else if !witness.settled {
        settle_apart(&nearest, true, &mut witness);
        converged = false;
    }
    warm.normal = witness.normal;
    Ok(is_within(&frame, &witness, max_distance)
        .then(|| witness.contacts(&frame).lane(0, converged)))
}

/// The scaled distance between the cores beyond which a pair is not wanted.
#[inline(always)]
fn far_limit<const D: usize, R: Lanes>(frame: &Frame<D, R>, max_distance: f32) -> R {
    R::splat(max_distance) * frame.scale + frame.radius + frame.noise
}

#[inline(always)]
pub(super) fn is_within<const D: usize, R: Lanes>(
    frame: &Frame<D, R>,
    witness: &Witness<D, R>,
    max_distance: f32,
) -> R::Mask {
    !witness.far & witness.distance.at_most(far_limit(frame, max_distance))
}

/// Settles the pairs that need no polytope. Those that do are left `near`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn separate<const D: usize, R: Lanes>(
    frame: &Frame<D, R>,
    probe: &impl Probe<D, R>,
    max_distance: f32,
    warm: Vector<D, R>,
    lanes: R::Mask,
    nearest: &mut Gjk<D, R>,
    witness: &mut Witness<D, R>,
) {
    let far = far_limit(frame, max_distance);
    let have_form = lanes & analytic::suit(frame);
    if have_form.any() {
        let closest = analytic::closest(frame);
        let (normal, is_proved) = closest.normal(frame, probe, have_form);
        witness.settle(is_proved, normal, closest.distance, closest.on_a);
    }
    let are_boxes = lanes & !witness.settled & frame.are_boxes();
    if are_boxes.any() {
        sat::solve(frame, far, are_boxes, witness);
    }
    let open = lanes & !witness.settled;
    if open.none() {
        return;
    }
    let is_warm = (warm.dot(warm) - R::ONE).abs().less(R::splat(0.01));
    let start = Start { direction: Vector::select(is_warm, warm, -frame.inner().point), is_warm };
    let stop = Stop { near: frame.share(0.25), far, precision: frame.share(0.75) };
    nearest.search(probe, start, stop, open);
    if nearest.far.any() {
        witness.settle_far(nearest.far, nearest.separation().0);
    }
    if nearest.converged.any() {
        settle_apart(nearest, nearest.converged, witness);
        // A limit that lies between a pair's bounds is as good a distance, and keeps exact touching.
        witness.distance =
            R::select(nearest.converged, witness.distance.lesser(far), witness.distance);
    }
}

#[inline(always)]
pub(super) fn settle_apart<const D: usize, R: Lanes>(
    nearest: &Gjk<D, R>,
    lanes: R::Mask,
    witness: &mut Witness<D, R>,
) {
    let (normal, distance) = nearest.separation();
    witness.settle(
        lanes,
        normal,
        distance,
        Vertex::blend(&nearest.simplex.triangle(), normal * -distance).on_a,
    );
}
