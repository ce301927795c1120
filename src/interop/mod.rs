//! Conversions to and from other crates, each behind the feature of its name.

#[cfg(feature = "bytemuck")]
mod bytemuck;
#[cfg(feature = "glam")]
mod glam;
#[cfg(feature = "micromath")]
mod micromath;
#[cfg(feature = "mint")]
mod mint;
#[cfg(feature = "serde")]
mod serde;

/// `From` in both directions between `Vector<D>` and a type that converts to and from an array.
#[cfg(any(feature = "glam", feature = "mint"))]
macro_rules! vectors_through_arrays {
    ($($theirs:ty: $dimension:literal),*) => {$(
        impl From<$theirs> for crate::math::Vector<$dimension> {
            #[inline]
            fn from(vector: $theirs) -> Self {
                Self(vector.into())
            }
        }

        impl From<crate::math::Vector<$dimension>> for $theirs {
            #[inline]
            fn from(vector: crate::math::Vector<$dimension>) -> Self {
                vector.0.into()
            }
        }
    )*};
}
#[cfg(any(feature = "glam", feature = "mint"))]
use vectors_through_arrays;

/// `From` in both directions between `Pose` and a pair of another crate's position and rotation.
#[cfg(any(feature = "glam", feature = "micromath", feature = "mint"))]
macro_rules! poses_as_pairs {
    ($($position:ty),* ; $rotation:ty) => {$(
        impl From<($position, $rotation)> for crate::math::Pose {
            #[inline]
            fn from((position, rotation): ($position, $rotation)) -> Self {
                Self::new(position, rotation.into())
            }
        }

        impl From<crate::math::Pose> for ($position, $rotation) {
            #[inline]
            fn from(pose: crate::math::Pose) -> Self {
                (pose.position.into(), pose.rotation.into())
            }
        }
    )*};
}
#[cfg(any(feature = "glam", feature = "micromath", feature = "mint"))]
use poses_as_pairs;
