//! Faces cut into triangles that keep their shape.

use earcut::Earcut;

/// Appends exactly `face.len() - 2` triangles: the fan from the first corner where that stays
/// inside the face, and otherwise ears. Each lists its corners in the face's order.
pub fn triangulate(vertices: &[[f32; 3]], face: &[u32], triangles: &mut Vec<[u32; 3]>) {
    let point = |corner: u32| vertices[corner as usize].map(f64::from);
    let fan = face[1..].windows(2).map(|edge| [face[0], edge[0], edge[1]]);
    let areas = fan.clone().map(|triangle| area_vector(triangle.map(point)));
    let normal = areas.clone().fold([0.0; 3], |sum, area| [0, 1, 2].map(|i| sum[i] + area[i]));
    if areas.clone().all(|area| (0..3).map(|i| area[i] * normal[i]).sum::<f64>() >= 0.0) {
        return triangles.extend(fan);
    }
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
    ears.resize(face.len() - 2, [0; 3]);
    triangles.extend(ears.into_iter().map(|ear| sorted(ear).map(|index| ring[index])));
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
