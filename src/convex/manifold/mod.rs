//! Several contact points for one pair, so that a shape can rest on a face or an edge.

mod clip;
mod reduce;

use crate::QueryError;
use crate::convex::contact::WarmStart;
use crate::convex::solver::difference::{self, tangents};
use crate::convex::solver::witness::Contact;
use crate::convex::tolerance::{LEAST_LENGTH, span, tolerance};
use crate::lanes::Lanes;
use crate::math::Vector;
use crate::shape::{Collider, Face, Kind, Posed, Support};
use clip::{Candidate, Candidates, FlatFace, INSIDE};
use reduce::spread;

/// One to four well-spread contact points that share a normal, the deepest among them.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Manifold<const D: usize = 3> {
    /// A unit vector from a to b.
    pub normal: Vector<D>,
    /// The points; in two dimensions, one or two.
    pub points: heapless::Vec<ManifoldPoint<D>, 4>,
    /// Whether the contact that gave the normal is [`converged`](Contact::converged).
    pub converged: bool,
}

/// One point of a [`Manifold`], in the world's frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct ManifoldPoint<const D: usize = 3> {
    /// Names the corner, edge or face of each shape that made the point. It stays the same from frame to
    /// frame while those do, so a solver can carry its impulses over.
    pub id: u64,
    /// The gap along the normal here; negative where the shapes overlap.
    pub distance: f32,
    /// The point on a.
    pub point_a: Vector<D>,
    /// The point on b: `point_a + distance * normal`.
    pub point_b: Vector<D>,
}

/// The points at which two shapes are at most `max_distance` apart, or `None` if there are none.
///
/// A small positive `max_distance` keeps all corners of a resting face in the manifold as it rocks.
///
/// ```
/// use crampon::{convex::manifold, shape::{Cuboid, Support}};
///
/// let table = Cuboid::new([2.0, 0.1, 2.0]).at([0.0, 0.0, 0.0]);
/// let parcel = Cuboid::new([0.5, 0.5, 0.5]).at([0.3, 0.59, 0.0]);
/// let resting = manifold(&table, &parcel, 0.02)?.unwrap();
/// assert_eq!(resting.points.len(), 4);
/// assert!(resting.points.iter().all(|point| (point.distance + 0.01).abs() < 1e-5));
/// # Ok::<(), crampon::QueryError>(())
/// ```
pub fn manifold<const D: usize>(
    a: &Posed<impl Support<D> + ?Sized, D>,
    b: &Posed<impl Support<D> + ?Sized, D>,
    max_distance: f32,
) -> Result<Option<Manifold<D>>, QueryError> {
    WarmStart::default().manifold(a, b, max_distance)
}

impl<const D: usize> WarmStart<D> {
    /// [`manifold`], starting from the last answer and keeping this one.
    pub fn manifold(
        &mut self,
        a: &Posed<impl Support<D> + ?Sized, D>,
        b: &Posed<impl Support<D> + ?Sized, D>,
        max_distance: f32,
    ) -> Result<Option<Manifold<D>>, QueryError> {
        Ok(self
            .contact(a, b, max_distance)?
            .map(|contact| Manifold::around(a, b, &contact, max_distance)))
    }
}

impl<const D: usize> Manifold<D> {
    /// The manifold of a contact that is already known, such as a sweep's.
    #[inline]
    pub fn around(
        a: &Posed<impl Support<D> + ?Sized, D>,
        b: &Posed<impl Support<D> + ?Sized, D>,
        contact: &Contact<D>,
        max_distance: f32,
    ) -> Self {
        // A ball has no face.
        if a.shape.kind().or(b.shape.kind()).is(Kind::BALL) {
            return Self::of_one_point(contact);
        }
        let (a_face, b_face) = (|along| a.shape.face(along), |along| b.shape.face(along));
        Self::of_faces(
            (&Collider::new(&a), &a_face),
            (&Collider::new(&b), &b_face),
            contact,
            max_distance,
        )
    }

