//! The simplex of a distance search, and its point nearest the origin.
//!
//! Regions are told apart by signs, never by comparing distances, which stop changing in `f32` long before
//! directions do. Each sign and direction is exact for corners moved by a rounding error, however thin the
//! simplex: a product is always taken with a vector that was first made perpendicular to the edge.

use super::difference::{Vertex, cross, left_of};
use crate::lanes::{Lanes, Mask};
use crate::math::Vector;

/// A point, a segment or a triangle whose nearest point to the origin is in its interior.
#[derive(Clone, Copy)]
pub(crate) struct Simplex<const D: usize, R: Lanes> {
    /// The newest first; missing ones hold leftovers. A triangle is anticlockwise as the origin sees it.
    pub corners: [Vertex<D, R>; 3],
    pub has_second: R::Mask,
    pub has_third: R::Mask,
    /// From the nearest point towards the origin; not a unit vector.
    pub direction: Vector<D, R>,
}

/// An edge from the new corner to an old one.
#[derive(Clone, Copy)]
struct Edge<const D: usize, R: Lanes> {
    along: Vector<D, R>,
    /// From the edge's line towards the origin.
    toward: Vector<D, R>,
    /// Where the origin is on the edge's side of the new corner.
    ahead: R::Mask,
}

impl<const D: usize, R: Lanes> Edge<D, R> {
    #[inline(always)]
    fn new(from: Vector<D, R>, to: Vector<D, R>) -> Self {
        let along = to - from;
        let toward = if D == 2 {
            left_of(along) * left_of(from).dot(along)
        } else {
            cross(cross(from, along), along)
        };
        Self { along, toward, ahead: along.dot(from).less(R::ZERO) }
    }

    /// Where the face between the two edges comes nearer the origin than this edge's line.
    #[inline(always)]
    fn yields_to(&self, other: &Self) -> R::Mask {
        self.toward.dot(other.along).greater(R::ZERO)
    }

    /// The normal of the face from this edge anticlockwise to `next`.
    #[inline(always)]
    fn normal_with(&self, next: &Self) -> Vector<D, R> {
        cross(self.along, next.along.rejected_from(self.along))
    }
}

impl<const D: usize, R: Lanes> Simplex<D, R> {
    #[inline(always)]
    pub fn new(vertex: Vertex<D, R>) -> Self {
        let no = Mask::uniform(false);
        Self {
            corners: [vertex, vertex, vertex],
            has_second: no,
            has_third: no,
            direction: -vertex.point,
        }
    }

    /// Starts again from one vertex in the masked lanes.
    #[inline(always)]
    pub fn restart(&mut self, lanes: R::Mask, vertex: &Vertex<D, R>) {
        self.corners[0].replace(lanes, vertex);
        (self.has_second, self.has_third) = (self.has_second & !lanes, self.has_third & !lanes);
        self.direction = Vector::select(lanes, -vertex.point, self.direction);
    }

    /// The simplex's height along its direction: minus its distance, times the direction's length.
    #[inline(always)]
    pub fn height(&self) -> R {
        self.direction.dot(self.corners[0].point)
    }

    /// Adds a vertex that is above the simplex's height, and drops the corners that are no longer needed.
    /// Returns the lanes where the old corners and the new one enclose the origin; those keep the old ones.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    pub fn insert(&mut self, new: &Vertex<D, R>, lanes: R::Mask) -> R::Mask {
        let no = R::Mask::uniform(false);
        let (old, has_second, has_third) = (&self.corners, self.has_second, self.has_third);
        let first = Edge::new(new.point, old[0].point);

