//! A polytope inside the difference that grows towards its surface (van den Bergen's EPA, 2001).
//!
//! Faces are planes in SIMD arrays, with no links between them. A new vertex finds the faces that see it in
//! one pass, and their outline from two bit sets a vertex. New faces are appended, and the holes that old
//! ones leave are closed only when the arrays are full.

use super::difference::{Vertex, any_perpendicular, cross, left_of};
use crate::lanes::{Lanes, Mask, Register, f32x8, set_bits};
use crate::math::Vector;

/// Working memory for the depth of one overlapping pair: a polytope of up to `VERTICES` corners.
///
/// `VERTICES` is a multiple of 8 from 16 to 64, and each takes 84 bytes. Flat-sided shapes rarely need more
/// than 16. When they run out, the search goes on without its proof, and the contact is not `converged`.
#[derive(Clone, Debug)]
#[repr(C, align(16))]
pub struct Scratch<const VERTICES: usize = 64> {
    /// Each face's unit normal (x, y, z) and its distance from the origin, which is infinite for a hole.
    /// A closed surface has fewer than twice as many faces as vertices.
    planes: [[[f32; VERTICES]; 2]; 4],
    points: [[f32; 4]; VERTICES],
    /// While a vertex is added: the ends of the removed faces' edges that leave, and that reach, each vertex.
    edges: [[u64; 2]; VERTICES],
    /// Each face's vertices, anticlockwise from outside. In two dimensions the second is repeated.
    corners: [[[u8; 4]; VERTICES]; 2],
    on_a: [[f32; 3]; VERTICES],
    vertex_count: usize,
    face_count: usize,
}

/// A face's outward unit normal, and its distance from the origin.
#[derive(Clone, Copy)]
pub(super) struct Plane<const D: usize> {
    pub normal: Vector<D>,
    pub distance: f32,
}

const DISTANCE: usize = 3;
/// New faces are written this many at a time at most, at any width, so this many places must be free.
const WRITE_AHEAD: usize = 8;

impl<const VERTICES: usize> Default for Scratch<VERTICES> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const VERTICES: usize> Scratch<VERTICES> {
    /// Fresh memory. Nothing is kept in it from one query to the next.
    pub const fn new() -> Self {
        const {
            assert!(
                VERTICES % 8 == 0 && 16 <= VERTICES && VERTICES <= 64,
                "VERTICES is a multiple of 8 from 16 to 64"
            )
        };
        Self {
            planes: [[[0.0; VERTICES]; 2]; 4],
            points: [[0.0; 4]; VERTICES],
            edges: [[0; 2]; VERTICES],
            corners: [[[0; 4]; VERTICES]; 2],
            on_a: [[0.0; 3]; VERTICES],
            vertex_count: 0,
            face_count: 0,
        }
    }

    /// Starts from one to `D + 1` vertices; a full simplex in space has its first three anticlockwise
    /// as the last sees them. `hint` is the direction to try from a single one.
    #[inline(always)]
    pub(super) fn start<const D: usize>(
        &mut self,
        vertices: &[Vertex<D>],
        hint: Vector<D>,
    ) -> Option<Plane<D>> {
        (self.vertex_count, self.face_count) = (0, 0);
        self.planes[DISTANCE] = [[f32::INFINITY; VERTICES]; 2];
        for vertex in vertices {
            self.push(vertex)?;
        }
        if self.vertex_count == 1 {
            return Some(Plane { normal: hint, distance: 0.0 });
        }
        self.close()
    }

    /// Gives the first vertices their faces. Too few have none: a direction away from them comes next.
    fn close<const D: usize>(&mut self) -> Option<Plane<D>> {
        let along: Vector<D> = self.point(1) - self.point(0);
        let faces: &[[u8; 4]] = match (D, self.vertex_count) {
            (2, 2) => &[[0, 1, 1, 0], [1, 0, 0, 0]],
            (2, _) if left_of(along).dot(self.point(2) - self.point(0)) > 0.0 => {
                &[[0, 1, 1, 0], [1, 2, 2, 0], [2, 0, 0, 0]]
            }
            (2, _) => &[[1, 0, 0, 0], [2, 1, 1, 0], [0, 2, 2, 0]],
            (_, 2) => {
                return Some(Plane {
                    normal: any_perpendicular(along).normalized(),
                    distance: 0.0,
                });
            }
            (_, 3) => &[[0, 1, 2, 0], [0, 2, 1, 0]],
            _ => &[[3, 0, 1, 0], [3, 1, 2, 0], [3, 2, 0, 0], [0, 2, 1, 0]],
        };
        for (place, face) in self.corners[0].iter_mut().zip(faces) {
            *place = *face;
        }
        self.append_planes::<D>(faces.len());
        self.nearest()
    }

