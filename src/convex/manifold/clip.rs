//! The corners of the patch that two faces share, for one pair a lane.
//!
//! Everything here is in the contact's own axes: X and Y across the normal, Z along it. In two dimensions Y is zero.
//!
//! Go anticlockwise round both faces. Each side of the patch is part of an edge of one of them, and starts where that edge
//! enters the other face. So each edge gives at most one corner (Cyrus and Beck), and no lane's list changes length.

use heapless::Vec;

use super::reduce::{Candidate, Candidates};
use crate::lanes::{Lanes, Mask};
use crate::math::{Aabb, Vector};
use crate::shape::MAX_CORNERS;

const Z: usize = 2;

#[derive(Clone, Copy)]
pub(super) struct Corner<R> {
    pub at: Vector<3, R>,
    pub id: R,
}

/// A convex face in either sense, an edge or nothing. A lane with fewer corners than another repeats some.
pub(super) struct Polygon<R> {
    pub corners: Vec<Corner<R>, MAX_CORNERS>,
    /// The radius that the surface has across an edge.
    pub roundness: R,
}

/// Which corner or crossing a candidate is. It is kept in a float, which every back end can select.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub is_of_b: bool,
    /// The corner, or the start of the edge that was cut.
    pub place: usize,
    /// The start of the other face's edge that cut it.
    pub border: Option<usize>,
}

impl Origin {
    const PER_BORDER: usize = 2 * MAX_CORNERS;

    /// `None` for a point that is no corner of the patch.
    #[inline(always)]
    pub fn of(tag: f32) -> Option<Self> {
        let number = (tag as i32 as usize).checked_sub(1)?;
        Some(Self {
            is_of_b: number / MAX_CORNERS % 2 == 1,
            place: number % MAX_CORNERS,
            border: (number / Self::PER_BORDER).checked_sub(1),
        })
    }
}

/// What is measured once of a face.
pub(super) struct Measures<R: Lanes> {
    /// The plane that fits it, as a point and the rise along X and Y.
    hub: Vector<3, R>,
    slope: Vector<2, R>,
    /// How far its corners are from that plane.
    pub thickness: R,
    bounds: Aabb<2, R>,
    is_clockwise: R::Mask,
    has_area: R::Mask,
    /// For a face that is one edge, a unit vector along it; zero if it has no length across the normal.
    along: Vector<2, R>,
}

impl<R: Lanes> Measures<R> {
    /// Of a plane without borders.
    #[inline(always)]
    pub fn level(height: R) -> Self {
        Self {
            hub: Vector([R::ZERO, R::ZERO, height]),
            slope: Vector::ZERO,
            thickness: R::ZERO,
            bounds: Aabb::splat(&Aabb::new([f32::NEG_INFINITY; 2], [f32::INFINITY; 2])),
            is_clockwise: Mask::uniform(false),
            has_area: Mask::uniform(true),
            along: Vector::ZERO,
        }
    }

    #[inline(always)]
    fn height_at(&self, at: Vector<3, R>) -> R {
        self.hub[Z] + (at - self.hub).resized().dot(self.slope)
    }
}

impl<R: Lanes> Polygon<R> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { corners: Vec::new(), roundness: R::ZERO }
    }

    /// The corner after one, and its place.
    #[inline(always)]
    pub fn after(&self, place: usize) -> Option<(&Corner<R>, usize)> {
        let next = if place + 1 < self.corners.len() { place + 1 } else { 0 };
        Some((self.corners.get(next)?, next))
    }

    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    pub fn measure(&self, slop: R) -> Measures<R> {
        let hub = self.corners.first().map_or(Vector::ZERO, inline!(|corner| corner.at));
        let (mut area, mut edges, mut last) = (Vector::<3, R>::ZERO, R::ZERO, Vector::ZERO);
        let mut bounds = Aabb { min: hub.resized(), max: hub.resized() };
        for (place, from) in self.corners.iter().enumerate() {
            let Some((to, _)) = self.after(place) else { break };
            let is_edge = !from.id.equals(to.id);
            area += (from.at - hub).cross(to.at - hub);
            edges = edges + R::select(is_edge, R::ONE, R::ZERO);
            last = Vector::select(is_edge, to.at - from.at, last);
            bounds = bounds.union(Aabb { min: to.at.resized(), max: to.at.resized() });
        }
        let (has_area, length) = (edges.greater(R::splat(2.0)), last.resized::<2>().length());
        let share = R::select(!has_area & length.greater(slop), R::ONE / length, R::ZERO);
        let along = last.resized() * share;
        let of_area = area.resized()
            * R::select(area[Z].abs().greater(R::splat(1e-20)), -R::ONE / area[Z], R::ZERO);
        let slope = Vector::select(has_area, of_area, along * (last[Z] * share));
        let is_clockwise = has_area & area[Z].less(R::ZERO);
        let mut measures =
            Measures { hub, slope, thickness: R::ZERO, bounds, is_clockwise, has_area, along };
        for corner in &self.corners {
            measures.thickness =
                (measures.height_at(corner.at) - corner.at[Z]).abs().larger(measures.thickness);
        }
        measures
    }

    /// The height of a face that is only nearly flat. A fan of triangles, unlike one plane, stays within the shape.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    fn fan_height(&self, hub: Vector<3, R>, at: Vector<3, R>) -> R {
        let (target, mut least, mut height) =
            ((at - hub).resized::<2>(), R::splat(f32::INFINITY), R::ZERO);
        for (place, from) in self.corners.iter().enumerate() {
            let Some((to, _)) = self.after(place) else { break };
            // As in `Vertex::blend`: on slivers, ratios of areas would put the point far from the target.
            let (first, second) = (from.at - hub, to.at - hub);
            let (along, other) = (first.resized::<2>(), second.resized::<2>());
            let t = target
                .rejected_from(along)
                .share_of(other.rejected_from(along))
                .larger(R::ZERO)
                .lesser(R::ONE);
            let s = (target - other * t).share_of(along).larger(R::ZERO).lesser(R::ONE - t);
            let miss = (along * s + other * t - target).max_norm();
            let is_nearer = !from.id.equals(to.id) & miss.less(least);
            height = R::select(is_nearer, first[Z] * s + second[Z] * t, height);
            least = R::select(is_nearer, miss, least);
        }
        hub[Z] + height
    }
}

