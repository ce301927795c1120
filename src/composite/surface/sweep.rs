//! A moving shape against a mesh.

use core::ops::ControlFlow::Continue;

use super::facet::Facet;
use super::internal_edges::along;
use super::visitor::{GROUP, Pending, Visitor};
use crate::composite::MeshRef;
use crate::convex::{Contact, Impact, Motion};
use crate::lanes::{Backend, Lanes};
use crate::math::{Aabb, Vector};
use crate::ray::Ray;
use crate::shape::{Outline, Posed, Support};
use crate::{Batch, QueryError};

/// Where a moving shape first touches a mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct MeshImpact {
    /// The time and the contact, with the mesh as a.
    pub impact: Impact,
    /// The triangle that the contact's point is on, by its position among those that the mesh was built from.
    pub triangle: u32,
}

impl MeshImpact {
    fn precedes(&self, other: Option<Self>) -> bool {
        let order = |found: &Self| (found.impact.order(), found.triangle);
        other.is_none_or(|other| order(self) < order(&other))
    }
}

impl Impact {
    /// What sorts impacts: the earliest first, and then the deepest.
    pub(crate) fn order(&self) -> (f32, f32) {
        (self.time, self.contact.distance)
    }
}

impl Motion {
    /// The path of a box that holds a shape throughout the motion, and the box's half extents. `bounds` holds
    /// the shape at its start, at `position`.
    pub(crate) fn path(&self, position: Vector, bounds: Aabb, outline: &Outline) -> (Ray, Vector) {
        let mut bounds = bounds;
        if self.turns() {
            let ball =
                Aabb { min: position, max: position }.grown(outline.swing() + outline.radius);
            let near = bounds.grown(self.turn.length() * outline.swing());
            bounds = Aabb { min: near.min.larger(ball.min), max: near.max.lesser(ball.max) };
        }
        (Ray::new(bounds.center(), self.translation).within(0.0, 1.0), bounds.half_extents())
    }
}

impl<B: Backend> Batch<B> {
    /// [`mesh_sweep`](Self::mesh_sweep), which need not look past the time `until`.
    #[inline(never)]
    pub(crate) fn mesh_sweep_until(
        self,
        mesh: &Posed<MeshRef>,
        shape: &Posed<impl Support>,
        motion: Motion,
        until: f32,
        accept: &dyn Fn(&MeshImpact) -> bool,
    ) -> Result<Option<MeshImpact>, QueryError> {
        let visitor = Visitor::new(mesh, shape)?;
        let own = |vector| visitor.world_axes.apply_inverse(vector);
        let motion = Motion { translation: own(motion.translation), turn: own(motion.turn) };
        if !motion.is_valid() {
            return Err(QueryError::BadPlacement);
        } else if visitor.mesh.is_empty() {
            return Ok(None);
        }
        let (mut ray, half_extents) = motion.path(Vector::ZERO, visitor.bounds(), &visitor.outline);
        ray.origin += visitor.origin;
        // Every triangle that could tie is asked, so that the order of visits does not matter.
        let Aabb { min, max } = visitor.mesh.bounds();
        let padding = visitor
            .slop((min - visitor.origin).max_norm().larger((max - visitor.origin).max_norm()));

        let mut search = Search {
            visitor: &visitor,
            motion,
            accept,
            until,
            first: Ok(None),
            is_held: false,
            spare: None,
        };
        let mut pending = Pending::new();
        visitor.mesh.along::<()>(
            &ray,
            half_extents + Vector([padding; 3]),
            |index, triangle| {
                let facet = visitor.facet(index, triangle);
                // Turning pairs gain nothing from waiting.
                if !search.settle_by_plane(&facet) && (pending.fill(&facet) || motion.turns()) {
                    search.ask(self, &mut pending);
                }
                Continue(search.until)
            },
        )?;
        if pending.len() > 0 {
            search.ask(self, &mut pending);
        }
        if let Some(spare) = search.spare.filter(|_| !search.is_held) {
            search.keep(spare);
        }
        search.first
    }
}

struct Search<'a, S> {
    visitor: &'a Visitor<'a, S>,
    motion: Motion,
    accept: &'a dyn Fn(&MeshImpact) -> bool,
    until: f32,
    first: Result<Option<MeshImpact>, QueryError>,
    /// Whether some triangle has a real contact at the start, be it accepted or not.
    is_held: bool,
    /// The deepest uncorrected overlap, which is reported if all others were rejected as internal edges.
    spare: Option<MeshImpact>,
}

