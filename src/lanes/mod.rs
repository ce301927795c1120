//! One trait over `f32` and SIMD vectors of 4, 8 and 16 lanes.
//!
//! Every algorithm is written once over [`Lanes`]. The trait offers only operations that round the
//! same way on every target, so each lane of a batch gives the bits of the single query.

#[macro_use]
mod macros;
#[macro_use]
pub(crate) mod backend;
mod block;
mod machine;
mod mask;
#[cfg(feature = "bytemuck")]
pub(crate) mod plain;
mod scalar;
mod shuffle;
mod simd;
mod target;
#[cfg(any(target_arch = "x86_64", target_feature = "sse2"))]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code, unused_imports))]
pub(crate) mod x86;

use core::fmt::Debug;
use core::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Sub};

pub use backend::{Backend, Batch, Best, UpTo};
pub use block::Block;
pub(crate) use block::{
    checksum, compress, lanes_where, load_part, mixed, prefetch, row_of, store_part, transposed,
};
pub(crate) use machine::Machine;
pub(crate) use shuffle::Rows;
pub(crate) use target::Register;
pub use target::{INSTRUCTION_SET, Widest};
pub use wide::{f32x4, f32x8, f32x16};

/// The most lanes that any width has.
pub(crate) const MAX_WIDTH: usize = 16;

/// One `f32` for each of [`WIDTH`](Self::WIDTH) queries.
pub trait Lanes:
    Machine
    + Copy
    + Debug
    + Default
    + Send
    + Sync
    + 'static
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    /// The number of lanes: 1, 4, 8 or 16.
    const WIDTH: usize;
    /// Zero in every lane.
    const ZERO: Self;
    /// One in every lane.
    const ONE: Self;
    /// A yes or no for each lane.
    type Mask: Mask;

    /// The same value in every lane.
    fn splat(value: f32) -> Self;
    /// The lanes, in order.
    fn as_slice(&self) -> &[f32];
    /// The lanes, in order.
    fn as_mut_slice(&mut self) -> &mut [f32];
    /// Turns a row of four values for each lane into four columns; faster than four [`from_fn`](Self::from_fn).
    fn from_rows(row: impl Fn(usize) -> [f32; 4]) -> [Self; 4];
    /// Splits the first `WIDTH` points of `D` values into columns. Too short a slice gives zeros.
    fn from_points<const D: usize>(points: &[[f32; D]]) -> [Self; D];

    /// `self < other`; false for NaN.
    fn less(self, other: Self) -> Self::Mask;
    /// `self <= other`; false for NaN.
    fn at_most(self, other: Self) -> Self::Mask;
    /// `self == other`; false for NaN.
    fn equals(self, other: Self) -> Self::Mask;
    /// `yes` where the mask is set and `no` elsewhere.
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;

    /// The magnitude.
    fn abs(self) -> Self;
    /// The correctly rounded square root.
    fn sqrt(self) -> Self;
    /// The magnitude of `self` with the sign bit of `sign`.
    fn copysign(self, sign: Self) -> Self;
    /// `self`, negated where the sign bit of `sign` is set.
    fn flipsign(self, sign: Self) -> Self;
    /// The power of two that brings a normal magnitude into `2..4`. Scaling by it is exact.
    fn inverse_binade(self) -> Self;
    /// The greatest lane. With a NaN, or zeros of both signs, which lane it is depends on the target.
    fn greatest(self) -> f32;

    /// `self * factor + term`, rounded once or twice, whichever is faster on the target. It is for
    /// culling with a margin that covers both, and never for a value that reaches an answer.
    #[inline(always)]
    fn loose_mul_add(self, factor: Self, term: Self) -> Self {
        self * factor + term
    }

    /// A value for each lane, from its index.
    #[inline(always)]
    fn from_fn(mut value: impl FnMut(usize) -> f32) -> Self {
        let mut lanes = Self::ZERO;
        for (index, lane) in lanes.as_mut_slice().iter_mut().enumerate() {
            *lane = value(index);
        }
        lanes
    }

    /// One lane; the index wraps at `WIDTH`.
    #[inline(always)]
    fn lane(&self, index: usize) -> f32 {
        self.as_slice()[index % Self::WIDTH]
    }

    /// Replaces one lane; the index wraps at `WIDTH`.
    #[inline(always)]
    fn set_lane(&mut self, index: usize, value: f32) {
        self.as_mut_slice()[index % Self::WIDTH] = value;
    }

    /// `self > other`; false for NaN.
    #[inline(always)]
    fn greater(self, other: Self) -> Self::Mask {
        other.less(self)
    }

    /// `self >= other`; false for NaN.
    #[inline(always)]
    fn at_least(self, other: Self) -> Self::Mask {
        other.at_most(self)
    }

    /// Where the value is neither NaN nor infinite.
    #[inline(always)]
    fn finite(self) -> Self::Mask {
        self.abs().less(Self::splat(f32::INFINITY))
    }

    /// `self` where it is less, else `other`, which so wins on ties and NaN on every target.
    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        Self::select(self.less(other), self, other)
    }

    /// `self` where it is greater, else `other`, which so wins on ties and NaN on every target.
    #[inline(always)]
    fn larger(self, other: Self) -> Self {
        Self::select(other.less(self), self, other)
    }
}

/// A yes or no for each lane.
pub trait Mask:
    machine::Sealed
    + Copy
    + Debug
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
{
    /// The same answer in every lane.
    fn uniform(value: bool) -> Self;
    /// Lane `i` is set where bit `i` is.
    fn from_bitmask(bits: u32) -> Self;
    /// Bit `i` is set where lane `i` is.
    fn bitmask(self) -> u32;

    /// Whether some lane is set.
    #[inline(always)]
    fn any(self) -> bool {
        self.bitmask() != 0
    }

    /// Whether no lane is set.
    #[inline(always)]
    fn none(self) -> bool {
        !self.any()
    }

    /// Whether one lane is set.
    #[inline(always)]
    fn has(self, lane: usize) -> bool {
        self.bitmask() >> (lane % MAX_WIDTH) & 1 != 0
    }

    /// The indices of the set lanes, rising.
    #[inline(always)]
    fn indices(self) -> impl Iterator<Item = usize> {
        set_bits(self.bitmask().into())
    }
}

/// The positions of the set bits, rising.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let lowest = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// The exponent field of an `f32`.
const EXPONENT_BITS: u32 = 0x7f80_0000;
