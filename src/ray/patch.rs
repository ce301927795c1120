//! The flat things that a ray can meet.

use crate::lanes::Lanes;
use crate::math::Vector;
use crate::shape::Triangle;

/// The points `origin + s·u + t·v` for all `s` and `t`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Plane {
    /// The point where `s` and `t` are zero.
    pub origin: Vector,
    /// The step from `s = 0` to `s = 1`.
    pub u: Vector,
    /// The step from `t = 0` to `t = 1`.
    pub v: Vector,
}

/// The points `origin + s·u + t·v` for `s` and `t` from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Parallelogram {
    /// The corner where `s` and `t` are zero.
    pub origin: Vector,
    /// The side along which `s` runs.
    pub u: Vector,
    /// The side along which `t` runs.
    pub v: Vector,
}

impl Plane {
    /// The plane through `origin` with the axes `u` and `v`.
    pub const fn new(origin: [f32; 3], u: [f32; 3], v: [f32; 3]) -> Self {
        Self { origin: Vector(origin), u: Vector(u), v: Vector(v) }
    }
}

impl Parallelogram {
    /// The parallelogram with a corner at `origin` and the sides `u` and `v`.
    pub const fn new(origin: [f32; 3], u: [f32; 3], v: [f32; 3]) -> Self {
        Self { origin: Vector(origin), u: Vector(u), v: Vector(v) }
    }
}

/// A [`Plane`], a [`Parallelogram`] or a [`Triangle`].
pub trait Patch: Flat {}

impl<P: Flat> Patch for P {}

/// Which `(s, t)` belong to a patch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Border {
    None,
    Parallelogram,
    Triangle,
}

/// The part of [`Patch`] that other crates cannot name.
pub trait Flat: Copy {
    const BORDER: Border;
    const ZERO: Self;

    /// The three vectors as given: a triangle's corners, or else the origin, `u` and `v`.
    fn points(&self) -> [Vector; 3];

    /// `u` and `v`, from the three vectors as given.
    #[inline(always)]
    fn sides<R: Lanes>([first, second, third]: [Vector<3, R>; 3]) -> [Vector<3, R>; 2] {
        match Self::BORDER {
            Border::Triangle => [second - first, third - first],
            _ => [second, third],
        }
    }
}

impl Flat for Plane {
    const BORDER: Border = Border::None;
    const ZERO: Self = Self::new([0.0; 3], [0.0; 3], [0.0; 3]);

    #[inline(always)]
    fn points(&self) -> [Vector; 3] {
        [self.origin, self.u, self.v]
    }
}

impl Flat for Parallelogram {
    const BORDER: Border = Border::Parallelogram;
    const ZERO: Self = Self::new([0.0; 3], [0.0; 3], [0.0; 3]);

    #[inline(always)]
    fn points(&self) -> [Vector; 3] {
        [self.origin, self.u, self.v]
    }
}

impl Flat for Triangle {
    const BORDER: Border = Border::Triangle;
    const ZERO: Self = Self::new([0.0; 3], [0.0; 3], [0.0; 3]);

    #[inline(always)]
    fn points(&self) -> [Vector; 3] {
        self.vertices
    }
}
