//! The trait behind every convex query.

use super::{Face, Kind, Outline, Preparation};
use crate::lanes::{Lanes, Mask, set_bits};
use crate::math::{Pose, Vector};

/// A convex shape in `D` dimensions. One method gives it every query, batches included.
///
/// ```
/// use crampon::{convex::overlap, math::Vector, shape::{Sphere, Support}};
///
/// struct Octahedron(f32);
///
/// impl Support for Octahedron {
///     fn support(&self, direction: Vector) -> Vector {
///         let axis = (0..3).find(|&axis| direction[axis].abs() == direction.max_norm()).unwrap_or(0);
///         Vector::axis(axis) * self.0.copysign(direction[axis])
///     }
/// }
///
/// let ball = Sphere { radius: 0.5 };
/// assert_eq!(overlap(&Octahedron(1.0).at([0.0; 3]), &ball.at([1.4, 0.0, 0.0])), Ok(true));
/// assert_eq!(overlap(&Octahedron(1.0).at([0.0; 3]), &ball.at([0.9, 0.9, 0.0])), Ok(false));
/// ```
pub trait Support<const D: usize = 3> {
    /// The farthest point of the core along `direction`, or any of them where several tie.
    ///
    /// The direction is not a unit vector: queries pass lengths from about 1e-12 to 1e12.
    fn support(&self, direction: Vector<D>) -> Vector<D>;

    /// A point inside, the extent and the rounding. The default asks for `2 * D` support points.
    #[inline]
    fn outline(&self) -> Outline<D> {
        Outline::measure(|direction| self.support(direction))
    }

    /// The flat face or straight edge of the core that best faces `direction`, a unit vector.
    /// The default is empty, which gives manifolds of one point.
    fn face(&self, direction: Vector<D>) -> Face<D> {
        let _ = direction;
        Face::default()
    }

    /// [`face`](Self::face), of which a hull's corners may be up to `flatness` from one plane.
    #[doc(hidden)]
    #[inline(always)]
    fn face_within(&self, direction: Vector<D>, flatness: f32) -> Face<D> {
        let _ = flatness;
        self.face(direction)
    }

    /// Which built-in formula the core has. Only wrappers that stand for a built-in shape pass it on.
    #[doc(hidden)]
    #[inline(always)]
    fn kind(&self) -> Kind {
        Kind::OTHER.rounded_if(self.outline().radius != 0.0)
    }

    /// For a core that has no formula, a hash of all that makes it, if that is known.
    #[doc(hidden)]
    #[inline(always)]
    fn fingerprint(&self) -> Option<u64> {
        None
    }

    /// Whether the type alone settles the kind, and most of the outline.
    #[doc(hidden)]
    #[inline(always)]
    fn is_primitive(&self) -> bool {
        false
    }

    /// What holds for the pose that this very value stands at. A reference or a wrapper must not pass it on.
    #[doc(hidden)]
    #[inline(always)]
    fn preparation(&self) -> Option<&Preparation<D>> {
        None
    }

    /// The points, if [`support`](Self::support) gives the first of them that is farthest, as a [`Hull`](super::Hull)'s does.
    /// Batches may then search them in a faster way.
    #[inline(always)]
    fn hull_points(&self) -> Option<&[[f32; D]]> {
        None
    }

    /// The outlines and the support function of one shape a lane; `shape(i)` is lane `i`'s.
    ///
    /// The default asks each shape in turn. To run at full SIMD speed, write the formula over
    /// [`Lanes`], call it from [`support`](Self::support) and from here, and both give the same bits.
    #[inline(always)]
    fn pack<'a, R: Lanes>(
        shape: impl Fn(usize) -> &'a Self + Copy,
    ) -> Packed<D, R, impl Fn(Vector<D, R>, R::Mask) -> Vector<D, R>>
    where
        Self: Sized + 'a,
    {
        Packed::new(
            Outline::gather(|lane| shape(lane).outline()),
            inline!(move |direction: Vector<D, R>, wanted: R::Mask| {
                let mut found = Vector::ZERO;
                ask_each(shape, &direction, wanted.bitmask(), &mut found);
                found
            }),
        )
    }

    /// This shape at a pose, or at a position without rotation.
    #[inline(always)]
    fn at(self, pose: impl Into<Pose<D>>) -> Posed<Self, D>
    where
        Self: Sized,
    {
        Posed { pose: pose.into(), shape: self }
    }
}

