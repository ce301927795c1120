//! One triangle as a shape sees it.

use crate::lanes::Lanes;
use crate::math::Vector;

/// A triangle in a [`Visitor`](super::visitor::Visitor)'s frame.
#[derive(Clone, Copy)]
pub(super) struct Facet {
    pub index: u32,
    pub corners: [Vector; 3],
    /// A unit vector, or zero if there is no area.
    pub normal: Vector,
    /// Nearer than this, two places are one.
    pub slop: f32,
}

/// The planes through a triangle's edges, at right angles to it. Edge `i` leaves corner `i`.
pub(super) struct Borders {
    corners: [Vector; 3],
    pub inward: [Vector; 3],
}

impl Facet {
    #[inline(always)]
    pub fn new(index: u32, corners: [Vector; 3], slop: f32) -> Self {
        let (u, v) = (corners[1] - corners[0], corners[2] - corners[0]);
        let scale = u.max_norm().larger(v.max_norm()).larger(f32::MIN_POSITIVE).inverse_binade();
        let across = (u * scale).cross(v * scale);
        // Corners in a line are no longer quite so once they are moved to the shape, and rounded.
        let reach = corners[0].max_norm() * scale + 4.0;
        let has_area = across.max_norm() > 16.0 * f32::EPSILON * reach;
        Self {
            index,
            corners,
            normal: if has_area { across.normalized() } else { Vector::ZERO },
            slop,
        }
    }

    /// The same triangle, with its normal on the side that `direction` points to.
    #[inline(always)]
    pub fn facing(self, direction: Vector) -> Self {
        let normal = if self.normal.dot(direction) < 0.0 { -self.normal } else { self.normal };
        Self { normal, ..self }
    }

    #[inline(always)]
    pub fn has_area(&self) -> bool {
        self.normal != Vector::ZERO
    }

    /// A point's height over the plane. It is taken from the highest corner, so that the plane is sure to
    /// have the triangle behind it, however a sliver's normal has rounded.
    #[inline(always)]
    pub fn height(&self, point: Vector) -> f32 {
        let over = |corner: usize| (point - self.corners[corner]).dot(self.normal);
        over(0).lesser(over(1)).lesser(over(2))
    }

    #[inline]
    pub fn borders(&self) -> Borders {
        let [a, b, c] = self.corners;
        let across = |edge: Vector| self.normal.cross(edge).normalized();
        let inward = [across(b - a), across(c - b), across(a - c)];
        let sense = 1.0f32.copysign(inward[0].dot(c - a));
        let inward = [inward[0] * sense, inward[1] * sense, inward[2] * sense];
        Borders { corners: self.corners, inward }
    }

    /// Whether a point is on the triangle, to within the slop.
    #[inline]
    pub fn holds(&self, point: Vector) -> bool {
        self.has_area()
            && self.height(point).abs() <= self.slop
            && self.borders().hold(point, -self.slop)
    }

    /// Whether the triangle is under a point, by at least `margin`, not negative, from each edge.
    #[inline]
    pub fn is_under(&self, point: Vector, margin: f32) -> bool {
        // Most points are outside, which shows without the borders' square roots.
        let sides = Vector::<3>::from_fn(inline!(|edge| {
            let (from, to) = (self.corners[edge], self.corners[(edge + 1) % 3]);
            self.normal.cross(to - from).dot(point - from)
        }));
        let is_between = sides.least() >= 0.0 || sides.most() <= 0.0;
        is_between && self.has_area() && self.borders().hold(point, margin)
    }
}

impl Borders {
    /// How far inside each edge a point is.
    #[inline(always)]
    pub fn depths(&self, point: Vector) -> Vector {
        Vector::from_fn(inline!(|edge| (point - self.corners[edge]).dot(self.inward[edge])))
    }

    /// Whether a point is inside each edge by `margin`, which may be negative.
    #[inline(always)]
    pub fn hold(&self, point: Vector, margin: f32) -> bool {
        let is_inside = self.depths(point).least() >= margin;
        // Edges that are moved out meet far beyond a sharp corner.
        let is_past = |corner: usize| {
            let (at, others) = (self.corners[corner], [(corner + 1) % 3, (corner + 2) % 3]);
            let beyond =
                |other: usize| (point - at).dot((at - self.corners[other % 3]).normalized());
            beyond(others[0]).lesser(beyond(others[1])) > -margin
        };
        is_inside
            && (self.depths(point).least() >= 0.0 || !(is_past(0) || is_past(1) || is_past(2)))
    }
}
