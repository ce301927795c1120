//! The first time at which two moving shapes touch.

use super::contact::{self, OnStack, WarmStart, settle_apart};
use super::method::{IS_FIRMWARE, Method, Query, run};
use super::motion::Motion;
use super::solver::advancement::{Gap, advance, safe_time};
use super::solver::difference::Difference;
use super::solver::gjk::{self, Start, Stop};
use super::solver::linear_cast::{self, LinearCast};
use super::solver::polytope::DEFAULT_VERTICES;
use super::solver::witness::{Contacts, Impact, Witness};
use crate::QueryError;
use crate::lanes::Lanes;
use crate::math::{Pose, Vector};
use crate::shape::{Collider, Frame, Kind, Posed, Proxy, Support};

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
    let motions = &[a_motion.into(), b_motion.into()];
    if !IS_FIRMWARE
        && a.shape.kind().is(Kind::BALL)
        && b.shape.kind().is(Kind::BALL)
        && let (a, b) = (Collider::new(&a).as_ball(), Collider::new(&b).as_ball())
        && let found @ Ok(None | Some(Impact { at_start: false, .. })) = straight(
            Method::of(Query::Sweep, Kind::BALL.or(Kind::ROUNDED), Kind::BALL),
            &a,
            &b,
            motions,
        )
    {
        return found;
    }
    one::<D, DEFAULT_VERTICES>(&Collider::new(&a), &Collider::new(&b), motions)
}

/// [`sweep`], with a polytope of this size for a pair that starts in overlap.
#[inline(never)]
pub(super) fn one<const D: usize, const VERTICES: usize>(
    a: &Collider<D>,
    b: &Collider<D>,
    motions: &[Motion<D>; 2],
) -> Result<Option<Impact<D>>, QueryError> {
    let mut found = first_touch(a, b, motions);
    // The depth is found only after those searches return, so that their stacks do not add up.
    if let Ok(Some(Impact { at_start: true, contact, .. })) = &mut found {
        let (warm, workspace) = (&mut WarmStart::default(), &mut OnStack::<VERTICES>);
        *contact =
            contact::one(a, b, f32::INFINITY, warm, workspace)?.ok_or(QueryError::Undecided)?;
    }
    found
}

/// [`sweep`], except that a touch at the start has no contact.
#[inline(always)]
pub(crate) fn first_touch<const D: usize>(
    a: &Collider<D>,
    b: &Collider<D>,
    motions: &[Motion<D>; 2],
) -> Result<Option<Impact<D>>, QueryError> {
    // Turning a ball about its centre changes nothing.
    let turns =
        |body: &Collider<D>, motion: &Motion<D>| motion.turns() && !body.kind().is(Kind::BALL);
    match turns(a, &motions[0]) || turns(b, &motions[1]) {
        true => turning(a, b, motions),
        false => run_straight(a, b, motions),
    }
}

#[inline(always)]
fn run_straight<const D: usize>(
    a: &Collider<D>,
    b: &Collider<D>,
    motions: &[Motion<D>; 2],
) -> Result<Option<Impact<D>>, QueryError> {
    run(inline!(|| straight(Method::of(Query::Sweep, a.kind(), b.kind()), a, b, motions)))
}

#[inline]
fn check<const D: usize>(pair: &Difference<D>, [a, b]: &[Motion<D>; 2]) -> Result<(), QueryError> {
    if !pair.valid {
        return Err(pair.error());
    }
    let can_move = a.is_valid() && b.is_valid() && (b.translation - a.translation).is_finite();
    if can_move { Ok(()) } else { Err(QueryError::BadPlacement) }
}

#[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
fn straight<const D: usize>(
    method: Method,
    a: &Collider<D>,
    b: &Collider<D>,
    motions: &[Motion<D>; 2],
) -> Result<Option<Impact<D>>, QueryError> {
    let pair = Difference::of(a, b);
    check(&pair, motions)?;
    let frame = &a.frame();
    let cast = linear_cast::search(
        method,
        &pair,
        (motions[1].translation - motions[0].translation, &frame.axes),
        1.0,
        true,
    );
    if cast.missed {
        return Ok(None);
    }
    let contact = touches(&a.shape, frame, &cast, motions[0].translation).lane(0, cast.hit);
    Ok(Some(Impact {
        time: if cast.at_start { 0.0 } else { cast.time },
        contact,
        at_start: cast.at_start,
    }))
}

/// The contacts where a cast stopped, with a moved by its share of `a_translation`.
#[inline(always)]
pub(super) fn touches<const D: usize, R: Lanes>(
    shape: &Proxy<D, R>,
    a: &Frame<D, R>,
    cast: &LinearCast<D, R>,
    a_translation: Vector<D, R>,
) -> Contacts<D, R> {
    let on_a = cast.on_a + cast.normal * shape.outline.radius;
    let point = a.to_world(on_a) + a_translation * cast.time;
    Contacts {
        distance: R::ZERO,
        normal: a.axes.apply(cast.normal),
        point_a: point,
        point_b: point,
    }
}

