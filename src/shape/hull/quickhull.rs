//! The triangles of a convex hull (Barber, Dobkin and Huhdanpaa, "The Quickhull Algorithm", 1996), in a slice of words.
//!
//! The points are taken to a [`Grid`] of whole numbers, where every test is exact. So no arrangement, however nearly
//! flat, can tangle the surface, and there is no epsilon. A flat hull is built as a pyramid over it, whose [`APEX`] is
//! no point of the input.

use super::tables::Grid;
use crate::math::Vector;

/// Ends a list, and marks a triangle that is not in use.
pub(super) const NONE: u32 = u32::MAX;
/// The corner that is added to a flat hull.
pub(super) const APEX: u32 = NONE - 1;

/// Points within so many steps of the grid of a plane or a line lie in it. That is a few roundings of an `f32`.
const THIN: i128 = 128;

/// A triangle's three corners, anticlockwise from outside; for each the half edge that is the twin of the one that
/// leaves it; and the three fields below. A half edge's number is four times its triangle's, plus its corner's place.
pub(super) type Triangle = [u32; 9];
const TWINS: usize = 3;
/// The first of the points outside it, during the build.
pub(super) const OUTSIDE: usize = 6;
/// The point that last saw it, during the build.
pub(super) const MARK: usize = 7;
/// The next triangle in a queue or in the free list.
pub(super) const NEXT: usize = 8;

type Point = [i64; 3];

fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

fn cross(a: Point, b: Point) -> Point {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

fn dot(a: Point, b: Point) -> i128 {
    a.into_iter().zip(b).map(|(a, b)| i128::from(a) * i128::from(b)).sum()
}

fn taxicab_length(a: Point) -> i128 {
    a.into_iter().map(|part| i128::from(part.abs())).sum()
}

/// What the points turn out to span.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Span {
    /// The ends of a line, which may be one point. There are no triangles.
    Line([u32; 2]),
    /// A plane that is most nearly across this axis.
    Plane(usize),
    Space,
}

/// The build was given too few triangles.
pub(super) struct Full;

pub(super) struct Surface<'a, const D: usize> {
    pub points: &'a [[f32; D]],
    pub grid: Grid,
    pub span: Span,
    triangles: &'a mut [Triangle],
    /// How many of them have ever been in use.
    pub used: u32,
    free: u32,
    /// For each point, the next in its list.
    next: &'a mut [u32],
    /// For each point and then the apex, a half edge that ends there on the horizon. After the build, one that starts
    /// there if it is a corner, and else [`NONE`].
    edges: &'a mut [u32],
    apex: Point,
}

fn read(words: &[u32], place: u32) -> u32 {
    words.get(place as usize).copied().unwrap_or(NONE)
}

fn write(words: &mut [u32], place: u32, value: u32) {
    if let Some(word) = words.get_mut(place as usize) {
        *word = value;
    }
}

/// The half edge after one in its triangle.
pub(super) fn after(edge: u32) -> u32 {
    if edge % 4 == 2 { edge - 2 } else { edge.wrapping_add(1) }
}

impl<'a, const D: usize> Surface<'a, D> {
    /// `next` has a word for each point, and `edges` one more.
    pub fn build(
        points: &'a [[f32; D]],
        grid: Grid,
        triangles: &'a mut [Triangle],
        next: &'a mut [u32],
        edges: &'a mut [u32],
    ) -> Result<Self, Full> {
        let mut surface = Self {
            points,
            grid,
            span: Span::Space,
            triangles,
            used: 0,
            free: NONE,
            next,
            edges,
            apex: [0; 3],
        };
        surface.edges.fill(0);
        // A point that comes in early may end up in the middle of a face or an edge. A second build leaves those out.
        for _ in 0..2 {
            surface.wrap()?;
            if !surface.find_corners() {
                break;
            }
        }
        Ok(surface)
    }

    pub fn get(&self, triangle: u32, field: usize) -> u32 {
        self.triangles
            .get(triangle as usize)
            .and_then(|words| words.get(field))
            .copied()
            .unwrap_or(NONE)
    }

    pub fn set(&mut self, triangle: u32, field: usize, value: u32) {
        if let Some(word) =
            self.triangles.get_mut(triangle as usize).and_then(|words| words.get_mut(field))
        {
            *word = value;
        }
    }

    /// The point where a half edge starts.
    pub fn start(&self, edge: u32) -> u32 {
        self.get(edge / 4, edge as usize % 4)
    }

    pub fn twin(&self, edge: u32) -> u32 {
        self.get(edge / 4, TWINS + edge as usize % 4)
    }

    pub fn is_in_use(&self, triangle: u32) -> bool {
        self.get(triangle, 0) != NONE
    }

