//! Points against one convex shape: in closed form for the primitives, else as a pair in which b is a point.

use super::contact::settle_apart;
use super::method::{out_of_line, run};
use super::overlap;
use super::solver::difference::Difference;
use super::solver::gjk::{self, Start, Stop};
use super::solver::witness::Witness;
use super::tolerance::{noise, span};
use crate::QueryError;
use crate::lanes::Lanes;
use crate::math::{Pose, Vector};
use crate::shape::{Collider, Kind, MAX_REACH, Posed, Proxy, Support};

impl<const D: usize, S: Support<D> + ?Sized> Posed<S, D> {
    /// Whether a point is inside the shape or on it.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    pub fn contains(&self, point: impl Into<Vector<D>>) -> Result<bool, QueryError> {
        let (body, point) = (Collider::new(&self), point.into());
        match Near::analytic(&body, point)? {
            Some(near) => Ok(near.is_within(near.noise)),
            None => out_of_line(move || {
                overlap::one(&Collider::new(&self), &Collider::point(&point.into()))
            }),
        }
    }

    /// The point of the shape nearest to `point`, which is itself if it is inside. For the way out from there,
    /// ask for the [`contact`](super::contact) with a [`Point`](crate::shape::Point).
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    pub fn closest_point(&self, point: impl Into<Vector<D>>) -> Result<Vector<D>, QueryError> {
        let (body, point) = (Collider::new(&self), point.into());
        let Some(near) = Near::analytic(&body, point)? else {
            return out_of_line(move || closest_by_gjk(&Collider::new(&self), point));
        };
        let mut nearest = near.on_core;
        if near.radius > 0.0 {
            nearest += near.outward * (near.radius / near.outward.safe_length());
        }
        if !body.kind().is(Kind::BALL) {
            nearest = body.axes().apply(nearest);
        }
        Ok(Vector::select(near.is_within(0.0), point, self.pose.position + nearest))
    }
}

#[inline(always)]
pub(super) fn closest_by_gjk<const D: usize>(
    body: &Collider<D>,
    point: Vector<D>,
) -> Result<Vector<D>, QueryError> {
    run(inline!(move || {
        let (dot, pose) = (Proxy::ball(0.0), Pose::from(point));
        let pair = Difference::new(body.placed(), dot.at(&pose));
        if !pair.valid {
            return Err(pair.error());
        }
        let nearest = gjk::search(&pair, Start::of(&pair), Stop::at_touch(&pair), true);
        let mut witness = Witness::new();
        settle_apart(&nearest, true, &mut witness);
        match (nearest.near, nearest.converged) {
            (true, _) => Ok(point),
            (_, true) => Ok(witness.contacts(&pair, &body.frame()).point_a),
            _ => Err(QueryError::Undecided),
        }
    }))
}

/// A core's nearest point and the way from there, in the shape's frame.
struct Near<const D: usize> {
    on_core: Vector<D>,
    /// Scaled, so that its square neither overflows nor vanishes.
    outward: Vector<D>,
    scale: f32,
    radius: f32,
    noise: f32,
}

impl<const D: usize> Near<D> {
    /// `None` for a core without a closed form.
    #[inline(always)]
    fn analytic(body: &Collider<D>, point: Vector<D>) -> Result<Option<Self>, QueryError> {
        let (shape, offset) = (&body.shape, point - body.pose.position);
        if !shape.is(Kind::ANALYTIC) {
            return Ok(None);
        }
        body.check()?;
        if !offset.taxicab_length().less(MAX_REACH) {
            return Err(QueryError::BadPlacement);
        }
        let (mut local, mut on_core) = (offset, Vector::ZERO);
        if !shape.is(Kind::BALL) {
            local = body.axes().apply_inverse(offset);
            on_core = shape.nearest(local);
        }
        let span = span(body.placed().measures().0, offset);
        let (scale, radius) = (span.inverse_binade(), shape.outline.radius);
        Ok(Some(Self {
            on_core,
            outward: (local - on_core) * scale,
            scale,
            radius,
            noise: noise(span),
        }))
    }

    #[inline(always)]
    fn is_within(&self, distance: f32) -> bool {
        let limit = (self.radius + distance) * self.scale;
        self.outward.dot(self.outward) <= limit * limit
    }
}
