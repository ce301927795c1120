//! The types that can be cast to and from bytes or `f32`s, such as a buffer of rays. Any bits are safe in them:
//! a query checks its input.

use crate::convex::{Motion, WarmStart};
use crate::lanes::plain::impl_pod;
use crate::math::{Aabb, Pose, Rotation, Vector};
use crate::ray::{Hit, Parallelogram, Plane, Ray, SetHit};
use crate::scene::MeshHit;
use crate::shape::{
    Capsule, Cone, Cuboid, Cylinder, Ellipsoid, HalfSpace, Segment, Sphere, Triangle,
};

macro_rules! in_dimensions {
    ($($d:tt),*) => {$(
        impl_pod! {
            Pose<$d> { position: Vector<$d>, rotation: Rotation<$d> }
            Aabb<$d> { min: Vector<$d>, max: Vector<$d> }
            Cuboid<$d> { half_extents: Vector<$d> }
            Ellipsoid<$d> { radii: Vector<$d> }
            Segment<$d> { vertices: [Vector<$d>; 2] }
            Triangle<$d> { vertices: [Vector<$d>; 3] }
            HalfSpace<$d> { point: Vector<$d>, normal: Vector<$d> }
            Ray<$d> { origin: Vector<$d>, min: f32, direction: Vector<$d>, max: f32 }
            Motion<$d> { translation: Vector<$d>, turn: Vector }
            WarmStart<$d> { normal: Vector<$d> }
        }
    )*};
}

in_dimensions!(2, 3);

impl_pod! {
    Sphere { radius: f32 }
    Capsule { radius: f32, half_height: f32 }
    Cylinder { radius: f32, half_height: f32 }
    Cone { radius: f32, half_height: f32 }
    Plane { origin: Vector, u: Vector, v: Vector }
    Parallelogram { origin: Vector, u: Vector, v: Vector }
    Hit { d: f32, s: f32, t: f32 }
    SetHit { hit: Hit, patch: u32 }
    MeshHit { d: f32, s: f32, t: f32, triangle: u32, normal: Vector }
}
