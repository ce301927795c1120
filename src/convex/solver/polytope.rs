//! A polytope inside the difference that grows towards its surface (van den Bergen's EPA, 2001).
//!
//! Faces are planes in SIMD arrays, with no links between them. A new vertex finds the faces that see it in
//! one pass, and their outline from a bit set for each vertex. New faces are appended, and the holes that old
//! ones leave are closed only when the arrays are full.

use core::mem::take;

use super::difference::{Vertex, any_perpendicular, cross, left_of};
use crate::lanes::{Lanes, Mask, Register, set_bits};
use crate::math::Vector;

/// The size of the polytope where the caller chooses none.
pub(crate) const DEFAULT_VERTICES: usize = 64;

/// Working memory for the depth of one overlapping pair: a polytope of up to `VERTICES` corners.
///
/// `VERTICES` is a multiple of 8 from 8 to 64, and each takes 77 bytes. Flat-sided shapes rarely need more
/// than 16. When they run out, the search goes on without its proof, and the contact is not `converged`.
#[derive(Clone, Debug)]
#[repr(C, align(16))]
pub struct Scratch<const VERTICES: usize = DEFAULT_VERTICES> {
    /// Each face's unit normal (x, y, z) and its distance from the origin, which is infinite for a hole.
    /// A closed surface has fewer than twice as many faces as vertices.
    planes: [[[f32; VERTICES]; 2]; 4],
    points: [[f32; 4]; VERTICES],
    /// While a vertex is added: for each vertex, its neighbours along the horizon. Inner edges cancel.
    neighbours: [u64; VERTICES],
    /// With them: the index of the next neighbour less that of the one before, which tells the two apart.
    order: [i8; VERTICES],
    /// Each face's vertices, anticlockwise from outside. In two dimensions the second is repeated.
    corners: [[[u8; 4]; VERTICES]; 2],
    on_a: [[f32; 3]; VERTICES],
    vertex_count: usize,
    face_count: usize,
    /// While a vertex is added: the faces that see it, and how many replace them.
    seen: u128,
    new_faces: usize,
}

/// A face's outward unit normal, and its distance from the origin.
#[derive(Clone, Copy)]
pub(crate) struct FacePlane<const D: usize> {
    pub normal: Vector<D>,
    pub distance: f32,
}

