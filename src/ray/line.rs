//! Lines, rays and segments.

use super::cramer::Shear;
use super::{Hit, Patch};
use crate::QueryError;
use crate::lanes::Lanes;
use crate::math::{Pose, Vector};

/// The points `origin + d * direction` for `d` from `min` to `max`, both included.
///
/// The direction need not be a unit vector; `d` is measured in units of it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct Ray<const D: usize = 3, R: Lanes = f32> {
    /// The point at `d = 0`.
    pub origin: Vector<D, R>,
    /// The least `d`, which may be minus infinity.
    pub min: R,
    /// The step from `d = 0` to `d = 1`.
    pub direction: Vector<D, R>,
    /// The greatest `d`, which may be infinity.
    pub max: R,
}

impl<const D: usize> Ray<D> {
    /// The ray from `origin` onwards, without end.
    #[inline]
    pub fn new(origin: impl Into<Vector<D>>, direction: impl Into<Vector<D>>) -> Self {
        Self { origin: origin.into(), min: 0.0, direction: direction.into(), max: f32::INFINITY }
    }

    /// The line through `origin`, without end either way.
    #[inline]
    pub fn line(origin: impl Into<Vector<D>>, direction: impl Into<Vector<D>>) -> Self {
        Self::new(origin, direction).within(f32::NEG_INFINITY, f32::INFINITY)
    }

    /// The segment that is at `start` for `d = 0` and at `end` for `d = 1`.
    #[inline]
    pub fn segment(start: impl Into<Vector<D>>, end: impl Into<Vector<D>>) -> Self {
        let start = start.into();
        Self::new(start, end.into() - start).within(0.0, 1.0)
    }
}

impl<const D: usize, R: Lanes> Ray<D, R> {
    /// The same line with another range of `d`.
    #[inline(always)]
    pub fn within(self, min: R, max: R) -> Self {
        Self { min, max, ..self }
    }

    /// The point at `d`.
    #[inline(always)]
    pub fn at(&self, d: R) -> Vector<D, R> {
        self.origin + self.direction * d
    }

    /// The same ray in every lane.
    #[inline(always)]
    pub fn splat(ray: &Ray<D>) -> Self {
        Self {
            origin: Vector::splat(ray.origin),
            min: R::splat(ray.min),
            direction: Vector::splat(ray.direction),
            max: R::splat(ray.max),
        }
    }

    /// A ray for each lane, from its index.
    #[inline(always)]
    pub fn gather<'a>(ray: impl Fn(usize) -> &'a Ray<D>) -> Self {
        let front = R::from_rows(inline!(|lane| ray(lane).origin.padded(ray(lane).min)));
        let back = R::from_rows(inline!(|lane| ray(lane).direction.padded(ray(lane).max)));
        Self {
            origin: Vector::from_fn(inline!(|axis| front[axis])),
            min: front[3],
            direction: Vector::from_fn(inline!(|axis| back[axis])),
            max: back[3],
        }
    }

    /// The ray of one lane.
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Ray<D> {
        Ray {
            origin: self.origin.lane(lane),
            min: self.min.lane(lane),
            direction: self.direction.lane(lane),
            max: self.max.lane(lane),
        }
    }

    /// Where the origin and the direction are finite, and neither end of the range is NaN.
    #[inline(always)]
    pub(crate) fn is_valid(&self) -> R::Mask {
        let has_range = self.min.equals(self.min) & self.max.equals(self.max);
        self.origin.is_finite() & self.direction.is_finite() & has_range
    }

    /// Where the ray goes somewhere: it has a direction, and its range is not empty.
    #[inline(always)]
    pub(crate) fn has_length(&self) -> R::Mask {
        self.direction.max_norm().greater(R::ZERO) & self.min.at_most(self.max)
    }
}

impl<const D: usize> Ray<D> {
    /// Refuses a ray that is not valid.
    #[inline(always)]
    pub(crate) fn check(&self) -> Result<(), QueryError> {
        if self.is_valid() { Ok(()) } else { Err(QueryError::BadPlacement) }
    }
}

impl Ray {
    /// The same ray in a pose's own frame. It keeps its `d`.
    #[inline]
    pub(crate) fn seen_from(&self, pose: &Pose) -> Self {
        let axes = pose.rotation.matrix();
        let origin = axes.apply_inverse(self.origin - pose.position);
        Self { origin, direction: axes.apply_inverse(self.direction), ..*self }
    }

    /// Where the ray meets a [`Plane`](super::Plane), a [`Parallelogram`](super::Parallelogram) or
    /// a [`Triangle`](crate::shape::Triangle). It is an error for either not to be finite.
    #[inline]
    pub fn hit<P: Patch>(&self, patch: &P) -> Result<Option<Hit>, QueryError> {
        self.check()?;
        let (shear, points) = (Shear::new(self), patch.points());
        shear.solve::<P>(shear.turn(points)).settle::<P>(self, || points).get()
    }
}
