//! One ray against a mesh.

use core::ops::ControlFlow::{Break, Continue};

use super::goal::{Filter, Goal, Unfiltered};
use super::hit::normal;
use super::{Mesh, MeshHit, ROWS};
use crate::QueryError;
use crate::lanes::{Block, Register, set_bits};
use crate::math::Vector;
use crate::ray::cramer::Shear;
use crate::ray::patch::Border;
use crate::ray::probe::{LOOSE, Probe};
use crate::ray::{Hit, Outcome, Ray, exact};
use crate::scene::tree::layout::{Leaf, View};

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
        self.closest_hit_before(ray, ray.max, accept)
    }

    /// The same, except that a hit past `end` may be overlooked. A shorter range would not do: it is
    /// judged exactly, and so would lose a hit whose `d` only rounds to `end`.
    #[inline]
    pub(crate) fn closest_hit_before(
        &self,
        ray: &Ray,
        end: f32,
        accept: impl Fn(&MeshHit) -> bool,
    ) -> Result<Option<MeshHit>, QueryError> {
        self.view().answer::<MeshHit, _>(ray, end, 0, &|_, hit: &MeshHit| accept(hit)).get()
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
        self.view().answer::<Outcome, _>(ray, ray.max, 0, &|_, hit: &MeshHit| accept(hit)).get()
    }

    /// Writes every crossing into `hits`, the closest first, and returns how many there are. If
    /// that is more than `hits` holds, it has the closest ones.
    ///
    /// A ray through an edge or a corner that triangles share crosses once, on the lowest of them.
    pub fn all_hits(&self, ray: &Ray, hits: &mut [MeshHit]) -> Result<usize, QueryError> {
        self.all_hits_where(ray, hits, |_| true)
    }

    /// [`all_hits`](Self::all_hits) among those that a filter accepts. It may see a hit twice.
    pub fn all_hits_where(
        &self,
        ray: &Ray,
        hits: &mut [MeshHit],
        accept: impl Fn(&MeshHit) -> bool,
    ) -> Result<usize, QueryError> {
        ray.check()?;
        let (view, mut count) = (self.view(), 0);
        view.search(ray, ray.max, |hit, leaf, lane, _| {
            let corners = leaf.corners(lane);
            let hit = MeshHit::new(hit, leaf.index(lane), normal(corners));
            if accept(&hit) && !view.is_repeated(ray, &hit, &corners, &accept) {
                if let Some(vacant) = hits.get_mut(count) {
                    *vacant = MeshHit::MISS;
                }
                count += 1;
                insert(hits.iter_mut().take(count), &hit);
            }
            false
        });
        Ok(count)
    }
}

/// Puts a hit among sorted ones, and drops whichever then comes last.
fn insert<'a>(sorted: impl DoubleEndedIterator<Item = &'a mut MeshHit>, hit: &MeshHit) {
    let mut behind = None;
    for place in sorted.rev().take_while(|place| hit.precedes(place)) {
        let moved = core::mem::replace(place, *hit);
        if let Some(behind) = behind.replace(place) {
            *behind = moved;
        }
    }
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
            #[inline(always)]
            |hit, leaf, lane, probe| {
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
            },
        );
        answer
    }

    /// Shows a valid ray's hits, at least those up to `end`, with their leaves and lanes, until `is_enough`.
    /// Returns whether it was.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn search(
        &self,
        ray: &Ray,
        end: f32,
        mut is_enough: impl FnMut(Hit, &Leaf<ROWS>, usize, &mut Probe) -> bool,
    ) -> bool {
        if !ray.has_length() {
            return false;
        }
        let shear = Shear::new(ray);
        let mut probe = Probe::new(&ray.within(ray.min, end), Vector::ZERO, &self.bounds);
        let flow = self.walk::<Register, (), LOOSE>(
            &mut probe,
            #[inline(always)]
            |leaf, _, probe| {
                for lane in set_bits(
                    leaf.candidates::<Register>(shear.sight, shear.depth_axis(0), probe.reach)
                        .into(),
                ) {
                    let hit = leaf.hit(lane, ray, &shear);
                    if hit.is_hit() && is_enough(hit, &leaf, lane, probe) {
                        return Break(());
                    }
                }
                Continue(())
            },
        );
        flow.is_break()
    }

    /// Whether a hit is on a border, at a point where the border of a lower triangle is hit too.
    fn is_repeated(
        &self,
        ray: &Ray,
        hit: &MeshHit,
        corners: &[Vector; 3],
        accept: impl Fn(&MeshHit) -> bool,
    ) -> bool {
        let on_border = |hit: &MeshHit, corners: &[Vector; 3]| {
            let least_weight = hit.s.min(hit.t).min(1.0 - hit.s - hit.t);
            least_weight <= 2.0 * f32::EPSILON
                && exact::solve(ray, corners, Border::Triangle).on_border
        };
        // Hits on a border are solved exactly, so those at one point differ by one rounding at most.
        let same_point = ray.within(hit.d.next_down().max(ray.min), hit.d.next_up().min(ray.max));
        on_border(hit, corners)
            && self.search(&same_point, same_point.max, |other, leaf, lane, _| {
                let corners = leaf.corners(lane);
                let other = MeshHit::new(other, leaf.index(lane), normal(corners));
                other.triangle < hit.triangle && on_border(&other, &corners) && accept(&other)
            })
    }
}
