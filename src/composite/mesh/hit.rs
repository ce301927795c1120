//! What a ray finds on a mesh.

use crate::QueryError;
use crate::lanes::{Lanes, Mask};
use crate::math::Vector;
use crate::ray::{Hit, exact};

/// Where a ray meets a mesh.
///
/// Batches write one for every ray, so it can also stand for a miss or an error; see [`MeshHit::get`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct MeshHit {
    /// How far along the ray, in units of its direction. Infinite for a miss, NaN for an error.
    pub d: f32,
    /// The weight of the triangle's second corner.
    pub s: f32,
    /// The weight of the triangle's third corner.
    pub t: f32,
    /// The triangle's position among those that the mesh was built from.
    pub triangle: u32,
    /// The unit normal of the side from which the corners run anticlockwise, whichever side was hit.
    pub normal: Vector,
}

impl MeshHit {
    /// A batch's answer for a ray that meets nothing.
    pub const MISS: Self = Self::new(Hit::MISS, u32::MAX, Vector::ZERO);

    #[inline(always)]
    pub(super) const fn new(Hit { d, s, t }: Hit, triangle: u32, normal: Vector) -> Self {
        Self { d, s, t, triangle, normal }
    }

    /// Whether this is a hit, and neither a miss nor an error.
    #[inline]
    pub fn is_hit(&self) -> bool {
        self.d.is_finite()
    }

    /// A batch's answer in the form that the single query gives.
    #[inline]
    pub fn get(self) -> Result<Option<Self>, QueryError> {
        if self.d.is_nan() {
            Err(QueryError::BadPlacement)
        } else {
            Ok(self.is_hit().then_some(self))
        }
    }

    /// Whether this hit comes before another: it is nearer, or as near and on a lower triangle.
    #[inline(always)]
    pub(super) fn precedes(&self, other: &Self) -> bool {
        (self.d < other.d) | (self.d == other.d) & (self.triangle < other.triangle)
    }
}

impl Default for MeshHit {
    fn default() -> Self {
        Self::MISS
    }
}

/// The unit normals of the `wanted` triangles, which have an area.
#[inline(always)]
pub(super) fn normals<R: Lanes>([a, b, c]: [Vector<3, R>; 3], wanted: R::Mask) -> Vector<3, R> {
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
pub(super) fn normal(corners: [Vector; 3]) -> Vector {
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
