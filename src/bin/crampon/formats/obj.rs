//! Wavefront OBJ, through `tobj`.

use tobj::{LoadError, LoadOptions};

use super::mesh::Triangles;
use super::text::{decode, lines, quoted, words};
use super::{Fault, Result};

pub fn parse(bytes: &[u8]) -> Result<Triangles> {
    let text = surfaces_only(&decode(bytes)?);
    let mut unread = &text[..];
    let no_materials = |_: &_| Err(LoadError::OpenFileFailed);
    let (models, _) = tobj::load_obj_buf(&mut unread, &LoadOptions::default(), no_materials)
        .map_err(|error| locate(&text).unwrap_or_else(|| Fault::new(error)))?;
    let mut mesh = Triangles::default();
    // Without groups or materials there is one model.
    if let Some(tobj::Model { mesh: found, .. }) = models.into_iter().next() {
        mesh.vertices = found.positions.as_chunks().0.to_vec();
        let mut arities = found.face_arities.iter();
        let mut corners = &found.indices[..];
        while let Some(face) = corners.split_off(..arities.next().map_or(3, |&n| n as usize)) {
            mesh.add_face(face).map_err(|cause| locate(&text).unwrap_or(Fault::new(cause)))?;
        }
    }
    Ok(mesh)
}

/// The positions and faces alone, each on the line where it ended in the file.
///
/// `tobj` would take polylines for faces, divide positions by the weight that only curves use, and
/// refuse a file for its names, colours or texture coordinates.
fn surfaces_only(text: &[u8]) -> Vec<u8> {
    let (mut kept, mut statement) = (Vec::with_capacity(text.len()), Vec::new());
    for line in lines(text).chain([&[][..]]) {
        let line = line[..memchr::memchr(b'#', line).unwrap_or(line.len())].trim_ascii_end();
        statement.extend_from_slice(line);
        // A path in `mtllib` or `usemtl` may end in a backslash too.
        let continues = matches!(words(&statement).next(), Some(b"v" | b"V" | b"f" | b"F"));
        if continues && statement.pop_if(|last| *last == b'\\').is_some() {
            statement.push(b' ');
        } else {
            let mut words = words(&statement);
            let (keyword, most) = match words.next() {
                Some(b"v" | b"V") => ("v", 3),
                Some(b"f" | b"F") => ("f", usize::MAX),
                _ => ("", 0),
            };
            kept.extend_from_slice(keyword.as_bytes());
            for word in words.take(most) {
                kept.push(b' ');
                kept.extend(word.iter().take_while(|&&byte| keyword == "v" || byte != b'/'));
            }
            statement.clear();
        }
        kept.push(b'\n');
    }
    kept
}

/// Finds the line at fault, which `tobj` does not give.
fn locate(text: &[u8]) -> Option<Fault> {
    let total = lines(text).filter(|line| line.starts_with(b"v")).count() as i64;
    let mut so_far = 0;
    (1..).zip(lines(text)).find_map(|(at, line)| {
        let mut values = words(line).skip(1).map(String::from_utf8_lossy);
        let cause = if line.starts_with(b"v") {
            so_far += 1;
            let finite = values.filter(|value| value.parse().is_ok_and(f32::is_finite)).count();
            (finite < 3).then(|| "a vertex needs three finite numbers".to_owned())
        } else {
            let exists = |index| (1..=total).contains(&index) || (-so_far..0).contains(&index);
            let bad = values.find(|value| !value.parse().is_ok_and(exists))?;
            Some(format!("{} names none of the {total} vertices", quoted(bad.as_bytes())))
        }?;
        Some(Fault::at(at, format!("{cause}: {}", quoted(line))))
    })
}
