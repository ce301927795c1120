//! The first time at which two moving shapes touch.

use super::contact::{WarmStart, settle_apart};
use super::motion::{MAX_ADVANCES, Motion, best_step, safe_time};
use super::solver::analytic;
use super::solver::difference::{self, Frame};
use super::solver::gjk::{self, Start, Stop};
use super::solver::linear_cast::{self, LinearCast};
use super::solver::polytope::DEFAULT_VERTICES;
use super::solver::witness::{Contact, Contacts, Witness};
use crate::QueryError;
use crate::lanes::Lanes;
use crate::math::{Pose, Vector};
use crate::shape::{Core, Posed, Support};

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

/// When two moving shapes first touch, or `None` if they never do. Nothing is too thin or too fast to be met.
///
/// ```
/// use crampon::{convex::{Motion, sweep}, shape::{Cuboid, Sphere, Support}};
///
/// let pane = Cuboid::new([0.0, 5.0, 5.0]).at([0.0; 3]);
/// let bullet = Sphere { radius: 0.5 }.at([-100.5, 0.0, 0.0]);
/// let impact = sweep(&pane, Motion::NONE, &bullet, [400.0, 0.0, 0.0])?.unwrap();
/// assert!((impact.time - 0.25).abs() < 1e-5 && impact.contact.normal[0] < -0.9999);
/// # Ok::<(), crampon::QueryError>(())
/// ```
pub fn sweep<const D: usize>(
    a: &Posed<impl Support<D> + ?Sized, D>,
    a_motion: impl Into<Motion<D>>,
    b: &Posed<impl Support<D> + ?Sized, D>,
    b_motion: impl Into<Motion<D>>,
) -> Result<Option<Impact<D>>, QueryError> {
    one::<D, DEFAULT_VERTICES>(a, b, [a_motion.into(), b_motion.into()])
}

/// [`sweep`], with a polytope of this size for a pair that starts in overlap.
#[inline]
pub(super) fn one<const D: usize, const VERTICES: usize>(
    a: &Posed<impl Support<D> + ?Sized, D>,
    b: &Posed<impl Support<D> + ?Sized, D>,
    motions: [Motion<D>; 2],
) -> Result<Option<Impact<D>>, QueryError> {
    // Turning a ball about its centre changes nothing.
    let is_turning = (motions[0].turns() && !a.shape.outline().is(Core::Ball))
        || (motions[1].turns() && !b.shape.outline().is(Core::Ball));
    let found = match analytic::as_spheres(a, b) {
        Some([a, b]) => straight(&a, &b, motions)?,
        None if is_turning => turning(a, b, motions)?,
        None => straight(a, b, motions)?,
    };
    Ok(match found {
        Found::Miss => None,
        Found::AtStart => {
            let found = WarmStart::default().contact_on_stack::<VERTICES>(a, b, f32::INFINITY)?;
            Some(Impact { time: 0.0, contact: found.ok_or(QueryError::Undecided)?, at_start: true })
        }
        Found::Touch(time, contact) => Some(Impact { time, contact, at_start: false }),
    })
}

/// The depth at the start is found only after these searches return, so that their stacks do not add up.
enum Found<const D: usize> {
    Miss,
    AtStart,
    Touch(f32, Contact<D>),
}

impl<const D: usize> Found<D> {
    /// For shapes that meet sooner than the next time that `f32` holds.
    fn into_touch(self) -> Self {
        match self {
            Self::Touch(time, contact) => Self::Touch(time, Contact { converged: true, ..contact }),
            other => other,
        }
    }
}

fn check<const D: usize>(frame: &Frame<D>, [a, b]: [Motion<D>; 2]) -> Result<(), QueryError> {
    if !frame.valid {
        return Err(frame.error());
    }
    let can_move = a.is_valid() && b.is_valid() && (b.translation - a.translation).is_finite();
    if can_move { Ok(()) } else { Err(QueryError::BadPlacement) }
}

