//! Axis-aligned boxes.

use super::Vector;
use crate::lanes::Lanes;

/// An axis-aligned box, borders included.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct Aabb<const D: usize = 3, R = f32> {
    /// The least corner.
    pub min: Vector<D, R>,
    /// The greatest corner.
    pub max: Vector<D, R>,
}

impl<const D: usize> Aabb<D> {
    /// The box that holds nothing, from which unions start.
    pub const EMPTY: Self = Self::new([f32::INFINITY; D], [f32::NEG_INFINITY; D]);

    /// The box between two corners.
    pub const fn new(min: [f32; D], max: [f32; D]) -> Self {
        Self { min: Vector(min), max: Vector(max) }
    }

    /// The least box around some points.
    #[inline]
    pub fn around(points: impl IntoIterator<Item = impl Into<Vector<D>>>) -> Self {
        points
            .into_iter()
            .map(Into::into)
            .fold(Self::EMPTY, |all, at| all.union(Self { min: at, max: at }))
    }
}

impl<const D: usize, R: Lanes> Aabb<D, R> {
    /// The same box in every lane.
    #[inline(always)]
    pub fn splat(bounds: &Aabb<D>) -> Self {
        Self { min: Vector::splat(bounds.min), max: Vector::splat(bounds.max) }
    }

    /// Where the box holds no point: some side has a negative length, or is NaN.
    #[inline(always)]
    pub fn is_empty(self) -> R::Mask {
        let on = helper!(|axis: usize| self.min[axis].at_most(self.max[axis]));
        !(on(0) & on(1) & on(D - 1))
    }

    /// The least box around both.
    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.lesser(other.min), max: self.max.larger(other.max) }
    }

    /// The box with every side moved out by `margin`.
    #[inline(always)]
    pub fn grown(self, margin: R) -> Self {
        Self { min: self.min - Vector::uniform(margin), max: self.max + Vector::uniform(margin) }
    }

    /// The greatest difference in any coordinate between a point and the points of the box.
    #[inline(always)]
    pub(crate) fn reach(self, from: Vector<D, R>) -> R {
        (from - self.min).larger(self.max - from).most()
    }

    /// Where another box lies wholly in this one.
    #[inline(always)]
    pub(crate) fn holds(self, other: Self) -> R::Mask {
        (self.min - other.min).larger(other.max - self.max).most().at_most(R::ZERO)
    }

    /// The midpoint.
    #[inline(always)]
    pub fn center(self) -> Vector<D, R> {
        (self.min + self.max) * R::splat(0.5)
    }

    /// Half the length of each side.
    #[inline(always)]
    pub fn half_extents(self) -> Vector<D, R> {
        (self.max - self.min) * R::splat(0.5)
    }

    /// Where the two boxes share a point.
    #[inline(always)]
    pub fn overlaps(self, other: Self) -> R::Mask {
        let on = helper!(|axis: usize| {
            self.min[axis].at_most(other.max[axis]) & other.min[axis].at_most(self.max[axis])
        });
        on(0) & on(1) & on(D - 1)
    }
}
