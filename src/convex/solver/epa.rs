//! The shortest move that separates two cores that meet: the least support height of their difference.

use super::difference::{Difference, Vertex, tangents};
use super::gjk::{Gjk, Start, Stop};
use super::growth::Growth;
use super::polytope::{FacePlane, Scratch};
use super::witness::Witness;
use crate::lanes::{Batch, Lanes, MAX_WIDTH, Mask, set_bits};
use crate::math::Vector;

/// The least support height that a search saw, which always separates, and whether it is proved least.
#[derive(Clone, Copy)]
pub(crate) struct Shallowest<const D: usize, R: Lanes> {
    pub normal: Vector<D, R>,
    pub height: R,
    pub proved: R::Mask,
}

/// Grows a polytope for each lane, as many at a time as there is scratch, until its nearest face lies on
/// the surface. Faces are searched in `W`'s registers. Lanes that stay unsettled are for [`rescue`] and [`settle_along`].
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn expand<const D: usize, const VERTICES: usize, R: Lanes, W: Lanes>(
    _: Batch<W>,
    pair: &Difference<D, R>,
    nearest: &Gjk<D, R>,
    scratch: &mut [Scratch<VERTICES>],
    witness: &mut Witness<D, R>,
) -> Shallowest<D, R> {
    let hint = nearest.direction.normalized();
    let mut best = Shallowest {
        normal: hint,
        height: hint.dot(nearest.last.point),
        proved: Mask::uniform(false),
    };
    let mut growth =
        Growth { polytopes: scratch, places: [0; MAX_WIDTH], normal: hint, distance: R::ZERO };
    let (mut waiting, mut settled, mut on_a) = (nearest.near.bitmask(), 0, Vector::ZERO);
    let simplex = &nearest.simplex;
    let has = [
        u32::MAX,
        simplex.has_second.bitmask(),
        simplex.has_third.bitmask(),
        nearest.enclosed.bitmask(),
    ];

    while waiting != 0 && !growth.polytopes.is_empty() {
        let mut open = 0;
        for (lane, place) in set_bits(waiting.into()).zip(0..growth.polytopes.len().min(R::WIDTH)) {
            growth.places[lane % R::WIDTH] = place as u8;
            open |= 1 << lane;
        }
        waiting &= !open;
        growth.each(
            open,
            inline!(|lane, polytope| {
                polytope.clear();
                let corners =
                    [&simplex.corners[0], &simplex.corners[1], &simplex.corners[2], &nearest.last];
                corners
                    .iter()
                    .zip(has)
                    .all(|(corner, has)| has >> lane & 1 == 0 || polytope.push(&corner.lane(lane)))
            }),
        );

        // Each pass adds a vertex or closes the lane, so the capacity is the cap.
        let mut floor = R::splat(f32::NEG_INFINITY);
        while open != 0 {
            open = growth.grow::<W::Register>(open, pair.noise * R::splat(0.25));
            // The nearest face can only move out; if it comes in, rounding has folded the surface.
            let wanted =
                R::Mask::from_bitmask(open) & growth.distance.at_least(floor - pair.share(0.75));
            let normal = growth.normal;
            floor = growth.distance;
            let vertex = pair.support(normal, wanted);
            let height = normal.dot(vertex.point);
            let arrived = wanted & (height - floor).at_most(pair.share(0.75));
            let better = arrived | (wanted & height.less(best.height));
            best.normal = Vector::select(better, normal, best.normal);
            best.height = R::select(better, height, best.height);
            best.proved = best.proved | arrived;

            settled |= growth.each(arrived.bitmask(), |lane, polytope| {
                let foot = polytope.foot(
                    FacePlane { normal: normal.lane(lane), distance: floor.lane(lane) },
                    2.0 * pair.tolerance.lane(lane),
                );
                foot.inspect(|foot| on_a.set_lane(lane, foot.on_a)).is_some()
            });
            open = growth.each(
                (wanted & !arrived).bitmask(),
                inline!(|lane, polytope| polytope.push(&vertex.lane(lane))),
            );
        }
    }
    witness.settle(Mask::from_bitmask(settled), best.normal, -best.height, on_a);
    best
}

