//! Conservative advancement (Mirtich, 1996): find the gap, follow the motion for as long as the plane between the
//! shapes is sure to keep them apart, and repeat.

use super::witness::{Contact, Impact};
use crate::QueryError;
use crate::lanes::Lanes;

/// A shape that spins past another at the width of the tolerance needs about 100 steps a radian.
const MAX_ADVANCES: usize = 512;

/// How two shapes stand at one time.
pub(crate) struct Gap<const D: usize, F> {
    pub contact: Contact<D>,
    pub is_touch: bool,
    /// The proved part of the distance, and how fast the nearest points close it.
    pub width: f32,
    pub closing: f32,
    /// Takes a horizon, and gives the [`safe_time`] up to it and the plane that proves it.
    pub safe_within: F,
}

/// Advances from time 0 to the first touch. `gap_at` takes a time and the plane that made the step to it safe,
/// and gives `None` if the shapes have passed that plane.
#[inline(always)]
pub(crate) fn advance<const D: usize, Plane: Copy, F: Fn(f32) -> (f32, Plane)>(
    gap_at: impl Fn(f32, Option<Plane>) -> Result<Option<Gap<D, F>>, QueryError>,
) -> Result<Option<Impact<D>>, QueryError> {
    let (mut reached, mut time, mut horizon, mut plane) = (0.0, 0.0, 1.0, None);
    let mut last = Impact::default();
    // For shapes that meet sooner than the next time that `f32` holds.
    let as_touch =
        |last: Impact<D>| Impact { contact: Contact { converged: true, ..last.contact }, ..last };
    for _ in 0..MAX_ADVANCES {
        let Some(gap) = gap_at(time, plane)? else {
            // Rounding can carry a step through its plane, and so through a thin shape. Then half of it is tried.
            let middle = 0.5 * (reached + time);
            if middle == reached || middle == time {
                return Ok(Some(as_touch(last)));
            }
            time = middle;
            continue;
        };
        let contact = Contact { converged: gap.contact.converged && gap.is_touch, ..gap.contact };
        last = Impact { time, contact, at_start: gap.is_touch && time == 0.0 };
        if gap.is_touch {
            break;
        } else if time >= 1.0 {
            return Ok(None);
        }
        // Looking just past where the nearest points are heading to meet makes the steps converge quadratically.
        if gap.closing * horizon > 1.25 * gap.width {
            horizon = 1.25 * gap.width / gap.closing;
        }
        let (step, kept_by) = best_step(horizon.lesser(1.0 - time), gap.safe_within);
        let next = if step >= 1.0 - time { 1.0 } else { time + step };
        if next == time {
            return Ok(Some(as_touch(last)));
        }
        (reached, time, horizon, plane) = (time, next, 4.0 * step, Some(kept_by));
    }
    Ok(Some(last))
}

/// The longest time, up to `horizon`, for which a plane is sure to keep two shapes apart.
///
/// `gap` is the gap along the plane's normal now, and `later` the gap at `horizon`. It is the least of the
/// gaps of all points, and if none of those accelerates by more than `bend`, it stays above the parabola
/// `chord(t) - bend * t * (horizon - t) / 2`. The answer is that parabola's first root.
#[inline]
pub(crate) fn safe_time(gap: f32, later: f32, horizon: f32, bend: f32) -> f32 {
    // In units of the gap and the horizon, so that no size overflows the square.
    let curve = 0.5 * bend * horizon * horizon / gap;
    let fall = curve + 1.0 - later / gap;
    let discriminant = fall * fall - 4.0 * curve;
    if fall <= 0.0 || discriminant < 0.0 {
        return horizon;
    }
    (2.0 / (fall + Lanes::sqrt(discriminant))).larger(0.0).lesser(1.0) * horizon
}

/// The longest step that `safe_within` allows at a few horizons, and its plane. The parabola is tightest when the
/// horizon is near the step, so a short answer is tried again with a shorter horizon.
fn best_step<T>(mut horizon: f32, safe_within: impl Fn(f32) -> (f32, T)) -> (f32, T) {
    const MAX_TRIES: usize = 4;
    let mut best: Option<(f32, T)> = None;
    let mut tries = 0;
    loop {
        tries += 1;
        let other = safe_within(horizon);
        let (step, plane) = best.filter(|best| best.0 >= other.0).unwrap_or(other);
        if step >= 0.25 * horizon || tries == MAX_TRIES {
            return (step, plane);
        }
        (best, horizon) = (Some((step, plane)), Lanes::sqrt(step * horizon).larger(horizon / 64.0));
    }
}
