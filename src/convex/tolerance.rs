//! How wrong an answer may be. Every bound is relative, to the smaller shape's size and to the pair's span: how
//! far both shapes reach from their origins, plus how far apart those are.

use crate::lanes::Lanes;
use crate::math::Vector;

/// The least length that is told from zero. It keeps the scale of two points in one place finite.
pub(crate) const LEAST_LENGTH: f32 = 1e-30;

/// The span of shapes that reach so far together, and whose origins are `offset` apart.
#[inline(always)]
pub(crate) fn span<const D: usize, R: Lanes>(reach: R, offset: Vector<D, R>) -> R {
    reach + offset.max_norm() + R::splat(LEAST_LENGTH)
}

/// The error that a distance may have.
#[inline(always)]
pub(crate) fn tolerance<R: Lanes>(smaller_size: R, span: R) -> R {
    smaller_size * R::splat(1e-4) + span * R::splat(2e-6)
}

/// A bound on the rounding in one support height. A gap up to this may be exact touching.
#[inline(always)]
pub(crate) fn noise<R: Lanes>(span: R) -> R {
    span * R::splat(4e-7)
}
