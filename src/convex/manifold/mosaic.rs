//! One manifold from a body's face and many pieces that lie under it, such as a floor's triangles.

use heapless::Vec;

use super::clip::{Corner, Extent, Measured, Measures, enter};
use super::points::{Patch, Points};
use super::question::{Question, Side};
use super::reduce::{Candidate, Reducer, Ring};
use super::{Manifold, feature};
use crate::convex::Contact;
use crate::lanes::Lanes;
use crate::math::{Aabb, Vector};
use crate::shape::{Collider, Face, Kind, LEAST_FACING, MAX_CORNERS, Posed, Proxy, Support};

/// A point's id has its piece's number from this bit up, and a hash of the features below.
pub(crate) const PIECE_SHIFT: u32 = 36;

/// Half of them are room for what one more piece can add.
const CANDIDATES: usize = 4 * MAX_CORNERS;

/// Collects the points of pieces, which are a, along one normal. The body is b.
pub(crate) struct Mosaic<'a> {
    body: Side<'a, 3>,
    shape: &'a dyn Support,
    contact: [Contact; 1],
    max_distance: f32,
    patch: Patch<3, f32>,
    /// The body's face, which is found when the first piece needs it.
    corners: Vec<Corner<f32>, MAX_CORNERS>,
    measures: Option<Measures<f32>>,
    /// The box around that face.
    bounds: Aabb,
    /// Their features are the two words of an id. Those at the body's own corners come first, and are so many.
    candidates: Vec<Candidate<f32>, CANDIDATES>,
    at_corners: usize,
    deepest: Option<Candidate<f32>>,
}

fn named(piece: u32, [of_a, of_b]: [f32; 2]) -> [f32; 2] {
    let hash = feature::id(of_a, of_b).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - PIECE_SHIFT);
    let id = u64::from(piece) << PIECE_SHIFT | hash;
    [f32::from_bits((id >> 32) as u32), f32::from_bits(id as u32)]
}

impl<'a> Mosaic<'a> {
    /// Whether a body may touch a plane in more than one point.
    #[inline(always)]
    pub fn has_faces(body: &Proxy<3>) -> bool {
        !body.kinds.has(Kind::BALL.or(Kind::ELLIPSOID))
    }

    /// No point is taken whose distance is under `least`: that is a piece on the body's far side.
    #[inline(always)]
    pub fn new(
        body: &Collider<'a, 3>,
        shape: &'a dyn Support,
        normal: Vector,
        least: f32,
        max_distance: f32,
    ) -> Self {
        let (body, contact) = (
            Side::lowered(body),
            [Contact { normal, distance: least, converged: true, ..Contact::default() }],
        );
        let mut mosaic = Self {
            body,
            shape,
            contact,
            max_distance,
            patch: Patch::default(),
            corners: Vec::new(),
            measures: None,
            bounds: Aabb::EMPTY,
            candidates: Vec::new(),
            at_corners: 0,
            deepest: None,
        };
        mosaic.ask(body, shape, |mosaic, question| mosaic.patch = Patch::new(question));
        mosaic
    }

    #[inline(always)]
    fn ask(
        &mut self,
        side: Side<3>,
        shape: &dyn Support,
        answer: impl FnOnce(&mut Self, &Question<3>),
    ) {
        let (faces, contacts) = (
            &|_, _, direction, flatness| shape.face_within(direction, flatness),
            &self.contact.clone(),
        );
        let max_distance = self.max_distance;
        answer(
            self,
            &Question {
                sides: &[[side; 2]],
                contacts,
                faces,
                ground: Some(Vector::ZERO),
                max_distance,
            },
        );
    }

    #[inline(never)]
    fn find_face(&mut self) {
        let mut measures = Measures::level(0.0);
        self.ask(self.body, self.shape, |this, question| {
            this.patch.face(question, 1, &mut this.corners, &mut measures)
        });
        self.bounds = Aabb::around(self.corners.iter().map(|corner| corner.at));
        (self.patch.thickness, self.measures) = (measures.thickness, Some(measures));
    }

    /// Adds a triangle with a unit `normal`, or zero. Tells whether clipping has found all that the two can share.
    #[inline(never)]
    pub fn add_triangle(
        &mut self,
        piece: u32,
        corners: &[Vector; 3],
        normal: Vector,
        slop: f32,
    ) -> bool {
        if self.measures.is_none() {
            self.find_face();
        }
        let (axes, up) = (&self.patch.axes, self.contact[0].normal);
        let corner = |point: Vector, id: u32| Corner {
            at: axes.of(point - axes.origin),
            key: feature::key(id),
        };
        let mut ring = [corner(corners[0], 0), corner(corners[1], 1), corner(corners[2], 2)];
        let (own, slop) = (Aabb::around(ring.map(|corner| corner.at)), slop * axes.scale);
        let reach = Aabb {
            min: self.bounds.min - Vector([0.0, 0.0, self.patch.most]),
            max: Vector([self.bounds.max[0], self.bounds.max[1], f32::INFINITY]),
        };
        if !own.overlaps(reach.grown(slop)) {
            return true;
        }
        let mut ring = &mut ring[..];
        if normal.dot(up).abs() < LEAST_FACING {
            let mut face = Face::new(corners.iter().copied().zip(0..));
            face.keep_top_edge(up);
            ring.iter_mut()
                .zip(&face.corners)
                .for_each(|(slot, own)| *slot = corner(own.point, own.id));
            ring = ring.split_last_mut().map(|(_, rest)| rest).unwrap_or_default();
        }
        self.clip(piece, (ring, &Measures::new(Extent::of(ring), 0.0, slop)), slop)
    }

