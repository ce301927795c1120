//! The SIMD search for the best of a slice of points.

use crate::lanes::{Lanes, Mask, Register, f32x4, set_bits};
use crate::math::Vector;

/// The first of the points that are farthest along `direction`.
#[inline(always)]
pub(super) fn farthest<const D: usize>(points: &[[f32; D]], direction: Vector<D>) -> Vector<D> {
    Vector(points.get(best_point(points, Height(direction))).copied().unwrap_or([0.0; D]))
}
/// Ranks points, at any width.
pub(super) trait Score<const D: usize>: Copy {
    fn of<R: Lanes>(&self, point: Vector<D, R>) -> R;
}

#[derive(Clone, Copy)]
struct Height<const D: usize>(Vector<D>);

impl<const D: usize> Score<D> for Height<D> {
    #[inline(always)]
    fn of<R: Lanes>(&self, point: Vector<D, R>) -> R {
        point.dot(Vector::splat(self.0))
    }
}

/// The index of the point with the highest score. The first wins a tie, so every width agrees.
#[inline(always)]
pub(super) fn best_point<const D: usize>(points: &[[f32; D]], score: impl Score<D>) -> usize {
    if points.len() >= Register::WIDTH {
        let scan = Scan::<Register>::new(points, score);
        scan.winner(scan.best.greatest(), points.len())
    } else {
        best_of_few(points, score)
    }
}

#[inline(never)]
fn best_of_few<const D: usize>(points: &[[f32; D]], score: impl Score<D>) -> usize {
    if Register::WIDTH > 4 && points.len() >= 4 {
        let scan = Scan::<f32x4>::new(points, score);
        scan.winner(scan.best.greatest(), points.len())
    } else {
        Scan::<f32>::new(points, score).start.to_bits() as usize
    }
}

/// The best score that each lane has seen, and as bits the index of the block where it saw it first.
#[derive(Clone, Copy)]
struct Scan<R> {
    best: R,
    start: R,
}

impl<R: Lanes> Scan<R> {
    /// Needs at least `R::WIDTH` points: the last block steps back over earlier ones, so there is no tail.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new<const D: usize>(points: &[[f32; D]], score: impl Score<D>) -> Self {
        // A NaN never enters `best`, where each target's reduction would treat it differently.
        let best = score.of(Vector(R::from_points(points))).larger(R::splat(f32::NEG_INFINITY));
        let mut scan = Self { best, start: R::ZERO };
        let (last, mut start) = (points.len().saturating_sub(R::WIDTH), 0);
        while start < last {
            start = (start + R::WIDTH).min(last);
            scan.take(score.of(Vector(R::from_points(&points[start..]))), start);
        }
        scan
    }

    #[inline(always)]
    fn take(&mut self, scores: R, start: usize) {
        self.start = R::select(
            scores.greater(self.best),
            R::splat(f32::from_bits(start as u32)),
            self.start,
        );
        self.best = scores.larger(self.best);
    }

    /// The first of `count` points that has the greatest score.
    #[inline(always)]
    fn winner(&self, greatest: f32, count: usize) -> usize {
        let winners = self.best.equals(R::splat(greatest)).bitmask();
        let first = winners.trailing_zeros() as usize;
        let index = |lane: usize| self.start.lane(lane).to_bits() as usize + lane;
        match (count == R::WIDTH, winners & winners.wrapping_sub(1)) {
            (true, _) => first,
            (false, 0) => index(first),
            _ => set_bits(winners.into()).map(index).min().unwrap_or(0),
        }
    }
}
