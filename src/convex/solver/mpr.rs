//! Minkowski Portal Refinement (Gary Snethen, "XenoCollide", Game Programming Gems 7).
//!
//! ```text
//! v0 = a point inside the difference; the origin ray runs from it through the origin
//! discover: find a portal (v1, v2, v3) of support points that the origin ray passes through
//! refine:   while the origin is beyond the portal, push the portal out along its normal
//! ```
//!
//! "Note" refers to the four published notes on that chapter. This departs from the book in three ways.
//! Both phases are one loop, so lanes in different phases stay in step: while discovering, `v3` is `v0`.
//! Touching counts as overlap. And no overlap is reported on the strength of signs alone, which flat or
//! thin differences make unreliable: it is proved afterwards, or the lane is left undecided.

use super::difference::{Difference, Vertex, cross, left_of};
use crate::lanes::{Lanes, Mask};
use crate::math::Vector;

/// Curved pairs at the edge of the tolerance take about 25 steps.
const MAX_STEPS: usize = 48;

/// Shorter than the normal of any portal whose sides are longer than their rounding.
pub(crate) const SHORTEST_NORMAL: f32 = 1e-12;

/// Where the search stopped. Lanes that are neither apart nor overlapping are undecided.
pub(crate) struct Portal<const D: usize, R: Lanes> {
    /// `v1`, `v2`, `v3`; in two dimensions `v3` repeats `v2`. Rounding is included in their points.
    pub corners: [Vertex<D, R>; 3],
    /// Points out of the difference; not a unit vector.
    pub normal: Vector<D, R>,
    /// The support height along `normal`, kept only by a search to the surface.
    pub height: R,
    pub apart: R::Mask,
    pub overlapping: R::Mask,
}

/// How far the portal is pushed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Until {
    /// Until the origin is behind it.
    Origin,
    /// Until it lies on the surface.
    Surface,
    /// Until it lies on the surface where the ray leaves, however shallow the ray's angle.
    Exit,
}

/// Runs MPR from the shapes' inner points. Firmware has it in line only where the pair `is_typed`, as two primitives,
/// which saves a third of the instructions. If the first step leaves only `fewest` lanes, those stay undecided.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn search<const D: usize, R: Lanes>(
    pair: &Difference<D, R>,
    lanes: R::Mask,
    until: Until,
    fewest: u32,
    is_typed: bool,
) -> Portal<D, R> {
    let (v0, to_surface) =
        (if is_typed { pair.inner_in_line() } else { pair.inner() }, until != Until::Origin);
    let (mut portal, open) = match is_typed {
        true => push(
            pair,
            inline!(|normal, open| pair.support_in_line(normal, open)),
            v0,
            lanes,
            until,
            fewest,
        ),
        false => push_from(pair, None, v0, lanes, until, fewest),
    };
    let unproved =
        lanes & !portal.apart & !portal.overlapping & !(open & Mask::uniform(to_surface));
    if unproved.any() {
        // On the surface a normal and its height are wanted too, which a flat portal denies.
        let has_normal = portal.normal.taxicab_length().greater(R::splat(SHORTEST_NORMAL));
        let finished = if to_surface { unproved & has_normal } else { unproved };
        portal.overlapping =
            portal.overlapping | (finished & portal.holds_origin(-v0.point, pair.share(0.75)));
    }
    portal
}

/// The portal where a ray from `origin` along the unit vector `ray` leaves the cores' difference.
/// Nothing is proved but the support plane, in the lanes that are not returned as still open.
#[inline(always)]
pub(crate) fn exit<const D: usize, R: Lanes>(
    pair: &Difference<D, R>,
    origin: Vector<D, R>,
    ray: Vector<D, R>,
    lanes: R::Mask,
) -> (Portal<D, R>, R::Mask) {
    push_from(pair, Some(origin), Vertex { point: -ray, on_a: Vector::ZERO }, lanes, Until::Exit, 0)
}

