//! Each convex query for one pair a lane, beside the single query that takes the lanes it leaves.

use super::buckets::Indices;
use super::driver::{Group, Kernel};
use crate::convex::contact::{self, WarmStart};
use crate::convex::estimate::{self, Estimates, PenetrationEstimate};
use crate::convex::method::{Method, Query};
use crate::convex::solver::difference::in_own_frame;
use crate::convex::solver::gjk::Gjk;
use crate::convex::solver::mpr::{self, Until};
use crate::convex::solver::witness::{Contact, Witness};
use crate::convex::solver::{epa, linear_cast};
use crate::convex::{Impact, Motion, Scratch, distance, overlap, sweep};
use crate::lanes::{Batch, Lanes, Mask};
use crate::math::Vector;
use crate::shape::{Collider, HalfSpace, Kind, Proxy};
use crate::{Error, QueryError};

/// Writes the answers of the masked lanes.
#[inline(always)]
fn give<T>(all: &mut [Option<T>], lanes: impl Mask, found: impl Fn(usize) -> T) {
    for lane in lanes.indices() {
        if let Some(place) = all.get_mut(lane) {
            *place = Some(found(lane));
        }
    }
}

pub(super) struct Overlap<const COPIES_HULLS: bool>;

impl<const D: usize, const COPIES_HULLS: bool> Kernel<D> for Overlap<COPIES_HULLS> {
    type Found = bool;
    const QUERY: Query = Query::Overlap;
    const DEFERS: Option<(Method, Method)> = Some((Method::Mpr, Method::Mpr));
    const COPIES_HULLS: bool = COPIES_HULLS;

    #[inline(always)]
    fn lanes<R: Lanes>(&mut self, group: &Group<D, R>, found: &mut [bool]) -> R::Mask {
        let (pair, lanes) = group.difference();
        // The few lanes that need a search wait for a full group, unless that would load their hulls again.
        let defers =
            group.may_defer && !pair.a.kinds.present.or(pair.b.kinds.present).is(Kind::OTHER);
        let fewest = if defers { R::WIDTH as u32 / 2 } else { 0 };
        let (known, overlapping) = overlap::overlaps(group.method, &pair, lanes, fewest, false);
        // By way of floats, which the compiler packs into bytes at once.
        let signs = R::select(overlapping, R::ONE, R::ZERO);
        for (found, sign) in found.iter_mut().take(R::WIDTH).zip(signs.as_slice()) {
            *found = *sign > 0.0;
        }
        known
    }

    #[inline(always)]
    fn one(&mut self, _: usize, a: &Collider<D>, b: &Collider<D>) -> Result<bool, QueryError> {
        overlap::one(a, b)
    }
}

pub(super) struct Estimate;

impl<const D: usize> Kernel<D> for Estimate {
    type Found = Option<PenetrationEstimate<D>>;
    const QUERY: Query = Query::Estimate;
    const DEFERS: Option<(Method, Method)> = Some((Method::Mpr, Method::Mpr));

    #[inline(always)]
    fn lanes<R: Lanes>(&mut self, group: &Group<D, R>, found: &mut [Self::Found]) -> R::Mask {
        let (pair, lanes) = group.difference();
        // Where many are plainly apart, the rest are better off in a full group, even though they start again.
        let fewest = if group.may_defer { 3 * R::WIDTH as u32 / 4 } else { 0 };
        let portal = mpr::search(&pair, lanes, Until::Surface, fewest, false);
        if portal.overlapping.any() {
            let estimates = Estimates::new(&pair, &group.frame(), &portal);
            give(found, portal.overlapping, inline!(|lane| estimates.lane(lane)));
        }
        portal.apart | portal.overlapping
    }

    #[inline(always)]
    fn one(
        &mut self,
        _: usize,
        a: &Collider<D>,
        b: &Collider<D>,
    ) -> Result<Self::Found, QueryError> {
        estimate::one(a, b)
    }
}

pub(super) struct Distance;

