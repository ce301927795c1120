//! One ray against a mesh.

use core::ops::ControlFlow::{Break, Continue};

use super::goal::{Filter, Goal, Unfiltered};
use super::{Mesh, MeshHit, ROWS};
use crate::QueryError;
use crate::lanes::{Batch, Best, Block, Lanes, set_bits};
use crate::math::Vector;
use crate::ray::cramer::Shear;
use crate::ray::normal::normal;
use crate::ray::probe::{LOOSE, Probe};
use crate::ray::{Hit, Outcome, Ray};
use crate::tree::layout::{Leaf, View};

impl<S: AsRef<[Block]>> Mesh<S> {
    /// The hit with the least `d`; of several, the one on the lowest triangle.
    pub fn closest_hit(&self, ray: &Ray) -> Result<Option<MeshHit>, QueryError> {
        self.view().answer::<MeshHit, _>(ray, ray.max, 0, &Unfiltered).get()
    }

    /// The closest of the hits that a filter accepts. The filter sees hits in no fixed order.
    ///
    /// To skip back faces: `|hit| hit.normal.dot(ray.direction) < 0.0`.
    pub fn closest_hit_where(
        &self,
        ray: &Ray,
        accept: impl Fn(&MeshHit) -> bool,
    ) -> Result<Option<MeshHit>, QueryError> {
        self.closest_hit_before(ray, ray.max, &accept)
    }

    /// The same, except that a hit past `end` may be overlooked. A shorter range would not do: it is
    /// judged exactly, and so would lose a hit whose `d` only rounds to `end`.
    #[inline]
    pub(crate) fn closest_hit_before(
        &self,
        ray: &Ray,
        end: f32,
        accept: &dyn Fn(&MeshHit) -> bool,
    ) -> Result<Option<MeshHit>, QueryError> {
        self.view().answer::<MeshHit, _>(ray, end, 0, &filter(accept)).get()
    }

    /// Whether the ray meets any triangle.
    pub fn any_hit(&self, ray: &Ray) -> Result<bool, QueryError> {
        self.view().answer::<Outcome, _>(ray, ray.max, 0, &Unfiltered).get()
    }

    /// Whether there is a hit that a filter accepts.
    pub fn any_hit_where(
        &self,
        ray: &Ray,
        accept: impl Fn(&MeshHit) -> bool,
    ) -> Result<bool, QueryError> {
        self.view().answer::<Outcome, _>(ray, ray.max, 0, &filter(&accept)).get()
    }
}

/// One type for every caller's filter, so that the search is compiled once.
#[inline(always)]
fn filter(accept: &dyn Fn(&MeshHit) -> bool) -> impl Filter {
    move |_, hit: &MeshHit| accept(hit)
}

impl View<'_, ROWS> {
    /// One ray's answer, sought up to `end`. The filter is given `index`.
    pub(super) fn answer<G: Goal, F: Filter>(
        &self,
        ray: &Ray,
        end: f32,
        index: usize,
        filter: &F,
    ) -> G {
        if !ray.is_valid() {
            return G::BAD_RAY;
        }
        let mut answer = G::MISS;
        self.search(
            ray,
            end,
            inline!(|hit, leaf, lane, probe| {
                let mut hit = MeshHit::new(hit, leaf.index(lane), Vector::ZERO);
                if answer.wants(&hit) {
                    if !(G::STOPS_AT_ANY && F::ACCEPTS_ALL) {
                        hit.normal = normal(leaf.corners(lane));
                    }
                    if filter.accepts(index, &hit) {
                        answer.keep(hit);
                    }
                }
                probe.shorten(answer.limit());
                answer.is_final()
            }),
        );
        answer
    }

    /// Shows a valid ray's hits, at least those up to `end`, with their leaves and lanes, until `is_enough`.
    /// Returns whether it was.
    #[inline(always)]
    pub(super) fn search(
        &self,
        ray: &Ray,
        end: f32,
        is_enough: impl FnMut(Hit, &Leaf<ROWS>, usize, &mut Probe) -> bool,
    ) -> bool {
        dispatch!(Best, |lanes| self.search_in(lanes, ray, end, is_enough))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn search_in<R: Lanes>(
        &self,
        _: Batch<R>,
        ray: &Ray,
        end: f32,
        mut is_enough: impl FnMut(Hit, &Leaf<ROWS>, usize, &mut Probe) -> bool,
    ) -> bool {
        if !ray.has_length() {
            return false;
        }
        let shear = Shear::new(ray);
        let mut probe = Probe::new(&ray.within(ray.min, end), Vector::ZERO, &self.bounds);
        let flow = self.walk::<R::Register, (), LOOSE>(
            &mut probe,
            inline!(|leaf, _, probe| {
                for lane in set_bits(
                    leaf.candidates::<R::Register>(shear.sight, shear.depth_axis(0), probe.reach)
                        .into(),
                ) {
                    let hit = leaf.hit(lane, ray, &shear);
                    if hit.is_hit() && is_enough(hit, &leaf, lane, probe) {
                        return Break(());
                    }
                }
                Continue(())
            }),
        );
        flow.is_break()
    }
}
