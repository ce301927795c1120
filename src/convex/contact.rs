//! The true signed distance, with a normal and a point on each shape.

use super::method::{IS_FIRMWARE, Method, Query, run, with_balls};
use super::solver::analytic;
use super::solver::difference::{Difference, Vertex};
use super::solver::epa;
use super::solver::gjk::{self, Gjk, Start, Stop};
use super::solver::meridian;
use super::solver::polytope::{DEFAULT_VERTICES, Scratch};
use super::solver::sat;
use super::solver::witness::{Contact, Witness};
use crate::QueryError;
use crate::lanes::{Best, Lanes, Mask, backend::Narrow};
use crate::math::Vector;
use crate::shape::{Collider, Posed, Support};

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
        of_posed((a, b), max_distance, self, &mut OnStack::<DEFAULT_VERTICES>)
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
        of_posed((a, b), max_distance, warm, self)
    }
}

/// Where a single query's polytope lives. Only the depth is compiled for each capacity.
pub(super) trait Workspace<const D: usize> {
    /// Settles a pair whose cores meet, and tells whether the depth is proved.
    fn deepen(
        &mut self,
        pair: &Difference<D>,
        gjk: &mut Gjk<D, f32>,
        witness: &mut Witness<D, f32>,
    ) -> bool;
}

impl<const D: usize, const VERTICES: usize> Workspace<D> for Scratch<VERTICES> {
    #[inline(never)]
    fn deepen(
        &mut self,
        pair: &Difference<D>,
        gjk: &mut Gjk<D, f32>,
        witness: &mut Witness<D, f32>,
    ) -> bool {
        let scratch = core::slice::from_mut(self);
        let mut best =
            dispatch!(Narrow<Best>, |lanes| epa::expand(lanes, pair, gjk, scratch, witness));
        if !best.proved {
            epa::rescue(pair, self, &mut best);
        }
        if !witness.settled {
            epa::settle_along(pair, &best, gjk, witness);
        }
        best.proved
    }
}

/// Takes stack, and time to clear it, only for the pairs that need it.
pub(super) struct OnStack<const VERTICES: usize>;

impl<const D: usize, const VERTICES: usize> Workspace<D> for OnStack<VERTICES> {
    fn deepen(
        &mut self,
        pair: &Difference<D>,
        gjk: &mut Gjk<D, f32>,
        witness: &mut Witness<D, f32>,
    ) -> bool {
        Scratch::<VERTICES>::new().deepen(pair, gjk, witness)
    }
}

#[inline(always)]
fn of_posed<const D: usize>(
    (a, b): (&Posed<impl Support<D> + ?Sized, D>, &Posed<impl Support<D> + ?Sized, D>),
    max_distance: f32,
    warm: &mut WarmStart<D>,
    workspace: &mut dyn Workspace<D>,
) -> Result<Option<Contact<D>>, QueryError> {
    let general = move |(warm, workspace): (&mut _, &mut dyn Workspace<D>)| {
        one(&Collider::new(&a), &Collider::new(&b), max_distance, warm, workspace)
    };
    let closed_form = helper!(move |a: &Collider<D>, b: &Collider<D>, memory: (&mut _, _)| {
        let (pair, mut witness) = (Difference::of(a, b), Witness::new());
        settle_analytic(&pair, pair.valid && !max_distance.is_nan(), &mut witness);
        match witness.settled {
            true => Ok(finish(a, &pair, &witness, max_distance, memory.0, true)),
            false => general(memory),
        }
    });
    with_balls((a, b), (warm, workspace), closed_form, general)
}

