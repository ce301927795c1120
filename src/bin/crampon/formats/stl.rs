//! STL, binary and text, through `mesh-loader`.

use super::mesh::{Triangles, check_triangle_count};
use super::text::{decode, lines, words};
use super::{Fault, Result};

const TITLE_BYTES: usize = 80;
const HEADER_BYTES: usize = TITLE_BYTES + 4;
const FACET_BYTES: usize = 50;

pub fn parse(bytes: &[u8]) -> Result<Triangles> {
    // Binary titles begin with "solid" too, but no count within the limit ends in a text byte.
    let start = decode(&bytes[..bytes.len().min(2 * HEADER_BYTES + 2)])?;
    let is_text = words(&start).next().is_some_and(|word| word.eq_ignore_ascii_case(b"solid"))
        && start.get(HEADER_BYTES - 1).is_none_or(|&byte| byte >= b'\t')
        && !start.contains(&0);
    let facets = if is_text { text_facets(&decode(bytes)?)? } else { binary_facets(bytes)? };
    let scene = mesh_loader::stl::from_slice(&facets).map_err(with_line)?;
    let mut mesh = Triangles::default();
    for solid in scene.meshes {
        let first = mesh.vertices.len() as u32;
        mesh.vertices.extend(solid.vertices);
        for face in solid.faces {
            mesh.add_face(&face.map(|corner| first + corner)).map_err(Fault::new)?;
        }
    }
    Ok(mesh)
}

/// Whether the file is as long as a binary header says.
pub fn has_binary_length(bytes: &[u8]) -> bool {
    split_binary(bytes)
        .is_some_and(|(count, data)| count.checked_mul(FACET_BYTES) == Some(data.len()))
}

fn split_binary(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let (count, data) = bytes.get(TITLE_BYTES..)?.split_first_chunk()?;
    Some((u32::from_le_bytes(*count) as usize, data))
}

/// The facets under a blank header, without any padding after them.
fn binary_facets(bytes: &[u8]) -> Result<Vec<u8>> {
    let (claimed, data) = split_binary(bytes)
        .ok_or_else(|| Fault::new("neither a text STL nor long enough for a binary one"))?;
    let held = data.len() / FACET_BYTES;
    if claimed > held {
        let cause = format!("the header claims {claimed} triangles, but the file holds {held}");
        return Err(Fault::new(cause));
    }
    // Programs that write to a pipe cannot go back to fill in the count.
    let count = if claimed == 0 { held } else { claimed };
    check_triangle_count(count).map_err(Fault::new)?;
    Ok([&[0; HEADER_BYTES], &data[..count * FACET_BYTES]].concat())
}

/// The text in lower case, line for line, without the names and normals that programs misspell.
fn text_facets(text: &[u8]) -> Result<Vec<u8>> {
    let mut kept = Vec::with_capacity(text.len());
    let mut expected: &[&[u8]] = &[b"solid"];
    for (at, line) in (1..).zip(lines(text)) {
        let Some(keyword) = words(line).next() else {
            kept.push(b'\n');
            continue;
        };
        let is = |word: &[u8]| keyword.eq_ignore_ascii_case(word);
        // On this fault `mesh-loader` would go on to read the text as binary.
        if !expected.is_empty() && !expected.iter().any(|word| is(word)) {
            return Err(Fault::at(at, "expected facet or endsolid"));
        }
        expected = if is(b"solid") { &[b"facet", b"endsolid"] } else { &[] };
        let plain: [&[u8]; 3] = [b"solid ", b"facet normal 0 0 0", b"endsolid"];
        let plain = plain.into_iter().find(|plain| words(plain).next().is_some_and(is));
        kept.extend_from_slice(plain.unwrap_or(line.trim_ascii()));
        kept.push(b'\n');
    }
    kept.make_ascii_lowercase();
    Ok(kept)
}

/// Moves the line out of a message that ends in `(line:column)`.
fn with_line(error: std::io::Error) -> Fault {
    let message = error.to_string();
    let located = message
        .rsplit_once(" (")
        .and_then(|(cause, place)| Some(Fault::at(place.split(':').next()?.parse().ok()?, cause)));
    located.unwrap_or(Fault::new(&message))
}
