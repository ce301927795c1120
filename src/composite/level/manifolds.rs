//! A body's manifolds: one for each item, material and direction of contact.

use super::near::{Form, Name, Near, WHOLE};
use super::planes::{ALIKE, Plane, Planes};
use super::source::Level;
use super::surroundings::{Entry, Surroundings, Verdict};
use super::visitor::Visitor;
use crate::convex::{Manifold, Mosaic};
use crate::math::Vector;

/// The most manifolds that one body gets from composites.
const GROUPS: usize = 128;

/// What the pieces of one manifold have in common.
#[derive(Clone, Copy)]
struct Group {
    normal: Vector,
    item: u32,
    material: u32,
}

impl Group {
    #[inline(always)]
    fn takes(&self, normal: Vector, name: Name, level: &dyn Level) -> bool {
        self.normal.dot(normal) >= ALIKE
            && name.item == self.item
            && level.material(name) == self.material
    }
}

/// Visits the manifolds, with their items, in which a body is at most `max_distance` from a level.
#[inline(never)]
pub(crate) fn manifolds(
    level: &dyn Level,
    body: &Visitor,
    max_distance: f32,
    visit: &mut dyn FnMut(u32, &mut Manifold),
) {
    if max_distance.is_nan() {
        return body.noted(Err(crate::QueryError::BadPlacement));
    }
    let (mut around, mut planes) =
        (Surroundings::new(level, body, max_distance), Planes::default());
    planes.find(&mut around);
    if !planes.all.is_empty() {
        Sorter { around: &around, planes: &planes, done: heapless::Vec::new() }.visit_all(visit);
    }
}

/// Sorts planes and pieces into groups. Each goes to the first that takes it.
struct Sorter<'s, 'a> {
    around: &'s Surroundings<'a>,
    planes: &'s Planes<'a>,
    done: heapless::Vec<Group, GROUPS>,
}

impl<'s, 'a> Sorter<'s, 'a> {
    #[inline(never)]
    fn visit_all(&mut self, visit: &mut dyn FnMut(u32, &mut Manifold)) {
        let Self { around, planes, .. } = *self;
        for plane in &planes.all {
            self.start(plane.normal, &plane.owner, Some(plane), visit);
        }
        if planes.is_short {
            around.each(|Entry { piece, .. }| {
                if planes.hiding(piece).is_none()
                    && let Some((contact, true)) =
                        around.touch(piece, around.body, around.max_distance)
                {
                    self.start(contact.normal, piece, Some(&Plane::new(piece, &contact)), visit);
                }
            });
        }
        // A round body has no points besides its planes'.
        if Mosaic::has_faces(&around.body.proxy) {
            around.each(|entry| {
                let is_owner = |plane: &Plane| plane.owner.name == entry.piece.name;
                if let Some((normal, plane)) = self.direction(entry)
                    && !planes.all.iter().any(is_owner)
                {
                    self.start(normal, &entry.piece, plane, visit);
                }
            });
        }
    }

