//! The SIMD search for the best of a slice of points.

use super::lanes::Lists;
use crate::lanes::{Batch, Best, Lanes, Machine, Mask, Register, backend::Narrow, f32x4, set_bits};
use crate::math::Vector;

/// The first of the points that are farthest along `direction`.
#[inline(always)]
pub(super) fn farthest<const D: usize>(points: &[[f32; D]], direction: Vector<D>) -> Vector<D> {
    point_at(points, farthest_index(points, direction))
}

/// Its index. The CPU's best registers search the points, once there are enough to pay for the choice.
#[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
pub(super) fn farthest_index<const D: usize>(points: &[[f32; D]], direction: Vector<D>) -> usize {
    #[inline(always)]
    fn best_in<const D: usize, R: Lanes>(
        _: Batch<R>,
        points: &[[f32; D]],
        direction: Vector<D>,
    ) -> usize {
        // One load of two components would have to wait for their separate stores.
        best_point_in::<D, R::Register>(points, Height(direction.map(Machine::kept_apart)))
    }
    match points.len() {
        count if count <= 2 * Register::WIDTH => best_point(points, Height(direction)),
        ..=16 => dispatch!(Narrow<Best>, |lanes| best_in(lanes, points, direction)),
        _ => dispatch!(Best, |lanes| best_in(lanes, points, direction)),
    }
}

#[inline(always)]
pub(super) fn point_at<const D: usize>(points: &[[f32; D]], index: usize) -> Vector<D> {
    Vector(points.get(index).copied().unwrap_or([0.0; D]))
}

/// A lane, its hull's points, and their scores.
type Scored<'a, const D: usize, W> = (usize, &'a [[f32; D]], Blocks<W, 4>);

/// Writes the [`farthest`] point of each wanted lane's hull.
///
/// Finding a winner is a long chain of short steps. So it is put off until the next hull is scored, and runs
/// beside the scoring of the one after. Out of line, the search keeps its constants in registers.
#[inline(always)]
pub(super) fn farthest_of_each<const D: usize, R: Lanes>(
    lists: Lists<D>,
    directions: &Vector<D, R>,
    wanted: u32,
    found: &mut Vector<D, R>,
) {
    outlined!(R, {
        let mut waiting = None;
        let finish = helper!(|found: &mut Vector<D, R>, scored: Option<Scored<D, R::Register>>| {
            if let Some((lane, points, blocks)) = scored {
                found.set_lane(lane, point_at(points, blocks.winner()));
            }
        });
        for lane in set_bits(wanted.into()) {
            let (points, height) = (lists(lane), Height(directions.lane(lane)));
            if (2 * R::Register::WIDTH + 1..=4 * R::Register::WIDTH).contains(&points.len()) {
                finish(found, waiting.replace((lane, points, Blocks::new(points, height))));
            } else {
                found.set_lane(
                    lane,
                    point_at(points, best_point_in::<D, R::Register>(points, height)),
                );
            }
        }
        finish(found, waiting);
    })
}

/// Ranks points, at any width.
pub(super) trait Score<const D: usize>: Copy {
    fn of<R: Lanes>(&self, point: Vector<D, R>) -> R;
}

#[derive(Clone, Copy)]
struct Height<const D: usize>(Vector<D>);

impl<const D: usize> Score<D> for Height<D> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn of<R: Lanes>(&self, point: Vector<D, R>) -> R {
        point.dot(Vector::splat(self.0))
    }
}

/// The index of the point with the highest score. The first wins a tie, so every width agrees.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn best_point<const D: usize>(points: &[[f32; D]], score: impl Score<D>) -> usize {
    best_point_in::<D, Register>(points, score)
}

