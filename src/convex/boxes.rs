//! Contact between two box cores by separating axes. Points and capsules' segments are boxes too.
//!
//! The deepest overlap of two boxes is along a side's normal or across two edges, so fifteen heights find
//! it without a search. The answer stands only where a point on each box bears it out.

use super::difference::{Frame, cross, likely_needed};
use super::solution::Solution;
use crate::lanes::{Lanes, Mask};
use crate::math::Vector;

/// A unit vector's component below this is rounding, and leaves its axis free.
const LEVEL: f32 = 2e-6;

/// Enough for faces that share a fair part of their area; the rest go to the general search.
const MAX_PROJECTIONS: usize = 6;

/// Settles the lanes that it can: as farther than `far`, a scaled distance, or with a contact.
#[inline(always)]
pub(super) fn solve<const D: usize, R: Lanes>(
    frame: &Frame<D, R>,
    far: R,
    lanes: R::Mask,
    solution: &mut Solution<D, R>,
) {
    let (half_a, half_b) = (frame.a.half_extents, frame.b.half_extents);
    let (axes, offset) = (&frame.b_axes, frame.b_position);
    let unscale = R::ONE / frame.scale;
    let far = far * unscale;

    let (mut gap, mut normal) = (R::splat(f32::NEG_INFINITY), Vector::ZERO);
    for axis in 0..D {
        let b_reach = Vector::from_fn(|own| axes.0[own][axis].abs()).dot(half_b);
        let across_a = offset[axis].abs() - half_a[axis] - b_reach;
        normal = Vector::select(across_a.greater(gap), Vector::axis(axis), normal);
        gap = across_a.larger(gap);
    }
    for (axis, &along) in axes.0.iter().enumerate() {
        let across_b = offset.dot(along).abs() - half_b[axis] - along.map(R::abs).dot(half_a);
        normal = Vector::select(across_b.greater(gap), along, normal);
        gap = across_b.larger(gap);
    }

    let mut edges = Edges { a: Vector::ZERO, b: Vector::ZERO };
    let mut is_edges = R::Mask::uniform(false);
    let is_close = lanes & !gap.greater(far);
    if D == 3 && is_close.any() {
        // Sides win near ties: their points are easier to find, and their normals steadier.
        let side_gap = gap + frame.noise * unscale;
        let mut best = side_gap * side_gap.abs();
        for own in 0..D {
            edges.consider(frame, own, &mut best, &mut is_edges);
        }
        is_edges = is_edges & is_close;
        if likely_needed::<R>(is_edges) {
            let across = cross(edges.a, edges.b);
            normal = Vector::select(is_edges, across * (R::ONE / across.safe_length()), normal);
            gap = R::select(is_edges, best.abs().sqrt().copysign(best), gap);
        }
    }
    let side = normal.dot(offset);
    let normal = normal.map(|component| component.flipsign(side));
    let is_far = lanes & gap.greater(far);
    solution.settle_far(is_far, normal);
    let mut open = lanes & !is_far;
    if open.none() {
        return;
    }

    // Each box's deepest corner, or on a level axis the place nearest the other box's centre.
    let clamp = |point: Vector<D, R>, half: Vector<D, R>| {
        point.zip(half, |at, half| at.larger(-half).lesser(half))
    };
    let deepest = |half: Vector<D, R>, direction: Vector<D, R>, toward: Vector<D, R>| {
        let toward = clamp(toward, half);
        Vector::from_fn(
            #[inline(always)]
            |axis| {
                R::select(
                    direction[axis].abs().less(R::splat(LEVEL)),
                    toward[axis],
                    half[axis].copysign(direction[axis]),
                )
            },
        )
    };
    let shift = normal * gap;
    let corner_a = deepest(half_a, normal, offset);
    let corner_b =
        axes.apply(deepest(half_b, axes.apply_inverse(-normal), axes.apply_inverse(-offset)))
            + offset
            - shift;
    // With b moved by the gap the boxes touch, and any point that they share will do.
    let on_side_of_a = normal.max_norm().equals(R::ONE);
    let mut shared = Vector::select(on_side_of_a, corner_b, corner_a);
    if likely_needed::<R>(is_edges) {
        let crossing = (corner_b - corner_a).share_of(edges.a.rejected_from(edges.b));
        shared = Vector::select(is_edges, corner_a + edges.a * crossing, shared);
    }
    let slack = frame.share(0.4) * unscale;
    for _ in 0..MAX_PROJECTIONS {
        let on_a = clamp(shared, half_a);
        shared =
            axes.apply(clamp(axes.apply_inverse(on_a + shift - offset), half_b)) + offset - shift;
        let found = open & (shared - on_a).max_norm().at_most(slack);
        solution.settle(found, normal, gap * frame.scale, on_a);
        // Apart, the nearest features are often not the ones that the best axis names.
        open = open & !found & gap.at_most(slack);
        if open.none() {
            break;
        }
    }
}

/// The directions of an edge of a and an edge of b.
struct Edges<const D: usize, R: Lanes> {
    a: Vector<D, R>,
    b: Vector<D, R>,
}

impl<const D: usize, R: Lanes> Edges<D, R> {
    /// Tries one edge of b against each of a. Gaps are compared as signed squares, which saves the roots.
    #[inline(always)]
    fn consider(&mut self, frame: &Frame<D, R>, own: usize, best: &mut R, is_best: &mut R::Mask) {
        let (half_a, half_b, offset) =
            (frame.a.half_extents, frame.b.half_extents, frame.b_position);
        let (next, last) = ((own + 1) % D, (own + 2) % D);
        let along = frame.b_axes.0[own % D];
        // Component i of a cross product with `along` is the height over the axis across a's edge i.
        // The usual shortcut through the matrix's entries loses nearly parallel edges.
        let b_reach = cross(along, frame.b_axes.0[next]).map(R::abs) * half_b[next]
            + cross(along, frame.b_axes.0[last]).map(R::abs) * half_b[last];
        let centers = cross(along, offset).map(R::abs);
        let mut wins = R::Mask::uniform(false);
        for axis in 0..D {
            let (i, j) = ((axis + 1) % D, (axis + 2) % D);
            let gap = centers[axis]
                - b_reach[axis]
                - (along[j].abs() * half_a[i] + along[i].abs() * half_a[j]);
            let length_squared = along[i] * along[i] + along[j] * along[j];
            let signed_square = gap * gap.abs() / length_squared;
            let better = signed_square.greater(*best) & length_squared.greater(R::splat(1e-14));
            *best = R::select(better, signed_square, *best);
            self.a = Vector::select(better, Vector::axis(axis), self.a);
            wins = wins | better;
        }
        self.b = Vector::select(wins, along, self.b);
        *is_best = *is_best | wins;
    }
}
