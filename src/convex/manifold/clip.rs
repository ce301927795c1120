//! The corners of the patch that two faces share, for one pair a lane.
//!
//! Everything here is in the contact's own axes: X and Y across the normal, Z along it. In two dimensions Y is zero.
//!
//! Go anticlockwise round both faces. Each side of the patch is part of an edge of one of them, and starts where that edge
//! enters the other face. So each edge gives at most one corner (Cyrus and Beck), and no lane's list changes length.

use heapless::{Vec, VecView};

use super::feature;
use super::reduce::Candidate;
use crate::lanes::{Lanes, Mask};
use crate::math::{Aabb, Vector};
use crate::shape::{LEAST_FACING, PrimitiveFace};

const Z: usize = 2;

/// A face is a ring of these: a convex polygon in either sense, an edge or nothing. A lane with fewer corners than
/// another repeats some.
#[derive(Clone, Copy)]
pub(super) struct Corner<R> {
    pub at: Vector<3, R>,
    /// See [`feature::key`].
    pub key: R,
}

/// Each corner of a ring with the next.
#[inline(always)]
fn edges<T>(ring: &[T]) -> impl Iterator<Item = (&T, &T)> {
    ring.iter()
        .enumerate()
        .map(inline!(|(place, from)| (from, ring.get(place + 1).or(ring.first()).unwrap_or(from))))
}

/// Where a face lies.
pub(super) struct Extent<R: Lanes> {
    /// A point of it.
    hub: Vector<3, R>,
    /// Along its normal by the right-hand rule, if it `has_area`; and else along its `edge`.
    area: Vector<3, R>,
    edge: Vector<3, R>,
    reach: Aabb<2, R>,
    has_area: R::Mask,
}

impl<R: Lanes> Extent<R> {
    #[inline(always)]
    pub fn of_primitive(face: &PrimitiveFace<3, R>) -> Self {
        let (hub, [u, v]) = (face.center, face.spans);
        let half = u.abs() + v.abs();
        let reach = Aabb { min: (hub - half).resized(), max: (hub + half).resized() };
        Self {
            hub,
            area: u.cross(v),
            edge: (u + v) * R::splat(2.0),
            reach,
            has_area: face.has_area(),
        }
    }

    #[inline(always)]
    pub fn of(corners: &[Corner<R>]) -> Self {
        let (zero, no) = (Vector::ZERO, R::Mask::uniform(false));
        let reach = Aabb { min: Vector::ZERO, max: Vector::ZERO };
        let mut extent = Self { hub: zero, area: zero, edge: zero, reach, has_area: no };
        extent.measure(corners, !no);
        extent
    }

    /// Where the face stands too steeply to the normal to have usable heights.
    #[inline(always)]
    pub fn is_steep(&self) -> R::Mask {
        let least = self.area.dot(self.area) * R::splat(LEAST_FACING * LEAST_FACING);
        self.has_area & !(self.area[Z] * self.area[Z]).greater(least)
    }