impl<S: Support> Search<'_, S> {
    /// Settles a triangle whose plane is not reached in time, or that the shape's lowest point lands on.
    #[inline]
    fn settle_by_plane(&mut self, facet: &Facet) -> bool {
        let (lowest, gap) = self.visitor.lowest(facet);
        let closing = -self.motion.translation.dot(facet.normal);
        let dipping = self.motion.turn.cross(facet.normal).length() * self.visitor.outline.swing();
        if gap - (closing + dipping).larger(0.0) * self.until > facet.slop {
            return true;
        } else if self.motion.turns() || gap <= facet.slop || gap > closing {
            return false;
        }
        let time = gap / closing;
        let landing = lowest + self.motion.translation * time;
        let lands = facet.is_under(landing, 0.0);
        if lands {
            self.offer(
                facet,
                Impact { time, contact: along(facet.normal, landing, 0.0), at_start: false },
            );
        }
        lands
    }

    #[inline(never)]
    fn ask<B: Backend>(&mut self, batch: Batch<B>, pending: &mut Pending) {
        let mut answers = [Ok(None); GROUP];
        let answers = answers.get_mut(..pending.len()).unwrap_or_default();

        let _ = batch.triangle_sweeps(&pending.against(&self.visitor.shape), self.motion, answers);
        // The earliest goes first, since it spares the later ones their seam tests.
        let time = |answer: &Result<Option<Impact>, _>| {
            answer.ok().flatten().map_or(2.0, |found| found.time)
        };
        let earliest = answers.iter().map(time).fold(2.0, f32::lesser);
        let in_turn = |is_first| {
            pending
                .facets()
                .zip(&*answers)
                .filter(move |(_, answer)| (time(answer) == earliest) == is_first)
        };
        for (facet, answer) in in_turn(true).chain(in_turn(false)) {
            match *answer {
                Ok(Some(impact)) => self.offer(&facet, impact),
                Ok(None) => {}
                Err(error) => self.first = Err(error),
            }
        }
        pending.clear();
    }

    #[inline(never)]
    fn offer(&mut self, facet: &Facet, mut impact: Impact) {
        if impact.time > self.until {
            return;
        }
        let mut triangle = facet.index;
        // A sweep that a cap stopped has not reached the triangle, and there is no seam to judge.
        if impact.at_start || impact.contact.converged {
            let Some(corrected) = self.corrected(facet, &impact) else {
                let hidden = MeshImpact { impact, triangle };
                if impact.contact.distance < -facet.slop && hidden.precedes(self.spare) {
                    self.spare = Some(hidden);
                }
                return;
            };
            (impact.contact, triangle) = corrected;
        }
        self.is_held |= impact.at_start;
        self.keep(MeshImpact { impact, triangle });
    }

    fn keep(&mut self, mut found: MeshImpact) {
        found.impact.contact = self.visitor.to_world(&found.impact.contact);
        if let Ok(first) = &mut self.first
            && found.precedes(*first)
            && (self.accept)(&found)
        {
            (*first, self.until) = (Some(found), found.impact.time);
        }
    }

    /// An impact's contact with the surface's own normal and its triangle, or `None` if it is hidden.
    fn corrected(&self, facet: &Facet, impact: &Impact) -> Option<(Contact, u32)> {
        let (visitor, contact) = (self.visitor, &impact.contact);
        let center =
            self.motion.apply(visitor.shape.pose, impact.time).apply(visitor.outline.inner);
        if visitor.is_buried(facet, center, contact.point_a) {
            return None;
        }
        let normal = match visitor.real_normal(facet, contact) {
            Some(normal) => normal,
            None if !facet.has_area() => return None,
            None => {
                if impact.at_start
                    && contact.distance < 0.0
                    && !visitor.grazes_rim(facet, contact)
                    && let Some(sunk) = visitor.sunk(facet, contact.point_a)
                {
                    return (!visitor.came_from_aside(facet, &sunk.0)).then_some(sunk);
                }
                facet.facing(center - contact.point_a).normal
            }
        };
        let turned = along(normal, contact.point_a, contact.distance);
        Some((Contact { converged: contact.converged, ..turned }, facet.index))
    }
}
