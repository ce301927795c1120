//! Batch calls for queries that hold a tree walk and working memory of their own on the stack.
//!
//! At sixteen lanes these calls take over 10 KiB, which would put the whole query past its 16 KiB. Here they run
//! at fewer, sort short runs, and are out of line, so that their stack is free again when the answers are used.

use super::as_is;
use super::group::answer_all;
use super::kernels::{Overlap, Sweep, Touch};
use crate::convex::Contact;
use crate::convex::Impact;
use crate::convex::Motion;
use crate::convex::Pairs;
use crate::convex::Scratch;
use crate::convex::ShapeHit;
use crate::lanes::{Lanes, f32x4, f32x8};
use crate::ray::Ray;
use crate::shape::{Posed, Support};
use crate::{Batch, Error, QueryError};

type Answers<'a, T> = &'a mut [Result<T, QueryError>];

/// The most pairs that these callers have at a time.
const RUN: usize = 32;
/// A triangle and a shape seldom need a larger polytope.
const TRIANGLE_VERTICES: usize = 24;

/// Answers at no more than so many lanes. A function cannot choose between two types.
macro_rules! answer_within {
    ($most:ty, $($argument:expr),*) => {
        if const { R::WIDTH > <$most as Lanes>::WIDTH } {
            answer_all::<3, RUN, $most, _, _, _>($($argument),*)
        } else {
            answer_all::<3, RUN, R, _, _, _>($($argument),*)
        }
    };
}

impl<R: Lanes> Batch<R> {
    #[inline(never)]
    pub(crate) fn narrow_overlap(
        self,
        pairs: &impl Pairs,
        answers: Answers<bool>,
    ) -> Result<(), Error> {
        answer_within!(f32x8, pairs, answers, Overlap)
    }

    #[inline(never)]
    pub(crate) fn narrow_contact<const VERTICES: usize>(
        self,
        pairs: &impl Pairs,
        max_distance: f32,
        scratch: &mut [Scratch<VERTICES>],
        answers: Answers<Option<Contact>>,
    ) -> Result<(), Error> {
        answer_within!(f32x8, pairs, answers, Touch::new(max_distance, &mut [], scratch, as_is)?)
    }

    #[inline(never)]
    pub(crate) fn triangle_contacts(
        self,
        pairs: &impl Pairs,
        max_distance: f32,
        answers: Answers<Option<Contact>>,
    ) -> Result<(), Error> {
        let scratch = &mut [const { Scratch::<TRIANGLE_VERTICES>::new() }];
        answer_within!(f32x4, pairs, answers, Touch::new(max_distance, &mut [], scratch, as_is)?)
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
        answer_within!(f32x8, pairs, answers, Sweep::<_, TRIANGLE_VERTICES>(|_| &motions))
    }

    #[inline(always)]
    pub(crate) fn narrow_cast(
        self,
        shape: &Posed<impl Support>,
        rays: &[Ray],
        answers: Answers<Option<ShapeHit>>,
    ) -> Result<(), Error> {
        if const { R::WIDTH > 8 } {
            Batch::<f32x8>::default().cast_shape(shape, rays, answers)
        } else {
            self.cast_shape(shape, rays, answers)
        }
    }
}
