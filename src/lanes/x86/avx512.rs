//! Sixteen lanes in a 512-bit register, with masks in the mask registers.

use wide::bytemuck::cast;

use super::arch::*;
use super::{Avx2, must_cast};
use crate::lanes::machine::{Machine, Sealed};
use crate::lanes::{Lanes, MAX_WIDTH, Mask, shuffle};

#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Avx512(__m512);

plain_value!(Avx512);
operators!(Avx512: Add add _mm512_add_ps, Sub sub _mm512_sub_ps, Mul mul _mm512_mul_ps, Div div _mm512_div_ps);

/// Every fourth row from `first` on, one to a 128-bit block.
#[inline(always)]
fn blocks(row: &impl Fn(usize) -> [f32; 4], first: usize) -> __m512 {
    unsafe {
        let blocks = _mm512_castps128_ps512(cast((*row)(first)));
        let blocks = _mm512_insertf32x4::<1>(blocks, cast((*row)(first + 4)));
        let blocks = _mm512_insertf32x4::<2>(blocks, cast((*row)(first + 8)));
        _mm512_insertf32x4::<3>(blocks, cast((*row)(first + 12)))
    }
}

impl Lanes for Avx512 {
    type Mask = u16;

    common_methods!(
        16,
        _mm512_set1_ps,
        _mm512_and_ps,
        _mm512_andnot_ps,
        _mm512_xor_ps,
        _mm512_sqrt_ps,
        _mm512_min_ps,
        _mm512_max_ps,
        _mm512_fmadd_ps
    );

    #[inline(always)]
    fn from_rows(row: impl Fn(usize) -> [f32; 4]) -> [Self; 4] {
        let [a, b, c, d] = [blocks(&row, 0), blocks(&row, 1), blocks(&row, 2), blocks(&row, 3)];
        unsafe {
            transpose_blocks!(
                [a, b, c, d],
                _mm512_unpacklo_ps,
                _mm512_unpackhi_ps,
                _mm512_shuffle_ps
            )
        }
    }
    #[inline(always)]
    fn from_points<const D: usize>(points: &[[f32; D]]) -> [Self; D] {
        shuffle::points::<D, 16, Self>(
            points,
            inline!(|lanes: Self, order| Self(unsafe {
                _mm512_permutexvar_ps(cast(order), lanes.0)
            })),
        )
    }
    #[inline(always)]
    fn less(self, other: Self) -> u16 {
        unsafe { _mm512_cmp_ps_mask::<_CMP_LT_OQ>(self.0, other.0) }
    }
    #[inline(always)]
    fn at_most(self, other: Self) -> u16 {
        unsafe { _mm512_cmp_ps_mask::<_CMP_LE_OQ>(self.0, other.0) }
    }
    #[inline(always)]
    fn equals(self, other: Self) -> u16 {
        unsafe { _mm512_cmp_ps_mask::<_CMP_EQ_OQ>(self.0, other.0) }
    }
    #[inline(always)]
    fn select(mask: u16, yes: Self, no: Self) -> Self {
        Self(unsafe { _mm512_mask_blend_ps(mask, no.0, yes.0) })
    }
    #[inline(always)]
    fn greatest(self) -> f32 {
        let [low, high]: [Avx2; 2] = cast(self);
        low.larger(high).greatest()
    }
}

impl Sealed for u16 {}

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

impl Machine for Avx512 {
    type Register = Self;
    type Eight = Avx2;

    calls_with!(Avx512, "avx512f,avx512vl,avx512dq,avx512bw,avx2,fma,bmi1,bmi2,lzcnt,popcnt");

    #[inline(always)]
    fn compress(words: [u32; MAX_WIDTH], keep: u32, out: &mut [u32; MAX_WIDTH]) {
        *out = cast(unsafe { _mm512_maskz_compress_epi32(keep as u16, cast(words)) });
    }

    #[inline(always)]
    fn permute(words: [u32; MAX_WIDTH], sources: [u32; MAX_WIDTH]) -> [u32; MAX_WIDTH] {
        cast(unsafe { _mm512_permutexvar_epi32(cast(sources), cast(words)) })
    }
}