    /// Adds a vertex beyond the nearest face, and returns the face that is then nearest; or nothing,
    /// when the capacity is used up or rounding has tangled the surface. `noise` is the planes' rounding.
    #[inline(never)]
    pub(super) fn add<const D: usize>(
        &mut self,
        vertex: &Vertex<D>,
        noise: f32,
    ) -> Option<Plane<D>> {
        let new = self.push(vertex)?;
        if self.vertex_count <= D {
            return self.close();
        }
        // A horizon rarely has more than eight edges, and eight more places are written ahead.
        if self.face_count + 2 * WRITE_AHEAD > 2 * VERTICES {
            self.close_holes();
        }

        let mut seen = 0u128;
        for start in (0..self.face_count.min(2 * VERTICES)).step_by(Register::WIDTH) {
            let normal = Vector::<D, Register>::from_fn(|axis| self.load(axis, start));
            let sees = (normal.dot(Vector::splat(vertex.point)) - Register::splat(noise))
                .greater(self.load(DISTANCE, start));
            seen |= u128::from(sees.bitmask()) << start;
        }

        let mut touched = 0u64;
        for face in faces_in(seen) {
            let corners = self.corners_of(face);
            for place in 0..D {
                let (from, to, before) =
                    (corners[place], corners[(place + 1) % D], corners[(place + D - 1) % D]);
                touched |= 1 << from;
                // In the plane, a vertex is on the horizon if only one of its two edges is removed.
                let [leaving, reaching] = &mut self.edges[from];
                *leaving |= if D == 3 { 1 << to } else { u64::from(place == 1) };
                *reaching |= if D == 3 { 1 << before } else { u64::from(place == 0) };
            }
        }

        let (mut count, mut pinched) = (0, false);
        for from in set_bits(touched) {
            let [leaving, reaching] = core::mem::take(&mut self.edges[from % VERTICES]);
            let (from, horizon) =
                (from as u8, if D == 3 { leaving & !reaching } else { leaving ^ reaching });
            pinched |= horizon & horizon.wrapping_sub(1) != 0;
            let face = match (D, leaving) {
                (3, _) => [new, from, horizon.trailing_zeros() as u8, 0],
                (_, 0) => [from, new, new, 0],
                _ => [new, from, from, 0],
            };
            if let Some(place) = self.corners.as_flattened_mut().get_mut(self.face_count + count) {
                *place = face;
            }
            count += usize::from(horizon != 0);
        }
        if pinched
            || count < D
            || self.face_count + count.next_multiple_of(WRITE_AHEAD) > 2 * VERTICES
        {
            return None;
        }
        for face in faces_in(seen) {
            self.planes[DISTANCE].as_flattened_mut()[face % (2 * VERTICES)] = f32::INFINITY;
        }
        self.append_planes::<D>(count);
        self.nearest()
    }

    /// Finds the planes of the `count` faces whose corners follow the last face's.
    #[inline(always)]
    fn append_planes<const D: usize>(&mut self, count: usize) {
        // A horizon has about five edges, so sixteen lanes would gain nothing.
        if Register::WIDTH > WRITE_AHEAD {
            self.append_planes_in::<D, f32x8>(count);
        } else {
            self.append_planes_in::<D, Register>(count);
        }
    }

    #[inline(always)]
    fn append_planes_in<const D: usize, R: Lanes>(&mut self, count: usize) {
        let end = self.face_count + count;
        for start in (self.face_count..end).step_by(R::WIDTH) {
            let Some(faces) = self.corners.as_flattened().get(start..start + R::WIDTH) else {
                break;
            };
            let corner = |place: usize| {
                Vector::<D, R>::from_rows(
                    #[inline(always)]
                    |lane| self.points[usize::from(faces[lane][place]) % VERTICES],
                )
                .0
            };
            let (first, second) = (corner(0), corner(1));
            let along = second - first;
            let normal = if D == 2 {
                -left_of(along)
            } else {
                // Made perpendicular first: a plain cross product tilts a sliver's plane along its length.
                let other = corner(2) - first;
                cross(along, other * along.dot(along) - along * along.dot(other))
            };
            let length = normal.length();
            let share = R::ONE / length;
            let is_face = length.greater(R::splat(1e-18))
                & R::from_fn(|lane| lane as f32).less(R::splat((end - start) as u8 as f32));
            let distance = R::select(is_face, normal.dot(first) * share, R::splat(f32::INFINITY));
            for (plane, values) in self.planes.iter_mut().zip((normal * share).padded(distance)) {
                if let Some(places) = plane.as_flattened_mut().get_mut(start..start + R::WIDTH) {
                    places.copy_from_slice(values.as_slice());
                }
            }
        }
        self.face_count = end;
    }

