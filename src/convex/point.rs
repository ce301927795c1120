//! Points against one convex shape: in closed form for the primitives, else as a pair in which b is a point.

use super::contact::settle_apart;
use super::overlap;
use super::solver::difference::Difference;
use super::solver::gjk::{self, Start, Stop};
use super::solver::witness::Witness;
use super::tolerance::{noise, span};
use crate::QueryError;
use crate::lanes::Lanes;
use crate::math::{Pose, Vector};
use crate::shape::{Body, Kind, MAX_REACH, Posed, Proxy, Support};

/// A core's nearest point and the way from there, along the world's axes from the shape's position.
struct Near<const D: usize> {
    on_core: Vector<D>,
    outward: Vector<D>,
    distance: f32,
    radius: f32,
    noise: f32,
}

impl<const D: usize, S: Support<D> + ?Sized> Posed<S, D> {
    /// Whether a point is inside the shape or on it.
    pub fn contains(&self, point: impl Into<Vector<D>>) -> Result<bool, QueryError> {
        let (body, point) = (Body::new(&self), point.into());
        match Near::analytic(&body, point)? {
            Some(near) => Ok(near.distance <= near.radius + near.noise),
            None => overlap::one(&body, &Body::point(&point.into())),
        }
    }

    /// The point of the shape nearest to `point`, which is itself if it is inside. For the way out from there,
    /// ask for the [`contact`](super::contact) with a [`Point`](crate::shape::Point).
    pub fn closest_point(&self, point: impl Into<Vector<D>>) -> Result<Vector<D>, QueryError> {
        let (body, point) = (Body::new(&self), point.into());
        match Near::analytic(&body, point)? {
            Some(Near { distance, radius, .. }) if distance <= radius => Ok(point),
            Some(Near { on_core, outward, distance, radius, .. }) => {
                Ok(self.pose.position + (on_core + outward * (radius / distance)))
            }
            None => closest_by_gjk(&body, point),
        }
    }
}

#[inline(never)]
fn closest_by_gjk<const D: usize>(
    body: &Body<D>,
    point: Vector<D>,
) -> Result<Vector<D>, QueryError> {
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
        (_, true) => Ok(witness.contacts(&pair).point_a),
        _ => Err(QueryError::Undecided),
    }
}

impl<const D: usize> Near<D> {
    /// `None` for a core without a closed form.
    #[inline(always)]
    fn analytic(body: &Body<D>, point: Vector<D>) -> Result<Option<Self>, QueryError> {
        body.check()?;
        let (shape, offset) = (&body.shape, point - body.pose.position);
        if !shape.is(Kind::ANALYTIC) {
            return Ok(None);
        }
        if !offset.taxicab_length().less(MAX_REACH) {
            return Err(QueryError::BadPlacement);
        }
        let axes = body.placed().axes();
        let local = axes.apply_inverse(offset);
        let on_core = shape.nearest(local);
        Ok(Some(Self {
            on_core: axes.apply(on_core),
            outward: axes.apply(local - on_core),
            distance: (local - on_core).length(),
            radius: shape.outline.radius,
            noise: noise(span(body.placed().measures().0, offset)),
        }))
    }
}
