//! Moving between lanes and callers' plain arrays.

use core::array::from_fn;

use super::{Lanes, Mask};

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
        Self(R::from_rows(inline!(|lane| Self(columns).get(lane))))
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

/// [`Lanes::from_points`] for lanes that can be put in any `order` by one instruction.
#[inline(always)]
pub(super) fn points<const D: usize, const WIDTH: usize, R: Lanes>(
    points: &[[f32; D]],
    permute: impl Fn(R, [u32; WIDTH]) -> R,
) -> [R; D] {
    let Some(first) = points.first_chunk::<WIDTH>() else { return [R::ZERO; D] };
    let [a, b, c] = first.as_flattened().as_chunks::<WIDTH>().0 else { return one_by_one(first) };
    let load = helper!(|values: &[f32; WIDTH]| {
        let mut lanes = R::ZERO;
        lanes.as_mut_slice().copy_from_slice(values);
        lanes
    });
    // Three is coprime to the width, so the values of one axis sit in different lanes of
    // the three vectors: two blends collect them and one permutation orders them.
    let column = helper!(|axis: usize| {
        let holds = helper!(|vector: usize| {
            R::Mask::from_bitmask(0o111_111 << ((axis + 2 * vector * WIDTH) % 3))
        });
        let collected = R::select(holds(0), load(a), R::select(holds(1), load(b), load(c)));
        permute(collected, from_fn(|lane| ((3 * lane + axis) % WIDTH) as u32))
    });
    let mut columns = [column(0); D];
    (columns[1], columns[D - 1]) = (column(1), column(2));
    columns
}

/// The same for any lanes.
#[inline(always)]
pub(super) fn one_by_one<const D: usize, R: Lanes>(points: &[[f32; D]]) -> [R; D] {
    let mut columns = [R::ZERO; D];
    if let Some(points) = points.get(..R::WIDTH) {
        for (axis, column) in columns.iter_mut().enumerate() {
            *column = R::from_fn(inline!(|lane| points[lane][axis]));
        }
    }
    columns
}