impl<const D: usize> Kernel<D> for Distance {
    type Found = f32;
    const QUERY: Query = Query::Distance;
    const COPIES_HULLS: bool = true;

    #[inline(always)]
    fn lanes<R: Lanes>(&mut self, group: &Group<D, R>, found: &mut [f32]) -> R::Mask {
        let (pair, lanes) = group.difference();
        let (distances, known) = distance::distances(group.method, &pair, lanes);
        found
            .iter_mut()
            .zip(distances.as_slice())
            .for_each(inline!(|(found, distance)| *found = *distance));
        known
    }

    #[inline(always)]
    fn one(&mut self, _: usize, a: &Collider<D>, b: &Collider<D>) -> Result<f32, QueryError> {
        distance::one(a, b)
    }
}

pub(super) struct SignedDistance<'a, const D: usize, const VERTICES: usize> {
    pub max_distance: f32,
    /// Empty for a cold batch.
    pub warm: &'a mut [WarmStart<D>],
    pub scratch: &'a mut [Scratch<VERTICES>],
}

impl<'a, const D: usize, const VERTICES: usize> SignedDistance<'a, D, VERTICES> {
    #[inline(always)]
    pub fn new(
        max_distance: f32,
        warm: &'a mut [WarmStart<D>],
        scratch: &'a mut [Scratch<VERTICES>],
    ) -> Result<Self, Error> {
        Self::check(max_distance, scratch).map(|()| Self { max_distance, warm, scratch })
    }

    pub fn check(max_distance: f32, scratch: &[Scratch<VERTICES>]) -> Result<(), Error> {
        if scratch.is_empty() {
            return Err(Error::Capacity { needed: 1 });
        } else if max_distance.is_nan() {
            return Err(QueryError::BadPlacement.into());
        }
        Ok(())
    }

    #[inline(always)]
    fn warm_normals<R: Lanes>(&self, indices: Indices) -> Vector<D, R> {
        if self.warm.is_empty() {
            return Vector::ZERO;
        }
        Vector::gather(inline!(|lane| self
            .warm
            .get(indices.of(lane))
            .map_or(Vector::ZERO, |warm| warm.normal)))
    }
}

impl<const D: usize, const VERTICES: usize> Kernel<D> for SignedDistance<'_, D, VERTICES> {
    type Found = Option<Contact<D>>;
    const QUERY: Query = Query::Contact;
    const DEFERS: Option<(Method, Method)> = Some((Method::Meridian, Method::Gjk));

    #[inline(always)]
    fn lanes<R: Lanes>(&mut self, group: &Group<D, R>, found: &mut [Self::Found]) -> R::Mask {
        let (pair, lanes) = group.difference();
        let (mut witness, limit) = (Witness::new(), self.max_distance);
        in_own_frame::<R>(inline!(|| contact::by_formula(
            group.method,
            &pair,
            limit,
            lanes,
            &mut witness
        )));
        let open = lanes & !witness.settled;
        if open.any() && !group.may_defer {
            in_own_frame::<R>(inline!(|| {
                let mut gjk = Gjk::new();
                in_own_frame::<R>(inline!(|| {
                    let warm = self.warm_normals(group.indices);
                    contact::separate(&pair, limit, warm, open, &mut gjk, &mut witness);
                }));
                if gjk.near.any() {
                    in_own_frame::<R>(inline!(|| {
                        epa::expand(Batch::<R>::default(), &pair, &gjk, self.scratch, &mut witness);
                    }));
                }
            }));
        }
        for lane in witness.settled.indices().take(self.warm.len()) {
            if let Some(warm) = self.warm.get_mut(group.indices.of(lane)) {
                warm.normal = witness.normal.lane(lane);
            }
        }
        in_own_frame::<R>(inline!(|| {
            let (contacts, known) = (witness.contacts(&pair, &group.frame()), witness.settled);
            let within = known & contact::is_within(&pair, &witness, limit);
            give(found, within, inline!(|lane| contacts.lane(lane, true)));
        }));
        witness.settled
    }

    #[inline(always)]
    fn one(
        &mut self,
        index: usize,
        a: &Collider<D>,
        b: &Collider<D>,
    ) -> Result<Self::Found, QueryError> {
        let mut cold = WarmStart::COLD;
        let warm = self.warm.get_mut(index).unwrap_or(&mut cold);
        let scratch = self.scratch.first_mut().ok_or(QueryError::Undecided)?;
        contact::one(a, b, self.max_distance, warm, scratch)
    }
}

