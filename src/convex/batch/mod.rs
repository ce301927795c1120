//! The batch forms of the convex queries.

mod group;
mod kernels;
mod narrow;
pub(crate) mod pairs;

use crate::convex::Contact;
use crate::convex::Impact;
use crate::convex::Manifold;
use crate::convex::Motion;
use crate::convex::Pairs;
use crate::convex::PenetrationEstimate;
use crate::convex::Scratch;
use crate::convex::ShapeHit;
use crate::convex::WarmStart;
use crate::convex::Zipped;
use crate::convex::cast::Hits;
use crate::convex::solver::polytope::DEFAULT_VERTICES;
use crate::lanes::{Batch, Lanes, Mask, Register, f32x8};
use crate::math::{Pose, Vector};
use crate::ray::Ray;
use crate::shape::{HalfSpace, Posed, Support};
use crate::{Error, QueryError};
use group::{LONG_RUN, Query, SHORT_RUN, answer_all};
use kernels::{Distance, Estimate, Ground, Overlap, Sweep, Touch};

/// Convex pairs. Each call writes one answer for each pair, in the pairs' order, with the single query's
/// bits. An answer's type is the single query's `Result`, or any type that converts from it.
///
/// ```
/// use crampon::{Batch, convex::OneToMany, shape::{Cuboid, Sphere, Support}};
///
/// let block = Cuboid::new([1.0; 3]).at([0.0; 3]);
/// let balls = [0.0, 1.0, 2.0, 3.0].map(|x| Sphere { radius: 0.5 }.at([x, 0.0, 0.0]));
/// let mut answers = [Ok(false); 4];
/// Batch::new().overlap(&OneToMany(&block, &balls), &mut answers)?;
/// assert_eq!(answers, [Ok(true), Ok(true), Ok(false), Ok(false)]);
/// # Ok::<(), crampon::Error>(())
/// ```
impl<R: Lanes> Batch<R> {
    /// [`overlap`](crate::convex::overlap) for each pair.
    pub fn overlap<const D: usize>(
        self,
        pairs: &(impl Pairs<D> + ?Sized),
        answers: &mut [impl From<Result<bool, QueryError>>],
    ) -> Result<(), Error> {
        answer_all::<D, LONG_RUN, R, _, _, _>(pairs, answers, Overlap)
    }

    /// [`estimate_penetration`](crate::convex::estimate_penetration) for each pair.
    pub fn estimate_penetration<const D: usize>(
        self,
        pairs: &(impl Pairs<D> + ?Sized),
        answers: &mut [impl From<Result<Option<PenetrationEstimate<D>>, QueryError>>],
    ) -> Result<(), Error> {
        answer_all::<D, LONG_RUN, R, _, _, _>(pairs, answers, Estimate)
    }

    /// [`distance`](crate::convex::distance) for each pair.
    pub fn distance<const D: usize>(
        self,
        pairs: &(impl Pairs<D> + ?Sized),
        answers: &mut [impl From<Result<f32, QueryError>>],
    ) -> Result<(), Error> {
        answer_all::<D, LONG_RUN, R, _, _, _>(pairs, answers, Distance)
    }

    /// [`contact_within`](crate::convex::contact_within) for each pair; `max_distance` may be infinite.
    ///
    /// One [`Scratch`] is enough, and one for each lane, up to 16, is fastest.
    pub fn contact<const D: usize, const VERTICES: usize>(
        self,
        pairs: &(impl Pairs<D> + ?Sized),
        max_distance: f32,
        scratch: &mut [Scratch<VERTICES>],
        answers: &mut [impl From<Result<Option<Contact<D>>, QueryError>>],
    ) -> Result<(), Error> {
        Self::touch(pairs, answers, Touch::new(max_distance, &mut [], scratch, as_is)?)
    }

    /// [`contact`](Self::contact) with a [`WarmStart`] for each pair, which it reads and renews.
    pub fn contact_warm<const D: usize, const VERTICES: usize>(
        self,
        pairs: &(impl Pairs<D> + ?Sized),
        max_distance: f32,
        warm: &mut [WarmStart<D>],
        scratch: &mut [Scratch<VERTICES>],
        answers: &mut [impl From<Result<Option<Contact<D>>, QueryError>>],
    ) -> Result<(), Error> {
        Error::check_length(answers.len(), warm.len())?;
        Self::touch(pairs, answers, Touch::new(max_distance, warm, scratch, as_is)?)
    }

