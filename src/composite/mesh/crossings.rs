//! Every place where one ray passes through a mesh.

use super::{Mesh, MeshHit};
use crate::QueryError;
use crate::lanes::Block;
use crate::ray::Ray;
use crate::ray::normal::normal;
use crate::ray::perturbation::BorderHit;

impl<S: AsRef<[Block]>> Mesh<S> {
    /// Writes every crossing into `hits`, the closest first, and returns how many there are. If
    /// that is more than `hits` holds, it has the closest ones.
    ///
    /// A ray without end crosses a closed mesh an even number of times from outside, and an odd number from inside.
    /// One that meets edges or corners counts as moved aside by a vanishing step, into the first triangle that it
    /// meets so. The first crossing is always the [`closest_hit`](Self::closest_hit).
    pub fn all_hits(&self, ray: &Ray, hits: &mut [MeshHit]) -> Result<usize, QueryError> {
        self.all_hits_where(ray, hits, |_| true)
    }

    /// [`all_hits`](Self::all_hits) among the triangles whose hits a filter accepts. It may see a hit twice.
    pub fn all_hits_where(
        &self,
        ray: &Ray,
        hits: &mut [MeshHit],
        accept: impl Fn(&MeshHit) -> bool,
    ) -> Result<usize, QueryError> {
        ray.check()?;
        let mut count = 0;
        let mut keep = |hit: &MeshHit| {
            if let Some(vacant) = hits.get_mut(count) {
                *vacant = MeshHit::MISS;
            }
            count += 1;
            insert(hits.iter_mut().take(count), hit);
        };
        let mut first_on_border: Option<(MeshHit, BorderHit)> = None;
        self.each_hit(ray, &mut |hit, border| match border {
            _ if !accept(hit) => {}
            None => keep(hit),
            Some(_) if first_on_border.is_some_and(|(first, _)| first.precedes(hit)) => {}
            Some(border) => first_on_border = Some((*hit, border)),
        });
        if let Some((_, anchor)) = first_on_border {
            self.each_hit(ray, &mut |hit, border| {
                if border.is_some_and(|border| border.survives(ray, &anchor)) && accept(hit) {
                    keep(hit);
                }
            });
        }
        Ok(count)
    }

    /// Shows a valid ray's hit on each triangle, in no fixed order.
    fn each_hit(&self, ray: &Ray, visit: &mut dyn FnMut(&MeshHit, Option<BorderHit>)) {
        self.view().search(ray, ray.max, |hit, leaf, lane, _| {
            let corners = leaf.corners(lane);
            // A hit on a border was solved exactly, so its least weight is zero but for rounding.
            let is_near_border = hit.s.min(hit.t).min(1.0 - hit.s - hit.t) <= 2.0 * f32::EPSILON;
            let border = if is_near_border { BorderHit::new(ray, corners) } else { None };
            visit(&MeshHit::new(hit, leaf.index(lane), normal(corners)), border);
            false
        });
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
