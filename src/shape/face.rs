//! The flat part of a shape that a manifold is cut from.

use crate::math::Vector;

/// A convex polygon, an edge or nothing, in a shape's own frame.
///
/// Corners go round the polygon in either sense. In two dimensions a face is an edge.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Face<const D: usize = 3> {
    pub(super) corners: heapless::Vec<Corner<D>, MAX_CORNERS>,
    /// Where the face is an edge along a round side, that side's radius.
    pub(crate) roundness: f32,
}

/// Enough that a round cap loses under 2% of its radius.
pub(super) const MAX_CORNERS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Corner<const D: usize> {
    pub point: Vector<D>,
    pub id: u16,
}

impl<const D: usize> Face<D> {
    /// The face with these corners, of which the first sixteen are kept.
    ///
    /// Each comes with an id that names the same corner of the shape in every call.
    pub fn new(corners: impl IntoIterator<Item = (Vector<D>, u16)>) -> Self {
        let mut face = Self::default();
        for (point, id) in corners {
            if face.corners.push(Corner { point, id }).is_err() {
                break;
            }
        }
        face
    }

    /// The corners and their ids, in order.
    pub fn corners(&self) -> impl ExactSizeIterator<Item = (Vector<D>, u16)> {
        self.corners.iter().map(|corner| (corner.point, corner.id))
    }

    /// The unit normal that is nearest to `direction`; `None` without an edge.
    pub(super) fn normal_toward(&self, direction: Vector<D>) -> Option<Vector<D>> {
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
pub(crate) fn insert<T, const N: usize>(ring: &mut heapless::Vec<T, N>, place: usize, corner: T) {
    let last =
        ring.iter_mut().skip(place).fold(corner, |moved, slot| core::mem::replace(slot, moved));
    let _ = ring.push(last);
}
