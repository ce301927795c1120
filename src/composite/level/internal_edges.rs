//! Telling a surface's own normals from those of the edges where its pieces meet.
//!
//! A normal is a *ghost* if another piece, the *riser*, passes through the contact's point and rises along it: the way
//! out of the one piece then leads into the other.

use super::facet::Stance;
use super::near::{Near, along};
use super::visitor::Visitor;
use crate::convex::Contact;
use crate::lanes::Lanes;
use crate::math::{Aabb, Vector};

impl Near<'_> {
    /// The contact with the side that the piece has, and whether that is the piece's shortest way out.
    #[inline(never)]
    pub(super) fn sided_contact(
        &self,
        body: &Visitor,
        stance: &Stance,
        max_distance: f32,
    ) -> Option<(Contact, bool)> {
        self.sided(body, stance, self.contact(body, max_distance, stance.normal)?)
    }

    /// The same from the true contact.
    #[inline(never)]
    pub(super) fn sided(
        &self,
        body: &Visitor,
        stance: &Stance,
        contact: Contact,
    ) -> Option<(Contact, bool)> {
        if !self.lacks(contact.normal) {
            return Some((contact, true));
        } else if contact.distance >= -self.slop {
            return None;
        }
        // The way out at the back is closed, which leaves the front, and the nearest rim.
        let aside = contact.normal.rejected_from(stance.normal).normalized();
        let distance = body.lowest(aside).dot(aside) - self.top(aside);
        let is_rim = aside != Vector::ZERO && distance > stance.gap;
        let (normal, distance) =
            if is_rim { (aside, distance) } else { (stance.normal, stance.gap) };
        Some((along(normal, contact.point_a, distance), false))
    }

    /// Returns a contact's riser, unless a normal that has none is as good, which the contact then takes.
    ///
    /// `riser` finds one with its [`ascent`](Self::ascent).
    #[inline(never)]
    pub(super) fn judge<'a>(
        &self,
        body: &Visitor,
        stance: &Stance,
        contact: &mut Contact,
        riser: &dyn Fn(&Contact) -> Option<(Near<'a>, Vector)>,
    ) -> Option<Near<'a>> {
        let (mut trial, mut first) = (*contact, None);
        // A corner of the surface is left by turning away from at most three pieces.
        for _ in 0..4 {
            // At a rim the true normal is kept, unless it is within half a degree of the face's.
            let is_alike = first.is_some() || contact.normal.dot(stance.normal) > 0.999_96;
            let is_face =
                contact.distance - stance.gap <= self.slop * if is_alike { 1.0 } else { 0.25 };
            let found = if is_face { None } else { riser(&trial) };
            let Some((other, ascent)) = found else {
                let (normal, distance) = if is_face {
                    (stance.normal, stance.gap)
                } else {
                    (trial.normal, trial.distance)
                };
                *contact = Contact {
                    converged: contact.converged,
                    ..along(normal, contact.point_a, distance)
                };
                return None;
            };
            first = first.or(Some(other));
            if contact.distance - stance.gap > self.slop {
                trial.normal = trial.normal.rejected_from(ascent).normalized();
                trial.distance =
                    body.lowest(trial.normal).dot(trial.normal) - self.top(trial.normal);
                if trial.normal.dot(contact.normal) < 0.5
                    || trial.distance < contact.distance - self.slop
                {
                    break;
                }
            }
        }
        first
    }

    /// A box that every riser of a contact of this piece reaches into.
    #[inline(always)]
    pub(super) fn spot(&self, contact: &Contact) -> Aabb {
        Aabb { min: contact.point_a, max: contact.point_a }.grown(2.0 * self.slop)
    }

    /// If this is a riser of another piece's contact, its steepest way up from there.
    #[inline(always)]
    pub(super) fn ascent(&self, other: &Near, body: &Visitor, contact: &Contact) -> Option<Vector> {
        let slop = other.slop.larger(self.slop);
        if self.is_far_from(contact.point_a, 2.0 * slop) || self.name == other.name {
            None
        } else {
            self.climb(body, contact, slop)
        }
    }

    #[inline(never)]
    fn climb(
        &self,
        body: &Visitor,
        &Contact { point_a: point, normal, .. }: &Contact,
        slop: f32,
    ) -> Option<Vector> {
        let step =
            |direction: Vector| self.nearest(point + direction * (0.5 * body.size())) - point;
        // Where slivers lie side by side, one that is this far off shows the rise that each is too narrow for.
        let least = slop / 16.0;
        if self.top(normal) <= point.dot(normal) + least
            || step(Vector::ZERO).max_norm() > 2.0 * slop
        {
            return None;
        }
        // The first step finds the way up, and the second follows it, however gentle it is.
        let ascent = step(step(normal).normalized());
        let rises = ascent.dot(normal) > least + slop * (2.0 * ascent.max_norm() / body.size());
        // A solid that the point is well inside only overlaps the other piece, and makes no seam with it.
        (rises && !self.engulfs(point, 2.0 * slop)).then_some(ascent)
    }
}
