//! One shape against a scene. The scene's item is a, so normals point from it to the shape.

use core::ops::ControlFlow::{self, Break, Continue};

use super::{Body, Handle, Scene, padded};
use crate::composite::surface::MeshImpact;
use crate::convex::tolerance::tolerance;
use crate::convex::{Impact, Manifold, Motion, manifold, overlap, sweep};
use crate::lanes::Lanes;
use crate::shape::{Posed, Support};
use crate::{Batch, QueryError};

/// Where a moving shape first touches an item of a scene.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct SceneImpact {
    /// The item.
    pub handle: Handle,
    /// The time and the contact, with the item as a.
    pub impact: Impact,
    /// On a mesh, the triangle; on a shape, `u32::MAX`.
    pub triangle: u32,
}

impl<S: Support> Scene<'_, S> {
    /// Visits each item that shares a point with a shape and is on one of a mask's layers. The visitor may
    /// stop the search with [`ControlFlow::Break`], whose value is returned.
    pub fn overlapping<B>(
        &self,
        shape: &Posed<impl Support>,
        mask: u32,
        mut visit: impl FnMut(Handle) -> ControlFlow<B>,
    ) -> Result<Option<B>, QueryError> {
        let stopped = self.index.tree.overlapping(&shape.bounds()?, |slot| {
            let Some((handle, body)) = self.masked(slot, mask) else { return Continue(()) };
            let found = match body {
                Body::Shape(other) => overlap(other, shape),
                Body::Mesh(mesh) => mesh.overlap(shape),
            };
            match found {
                Ok(true) => visit(handle).map_break(Ok),
                Ok(false) => Continue(()),
                Err(error) => Break(Err(error)),
            }
        });
        stopped.transpose()
    }

    /// Visits the manifolds in which a shape is at most `max_distance` from the items on a mask's layers.
    /// A mesh may give several.
    pub fn manifolds(
        &self,
        shape: &Posed<impl Support>,
        max_distance: f32,
        mask: u32,
        mut visit: impl FnMut(Handle, &Manifold),
    ) -> Result<(), QueryError> {
        let bounds = shape.bounds()?.grown(max_distance.larger(0.0));
        if max_distance.is_nan() {
            return Err(QueryError::BadPlacement);
        }
        let failed = self.index.tree.overlapping(&bounds, |slot| {
            let Some((handle, body)) = self.masked(slot, mask) else { return Continue(()) };
            let mut visit = |found: &Manifold| visit(handle, found);
            let outcome = match body {
                Body::Shape(other) => {
                    manifold(other, shape, max_distance).map(|found| found.iter().for_each(visit))
                }
                Body::Mesh(mesh) => mesh.manifolds(shape, max_distance, &mut visit),
            };
            outcome.map_or_else(Break, Continue)
        });
        failed.map_or(Ok(()), Err)
    }

    /// When a moving shape first touches an item that is on one of a mask's layers. The items stand still.
    /// If the shape starts in touch, this is its deepest contact.
    pub fn sweep(
        &self,
        shape: &Posed<impl Support>,
        motion: impl Into<Motion>,
        mask: u32,
    ) -> Result<Option<SceneImpact>, QueryError> {
        self.sweep_where(shape, motion, mask, |_| true)
    }

    /// The first of the impacts that a filter accepts. It sees first touches of shapes and triangles, in
    /// no fixed order.
    ///
    /// To slide along what the shape already touches, accept only normals that oppose the motion.
    pub fn sweep_where(
        &self,
        shape: &Posed<impl Support>,
        motion: impl Into<Motion>,
        mask: u32,
        accept: impl Fn(&SceneImpact) -> bool,
    ) -> Result<Option<SceneImpact>, QueryError> {
        let (motion, outline): (Motion, _) = (motion.into(), shape.shape.outline());
        let bounds = padded(shape.bounds()?, 2.0 * tolerance(0.0, motion.translation.max_norm()));
        if !motion.is_valid() {
            return Err(QueryError::BadPlacement);
        }
        let (ray, half_extents) = motion.path(shape.pose.position, bounds, &outline);
        let (mut first, mut until) = (None::<SceneImpact>, 1.0);
        let failed = self.index.tree.along(&ray, half_extents, |slot| {
            let Some((handle, body)) = self.masked(slot, mask) else { return Continue(until) };
            let named = |&MeshImpact { impact, triangle }: &MeshImpact| SceneImpact {
                handle,
                impact,
                triangle,
            };
            let found = match body {
                Body::Shape(other) => sweep(other, Motion::NONE, shape, motion).map(|found| {
                    found
                        .map(|impact| SceneImpact { handle, impact, triangle: u32::MAX })
                        .filter(&accept)
                }),
                Body::Mesh(mesh) => Batch::new()
                    .mesh_sweep_until(mesh, shape, motion, until, &|found| accept(&named(found)))
                    .map(|found| found.as_ref().map(named)),
            };
            let order = |found: &SceneImpact| (found.impact.order(), found.handle);
            match found {
                Ok(Some(found)) if first.is_none_or(|first| order(&found) < order(&first)) => {
                    (first, until) = (Some(found), found.impact.time);
                }
                Ok(_) => {}
                Err(error) => return Break(error),
            }
            Continue(until)
        })?;
        failed.map_or(Ok(first), Err)
    }
}