/// Finishes what the polytope could not. Near the centre of a round shape many directions are almost equally
/// good, and no polytope that fits can rule them out; so each face that may still hide a lower height
/// is searched locally.
#[cold]
#[inline(never)]
pub(crate) fn rescue<const D: usize, const VERTICES: usize>(
    pair: &Difference<D>,
    polytope: &Scratch<VERTICES>,
    best: &mut Shallowest<D, f32>,
) {
    /// Five rounds without gain end the search; a valley rarely gives more than a few with.
    const MAX_ROUNDS: usize = 16;
    // About the angle between neighbouring faces of a full polytope.
    let spread = 2.8 / Lanes::sqrt(VERTICES as f32);
    descend(pair, best.normal, spread, pair.share(0.25), best);
    // A small polytope runs out on ordinary pairs too, and whoever chose it has no time for more.
    if VERTICES >= 32 {
        for plane in polytope.planes_within(best.height) {
            if plane.distance < best.height - pair.share(0.5) {
                descend(pair, plane.normal, spread, pair.share(0.25), best);
            }
        }
        // A cut cannot follow a valley that curves, as round a cone, so the valley is sampled nearby.
        let mut reach = spread;
        for _ in 0..MAX_ROUNDS {
            let (before, [u, v]) = (*best, tangents(best.normal, reach));
            for aside in [Vector::ZERO, u, -u, v, -v] {
                descend(pair, (before.normal + aside).normalized(), reach, pair.share(0.02), best);
            }
            reach *= if best.height < before.height - pair.share(0.05) { 1.0 } else { 0.5 };
            if reach < 0.02 {
                break;
            }
        }
    }
}

/// Settles a pair along a normal that no face of the polytope has a point for. The deepest point is the one
/// nearest to a place just outside the support plane. The search reuses the memory of the `nearest` one.
#[cold]
#[inline(never)]
pub(crate) fn settle_along<const D: usize>(
    pair: &Difference<D>,
    best: &Shallowest<D, f32>,
    nearest: &mut Gjk<D, f32>,
    witness: &mut Witness<D, f32>,
) {
    let origin = Some(best.normal * (best.height + pair.tolerance));
    let stop = Stop { near: pair.share(2.0), far: f32::INFINITY, precision: pair.tolerance };
    *nearest = Gjk::new();
    nearest.search(pair, Start { origin, ..Start::cold(best.normal) }, stop, true);
    witness.settle(
        true,
        best.normal,
        -best.height,
        Vertex::blend(&nearest.simplex.triangle(), Vector::ZERO).on_a,
    );
}

/// Looks for a lower height within `spread` radians of `start`, by the ellipsoid method.
/// A support point gives the height's slope, which rules out half of the directions that are left.
/// Unlike steps down the slope, that is slowed neither by creases nor by flat ground.
#[inline(never)]
fn descend<const D: usize>(
    pair: &Difference<D>,
    start: Vector<D>,
    spread: f32,
    precision: f32,
    best: &mut Shallowest<D, f32>,
) {
    /// A step shrinks the ellipse by at least 12%, so these take it from half a radian to rounding.
    const MAX_STEPS: usize = 112;
    let (mut center, mut axes) = (start, tangents(start, spread));
    for _ in 0..MAX_STEPS {
        let normal = center * (1.0 / center.safe_length());
        let point = pair.support(normal, true).point;
        let height = normal.dot(point);
        if height < best.height {
            (best.normal, best.height) = (normal, height);
        }
        let slope = point - normal * height;
        let slope = Vector([axes[0].dot(slope), axes[1].dot(slope)]);
        let fall = slope.length();
        // No direction in the ellipse is lower than the slope and the sphere's curvature allow.
        let bend = 0.5 * height.abs() * (axes[0].dot(axes[0]) + axes[1].dot(axes[1]));
        if !fall.greater(precision) || height - fall - bend > best.height - precision {
            break;
        }
        let slope = slope / fall;
        let uphill = axes[0] * slope[0] + axes[1] * slope[1];
        // The least ellipse around half of this one.
        let (along, across) = (2.0 / 3.0, 1.154_700_5);
        center -= uphill * (1.0 / 3.0);
        let shrunk =
            |axis: Vector<D>, slope: f32| axis * across + uphill * ((along - across) * slope);
        axes = [shrunk(axes[0], slope[0]), shrunk(axes[1], slope[1])];
    }
}