#[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
fn push_from<const D: usize, R: Lanes>(
    pair: &Difference<D, R>,
    origin: Option<Vector<D, R>>,
    v0: Vertex<D, R>,
    lanes: R::Mask,
    until: Until,
    fewest: u32,
) -> (Portal<D, R>, R::Mask) {
    push(
        pair,
        inline!(|normal, open| pair.support_from(origin, normal, open)),
        v0,
        lanes,
        until,
        fewest,
    )
}

/// Discovers and refines. Returns the portal, and the lanes that were cut short.
#[cfg_attr(not(debug_assertions), inline(always))]
fn push<const D: usize, R: Lanes>(
    pair: &Difference<D, R>,
    support: impl Fn(Vector<D, R>, R::Mask) -> Vertex<D, R>,
    v0: Vertex<D, R>,
    lanes: R::Mask,
    until: Until,
    fewest: u32,
) -> (Portal<D, R>, R::Mask) {
    let to_surface = until != Until::Origin;
    let ray = -v0.point;
    let no = R::Mask::uniform(false);
    let mut portal =
        Portal { corners: [v0, v0, v0], normal: ray, height: R::ZERO, apart: no, overlapping: no };
    let (mut open, mut found) = (lanes, no);
    // Only the estimate brings rounded shapes here.
    let is_round = pair.radius.greater(R::ZERO) & Mask::uniform(until == Until::Surface);
    let near = pair.share(if to_surface { 0.5 } else { 0.25 });

    for step in 0..MAX_STEPS {
        let normal = portal.normal;
        let length = normal.taxicab_length();
        let portal_height = normal.dot(portal.corners[0].point);
        if !to_surface {
            open = open & !(found & portal_height.at_least(-near * length));
        }
        if open.none() {
            break;
        }

        let mut beyond = support(normal, open);
        if is_round.any() {
            let share = R::ONE / normal.safe_length();
            beyond.point = Vector::select(
                is_round,
                beyond.point + normal * (pair.radius * share),
                beyond.point,
            );
            let radius = pair.a.outline.radius;
            beyond.on_a =
                Vector::select(is_round, beyond.on_a + normal * (radius * share), beyond.on_a);
        }

        // Note 1: the origin is outside this support plane. Where the note has `<= 0`, touching is kept.
        let height = normal.dot(beyond.point);
        let apart = open & height.less(-pair.noise * length);
        portal.apart = portal.apart | apart;
        if to_surface {
            portal.height = R::select(open, height, portal.height);
            let length = if until == Until::Exit {
                normal.dot(ray).larger(length * R::splat(0.125))
            } else {
                length + length
            };
            open = open & !(found & (height - portal_height).at_most(near * length));
        }
        open = open & !apart;
        if open.none() {
            break;
        }

        if step == 0 {
            if R::WIDTH > 1 && open.bitmask().count_ones() <= fewest {
                break;
            }
            open = open & !portal.begin(ray, &beyond, open, near);
        } else if D == 2 {
            found = portal.keep_edge_on_ray(ray, &beyond, open, found);
        } else {
            found = portal.keep_face_on_ray(ray, &beyond, open, found, step == 1, to_surface);
        }
    }
    (portal, open)
}

