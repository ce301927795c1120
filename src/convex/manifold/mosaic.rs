//! One manifold from a body's face and many pieces that lie under it, such as a floor's triangles.

use heapless::Vec;

use super::clip::{Corner, Extent, Measured, Measures, enter};
use super::gathered::Gathered;
use super::points::{Patch, Points};
use super::question::{Question, Side};
use super::reduce::{Candidate, Reducer, Ring};
use super::{Manifold, feature};
use crate::convex::Contact;
use crate::convex::method::run;
use crate::lanes::{Lanes, Mask, Widest, f32x4};
use crate::math::{Aabb, Vector};
use crate::shape::{Collider, Face, Kind, LEAST_FACING, MAX_CORNERS, Posed, Proxy, Support};

/// The cores that have no faces.
const ROUND: Kind = Kind::BALL.or(Kind::ELLIPSOID);

/// So many triangles are clipped together.
const AT_ONCE: usize = 4;

/// A face with more corners meets them one by one, since its lanes would take too much stack.
const CORNERS_IN_LANES: usize = 8;

/// A triangle's corners in the contact's axes, of which an edge repeats one, with its number and its slop.
struct Waiting {
    ring: [Corner<f32>; 3],
    piece: u32,
    slop: f32,
}

/// Collects the points of pieces, which are a, along one normal. The body is b.
pub(crate) struct Mosaic {
    contact: [Contact; 1],
    max_distance: f32,
    patch: Patch<3, f32>,
    /// The body's face, and the box that a piece must reach into to have a point with it.
    corners: Vec<Corner<f32>, MAX_CORNERS>,
    measures: Measures<f32>,
    reach: Aabb,
    waiting: Vec<Waiting, AT_ONCE>,
    gathered: Gathered,
    /// A bit for each corner of the body's face that still lacks its point on the plane.
    unplaced: u32,
}

impl Mosaic {
    /// Whether a body may touch a plane in more than one point.
    #[inline(always)]
    pub fn has_faces(body: &Proxy<3>) -> bool {
        !body.kinds.has(ROUND)
    }

    #[inline(always)]
    pub fn new() -> Self {
        Self {
            contact: [Contact::default()],
            max_distance: 0.0,
            patch: Patch::default(),
            corners: Vec::new(),
            measures: Measures::level(0.0),
            reach: Aabb::EMPTY,
            waiting: Vec::new(),
            gathered: Gathered::new(),
            unplaced: 0,
        }
    }

    /// Begins a manifold. No point is taken whose distance is under `least`: that is a piece on the body's far side.
    #[inline(never)]
    pub fn start(
        &mut self,
        body: &Collider<3>,
        shape: &dyn Support,
        normal: Vector,
        [least, max_distance]: [f32; 2],
    ) {
        (self.contact, self.max_distance) = (
            [Contact { normal, distance: least, converged: true, ..Contact::default() }],
            max_distance,
        );
        self.gathered.clear();
        let mut corners = Vec::new();
        self.measures = self.face(Side::lowered(body), shape, 1, &mut corners);
        let Aabb { mut min, mut max } = Aabb::around(corners.iter().map(|corner| corner.at));
        (min[2], max[2]) = (min[2] - self.patch.most, f32::INFINITY);
        (self.corners, self.reach, self.patch.thickness) =
            (corners, Aabb { min, max }, self.measures.thickness);
    }

    /// Finds a piece's face, for a `side` of 0, or the axes and the body's.
    #[inline(never)]
    fn face(
        &mut self,
        own: Side<3>,
        shape: &dyn Support,
        side: usize,
        corners: &mut Vec<Corner<f32>, MAX_CORNERS>,
    ) -> Measures<f32> {
        let faces = &|_, _, direction, flatness| shape.face_within(direction, flatness);
        let question = &Question {
            sides: &[[own; 2]],
            contacts: &self.contact,
            faces,
            ground: Some(Vector::ZERO),
            max_distance: self.max_distance,
        };
        let (patch, mut measures) = (&mut self.patch, Measures::level(0.0));
        run(inline!(|| {
            if side == 1 {
                *patch = Patch::new(question);
            }
            if !own.kind.is(ROUND) {
                patch.face(question, side, corners, &mut measures);
            }
        }));
        measures
    }

