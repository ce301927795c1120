//! The queries of a posed composite.

use core::ops::ControlFlow::{self, Break, Continue};

use super::level::{self, Visitor};
use super::{Composite, Mesh, MeshRef, PieceHit};
use crate::convex::{Impact, Manifold, Motion, PIECE_SHIFT};
use crate::lanes::{Backend, Block};
use crate::math::{Aabb, Matrix, Pose, Vector};
use crate::ray::Ray;
use crate::shape::{Posed, Support};
use crate::{Batch, Error, QueryError};

/// Where a moving shape first touches a mesh or another [`Composite`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct MeshImpact {
    /// The time and the contact, with the composite as a.
    pub impact: Impact,
    /// The number of the piece that the contact's point is on: of a mesh's triangle, its position among those that the
    /// mesh was built from.
    pub triangle: u32,
}

/// The number of the piece that a point of a composite's manifold lies on, from the point's id.
pub const fn piece_of(id: u64) -> u32 {
    (id >> PIECE_SHIFT) as u32
}

impl Mesh<()> {
    /// The triangle that a point of a mesh's manifold lies on, from the point's id.
    pub const fn triangle_of(id: u64) -> u32 {
        piece_of(id)
    }
}

impl<S: AsRef<[Block]>> Mesh<S> {
    /// This mesh at a pose, or at a position without rotation, for queries with shapes and for scenes.
    pub fn at(&self, pose: impl Into<Pose>) -> Posed<MeshRef<'_>> {
        Posed { pose: pose.into(), shape: self.borrowed() }
    }
}

impl Posed<MeshRef<'_>> {
    /// A box in the world that holds the mesh.
    pub fn bounds(&self) -> Result<Aabb, QueryError> {
        self.world_bounds()
    }
}

/// A box that holds a turned and moved one.
pub(super) fn placed(own: Aabb, pose: &Pose) -> Result<Aabb, QueryError> {
    if !pose.is_valid() {
        return Err(QueryError::BadPlacement);
    } else if own.is_empty() {
        return Ok(Aabb::EMPTY);
    }
    let (axes, center, half) = (pose.rotation.matrix(), own.center(), own.half_extents());
    if !(half.is_finite() && center.is_finite()) {
        return Err(QueryError::BadShape);
    }
    let (middle, reach) =
        (axes.apply(center) + pose.position, Matrix(axes.0.map(Vector::abs)).apply(half));
    let reach = reach
        + (Vector::uniform(8.0 * (center.max_norm() + half.most())) + middle.abs())
            * (2.0 * f32::EPSILON);
    Ok(Aabb { min: middle - reach, max: middle + reach })
}

/// The composite is a, so normals point from it to the shape.
///
/// Distances are right to twice the tolerance of a [`convex`](crate::convex) pair of the shape and a piece.
impl<C: Composite> Posed<C> {
    /// A box in the world that holds the composite.
    pub fn world_bounds(&self) -> Result<Aabb, QueryError> {
        placed(self.shape.bounds(), &self.pose)
    }

    #[inline(always)]
    fn visited<T>(
        &self,
        shape: &Posed<impl Support>,
        query: impl FnOnce(&Visitor) -> T,
    ) -> Result<T, QueryError> {
        Visitor::with(shape, |body| {
            let can_meet = self.pose.is_valid() && (body.origin - self.pose.position).is_finite();
            if can_meet { Ok(query(body)) } else { Err(QueryError::BadPlacement) }
        })?
    }

    /// A ray's first hit; of several, the one on the lowest piece.
    pub fn closest_hit(&self, ray: &Ray) -> Result<Option<PieceHit>, QueryError> {
        self.hit(ray, false, &|_| true)
    }

    /// The closest of the hits that a filter accepts. The filter sees hits in no fixed order.
    pub fn closest_hit_where(
        &self,
        ray: &Ray,
        accept: impl Fn(&PieceHit) -> bool,
    ) -> Result<Option<PieceHit>, QueryError> {
        self.hit(ray, false, &accept)
    }

    /// Whether a ray meets any piece.
    pub fn any_hit(&self, ray: &Ray) -> Result<bool, QueryError> {
        Ok(self.hit(ray, true, &|_| true)?.is_some())
    }

    pub(crate) fn hit(
        &self,
        ray: &Ray,
        any: bool,
        accept: &dyn Fn(&PieceHit) -> bool,
    ) -> Result<Option<PieceHit>, QueryError> {
        if !self.pose.is_valid() {
            return Err(QueryError::BadPlacement);
        }
        let turned =
            |hit: &PieceHit| PieceHit { normal: self.pose.rotation.apply(hit.normal), ..*hit };
        Ok(self
            .shape
            .hit(&ray.seen_from(&self.pose), any, &|hit| accept(&turned(hit)))?
            .as_ref()
            .map(turned))
    }

    /// Whether a shape shares a point with any piece.
    pub fn overlap(&self, shape: &Posed<impl Support>) -> Result<bool, QueryError> {
        Ok(self.overlapping(shape, Break)?.is_some())
    }

    /// Visits the number of each piece that shares a point with a shape. The visitor may stop the search with
    /// [`ControlFlow::Break`], whose value is returned.
    pub fn overlapping<B>(
        &self,
        shape: &Posed<impl Support>,
        mut visit: impl FnMut(u32) -> ControlFlow<B>,
    ) -> Result<Option<B>, QueryError> {
        let mut stopped = None;
        let _ = self.visited(shape, |body| {
            level::overlapping(self, body, &mut |name| {
                stopped = visit(name.piece).break_value();
                if stopped.is_some() { Break(()) } else { Continue(()) }
            })
        })?;
        Ok(stopped)
    }

