//! One piece in a visitor's frame, and the questions that it is asked alone.

use super::facet::{Facet, Stance};
use super::visitor::Visitor;
use crate::convex::{Contact, Impact, Motion, lowered};
use crate::math::{Pose, Vector};
use crate::shape::{Collider, Posed, Support, Triangle};

/// In place of a piece's number, for an item that is one convex shape.
pub(crate) const WHOLE: u32 = u32::MAX;

/// Which piece of which item.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) struct Name {
    pub item: u32,
    pub piece: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Form<'a> {
    Facet(Facet),
    Solid(Solid<'a>),
}

#[derive(Clone, Copy)]
pub(super) struct Solid<'a> {
    pub posed: Posed<&'a dyn Support>,
    /// Its rounding, and the radius of a ball about its position that holds it.
    pub radius: f32,
    pub reach: f32,
}

impl Solid<'_> {
    #[inline(never)]
    fn top(&self, direction: Vector) -> f32 {
        let Posed { pose, shape } = self.posed;
        let own = pose.rotation.matrix().apply_inverse(direction);
        shape.support(own).dot(own) + self.radius + pose.position.dot(direction)
    }
}

/// A piece that may be near a visitor.
#[derive(Clone, Copy)]
pub(crate) struct Near<'a> {
    pub(super) name: Name,
    /// Nearer than this, two places are one.
    pub(super) slop: f32,
    pub(super) form: Form<'a>,
}

/// A contact with its point on the piece.
#[inline(always)]
pub(super) fn along(normal: Vector, point_a: Vector, distance: f32) -> Contact {
    Contact { distance, normal, point_a, point_b: point_a + normal * distance, converged: true }
}

impl Stance {
    /// The contact with the plane.
    #[inline(always)]
    pub fn contact(&self) -> Contact {
        along(self.normal, self.lowest - self.normal * self.gap, self.gap)
    }
}

impl Near<'_> {
    #[inline(always)]
    pub(super) fn facet(&self) -> Option<&Facet> {
        match &self.form {
            Form::Facet(facet) => Some(facet),
            Form::Solid(_) => None,
        }
    }

    #[inline(never)]
    pub(super) fn stance(&self, body: &Visitor) -> Stance {
        let none = Stance { normal: Vector::ZERO, lowest: body.center, gap: f32::NEG_INFINITY };
        self.facet().map_or(none, |facet| facet.stance(body))
    }

    /// Whether the piece has one side, and the body's centre is on the other.
    #[inline(always)]
    pub(super) fn faces_away(&self, body: &Visitor) -> bool {
        self.facet().is_some_and(|facet| facet.is_one_sided && facet.is_behind(body.center))
    }

    /// Whether a push along a normal would come from the side that the piece lacks.
    #[inline(always)]
    pub(super) fn lacks(&self, normal: Vector) -> bool {
        self.facet().is_some_and(|facet| facet.is_one_sided && facet.front.dot(normal) < -1e-3)
    }

    /// Whether an impact is on a side that the piece has.
    #[inline(always)]
    pub(super) fn is_felt(&self, body: &Visitor, impact: &Impact) -> bool {
        impact.at_start || !(self.faces_away(body) || self.lacks(impact.contact.normal))
    }

    /// See [`Facet::is_pierced`].
    #[inline(never)]
    pub(super) fn is_pierced(&self, body: &Visitor, stance: &Stance, margin: f32) -> bool {
        self.facet().is_some_and(|facet| facet.is_pierced(body, stance, margin))
    }

    /// Whether a point is sure to be farther than `distance` from the piece, by a quick test.
    #[inline(always)]
    pub(super) fn is_far_from(&self, point: Vector, distance: f32) -> bool {
        match &self.form {
            Form::Facet(facet) => facet.front.dot(point - facet.corners[0]).abs() > distance,
            Form::Solid(solid) => {
                (point - solid.posed.pose.position).length() > solid.reach + distance
            }
        }
    }

    /// The normal of the face that a solid turns most nearly in a direction, if it has one.
    #[inline(never)]
    pub(super) fn face_toward(&self, direction: Vector) -> Option<Vector> {
        let Form::Solid(Solid { posed: Posed { pose, shape }, .. }) = &self.form else {
            return None;
        };
        let axes = pose.rotation.matrix();
        let own = axes.apply_inverse(direction);
        Some(axes.apply(shape.face(own).normal_toward(own)?))
    }

    /// The greatest height along a unit vector.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn top(&self, direction: Vector) -> f32 {
        match &self.form {
            Form::Facet(facet) => facet.top(direction),
            Form::Solid(solid) => solid.top(direction),
        }
    }

    #[inline(always)]
    fn lowered<T: Default>(&self, query: impl Fn(&Collider<3>) -> T) -> T {
        let mut answer = T::default();
        self.lower(&mut |piece| answer = query(piece));
        answer
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn lower(&self, query: &mut dyn FnMut(&Collider<3>)) {
        let (own, triangle, solid);
        query(&match &self.form {
            Form::Facet(facet) => {
                own = Triangle { vertices: facet.corners }.at(Pose::IDENTITY);
                triangle = &own;
                Collider::new(&triangle)
            }
            Form::Solid(Solid { posed, .. }) => {
                solid = posed;
                Collider::new(&solid)
            }
        })
    }

    /// The true contact. The search starts from `guess`, a unit vector or zero.
    #[inline(never)]
    pub(super) fn contact(
        &self,
        body: &Visitor,
        max_distance: f32,
        guess: Vector,
    ) -> Option<Contact> {
        self.lowered(|piece| {
            body.noted(lowered::contact(piece, &body.collider(), max_distance, guess))
        })
    }

    /// The first touch. One at the start has no depth or normal.
    #[inline(never)]
    pub(super) fn first_touch(&self, body: &Visitor, motion: Motion) -> Option<Impact> {
        self.lowered(|piece| {
            body.noted(lowered::first_touch(piece, &body.collider(), &[Motion::NONE, motion]))
        })
    }

    #[inline(never)]
    pub(super) fn overlaps(&self, body: &Visitor) -> bool {
        self.lowered(|piece| body.noted(lowered::overlap(piece, &body.collider())))
    }

    /// Whether the piece is a solid that has a point about `depth` inside, or more.
    #[inline(never)]
    pub(super) fn engulfs(&self, point: Vector, depth: f32) -> bool {
        let corners = [[1.0, 1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [-1.0, -1.0, 1.0]];
        let is_inside = |corner: [f32; 3]| {
            let probe = point + Vector(corner) * (2.0 * depth);
            self.nearest(probe) == probe
        };
        self.facet().is_none() && corners.into_iter().all(is_inside)
    }

    /// The piece's nearest point to another, which is that point itself inside a solid.
    #[inline(never)]
    pub(super) fn nearest(&self, point: Vector) -> Vector {
        match &self.form {
            Form::Facet(facet) => facet.nearest(point),
            Form::Solid(solid) => lowered::nearest(&Collider::new(&&solid.posed), point),
        }
    }
}