    /// The face nearest the origin; the first of equals.
    #[inline(always)]
    fn nearest<const D: usize>(&self) -> Option<Plane<D>> {
        let blocks = (0..self.face_count.min(2 * VERTICES)).step_by(Register::WIDTH);
        let least = blocks.clone().fold(Register::splat(f32::INFINITY), |least, start| {
            self.load(DISTANCE, start).lesser(least)
        });
        let least = -(-least).greatest();
        let face =
            self.faces_where(|distance| distance.equals(Register::splat(least))).trailing_zeros();
        (least < f32::INFINITY).then(|| self.plane(face as usize))
    }

    #[inline(always)]
    fn faces_where(&self, test: impl Fn(Register) -> <Register as Lanes>::Mask) -> u128 {
        let blocks = (0..self.face_count.min(2 * VERTICES)).step_by(Register::WIDTH);
        blocks.fold(0, |faces, start| {
            faces | u128::from(test(self.load(DISTANCE, start)).bitmask()) << start
        })
    }

    /// The planes of the faces nearer than `limit`.
    pub(super) fn planes_within<const D: usize>(
        &self,
        limit: f32,
    ) -> impl Iterator<Item = Plane<D>> {
        faces_in(self.faces_where(|distance| distance.less(Register::splat(limit))))
            .map(|face| self.plane(face))
    }

    /// The point of the polytope's surface within `slack` of `plane`'s foot, if a face has one.
    /// A flat side is several faces, and the foot may lie in any of them.
    #[inline(never)]
    pub(super) fn foot<const D: usize>(&self, plane: Plane<D>, slack: f32) -> Option<Vertex<D>> {
        let target = plane.normal * plane.distance;
        let on = |corners: [usize; 3]| {
            let vertex = |index: usize| Vertex {
                point: self.point(index),
                on_a: Vector(self.on_a[index % VERTICES]).resized(),
            };
            let blend = Vertex::blend(
                &[vertex(corners[0]), vertex(corners[1]), vertex(corners[2])],
                target,
            );
            ((blend.point - target).max_norm() <= slack).then_some(blend)
        };
        if self.face_count == 0 {
            return on([0, self.vertex_count.saturating_sub(1), 0]);
        }
        let tied = self.faces_where(|distance| distance.equals(Register::splat(plane.distance)));
        let close =
            self.faces_where(|distance| distance.at_most(Register::splat(plane.distance + slack)));
        faces_in(tied).chain(faces_in(close & !tied)).find_map(|face| on(self.corners_of(face)))
    }

    #[cold]
    fn close_holes(&mut self) {
        let mut kept = 0;
        for face in
            faces_in(self.faces_where(|distance| distance.less(Register::splat(f32::INFINITY))))
        {
            let (from, to) = (face % (2 * VERTICES), kept % (2 * VERTICES));
            for plane in &mut self.planes {
                plane.as_flattened_mut()[to] = plane.as_flattened()[from];
            }
            self.corners.as_flattened_mut()[to] = self.corners.as_flattened()[from];
            kept += 1;
        }
        self.planes[DISTANCE]
            .as_flattened_mut()
            .iter_mut()
            .skip(kept)
            .for_each(|distance| *distance = f32::INFINITY);
        self.face_count = kept;
    }

    #[inline(always)]
    fn push<const D: usize>(&mut self, vertex: &Vertex<D>) -> Option<u8> {
        let index = self.vertex_count;
        *self.points.get_mut(index)? = vertex.point.padded(0.0);
        *self.on_a.get_mut(index)? = vertex.on_a.resized().0;
        self.vertex_count += 1;
        Some(index as u8)
    }

    #[inline(always)]
    fn point<const D: usize>(&self, index: usize) -> Vector<D> {
        Vector(self.points[index % VERTICES]).resized()
    }

    #[inline(always)]
    fn corners_of(&self, face: usize) -> [usize; 3] {
        let [a, b, c, _] = self.corners.as_flattened()[face % (2 * VERTICES)];
        [usize::from(a) % VERTICES, usize::from(b) % VERTICES, usize::from(c) % VERTICES]
    }

    #[inline(always)]
    fn plane<const D: usize>(&self, face: usize) -> Plane<D> {
        let value = |row: usize| self.planes[row].as_flattened()[face % (2 * VERTICES)];
        Plane { normal: Vector::from_fn(value), distance: value(DISTANCE) }
    }

    #[inline(always)]
    fn load(&self, row: usize, start: usize) -> Register {
        let blocks = self.planes[row].as_flattened().as_chunks::<{ Register::WIDTH }>().0;
        let block = &blocks[start / Register::WIDTH % (2 * VERTICES / Register::WIDTH)];
        Register::from_fn(|lane| block[lane])
    }
}

#[inline(always)]
fn faces_in(mut faces: u128) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let lowest = (faces != 0).then_some(faces.trailing_zeros() as usize);
        faces &= faces.wrapping_sub(1);
        lowest
    })
}
