//! The lane traits for `wide`'s vectors, which share their method names but no trait.

use wide::bytemuck::cast;
use wide::{f32x4, f32x8, f32x16, u32x4, u32x8, u32x16};

use super::machine::Machine;
use super::mask::{Compare, Mask16};
use super::{EXPONENT_BITS, Lanes, shuffle, target};

/// `$extra` has the operations that `wide` lacks, or whose ties and NaNs it leaves unspecified.
macro_rules! impl_lanes {
    ($floats:ident, $words:ident, $mask:ty, $width:literal, $eight:ty, $extra:ident) => {
        impl Machine for $floats {
            type Register = target::Register;
            type Eight = $eight;
        }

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
                $extra::from_rows(row)
            }
            #[inline(always)]
            fn from_points<const D: usize>(points: &[[f32; D]]) -> [Self; D] {
                $extra::from_points(points)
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
                $extra::greatest(self)
            }
            #[cfg(any(target_feature = "fma", target_arch = "aarch64"))]
            #[inline(always)]
            fn loose_mul_add(self, factor: Self, term: Self) -> Self {
                self.mul_add(factor, term)
            }
            #[cfg(target_feature = "sse2")]
            #[inline(always)]
            fn lesser(self, other: Self) -> Self {
                $extra::min_max(self, other)[0]
            }
            #[cfg(target_feature = "sse2")]
            #[inline(always)]
            fn larger(self, other: Self) -> Self {
                $extra::min_max(self, other)[1]
            }
        }
    };
}

impl_lanes!(f32x4, u32x4, f32x4, 4, f32x4, four);
impl_lanes!(f32x8, u32x8, f32x8, 8, f32x8, eight);
impl_lanes!(f32x16, u32x16, Mask16, 16, f32x8, sixteen);

mod four {
    use super::*;

    #[inline(always)]
    pub fn from_rows(row: impl Fn(usize) -> [f32; 4]) -> [f32x4; 4] {
        f32x4::transpose([row(0).into(), row(1).into(), row(2).into(), row(3).into()])
    }

    #[inline(always)]
    pub fn from_points<const D: usize>(points: &[[f32; D]]) -> [f32x4; D] {
        if cfg!(any(target_feature = "avx", target_feature = "neon")) {
            shuffle::points::<D, 4, _>(
                points,
                inline!(|lanes: f32x4, order| lanes.shuffle(order.into())),
            )
        } else {
            shuffle::one_by_one(points)
        }
    }

    /// On x86 `wide`'s own shuffles by inline SSE, which stalls some cores amid AVX.
    #[inline(always)]
    pub fn greatest(lanes: f32x4) -> f32 {
        if !cfg!(target_feature = "sse2") {
            return lanes.fast_reduce_max();
        }
        let [a, b, c, d] = lanes.to_array();
        let [a, b, ..] = lanes.larger([c, d, a, b].into()).to_array();
        a.larger(b)
    }

    /// The lesser and the larger. `minps` and `maxps` give their second operand on a tie or a NaN, as the trait asks.
    #[cfg(target_feature = "sse2")]
    #[inline(always)]
    pub fn min_max(a: f32x4, b: f32x4) -> [f32x4; 2] {
        use crate::lanes::x86::arch::{_mm_max_ps, _mm_min_ps};
        // SAFETY: the build enables SSE, and the intrinsics touch no memory.
        cast(unsafe { [_mm_min_ps(cast(a), cast(b)), _mm_max_ps(cast(a), cast(b))] })
    }
}

/// The operations of a vector that is one of x86's wider registers where `$feature` is enabled, and else two halves.
macro_rules! wider {
    ($module:ident, $floats:ty, $half:ty, $feature:literal, $register:ident) => {
        #[cfg(target_feature = $feature)]
        mod $module {
            use super::*;
            use crate::lanes::x86::$register;

            #[inline(always)]
            pub fn from_rows(row: impl Fn(usize) -> [f32; 4]) -> [$floats; 4] {
                cast($register::from_rows(row))
            }
            #[inline(always)]
            pub fn from_points<const D: usize>(points: &[[f32; D]]) -> [$floats; D] {
                let columns = $register::from_points(points);
                let mut same = [cast(columns[0]); D];
                (same[1], same[D - 1]) = (cast(columns[1]), cast(columns[D - 1]));
                same
            }
            #[inline(always)]
            pub fn greatest(lanes: $floats) -> f32 {
                $register::greatest(cast(lanes))
            }
            #[inline(always)]
            pub fn min_max(a: $floats, b: $floats) -> [$floats; 2] {
                let (a, b): ($register, $register) = (cast(a), cast(b));
                cast([a.lesser(b), a.larger(b)])
            }
        }

        #[cfg(not(target_feature = $feature))]
        mod $module {
            use super::*;

            #[inline(always)]
            pub fn from_rows(row: impl Fn(usize) -> [f32; 4]) -> [$floats; 4] {
                let [a, b, c, d] = <$half>::from_rows(inline!(|lane| row(lane)));
                let [e, f, g, h] = <$half>::from_rows(inline!(|lane| row(lane + <$half>::WIDTH)));
                cast([a, e, b, f, c, g, d, h])
            }
            pub(super) use shuffle::one_by_one as from_points;
            #[inline(always)]
            pub fn greatest(lanes: $floats) -> f32 {
                let [low, high]: [$half; 2] = cast(lanes);
                low.larger(high).greatest()
            }
            #[cfg(target_feature = "sse2")]
            #[inline(always)]
            pub fn min_max(a: $floats, b: $floats) -> [$floats; 2] {
                let ([a, b], [c, d]): ([$half; 2], [$half; 2]) = (cast(a), cast(b));
                cast([a.lesser(c), b.lesser(d), a.larger(c), b.larger(d)])
            }
        }
    };
}

wider!(eight, f32x8, f32x4, "avx2", Avx2);
wider!(sixteen, f32x16, f32x8, "avx512f", Avx512);
