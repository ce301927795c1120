//! What makes each query's answer right, by the `f64` reference. Each judge names the fault that it finds.

use crampon::convex::{Contact, Impact, Manifold, Motion, PenetrationEstimate, ShapeHit};
use crampon::ray::Ray;

use super::reference::{
    self, Body, Bounds, V, add, dot, gap_along, length, sub, times, tolerance, unit, widen,
};

pub type Verdict = Result<(), String>;

/// Fails the verdict with a message unless the condition holds; a NaN fails it.
pub fn require(holds: bool, fault: impl FnOnce() -> String) -> Verdict {
    if holds { Ok(()) } else { Err(fault()) }
}

/// The error allowed in a point, which also rounds at its distance from the world's origin.
pub fn point_slack(a: &Body, b: &Body) -> f64 {
    10.0 * tolerance(a, b)
        + 5e-7 * a.position.iter().chain(&b.position).fold(0.0, |most, at| at.abs().max(most))
}

pub fn unit_normal<const D: usize>(normal: [f32; D]) -> Result<V, String> {
    require((length(widen(normal)) - 1.0).abs() <= 1e-5, || {
        format!("{normal:?} is no unit vector")
    })?;
    Ok(unit(widen(normal)))
}

pub fn points_on_shapes(a: &Body, on_a: V, b: &Body, on_b: V) -> Verdict {
    let (off_a, off_b, slack) = (a.outside_by(on_a), b.outside_by(on_b), point_slack(a, b));
    require(off_a <= slack && off_b <= slack, || {
        format!("points are {off_a:e} and {off_b:e} off, allowed {slack:e}")
    })
}

pub fn overlap(a: &Body, b: &Body, truth: Bounds, found: bool) -> Verdict {
    let allowed = tolerance(a, b);
    require(if found { truth.low <= allowed } else { truth.high >= -allowed }, || {
        format!("overlap is {found}")
    })
}

pub fn distance(a: &Body, b: &Body, truth: Bounds, found: f32) -> Verdict {
    let allowed = tolerance(a, b);
    let range = truth.low.max(0.0) - allowed..=truth.high.max(0.0) + allowed;
    require(found >= 0.0 && range.contains(&found.into()), || {
        format!("distance {found:e}, allowed error {allowed:e}")
    })
}

pub fn estimate<const D: usize>(
    a: &Body,
    b: &Body,
    truth: Bounds,
    found: Option<PenetrationEstimate<D>>,
) -> Verdict {
    overlap(a, b, truth, found.is_some())?;
    let Some(found) = found else { return Ok(()) };
    let reach = -gap_along(a, b, unit_normal(found.normal.0)?);
    let is_height = (reach - f64::from(found.depth)).abs() <= tolerance(a, b);
    require(is_height, || format!("{found:?}: the shapes reach {reach:e} into each other"))?;
    points_on_shapes(a, widen(found.point_a.0), b, widen(found.point_b.0))
}

/// That the contact is consistent and separates the shapes, whether or not it is the shortest.
pub fn separating<const D: usize>(a: &Body, b: &Body, found: &Contact<D>) -> Verdict {
    let (normal, distance) = (unit_normal(found.normal.0)?, f64::from(found.distance));
    let gap = gap_along(a, b, normal);
    require(gap >= distance - tolerance(a, b), || {
        format!("{found:?}: the gap along the normal is {gap:e}")
    })?;
    let mismatch =
        length(sub(sub(widen(found.point_b.0), widen(found.point_a.0)), times(normal, distance)));
    require(mismatch <= point_slack(a, b), || {
        format!("{found:?}: the points are not distance * normal apart")
    })
}

pub fn contact<const D: usize>(a: &Body, b: &Body, truth: Bounds, found: &Contact<D>) -> Verdict {
    let allowed = tolerance(a, b);
    let is_true = (truth.low - allowed..=truth.high + allowed).contains(&found.distance.into());
    require(is_true, || format!("{found:?}: wrong distance, allowed error {allowed:e}"))?;
    separating(a, b, found)?;
    points_on_shapes(a, widen(found.point_a.0), b, widen(found.point_b.0))
}

pub fn manifold<const D: usize>(
    a: &Body,
    b: &Body,
    truth: Bounds,
    max_distance: f32,
    found: &Manifold<D>,
) -> Verdict {
    let (normal, allowed) = (unit_normal(found.normal.0)?, tolerance(a, b));
    require((1..=2 * (D - 1)).contains(&found.points.len()), || {
        format!("{found:?}: too few or too many points")
    })?;
    require(gap_along(a, b, normal) >= truth.low - 2.0 * allowed, || {
        format!("{found:?}: not the shortest way out")
    })?;
    let deepest =
        found.points.iter().fold(f64::INFINITY, |least, point| least.min(point.distance.into()));
    let range = truth.low - allowed..=truth.high + 3.0 * allowed;
    require(range.contains(&deepest), || {
        format!("{found:?}: the deepest point is missing, {truth:?}")
    })?;
    found.points.iter().enumerate().try_for_each(|(index, point)| {
        let (on_a, on_b, distance) =
            (widen(point.point_a.0), widen(point.point_b.0), f64::from(point.distance));
        require(found.points[..index].iter().all(|other| other.id != point.id), || {
            format!("{found:?}: an id repeats")
        })?;
        require(distance <= f64::from(max_distance) + allowed, || {
            format!("{found:?}: a point is too far")
        })?;
        let mismatch = length(sub(sub(on_b, on_a), times(normal, distance)));
        require(mismatch <= point_slack(a, b), || {
            format!("{found:?}: the points are not distance * normal apart")
        })?;
        points_on_shapes(a, on_a, b, on_b).map_err(|fault| format!("{found:?}: {fault}"))
    })
}

