//! OBJ, STL and PLY.

use crampon_fuzz::Input;

use crate::formats::Result;
use crate::formats::mesh;
use crate::{Format, finite, save, spell};

/// The corners of each triangle in turn, in the file's frame.
type Points = Vec<[f64; 3]>;

fn read(bytes: &[u8], extension: &str) -> Result<Points> {
    // Without its extension the file may be taken for another kind, which must be as safe.
    let [named, _] = [extension, ""].map(|extension| {
        let triangles = mesh::read(bytes, None, extension)?;
        let points: Points = triangles.points().map(|at| triangles.origin.to_file(at)).collect();
        assert!(!points.is_empty() && points.as_flattened().iter().all(|at| at.is_finite()));
        Ok(points)
    });
    named
}

/// Vertices, triangles between them, and the corners that those come to. `f32` holds each exactly, so it
/// must come back exactly, whatever the origin.
fn mesh(input: &mut Input) -> (Points, Vec<[usize; 3]>, Points) {
    let site = input.pick([[0.0; 3], [0.0, 300.0, -7.0], [5e5, 54e5, 0.0]]);
    let vertices: Points =
        (0..=input.below(8)).map(|_| site.map(|at: f32| (at + finite(input)).into())).collect();
    let faces: Vec<_> =
        (0..=input.below(4)).map(|_| [(); 3].map(|()| input.below(vertices.len()))).collect();
    let points = faces.as_flattened().iter().map(|&corner| vertices[corner]).collect();
    (vertices, faces, points)
}

fn spell_point(input: &mut Input, point: [f64; 3]) -> String {
    point.map(|at| spell(input, at)).join(input.pick([" ", "  ", "\t"]))
}

pub struct Obj;

impl Format for Obj {
    type Content = Points;

    fn read(bytes: &[u8], _: usize) -> Result<Points> {
        read(bytes, "obj")
    }

    fn write(input: &mut Input) -> (Vec<u8>, Points) {
        let ((vertices, faces, points), mut lines) = (mesh(input), Vec::new());
        let asides =
            ["", "# f 1 1 1", "o a b", "g", "usemtl é\\", "vn 0 0 1", "vt 0 1", "l 1 1", "s off"];
        for &vertex in &vertices {
            let (point, after) =
                (spell_point(input, vertex), input.pick(["", " 1", " 0.5 0.5 0.5", " # v"]));
            lines.extend([format!("v {point}{after}"), input.pick(asides).into()]);
        }
        for face in faces {
            let (back, more) = (
                input.pick([0, vertices.len() as isize + 1]),
                input.pick(["", "/1", "//1", "/1/1"]),
            );
            let [a, b, c] = face.map(|corner| format!("{}{more}", corner as isize + 1 - back));
            match input.below(4) {
                0 => lines.extend([format!("f {a} {b} \\"), c]),
                _ => lines.extend([format!("f {a} {b} {c}"), input.pick(asides).into()]),
            }
        }
        (save(input, &lines), points)
    }
}

pub struct Stl;

impl Format for Stl {
    type Content = Points;

    fn read(bytes: &[u8], _: usize) -> Result<Points> {
        read(bytes, "stl")
    }

    fn write(input: &mut Input) -> (Vec<u8>, Points) {
        let (_, faces, points) = mesh(input);
        let title = input.pick(["solid", "solid part 7", "SOLID facet"]);
        if input.one_in(2) {
            let mut file = Vec::from(input.pick([title, "", "COLOR="]));
            file.resize(80, input.pick([0, b' ']));
            file.extend((faces.len() as u32).to_le_bytes());
            for corners in points.chunks(3) {
                let coordinates = corners.as_flattened().iter().map(|&at| at as f32);
                let numbers = [input.raw(); 3].into_iter().chain(coordinates);
                file.extend(numbers.flat_map(f32::to_le_bytes).chain([input.byte(); 2]));
            }
            return (file, points);
        }
        let mut lines = vec![title.to_string()];
        for corners in points.chunks(3) {
            lines.extend(
                [input.pick(["facet normal 0 0 1", " FACET NORMAL nan 1.#IND 0"]), "outer loop"]
                    .map(String::from),
            );
            lines.extend(
                corners.iter().map(|&corner| format!("  vertex {}", spell_point(input, corner))),
            );
            lines
                .extend(["endloop", "endfacet", input.pick(["", "color 1 0 0"])].map(String::from));
            if input.one_in(4) {
                lines.extend(["endsolid", title].map(String::from));
            }
        }
        lines.push("endsolid part".into());
        (save(input, &lines), points)
    }
}

pub struct Ply;

impl Format for Ply {
    type Content = Points;

    fn read(bytes: &[u8], _: usize) -> Result<Points> {
        read(bytes, "ply")
    }

