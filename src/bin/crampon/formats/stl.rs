//! STL, binary and text.

use super::faces::Faces;
use super::text::{decode, is_padding, lines, quoted, words};
use super::{Fault, Result, number};

const TITLE_BYTES: usize = 80;
const HEADER_BYTES: usize = TITLE_BYTES + 4;
const FACET_BYTES: usize = 50;

pub fn parse(bytes: &[u8]) -> Result<Faces> {
    // Binary titles begin with "solid" too, but no count within the limit ends in a text byte.
    let start = decode(&bytes[..bytes.len().min(2 * HEADER_BYTES + 2)])?;
    let is_text = start.get(HEADER_BYTES - 1).is_none_or(|&byte| byte >= b'\t')
        && !start.contains(&0)
        && !has_binary_length(bytes);
    if is_text { parse_text(&decode(bytes)?) } else { parse_binary(bytes) }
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

fn parse_binary(bytes: &[u8]) -> Result<Faces> {
    let (claimed, data) = split_binary(bytes)
        .ok_or_else(|| Fault::new("neither a text STL nor long enough for a binary one"))?;
    let (facets, left_over) = data.as_chunks::<FACET_BYTES>();
    let disagreement = |more: &str| {
        let held = facets.len();
        Fault::new(format!(
            "the header claims {claimed} triangles, but the file holds {held}{more}"
        ))
    };
    let unclaimed = facets.get(claimed..).ok_or_else(|| disagreement(""))?;
    // A program that writes to a pipe cannot go back to fill in the count, so the length overrules it.
    let last = unclaimed.iter().rposition(|facet| !is_padding(facet));
    if last.is_some() && !is_padding(left_over) {
        return Err(disagreement(" and part of another"));
    }
    let facets = &facets[..claimed + last.map_or(0, |last| last + 1)];
    let mut faces = Faces::default();
    faces.reserve(3 * facets.len(), facets.len())?;
    for facet in facets {
        // The first three numbers are the normal.
        for corner in &facet.as_chunks::<4>().0.as_chunks::<3>().0[1..] {
            add_corner(&mut faces, corner.map(|bytes| f32::from_le_bytes(bytes).into()), None)?;
        }
        faces.end_face()?;
    }
    Ok(faces)
}

#[inline]
fn add_corner(faces: &mut Faces, vertex: [f64; 3], line: Option<u64>) -> Result<()> {
    faces.add_corner(faces.vertex_count() as u32)?;
    faces.add_vertex(vertex, line)
}

fn parse_text(text: &[u8]) -> Result<Faces> {
    let (mut reader, mut last_line) = (TextReader::default(), 0);
    for (at, line) in (1..).zip(lines(text)) {
        let with_text = |fault: Fault| Fault::at(at, format!("{}: {}", fault.cause, quoted(line)));
        reader.read_line(line, at).map_err(with_text)?;
        last_line = at;
    }
    match reader.in_facet {
        true => Err(Fault::at(last_line, "the file ends within a facet")),
        false => Ok(reader.faces),
    }
}

/// Follows `facet`, `vertex` and `endfacet`. Programs spell the rest in many ways, and add to it.
#[derive(Default)]
struct TextReader {
    faces: Faces,
    in_facet: bool,
}

impl TextReader {
    fn read_line(&mut self, line: &[u8], at: u64) -> Result<()> {
        let mut words = words(line).peekable();
        // A solid's name may hold keywords. It ends with its line, or where the next facet begins.
        let mut in_name = false;
        while let Some(word) = words.next() {
            let is = |keyword: &[u8]| word.eq_ignore_ascii_case(keyword);
            if word.starts_with(b"#") && !in_name {
                break;
            } else if in_name {
                let normal = words.peek().is_some_and(|next| next.eq_ignore_ascii_case(b"normal"));
                in_name = !(is(b"facet") && normal);
            } else if is(b"vertex") {
                let vertex = number::parse_point(&mut words)
                    .filter(|_| words.peek().is_none_or(|next| number::parse(next).is_none()))
                    .ok_or_else(|| Fault::new("a vertex needs three finite numbers"))?;
                self.in_facet = true;
                add_corner(&mut self.faces, vertex, Some(at))?;
            } else if is(b"facet") {
                if self.faces.corner_count() > 0 {
                    return Err(Fault::new("the facet before this one has no end"));
                }
                self.in_facet = true;
            } else if is(b"endloop") || is(b"endfacet") {
                if std::mem::take(&mut self.in_facet) && self.faces.corner_count() < 3 {
                    return Err(Fault::new("a facet needs three vertices"));
                }
                self.faces.end_face()?;
            } else {
                in_name = is(b"solid") || is(b"endsolid");
            }
        }
        Ok(())
    }
}
