//! From a contact to its manifold, for one pair a lane: faces, clipping, reduction.

use super::clip::{Corner, Measures, Origin, Polygon, enter};
use super::reduce::{Candidate, Candidates, Reducer};
use super::{INSIDE, Manifold, ManifoldPoint, feature, id};
use crate::convex::solver::difference::{cross, left_of};
use crate::convex::solver::witness::Contact;
use crate::convex::tolerance::{LEAST_LENGTH, span, tolerance};
use crate::lanes::{Lanes, Mask};
use crate::math::{Matrix, Pose, Vector};
use crate::shape::{FLATNESS, Face, Kind, Kinds, Outline, Posed, PrimitiveFace, Support};

/// What the points need of one body.
#[derive(Clone, Copy)]
pub(crate) struct Side<'a, const D: usize> {
    pose: &'a Pose<D>,
    outline: Outline<D>,
    kind: Kind,
}

impl<'a, const D: usize> Side<'a, D> {
    #[inline(always)]
    pub fn new(posed: &'a Posed<impl Support<D> + ?Sized, D>) -> Self {
        Self { pose: &posed.pose, outline: posed.shape.outline(), kind: posed.shape.kind() }
    }
}

/// A pair whose contact is known.
#[derive(Clone, Copy)]
pub(crate) struct Touch<'a, const D: usize> {
    pub sides: [Side<'a, D>; 2],
    pub contact: Contact<D>,
}

/// Gives [`Support::face_within`] for a lane's first or second shape.
pub(crate) type Faces<'a, const D: usize> = &'a dyn Fn(usize, usize, Vector<D>, f32) -> Face<D>;

/// What all lanes are asked.
#[derive(Clone, Copy)]
pub(crate) struct Question<'a, const D: usize> {
    /// One for each lane; spare lanes repeat the first.
    pub touches: &'a [Touch<'a, D>],
    pub faces: Faces<'a, D>,
    /// A point of the plane that takes the place of each pair's first shape, which is then the same as its second.
    pub ground: Option<Vector<D>>,
    pub max_distance: f32,
}

/// Each lane's points in the world's frame.
pub(crate) struct Points<const D: usize, R: Lanes> {
    polygons: [Polygon<R>; 2],
    points: heapless::Vec<Point<D, R>, 4>,
}

struct Point<const D: usize, R> {
    distance: R,
    on_a: Vector<D, R>,
    on_b: Vector<D, R>,
    tag: R,
}

/// The contact's own axes about b's position, scaled by a power of two so that areas neither overflow nor vanish.
struct Axes<const D: usize, R> {
    origin: Vector<D, R>,
    directions: [Vector<D, R>; 3],
    scale: R,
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
    fn of(&self, offset: Vector<D, R>) -> Vector<3, R> {
        Vector::from_fn(inline!(|axis| self.directions[axis].dot(offset))) * self.scale
    }
}

