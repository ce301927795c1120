//! How wrong an answer may be. Every bound is relative, to the smaller shape's size and to the pair's span: how
//! far both shapes reach from their origins, plus how far apart those are.

use crate::lanes::Lanes;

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