    /// A half edge that starts at a point, or [`NONE`] if that is no corner.
    pub fn edge_at(&self, point: u32) -> u32 {
        read(self.edges, point.min(self.points.len() as u32))
    }

    fn set_edge_at(&mut self, point: u32, edge: u32) {
        write(self.edges, point.min(self.points.len() as u32), edge);
    }

    /// The half edges that start where this one does, anticlockwise from outside.
    pub fn fan(&self, first: u32) -> impl Iterator<Item = u32> {
        let turned = move |&edge: &u32| {
            Some(self.twin(after(after(edge)))).filter(|&next| next != first && next != NONE)
        };
        core::iter::successors(Some(first), turned)
    }

    /// Numbers the corners in the order of the input, and returns how many there are.
    pub fn number_corners(&mut self) -> usize {
        let mut count = 0;
        for (number, &edge) in self.next.iter_mut().zip(&*self.edges) {
            (*number, count) = (count, count + u32::from(edge != NONE));
        }
        count as usize
    }

    pub fn number_of(&self, corner: u32) -> u32 {
        read(self.next, corner)
    }

    pub fn point(&self, index: u32) -> Vector<D> {
        Vector(self.points.get(index as usize).copied().unwrap_or([0.0; D]))
    }

    fn on_grid(&self, index: u32) -> Point {
        let point = self.grid.of(self.point(index)).map(i64::from);
        match self.span {
            _ if index == APEX => self.apex,
            Span::Plane(across) => {
                core::array::from_fn(|axis| if axis == across { 0 } else { point[axis] })
            }
            _ => point,
        }
    }

    /// A corner of a triangle, and its outward normal at twice its area's length.
    pub fn plane(&self, triangle: u32) -> (Point, Point) {
        let corner = |place: usize| self.on_grid(self.get(triangle, place));
        (corner(0), cross(minus(corner(1), corner(0)), minus(corner(2), corner(0))))
    }

    fn height(&self, (corner, normal): (Point, Point), point: u32) -> i128 {
        dot(minus(self.on_grid(point), corner), normal)
    }

    /// Whether the triangles on both sides of a half edge lie in one plane.
    pub fn is_flat(&self, edge: u32) -> bool {
        self.height(self.plane(edge / 4), self.start(after(after(self.twin(edge))))) == 0
    }

    /// The point of a list with the highest score. Of equals it is one at a corner of their own hull.
    fn highest(&self, list: u32, score: impl Fn(Point) -> i128) -> (u32, i128) {
        let (mut best, mut point) = ((i128::MIN, [0; 3], list), list);
        while point != NONE {
            let at = self.on_grid(point);
            let own = score(at);
            if (own, at) > (best.0, best.1) {
                best = (own, at, point);
            }
            point = read(self.next, point);
        }
        (best.2, best.0)
    }

    /// Builds the hull of the points that have an edge.
    fn wrap(&mut self) -> Result<(), Full> {
        let mut list = NONE;
        for point in (0..self.points.len() as u32).rev() {
            if self.edge_at(point) != NONE {
                write(self.next, point, core::mem::replace(&mut list, point));
            }
        }
        (self.used, self.free, self.span) = (0, NONE, Span::Space);
        let Some([a, b, c, d]) = self.first_corners(list) else { return Ok(()) };
        for (corners, twins) in [
            ([a, b, c], [4, 8, 12]),
            ([b, a, d], [0, 14, 9]),
            ([c, b, d], [1, 6, 13]),
            ([a, c, d], [2, 10, 5]),
        ] {
            let triangle = self.add(corners)?;
            (0..3).for_each(|place| self.set(triangle, TWINS + place, twins[place]));
            list = self.take_outside(triangle, list);
        }
        let mut has_grown = true;
        while core::mem::take(&mut has_grown) {
            for triangle in 0..self.used {
                if self.is_in_use(triangle) && self.get(triangle, OUTSIDE) != NONE {
                    self.grow(triangle)?;
                    has_grown = true;
                }
            }
        }
        Ok(())
    }

    /// Finds the span, and a tetrahedron whose last corner is behind the first three.
    fn first_corners(&mut self, list: u32) -> Option<[u32; 4]> {
        let farthest =
            |from: Point| self.highest(list, |at| dot(minus(at, from), minus(at, from))).0;
        let a = farthest(self.on_grid(list));
        let from = self.on_grid(a);
        let b = farthest(from);
        let along = minus(self.on_grid(b), from);
        let (c, width) = self.highest(list, |at| taxicab_length(cross(along, minus(at, from))));
        if width <= THIN * taxicab_length(along) {
            self.span = Span::Line([a, b]);
            return None;
        }
        let normal = cross(along, minus(self.on_grid(c), from));
        let (mut d, height) = self.highest(list, |at| dot(minus(at, from), normal).abs());
        if height <= THIN * taxicab_length(normal) {
            let across = (0..3).max_by_key(|&axis| normal[axis].abs()).unwrap_or(0);
            self.span = Span::Plane(across);
            let base = self.on_grid(a);
            (d, self.apex) =
                (APEX, core::array::from_fn(|axis| base[axis] + i64::from(axis == across)));
        }
        let corner = |index: u32| minus(self.on_grid(index), self.on_grid(a));
        Some(if dot(cross(corner(b), corner(c)), corner(d)) < 0 {
            [a, b, c, d]
        } else {
            [b, a, c, d]
        })
    }

