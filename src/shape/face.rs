//! The flat part of a shape that a manifold is cut from.

use crate::lanes::Lanes;
use crate::math::Vector;

/// A convex polygon, an edge or nothing, in a shape's own frame.
///
/// Corners go round the polygon in either sense. In two dimensions a face is an edge.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Face<const D: usize = 3> {
    pub(crate) corners: heapless::Vec<Corner<D>, MAX_CORNERS>,
    /// Where the face is an edge along a round side, that side's radius.
    pub(crate) roundness: f32,
}

/// Enough that a round cap loses under 2% of its radius.
pub(crate) const MAX_CORNERS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Corner<const D: usize> {
    pub point: Vector<D>,
    pub id: u32,
}

impl<const D: usize> Face<D> {
    /// The face with these corners. Of more than sixteen, those that add the least area are left out.
    ///
    /// Each comes with an id that names the same corner of the shape in every call.
    pub fn new(corners: impl IntoIterator<Item = (Vector<D>, u16)>) -> Self {
        let (mut face, mut lost) = (Self::default(), [0.0; MAX_CORNERS]);
        for (point, id) in corners {
            if face.corners.is_full() {
                face.make_room(point, &mut lost);
            }
            face.push(point, id.into());
        }
        face
    }

    /// Drops the corner, other than the first, whose edge then cuts off the least area, given that `next` follows the
    /// last. `lost` is what the edge from each corner cuts off already.
    fn make_room(&mut self, next: Vector<D>, lost: &mut [f32; MAX_CORNERS]) {
        let point = |place: usize| {
            self.corners.get(place).map_or(next, |corner| corner.point).resized::<3>()
        };
        let (mut least, mut dropped) = (f32::INFINITY, 1);
        for place in 1..MAX_CORNERS {
            let own =
                (point(place) - point(place - 1)).cross(point(place + 1) - point(place)).max_norm();
            let area = own + lost[place - 1] + lost[place];
            (least, dropped) = if area < least { (area, place) } else { (least, dropped) };
        }
        for place in 0..MAX_CORNERS {
            let after = lost.get(place + 1).copied().unwrap_or(0.0);
            lost[place] = if place + 1 == dropped {
                least
            } else if place >= dropped {
                after
            } else {
                lost[place]
            };
        }
        let mut places = 0..;
        self.corners.retain(|_| places.next() != Some(dropped));
    }

    /// Adds a corner, if there is room.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn push(&mut self, point: Vector<D>, id: u32) {
        let _ = self.corners.push(Corner { point, id });
    }

    /// The corners and their ids, in order. Of a large hull's ids these are the low bits; manifolds use all.
    pub fn corners(&self) -> impl ExactSizeIterator<Item = (Vector<D>, u16)> {
        self.corners.iter().map(|corner| (corner.point, corner.id as u16))
    }

    /// Keeps only the most level edge at the corner that is highest along a unit direction.
    #[inline]
    pub(crate) fn keep_top_edge(&mut self, direction: Vector<D>) {
        let Some(&last) = self.corners.last() else { return };
        let (mut from, mut best) = (last, (f32::NEG_INFINITY, 0.0, [last; 2]));
        for &to in &self.corners {
            let (edge, top) = (
                (to.point - from.point).normalized(),
                from.point.dot(direction).larger(to.point.dot(direction)),
            );
            let level = -edge.dot(direction).abs();
            if top > best.0 || (top == best.0 && level > best.1) {
                best = (top, level, [from, to]);
            }
            from = to;
        }
        self.corners.clear();
        best.2.into_iter().for_each(|corner| self.push(corner.point, corner.id));
    }

    /// The unit normal that is nearest to `direction`; `None` without an edge.
    pub(crate) fn normal_toward(&self, direction: Vector<D>) -> Option<Vector<D>> {
        let [first, second, rest @ ..] = &self.corners[..] else { return None };
        let along = (second.point - first.point).normalized();
        let across = rest.get(rest.len() / 2).map_or(Vector::ZERO, |corner| {
            (corner.point - first.point).rejected_from(along).normalized()
        });
        // Rejecting would leave nothing of a direction that lies almost in a polygon's plane.
        let normal = along.resized::<3>().cross(across.resized()).resized();
        Some(match normal == Vector::ZERO {
            true => direction.rejected_from(along).normalized(),
            false => normal * 1f32.copysign(normal.dot(direction)),
        })
    }

    /// Moves each corner, after which the face lies on no round side.
    pub(super) fn move_corners(&mut self, function: impl Fn(Vector<D>) -> Vector<D>) {
        for corner in &mut self.corners {
            corner.point = function(corner.point);
        }
        self.roundness = 0.0;
    }
}

/// Puts a corner into a ring. Unlike the list's own method it cannot panic; a full ring loses its last corner.
pub(super) fn insert<T, const N: usize>(ring: &mut heapless::Vec<T, N>, place: usize, corner: T) {
    let last =
        ring.iter_mut().skip(place).fold(corner, |moved, slot| core::mem::replace(slot, moved));
    let _ = ring.push(last);
}
