//! A moving box's path through a composite, cut into stretches that each fit a small box.

use crate::lanes::Lanes;
use crate::math::{Aabb, Vector};
use crate::ray::Ray;

/// The longest side of a composite takes at most so many stretches.
const MOST_STRETCHES: f32 = 64.0;

/// The range of `d` in which a box whose centre follows a ray meets `bounds`, widened by the rounding, and that
/// rounding as a length.
pub(super) fn range(ray: &Ray, half_extents: Vector, bounds: Aabb) -> Option<([f32; 2], f32)> {
    let rounding = 8.0
        * f32::EPSILON
        * (bounds.reach(Vector::ZERO) + ray.origin.max_norm() + half_extents.most());
    let reach = half_extents + Vector::uniform(rounding);
    let (low, high) = (bounds.min - reach - ray.origin, bounds.max + reach - ray.origin);
    let (mut start, mut end) = (ray.min, ray.max);
    for axis in 0..3 {
        let speed = ray.direction[axis];
        if speed != 0.0 {
            let (one, other) = (low[axis] / speed, high[axis] / speed);
            (start, end) = (one.lesser(other).larger(start), one.larger(other).lesser(end));
        } else if low[axis] > 0.0 || high[axis] < 0.0 {
            return None;
        }
    }
    let range = [start.larger(f32::MIN), end.lesser(f32::MAX)];
    (start <= end && !bounds.is_empty()).then_some((range, rounding))
}

/// The box around a box as its centre follows a ray from one `d` to another.
pub(super) fn around(ray: &Ray, half_extents: Vector, [start, end]: [f32; 2]) -> Aabb {
    let (from, to) = (ray.at(start), ray.at(end));
    Aabb { min: from.lesser(to) - half_extents, max: from.larger(to) + half_extents }
}

/// In order, the `d` at which each stretch starts, and the box around it.
pub(super) fn stretches(
    ray: &Ray,
    half_extents: Vector,
    bounds: Aabb,
) -> impl Iterator<Item = (f32, Aabb)> {
    range(ray, half_extents, bounds).into_iter().flat_map(move |([start, end], rounding)| {
        let length = (ray.at(end) - ray.at(start)).max_norm();
        let stride =
            (4.0 * half_extents.most()).larger(2.0 * bounds.half_extents().most() / MOST_STRETCHES);
        let count = ((length / stride).lesser(MOST_STRETCHES) as u32).max(1);
        let at = move |step: u32| {
            let share = step as f32 / count as f32;
            start * (1.0 - share) + end * share
        };
        (0..count).map(move |step| {
            (at(step), around(ray, half_extents, [at(step), at(step + 1)]).grown(rounding))
        })
    })
}