    fn add(&mut self, [a, b, c]: [u32; 3]) -> Result<u32, Full> {
        let triangle = if self.free == NONE { self.used } else { self.free };
        self.free = if triangle == self.used { NONE } else { self.get(triangle, NEXT) };
        self.used = self.used.max(triangle + 1);
        *self.triangles.get_mut(triangle as usize).ok_or(Full)? =
            [a, b, c, NONE, NONE, NONE, NONE, NONE, NONE];
        Ok(triangle)
    }

    /// Gives a new triangle the points of a list that are outside it, and returns the rest.
    fn take_outside(&mut self, triangle: u32, mut point: u32) -> u32 {
        let (plane, mut lists) = (self.plane(triangle), [NONE; 2]);
        while point != NONE {
            let (next, list) =
                (read(self.next, point), &mut lists[usize::from(self.height(plane, point) > 0)]);
            write(self.next, point, core::mem::replace(list, point));
            point = next;
        }
        self.set(triangle, OUTSIDE, lists[1]);
        lists[0]
    }

    fn join(&mut self, edge: u32, twin: u32) {
        self.set(edge / 4, TWINS + edge as usize % 4, twin);
        self.set(twin / 4, TWINS + twin as usize % 4, edge);
    }

    /// Replaces the triangles that see the farthest point outside one by a fan from that point to their horizon.
    fn grow(&mut self, first: u32) -> Result<(), Full> {
        let (_, normal) = self.plane(first);
        let (eye, _) = self.highest(self.get(first, OUTSIDE), |at| dot(at, normal));
        let (mut seen, mut last, mut orphans, mut start) = (first, first, NONE, NONE);
        self.set(first, MARK, eye);
        self.set(first, NEXT, NONE);
        while seen != NONE {
            for edge in 4 * seen..4 * seen + 3 {
                let (twin, beyond) = (self.twin(edge), self.twin(edge) / 4);
                if self.get(beyond, MARK) == eye {
                    continue;
                } else if self.height(self.plane(beyond), eye) > 0 {
                    self.set(beyond, MARK, eye);
                    self.set(beyond, NEXT, NONE);
                    self.set(core::mem::replace(&mut last, beyond), NEXT, beyond);
                } else {
                    start = self.start(edge);
                    self.set_edge_at(start, twin);
                }
            }
            let mut point = self.get(seen, OUTSIDE);
            while point != NONE {
                let next = read(self.next, point);
                write(self.next, point, core::mem::replace(&mut orphans, point));
                point = next;
            }
            self.set(seen, 0, NONE);
            seen = self.get(seen, NEXT);
        }
        self.set(last, NEXT, self.free);
        self.free = first;

        let (mut from, mut ends) = (start, None);
        loop {
            let twin = self.edge_at(from);
            let triangle = self.add([from, self.start(twin), eye])?;
            self.join(4 * triangle, twin);
            orphans = self.take_outside(triangle, orphans);
            let (opening, before) = ends.unwrap_or((triangle, triangle));
            self.join(4 * before + 1, 4 * triangle + 2);
            (from, ends) = (self.start(twin), Some((opening, triangle)));
            if from == start {
                self.join(4 * triangle + 1, 4 * opening + 2);
                return Ok(());
            }
        }
    }

    /// Gives each corner an edge, and tells whether some point of the surface was no corner.
    fn find_corners(&mut self) -> bool {
        self.edges.fill(NONE);
        if let Span::Line(ends) = self.span {
            ends.into_iter().for_each(|end| self.set_edge_at(end, 0));
        }
        for edge in (0..4 * self.used).filter(|edge| edge % 4 < 3) {
            if self.is_in_use(edge / 4) {
                self.set_edge_at(self.start(edge), edge);
            }
        }
        let mut has_others = false;
        for point in 0..self.points.len() as u32 {
            let edge = self.edge_at(point);
            if self.used > 0
                && edge != NONE
                && self.fan(edge).filter(|&edge| !self.is_flat(edge)).nth(2).is_none()
            {
                self.set_edge_at(point, NONE);
                has_others = true;
            }
        }
        has_others
    }
}
