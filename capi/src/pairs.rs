//! The pairs of a batch, in one form for all of their arrangements.

use crampon::{Error, convex};

use crate::memory::{Mirror, many, one, optional};
use crate::shape::{Body, Posed, Shape};
use crate::status::Status;

/// The pairs of a batch. Without `indices`, pair `i` is `a[i]` and `b[i]`, and a side that has only
/// one shape has it in every pair.
#[repr(C)]
pub struct Pairs<const D: usize> {
    /// The first shapes.
    pub a: *const Posed<D>,
    /// How many of them there are.
    pub a_count: usize,
    /// The second shapes, which may be the same array.
    pub b: *const Posed<D>,
    /// How many of them there are.
    pub b_count: usize,
    /// Null, or two numbers for each pair: its place in `a`, and its place in `b`.
    pub indices: *const u32,
    /// How many pairs there are, and so how many answers.
    pub count: usize,
}

/// Pairs whose every index names a shape.
pub(crate) struct Checked<'a, const D: usize> {
    a: &'a [Body<D>],
    b: &'a [Body<D>],
    indices: &'a [[u32; 2]],
    /// For each side, all ones, or zero where one shape is in every pair.
    masks: [usize; 2],
    pub count: usize,
}

impl<const D: usize> Checked<'_, D> {
    pub unsafe fn new(pairs: *const Pairs<D>) -> Result<Self, Status> {
        let &Pairs { a, a_count, b, b_count, indices, count } = one(pairs)?;
        let (a, b) = (many(Posed::rust(a), a_count)?, many(Posed::rust(b), b_count)?);
        let indices = &*optional(indices.cast::<[u32; 2]>().cast_mut(), count)?;
        let last = indices.iter().fold([0; 2], |[a, b], pair| [pair[0].max(a), pair[1].max(b)]);
        let fits = |side: usize| side == count || side == 1 || count == 0;
        match indices {
            [] if !(fits(a_count) && fits(b_count)) => Err(Status::LengthMismatch),
            [_, ..] if last[0] as usize >= a_count || last[1] as usize >= b_count => {
                Err(Status::BadIndex)
            }
            _ => {
                let mask = |side: usize| if side == 1 { 0 } else { usize::MAX };
                Ok(Self { a, b, indices, masks: [mask(a_count), mask(b_count)], count })
            }
        }
    }
}

impl<const D: usize> convex::Pairs<D> for Checked<'_, D> {
    type A = Shape<D>;
    type B = Shape<D>;

    fn count(&self) -> Result<usize, Error> {
        Ok(self.count)
    }

    #[inline(always)]
    fn pair(&self, index: usize) -> Option<(&Body<D>, &Body<D>)> {
        // SAFETY: `new` checked the places of the first `count` pairs.
        (index < self.count).then(|| unsafe {
            let [a, b] = match self.indices {
                [] => self.masks.map(|mask| index & mask),
                indices => indices.get_unchecked(index).map(|place| place as usize),
            };
            (self.a.get_unchecked(a), self.b.get_unchecked(b))
        })
    }
}
