//! What a ray finds on a mesh.

use crate::QueryError;
use crate::lanes::Lanes;
use crate::math::Vector;
use crate::ray::Hit;

/// Where a ray meets a mesh.
///
/// Batches write one for every ray, so it can also stand for a miss or an error; see [`MeshHit::get`].
#[derive(Clone, Copy, Debug, PartialEq)]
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
    pub(super) const BAD_RAY: Self = Self::new(Hit::BAD_RAY, u32::MAX, Vector::ZERO);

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
        Ok(Hit { d: self.d, s: self.s, t: self.t }.get()?.map(|_| self))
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

/// A triangle's unit normal. One too thin for `f32` to show its area faces the ray.
#[inline(always)]
pub(super) fn normal<R: Lanes>(
    [a, b, c]: [Vector<3, R>; 3],
    direction: Vector<3, R>,
) -> Vector<3, R> {
    let (u, v) = (b - a, c - a);
    let scale =
        u.max_norm().larger(v.max_norm()).larger(R::splat(f32::MIN_POSITIVE)).inverse_binade();
    let across = (u * scale).cross(v * scale);
    let has_area = across.max_norm().greater(R::ZERO) & across.is_finite();
    Vector::select(has_area, across, -direction).normalized()
}
