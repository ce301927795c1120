//! The contact points between a shape and each triangle near it.

use core::ops::ControlFlow::Continue;

use super::facet::{Borders, Facet};
use super::gather::{Clusters, Share, Spot, TRIANGLE_SHIFT};
use super::internal_edges::{ALIKE, along};
use super::visitor::{GROUP, Pending, Visitor};
use crate::convex::{Contact, Manifold};
use crate::lanes::{Backend, Lanes};
use crate::math::{Pose, Vector};
use crate::shape::{Face, Support, Triangle};
use crate::{Batch, QueryError};

/// A face of sixteen corners, cut by three edges, and the three corners between those.
type Spots = heapless::Vec<Spot, 25>;

/// A corner or an edge, as the ids of its ends; or the inside of a face.
type Feature = [u16; 2];
const INSIDE: Feature = [u16::MAX; 2];

fn id(facet: &Facet, of_triangle: Feature, of_shape: Feature) -> u64 {
    let packed = |[a, b]: Feature, bits: u32| {
        let mask = (1 << bits) - 1;
        (u64::from(a.min(b)) & mask) << bits | u64::from(a.max(b)) & mask
    };
    u64::from(facet.index) << TRIANGLE_SHIFT | packed(of_triangle, 2) << 32 | packed(of_shape, 16)
}

impl Share<'_> {
    fn of_point(facet: &Facet, contact: &Contact) -> Self {
        // No part of a triangle is this feature, so the point cannot be taken for the face's own.
        let id = id(facet, [0, 3], INSIDE);
        Self {
            normal: contact.normal,
            corners: &[],
            deepest: Spot { id, at: contact.point_a, distance: contact.distance },
            handicap: 0.5 * facet.slop,
            slop: facet.slop,
            converged: contact.converged,
        }
    }
}

pub(super) fn find<B: Backend, S: Support>(
    batch: Batch<B>,
    visitor: &Visitor<S>,
    max_distance: f32,
    visit: &mut dyn FnMut(&Manifold),
) -> Result<(), QueryError> {
    if max_distance.is_nan() {
        return Err(QueryError::BadPlacement);
    }
    let mut search = Search {
        visitor,
        max_distance,
        clusters: Clusters::new(visitor, visit),
        face: (Vector::ZERO, Face::default()),
        spare: None,
        outcome: Ok(()),
    };
    let mut pending = Pending::new();
    visitor.near::<()>(max_distance, |facet| {
        if !search.settle_by_plane(&facet) && pending.fill(&facet) {
            search.ask(batch, &mut pending);
        }
        Continue(())
    });
    if pending.len() > 0 {
        search.ask(batch, &mut pending);
    }
    if let Some(spare) = &search.spare
        && search.clusters.lack(spare)
    {
        search.clusters.add(spare);
    }
    search.clusters.finish();
    search.outcome
}

struct Search<'a, S> {
    visitor: &'a Visitor<'a, S>,
    max_distance: f32,
    clusters: Clusters<'a, S>,
    /// The last triangle's normal and the face that the shape turns to it, with its rounding.
    face: (Vector, Face),
    /// The deepest uncorrected contact, which is reported if all others were rejected as internal edges.
    spare: Option<Share<'static>>,
    outcome: Result<(), QueryError>,
}