    /// The same for a solid.
    #[inline(never)]
    pub fn add_solid(&mut self, piece: u32, solid: &Posed<&dyn Support>, slop: f32) -> bool {
        if self.measures.is_none() {
            self.find_face();
        }
        let (mut corners, mut measures) = (Vec::<_, MAX_CORNERS>::new(), Measures::level(0.0));
        self.ask(Side::new(solid), solid.shape, |this, question| {
            this.patch.face(question, 0, &mut corners, &mut measures)
        });
        self.clip(piece, (&corners, &measures), slop * self.patch.axes.scale)
    }

    #[inline(never)]
    fn clip(&mut self, piece: u32, own: Measured<f32>, slop: f32) -> bool {
        if self.candidates.len() > CANDIDATES / 2 {
            self.thin();
        }
        let Some(measures) = &self.measures else { return false };
        let (faces, first) = ([own, (&self.corners[..], measures)], self.candidates.len());
        self.patch.slop = self.patch.slop.larger(slop);
        for side in 0..2 {
            enter::<MAX_CORNERS, f32>(
                faces[side],
                faces[1 - side],
                side == 1,
                (slop, self.patch.most),
                &mut self.candidates,
            );
        }
        let is_whole =
            self.corners.is_empty() || own.1.has_area || (measures.has_area && !own.0.is_empty());
        let mut place = first;
        while let Some(new) = self.candidates.get_mut(place) {
            let is_at_corner = new.features[0].to_bits() == feature::inside::<f32>().to_bits();
            new.features = named(piece, new.features);
            let new = *new;
            if new.distance < self.patch.least - slop {
                self.candidates.get_mut(place).into_iter().for_each(|new| new.at[0] = f32::NAN);
            } else {
                self.note(&new);
                if is_at_corner
                    && let Some([front, .., back]) =
                        self.candidates.get_mut(self.at_corners..=place)
                {
                    core::mem::swap(front, back);
                }
                self.at_corners += usize::from(is_at_corner);
            }
            place += 1;
        }
        self.candidates.retain(|candidate| !candidate.at[0].is_nan());
        is_whole
    }

    #[inline(always)]
    fn note(&mut self, new: &Candidate<f32>) {
        if self.deepest.is_none_or(|deepest| new.distance < deepest.distance) {
            self.deepest = Some(*new);
        }
    }

    /// Adds a piece's nearest or deepest point.
    #[inline(never)]
    pub fn add_point(&mut self, piece: u32, point: Vector, distance: f32) {
        let axes = &self.patch.axes;
        let (at, distance) = (axes.of(point - axes.origin), distance * axes.scale);
        let new = Candidate {
            at: at.resized(),
            height: at[2],
            distance,
            features: named(piece, [feature::inside(); 2]),
        };
        // Where clipping has found a point as deep, this one is anywhere on a flat patch, and has no lasting name.
        let is_found = self
            .candidates
            .iter()
            .any(|old| (old.distance - distance).abs() <= 0.5 * self.patch.slop);
        self.note(&new);
        if !is_found {
            if self.candidates.is_full() {
                self.thin();
            }
            let _ = self.candidates.push(new);
        }
    }

    /// Whether each corner of the body's face that is near a plane has its point there. Pieces behind that plane can
    /// then add only points between those.
    pub fn covers(&self, level: f32) -> bool {
        let Patch { ref axes, most, slop, .. } = self.patch;
        let level = (level - axes.origin.dot(self.contact[0].normal)) * axes.scale;
        let found = self.candidates.get(..self.at_corners).unwrap_or_default();
        let has_point = |corner: &Corner<f32>| {
            found.iter().any(|own| {
                own.height >= level - slop && (own.at - corner.at.resized()).max_norm() <= slop
            })
        };
        !found.is_empty()
            && self.corners.iter().all(|corner| corner.at[2] - level > most || has_point(corner))
    }

    /// Keeps only the points at the body's own corners.
    pub fn keep_corners(&mut self) {
        self.candidates.truncate(self.at_corners);
    }

    /// Keeps the points that are farthest in eight directions, of those that touch and of all.
    #[inline(never)]
    fn thin(&mut self) {
        let touching =
            self.deepest.map_or(0.0, |deepest| deepest.distance.larger(0.0)) + self.patch.slop;
        let mut kept = 0u64;
        for step in 0..16 {
            let direction = Vector([[1.0, 0.0], [1.0, 1.0], [0.0, 1.0], [-1.0, 1.0]][step % 4])
                * if step & 4 == 0 { 1.0 } else { -1.0 };
            let (mut best, mut bar) = (0, f32::NEG_INFINITY);
            for (place, own) in self.candidates.iter().enumerate() {
                if own.at.dot(direction) > bar && (step < 8 || own.distance <= touching) {
                    (best, bar) = (place, own.at.dot(direction) + self.patch.slop);
                }
            }
            kept |= 1 << (best % 64);
        }
        self.at_corners =
            (kept & !u64::MAX.unbounded_shl(self.at_corners as u32)).count_ones() as usize;
        self.candidates.retain(|_| {
            let is_kept = kept & 1 != 0;
            kept >>= 1;
            is_kept
        });
    }

    /// The four points that best stand for all, or none. See [`Reducer::is_alone`].
    #[inline(never)]
    pub fn finish(&mut self, is_alone: bool) -> Manifold {
        let Some(deepest) = self.deepest else { return Manifold::default() };
        (self.patch.least, self.patch.centers[0]) = (deepest.distance, self.patch.centers[1]);
        let mut ring = Ring::default();
        Reducer { is_alone, ..self.patch.reducer(deepest, &self.candidates) }.reduce(&mut ring, 4);
        Points::new(&self.patch, &ring).lane(0, &self.contact[0])
    }
}
