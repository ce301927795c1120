//! Batch calls for queries that hold a tree walk and working memory of their own on the stack.
//!
//! At sixteen lanes these calls take over 10 KiB, which would put the whole query past its 16 KiB. Here they run
//! at fewer, and are out of line, so that their stack is free again when the answers are used.

use super::kernels::{Overlap, SignedDistance};
use crate::convex::{Contact, Pairs, Scratch, ShapeHit};
use crate::lanes::Backend;
use crate::lanes::backend::Narrow;
use crate::ray::Ray;
use crate::shape::{Posed, Support};
use crate::{Batch, Error, QueryError};

type Answers<'a, T> = &'a mut [Result<T, QueryError>];

impl<B: Backend> Batch<B> {
    #[inline(always)]
    pub(super) fn narrow(self) -> Batch<Narrow<B>> {
        Batch::default()
    }

    #[inline(never)]
    pub(crate) fn narrow_overlap(
        self,
        pairs: &impl Pairs,
        answers: Answers<bool>,
    ) -> Result<(), Error> {
        self.narrow().answer(pairs, answers, Overlap::<false>)
    }

    #[inline(never)]
    pub(crate) fn narrow_contact<const VERTICES: usize>(
        self,
        pairs: &impl Pairs,
        max_distance: f32,
        scratch: &mut [Scratch<VERTICES>],
        answers: Answers<Option<Contact>>,
    ) -> Result<(), Error> {
        self.narrow().answer(
            pairs,
            answers,
            SignedDistance { max_distance, warm: &mut [], scratch },
        )
    }

    #[inline(always)]
    pub(crate) fn narrow_cast(
        self,
        shape: &Posed<impl Support>,
        rays: &[Ray],
        answers: Answers<Option<ShapeHit>>,
    ) -> Result<(), Error> {
        self.narrow().cast_shape(shape, rays, answers)
    }
}