        // The nearest feature so far: the new corner, with `kept[0]` where `is_edge`, and both where `is_face`.
        let (mut kept, mut direction) = ([old[0], old[1]], first.toward);
        let (mut is_edge, mut is_face, mut enclosed) = (first.ahead, no, no);
        if (has_second & lanes).any() {
            let second = Edge::new(new.point, old[1].point);
            let (yields_12, yields_21) =
                (has_second & first.yields_to(&second), second.yields_to(&first));
            let mut is_ahead = first.ahead | (has_second & second.ahead);
            let mut on_second = has_second & second.ahead & !yields_21;
            (is_edge, is_face) = (is_edge & !yields_12, yields_12 & yields_21);
            if D == 2 {
                (enclosed, is_face) = (is_face, no);
            } else {
                // A lone triangle is turned over where the origin is behind it.
                let normal = first.normal_with(&second);
                let shows_12 = normal.dot(new.point).less(R::ZERO);
                let is_backward = is_face & !has_third & !shows_12;
                is_face = is_face & (shows_12 | !has_third);
                direction =
                    Vector::select(is_face, Vector::select(shows_12, normal, -normal), direction);
                kept[0].replace(is_backward, &old[1]);
                kept[1].replace(is_backward, &old[0]);

                if (has_third & lanes).any() {
                    let third = Edge::new(new.point, old[2].point);
                    let (normal_23, normal_31) =
                        (second.normal_with(&third), third.normal_with(&first));
                    let (shows_23, shows_31) = (
                        normal_23.dot(new.point).less(R::ZERO),
                        normal_31.dot(new.point).less(R::ZERO),
                    );
                    is_ahead = is_ahead | (has_third & third.ahead);
                    enclosed = has_third & !(shows_12 | shows_23 | shows_31) & is_ahead;

                    let (yields_13, yields_31) =
                        (has_third & first.yields_to(&third), third.yields_to(&first));
                    let (yields_23, yields_32) =
                        (has_third & second.yields_to(&third), third.yields_to(&second));
                    let on_23 = yields_23 & yields_32 & shows_23 & !is_face;
                    let on_31 = yields_13 & yields_31 & shows_31 & !is_face & !on_23;
                    is_face = is_face | on_23 | on_31;
                    let on_third = has_third & third.ahead & !yields_31 & !yields_32 & !is_face;
                    (is_edge, on_second) =
                        ((is_edge & !yields_13) | on_third, on_second & !yields_23);
                    kept[0].replace(on_23, &old[1]);
                    kept[1].replace(on_23, &old[2]);
                    kept[0].replace(on_31 | on_third, &old[2]);
                    kept[1].replace(on_31, &old[0]);
                    direction = Vector::select(
                        on_23,
                        normal_23,
                        Vector::select(on_31, normal_31, direction),
                    );
                    direction = Vector::select(on_third, third.toward, direction);
                }
            }
            on_second = on_second & !is_face;
            kept[0].replace(on_second, &old[1]);
            direction = Vector::select(on_second, second.toward, direction);
            is_edge = is_edge | on_second | is_face;

            // With the origin on an edge, that edge's signs are rounding and may leave no region. The nearest edge stands in.
            let is_lost = lanes & is_ahead & !is_edge & !enclosed;
            if is_lost.any() {
                let mut least = R::splat(f32::INFINITY);
                // On one lane, a loop over the corners themselves would keep them out of registers in every step.
                let old = if R::WIDTH == 1 { &{ *old } } else { old };
                for (corner, is_present) in old.iter().zip([is_lost, has_second, has_third]) {
                    let edge = Edge::new(new.point, corner.point);
                    let aside = new.point.rejected_from(edge.along).max_norm();
                    let is_nearer = is_lost & is_present & edge.ahead & aside.less(least);
                    least = R::select(is_nearer, aside, least);
                    direction = Vector::select(is_nearer, edge.toward, direction);
                    kept[0].replace(is_nearer, corner);
                }
                is_edge = is_edge | is_lost;
            }
        }

        let changed = lanes & !enclosed;
        self.corners[0].replace(changed, new);
        self.corners[1].replace(changed, &kept[0]);
        self.corners[2].replace(changed, &kept[1]);
        self.has_second = (self.has_second & !changed) | (changed & is_edge);
        self.has_third = (self.has_third & !changed) | (changed & is_face);
        self.direction =
            Vector::select(changed, Vector::select(is_edge, direction, -new.point), self.direction);
        lanes & enclosed
    }

    /// The simplex's point nearest `target`. Where it and `apex` enclose that, which rounding may bring about
    /// at a touch, the nearest point of any of their faces.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    pub fn point_near(
        &self,
        target: Vector<D, R>,
        apex: &Vertex<D, R>,
        enclosed: R::Mask,
    ) -> Vertex<D, R> {
        let mut best = Vertex::default();
        for replaced in (0..=D).rev() {
            let mut face = self.triangle();
            if let Some(corner) = face.get_mut(replaced).filter(|_| replaced < D) {
                *corner = *apex;
            }
            face[2] = face[D - 1];
            let point = Vertex::blend(&face, target);
            let is_nearer =
                enclosed & (point.point - target).max_norm().less((best.point - target).max_norm());
            best.replace(is_nearer | Mask::uniform(replaced == D), &point);
            if enclosed.none() {
                break;
            }
        }
        best
    }

    /// The corners, with the first in place of those that are missing.
    #[inline(always)]
    pub fn triangle(&self) -> [Vertex<D, R>; 3] {
        let mut corners = [self.corners[0], self.corners[0], self.corners[0]];
        corners[1].replace(self.has_second, &self.corners[1]);
        corners[2].replace(self.has_third, &self.corners[2]);
        corners
    }
}
