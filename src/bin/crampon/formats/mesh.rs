//! Triangles from a mesh file of any of the three formats.

use std::io::Read;

use super::faces::{Faces, Triangles};
use super::{Fault, Result, memory, obj, ply, stl, text};

/// The largest mesh file.
const MAX_FILE_BYTES: u64 = 4 << 30;

/// Reads a file by its extension or, if that says nothing, by how it begins. `length` is the file's, unless it
/// is a pipe.
pub fn read(file: impl Read, length: Option<u64>, extension: &str) -> Result<Triangles> {
    let faces = parse(&read_whole(file, length.unwrap_or(0))?, extension)?;
    faces.into_triangles()
}

fn read_whole(file: impl Read, length: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if length <= MAX_FILE_BYTES {
        memory::reserve(&mut bytes, length as usize)?;
        file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    }
    if length.max(bytes.len() as u64) > MAX_FILE_BYTES {
        let limit = MAX_FILE_BYTES >> 30;
        return Err(Fault::new(format!("the mesh is past the limit of {limit} GiB")));
    }
    Ok(bytes)
}

fn parse(bytes: &[u8], extension: &str) -> Result<Faces> {
    let start = text::decode(&bytes[..bytes.len().min(256)])?.to_ascii_lowercase();
    match (&*extension.to_ascii_lowercase(), text::words(&start).next()) {
        ("obj", _) => obj::parse(bytes),
        ("stl", _) => stl::parse(bytes),
        ("ply", _) | (_, Some(b"ply")) => ply::parse(bytes),
        (_, Some(b"solid")) => stl::parse(bytes),
        _ if stl::has_binary_length(bytes) => stl::parse(bytes),
        _ => obj::parse(bytes),
    }
}
