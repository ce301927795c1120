//! A mesh file, read and built into the kernel's tree.

use std::iter::repeat_n;
use std::path::Path;

use anyhow::{Context, Result};
use crampon::math::Vector;
use crampon::ray::{Outcome, Ray};
use crampon::scene::{self, Block, Mesh, MeshHit};
use crampon::{Batch, Error};

use crate::formats::faces::Triangles;
use crate::formats::{memory, mesh};
use crate::input::Input;
use crate::picture::{Color, Subject, Surface};

pub struct Model(Mesh<Vec<Block>>);

pub fn read_triangles(path: &Path) -> Result<Triangles> {
    let mut input = Input::open(path)?;
    let (length, extension) = (input.length, path.extension().unwrap_or_default());
    mesh::read(&mut input, length, &extension.to_string_lossy())
        .map_err(|fault| fault.in_file(&input.name))
}

impl Model {
    /// The model is in the triangles' local frame.
    pub fn new(Triangles { vertices, corners, .. }: &Triangles) -> Result<Self> {
        let storage = memory::collect(repeat_n(Block::ZERO, Mesh::blocks_needed(corners.len())))
            .with_context(|| format!("cannot build a tree of {} triangles", corners.len()))?;
        Ok(Self(Mesh::build(storage, scene::Triangles::Indexed { vertices, indices: corners })?))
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
