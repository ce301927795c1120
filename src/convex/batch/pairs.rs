//! The forms in which a batch takes its pairs.

use crate::Error;
use crate::shape::{Posed, Support};

/// The pairs of a batch: a slice of tuples, [`Zipped`] slices, [`Indexed`] pairs, or [`OneToMany`]. The tuples may
/// hold references, such as those that [`Prepared`](crate::shape::Prepared) bodies deref to.
pub trait Pairs<const D: usize = 3> {
    /// The type of each pair's first shape.
    type A: Support<D>;
    /// The type of each pair's second shape.
    type B: Support<D>;

    /// How many pairs there are, or why they do not make pairs.
    fn count(&self) -> Result<usize, Error>;

    /// One pair; `None` only from [`count`](Self::count) on.
    fn pair(&self, index: usize) -> Option<Pair<'_, Self, D>>;
}

pub(crate) type Pair<'a, P, const D: usize> =
    (&'a Posed<<P as Pairs<D>>::A, D>, &'a Posed<<P as Pairs<D>>::B, D>);

/// Each shape of one slice against the one at its index in another.
#[derive(Debug)]
pub struct Zipped<'a, A, B, const D: usize = 3>(pub &'a [Posed<A, D>], pub &'a [Posed<B, D>]);

/// Pairs of indices into one slice of shapes, as a broad phase gives them.
#[derive(Debug)]
pub struct Indexed<'a, S, const D: usize = 3>(pub &'a [Posed<S, D>], pub &'a [[u32; 2]]);

/// One shape, as a, against each of a slice.
#[derive(Debug)]
pub struct OneToMany<'a, A, B, const D: usize = 3>(pub &'a Posed<A, D>, pub &'a [Posed<B, D>]);

impl<const D: usize, A: Support<D>, B: Support<D>> Pairs<D> for [(Posed<A, D>, Posed<B, D>)] {
    type A = A;
    type B = B;
    fn count(&self) -> Result<usize, Error> {
        Ok(self.len())
    }
    #[inline(always)]
    fn pair(&self, index: usize) -> Option<Pair<'_, Self, D>> {
        self.get(index).map(|(a, b)| (a, b))
    }
}

impl<const D: usize, A: Support<D>, B: Support<D>> Pairs<D> for [(&Posed<A, D>, &Posed<B, D>)] {
    type A = A;
    type B = B;
    fn count(&self) -> Result<usize, Error> {
        Ok(self.len())
    }
    #[inline(always)]
    fn pair(&self, index: usize) -> Option<Pair<'_, Self, D>> {
        self.get(index).copied()
    }
}

impl<const D: usize, A: Support<D>, B: Support<D>> Pairs<D> for Zipped<'_, A, B, D> {
    type A = A;
    type B = B;
    fn count(&self) -> Result<usize, Error> {
        Error::check_length(self.0.len(), self.1.len()).map(|()| self.0.len())
    }
    #[inline(always)]
    fn pair(&self, index: usize) -> Option<Pair<'_, Self, D>> {
        self.0.get(index).zip(self.1.get(index))
    }
}

impl<const D: usize, S: Support<D>> Pairs<D> for Indexed<'_, S, D> {
    type A = S;
    type B = S;
    fn count(&self) -> Result<usize, Error> {
        match self.1.as_flattened().iter().max() {
            Some(&index) if index as usize >= self.0.len() => {
                Err(Error::BadIndex { index: index as usize })
            }
            _ => Ok(self.1.len()),
        }
    }
    #[inline(always)]
    fn pair(&self, index: usize) -> Option<Pair<'_, Self, D>> {
        let &[a, b] = self.1.get(index)?;
        self.0.get(a as usize).zip(self.0.get(b as usize))
    }
}

impl<const D: usize, A: Support<D>, B: Support<D>> Pairs<D> for OneToMany<'_, A, B, D> {
    type A = A;
    type B = B;
    fn count(&self) -> Result<usize, Error> {
        Ok(self.1.len())
    }
    #[inline(always)]
    fn pair(&self, index: usize) -> Option<Pair<'_, Self, D>> {
        self.1.get(index).map(|b| (self.0, b))
    }
}