impl<const D: usize, R: Lanes> Points<D, R> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { polygons: [Polygon::new(), Polygon::new()], points: heapless::Vec::new() }
    }

    /// It is compiled once for each width.
    #[inline(always)]
    pub fn find(&mut self, question: &Question<D>) {
        outlined!(R, self.find_in_line(question))
    }

    #[inline(always)]
    fn find_in_line(&mut self, question: &Question<D>) {
        let Some(any) = question.touches.first() else { return };
        let touch = helper!(|lane: usize| question.touches.get(lane).unwrap_or(any));
        let (normal, distance) = Vector::<D, R>::from_rows(inline!(|lane| touch(lane)
            .contact
            .normal
            .padded(touch(lane).contact.distance)));
        let extent = helper!(|side: usize| {
            Vector::<D, R>::from_rows(inline!(|lane| {
                let Side { pose, outline, .. } = &touch(lane).sides[side];
                pose.position.padded(outline.radius)
            }))
        });
        let sizes = R::from_rows(inline!(|lane| {
            let [a, b] = &touch(lane).sides;
            [a.outline.size(), b.outline.size(), a.outline.reach() + b.outline.reach(), 0.0]
        }));
        let (origin, size) = (extent(1).0, sizes[0].lesser(sizes[1]));
        let span = match question.ground {
            Some(_) => sizes[2] * R::splat(0.5) + distance.abs(),
            None => span(sizes[2], origin - extent(0).0),
        };
        let axes = Axes::new(origin, normal, span);
        let (slop, flatness) =
            (tolerance(size, span) * (axes.scale + axes.scale), size * R::splat(FLATNESS));

        let level = question
            .ground
            .map_or(R::ZERO, inline!(|point| axes.of(Vector::splat(point) - origin)[2]));
        let (mut centers, mut measures) =
            ([Vector::ZERO; 2], [Measures::level(level), Measures::level(level)]);
        for side in usize::from(question.ground.is_some())..2 {
            let polygon = &mut self.polygons[side];
            centers[side] = face(question, side, &axes, flatness, polygon);
            measures[side] = polygon.measure(slop);
        }

        let least = distance * axes.scale;
        let most =
            (R::splat(question.max_distance) * axes.scale).larger(least) + slop * R::splat(0.25);
        let mut candidates = Candidates::new();
        for side in 0..2 {
            let (subject, window) = (
                (&self.polygons[side], &measures[side]),
                (&self.polygons[1 - side], &measures[1 - side]),
            );
            enter(subject, window, side == 1, (slop, most), &mut candidates);
        }
        let deepest = axes.of(Vector::gather(inline!(|lane| touch(lane).contact.point_a)) - origin);
        // A face that is only nearly flat touches with all of its corners. So do faces that do not touch at all.
        let touching = slop
            + (measures[0].thickness + measures[1].thickness).lesser(flatness * axes.scale)
                * R::splat(2.0);
        let is_a_smaller = sizes[0].less(sizes[1]);
        let other = if question.ground.is_some() { centers[1] } else { centers[0] };
        let reducer = Reducer {
            candidates: &candidates,
            deepest: Candidate {
                at: deepest.resized(),
                height: deepest[2],
                distance: least,
                tag: R::ZERO,
            },
            centers: [
                Vector::select(is_a_smaller, other, centers[1]),
                Vector::select(is_a_smaller, centers[1], other),
            ],
            touching: R::select(least.greater(touching), most, touching),
            slop,
        };

        let ([x, y, _], unscale) = (axes.directions, R::ONE / axes.scale);
        for point in &reducer.reduce(2 * (D - 1)) {
            if point.is_present().none() {
                break;
            }
            let on_a = (x * point.at[0] + y * point.at[1] + normal * point.height) * unscale;
            let distance = point.distance.larger(least) * unscale;
            let _ = self.points.push(Point {
                distance,
                on_a: on_a + origin,
                on_b: (on_a + normal * distance) + origin,
                tag: point.tag,
            });
        }
    }

    /// One lane's manifold, from the contact that it was found for.
    #[inline(always)]
    pub fn lane(&self, lane: usize, contact: &Contact<D>) -> Manifold<D> {
        let mut manifold = Manifold {
            normal: contact.normal,
            points: heapless::Vec::new(),
            converged: contact.converged,
        };
        for point in
            self.points.iter().take_while(|point| point.distance.lane(lane) < f32::INFINITY)
        {
            let _ = manifold.points.push(match Origin::of(point.tag.lane(lane)) {
                None => ManifoldPoint::of_contact(contact),
                Some(origin) => ManifoldPoint {
                    id: self.id_of(origin, lane),
                    distance: point.distance.lane(lane),
                    point_a: point.on_a.lane(lane),
                    point_b: point.on_b.lane(lane),
                },
            });
        }
        manifold
    }

    #[inline(always)]
    fn id_of(&self, Origin { is_of_b, place, border }: Origin, lane: usize) -> u64 {
        let number = |corner: Option<&Corner<R>>| {
            corner.map_or(0, |corner| corner.id.lane(lane) as i32 as u32)
        };
        let ends = |polygon: &Polygon<R>, place: usize| {
            (number(polygon.corners.get(place)), number(polygon.after(place).map(|next| next.0)))
        };
        let (start, end) = ends(&self.polygons[usize::from(is_of_b)], place);
        let (own, other) =
            match border.map(|border| ends(&self.polygons[usize::from(!is_of_b)], border)) {
                Some((from, to)) => (feature(start, end), feature(from, to)),
                None => (feature(start, start), INSIDE),
            };
        id(if is_of_b { [other, own] } else { [own, other] })
    }
}

