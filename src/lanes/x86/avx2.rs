//! Eight lanes in a 256-bit register.

use wide::bytemuck::cast;
use wide::f32x4;

use super::arch::*;
use super::must_cast;
use crate::lanes::machine::{Machine, Sealed};
use crate::lanes::{Lanes, MAX_WIDTH, Mask, shuffle};

#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Avx2(__m256);

/// All bits of a lane, or none.
#[derive(Clone, Copy, Debug)]
pub struct Avx2Mask(__m256);

plain_value!(Avx2);
operators!(Avx2: Add add _mm256_add_ps, Sub sub _mm256_sub_ps, Mul mul _mm256_mul_ps, Div div _mm256_div_ps);
operators!(Avx2Mask: BitAnd bitand _mm256_and_ps, BitOr bitor _mm256_or_ps, BitXor bitxor _mm256_xor_ps);

impl Lanes for Avx2 {
    type Mask = Avx2Mask;

    common_methods!(
        8,
        _mm256_set1_ps,
        _mm256_and_ps,
        _mm256_andnot_ps,
        _mm256_xor_ps,
        _mm256_sqrt_ps,
        _mm256_min_ps,
        _mm256_max_ps,
        _mm256_fmadd_ps
    );

    #[inline(always)]
    fn from_rows(row: impl Fn(usize) -> [f32; 4]) -> [Self; 4] {
        let rows = [row(0), row(1), row(2), row(3), row(4), row(5), row(6), row(7)];
        let [a, b, c, d, e, f, g, h]: [__m128; 8] = cast(rows);
        unsafe {
            transpose_blocks!(
                [
                    _mm256_set_m128(e, a),
                    _mm256_set_m128(f, b),
                    _mm256_set_m128(g, c),
                    _mm256_set_m128(h, d)
                ],
                _mm256_unpacklo_ps,
                _mm256_unpackhi_ps,
                _mm256_shuffle_ps
            )
        }
    }
    #[inline(always)]
    fn from_points<const D: usize>(points: &[[f32; D]]) -> [Self; D] {
        shuffle::points::<D, 8, Self>(
            points,
            inline!(|lanes: Self, order| Self(unsafe {
                _mm256_permutevar8x32_ps(lanes.0, cast(order))
            })),
        )
    }
    #[inline(always)]
    fn less(self, other: Self) -> Avx2Mask {
        Avx2Mask(unsafe { _mm256_cmp_ps::<_CMP_LT_OQ>(self.0, other.0) })
    }
    #[inline(always)]
    fn at_most(self, other: Self) -> Avx2Mask {
        Avx2Mask(unsafe { _mm256_cmp_ps::<_CMP_LE_OQ>(self.0, other.0) })
    }
    #[inline(always)]
    fn equals(self, other: Self) -> Avx2Mask {
        Avx2Mask(unsafe { _mm256_cmp_ps::<_CMP_EQ_OQ>(self.0, other.0) })
    }
    #[inline(always)]
    fn select(mask: Avx2Mask, yes: Self, no: Self) -> Self {
        Self(unsafe { _mm256_blendv_ps(no.0, yes.0, mask.0) })
    }
    #[inline(always)]
    fn greatest(self) -> f32 {
        let [low, high]: [f32x4; 2] = cast(self);
        low.larger(high).greatest()
    }
}

impl Sealed for Avx2Mask {}

impl core::ops::Not for Avx2Mask {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::uniform(true)
    }
}

impl Mask for Avx2Mask {
    #[inline(always)]
    fn uniform(value: bool) -> Self {
        Self(cast([-i32::from(value); 8]))
    }
    #[inline(always)]
    fn from_bitmask(bits: u32) -> Self {
        let own: __m256i = cast([1, 2, 4, 8, 16, 32, 64, 128]);
        Self(cast(unsafe { _mm256_cmpeq_epi32(_mm256_and_si256(cast([bits; 8]), own), own) }))
    }
    #[inline(always)]
    fn bitmask(self) -> u32 {
        unsafe { _mm256_movemask_ps(self.0) as u32 }
    }
}

impl Machine for Avx2 {
    type Register = Self;
    type Eight = Self;

    calls_with!(Avx2, "avx2,fma,bmi1,bmi2,lzcnt,popcnt");

    #[inline(always)]
    fn compress(words: [u32; MAX_WIDTH], keep: u32, out: &mut [u32; MAX_WIDTH]) {
        let [low, high]: [__m256i; 2] = cast(words);
        let middle = (keep as u8).count_ones() as usize;
        for (half, keep, start) in [(low, keep as u8, 0), (high, (keep >> 8) as u8, middle)] {
            let packed: [u32; 8] = cast(unsafe {
                let sources = _mm_set_epi64x(0, SET_BITS[usize::from(keep)] as i64);
                _mm256_permutevar8x32_epi32(half, _mm256_cvtepu8_epi32(sources))
            });
            out[start..start + 8].copy_from_slice(&packed);
        }
    }

    #[inline(always)]
    fn permute(words: [u32; MAX_WIDTH], sources: [u32; MAX_WIDTH]) -> [u32; MAX_WIDTH] {
        let [low, high]: [__m256; 2] = cast(words);
        let mut picked: [__m256i; 2] = cast(sources);
        for sources in &mut picked {
            *sources = cast(unsafe {
                _mm256_blendv_ps(
                    _mm256_permutevar8x32_ps(low, *sources),
                    _mm256_permutevar8x32_ps(high, *sources),
                    cast(_mm256_slli_epi32::<28>(*sources)),
                )
            });
        }
        cast(picked)
    }
}

/// For each byte, the positions of its set bits, one to a byte.
static SET_BITS: [u64; 256] = {
    let mut table = [0; 256];
    let mut byte = 1usize;
    while byte < 256 {
        table[byte] = table[byte & (byte - 1)] << 8 | byte.trailing_zeros() as u64;
        byte += 1;
    }
    table
};
