//! Conversions for `micromath`, and rotations built on its sine for cores where `libm`'s is slow.

use micromath::vector::{F32x2, F32x3};
use micromath::{F32, Quaternion};

use crate::math::{Rotation, Vector};

super::poses_as_pairs!(F32x3; Quaternion);

impl From<F32x2> for Vector<2> {
    #[inline]
    fn from(vector: F32x2) -> Self {
        Self([vector.x, vector.y])
    }
}

impl From<Vector<2>> for F32x2 {
    #[inline]
    fn from(Vector([x, y]): Vector<2>) -> Self {
        Self { x, y }
    }
}

impl From<F32x3> for Vector<3> {
    #[inline]
    fn from(vector: F32x3) -> Self {
        Self(vector.to_array())
    }
}

impl From<Vector<3>> for F32x3 {
    #[inline]
    fn from(Vector([x, y, z]): Vector<3>) -> Self {
        Self { x, y, z }
    }
}

impl From<Quaternion> for Rotation {
    #[inline]
    fn from(quaternion: Quaternion) -> Self {
        let [w, x, y, z] = quaternion.to_array();
        Self::from_quaternion([x, y, z, w])
    }
}

/// Normalizes, as `micromath` needs a unit quaternion.
impl From<Rotation> for Quaternion {
    #[inline]
    fn from(rotation: Rotation) -> Self {
        let [x, y, z, w] = rotation.normalized().to_quaternion();
        Self::new(w, x, y, z)
    }
}

impl Rotation<3> {
    /// [`from_axis_angle`](Self::from_axis_angle) by `micromath`'s sine and cosine.
    ///
    /// The angle is off by up to 0.003 radians. The result is still a rotation and scales nothing.
    #[inline]
    pub fn from_axis_angle_approximate(axis: impl Into<Vector>, angle: f32) -> Self {
        Self::from_half_angle(axis.into(), sine_and_cosine_of_half(angle))
    }
}

impl Rotation<2> {
    /// [`from_angle`](Self::from_angle) by `micromath`'s sine and cosine.
    ///
    /// The angle is off by up to 0.003 radians. The result is still a rotation and scales nothing.
    #[inline]
    pub fn from_angle_approximate(angle: f32) -> Self {
        let (sine, cosine) = sine_and_cosine_of_half(angle);
        Self::from_parts([0.0, 0.0, sine, cosine])
    }
}

#[inline]
fn sine_and_cosine_of_half(angle: f32) -> (f32, f32) {
    let (sine, cosine) = F32(0.5 * angle).sin_cos();
    (sine.0, cosine.0)
}
