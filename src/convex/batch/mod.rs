//! The batch forms of the convex queries.

mod buckets;
mod cached;
mod driver;
mod kernels;
mod load;
mod manifolds;
mod narrow;
pub(crate) mod pairs;

use driver::{Kernel, Request, answer_all};
use kernels::{Distance, Estimate, Ground, Overlap, SignedDistance, Sweep};
use load::{Bodies, load};
use manifolds::{Asked, Found, Waiting};
use pairs::{OneToMany, Pairs};

use super::cast::Hits;
use super::solver::polytope::DEFAULT_VERTICES;
use super::{Contact, Impact, Manifold, Motion, PenetrationEstimate, Scratch, ShapeHit, WarmStart};
use crate::lanes::{Backend, Batch, Lanes, MAX_WIDTH, Mask};
use crate::math::{Pose, Vector};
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
        self.answer(pairs, answers, SignedDistance::new(max_distance, &mut [], scratch)?)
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
        self.answer(pairs, answers, SignedDistance::new(max_distance, warm, scratch)?)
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
        let kernel = SignedDistance::new(max_distance, warm, scratch)?;
        self.manifolds(pairs, answers.len(), kernel, (None, max_distance), writer(answers))
    }

    /// Finds the contacts of `count` pairs with a kernel, and then their points.
    #[inline(always)]
    fn manifolds<const D: usize>(
        self,
        pairs: &(impl Pairs<D> + ?Sized),
        count: usize,
        kernel: impl Kernel<D, Found = Option<Contact<D>>>,
        (ground, max_distance): (Option<Vector<D>>, f32),
        write: impl FnMut(usize, Found<D>),
    ) -> Result<(), Error> {
        let mut waiting = Waiting::new(Asked { pairs, ground, max_distance }, write);
        self.run(pairs, count, kernel, inline!(|index, found| waiting.push(self, index, found)))?;
        waiting.finish(self);
        Ok(())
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

    /// [`HalfSpace::manifold`] for each shape.
    pub fn ground_manifold<const D: usize, S: Support<D>>(
        self,
        ground: &HalfSpace<D>,
        shapes: &[Posed<S, D>],
        max_distance: f32,
        answers: &mut [impl From<Result<Option<Manifold<D>>, QueryError>>],
    ) -> Result<(), Error> {
        let kernel = Ground { given: ground, unit: ground.checked(max_distance)?, max_distance };
        let pairs = &OneToMany(&Point.at(Pose::IDENTITY), shapes);
        self.manifolds(
            pairs,
            answers.len(),
            kernel,
            (Some(ground.point), max_distance),
            writer(answers),
        )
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
        self.run(pairs, answers.len(), kernel, writer(answers))
    }

    /// Hands each pair's index and answer to `take`, if there are as many pairs as `places`.
    #[inline(always)]
    fn run<const D: usize, K: Kernel<D>>(
        self,
        pairs: &(impl Pairs<D> + ?Sized),
        places: usize,
        mut kernel: K,
        take: impl FnMut(usize, Result<K::Found, QueryError>),
    ) -> Result<(), Error> {
        let count = pairs.count()?;
        Error::check_length(count, places)?;
        let request = &mut Request(pairs, take);
        dispatch!(B, |lanes| answer_all(lanes, request, count, &mut kernel));
        Ok(())
    }
}

/// Puts an answer at an index.
#[inline(always)]
fn writer<T>(answers: &mut [impl From<T>]) -> impl FnMut(usize, T) {
    helper!(|index: usize, found: T| {
        if let Some(place) = answers.get_mut(index) {
            *place = found.into();
        }
    })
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
