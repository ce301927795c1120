//! From a contact to its manifold, for one pair a lane: faces, clipping, reduction.

use heapless::{Vec, VecView};

use super::clip::{Corner, Extent, Measures, enter};
use super::question::Question;
use super::reduce::{Candidate, Reducer, Ring};
use super::{Manifold, ManifoldPoint, feature};
use crate::convex::solver::difference::{cross, in_own_frame, left_of};
use crate::convex::solver::witness::Contact;
use crate::convex::tolerance::{LEAST_LENGTH, span, tolerance};
use crate::lanes::{Lanes, Mask, row_of, transposed};
use crate::math::{Matrix, Pose, Vector};
use crate::shape::{FLATNESS, Face, Kind, Kinds, PrimitiveFace};

/// Each lane's points in the world's frame.
pub(crate) struct Points<const D: usize, R: Lanes> {
    /// For each point, [`transposed`] rows in the order of a [`ManifoldPoint`]'s words, and its last word.
    points: [([[R; 4]; 2], R); 4],
    count: R,
    /// The lanes that have no answer, since a face of theirs has too many corners.
    pub left: u32,
}

/// The contact's own axes about b's position, scaled by a power of two so that areas neither overflow nor vanish.
#[derive(Default)]
pub(super) struct Axes<const D: usize, R: Lanes> {
    pub(super) origin: Vector<D, R>,
    directions: [Vector<D, R>; 3],
    pub(super) scale: R,
}

impl<const D: usize, R: Lanes> Axes<D, R> {
    /// The tangents are those of Duff and others, "Building an Orthonormal Basis, Revisited" (2017).
    #[inline(always)]
    fn new(origin: Vector<D, R>, normal: Vector<D, R>, span: R) -> Self {
        let Vector([x, y, z]) = normal.resized();
        let (sign, share) = (R::ONE.copysign(z), x / (R::ONE + z.abs()));
        let first = Vector([R::ONE - x * share, -y * share, -x * sign]).resized();
        let directions = if D == 2 {
            [left_of(normal), Vector::ZERO, normal]
        } else {
            [first, cross(normal, first), normal]
        };
        Self { origin, directions, scale: span.larger(R::splat(LEAST_LENGTH)).inverse_binade() }
    }

    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn of(&self, offset: Vector<D, R>) -> Vector<3, R> {
        Vector::from_fn(inline!(|axis| self.directions[axis].dot(offset))) * self.scale
    }
}

/// What is known of each lane's patch besides its candidates. Lengths are scaled.
#[derive(Default)]
pub(super) struct Patch<const D: usize, R: Lanes> {
    pub(super) axes: Axes<D, R>,
    /// The contact's distance, and the most that a point may have.
    pub(super) least: R,
    pub(super) most: R,
    /// Nearer than this, two places are one.
    pub(super) slop: R,
    /// How far from flat a face may be; not scaled.
    flatness: R,
    /// How far from flat the faces are.
    pub(super) thickness: R,
    /// Of a and of b.
    pub(super) centers: [Vector<2, R>; 2],
    /// How much larger b is than a.
    excess: R,
    left: u32,
}

impl<const D: usize, R: Lanes> Points<D, R> {
    /// Shows `take` the points. There is room for faces of so many `CORNERS`, and twice as many `CANDIDATES`.
    ///
    /// Each stage has a frame of its own, so that on wide lanes their stacks do not add up.
    #[inline(always)]
    pub fn find<const CORNERS: usize, const CANDIDATES: usize>(
        question: &Question<D>,
        mut take: impl FnMut(&Self),
    ) {
        let mut patch = Patch::default();
        let mut candidates = Vec::<Candidate<R>, CANDIDATES>::new();
        in_own_frame::<R>(inline!(|| patch = Patch::new(question)));
        in_own_frame::<R>(inline!(|| patch.clip::<CORNERS>(question, &mut candidates)));
        in_own_frame::<R>(inline!(|| {
            let mut ring = Ring::default();
            patch.reducer(patch.deepest(question), &candidates).reduce(&mut ring, 2 * (D - 1));
            in_own_frame::<R>(inline!(|| take(&Self::new(&patch, &ring))));
        }));
    }

    #[inline(always)]
    pub(super) fn new(patch: &Patch<D, R>, ring: &Ring<R>) -> Self {
        let Axes { origin, directions: [x, y, normal], scale } = patch.axes;
        let (unscale, mut all) = (
            R::ONE / scale,
            Self { points: Default::default(), count: feature::keys(R::ZERO), left: patch.left },
        );
        for (point, own) in all.points.iter_mut().zip(ring).take(2 * (D - 1)) {
            if R::WIDTH == 1 && own.is_present().none() {
                break;
            }
            let on_a = (x * own.at[0] + y * own.at[1] + normal * own.height) * unscale;
            let (distance, [of_a, of_b]) =
                (own.distance.larger(patch.least) * unscale, own.features);
            let (a, b) = (
                (on_a + origin).resized::<3>(),
                ((on_a + normal * distance) + origin).resized::<3>(),
            );
            *point = (
                [transposed([of_b, of_a, distance, a[0]]), transposed([a[1], a[2], b[0], b[1]])],
                b[2],
            );
            all.count = all.count + R::select(own.is_present(), R::ONE, R::ZERO);
        }
        all
    }

