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
    #[cfg(target_arch = "x86")]
    use core::arch::x86 as arch;
    #[cfg(target_arch = "x86_64")]
    use core::arch::x86_64 as arch;

    use wide::bytemuck::cast;

    use super::{Compare, Mask, f32x16};

    #[inline(always)]
    fn compare<const PREDICATE: i32>(a: f32x16, b: f32x16) -> u16 {
        // SAFETY: the build enables AVX-512, and the intrinsic touches no memory.
        unsafe { arch::_mm512_cmp_ps_mask::<PREDICATE>(cast(a), cast(b)) }
    }

    impl Compare<f32x16> for u16 {
        #[inline(always)]
        fn less(a: f32x16, b: f32x16) -> Self {
            compare::<{ arch::_CMP_LT_OQ }>(a, b)
        }
        #[inline(always)]
        fn at_most(a: f32x16, b: f32x16) -> Self {
            compare::<{ arch::_CMP_LE_OQ }>(a, b)
        }
        #[inline(always)]
        fn equals(a: f32x16, b: f32x16) -> Self {
            compare::<{ arch::_CMP_EQ_OQ }>(a, b)
        }
        #[inline(always)]
        fn choose(self, yes: f32x16, no: f32x16) -> f32x16 {
            // SAFETY: the build enables AVX-512, and the intrinsic touches no memory.
            cast(unsafe { arch::_mm512_mask_blend_ps(self, cast(no), cast(yes)) })
        }
    }

    impl crate::lanes::sealed::Sealed for u16 {}

    impl Mask for u16 {
        #[inline(always)]
        fn uniform(value: bool) -> Self {
            if value { Self::MAX } else { 0 }
        }
        #[inline(always)]
        fn from_bitmask(bits: u32) -> Self {
            bits as Self
        }
        #[inline(always)]
        fn bitmask(self) -> u32 {
            self.into()
        }
    }
}
