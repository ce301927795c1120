//! Lanes over x86's wider registers, for instructions that are chosen at run time.
//!
//! `wide` picks its instructions when it is compiled, so it cannot serve there. Where a build does enable them,
//! its vectors borrow from these types the few operations that it lacks.
//!
//! # Safety
//! No other crate can name these types. This one uses them only through `dispatch!`, once the CPU has been asked,
//! or under a `cfg` that enables their instructions. That is what each `unsafe` in this folder rests on.

#[cfg(target_arch = "x86")]
pub(super) use core::arch::x86 as arch;
#[cfg(target_arch = "x86_64")]
pub(super) use core::arch::x86_64 as arch;

/// Implements an operator of two operands by an intrinsic.
macro_rules! operators {
    ($type:ident: $($operator:ident $method:ident $intrinsic:ident),*) => {$(
        impl core::ops::$operator for $type {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    )*};
}

/// The methods of [`Lanes`](super::Lanes) that differ between the registers only in their intrinsics' names.
macro_rules! common_methods {
    ($width:literal, $splat:ident, $and:ident, $and_not:ident, $xor:ident, $sqrt:ident, $min:ident, $max:ident, $fuse:ident) => {
        const WIDTH: usize = $width;
        const ZERO: Self = Self(must_cast([0f32; $width]));
        const ONE: Self = Self(must_cast([1f32; $width]));

        #[inline(always)]
        fn splat(value: f32) -> Self {
            Self(unsafe { $splat(value) })
        }
        #[inline(always)]
        fn as_slice(&self) -> &[f32] {
            wide::bytemuck::cast_ref::<_, [f32; $width]>(&self.0)
        }
        #[inline(always)]
        fn as_mut_slice(&mut self) -> &mut [f32] {
            wide::bytemuck::cast_mut::<_, [f32; $width]>(&mut self.0)
        }
        #[inline(always)]
        fn abs(self) -> Self {
            Self(unsafe { $and_not($splat(-0.0), self.0) })
        }
        #[inline(always)]
        fn sqrt(self) -> Self {
            Self(unsafe { $sqrt(self.0) })
        }
        #[inline(always)]
        fn copysign(self, sign: Self) -> Self {
            self.abs().flipsign(sign)
        }
        #[inline(always)]
        fn flipsign(self, sign: Self) -> Self {
            Self(unsafe { $xor(self.0, $and($splat(-0.0), sign.0)) })
        }
        #[inline(always)]
        fn inverse_binade(self) -> Self {
            Self(unsafe { $and_not(self.0, $splat(f32::INFINITY)) })
        }
        #[inline(always)]
        fn loose_mul_add(self, factor: Self, term: Self) -> Self {
            Self(unsafe { $fuse(self.0, factor.0, term.0) })
        }
        // These instructions give their second operand on a tie or a NaN, as the trait asks.
        #[inline(always)]
        fn lesser(self, other: Self) -> Self {
            Self(unsafe { $min(self.0, other.0) })
        }
        #[inline(always)]
        fn larger(self, other: Self) -> Self {
            Self(unsafe { $max(self.0, other.0) })
        }
    };
}

/// What else a register needs to be [`Lanes`](super::Lanes).
macro_rules! plain_value {
    ($type:ident) => {
        // SAFETY: it is a transparent wrapper of floats.
        unsafe impl wide::bytemuck::Zeroable for $type {}
        unsafe impl wide::bytemuck::Pod for $type {}

        impl Default for $type {
            #[inline(always)]
            fn default() -> Self {
                Self::ZERO
            }
        }

        impl core::ops::Neg for $type {
            type Output = Self;
            #[inline(always)]
            fn neg(self) -> Self {
                self.flipsign(Self::splat(-0.0))
            }
        }
    };
}

/// Makes calls with a set of instructions enabled.
macro_rules! calls_with {
    ($lanes:ty, $features:literal) => {
        #[inline(always)]
        fn call<T>(body: impl FnOnce() -> T) -> T {
            // Some compilers ignore `inline(never)` on a function with features, but none inlines it into one without.
            #[inline(never)]
            fn out_of_line<T>(body: impl FnOnce() -> T) -> T {
                <$lanes>::enter(body)
            }
            out_of_line(body)
        }

        #[inline(always)]
        fn enter<T>(body: impl FnOnce() -> T) -> T {
            #[target_feature(enable = $features)]
            fn with_features<T>(body: impl FnOnce() -> T) -> T {
                body()
            }
            unsafe { with_features(body) }
        }
    };
}

/// A 4 by 4 transpose inside each 128-bit block.
macro_rules! transpose_blocks {
    ([$a:expr, $b:expr, $c:expr, $d:expr], $low:ident, $high:ident, $shuffle:ident) => {{
        let (a, b, c, d) = ($a, $b, $c, $d);
        let (ab_low, ab_high, cd_low, cd_high) = ($low(a, b), $high(a, b), $low(c, d), $high(c, d));
        [
            Self($shuffle::<0x44>(ab_low, cd_low)),
            Self($shuffle::<0xee>(ab_low, cd_low)),
            Self($shuffle::<0x44>(ab_high, cd_high)),
            Self($shuffle::<0xee>(ab_high, cd_high)),
        ]
    }};
}

mod avx2;
mod avx512;

pub(crate) use avx2::Avx2;
pub(crate) use avx512::Avx512;

/// A cast in a constant.
const fn must_cast<A: Copy, B: Copy>(value: A) -> B {
    const { assert!(size_of::<A>() == size_of::<B>()) };
    // SAFETY: it is only used from floats to registers of as many.
    unsafe { core::mem::transmute_copy(&value) }
}
