//! Poses, motions, rays and boxes.

use crampon::math::Rotation;

use crate::memory::{Mirror, one, out};
use crate::status::{Status, run};

/// A rotation about the origin followed by a move.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Pose<const D: usize> {
    /// Where the shape's own origin goes.
    pub position: [f32; D],
    /// The quaternion x, y, z, w, of any length from 1e-6 to 1e6; `{0, 0, 0, 1}` does not turn.
    /// In two dimensions x and y play no part.
    pub rotation: [f32; 4],
}

/// A steady move, and a steady turn about the shape's position, from time 0 to time 1.
#[repr(C)]
pub struct Motion<const D: usize> {
    /// The whole move.
    pub translation: [f32; D],
    /// The whole turn, as an axis of the world times radians. In two dimensions only z counts.
    pub turn: [f32; 3],
}

/// The points `origin + d * direction` for `d` from `min` to `max`, both included.
#[repr(C)]
pub struct Ray<const D: usize> {
    /// The point at `d = 0`.
    pub origin: [f32; D],
    /// The least `d`, which may be `-INFINITY`.
    pub min: f32,
    /// The step from `d = 0` to `d = 1`, of any length.
    pub direction: [f32; D],
    /// The greatest `d`; `INFINITY` for a ray without end.
    pub max: f32,
}

/// An axis-aligned box, borders included.
#[repr(C)]
pub struct Aabb<const D: usize> {
    /// The least corner.
    pub min: [f32; D],
    /// The greatest corner.
    pub max: [f32; D],
}

/// Everything on or behind a plane.
#[repr(C)]
pub struct HalfSpace<const D: usize> {
    /// A point of the plane.
    pub point: [f32; D],
    /// Points out of the solid side; any length but zero.
    pub normal: [f32; D],
}

/// What one pair's last contact leaves for its next. Start it as zeros; a stale one only costs time.
#[repr(C)]
pub struct WarmStart<const D: usize> {
    opaque: [f32; D],
}

unsafe impl<const D: usize> Mirror for Pose<D> {
    type Rust = crampon::math::Pose<D>;
}
unsafe impl<const D: usize> Mirror for Motion<D> {
    type Rust = crampon::convex::Motion<D>;
}
unsafe impl<const D: usize> Mirror for Ray<D> {
    type Rust = crampon::ray::Ray<D>;
}
unsafe impl<const D: usize> Mirror for Aabb<D> {
    type Rust = crampon::math::Aabb<D>;
}
unsafe impl<const D: usize> Mirror for HalfSpace<D> {
    type Rust = crampon::shape::HalfSpace<D>;
}
unsafe impl<const D: usize> Mirror for WarmStart<D> {
    type Rust = crampon::convex::WarmStart<D>;
}

/// Sets a pose's rotation to a right-handed turn about an axis of three floats, with the same bits on every target.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_set_rotation3(
    pose: *mut Pose<3>,
    axis: *const f32,
    radians: f32,
) -> Status {
    run(|| turn(pose, Rotation::from_axis_angle(*one(axis.cast::<[f32; 3]>())?, radians)))
}

/// Sets a pose's rotation to an anticlockwise turn, with the same bits on every target.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_set_rotation2(pose: *mut Pose<2>, radians: f32) -> Status {
    run(|| turn(pose, Rotation::from_angle(radians)))
}

unsafe fn turn<const D: usize>(pose: *mut Pose<D>, rotation: Rotation<D>) -> Result<(), Status> {
    // The position need not be set yet.
    (&raw mut (*out(pose)?.as_mut_ptr()).rotation).write(rotation.to_quaternion());
    Ok(())
}