/// Writes the face that each lane's first shape turns along the normal, or its second against it, with its rounding.
/// Returns where the shape's centre is across the normal.
#[inline(always)]
fn face<const D: usize, R: Lanes>(
    question: &Question<D>,
    side: usize,
    axes: &Axes<D, R>,
    flatness: R,
    polygon: &mut Polygon<R>,
) -> Vector<2, R> {
    let Some(any) = question.touches.first() else { return Vector::ZERO };
    let body = helper!(|lane: usize| &question.touches.get(lane).unwrap_or(any).sides[side % 2]);
    let pose = Pose::<D, R>::gather(inline!(|lane| body(lane).pose));
    let (half, radius) = Vector::<D, R>::from_rows(inline!(|lane| body(lane)
        .outline
        .half_extents
        .padded(body(lane).outline.radius)));
    let mut kinds = Kinds::splat(Kind::BALL);
    kinds.fill(inline!(|lane| body(lane).kind));

    let (own, up) = (pose.rotation.matrix(), R::splat(if side == 0 { 1.0 } else { -1.0 }));
    let turn = Matrix::<3, R>::from_fn(inline!(|axis| if axis < D {
        axes.of(own.0[axis])
    } else {
        Vector::ZERO
    }));
    let mut offset = axes.of(pose.position - axes.origin);
    offset[2] = offset[2] + radius * axes.scale * up;
    let direction = own.apply_inverse(axes.directions[2] * up);

    let primitive = PrimitiveFace::new(kinds, half, direction);
    polygon.roundness = primitive.roundness;
    for place in 0..primitive.len() {
        let (point, id) = primitive.corner(place);
        let _ = polygon.corners.push(Corner { at: point.resized(), id });
    }
    let mut center = offset;
    if kinds.has(Kind::OTHER) {
        for lane in kinds.is(Kind::OTHER).indices().filter(|&lane| lane < question.touches.len()) {
            let mut face = (question.faces)(lane, side, direction.lane(lane), flatness.lane(lane));
            face.flatten(direction.lane(lane));
            polygon.set_lane(lane, &face);
        }
        let inner = Vector::<D, R>::gather(inline!(|lane| body(lane).outline.inner));
        center =
            Vector::select(kinds.is(Kind::OTHER), turn.apply(inner.resized()) + offset, center);
    }
    polygon.roundness = (polygon.roundness + radius) * axes.scale;
    for corner in &mut polygon.corners {
        corner.at = turn.apply(corner.at) + offset;
    }
    center.resized()
}

impl<R: Lanes> Polygon<R> {
    /// Puts a face into one lane. The others repeat their last corners to make room.
    #[inline(always)]
    fn set_lane<const D: usize>(&mut self, lane: usize, face: &Face<D>) {
        let Some(last) = face.corners.last() else { return };
        for _ in self.corners.len()..face.corners.len() {
            let _ = self.corners.push(
                self.corners.last().copied().unwrap_or(Corner { at: Vector::ZERO, id: R::ZERO }),
            );
        }
        for (place, corner) in self.corners.iter_mut().enumerate() {
            let own = face.corners.get(place).unwrap_or(last);
            corner.at.set_lane(lane, own.point.resized());
            corner.id.set_lane(lane, own.id as f32);
        }
        self.roundness.set_lane(lane, face.roundness);
    }
}
