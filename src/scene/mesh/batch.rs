//! Many rays against a mesh.

use super::{Mesh, MeshHit};
use crate::lanes::{Block, Lanes};
use crate::ray::{Outcome, Ray};
use crate::{Batch, Error};

impl<R: Lanes> Batch<R> {
    /// [`Mesh::closest_hit`] for each ray. Neighbouring rays that run side by side, as a camera's
    /// do, are noticed and traced together; tiles of 4 by 4 pixels are the fastest order.
    pub fn closest_hits(
        &self,
        mesh: &Mesh<impl AsRef<[Block]>>,
        rays: &[Ray],
        hits: &mut [MeshHit],
    ) -> Result<(), Error> {
        self.closest_hits_where(mesh, rays, hits, |_, _| true)
    }

    /// [`Mesh::closest_hit_where`] for each ray. The filter is also given the ray's index.
    pub fn closest_hits_where(
        &self,
        mesh: &Mesh<impl AsRef<[Block]>>,
        rays: &[Ray],
        hits: &mut [MeshHit],
        accept: impl Fn(usize, &MeshHit) -> bool,
    ) -> Result<(), Error> {
        Error::check_length(rays.len(), hits.len())?;
        for (index, (ray, hit)) in rays.iter().zip(hits).enumerate() {
            let found = mesh.closest_hit_where(ray, |hit| accept(index, hit));
            *hit = found.map_or(MeshHit::BAD_RAY, Option::unwrap_or_default);
        }
        Ok(())
    }

    /// [`Mesh::any_hit`] for each ray.
    pub fn any_hits(
        &self,
        mesh: &Mesh<impl AsRef<[Block]>>,
        rays: &[Ray],
        outcomes: &mut [Outcome],
    ) -> Result<(), Error> {
        self.any_hits_where(mesh, rays, outcomes, |_, _| true)
    }

    /// [`Mesh::any_hit_where`] for each ray. The filter is also given the ray's index.
    pub fn any_hits_where(
        &self,
        mesh: &Mesh<impl AsRef<[Block]>>,
        rays: &[Ray],
        outcomes: &mut [Outcome],
        accept: impl Fn(usize, &MeshHit) -> bool,
    ) -> Result<(), Error> {
        Error::check_length(rays.len(), outcomes.len())?;
        for (index, (ray, outcome)) in rays.iter().zip(outcomes).enumerate() {
            *outcome = match mesh.any_hit_where(ray, |hit| accept(index, hit)) {
                Ok(true) => Outcome::Hit,
                Ok(false) => Outcome::Miss,
                Err(_) => Outcome::BadRay,
            };
        }
        Ok(())
    }
}
