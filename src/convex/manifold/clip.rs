//! The patch that two faces share.
//!
//! Everything here is in the contact's own axes: X and Y across the normal, Z along it. In two dimensions Y is zero.

use heapless::Vec;

use crate::convex::solver::difference::Vertex;
use crate::lanes::Lanes;
use crate::math::{Aabb, Vector};

/// Two faces of sixteen corners cross in at most this many.
pub(crate) const MAX_CANDIDATES: usize = 32;
const Z: usize = 2;

/// A corner or an edge of a face, as the ids of its ends with the lesser first; or the face's inside.
pub(crate) type Feature = u32;
pub(crate) const INSIDE: Feature = Feature::MAX;

fn feature(a: u16, b: u16) -> Feature {
    Feature::from(a.min(b)) << 16 | Feature::from(a.max(b))
}

/// A face in the contact's axes.
#[derive(Default)]
pub(crate) struct FlatFace {
    pub corners: Vec<(Vector, u16), 16>,
    /// The radius that the surface has across an edge.
    pub roundness: f32,
}

/// A point of the patch.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    /// On a's face.
    pub at: Vector,
    /// From there along Z to b's face.
    pub distance: f32,
    /// The feature of each face that made it.
    pub features: [Feature; 2],
}

pub(crate) type Candidates = Vec<Candidate, MAX_CANDIDATES>;

/// A corner of the polygon being clipped.
#[derive(Clone, Copy)]
struct Clipped {
    at: Vector,
    /// Of the subject, and of the window that clips it.
    features: [Feature; 2],
    /// The edge that leaves this corner: the subject's or the window's, with the other [`INSIDE`].
    leaving: [Feature; 2],
}

/// Each corner of a ring with the next, starting from the last.
#[inline(always)]
pub(crate) fn edges<T>(ring: &[T]) -> impl Iterator<Item = (&T, &T)> {
    ring.iter().scan(ring.last(), |before, corner| Some((before.replace(corner)?, corner)))
}

#[inline(always)]
pub(crate) fn across(vector: Vector) -> Vector<2> {
    vector.resized()
}

impl FlatFace {
    #[inline(always)]
    pub(crate) fn edges(&self) -> impl Iterator<Item = (&(Vector, u16), &(Vector, u16))> {
        edges(&self.corners)
    }

    /// The normal, at twice the area's length.
    fn area(&self) -> Vector {
        let origin = self.corners.first().map_or(Vector::ZERO, |corner| corner.0);
        self.edges()
            .fold(Vector::ZERO, |sum, (from, to)| sum + (from.0 - origin).cross(to.0 - origin))
    }

    /// A face that stands steeply to the contact has no usable heights: its nearest edge takes its place.
    /// `up` is 1 for a's face and -1 for b's.
    pub fn flatten(&mut self, up: f32) {
        if self.corners.len() < 3 {
            return;
        }
        let area = self.area();
        if area[Z].abs() > 0.3 * area.length() {
            return;
        }
        let top =
            self.corners.iter().fold(f32::NEG_INFINITY, |top, corner| top.larger(up * corner.0[Z]));
        let levelness = |(from, to): &(&(Vector, u16), &(Vector, u16))| {
            let is_top = (up * from.0[Z]).larger(up * to.0[Z]) == top;
            if is_top { -(to.0[Z] - from.0[Z]).abs() / (to.0 - from.0).safe_length() } else { -2.0 }
        };
        let edge = highest(self.edges(), levelness, 0.0).map(|((from, to), _)| [*from, *to]);
        self.corners = edge.map(Vec::from_array).unwrap_or_default();
    }

    /// The height of a face that is only nearly flat. A fan of triangles, unlike one plane, stays within the shape.
    fn height_over(&self, place: Vector<2>) -> f32 {
        let lifted = |at: Vector| Vertex { point: across(at).resized(), on_a: at };
        let (hub, target) =
            (lifted(self.corners.first().map_or(Vector::ZERO, |corner| corner.0)), place.resized());
        let points = self
            .edges()
            .map(|(from, to)| Vertex::blend(&[hub, lifted(from.0), lifted(to.0)], target));
        highest(points, |point| -(point.point - target).max_norm(), 0.0)
            .map_or(0.0, |(point, _)| point.on_a[Z])
    }

    /// The polygon's corners, as b's candidates against a's plane at `level`.
    pub fn over_plane(&self, level: f32) -> Candidates {
        let candidate = |&(at, id): &(Vector, u16)| Candidate {
            at: Vector([at[0], at[1], level]),
            distance: at[Z] - level,
            features: [INSIDE, feature(id, id)],
        };
        collect(self.corners.iter().map(candidate))
    }
}

/// The corners of the part that two faces share, seen along Z. A corner within `slop` of a border is inside it,
/// so that faces whose corners coincide keep their own corners' ids.
pub(crate) fn shared(a: &FlatFace, b: &FlatFace, slop: f32, candidates: &mut Candidates) {
    let a_is_subject = a.corners.len() < b.corners.len();
    let (subject, window) = if a_is_subject { (a, b) } else { (b, a) };
    let mut keep = |at: Vector, height: f32, [of_subject, of_window]: [Feature; 2]| {
        let _ = candidates.push(match a_is_subject {
            true => Candidate { at, distance: height - at[Z], features: [of_subject, of_window] },
            false => Candidate {
                at: Vector([at[0], at[1], height]),
                distance: at[Z] - height,
                features: [of_window, of_subject],
            },
        });
    };
    match (&subject.corners[..], &window.corners[..]) {
        (&[p, q], &[from, to]) => along_edge([p, q], [from, to], window.roundness, slop, &mut keep),
        ([_, _, ..], _) => within_face(subject, window, slop, &mut keep),
        _ => {}
    }
}

