//! Each convex query for one pair a lane, beside the single query that takes the lanes it leaves.

use super::group::{Group, Query};
use crate::convex::Impact;
use crate::convex::Motion;
use crate::convex::Scratch;
use crate::convex::contact::{self, WarmStart};
use crate::convex::distance;
use crate::convex::estimate::{self, Estimates, PenetrationEstimate};
use crate::convex::overlap;
use crate::convex::solver::epa;
use crate::convex::solver::gjk::Gjk;
use crate::convex::solver::linear_cast;
use crate::convex::solver::mpr;
use crate::convex::solver::mpr::Until;
use crate::convex::solver::witness::{Contact, Contacts, Witness};
use crate::convex::sweep;
use crate::lanes::{Lanes, Mask};
use crate::math::{Pose, Vector};
use crate::shape::{Columns, Core, HalfSpace, Outline, Posed, Support};
use crate::{Error, QueryError};

pub(crate) struct Overlap;

impl<const D: usize, A: Support<D>, B: Support<D>, T: From<Result<bool, QueryError>>>
    Query<D, A, B, T> for Overlap
{
    #[inline(never)]
    fn lanes<R: Lanes>(&mut self, group: &Group<'_, D, A, B>, answers: &mut [T]) -> u32 {
        let (a, b) = (&group.pack_a::<R>(), &group.pack_b());
        let room = &mut [Columns::new(), Columns::new()];
        let (frame, probe, lanes) = group.difference_in(room, a, b);
        let (known, overlapping) = overlap::overlaps(&frame, &probe, lanes);
        let overlapping = overlapping.bitmask();
        group.write_all::<R, T>(known, answers, |lane| Ok(overlapping >> lane & 1 != 0).into())
    }
    fn one(&mut self, _: usize, a: &Posed<A, D>, b: &Posed<B, D>) -> T {
        overlap::overlap(a, b).into()
    }
}

pub(crate) struct Estimate;

impl<const D: usize, A: Support<D>, B: Support<D>, T> Query<D, A, B, T> for Estimate
where
    T: From<Result<Option<PenetrationEstimate<D>>, QueryError>>,
{
    const DEFERS: bool = true;
    #[inline(never)]
    fn lanes<R: Lanes>(&mut self, group: &Group<'_, D, A, B>, answers: &mut [T]) -> u32 {
        let (a, b) = (&group.pack_a::<R>(), &group.pack_b());
        let (frame, probe, lanes) = group.difference(a, b);
        // Where many are plainly apart, the rest are better off in a full group, even though they start again.
        let fewest = if group.may_defer { 3 * R::WIDTH as u32 / 4 } else { 0 };
        let portal = mpr::search(&frame, &probe, lanes, Until::Surface { fewest });
        let apart = group.write(portal.apart, answers, |_| Ok(None).into());
        if portal.overlapping.none() {
            return apart;
        }
        let estimates = Estimates::new(&frame, &portal);
        apart
            | group.write(portal.overlapping, answers, |lane| Ok(Some(estimates.lane(lane))).into())
    }

    fn one(&mut self, _: usize, a: &Posed<A, D>, b: &Posed<B, D>) -> T {
        estimate::estimate_penetration(a, b).into()
    }
}

pub(crate) struct Distance;

impl<const D: usize, A: Support<D>, B: Support<D>, T: From<Result<f32, QueryError>>>
    Query<D, A, B, T> for Distance
{
    #[inline(never)]
    fn lanes<R: Lanes>(&mut self, group: &Group<'_, D, A, B>, answers: &mut [T]) -> u32 {
        let (a, b) = (&group.pack_a::<R>(), &group.pack_b());
        let room = &mut [Columns::new(), Columns::new()];
        let (frame, probe, lanes) = group.difference_in(room, a, b);
        let (distances, known) = distance::distances(&frame, &probe, lanes);
        group.write_all::<R, T>(known, answers, |lane| Ok(distances.lane(lane)).into())
    }

    fn one(&mut self, _: usize, a: &Posed<A, D>, b: &Posed<B, D>) -> T {
        distance::distance(a, b).into()
    }
}

pub(crate) struct Touch<'a, const D: usize, const VERTICES: usize, F> {
    max_distance: f32,
    /// Empty for a cold batch.
    warm: &'a mut [WarmStart<D>],
    scratch: &'a mut [Scratch<VERTICES>],
    /// Makes the answer from the pair and its contact.
    finish: F,
}

impl<'a, const D: usize, const VERTICES: usize, F> Touch<'a, D, VERTICES, F> {
    pub fn new(
        max_distance: f32,
        warm: &'a mut [WarmStart<D>],
        scratch: &'a mut [Scratch<VERTICES>],
        finish: F,
    ) -> Result<Self, Error> {
        match (scratch.is_empty(), max_distance.is_nan()) {
            (true, _) => Err(Error::Capacity { needed: 1 }),
            (_, true) => Err(QueryError::BadPlacement.into()),
            _ => Ok(Self { max_distance, warm, scratch, finish }),
        }
    }

