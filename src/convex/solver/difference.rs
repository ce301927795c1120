//! The Minkowski difference of two posed cores, which every convex query searches.
//!
//! It is taken in a's frame, so that precision does not depend on where the pair stands, and scaled by a
//! power of two to a fixed size, so that products of up to eight lengths neither overflow nor vanish.
//! With `h(n)` its support height along the unit vector `n`, the cores' signed distance is `-min h(n)`,
//! and the `n` that attains it is the normal from a to b.

use crate::QueryError;
use crate::lanes::{Lanes, Mask};
use crate::math::{Matrix, Pose, Rotation, Vector};
use crate::shape::{Core, MAX_REACH, Outline, Packed, Posed, Support, single};

/// The allowed error, as a share of the smaller shape's half size.
const SIZE_SHARE: f32 = 1e-4;
/// The allowed error, as a share of the pair's span: both reaches and the offset.
const SPAN_SHARE: f32 = 2e-6;
/// A bound on the rounding in one support height, as a share of the span.
pub(crate) const NOISE_SHARE: f32 = 4e-7;

/// The error that an answer may have.
#[inline(always)]
pub(crate) fn tolerance<R: Lanes>(smaller_size: R, span: R) -> R {
    smaller_size * R::splat(SIZE_SHARE) + span * R::splat(SPAN_SHARE)
}

/// A point of the difference, and the point of a that it came from.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Vertex<const D: usize, R: Lanes = f32> {
    /// Scaled.
    pub point: Vector<D, R>,
    /// Not scaled.
    pub on_a: Vector<D, R>,
}

impl<const D: usize, R: Lanes> Vertex<D, R> {
    #[inline(always)]
    pub fn replace(&mut self, mask: R::Mask, other: &Self) {
        self.point = Vector::select(mask, other.point, self.point);
        self.on_a = Vector::select(mask, other.on_a, self.on_a);
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Vertex<D> {
        Vertex { point: self.point.lane(lane), on_a: self.on_a.lane(lane) }
    }

    /// The point of a triangle, which may have equal corners, at or near the foot of `target`.
    ///
    /// Solved by orthogonalising: on slivers, ratios of areas would put it far from the foot.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn blend([first, second, third]: &[Self; 3], target: Vector<D, R>) -> Self {
        let (along, other, offset) =
            (second.point - first.point, third.point - first.point, target - first.point);
        let clamp = |share: R, most: R| share.larger(R::ZERO).lesser(most);
        let t = clamp(offset.rejected_from(along).share_of(other.rejected_from(along)), R::ONE);
        let s = clamp((offset - other * t).share_of(along), R::ONE - t);
        Self {
            point: first.point + (along * s + other * t),
            on_a: first.on_a + ((second.on_a - first.on_a) * s + (third.on_a - first.on_a) * t),
        }
    }
}

/// The support function of a difference: a direction and the lanes wanted give a vertex.
pub(crate) trait Probe<const D: usize, R: Lanes>:
    Fn(Vector<D, R>, R::Mask) -> Vertex<D, R>
{
}

impl<const D: usize, R: Lanes, F: Fn(Vector<D, R>, R::Mask) -> Vertex<D, R>> Probe<D, R> for F {}

/// All about a pair but its support function. Lengths are scaled where they say so.
pub(crate) struct Frame<const D: usize, R: Lanes = f32> {
    pub a: Outline<D, R>,
    pub b: Outline<D, R>,
    /// From a's frame to the world.
    pub a_axes: Matrix<D, R>,
    pub a_position: Vector<D, R>,
    /// From b's frame to a's.
    pub b_axes: Matrix<D, R>,
    pub b_position: Vector<D, R>,
    pub scale: R,
    /// Both shapes' rounding, scaled.
    pub radius: R,
    /// The error that an answer may have, scaled.
    pub tolerance: R,
    /// A gap up to this may be exact touching, scaled.
    pub noise: R,
    pub is_round: R::Mask,
    has_shapes: R::Mask,
    pub valid: R::Mask,
}

impl<const D: usize> Frame<D> {
    /// Why a search gave no answer.
    #[inline(always)]
    pub fn error(&self) -> QueryError {
        match (self.valid, self.has_shapes) {
            (true, _) => QueryError::Undecided,
            (false, true) => QueryError::BadPlacement,
            (false, false) => QueryError::BadShape,
        }
    }
}

impl<const D: usize, R: Lanes> Frame<D, R> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(a: Outline<D, R>, a_pose: Pose<D, R>, b: Outline<D, R>, b_pose: Pose<D, R>) -> Self {
        // A ball's frame is the world's. Where a type says that it is one, the compiler then drops the products.
        let (is_ball, b_rotation) = (a.is(Core::Ball), b.effect_of(b_pose.rotation));
        let a_axes = a.effect_of(a_pose.rotation).matrix();
        let offset = b_pose.position - a_pose.position;
        // The floor keeps the scale finite for two points in one place.
        let span = a.reach() + b.reach() + offset.max_norm() + R::splat(1e-30);
        let scale = span.inverse_binade() * R::splat(256.0);

