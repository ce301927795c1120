//! Where a shape stands.

use core::ops::Mul;

use super::{Rotation, Vector};
use crate::lanes::Lanes;

/// A rotation about the origin followed by a move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Pose<const D: usize = 3, R: Lanes = f32> {
    /// Where the shape's own origin goes.
    pub position: Vector<D, R>,
    /// How the shape is turned.
    pub rotation: Rotation<D, R>,
}

impl<const D: usize> Pose<D> {
    /// The pose with this position and rotation.
    pub fn new(position: impl Into<Vector<D>>, rotation: Rotation<D>) -> Self {
        Self { position: position.into(), rotation }
    }
}

impl<const D: usize, R: Lanes> Pose<D, R> {
    /// At the origin, not turned.
    pub const IDENTITY: Self = Self { position: Vector::ZERO, rotation: Rotation::IDENTITY };

    /// Takes a point from the shape's own frame to the world.
    #[inline(always)]
    pub fn apply(&self, point: Vector<D, R>) -> Vector<D, R> {
        self.rotation.apply(point) + self.position
    }

    /// The same in every lane.
    #[inline(always)]
    pub(crate) fn splat(pose: &Pose<D>) -> Self {
        let [x, y, z, w] = pose.rotation.to_quaternion();
        let rotation = Rotation::from_parts([R::splat(x), R::splat(y), R::splat(z), R::splat(w)]);
        Self { position: Vector::splat(pose.position), rotation }
    }

    /// Takes a point from the world to the shape's own frame.
    #[inline(always)]
    pub fn apply_inverse(&self, point: Vector<D, R>) -> Vector<D, R> {
        self.rotation.matrix().apply_inverse(point - self.position)
    }

    /// A pose for each lane, from its index.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn gather<'a>(pose: impl Fn(usize) -> &'a Pose<D>) -> Self {
        // The row runs on into the quaternion, so that it is one load.
        let front = R::from_rows(inline!(|lane| pose(lane)
            .position
            .padded(pose(lane).rotation.to_quaternion()[0])));
        let quaternion = R::from_rows(inline!(|lane| pose(lane).rotation.to_quaternion()));
        Self {
            position: Vector::from_fn(inline!(|axis| front[axis])),
            rotation: Rotation::from_parts(quaternion),
        }
    }

    #[inline(always)]
    pub(crate) fn is_valid(&self) -> R::Mask {
        self.position.is_finite() & self.rotation.is_valid()
    }
}

impl<const D: usize> From<Vector<D>> for Pose<D> {
    fn from(position: Vector<D>) -> Self {
        Self::new(position, Rotation::IDENTITY)
    }
}

impl<const D: usize> From<[f32; D]> for Pose<D> {
    fn from(position: [f32; D]) -> Self {
        Self::new(position, Rotation::IDENTITY)
    }
}

/// `parent * child` places the child's frame inside the parent's.
impl<const D: usize, R: Lanes> Mul for Pose<D, R> {
    type Output = Self;
    fn mul(self, child: Self) -> Self {
        Self { position: self.apply(child.position), rotation: self.rotation * child.rotation }
    }
}
