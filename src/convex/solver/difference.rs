//! The Minkowski difference of two posed cores, which every convex query searches.
//!
//! It is taken in a's frame, so that precision does not depend on where the pair stands, and scaled by a
//! power of two to a fixed size, so that products of up to eight lengths neither overflow nor vanish.
//! With `h(n)` its support height along the unit vector `n`, the cores' signed distance is `-min h(n)`,
//! and the `n` that attains it is the normal from a to b.

use crate::QueryError;
use crate::convex::method::IS_FIRMWARE;
use crate::convex::tolerance::{noise, span, tolerance};
use crate::lanes::{Lanes, Mask};
use crate::math::{Matrix, Rotation, Vector};
use crate::shape::{Collider, Kind, MAX_REACH, Placed, Proxy};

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
        // A small core has no pipeline to stall, and its selects take an instruction a component.
        if IS_FIRMWARE && R::WIDTH == 1 {
            return if mask.any() {
                *self = *other
            };
        }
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
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    pub fn blend([first, second, third]: &[Self; 3], target: Vector<D, R>) -> Self {
        let (along, other, offset) =
            (second.point - first.point, third.point - first.point, target - first.point);
        let clamp = helper!(|share: R, most: R| share.larger(R::ZERO).lesser(most));
        let t = clamp(offset.rejected_from(along).share_of(other.rejected_from(along)), R::ONE);
        let s = clamp((offset - other * t).share_of(along), R::ONE - t);
        Self {
            point: first.point + (along * s + other * t),
            on_a: first.on_a + ((second.on_a - first.on_a) * s + (third.on_a - first.on_a) * t),
        }
    }
}

/// One pair a lane. Lengths are scaled where they say so.
pub(crate) struct Difference<'a, const D: usize, R: Lanes = f32> {
    pub a: &'a Proxy<'a, D, R>,
    pub b: &'a Proxy<'a, D, R>,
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
    has_shapes: R::Mask,
    pub valid: R::Mask,
}

impl<'a, const D: usize> Difference<'a, D> {
    #[inline(always)]
    pub fn of(a: &'a Collider<D>, b: &'a Collider<D>) -> Self {
        Self::placed(a.placed(), b.placed())
    }

    /// [`new`](Self::new), of which firmware has one copy.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    pub fn placed(a: Placed<'a, '_, D>, b: Placed<'a, '_, D>) -> Self {
        Self::new(a, b)
    }

    /// [`of`](Self::of), but in line on every target where the pair `is_typed`, so that its types' constants remove code.
    #[inline(always)]
    pub fn of_typed(a: &'a Collider<D>, b: &'a Collider<D>, is_typed: bool) -> Self {
        if is_typed { Self::new(a.placed(), b.placed()) } else { Self::of(a, b) }
    }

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

impl<'a, const D: usize, R: Lanes> Difference<'a, D, R> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(first: Placed<'a, '_, D, R>, second: Placed<'a, '_, D, R>) -> Self {
        let (a, b) = (&first.shape.outline, &second.shape.outline);
        let ((a_reach, a_flaw, a_turns), (b_reach, b_flaw, b_turns)) =
            (first.measures(), second.measures());
        let offset = second.pose.position - first.pose.position;
        let span = span(a_reach + b_reach, offset);
        let scale = span.inverse_binade() * R::splat(256.0);
        let has_shapes =
            (a_flaw + b_flaw).equals(R::ZERO) & (a_reach + b_reach).less(R::splat(MAX_REACH));
        let is_placed = offset.taxicab_length().less(R::splat(MAX_REACH)) & a_turns & b_turns;

