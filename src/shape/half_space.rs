//! The ground.

use crate::math::Vector;

/// Everything on or behind a plane, in the world's frame.
///
/// It has no farthest point, so it is not a [`Support`](super::Support) shape: its queries are its methods.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct HalfSpace<const D: usize = 3> {
    /// A point of the plane.
    pub point: Vector<D>,
    /// Points out of the solid side; any length but zero.
    pub normal: Vector<D>,
}

impl<const D: usize> HalfSpace<D> {
    /// The half-space behind the plane through `point` that faces `normal`.
    pub const fn new(point: [f32; D], normal: [f32; D]) -> Self {
        Self { point: Vector(point), normal: Vector(normal) }
    }
}