    /// The normal that a piece's points take: that of the plane that hides it, or else its face's.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn direction(&self, entry: &Entry) -> Option<(Vector, Option<&'s Plane<'a>>)> {
        if entry.verdict.get() == Verdict::Far {
            return None;
        }
        match self.planes.hiding(&entry.piece) {
            Some(plane) => Some((plane.normal, Some(plane))),
            None => {
                let body = self.around.body;
                let facet = entry
                    .piece
                    .facet()
                    .filter(|facet| facet.has_area() && !entry.piece.faces_away(body))?;
                Some((facet.normal_for(body.center), None))
            }
        }
    }

    #[inline(always)]
    fn is_done(&self, normal: Vector, name: Name) -> bool {
        self.done.iter().any(|group| group.takes(normal, name, self.around.level))
    }

    /// Makes the manifold of a piece's group, unless that is done.
    #[inline(always)]
    fn start(
        &mut self,
        normal: Vector,
        piece: &Near,
        plane: Option<&Plane>,
        visit: &mut dyn FnMut(u32, &mut Manifold),
    ) {
        let is_whole = piece.name.piece == WHOLE;
        if !is_whole && (self.is_done(normal, piece.name) || self.done.is_full()) {
            return;
        }
        let group = Group {
            normal,
            item: piece.name.item,
            material: self.around.level.material(piece.name),
        };
        let mut manifold = self.manifold(&group, piece, plane);
        let _ = is_whole || self.done.push(group).is_ok();
        if !manifold.points.is_empty() {
            manifold.converged = plane.is_none_or(|plane| plane.converged) && !self.done.is_full();
            for point in &mut manifold.points {
                point.point_a += self.around.body.origin;
                point.point_b += self.around.body.origin;
            }
            visit(group.item, &mut manifold);
        }
    }

    #[inline(never)]
    fn manifold(&self, group: &Group, first: &Near, plane: Option<&Plane>) -> Manifold {
        let Surroundings { body, level, max_distance, .. } = *self.around;
        let posed = &crate::shape::Posed { pose: body.pose, shape: body.shape };
        if let (Form::Solid(solid), WHOLE, Some(plane)) = (&first.form, first.name.piece, plane)
            && plane.owner.name == first.name
        {
            return Manifold::around(&solid.posed, posed, &plane.contact(), max_distance);
        }
        let takes = |normal: Vector, name: Name| {
            group.takes(normal, name, level) && !self.is_done(normal, name)
        };
        let deepest = self.planes.all.first().map_or(0.0, |plane| plane.gap);
        let mut mosaic =
            Mosaic::new(&body.collider(), body.shape, group.normal, deepest, max_distance);
        // The pieces behind the group's own plane come first, and only until they have given the body's corners.
        let mut has_others = false;
        for is_own in [true, false] {
            let is_wanted = Mosaic::has_faces(&body.proxy);
            let is_covered = is_wanted
                && (is_own || has_others)
                && self.around.any(None, &mut |entry| {
                    let Some((_, hider)) = self
                        .direction(entry)
                        .filter(|&(normal, _)| takes(normal, entry.piece.name))
                    else {
                        return false;
                    };
                    let own =
                        hider.zip(plane).filter(|&(hider, plane)| core::ptr::eq(hider, plane));
                    if own.is_some() == is_own {
                        self.add(&mut mosaic, &entry.piece, group.normal, hider.is_some());
                    }
                    has_others |= own.is_none();
                    is_own && own.is_some_and(|(plane, _)| mosaic.covers(plane.level))
                });
            if is_covered {
                mosaic.keep_corners();
                has_others = true;
            }
        }
        let others = self
            .planes
            .all
            .iter()
            .filter(|other| plane.is_none_or(|plane| !core::ptr::eq(plane, *other)));
        for plane in
            plane.into_iter().chain(others).filter(|plane| takes(plane.normal, plane.owner.name))
        {
            mosaic.add_point(plane.owner.name.piece, plane.point, plane.distance);
        }
        mosaic.finish(self.planes.all.iter().all(|plane| takes(plane.normal, plane.owner.name)))
    }

    #[inline(always)]
    fn add(&self, mosaic: &mut Mosaic, piece: &Near, normal: Vector, is_hidden: bool) {
        let Surroundings { body, max_distance, .. } = *self.around;
        let is_clipped = match &piece.form {
            Form::Facet(facet) => {
                mosaic.add_triangle(piece.name.piece, &facet.corners, facet.front, piece.slop)
            }
            Form::Solid(solid) => mosaic.add_solid(piece.name.piece, &solid.posed, piece.slop),
        };
        // An edge that crosses an edge, or a round piece, has a point that no clipping finds.
        if !is_clipped
            && is_hidden
            && let Some(contact) = piece.contact(body, max_distance, normal)
            && contact.normal.dot(normal) >= ALIKE
        {
            mosaic.add_point(piece.name.piece, contact.point_a, contact.distance);
        }
    }
}