/// The ends of the stretch over which one edge lies along another. Edges that cross have none.
#[inline(always)]
fn along_edge(
    subject: [(Vector, u16); 2],
    window: [(Vector, u16); 2],
    roundness: f32,
    slop: f32,
    mut keep: impl FnMut(Vector, f32, [Feature; 2]),
) {
    let (origin, along) = (window[0].0, window[1].0 - window[0].0);
    let margin = slop / across(along).length();
    let shares = subject.map(|end| across(end.0 - origin).share_of(across(along)));
    if !margin.less(1.0)
        || shares[0].larger(shares[1]) < -margin
        || shares[0].lesser(shares[1]) > 1.0 + margin
    {
        return;
    }
    // Beside an edge along a round side, the surface falls away by less than the slop for this far.
    let width = slop + Lanes::sqrt(2.0 * roundness * slop);
    for own in 0..2 {
        let other = 1 - own;
        let (mut at, id) = subject[own];
        let share = shares[own].larger(0.0).lesser(1.0);
        let mut features = [feature(id, id), feature(window[0].1, window[1].1)];
        if (share - shares[own]).abs() > margin {
            at += (subject[other].0 - at)
                * ((share - shares[own]) / (shares[other] - shares[own])).lesser(1.0);
            let end = window[usize::from(share > 0.0)].1;
            features = [feature(id, subject[other].1), feature(end, end)];
        }
        if across(at - origin - along * share).length() <= width {
            keep(at, origin[Z] + along[Z] * share, features);
        }
    }
}

/// The corners of the part of an edge or a face that lies over another face.
#[inline(always)]
fn within_face(
    subject: &FlatFace,
    window: &FlatFace,
    slop: f32,
    mut keep: impl FnMut(Vector, f32, [Feature; 2]),
) {
    let (mut ring, mut spare) = (&mut Vec::new(), &mut Vec::new());
    for (&(at, id), &(_, next)) in subject.edges() {
        let _ = ring.push(Clipped {
            at,
            features: [feature(id, id), INSIDE],
            leaving: [feature(id, next), INSIDE],
        });
    }
    let (origin, area) =
        (window.corners.first().map_or(Vector::ZERO, |corner| corner.0), window.area());
    let (mut bounds, mut is_flat) = (Aabb::EMPTY, true);
    for (from, to) in window.edges() {
        let (corner, inward) = (across(from.0), across(to.0 - from.0).perpendicular());
        let inward = inward * (1.0f32.copysign(area[Z]) / inward.safe_length());
        let depth = |clipped: &Clipped| (across(clipped.at) - corner).dot(inward);
        if ring.iter().fold(0.0, |least, clipped| depth(clipped).lesser(least)) < -slop {
            clip(ring, depth, feature(from.1, to.1), slop, spare);
            core::mem::swap(&mut ring, &mut spare);
        }
        bounds = bounds.union(Aabb { min: corner, max: corner });
        is_flat &= (from.0 - origin).dot(area).abs() <= 0.25 * slop * area[Z].abs();
    }
    // Borders moved out by the slop meet far beyond a sharp corner; the bounding box does not.
    let (bounds, slope) = (bounds.grown(slop), across(area) / area[Z]);
    for corner in ring.iter() {
        let place = across(corner.at);
        if bounds.overlaps(Aabb { min: place, max: place }) {
            let height = if is_flat {
                origin[Z] - across(corner.at - origin).dot(slope)
            } else {
                window.height_over(place)
            };
            keep(corner.at, height, corner.features);
        }
    }
}

/// Keeps the part of a ring that is inside one border of the window (Sutherland and Hodgman).
#[inline(always)]
fn clip(
    ring: &[Clipped],
    depth: impl Fn(&Clipped) -> f32,
    border: Feature,
    slop: f32,
    kept: &mut Vec<Clipped, MAX_CANDIDATES>,
) {
    kept.clear();
    for (from, to) in edges(ring) {
        let (start, end) = (depth(from), depth(to));
        let (starts_inside, ends_inside) = (start >= -slop, end >= -slop);
        let along_border = [INSIDE, border];
        // A corner that is on the border already needs no second one beside it.
        let is_cut = starts_inside != ends_inside && start.larger(end) > slop;
        if starts_inside {
            let _ = kept.push(Clipped {
                leaving: if ends_inside || is_cut { from.leaving } else { along_border },
                ..*from
            });
        }
        if is_cut {
            let [of_subject, of_window] = from.leaving;
            let _ = kept.push(Clipped {
                at: from.at + (to.at - from.at) * (start / (start - end)),
                features: [
                    of_subject,
                    if of_window == INSIDE { border } else { common_corner(of_window, border) },
                ],
                leaving: if starts_inside { along_border } else { from.leaving },
            });
        }
    }
}

fn common_corner(edge: Feature, other: Feature) -> Feature {
    let (low, high) = ((edge >> 16) as u16, edge as u16);
    let id = if low == (other >> 16) as u16 || low == other as u16 { low } else { high };
    feature(id, id)
}

/// The item with the highest score, and that score. A later item must win by more than `margin`.
pub(crate) fn highest<T>(
    items: impl Iterator<Item = T>,
    score: impl Fn(&T) -> f32,
    margin: f32,
) -> Option<(T, f32)> {
    let scored = items.map(|item| {
        let value = score(&item);
        (item, value)
    });
    scored.reduce(|best, other| if other.1 > best.1 + margin { other } else { best })
}

/// Unlike `Iterator::collect`, it drops what does not fit and cannot panic.
#[inline(always)]
pub(crate) fn collect<T, const N: usize>(items: impl Iterator<Item = T>) -> Vec<T, N> {
    let mut all = Vec::new();
    for item in items {
        let _ = all.push(item);
    }
    all
}
