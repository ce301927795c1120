//! The batch of manifolds that are kept from frame to frame.

use heapless::Vec;

use super::kernels::SignedDistance;
use super::manifolds::Found;
use super::pairs::{Pair, Pairs};
use crate::convex::manifold::cache::Keyed;
use crate::convex::method::run;
use crate::convex::{Manifold, PairCache, Scratch, WarmStart};
use crate::lanes::{Backend, Batch};
use crate::{Error, QueryError};

/// So many pairs are searched at a time. More would fill lanes better, and take more stack.
const AT_ONCE: usize = 32;

/// The pairs that have drifted too far, by their indices.
struct Drifted<'a, P: ?Sized>(&'a P, &'a [usize]);

impl<const D: usize, P: Pairs<D> + ?Sized> Pairs<D> for Drifted<'_, P> {
    type A = P::A;
    type B = P::B;
    fn count(&self) -> Result<usize, Error> {
        Ok(self.1.len())
    }
    #[inline(always)]
    fn pair(&self, index: usize) -> Option<Pair<'_, Self, D>> {
        self.0.pair(*self.1.get(index)?)
    }
}

impl<B: Backend> Batch<B> {
    /// [`PairCache::manifold`] for each pair, with the cache at the same index.
    pub fn manifold_cached<const D: usize, const VERTICES: usize>(
        self,
        pairs: &(impl Pairs<D> + ?Sized),
        max_distance: f32,
        caches: &mut [PairCache<D>],
        scratch: &mut [Scratch<VERTICES>],
        answers: &mut [impl From<Result<Option<Manifold<D>>, QueryError>>],
    ) -> Result<(), Error> {
        SignedDistance::<D, VERTICES>::check(max_distance, scratch)?;
        Error::check_length(pairs.count()?, answers.len())?;
        Error::check_length(answers.len(), caches.len())?;
        let mut next = 0;
        while next < answers.len() {
            let (mut indices, mut warm) =
                (Vec::<usize, AT_ONCE>::new(), Vec::<WarmStart<D>, AT_ONCE>::new());
            next = run(inline!(|| {
                for (index, (cache, answer)) in
                    caches.iter_mut().zip(answers.iter_mut()).enumerate().skip(next)
                {
                    let Some((a, b)) = pairs.pair(index) else { break };
                    match cache.kept(&Keyed::new(a, b), max_distance) {
                        Some(kept) => *answer = Ok(Some(kept)).into(),
                        None => _ = (indices.push(index), warm.push(cache.warm)),
                    }
                    if indices.is_full() {
                        return index + 1;
                    }
                }
                usize::MAX
            }));
            let write = |place: usize, found: Found<D>| {
                let Some(&index) = indices.get(place) else { return };
                if let (Some((a, b)), Some(cache), Some(answer)) =
                    (pairs.pair(index), caches.get_mut(index), answers.get_mut(index))
                {
                    cache.renew(a, b, max_distance, &found);
                    *answer = found.into();
                }
            };
            let kernel = SignedDistance { max_distance, warm: &mut warm, scratch };
            self.narrow().manifolds(
                &Drifted(pairs, &indices),
                indices.len(),
                kernel,
                (None, max_distance),
                write,
            )?;
            for (&index, &warm) in indices.iter().zip(&warm) {
                if let Some(cache) = caches.get_mut(index) {
                    cache.warm = warm;
                }
            }
        }
        Ok(())
    }
}