    /// Takes that of a ring of corners in some lanes.
    #[inline(always)]
    pub fn measure(&mut self, corners: &[Corner<R>], lanes: R::Mask) {
        let hub = corners.first().map_or(Vector::ZERO, inline!(|corner| corner.at));
        let (mut area, mut count, mut edge) = (Vector::<3, R>::ZERO, R::ZERO, Vector::ZERO);
        let mut reach = Aabb { min: hub.resized(), max: hub.resized() };
        for (from, to) in edges(corners) {
            let is_edge = !from.key.equals(to.key);
            area += (from.at - hub).cross(to.at - hub);
            count = count + R::select(is_edge, R::ONE, R::ZERO);
            edge = Vector::select(is_edge, to.at - from.at, edge);
            reach = reach.union(Aabb { min: to.at.resized(), max: to.at.resized() });
        }
        *self = Self {
            hub: Vector::select(lanes, hub, self.hub),
            area: Vector::select(lanes, area, self.area),
            edge: Vector::select(lanes, edge, self.edge),
            reach: Aabb {
                min: Vector::select(lanes, reach.min, self.reach.min),
                max: Vector::select(lanes, reach.max, self.reach.max),
            },
            has_area: (lanes & count.greater(R::splat(2.0))) | (!lanes & self.has_area),
        };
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
    pub has_area: R::Mask,
    /// For a face that is one edge, a unit vector along it; zero if it has no length across the normal.
    along: Vector<2, R>,
    /// How far outside it a point still lies on it.
    width: R,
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
            width: R::ZERO,
        }
    }

    /// The same in every lane.
    #[inline(always)]
    pub fn splat(own: &Measures<f32>) -> Self {
        Self {
            hub: Vector::splat(own.hub),
            slope: Vector::splat(own.slope),
            thickness: R::splat(own.thickness),
            bounds: Aabb::splat(&own.bounds),
            is_clockwise: Mask::uniform(own.is_clockwise),
            has_area: Mask::uniform(own.has_area),
            along: Vector::splat(own.along),
            width: R::splat(own.width),
        }
    }

    #[inline(always)]
    pub fn height_at(&self, at: Vector<3, R>) -> R {
        self.hub[Z] + (at - self.hub).resized().dot(self.slope)
    }

    /// The surface has the radius `roundness` across an edge.
    #[inline(always)]
    pub fn new(
        Extent { hub, area, edge, reach, has_area }: Extent<R>,
        roundness: R,
        slop: R,
    ) -> Self {
        let share = R::select(area[Z].abs().greater(R::splat(1e-20)), -R::ONE / area[Z], R::ZERO);
        let (mut slope, mut along, mut width) = (area.resized() * share, Vector::ZERO, slop);
        if (!has_area).any() {
            let length = edge.resized::<2>().length();
            let share = R::select(!has_area & length.greater(slop), R::ONE / length, R::ZERO);
            along = edge.resized() * share;
            slope = Vector::select(has_area, slope, along * (edge[Z] * share));
            // Beside an edge along a round side, the surface falls away by less than the slop for this far.
            width = R::select(has_area, slop, slop + (roundness * (slop + slop)).sqrt());
        }
        // Borders moved out by the slop meet far beyond a sharp corner; the bounding box does not.
        let (bounds, is_clockwise) = (reach.grown(width), has_area & area[Z].less(R::ZERO));
        Self { hub, slope, thickness: R::ZERO, bounds, is_clockwise, has_area, along, width }
    }

    /// Finds the thickness in some lanes.
    #[inline(always)]
    pub fn thicken(&mut self, corners: &[Corner<R>], lanes: R::Mask) {
        for corner in corners {
            let own = R::select(lanes, (self.height_at(corner.at) - corner.at[Z]).abs(), R::ZERO);
            self.thickness = own.larger(self.thickness);
        }
    }

    /// The height of a face that is only nearly flat. A fan of triangles, unlike one plane, stays within the shape.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    fn fan_height(&self, corners: &[Corner<R>], at: Vector<3, R>) -> R {
        let hub = self.hub;
        let (target, mut least, mut height) =
            ((at - hub).resized::<2>(), R::splat(f32::INFINITY), R::ZERO);
        for (from, to) in edges(corners) {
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
            let is_nearer = !from.key.equals(to.key) & miss.less(least);
            height = R::select(is_nearer, first[Z] * s + second[Z] * t, height);
            least = R::select(is_nearer, miss, least);
        }
        hub[Z] + height
    }
}

/// One of the two faces.
pub(super) type Measured<'a, R> = (&'a [Corner<R>], &'a Measures<R>);

/// The line through an edge of a face.
struct Border<R> {
    /// A unit vector, or zero for a corner that is repeated.
    inward: Vector<2, R>,
    offset: R,
    feature: R,
}

impl<R: Lanes> Border<R> {
    #[inline(always)]
    fn depth(&self, at: Vector<3, R>) -> R {
        self.inward.dot(at.resized()) - self.offset
    }
}

