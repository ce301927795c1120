//! For a ray in each lane, some of sixteen patches that it has yet to be solved with.

use wide::bytemuck::cast;

use crate::lanes::{Lanes, MAX_WIDTH, Mask, load_part, store_part};

/// Powers of two whose exponent fields end in the four bits of their positions.
const POWERS: [f32; MAX_WIDTH] = {
    let (mut powers, mut at) = ([2.0; MAX_WIDTH], 1);
    while at < MAX_WIDTH {
        powers[at] = 2.0 * powers[at - 1];
        at += 1;
    }
    powers
};

/// Each lane sums a power of two for each of its patches, so its exponent names the last of them.
#[derive(Default)]
pub(crate) struct Picks<R>(R);

/// One patch for each lane, in the low four bits.
pub(crate) struct Pick([u32; MAX_WIDTH]);

impl<R: Lanes> Picks<R> {
    #[inline(always)]
    pub fn add(&mut self, patch: usize, lanes: R::Mask) {
        self.0 = R::select(lanes, self.0 + R::splat(POWERS[patch % MAX_WIDTH]), self.0);
    }

    /// Takes a patch from each of the `live` lanes that has one, and clears the others' bits.
    #[inline(always)]
    pub fn take(&mut self, live: &mut u32) -> Option<Pick> {
        *live &= self.0.greater(R::ZERO).bitmask();
        let mut sums = [0.0; MAX_WIDTH];
        store_part(&mut sums, 0, self.0);
        let pick = Pick((cast::<_, wide::u32x16>(sums) >> 23u32).to_array());
        self.0 = self.0 - pick.among(&POWERS);
        (*live != 0).then_some(pick)
    }
}

impl Pick {
    /// For each lane, its patch's value in a row.
    #[inline(always)]
    pub fn among<R: Lanes>(&self, row: &[f32; MAX_WIDTH]) -> R {
        load_part(&cast(R::permute(cast(*row), self.0)), 0)
    }

    /// The patch of one lane.
    #[inline(always)]
    pub fn patch(&self, lane: usize) -> usize {
        self.0[lane % MAX_WIDTH] as usize % MAX_WIDTH
    }
}