        let is_ball = first.shape.is(Kind::BALL);
        let (mut b_rotation, mut b_position) =
            (second.shape.effect_of(second.pose.rotation), offset);
        if (!is_ball).any() {
            let seen = (
                first.pose.rotation.inverse() * b_rotation,
                first.axes().apply_inverse_in_line(offset),
            );
            (b_rotation, b_position) = match is_ball.any() {
                true => (
                    Rotation::select(is_ball, b_rotation, seen.0),
                    Vector::select(is_ball, offset, seen.1),
                ),
                false => seen,
            };
        }
        let is_known = second.prepared.is_some() && (!is_ball).none();
        Self {
            a: first.shape,
            b: second.shape,
            b_axes: if is_known { second.axes() } else { b_rotation.matrix_in_line() },
            b_position,
            scale,
            radius: (a.radius + b.radius) * scale,
            tolerance: tolerance(a.size().lesser(b.size()), span) * scale,
            noise: noise(span * scale),
            has_shapes,
            valid: has_shapes & is_placed,
        }
    }

    /// The farthest point of the difference along a direction, in each wanted lane.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    pub fn support(&self, direction: Vector<D, R>, wanted: R::Mask) -> Vertex<D, R> {
        self.support_by(direction, inline!(|shape, direction| shape.support(direction, wanted)))
    }

    /// The same in line on every target.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn support_in_line(&self, direction: Vector<D, R>, wanted: R::Mask) -> Vertex<D, R> {
        self.support_by(
            direction,
            inline!(|shape, direction| shape.support_in_line(direction, wanted)),
        )
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn support_by(
        &self,
        direction: Vector<D, R>,
        of: impl Fn(&Proxy<D, R>, Vector<D, R>) -> Vector<D, R>,
    ) -> Vertex<D, R> {
        let on_a = of(self.a, direction);
        let on_b =
            self.b_axes.apply_in_line(of(self.b, self.b_axes.apply_inverse_in_line(-direction)));
        Vertex { point: (on_a - self.b_position - on_b) * self.scale, on_a }
    }

    /// The same, measured from another origin if there is one.
    #[inline(always)]
    pub fn support_from(
        &self,
        origin: Option<Vector<D, R>>,
        direction: Vector<D, R>,
        wanted: R::Mask,
    ) -> Vertex<D, R> {
        let mut vertex = self.support(direction, wanted);
        if let Some(origin) = origin {
            vertex.point -= origin;
        }
        vertex
    }

    /// A point of the difference, away from the origin even where the shapes share a centre.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn inner(&self) -> Vertex<D, R> {
        self.inner_in_line()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn inner_in_line(&self) -> Vertex<D, R> {
        // The primitives are centred.
        let mut b_inner = self.b_position;
        if self.b.kinds.has(Kind::OTHER) {
            let is_centered = self.b.outline.inner.taxicab_length().equals(R::ZERO);
            b_inner = Vector::select(
                is_centered,
                b_inner,
                self.b_axes.apply(self.b.outline.inner) + b_inner,
            );
        }
        let mut point = (self.a.outline.inner - b_inner) * self.scale;
        point[0] = R::select(point.taxicab_length().less(self.noise), -self.noise, point[0]);
        Vertex { point, on_a: self.a.outline.inner }
    }

    #[inline(always)]
    pub fn are_boxes(&self) -> R::Mask {
        self.a.is(Kind::BOXES) & self.b.is(Kind::BOXES)
    }

    /// A share of the tolerance.
    #[inline(always)]
    pub fn share(&self, share: f32) -> R {
        self.tolerance * R::splat(share)
    }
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

/// Runs a stage of a query, out of line on wide lanes, so that the stages' stacks do not add up.
#[inline(always)]
pub(crate) fn in_own_frame<R: Lanes>(stage: impl FnOnce()) {
    if R::WIDTH == 1 { stage() } else { R::call(stage) }
}

/// Two vectors of this length at right angles to a unit vector and each other; in the plane the second is zero.
pub(crate) fn tangents<const D: usize>(normal: Vector<D>, length: f32) -> [Vector<D>; 2] {
    let first = any_perpendicular(normal);
    let first = first * (length / first.length());
    [first, if D == 3 { cross(normal, first) } else { Vector::ZERO }]
}
