//! The patch that two faces share, and the four points that best stand for it.
//!
//! Everything here is in the contact's own axes: X and Y across the normal, Z along it. In two dimensions Y is zero.

use heapless::Vec;

use super::difference::Vertex;
use crate::lanes::Lanes;
use crate::math::{Aabb, Vector};
use crate::shape::insert;

/// Two faces of sixteen corners cross in at most this many.
const MAX_SPOTS: usize = 32;
const Z: usize = 2;

/// A corner or an edge of a face, as the ids of its ends with the lesser first; or the face's inside.
pub(super) type Feature = u32;
pub(super) const INSIDE: Feature = Feature::MAX;

fn feature(a: u16, b: u16) -> Feature {
    Feature::from(a.min(b)) << 16 | Feature::from(a.max(b))
}

/// A face in the contact's axes.
#[derive(Default)]
pub(super) struct Polygon {
    pub corners: Vec<(Vector, u16), 16>,
    /// The radius that the surface has across an edge.
    pub roundness: f32,
}

/// A point of the patch.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    /// On a's face.
    pub at: Vector,
    /// From there along Z to b's face.
    pub distance: f32,
    /// The feature of each face that made it.
    pub features: [Feature; 2],
}

pub(super) type Spots = Vec<Spot, MAX_SPOTS>;

/// A corner of the polygon being clipped.
#[derive(Clone, Copy)]
struct Clipped {
    at: Vector,
    /// Of the subject, and of the window that clips it.
    features: [Feature; 2],
    /// The edge that leaves this corner: the subject's or the window's, with the other [`INSIDE`].
    leaving: [Feature; 2],
}

fn across(vector: Vector) -> Vector<2> {
    vector.resized()
}

