//! The single lane: one query at a time, and the path of targets without SIMD.

use super::machine::{Machine, Sealed};
use super::{EXPONENT_BITS, Lanes, Mask, target};

impl Machine for f32 {
    type Register = target::Register;
    type Eight = Self;

    #[cfg(all(target_feature = "sse2", not(miri)))]
    #[inline(always)]
    fn kept_apart(mut self) -> Self {
        // SAFETY: there is no instruction.
        unsafe {
            core::arch::asm!("/* {0} */", inout(xmm_reg) self, options(pure, nomem, nostack, preserves_flags))
        };
        self
    }
}

impl Sealed for bool {}

impl Lanes for f32 {
    const WIDTH: usize = 1;
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;
    type Mask = bool;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        value
    }
    #[inline(always)]
    fn as_slice(&self) -> &[f32] {
        core::slice::from_ref(self)
    }
    #[inline(always)]
    fn as_mut_slice(&mut self) -> &mut [f32] {
        core::slice::from_mut(self)
    }
    #[inline(always)]
    fn from_rows(row: impl Fn(usize) -> [f32; 4]) -> [Self; 4] {
        row(0)
    }
    #[inline(always)]
    fn from_points<const D: usize>(points: &[[f32; D]]) -> [Self; D] {
        points.first().copied().unwrap_or([0.0; D])
    }
    #[inline(always)]
    fn less(self, other: Self) -> bool {
        self < other
    }
    #[inline(always)]
    fn at_most(self, other: Self) -> bool {
        self <= other
    }
    #[inline(always)]
    fn equals(self, other: Self) -> bool {
        self == other
    }
    #[inline(always)]
    fn select(mask: bool, yes: Self, no: Self) -> Self {
        if mask { yes } else { no }
    }
    #[inline(always)]
    fn abs(self) -> Self {
        f32::abs(self)
    }
    #[inline(always)]
    fn sqrt(self) -> Self {
        target::sqrt(self)
    }
    #[inline(always)]
    fn copysign(self, sign: Self) -> Self {
        f32::copysign(self, sign)
    }
    #[inline(always)]
    fn flipsign(self, sign: Self) -> Self {
        f32::from_bits(self.to_bits() ^ (sign.to_bits() & (-0.0f32).to_bits()))
    }
    #[inline(always)]
    fn inverse_binade(self) -> Self {
        f32::from_bits(!self.to_bits() & EXPONENT_BITS)
    }
    #[inline(always)]
    fn greatest(self) -> f32 {
        self
    }
}

impl Mask for bool {
    #[inline(always)]
    fn uniform(value: bool) -> Self {
        value
    }
    #[inline(always)]
    fn from_bitmask(bits: u32) -> Self {
        bits & 1 != 0
    }
    #[inline(always)]
    fn bitmask(self) -> u32 {
        self.into()
    }
}
