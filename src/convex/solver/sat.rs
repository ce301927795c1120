//! Contact between two box cores by separating axes. Points and capsules' segments are boxes too.
//!
//! The deepest overlap of two boxes is along a side's normal or across two edges, so fifteen heights find
//! it without a search. The answer stands only where a point on each box bears it out.

use super::difference::{Difference, cross, likely_needed};
use super::witness::Witness;
use crate::lanes::{Lanes, Mask, Register};
use crate::math::{Matrix, Vector};

/// A unit vector's component below this is rounding, and leaves its axis free.
const LEVEL: f32 = 2e-6;

/// Enough for faces that share a fair part of their area; the rest go to the general search.
const MAX_PROJECTIONS: usize = 6;

/// The gaps along the axes of a, and along those of b.
#[cfg_attr(not(debug_assertions), inline(always))]
fn side_gaps<const D: usize, R: Lanes>(pair: &Difference<D, R>) -> [Vector<D, R>; 2] {
    let (half_a, half_b, offset) =
        (pair.a.outline.half_extents, pair.b.outline.half_extents, pair.b_position);
    let spread = Matrix::from_fn(inline!(|axis| pair.b_axes.0[axis].abs()));
    [
        offset.abs() - half_a - spread.apply_in_line(half_b),
        pair.b_axes.apply_inverse_in_line(offset).abs()
            - half_b
            - spread.apply_inverse_in_line(half_a),
    ]
}

