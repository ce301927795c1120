//! What a ray finds on a mesh.

use crate::QueryError;
use crate::math::Vector;
use crate::ray::Hit;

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
