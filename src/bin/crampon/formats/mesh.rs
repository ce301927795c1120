//! Triangles from a mesh file of any of the three formats.

use super::{Fault, Result, obj, ply, polygon, stl, text};

/// The largest mesh file.
pub const MAX_FILE_BYTES: u64 = 4 << 30;
/// The most triangles in a mesh.
const MAX_TRIANGLES: usize = 50_000_000;
/// The most corners of one face. Cutting up a concave face can take the square of this in steps.
const MAX_CORNERS: usize = 20_000;

/// Triangles in the file's order. A face of `n` corners is `n - 2` of them.
#[derive(Default)]
pub struct Triangles {
    pub vertices: Vec<[f32; 3]>,
    pub corners: Vec<[u32; 3]>,
}

impl Triangles {
    /// Reads a file by its extension or, if that says nothing, by how it begins.
    pub fn parse(bytes: &[u8], extension: &str) -> Result<Self> {
        let start = text::decode(&bytes[..bytes.len().min(256)])?.to_ascii_lowercase();
        let mesh = match (&*extension.to_ascii_lowercase(), text::words(&start).next()) {
            ("obj", _) => obj::parse(bytes),
            ("stl", _) => stl::parse(bytes),
            ("ply", _) | (_, Some(b"ply")) => ply::parse(bytes),
            (_, Some(b"solid")) => stl::parse(bytes),
            _ if stl::has_binary_length(bytes) => stl::parse(bytes),
            _ => obj::parse(bytes),
        }?;
        if mesh.corners.is_empty() {
            return Err(Fault::new("found no faces; a mesh is an OBJ, STL or PLY file with faces"));
        }
        Ok(mesh)
    }

    /// The corners of each triangle in turn.
    pub fn points(&self) -> impl Iterator<Item = [f32; 3]> + Clone {
        self.corners.as_flattened().iter().map(|&corner| self.vertices[corner as usize])
    }

    /// Adds a face between vertices that are already there. Points and lines add nothing.
    pub(super) fn add_face(&mut self, face: &[u32]) -> std::result::Result<(), String> {
        if face.len() > MAX_CORNERS {
            return Err(format!("a face has {} corners; the limit is {MAX_CORNERS}", face.len()));
        }
        check_triangle_count(self.corners.len() + face.len().saturating_sub(2))?;
        for &corner in face {
            let count = self.vertices.len();
            let vertex = self.vertices.get(corner as usize).ok_or_else(|| {
                format!("a face names vertex {corner}, but there are {count}, counted from 0")
            })?;
            if !vertex.iter().all(|coordinate| coordinate.is_finite()) {
                let triangle = self.corners.len();
                return Err(format!("triangle {triangle} has the corner {vertex:?}, not finite"));
            }
        }
        match *face {
            [] | [_] | [_, _] => {}
            [a, b, c] => self.corners.push([a, b, c]),
            _ => polygon::triangulate(&self.vertices, face, &mut self.corners),
        }
        Ok(())
    }
}

pub(super) fn check_triangle_count(count: usize) -> std::result::Result<(), String> {
    match count {
        ..=MAX_TRIANGLES => Ok(()),
        _ => Err(format!("the mesh is past the limit of {MAX_TRIANGLES} triangles")),
    }
}
