//! Cache lines of plain words, and the few operations on them that `wide` lacks.

use wide::bytemuck::{self, Pod, Zeroable};

use super::{Lanes, MAX_WIDTH, Mask};

/// Sixty-four aligned bytes: the unit of storage for trees, meshes and prepared hulls.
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

/// The checksum of stored blocks.
pub(crate) fn checksum(words: impl Iterator<Item = u32>) -> u32 {
    words.fold(0, mixed)
}

/// One step of it. Each is one to one, so a change to any one word changes the result.
#[inline(always)]
pub(crate) const fn mixed(hash: u32, word: u32) -> u32 {
    (hash.rotate_left(13) ^ word).wrapping_mul(0x9e37_79b1)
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

/// Four columns rearranged so that [`row_of`] reads each lane's four values in one load.
#[inline(always)]
pub(crate) fn transposed<R: Lanes>(columns: [R; 4]) -> [R; 4] {
    if R::WIDTH == 1 { columns } else { R::from_rows(inline!(|lane| row_of(&columns, lane))) }
}

/// A lane's values from [`transposed`] columns.
#[inline(always)]
pub(crate) fn row_of<R: Lanes>(parts: &[R; 4], lane: usize) -> [f32; 4] {
    match parts[lane % 4].as_slice().as_chunks().0.get(lane % R::WIDTH / 4) {
        Some(&row) => row,
        None => [parts[0].lane(0), parts[1].lane(0), parts[2].lane(0), parts[3].lane(0)],
    }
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
    let _address = slice.as_ptr().wrapping_add(offset);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch of any address is harmless.
    unsafe {
        core::arch::x86_64::_mm_prefetch::<{ core::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
    }
}

/// Moves the words whose bit is set in `keep` to the front of `out`, and counts them. What follows
/// them in `out` is unspecified.
#[inline(always)]
pub(crate) fn compress<R: Lanes>(
    words: [u32; MAX_WIDTH],
    keep: u32,
    out: &mut [u32; MAX_WIDTH],
) -> usize {
    R::compress(words, keep, out);
    (keep as u16).count_ones() as usize
}
