//! Wavefront OBJ: the statements `v` and `f`.

use memchr::memchr;

use super::faces::Faces;
use super::text::{decode, quoted, take_line, words};
use super::{Fault, Result, memory, number};

pub fn parse(bytes: &[u8]) -> Result<Faces> {
    let text = decode(bytes)?;
    let (mut rest, mut at, mut joined) = (&text[..], 0, Vec::new());
    let mut reader = Reader::default();
    while let Some(line) = take_line(&mut rest) {
        at += 1;
        let (read, mut statement): (Statement, _) = match without_comment(line).trim_ascii_start() {
            [b'v' | b'V', values @ ..] if is_apart(values) => (Reader::vertex, values),
            [b'f' | b'F', values @ ..] if is_apart(values) => (Reader::face, values),
            // Other statements are not continued, as a path in `mtllib` may end in a backslash too.
            _ => continue,
        };
        if statement.ends_with(b"\\") {
            joined.clear();
            while let Some(part) = statement.strip_suffix(b"\\") {
                append(&mut joined, part)?;
                statement = without_comment(take_line(&mut rest).unwrap_or_default());
                at += 1;
            }
            append(&mut joined, statement)?;
            statement = &joined;
        }
        let with_text = |cause| Fault::at(at, format!("{cause}: {}", quoted(line)));
        read(&mut reader, statement, at).map_err(|fault| with_text(fault.cause))?;
    }
    let ((highest, at), count) = (reader.highest, reader.faces.vertex_count());
    if highest as usize > count {
        return Err(Fault::at(at, format!("\"{highest}\" names none of the {count} vertices")));
    }
    Ok(reader.faces)
}

fn without_comment(line: &[u8]) -> &[u8] {
    line[..memchr(b'#', line).unwrap_or(line.len())].trim_ascii_end()
}

/// Whether what follows a letter leaves it a keyword of its own, unlike the `v` of `vn`.
fn is_apart(rest: &[u8]) -> bool {
    rest.first().is_none_or(|byte| byte.is_ascii_whitespace() || *byte == b'\\')
}

fn append(statement: &mut Vec<u8>, part: &[u8]) -> Result<()> {
    memory::reserve(statement, part.len() + 1)?;
    statement.extend(part.iter().chain(b" "));
    Ok(())
}

/// Reads what follows a keyword, given its line's number.
type Statement = fn(&mut Reader, &[u8], u64) -> Result<()>;

#[derive(Default)]
struct Reader {
    faces: Faces,
    /// The highest vertex that a face names, counted from 1, and that face's line. It may be yet to come.
    highest: (u32, u64),
}

impl Reader {
    /// Any further numbers are a colour, or a weight that only curves use.
    fn vertex(&mut self, values: &[u8], at: u64) -> Result<()> {
        let vertex = number::parse_point(&mut words(values));
        let vertex = vertex.ok_or_else(|| Fault::new("a vertex needs three finite numbers"))?;
        self.faces.add_vertex(vertex, Some(at))
    }

    fn face(&mut self, values: &[u8], at: u64) -> Result<()> {
        let count = self.faces.vertex_count();
        for word in words(values) {
            let written = word.split(|&byte| byte == b'/').next().unwrap_or(word);
            // Negative numbers count back from the last vertex so far.
            let from_one = number::parse_integer(written)
                .map(|index| if index < 0 { index + count as i64 + 1 } else { index })
                .and_then(|index| u32::try_from(index).ok())
                .filter(|&index| index > 0);
            let unknown = || format!("{} names none of the {count} vertices", quoted(written));
            let from_one = from_one.ok_or_else(|| Fault::new(unknown()))?;
            if from_one > self.highest.0 {
                self.highest = (from_one, at);
            }
            self.faces.add_corner(from_one - 1)?;
        }
        self.faces.end_face()
    }
}