impl<const D: usize, R: Lanes> Portal<D, R> {
    /// Takes `v1` and turns to look for `v2`. Returns the lanes that this settles.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin(&mut self, ray: Vector<D, R>, v1: &Vertex<D, R>, open: R::Mask, near: R) -> R::Mask {
        let (aside, normal) = if D == 2 {
            let aside = left_of(ray).dot(v1.point);
            (
                aside.abs(),
                left_of(v1.point + ray).map(inline!(|component| component.flipsign(-aside))),
            )
        } else {
            let normal = cross(ray, v1.point);
            (normal.taxicab_length(), normal)
        };
        // Note 2: v0, the origin and v1 are in line, so the origin is inside. Where the note tests a
        // length for exactly zero, which rounding defeats, this tests the origin's distance from the line.
        self.overlapping = open & aside.at_most(near * ray.taxicab_length());
        self.corners[0] = *v1;
        self.corners[1] = *v1;
        self.corners[2].replace(self.overlapping | Mask::uniform(D == 2), v1);
        // Lanes that are closed keep the ray, which their heights are measured along.
        self.normal = Vector::select(open & !self.overlapping, normal, ray);
        self.overlapping
    }

    /// Replaces the corner that keeps the origin ray inside the portal. Returns the lanes that have a portal.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn keep_face_on_ray(
        &mut self,
        ray: Vector<D, R>,
        beyond: &Vertex<D, R>,
        open: R::Mask,
        mut found: R::Mask,
        is_v2: bool,
        keeps_normal: bool,
    ) -> R::Mask {
        let [v1, v2, v3] = &mut self.corners;
        if is_v2 {
            v2.replace(open, beyond);
        } else {
            // Notes 3 and 4: the origin's side of the plane through v0, the new point and a corner
            // is the sign of one triple product, and all three share a cross product.
            let divider = cross(ray, beyond.point);
            let (side1, side2, side3) =
                (divider.dot(v1.point), divider.dot(v2.point), divider.dot(v3.point));
            let (mut past1, mut past2, mut past3) =
                (side1.greater(R::ZERO), side2.greater(R::ZERO), side3.greater(R::ZERO));
            // If the ray runs along an edge of the portal, two sides can be zero and none positive. The zeros then count.
            let is_one_sided = open & found & !(past1 | past2 | past3);
            if is_one_sided.any() {
                let is_level = helper!(|side: R| is_one_sided & side.equals(R::ZERO));
                (past1, past2, past3) =
                    (past1 | is_level(side1), past2 | is_level(side2), past3 | is_level(side3));
            }
            // Note 3, discovering: the origin is outside a side of (v0, v1, v2, new), so that side comes next.
            // Note 4, refining: the new point splits the portal in three, and the ray passes through one.
            let first_half = (found & past1) | (!found & !side1.less(R::ZERO));
            let for_v2 = !first_half & (past3 | !found);
            let for_v3 = first_half & !past2;
            v1.replace(open & !for_v2 & !for_v3, beyond);
            v2.replace(open & for_v2, beyond);
            v3.replace(open & for_v3, beyond);
            found = found | (open & for_v3);
        }
        let normal = cross(v2.point - v1.point, v3.point - v1.point);
        self.normal = if keeps_normal { Vector::select(open, normal, self.normal) } else { normal };
        found
    }

    /// The same step in the plane, where `v1` is right of the ray and `v2` left of it. Until there is a point on
    /// each side, both are the last one.
    #[inline(always)]
    fn keep_edge_on_ray(
        &mut self,
        ray: Vector<D, R>,
        beyond: &Vertex<D, R>,
        open: R::Mask,
        found: R::Mask,
    ) -> R::Mask {
        let [v1, v2, v3] = &mut self.corners;
        let is_left = left_of(ray).dot(beyond.point).greater(R::ZERO);
        let found = found | (open & (is_left ^ left_of(ray).dot(v1.point).greater(R::ZERO)));
        v1.replace(open & !(found & is_left), beyond);
        v2.replace(open & (!found | is_left), beyond);
        *v3 = *v2;
        let from_v0 = Vector::select(is_left, -ray - beyond.point, beyond.point + ray);
        let edge = Vector::select(found, v1.point - v2.point, from_v0);
        self.normal = Vector::select(open, left_of(edge), self.normal);
        found
    }

    /// Where some mean of v0 and the corners lies within `slack` of the origin.
    /// Any mean is a point of the difference, so this holds however badly its weights were rounded.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn holds_origin(&self, ray: Vector<D, R>, slack: R) -> R::Mask {
        let (v1, v2, v3) = (self.corners[0].point, self.corners[1].point, self.corners[2].point);
        let (w1, w2, w3) = if D == 2 {
            (left_of(ray).dot(v2), -left_of(ray).dot(v1), R::ZERO)
        } else {
            let divider = cross(v3, ray);
            (divider.dot(v2), -divider.dot(v1), cross(ray, v1).dot(v2))
        };
        let (w1, w2, w3) = (w1.abs(), w2.abs(), w3.abs());
        let exit = v1 * w1 + v2 * w2 + v3 * w3;
        let w0 = (exit.dot(ray) / ray.dot(ray)).larger(R::ZERO);
        (exit - ray * w0).taxicab_length().less(slack * (w0 + w1 + w2 + w3))
    }
}