/// Out of line, the lanes stay in memory. In registers, each change of one would wait for a store.
#[inline(never)]
pub(super) fn ask_each<'a, const D: usize, R: Lanes, S: Support<D> + 'a>(
    shape: impl Fn(usize) -> &'a S,
    directions: &Vector<D, R>,
    wanted: u32,
    found: &mut Vector<D, R>,
) {
    for lane in set_bits(wanted.into()) {
        found.set_lane(lane, shape(lane % R::WIDTH).support(directions.lane(lane)));
    }
}

/// One shape a lane, as [`Support::pack`] returns them.
pub struct Packed<const D: usize, R: Lanes, F> {
    /// Each lane's outline.
    pub outline: Outline<D, R>,
    /// Takes a direction for each lane and the lanes whose answers are wanted, and gives their farthest points.
    pub support: F,
}

impl<const D: usize, R: Lanes, F: Fn(Vector<D, R>, R::Mask) -> Vector<D, R>> Packed<D, R, F> {
    /// From its two parts.
    #[inline(always)]
    pub fn new(outline: Outline<D, R>, support: F) -> Self {
        Self { outline, support }
    }
}

/// One shape in the single lane. Unlike [`Support::pack`], it takes trait objects too.
#[inline(always)]
pub(super) fn single<const D: usize, S: Support<D> + ?Sized>(
    shape: &S,
) -> Packed<D, f32, impl Fn(Vector<D>, bool) -> Vector<D>> {
    Packed::new(shape.outline(), inline!(|direction, _| shape.support(direction)))
}

/// Forwards the single-lane methods to the shape behind a reference.
macro_rules! forward_to_referent {
    () => {
        #[inline(always)]
        fn support(&self, direction: Vector<D>) -> Vector<D> {
            (**self).support(direction)
        }
        #[inline(always)]
        fn outline(&self) -> Outline<D> {
            (**self).outline()
        }
        fn face(&self, direction: Vector<D>) -> Face<D> {
            (**self).face(direction)
        }
        #[inline(always)]
        fn face_within(&self, direction: Vector<D>, flatness: f32) -> Face<D> {
            (**self).face_within(direction, flatness)
        }
        #[inline(always)]
        fn kind(&self) -> Kind {
            (**self).kind()
        }
        #[inline(always)]
        fn is_primitive(&self) -> bool {
            (**self).is_primitive()
        }
        #[inline(always)]
        fn hull_points(&self) -> Option<&[[f32; D]]> {
            (**self).hull_points()
        }
        #[inline(always)]
        fn fingerprint(&self) -> Option<u64> {
            (**self).fingerprint()
        }
    };
}

impl<const D: usize, S: Support<D>> Support<D> for &S {
    forward_to_referent!();

    #[inline(always)]
    fn pack<'a, R: Lanes>(
        shape: impl Fn(usize) -> &'a Self + Copy,
    ) -> Packed<D, R, impl Fn(Vector<D, R>, R::Mask) -> Vector<D, R>>
    where
        Self: 'a,
    {
        S::pack(inline!(move |lane| *shape(lane)))
    }
}

impl<const D: usize> Support<D> for &(dyn Support<D> + '_) {
    forward_to_referent!();
}

impl<const D: usize> Support<D> for &(dyn Support<D> + Sync + '_) {
    forward_to_referent!();
}

/// A shape and where it stands. The shape may be a reference, so that many share one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Posed<S: ?Sized, const D: usize = 3> {
    /// Takes the shape's own frame to the world.
    pub pose: Pose<D>,
    /// The shape, in its own frame.
    pub shape: S,
}
