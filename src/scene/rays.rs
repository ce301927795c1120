//! Rays against a scene.

use core::ops::ControlFlow::{Break, Continue};

use super::{Body, Handle, Scene};
use crate::QueryError;
use crate::composite::{MeshHit, MeshRef, PieceHit};
use crate::convex::ShapeHit;
use crate::math::Vector;
use crate::ray::Ray;
use crate::shape::{Posed, Support};

/// Where a ray meets an item of a scene.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct SceneHit {
    /// The item.
    pub handle: Handle,
    /// How far along the ray, in units of its direction.
    pub d: f32,
    /// A unit normal in the world's frame, as [`ShapeHit`] and [`MeshHit`] give it.
    pub normal: Vector,
    /// On a mesh, the triangle; on another composite, the piece; on a shape, `u32::MAX`.
    pub triangle: u32,
    /// On a triangle, the weight of its second corner.
    pub s: f32,
    /// On a triangle, the weight of its third corner.
    pub t: f32,
    /// Whether the ray starts on or inside a shape.
    pub at_start: bool,
}

type SceneAnswer = Result<Option<SceneHit>, QueryError>;

impl SceneHit {
    pub(super) fn on_shape(handle: Handle, ShapeHit { d, normal, at_start }: ShapeHit) -> Self {
        Self { handle, d, normal, triangle: u32::MAX, s: 0.0, t: 0.0, at_start }
    }

    fn on_piece(handle: Handle, &PieceHit { d, normal, piece, s, t, at_start }: &PieceHit) -> Self {
        Self { handle, d, normal, triangle: piece, s, t, at_start }
    }

    fn on_mesh(
        handle: Handle,
        mesh: &Posed<MeshRef>,
        &MeshHit { d, s, t, triangle, normal }: &MeshHit,
    ) -> Self {
        Self {
            handle,
            d,
            normal: mesh.pose.rotation.apply(normal),
            triangle,
            s,
            t,
            at_start: false,
        }
    }

    /// Takes the place of the closest hit so far if it is nearer, or as near and in a lower slot.
    fn compete(self, closest: &mut Option<Self>) {
        if closest.is_none_or(|other| (self.d, self.handle) < (other.d, other.handle)) {
            *closest = Some(self);
        }
    }
}

impl<S: Support> Scene<'_, S> {
    /// The hit with the least `d` on the items that are on one of a mask's layers; of several, the one in
    /// the lowest slot. Shapes are solid, and meshes have two sides.
    pub fn closest_hit(&self, ray: &Ray, mask: u32) -> Result<Option<SceneHit>, QueryError> {
        self.closest_hit_where(ray, mask, |_| true)
    }

    /// The closest of the hits that a filter accepts. The filter sees hits in no fixed order.
    ///
    /// To skip the shooter: `|hit| hit.handle != shooter`.
    pub fn closest_hit_where(
        &self,
        ray: &Ray,
        mask: u32,
        accept: impl Fn(&SceneHit) -> bool,
    ) -> Result<Option<SceneHit>, QueryError> {
        self.closest_among(ray, mask, |handle, body, end| {
            first_hit(handle, body, ray, end, &accept)
        })
    }

    /// The closest of the hits that `hit_on` gives for the items along a ray, each with the `d` past which
    /// it is not wanted.
    #[inline(always)]
    pub(super) fn closest_among(
        &self,
        ray: &Ray,
        mask: u32,
        mut hit_on: impl FnMut(Handle, &Body<S>, f32) -> SceneAnswer,
    ) -> SceneAnswer {
        let (mut closest, mut end) = (None, ray.max);
        let failed = self.index.tree.along(ray, Vector::ZERO, |slot| {
            let Some((handle, body)) = self.masked(slot, mask) else { return Continue(end) };
            match hit_on(handle, body, end) {
                Ok(hit) => hit.into_iter().for_each(|hit| hit.compete(&mut closest)),
                Err(error) => return Break(error),
            }
            end = closest.map_or(end, |hit| hit.d);
            Continue(end)
        })?;
        failed.map_or(Ok(closest), Err)
    }

    /// Whether the ray meets any item that is on one of a mask's layers.
    pub fn any_hit(&self, ray: &Ray, mask: u32) -> Result<bool, QueryError> {
        self.any_hit_where(ray, mask, |_| true)
    }

    /// Whether there is a hit that a filter accepts.
    pub fn any_hit_where(
        &self,
        ray: &Ray,
        mask: u32,
        accept: impl Fn(&SceneHit) -> bool,
    ) -> Result<bool, QueryError> {
        let mut otherwise = Ok(false);
        let stopped = self.index.tree.along(ray, Vector::ZERO, |slot| {
            let found = match self.masked(slot, mask) {
                None => Ok(false),
                Some((handle, Body::Mesh(mesh))) => {
                    mesh.shape.any_hit_where(&ray.seen_from(&mesh.pose), |hit| {
                        accept(&SceneHit::on_mesh(handle, mesh, hit))
                    })
                }
                Some((handle, Body::Composite(composite))) => {
                    let found =
                        composite.hit(ray, true, &|hit| accept(&SceneHit::on_piece(handle, hit)));
                    found.map(|hit| hit.is_some())
                }
                Some((handle, body)) => {
                    first_hit(handle, body, ray, ray.max, &accept).map(|hit| hit.is_some())
                }
            };
            otherwise = otherwise.and(found);
            if found == Ok(true) { Break(()) } else { Continue(ray.max) }
        })?;
        if stopped.is_some() { Ok(true) } else { otherwise }
    }
}

/// One item's first accepted hit, which is not wanted past `end`.
#[inline]
pub(super) fn first_hit(
    handle: Handle,
    body: &Body<impl Support>,
    ray: &Ray,
    end: f32,
    accept: impl Fn(&SceneHit) -> bool,
) -> Result<Option<SceneHit>, QueryError> {
    Ok(match body {
        // With the whole range, since a shorter one could change the last bits with the order of visits.
        Body::Shape(shape) => {
            shape.cast(ray)?.map(|hit| SceneHit::on_shape(handle, hit)).filter(accept)
        }
        Body::Composite(composite) => {
            let named = |hit: &PieceHit| SceneHit::on_piece(handle, hit);
            composite.hit(ray, false, &|hit| accept(&named(hit)))?.as_ref().map(named)
        }
        Body::Mesh(mesh) => {
            let placed = |hit: &MeshHit| SceneHit::on_mesh(handle, mesh, hit);
            let own = ray.seen_from(&mesh.pose);
            mesh.shape
                .closest_hit_before(&own, end, &|hit| accept(&placed(hit)))?
                .as_ref()
                .map(placed)
        }
    })
}
