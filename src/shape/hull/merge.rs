//! Joins a hull's triangles into faces, by the rule that [`find`](super::face::find) applies to a list of points.
//!
//! A face grows from its largest triangle over all that lie within some thickness of that one's plane. It is kept if it is a
//! convex polygon and stands clear of the surface around it. Otherwise a smaller thickness is tried.

use super::face::{CLEARANCE, FLATNESS, THINNING, least_thickness};
use super::quickhull::{APEX, MARK, NEXT, NONE, OUTSIDE, Span, Surface, after};
use crate::lanes::Lanes;
use crate::math::Vector;
use crate::shape::Outline;

/// After the build, a triangle's face; and in the face's first triangle its thickness, where the others have [`NONE`].
const FACE: usize = MARK;
const THICKNESS: usize = OUTSIDE;

/// How thick a face may be, as a share of its own width. A small patch of a curved surface is no face.
const MOST_BEND: f32 = 0.01;

/// A triangle that leans from a face by more than this sine is another face. Slivers along a rough rim lean far.
const STEEP: f32 = 0.25;

impl<const D: usize> Surface<'_, D> {
    /// The triangle on the left of a half edge. In the plane the faces are the pyramid's sides, so those stand in for its base.
    pub fn triangle_at(&self, edge: u32) -> u32 {
        (if self.get(edge / 4, FACE) == NONE { self.twin(edge) } else { edge }) / 4
    }

    pub fn face_at(&self, edge: u32) -> u32 {
        self.get(self.triangle_at(edge), FACE)
    }

    /// The face that a triangle is the first of, and its thickness.
    pub fn face_from(&self, triangle: u32) -> Option<(u32, f32)> {
        let thickness = self.get(triangle, THICKNESS);
        (self.is_in_use(triangle) && thickness != NONE)
            .then(|| (self.get(triangle, FACE), f32::from_bits(thickness)))
    }

    /// Gives each triangle its face, and returns how many there are.
    pub fn merge(&mut self, outline: &Outline<D>) -> usize {
        for triangle in 0..self.used {
            self.set(triangle, FACE, NONE);
            self.set(triangle, THICKNESS, NONE);
        }
        if self.span != Span::Space {
            return self.merge_flat();
        }
        let mut count = 0;
        // Large triangles first, since their planes are the steadiest. A product of two sides has at most 62 bits.
        for bits in (0..64).step_by(2).rev() {
            for seed in 0..self.used {
                if self.is_in_use(seed)
                    && self.get(seed, FACE) == NONE
                    && self.plane(seed).1.iter().any(|part| part.abs() >> bits != 0)
                {
                    self.grow_face(seed, count, outline);
                    count += 1;
                }
            }
        }
        count as usize
    }

    /// In space the pyramid's base is one face and its sides together the other.
    fn merge_flat(&mut self) -> usize {
        let (mut count, mut faces) = (0, [NONE; 2]);
        for triangle in 0..self.used {
            let is_side = (0..3).any(|place| self.get(triangle, place) == APEX);
            if self.is_in_use(triangle) && (D == 3 || is_side) {
                let face = &mut faces[usize::from(is_side)];
                if D == 2 || *face == NONE {
                    (*face, count) = (count, count + 1);
                    self.set(triangle, THICKNESS, 0);
                }
                self.set(triangle, FACE, *face);
            }
        }
        count as usize
    }

    fn grow_face(&mut self, seed: u32, face: u32, outline: &Outline<D>) {
        let (mut thickness, least) = (FLATNESS * outline.size(), least_thickness(outline));
        // Below the rounding of the points, the triangle stays alone.
        while thickness > 0.5 * f32::EPSILON * outline.reach() {
            if self.flood(seed, face, thickness, least) && self.is_polygon(seed, thickness, least) {
                return;
            }
            let mut triangle = seed;
            while triangle != NONE {
                self.set(triangle, FACE, NONE);
                triangle = self.get(triangle, NEXT);
            }
            thickness *= THINNING;
        }
        self.set(seed, FACE, face);
        self.set(seed, THICKNESS, 0);
    }

    pub fn unit_normal(&self, triangle: u32) -> Vector<D> {
        Vector(self.plane(triangle).1.map(|part| part as f32)).normalized().resized()
    }

    /// Lists the triangles within a thickness of the seed's plane after the seed, and gives them its face. Tells whether
    /// they stand clear, as all do at the `least` thickness.
    fn flood(&mut self, seed: u32, face: u32, thickness: f32, least: f32) -> bool {
        let (normal, origin) = (self.unit_normal(seed), self.point(self.get(seed, 0)));
        let (mut triangle, mut last, mut deepest) = (seed, seed, 0f32);
        self.set(seed, FACE, face);
        self.set(seed, NEXT, NONE);
        while triangle != NONE {
            for twin in [0, 1, 2].map(|place| self.twin(4 * triangle + place)) {
                let beyond = twin / 4;
                if self.get(beyond, FACE) != NONE {
                    continue;
                }
                let depth = (origin - self.point(self.start(after(after(twin))))).dot(normal);
                let facing = self.unit_normal(beyond).dot(normal);
                let is_level =
                    facing > 0.0 && (depth <= least || facing * facing > 1.0 - STEEP * STEEP);
                if is_level && depth <= thickness {
                    self.set(beyond, FACE, face);
                    self.set(beyond, NEXT, NONE);
                    self.set(core::mem::replace(&mut last, beyond), NEXT, beyond);
                    deepest = depth.larger(deepest);
                } else if is_level && thickness > least && depth <= CLEARANCE * thickness {
                    return false;
                }
            }
            triangle = self.get(triangle, NEXT);
        }
        self.set(seed, THICKNESS, deepest.to_bits());
        true
    }

    pub fn is_border(&self, edge: u32) -> bool {
        self.get(edge / 4, FACE) != self.get(self.twin(edge) / 4, FACE)
    }

    /// The half edges round the face that one of its borders is in.
    pub fn border(&self, first: u32) -> impl Iterator<Item = u32> {
        core::iter::successors(Some(first), move |&edge| {
            let mut next = after(edge);
            while !self.is_border(next) {
                next = after(self.twin(next));
            }
            (next != first).then_some(next)
        })
    }

    /// Whether a half edge is on a face's border, and does not lead to or from the apex.
    pub fn is_rim(&self, edge: u32) -> bool {
        self.is_border(edge) && self.start(edge) != APEX && self.start(after(edge)) != APEX
    }

    /// Whether the triangles listed from a seed have one border, with no corner more than `slack` inside its neighbours,
    /// and are flat for their width or within the `least` thickness.
    fn is_polygon(&self, seed: u32, slack: f32, least: f32) -> bool {
        let triangles = core::iter::successors(Some(seed), |&triangle| {
            Some(self.get(triangle, NEXT)).filter(|&next| next != NONE)
        });
        let mut edges = triangles
            .flat_map(|triangle| 4 * triangle..4 * triangle + 3)
            .filter(|&edge| self.is_border(edge));
        let Some(first) = edges.next() else { return false };
        let (normal, count) = (self.unit_normal(seed).resized::<3>(), edges.count() + 1);
        let end = |edge: u32| self.point(self.start(after(edge))).resized::<3>();
        let (mut before, mut corner, mut passed) =
            (self.point(self.start(first)).resized(), end(first), 0);
        let (hub, mut area, mut perimeter) = (before, 0.0, 0.0);
        for edge in self.border(first).skip(1).chain([first]) {
            if (corner - before).cross((end(edge) - before).normalized()).dot(normal) < -slack {
                return false;
            }
            let length = (corner - before).length();
            (area, perimeter) =
                (area + (before - hub).cross(corner - before).dot(normal), perimeter + length);
            (before, corner, passed) = (corner, end(edge), passed + 1);
        }
        // Twice the area was summed. Four times the area over the perimeter is a square's side, or a disc's diameter.
        passed == count
            && f32::from_bits(self.get(seed, THICKNESS))
                <= least.larger(MOST_BEND * 2.0 * area / perimeter)
    }
}
