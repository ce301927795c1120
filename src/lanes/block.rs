//! Cache lines of plain words, and the few operations on them that `wide` lacks.

#[cfg(all(target_feature = "avx2", target_arch = "x86"))]
use core::arch::x86 as arch;
#[cfg(all(target_feature = "avx2", target_arch = "x86_64"))]
use core::arch::x86_64 as arch;

use wide::bytemuck::{self, Pod, Zeroable};

use super::{Lanes, MAX_WIDTH, Mask};

/// Sixty-four aligned bytes: the unit of storage for trees and meshes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Block(pub(crate) [u32; MAX_WIDTH]);

// SAFETY: sixteen words fill the alignment exactly, so there is no padding, and any bits are valid.
unsafe impl Zeroable for Block {}
// SAFETY: as above.
unsafe impl Pod for Block {}

impl Block {
    /// What fresh storage is filled with.
    pub const ZERO: Self = Self([0; MAX_WIDTH]);

    /// The words as floats.
    #[inline(always)]
    pub(crate) fn floats(&self) -> &[f32; MAX_WIDTH] {
        bytemuck::cast_ref(&self.0)
    }
}

/// The `part`-th group of `R::WIDTH` values in a row of sixteen.
#[inline(always)]
pub(crate) fn load_part<R: Lanes>(row: &[f32; MAX_WIDTH], part: usize) -> R {
    let start = part * R::WIDTH % MAX_WIDTH;
    let mut lanes = R::ZERO;
    lanes.as_mut_slice().copy_from_slice(&row[start..start + R::WIDTH]);
    lanes
}

/// Replaces the `part`-th group of `R::WIDTH` values in a row of sixteen.
#[inline(always)]
pub(crate) fn store_part<R: Lanes>(row: &mut [f32; MAX_WIDTH], part: usize, lanes: R) {
    let start = part * R::WIDTH % MAX_WIDTH;
    row[start..start + R::WIDTH].copy_from_slice(lanes.as_slice());
}

/// Joins the masks of the parts of a row of sixteen.
#[inline(always)]
pub(crate) fn lanes_where<R: Lanes>(test: impl Fn(usize) -> R::Mask) -> u32 {
    let mut lanes = 0;
    for part in 0..MAX_WIDTH / R::WIDTH {
        lanes |= test(part).bitmask() << (part * R::WIDTH);
    }
    lanes
}

/// Asks for the cache line that lies `offset` elements after the start of a slice.
#[inline(always)]
pub(crate) fn prefetch<T>(slice: &[T], offset: usize) {
    prefetch_at(slice.as_ptr().wrapping_add(offset));
}

#[inline(always)]
fn prefetch_at<T>(_address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch of any address is harmless.
    unsafe {
        core::arch::x86_64::_mm_prefetch::<{ core::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
    }
}

/// Asks for a value's first cache line, and for its second if it is large enough to have one as a rule.
#[inline(always)]
pub(crate) fn prefetch_front<T>(value: &T) {
    let start = core::ptr::from_ref(value).cast::<u8>();
    prefetch_at(start);
    if size_of::<T>() > size_of::<Block>() {
        prefetch_at(start.wrapping_add(size_of::<Block>()));
    }
}

/// Moves the words whose bit is set in `keep` to the front of `out`, and counts them. What follows
/// them in `out` is unspecified.
#[inline(always)]
pub(crate) fn compress(words: [u32; MAX_WIDTH], keep: u32, out: &mut [u32; MAX_WIDTH]) -> usize {
    #[cfg(target_feature = "avx512f")]
    {
        // SAFETY: the build enables AVX-512, and the intrinsic touches no memory.
        let packed =
            unsafe { arch::_mm512_maskz_compress_epi32(keep as u16, bytemuck::cast(words)) };
        *out = bytemuck::cast(packed);
    }
    #[cfg(all(target_feature = "avx2", not(target_feature = "avx512f")))]
    {
        let [low, high]: [arch::__m256i; 2] = bytemuck::cast(words);
        let middle = (keep as u8).count_ones() as usize;
        for (half, keep, start) in [(low, keep as u8, 0), (high, (keep >> 8) as u8, middle)] {
            // SAFETY: the build enables AVX2, and the intrinsics touch no memory.
            let packed: [u32; 8] = bytemuck::cast(unsafe {
                let sources = arch::_mm_set_epi64x(0, SET_BITS[usize::from(keep)] as i64);
                arch::_mm256_permutevar8x32_epi32(half, arch::_mm256_cvtepu8_epi32(sources))
            });
            out[start..start + 8].copy_from_slice(&packed);
        }
    }
    #[cfg(not(target_feature = "avx2"))]
    {
        // Few bits are set as a rule, so the first few are moved without asking.
        let mut rest = keep;
        for (count, place) in out.iter_mut().enumerate() {
            if count >= 4 && rest == 0 {
                break;
            }
            *place = words[rest.trailing_zeros() as usize % MAX_WIDTH];
            rest &= rest.wrapping_sub(1);
        }
    }
    (keep as u16).count_ones() as usize
}

/// For each byte, the positions of its set bits, one to a byte.
#[cfg(all(target_feature = "avx2", not(target_feature = "avx512f")))]
static SET_BITS: [u64; 256] = {
    let mut table = [0; 256];
    let mut byte = 1usize;
    while byte < 256 {
        table[byte] = table[byte & (byte - 1)] << 8 | byte.trailing_zeros() as u64;
        byte += 1;
    }
    table
};

/// The word that the low four bits of each source name.
#[inline(always)]
pub(crate) fn permute(words: [u32; MAX_WIDTH], sources: [u32; MAX_WIDTH]) -> [u32; MAX_WIDTH] {
    #[cfg(target_feature = "avx512f")]
    // SAFETY: the build enables AVX-512, and the intrinsic touches no memory.
    return bytemuck::cast(unsafe {
        arch::_mm512_permutexvar_epi32(bytemuck::cast(sources), bytemuck::cast(words))
    });
    #[cfg(all(target_feature = "avx2", not(target_feature = "avx512f")))]
    {
        let [low, high]: [arch::__m256; 2] = bytemuck::cast(words);
        let [front, back]: [arch::__m256i; 2] = bytemuck::cast(sources);
        // SAFETY: the build enables AVX2, and the intrinsics touch no memory.
        let pick = |sources| unsafe {
            arch::_mm256_blendv_ps(
                arch::_mm256_permutevar8x32_ps(low, sources),
                arch::_mm256_permutevar8x32_ps(high, sources),
                arch::_mm256_castsi256_ps(arch::_mm256_slli_epi32::<28>(sources)),
            )
        };
        bytemuck::cast([pick(front), pick(back)])
    }
    #[cfg(not(target_feature = "avx2"))]
    sources.map(|source| words[source as usize % MAX_WIDTH])
}