/// The motions of each pair, or of all if there is just one entry.
pub(super) struct Sweep<'a, const D: usize, const VERTICES: usize>(pub &'a [[Motion<D>; 2]]);

impl<const D: usize, const VERTICES: usize> Sweep<'_, D, VERTICES> {
    #[inline(always)]
    fn motions(&self, index: usize) -> &[Motion<D>; 2] {
        self.0.get(index).or(self.0.first()).unwrap_or(&[Motion::NONE; 2])
    }
}

impl<const D: usize, const VERTICES: usize> Kernel<D> for Sweep<'_, D, VERTICES> {
    type Found = Option<Impact<D>>;
    const QUERY: Query = Query::Sweep;

    #[inline(always)]
    fn lanes<R: Lanes>(&mut self, group: &Group<D, R>, found: &mut [Self::Found]) -> R::Mask {
        let motion = |lane: usize, side: usize| &self.motions(group.indices.of(lane))[side];
        let translation =
            helper!(|side: usize| Vector::gather(inline!(|lane| motion(lane, side).translation)));
        // Turning a ball about its centre changes nothing.
        let is_still = helper!(|side: usize, shape: &Proxy<D, R>| {
            let turn = Vector::<3, R>::gather(inline!(|lane| motion(lane, side).turn));
            turn.taxicab_length().equals(R::ZERO) | (shape.is(Kind::BALL) & turn.dot(turn).finite())
        });
        let (motion, [a, b]) = (translation(1) - translation(0), group.bodies);
        let straight =
            group.lanes & is_still(0, a.shapes) & is_still(1, b.shapes) & motion.is_finite();
        if straight.none() {
            return straight;
        }
        let (pair, lanes) = group.difference();
        let cast = linear_cast::search(
            group.method,
            &pair,
            (motion, &group.frame().axes),
            R::ONE,
            lanes & straight,
        );
        in_own_frame::<R>(inline!(|| {
            let contacts = sweep::touches(a.shapes, &group.frame(), &cast, translation(0));
            let impact = |lane| Impact::new(cast.time.lane(lane), contacts.lane(lane, true));
            give(found, cast.hit, impact);
        }));
        cast.missed | cast.hit
    }

    #[inline(always)]
    fn one(
        &mut self,
        index: usize,
        a: &Collider<D>,
        b: &Collider<D>,
    ) -> Result<Self::Found, QueryError> {
        sweep::one::<D, VERTICES>(a, b, self.motions(index))
    }
}

/// Takes each shape as a pair with a point, which it ignores.
pub(super) struct Ground<'a, const D: usize> {
    pub given: &'a HalfSpace<D>,
    pub unit: HalfSpace<D>,
    pub max_distance: f32,
}

impl<const D: usize> Kernel<D> for Ground<'_, D> {
    type Found = Option<Contact<D>>;
    /// It has one method for all, so that all groups but the last are full.
    const QUERY: Query = Query::Estimate;

    #[inline(always)]
    fn lanes<R: Lanes>(&mut self, group: &Group<D, R>, found: &mut [Self::Found]) -> R::Mask {
        let (contacts, valid, within) = self.unit.contacts(
            group.bodies[1].shapes.at(&group.bodies[1].poses()),
            self.max_distance,
            group.lanes,
        );
        give(found, valid & within, inline!(|lane| contacts.lane(lane, true)));
        valid
    }

    #[inline(always)]
    fn one(
        &mut self,
        _: usize,
        _: &Collider<D>,
        shape: &Collider<D>,
    ) -> Result<Self::Found, QueryError> {
        self.given.contact_with(shape, self.max_distance)
    }
}
