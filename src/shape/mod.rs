//! Convex shapes, described by their support functions.

use crate::math::Vector;

/// A triangle, solid and two-sided.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Triangle<const D: usize = 3> {
    /// The corners. A ray's `(s, t)` is measured from the first towards the second and the third.
    pub vertices: [Vector<D>; 3],
}

impl<const D: usize> Triangle<D> {
    /// The triangle with these corners.
    pub const fn new(a: [f32; D], b: [f32; D], c: [f32; D]) -> Self {
        Self { vertices: [Vector(a), Vector(b), Vector(c)] }
    }
}
