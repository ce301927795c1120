//! A PLY file's header: its encoding, and the elements and properties that follow.

use crate::formats::number::{ByteOrder, Scalar, parse_integer};
use crate::formats::text::{quoted, take_line, words};
use crate::formats::{Fault, Result, memory};

pub struct Header<'a> {
    /// Nothing stands for text.
    pub byte_order: Option<ByteOrder>,
    pub elements: Vec<Element<'a>>,
    pub line_count: u64,
}

pub struct Element<'a> {
    pub name: &'a [u8],
    pub kind: Kind,
    pub count: usize,
    pub properties: Vec<Property>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Vertex,
    Face,
    Other,
}

pub struct Property {
    pub role: Role,
    /// The type of a list's length, if this is a list.
    pub length: Option<Scalar>,
    pub scalar: Scalar,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// A vertex's coordinate along an axis.
    Coordinate(usize),
    /// A face's list of vertices.
    Corners,
    Unused,
}

impl<'a> Header<'a> {
    /// Takes the header off the start of a file.
    pub fn take(file: &mut &'a [u8]) -> Result<Self> {
        let (mut has_magic, mut format, mut elements) = (false, None, Vec::new());
        for (at, line) in (1..).zip(std::iter::from_fn(|| take_line(file))) {
            let mut words = words(line);
            let Some(keyword) = words.next() else { continue };
            let is = |name: &str| keyword.eq_ignore_ascii_case(name.as_bytes());
            let not_ply = || Fault::at(at, format!("not PLY: {}", quoted(line)));
            // Any other line is a remark: not every program starts those with `comment`.
            if is("ply") {
                has_magic = true;
            } else if is("format") && format.is_none() {
                format = Some(words.next().and_then(byte_order).ok_or_else(not_ply)?);
            } else if is("element") {
                memory::push(&mut elements, Element::parse(words).ok_or_else(not_ply)?)?;
            } else if is("property") {
                let element = elements.last_mut().ok_or_else(not_ply)?;
                let property = Property::parse(words, element.kind).ok_or_else(not_ply)?;
                memory::push(&mut element.properties, property)?;
            } else if is("end_header") && has_magic {
                let no_format = || Fault::at(at, "the header has no line `format`");
                return Ok(Self {
                    byte_order: format.ok_or_else(no_format)?,
                    elements,
                    line_count: at,
                });
            }
        }
        Err(Fault::new("expected a header from \"ply\" to \"end_header\""))
    }

    /// How many rows of a kind there are.
    pub fn count(&self, kind: Kind) -> usize {
        let of_kind = self.elements.iter().filter(|element| element.kind == kind);
        of_kind.map(|element| element.count).fold(0, usize::saturating_add)
    }
}

fn byte_order(format: &[u8]) -> Option<Option<ByteOrder>> {
    match &format.to_ascii_lowercase()[..] {
        b"ascii" => Some(None),
        b"binary_little_endian" => Some(Some(ByteOrder::Little)),
        b"binary_big_endian" => Some(Some(ByteOrder::Big)),
        _ => None,
    }
}

impl<'a> Element<'a> {
    fn parse(mut words: impl Iterator<Item = &'a [u8]>) -> Option<Self> {
        let (name, count) = (words.next()?, parse_integer(words.next()?)?.try_into().ok()?);
        let kind = match &name.to_ascii_lowercase()[..] {
            b"vertex" => Kind::Vertex,
            b"face" => Kind::Face,
            _ => Kind::Other,
        };
        Some(Self { name, kind, count, properties: Vec::new() })
    }

    /// Refuses an element that lacks what is needed, or that cannot fit in the data.
    pub fn check(&self, data_bytes: usize) -> Result<()> {
        if self.count.saturating_mul(self.properties.len()) > data_bytes {
            return Err(self.cut_short());
        }
        let has_one = |role| self.properties.iter().filter(|it| it.role == role).count() == 1;
        Err(Fault::new(match self.kind {
            _ if self.count == 0 => return Ok(()),
            Kind::Vertex if !(0..3).map(Role::Coordinate).all(has_one) => {
                "vertices need x, y and z, once each"
            }
            Kind::Face if !has_one(Role::Corners) => "faces need the list vertex_indices, once",
            _ if self.name.eq_ignore_ascii_case(b"tristrips") => {
                "triangle strips are not read; save it with faces"
            }
            _ => return Ok(()),
        }))
    }

    pub fn cut_short(&self) -> Fault {
        let (count, name) = (self.count, self.name.escape_ascii());
        Fault::new(format!("the header claims {count} of {name}, more than the file holds"))
    }
}

impl Property {
    fn parse<'a>(mut words: impl Iterator<Item = &'a [u8]>, kind: Kind) -> Option<Self> {
        let first = words.next()?;
        let (length, scalar) = match first.eq_ignore_ascii_case(b"list") {
            true => (Some(scalar(words.next()?)?), scalar(words.next()?)?),
            false => (None, scalar(first)?),
        };
        let name = words.next().unwrap_or_default().to_ascii_lowercase();
        // A name may have spaces in it, as in `z error`.
        let is_whole = words.next().is_none_or(|next| b"{#".contains(&next[0]));
        let role = match (kind, length, &name[..]) {
            _ if !is_whole => Role::Unused,
            (Kind::Vertex, None, [axis @ b'x'..=b'z']) => Role::Coordinate((axis - b'x').into()),
            (Kind::Face, Some(_), b"vertex_indices" | b"vertex_index") => Role::Corners,
            _ => Role::Unused,
        };
        Some(Self { role, length, scalar })
    }
}

fn scalar(name: &[u8]) -> Option<Scalar> {
    Some(match &name.to_ascii_lowercase()[..] {
        b"char" | b"int8" => Scalar::I8,
        b"short" | b"int16" => Scalar::I16,
        b"int" | b"int32" => Scalar::I32,
        b"int64" => Scalar::I64,
        b"uchar" | b"uint8" => Scalar::U8,
        b"ushort" | b"uint16" => Scalar::U16,
        b"uint" | b"uint32" => Scalar::U32,
        b"uint64" => Scalar::U64,
        b"float" | b"float32" => Scalar::F32,
        b"double" | b"float64" => Scalar::F64,
        _ => return None,
    })
}
