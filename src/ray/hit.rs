//! What a ray finds.

use crate::QueryError;
use crate::lanes::Lanes;

/// Where a ray meets a patch: `origin + d·direction = p0 + s·u + t·v`.
///
/// Batches write one for every query, so it can also stand for a miss or an error; see [`Hit::get`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct Hit<R = f32> {
    /// How far along the ray, in units of its direction. Infinite for a miss, NaN for an error.
    pub d: R,
    /// How far along the patch's first side.
    pub s: R,
    /// How far along the patch's second side.
    pub t: R,
}

impl Hit {
    /// A batch's answer for a ray that meets nothing.
    pub const MISS: Self = Self { d: f32::INFINITY, s: 0.0, t: 0.0 };
    pub(crate) const BAD_RAY: Self = Self { d: f32::NAN, s: 0.0, t: 0.0 };
    pub(crate) const BAD_PATCH: Self = Self { d: f32::NAN, s: 1.0, t: 0.0 };

    /// Whether this is a hit, and neither a miss nor an error.
    #[inline]
    pub fn is_hit(&self) -> bool {
        self.d.is_finite()
    }

    /// A batch's answer in the form that the single query gives.
    #[inline]
    pub fn get(self) -> Result<Option<Self>, QueryError> {
        match self.d.is_nan() {
            false => Ok(self.is_hit().then_some(self)),
            true if self.s == Self::BAD_PATCH.s => Err(QueryError::BadShape),
            true => Err(QueryError::BadPlacement),
        }
    }
}

impl<R: Lanes> Hit<R> {
    /// The answer of one lane.
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Hit {
        Hit { d: self.d.lane(lane), s: self.s.lane(lane), t: self.t.lane(lane) }
    }
}

impl<R: Lanes> Default for Hit<R> {
    fn default() -> Self {
        Self { d: R::splat(f32::INFINITY), s: R::ZERO, t: R::ZERO }
    }
}

/// A batch's answer to whether a ray meets anything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(u8)]
pub enum Outcome {
    /// It meets nothing.
    #[default]
    Miss = 0,
    /// It meets something.
    Hit = 1,
    /// Its origin or direction is not finite, or its range is NaN.
    BadRay = 2,
}

impl Outcome {
    /// The answer in the form that the single query gives.
    #[inline]
    pub fn get(self) -> Result<bool, QueryError> {
        if self == Self::BadRay { Err(QueryError::BadPlacement) } else { Ok(self == Self::Hit) }
    }
}