#[inline(never)]
fn straight<const D: usize>(
    a: &Posed<impl Support<D> + ?Sized, D>,
    b: &Posed<impl Support<D> + ?Sized, D>,
    motions: [Motion<D>; 2],
) -> Result<Found<D>, QueryError> {
    let (frame, probe) = difference::of_one(a, b);
    check(&frame, motions)?;
    let slide = linear_cast::search(
        &frame,
        &probe,
        motions[1].translation - motions[0].translation,
        1.0,
        true,
    );
    Ok(match slide {
        LinearCast { missed: true, .. } => Found::Miss,
        LinearCast { at_start: true, .. } => Found::AtStart,
        _ => Found::Touch(
            slide.time,
            touches(&frame, &slide, motions[0].translation).lane(0, slide.hit),
        ),
    })
}

/// The contacts where a slide stopped, with a moved by its share of `a_translation`.
#[inline(always)]
pub(super) fn touches<const D: usize, R: Lanes>(
    frame: &Frame<D, R>,
    slide: &LinearCast<D, R>,
    a_translation: Vector<D, R>,
) -> Contacts<D, R> {
    let point =
        frame.to_world(slide.on_a + slide.normal * frame.a.radius) + a_translation * slide.time;
    Contacts {
        distance: R::ZERO,
        normal: frame.a_axes.apply(slide.normal),
        point_a: point,
        point_b: point,
    }
}

/// The normal of a plane that is fixed in one of the shapes, in that shape's frame.
#[derive(Clone, Copy)]
enum Plane<const D: usize> {
    InA(Vector<D>),
    InB(Vector<D>),
}

