//! PLY, binary and text.

mod header;

use header::{Element, Header, Kind, Role};

use super::faces::Faces;
use super::number::{self, ByteOrder, Scalar};
use super::text::{decode, is_padding, lines, quoted, words};
use super::{Fault, Result};

pub fn parse(bytes: &[u8]) -> Result<Faces> {
    let bytes = decode(bytes)?;
    let mut data = &bytes[..];
    let header = Header::take(&mut data)?;
    header.elements.iter().try_for_each(|element| element.check(data.len()))?;
    let mut reader = Reader { faces: Faces::default(), vertex_count: header.count(Kind::Vertex) };
    reader.faces.reserve(reader.vertex_count, header.count(Kind::Face))?;
    let elements = header.elements.iter().filter(|element| !element.properties.is_empty());
    let rows = elements.flat_map(|element| std::iter::repeat_n(element, element.count));
    match header.byte_order {
        Some(order) => reader.binary_rows(rows, Binary { data, order })?,
        None => reader.text_rows(rows, (header.line_count + 1..).zip(lines(data)))?,
    }
    Ok(reader.faces)
}

/// Where a row's numbers come from. Each call gives nothing if the row cannot go on so.
trait Values {
    fn next(&mut self, scalar: Scalar) -> Option<f64>;

    /// Passes over values, whatever they hold.
    fn skip(&mut self, scalar: Scalar, count: usize) -> Option<()>;
}

struct Binary<'a> {
    data: &'a [u8],
    order: ByteOrder,
}

impl Values for Binary<'_> {
    #[inline]
    fn next(&mut self, scalar: Scalar) -> Option<f64> {
        scalar.read(self.data.split_off(..scalar.size())?, self.order)
    }

    #[inline]
    fn skip(&mut self, scalar: Scalar, count: usize) -> Option<()> {
        self.data.split_off(..count.checked_mul(scalar.size())?).map(drop)
    }
}

/// A line's words. All their digits count, whatever type the header gives.
struct Text<I>(I);

impl<'a, I: Iterator<Item = &'a [u8]>> Values for Text<I> {
    #[inline]
    fn next(&mut self, _: Scalar) -> Option<f64> {
        number::parse(self.0.next()?)
    }

    #[inline]
    fn skip(&mut self, _: Scalar, count: usize) -> Option<()> {
        (self.0.by_ref().take(count).count() == count).then_some(())
    }
}

struct Reader {
    faces: Faces,
    /// As the header has it, since faces may come before their vertices.
    vertex_count: usize,
}

impl Reader {
    fn binary_rows<'a>(
        &mut self,
        rows: impl Iterator<Item = &'a Element<'a>>,
        mut values: Binary,
    ) -> Result<()> {
        for element in rows {
            self.row(element, &mut values, None, || element.cut_short())?;
        }
        if !is_padding(values.data) {
            return Err(Fault::new("more data follows than the header claims"));
        }
        Ok(())
    }

    fn text_rows<'a>(
        &mut self,
        rows: impl Iterator<Item = &'a Element<'a>>,
        lines: impl Iterator<Item = (u64, &'a [u8])>,
    ) -> Result<()> {
        let mut lines = lines.filter(|(_, line)| !is_padding(line));
        for element in rows {
            let (at, line) = lines.next().ok_or_else(|| element.cut_short())?;
            let mismatch = || {
                let name = element.name.escape_ascii();
                Fault::new(format!("not a {name} as the header has it: {}", quoted(line)))
            };
            self.row(element, &mut Text(words(line)), Some(at), mismatch)
                .map_err(|fault| fault.on_line(at))?;
        }
        match lines.next() {
            Some((at, _)) => Err(Fault::at(at, "more rows follow than the header claims")),
            None => Ok(()),
        }
    }

    /// `mismatch` is the fault for values that do not suit the element.
    #[inline]
    fn row(
        &mut self,
        element: &Element,
        values: &mut impl Values,
        line: Option<u64>,
        mismatch: impl Fn() -> Fault,
    ) -> Result<()> {
        let mut vertex = [0.0; 3];
        for property in &element.properties {
            let count = match property.length {
                Some(scalar) => values.next(scalar).and_then(whole).ok_or_else(&mismatch)? as usize,
                None => 1,
            };
            let mut next = || values.next(property.scalar).ok_or_else(&mismatch);
            match property.role {
                Role::Coordinate(axis) => vertex[axis] = next()?,
                Role::Corners => (0..count).try_for_each(|_| self.add_corner(next()?))?,
                Role::Unused => values.skip(property.scalar, count).ok_or_else(&mismatch)?,
            }
        }
        match element.kind {
            Kind::Vertex => self.faces.add_vertex(vertex, line),
            Kind::Face => self.faces.end_face(),
            Kind::Other => Ok(()),
        }
    }

    #[inline]
    fn add_corner(&mut self, index: f64) -> Result<()> {
        let count = self.vertex_count;
        match whole(index) {
            Some(index) if (index as usize) < count => self.faces.add_corner(index),
            _ => Err(Fault::new(format!(
                "a face names vertex {index}, but there are {count}, counted from 0"
            ))),
        }
    }
}

#[inline]
fn whole(number: f64) -> Option<u32> {
    Some(number as u32).filter(|&whole| f64::from(whole) == number)
}
