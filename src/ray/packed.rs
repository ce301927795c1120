//! A ray and a patch in each lane.

use core::marker::PhantomData;

use super::cramer::Shear;
use super::{Hit, Patch, Ray, exact};
use crate::lanes::{Lanes, Mask};
use crate::math::Vector;

/// A patch for each lane, for callers who keep their data so.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Packed<P, R> {
    /// A triangle's corners, or the origin, `u` and `v` of the other patches.
    pub points: [Vector<3, R>; 3],
    kind: PhantomData<P>,
}

impl<P: Patch, R: Lanes> Packed<P, R> {
    /// Patches from their [`points`](Self::points).
    #[inline(always)]
    pub fn new(points: [Vector<3, R>; 3]) -> Self {
        Self { points, kind: PhantomData }
    }

    /// The same patch in every lane.
    #[inline(always)]
    pub fn splat(patch: &P) -> Self {
        let [a, b, c] = patch.points();
        Self::new([Vector::splat(a), Vector::splat(b), Vector::splat(c)])
    }

    /// A patch for each lane, from its index.
    #[inline(always)]
    pub fn gather<'a>(patch: impl Fn(usize) -> &'a P) -> Self
    where
        P: 'a,
    {
        // Each row is four neighbouring values of the nine, so that it is one load.
        let rows = helper!(|first: usize| {
            R::from_rows(inline!(|lane| {
                let points = patch(lane).points();
                let value = |at: usize| points[at / 3 % 3][at % 3];
                [value(first), value(first + 1), value(first + 2), value(first + 3)]
            }))
        });
        let ([a, b, c, d], [e, f, g, h], [.., i]) = (rows(0), rows(4), rows(5));
        Self::new([Vector([a, b, c]), Vector([d, e, f]), Vector([g, h, i])])
    }
}

impl<R: Lanes> Ray<3, R> {
    /// [`Ray::hit`] in each lane, with misses and errors as [`Hit::get`] reads them.
    #[inline(always)]
    pub fn hit_packed<P: Patch>(&self, patches: &Packed<P, R>) -> Hit<R> {
        self.hit_lanes(&Shear::new(self), patches, !self.is_valid(), Mask::uniform(true))
    }

    /// The hits in the `wanted` lanes; the others hold anything. `bad` must have the wanted rays that are not valid.
    #[inline(always)]
    pub(crate) fn hit_lanes<P: Patch>(
        &self,
        shear: &Shear<R>,
        patches: &Packed<P, R>,
        bad: R::Mask,
        wanted: R::Mask,
    ) -> Hit<R> {
        let solution = shear.solve::<P>(shear.turn(patches.points));
        let (is_hit, found, miss) = (solution.is_hit, solution.hit, Hit::<R>::default());
        let mut hits = Hit {
            d: R::select(is_hit, found.d, miss.d),
            s: R::select(is_hit, found.s, miss.s),
            t: R::select(is_hit, found.t, miss.t),
        };
        let open = (solution.is_open | bad) & wanted;
        if open.any() {
            hits = settle(*self, *patches, open, hits);
        }
        hits
    }
}

/// Answers the lanes that `f32` left open. The arguments are copies, so that the caller's stay in registers.
#[cold]
#[inline(always)]
fn settle<P: Patch, R: Lanes>(
    rays: Ray<3, R>,
    patches: Packed<P, R>,
    open: R::Mask,
    mut hits: Hit<R>,
) -> Hit<R> {
    outlined!(R, {
        for lane in open.indices() {
            let (ray, points) =
                (rays.lane(lane), patches.points.each_ref().map(|point| point.lane(lane)));
            let hit =
                if ray.is_valid() { exact::solve(&ray, &points, P::BORDER) } else { Hit::BAD_RAY };
            hits.d.set_lane(lane, hit.d);
            hits.s.set_lane(lane, hit.s);
            hits.t.set_lane(lane, hit.t);
        }
        hits
    })
}
