//! A face of a hull, found from its points alone by gift wrapping.
//!
//! A plane that touches the hull is tipped about its point until it meets an edge, then about that edge
//! until it lies on a face, each time by the least angle. The points in that plane are then ordered.
//!
//! Faces from files are only nearly flat, so the plane is first given a thickness. That is right where the points within it
//! stand well clear of the others. On a curved surface, a bevel or a thin plate they do not, and a thinner one is tried.

use super::search::{Score, best_point, farthest, point_at};
use crate::lanes::Lanes;
use crate::math::Vector;
use crate::shape::face::{MAX_CORNERS, insert};
use crate::shape::{Face, Outline};

/// How far from flat a face may be, as a share of the smaller shape's size. It covers three decimals on a shape of half a unit.
pub(crate) const FLATNESS: f32 = 8e-3;

/// Points this near a plane, as a share of the hull's size, lie in it whatever is around them.
pub(super) const LEAST_FLATNESS: f32 = 1e-4;

/// Each thickness that is tried is this share of the last.
pub(super) const THINNING: f32 = 0.2;

/// A face stands clear if no point is between one and so many thicknesses below it.
pub(super) const CLEARANCE: f32 = 3.0;

/// A point that lies more steeply than this sine below another is on another face.
const STEEP: f32 = 0.08;

/// What the points are ranked by.
#[derive(Clone, Copy)]
enum Rank {
    /// How little the plane must tip to meet them, about the `line` if that is not zero.
    Tip,
    /// Whether they show that the plane is too thick.
    Intrusion,
    /// For those in the plane, their height along the `line`.
    Extreme,
}

/// A plane through one of the points, in units of the hull's size.
#[derive(Clone, Copy)]
pub(super) struct Slab<const D: usize> {
    pivot: Vector<D>,
    /// The hull's stretch, over its size.
    scale: Vector<D>,
    normal: Vector<D>,
    thickness: f32,
    /// Nearer than this, two points are one, and a point is on a line or a plane.
    slack: f32,
    rank: Rank,
    line: Vector<D>,
}

impl<const D: usize> Score<D> for Slab<D> {
    #[inline(always)]
    fn of<R: Lanes>(&self, point: Vector<D, R>) -> R {
        let (offset, line) = (self.offset(point), Vector::splat(self.line));
        let (height, along) = (offset.dot(Vector::splat(self.normal)), offset.dot(line));
        let (thickness, slack) = (R::splat(self.thickness), R::splat(self.slack));
        let (counts, score) = match self.rank {
            Rank::Tip => {
                // Less a part of the thickness, the sine favours long arms, whose direction the roughness disturbs least.
                let length = (offset - line * along).length();
                (length.greater(thickness), (height - thickness * R::splat(0.3)) / length)
            }
            Rank::Intrusion => {
                let is_steep =
                    (height * height).greater(offset.dot(offset) * R::splat(STEEP * STEEP));
                let is_off =
                    height.abs().greater(thickness) | (is_steep & height.abs().greater(slack));
                (is_off & height.greater(-thickness * R::splat(CLEARANCE)), R::ZERO)
            }
            Rank::Extreme => (height.greater(-thickness), along),
        };
        R::select(counts, score, R::splat(f32::NEG_INFINITY))
    }
}

impl<const D: usize> Slab<D> {
    /// Through a `pivot` of a hull that has this `outline` once it is scaled by `stretch`. It is as thick as can be.
    #[inline(always)]
    pub fn new(
        pivot: Vector<D>,
        normal: Vector<D>,
        stretch: Vector<D>,
        outline: &Outline<D>,
    ) -> Self {
        let size = outline.size().larger(f32::MIN_POSITIVE);
        let scale = size.inverse_binade();
        let slack = least_thickness(outline) * scale;
        Self {
            pivot,
            scale: stretch * scale,
            normal,
            thickness: f32::INFINITY,
            slack,
            rank: Rank::Tip,
            line: Vector::ZERO,
        }
    }

    #[inline(always)]
    fn offset<R: Lanes>(&self, point: Vector<D, R>) -> Vector<D, R> {
        (point - Vector::splat(self.pivot)).times(Vector::splat(self.scale))
    }

    /// The best point, its offset, and whether it counts at all.
    #[inline(never)]
    fn best(&self, points: &[[f32; D]], rank: Rank, line: Vector<D>) -> (usize, Vector<D>, bool) {
        let slab = Self { rank, line, ..*self };
        let index = best_point(points, slab);
        let point = point_at(points, index);
        (index, self.offset(point), slab.of(point) > f32::NEG_INFINITY)
    }

