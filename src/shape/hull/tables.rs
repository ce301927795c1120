//! What a prepared hull keeps after its corners, and the two searches that use it.
//!
//! ```text
//! fields        see the constants below
//! link starts   one for each corner and one more
//! links         round each corner, anticlockwise from outside: a neighbour, and the triangle on the left of the way there
//! starts        a corner for each cell of a cube map of directions, where the hull is large enough to be climbed
//! faces         a unit normal, the thickness, and the ring's start and end
//! triangles     a unit normal, and the face that it is part of
//! rings         each face's corners, anticlockwise from outside; a flag marks those that a manifold uses
//! ```
//!
//! All places are counted in words from the first field.

use core::hint::select_unpredictable;

use super::search::farthest_index;
use crate::lanes::Lanes;
use crate::math::Vector;
use crate::shape::Face;

/// The fields: the [`Grid`]'s scale, the cube map's cells along a side or zero, and three places.
pub(super) const SCALE: usize = 0;
pub(super) const RESOLUTION: usize = 1;
pub(super) const STARTS: usize = 2;
pub(super) const FACES: usize = 3;
pub(super) const TRIANGLES: usize = 4;
pub(super) const LINK_STARTS: usize = 5;

pub(super) const FACE_WORDS: usize = 6;
pub(super) const TRIANGLE_WORDS: usize = 4;
/// The place of a ring's start in a face's words.
pub(super) const RING: usize = 4;
/// A link has its triangle, and a ring's corner its flag, above this many bits.
pub(super) const CORNER_BITS: u32 = 16;

/// A scan is as fast as a climb at about 250 corners with SSE2, and at 900 with AVX-512.
pub(super) const MOST_SCANNED: usize = 512;

/// Takes points to whole numbers under 2²⁹, in which the hull is exactly convex and every sign is exact.
#[derive(Clone, Copy)]
pub(super) struct Grid(pub f32);

impl Grid {
    /// For points whose coordinates are at most `reach`.
    #[inline(always)]
    pub fn new(reach: f32) -> Self {
        Self(reach.larger(1e-28).inverse_binade() * (1 << 27) as f32)
    }

    #[inline(always)]
    pub fn of<const D: usize>(self, point: Vector<D>) -> [i32; 3] {
        let Vector([x, y, z]) = (point * self.0).resized();
        [x as i32, y as i32, z as i32]
    }
}

/// The corner in a link or a ring.
#[inline(always)]
pub(super) fn corner_of(word: u32) -> usize {
    usize::from(word as u16)
}

#[derive(Clone, Copy)]
pub(super) struct Tables<'a, const D: usize> {
    pub corners: &'a [[f32; D]],
    pub words: &'a [u32],
}

impl<'a, const D: usize> Tables<'a, D> {
    #[inline(always)]
    pub fn word(&self, place: usize) -> usize {
        self.words.get(place).map_or(0, |&word| word as usize)
    }

    #[inline(always)]
    pub fn corner(&self, index: usize) -> Vector<D> {
        Vector(self.corners.get(index).copied().unwrap_or([0.0; D]))
    }

    /// The words between the places that two neighbouring words name.
    #[inline(always)]
    fn between(&self, place: usize) -> &'a [u32] {
        self.words.get(self.word(place)..self.word(place.wrapping_add(1))).unwrap_or_default()
    }

    #[inline(always)]
    pub fn links(&self, corner: usize) -> &'a [u32] {
        self.between(LINK_STARTS + corner)
    }

    /// The vector at a place, and the word after it.
    #[inline(always)]
    fn row(&self, place: usize) -> (Vector<D>, u32) {
        let [x, y, z, last] =
            self.words.get(place..).and_then(<[u32]>::first_chunk).copied().unwrap_or([0; 4]);
        (Vector([f32::from_bits(x), f32::from_bits(y), f32::from_bits(z)]).resized(), last)
    }

    /// The normal of a link's triangle, and its face.
    #[inline(always)]
    pub fn left_of(&self, link: u32) -> (Vector<D>, usize) {
        let (normal, face) = self.row(
            self.word(TRIANGLES).wrapping_add((link >> CORNER_BITS) as usize * TRIANGLE_WORDS),
        );
        (normal, usize::from(face as u16))
    }

    pub fn face_count(&self) -> usize {
        self.word(TRIANGLES).saturating_sub(self.word(FACES)).min(self.words.len()) / FACE_WORDS
    }

    /// A face's normal and its thickness.
    #[inline(always)]
    pub fn plane(&self, face: usize) -> (Vector<D>, f32) {
        let (normal, thickness) = self.row(self.word(FACES).wrapping_add(face * FACE_WORDS));
        (normal, f32::from_bits(thickness))
    }

    #[inline(always)]
    pub fn ring(&self, face: usize) -> &'a [u32] {
        self.between(self.word(FACES).wrapping_add(face * FACE_WORDS + RING))
    }

    /// The index of a corner that is farthest along a direction.
    #[inline(never)]
    pub fn farthest(&self, direction: Vector<D>) -> usize {
        let resolution = self.word(RESOLUTION);
        if resolution == 0 {
            return farthest_index(self.corners, direction);
        }
        let axis = direction.longest_axis() % D;
        let mut cell = 2 * axis + usize::from(direction[axis] < 0.0);
        for step in 1..D {
            let across = (0.5 + 0.5 * direction[(axis + step) % D] / direction[axis].abs())
                * resolution as f32;
            cell = cell
                .wrapping_mul(resolution)
                .wrapping_add((across as i32 as usize).min(resolution - 1));
        }
        self.climb(self.word(self.word(STARTS).wrapping_add(cell)), direction)
    }

    /// Goes from a corner to its highest neighbour until none is higher. In floats, a short or nearly level edge
    /// could end the climb far from the top; on the grid it cannot.
    #[inline(always)]
    pub fn climb(&self, mut corner: usize, direction: Vector<D>) -> usize {
        let (grid, [u, v, w]) = (
            Grid(f32::from_bits(self.word(SCALE) as u32)),
            Grid::new(direction.max_norm()).of(direction),
        );
        let height = |corner: usize| {
            let [x, y, z] = grid.of(self.corner(corner));
            (i64::from(x) * i64::from(u))
                .wrapping_add(i64::from(y) * i64::from(v))
                .wrapping_add(i64::from(z) * i64::from(w))
        };
        let mut top = i64::MIN;
        loop {
            let from = corner;
            for other in
                core::iter::once(from).chain(self.links(from).iter().map(|&link| corner_of(link)))
            {
                let own = height(other);
                (top, corner) = if own > top { (own, other) } else { (top, corner) };
            }
            if corner == from {
                return corner;
            }
        }
    }

    /// The face of the triangle at the farthest corner that best faces a direction, if it is at most so thick.
    #[inline(always)]
    pub fn face(&self, direction: Vector<D>, flatness: f32) -> Option<Face<D>> {
        let (mut best, mut least) = (0, f32::INFINITY);
        for &link in self.links(self.farthest(direction)) {
            // Unlike a cosine, this tells small angles apart.
            let (normal, face) = self.left_of(link);
            let miss = (normal - direction).dot(normal - direction);
            (best, least) = (select_unpredictable(miss < least, face, best), miss.lesser(least));
        }
        if !(least < f32::INFINITY && self.plane(best).1 <= flatness) {
            return None;
        }
        let mut face = Face::default();
        for &word in self.ring(best).iter().filter(|&&word| word >> CORNER_BITS != 0) {
            face.push(self.corner(corner_of(word)), corner_of(word) as u32);
        }
        Some(face)
    }
}