/// Conservative advancement: find the distance, follow the motion while the plane between the shapes is sure
/// to keep them apart, and repeat. The plane is tried fixed to each shape, since a face turns with its owner.
#[inline(never)]
fn turning<const D: usize>(
    a: &Posed<impl Support<D> + ?Sized, D>,
    b: &Posed<impl Support<D> + ?Sized, D>,
    [mut a_motion, mut b_motion]: [Motion<D>; 2],
) -> Result<Found<D>, QueryError> {
    let first = difference::of_one(a, b).0;
    check(&first, [a_motion, b_motion])?;
    let (a_swing, b_swing) = (first.a.swing(), first.b.swing());
    // A ball's turn would only weaken the bounds.
    for (motion, swing) in [(&mut a_motion, a_swing), (&mut b_motion, b_swing)] {
        motion.turn = if swing > 0.0 { motion.spin() } else { Vector::ZERO };
    }
    // Positions are taken from a's, so that far from the origin each step does not round them anew.
    let (offset, velocity) =
        (b.pose.position - a.pose.position, b_motion.translation - a_motion.translation);
    let pair_at = |time: f32| {
        let a_pose = Pose { position: Vector::ZERO, ..a_motion.apply(a.pose, time) };
        let b_pose = Pose { position: offset + velocity * time, ..b_motion.apply(b.pose, time) };
        difference::of_moved(&a.shape, a_pose, &b.shape, b_pose)
    };

    // Positions along the way round by a share of the first span, so no later frame may be judged more finely.
    let least_tolerance = first.tolerance / first.scale;

    let (mut reached, mut time, mut horizon, mut plane) = (0.0, 0.0, 1.0, None);
    let mut last = Found::AtStart;
    for _ in 0..MAX_ADVANCES {
        let (mut frame, probe) = pair_at(time);
        if !frame.valid {
            return Err(frame.error());
        }
        frame.tolerance = frame.tolerance.larger(least_tolerance * frame.scale);
        let start = match plane {
            None => Start::cold(-frame.inner().point),
            Some(Plane::InA(direction)) => Start { direction, is_warm: true },
            Some(Plane::InB(normal)) => {
                Start { direction: frame.b_axes.apply(normal), is_warm: true }
            }
        };
        // Rounding can carry a step through its plane, and so through a thin shape. Then half of it is tried.
        if start.is_warm && start.direction.dot(probe(start.direction, true).point) > -frame.radius
        {
            let middle = 0.5 * (reached + time);
            if middle == reached || middle == time {
                return Ok(last.into_touch());
            }
            time = middle;
            continue;
        }
        let stop =
            Stop { near: frame.share(0.25), far: f32::INFINITY, precision: frame.share(0.5) };
        let nearest = gjk::search(&probe, start, stop, true);
        let mut witness = Witness::new();
        settle_apart(&nearest, true, &mut witness);
        if nearest.near {
            // Cores this close have no direction between them; the plane that brought them here does.
            (witness.normal, witness.distance) = (start.direction, 0.0);
            witness.on_a =
                nearest.simplex.point_near(Vector::ZERO, &nearest.last, nearest.enclosed).on_a;
        }
        let gap = -witness.normal.dot(nearest.last.point) - frame.radius;
        let is_touch = nearest.near || gap <= frame.share(0.25);
        if is_touch && time == 0.0 {
            return Ok(Found::AtStart);
        }
        let mut contact =
            witness.contacts(&frame).lane(0, is_touch && (nearest.near || nearest.converged));
        let velocity_of = |turn: Vector, arm: Vector<D>| turn.cross(arm.resized()).resized::<D>();
        let spins = velocity_of(b_motion.turn, contact.point_b - (offset + velocity * time))
            - velocity_of(a_motion.turn, contact.point_a);
        let closing = -(velocity + spins).dot(contact.normal);
        let origin = a.pose.position + a_motion.translation * time;
        (contact.point_a, contact.point_b) = (contact.point_a + origin, contact.point_b + origin);
        last = Found::Touch(time, contact);
        if is_touch {
            break;
        }
        if time >= 1.0 {
            return Ok(Found::Miss);
        }

        let (in_a, in_b) = (witness.normal, frame.b_axes.apply_inverse(witness.normal));
        // Stopping a little short keeps the next search outside, where it finds a normal.
        let (gap, short) = (gap / frame.scale, frame.share(0.125) / frame.scale);
        // Looking just past where the nearest points are heading to meet makes the steps converge quadratically.
        if closing * horizon > 1.25 * gap {
            horizon = 1.25 * gap / closing;
        }
        let (step, kept_by) = best_step(horizon.lesser(1.0 - time), |horizon| {
            let (later, probe) = pair_at(time + horizon);
            let apart = (offset + velocity * time)
                .length()
                .larger((offset + velocity * (time + horizon)).length());
            let with_plane = |normal: Vector<D>, turns: [Vector; 2], swing: f32| {
                let later_gap =
                    (-normal.dot(probe(normal, true).point) - later.radius) / later.scale;
                let bend =
                    bend(contact.normal.resized(), turns, velocity.length(), apart, swing, horizon);
                safe_time(gap - short, later_gap - short, horizon, bend)
            };
            let by_a = with_plane(in_a, [a_motion.turn, b_motion.turn], b_swing);
            let by_b = if by_a < horizon {
                with_plane(later.b_axes.apply(in_b), [b_motion.turn, a_motion.turn], a_swing)
            } else {
                0.0
            };
            if by_b > by_a { (by_b, Plane::InB(in_b)) } else { (by_a, Plane::InA(in_a)) }
        });
        let next = if step >= 1.0 - time { 1.0 } else { time + step };
        if next == time {
            return Ok(last.into_touch());
        }
        (reached, time, horizon, plane) = (time, next, 4.0 * step, Some(kept_by));
    }
    Ok(last)
}

/// A bound on the acceleration of the height of any point of one shape over a plane fixed in the other.
///
/// The height is `n · r`, with `n` turning with the plane's owner and `r` from the owner's position to the
/// point, so its second derivative is `n'' · r + 2 n' · r' + n · r''`.
#[inline]
fn bend(
    normal: Vector,
    [owner, other]: [Vector; 2],
    speed: f32,
    apart: f32,
    swing: f32,
    horizon: f32,
) -> f32 {
    let (tilting, spin) = (owner.cross(normal).length(), other.length());
    // A turn about the normal lifts nothing.
    let lifting = (other.cross(normal).length() + tilting * spin * horizon).lesser(spin);
    owner.length() * tilting * (apart + swing)
        + 2.0 * tilting * (speed + spin * swing)
        + spin * lifting * swing
}