impl Polygon {
    fn edges(&self) -> impl Iterator<Item = (&(Vector, u16), &(Vector, u16))> {
        self.corners.iter().zip(self.corners.iter().skip(1).chain(self.corners.first()))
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

    /// The polygon's corners, as b's spots against a's plane at `level`.
    pub fn over_plane(&self, level: f32) -> Spots {
        let spot = |&(at, id): &(Vector, u16)| Spot {
            at: Vector([at[0], at[1], level]),
            distance: at[Z] - level,
            features: [INSIDE, feature(id, id)],
        };
        collect(self.corners.iter().map(spot))
    }
}

/// The corners of the part that two faces share, seen along Z. A corner within `slop` of a border is inside it,
/// so that faces whose corners coincide keep their own corners' ids.
pub(super) fn shared(a: &Polygon, b: &Polygon, slop: f32) -> Spots {
    let a_is_subject = a.corners.len() < b.corners.len();
    let (subject, window) = if a_is_subject { (a, b) } else { (b, a) };
    let (&[_, _, ..], &[(origin, origin_id), (next, next_id), ..]) =
        (&subject.corners[..], &window.corners[..])
    else {
        return Spots::new();
    };
    let mut ring: Vec<Clipped, MAX_SPOTS> =
        collect(subject.edges().map(|(&(at, id), &(_, next))| Clipped {
            at,
            features: [feature(id, id), INSIDE],
            leaving: [feature(id, next), INSIDE],
        }));

    let (along, area) = (across(next - origin), window.area());
    let is_edge = window.corners.len() == 2;
    if is_edge {
        clip(&mut ring, across(origin), along, feature(origin_id, origin_id), slop);
        clip(&mut ring, across(next), -along, feature(next_id, next_id), slop);
    } else {
        for (from, to) in window.edges() {
            let inward = across(to.0 - from.0).perpendicular() * 1.0f32.copysign(area[Z]);
            clip(&mut ring, across(from.0), inward, feature(from.1, to.1), slop);
        }
    }

    // Borders moved out by the slop meet far beyond a sharp corner; the bounding box does not.
    let bounds = Aabb::around(window.corners.iter().map(|corner| across(corner.0))).grown(slop);
    let is_flat = window
        .corners
        .iter()
        .all(|corner| (corner.0 - origin).dot(area).abs() <= 0.25 * slop * area[Z].abs());
    // Beside an edge along a round side, the surface falls away by less than the slop for this far.
    let width = slop + Lanes::sqrt(2.0 * window.roundness * slop);
    collect(ring.iter().filter_map(|corner| {
        let (place, offset) = (across(corner.at), across(corner.at - origin));
        let (is_over, height) = if is_edge {
            let share = offset.share_of(along).larger(0.0).lesser(1.0);
            ((offset - along * share).length() <= width, origin[Z] + (next[Z] - origin[Z]) * share)
        } else {
            (
                bounds.overlaps(Aabb { min: place, max: place }),
                if is_flat {
                    origin[Z] - offset.dot(across(area)) / area[Z]
                } else {
                    window.height_over(place)
                },
            )
        };
        let [of_subject, of_window] = corner.features;
        is_over.then(|| match a_is_subject {
            true => Spot {
                at: corner.at,
                distance: height - corner.at[Z],
                features: [of_subject, of_window],
            },
            false => Spot {
                at: Vector([place[0], place[1], height]),
                distance: corner.at[Z] - height,
                features: [of_window, of_subject],
            },
        })
    }))
}

/// Cuts off the part of a ring that is behind one border of the window (Sutherland and Hodgman).
fn clip(
    ring: &mut Vec<Clipped, MAX_SPOTS>,
    on_border: Vector<2>,
    inward: Vector<2>,
    border: Feature,
    slop: f32,
) {
    let inward = inward * (1.0 / inward.safe_length());
    let depth = |corner: &Clipped| (across(corner.at) - on_border).dot(inward);
    if ring.iter().all(|corner| depth(corner) >= -slop) {
        return;
    }
    let mut kept = Vec::new();
    for (from, to) in ring.iter().zip(ring.iter().skip(1).chain(ring.first())) {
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
    *ring = kept;
}

fn common_corner(edge: Feature, other: Feature) -> Feature {
    let (low, high) = ((edge >> 16) as u16, edge as u16);
    let id = if low == (other >> 16) as u16 || low == other as u16 { low } else { high };
    feature(id, id)
}

/// Up to four spots that span the most area and include the deepest. They are chosen by place, and only
/// then by depth, because depths of a resting face change order from frame to frame and places do not.
pub(super) fn spread(spots: &[Spot], slop: f32) -> Vec<Spot, 4> {
    let mut ring = Vec::<Spot, 4>::new();
    // Not along an axis or a diagonal, where regular shapes would tie.
    let Some((first, _)) =
        highest(spots.iter(), |spot| across(spot.at).dot(Vector([0.95, 0.31])), slop)
    else {
        return ring;
    };
    let _ = ring.push(*first);
    if let Some((second, apart)) =
        highest(spots.iter(), |spot| across(spot.at - first.at).length(), slop)
        && apart > 2.0 * slop
    {
        let _ = ring.push(*second);
    }
    while (2..4).contains(&ring.len()) && ring.len() < spots.len() {
        let edges = ring.iter().zip(ring.iter().skip(1).chain(ring.first())).enumerate();
        let gains = edges.filter_map(|(place, (from, to))| {
            let outward = across(from.at - to.at).perpendicular();
            let least = slop * outward.length();
            let (spot, area) =
                highest(spots.iter(), |spot| across(spot.at - from.at).dot(outward), least)?;
            (area > 2.0 * least).then_some((place, *spot, area))
        });
        let Some(((place, spot, _), _)) = highest(gains, |gain| Lanes::sqrt(gain.2), slop) else {
            break;
        };
        insert(&mut ring, place + 1, spot);
    }
    let depth = |spot: &&Spot| -spot.distance;
    if let (Some((deepest, most)), Some((_, held))) =
        (highest(spots.iter(), depth, 0.0), highest(ring.iter(), depth, 0.0))
        && most > held + 0.5 * slop
    {
        let is_full = ring.is_full();
        match highest(ring.iter_mut(), |spot| -across(spot.at - deepest.at).length(), 0.0) {
            Some((nearest, closeness)) if is_full || -closeness <= 2.0 * slop => {
                *nearest = *deepest
            }
            _ => drop(ring.push(*deepest)),
        }
    }
    ring
}

/// The item with the highest score, and that score. A later item must win by more than `margin`.
fn highest<T>(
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
pub(super) fn collect<T, const N: usize>(items: impl Iterator<Item = T>) -> Vec<T, N> {
    let mut all = Vec::new();
    for item in items {
        let _ = all.push(item);
    }
    all
}
