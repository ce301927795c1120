//! Convex hulls of point sets.

/// Implements [`Support`] for a type that has `as_hull`.
macro_rules! forward_to_hull {
    () => {
        #[inline(always)]
        fn support(&self, direction: Vector<D>) -> Vector<D> {
            self.as_hull().support(direction)
        }
        #[inline(always)]
        fn outline(&self) -> $crate::shape::Outline<D> {
            self.as_hull().outline()
        }
        fn face(&self, direction: Vector<D>) -> $crate::shape::Face<D> {
            self.as_hull().face(direction)
        }
        #[inline(always)]
        fn face_within(&self, direction: Vector<D>, flatness: f32) -> $crate::shape::Face<D> {
            self.as_hull().face_within(direction, flatness)
        }
        #[inline(always)]
        fn hull_points(&self) -> Option<&[[f32; D]]> {
            self.as_hull().scanned_points()
        }
        #[inline(always)]
        fn fingerprint(&self) -> Option<u64> {
            self.as_hull().fingerprint()
        }
    };
}

mod build;
mod face;
mod lanes;
mod merge;
mod prepared;
mod quickhull;
mod search;
mod tables;

use core::fmt;

pub(crate) use face::{FLATNESS, find as find_face};
pub(crate) use lanes::{Columns, Hulls};
pub use prepared::{HullEdge, HullFace, PreparedHull};
use search::farthest;
use tables::{MOST_SCANNED, Tables};

use super::{Face, Outline, Support};
use crate::lanes::{Lanes, mixed};
use crate::math::Vector;
use crate::{Error, QueryError};

/// The convex hull of borrowed points.
///
/// The points may come in any order, repeat, lie inside, or all lie on a plane or a line.
/// A query's time grows with their number, unless the hull is that of a [`PreparedHull`].
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Hull<'a, const D: usize = 3> {
    /// The points, and after them a prepared hull's [`Tables`]. One slice for both keeps every `Shape` small.
    rows: Rows<'a, D>,
    extent: Extent<D>,
    stamp: Stamp,
}

type Rows<'a, const D: usize> = &'a [[f32; D]];

/// A hash of the points. Its lowest bit is set for a prepared hull, whose number of corners is then in its upper half.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(transparent)]
struct Stamp(u32);

impl Stamp {
    const fn prepared(corners: u32, hash: u32) -> Self {
        Self(corners << 16 | hash >> 16 | 1)
    }

    #[inline(always)]
    const fn corners(self) -> Option<usize> {
        if self.0 & 1 == 1 { Some((self.0 >> 16) as usize) } else { None }
    }
}

/// The convex hull of up to `N` points, which it owns.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct OwnedHull<const N: usize, const D: usize = 3> {
    points: heapless::Vec<[f32; D], N>,
    extent: Extent<D>,
    stamp: Stamp,
}

/// The parts of a hull's outline, found once: the mean of its points or a prepared hull's centroid, and its box's centre and half extents.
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
        let (mut axis, mut hash) = (0, 0);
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
                hash = mixed(hash, value.to_bits());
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
        Ok(Self {
            rows: points,
            extent: Extent([mean, center, half_extents]),
            stamp: Stamp(hash & !1),
        })
    }

    /// The points as they were given, or a prepared hull's corners.
    #[inline(always)]
    pub const fn points(&self) -> &'a [[f32; D]] {
        match self.split() {
            Some((corners, _)) => corners,
            None => self.rows,
        }
    }

    /// A prepared hull's corners and what follows them.
    #[inline(always)]
    const fn split(&self) -> Option<(Rows<'a, D>, Rows<'a, D>)> {
        match self.stamp.corners() {
            Some(count) => self.rows.split_at_checked(count),
            None => None,
        }
    }

    #[inline(always)]
    fn tables(&self) -> Option<Tables<'a, D>> {
        self.split().map(|(corners, rest)| Tables {
            corners,
            words: wide::bytemuck::cast_slice(rest.as_flattened()),
        })
    }

    /// The points, unless there are tables and too many to scan.
    #[inline(always)]
    fn scanned_points(&self) -> Option<&'a [[f32; D]]> {
        match self.stamp.corners() {
            Some(count) => self.rows.get(..count).filter(|_| count <= MOST_SCANNED),
            None => Some(self.rows),
        }
    }

    #[inline(never)]
    fn climb(&self, direction: Vector<D>) -> Vector<D> {
        self.tables().map_or(Vector::ZERO, |tables| tables.corner(tables.farthest(direction)))
    }
}

/// By their points.
impl<const D: usize> PartialEq for Hull<'_, D> {
    fn eq(&self, other: &Self) -> bool {
        self.points() == other.points()
    }
}

impl<const D: usize> fmt::Debug for Hull<'_, D> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Hull").field("points", &self.points()).finish_non_exhaustive()
    }
}

#[cfg(feature = "defmt")]
impl<const D: usize> defmt::Format for Hull<'_, D> {
    fn format(&self, out: defmt::Formatter) {
        defmt::write!(out, "Hull {{ points: {} }}", self.points());
    }
}

impl<const N: usize, const D: usize> OwnedHull<N, D> {
    /// Copies one to `N` finite points.
    pub fn new(points: &[[f32; D]]) -> Result<Self, Error> {
        let Hull { extent, stamp, .. } = Hull::new(points)?;
        let points = heapless::Vec::from_slice(points)
            .map_err(|_| Error::Capacity { needed: points.len() })?;
        Ok(Self { points, extent, stamp })
    }

    /// The same hull, borrowed.
    #[inline(always)]
    pub fn as_hull(&self) -> Hull<'_, D> {
        Hull { rows: &self.points, extent: self.extent, stamp: self.stamp }
    }
}

impl<const D: usize> Support<D> for Hull<'_, D> {
    #[inline(always)]
    fn support(&self, direction: Vector<D>) -> Vector<D> {
        match self.scanned_points() {
            Some(points) => farthest(points, direction),
            None => self.climb(direction),
        }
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
        let outline = self.outline();
        let stored = self.tables().and_then(|tables| {
            tables.face(direction, flatness.larger(face::least_thickness(&outline)))
        });
        stored.unwrap_or_else(|| {
            find_face(self.points(), Vector([1.0; D]), &outline, direction, flatness)
        })
    }

    #[inline(always)]
    fn hull_points(&self) -> Option<&[[f32; D]]> {
        self.scanned_points()
    }

    #[inline(always)]
    fn fingerprint(&self) -> Option<u64> {
        Some(u64::from(self.stamp.0) << 32 | u64::from(self.extent.0[0][0].to_bits()))
    }
}

impl<const N: usize, const D: usize> Support<D> for OwnedHull<N, D> {
    forward_to_hull!();
}
