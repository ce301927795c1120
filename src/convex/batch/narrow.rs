//! Batch calls for queries that hold a tree walk and working memory of their own on the stack.
//!
//! At sixteen lanes these calls take over 10 KiB, which would put the whole query past its 16 KiB. Here they run
//! at fewer, and are out of line, so that their stack is free again when the answers are used.

use super::driver::Kernel;
use super::kernels::{Overlap, SignedDistance, Sweep};
use crate::convex::{Contact, Impact, Motion, Pairs, Scratch, ShapeHit};
use crate::lanes::backend::Narrow;
use crate::lanes::{Backend, Lanes, f32x4};
use crate::ray::Ray;
use crate::shape::{Posed, Support};
use crate::{Batch, Error, QueryError};

type Answers<'a, T> = &'a mut [Result<T, QueryError>];

/// A triangle and a shape seldom need a larger polytope.
const TRIANGLE_VERTICES: usize = 24;

impl<B: Backend> Batch<B> {
    #[inline(always)]
    pub(super) fn narrow(self) -> Batch<Narrow<B>> {
        Batch::default()
    }

    /// For the queries on a mesh that hold the most.
    #[inline(always)]
    fn by_fours<K: Kernel<3>>(
        self,
        pairs: &impl Pairs,
        answers: Answers<K::Found>,
        kernel: K,
    ) -> Result<(), Error> {
        if const { B::Compiled::WIDTH > 4 } {
            Batch::<f32x4>::default().answer(pairs, answers, kernel)
        } else {
            Batch::<B::Compiled>::default().answer(pairs, answers, kernel)
        }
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

    #[inline(never)]
    pub(crate) fn triangle_contacts(
        self,
        pairs: &impl Pairs,
        max_distance: f32,
        answers: Answers<Option<Contact>>,
    ) -> Result<(), Error> {
        let scratch = &mut [const { Scratch::<TRIANGLE_VERTICES>::new() }];
        let kernel = SignedDistance { max_distance, warm: &mut [], scratch };
        self.by_fours(pairs, answers, kernel)
    }

    /// Each triangle stands still, and the shape has this motion.
    #[inline(never)]
    pub(crate) fn triangle_sweeps(
        self,
        pairs: &impl Pairs,
        motion: Motion,
        answers: Answers<Option<Impact>>,
    ) -> Result<(), Error> {
        let motions = [Motion::NONE, motion];
        self.by_fours(pairs, answers, Sweep::<3, TRIANGLE_VERTICES>(&[motions]))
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
