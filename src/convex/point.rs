//! Points against one convex shape: in closed form for the primitives, else as a pair in which b is a point.

use super::contact::settle_apart;
use super::overlap::overlap;
use super::solver::difference::{self, NOISE_SHARE};
use super::solver::gjk::{self, Start, Stop};
use super::solver::witness::Witness;
use crate::QueryError;
use crate::lanes::Lanes;
use crate::math::Vector;
use crate::shape::{Core, MAX_REACH, Point, Posed, Support};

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
        let point: Vector<D> = point.into();
        match self.nearest_in_closed_form(point)? {
            Some(near) => Ok(near.distance <= near.radius + near.noise),
            None => overlap(self, &Point.at(point)),
        }
    }

    /// The point of the shape nearest to `point`, which is itself if it is inside. For the way out from there,
    /// ask for the [`contact`](super::contact) with a [`Point`].
    pub fn closest_point(&self, point: impl Into<Vector<D>>) -> Result<Vector<D>, QueryError> {
        let point = Point.at(point.into());
        if let Some(Near { on_core, outward, distance, radius, .. }) =
            self.nearest_in_closed_form(point.pose.position)?
        {
            let is_inside = distance <= radius;
            return Ok(if is_inside {
                point.pose.position
            } else {
                self.pose.position + (on_core + outward * (radius / distance))
            });
        }
        let (frame, probe) = difference::of_one(self, &point);
        if !frame.valid {
            return Err(frame.error());
        }
        let stop = Stop {
            near: frame.radius + frame.share(0.25),
            far: f32::INFINITY,
            precision: frame.share(0.75),
        };
        let nearest = gjk::search(&probe, Start::cold(-frame.inner().point), stop, true);
        let mut witness = Witness::new();
        settle_apart(&nearest, true, &mut witness);
        match (nearest.near, nearest.converged) {
            (true, _) => Ok(point.pose.position),
            (_, true) => Ok(witness.contacts(&frame).point_a),
            _ => Err(QueryError::Undecided),
        }
    }

    #[inline(always)]
    fn nearest_in_closed_form(&self, point: Vector<D>) -> Result<Option<Near<D>>, QueryError> {
        let (outline, offset) = (self.checked_outline()?, point - self.pose.position);
        if outline.is(Core::Other) {
            return Ok(None);
        }
        if !offset.taxicab_length().less(MAX_REACH) {
            return Err(QueryError::BadPlacement);
        }
        let axes = outline.effect_of(self.pose.rotation).matrix();
        let local = axes.apply_inverse(offset);
        let (on_core, noise) =
            (outline.nearest(local), NOISE_SHARE * (outline.reach() + offset.max_norm()));
        let (outward, radius) = (local - on_core, outline.radius);
        Ok(Some(Near {
            on_core: axes.apply(on_core),
            outward: axes.apply(outward),
            distance: outward.length(),
            radius,
            noise,
        }))
    }
}
