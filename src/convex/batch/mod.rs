//! The batch forms of the convex queries.

mod buckets;
mod driver;
mod kernels;
mod load;
mod narrow;
pub(crate) mod pairs;

use driver::{Kernel, Request, answer_all};
use kernels::{Distance, Estimate, Ground, Overlap, SignedDistance, Sweep};
use load::{Bodies, load};
use pairs::{OneToMany, Pairs};

use super::cast::Hits;
use super::solver::polytope::DEFAULT_VERTICES;
use super::{Contact, Impact, Manifold, Motion, PenetrationEstimate, Scratch, ShapeHit, WarmStart};
use crate::lanes::{Backend, Batch, Lanes, MAX_WIDTH, Mask};
use crate::math::Pose;
use crate::ray::Ray;
use crate::shape::{Collider, HalfSpace, Point, Posed, Support};
use crate::{Error, QueryError};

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
impl<B: Backend> Batch<B> {
    /// [`overlap`](crate::convex::overlap) for each pair.
    pub fn overlap<const D: usize>(
        self,
        pairs: &(impl Pairs<D> + ?Sized),
        answers: &mut [impl From<Result<bool, QueryError>>],
    ) -> Result<(), Error> {
        self.answer(pairs, answers, Overlap::<true>)
    }

    /// [`estimate_penetration`](crate::convex::estimate_penetration) for each pair.
    pub fn estimate_penetration<const D: usize>(
        self,
        pairs: &(impl Pairs<D> + ?Sized),
        answers: &mut [impl From<Result<Option<PenetrationEstimate<D>>, QueryError>>],
    ) -> Result<(), Error> {
        self.answer(pairs, answers, Estimate)
    }

    /// [`distance`](crate::convex::distance) for each pair.
    pub fn distance<const D: usize>(
        self,
        pairs: &(impl Pairs<D> + ?Sized),
        answers: &mut [impl From<Result<f32, QueryError>>],
    ) -> Result<(), Error> {
        self.answer(pairs, answers, Distance)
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
        self.contacts(pairs, answers, (max_distance, &mut [], scratch), |_, found| found.into())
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
        self.contacts(pairs, answers, (max_distance, warm, scratch), |_, found| found.into())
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
        self.contacts(pairs, answers, (max_distance, warm, scratch), |index, found| {
            let around = |(contact, (a, b))| Manifold::around(a, b, &contact, max_distance);
            found.map(|contact| contact.zip(pairs.pair(index)).map(around)).into()
        })
    }

    /// Finds each pair's contact, of which `finish` makes its answer.
    #[inline(always)]
    fn contacts<const D: usize, const VERTICES: usize, P: Pairs<D> + ?Sized, T>(
        self,
        pairs: &P,
        answers: &mut [T],
        (max_distance, warm, scratch): (f32, &mut [WarmStart<D>], &mut [Scratch<VERTICES>]),
        finish: impl Fn(usize, Result<Option<Contact<D>>, QueryError>) -> T,
    ) -> Result<(), Error> {
        if scratch.is_empty() {
            return Err(Error::Capacity { needed: 1 });
        } else if max_distance.is_nan() {
            return Err(QueryError::BadPlacement.into());
        }
        let kernel = SignedDistance { max_distance, warm, scratch };
        self.answer_with(pairs, answers, kernel, finish)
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
        self.answer(pairs, answers, Sweep::<D, DEFAULT_VERTICES>(motions))
    }

    /// [`HalfSpace::contact`] for each shape.
    pub fn ground_contact<const D: usize, S: Support<D>>(
        self,
        ground: &HalfSpace<D>,
        shapes: &[Posed<S, D>],
        max_distance: f32,
        answers: &mut [impl From<Result<Option<Contact<D>>, QueryError>>],
    ) -> Result<(), Error> {
        let kernel = Ground { given: ground, unit: ground.checked(max_distance)?, max_distance };
        self.answer(&OneToMany(&Point.at(Pose::IDENTITY), shapes), answers, kernel)
    }

    /// [`Posed::cast`] for each ray.
    pub fn cast_shape<const D: usize, S: Support<D>>(
        self,
        shape: &Posed<S, D>,
        rays: &[Ray<D>],
        answers: &mut [impl From<Result<Option<ShapeHit<D>>, QueryError>>],
    ) -> Result<(), Error> {
        Error::check_length(rays.len(), answers.len())?;
        Collider::new(&shape).check()?;
        dispatch!(B, |lanes| cast_all(lanes, shape, rays, answers));
        Ok(())
    }

    /// Writes each pair's answer as the kernel gives it.
    #[inline(always)]
    fn answer<const D: usize, K: Kernel<D>, T: From<Result<K::Found, QueryError>>>(
        self,
        pairs: &(impl Pairs<D> + ?Sized),
        answers: &mut [T],
        kernel: K,
    ) -> Result<(), Error> {
        self.answer_with(pairs, answers, kernel, |_, found| found.into())
    }

    #[inline(always)]
    fn answer_with<const D: usize, K: Kernel<D>, T>(
        self,
        pairs: &(impl Pairs<D> + ?Sized),
        answers: &mut [T],
        mut kernel: K,
        finish: impl Fn(usize, Result<K::Found, QueryError>) -> T,
    ) -> Result<(), Error> {
        let count = pairs.count()?;
        Error::check_length(count, answers.len())?;
        let write = helper!(|index: usize, found| {
            if let Some(place) = answers.get_mut(index) {
                *place = finish(index, found);
            }
        });
        let request = &mut Request(pairs, write);
        dispatch!(B, |lanes| answer_all(lanes, request, count, &mut kernel));
        Ok(())
    }
}

#[inline(always)]
fn cast_all<const D: usize, R: Lanes, S: Support<D>>(
    _: Batch<R>,
    shape: &Posed<S, D>,
    rays: &[Ray<D>],
    answers: &mut [impl From<Result<Option<ShapeHit<D>>, QueryError>>],
) {
    // One or two rays are faster alone.
    let groups = if R::WIDTH == 1 { 0 } else { rays.len().saturating_sub(2).div_ceil(R::WIDTH) };
    if groups > 0 {
        let cast = &mut |body: &Bodies<D, R>| {
            let mut places = answers.chunks_mut(R::WIDTH);
            for rays in rays.chunks(R::WIDTH).take(groups) {
                let hits = cast_lanes(body, rays);
                for (lane, answer) in places.next().into_iter().flatten().enumerate() {
                    *answer = hits.lane(lane).into();
                }
            }
        };
        load(&[shape; MAX_WIDTH], false, cast);
    }
    for (ray, answer) in rays.iter().zip(answers).skip(groups * R::WIDTH) {
        *answer = shape.cast(ray).into();
    }
}

/// Casts up to one ray a lane.
#[inline(always)]
fn cast_lanes<const D: usize, R: Lanes>(body: &Bodies<D, R>, rays: &[Ray<D>]) -> Hits<D, R> {
    outlined!(R, {
        let spare = &Ray::default();
        let lanes = Ray::gather(inline!(|lane| rays.get(lane).unwrap_or(spare)));
        Hits::new(body.shapes.at(&body.poses()), &lanes, Mask::from_bitmask((1 << rays.len()) - 1))
    })
}
