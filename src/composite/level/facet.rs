//! A triangle as a body sees it, or one in each lane.

use super::visitor::Visitor;
use crate::convex::tolerance::tolerance;
use crate::lanes::{Lanes, Mask};
use crate::math::Vector;

/// A triangle in a [`Visitor`]'s frame.
#[derive(Clone, Copy)]
pub(super) struct Facet<R: Lanes = f32> {
    pub corners: [Vector<3, R>; 3],
    /// A unit vector, or zero if there is no area. The corners run anticlockwise round it.
    pub front: Vector<3, R>,
    pub is_one_sided: R::Mask,
}

/// How a body stands over a triangle's plane.
#[derive(Clone, Copy)]
pub(super) struct Stance<R: Lanes = f32> {
    /// Zero for a piece that has no plane.
    pub normal: Vector<3, R>,
    pub lowest: Vector<3, R>,
    /// The lowest point's height, which no distance to the piece is under.
    pub gap: R,
}

impl<R: Lanes> Facet<R> {
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn new(corners: [Vector<3, R>; 3], is_one_sided: R::Mask) -> Self {
        let (u, v) = (corners[1] - corners[0], corners[2] - corners[0]);
        let scale =
            u.max_norm().larger(v.max_norm()).larger(R::splat(f32::MIN_POSITIVE)).inverse_binade();
        let across = (u * scale).cross(v * scale);
        // Corners in a line are no longer quite so once they are moved to the body, and rounded.
        let reach = corners[0].max_norm() * scale + R::splat(4.0);
        let has_area = across.max_norm().greater(R::splat(16.0 * f32::EPSILON) * reach);
        let front = Vector::select(has_area, across / across.dot(across).sqrt(), Vector::ZERO);
        Self { corners, front, is_one_sided }
    }

    /// The triangle's slop, from that of its item.
    #[inline(always)]
    pub fn slop(&self, least: R) -> R {
        let [a, b, c] = self.corners;
        least + R::splat(2.0) * tolerance(R::ZERO, a.abs().larger(b.abs()).larger(c.abs()).most())
    }

    #[inline(always)]
    pub fn has_area(&self) -> R::Mask {
        self.front.dot(self.front).greater(R::ZERO)
    }

    /// The normal that pushes a body whose centre is at a point.
    #[inline(always)]
    pub fn normal_for(&self, center: Vector<3, R>) -> Vector<3, R> {
        Vector::select(
            self.is_behind(center) & !self.is_one_sided,
            Vector::ZERO - self.front,
            self.front,
        )
    }

    #[inline(always)]
    pub fn is_behind(&self, point: Vector<3, R>) -> R::Mask {
        self.front.dot(point - self.corners[0]).less(R::ZERO)
    }

    /// The height of the highest corner along a direction. A plane there has the triangle behind it, however a
    /// sliver's normal has rounded.
    #[inline(always)]
    pub fn top(&self, direction: Vector<3, R>) -> R {
        let height = helper!(|corner: usize| self.corners[corner].dot(direction));
        height(0).larger(height(1)).larger(height(2))
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn stance(&self, body: &Visitor) -> Stance<R> {
        let (normal, has_area) = (self.normal_for(Vector::splat(body.center)), self.has_area());
        let lowest = body.lowest(Vector::select(has_area, normal, Vector::axis(0)));
        let gap =
            R::select(has_area, lowest.dot(normal) - self.top(normal), R::splat(f32::NEG_INFINITY));
        Stance { normal, lowest, gap }
    }

    /// Where the triangle is under a point, by at least `margin`, not negative, from each edge.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn is_under(&self, point: Vector<3, R>, margin: R) -> R::Mask {
        let mut is_under = self.has_area();
        for edge in 0..3 {
            let (from, to) = (self.corners[edge], self.corners[(edge + 1) % 3]);
            let inside = self.front.cross(to - from).dot(point - from);
            is_under = is_under & inside.at_least(margin * (to - from).dot(to - from).sqrt());
            if R::WIDTH == 1 && is_under.none() {
                break;
            }
        }
        is_under
    }

    /// Where the line from the body's centre to its lowest point goes through the triangle, `margin` from its edges.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn is_pierced(
        &self,
        body: &Visitor,
        &Stance { normal, lowest, gap }: &Stance<R>,
        margin: R,
    ) -> R::Mask {
        let line = Vector::splat(body.center) - lowest;
        let share = -gap / line.dot(normal);
        let crosses = share.at_least(R::ZERO) & share.at_most(R::ONE);
        if crosses.any() { crosses & self.is_under(lowest + line * share, margin) } else { crosses }
    }

    /// Where the body meets the triangle so far from its edges that the plane's contact is the triangle's.
    #[inline(always)]
    pub fn is_face_on(&self, body: &Visitor, stance: &Stance<R>) -> R::Mask {
        let depth = (-stance.gap - R::splat(body.radius())).larger(R::ZERO);
        let is_above = !self.is_behind(Vector::splat(body.center)) | !self.is_one_sided;
        let (holds, is_deep) =
            (is_above & self.is_under(stance.lowest, depth), depth.greater(R::ZERO));
        if (holds & is_deep).any() {
            holds & (!is_deep | self.is_pierced(body, stance, depth))
        } else {
            holds
        }
    }

    /// The triangle's nearest point to another.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn nearest(&self, point: Vector<3, R>) -> Vector<3, R> {
        let foot = point - self.front * self.front.dot(point - self.corners[0]);
        let (mut nearest, mut least) = (foot, R::splat(f32::INFINITY));
        for edge in 0..3 {
            let (from, to) = (self.corners[edge], self.corners[(edge + 1) % 3]);
            let is_outside = self.front.cross(to - from).dot(point - from).at_most(R::ZERO);
            if R::WIDTH > 1 || is_outside.any() {
                let own = from
                    + (to - from)
                        * (point - from).share_of(to - from).larger(R::ZERO).lesser(R::ONE);
                let squared = (own - point).dot(own - point);
                let is_nearer = is_outside & squared.less(least);
                (nearest, least) =
                    (Vector::select(is_nearer, own, nearest), R::select(is_nearer, squared, least));
            }
        }
        nearest
    }

    /// A bound on the distance from the side, which the plane does not give: the gap along the way to the body's centre.
    #[inline(always)]
    pub fn side_gap(&self, body: &Visitor) -> R {
        let center = Vector::splat(body.center);
        let way = (center - self.nearest(center)).normalized();
        let is_off = way.dot(way).greater(R::ZERO);
        R::select(
            is_off,
            body.lowest(Vector::select(is_off, way, Vector::axis(0))).dot(way) - self.top(way),
            R::ZERO,
        )
    }
}