    fn write(input: &mut Input) -> (Vec<u8>, Points) {
        let (vertices, faces, points) = mesh(input);
        let encoding = input.pick(["ascii", "binary_little_endian", "binary_big_endian"]);
        let (number, index) = (input.pick(["float", "double"]), input.pick(["int", "uint"]));
        let header = format!(
            "ply\nformat {encoding} 1.0\ncomment end_header é\nelement vertex {}\nMade by hand\nproperty uchar red.2(m)\n\
             property {number} x\nproperty {number} y\nproperty {number} z\nelement face {}\n\
             property list uchar {index} {}\nend_header\n",
            vertices.len(),
            faces.len(),
            input.pick(["vertex_indices", "vertex_index"]),
        );
        if encoding == "ascii" {
            let mut lines: Vec<String> = header.lines().map(String::from).collect();
            lines
                .extend(vertices.iter().map(|&vertex| format!("9 {}", spell_point(input, vertex))));
            lines.extend(faces.iter().map(|[a, b, c]| format!("3 {a} {b} {c}")));
            return (save(input, &lines), points);
        }
        let mut file = header.into_bytes();
        let mut put = |little: &[u8]| match encoding {
            "binary_big_endian" => file.extend(little.iter().rev()),
            _ => file.extend(little),
        };
        for vertex in vertices {
            put(&[input.byte()]);
            for at in vertex {
                if number == "float" {
                    put(&(at as f32).to_le_bytes())
                } else {
                    put(&at.to_le_bytes())
                }
            }
        }
        for face in faces {
            put(&[3]);
            face.into_iter().for_each(|corner| put(&(corner as u32).to_le_bytes()));
        }
        (file, points)
    }
}

/// A face that never crosses itself is covered exactly; any other still takes its `n - 2` numbers.
pub fn concave_faces_keep_their_shape(input: &mut Input) {
    // Each lies within a half turn of the next, so corners along them make a simple face.
    const SPOKES: [[i32; 2]; 12] = [
        [1, 0],
        [2, 1],
        [1, 1],
        [0, 1],
        [-1, 2],
        [-1, 1],
        [-1, 0],
        [-2, -1],
        [-1, -1],
        [0, -1],
        [1, -2],
        [1, -1],
    ];
    let mut corners = Vec::new();
    for (index, spoke) in SPOKES.into_iter().enumerate() {
        let length = input.below(4) as i32 + i32::from(index % 3 == 0);
        corners.extend((length > 0).then_some(spoke.map(|part| part * length)));
    }
    // Corners in the middle of a straight side, where the next face may have them too, and doubled ones.
    let sides = corners.iter().zip(corners.iter().cycle().skip(1));
    let mut corners: Vec<[i32; 2]> = sides
        .flat_map(|(p, q)| {
            [[4, 0], [3, 1], [2, 2], [2, 2]]
                .into_iter()
                .take(1 + input.below(4))
                .map(|[near, far]| [0, 1].map(|i| near * p[i] + far * q[i]))
        })
        .collect();
    let (count, is_simple, axis) = (corners.len(), !input.one_in(4), input.below(3));
    corners.rotate_left(input.below(count));
    if !is_simple {
        corners = corners.iter().map(|_| corners[input.below(count)]).collect();
    } else if input.one_in(2) {
        corners.reverse();
    }
    let (mut text, site) = (String::new(), input.pick([0, 2_000_000_001]));
    for &[u, v] in &corners {
        let mut point = [u, v, 7].map(|at| site + at);
        point.rotate_right(axis);
        text += &format!("v {} {} {}\n", point[0], point[1], point[2]);
    }
    text.extend(["f".into()].into_iter().chain((1..=count).map(|corner| format!(" {corner}"))));
    let points = read(text.as_bytes(), "obj").unwrap();
    assert_eq!(points.len(), 3 * (count - 2), "\n  {text:?}");

    let area = |ring: &[[i32; 2]]| {
        (0..ring.len())
            .map(|i| (ring[i], ring[(i + 1) % ring.len()]))
            .map(|(p, q)| p[0] * q[1] - p[1] * q[0])
            .sum::<i32>()
    };
    let flat: Vec<_> = points
        .iter()
        .map(|point| [0, 1].map(|step| point[(axis + step) % 3] as i32 - site))
        .collect();
    let (whole, parts) = (area(&corners), flat.chunks(3).map(area));
    let is_covered =
        parts.clone().sum::<i32>() == whole && parts.clone().all(|part| part * whole >= 0);
    // A side that no triangle has would open a crack to the next face.
    let has_side = |i: usize| {
        let ends = [corners[i], corners[(i + 1) % count]];
        flat.chunks(3).any(|triangle| ends.iter().all(|end| triangle.contains(end)))
    };
    assert!(
        is_covered && (0..count).all(has_side) || !is_simple,
        "a face loses its shape\n  {text:?}"
    );
}
