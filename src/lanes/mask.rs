//! Masks for `wide`'s vectors: vectors themselves, or AVX-512's mask registers.

use wide::{f32x4, f32x8, f32x16, u32x4, u32x8};

use super::Mask;

/// The operations between a mask and its vector.
pub(super) trait Compare<R> {
    fn less(a: R, b: R) -> Self;
    fn at_most(a: R, b: R) -> Self;
    fn equals(a: R, b: R) -> Self;
    fn choose(self, yes: R, no: R) -> R;
}

macro_rules! impl_vector_mask {
    ($floats:ident, $words:ident) => {
        impl Compare<$floats> for $floats {
            #[inline(always)]
            fn less(a: Self, b: Self) -> Self {
                a.simd_lt(b)
            }
            #[inline(always)]
            fn at_most(a: Self, b: Self) -> Self {
                a.simd_le(b)
            }
            #[inline(always)]
            fn equals(a: Self, b: Self) -> Self {
                a.simd_eq(b)
            }
            #[inline(always)]
            fn choose(self, yes: Self, no: Self) -> Self {
                self.select(yes, no)
            }
        }

        impl super::machine::Sealed for $floats {}

        impl Mask for $floats {
            #[inline(always)]
            fn uniform(value: bool) -> Self {
                Self::from_bits($words::splat(if value { u32::MAX } else { 0 }))
            }
            #[inline(always)]
            fn from_bitmask(bits: u32) -> Self {
                let own_bit = $words::from_array(core::array::from_fn(|lane| 1 << lane));
                Self::from_bits(($words::splat(bits) & own_bit).simd_eq(own_bit))
            }
            #[inline(always)]
            fn bitmask(self) -> u32 {
                self.to_bitmask()
            }
        }
    };
}

impl_vector_mask!(f32x4, u32x4);
impl_vector_mask!(f32x8, u32x8);

#[cfg(not(target_feature = "avx512f"))]
use wide::u32x16;
#[cfg(not(target_feature = "avx512f"))]
impl_vector_mask!(f32x16, u32x16);
#[cfg(not(target_feature = "avx512f"))]
pub(super) type Mask16 = f32x16;

/// `wide` keeps masks in vectors, and each trip to a mask register and back lengthens a loop's critical path.
#[cfg(target_feature = "avx512f")]
pub(super) type Mask16 = u16;

#[cfg(target_feature = "avx512f")]
mod register {
    use wide::bytemuck::cast;

    use super::{Compare, f32x16};
    use crate::lanes::{Lanes, x86::Avx512};

    impl Compare<f32x16> for u16 {
        #[inline(always)]
        fn less(a: f32x16, b: f32x16) -> Self {
            Avx512::less(cast(a), cast(b))
        }
        #[inline(always)]
        fn at_most(a: f32x16, b: f32x16) -> Self {
            Avx512::at_most(cast(a), cast(b))
        }
        #[inline(always)]
        fn equals(a: f32x16, b: f32x16) -> Self {
            Avx512::equals(cast(a), cast(b))
        }
        #[inline(always)]
        fn choose(self, yes: f32x16, no: f32x16) -> f32x16 {
            cast(Avx512::select(self, cast(yes), cast(no)))
        }
    }
}