    /// One lane's manifold, from the contact that it was found for.
    #[inline(always)]
    pub fn lane(&self, lane: usize, contact: &Contact<D>) -> Manifold<D> {
        let point = helper!(|([front, back], last): &([[R; 4]; 2], R)| {
            let ([of_b, of_a, distance, x], [y, z, u, v]) =
                (row_of(front, lane), row_of(back, lane));
            let (point_a, point_b) =
                (Vector([x, y, z]).resized(), Vector([u, v, last.lane(lane)]).resized());
            ManifoldPoint { id: feature::id(of_a, of_b), distance, point_a, point_b }
        });
        let count = self.count.lane(lane).to_bits() as usize % 8;
        let mut points = Vec::new();
        if R::WIDTH == 1 {
            self.points.iter().take(count).for_each(|own| _ = points.push(point(own)));
        } else {
            // All four are written, which takes no branch.
            let [a, b, c, d] = &self.points;
            points = Vec::from_array([point(a), point(b), point(c), point(d)]);
            points.truncate(count);
        }
        Manifold { normal: contact.normal, points, converged: contact.converged }
    }
}

impl<const D: usize, R: Lanes> Patch<D, R> {
    #[inline(always)]
    pub(super) fn new(question: &Question<D>) -> Self {
        let (normal, distance) =
            question.of_contacts::<R>(inline!(|contact| contact.normal.padded(contact.distance)));
        let size_of = helper!(|side: usize| {
            let (half, radius) = question.of_sides::<R>(side, inline!(|own| own.rows[0]));
            half.most() + radius
        });
        let place = helper!(|side: usize| question
            .of_sides::<R>(side, inline!(|own| own.pose.position.padded(own.rows[1][3]))));
        let ([a_size, b_size], (from, a_reach), (origin, b_reach)) =
            ([size_of(0), size_of(1)], place(0), place(1));
        let span = if question.ground.is_some() {
            b_reach + distance.abs()
        } else {
            span(a_reach + b_reach, origin - from)
        };
        let (axes, size) = (Axes::new(origin, normal, span), a_size.lesser(b_size));
        let (slop, least) =
            (tolerance(size, span) * (axes.scale + axes.scale), distance * axes.scale);
        Self {
            least,
            most: (R::splat(question.max_distance) * axes.scale).larger(least)
                + slop * R::splat(0.25),
            slop,
            axes,
            flatness: size * R::splat(FLATNESS),
            thickness: R::ZERO,
            centers: [Vector::ZERO; 2],
            excess: b_size - a_size,
            left: 0,
        }
    }

    #[inline(always)]
    fn clip<const CORNERS: usize>(
        &mut self,
        question: &Question<D>,
        candidates: &mut VecView<Candidate<R>>,
    ) {
        let level = question.ground.map_or(
            R::ZERO,
            inline!(|point| self.axes.of(Vector::splat(point) - self.axes.origin)[2]),
        );
        // Made inside an array, they would be copied there.
        let mut of_a = Vec::<Corner<R>, CORNERS>::new();
        let mut of_b = Vec::<Corner<R>, CORNERS>::new();
        let faces = &mut [&mut of_a, &mut of_b];
        let mut measures = [Measures::level(level), Measures::level(level)];
        in_own_frame::<R>(inline!(|| {
            for side in usize::from(question.ground.is_some())..2 {
                self.face(question, side, faces[side], &mut measures[side]);
            }
        }));
        if question.ground.is_some() {
            self.centers[0] = self.centers[1];
        }
        self.thickness = measures[0].thickness + measures[1].thickness;
        in_own_frame::<R>(inline!(|| {
            for side in 0..2 {
                let (subject, window) = (
                    (&faces[side][..], &measures[side]),
                    (&faces[1 - side][..], &measures[1 - side]),
                );
                enter::<CORNERS, R>(subject, window, side == 1, (self.slop, self.most), candidates);
            }
        }));
    }