/// One of the two faces.
pub(super) type Measured<'a, R> = (&'a Polygon<R>, &'a Measures<R>);

/// Adds the places where the `subject`'s edges enter the `window`, if the faces are at most `most` apart there. A corner
/// within `slop` of a border is inside it, so that faces whose corners coincide keep their own corners' ids.
#[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
pub(super) fn enter<R: Lanes>(
    (subject, own): Measured<R>,
    (window, other): Measured<R>,
    is_of_b: bool,
    (slop, most): (R, R),
    candidates: &mut Candidates<R>,
) {
    // An edge is a window only to another edge, whose ends it takes if they lie along it.
    let is_along = !own.has_area & other.along.max_norm().greater(R::ZERO);
    let lanes = other.has_area | is_along;
    if lanes.none() {
        return;
    }
    // Beside an edge along a round side, the surface falls away by less than the slop for this far.
    let width = R::select(is_along, slop + (window.roundness * (slop + slop)).sqrt(), slop);
    // Borders moved out by the slop meet far beyond a sharp corner; the bounding box does not.
    let (bounds, is_bent) =
        (other.bounds.grown(width), !other.thickness.at_most(slop * R::splat(0.25)));
    let mut borders = Vec::<Vector<3, R>, MAX_CORNERS>::new();
    for (place, from) in window.corners.iter().enumerate() {
        let Some((to, _)) = window.after(place) else { break };
        let edge = (to.at - from.at).resized::<2>();
        let inward = Vector::select(other.is_clockwise, -edge, edge).perpendicular();
        let inward = Vector::select(other.has_area, inward, edge) * (R::ONE / edge.safe_length());
        let _ = borders.push(Vector([inward[0], inward[1], inward.dot(from.at.resized())]));
    }

    let up = R::splat(if is_of_b { 1.0 } else { -1.0 });
    let tag = helper!(|place: usize| R::splat(
        (1 + place + MAX_CORNERS * usize::from(is_of_b)) as i32 as f32
    ));
    for (place, first) in subject.corners.iter().enumerate() {
        let Some((second, next)) = subject.after(place) else { break };
        let gap = helper!(|at: Vector<3, R>| (at[Z] - other.height_at(at)) * up);
        let is_far = gap(first.at).lesser(gap(second.at)).greater(most + other.thickness);
        let mut open = lanes & !first.id.equals(second.id) & !is_far;
        if open.none() {
            continue;
        }
        let (from, to) = (
            Vector::select(own.is_clockwise, second.at, first.at),
            Vector::select(own.is_clockwise, first.at, second.at),
        );
        let depth = helper!(|border: &Vector<3, R>, at: Vector<3, R>| border
            .resized::<2>()
            .dot(at.resized())
            - border[2]);
        let (mut share, mut cut_by, mut number) = (R::ZERO, R::ZERO, R::ZERO);
        for border in &borders {
            number = number + R::splat(Origin::PER_BORDER as f32);
            let (start, end) = (depth(border, from), depth(border, to));
            // Beyond the end it is the end, which the check below then judges.
            let crossing = (start / (start - end)).lesser(R::ONE);
            let is_later = start.less(-slop) & crossing.greater(share);
            (share, cut_by) =
                (R::select(is_later, crossing, share), R::select(is_later, number, cut_by));
        }
        let (at, is_cut) = (from + (to - from) * share, share.greater(R::ZERO));
        let mut least = R::ZERO;
        for border in &borders {
            least = depth(border, at).lesser(least);
        }
        let aside = other.along.perpendicular().dot((at - other.hub).resized()).abs();
        // An edge that only reaches the window leaves its end to the next edge.
        open = open
            & least.at_least(-slop)
            & share.less(R::ONE)
            & bounds.overlaps(Aabb { min: at.resized(), max: at.resized() });
        open = open & (other.has_area | (!is_cut & aside.at_most(width)));
        if open.none() {
            continue;
        }
        let mut height = other.height_at(at);
        if (open & is_bent).any() {
            height = R::select(is_bent, window.fan_height(other.hub, at), height);
        }
        let distance = (at[Z] - height) * up;
        let _ = candidates.push(Candidate {
            at: at.resized(),
            height: if is_of_b { height } else { at[Z] },
            distance: R::select(open & distance.at_most(most), distance, R::splat(f32::INFINITY)),
            tag: R::select(own.is_clockwise & !is_cut, tag(next), tag(place)) + cut_by,
        });
    }
}
