//! Convex shapes against a posed mesh.
//!
//! Each triangle near the shape is asked as a convex shape of its own, and [`internal_edges`] then corrects what only
//! looks like a contact because the surface was cut into triangles. No links between triangles are stored.

mod facet;
mod gather;
mod internal_edges;
mod manifolds;
mod sweep;
mod visitor;

use core::ops::ControlFlow::{Break, Continue};

pub use sweep::MeshImpact;
use visitor::{Pending, Visitor};

use super::{Mesh, MeshRef};
use crate::convex::{Manifold, Motion};
use crate::lanes::{Backend, Block};
use crate::math::{Aabb, Pose};
use crate::shape::{Cuboid, Posed, Support};
use crate::{Batch, QueryError};

impl<S: AsRef<[Block]>> Mesh<S> {
    /// This mesh at a pose, or at a position without rotation, for queries with shapes and for scenes.
    pub fn at(&self, pose: impl Into<Pose>) -> Posed<MeshRef<'_>> {
        Posed { pose: pose.into(), shape: self.borrowed() }
    }
}

impl Mesh<()> {
    /// The triangle that a point of a mesh's manifold lies on, from the point's id.
    pub const fn triangle_of(id: u64) -> u32 {
        (id >> gather::TRIANGLE_SHIFT) as u32
    }
}

/// A mesh is a surface with two sides and no inside. It is a, so normals point from it to the shape.
///
/// Distances are right to twice the tolerance of a [`convex`](crate::convex) pair of the shape and a triangle.
impl Posed<MeshRef<'_>> {
    /// A box in the world that holds the mesh.
    pub fn bounds(&self) -> Result<Aabb, QueryError> {
        if !self.pose.is_valid() {
            return Err(QueryError::BadPlacement);
        } else if self.shape.is_empty() {
            return Ok(Aabb::EMPTY);
        }
        let own = self.shape.bounds();
        let pose = Pose { position: self.pose.apply(own.center()), ..self.pose };
        let rounding = 8.0 * f32::EPSILON * own.center().max_norm();
        Ok(Cuboid { half_extents: own.half_extents() }.at(pose).bounds()?.grown(rounding))
    }

    /// Whether a shape shares a point with any triangle.
    pub fn overlap(&self, shape: &Posed<impl Support>) -> Result<bool, QueryError> {
        Batch::new().mesh_overlap(self, shape)
    }

    /// Visits the manifolds in which a shape is at most `max_distance` from the mesh.
    ///
    /// Contacts whose normals are within three degrees share a manifold, so a flat floor gives one, however
    /// it is cut up. An id names a triangle as well as the features: see [`Mesh::triangle_of`].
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
        visit: impl FnMut(&Manifold),
    ) -> Result<(), QueryError> {
        Batch::new().mesh_manifolds(self, shape, max_distance, visit)
    }

    /// When a moving shape first touches the mesh. If it starts in touch, this is its deepest contact.
    pub fn sweep(
        &self,
        shape: &Posed<impl Support>,
        motion: impl Into<Motion>,
    ) -> Result<Option<MeshImpact>, QueryError> {
        self.sweep_where(shape, motion, |_| true)
    }

    /// The first of the impacts that a filter accepts. It sees first touches of triangles, in no fixed order.
    ///
    /// To slide along what the shape already touches, accept only normals that oppose the motion.
    pub fn sweep_where(
        &self,
        shape: &Posed<impl Support>,
        motion: impl Into<Motion>,
        accept: impl Fn(&MeshImpact) -> bool,
    ) -> Result<Option<MeshImpact>, QueryError> {
        Batch::new().mesh_sweep(self, shape, motion, accept)
    }
}

/// One shape against a mesh, with its triangles across lanes of a chosen width. A posed mesh's own methods
/// are these at the best width, so only tests of the other widths need them.
impl<B: Backend> Batch<B> {
    /// Whether a shape shares a point with any triangle.
    #[doc(hidden)]
    pub fn mesh_overlap(
        self,
        mesh: &Posed<MeshRef>,
        shape: &Posed<impl Support>,
    ) -> Result<bool, QueryError> {
        let visitor = Visitor::new(mesh, shape)?;
        let (mut pending, mut found) = (Pending::new(), Ok(false));
        let mut ask = |pending: &mut Pending| {
            let mut answers = [Ok(false); visitor::GROUP];
            let answers = answers.get_mut(..pending.len()).unwrap_or_default();
            let _ = self.narrow_overlap(&pending.against(&visitor.shape), answers);
            pending.clear();
            found = answers.iter().copied().find(Result::is_err).unwrap_or(found);
            if answers.contains(&Ok(true)) { Break(()) } else { Continue(()) }
        };
        let stopped = visitor.near(0.0, |facet| {
            let (lowest, gap) = visitor.lowest(&facet);
            if gap > facet.slop {
                return Continue(());
            } else if gap < 0.0 && visitor.pierces(&facet, lowest, gap) {
                return Break(());
            }
            if pending.fill(&facet) { ask(&mut pending) } else { Continue(()) }
        });
        if stopped.is_some() || ask(&mut pending).is_break() { Ok(true) } else { found }
    }

    /// Visits the manifolds in which a shape is at most `max_distance` from a mesh.
    #[doc(hidden)]
    pub fn mesh_manifolds(
        self,
        mesh: &Posed<MeshRef>,
        shape: &Posed<impl Support>,
        max_distance: f32,
        mut visit: impl FnMut(&Manifold),
    ) -> Result<(), QueryError> {
        manifolds::find(self, &Visitor::new(mesh, shape)?, max_distance, &mut visit)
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
        self.mesh_sweep_until(mesh, shape, motion.into(), 1.0, &accept)
    }
}
