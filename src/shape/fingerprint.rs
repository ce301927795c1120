//! A number that tells shapes apart, so that what was kept for one is never taken for another's.

use super::{Kind, Outline, Support};

/// A running hash. Its terms are independent, so they are worked out side by side.
#[derive(Clone, Copy)]
pub(crate) struct Fingerprint {
    pub sum: u64,
    factor: u64,
}

impl Fingerprint {
    pub const START: Self = Self { sum: 0, factor: 0x9e37_79b9_7f4a_7c15 };

    #[inline(always)]
    pub const fn with(self, word: u64) -> Self {
        let factor = self.factor.wrapping_mul(0xd1b5_4a32_d192_ed03);
        Self { sum: self.sum.wrapping_add(word.wrapping_mul(factor)), factor }
    }

    #[inline(always)]
    pub fn with_floats(self, values: &[f32]) -> Self {
        values.iter().fold(self, |print, value| print.with(value.to_bits().into()))
    }

    /// Takes in a shape that has this outline, unless all that is known of it is its support function.
    #[inline(always)]
    pub fn with_shape<const D: usize>(
        self,
        shape: &(impl Support<D> + ?Sized),
        outline: &Outline<D>,
    ) -> Option<Self> {
        let kind = shape.kind();
        let core = if kind.is(Kind::OTHER) { shape.fingerprint()? } else { kind.number() as u64 };
        Some(self.with(core).with_floats(&outline.half_extents.0).with_floats(&[outline.radius]))
    }
}
