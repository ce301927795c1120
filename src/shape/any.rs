//! One type for all of the built-in shapes.

use core::hint::black_box;

use super::primitive::PRIMITIVE_KINDS;
use super::{
    Capsule, Cone, Cuboid, Cylinder, Ellipsoid, Face, Hull, Kind, Kinds, Outline, Point, Proxy,
    Rounded, Scaled, Segment, Sphere, Support, Triangle, primitive_face,
};
use crate::math::Vector;

/// An enum that starts with the built-in shapes, in the order by which C and binary formats number them.
macro_rules! shape_enum {
    ($(#[$about:meta])* $visible:vis enum $name:ident[$($generics:tt)*] { $($from_hull:tt)* }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[allow(missing_docs, reason = "each variant holds the type of its name")]
        $visible enum $name<$($generics)*> {
            Point(Point),
            Sphere(Sphere),
            Capsule(Capsule),
            Cuboid(Cuboid<D>),
            Cylinder(Cylinder),
            Cone(Cone),
            Ellipsoid(Ellipsoid<D>),
            Segment(Segment<D>),
            Triangle(Triangle<D>),
            $($from_hull)*
        }
    };
}

/// Evaluates `$body` with `$shape` bound to the variant's own type. The arms from the hull on follow it.
macro_rules! each_variant {
    ($enum:ident, $any:expr, $shape:ident => $body:expr, $($from_hull:tt)*) => {
        match $any {
            $enum::Point($shape) => $body,
            $enum::Sphere($shape) => $body,
            $enum::Capsule($shape) => $body,
            $enum::Cuboid($shape) => $body,
            $enum::Cylinder($shape) => $body,
            $enum::Cone($shape) => $body,
            $enum::Ellipsoid($shape) => $body,
            $enum::Segment($shape) => $body,
            $enum::Triangle($shape) => $body,
            $($from_hull)*
        }
    };
}

shape_enum! {
    /// Any built-in shape, for slices and scenes that mix them. It gives the bits that the shape's own type gives.
    ///
    /// ```
    /// use crampon::{math::Vector, shape::{Cuboid, Cylinder, Rounded, Scaled, Shape, Sphere}};
    ///
    /// let post = Cylinder { radius: 1.0, half_height: 2.0 };
    /// let shapes: [Shape; 3] = [
    ///     Sphere { radius: 0.5 }.into(),
    ///     Rounded { shape: Cuboid::new([1.0; 3]), radius: 0.1 }.into(),
    ///     Scaled { shape: post, scale: Vector([2.0, 1.0, 0.5]) }.into(),
    /// ];
    /// assert!(matches!(shapes[1], Shape::Rounded(_)));
    /// ```
    #[cfg_attr(feature = "defmt", derive(defmt::Format))]
    #[cfg_attr(feature = "serde", derive(serde::Serialize))]
    #[non_exhaustive]
    #[repr(u32)]
    pub enum Shape['a, const D: usize = 3] {
        Hull(Hull<'a, D>),
        /// One of the above, swept by a ball.
        Rounded(Rounded<BaseShape<Hull<'a, D>, D>>),
        /// One of the above, stretched and then swept by a ball, whose radius may be zero.
        Scaled(Rounded<Scaled<BaseShape<Hull<'a, D>, D>, D>>),
    }
}

shape_enum! {
    /// What a [`Shape`] rounds or scales: any of its other variants. `H` is the type of a hull.
    #[cfg_attr(feature = "defmt", derive(defmt::Format))]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    #[non_exhaustive]
    #[repr(C, u32)]
    pub enum BaseShape[H, const D: usize = 3] {
        Hull(H),
    }
}

/// A variant's place, which compiles to a read of the tag.
macro_rules! variant_number {
    ($any:expr, $($from_hull:tt)*) => {
        match $any {
            Self::Point(_) => 0,
            Self::Sphere(_) => 1,
            Self::Capsule(_) => 2,
            Self::Cuboid(_) => 3,
            Self::Cylinder(_) => 4,
            Self::Cone(_) => 5,
            Self::Ellipsoid(_) => 6,
            Self::Segment(_) => 7,
            Self::Triangle(_) => 8,
            $($from_hull)*
        }
    };
}

/// The kind of each variant up to the hull. A jump on the variant would be mispredicted where shapes are mixed.
const KINDS: [Kind; 10] = {
    let (mut kinds, mut variant) = ([Kind::OTHER; 10], 0);
    while variant < PRIMITIVE_KINDS.len() {
        kinds[variant] = PRIMITIVE_KINDS[variant];
        variant += 1;
    }
    kinds
};

impl<const D: usize> Support<D> for BaseShape<Hull<'_, D>, D> {
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    fn support(&self, direction: Vector<D>) -> Vector<D> {
        match self {
            Self::Segment(shape) => shape.support(direction),
            Self::Triangle(shape) => shape.support(direction),
            Self::Hull(hull) => hull.support(direction),
            _ => Proxy { outline: self.outline(), kinds: Kinds::splat(self.kind()), other: &() }
                .support(direction, true),
        }
    }

    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    fn outline(&self) -> Outline<D> {
        each_variant!(Self, self, shape => shape.outline(), Self::Hull(hull) => hull.outline())
    }

    fn face(&self, direction: Vector<D>) -> Face<D> {
        self.face_within(direction, f32::INFINITY)
    }

    fn face_within(&self, direction: Vector<D>, flatness: f32) -> Face<D> {
        match self {
            Self::Segment(shape) => shape.face(direction),
            Self::Triangle(shape) => shape.face(direction),
            Self::Hull(hull) => hull.face_within(direction, flatness),
            _ => primitive_face::face(self.kind(), self.outline().half_extents, direction),
        }
    }

    #[inline(always)]
    fn kind(&self) -> Kind {
        KINDS[variant_number!(self, Self::Hull(_) => 9)]
    }

    #[inline(always)]
    fn hull_points(&self) -> Option<&[[f32; D]]> {
        if let Self::Hull(hull) = self { hull.hull_points() } else { None }
    }

    fn fingerprint(&self) -> Option<u64> {
        each_variant!(Self, self, shape => Support::<D>::fingerprint(shape), Self::Hull(hull) => hull.fingerprint())
    }
}

impl<'a, const D: usize> Shape<'a, D> {
    /// Without its rounding and scale. Firmware has one copy of the base's methods for all variants.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    fn base(&self) -> BaseShape<Hull<'a, D>, D> {
        each_variant!(Self, *self, shape => shape.into(),
            Self::Hull(hull) => hull.into(),
            Self::Rounded(Rounded { shape, .. }) | Self::Scaled(Rounded { shape: Scaled { shape, .. }, .. }) => shape,
        )
    }
}

impl<const D: usize> Support<D> for Shape<'_, D> {
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    fn support(&self, direction: Vector<D>) -> Vector<D> {
        match self {
            Self::Hull(hull) => hull.support(direction),
            Self::Scaled(shape) => aside(move || shape.support(direction)),
            _ => self.base().support(direction),
        }
    }

    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    fn outline(&self) -> Outline<D> {
        match self {
            Self::Rounded(shape) => aside(move || shape.outline()),
            Self::Scaled(shape) => aside(move || shape.outline()),
            _ => self.base().outline(),
        }
    }

    fn face(&self, direction: Vector<D>) -> Face<D> {
        self.face_within(direction, f32::INFINITY)
    }

    fn face_within(&self, direction: Vector<D>, flatness: f32) -> Face<D> {
        match self {
            Self::Scaled(shape) => shape.face_within(direction, flatness),
            _ => self.base().face_within(direction, flatness),
        }
    }

    #[inline(always)]
    fn kind(&self) -> Kind {
        let variant = variant_number!(self, Self::Hull(_) => 9, Self::Rounded(_) => 10, Self::Scaled(_) => 11);
        KINDS.get(variant).copied().unwrap_or_else(|| {
            aside(move || match self {
                Self::Rounded(shape) => shape.kind(),
                Self::Scaled(shape) => shape.kind(),
                _ => Kind::OTHER,
            })
        })
    }

    #[inline(always)]
    fn hull_points(&self) -> Option<&[[f32; D]]> {
        match self {
            Self::Hull(hull) => hull.hull_points(),
            Self::Rounded(shape) => shape.hull_points(),
            _ => None,
        }
    }

    #[inline(always)]
    fn fingerprint(&self) -> Option<u64> {
        match self {
            Self::Hull(hull) => hull.fingerprint(),
            Self::Scaled(shape) => aside(move || shape.fingerprint()),
            _ => self.base().fingerprint(),
        }
    }
}

/// Makes a call out of line. Its answer is copied, which lets the other variants' answers stay in registers.
#[inline(always)]
fn aside<T: Copy>(call: impl FnOnce() -> T) -> T {
    #[cold]
    #[inline(never)]
    fn rarely<T>(call: impl FnOnce() -> T) -> T {
        call()
    }
    *black_box(&rarely(call))
}

macro_rules! impl_from {
    ($($variant:ident: $type:ty),*) => {$(
        impl<'a, const D: usize> From<$type> for Shape<'a, D> {
            fn from(shape: $type) -> Self {
                Self::$variant(shape)
            }
        }

        impl<'a, const D: usize> From<$type> for BaseShape<Hull<'a, D>, D> {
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

impl<'a, const D: usize, S: Into<BaseShape<Hull<'a, D>, D>>> From<Rounded<S>> for Shape<'a, D> {
    fn from(Rounded { shape, radius }: Rounded<S>) -> Self {
        Self::Rounded(Rounded { shape: shape.into(), radius })
    }
}

impl<'a, const D: usize, S: Into<BaseShape<Hull<'a, D>, D>>> From<Rounded<Scaled<S, D>>>
    for Shape<'a, D>
{
    fn from(Rounded { shape: Scaled { shape, scale }, radius }: Rounded<Scaled<S, D>>) -> Self {
        Self::Scaled(Rounded { shape: Scaled { shape: shape.into(), scale }, radius })
    }
}

impl<'a, const D: usize, S: Into<BaseShape<Hull<'a, D>, D>>> From<Scaled<S, D>> for Shape<'a, D> {
    fn from(shape: Scaled<S, D>) -> Self {
        Rounded { shape, radius: 0.0 }.into()
    }
}