    #[inline(always)]
    fn ring(&self, corners: &[Vector; 3]) -> [Corner<f32>; 3] {
        let axes = &self.patch.axes;
        let corner = helper!(|id: usize| Corner {
            at: axes.of(corners[id] - axes.origin),
            key: feature::key(id as u32)
        });
        [corner(0), corner(1), corner(2)]
    }

    #[inline(always)]
    fn height_of(&self, level: f32) -> f32 {
        (level - self.patch.axes.origin.dot(self.contact[0].normal)) * self.patch.axes.scale
    }

    /// Begins to look for the body's corners over a plane at a `level`, and tells whether any is near that.
    ///
    /// If each such corner is over a triangle in the plane, whatever is behind the plane could add only points between
    /// theirs. That spares a flat floor all clipping.
    #[inline(always)]
    pub fn seek_corners(&mut self, level: f32) -> bool {
        let most = self.height_of(level) + self.patch.most;
        self.unplaced = self
            .corners
            .iter()
            .rev()
            .fold(0, |bits, corner| bits << 1 | u32::from(corner.at[2] <= most));
        self.unplaced != 0
    }

    /// Adds the corners that are over a triangle in that plane, and tells whether none is left.
    #[inline(never)]
    pub fn place_corners(&mut self, piece: u32, corners: &[Vector; 3]) -> bool {
        let [a, b, c] = self.ring(corners).map(|corner| corner.at);
        let height = a[2].larger(b[2]).larger(c[2]);
        for (place, &Corner { at, key }) in self.corners.iter().enumerate() {
            let side = |from: Vector, to: Vector| {
                (to - from).resized().perpendicular().dot((at - from).resized())
            };
            if self.unplaced >> place & 1 != 0
                && let sides = Vector([side(a, b), side(b, c), side(c, a)])
                && (sides.least() >= 0.0) != (sides.most() <= 0.0)
            {
                self.unplaced ^= 1 << place;
                let features = [feature::inside(), feature::between(key, key)];
                self.gathered.add(
                    piece,
                    Candidate { at: at.resized(), height, distance: at[2] - height, features },
                    self.patch.slop,
                );
            }
        }
        self.unplaced == 0
    }

    /// Drops the corners that were placed.
    #[inline(always)]
    pub fn forget_corners(&mut self) {
        self.gathered.clear();
    }

    /// Adds a triangle with a unit `normal`, or zero. Tells whether clipping finds all that the two can share.
    #[inline(never)]
    pub fn add_triangle(
        &mut self,
        piece: u32,
        corners: &[Vector; 3],
        normal: Vector,
        slop: f32,
    ) -> bool {
        let (mut ring, slop, up) =
            (self.ring(corners), slop * self.patch.axes.scale, self.contact[0].normal);
        let [a, b, c] = ring.map(|corner| corner.at);
        let gap = |at: Vector| self.measures.height_at(at) - at[2];
        let is_far = gap(a).lesser(gap(b)).lesser(gap(c))
            > self.patch.most + self.measures.thickness
            && self.measures.has_area;
        if is_far || !Aabb::around([a, b, c]).overlaps(self.reach.grown(slop)) {
            return true;
        }
        let is_steep = normal.dot(up).abs() < LEAST_FACING;
        if is_steep {
            let mut face = Face::new(corners.iter().copied().zip(0..));
            face.keep_top_edge(up);
            let end =
                |end: usize| ring[face.corners.get(end).map_or(0, |corner| corner.id as usize % 3)];
            ring = [end(0), end(1), end(1)];
        }
        if self.waiting.push(Waiting { ring, piece, slop }).is_ok() && self.waiting.is_full() {
            self.clip_waiting();
        }
        !is_steep || self.measures.has_area
    }

    /// The same for a solid.
    #[inline(never)]
    pub fn add_solid(&mut self, piece: u32, solid: &Posed<&dyn Support>, slop: f32) -> bool {
        let (mut corners, slop) = (Vec::new(), slop * self.patch.axes.scale);
        let measures = self.face(Side::new(solid), solid.shape, 0, &mut corners);
        if corners.is_empty() {
            return self.corners.is_empty();
        }
        self.clip_one(piece, (&corners, &measures), slop);
        self.corners.is_empty() || measures.has_area || self.measures.has_area
    }

    #[inline(never)]
    fn clip_one(&mut self, piece: u32, own: Measured<f32>, slop: f32) {
        let mut found = Vec::<_, { 2 * MAX_CORNERS }>::new();
        clip([own, (&self.corners, &self.measures)], (slop, self.patch.most), &mut found);
        self.take(piece, slop, found.iter().copied());
    }

