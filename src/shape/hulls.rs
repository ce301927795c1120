//! The support points of one hull a lane.

use super::proxy::Farthest;
use super::search::farthest_of_each;
use super::simplex::farthest;
use crate::lanes::{Lanes, MAX_WIDTH, Mask};
use crate::math::Vector;

/// The most points of a hull that is copied into [`Columns`].
const FEW_POINTS: usize = 16;

/// Small hulls with their points across lanes. Each repeats its last four up to the length of the longest, and a
/// repeat never wins.
///
/// Searching one hull after another mostly waits, for each one's greatest lane and for the loop to end.
/// Here every lane takes each point at once, which is over twice as fast but takes up to 3 KiB of stack.
pub(crate) type Columns<const D: usize, R> = heapless::Vec<Vector<D, R>, FEW_POINTS>;

/// Gives a lane's hull, or no points if its shape is no hull.
pub(super) type Lists<'a, const D: usize> = &'a dyn Fn(usize) -> &'a [[f32; D]];

/// Searches the lanes that hold hulls, and hands the others on.
pub(crate) struct Hulls<'a, const D: usize, R: Lanes> {
    lists: Lists<'a, D>,
    columns: &'a [Vector<D, R>],
    /// The lanes with a hull, and those of them that are in the columns.
    listed: u32,
    copied: u32,
    rest: &'a dyn Farthest<D, R>,
}

impl<const D: usize, R: Lanes> Farthest<D, R> for Hulls<'_, D, R> {
    fn along(&self, x: R, y: R, z: R, wanted: R::Mask) -> Vector<D, R> {
        R::enter(inline!(|| {
            let (direction, wanted) = (Vector([x, y, z]).resized(), wanted.bitmask());
            let mut found = Vector::ZERO;
            if wanted & !self.listed != 0 {
                found = self.rest.farthest(direction, Mask::from_bitmask(wanted & !self.listed));
            }
            if wanted & self.listed & !self.copied != 0 {
                farthest_of_each(
                    self.lists,
                    &direction,
                    wanted & self.listed & !self.copied,
                    &mut found,
                );
            }
            match self.columns {
                [] => found,
                [first, rest @ ..] => Vector::select(
                    Mask::from_bitmask(self.copied),
                    farthest(first, rest, direction),
                    found,
                ),
            }
        }))
    }
}

impl<'a, const D: usize, R: Lanes> Hulls<'a, D, R> {
    /// Copies the small hulls into the room, where enough lanes have one to pay for that.
    #[inline(always)]
    pub fn new(
        lists: Lists<'a, D>,
        rest: &'a dyn Farthest<D, R>,
        room: Option<&'a mut Columns<D, R>>,
    ) -> Self {
        outlined!(R, {
            let (mut all, mut listed, mut small) = ([&[][..]; MAX_WIDTH], 0, 0u32);
            for (lane, list) in all.iter_mut().enumerate().take(R::WIDTH) {
                *list = lists(lane);
                listed |= u32::from(!list.is_empty()) << lane;
                small |= u32::from((4..=FEW_POINTS).contains(&list.len())) << lane;
            }
            let (mut columns, mut copied) = (&[][..], 0);
            if let Some(room) = room.filter(|_| 4 * small.count_ones() as usize >= 3 * R::WIDTH) {
                copy(&all, room);
                (columns, copied) = (room, small);
            }
            Self { lists, columns, listed, copied, rest }
        })
    }
}

/// Takes four points at a time, which fill `D` rows of four values.
#[inline(always)]
fn copy<const D: usize, R: Lanes>(lists: &[&[[f32; D]]; MAX_WIDTH], columns: &mut Columns<D, R>) {
    let (mut longest, mut lasts) = (0, [const { &[[0.0; D]; 4] }; MAX_WIDTH]);
    for (lane, list) in lists.iter().enumerate().take(R::WIDTH) {
        if let Some(last) = list.last_chunk().filter(|_| list.len() <= FEW_POINTS) {
            (longest, lasts[lane]) = (longest.max(list.len()), last);
        }
    }
    columns.clear();
    for block in 0..longest.min(FEW_POINTS).div_ceil(4) {
        let mut fours = lasts;
        for lane in 0..R::WIDTH {
            fours[lane] = lists[lane].as_chunks().0.get(block).unwrap_or(lasts[lane]);
        }
        let rows = helper!(|row: usize| R::from_rows(inline!(|lane| fours[lane]
            .as_flattened()
            .as_chunks()
            .0[row])));
        let values = [rows(0), rows(1), rows(D - 1)];
        for point in 0..4 {
            let _ = columns
                .push(Vector::from_fn(inline!(|axis| values.as_flattened()[point * D + axis])));
        }
    }
}