/// Judges a manifold whose points were kept while the shapes moved by up to `drift` against each other.
pub fn kept_manifold<const D: usize>(
    a: &Body,
    b: &Body,
    truth: Bounds,
    drift: f64,
    found: &Manifold<D>,
) -> Verdict {
    let (normal, slack) = (unit_normal(found.normal.0)?, point_slack(a, b));
    let deepest =
        found.points.iter().fold(f64::INFINITY, |least, point| least.min(point.distance.into()));
    let allowed = 2.0 * drift + 3.0 * tolerance(a, b);
    require((truth.low - allowed..=truth.high + allowed).contains(&deepest), || {
        format!("{found:?}: {truth:?}")
    })?;
    found.points.iter().try_for_each(|point| {
        let (on_a, on_b) = (widen(point.point_a.0), widen(point.point_b.0));
        let mismatch = length(sub(sub(on_b, on_a), times(normal, point.distance.into())));
        require(
            a.outside_by(on_a).max(b.outside_by(on_b)) <= drift + slack && mismatch <= slack,
            || format!("{found:?}: a point is off"),
        )
    })
}

/// That the shapes never sink into each other before `until`. `at` gives them at a time, and `speed`
/// bounds how fast their distance changes, so each distance found clears a stretch of time.
fn apart_until(at: impl Fn(f64) -> (Body, Body), until: f64, speed: f64, slack: f64) -> Verdict {
    let mut time = 0.0;
    while time < until {
        let (a, b) = at(time);
        let (truth, allowed) = (reference::signed_distance(&a, &b), tolerance(&a, &b) + slack);
        require(truth.high >= -allowed, || {
            format!("the shapes overlap at {time}, by {:e}", truth.high)
        })?;
        time += (truth.low / speed).max(until / 200.0);
    }
    Ok(())
}

pub fn sweep<const D: usize>(
    a: &Body,
    b: &Body,
    motions: [Motion<D>; 2],
    found: Option<Impact<D>>,
) -> Verdict {
    let [(a_move, a_turn), (b_move, b_turn)] =
        motions.map(|motion| (widen(motion.translation.0), widen(motion.turn.0)));
    let at = |time: f64| (a.moved(a_move, a_turn, time), b.moved(b_move, b_turn, time));
    let swing = |body: &Body, turn: V| 2.0 * body.size_and_reach().1 * length(turn);
    let speed = length(sub(b_move, a_move)) + swing(a, a_turn) + swing(b, b_turn);
    // The time and the angles are rounded to `f32`, and the error is of the span at the start.
    let slack = 3e-7 * speed + tolerance(a, b);
    let Some(found) = found else { return apart_until(at, 1.0, speed, slack) };
    let described = |fault: String| format!("{found:?}: {fault}");
    if found.at_start {
        let truth = reference::signed_distance(a, b);
        require(found.time == 0.0, || described("a start has a time".into()))?;
        return overlap(a, b, truth, true).and(contact(a, b, truth, &found.contact));
    }
    require((0.0..=1.0).contains(&found.time), || described("the time is out of range".into()))?;
    apart_until(at, found.time.into(), speed, slack).map_err(described)?;
    let (a, b) = at(found.time.into());
    let (gap, apart) =
        (gap_along(&a, &b, unit_normal(found.contact.normal.0)?), reference::distance(&a, &b).low);
    let allowed = slack.max(tolerance(&a, &b));
    require(gap >= -allowed, || described(format!("the gap along the normal is {gap:e}")))?;
    require(found.contact.converged && apart <= allowed, || {
        described(format!("the shapes are {apart:e} apart"))
    })?;
    let (off_a, off_b) = (
        a.outside_by(widen(found.contact.point_a.0)),
        b.outside_by(widen(found.contact.point_b.0)),
    );
    let slack = 10.0 * slack + point_slack(&a, &b);
    require(off_a <= slack && off_b <= slack, || {
        described(format!("points are {off_a:e} and {off_b:e} off"))
    })
}

/// Judges a ray whose range is finite.
pub fn cast<const D: usize>(shape: &Body, ray: &Ray<D>, found: Option<ShapeHit<D>>) -> Verdict {
    let (origin, direction, min) =
        (widen(ray.origin.0), widen(ray.direction.0), f64::from(ray.min));
    let at = |d: f64| Body::point(add(origin, times(direction, d)), D == 2);
    let allowed = 1e-5 * (shape.size_and_reach().1 + length(sub(origin, shape.position)));
    let until = f64::from(found.map_or(ray.max, |hit| hit.d)) - min;
    apart_until(|d| (shape.clone(), at(min + d)), until, length(direction), allowed)?;
    let Some(hit) = found else { return Ok(()) };
    let (point, normal) = (at(hit.d.into()).position, unit_normal(hit.normal.0)?);
    require((ray.min..=ray.max).contains(&hit.d), || format!("{hit:?} is out of range"))?;
    require(shape.outside_by(point) <= allowed, || {
        format!("{hit:?} is {:e} off", shape.outside_by(point))
    })?;
    let is_tangent = shape.height(normal) - dot(point, normal) <= allowed;
    require(if hit.at_start { hit.d == ray.min } else { is_tangent }, || {
        format!("{hit:?} has a wrong normal or start")
    })
}
