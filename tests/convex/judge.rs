//! What makes each query's answer right, by the `f64` reference. Each judge names the fault that it finds.

use crampon::convex::{Contact, PenetrationEstimate};

use super::reference::{Body, Bounds, V, gap_along, length, sub, times, tolerance, unit, widen};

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
