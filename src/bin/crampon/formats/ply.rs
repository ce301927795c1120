//! PLY, binary and text, through `ply-rs-bw`.

use ply_rs_bw::parser::{Parser, Reader};
use ply_rs_bw::ply::{
    ElementDef, Encoding, Header, Property, PropertyAccess, PropertyAccessResult, PropertyType,
};

use super::mesh::{Triangles, check_triangle_count};
use super::text::{decode, lines, quoted, words};
use super::{Fault, Result};

const AXES: [&str; 3] = ["x", "y", "z"];
const CORNER_LISTS: [&str; 2] = ["vertex_indices", "vertex_index"];

/// What is kept of a vertex or a face.
#[derive(Default)]
struct Row {
    position: [f32; 3],
    corners: Vec<u32>,
}

impl PropertyAccess for Row {
    fn new() -> Self {
        Self::default()
    }

    fn set_property(&mut self, name: &str, value: Property) -> PropertyAccessResult {
        let set = match AXES.iter().position(|axis| *axis == name) {
            Some(axis) => value.to_f32_lossy().map(|value| self.position[axis] = value),
            None if CORNER_LISTS.contains(&name) => value.to_u32_list().map(|c| self.corners = c),
            None => return PropertyAccessResult::Ignored,
        };
        set.map_or(PropertyAccessResult::UnsupportedType, |()| PropertyAccessResult::Set)
    }
}

pub fn parse(bytes: &[u8]) -> Result<Triangles> {
    let (bytes, parser) = (decode(bytes)?, Parser::<Row>::new());
    let (header, header_lines, mut data) = split_header(&bytes)?;
    let rows = (header_lines + 1..).zip(lines(data));
    let mut rows = rows.filter(|(_, line)| !line.trim_ascii().is_empty());
    let mut mesh = Triangles::default();
    // Faces may come before their vertices.
    let (mut faces, mut corners) = (Vec::new(), Vec::new());
    for element in header.elements.values().filter(|element| !element.properties.is_empty()) {
        check(element, data.len())?;
        let is_vertex = element.name == "vertex";
        for index in 0..element.count {
            let (line, row) = match header.encoding {
                Encoding::Ascii => {
                    let (at, line) = rows.next().ok_or_else(|| cut_short(element))?;
                    let row = parser.read_ascii_element(&String::from_utf8_lossy(line), element);
                    let cause = || format!("not a {} as the header has it", element.name);
                    let fault = |_| Fault::at(at, format!("{}: {}", cause(), quoted(line)));
                    (Some(at), Ok(row.map_err(fault)?))
                }
                Encoding::BinaryBigEndian => {
                    (None, parser.read_big_endian_element(&mut data, element))
                }
                Encoding::BinaryLittleEndian => {
                    (None, parser.read_little_endian_element(&mut data, element))
                }
            };
            let row = row.map_err(|error| match data {
                [] => cut_short(element),
                _ => Fault::new(format!("{} {index}: {error}", element.name)),
            })?;
            if is_vertex {
                mesh.vertices.push(row.position);
            } else if element.name == "face" {
                faces.push((line, corners.len()..corners.len() + row.corners.len()));
                corners.extend(row.corners);
            }
        }
    }
    if let (Encoding::Ascii, Some((at, _))) = (header.encoding, rows.next()) {
        return Err(Fault::at(at, "more rows follow than the header claims"));
    }
    for (line, face) in faces {
        mesh.add_face(&corners[face]).map_err(|cause| Fault { line, cause })?;
    }
    Ok(mesh)
}

/// The header, its number of lines, and the bytes after it.
fn split_header(bytes: &[u8]) -> Result<(Header, u64, &[u8])> {
    let mut plain = String::new();
    let mut numbers = Vec::new();
    for (at, line) in (1..).zip(lines(bytes)) {
        // Comments are in any encoding.
        let statement = String::from_utf8_lossy(line.trim_ascii()).to_lowercase();
        if !matches!(words(statement.as_bytes()).next(), None | Some(b"comment" | b"obj_info")) {
            plain.extend([&statement, "\n"]);
            numbers.push((at, line));
        }
        if !plain.starts_with("ply\n") && !plain.is_empty() {
            break;
        }
        if statement == "end_header" {
            let header = Parser::<Row>::new().read_header(&mut Reader::new(plain.as_bytes()));
            let header = header.map_err(|error| {
                match error.line().and_then(|line| numbers.get(line.checked_sub(1)?)) {
                    Some((at, line)) => Fault::at(*at, format!("not PLY: {}", quoted(line))),
                    None => Fault::new(error),
                }
            })?;
            let rest = &bytes[line.as_ptr().addr() - bytes.as_ptr().addr() + line.len()..];
            let data = rest.strip_prefix(b"\r\n").or(rest.get(1..)).unwrap_or_default();
            return Ok((header, at, data));
        }
    }
    Err(Fault::new("expected a header from \"ply\" to \"end_header\""))
}

/// Refuses an element that lacks what is needed, or that cannot fit in the data.
fn check(element: &ElementDef, data_bytes: usize) -> Result<()> {
    if element.count.saturating_mul(element.properties.len()) > data_bytes {
        return Err(cut_short(element));
    }
    let has = |name: &str, list: bool| {
        let property = element.properties.get(name);
        property.is_some_and(|found| list == matches!(found.data_type, PropertyType::List(..)))
    };
    let outcome = match &*element.name {
        "vertex" if !AXES.iter().all(|axis| has(axis, false)) => Err("vertices need x, y and z"),
        "face" if !CORNER_LISTS.iter().any(|list| has(list, true)) => {
            Err("faces need the list vertex_indices")
        }
        "face" => return check_triangle_count(element.count).map_err(Fault::new),
        "tristrips" if element.count > 0 => Err("triangle strips are not read; save it with faces"),
        _ => Ok(()),
    };
    outcome.map_err(Fault::new)
}

fn cut_short(element: &ElementDef) -> Fault {
    let ElementDef { count, name, .. } = element;
    Fault::new(format!("the header claims {count} of {name}, more than the file holds"))
}
