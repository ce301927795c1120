//! Convex hulls of point sets.

use super::search::farthest;
use super::{Face, Outline, Support, hull_face};
use crate::math::Vector;
use crate::{Error, QueryError};

/// The convex hull of borrowed points.
///
/// The points may come in any order, repeat, lie inside, or all lie on a plane or a line.
/// A query's time grows with their number.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct Hull<'a, const D: usize = 3> {
    points: &'a [[f32; D]],
    extent: Extent<D>,
}

/// The convex hull of up to `N` points, which it owns.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct OwnedHull<const N: usize, const D: usize = 3> {
    points: heapless::Vec<[f32; D], N>,
    extent: Extent<D>,
}

/// The parts of a hull's outline, found once: the mean of its points, and its box's centre and half extents.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(transparent)]
struct Extent<const D: usize>([[f32; D]; 3]);

/// Far more than any hull needs, and few enough that `f32` counts them exactly.
const MAX_POINTS: usize = 1 << 24;

impl<'a, const D: usize> Hull<'a, D> {
    /// The hull of one to 2²⁴ finite points.
    pub const fn new(points: &'a [[f32; D]]) -> Result<Self, Error> {
        if points.is_empty() {
            return Err(Error::Query(QueryError::BadShape));
        }
        if points.len() > MAX_POINTS {
            return Err(Error::TooLarge { limit: MAX_POINTS });
        }
        let [mut mean, mut center, mut half_extents] = [[0.0; D]; 3];
        let mut axis = 0;
        while axis < D {
            let (mut low, mut high) = (points[0][axis], points[0][axis]);
            // Compensated, so that the mean of many points of a flat hull stays in its plane.
            let (mut sum, mut lost) = (0.0, 0.0);
            let mut index = 0;
            while index < points.len() {
                let value = points[index][axis];
                if !value.is_finite() {
                    return Err(Error::NotFinite { index });
                }
                low = if value < low { value } else { low };
                high = if value > high { value } else { high };
                let (before, term) = (sum, value - lost);
                sum = before + term;
                lost = (sum - before) - term;
                index += 1;
            }
            mean[axis] = sum / points.len() as f32;
            center[axis] = 0.5 * (low + high);
            half_extents[axis] = 0.5 * (high - low);
            axis += 1;
        }
        Ok(Self { points, extent: Extent([mean, center, half_extents]) })
    }

    /// The points as they were given.
    pub const fn points(&self) -> &'a [[f32; D]] {
        self.points
    }
}

impl<const N: usize, const D: usize> OwnedHull<N, D> {
    /// Copies one to `N` finite points.
    pub fn new(points: &[[f32; D]]) -> Result<Self, Error> {
        let extent = Hull::new(points)?.extent;
        let points = heapless::Vec::from_slice(points)
            .map_err(|_| Error::Capacity { needed: points.len() })?;
        Ok(Self { points, extent })
    }

    /// The same hull, borrowed.
    #[inline(always)]
    pub fn as_hull(&self) -> Hull<'_, D> {
        Hull { points: &self.points, extent: self.extent }
    }
}

impl<const D: usize> Support<D> for Hull<'_, D> {
    #[inline(always)]
    fn support(&self, direction: Vector<D>) -> Vector<D> {
        farthest(self.points, direction)
    }

    #[inline(always)]
    fn outline(&self) -> Outline<D> {
        let [mean, center, half_extents] = self.extent.0;
        Outline {
            inner: Vector(mean),
            center: Vector(center),
            ..Outline::centered(Vector(half_extents))
        }
    }

    fn face(&self, direction: Vector<D>) -> Face<D> {
        self.face_within(direction, f32::INFINITY)
    }

    fn face_within(&self, direction: Vector<D>, flatness: f32) -> Face<D> {
        hull_face::find(self.points, Vector([1.0; D]), &self.outline(), direction, flatness)
    }

    #[inline(always)]
    fn hull_points(&self) -> Option<&[[f32; D]]> {
        Some(self.points)
    }
}

impl<const N: usize, const D: usize> Support<D> for OwnedHull<N, D> {
    #[inline(always)]
    fn support(&self, direction: Vector<D>) -> Vector<D> {
        self.as_hull().support(direction)
    }

    #[inline(always)]
    fn outline(&self) -> Outline<D> {
        self.as_hull().outline()
    }

    fn face(&self, direction: Vector<D>) -> Face<D> {
        self.as_hull().face(direction)
    }

    #[inline(always)]
    fn face_within(&self, direction: Vector<D>, flatness: f32) -> Face<D> {
        self.as_hull().face_within(direction, flatness)
    }

    #[inline(always)]
    fn hull_points(&self) -> Option<&[[f32; D]]> {
        Some(&self.points)
    }
}
