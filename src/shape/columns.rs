//! Small hulls with their points across lanes, one hull a lane.
//!
//! Searching one hull after another mostly waits, for each one's greatest lane and for the loop to end.
//! Here every lane takes each point at once, which is over twice as fast but takes up to 3 KiB of stack.

use super::proxy::Farthest;
use super::simplex::farthest;
use crate::lanes::{Lanes, MAX_WIDTH, Mask};
use crate::math::Vector;

/// The points of the lanes' hulls that have from four to `POINTS`.
/// Each repeats its last four up to the length of the longest, and a repeat never wins.
pub(crate) struct Columns<'a, const D: usize, R: Lanes, const POINTS: usize> {
    points: heapless::Vec<Vector<D, R>, POINTS>,
    lanes: u32,
    /// Answers the other lanes.
    rest: &'a dyn Farthest<D, R>,
}

impl<const D: usize, R: Lanes, const POINTS: usize> Farthest<D, R> for Columns<'_, D, R, POINTS> {
    fn along(&self, x: R, y: R, z: R, wanted: R::Mask) -> Vector<D, R> {
        R::enter(inline!(|| {
            let direction = Vector([x, y, z]).resized();
            let own = R::Mask::from_bitmask(self.lanes);
            let others = wanted & !own;
            let found =
                if others.any() { self.rest.farthest(direction, others) } else { Vector::ZERO };
            match &self.points[..] {
                [] => found,
                [first, rest @ ..] => Vector::select(own, farthest(first, rest, direction), found),
            }
        }))
    }
}

impl<'a, const D: usize, R: Lanes, const POINTS: usize> Columns<'a, D, R, POINTS> {
    #[inline(always)]
    pub const fn new(rest: &'a dyn Farthest<D, R>) -> Self {
        Self { points: heapless::Vec::new(), lanes: 0, rest }
    }

    /// Whether enough lanes' lists of points are small hulls to pay for the copy.
    #[inline(always)]
    pub fn pay_for<'b>(list: impl Fn(usize) -> &'b [[f32; D]]) -> bool {
        let small = (0..R::WIDTH).filter(|&lane| (4..=POINTS).contains(&list(lane).len()));
        4 * small.count() >= 3 * R::WIDTH
    }

    /// Copies the small hulls. It takes four points at a time, which fill `D` rows of four values.
    #[inline(always)]
    pub fn load<'b>(&mut self, list: impl Fn(usize) -> &'b [[f32; D]]) {
        outlined!(R, self.load_lists(&core::array::from_fn(|lane| list(lane % R::WIDTH))));
    }

    #[inline(always)]
    fn load_lists(&mut self, lists: &[&[[f32; D]]; MAX_WIDTH]) {
        let (mut lanes, mut longest, mut lasts) = (0u32, 0, [const { &[[0.0; D]; 4] }; MAX_WIDTH]);
        for (lane, list) in lists.iter().enumerate().take(R::WIDTH) {
            if let Some(last) = list.last_chunk().filter(|_| list.len() <= POINTS) {
                (lanes, longest, lasts[lane]) = (lanes | 1 << lane, longest.max(list.len()), last);
            }
        }
        self.lanes = lanes;
        for block in 0..longest.min(POINTS).div_ceil(4) {
            let mut fours = lasts;
            for lane in 0..R::WIDTH {
                fours[lane] = lists[lane].as_chunks().0.get(block).unwrap_or(lasts[lane]);
            }
            let rows = helper!(|row: usize| {
                R::from_rows(inline!(|lane| fours[lane].as_flattened().as_chunks().0[row]))
            });
            let values = [rows(0), rows(1), rows(D - 1)];
            for point in 0..4 {
                let _ = self
                    .points
                    .push(Vector::from_fn(inline!(|axis| values.as_flattened()[point * D + axis])));
            }
        }
    }
}
