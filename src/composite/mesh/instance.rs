//! A mesh as a source of pieces: as it is, or with a scale, one side and materials of its own.

use core::ops::ControlFlow::{self, Break, Continue};

use super::{Mesh, MeshHit, MeshRef};
use crate::composite::{Composite, Piece, PieceHit};
use crate::lanes::{Block, Lanes};
use crate::math::{Aabb, Vector};
use crate::ray::Ray;
use crate::shape::Triangle;
use crate::{Error, QueryError};

#[inline(always)]
fn flow(stopped: Option<()>) -> ControlFlow<()> {
    stopped.map_or(Continue(()), Break)
}

#[inline(always)]
fn on_piece(&MeshHit { d, s, t, triangle, normal }: &MeshHit) -> PieceHit {
    PieceHit { d, normal, piece: triangle, s, t, at_start: false }
}

/// A piece's number is its triangle's position among those that the mesh was built from.
impl<S: AsRef<[Block]>> Composite for Mesh<S> {
    fn bounds(&self) -> Aabb {
        self.layout.bounds
    }

    fn pieces<'a>(
        &'a self,
        near: &Aabb,
        visit: &mut dyn FnMut(u32, Piece<'a>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        flow(
            self.borrowed().overlapping(near, |index, &triangle| {
                visit(index as u32, Piece::Triangle(triangle))
            }),
        )
    }

    fn pieces_along<'a>(
        &'a self,
        ray: &Ray,
        half_extents: Vector,
        visit: &mut dyn FnMut(u32, Piece<'a>) -> ControlFlow<(), f32>,
    ) -> ControlFlow<()> {
        let visit = |index, &triangle: &Triangle| visit(index as u32, Piece::Triangle(triangle));
        flow(self.borrowed().along(ray, half_extents, visit).unwrap_or_default())
    }

    fn hit(
        &self,
        ray: &Ray,
        any: bool,
        accept: &dyn Fn(&PieceHit) -> bool,
    ) -> Result<Option<PieceHit>, QueryError> {
        let (mesh, found) = (self.borrowed(), core::cell::Cell::new(None));
        if !any {
            let accept = &|hit: &MeshHit| accept(&on_piece(hit));
            return Ok(mesh.closest_hit_before(ray, ray.max, accept)?.as_ref().map(on_piece));
        }
        mesh.any_hit_where(ray, |hit| {
            found.set(found.get().or_else(|| Some(on_piece(hit)).filter(accept)));
            found.get().is_some()
        })?;
        Ok(found.get())
    }

    fn is_surface(&self) -> bool {
        true
    }
}

/// One use of a mesh, with its own scale, sides and materials. It copies nothing, so many may share the mesh.
///
/// ```
/// use crampon::ray::Ray;
/// use crampon::scene::{Block, Composite, Mesh, MeshInstance};
/// use crampon::shape::Triangle;
///
/// let ramp = [Triangle::new([0.0, 0.0, 0.0], [0.0, 0.0, 4.0], [4.0, 4.0, 0.0])];
/// let ramp = Mesh::build([Block::ZERO; Mesh::blocks_needed(1)], &ramp)?;
/// let mirrored = MeshInstance::new(ramp.borrowed()).scaled([-1.0, 0.75, 1.0])?.one_sided();
/// let hit = mirrored.at([0.0; 3]).closest_hit(&Ray::new([-2.0, 9.0, 1.0], [0.0, -1.0, 0.0]))?.unwrap();
/// assert!(hit.d == 7.5 && (hit.normal[0] - 0.6).abs() < 1e-6);
/// # Ok::<(), crampon::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct MeshInstance<'a> {
    mesh: MeshRef<'a>,
    scale: Vector,
    is_one_sided: bool,
    materials: &'a [u8],
}

impl<'a> MeshInstance<'a> {
    /// The mesh as it is: unscaled, with two sides, and all of material 0.
    pub const fn new(mesh: MeshRef<'a>) -> Self {
        Self { mesh, scale: Vector([1.0; 3]), is_one_sided: false, materials: &[] }
    }

