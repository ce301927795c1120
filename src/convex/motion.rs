//! How a shape moves during a sweep.

use crate::lanes::Lanes;
use crate::math::{Pose, Rotation, Vector};

/// A steady move, and a steady turn about the shape's position, from time 0 to time 1.
///
/// A plain array or a [`Vector`] converts to a motion without a turn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Motion<const D: usize = 3> {
    /// The whole move: a velocity times the time step.
    pub translation: Vector<D>,
    /// The whole turn, as an axis of the world times an angle in radians. In two dimensions only Z counts.
    pub turn: Vector<3>,
}

impl<const D: usize> Motion<D> {
    /// Standing still.
    pub const NONE: Self = Self { translation: Vector::ZERO, turn: Vector::ZERO };

    /// A move and a turn.
    pub fn new(translation: impl Into<Vector<D>>, turn: impl Into<Vector<3>>) -> Self {
        Self { translation: translation.into(), turn: turn.into() }
    }

    /// Where the motion has taken a pose at `time`.
    #[inline]
    pub fn apply(&self, pose: Pose<D>, time: f32) -> Pose<D> {
        let mut moved = Pose { position: pose.position + self.translation * time, ..pose };
        if self.turns() {
            moved.rotation = Rotation::from_quaternion(
                Rotation::from_scaled_axis(self.spin() * time).to_quaternion(),
            ) * pose.rotation;
        }
        moved
    }

    /// The part of the turn that counts.
    #[inline(always)]
    pub(crate) fn spin(&self) -> Vector<3> {
        if D == 2 { Vector([0.0, 0.0, self.turn[2]]) } else { self.turn }
    }

    /// The velocity that the turn gives a point at `arm` from the shape's position.
    #[inline(always)]
    pub(crate) fn swirl(&self, arm: Vector<D>) -> Vector<D> {
        self.spin().cross(arm.resized()).resized()
    }

    #[inline(always)]
    pub(crate) fn turns(&self) -> bool {
        self.spin() != Vector::ZERO
    }

    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn is_valid(&self) -> bool {
        self.translation.is_finite() && self.turn.dot(self.turn).finite()
    }
}

impl<const D: usize> From<Vector<D>> for Motion<D> {
    fn from(translation: Vector<D>) -> Self {
        Self { translation, ..Self::NONE }
    }
}

impl<const D: usize> From<[f32; D]> for Motion<D> {
    fn from(translation: [f32; D]) -> Self {
        Vector(translation).into()
    }
}