    #[inline(always)]
    fn take(&mut self, piece: u32, slop: f32, found: impl Iterator<Item = Candidate<f32>>) {
        self.patch.slop = self.patch.slop.larger(slop);
        for new in found.filter(|new| new.distance >= self.patch.least - slop) {
            self.gathered.add(piece, new, self.patch.slop);
        }
    }

    #[inline(never)]
    fn clip_waiting(&mut self) {
        let waiting = core::mem::take(&mut self.waiting);
        let Some(first) = waiting.first() else { return };
        if Widest::WIDTH == 1 || self.corners.len() > CORNERS_IN_LANES {
            return waiting.iter().for_each(|Waiting { ring, piece, slop }| {
                self.clip_one(*piece, (ring, &Measures::new(Extent::of(ring), 0.0, *slop)), *slop);
            });
        }
        run(inline!(|| {
            let lane = helper!(|lane: usize| waiting.get(lane).unwrap_or(first));
            let corner = helper!(|place: usize| {
                let (at, key) = Vector::<3, f32x4>::from_rows(inline!(|at| lane(at).ring[place]
                    .at
                    .padded(lane(at).ring[place].key)));
                Corner { at, key }
            });
            let (ring, slop) =
                ([corner(0), corner(1), corner(2)], f32x4::from_fn(inline!(|at| lane(at).slop)));
            let (mut corners, mut found) =
                (Vec::<_, CORNERS_IN_LANES>::new(), Vec::<_, { CORNERS_IN_LANES + 3 }>::new());
            for corner in &self.corners {
                let _ = corners
                    .push(Corner { at: Vector::splat(corner.at), key: f32x4::splat(corner.key) });
            }
            let measures = [
                Measures::new(Extent::of(&ring), f32x4::ZERO, slop),
                Measures::splat(&self.measures),
            ];
            clip(
                [(&ring, &measures[0]), (&corners, &measures[1])],
                (slop, f32x4::splat(self.patch.most)),
                &mut found,
            );
            for (lane, own) in waiting.iter().enumerate() {
                let found = found.iter().filter(inline!(|new| new.is_present().has(lane)));
                self.take(own.piece, own.slop, found.map(inline!(|new| new.lane(lane))));
            }
        }));
    }

    /// Adds a piece's nearest or deepest point. One that `is_spare` is left out where another is as deep. A piece may
    /// have one in several manifolds, so each has a `rank` for its id.
    #[inline(never)]
    pub fn add_point(
        &mut self,
        [piece, rank]: [u32; 2],
        point: Vector,
        distance: f32,
        is_spare: bool,
    ) {
        if !self.waiting.is_empty() {
            self.clip_waiting();
        }
        let axes = &self.patch.axes;
        let (at, distance) = (axes.of(point - axes.origin), distance * axes.scale);
        let new = Candidate {
            at: at.resized(),
            height: at[2],
            distance,
            features: [
                f32::from_bits(feature::inside::<f32>().to_bits() - rank),
                feature::inside(),
            ],
        };
        let add = if is_spare { Gathered::add_spare } else { Gathered::add };
        add(&mut self.gathered, piece, new, self.patch.slop);
    }

    /// The four points that best stand for all, or none. See [`Reducer::is_alone`].
    #[inline(never)]
    pub fn finish(&mut self, is_alone: bool) -> Manifold {
        if !self.waiting.is_empty() {
            self.clip_waiting();
        }
        let Some(deepest) = self.gathered.deepest else { return Manifold::default() };
        (self.patch.least, self.patch.centers[0]) = (deepest.distance, self.patch.centers[1]);
        run(inline!(|| {
            let mut ring = Ring::default();
            Reducer { is_alone, ..self.patch.reducer(deepest, &self.gathered.all) }
                .reduce(&mut ring, 4);
            Points::new(&self.patch, &ring).lane(0, &self.contact[0])
        }))
    }
}

#[inline(always)]
fn clip<R: Lanes>(
    faces: [Measured<R>; 2],
    limits: (R, R),
    found: &mut heapless::VecView<Candidate<R>>,
) {
    for side in 0..2 {
        enter::<MAX_CORNERS, R>(faces[side], faces[1 - side], side == 1, limits, found);
    }
}
