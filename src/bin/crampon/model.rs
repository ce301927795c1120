//! A mesh file, read and built into the kernel's tree.

use std::io::Read;
use std::path::Path;

use anyhow::Result;
use crampon::math::Vector;
use crampon::ray::{Outcome, Ray};
use crampon::scene::{self, Block, Mesh, MeshHit};
use crampon::{Batch, Error};

use crate::formats::Fault;
use crate::formats::mesh::{MAX_FILE_BYTES, Triangles};
use crate::input::Input;
use crate::picture::{Color, Subject, Surface};

pub struct Model(Mesh<Vec<Block>>);

pub fn read_triangles(path: &Path) -> Result<Triangles> {
    let mut input = Input::open(path)?;
    let mut read = || {
        let mut bytes = Vec::new();
        let length = input.length.unwrap_or(0);
        if length <= MAX_FILE_BYTES {
            bytes.reserve_exact(length as usize);
            input.by_ref().take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
        }
        if length.max(bytes.len() as u64) > MAX_FILE_BYTES {
            let limit = MAX_FILE_BYTES >> 30;
            return Err(Fault::new(format!("the mesh is past the limit of {limit} GiB")));
        }
        Triangles::parse(&bytes, &path.extension().unwrap_or_default().to_string_lossy())
    };
    read().map_err(|fault| fault.in_file(&input.name))
}

impl Model {
    pub fn new(Triangles { vertices, corners }: &Triangles) -> Result<Self, Error> {
        let storage = vec![Block::ZERO; Mesh::blocks_needed(corners.len())];
        Mesh::build(storage, scene::Triangles::Indexed { vertices, indices: corners }).map(Self)
    }

    /// Makes `hits` the closest hit of each ray.
    pub fn closest(&self, rays: &[Ray], hits: &mut Vec<MeshHit>) -> Result<(), Error> {
        hits.resize(rays.len(), MeshHit::MISS);
        Batch::new().closest_hits(&self.0, rays, hits)
    }

    /// Makes `outcomes` say whether each ray hits anything.
    pub fn any(&self, rays: &[Ray], outcomes: &mut Vec<Outcome>) -> Result<(), Error> {
        outcomes.resize(rays.len(), Outcome::Miss);
        Batch::new().any_hits(&self.0, rays, outcomes)
    }
}

impl Subject for Model {
    const SKY_RAYS: usize = 6;

    fn surfaces(&self, rays: &[Ray]) -> Result<Vec<Option<Surface>>> {
        const CLAY: Color = Vector([0.8, 0.56, 0.36]);
        let mut hits = Vec::new();
        self.closest(rays, &mut hits)?;
        let surface = |MeshHit { d, normal, .. }| Surface { d, normal, color: CLAY };
        Ok(hits.into_iter().map(|hit| hit.is_hit().then(|| surface(hit))).collect())
    }

    fn blocked(&self, rays: &[Ray]) -> Result<Vec<bool>> {
        let mut outcomes = Vec::new();
        self.any(rays, &mut outcomes)?;
        Ok(outcomes.into_iter().map(|outcome| outcome == Outcome::Hit).collect())
    }
}
