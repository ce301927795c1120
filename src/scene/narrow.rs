//! Batch calls for queries that hold a tree walk and working memory of their own on the stack.
//!
//! At sixteen lanes these calls take over 10 KiB, which would put the whole query past its 16 KiB.

use crate::convex::{Contact, Impact, Motion, Pairs, Scratch, ShapeHit};
use crate::lanes::{Lanes, f32x8};
use crate::ray::Ray;
use crate::shape::{Posed, Support};
use crate::{Batch, Error, QueryError};

type Answers<'a, T> = &'a mut [Result<Option<T>, QueryError>];

/// Makes a batch call at no more than eight lanes. A function cannot choose between two types.
macro_rules! narrowly {
    ($batch:ident.$call:ident($($argument:expr),*)) => {
        if const { R::WIDTH > 8 } {
            Batch::<f32x8>::default().$call($($argument),*)
        } else {
            $batch.$call($($argument),*)
        }
    };
}

impl<R: Lanes> Batch<R> {
    #[inline(never)]
    pub(super) fn narrow_overlap(
        self,
        pairs: &impl Pairs,
        answers: &mut [Result<bool, QueryError>],
    ) -> Result<(), Error> {
        narrowly!(self.overlap_few(pairs, answers))
    }
    #[inline(always)]
    pub(super) fn narrow_contact<const VERTICES: usize>(
        self,
        pairs: &impl Pairs,
        max_distance: f32,
        scratch: &mut [Scratch<VERTICES>],
        answers: Answers<Contact>,
    ) -> Result<(), Error> {
        narrowly!(self.contact(pairs, max_distance, scratch, answers))
    }

    #[inline(always)]
    pub(super) fn narrow_sweep(
        self,
        pairs: &impl Pairs,
        motions: &[[Motion; 2]],
        answers: Answers<Impact>,
    ) -> Result<(), Error> {
        narrowly!(self.sweep(pairs, motions, answers))
    }

    #[inline(always)]
    pub(super) fn narrow_cast(
        self,
        shape: &Posed<impl Support>,
        rays: &[Ray],
        answers: Answers<ShapeHit>,
    ) -> Result<(), Error> {
        narrowly!(self.cast_shape(shape, rays, answers))
    }
}