    /// [`manifold`](crate::convex::manifold) for each pair. `warm` holds a [`WarmStart`] for each pair, or is empty.
    pub fn manifold<const D: usize, const VERTICES: usize, P: Pairs<D> + ?Sized>(
        self,
        pairs: &P,
        max_distance: f32,
        warm: &mut [WarmStart<D>],
        scratch: &mut [Scratch<VERTICES>],
        answers: &mut [impl From<Result<Option<Manifold<D>>, QueryError>>],
    ) -> Result<(), Error> {
        if !warm.is_empty() {
            Error::check_length(answers.len(), warm.len())?;
        }
        let around = |a: &Posed<P::A, D>, b: &Posed<P::B, D>, contact: Contact<D>| {
            Manifold::around(a, b, &contact, max_distance)
        };
        Self::touch(pairs, answers, Touch::new(max_distance, warm, scratch, around)?)
    }

    /// Where sixteen lanes take several registers, a contact spills past its 16 KiB of stack, so it runs at eight.
    #[inline(always)]
    fn touch<const D: usize, P: Pairs<D> + ?Sized, T>(
        pairs: &P,
        answers: &mut [T],
        query: impl Query<D, P::A, P::B, T>,
    ) -> Result<(), Error> {
        if const { R::WIDTH == 16 && Register::WIDTH != 16 } {
            answer_all::<D, SHORT_RUN, f32x8, _, _, _>(pairs, answers, query)
        } else {
            answer_all::<D, SHORT_RUN, R, _, _, _>(pairs, answers, query)
        }
    }

    /// [`sweep`](crate::convex::sweep) for each pair, with the motions of its a and its b at the same index.
    /// Pairs that turn gain nothing from the batch.
    pub fn sweep<const D: usize>(
        self,
        pairs: &(impl Pairs<D> + ?Sized),
        motions: &[[Motion<D>; 2]],
        answers: &mut [impl From<Result<Option<Impact<D>>, QueryError>>],
    ) -> Result<(), Error> {
        Error::check_length(answers.len(), motions.len())?;
        let motions = |index: usize| motions.get(index).unwrap_or(&[Motion::NONE; 2]);
        answer_all::<D, SHORT_RUN, R, _, _, _>(
            pairs,
            answers,
            Sweep::<_, DEFAULT_VERTICES>(motions),
        )
    }

    /// [`HalfSpace::contact`] for each shape.
    pub fn ground_contact<const D: usize, S: Support<D>>(
        self,
        ground: &HalfSpace<D>,
        shapes: &[Posed<S, D>],
        max_distance: f32,
        answers: &mut [impl From<Result<Option<Contact<D>>, QueryError>>],
    ) -> Result<(), Error> {
        let query = Ground { given: ground, unit: ground.checked(max_distance)?, max_distance };
        answer_all::<D, LONG_RUN, R, _, _, _>(&Zipped(shapes, shapes), answers, query)
    }

    /// [`Posed::cast`] for each ray.
    pub fn cast_shape<const D: usize, S: Support<D>>(
        self,
        shape: &Posed<S, D>,
        rays: &[Ray<D>],
        answers: &mut [impl From<Result<Option<ShapeHit<D>>, QueryError>>],
    ) -> Result<(), Error> {
        Error::check_length(rays.len(), answers.len())?;
        if let ([ray], [answer]) = (rays, &mut *answers)
            && let found @ Ok(_) = shape.cast(ray)
        {
            *answer = found.into();
            return Ok(());
        }
        shape.checked_outline()?;
        let mut places = answers.chunks_mut(R::WIDTH);
        for rays in rays.chunks(R::WIDTH) {
            let answers = places.next().unwrap_or_default();
            // One or two rays are faster alone.
            let [_, _, .., last] = rays else {
                answers
                    .iter_mut()
                    .zip(rays)
                    .for_each(|(answer, ray)| *answer = shape.cast(ray).into());
                continue;
            };
            let ray = |lane: usize| rays.get(lane).unwrap_or(last);
            let (origin, min) = Vector::from_rows(|lane| ray(lane).origin.padded(ray(lane).min));
            let (direction, max) =
                Vector::from_rows(|lane| ray(lane).direction.padded(ray(lane).max));
            let (packed, pose) = (S::pack::<R>(|_| &shape.shape), Pose::gather(|_| &shape.pose));
            let hits = Hits::new(
                packed,
                pose,
                &Ray { origin, min, direction, max },
                Mask::from_bitmask((1 << rays.len()) - 1),
            );
            answers
                .iter_mut()
                .enumerate()
                .for_each(|(lane, answer)| *answer = hits.lane(lane).into());
        }
        Ok(())
    }
}

pub(crate) fn as_is<const D: usize, A, B>(
    _: &Posed<A, D>,
    _: &Posed<B, D>,
    contact: Contact<D>,
) -> Contact<D> {
    contact
}
