//! Convex hulls of point sets, and the SIMD search for their farthest point.

use super::{Face, Outline, Support, hull_face};
use crate::lanes::{Lanes, Mask, Register, f32x4};
use crate::math::Vector;
use crate::{Error, QueryError};

/// The convex hull of borrowed points.
///
/// The points may come in any order, repeat, lie inside, or all lie on a plane or a line.
/// A query's time grows with their number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hull<'a, const D: usize = 3> {
    points: &'a [[f32; D]],
    extent: Extent<D>,
}

/// The convex hull of up to `N` points, which it owns.
#[derive(Clone, Debug, PartialEq)]
pub struct OwnedHull<const N: usize, const D: usize = 3> {
    points: heapless::Vec<[f32; D], N>,
    extent: Extent<D>,
}

/// The parts of a hull's outline, found once.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Extent<const D: usize> {
    mean: Vector<D>,
    center: Vector<D>,
    half_extents: Vector<D>,
}

/// The search counts points in `f32` lanes, which is exact this far.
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
        let mut extent =
            Extent { mean: Vector::ZERO, center: Vector::ZERO, half_extents: Vector::ZERO };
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
            extent.mean.0[axis] = sum / points.len() as f32;
            extent.center.0[axis] = 0.5 * (low + high);
            extent.half_extents.0[axis] = 0.5 * (high - low);
            axis += 1;
        }
        Ok(Self { points, extent })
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
        Vector(self.points.get(farthest(self.points, direction)).copied().unwrap_or([0.0; D]))
    }

    #[inline(always)]
    fn outline(&self) -> Outline<D> {
        let Extent { mean, center, half_extents } = self.extent;
        Outline { inner: mean, center, ..Outline::centered(half_extents) }
    }

    fn face(&self, direction: Vector<D>) -> Face<D> {
        hull_face::find(self.points, &self.outline(), direction)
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
}

/// The index of the point farthest along `direction`.
#[inline(never)]
pub(super) fn farthest<const D: usize>(points: &[[f32; D]], direction: Vector<D>) -> usize {
    best_point(points, &Height(direction))
}

/// Ranks points, at any width.
pub(super) trait Score<const D: usize> {
    fn of<R: Lanes>(&self, point: Vector<D, R>) -> R;
}

struct Height<const D: usize>(Vector<D>);

impl<const D: usize> Score<D> for Height<D> {
    #[inline(always)]
    fn of<R: Lanes>(&self, point: Vector<D, R>) -> R {
        point.dot(Vector::splat(self.0))
    }
}

/// The index of the point with the highest score. The first wins a tie, so every width agrees.
#[inline(always)]
pub(super) fn best_point<const D: usize>(points: &[[f32; D]], score: &impl Score<D>) -> usize {
    if points.len() >= Register::WIDTH {
        search::<D, Register>(points, score)
    } else {
        search_few(points, score)
    }
}

#[inline(never)]
fn search_few<const D: usize>(points: &[[f32; D]], score: &impl Score<D>) -> usize {
    if Register::WIDTH > 4 && points.len() >= 4 {
        search::<D, f32x4>(points, score)
    } else {
        search::<D, f32>(points, score)
    }
}

/// Needs at least `R::WIDTH` points: the last block steps back over earlier ones, so there is no tail.
#[inline(always)]
fn search<const D: usize, R: Lanes>(points: &[[f32; D]], score: &impl Score<D>) -> usize {
    let Some(last) = points.len().checked_sub(R::WIDTH) else { return 0 };
    let block = |start: usize| Vector(R::from_points(points.get(start..).unwrap_or_default()));
    // A NaN never enters `best`, where each target's reduction would treat it differently.
    let mut best = score.of(block(0)).larger(R::splat(f32::NEG_INFINITY));
    let mut best_start = R::ZERO;
    let mut start = 0;
    while start < last {
        start = last.min(start + R::WIDTH);
        let scores = score.of(block(start));
        best_start = R::select(scores.greater(best), R::splat(start as i32 as f32), best_start);
        best = scores.larger(best);
    }
    let winners = best.equals(R::splat(best.greatest()));
    let bits = winners.bitmask();
    if last == 0 {
        return bits.trailing_zeros() as usize;
    }
    let index = |lane: usize| best_start.lane(lane) as u32 as usize + lane;
    if bits & bits.wrapping_sub(1) == 0 {
        return index(bits.trailing_zeros() as usize);
    }
    winners.indices().map(index).min().unwrap_or(0)
}
