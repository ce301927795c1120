//! Conversions for `glam`. An affine map may scale or shear, so none converts to a pose.

use glam::{Affine2, Affine3A, Mat2, Quat, Vec2, Vec3, Vec3A};

use crate::math::{Pose, Rotation};

super::vectors_through_arrays!(Vec2: 2, Vec3: 3, Vec3A: 3);
super::poses_as_pairs!(Vec3, Vec3A; Quat);

impl From<Quat> for Rotation {
    #[inline]
    fn from(quaternion: Quat) -> Self {
        Self::from_quaternion(quaternion.to_array())
    }
}

/// Normalizes, as `glam` needs a unit quaternion.
impl From<Rotation> for Quat {
    #[inline]
    fn from(rotation: Rotation) -> Self {
        Self::from_array(rotation.normalized().to_quaternion())
    }
}

impl From<Rotation<2>> for Mat2 {
    #[inline]
    fn from(rotation: Rotation<2>) -> Self {
        let [x, y] = rotation.matrix().0;
        Self::from_cols(x.into(), y.into())
    }
}

impl From<Pose> for Affine3A {
    #[inline]
    fn from(pose: Pose) -> Self {
        let [x, y, z] = pose.rotation.matrix().0;
        Self::from_cols(x.into(), y.into(), z.into(), pose.position.into())
    }
}

impl From<Pose<2>> for Affine2 {
    #[inline]
    fn from(pose: Pose<2>) -> Self {
        Self::from_mat2_translation(pose.rotation.into(), pose.position.into())
    }
}