#[inline(always)]
fn find_borders<R: Lanes>((window, other): Measured<R>, borders: &mut VecView<Border<R>>) {
    for (from, to) in edges(window) {
        let edge = (to.at - from.at).resized::<2>();
        let inward = Vector::select(other.is_clockwise, -edge, edge).perpendicular();
        let inward = Vector::select(other.has_area, inward, edge) * (R::ONE / edge.safe_length());
        let _ = borders.push(Border {
            inward,
            offset: inward.dot(from.at.resized()),
            feature: feature::between(from.key, to.key),
        });
    }
}

/// Adds the places where the `subject`'s edges enter the `window`, if the faces are at most `most` apart there.
///
/// A place within `slop` of a corner of either face is named by that corner. A corner that rests on an edge lies right on
/// it when seen along the normal, so rounding would otherwise decide which edges cross there.
#[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
pub(super) fn enter<const CORNERS: usize, R: Lanes>(
    (subject, own): Measured<R>,
    (window, other): Measured<R>,
    is_of_b: bool,
    (slop, most): (R, R),
    candidates: &mut VecView<Candidate<R>>,
) {
    // An edge is a window only to another edge within fifteen degrees of it, whose ends it takes if they lie along it.
    let lanes = other.has_area | own.along.dot(other.along).abs().greater(R::splat(0.966));
    let (is_bent, up) = (
        !other.thickness.at_most(slop * R::splat(0.25)),
        R::splat(if is_of_b { 1.0 } else { -1.0 }),
    );
    if lanes.none() {
        return;
    }
    let mut borders = Vec::<Border<R>, CORNERS>::new();
    for (first, second) in edges(subject) {
        let gap = helper!(|at: Vector<3, R>| (at[Z] - other.height_at(at)) * up);
        let is_far = gap(first.at).lesser(gap(second.at)).greater(most + other.thickness);
        let mut open = lanes & !first.key.equals(second.key) & !is_far;
        if open.none() {
            continue;
        }
        if borders.is_empty() {
            find_borders((window, other), &mut borders);
        }
        let (from, to) = (
            Vector::select(own.is_clockwise, second.at, first.at),
            Vector::select(own.is_clockwise, first.at, second.at),
        );
        let (mut share, mut cut_by) = (R::ZERO, feature::inside());
        for border in &borders {
            let (start, end) = (border.depth(from), border.depth(to));
            // An edge that only reaches the window leaves its end to the next edge.
            open = open & !(start.less(-slop) & end.at_most(slop));
            let crossing = R::select(start.less(-slop), start, R::ZERO) / (start - end);
            cut_by = R::select(crossing.greater(share), border.feature, cut_by);
            share = crossing.larger(share);
        }
        let (at, is_cut, mut least) = (from + (to - from) * share, share.greater(R::ZERO), R::ZERO);
        for border in &borders {
            least = border.depth(at).lesser(least);
        }
        open = open
            & least.at_least(-slop)
            & other.bounds.overlaps(Aabb { min: at.resized(), max: at.resized() });
        let aside = other.along.perpendicular().dot((at - other.hub).resized()).abs();
        open = open & (other.has_area | (!is_cut & aside.at_most(other.width)));
        let mut height = other.height_at(at);
        if (open & is_bent).any() {
            height = R::select(is_bent, other.fan_height(window, at), height);
        }
        let distance = (at[Z] - height) * up;
        open = open & distance.at_most(most);
        if open.any() {
            let corner = R::select(own.is_clockwise, second.key, first.key);
            let mut feature = feature::between(
                R::select(is_cut, first.key, corner),
                R::select(is_cut, second.key, corner),
            );
            for corner in window {
                let offset = (corner.at - at).resized::<2>();
                let is_here = is_cut & offset.dot(offset).at_most(slop * slop);
                if is_here.any() {
                    cut_by = R::select(is_here, feature::between(corner.key, corner.key), cut_by);
                    feature = R::select(is_here, feature::inside(), feature);
                }
            }
            let _ = candidates.push(Candidate {
                at: Vector([R::select(open, at[0], R::splat(f32::NAN)), at[1]]),
                height: if is_of_b { height } else { at[Z] },
                distance: R::select(open, distance, R::splat(f32::INFINITY)),
                features: if is_of_b { [cut_by, feature] } else { [feature, cut_by] },
            });
        }
    }
}
