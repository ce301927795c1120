//! A half-space against a shape, whose gap is one support height.

use crampon::shape::HalfSpace;
use crampon_fuzz::bodies::in_dimensions;
use crampon_fuzz::convex::judge::{self, Verdict, require};
use crampon_fuzz::convex::reference::{
    Body, V, add, dot, length, sub, times, tolerance, unit, widen,
};
use crampon_fuzz::{Input, Standing};

use crate::Subject;

pub fn check<const D: usize>(input: &mut Input, shape: &Subject<D>) -> Verdict {
    let (body, size) = (shape.body, shape.body.size_and_reach().0);
    let (given, motion) = (input.vector::<D>(1.0), input.motion::<D>(size as f32, 2));
    let given = input.spoil_all(given);
    let normal = unit(widen(given));
    let lowest = |body: &Body| -body.height(times(normal, -1.0));
    let aside = add(body.position, input.wide::<D>(size as f32));
    let level = lowest(body) - size * input.pick([0.0, 1e-3, -1e-3, -0.5, 0.5, 2.0]);
    let point = in_dimensions::<D>(add(aside, times(normal, level - dot(aside, normal))));
    let ground = HalfSpace::new(input.spoil_all(point.0), given);

    let anchor = &Body::point(widen(ground.point.0), D == 2);
    let direction =
        if given == [0.0; D] { Standing::Invalid } else { Standing::of(&given, 1e-18, 1e18) };
    let standing = Standing::of_pair(body, anchor).max(direction);
    // The ground has no end, so the shape is the smaller of the two.
    let allowed = tolerance(body, anchor) + 1e-4 * size;
    let slack = judge::point_slack(body, anchor) + 1e-3 * size;
    let level = dot(anchor.position, normal);
    let touches = |body: &Body, on_ground: V, on_body: V, distance: f32, slack: f64| {
        let mismatch = length(sub(sub(on_body, on_ground), times(normal, distance.into())));
        let off = (dot(on_ground, normal) - level).abs().max(body.outside_by(on_body));
        require(mismatch <= slack && off <= slack, || {
            format!("points are {off:e} off, {mismatch:e} askew")
        })
    };

    let (limit, gap) = (input.pick([0.0, 0.02 * size as f32, f32::INFINITY]), lowest(body) - level);
    let is_right = |found: Option<f64>| match found {
        Some(distance) => {
            require((distance - gap).abs() <= allowed && gap <= f64::from(limit) + allowed, || {
                format!("distance {distance:e}, not {gap:e}")
            })
        }
        None => require(gap >= f64::from(limit) - allowed, || format!("nothing found at {gap:e}")),
    };
    let contact = standing.judge("ground contact", ground.contact(&shape.posed, limit), |found| {
        is_right(found.map(|found| found.distance.into()))?;
        found.map_or(Ok(()), |found| {
            require(length(sub(widen(found.normal.0), normal)) <= 1e-5, || {
                format!("{found:?} is tilted")
            })?;
            touches(body, widen(found.point_a.0), widen(found.point_b.0), found.distance, slack)
        })
    });
    let manifold =
        standing.judge("ground manifold", ground.manifold(&shape.posed, limit), |found| {
            let Some(found) = found else { return is_right(None) };
            let deepest = found
                .points
                .iter()
                .fold(f64::INFINITY, |least, point| least.min(point.distance.into()));
            // As in the judge of a pair's manifold.
            require((gap - allowed..=gap + 3.0 * allowed).contains(&deepest), || {
                format!("{found:?} misses {gap:e}")
            })?;
            found.points.iter().try_for_each(|point| {
                touches(body, widen(point.point_a.0), widen(point.point_b.0), point.distance, slack)
            })
        });

    let (translation, turn) = (widen(motion.translation.0), widen(motion.turn.0));
    let allowed =
        allowed + 3e-7 * (length(translation) + 2.0 * body.size_and_reach().1 * length(turn));
    let at = |time: f64| body.moved(translation, turn, time);
    let standing = standing.max(Standing::of_motion(&motion));
    let sweep = standing.judge("ground sweep", ground.sweep(&shape.posed, motion), |found| {
        let until = found.map_or(1.0, |impact| impact.time.into());
        let is_above = |step: u8| lowest(&at(until * f64::from(step) / 100.0)) - level >= -allowed;
        let starts_below = found.is_some_and(|impact| impact.at_start);
        require(if starts_below { until == 0.0 } else { (0..=100).all(is_above) }, || {
            format!("{found:?} is late")
        })?;
        let Some(contact) = found.map(|impact| impact.contact).filter(|contact| contact.converged)
        else {
            return Ok(());
        };
        require(lowest(&at(until)) - level <= allowed, || format!("{found:?} is early"))?;
        touches(
            &at(until),
            widen(contact.point_a.0),
            widen(contact.point_b.0),
            contact.distance,
            slack + 10.0 * allowed,
        )
    });
    contact
        .and(manifold)
        .and(sweep)
        .map_err(|fault| format!("{fault}\n  {ground:?} within {limit:?}, {motion:?}"))
}
