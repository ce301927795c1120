//! The SIMD search for the best of a slice of points.

use crate::lanes::{Lanes, Mask, Register, f32x4, f32x8, set_bits};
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
    const WIDTH: usize = Register::WIDTH;
    match points.len() {
        _ if WIDTH == 1 => Scan::<f32>::new(points, score).start.to_bits() as usize,
        WIDTH => best_in_blocks::<D, Register, 1>(points, score),
        count if WIDTH < count && count <= 2 * WIDTH => {
            best_in_blocks::<D, Register, 2>(points, score)
        }
        count if WIDTH < count && count <= 4 * WIDTH => {
            best_in_blocks::<D, Register, 4>(points, score)
        }
        _ => best_of_others(points, score),
    }
}

#[inline(never)]
fn best_of_others<const D: usize>(points: &[[f32; D]], score: impl Score<D>) -> usize {
    match points.len() {
        count if count >= Register::WIDTH => Scan::<Register>::new(points, score).winner(),
        8.. => best_in_blocks::<D, f32x8, 2>(points, score),
        4.. => best_in_blocks::<D, f32x4, 2>(points, score),
        _ => Scan::<f32>::new(points, score).start.to_bits() as usize,
    }
}

/// For points that fill from one to `BLOCKS` blocks, whose scores can all wait in registers for the greatest.
/// The last blocks step back over earlier ones, so there is no tail.
#[inline(always)]
fn best_in_blocks<const D: usize, R: Lanes, const BLOCKS: usize>(
    points: &[[f32; D]],
    score: impl Score<D>,
) -> usize {
    let start = |block: usize| (block * R::WIDTH).min(points.len().saturating_sub(R::WIDTH));
    // A NaN never enters `best`, where each target's reduction would treat it differently.
    let (mut scores, mut best) = ([R::ZERO; BLOCKS], R::splat(f32::NEG_INFINITY));
    for (block, scores) in scores.iter_mut().enumerate() {
        *scores = score.of(Vector(R::from_points(points.get(start(block)..).unwrap_or_default())));
        best = scores.larger(best);
    }
    let (greatest, mut winners) = (R::splat(best.greatest()), 0);
    for (block, scores) in scores.iter().enumerate() {
        winners |= u64::from(scores.equals(greatest).bitmask()) << start(block);
    }
    // Where no score is a number above minus infinity, the first point wins, as in a scan.
    if greatest.lane(0) > f32::NEG_INFINITY { winners.trailing_zeros() as usize } else { 0 }
}
/// The indices of the points that score above minus infinity, rising, if there are at most `N`.
#[inline(always)]
pub(super) fn all_scoring<const D: usize, const N: usize>(
    points: &[[f32; D]],
    score: impl Score<D>,
) -> Option<heapless::Vec<usize, N>> {
    match points.len() {
        count if count >= Register::WIDTH => scoring_in::<D, N, Register>(points, score),
        4.. => scoring_in::<D, N, f32x4>(points, score),
        _ => scoring_in::<D, N, f32>(points, score),
    }
}

#[inline(always)]
fn scoring_in<const D: usize, const N: usize, R: Lanes>(
    points: &[[f32; D]],
    score: impl Score<D>,
) -> Option<heapless::Vec<usize, N>> {
    let mut found = heapless::Vec::new();
    for first in (0..points.len()).step_by(R::WIDTH) {
        let start = first.min(points.len().saturating_sub(R::WIDTH));
        let scoring = score
            .of(Vector(R::from_points(points.get(start..).unwrap_or_default())))
            .greater(R::splat(f32::NEG_INFINITY));
        for lane in set_bits((scoring.bitmask() >> (first - start)).into()) {
            found.push(first + lane).ok()?;
        }
    }
    Some(found)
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
        for (index, block) in points.chunks_exact(R::WIDTH).enumerate().skip(1) {
            scan.take(score.of(Vector(R::from_points(block))), index * R::WIDTH);
        }
        if !points.len().is_multiple_of(R::WIDTH) {
            let last = points.len().saturating_sub(R::WIDTH);
            scan.take(score.of(Vector(R::from_points(&points[last..]))), last);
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

    /// The first point that has the greatest score.
    #[inline(always)]
    fn winner(&self) -> usize {
        let index = |lane: usize| self.start.lane(lane).to_bits() as usize + lane;
        self.best.equals(R::splat(self.best.greatest())).indices().map(index).min().unwrap_or(0)
    }
}