#[inline(always)]
pub(super) fn one<const D: usize>(
    a: &Collider<D>,
    b: &Collider<D>,
    max_distance: f32,
    warm: &mut WarmStart<D>,
    workspace: &mut dyn Workspace<D>,
) -> Result<Option<Contact<D>>, QueryError> {
    run(inline!(|| {
        let (pair, method) = (Difference::of(a, b), Method::of(Query::Contact, a.kind(), b.kind()));
        if !pair.valid || max_distance.is_nan() {
            return Err(if pair.valid { QueryError::BadPlacement } else { pair.error() });
        }
        let (mut witness, mut converged) = (Witness::new(), true);
        by_formula(method, &pair, max_distance, true, &mut witness);
        if !witness.settled {
            let mut gjk = Gjk::new();
            separate(&pair, max_distance, warm.normal, true, &mut gjk, &mut witness);
            if gjk.near {
                converged = workspace.deepen(&pair, &mut gjk, &mut witness);
            } else if !witness.settled {
                settle_apart(&gjk, true, &mut witness);
                converged = false;
            }
        }
        Ok(finish(a, &pair, &witness, max_distance, warm, converged))
    }))
}

#[inline(always)]
fn finish<const D: usize>(
    a: &Collider<D>,
    pair: &Difference<D>,
    witness: &Witness<D, f32>,
    max_distance: f32,
    warm: &mut WarmStart<D>,
    converged: bool,
) -> Option<Contact<D>> {
    warm.normal = witness.normal;
    is_within(pair, witness, max_distance)
        .then(inline!(|| witness.contacts(pair, &a.frame()).lane(0, converged)))
}

/// The scaled distance between the cores beyond which a pair is not wanted.
#[inline(always)]
fn far_limit<const D: usize, R: Lanes>(pair: &Difference<D, R>, max_distance: f32) -> R {
    R::splat(max_distance) * pair.scale + pair.radius + pair.noise
}

#[inline(always)]
pub(super) fn is_within<const D: usize, R: Lanes>(
    pair: &Difference<D, R>,
    witness: &Witness<D, R>,
    max_distance: f32,
) -> R::Mask {
    !witness.far & witness.distance.at_most(far_limit(pair, max_distance))
}

/// Settles the pairs that a method for their kinds can prove.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn by_formula<const D: usize, R: Lanes>(
    method: Method,
    pair: &Difference<D, R>,
    max_distance: f32,
    lanes: R::Mask,
    witness: &mut Witness<D, R>,
) {
    let far = far_limit(pair, max_distance);
    if method == Method::Analytic {
        settle_analytic(pair, lanes, witness);
    }
    if D == 3 && method == Method::Meridian {
        meridian::solve(pair, far, lanes, witness);
    }
    // Closed forms leave the cores that meet, and many of those are boxes.
    let are_boxes = lanes & !witness.settled & pair.are_boxes();
    if method != Method::Gjk && are_boxes.any() {
        sat::solve(pair, far, are_boxes, witness);
    }
}

/// Settles the pairs whose cores are apart, by GJK. The others are left `near`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn separate<const D: usize, R: Lanes>(
    pair: &Difference<D, R>,
    max_distance: f32,
    warm: Vector<D, R>,
    open: R::Mask,
    nearest: &mut Gjk<D, R>,
    witness: &mut Witness<D, R>,
) {
    let far = far_limit(pair, max_distance);
    let is_warm = (warm.dot(warm) - R::ONE).abs().less(R::splat(0.01));
    let start = Start {
        direction: Vector::select(is_warm, warm, -pair.inner().point),
        is_warm,
        origin: None,
    };
    let stop = Stop { near: pair.share(0.25), far, precision: pair.share(0.75) };
    if R::WIDTH == 1 && !IS_FIRMWARE {
        *nearest = gjk::search(pair, start, stop, open);
    } else {
        nearest.search(pair, start, stop, open);
    }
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

#[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
fn settle_analytic<const D: usize, R: Lanes>(
    pair: &Difference<D, R>,
    lanes: R::Mask,
    witness: &mut Witness<D, R>,
) {
    let closest = analytic::closest(pair, pair.b_position);
    let (normal, _, is_proved) = closest.normal(pair, None, lanes);
    witness.settle(is_proved, normal, closest.squared.sqrt(), closest.on_a);
}

#[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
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
