//! Small hulls with their points across lanes, one hull a lane.
//!
//! Searching one hull after another mostly waits, for each one's greatest lane and for the loop to end.
//! Here every lane takes each point at once, which is over twice as fast but takes up to 3 KiB of stack.

use super::simplex::farthest;
use super::{Packed, Support};
use crate::lanes::{Lanes, MAX_WIDTH, Mask, Register, Widest};
use crate::math::Vector;

/// The most points of a hull that is copied; the fewest are four. Where sixteen lanes take two registers, a query
/// spills so much that its 16 KiB of stack have room for only half as many.
const FEW_POINTS: usize = if Widest::WIDTH == 16 && Register::WIDTH < 16 { 8 } else { 16 };

/// The points of some lanes' hulls. Each repeats its last four up to the length of the longest, and a repeat never wins.
pub(crate) struct Columns<const D: usize, R: Lanes> {
    points: heapless::Vec<Vector<D, R>, FEW_POINTS>,
    lanes: u32,
}

impl<const D: usize, R: Lanes> Columns<D, R> {
    #[inline(always)]
    pub const fn new() -> Self {
        Self { points: heapless::Vec::new(), lanes: 0 }
    }

    /// Copies the small hulls among the shapes, if they are enough to pay for it, and has them answered from here.
    #[inline(always)]
    pub fn speed_up<'a, S: Support<D> + 'a>(
        &mut self,
        shape: impl Fn(usize) -> &'a S,
        packed: &Packed<D, R, impl Fn(Vector<D, R>, R::Mask) -> Vector<D, R>>,
    ) -> Packed<D, R, impl Fn(Vector<D, R>, R::Mask) -> Vector<D, R>> {
        // Batches are sorted by form, so where there are many, one of these is a hull.
        if shape(0).hull_points().or(shape(R::WIDTH - 1).hull_points()).is_some() {
            self.load(&core::array::from_fn(|lane| {
                shape(lane % R::WIDTH).hull_points().unwrap_or_default()
            }));
        }
        let (points, own) = (&self.points[..], R::Mask::from_bitmask(self.lanes));
        Packed::new(
            packed.outline,
            #[inline(always)]
            move |direction, wanted: R::Mask| {
                let others = (packed.support)(direction, wanted & !own);
                match points {
                    [] => others,
                    [first, rest @ ..] => {
                        Vector::select(own, farthest(first, rest, direction), others)
                    }
                }
            },
        )
    }

    /// Takes four points at a time, which fill `D` rows of four values.
    #[inline(never)]
    fn load(&mut self, lists: &[&[[f32; D]]; MAX_WIDTH]) {
        let (mut lanes, mut longest, mut lasts) = (0u32, 0, [const { &[[0.0; D]; 4] }; MAX_WIDTH]);
        for (lane, list) in lists.iter().enumerate().take(R::WIDTH) {
            if let Some(last) = list.last_chunk().filter(|_| list.len() <= FEW_POINTS) {
                (lanes, longest, lasts[lane]) = (lanes | 1 << lane, longest.max(list.len()), last);
            }
        }
        if lanes.count_ones() as usize * 4 < 3 * R::WIDTH {
            return;
        }
        self.lanes = lanes;
        for block in 0..longest.min(FEW_POINTS).div_ceil(4) {
            let mut fours = lasts;
            for lane in 0..R::WIDTH {
                fours[lane] = lists[lane].as_chunks().0.get(block).unwrap_or(lasts[lane]);
            }
            let rows = |row: usize| {
                R::from_rows(
                    #[inline(always)]
                    |lane| fours[lane].as_flattened().as_chunks().0[row],
                )
            };
            let values = [rows(0), rows(1), rows(D - 1)];
            for point in 0..4 {
                let _ = self
                    .points
                    .push(Vector::from_fn(|axis| values.as_flattened()[point * D + axis]));
            }
        }
    }
}