    /// Tips the plane from `direction` onto a face. Returns the edge that it met first, or zero.
    #[inline(always)]
    fn settle(&mut self, points: &[[f32; D]], direction: Vector<D>) -> Vector<D> {
        let mut edge = Vector::ZERO;
        self.normal = direction;
        for _ in 1..D {
            let (_, offset, is_found) = self.best(points, Rank::Tip, edge);
            let arm = offset.rejected_from(edge);
            let tipped = self.normal.rejected_from(arm);
            if !is_found || tipped.max_norm() <= LEAST_FLATNESS {
                break;
            }
            self.normal = tipped.normalized();
            if edge == Vector::ZERO {
                edge = arm.normalized();
            }
        }
        edge
    }

    /// The indices of up to sixteen corners of the points in the slab, in order. They reach far along `edge`.
    ///
    /// Two ends, then the farthest point beyond each edge until none has one: a hull in the plane.
    #[inline(always)]
    pub fn ring(&self, points: &[[f32; D]], edge: Vector<D>) -> heapless::Vec<usize, MAX_CORNERS> {
        let mut ring = heapless::Vec::new();
        // A fixed direction, where it spans the face, keeps the same corners whichever edge led here.
        for along in [Vector([0.83, 0.47, 0.29]).resized().rejected_from(self.normal), edge] {
            let (front, back) =
                (self.best(points, Rank::Extreme, along), self.best(points, Rank::Extreme, -along));
            ring.clear();
            let _ = (ring.push(front.0), ring.push(back.0));
            if (front.1 - back.1).dot(along) > 100.0 * self.slack {
                break;
            }
        }
        // Edges are split in rounds, so that a face with too many corners keeps an even share of them.
        let (mut closed, mut at) = (0u32, 0);
        while D == 3 && !ring.is_full() && closed != (1 << ring.len()) - 1 {
            at = if at < ring.len() { at } else { 0 };
            if closed >> at & 1 == 0 {
                let corner = |place: usize| {
                    self.offset(point_at(points, *ring.get(place).or(ring.first()).unwrap_or(&0)))
                };
                let (from, along) = (corner(at), corner(at + 1) - corner(at));
                let outward =
                    along.resized::<3>().cross(self.normal.resized()).resized().normalized();
                // Skewed a little, so that the equal corners of a regular polygon do not tie.
                let (index, beyond, _) =
                    self.best(points, Rank::Extreme, outward + along * (0.25 * LEAST_FLATNESS));
                if (beyond - from).dot(outward) > self.slack {
                    insert(&mut ring, at + 1, index);
                    let below = closed & ((1 << at) - 1);
                    closed = below | (closed ^ below) << 1;
                    at += 1;
                } else {
                    closed |= 1 << at;
                }
            }
            at += 1;
        }
        ring
    }
}

/// The thickness within which points lie in one plane, whatever is around them.
#[inline(always)]
pub(super) fn least_thickness<const D: usize>(outline: &Outline<D>) -> f32 {
    LEAST_FLATNESS * outline.size() + 4.0 * f32::EPSILON * outline.reach()
}

/// The face that best faces `direction` once the points are scaled by `stretch`, which gives them this `outline`.
/// Its corners are not scaled, and are within about `flatness` of one plane.
pub(crate) fn find<const D: usize>(
    points: &[[f32; D]],
    stretch: Vector<D>,
    outline: &Outline<D>,
    direction: Vector<D>,
    flatness: f32,
) -> Face<D> {
    let mut slab =
        Slab::new(farthest(points, direction.times(stretch)), direction, stretch, outline);
    let size = outline.size().larger(f32::MIN_POSITIVE);
    let mut thickness = flatness.lesser(FLATNESS * size) * size.inverse_binade();
    let edge = loop {
        slab.thickness = thickness.larger(slab.slack);
        let edge = slab.settle(points, direction);
        if !thickness.greater(slab.slack) || !slab.best(points, Rank::Intrusion, edge).2 {
            break edge;
        }
        thickness *= THINNING;
    };
    let mut face = Face::default();
    if edge != Vector::ZERO {
        // The same face starts at the same corner however it was reached.
        let ring = slab.ring(points, edge);
        let first = (0..ring.len()).min_by_key(|&place| ring.get(place)).unwrap_or(0);
        for &index in ring.iter().cycle().skip(first).take(ring.len()) {
            face.push(point_at(points, index), index as u32);
        }
    }
    face
}
