//! One type for all of the built-in shapes.

use super::primitive::Form;
use super::search::support_of_each;
use super::{
    Capsule, Cone, Core, Cuboid, Cylinder, Ellipsoid, Face, Hull, Outline, Packed, Point, Segment,
    Sphere, Support, Triangle,
};
use crate::lanes::{Lanes, MAX_WIDTH, Mask};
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

/// Evaluates `$primitive` or `$listed` with `$shape` bound to the variant's own type.
macro_rules! dispatch {
    ($any:expr, $shape:ident => $both:expr) => {
        dispatch!($any, $shape => $both, $both)
    };
    ($any:expr, $shape:ident => $primitive:expr, $listed:expr) => {
        match $any {
            Shape::Point($shape) => $primitive,
            Shape::Sphere($shape) => $primitive,
            Shape::Capsule($shape) => $primitive,
            Shape::Cuboid($shape) => $primitive,
            Shape::Cylinder($shape) => $primitive,
            Shape::Cone($shape) => $primitive,
            Shape::Ellipsoid($shape) => $primitive,
            Shape::Segment($shape) => $listed,
            Shape::Triangle($shape) => $listed,
            Shape::Hull($shape) => $listed,
        }
    };
}

/// A sphere's or a point's [`Support::form`].
pub(crate) const BALL_FORM: u8 = 0;

impl<const D: usize> Support<D> for Shape<'_, D> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn support(&self, direction: Vector<D>) -> Vector<D> {
        dispatch!(self, shape => shape.support(direction))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn outline(&self) -> Outline<D> {
        dispatch!(self, shape => shape.outline())
    }

    fn face(&self, direction: Vector<D>) -> Face<D> {
        dispatch!(self, shape => shape.face(direction))
    }

    #[inline(always)]
    fn form(&self) -> Option<u8> {
        // Balls, capsules and sharp boxes share a formula, but take different paths.
        Some(match self {
            Self::Point(_) | Self::Sphere(_) => BALL_FORM,
            Self::Capsule(_) => 1,
            Self::Cuboid(_) => 2,
            Self::Cylinder(_) => 3,
            Self::Cone(_) => 4,
            Self::Ellipsoid(_) => 5,
            Self::Segment(_) | Self::Triangle(_) | Self::Hull(_) => 6,
        })
    }

    #[inline(always)]
    fn hull_points(&self) -> Option<&[[f32; D]]> {
        if let Self::Hull(hull) = self { Some(hull.points()) } else { None }
    }

    /// Runs each form that some lane has, over all lanes. A grouped batch mostly has one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn pack<'a, R: Lanes>(
        shape: impl Fn(usize) -> &'a Self + Copy,
    ) -> Packed<D, R, impl Fn(Vector<D, R>, R::Mask) -> Vector<D, R>>
    where
        Self: 'a,
    {
        // A list's outline is not made of a few lengths, which a core below all others marks.
        let unloaded = Outline::<D> { core: -1.0, ..Outline::centered(Vector::ZERO) };
        let (mut rows, mut core) = ([[0.0; 4]; MAX_WIDTH], R::ZERO);
        for (lane, row) in rows.iter_mut().enumerate().take(R::WIDTH) {
            let outline = dispatch!(shape(lane), _shape => _shape.outline(), unloaded);
            core.set_lane(lane, outline.core);
            *row = outline.half_extents.padded(outline.radius);
        }
        let (half, radius) = Vector::from_rows(|lane| rows[lane]);
        let (mut outline, listed) =
            (Outline { radius, core, ..Outline::centered(half) }, core.less(R::ZERO));
        let curved = [Core::Cylinder, Core::Cone, Core::Other].map(
            #[inline(always)]
            |core| outline.is(core).bitmask(),
        );
        if listed.any() {
            outline = Outline::gather(|lane| shape(lane).outline());
        }
        Packed::new(
            outline,
            #[inline(always)]
            move |direction, wanted: R::Mask| {
                let mut point = Form::Box.support(half, direction);
                for (form, lanes) in
                    [Form::Cylinder, Form::Cone, Form::Ellipsoid].into_iter().zip(curved)
                {
                    if lanes != 0 {
                        point = Vector::select(
                            Mask::from_bitmask(lanes),
                            form.support(half, direction),
                            point,
                        );
                    }
                }
                if listed.any() && (wanted & listed).any() {
                    point = Vector::select(
                        listed,
                        support_of_each(shape, direction, wanted & listed),
                        point,
                    );
                }
                point
            },
        )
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