const DISTANCE: usize = 3;
/// Few horizons have more edges than this.
const LONG_HORIZON: usize = 12;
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
                VERTICES.is_multiple_of(8) && 8 <= VERTICES && VERTICES <= 64,
                "VERTICES is a multiple of 8 from 8 to 64"
            )
        };
        const {
            Self {
                planes: [[[0.0; VERTICES]; 2]; 4],
                points: [[0.0; 4]; VERTICES],
                neighbours: [0; VERTICES],
                order: [0; VERTICES],
                corners: [[[0; 4]; VERTICES]; 2],
                on_a: [[0.0; 3]; VERTICES],
                vertex_count: 0,
                face_count: 0,
                seen: 0,
                new_faces: 0,
            }
        }
    }

    /// Empties the polytope. One to `D + 1` vertices are pushed next; a full simplex in space has its first
    /// three anticlockwise as the last sees them.
    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        (self.vertex_count, self.face_count) = (0, 0);
        self.planes[DISTANCE].as_flattened_mut().fill(f32::INFINITY);
    }

    /// The first vertices' faces. Too few vertices have none.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn first_faces<const D: usize>(&mut self) {
        let along: Vector<D> = self.point(1) - self.point(0);
        let (faces, count) = match (D, self.vertex_count) {
            (2, 2) => ([[0, 1, 1, 0], [1, 0, 0, 0], [0; 4], [0; 4]], 2),
            (2, 3) if left_of(along).dot(self.point(2) - self.point(0)) > 0.0 => {
                ([[0, 1, 1, 0], [1, 2, 2, 0], [2, 0, 0, 0], [0; 4]], 3)
            }
            (2, 3) => ([[1, 0, 0, 0], [2, 1, 1, 0], [0, 2, 2, 0], [0; 4]], 3),
            (3, 3) => ([[0, 1, 2, 0], [0, 2, 1, 0], [0; 4], [0; 4]], 2),
            (3, 4) => ([[3, 0, 1, 0], [3, 1, 2, 0], [3, 2, 0, 0], [0, 2, 1, 0]], 4),
            _ => ([[0; 4]; 4], 0),
        };
        self.corners[0][..4].copy_from_slice(&faces);
        self.new_faces = count;
    }

    /// Finds the faces that see the newest vertex by more than `noise`, the planes' rounding.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn look<const D: usize, R: Lanes>(&mut self, noise: f32) {
        if self.face_count + LONG_HORIZON > 2 * VERTICES {
            self.close_holes();
        }
        let newest = Vector::splat(self.point(self.vertex_count.wrapping_sub(1)));
        self.seen = self.faces_where::<R>(inline!(|block, distance| {
            let normal = Vector::<D, R>::from_fn(inline!(|axis| self.load::<R>(axis, block)));
            normal.dot(newest).greater(distance + R::splat(noise))
        }));
    }

    /// Replaces those faces by a fan from the newest vertex to their outline, still without planes.
    /// Fails, and changes no face, if the capacity is used up or rounding has tangled the surface.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn cut<const D: usize>(&mut self) -> bool {
        if self.face_count == 0 {
            self.first_faces::<D>();
            return true;
        }
        let (new, seen) = (self.vertex_count.wrapping_sub(1) as u8, self.seen);
        let mut touched = 0u64;
        for face in faces_in(seen) {
            let corners = self.corners_of(face);
            for place in 0..D {
                let (from, to, before) = (
                    corners[place] % VERTICES,
                    corners[(place + 1) % D],
                    corners[(place + D - 1) % D],
                );
                touched |= 1 << from;
                // In the plane a vertex has one neighbour on the horizon, the new vertex, so one bit will do.
                self.neighbours[from] ^= if D == 3 { 1 << to | 1 << before } else { 1 };
                let step = if D == 3 { to as i8 - before as i8 } else { 2 * place as i8 - 1 };
                self.order[from] = self.order[from].wrapping_add(step);
            }
        }

        let (mut count, mut pinched) = (0, false);
        for from in set_bits(touched) {
            let (horizon, order) = (
                take(&mut self.neighbours[from % VERTICES]),
                take(&mut self.order[from % VERTICES]),
            );
            let without_lowest = horizon & horizon.wrapping_sub(1);
            pinched |= without_lowest & without_lowest.wrapping_sub(1) != 0;
            let (from, lowest) = (from as u8, horizon.trailing_zeros() as u8);
            let face = match (D, order < 0) {
                (3, _) => [new, from, lowest.wrapping_add(order.max(0) as u8), 0],
                (_, true) => [from, new, new, 0],
                _ => [new, from, from, 0],
            };
            if let Some(place) = self.corners.as_flattened_mut().get_mut(self.face_count + count) {
                *place = face;
            }
            count += usize::from(horizon != 0);
        }
        if pinched || count < D || self.face_count + count > 2 * VERTICES {
            return false;
        }
        for face in faces_in(seen) {
            self.planes[DISTANCE].as_flattened_mut()[face % (2 * VERTICES)] = f32::INFINITY;
        }
        self.new_faces = count;
        true
    }

    /// Finds the new faces' planes.
    #[inline(always)]
    pub(crate) fn append_planes<const D: usize, R: Lanes>(&mut self) {
        // A horizon has about five edges, so sixteen lanes would gain nothing.
        self.append_planes_in::<D, R::Eight>(self.new_faces);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn append_planes_in<const D: usize, R: Lanes>(&mut self, count: usize) {
        let end = self.face_count + count;
        for start in (self.face_count..end).step_by(R::WIDTH) {
            // Copied one face at a time: a vector load of corners that were just stored as bytes would stall.
            let mut rows = [[[0.0; 4]; 3]; 8];
            let faces = self.corners.as_flattened().get(start..end).unwrap_or_default();
            for (lane, rows) in rows[..R::WIDTH].iter_mut().enumerate() {
                let Some(face) = faces.get(lane) else { break };
                let row = |place: usize| self.points[usize::from(face[place]) % VERTICES];
                *rows = [row(0), row(1), row(2)];
            }
            let corner = helper!(|place: usize| {
                Vector::<D, R>::from_rows(inline!(|lane| rows[lane % 8][place])).0
            });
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
            // Spare lanes have no area either, and become holes.
            let is_face = length.greater(R::splat(1e-18));
            let distance = R::select(is_face, normal.dot(first) * share, R::splat(f32::INFINITY));
            for (plane, values) in self.planes.iter_mut().zip((normal * share).padded(distance)) {
                let places = plane.as_flattened_mut().get_mut(start..).unwrap_or_default();
                match places.get_mut(..R::WIDTH) {
                    Some(block) => block.copy_from_slice(values.as_slice()),
                    None => places
                        .iter_mut()
                        .zip(values.as_slice())
                        .for_each(|(place, value)| *place = *value),
                }
            }
        }
        self.face_count = end;
    }

    /// The face nearest the origin; the first of equals. Before there are faces, a direction that leads
    /// away from the vertices, which is `hint` from a single one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn nearest<const D: usize, R: Lanes>(
        &self,
        hint: Vector<D>,
    ) -> Option<FacePlane<D>> {
        if self.vertex_count < D {
            let along = self.point(1) - self.point(0);
            let normal =
                if self.vertex_count == 1 { hint } else { any_perpendicular(along).normalized() };
            return Some(FacePlane { normal, distance: 0.0 });
        }
        let mut most = R::splat(f32::NEG_INFINITY);
        for block in 0..self.blocks::<R>() {
            most = (-self.load::<R>(DISTANCE, block)).larger(most);
        }
        let most = most.greatest();
        let face = self
            .faces_where::<R>(inline!(|_, distance| (-distance).equals(R::splat(most))))
            .trailing_zeros();
        (most > f32::NEG_INFINITY).then(|| self.plane(face as usize))
    }

    /// The faces that pass a test, which gets a block's index and its distances.
    #[inline(always)]
    fn faces_where<R: Lanes>(&self, test: impl Fn(usize, R) -> R::Mask) -> u128 {
        // Without SIMD, bits are gathered in a word first: a shift of all 128 takes longer than a test.
        let at_once = if R::WIDTH == 1 { 16 } else { 1 };
        let mut faces = 0;
        for word in (0..self.blocks::<R>().div_ceil(at_once)).rev() {
            let blocks = word * at_once..self.blocks::<R>().min((word + 1) * at_once);
            let mut passed = 0;
            for block in blocks.rev() {
                passed = passed << 1 | test(block, self.load::<R>(DISTANCE, block)).bitmask();
            }
            faces = faces << (at_once * R::WIDTH) | u128::from(passed);
        }
        faces
    }

    #[inline(always)]
    fn blocks<R: Lanes>(&self) -> usize {
        self.face_count.min(2 * VERTICES).div_ceil(R::WIDTH)
    }

    /// The planes of the faces nearer than `limit`.
    pub(crate) fn planes_within<const D: usize>(
        &self,
        limit: f32,
    ) -> impl Iterator<Item = FacePlane<D>> {
        faces_in(self.faces_where::<Register>(|_, distance| distance.less(Register::splat(limit))))
            .map(|face| self.plane(face))
    }

    /// The point of the polytope's surface within `slack` of `plane`'s foot, if a face has one.
    /// A flat side is several faces, and the foot may lie in any of them.
    #[inline(never)]
    pub(crate) fn foot<const D: usize>(
        &self,
        plane: FacePlane<D>,
        slack: f32,
    ) -> Option<Vertex<D>> {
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
        let tied = self.faces_where::<Register>(|_, distance| {
            distance.equals(Register::splat(plane.distance))
        });
        let close = self.faces_where::<Register>(|_, distance| {
            distance.at_most(Register::splat(plane.distance + slack))
        });
        faces_in(tied).chain(faces_in(close & !tied)).find_map(|face| on(self.corners_of(face)))
    }

    #[cold]
    fn close_holes(&mut self) {
        let mut kept = 0;
        for face in
            faces_in(self.faces_where::<Register>(|_, distance| {
                distance.less(Register::splat(f32::INFINITY))
            }))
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

    /// Stores a vertex for the next round to join in; false if the capacity is used up.
    #[inline(always)]
    pub(crate) fn push<const D: usize>(&mut self, vertex: &Vertex<D>) -> bool {
        let (Some(point), Some(on_a)) =
            (self.points.get_mut(self.vertex_count), self.on_a.get_mut(self.vertex_count))
        else {
            return false;
        };
        (*point, *on_a) = (vertex.point.padded(0.0), vertex.on_a.resized().0);
        self.vertex_count += 1;
        true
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
    fn plane<const D: usize>(&self, face: usize) -> FacePlane<D> {
        let value = |row: usize| self.planes[row].as_flattened()[face % (2 * VERTICES)];
        FacePlane { normal: Vector::from_fn(value), distance: value(DISTANCE) }
    }

    #[inline(always)]
    fn load<R: Lanes>(&self, row: usize, block: usize) -> R {
        let start = block % (2 * VERTICES / R::WIDTH) * R::WIDTH;
        let mut lanes = R::ZERO;
        lanes.as_mut_slice().copy_from_slice(&self.planes[row].as_flattened()[start..][..R::WIDTH]);
        lanes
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