/// The normal of a plane that is fixed in one of the shapes, in that shape's frame.
#[derive(Clone, Copy)]
enum FixedIn<const D: usize> {
    A(Vector<D>),
    B(Vector<D>),
}

/// Advances by planes that are tried fixed to each shape, since a face turns with its owner.
#[inline(never)]
fn turning<const D: usize>(
    a: &Collider<D>,
    b: &Collider<D>,
    motions @ &[mut a_motion, mut b_motion]: &[Motion<D>; 2],
) -> Result<Option<Impact<D>>, QueryError> {
    let first = Difference::of(a, b);
    check(&first, motions)?;
    let (a_swing, b_swing) = (a.shape.outline.swing(), b.shape.outline.swing());
    // A ball's turn would only weaken the bounds.
    for (motion, swing) in [(&mut a_motion, a_swing), (&mut b_motion, b_swing)] {
        motion.turn = if swing > 0.0 { motion.spin() } else { Vector::ZERO };
    }
    // Positions are taken from a's, so that far from the origin each step does not round them anew.
    let (offset, velocity) =
        (b.pose.position - a.pose.position, b_motion.translation - a_motion.translation);
    let pair_at = |time: f32| {
        let a_pose = Pose { position: Vector::ZERO, ..a_motion.apply(*a.pose, time) };
        let b_pose = Pose { position: offset + velocity * time, ..b_motion.apply(*b.pose, time) };
        (Difference::placed(a.shape.at(&a_pose), b.shape.at(&b_pose)), a_pose)
    };

    // Positions along the way round by a share of the first span, so no later frame may be judged more finely.
    let least_tolerance = first.tolerance / first.scale;

    let (pair_at, a_motion, b_motion) = (&pair_at, &a_motion, &b_motion);
    advance(|time, plane| {
        let (mut pair, a_pose) = pair_at(time);
        if !pair.valid {
            return Err(pair.error());
        }
        pair.tolerance = pair.tolerance.larger(least_tolerance * pair.scale);
        let start = match plane {
            None => Start::of(&pair),
            Some(FixedIn::A(direction)) => Start { direction, is_warm: true, origin: None },
            Some(FixedIn::B(normal)) => {
                Start { direction: pair.b_axes.apply(normal), is_warm: true, origin: None }
            }
        };
        if start.is_warm
            && start.direction.dot(pair.support(start.direction, true).point) > -pair.radius
        {
            return Ok(None);
        }
        let stop = Stop { near: pair.share(0.25), far: f32::INFINITY, precision: pair.share(0.5) };
        let nearest = gjk::search(&pair, start, stop, true);
        let mut witness = Witness::new();
        settle_apart(&nearest, true, &mut witness);
        if nearest.near {
            // Cores this close have no direction between them; the plane that brought them here does.
            (witness.normal, witness.distance) = (start.direction, 0.0);
            witness.on_a =
                nearest.simplex.point_near(Vector::ZERO, &nearest.last, nearest.enclosed).on_a;
        }
        let gap = -witness.normal.dot(nearest.last.point) - pair.radius;
        let is_touch = nearest.near || gap <= pair.share(0.25);
        let mut contact = witness
            .contacts(&pair, &a.shape.at(&a_pose).frame())
            .lane(0, nearest.near || nearest.converged);
        let spins = b_motion.swirl(contact.point_b - (offset + velocity * time))
            - a_motion.swirl(contact.point_a);
        let closing = -(velocity + spins).dot(contact.normal);
        let origin = a.pose.position + a_motion.translation * time;
        (contact.point_a, contact.point_b) = (contact.point_a + origin, contact.point_b + origin);

        let (in_a, in_b) = (witness.normal, pair.b_axes.apply_inverse(witness.normal));
        // Stopping a little short keeps the next search outside, where it finds a normal.
        let (gap, short) = (gap / pair.scale, pair.share(0.125) / pair.scale);
        let outward = contact.normal.resized();
        let safe_within = move |horizon: f32| {
            let (later, _) = pair_at(time + horizon);
            let apart = (offset + velocity * time)
                .length()
                .larger((offset + velocity * (time + horizon)).length());
            let with_plane = |normal: Vector<D>, turns: [Vector; 2], swing: f32| {
                let later_gap =
                    (-normal.dot(later.support(normal, true).point) - later.radius) / later.scale;
                let bend = bend(outward, turns, velocity.length(), apart, swing, horizon);
                safe_time(gap - short, later_gap - short, horizon, bend)
            };
            let by_a = with_plane(in_a, [a_motion.turn, b_motion.turn], b_swing);
            let by_b = if by_a < horizon {
                with_plane(later.b_axes.apply(in_b), [b_motion.turn, a_motion.turn], a_swing)
            } else {
                0.0
            };
            if by_b > by_a { (by_b, FixedIn::B(in_b)) } else { (by_a, FixedIn::A(in_a)) }
        };
        Ok(Some(Gap { contact, is_touch, width: gap, closing, safe_within }))
    })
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