impl<S: Support> Search<'_, S> {
    /// Settles a triangle whose plane is too far, or that is well under the shape's lowest point.
    #[inline]
    fn settle_by_plane(&mut self, facet: &Facet) -> bool {
        let (lowest, gap) = self.visitor.lowest(facet);
        if facet.has_area() && gap > self.max_distance + 0.25 * facet.slop {
            return true;
        }
        // A rounded shape's core has to be inside the edges, and no more, for the face to be nearest.
        let depth = -gap - self.visitor.outline.radius;
        let is_on_face = facet.is_under(lowest, depth.larger(0.0))
            && (gap >= 0.0 || self.visitor.pierces(facet, lowest, gap));
        if is_on_face {
            self.add_face(facet, true, gap);
        }
        is_on_face
    }

    #[inline(never)]
    fn ask<B: Backend>(&mut self, batch: Batch<B>, pending: &mut Pending) {
        let mut answers = [Ok(None); GROUP];
        let answers = answers.get_mut(..pending.len()).unwrap_or_default();
        let pairs = pending.against(&self.visitor.shape);
        let _ = batch.triangle_contacts(&pairs, self.max_distance, answers);
        for (facet, answer) in pending.facets().zip(answers) {
            match answer {
                Ok(Some(contact)) => self.add_contact(&facet, contact),
                Ok(None) => {}
                Err(error) => self.outcome = Err(*error),
            }
        }
        pending.clear();
    }

    #[inline(never)]
    fn add_contact(&mut self, facet: &Facet, contact: &Contact) {
        let (visitor, faced) = (self.visitor, facet.facing(contact.normal));
        let is_face_on = faced.normal.dot(contact.normal) > ALIKE
            && !visitor.is_from_beyond(facet, contact.normal);
        self.keep_spare(Share::of_point(facet, contact));
        // If the shape is clear of the triangle, its corners below that plane are not penetrating it.
        let least = if contact.distance > 0.0 { 0.0 } else { f32::NEG_INFINITY };
        if is_face_on && self.add_face(&faced, true, least) <= contact.distance + 0.5 * facet.slop {
            return;
        }
        let real = visitor.real_normal(facet, contact);
        if let Some(normal) = real.or(is_face_on.then_some(faced.normal)) {
            let turned = along(normal, contact.point_a, contact.distance);
            return self.add_edge(
                facet,
                &Contact { converged: contact.converged, ..turned },
                !is_face_on,
            );
        }
        if !facet.has_area() {
            return;
        }
        // The normal was rejected. If the cores are apart, a neighbour has a nearer contact. If they overlap, every
        // triangle's normal may be rejected, so the face normal is used to keep the shape from sinking.
        let is_free = contact.distance <= facet.slop && visitor.grazes_rim(facet, contact);
        self.add_face(facet, false, if is_free { 0.0 } else { least });
        if !is_free
            && contact.distance <= facet.slop - visitor.outline.radius
            && !self.clusters.covers(facet.normal, visitor.lowest(facet).1)
            && let Some((sunk, index)) = visitor.sunk(facet, contact.point_a)
        {
            let mut share = Share::of_point(facet, &sunk);
            // Several triangles can yield a contact on the same one, so the id names both to stay unique.
            share.deepest.id =
                id(&Facet { index, ..*facet }, [1, 3], [0; 2]) | u64::from(facet.index);
            if !visitor.came_from_aside(facet, &sunk)
                && !visitor.is_buried(facet, visitor.center, contact.point_a)
            {
                self.clusters.add(&share);
            }
        }
    }

    /// Adds a contact at a triangle's border: as one point, or `widened` to where the shape lies along it.
    #[inline(never)]
    fn add_edge(&mut self, facet: &Facet, contact: &Contact, widened: bool) {
        let (mut spots, visitor) = (Spots::new(), self.visitor);
        if widened && self.face_towards(contact.normal).corners().len() > 1 {
            let triangle = Triangle { vertices: facet.corners }.at(Pose::IDENTITY);
            for point in
                Manifold::around(&triangle, &visitor.shape, contact, self.max_distance).points
            {
                let feature =
                    |shift: u32| [(point.id >> (shift + 16)) as u16, (point.id >> shift) as u16];
                let id = id(facet, feature(32), feature(0));
                let _ = spots.push(Spot { id, at: point.point_a, distance: point.distance });
            }
        }
        let single = Share::of_point(facet, contact);
        let share =
            Share { corners: &spots, deepest: deepest(&spots).unwrap_or(single.deepest), ..single };
        self.add_unless_buried(facet, &share);
    }

    /// Adds the shape's corners over a triangle and, if `with_border`, the points where its face crosses the
    /// triangle's border; but none nearer than `least`. Returns the least distance.
    #[inline(never)]
    fn add_face(&mut self, facet: &Facet, with_border: bool, least: f32) -> f32 {
        let (borders, most) = (facet.borders(), self.max_distance + 0.25 * facet.slop);
        let spot = |point: Vector, of_triangle: Feature, of_shape: Feature| {
            let distance = facet.height(point);
            let at = point - facet.normal * distance;
            (least - facet.slop..=most).contains(&distance).then(|| Spot {
                id: id(facet, of_triangle, of_shape),
                at,
                distance,
            })
        };
        let mut spots = Spots::new();
        let face = self.face_towards(facet.normal);
        clip(face, facet, &borders, with_border, |point, of_triangle, of_shape| {
            let _ = spot(point, of_triangle, of_shape).map(|spot| spots.push(spot));
        });

        // A curved shape's lowest point can be deeper than every corner of its face.
        let (mut found, (lowest, gap)) = (deepest(&spots), self.visitor.lowest(facet));
        if found.is_none_or(|spot| spot.distance > gap + 0.25 * facet.slop)
            && borders.hold(lowest, -facet.slop)
        {
            found = spot(lowest, INSIDE, INSIDE).or(found);
        }
        let Some(deepest) = found else { return f32::INFINITY };
        let sunk = along(facet.normal, deepest.at, deepest.distance);
        if with_border
            || deepest.distance >= 0.0
            || self.clusters.covers(facet.normal, deepest.distance)
            || !self.visitor.came_from_aside(facet, &sunk)
        {
            let (normal, slop) = (facet.normal, facet.slop);
            let share =
                Share { normal, corners: &spots, deepest, handicap: 0.0, slop, converged: true };
            self.add_unless_buried(facet, &share);
        }
        deepest.distance
    }

    fn add_unless_buried(&mut self, facet: &Facet, share: &Share) {
        // The ray cast for hidden triangles is skipped where a cluster with this normal is already as deep.
        if self.clusters.covers(share.normal, share.deepest.distance)
            || !self.visitor.is_buried(facet, self.visitor.center, share.deepest.at)
        {
            self.clusters.add(share);
        } else {
            self.keep_spare(Share { corners: &[], ..*share });
        }
    }

    fn keep_spare(&mut self, share: Share<'static>) {
        if self.spare.as_ref().is_none_or(|spare| share.deepest.distance < spare.deepest.distance) {
            self.spare = Some(share);
        }
    }

    fn face_towards(&mut self, normal: Vector) -> &Face {
        let Visitor { shape, axes, outline, .. } = self.visitor;
        if normal != self.face.0 && outline.half_extents != Vector::ZERO {
            let own = shape.shape.face(axes.apply_inverse(-normal));
            let placed = |(corner, id)| (axes.apply(corner) - normal * outline.radius, id);
            self.face = (normal, Face::new(own.corners().map(placed)));
        }
        &self.face.1
    }
}

