//! Faces cut into triangles that keep their shape.

use earcut::Earcut;

use super::{Result, memory};

/// More than ear clipping allocates for each corner.
const BYTES_PER_CORNER: usize = 512;

/// The triangles from a face's first corner to each of its far sides.
#[inline]
pub fn fan(face: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    (2..face.len()).map(|last| [face[0], face[last - 1], face[last]])
}

/// Replaces a face's [`fan`], if that leaves the face, by as many ears. Each lists its corners in the
/// face's order.
pub fn recut(vertices: &[[f32; 3]], fan: &mut [[u32; 3]]) -> Result<()> {
    let point = |corner: u32| vertices[corner as usize].map(f64::from);
    let mut areas = fan.iter().map(|triangle| area_vector(triangle.map(point)));
    let normal = areas.clone().fold([0.0; 3], |sum, area| [0, 1, 2].map(|i| sum[i] + area[i]));
    if areas.all(|area| (0..3).map(|i| area[i] * normal[i]).sum::<f64>() >= 0.0) {
        return Ok(());
    }
    memory::ensure_room(BYTES_PER_CORNER * fan.len())?;
    let face: Vec<u32> = fan[0][..2].iter().copied().chain(fan.iter().map(|it| it[2])).collect();
    // Dropping a coordinate is exact, so corners that coincide or line up still do.
    let dropped = (0..3).max_by(|&i, &j| normal[i].abs().total_cmp(&normal[j].abs())).unwrap_or(2);
    // Ear clipping would use either copy of a doubled corner, which hides the sides that it skips.
    let sides = face.iter().zip(face.iter().cycle().skip(1));
    let ring: Vec<u32> =
        sides.filter(|(from, to)| point(**from) != point(**to)).map(|(from, _)| *from).collect();
    let flat = ring.iter().map(|&corner| [1, 2].map(|i| point(corner)[(dropped + i) % 3]));
    let mut indices: Vec<usize> = Vec::new();
    Earcut::new().earcut(flat, &[], &mut indices);
    let mut ears = indices.as_chunks().0.to_vec();

    // A face that crosses itself or doubles a corner may give fewer; empty triangles keep the later numbers right.
    ears.resize(fan.len(), [0; 3]);
    for (triangle, ear) in fan.iter_mut().zip(ears) {
        *triangle = sorted(ear).map(|index| ring[index]);
    }
    Ok(())
}

fn sorted(mut ear: [usize; 3]) -> [usize; 3] {
    ear.sort_unstable();
    ear
}

/// Twice a triangle's area, along its normal.
fn area_vector([a, b, c]: [[f64; 3]; 3]) -> [f64; 3] {
    [(1, 2), (2, 0), (0, 1)]
        .map(|(i, j)| (b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i]))
}
