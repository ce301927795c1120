//! Loading lanes from callers' plain arrays.

#[cfg(all(target_feature = "avx", target_arch = "x86"))]
use core::arch::x86 as arch;
#[cfg(all(target_feature = "avx", target_arch = "x86_64"))]
use core::arch::x86_64 as arch;
use core::array::from_fn;

use wide::bytemuck::cast;
use wide::{f32x4, f32x8, f32x16};

use super::Lanes;

#[inline(always)]
pub(super) fn rows_4(row: impl Fn(usize) -> [f32; 4]) -> [f32x4; 4] {
    f32x4::transpose([row(0).into(), row(1).into(), row(2).into(), row(3).into()])
}

/// A 4 by 4 transpose inside each 128-bit block, which `wide` lacks.
#[cfg(target_feature = "avx")]
macro_rules! transpose_blocks {
    ($rows:expr, $low:ident, $high:ident, $shuffle:ident) => {{
        let [a, b, c, d] = $rows;
        // SAFETY: the build enables the instruction set, and the intrinsics touch no memory.
        unsafe {
            let (ab_low, ab_high) = (arch::$low(a, b), arch::$high(a, b));
            let (cd_low, cd_high) = (arch::$low(c, d), arch::$high(c, d));
            cast([
                arch::$shuffle::<0x44>(ab_low, cd_low),
                arch::$shuffle::<0xee>(ab_low, cd_low),
                arch::$shuffle::<0x44>(ab_high, cd_high),
                arch::$shuffle::<0xee>(ab_high, cd_high),
            ])
        }
    }};
}

/// The inverse of [`Lanes::from_rows`]: four values for each lane, side by side.
#[derive(Clone, Copy)]
pub(crate) struct Rows<R>([R; 4]);

impl<R: Lanes> Rows<R> {
    pub const ZERO: Self = Self([R::ZERO; 4]);

    #[inline(always)]
    pub fn new(columns: [R; 4]) -> Self {
        if R::WIDTH == 1 {
            return Self(columns);
        }
        // Loading rows transposes each block of four lanes, which undoes itself.
        Self(R::from_rows(
            #[inline(always)]
            |lane| Self(columns).get(lane),
        ))
    }

    /// The row of one lane; the index wraps at the width.
    #[inline(always)]
    pub fn get(&self, lane: usize) -> [f32; 4] {
        match self.0[lane % 4].as_slice().as_chunks().0.get(lane % R::WIDTH / 4) {
            Some(row) => *row,
            None => [self.0[0].lane(0), self.0[1].lane(0), self.0[2].lane(0), self.0[3].lane(0)],
        }
    }
}

#[inline(always)]
#[allow(clippy::redundant_closure, reason = "a call through a reference is not inlined")]
pub(super) fn rows_8(row: impl Fn(usize) -> [f32; 4]) -> [f32x8; 4] {
    #[cfg(target_feature = "avx")]
    {
        let mut rows: [arch::__m256; 4] = cast([0.0f32; 32]);
        for (index, blocks) in rows.iter_mut().enumerate() {
            let (low, high) = (cast(row(index)), cast(row(index + 4)));
            // SAFETY: the build enables AVX, and the intrinsic touches no memory.
            *blocks = unsafe { arch::_mm256_set_m128(high, low) };
        }
        transpose_blocks!(rows, _mm256_unpacklo_ps, _mm256_unpackhi_ps, _mm256_shuffle_ps)
    }
    #[cfg(not(target_feature = "avx"))]
    join(
        rows_4(
            #[inline(always)]
            |lane| row(lane),
        ),
        rows_4(
            #[inline(always)]
            |lane| row(lane + 4),
        ),
    )
}

#[inline(always)]
#[allow(clippy::redundant_closure, reason = "a call through a reference is not inlined")]
pub(super) fn rows_16(row: impl Fn(usize) -> [f32; 4]) -> [f32x16; 4] {
    #[cfg(target_feature = "avx512f")]
    {
        let mut rows: [arch::__m512; 4] = cast([0.0f32; 64]);
        for (index, blocks) in rows.iter_mut().enumerate() {
            // SAFETY: the build enables AVX-512, and the intrinsics touch no memory.
            unsafe {
                *blocks = arch::_mm512_castps128_ps512(cast(row(index)));
                *blocks = arch::_mm512_insertf32x4::<1>(*blocks, cast(row(index + 4)));
                *blocks = arch::_mm512_insertf32x4::<2>(*blocks, cast(row(index + 8)));
                *blocks = arch::_mm512_insertf32x4::<3>(*blocks, cast(row(index + 12)));
            }
        }
        transpose_blocks!(rows, _mm512_unpacklo_ps, _mm512_unpackhi_ps, _mm512_shuffle_ps)
    }
    #[cfg(not(target_feature = "avx512f"))]
    join(
        rows_8(
            #[inline(always)]
            |lane| row(lane),
        ),
        rows_8(
            #[inline(always)]
            |lane| row(lane + 8),
        ),
    )
}

#[cfg(not(target_feature = "avx512f"))]
#[inline(always)]
fn join<Half: wide::bytemuck::Pod, Whole: wide::bytemuck::Pod>(
    low: [Half; 4],
    high: [Half; 4],
) -> [Whole; 4] {
    [
        cast([low[0], high[0]]),
        cast([low[1], high[1]]),
        cast([low[2], high[2]]),
        cast([low[3], high[3]]),
    ]
}

macro_rules! impl_points {
    ($name:ident, $floats:ident, $words:ident, $width:literal, $has_permute:meta) => {
        #[inline(always)]
        pub(super) fn $name<const D: usize>(points: &[[f32; D]; $width]) -> [$floats; D] {
            let flat = points.as_flattened();
            let mut columns = [$floats::splat(0.0); D];
            match flat.as_chunks::<$width>().0 {
                // Three is coprime to the width, so the values of one axis sit in different lanes of
                // the three vectors: two blends collect them and one permutation orders them.
                &[first, second, third] if cfg!($has_permute) => {
                    for (axis, column) in columns.iter_mut().enumerate() {
                        let holds = |vector: usize| {
                            let is_axis = |lane: usize| (vector * $width + lane) % 3 == axis;
                            let words = from_fn(|lane| if is_axis(lane) { u32::MAX } else { 0 });
                            $floats::from_bits(wide::$words::from_array(words))
                        };
                        let rest = holds(1).select($floats::from(second), $floats::from(third));
                        let order = from_fn(|lane| ((3 * lane + axis) % $width) as u32);
                        *column = holds(0).select($floats::from(first), rest).shuffle(order.into());
                    }
                }
                _ => {
                    for (axis, column) in columns.iter_mut().enumerate() {
                        *column = from_fn(|lane| points[lane][axis]).into();
                    }
                }
            }
            columns
        }
    };
}

impl_points!(points_4, f32x4, u32x4, 4, any(target_feature = "avx", target_feature = "neon"));
impl_points!(points_8, f32x8, u32x8, 8, target_feature = "avx2");
impl_points!(points_16, f32x16, u32x16, 16, target_feature = "avx512f");
