//! The convex queries across lanes.

use super::contact::{self, WarmStart};
use super::group::{Group, Query, answer_all};
use super::overlap::{self, Estimates, PenetrationEstimate};
use super::solution::{Contact, Solution};
use super::{Pairs, Scratch, depth, difference, portal};
use crate::lanes::{Batch, Lanes, Mask};
use crate::math::Vector;
use crate::shape::{Posed, Support};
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
impl<R: Lanes> Batch<R> {
    /// [`overlap`](super::overlap) for each pair.
    pub fn overlap<const D: usize>(
        self,
        pairs: &(impl Pairs<D> + ?Sized),
        answers: &mut [impl From<Result<bool, QueryError>>],
    ) -> Result<(), Error> {
        answer_all::<D, R, _, _, _>(pairs, answers, Overlap)
    }

    /// [`estimate_penetration`](super::estimate_penetration) for each pair.
    pub fn estimate_penetration<const D: usize>(
        self,
        pairs: &(impl Pairs<D> + ?Sized),
        answers: &mut [impl From<Result<Option<PenetrationEstimate<D>>, QueryError>>],
    ) -> Result<(), Error> {
        answer_all::<D, R, _, _, _>(pairs, answers, Estimate)
    }

    /// [`distance`](super::distance) for each pair.
    pub fn distance<const D: usize>(
        self,
        pairs: &(impl Pairs<D> + ?Sized),
        answers: &mut [impl From<Result<f32, QueryError>>],
    ) -> Result<(), Error> {
        answer_all::<D, R, _, _, _>(pairs, answers, Distance)
    }

    /// [`contact_within`](super::contact_within) for each pair; `max_distance` may be infinite.
    ///
    /// One [`Scratch`] is enough, and one for each lane, up to 16, is fastest.
    pub fn contact<const D: usize, const VERTICES: usize>(
        self,
        pairs: &(impl Pairs<D> + ?Sized),
        max_distance: f32,
        scratch: &mut [Scratch<VERTICES>],
        answers: &mut [impl From<Result<Option<Contact<D>>, QueryError>>],
    ) -> Result<(), Error> {
        answer_all::<D, R, _, _, _>(pairs, answers, Touch::new(max_distance, &mut [], scratch)?)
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
        answer_all::<D, R, _, _, _>(pairs, answers, Touch::new(max_distance, warm, scratch)?)
    }
}

struct Overlap;

impl<const D: usize, A: Support<D>, B: Support<D>, T: From<Result<bool, QueryError>>>
    Query<D, A, B, T> for Overlap
{
    #[inline(never)]
    fn lanes<R: Lanes>(&mut self, group: &Group<'_, D, A, B>, answers: &mut [T]) -> u32 {
        let (frame, probe) = difference::of_lanes::<D, R, A, B>(|lane| group.pair(lane));
        let portal = portal::search(&frame, &probe, frame.valid & group.lanes::<R>(), false);
        let overlapping = portal.overlapping.bitmask();
        group.write(portal.apart | portal.overlapping, answers, |lane| {
            Ok(overlapping >> lane & 1 != 0).into()
        })
    }

    fn one(&mut self, _: usize, a: &Posed<A, D>, b: &Posed<B, D>) -> T {
        overlap::overlap(a, b).into()
    }
}

struct Estimate;

impl<const D: usize, A: Support<D>, B: Support<D>, T> Query<D, A, B, T> for Estimate
where
    T: From<Result<Option<PenetrationEstimate<D>>, QueryError>>,
{
    #[inline(never)]
    fn lanes<R: Lanes>(&mut self, group: &Group<'_, D, A, B>, answers: &mut [T]) -> u32 {
        let (frame, probe) = difference::of_lanes::<D, R, A, B>(|lane| group.pair(lane));
        let portal = portal::search(&frame, &probe, frame.valid & group.lanes::<R>(), true);
        let estimates = Estimates::new(&frame, &portal);
        group.write(portal.apart, answers, |_| Ok(None).into())
            | group.write(portal.overlapping, answers, |lane| Ok(Some(estimates.lane(lane))).into())
    }

    fn one(&mut self, _: usize, a: &Posed<A, D>, b: &Posed<B, D>) -> T {
        overlap::estimate_penetration(a, b).into()
    }
}