/// The gaps across one edge of b and each edge of a, times the sines of their angles.
#[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
#[cfg_attr(target_os = "none", inline(never))]
fn edge_gaps<const D: usize, R: Lanes>(pair: &Difference<D, R>, own: usize) -> Vector<D, R> {
    edge_gaps_in_line(pair, own)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn edge_gaps_in_line<const D: usize, R: Lanes>(
    pair: &Difference<D, R>,
    own: usize,
) -> Vector<D, R> {
    let (half_a, half_b, axes) =
        (pair.a.outline.half_extents, pair.b.outline.half_extents, &pair.b_axes.0);
    let (along, next, last) = (axes[own % D], (own + 1) % D, (own + 2) % D);
    // Component i of a cross product with `along` is a height over the axis across a's edge i. The usual
    // shortcut, which reads two of these from the matrix, loses edges that are nearly parallel.
    let b_reach = cross(along, axes[next]).abs() * half_b[next]
        + cross(axes[last], along).abs() * half_b[last];
    let a_reach = turned(along.abs(), 2).times(turned(half_a, 1))
        + turned(along.abs(), 1).times(turned(half_a, 2));
    cross(along, pair.b_position).abs() - b_reach - a_reach
}

/// The components, each taken from `steps` axes further on.
#[inline(always)]
fn turned<const D: usize, R: Lanes>(vector: Vector<D, R>, steps: usize) -> Vector<D, R> {
    Vector::from_fn(inline!(|axis| vector[(axis + steps) % D]))
}

/// Where the cores are apart by more than rounding.
#[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
pub(crate) fn are_apart<const D: usize, R: Lanes>(pair: &Difference<D, R>) -> R::Mask {
    are_apart_by(pair, inline!(|own| edge_gaps(pair, own)))
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn are_apart_in_line<const D: usize, R: Lanes>(pair: &Difference<D, R>) -> R::Mask {
    are_apart_by(pair, inline!(|own| edge_gaps_in_line(pair, own)))
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn are_apart_by<const D: usize, R: Lanes>(
    pair: &Difference<D, R>,
    edge_gaps: impl Fn(usize) -> Vector<D, R>,
) -> R::Mask {
    let (noise, [of_a, of_b]) = (pair.noise / pair.scale, side_gaps(pair));
    let mut widest = of_a.larger(of_b) - Vector::uniform(noise);
    // A core with SIMD loses more to the mispredicted branch than it saves.
    if D == 3
        && (Register::WIDTH > 1 || (!widest.most().greater(R::splat(f32::MIN_POSITIVE))).any())
    {
        let beyond_noise = helper!(|own: usize| {
            let along = pair.b_axes.0[own % D].abs();
            edge_gaps(own) - (turned(along, 1) + turned(along, 2)) * noise
        });
        widest =
            widest.larger(beyond_noise(0)).larger(beyond_noise(1).zip(beyond_noise(2), R::larger));
    }
    // Across edges that are all but parallel, the gap and its noise can both underflow.
    widest.most().greater(R::splat(f32::MIN_POSITIVE))
}

/// Settles the lanes that it can: as farther than `far`, a scaled distance, or with a contact. In firmware its stack
/// is given back before a search needs its own.
#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
pub(crate) fn solve<const D: usize, R: Lanes>(
    pair: &Difference<D, R>,
    far: R,
    lanes: R::Mask,
    witness: &mut Witness<D, R>,
) {
    let (half_a, half_b) = (pair.a.outline.half_extents, pair.b.outline.half_extents);
    let (axes, offset) = (&pair.b_axes, pair.b_position);
    let unscale = R::ONE / pair.scale;
    let far = far * unscale;

    let [of_a, of_b] = side_gaps(pair);
    let ((gap_a, axis_a), (gap_b, axis_b)) = (
        widest(of_a, inline!(|axis| Vector::axis(axis))),
        widest(of_b, inline!(|axis| axes.0[axis])),
    );
    let (mut gap, mut normal) =
        (gap_b.larger(gap_a), Vector::select(gap_b.greater(gap_a), axis_b, axis_a));

    let (mut edge_a, mut edge_b, mut is_edges) =
        (Vector::ZERO, Vector::ZERO, R::Mask::uniform(false));
    let is_close = lanes & !gap.greater(far);
    if D == 3 && is_close.any() {
        let across = [across_edge(pair, 0), across_edge(pair, 1), across_edge(pair, 2)];
        let squares = Vector::from_fn(inline!(|own| across[own].0));
        let square;
        ((square, edge_a), (_, edge_b)) = (
            widest(squares, inline!(|own| across[own].1)),
            widest(squares, inline!(|own| axes.0[own])),
        );
        // Sides win near ties: their points are easier to find, and their normals steadier.
        let side_gap = gap + pair.noise * unscale;
        is_edges = is_close & square.greater(side_gap * side_gap.abs());
        if likely_needed::<R>(is_edges) {
            let across = cross(edge_a, edge_b);
            normal = Vector::select(is_edges, across * (R::ONE / across.safe_length()), normal);
            gap = R::select(is_edges, square.abs().sqrt().copysign(square), gap);
        }
    }
    let side = normal.dot(offset);
    let normal = normal.map(inline!(|component| component.flipsign(side)));
    let is_far = lanes & gap.greater(far);
    witness.settle_far(is_far, normal);
    let mut open = lanes & !is_far;
    if open.none() {
        return;
    }

    // Each box's deepest corner, or on a level axis the place nearest the other box's centre.

    let deepest = helper!(|half: Vector<D, R>, direction: Vector<D, R>, toward: Vector<D, R>| {
        let toward = toward.clamped(half);
        Vector::from_fn(inline!(|axis| {
            R::select(
                direction[axis].abs().less(R::splat(LEVEL)),
                toward[axis],
                half[axis].copysign(direction[axis]),
            )
        }))
    });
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
        let crossing = (corner_b - corner_a).share_of(edge_a.rejected_from(edge_b));
        shared = Vector::select(is_edges, corner_a + edge_a * crossing, shared);
    }
    let slack = pair.share(0.4) * unscale;
    for _ in 0..MAX_PROJECTIONS {
        let on_a = shared.clamped(half_a);
        shared =
            axes.apply(axes.apply_inverse(on_a + shift - offset).clamped(half_b)) + offset - shift;
        let found = open & (shared - on_a).max_norm().at_most(slack);
        witness.settle(found, normal, gap * pair.scale, on_a);
        // Apart, the nearest features are often not the ones that the best axis names.
        open = open & !found & gap.at_most(slack);
        if open.none() {
            break;
        }
    }
}

/// The widest gap across one edge of b, as a signed square, which saves the roots; and a's edge for it.
#[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
fn across_edge<const D: usize, R: Lanes>(pair: &Difference<D, R>, own: usize) -> (R, Vector<D, R>) {
    let squares = pair.b_axes.0[own % D].times(pair.b_axes.0[own % D]);
    let signed_square = helper!(|gap: R, sine_squared: R| {
        R::select(
            sine_squared.greater(R::splat(1e-14)),
            gap * gap.abs() / sine_squared,
            R::splat(f32::NEG_INFINITY),
        )
    });
    widest(
        edge_gaps(pair, own).zip(turned(squares, 1) + turned(squares, 2), signed_square),
        inline!(|axis| Vector::axis(axis)),
    )
}

/// The greatest gap, the first of equals, and the vector that goes with its index.
#[inline(always)]
fn widest<const D: usize, R: Lanes>(
    gaps: Vector<D, R>,
    vector: impl Fn(usize) -> Vector<D, R>,
) -> (R, Vector<D, R>) {
    let (gap, of_two) =
        (gaps[1].larger(gaps[0]), Vector::select(gaps[1].greater(gaps[0]), vector(1), vector(0)));
    (gaps[D - 1].larger(gap), Vector::select(gaps[D - 1].greater(gap), vector(D - 1), of_two))
}