    #[inline(never)]
    fn of_faces(
        (a, a_face): (&Collider<D>, &dyn Fn(Vector<D>) -> Face<D>),
        (b, b_face): (&Collider<D>, &dyn Fn(Vector<D>) -> Face<D>),
        contact: &Contact<D>,
        max_distance: f32,
    ) -> Self {
        // Capsules that cross at over fifteen degrees share no stretch.
        let are_rods = D == 3 && a.kind().is(Kind::ROD) && b.kind().is(Kind::ROD);
        let axis = |body: &Collider<D>| body.axes().0[1];
        if are_rods && difference::cross(axis(a), axis(b)).dot(contact.normal).abs() > 0.26 {
            return Self::of_one_point(contact);
        }
        let (a_outline, b_outline) = (&a.shape.outline, &b.shape.outline);
        let offset = b.pose.position - a.pose.position;
        let span = span(a_outline.reach() + b_outline.reach(), offset);
        let size = a_outline.size().lesser(b_outline.size());
        let axes = Axes::new(a.pose.position, contact.normal, size, span);
        let (a_face, b_face) = (axes.face_of(a, a_face, 1.0), axes.face_of(b, b_face, -1.0));
        let mut candidates = Candidates::new();
        clip::shared(&a_face, &b_face, axes.slop, &mut candidates);
        axes.manifold(&mut candidates, contact, max_distance)
    }

    #[inline(always)]
    pub(crate) fn of_one_point(
        &Contact { distance, normal, point_a, point_b, converged }: &Contact<D>,
    ) -> Self {
        let point = ManifoldPoint { id: id([INSIDE; 2]), distance, point_a, point_b };
        Self { normal, points: heapless::Vec::from_array([point]), converged }
    }
}

fn id([of_a, of_b]: [clip::Feature; 2]) -> u64 {
    u64::from(of_a) << 32 | u64::from(of_b)
}

/// The contact's own axes, scaled by a power of two so that areas neither overflow nor vanish.
pub(crate) struct Axes<const D: usize> {
    origin: Vector<D>,
    directions: [Vector<D>; 3],
    scale: f32,
    /// Nearer than this, two places are one; scaled.
    slop: f32,
}

impl<const D: usize> Axes<D> {
    #[inline]
    pub fn new(origin: Vector<D>, normal: Vector<D>, smaller_size: f32, span: f32) -> Self {
        let ([x, y], scale) = (tangents(normal, 1.0), span.larger(LEAST_LENGTH).inverse_binade());
        Self {
            origin,
            directions: [x, y, normal],
            scale,
            slop: 2.0 * tolerance(smaller_size, span) * scale,
        }
    }

    #[inline(always)]
    fn of(&self, offset: Vector<D>) -> Vector {
        Vector::from_fn(inline!(|axis| self.directions[axis].dot(offset) * self.scale))
    }

    /// A point's height along the normal.
    pub fn height_of(&self, point: Vector<D>) -> f32 {
        self.of(point - self.origin)[2]
    }

    /// The face that a shape turns along the normal (`up` is 1) or against it (-1), with its rounding.
    pub fn face_of(
        &self,
        posed: &Collider<D>,
        face: &dyn Fn(Vector<D>) -> Face<D>,
        up: f32,
    ) -> FlatFace {
        let (own, radius) = (posed.axes(), posed.shape.outline.radius);
        let face = face(own.apply_inverse(self.directions[2] * up));
        let offset = posed.pose.position - self.origin + self.directions[2] * (up * radius);
        let corners = clip::collect(
            face.corners().map(|(point, id)| (self.of(own.apply(point) + offset), id)),
        );
        let mut polygon = FlatFace { corners, roundness: (face.roundness + radius) * self.scale };
        polygon.flatten(up);
        polygon
    }

    pub fn manifold(
        &self,
        candidates: &mut Candidates,
        contact: &Contact<D>,
        max_distance: f32,
    ) -> Manifold<D> {
        let least = contact.distance * self.scale;
        let most = (max_distance * self.scale).larger(least) + 0.25 * self.slop;
        candidates.retain(|candidate| candidate.distance <= most);

        if candidates.is_empty() {
            return Manifold::of_one_point(contact);
        }
        // A curved rim dips below the corners that stand for it.
        if candidates.iter().all(|candidate| candidate.distance > least + 0.5 * self.slop) {
            candidates.truncate(candidates.capacity() - 1);
            let _ = candidates.push(Candidate {
                at: self.of(contact.point_a - self.origin),
                distance: least,
                features: [INSIDE; 2],
            });
        }
        let ([x, y, normal], unscale) = (self.directions, 1.0 / self.scale);
        let points =
            clip::collect(spread(candidates, 2 * (D - 1), self.slop).iter().map(|candidate| {
                let (on_a, distance) = (
                    (x * candidate.at[0] + y * candidate.at[1] + normal * candidate.at[2])
                        * unscale,
                    candidate.distance.larger(least) * unscale,
                );
                ManifoldPoint {
                    id: id(candidate.features),
                    distance,
                    point_a: on_a + self.origin,
                    point_b: (on_a + normal * distance) + self.origin,
                }
            }));
        Manifold { normal, points, converged: contact.converged }
    }
}
