//! Rays against one convex shape: in closed form for boxes, balls and capsules, else as the sweep of a point.

use super::method::{Method, Query, run};
use super::solver::analytic_cast::Entry;
use super::solver::difference::Difference;
use super::solver::linear_cast::{self, LinearCast};
use super::tolerance::{LEAST_LENGTH, noise, span};
use crate::QueryError;
use crate::lanes::{Lanes, Mask};
use crate::math::{Pose, Rotation, Vector};
use crate::ray::Ray;
use crate::shape::{Collider, Kind, MAX_REACH, Placed, Posed, Proxy, Support};

/// Where a ray meets a convex shape.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct ShapeHit<const D: usize = 3> {
    /// The least `d` of the ray's range that is in the shape, in units of the ray's direction.
    pub d: f32,
    /// The surface's outward unit normal there; against the ray if it starts inside.
    pub normal: Vector<D>,
    /// Whether the ray's range starts on or inside the shape, which is solid.
    pub at_start: bool,
}

impl<const D: usize, S: Support<D> + ?Sized> Posed<S, D> {
    /// The first point of a ray that is in the shape.
    ///
    /// ```
    /// use crampon::{ray::Ray, shape::{Cylinder, Support}};
    ///
    /// let post = Cylinder { radius: 0.5, half_height: 2.0 }.at([10.0, 0.0, 0.0]);
    /// let hit = post.cast(&Ray::new([0.0, 1.0, 0.0], [1.0, 0.0, 0.0]))?.unwrap();
    /// assert!((hit.d - 9.5).abs() < 1e-4 && hit.normal[0] < -0.9999);
    /// # Ok::<(), crampon::QueryError>(())
    /// ```
    pub fn cast(&self, ray: &Ray<D>) -> Result<Option<ShapeHit<D>>, QueryError> {
        one(&Collider::new(&self), ray)
    }
}

#[inline(always)]
fn one<const D: usize>(
    body: &Collider<D>,
    ray: &Ray<D>,
) -> Result<Option<ShapeHit<D>>, QueryError> {
    body.check()?;
    run(inline!(|| Hits::new(body.placed(), ray, true).lane(0)))
}

/// The answer of one ray a lane.
pub(super) struct Hits<const D: usize, R: Lanes> {
    d: R,
    normal: Vector<D, R>,
    /// As bits, since each lane is read in turn.
    valid: u32,
    hit: u32,
    missed: u32,
    at_start: u32,
}

impl<const D: usize, R: Lanes> Hits<D, R> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(body: Placed<D, R>, ray: &Ray<D, R>, lanes: R::Mask) -> Self {
        let Placed { shape, pose, .. } = body;
        // The search starts just outside the shape's bounding ball, so that its tolerance is of the
        // shape's size however far the ray has come, and so that a line has a start at all.
        let unit = ray.direction.max_norm().larger(R::splat(LEAST_LENGTH)).inverse_binade();
        let (heading, offset) = (ray.direction * unit, ray.origin - pose.position);
        let ball = (shape.outline.swing() + shape.outline.radius) * R::splat(1.125);
        let entry = (-offset.share_of(heading) - ball / heading.safe_length()) * unit;
        let is_moving = ray.direction.max_norm().greater(R::ZERO);
        let entry = R::select(is_moving, entry, ray.max.lesser(R::ZERO));
        let start = entry.larger(ray.min);
        let from = offset + ray.direction * start;
        let has_range =
            ray.min.less(R::splat(f32::INFINITY)) & ray.max.greater(R::splat(f32::NEG_INFINITY));
        let valid = lanes
            & from.taxicab_length().less(R::splat(MAX_REACH))
            & ray.direction.is_finite()
            & has_range;
        let in_range = valid & start.at_most(ray.max);

        // Every lane has the same shape.
        let (outline, kind) = (&shape.outline, shape.kinds.present);
        let axes = &body.axes();
        let method = Method::of(Query::Sweep, kind, Kind::BALL);
        let is_rod = method == Method::Analytic && kind.is(Kind::RODS);
        let cast = if is_rod || kind == Kind::BOX {
            // Brought near one, so that the squares of a ray beside a point do not vanish.
            let span = span(body.measures().0, from);
            let scale = span.inverse_binade();
            let (half, slack) = (outline.half_extents * scale, noise(span * scale));
            let (from, heading) = (axes.apply_inverse(from * scale), axes.apply_inverse(heading));
            let mut entry = match is_rod {
                true => Entry::into_rod(half[1], outline.radius * scale, slack, from, heading),
                false => Entry::into_box(half, slack, from, heading),
            };
            entry.time = entry.time / scale * unit;
            LinearCast::of_entry(
                &entry,
                ray.max - start,
                noise(ray.max.abs() + start.abs()),
                in_range,
            )
        } else {
            let (point, from) =
                (Proxy::ball(R::ZERO), Pose { position: from, rotation: Rotation::IDENTITY });
            let pose = &Pose { position: Vector::ZERO, ..*pose };
            let pair = Difference::new(Placed { pose, ..body }, point.at(&from));
            let lanes = in_range & pair.valid;
            linear_cast::search(method, &pair, (ray.direction, axes), ray.max - start, lanes)
        };
        let backward =
            Vector::select(is_moving, -heading * (R::ONE / heading.safe_length()), Vector::axis(0));
        Self {
            d: (start + cast.time).lesser(ray.max),
            normal: Vector::select(cast.at_start, backward, axes.apply(cast.normal)),
            valid: valid.bitmask(),
            hit: (cast.hit | cast.at_start).bitmask(),
            missed: (cast.missed | !in_range).bitmask(),
            at_start: (cast.at_start & (start.equals(ray.min) | !is_moving)).bitmask(),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn lane(&self, lane: usize) -> Result<Option<ShapeHit<D>>, QueryError> {
        let has = |bits: u32| bits >> (lane % R::WIDTH) & 1 != 0;
        match (has(self.valid), has(self.missed), has(self.hit)) {
            (false, ..) => Err(QueryError::BadPlacement),
            (_, true, _) => Ok(None),
            (.., true) => Ok(Some(ShapeHit {
                d: self.d.lane(lane),
                normal: self.normal.lane(lane),
                at_start: has(self.at_start),
            })),
            _ => Err(QueryError::Undecided),
        }
    }
}