/// The same in registers of these lanes.
#[cfg_attr(not(debug_assertions), inline(always))]
fn best_point_in<const D: usize, W: Lanes>(points: &[[f32; D]], score: impl Score<D>) -> usize {
    match points.len() {
        _ if W::WIDTH == 1 => Scan::<f32>::new(points, score).start.to_bits() as usize,
        count if count == W::WIDTH => Blocks::<W, 1>::new(points, score).winner(),
        count if W::WIDTH < count && count <= 2 * W::WIDTH => {
            Blocks::<W, 2>::new(points, score).winner()
        }
        _ => best_of_others::<D, W>(points, score),
    }
}

/// In line, more blocks would take the caller's registers, which costs more than the call.
#[inline(always)]
fn best_of_others<const D: usize, W: Lanes>(points: &[[f32; D]], score: impl Score<D>) -> usize {
    outlined!(W, {
        match points.len() {
            count if count > 4 * W::WIDTH => Scan::<W>::new(points, score).winner(),
            count if count > 2 * W::WIDTH => Blocks::<W, 4>::new(points, score).winner(),

            count if count >= W::Eight::WIDTH => Blocks::<W::Eight, 2>::new(points, score).winner(),
            4.. => Blocks::<f32x4, 2>::new(points, score).winner(),
            _ => Scan::<f32>::new(points, score).start.to_bits() as usize,
        }
    })
}

/// The scores of points that fill over half of `COUNT` blocks, which can all wait in registers for the greatest.
/// Half the blocks are taken from the front and half from the back, so that there is no tail.
#[derive(Clone, Copy)]
struct Blocks<R, const COUNT: usize> {
    scores: [R; COUNT],
    best: R,
    length: usize,
}

impl<R: Lanes, const COUNT: usize> Blocks<R, COUNT> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new<const D: usize>(points: &[[f32; D]], score: impl Score<D>) -> Self {
        // A NaN never enters `best`, where each target's reduction would treat it differently.
        let (mut scores, mut best) = ([R::ZERO; COUNT], R::splat(f32::NEG_INFINITY));
        let half = COUNT.div_ceil(2) * R::WIDTH;
        if let (Some(front), Some(back)) = (points.get(..half), points.rchunks_exact(half).next()) {
            for (block, scores) in scores.iter_mut().enumerate() {
                let start = block * R::WIDTH % half;
                *scores = score.of(Vector(R::from_points(if 2 * block < COUNT {
                    &front[start..]
                } else {
                    &back[start..]
                })));
                best = scores.larger(best);
            }
        }
        Self { scores, best, length: points.len() }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn winner(&self) -> usize {
        let (greatest, half) = (R::splat(self.best.greatest()), COUNT.div_ceil(2) * R::WIDTH);
        let mut winners = [0; 2];
        for (block, scores) in self.scores.iter().enumerate() {
            winners[2 * block / COUNT] |=
                scores.equals(greatest).bitmask() << (block * R::WIDTH % half);
        }
        let winners = u64::from(winners[0])
            | u64::from(winners[1]).wrapping_shl(self.length.wrapping_sub(half) as u32);
        // Where every score is NaN, the first point wins, as in a scan.
        winners.trailing_zeros() as usize % 64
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
        for (index, block) in points.chunks_exact(R::WIDTH).enumerate().skip(1) {
            scan.take(score.of(Vector(R::from_points(block))), index * R::WIDTH);
        }
        if !points.len().is_multiple_of(R::WIDTH) {
            let last = points.len().saturating_sub(R::WIDTH);
            scan.take(score.of(Vector(R::from_points(&points[last..]))), last);
        }
        scan
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take(&mut self, scores: R, start: usize) {
        self.start = R::select(
            scores.greater(self.best),
            R::splat(f32::from_bits(start as u32)),
            self.start,
        );
        self.best = scores.larger(self.best);
    }

    /// The first point that has the greatest score.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn winner(&self) -> usize {
        let index = |lane: usize| self.start.lane(lane).to_bits() as usize + lane;
        self.best.equals(R::splat(self.best.greatest())).indices().map(index).min().unwrap_or(0)
    }
}
