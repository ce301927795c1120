//! What a mesh reader collects, and how that becomes `f32` triangles about an origin.

use super::number::fits_f32;
use super::origin::{Bounds, Origin};
use super::{Fault, Result, memory, polygon};

/// The most triangles in a mesh.
const MAX_TRIANGLES: usize = 50_000_000;
/// The most corners of one face. Cutting up a concave face can take the square of this in steps.
const MAX_CORNERS: usize = 20_000;
/// The error that the kernel allows itself in a hit, as a share of the scene's size.
const HIT_ERROR: f64 = 1e-5;

/// Triangles in the file's order. A face of `n` corners is `n - 2` of them.
#[derive(Default)]
pub struct Triangles {
    pub origin: Origin,
    /// Relative to the origin.
    pub vertices: Vec<[f32; 3]>,
    pub corners: Vec<[u32; 3]>,
}

impl Triangles {
    /// The corners of each triangle in turn.
    pub fn points(&self) -> impl Iterator<Item = [f32; 3]> + Clone {
        self.corners.as_flattened().iter().map(|&corner| self.vertices[corner as usize])
    }
}

/// Vertices as the file has them, and faces. A face may come before its vertices, but the reader sees to
/// it that they all exist in the end.
#[derive(Default)]
pub struct Faces {
    vertices: Vec<[f64; 3]>,
    /// Each vertex that is not finite, with its line. It is a fault only if a face uses it.
    unusable: Vec<(usize, Option<u64>)>,
    /// Each face as the fan from its first corner.
    fans: Vec<[u32; 3]>,
    /// Where each face of more than three corners starts and ends among the fans.
    polygons: Vec<[u32; 2]>,
    /// The corners of the face that is being read.
    open: Vec<u32>,
}

impl Faces {
    /// Makes room for as much as a header promises.
    pub fn reserve(&mut self, vertices: usize, faces: usize) -> Result<()> {
        check_triangle_count(faces)?;
        memory::reserve(&mut self.vertices, vertices)?;
        Ok(memory::reserve(&mut self.fans, faces)?)
    }

    pub fn vertex_count(&self) -> usize {
        self.vertices.len()
    }

    /// How many corners the face that is being read has so far.
    pub fn corner_count(&self) -> usize {
        self.open.len()
    }

    #[inline]
    pub fn add_vertex(&mut self, vertex: [f64; 3], line: Option<u64>) -> Result<()> {
        if !vertex.into_iter().all(fits_f32) {
            memory::push(&mut self.unusable, (self.vertices.len(), line))?;
        }
        Ok(memory::push(&mut self.vertices, vertex)?)
    }

    #[inline]
    pub fn add_corner(&mut self, vertex: u32) -> Result<()> {
        if self.open.len() == MAX_CORNERS {
            let cause = format!("a face has too many corners; the limit is {MAX_CORNERS}");
            return Err(Fault::new(cause));
        }
        self.open.push(vertex);
        Ok(())
    }

    /// Makes a face of the corners since the last. Points and lines add nothing.
    #[inline]
    pub fn end_face(&mut self) -> Result<()> {
        let (start, count) = (self.fans.len(), self.open.len().saturating_sub(2));
        check_triangle_count(start + count)?;
        memory::reserve(&mut self.fans, count)?;
        self.fans.extend(polygon::fan(&self.open));
        self.open.clear();
        if count > 1 {
            memory::push(&mut self.polygons, [start as u32, (start + count) as u32])?;
        }
        Ok(())
    }

    /// Rounds the vertices about an origin near those that the faces use.
    pub fn into_triangles(self) -> Result<Triangles> {
        if self.fans.is_empty() {
            return Err(Fault::new("found no faces; a mesh is an OBJ, STL or PLY file with faces"));
        }
        self.check_finite()?;
        let used = self.fans.as_flattened().iter().map(|&corner| self.vertices[corner as usize]);
        let bounds = Bounds::around(used);
        let origin = Origin::near(bounds.center(), bounds.extent(), HIT_ERROR * bounds.extent());
        let vertices = memory::collect(self.vertices.iter().map(|&at| origin.to_local(at)))?;
        let mut corners = self.fans;
        // Faces are cut up after rounding, as it is the rounded triangles that must not overlap.
        for [start, end] in self.polygons {
            polygon::recut(&vertices, &mut corners[start as usize..end as usize])?;
        }
        Ok(Triangles { origin, vertices, corners })
    }

    fn check_finite(&self) -> Result<()> {
        if self.unusable.is_empty() {
            return Ok(());
        }
        for (index, &corner) in self.fans.as_flattened().iter().enumerate() {
            if let Ok(found) = self.unusable.binary_search_by_key(&(corner as usize), |it| it.0) {
                let (vertex, triangle) = (self.vertices[corner as usize], index / 3);
                let cause = format!(
                    "a vertex needs three finite numbers; \
                     {vertex:?} in triangle {triangle} is not finite in f32"
                );
                return Err(Fault { line: self.unusable[found].1, cause });
            }
        }
        Ok(())
    }
}

#[inline]
fn check_triangle_count(count: usize) -> Result<()> {
    match count {
        ..=MAX_TRIANGLES => Ok(()),
        _ => Err(Fault::new(format!("the mesh is past the limit of {MAX_TRIANGLES} triangles"))),
    }
}
