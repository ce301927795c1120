//! The lane traits for `wide`'s vectors, which share their method names but no trait.

use wide::bytemuck::cast;
use wide::{f32x4, f32x8, f32x16, u32x4, u32x8, u32x16};

use super::mask::{Compare, Mask16};
#[cfg(target_feature = "sse2")]
use super::min_max::MinMax;
use super::{EXPONENT_BITS, Lanes, sealed::Sealed, shuffle};

macro_rules! impl_lanes {
    ($floats:ident, $words:ident, $mask:ty, $width:literal, $from_rows:path, $from_points:path, $greatest:path) => {
        impl Sealed for $floats {}

        impl Lanes for $floats {
            const WIDTH: usize = $width;
            const ZERO: Self = $floats::splat(0.0);
            const ONE: Self = $floats::splat(1.0);
            type Mask = $mask;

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
            fn less(self, other: Self) -> $mask {
                <$mask as Compare<Self>>::less(self, other)
            }
            #[inline(always)]
            fn at_most(self, other: Self) -> $mask {
                <$mask as Compare<Self>>::at_most(self, other)
            }
            #[inline(always)]
            fn equals(self, other: Self) -> $mask {
                <$mask as Compare<Self>>::equals(self, other)
            }
            #[inline(always)]
            fn select(mask: $mask, yes: Self, no: Self) -> Self {
                <$mask as Compare<Self>>::choose(mask, yes, no)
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
                $greatest(self)
            }
            #[cfg(any(target_feature = "fma", target_arch = "aarch64"))]
            #[inline(always)]
            fn loose_mul_add(self, factor: Self, term: Self) -> Self {
                self.mul_add(factor, term)
            }
            #[cfg(target_feature = "sse2")]
            #[inline(always)]
            fn lesser(self, other: Self) -> Self {
                MinMax::min_max(self, other)[0]
            }
            #[cfg(target_feature = "sse2")]
            #[inline(always)]
            fn larger(self, other: Self) -> Self {
                MinMax::min_max(self, other)[1]
            }
        }
    };
}

#[inline(always)]
fn greatest_of_sixteen(lanes: f32x16) -> f32 {
    let [low, high]: [f32x8; 2] = cast(lanes);
    greatest_of_eight(low.larger(high))
}

#[inline(always)]
fn greatest_of_eight(lanes: f32x8) -> f32 {
    let [low, high]: [f32x4; 2] = cast(lanes);
    greatest_of_four(low.larger(high))
}

/// On x86 `wide`'s own shuffles by inline SSE, which stalls some cores amid AVX.
#[inline(always)]
fn greatest_of_four(lanes: f32x4) -> f32 {
    if !cfg!(target_feature = "sse2") {
        return lanes.fast_reduce_max();
    }
    let [a, b, c, d] = lanes.to_array();
    let [a, b, ..] = lanes.larger([c, d, a, b].into()).to_array();
    a.larger(b)
}

impl_lanes!(f32x4, u32x4, f32x4, 4, shuffle::rows_4, shuffle::points_4, greatest_of_four);
impl_lanes!(f32x8, u32x8, f32x8, 8, shuffle::rows_8, shuffle::points_8, greatest_of_eight);
impl_lanes!(f32x16, u32x16, Mask16, 16, shuffle::rows_16, shuffle::points_16, greatest_of_sixteen);
