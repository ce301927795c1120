//! The shapes that a few lengths describe. Each is a core that fills a box, plus a radius.

use super::formula::{self, along_y};
use super::{Face, Kind, Outline, Packed, Support, primitive_face};
use crate::lanes::Lanes;
use crate::math::Vector;

/// A point at the origin of its frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Point;

/// A ball about the origin.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Sphere {
    /// The radius.
    pub radius: f32,
}

/// A box about the origin.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Cuboid<const D: usize = 3> {
    /// Half the length of each side.
    pub half_extents: Vector<D>,
}

/// A segment along Y, swept by a ball.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Capsule {
    /// The ball's radius.
    pub radius: f32,
    /// Half the segment's length, which leaves out the caps.
    pub half_height: f32,
}

/// A cylinder along Y; in two dimensions, a rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Cylinder {
    /// The radius.
    pub radius: f32,
    /// Half the height.
    pub half_height: f32,
}

/// A cone with its apex at `+half_height` on Y and its base at `-half_height`; in two dimensions, a triangle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Cone {
    /// The radius of the base.
    pub radius: f32,
    /// Half the height.
    pub half_height: f32,
}

/// An ellipsoid about the origin; in two dimensions, an ellipse.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Ellipsoid<const D: usize = 3> {
    /// The radius along each axis.
    pub radii: Vector<D>,
}

impl<const D: usize> Cuboid<D> {
    /// The box with these half extents.
    pub const fn new(half_extents: [f32; D]) -> Self {
        Self { half_extents: Vector(half_extents) }
    }
}

impl<const D: usize> Ellipsoid<D> {
    /// The ellipsoid with these radii.
    pub const fn new(radii: [f32; D]) -> Self {
        Self { radii: Vector(radii) }
    }
}

/// Each row has a type, its kind, its formula, and its half extents and radius.
macro_rules! primitives {
    (|$it:ident| $($type:ty: $kind:expr, $support:ident, $half:expr, $radius:expr;)*) => {
        /// In the order of [`Shape`](super::Shape)'s variants.
        pub(super) const PRIMITIVE_KINDS: &[Kind] = &[$($kind),*];
        $(
        impl<const D: usize> Support<D> for $type {
            #[inline(always)]
            fn support(&self, direction: Vector<D>) -> Vector<D> {
                formula::$support(self.outline().half_extents, direction)
            }
            #[inline(always)]
            fn outline(&self) -> Outline<D> {
                let $it = self;
                Outline { radius: $radius, ..Outline::centered($half) }
            }
            fn face(&self, direction: Vector<D>) -> Face<D> {
                primitive_face::face($kind, self.outline().half_extents, direction)
            }
            #[inline(always)]
            fn kind(&self) -> Kind {
                $kind
            }
            #[inline(always)]
            fn is_primitive(&self) -> bool {
                true
            }
            #[inline(always)]
            fn pack<'a, R: Lanes>(shape: impl Fn(usize) -> &'a Self + Copy) -> Packed<D, R, impl Fn(Vector<D, R>, R::Mask) -> Vector<D, R>> {
                let outline @ Outline { half_extents, .. } = Outline::gather(inline!(|lane| shape(lane).outline()));
                Packed::new(outline, inline!(move |direction, _| formula::$support(half_extents, direction)))
            }
        }
    )*};
}

primitives! {
    |_it|
    Point: Kind::BALL, cuboid, Vector::ZERO, 0.0;
    Sphere: Kind::BALL.or(Kind::ROUNDED), cuboid, Vector::ZERO, _it.radius;
    Capsule: Kind::ROD.or(Kind::ROUNDED), cuboid, along_y(0.0, _it.half_height), _it.radius;
    Cuboid<D>: Kind::BOX, cuboid, _it.half_extents, 0.0;
    Cylinder: Kind::CYLINDER, cylinder, along_y(_it.radius, _it.half_height), 0.0;
    Cone: Kind::CONE, cone, along_y(_it.radius, _it.half_height), 0.0;
    Ellipsoid<D>: Kind::ELLIPSOID, ellipsoid, _it.radii, 0.0;
}
