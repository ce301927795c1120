//! What the convex queries find. Each answer starts with its status; without a hit, the rest is zeros.

use crampon::{QueryError, convex};

use crate::memory::out;
use crate::status::Status;

pub(crate) type Found<T> = Result<Option<T>, QueryError>;

/// The distance between two shapes.
#[repr(C)]
pub struct Distance {
    /// `CRAMPON_OK` or an error.
    pub status: Status,
    /// Zero where the shapes overlap.
    pub distance: f32,
}

/// MPR's account of an overlap. Moving b by `depth` along `normal` separates the shapes, but a much shorter move may exist.
#[repr(C)]
pub struct Estimate<const D: usize> {
    /// `CRAMPON_HIT` where the shapes overlap.
    pub status: Status,
    /// Never less than the true depth.
    pub depth: f32,
    /// A unit vector from a to b.
    pub normal: [f32; D],
    /// A point of a, at or near its deepest.
    pub point_a: [f32; D],
    /// A point of b, at or near its deepest.
    pub point_b: [f32; D],
}

/// How two shapes stand to each other, in the world's frame.
#[repr(C)]
pub struct Contact<const D: usize> {
    /// `CRAMPON_HIT` where the shapes are within the distance asked for.
    pub status: Status,
    /// The gap; where negative, minus the shortest move that separates the shapes.
    pub distance: f32,
    /// A unit vector from a to b, also at distance zero.
    pub normal: [f32; D],
    /// The nearest or deepest point of a.
    pub point_a: [f32; D],
    /// `point_a + distance * normal`.
    pub point_b: [f32; D],
    /// False where a cap cut the proof short: the move still separates, but may not be the shortest.
    pub converged: bool,
}

/// One point of a manifold.
#[repr(C)]
pub struct ManifoldPoint<const D: usize> {
    /// Stays the same from frame to frame while the same corners, edges or faces make the point.
    pub id: u64,
    /// The gap along the normal here; negative where the shapes overlap.
    pub distance: f32,
    /// The point on a.
    pub point_a: [f32; D],
    /// The point on b.
    pub point_b: [f32; D],
}

/// One to four well-spread contact points that share a normal, the deepest among them.
#[repr(C)]
pub struct Manifold<const D: usize> {
    /// `CRAMPON_HIT` where there are points.
    pub status: Status,
    /// How many points there are.
    pub count: u32,
    /// A unit vector from a to b.
    pub normal: [f32; D],
    /// As in a contact.
    pub converged: bool,
    /// The points.
    pub points: [ManifoldPoint<D>; 4],
}

/// The first touch of a sweep.
#[repr(C)]
pub struct Impact<const D: usize> {
    /// `CRAMPON_HIT` where the shapes touch.
    pub status: Status,
    /// The share of the motion, from 0 to 1, after which they do.
    pub time: f32,
    /// Zero, or the signed distance of shapes that touch `at_start`.
    pub distance: f32,
    /// A unit vector from a to b, at that time.
    pub normal: [f32; D],
    /// The point on a.
    pub point_a: [f32; D],
    /// The point on b.
    pub point_b: [f32; D],
    /// False where a cap stopped the sweep early: the shapes are apart until `time`, and may stay so.
    pub converged: bool,
    /// Whether the shapes touched or overlapped before they moved.
    pub at_start: bool,
}

/// Where a ray meets a convex shape.
#[repr(C)]
pub struct ShapeHit<const D: usize> {
    /// `CRAMPON_HIT` where it does.
    pub status: Status,
    /// The least `d` of the ray's range that is in the shape.
    pub d: f32,
    /// The outward unit normal there; against the ray if it starts inside.
    pub normal: [f32; D],
    /// Whether the ray's range starts on or inside the shape.
    pub at_start: bool,
}

/// A query's status, and what it found or zeros.
#[inline(always)]
pub(crate) fn split<T: Default>(found: Found<T>) -> (Status, T) {
    match found {
        Ok(Some(value)) => (Status::Hit, value),
        Ok(None) => (Status::Ok, T::default()),
        Err(error) => (error.into(), T::default()),
    }
}

/// Writes a single query's answer, and returns its status.
#[inline(always)]
pub(crate) unsafe fn reply<T, A: From<Found<T>>>(
    answer: *mut A,
    found: Found<T>,
) -> Result<bool, Status> {
    let status = found.as_ref().map(Option::is_some).map_err(|&error| error.into());
    out(answer)?.write(found.into());
    status
}

impl From<Result<f32, QueryError>> for Distance {
    #[inline(always)]
    fn from(found: Result<f32, QueryError>) -> Self {
        Self { status: found.map(drop).into(), distance: found.unwrap_or(0.0) }
    }
}

impl<const D: usize> From<Found<convex::PenetrationEstimate<D>>> for Estimate<D> {
    #[inline(always)]
    fn from(found: Found<convex::PenetrationEstimate<D>>) -> Self {
        let (status, convex::PenetrationEstimate { depth, normal, point_a, point_b }) =
            split(found);
        Self { status, depth, normal: normal.0, point_a: point_a.0, point_b: point_b.0 }
    }
}

impl<const D: usize> From<Found<convex::Contact<D>>> for Contact<D> {
    #[inline(always)]
    fn from(found: Found<convex::Contact<D>>) -> Self {
        let (status, convex::Contact { distance, normal, point_a, point_b, converged }) =
            split(found);
        Self {
            status,
            distance,
            normal: normal.0,
            point_a: point_a.0,
            point_b: point_b.0,
            converged,
        }
    }
}

impl<const D: usize> Manifold<D> {
    #[inline(always)]
    pub(crate) fn new(status: Status, manifold: &convex::Manifold<D>) -> Self {
        let point = |index: usize| {
            let convex::ManifoldPoint { id, distance, point_a, point_b } =
                manifold.points.get(index).copied().unwrap_or_default();
            ManifoldPoint { id, distance, point_a: point_a.0, point_b: point_b.0 }
        };
        let points = [point(0), point(1), point(2), point(3)];
        let (count, normal) = (manifold.points.len() as u32, manifold.normal.0);
        Self { status, count, normal, converged: manifold.converged, points }
    }
}

impl<const D: usize> From<Found<convex::Manifold<D>>> for Manifold<D> {
    #[inline(always)]
    fn from(found: Found<convex::Manifold<D>>) -> Self {
        // By reference, as a manifold is large enough for a move to show in a batch's time.
        match &found {
            Ok(Some(manifold)) => Self::new(Status::Hit, manifold),
            Ok(None) => Self::new(Status::Ok, &Default::default()),
            &Err(error) => Self::new(error.into(), &Default::default()),
        }
    }
}

impl<const D: usize> Impact<D> {
    #[inline(always)]
    pub(crate) fn new(
        status: Status,
        convex::Impact { time, contact, at_start }: convex::Impact<D>,
    ) -> Self {
        let Contact { distance, normal, point_a, point_b, converged, .. } =
            Ok(Some(contact)).into();
        Self { status, time, distance, normal, point_a, point_b, converged, at_start }
    }
}

impl<const D: usize> From<Found<convex::Impact<D>>> for Impact<D> {
    #[inline(always)]
    fn from(found: Found<convex::Impact<D>>) -> Self {
        let (status, impact) = split(found);
        Self::new(status, impact)
    }
}

impl<const D: usize> From<Found<convex::ShapeHit<D>>> for ShapeHit<D> {
    #[inline(always)]
    fn from(found: Found<convex::ShapeHit<D>>) -> Self {
        let (status, convex::ShapeHit { d, normal, at_start }) = split(found);
        Self { status, d, normal: normal.0, at_start }
    }
}
