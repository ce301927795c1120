//! One type for all of the built-in shapes.

use super::{
    Capsule, Cone, Cuboid, Cylinder, Ellipsoid, Face, Hull, Kind, Outline, Point, Segment, Sphere,
    Support, Triangle,
};
use crate::math::Vector;

/// Any built-in shape, for slices and scenes that mix them. It gives the bits that the shape's own type gives.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[allow(missing_docs, reason = "each variant holds the type of its name")]
#[repr(C, u32)]
pub enum Shape<'a, const D: usize = 3> {
    Point(Point),
    Sphere(Sphere),
    Capsule(Capsule),
    Cuboid(Cuboid<D>),
    Cylinder(Cylinder),
    Cone(Cone),
    Ellipsoid(Ellipsoid<D>),
    Segment(Segment<D>),
    Triangle(Triangle<D>),
    Hull(Hull<'a, D>),
}

/// Evaluates `$body` with `$shape` bound to the variant's own type.
macro_rules! dispatch {
    ($any:expr, $shape:ident => $body:expr) => {
        match $any {
            Shape::Point($shape) => $body,
            Shape::Sphere($shape) => $body,
            Shape::Capsule($shape) => $body,
            Shape::Cuboid($shape) => $body,
            Shape::Cylinder($shape) => $body,
            Shape::Cone($shape) => $body,
            Shape::Ellipsoid($shape) => $body,
            Shape::Segment($shape) => $body,
            Shape::Triangle($shape) => $body,
            Shape::Hull($shape) => $body,
        }
    };
}

impl<const D: usize> Support<D> for Shape<'_, D> {
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    fn support(&self, direction: Vector<D>) -> Vector<D> {
        dispatch!(self, shape => shape.support(direction))
    }

    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    fn outline(&self) -> Outline<D> {
        dispatch!(self, shape => shape.outline())
    }

    fn face(&self, direction: Vector<D>) -> Face<D> {
        dispatch!(self, shape => shape.face(direction))
    }

    #[inline(always)]
    fn kind(&self) -> Kind {
        dispatch!(self, shape => Support::<D>::kind(shape))
    }

    #[inline(always)]
    fn hull_points(&self) -> Option<&[[f32; D]]> {
        if let Self::Hull(hull) = self { Some(hull.points()) } else { None }
    }
}

macro_rules! impl_from {
    ($($variant:ident: $type:ty),*) => {$(
        impl<'a, const D: usize> From<$type> for Shape<'a, D> {
            fn from(shape: $type) -> Self {
                Self::$variant(shape)
            }
        }
    )*};
}

impl_from!(
    Point: Point, Sphere: Sphere, Capsule: Capsule, Cuboid: Cuboid<D>, Cylinder: Cylinder, Cone: Cone,
    Ellipsoid: Ellipsoid<D>, Segment: Segment<D>, Triangle: Triangle<D>, Hull: Hull<'a, D>
);
