//! One type for all of the built-in shapes.

use super::primitive::{Form, Primitive};
use super::support::ask_in_turn;
use super::{
    Capsule, Cone, Cuboid, Cylinder, Ellipsoid, Face, Hull, Outline, Packed, Point, Segment,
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

/// A sphere's [`Support::form`].
pub(crate) const BALL_FORM: u8 = 0;
/// The form of the shapes that are a list of points; it follows the primitives' forms.
const LISTED: u8 = Form::Ellipsoid as u8 + 1;

impl<const D: usize> Shape<'_, D> {
    #[inline(always)]
    fn form_number(&self) -> u8 {
        dispatch!(self, _shape => Primitive::<D>::form_of(_shape) as u8, LISTED)
    }
}

impl<const D: usize> Support<D> for Shape<'_, D> {
    #[inline(always)]
    fn support(&self, direction: Vector<D>) -> Vector<D> {
        dispatch!(self, shape => shape.support(direction))
    }

    #[inline(always)]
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
            Self::Sphere(_) => BALL_FORM,
            Self::Capsule(_) => 1,
            _ => 2 + self.form_number(),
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
        let (mut rows, mut forms, mut cores, mut present) =
            ([[0.0; 4]; MAX_WIDTH], R::ZERO, R::ZERO, 0u8);
        for (lane, row) in rows.iter_mut().enumerate().take(R::WIDTH) {
            let (form, outline) = (
                shape(lane).form_number(),
                dispatch!(shape(lane), _shape => _shape.outline(), Outline::<D>::centered(Vector::ZERO)),
            );
            forms.set_lane(lane, form.into());
            cores.set_lane(lane, outline.core);
            present |= 1 << form;
            *row = outline.half_extents.padded(outline.radius);
        }
        let lanes_of = move |form: u8| forms.equals(R::splat(form.into()));
        let has = move |form: u8| present >> form & 1 != 0;
        let outline = if has(LISTED) {
            Outline::gather(|lane| shape(lane).outline())
        } else {
            let (half, radius) = Vector::from_rows(|lane| rows[lane]);
            Outline { radius, core: cores, ..Outline::centered(half) }
        };
        let half = outline.half_extents;
        Packed::new(
            outline,
            #[inline(always)]
            move |direction, wanted: R::Mask| {
                let mut point = Form::Box.support(half, direction);
                for form in [Form::Cylinder, Form::Cone, Form::Ellipsoid] {
                    if has(form as u8) {
                        point = Vector::select(
                            lanes_of(form as u8),
                            form.support(half, direction),
                            point,
                        );
                    }
                }
                let listed = lanes_of(LISTED);
                if has(LISTED) && (wanted & listed).any() {
                    point = Vector::select(
                        listed,
                        search_lists(shape, direction, wanted & listed),
                        point,
                    );
                }
                point
            },
        )
    }
}

/// Kept out of line, so that the primitives' loop keeps its registers.
#[inline(never)]
fn search_lists<'a, 'b: 'a, const D: usize, R: Lanes>(
    shape: impl Fn(usize) -> &'a Shape<'b, D>,
    direction: Vector<D, R>,
    wanted: R::Mask,
) -> Vector<D, R> {
    ask_in_turn(
        direction,
        wanted,
        #[inline(always)]
        |lane, along| dispatch!(shape(lane), _shape => Vector::ZERO, _shape.support(along)),
    )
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
