//! The lane traits for `wide`'s vectors, which share their method names but no trait.

use wide::{f32x4, f32x8, f32x16, u32x4, u32x8, u32x16};

use super::{EXPONENT_BITS, Lanes, Mask, sealed::Sealed, shuffle};

macro_rules! impl_lanes {
    ($floats:ident, $words:ident, $width:literal, $from_rows:path, $from_points:path) => {
        impl Sealed for $floats {}

        impl Lanes for $floats {
            const WIDTH: usize = $width;
            const ZERO: Self = $floats::splat(0.0);
            const ONE: Self = $floats::splat(1.0);
            type Mask = Self;

            #[inline(always)]
            fn splat(value: f32) -> Self {
                $floats::splat(value)
            }
            #[inline(always)]
            fn as_slice(&self) -> &[f32] {
                self.as_array()
            }
            #[inline(always)]
            fn as_mut_slice(&mut self) -> &mut [f32] {
                self.as_mut_array()
            }
            #[inline(always)]
            fn from_rows(row: impl Fn(usize) -> [f32; 4]) -> [Self; 4] {
                $from_rows(row)
            }
            #[inline(always)]
            fn from_points<const D: usize>(points: &[[f32; D]]) -> [Self; D] {
                match points.first_chunk() {
                    Some(points) => $from_points(points),
                    None => [<Self as Lanes>::ZERO; D],
                }
            }
            #[inline(always)]
            fn less(self, other: Self) -> Self {
                self.simd_lt(other)
            }
            #[inline(always)]
            fn at_most(self, other: Self) -> Self {
                self.simd_le(other)
            }
            #[inline(always)]
            fn equals(self, other: Self) -> Self {
                self.simd_eq(other)
            }
            #[inline(always)]
            fn select(mask: Self, yes: Self, no: Self) -> Self {
                $floats::select(mask, yes, no)
            }
            #[inline(always)]
            fn abs(self) -> Self {
                $floats::abs(self)
            }
            #[inline(always)]
            fn sqrt(self) -> Self {
                $floats::sqrt(self)
            }
            #[inline(always)]
            fn copysign(self, sign: Self) -> Self {
                $floats::copysign(self, sign)
            }
            #[inline(always)]
            fn flipsign(self, sign: Self) -> Self {
                $floats::flipsign(self, sign)
            }
            #[inline(always)]
            fn inverse_binade(self) -> Self {
                Self::from_bits(!self.to_bits() & $words::splat(EXPONENT_BITS))
            }
            #[inline(always)]
            fn greatest(self) -> f32 {
                self.fast_reduce_max()
            }
            #[cfg(any(target_feature = "fma", target_arch = "aarch64"))]
            #[inline(always)]
            fn loose_mul_add(self, factor: Self, term: Self) -> Self {
                self.mul_add(factor, term)
            }
            // x86's `minps` and `maxps` are exactly the trait's compare and select.
            #[cfg(target_feature = "sse2")]
            #[inline(always)]
            fn lesser(self, other: Self) -> Self {
                self.fast_min(other)
            }
            #[cfg(target_feature = "sse2")]
            #[inline(always)]
            fn larger(self, other: Self) -> Self {
                self.fast_max(other)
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

impl_lanes!(f32x4, u32x4, 4, shuffle::rows_4, shuffle::points_4);
impl_lanes!(f32x8, u32x8, 8, shuffle::rows_8, shuffle::points_8);
impl_lanes!(f32x16, u32x16, 16, shuffle::rows_16, shuffle::points_16);
