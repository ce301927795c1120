//! One triangle as a body sees it.

use crate::lanes::Lanes;
use crate::math::Vector;

/// A triangle in a [`Visitor`](super::Visitor)'s frame.
#[derive(Clone, Copy)]
pub(super) struct Facet {
    pub corners: [Vector; 3],
    /// A unit vector, or zero if there is no area. The corners run anticlockwise round it.
    pub front: Vector,
    pub is_one_sided: bool,
}

impl Facet {
    #[inline(always)]
    pub fn new(corners: [Vector; 3], is_one_sided: bool) -> Self {
        let (u, v) = (corners[1] - corners[0], corners[2] - corners[0]);
        let scale = u.max_norm().larger(v.max_norm()).larger(f32::MIN_POSITIVE).inverse_binade();
        let across = (u * scale).cross(v * scale);
        // Corners in a line are no longer quite so once they are moved to the body, and rounded.
        let reach = corners[0].max_norm() * scale + 4.0;
        let has_area = across.max_norm() > 16.0 * f32::EPSILON * reach;
        let front = if has_area { across / across.dot(across).sqrt() } else { Vector::ZERO };
        Self { corners, front, is_one_sided }
    }

    #[inline(always)]
    pub fn has_area(&self) -> bool {
        self.front != Vector::ZERO
    }

    /// The normal that pushes a body whose centre is at a point.
    #[inline(always)]
    pub fn normal_for(&self, center: Vector) -> Vector {
        if self.is_behind(center) && !self.is_one_sided {
            Vector::ZERO - self.front
        } else {
            self.front
        }
    }

    #[inline(always)]
    pub fn is_behind(&self, point: Vector) -> bool {
        self.front.dot(point - self.corners[0]) < 0.0
    }

    /// The height of the highest corner along a direction. A plane there has the triangle behind it, however a
    /// sliver's normal has rounded.
    #[inline(always)]
    pub fn top(&self, direction: Vector) -> f32 {
        let height = |corner: usize| self.corners[corner].dot(direction);
        height(0).larger(height(1)).larger(height(2))
    }

    /// Whether the triangle is under a point, by at least `margin`, not negative, from each edge.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline)]
    pub fn is_under(&self, point: Vector, margin: f32) -> bool {
        self.has_area()
            && (0..3).all(|edge| {
                let (from, to) = (self.corners[edge], self.corners[(edge + 1) % 3]);
                let inside = self.front.cross(to - from).dot(point - from);
                inside >= 0.0 && (margin == 0.0 || inside >= margin * (to - from).length())
            })
    }

    /// The triangle's nearest point to another.
    #[inline(never)]
    pub fn nearest(&self, point: Vector) -> Vector {
        if self.is_under(point, 0.0) {
            return point - self.front * self.front.dot(point - self.corners[0]);
        }
        let (mut nearest, mut least) = (self.corners[0], f32::INFINITY);
        for edge in 0..3 {
            let (from, to) = (self.corners[edge], self.corners[(edge + 1) % 3]);
            let own =
                from + (to - from) * (point - from).share_of(to - from).larger(0.0).lesser(1.0);
            let squared = (own - point).dot(own - point);
            (nearest, least) = if squared < least { (own, squared) } else { (nearest, least) };
        }
        nearest
    }
}