    /// Visits the manifolds in which a shape is at most `max_distance` from the pieces.
    ///
    /// Contacts of one material whose normals are within three degrees share a manifold, so a flat floor gives one,
    /// however it is cut up. There are at most 32; if more are left out, the last is not `converged`. An id names a
    /// piece as well as the features: see [`piece_of`].
    ///
    /// ```
    /// use crampon::scene::{Block, Mesh};
    /// use crampon::shape::{Cuboid, Support, Triangle};
    ///
    /// let [a, b, c, d] = [[-4.0, 0.0, -4.0], [-4.0, 0.0, 4.0], [4.0, 0.0, 4.0], [4.0, 0.0, -4.0]];
    /// let floor = [Triangle::new(a, b, c), Triangle::new(a, c, d)];
    /// let floor = Mesh::build([Block::ZERO; Mesh::blocks_needed(2)], &floor)?;
    /// let parcel = Cuboid::new([0.5; 3]).at([0.99, 0.48, 0.0]);
    /// let mut found = Vec::new();
    /// floor.at([0.0; 3]).manifolds(&parcel, 0.02, |manifold| found.push(manifold.clone()))?;
    /// assert_eq!((found.len(), found[0].points.len(), found[0].normal.0), (1, 4, [0.0, 1.0, 0.0]));
    /// # Ok::<(), crampon::Error>(())
    /// ```
    pub fn manifolds(
        &self,
        shape: &Posed<impl Support>,
        max_distance: f32,
        mut visit: impl FnMut(&Manifold),
    ) -> Result<(), QueryError> {
        self.visited(shape, |body| {
            level::manifolds(self, body, max_distance, &mut |_, found| visit(found))
        })
    }

    /// When a moving shape first touches a piece. If it starts in touch, this is its deepest contact.
    pub fn sweep(
        &self,
        shape: &Posed<impl Support>,
        motion: impl Into<Motion>,
    ) -> Result<Option<MeshImpact>, QueryError> {
        self.sweep_where(shape, motion, |_| true)
    }

    /// The first of the impacts that a filter accepts. It sees them in no fixed order.
    ///
    /// To slide along what the shape already touches, accept only normals that oppose the motion.
    pub fn sweep_where(
        &self,
        shape: &Posed<impl Support>,
        motion: impl Into<Motion>,
        accept: impl Fn(&MeshImpact) -> bool,
    ) -> Result<Option<MeshImpact>, QueryError> {
        let named =
            |name: level::Name, &impact: &Impact| MeshImpact { impact, triangle: name.piece };
        let found = self.visited(shape, |body| {
            level::sweep(self, body, motion.into(), &|name, impact| accept(&named(name, impact)))
        })?;
        Ok(found.map(|(name, impact)| named(name, &impact)))
    }
}

/// Many shapes against one composite. One that is not valid does not disturb the others. The lanes hold the triangles
/// under one shape at a time, so these take as long as a loop of the single queries.
impl<B: Backend> Batch<B> {
    /// Visits the manifolds of each shape, or its error, with its index.
    pub fn composite_manifolds(
        self,
        composite: &Posed<impl Composite>,
        shapes: &[Posed<impl Support>],
        max_distance: f32,
        mut visit: impl FnMut(usize, Result<&Manifold, QueryError>),
    ) {
        for (index, shape) in shapes.iter().enumerate() {
            if let Err(error) =
                composite.manifolds(shape, max_distance, |found| visit(index, Ok(found)))
            {
                visit(index, Err(error));
            }
        }
    }

    /// The first touch of each shape, with the motion at the same index.
    pub fn composite_sweep(
        self,
        composite: &Posed<impl Composite>,
        shapes: &[Posed<impl Support>],
        motions: &[Motion],
        answers: &mut [impl From<Result<Option<MeshImpact>, QueryError>>],
    ) -> Result<(), Error> {
        Error::check_length(shapes.len(), motions.len())
            .and(Error::check_length(shapes.len(), answers.len()))?;
        for ((shape, &motion), answer) in shapes.iter().zip(motions).zip(answers) {
            *answer = composite.sweep(shape, motion).into();
        }
        Ok(())
    }

    /// Whether a shape shares a point with any triangle.
    #[doc(hidden)]
    pub fn mesh_overlap(
        self,
        mesh: &Posed<MeshRef>,
        shape: &Posed<impl Support>,
    ) -> Result<bool, QueryError> {
        mesh.overlap(shape)
    }

    /// Visits the manifolds in which a shape is at most `max_distance` from a mesh.
    #[doc(hidden)]
    pub fn mesh_manifolds(
        self,
        mesh: &Posed<MeshRef>,
        shape: &Posed<impl Support>,
        max_distance: f32,
        visit: impl FnMut(&Manifold),
    ) -> Result<(), QueryError> {
        mesh.manifolds(shape, max_distance, visit)
    }

    /// The first of a moving shape's impacts on a mesh that a filter accepts.
    #[doc(hidden)]
    pub fn mesh_sweep(
        self,
        mesh: &Posed<MeshRef>,
        shape: &Posed<impl Support>,
        motion: impl Into<Motion>,
        accept: impl Fn(&MeshImpact) -> bool,
    ) -> Result<Option<MeshImpact>, QueryError> {
        mesh.sweep_where(shape, motion, accept)
    }
}
