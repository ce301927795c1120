//! One ray against a mesh.

use core::ops::ControlFlow::{self, Break, Continue};

use super::{Mesh, MeshHit, ROWS};
use crate::QueryError;
use crate::lanes::{Block, Register, set_bits};
use crate::math::Vector;
use crate::ray::cramer::Shear;
use crate::ray::patch::Border;
use crate::ray::{Ray, exact};
use crate::scene::tree::layout::View;
use crate::scene::tree::probe::Probe;

/// What a search does with a hit.
pub(super) enum Verdict {
    /// Look for more.
    Pass,
    /// Look only for hits that come before it.
    Keep,
    Stop,
}

impl<S: AsRef<[Block]>> Mesh<S> {
    /// The hit with the least `d`; of several, the one on the lowest triangle.
    pub fn closest_hit(&self, ray: &Ray) -> Result<Option<MeshHit>, QueryError> {
        self.closest_hit_where(ray, |_| true)
    }

    /// The closest of the hits that a filter accepts. The filter sees hits in no fixed order.
    ///
    /// To skip back faces: `|hit| hit.normal.dot(ray.direction) < 0.0`.
    pub fn closest_hit_where(
        &self,
        ray: &Ray,
        accept: impl Fn(&MeshHit) -> bool,
    ) -> Result<Option<MeshHit>, QueryError> {
        ray.check()?;
        let mut closest = MeshHit::MISS;
        self.view().search(ray, |hit, _| {
            if !accept(hit) {
                return Verdict::Pass;
            }
            closest = *hit;
            Verdict::Keep
        });
        closest.get()
    }

    /// Whether the ray meets any triangle.
    pub fn any_hit(&self, ray: &Ray) -> Result<bool, QueryError> {
        self.any_hit_where(ray, |_| true)
    }

    /// Whether there is a hit that a filter accepts.
    pub fn any_hit_where(
        &self,
        ray: &Ray,
        accept: impl Fn(&MeshHit) -> bool,
    ) -> Result<bool, QueryError> {
        ray.check()?;
        Ok(self
            .view()
            .search(ray, |hit, _| if accept(hit) { Verdict::Stop } else { Verdict::Pass }))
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
        view.search(ray, |hit, corners| {
            if accept(hit) && !view.is_repeated(ray, hit, corners, &accept) {
                if let Some(vacant) = hits.get_mut(count) {
                    *vacant = MeshHit::MISS;
                }
                count += 1;
                insert(hits.iter_mut().take(count), hit);
            }
            Verdict::Pass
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
    /// Shows a valid ray's hits, with their triangles' corners, to a judge. Returns whether it stopped.
    #[inline(always)]
    pub(super) fn search(
        &self,
        ray: &Ray,
        mut judge: impl FnMut(&MeshHit, &[Vector; 3]) -> Verdict,
    ) -> bool {
        if !ray.has_length() {
            return false;
        }
        let (shear, mut rival) = (Shear::new(ray), MeshHit::MISS);
        let mut probe = Probe::new(ray, Vector::ZERO, &self.bounds);
        let flow: ControlFlow<()> = self.walk::<Register, _>(
            &mut probe,
            #[inline(always)]
            |leaf, _, probe| {
                for lane in set_bits(leaf.candidates::<Register>(&shear, probe.reach).into()) {
                    let Some(hit) = leaf.hit_before(lane, ray, &shear, &rival) else { continue };
                    match judge(&hit, &leaf.corners(lane)) {
                        Verdict::Pass => {}
                        Verdict::Keep => {
                            rival = hit;
                            probe.shorten(hit.d);
                        }
                        Verdict::Stop => return Break(()),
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
            && self.search(&same_point, |other, corners| {
                let is_first = other.triangle < hit.triangle && on_border(other, corners);
                if is_first && accept(other) { Verdict::Stop } else { Verdict::Pass }
            })
    }
}
