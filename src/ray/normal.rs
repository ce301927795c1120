//! The normal of a triangle that a ray has hit.

use super::exact;
use crate::lanes::{Lanes, Mask};
use crate::math::Vector;

/// The unit normals of the `wanted` triangles, which have an area.
#[inline(always)]
pub(crate) fn normals<R: Lanes>([a, b, c]: [Vector<3, R>; 3], wanted: R::Mask) -> Vector<3, R> {
    /// Below this squared sine, rounding would turn the normal by more than 1e-4.
    const THINNEST: f32 = 1e-6;
    let (u, v) = (b - a, c - a);
    let across = u.cross(v);
    let squared = across.dot(across);
    let least = u.dot(u) * v.dot(v) * R::splat(THINNEST) + R::splat(f32::MIN_POSITIVE);
    let normals = across * (R::ONE / squared.sqrt());
    let unsure = wanted & !(squared.greater(least) & squared.finite());
    if unsure.any() { mend([a, b, c], unsure, normals) } else { normals }
}

#[inline(always)]
pub(crate) fn normal(corners: [Vector; 3]) -> Vector {
    normals(corners, true)
}

#[cold]
#[inline(always)]
fn mend<R: Lanes>(
    [a, b, c]: [Vector<3, R>; 3],
    unsure: R::Mask,
    mut normals: Vector<3, R>,
) -> Vector<3, R> {
    outlined!(R, {
        for lane in unsure.indices() {
            normals.set_lane(lane, exact::normal([a.lane(lane), b.lane(lane), c.lane(lane)]));
        }
        normals
    })
}
