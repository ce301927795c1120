//! Several contact points for one pair, so that a shape can rest on a face or an edge.

pub(super) mod cache;
mod clip;
mod feature;
pub(super) mod gathered;
pub(super) mod mosaic;
pub(super) mod points;
pub(super) mod question;
mod reduce;

use core::slice::from_ref;

use crate::QueryError;
use crate::convex::contact::WarmStart;
use crate::convex::method::run;
use crate::convex::solver::witness::Contact;
use crate::math::Vector;
use crate::shape::{Kind, MAX_CORNERS, Posed, Support};
use points::Points;
use question::{Question, Side};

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
        let faces = &|_, side, direction, flatness| match side {
            0 => a.shape.face_within(direction, flatness),
            _ => b.shape.face_within(direction, flatness),
        };
        let (sides, contacts) = (&[[Side::new(a), Side::new(b)]], from_ref(contact));
        Self::of_faces(&Question { sides, contacts, faces, ground: None, max_distance })
    }

    #[inline(always)]
    pub(super) fn of_faces(question: &Question<D>) -> Self {
        run(inline!(|| {
            let mut manifold = Self::default();
            if let Some(contact) = question.contacts.first() {
                Points::<D, f32>::find::<MAX_CORNERS, { 2 * MAX_CORNERS }>(
                    question,
                    inline!(|points| manifold = points.lane(0, contact)),
                );
            }
            manifold
        }))
    }

    /// Makes a of b, and b of a.
    pub(crate) fn exchange(&mut self) {
        self.normal = -self.normal;
        for point in &mut self.points {
            (point.point_a, point.point_b, point.id) =
                (point.point_b, point.point_a, point.id.rotate_left(32));
        }
    }

    #[inline(always)]
    pub(crate) fn of_one_point(
        &Contact { distance, normal, point_a, point_b, converged }: &Contact<D>,
    ) -> Self {
        let point = ManifoldPoint { id: u64::MAX, distance, point_a, point_b };
        Self { normal, points: heapless::Vec::from_array([point]), converged }
    }
}
