//! MPR's own estimate of an overlap's depth, normal and points.

use super::method::{is_typed, run};
use super::overlap::by_gjk;
use super::solver::difference::{Difference, Vertex};
use super::solver::mpr::{self, Portal, Until};
use crate::QueryError;
use crate::lanes::Lanes;
use crate::math::Vector;
use crate::shape::{Collider, Frame, Posed, Support};

/// MPR's own account of an overlap.
///
/// Moving b by `depth` along `normal` always separates the shapes, but the normal is that of the surface
/// where the line between their centres leaves it, so a much shorter move may exist. [`contact`](super::contact) finds that.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct PenetrationEstimate<const D: usize = 3> {
    /// How far the shapes reach into each other along the normal; never less than the true depth.
    pub depth: f32,
    /// A unit vector from a to b.
    pub normal: Vector<D>,
    /// A point of a, at or near its deepest.
    pub point_a: Vector<D>,
    /// A point of b, at or near its deepest.
    pub point_b: Vector<D>,
}

/// MPR's estimate of normal, depth and points, or `None` where the shapes are apart.
pub fn estimate_penetration<const D: usize>(
    a: &Posed<impl Support<D> + ?Sized, D>,
    b: &Posed<impl Support<D> + ?Sized, D>,
) -> Result<Option<PenetrationEstimate<D>>, QueryError> {
    if is_typed(&a.shape, &b.shape) {
        let again = |normal| when_flat(&Collider::new(&a), &Collider::new(&b), normal);
        return by_mpr(&Collider::new(&a), &Collider::new(&b), true, again);
    }
    one(&Collider::new(&a), &Collider::new(&b))
}

#[inline(always)]
pub(super) fn one<const D: usize>(
    a: &Collider<D>,
    b: &Collider<D>,
) -> Result<Option<PenetrationEstimate<D>>, QueryError> {
    run(inline!(|| by_mpr(a, b, false, |normal| when_flat(a, b, normal))))
}

#[inline(always)]
fn by_mpr<const D: usize>(
    a: &Collider<D>,
    b: &Collider<D>,
    is_typed: bool,
    when_flat: impl FnOnce(Vector<D>) -> Result<(bool, f32), QueryError>,
) -> Result<Option<PenetrationEstimate<D>>, QueryError> {
    let pair = Difference::of_typed(a, b, is_typed);
    let mut portal = mpr::search(&pair, pair.valid, Until::Surface, 0, is_typed);
    if !portal.apart && !portal.overlapping {
        // The portal was flat, so its normal, if it has one, is along the difference's thinnest side.
        let is_usable = portal.normal.taxicab_length() > mpr::SHORTEST_NORMAL;
        portal.normal = if is_usable { portal.normal } else { Vector::axis(0) };
        (portal.overlapping, portal.height) = when_flat(portal.normal)?;
    }
    let frame = helper!(|| if is_typed { a.placed().frame() } else { a.frame() });
    Ok(portal.overlapping.then(inline!(|| Estimates::new(&pair, &frame(), &portal).lane(0))))
}

/// Whether the shapes overlap, and the scaled height of their difference along `normal`.
#[cold]
fn when_flat<const D: usize>(
    a: &Collider<D>,
    b: &Collider<D>,
    normal: Vector<D>,
) -> Result<(bool, f32), QueryError> {
    let (overlapping, pair) = (by_gjk(a, b)?, Difference::of(a, b));
    Ok((overlapping, normal.dot(pair.support(normal, true).point) + pair.radius * normal.length()))
}

/// A [`PenetrationEstimate`] for each lane.
pub(super) struct Estimates<const D: usize, R: Lanes> {
    depth: R,
    normal: Vector<D, R>,
    point_a: Vector<D, R>,
    point_b: Vector<D, R>,
}

impl<const D: usize, R: Lanes> Estimates<D, R> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(pair: &Difference<D, R>, a: &Frame<D, R>, portal: &Portal<D, R>) -> Self {
        let share = R::ONE / portal.normal.dot(portal.normal).sqrt();
        let (normal, depth) = (portal.normal * share, (portal.height * share).larger(R::ZERO));
        let deepest = Vertex::blend(&portal.corners, normal * depth);
        let unscale = R::ONE / pair.scale;
        Self {
            depth: depth * unscale,
            normal: a.axes.apply_in_line(normal),
            point_a: a.to_world(deepest.on_a),
            point_b: a.to_world(deepest.on_a - deepest.point * unscale),
        }
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> PenetrationEstimate<D> {
        PenetrationEstimate {
            depth: self.depth.lane(lane),
            normal: self.normal.lane(lane),
            point_a: self.point_a.lane(lane),
            point_b: self.point_b.lane(lane),
        }
    }
}
