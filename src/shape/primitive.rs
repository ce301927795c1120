//! The shapes that a few lengths describe. Each is a [`Form`] stretched to fill a box, plus a radius.

use super::{Core, Face, Outline, Packed, Support};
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

/// The formula of a primitive's core. A point and a segment along Y are boxes with sides of zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    Box,
    Cylinder,
    Cone,
    Ellipsoid,
}

const Y: usize = 1;

impl Form {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn support<const D: usize, R: Lanes>(
        self,
        half: Vector<D, R>,
        direction: Vector<D, R>,
    ) -> Vector<D, R> {
        match self {
            Self::Box => half.zip(direction, R::copysign),
            Self::Cylinder => rim(half[0], half[Y].copysign(direction[Y]), direction).0,
            Self::Cone => {
                let (base, outward) = rim(half[0], -half[Y], direction);
                let apex_wins = (direction[Y] * (half[Y] + half[Y])).at_least(outward * half[0]);
                Vector::select(apex_wins, along_y(R::ZERO, half[Y]), base)
            }
            Self::Ellipsoid => {
                // Brought near one, so that the squares neither overflow nor vanish.
                let unit =
                    half.reduce(R::larger).larger(R::splat(f32::MIN_POSITIVE)).inverse_binade();
                let stretched = (half * unit).times(direction);
                half.times(stretched) * (R::ONE / stretched.safe_length())
            }
        }
    }

    pub fn face<const D: usize>(self, half: Vector<D>, direction: Vector<D>) -> Face<D> {
        if self == Self::Box {
            return box_face(half, direction);
        }
        let (top, outward) = rim(half[0], half[Y], direction);
        let bottom = rim(half[0], -half[Y], direction).0;
        // In the plane the two sides are different edges; in space they are one edge that rolls round.
        let side = u16::from(D == 2 && direction[0] < 0.0) * 8;
        match self {
            Self::Cylinder if direction[Y].abs() > outward => {
                cap(half[0], half[Y].copysign(direction[Y]))
            }
            Self::Cylinder => {
                Face { roundness: half[0], ..Face::new([(bottom, side), (top, side + 16)]) }
            }
            Self::Cone => {
                let slant = Vector([2.0 * half[Y], half[0]]).normalized();
                if -direction[Y] > slant.dot(Vector([outward, direction[Y]])) {
                    cap(half[0], -half[Y])
                } else {
                    Face::new([(bottom, side), (along_y(0.0, half[Y]), 16)])
                }
            }
            Self::Box | Self::Ellipsoid => Face::default(),
        }
    }
}

/// The vector with `along` on Y and `across` on the other axes.
#[inline(always)]
fn along_y<const D: usize, R: Lanes>(across: R, along: R) -> Vector<D, R> {
    Vector::from_fn(|axis| if axis == Y { along } else { across })
}

/// The farthest point of a disc about Y, and the length of the direction's part across Y.
#[inline(always)]
fn rim<const D: usize, R: Lanes>(
    radius: R,
    height: R,
    direction: Vector<D, R>,
) -> (Vector<D, R>, R) {
    let across = Vector([direction[0], if D == 3 { direction[D - 1] } else { R::ZERO }]);
    // The root and the reciprocal run side by side, where dividing by the root would wait for it.
    let (outward, share) =
        (across.safe_length(), R::ONE / (across.dot(across) + R::splat(f32::MIN_POSITIVE)));
    let mut point = direction * radius * (outward * share);
    point[Y] = height;
    (point, outward)
}

/// A disc about Y as a polygon whose corners stay fixed in the shape, so that their ids do.
fn cap<const D: usize>(radius: f32, height: f32) -> Face<D> {
    const COSINES: [f32; 4] = [1.0, 0.923_879_5, core::f32::consts::FRAC_1_SQRT_2, 0.382_683_43];
    let cosine = |step: usize| match step % 8 {
        0..4 => COSINES[step % 4],
        4 => 0.0,
        back => -COSINES[(8 - back) % 4],
    } * if step % 16 < 8 { radius } else { -radius };
    let first_id = if height.is_sign_negative() { 0 } else { 16 };
    Face::new((0..16).filter(|step| D == 3 || step % 8 == 0).map(|step| {
        (Vector([cosine(step), height, cosine(step + 12)]).resized(), first_id + step as u16)
    }))
}

