//! The support points of one hull a lane.

use super::search::farthest_of_each;
use crate::lanes::{Lanes, MAX_WIDTH};
use crate::math::Vector;
use crate::shape::proxy::Farthest;
use crate::shape::simplex::farthest;

/// The most points of a hull that is copied into [`Columns`].
const FEW_POINTS: usize = 16;

/// Gives a lane's hull, or no points if its shape is no hull.
pub(super) type Lists<'a, const D: usize> = &'a dyn Fn(usize) -> &'a [[f32; D]];

/// Writes the wanted lanes' support points. It takes references, since each copy of wide lanes takes stack.
type Others<'a, const D: usize, R> = &'a dyn Fn(&Vector<D, R>, u32, &mut Vector<D, R>);

/// Searches the lanes that hold hulls one after another, and hands the others on.
pub(crate) struct Hulls<'a, const D: usize, R: Lanes> {
    pub lists: Lists<'a, D>,
    /// The lanes with a hull.
    pub listed: u32,
    pub rest: Others<'a, D, R>,
}

impl<const D: usize, R: Lanes> Farthest<D, R> for Hulls<'_, D, R> {
    fn along(&self, x: R, y: R, z: R, wanted: u32) -> Vector<D, R> {
        let (direction, mut found) = (Vector([x, y, z]).resized(), Vector::ZERO);
        if wanted & !self.listed != 0 {
            (self.rest)(&direction, wanted & !self.listed, &mut found);
        }
        if wanted & self.listed != 0 {
            farthest_of_each(self.lists, &direction, wanted & self.listed, &mut found);
        }
        found
    }
}

/// Small hulls with their points across lanes. Each repeats its last four up to the length of the longest, and a
/// repeat never wins.
///
/// Searching one hull after another mostly waits, for each one's greatest lane and for the loop to end.
/// Here every lane takes each point at once, which is over twice as fast but takes up to 3 KiB of stack.
pub(crate) struct Columns<const D: usize, R: Lanes>(heapless::Vec<Vector<D, R>, FEW_POINTS>);

impl<const D: usize, R: Lanes> Farthest<D, R> for Columns<D, R> {
    fn along(&self, x: R, y: R, z: R, _: u32) -> Vector<D, R> {
        R::enter(inline!(|| match &self.0[..] {
            [] => Vector::ZERO,
            [first, rest @ ..] => farthest(first, rest, Vector([x, y, z]).resized()),
        }))
    }
}

impl<const D: usize, R: Lanes> Columns<D, R> {
    /// Whether every lane has a small hull.
    #[inline(never)]
    pub fn can_hold(lists: Lists<D>) -> bool {
        (0..R::WIDTH).all(|lane| (4..=FEW_POINTS).contains(&lists(lane).len()))
    }

    /// Shows `visit` the columns of hulls that they [`can_hold`](Self::can_hold), for which only this call takes stack.
    #[inline(never)]
    pub fn with(lists: Lists<D>, visit: &mut dyn FnMut(&Self)) {
        let mut columns = Self(heapless::Vec::new());
        R::call(inline!(|| columns.copy(lists)));
        visit(&columns);
    }

    /// Takes four points at a time, which fill `D` rows of four values.
    #[inline(always)]
    fn copy(&mut self, lists: Lists<D>) {
        let (mut longest, mut all) = (0, [&[][..]; MAX_WIDTH]);
        let mut lasts = [const { &[[0.0; D]; 4] }; MAX_WIDTH];
        for lane in 0..R::WIDTH {
            all[lane] = lists(lane);
            longest = longest.max(all[lane].len());
            lasts[lane] = all[lane].last_chunk().unwrap_or(lasts[lane]);
        }
        for block in 0..longest.min(FEW_POINTS).div_ceil(4) {
            let mut fours = lasts;
            for lane in 0..R::WIDTH {
                fours[lane] = all[lane].as_chunks().0.get(block).unwrap_or(lasts[lane]);
            }
            let rows = helper!(|row: usize| R::from_rows(inline!(|lane| fours[lane]
                .as_flattened()
                .as_chunks()
                .0[row])));
            let values = [rows(0), rows(1), rows(D - 1)];
            for point in 0..4 {
                let column = helper!(|axis: usize| values.as_flattened()[point * D + axis]);
                let _ = self.0.push(Vector::from_fn(column));
            }
        }
    }
}
