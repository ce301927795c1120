//! A body's manifolds: one for each item, material and direction of contact.

use super::near::{Form, Name, Near, WHOLE};
use super::planes::{ALIKE, PLANES, Planes};
use super::source::Level;
use super::surroundings::{Entry, Surroundings, Verdict};
use super::tangent::Plane;
use super::visitor::Visitor;
use crate::QueryError;
use crate::convex::{Manifold, Mosaic};
use crate::lanes::Lanes;
use crate::math::Vector;
use crate::shape::Posed;

/// The most manifolds that one body gets from composites.
const GROUPS: usize = 32;

/// Takes an item and one of its manifolds.
pub(crate) type Visit<'v> = &'v mut dyn FnMut(u32, &mut Manifold);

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
pub(crate) fn manifolds(level: &dyn Level, body: &Visitor, max_distance: f32, visit: Visit) {
    if max_distance.is_nan() {
        return body.noted(Err(QueryError::BadPlacement));
    }
    Planes::with(level, body, max_distance, &mut |around, planes| {
        if !planes.all.is_empty() {
            let done = &mut heapless::Vec::<_, GROUPS>::new();
            Sorter { around, planes, done }.visit_all(visit);
        }
    });
}

/// Sorts planes and pieces into groups. Each goes to the first that takes it.
struct Sorter<'s, 'a> {
    around: &'s Surroundings<'s, 'a>,
    planes: &'s Planes<'a>,
    done: &'s mut heapless::VecView<Group>,
}

impl<'s, 'a> Sorter<'s, 'a> {
    #[inline(always)]
    fn visit_all(&mut self, visit: Visit) {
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
    fn direction(
        &self,
        Entry { piece, gap, verdict }: &Entry,
    ) -> Option<(Vector, Option<&'s Plane<'a>>)> {
        let place = match verdict.get() {
            Verdict::Far => return None,
            Verdict::Sorted(place) => place,
            _ => self.planes.all.iter().position(|plane| plane.hides(piece)).unwrap_or(usize::MAX)
                as u8,
        };
        verdict.set(Verdict::Sorted(place));
        if let Some(plane) = self.planes.all.get(usize::from(place)) {
            return Some((plane.normal, Some(plane)));
        }
        // A face that is a far longer way out than any plane is not one that the body stands on.
        let is_near = self
            .planes
            .all
            .first()
            .is_some_and(|plane| *gap > plane.gap - 0.125 * self.around.body.size());
        let facet = piece.facet().filter(|_| is_near && !piece.faces_away(self.around.body))?;
        Some((facet.normal_for(self.around.body.center), None))
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn is_done(&self, normal: Vector, name: Name) -> bool {
        self.done.iter().any(|group| group.takes(normal, name, self.around.level))
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn goes_to(&self, group: &Group, normal: Vector, name: Name) -> bool {
        group.takes(normal, name, self.around.level) && !self.is_done(normal, name)
    }

    /// Makes the manifold of a piece's group, unless that is done.
    #[inline(never)]
    fn start(&mut self, normal: Vector, piece: &Near, plane: Option<&Plane>, visit: Visit) {
        let (&Surroundings { body, level, max_distance, .. }, is_whole) =
            (self.around, piece.name.piece == WHOLE);
        if !is_whole && (self.is_done(normal, piece.name) || self.done.is_full()) {
            return;
        }
        let group = Group { normal, item: piece.name.item, material: level.material(piece.name) };
        let mut manifold = match (&piece.form, plane) {
            (Form::Solid(solid), Some(plane)) if is_whole && plane.owner.name == piece.name => {
                Manifold::around(
                    &solid.posed,
                    &Posed { pose: body.pose, shape: body.shape },
                    &plane.contact(),
                    max_distance,
                )
            }
            _ => self.manifold(&group, plane),
        };
        let _ = is_whole || self.done.push(group).is_ok();
        if !manifold.points.is_empty() {
            manifold.converged = plane.is_none_or(|plane| plane.converged) && !self.done.is_full();
            for point in &mut manifold.points {
                point.point_a += body.origin;
                point.point_b += body.origin;
            }
            visit(group.item, &mut manifold);
        }
    }

    #[inline(never)]
    fn manifold(&self, group: &Group, plane: Option<&Plane>) -> Manifold {
        let Self { around, planes, .. } = *self;
        let Surroundings { body, max_distance, .. } = *around;
        let deepest = planes.all.first().map_or(0.0, |plane| plane.gap);
        let mosaic = &mut Mosaic::new();
        mosaic.start(&body.collider(), body.shape, group.normal, [deepest, max_distance]);
        let is_own = |other: &Plane| plane.is_some_and(|plane| core::ptr::eq(plane, other));
        if Mosaic::has_faces(&body.proxy) {
            let is_placed = plane.is_some_and(|plane| self.place_corners(mosaic, group, plane));
            around.each(|entry| {
                if let Some((normal, hider)) = self.direction(entry)
                    && !(is_placed && hider.is_some_and(is_own))
                    && self.goes_to(group, normal, entry.piece.name)
                {
                    self.add(mosaic, &entry.piece, group.normal, hider);
                }
            });
        }
        let mut is_alone = true;
        for plane in plane.into_iter().chain(planes.all.iter().filter(|other| !is_own(other))) {
            let earlier = planes.all.iter().take_while(|other| !core::ptr::eq(plane, *other));
            let rank = earlier.filter(|other| other.owner.name == plane.owner.name).count();
            match self.goes_to(group, plane.normal, plane.owner.name) {
                true => mosaic.add_point(
                    [plane.owner.name.piece, rank as u32],
                    plane.point,
                    plane.distance,
                    true,
                ),
                false => is_alone = false,
            }
        }
        mosaic.finish(is_alone)
    }

    /// Gives each corner of the body that is near a plane its point on that, if all have one. See
    /// [`Mosaic::seek_corners`].
    #[inline(always)]
    fn place_corners(&self, mosaic: &mut Mosaic, group: &Group, plane: &Plane) -> bool {
        let is_placed = mosaic.seek_corners(plane.level)
            && self.around.any(&mut |Entry { piece, verdict, .. }| {
                piece.facet().is_some_and(|facet| {
                    verdict.get() != Verdict::Far
                        && plane.holds(facet, piece.slop)
                        && self.goes_to(group, group.normal, piece.name)
                        && mosaic.place_corners(piece.name.piece, &facet.corners)
                })
            });
        if !is_placed {
            mosaic.forget_corners();
        }
        is_placed
    }

    #[inline(always)]
    fn add(&self, mosaic: &mut Mosaic, piece: &Near, normal: Vector, hider: Option<&Plane>) {
        let (&Surroundings { body, max_distance, .. }, number) = (self.around, piece.name.piece);
        let is_clipped = match &piece.form {
            Form::Facet(facet) => {
                mosaic.add_triangle(number, &facet.corners, facet.front, piece.slop)
            }
            Form::Solid(solid) => mosaic.add_solid(number, &solid.posed, piece.slop),
        };
        // An edge that crosses an edge, or a round piece, has a point that no clipping finds.
        // It is sought from above the plane, where no depth needs working memory.
        if !is_clipped
            && let Some(plane) = hider
            && let lift = (4.0 * piece.slop - plane.gap - body.radius()).larger(0.0)
            && let Some(found) =
                piece.contact(&body.moved(plane.normal * lift), max_distance + lift, normal)
            && found.normal.dot(normal) >= ALIKE
        {
            mosaic.add_point(
                [number, PLANES as u32 + 1],
                found.point_a,
                found.distance - lift,
                false,
            );
        }
    }
}