    /// Writes the face that each lane's first shape turns along the normal, or its second against it, with its rounding.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn face(
        &mut self,
        question: &Question<D>,
        side: usize,
        corners: &mut VecView<Corner<R>>,
        measures: &mut Measures<R>,
    ) {
        let (Some(sides), axes) = (question.sides.get(..R::WIDTH), &self.axes) else {
            return;
        };
        let pose = Pose::<D, R>::gather(inline!(|lane| sides[lane][side % 2].pose));
        let (half, radius) = question.of_sides::<R>(side, inline!(|own| own.rows[0]));
        let mut kinds = Kinds::<R>::splat(Kind::BALL);
        kinds.fill(inline!(|lane| sides[lane][side % 2].kind));

        let (own, up) = (pose.rotation.matrix(), R::splat(if side == 0 { 1.0 } else { -1.0 }));
        let turn = Matrix::<3, R>::from_fn(inline!(|axis| if axis < D {
            axes.of(own.0[axis])
        } else {
            Vector::ZERO
        }));
        let mut offset = axes.of(pose.position - axes.origin);
        offset[2] = offset[2] + radius * axes.scale * up;
        let direction =
            Vector::<D, R>::from_fn(inline!(|axis| turn.0[axis][2])) * (up / axes.scale);

        let mut primitive = PrimitiveFace::new(kinds, half, direction).placed(&turn, offset);
        if corners.capacity() < primitive.len() {
            self.left |= core::mem::replace(&mut primitive.is_disc, Mask::uniform(false)).bitmask();
        }
        for place in 0..primitive.len() {
            let (at, id) = primitive.corner(place);
            let _ = corners.push(Corner { at, key: feature::keys(id) });
        }
        let (mut center, mut roundness, is_other) =
            (offset, primitive.roundness, kinds.is(Kind::OTHER));
        let mut extent = Extent::of_primitive(&primitive);
        if kinds.has(Kind::OTHER) {
            let placed = helper!(|lanes: R::Mask, local: Vector<3, R>, others: Vector<3, R>| {
                Vector::select(lanes, turn.apply(local) + offset, others)
            });
            center = placed(
                is_other,
                question.of_sides::<R>(side, inline!(|own| own.rows[1])).0.resized(),
                center,
            );
            // A face that turns out to be steep is asked for again, and gives way to its nearest edge.
            let (mut lanes, mut is_steep) = (is_other, false);
            while lanes.any() {
                for lane in lanes.indices() {
                    let mut face = (question.faces)(
                        lane,
                        side,
                        direction.lane(lane),
                        self.flatness.lane(lane),
                    );
                    if is_steep {
                        face.keep_top_edge(direction.lane(lane));
                    }
                    self.left |= u32::from(!set_lane(corners, lane, &face)) << lane;
                    roundness.set_lane(lane, face.roundness);
                }
                corners
                    .iter_mut()
                    .for_each(inline!(|corner| corner.at = placed(lanes, corner.at, corner.at)));
                extent.measure(corners, lanes);
                (lanes, is_steep) = (lanes & extent.is_steep() & Mask::uniform(!is_steep), true);
            }
        }
        self.centers[side % 2] = center.resized();
        *measures = Measures::new(extent, (roundness + radius) * axes.scale, self.slop);
        if kinds.has(Kind::OTHER) {
            measures.thicken(corners, is_other);
        }
    }

    /// The contact's own point.
    #[inline(always)]
    fn deepest(&self, question: &Question<D>) -> Candidate<R> {
        let point = question.of_contacts::<R>(inline!(|contact| contact.point_a.padded(0.0))).0;
        let at = self.axes.of(point - self.axes.origin);
        Candidate {
            at: at.resized(),
            height: at[2],
            distance: self.least,
            features: [feature::inside(); 2],
        }
    }

    #[inline(always)]
    pub(super) fn reducer<'a>(
        &self,
        deepest: Candidate<R>,
        candidates: &'a [Candidate<R>],
    ) -> Reducer<'a, R> {
        let Self { ref axes, least, slop, centers: [of_a, of_b], .. } = *self;
        let is_a_smaller = self.excess.greater(R::ZERO);
        // A face that is only nearly flat touches with all of its corners. So do faces that do not touch at all.
        let touching = slop + self.thickness.lesser(self.flatness * axes.scale) * R::splat(2.0);
        Reducer {
            candidates,
            deepest,
            centers: [
                Vector::select(is_a_smaller, of_a, of_b),
                Vector::select(is_a_smaller, of_b, of_a),
            ],
            touching: R::select(least.greater(touching), self.most, touching),
            slop,
            is_alone: true,
        }
    }
}

/// Puts a face into one lane, if there is room. The others repeat their last corners to make it.
#[inline(always)]
fn set_lane<const D: usize, R: Lanes>(
    corners: &mut VecView<Corner<R>>,
    lane: usize,
    face: &Face<D>,
) -> bool {
    let Some(last) = face.corners.last() else { return true };
    for _ in corners.len()..face.corners.len() {
        let _ = corners.push(
            corners
                .last()
                .copied()
                .unwrap_or(Corner { at: Vector::ZERO, key: feature::keys(R::ZERO) }),
        );
    }
    for (place, corner) in corners.iter_mut().enumerate() {
        let own = face.corners.get(place).unwrap_or(last);
        corner.at.set_lane(lane, own.point.resized());
        corner.key.set_lane(lane, feature::key(own.id));
    }
    face.corners.len() <= corners.len()
}