    /// The contacts, where they are settled, and where within the limit. Out of line, so that its stack
    /// is free again when they are finished.
    #[inline(never)]
    fn contacts<R: Lanes, A: Support<D>, B: Support<D>>(
        &mut self,
        group: &Group<'_, D, A, B>,
    ) -> (Contacts<D, R>, R::Mask, R::Mask) {
        let (a, b) = (&group.pack_a::<R>(), &group.pack_b());
        let (frame, probe, lanes) = group.difference(a, b);
        let mut warm = Vector::ZERO;
        if !self.warm.is_empty() {
            warm = Vector::gather(|lane| {
                self.warm.get(group.index(lane)).map_or(Vector::ZERO, |warm| warm.normal)
            });
        }
        let mut witness = Witness::new();
        let mut nearest = Gjk::new();
        contact::separate(
            &frame,
            &probe,
            self.max_distance,
            warm,
            lanes,
            &mut nearest,
            &mut witness,
        );
        if nearest.near.any() {
            epa::expand(&frame, &probe, &nearest, self.scratch, &mut witness);
        }
        if !self.warm.is_empty() {
            let normal = witness.normal;
            group.write(witness.settled, self.warm, |lane| WarmStart { normal: normal.lane(lane) });
        }
        (
            witness.contacts(&frame),
            witness.settled,
            contact::is_within(&frame, &witness, self.max_distance),
        )
    }
}

impl<const D: usize, const VERTICES: usize, A: Support<D>, B: Support<D>, T, F, U> Query<D, A, B, T>
    for Touch<'_, D, VERTICES, F>
where
    F: Fn(&Posed<A, D>, &Posed<B, D>, Contact<D>) -> U,
    T: From<Result<Option<U>, QueryError>>,
{
    #[inline(never)]
    fn lanes<R: Lanes>(&mut self, group: &Group<'_, D, A, B>, answers: &mut [T]) -> u32 {
        let &(ref contacts, settled, within) = &self.contacts::<R, A, B>(group);
        group.write(settled & !within, answers, |_| Ok(None).into())
            | group.write(settled & within, answers, |lane| {
                let (a, b) = group.pair(lane);
                Ok(Some((self.finish)(a, b, contacts.lane(lane, true)))).into()
            })
    }
    fn one(&mut self, index: usize, a: &Posed<A, D>, b: &Posed<B, D>) -> T {
        let mut cold = WarmStart::COLD;
        let warm = self.warm.get_mut(index).unwrap_or(&mut cold);
        let scratch = self.scratch.first_mut().ok_or(QueryError::Undecided);
        let found = scratch.and_then(|scratch| scratch.contact(a, b, self.max_distance, warm));
        found.map(|contact| contact.map(|contact| (self.finish)(a, b, contact))).into()
    }
}

/// Holds the function from a pair's index to its motions.
pub(crate) struct Sweep<F, const VERTICES: usize>(pub F);

impl<'a, const D: usize, const VERTICES: usize, A: Support<D>, B: Support<D>, T, F>
    Query<D, A, B, T> for Sweep<F, VERTICES>
where
    F: Fn(usize) -> &'a [Motion<D>; 2],
    T: From<Result<Option<Impact<D>>, QueryError>>,
{
    #[inline(never)]
    fn lanes<R: Lanes>(&mut self, group: &Group<'_, D, A, B>, answers: &mut [T]) -> u32 {
        let motions = |lane: usize| self.0(group.index(lane));
        let gather = |side: usize| {
            (
                Vector::gather(|lane| motions(lane)[side].translation),
                Vector::<3, R>::gather(|lane| motions(lane)[side].turn),
            )
        };
        let ((a_translation, a_turn), (b_translation, b_turn)) = (gather(0), gather(1));
        let motion = b_translation - a_translation;
        let (a, b) = (&group.pack_a::<R>(), &group.pack_b());
        // Turning a ball about its centre changes nothing.
        let is_still = |turn: Vector<3, R>, outline: &Outline<D, R>| {
            turn.taxicab_length().equals(R::ZERO)
                | (outline.is(Core::Ball) & turn.dot(turn).finite())
        };
        let straight = group.lanes::<R>()
            & is_still(a_turn, &a.outline)
            & is_still(b_turn, &b.outline)
            & motion.is_finite();
        if straight.none() {
            return 0;
        }
        let (frame, probe, lanes) = group.difference(a, b);
        let slide = linear_cast::search(&frame, &probe, motion, R::ONE, lanes & straight);
        let contacts = sweep::touches(&frame, &slide, a_translation);
        let impact = |lane: usize| Impact {
            time: slide.time.lane(lane),
            contact: contacts.lane(lane, true),
            at_start: false,
        };
        group.write(slide.missed, answers, |_| Ok(None).into())
            | group.write(slide.hit, answers, |lane| Ok(Some(impact(lane))).into())
    }

    fn one(&mut self, index: usize, a: &Posed<A, D>, b: &Posed<B, D>) -> T {
        sweep::one::<D, VERTICES>(a, b, *self.0(index)).into()
    }
}

/// Takes each shape as a pair with itself, and looks only at the first.
pub(crate) struct Ground<'a, const D: usize> {
    pub given: &'a HalfSpace<D>,
    pub unit: HalfSpace<D>,
    pub max_distance: f32,
}

impl<const D: usize, S: Support<D>, T: From<Result<Option<Contact<D>>, QueryError>>>
    Query<D, S, S, T> for Ground<'_, D>
{
    #[inline(never)]
    fn lanes<R: Lanes>(&mut self, group: &Group<'_, D, S, S>, answers: &mut [T]) -> u32 {
        let (packed, pose) = (group.pack_a::<R>(), Pose::gather(|lane| &group.pair(lane).0.pose));
        let (contacts, valid, within) =
            self.unit.contacts(&packed, pose, self.max_distance, group.lanes::<R>());
        group.write(valid & !within, answers, |_| Ok(None).into())
            | group
                .write(valid & within, answers, |lane| Ok(Some(contacts.lane(lane, true))).into())
    }

    fn one(&mut self, _: usize, shape: &Posed<S, D>, _: &Posed<S, D>) -> T {
        self.given.contact(shape, self.max_distance).into()
    }
}