/// The side that best faces `direction`, among those of the most dimensions. A corner's id has a bit for each sign.
fn box_face<const D: usize>(half: Vector<D>, direction: Vector<D>) -> Face<D> {
    let extended = (0..D).fold(0, |axes, axis| axes | u16::from(half[axis] > 0.0) << axis);
    let facing = direction.longest_axis();
    let (free, fixed) = if extended.count_ones() as usize == D {
        (extended & !(1 << facing), u16::from(direction[facing] > 0.0) << facing)
    } else {
        (extended, 0)
    };
    let first = free & free.wrapping_neg();
    let corner = |signs: u16| {
        Vector::from_fn(|axis| if signs >> axis & 1 == 0 { -half[axis] } else { half[axis] })
    };
    let ring = [0, first, free, free ^ first].into_iter().take(2 * free.count_ones() as usize);
    Face::new(ring.map(|signs| (corner(fixed | signs), fixed | signs)))
}

/// A shape whose few lengths give its core's half extents and a radius.
trait Primitive<const D: usize> {
    const CORE: Core;
    /// The lengths as they are stored, so that loading them into lanes is a plain copy.
    fn lengths(&self) -> [f32; 4];
    /// The half extents and the radius.
    fn arrange<R: Lanes>(lengths: [R; 4]) -> (Vector<D, R>, R);

    #[inline(always)]
    fn outline_of<R: Lanes>(lengths: [R; 4]) -> Outline<D, R> {
        let (half, radius) = Self::arrange(lengths);
        Outline { radius, core: Self::CORE.number(), ..Outline::centered(half) }
    }
}

/// A blanket impl over `Primitive` would collide with the one for references.
macro_rules! primitive {
    ($type:ty, $form:ident, $core:ident, |$shape:pat_param| $lengths:expr, |$loaded:pat_param| $arranged:expr) => {
        impl<const D: usize> Primitive<D> for $type {
            const CORE: Core = Core::$core;
            #[inline(always)]
            fn lengths(&self) -> [f32; 4] {
                let $shape = self;
                $lengths
            }
            #[inline(always)]
            fn arrange<R: Lanes>($loaded: [R; 4]) -> (Vector<D, R>, R) {
                $arranged
            }
        }

        impl<const D: usize> Support<D> for $type {
            #[inline(always)]
            fn support(&self, direction: Vector<D>) -> Vector<D> {
                Form::$form.support(self.outline().half_extents, direction)
            }
            #[inline(always)]
            fn outline(&self) -> Outline<D> {
                Self::outline_of(Primitive::<D>::lengths(self))
            }
            fn face(&self, direction: Vector<D>) -> Face<D> {
                Form::$form.face(self.outline().half_extents, direction)
            }
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn pack<'a, R: Lanes>(
                shape: impl Fn(usize) -> &'a Self + Copy,
            ) -> Packed<D, R, impl Fn(Vector<D, R>, R::Mask) -> Vector<D, R>> {
                let lengths = R::from_rows(
                    #[inline(always)]
                    |lane| Primitive::<D>::lengths(shape(lane)),
                );
                let outline = Self::outline_of(lengths);
                let half = outline.half_extents;
                Packed::new(
                    outline,
                    #[inline(always)]
                    move |direction, _| Form::$form.support(half, direction),
                )
            }
        }
    };
}

primitive!(Point, Box, Ball, |_| [0.0; 4], |_| (Vector::ZERO, R::ZERO));
primitive!(Sphere, Box, Ball, |it| [it.radius, 0.0, 0.0, 0.0], |[radius, ..]| (
    Vector::ZERO,
    radius
));
primitive!(Capsule, Box, Rod, |it| [it.radius, it.half_height, 0.0, 0.0], |[r, h, ..]| (
    along_y(R::ZERO, h),
    r
));
primitive!(Cuboid<D>, Box, Box, |it| it.half_extents.padded(0.0), |half| (
    Vector(half).resized(),
    R::ZERO
));
primitive!(Cylinder, Cylinder, Cylinder, |it| [it.radius, it.half_height, 0.0, 0.0], |[
    r,
    h,
    ..,
]| (
    along_y(r, h),
    R::ZERO
));
primitive!(Cone, Cone, Cone, |it| [it.radius, it.half_height, 0.0, 0.0], |[r, h, ..]| (
    along_y(r, h),
    R::ZERO
));
primitive!(Ellipsoid<D>, Ellipsoid, Other, |it| it.radii.padded(0.0), |radii| (
    Vector(radii).resized(),
    R::ZERO
));