        let has_shapes = (a.flaw() + b.flaw()).equals(R::ZERO)
            & (a.reach() + b.reach()).less(R::splat(MAX_REACH));
        let is_placed = offset.taxicab_length().less(R::splat(MAX_REACH))
            & a_pose.rotation.is_valid()
            & b_pose.rotation.is_valid();
        Self {
            a,
            b,
            a_axes,
            a_position: a_pose.position,
            b_axes: Rotation::select(is_ball, b_rotation, a_pose.rotation.inverse() * b_rotation)
                .matrix(),
            b_position: Vector::select(is_ball, offset, a_axes.apply_inverse(offset)),
            scale,
            radius: (a.radius + b.radius) * scale,
            tolerance: tolerance(a.size().lesser(b.size()), span) * scale,
            noise: span * scale * R::splat(NOISE_SHARE),
            is_round: (a.radius + b.radius).greater(R::ZERO),
            has_shapes,
            valid: has_shapes & is_placed,
        }
    }

    /// A point of the difference, away from the origin even where the shapes share a centre.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn inner(&self) -> Vertex<D, R> {
        // For a shape whose type says that it is centred, the compiler drops the rotation.
        let is_centered = self.b.inner.taxicab_length().equals(R::ZERO);
        let b_inner = Vector::select(
            is_centered,
            self.b_position,
            self.b_axes.apply(self.b.inner) + self.b_position,
        );
        let mut point = (self.a.inner - b_inner) * self.scale;
        point[0] = R::select(point.taxicab_length().less(self.noise), -self.noise, point[0]);
        Vertex { point, on_a: self.a.inner }
    }

    #[inline(always)]
    pub fn are_boxes(&self) -> R::Mask {
        self.a.is_from(Core::Box) & self.b.is_from(Core::Box)
    }

    /// A share of the tolerance.
    #[inline(always)]
    pub fn share(&self, share: f32) -> R {
        self.tolerance * R::splat(share)
    }

    /// Takes a point from a's frame to the world.
    #[inline(always)]
    pub fn to_world(&self, point: Vector<D, R>) -> Vector<D, R> {
        self.a_axes.apply(point) + self.a_position
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn join<const D: usize, R: Lanes>(
    a: Packed<D, R, impl Fn(Vector<D, R>, R::Mask) -> Vector<D, R>>,
    a_pose: Pose<D, R>,
    b: Packed<D, R, impl Fn(Vector<D, R>, R::Mask) -> Vector<D, R>>,
    b_pose: Pose<D, R>,
) -> (Frame<D, R>, impl Probe<D, R>) {
    let frame = Frame::new(a.outline, a_pose, b.outline, b_pose);
    let (axes, position, scale) = (frame.b_axes, frame.b_position, frame.scale);
    let (a, b) = (a.support, b.support);
    let probe = as_probe(
        #[inline(always)]
        move |direction: Vector<D, R>, wanted| {
            let on_a = a(direction, wanted);
            let on_b = axes.apply(b(axes.apply_inverse(-direction), wanted));
            Vertex { point: (on_a - position - on_b) * scale, on_a }
        },
    );
    (frame, probe)
}

/// The same difference, seen from another origin.
#[inline(always)]
pub(crate) fn seen_from<const D: usize, R: Lanes>(
    origin: Vector<D, R>,
    probe: &impl Probe<D, R>,
) -> impl Probe<D, R> {
    as_probe(
        #[inline(always)]
        move |direction, wanted| {
            let vertex = probe(direction, wanted);
            Vertex { point: vertex.point - origin, ..vertex }
        },
    )
}

/// Stable Rust takes attributes on a closure only where it is an argument.
#[inline(always)]
fn as_probe<const D: usize, R: Lanes>(
    probe: impl Fn(Vector<D, R>, R::Mask) -> Vertex<D, R>,
) -> impl Probe<D, R> {
    probe
}

/// The difference of one pair.
#[inline(always)]
pub(crate) fn of_one<const D: usize, A: Support<D> + ?Sized, B: Support<D> + ?Sized>(
    a: &Posed<A, D>,
    b: &Posed<B, D>,
) -> (Frame<D>, impl Probe<D, f32>) {
    of_moved(&a.shape, a.pose, &b.shape, b.pose)
}

/// The difference of one pair at other poses than its own.
#[inline(always)]
pub(crate) fn of_moved<const D: usize, A: Support<D> + ?Sized, B: Support<D> + ?Sized>(
    a: &A,
    a_pose: Pose<D>,
    b: &B,
    b_pose: Pose<D>,
) -> (Frame<D>, impl Probe<D, f32>) {
    join(single(a), a_pose, single(b), b_pose)
}

/// The cross product in three dimensions, for code that has checked `D == 3`.
#[inline(always)]
pub(crate) fn cross<const D: usize, R: Lanes>(a: Vector<D, R>, b: Vector<D, R>) -> Vector<D, R> {
    a.resized::<3>().cross(b.resized()).resized()
}

/// The quarter turn in two dimensions, for code that has checked `D == 2`.
#[inline(always)]
pub(crate) fn left_of<const D: usize, R: Lanes>(a: Vector<D, R>) -> Vector<D, R> {
    a.resized::<2>().perpendicular().resized()
}

/// Some vector at right angles to one that is not zero.
pub(crate) fn any_perpendicular<const D: usize>(a: Vector<D>) -> Vector<D> {
    if D == 2 { left_of(a) } else { cross(a, Vector::axis((a.longest_axis() + 1) % D)) }
}

/// Whether to run a step that only the masked lanes need. Wide lanes nearly always have one, and a branch
/// would only be mispredicted; the single lane skips the work.
#[inline(always)]
pub(crate) fn likely_needed<R: Lanes>(mask: R::Mask) -> bool {
    R::WIDTH > 1 || mask.any()
}

/// Two vectors of this length at right angles to a unit vector and each other; in the plane the second is zero.
pub(crate) fn tangents<const D: usize>(normal: Vector<D>, length: f32) -> [Vector<D>; 2] {
    let first = any_perpendicular(normal);
    let first = first * (length / first.length());
    [first, if D == 3 { cross(normal, first) } else { Vector::ZERO }]
}