fn deepest(spots: &[Spot]) -> Option<Spot> {
    spots
        .iter()
        .copied()
        .reduce(|best, spot| if spot.distance < best.distance { spot } else { best })
}

/// Gives the corners of the part of a face that is over a triangle, with the features that make each.
#[inline(always)]
fn clip(
    face: &Face,
    facet: &Facet,
    borders: &Borders,
    with_border: bool,
    mut found: impl FnMut(Vector, Feature, Feature),
) {
    let (count, Some(last)) = (face.corners().len(), face.corners().last()) else { return };
    let (mut from, mut from_depths) = (last, borders.depths(last.0));
    // How far each of the triangle's corners is to the left of the face's edges, at least and at most.
    let (mut least, mut most) = (Vector([f32::INFINITY; 3]), Vector([f32::NEG_INFINITY; 3]));
    let mut area = Vector::ZERO;
    for (place, to) in face.corners().enumerate() {
        let (to_depths, edge) = (borders.depths(to.0), to.0 - from.0);
        if borders.hold(to.0, -facet.slop) {
            found(to.0, INSIDE, [to.1; 2]);
        }
        if with_border && (count > 2 || place == 1) {
            for (side, (start, end)) in (0..).zip(from_depths.0.into_iter().zip(to_depths.0)) {
                if start.lesser(end) < -facet.slop && start.larger(end) > facet.slop {
                    let crossing = from.0 + edge * (start / (start - end));
                    if borders.hold(crossing, -facet.slop) {
                        found(crossing, [side, (side + 1) % 3], [from.1, to.1]);
                    }
                }
            }
            let left = facet.normal.cross(edge);
            let lefts =
                Vector::from_fn(inline!(|corner| (facet.corners[corner] - from.0).dot(left)));
            (least, most) = (least.lesser(lefts), most.larger(lefts));
            area += (from.0 - last.0).cross(edge);
        }
        (from, from_depths) = (to, to_depths);
    }
    // The triangle's corners are projected onto the face, which is ill-conditioned if that is steep.
    let (tilted, corners) = (area.normalized(), (0..).zip(facet.corners));
    if count > 2 && tilted.dot(facet.normal).abs() > 0.3 {
        for ((id, corner), (least, most)) in corners.zip(least.0.into_iter().zip(most.0)) {
            if least >= 0.0 || most <= 0.0 {
                let height = (last.0 - corner).dot(tilted) / tilted.dot(facet.normal);
                found(corner + facet.normal * height, [id; 2], INSIDE);
            }
        }
    }
}