    /// With a factor along each of the mesh's axes, from 1e-6 to 1e6 in size. A negative one mirrors it, and what
    /// faced out still does.
    pub fn scaled(self, scale: impl Into<Vector>) -> Result<Self, Error> {
        let scale = scale.into();
        let is_valid = scale.0.iter().all(|factor| (1e-6..=1e6).contains(&factor.abs()));
        if is_valid { Ok(Self { scale, ..self }) } else { Err(QueryError::BadShape.into()) }
    }

    /// With triangles that are [`Piece::OneSided`].
    pub const fn one_sided(self) -> Self {
        Self { is_one_sided: true, ..self }
    }

    /// With a material for each triangle, or none.
    pub fn with_materials(self, materials: &'a [u8]) -> Result<Self, Error> {
        Error::check_length(if materials.is_empty() { 0 } else { self.mesh.len() }, materials.len())
            .map(|()| Self { materials, ..self })
    }

    #[inline(always)]
    fn placed(&self, piece: Piece) -> Piece<'static> {
        let (Piece::Triangle(Triangle { vertices: [a, b, c] })
        | Piece::OneSided(Triangle { vertices: [a, b, c] })) = piece
        else {
            return Piece::Triangle(Triangle::default());
        };
        let (b, c) =
            if self.scale[0] * self.scale[1] * self.scale[2] < 0.0 { (c, b) } else { (b, c) };
        let triangle =
            Triangle { vertices: [a.times(self.scale), b.times(self.scale), c.times(self.scale)] };
        if self.is_one_sided { Piece::OneSided(triangle) } else { Piece::Triangle(triangle) }
    }

    #[inline(always)]
    fn unscaled(&self, vector: Vector) -> Vector {
        vector.zip(self.scale, |own, factor| own / factor)
    }

    #[inline(always)]
    fn own_ray(&self, ray: &Ray) -> Ray {
        Ray { origin: self.unscaled(ray.origin), direction: self.unscaled(ray.direction), ..*ray }
    }
}

impl Composite for MeshInstance<'_> {
    fn bounds(&self) -> Aabb {
        let Aabb { min, max } = self.mesh.bounds();
        if self.mesh.is_empty() {
            Aabb::EMPTY
        } else {
            Aabb::around([min.times(self.scale), max.times(self.scale)])
        }
    }

    fn pieces<'a>(
        &'a self,
        near: &Aabb,
        visit: &mut dyn FnMut(u32, Piece<'a>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let own = Aabb::around([self.unscaled(near.min), self.unscaled(near.max)]);
        let rounding = own
            .min
            .abs()
            .larger(own.max.abs())
            .map(|reach| reach.lesser(f32::MAX) * (2.0 * f32::EPSILON));
        let own = if near.is_empty() {
            Aabb::EMPTY
        } else {
            Aabb { min: own.min - rounding, max: own.max + rounding }
        };
        self.mesh.pieces(&own, &mut |number, piece| visit(number, self.placed(piece)))
    }

    fn pieces_along<'a>(
        &'a self,
        ray: &Ray,
        half_extents: Vector,
        visit: &mut dyn FnMut(u32, Piece<'a>) -> ControlFlow<(), f32>,
    ) -> ControlFlow<()> {
        let (ray, half_extents) = (self.own_ray(ray), self.unscaled(half_extents).abs());
        self.mesh.pieces_along(&ray, half_extents, &mut |number, piece| {
            visit(number, self.placed(piece))
        })
    }

    fn hit(
        &self,
        ray: &Ray,
        any: bool,
        accept: &dyn Fn(&PieceHit) -> bool,
    ) -> Result<Option<PieceHit>, QueryError> {
        let (own, placed) = (self.own_ray(ray), |hit: &PieceHit| PieceHit {
            normal: self.unscaled(hit.normal).normalized(),
            ..*hit
        });
        let is_felt = |hit: &PieceHit| !self.is_one_sided || hit.normal.dot(own.direction) < 0.0;
        Ok(self
            .mesh
            .hit(&own, any, &|hit| is_felt(hit) && accept(&placed(hit)))?
            .as_ref()
            .map(placed))
    }

    fn material(&self, piece: u32) -> u32 {
        self.materials.get(piece as usize).map_or(0, |&material| material.into())
    }

    fn is_surface(&self) -> bool {
        true
    }
}