struct Distance;

impl<const D: usize, A: Support<D>, B: Support<D>, T: From<Result<f32, QueryError>>>
    Query<D, A, B, T> for Distance
{
    #[inline(never)]
    fn lanes<R: Lanes>(&mut self, group: &Group<'_, D, A, B>, answers: &mut [T]) -> u32 {
        let (frame, probe) = difference::of_lanes::<D, R, A, B>(|lane| group.pair(lane));
        let (distances, known) =
            overlap::distances(&frame, &probe, frame.valid & group.lanes::<R>());
        group.write(known, answers, |lane| Ok(distances.lane(lane)).into())
    }

    fn one(&mut self, _: usize, a: &Posed<A, D>, b: &Posed<B, D>) -> T {
        overlap::distance(a, b).into()
    }
}

struct Touch<'a, const D: usize, const VERTICES: usize> {
    max_distance: f32,
    /// Empty for a cold batch.
    warm: &'a mut [WarmStart<D>],
    scratch: &'a mut [Scratch<VERTICES>],
}

impl<'a, const D: usize, const VERTICES: usize> Touch<'a, D, VERTICES> {
    fn new(
        max_distance: f32,
        warm: &'a mut [WarmStart<D>],
        scratch: &'a mut [Scratch<VERTICES>],
    ) -> Result<Self, Error> {
        match (scratch.is_empty(), max_distance.is_nan()) {
            (true, _) => Err(Error::Capacity { needed: 1 }),
            (_, true) => Err(QueryError::BadPlacement.into()),
            _ => Ok(Self { max_distance, warm, scratch }),
        }
    }
}

impl<const D: usize, const VERTICES: usize, A: Support<D>, B: Support<D>, T> Query<D, A, B, T>
    for Touch<'_, D, VERTICES>
where
    T: From<Result<Option<Contact<D>>, QueryError>>,
{
    #[inline(never)]
    fn lanes<R: Lanes>(&mut self, group: &Group<'_, D, A, B>, answers: &mut [T]) -> u32 {
        let (frame, probe) = difference::of_lanes::<D, R, A, B>(|lane| group.pair(lane));
        let mut warm = Vector::ZERO;
        if !self.warm.is_empty() {
            warm = Vector::gather(|lane| {
                self.warm.get(group.index(lane)).map_or(Vector::ZERO, |warm| warm.normal)
            });
        }
        let mut solution = Solution::new();
        let lanes = frame.valid & group.lanes::<R>();
        if let Some(nearest) =
            contact::separate(&frame, &probe, self.max_distance, warm, lanes, &mut solution)
            && nearest.near.any()
        {
            depth::expand(&frame, &probe, &nearest, self.scratch, &mut solution);
        }
        if !self.warm.is_empty() {
            group.write(solution.settled, self.warm, |lane| WarmStart {
                normal: solution.normal.lane(lane),
            });
        }
        let (contacts, within) =
            (solution.contacts(&frame), contact::is_within(&frame, &solution, self.max_distance));
        group.write(solution.settled & !within, answers, |_| Ok(None).into())
            | group.write(solution.settled & within, answers, |lane| {
                Ok(Some(contacts.lane(lane, true))).into()
            })
    }

    fn one(&mut self, index: usize, a: &Posed<A, D>, b: &Posed<B, D>) -> T {
        let mut cold = WarmStart::COLD;
        let warm = self.warm.get_mut(index).unwrap_or(&mut cold);
        let scratch = self.scratch.first_mut().ok_or(QueryError::Undecided);
        scratch.and_then(|scratch| scratch.contact(a, b, self.max_distance, warm)).into()
    }
}
