//! Conversions for `mint`, and through it for nalgebra, cgmath, ultraviolet and others.

use mint::{IntoMint, Point2, Point3, Quaternion, Vector2, Vector3};

use crate::math::{Rotation, Vector};

super::vectors_through_arrays!(Vector2<f32>: 2, Point2<f32>: 2, Vector3<f32>: 3, Point3<f32>: 3);
super::poses_as_pairs!(Vector3<f32>, Point3<f32>; Quaternion<f32>);

impl From<Quaternion<f32>> for Rotation {
    #[inline]
    fn from(quaternion: Quaternion<f32>) -> Self {
        Self::from_quaternion(quaternion.into())
    }
}

/// Normalizes, as the crates behind `mint` need a unit quaternion.
impl From<Rotation> for Quaternion<f32> {
    #[inline]
    fn from(rotation: Rotation) -> Self {
        rotation.normalized().to_quaternion().into()
    }
}

impl IntoMint for Vector<2> {
    type MintType = Vector2<f32>;
}

impl IntoMint for Vector<3> {
    type MintType = Vector3<f32>;
}

impl IntoMint for Rotation {
    type MintType = Quaternion<f32>;
}
