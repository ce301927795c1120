//! The plane of one real contact.

use super::facet::Facet;
use super::near::{Near, along};
use super::surroundings::{Entry, Surroundings};
use crate::convex::Contact;
use crate::lanes::Lanes;
use crate::math::Vector;

/// A plane that touches a piece, its owner, and has it behind it.
#[derive(Clone, Copy)]
pub(super) struct Tangent {
    pub normal: Vector,
    /// Its height along the normal.
    pub level: f32,
    /// The height of the body's lowest point over it.
    pub gap: f32,
    item: u32,
    slop: f32,
}

/// A real contact's tangent.
#[derive(Clone, Copy)]
pub(super) struct Plane<'a> {
    pub tangent: Tangent,
    pub owner: Near<'a>,
    /// Where the owner is nearest or deepest, and how far the body is from there.
    pub point: Vector,
    pub distance: f32,
    pub converged: bool,
    /// Whether the normal is a face's own.
    pub is_of_face: bool,
}

impl Tangent {
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn new(owner: &Near, &Contact { distance, normal, .. }: &Contact) -> Self {
        Self {
            normal,
            level: owner.top(normal),
            gap: distance,
            item: owner.name.item,
            slop: owner.slop,
        }
    }

    /// Whether a piece is behind the plane, and whether it reaches it too.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn has_behind(&self, piece: &Near) -> (bool, bool) {
        let (rise, slop) = (piece.top(self.normal) - self.level, piece.slop.larger(self.slop));
        (rise <= slop, rise.abs() <= slop)
    }

    /// Whether a triangle with a slop lies in the plane.
    #[inline(always)]
    pub fn holds(&self, facet: &Facet, slop: f32) -> bool {
        facet.corners.iter().all(|corner| (corner.dot(self.normal) - self.level).abs() <= slop)
    }

    /// Whether a piece has no normal of its own. One of another item must reach the plane: a caller may ignore the
    /// owner's item, and must then not lose what lies beyond it.
    #[inline(always)]
    pub fn hides(&self, piece: &Near) -> bool {
        let (is_behind, is_flush) = self.has_behind(piece);
        is_flush || (is_behind && piece.name.item == self.item)
    }
}

impl core::ops::Deref for Plane<'_> {
    type Target = Tangent;
    #[inline(always)]
    fn deref(&self) -> &Tangent {
        &self.tangent
    }
}

impl<'a> Plane<'a> {
    #[inline(always)]
    pub fn new(
        owner: &Near<'a>,
        contact @ &Contact { distance, point_a, converged, .. }: &Contact,
    ) -> Self {
        let is_of_face =
            owner.facet().is_some_and(|facet| facet.front.cross(contact.normal) == Vector::ZERO);
        Self {
            tangent: Tangent::new(owner, contact),
            owner: *owner,
            point: point_a,
            distance,
            converged,
            is_of_face,
        }
    }

    pub fn contact(&self) -> Contact {
        Contact { converged: self.converged, ..along(self.normal, self.point, self.distance) }
    }

    /// Takes the point and the owner from where the body, coming down along the normal, first meets a piece behind
    /// the plane. Tells whether it meets one.
    #[inline(never)]
    pub fn land(&mut self, around: &Surroundings<'_, 'a>) -> bool {
        let height = 4.0 * self.owner.slop - self.gap;
        let (body, fall) = (&around.body.moved(self.normal * height), self.normal * -height);
        let (plane, mut first) = (*self, 1.0);
        around.each(|Entry { piece, .. }| {
            let earliest =
                (plane.level - piece.top(plane.normal) + 5.0 * plane.owner.slop) / height;
            if earliest < first
                && plane.hides(piece)
                && let Some(impact) = piece.first_touch(body, fall.into())
                && !impact.at_start
                && impact.time < first
            {
                first = impact.time;
                (self.owner, self.point, self.distance) =
                    (*piece, impact.contact.point_a, (first - 1.0) * height);
            }
        });
        first < 1.0
    }
}
