//! Mesh files as other programs save them.

use crate::{Folder, HITS, RAYS, SQUARE, rows, table, utf16};

const CORNERS: [[f32; 3]; 4] = [[0., 0., 0.], [4., 0., 0.], [4., 4., 0.], [0., 4., 0.]];
const TRIANGLES: [[usize; 3]; 2] = [[0, 1, 2], [0, 2, 3]];

/// Each triangle in a solid of its own.
fn text_stl() -> String {
    let vertex = |at: usize| format!("vertex {} {} 0\n", CORNERS[at][0], CORNERS[at][1]);
    let solid = |corners: [usize; 3]| {
        let vertices = corners.map(vertex).concat();
        format!("solid\nfacet normal 0 0 1\nouter loop\n{vertices}endloop\nendfacet\nendsolid\n")
    };
    TRIANGLES.map(solid).concat()
}

fn binary_stl(title: &str, count: u32) -> Vec<u8> {
    let facet = |corners: [usize; 3]| {
        let numbers = corners.map(|at| CORNERS[at].map(f32::to_le_bytes).concat()).concat();
        [&[0; 12], &numbers[..], &[0; 2]].concat()
    };
    [format!("{title:80}").into(), count.to_le_bytes().into(), TRIANGLES.map(facet).concat()]
        .concat()
}

fn ply_header(format: &str, vertices: u64) -> String {
    format!(
        "ply\nformat {format} 1.0\ncomment a square\nelement vertex {vertices}\nproperty float x\n\
         property float y\nproperty float z\nproperty uchar red\nelement face 1\n\
         property list uchar int vertex_indices\nend_header\n"
    )
}

fn text_ply() -> String {
    ply_header("ascii", 4) + "0 0 0 9\n4 0 0 9\n4 4 0 9\n0 4 0 9\n4 0 1 2 3\n"
}

fn binary_ply(format: &str, bytes: fn(u32) -> [u8; 4]) -> Vec<u8> {
    let vertex = |at: [f32; 3]| [at.map(f32::to_bits).map(bytes).concat(), vec![9]].concat();
    let face = [0, 1, 2, 3].map(bytes).concat();
    [ply_header(format, 4).into(), CORNERS.map(vertex).concat(), vec![4], face].concat()
}

#[test]
fn a_square_gives_the_same_hits_in_every_format() {
    let busy_obj = b"mtllib absent.mtl\no caf\xe9\nv 0 0 0 0.5\nv 4 0 0 1 0 0 1\nv 4 4 0 # corner\n\
        v 0 \\\n4 0\nvt 0\nl 4 3 2 1\np 1\nusemtl\nf -4/1/7 -3/1/7 -2/1/7\ng more\nf 1//2 3//2 4//2";
    let with_property = |property: &str, value: &str| {
        let text = text_ply().replace("uchar red", property);
        text.replace(" 9\n", &format!(" {value}\n")).into()
    };
    let faces_first = "ply\nformat ascii 1.0\nelement face 1\nproperty list uint8 float vertex_index\n\
        property list uchar float texcoord\nelement vertex 4\nproperty double Z\nproperty int X\n\
        property int Y\nelement edge 0\nend_header\n4 0. 1.0 2 3 2 nan x\n0 0 0\n0 4 0\n0 4 4\n0 0 4";
    let files: [(&str, Vec<u8>); _] = [
        ("a.obj", format!("f 1 2 3 4\n{}", SQUARE.replace("f 1 2 3 4", "v nan 0 0")).into()),
        ("a.stl", binary_stl("", 1)),
        ("a.stl", [binary_stl("solid", 1), b"\r\n".into()].concat()),
        ("a.stl", [binary_stl("", 2), b"endsolid".into()].concat()),
        ("a.stl", text_stl().replace("solid\nf", "solid vertex 1\ncolor 1 0 0\nf").into()),
        ("a.stl", text_stl().replace('\n', " ").into()),
        ("a.stl", text_stl().replace("endsolid\n", "").replace(" normal 0 0 1", "").into()),
        ("a.stl", format!("# one vertex to a line\n{}", text_stl()).into()),
        ("a.ply", with_property("float quality", "nan")),
        ("a.ply", with_property("float z error", "-1.#IND")),
        ("a.ply", with_property("int64 scalar_C2C.dist(m)", "1e3")),
        ("a.ply", text_ply().replace("comment a", "Made from a").into()),
        ("a.ply", text_ply().replace("4 4 0 9", "4. +.4E1 .0 9").into()),
        ("a.ply", faces_first.into()),
        ("a.obj", busy_obj.into()),
        ("a.OBJ", utf16(SQUARE)),
        ("a.obj", SQUARE.replace('\n', "\r").into()),
        ("a.stl", text_stl().into()),
        ("a.STL", text_stl().to_uppercase().replace('\n', "\r\n").into()),
        ("a.stl", text_stl().replace("solid", "solid Würfel").replace("0 0 1", "-1.#IND").into()),
        ("a.stl", binary_stl("solid square", 2)),
        ("a.stl", binary_stl("", 0)),
        ("a.stl", [binary_stl("", 2), vec![0; 70]].concat()),
        ("a.ply", text_ply().into()),
        ("a.ply", utf16(&text_ply().replace('\n', " \r\n\r\n"))),
        ("a.ply", binary_ply("binary_little_endian", u32::to_le_bytes)),
        ("a.ply", binary_ply("binary_big_endian", u32::to_be_bytes)),
        ("nameless", binary_stl("square", 2)),
        ("nameless", text_ply().into()),
        ("nameless", SQUARE.into()),
    ];
    let folder = Folder::new();
    folder.write("rays.csv", table(&RAYS));
    for (index, (name, bytes)) in files.into_iter().enumerate() {
        assert_eq!(
            folder.write(name, bytes).run(&format!("cast {name} rays.csv")),
            HITS,
            "{index}"
        );
    }
}

#[test]
fn a_concave_face_keeps_its_shape_and_the_numbers_of_later_triangles() {
    // A U, with extra corners along its bottom; its notch is 1 < x < 2, y > 1.
    let outline = [[0, 0], [1, 0], [2, 0], [3, 0], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3]];
    let places =
        (0..900).map(|at| [0.0513 + (at % 30) as f32 * 0.1, 0.0371 + (at / 30) as f32 * 0.1]);
    let rays: Vec<_> = places.map(|[x, y]| [x, y, 1.0, 0.0, 0.0, -1.0]).collect();
    let folder = Folder::new();
    folder.write("rays.csv", table(&rays));
    for (start, step) in (0..10).flat_map(|start| [(start, 1), (start, 9)]) {
        let vertices = outline.map(|[x, y]| format!("v {x} {y} 0\n")).concat();
        let face: String = (0..10).map(|at| format!(" {}", (start + at * step) % 10 + 1)).collect();
        let floor = "v -9 -9 -1\nv 90 -9 -1\nv -9 90 -1\nf -3 -2 -1\n";
        folder.write("u.obj", format!("{vertices}f{face}\n{floor}"));
        let hits = rows(&folder.run("cast u.obj rays.csv"));
        for ([x, y, ..], hit) in rays.iter().zip(&hits) {
            let in_notch = (1.0..2.0).contains(x) && *y > 1.0;
            assert_eq!(
                (hit[0].round(), hit[3] == 8.0),
                (if in_notch { 2.0 } else { 1.0 }, in_notch)
            );
        }
        let has_area = |triangle| hits.iter().any(|hit| hit[3] == f64::from(triangle));
        assert!((0..8).all(has_area), "starting at {start}");
    }
}

#[test]
fn a_wrong_mesh_is_refused_with_its_line_and_cause() {
    let many_corners = format!("{SQUARE}f{}\n", " 1 2 3".repeat(7000));
    let binary = binary_ply("binary_little_endian", u32::to_le_bytes);
    let files: [(&str, Vec<u8>, &str); _] = [
        (
            "a.stl",
            binary_stl("", 0)[..170].into(),
            "claims 0 triangles, but the file holds 1 and part",
        ),
        (
            "a.stl",
            text_stl().split("endloop").next().unwrap().into(),
            "the file ends within a facet",
        ),
        ("a.stl", text_stl().replace("vertex 4 0 0\n", "").into(), "a.stl:6: a facet needs three"),
        (
            "a.stl",
            text_stl().replace("vertex 4 0", "vertex 4 0 0").into(),
            "a.stl:5: a vertex needs",
        ),
        ("a.ply", binary[..binary.len() - 1].into(), "claims 1 of face, more than the file holds"),
        ("a.ply", [&binary[..], &binary[binary.len() - 17..]].concat(), "more data follows"),
        ("a.ply", (text_ply() + "3 0 1 2\n").into(), "a.ply:17: more rows follow"),
        (
            "a.ply",
            text_ply().replace("4 4 0 9", "4 nan 0 9").into(),
            "a.ply:14: a vertex needs three",
        ),
        ("a.obj", format!("{SQUARE}\nf 1 2 9\n").into(), "a.obj:7: \"9\" names none of the 4"),
        ("a.obj", format!("{SQUARE}f 0 1 2\n").into(), "a.obj:6: \"0\" names none"),
        ("a.obj", format!("{SQUARE}f 1 2 -5\n").into(), "a.obj:6: \"-5\" names none"),
        ("a.obj", SQUARE.replace("4 4 0", "4 4").into(), "a.obj:3: a vertex needs three"),
        ("a.obj", SQUARE.replace("4 4 0", "4 nan 0").into(), "a.obj:3: a vertex needs three"),
        ("a.obj", many_corners.into(), "the limit is 20000"),
        ("a.glb", b"glTF\x02\0\0\0".into(), "a.glb: found no faces"),
        ("a.stl", binary_stl("solid a", 3), "claims 3 triangles, but the file holds 2"),
        ("a.stl", binary_stl("solid a", u32::MAX), "claims 4294967295 triangles"),
        ("a.stl", text_stl().replace("vertex 4 0", "vertex 4 x").into(), "a.stl:5: "),
        ("a.stl", text_stl().replace("vertex 4 0", "vertex 4 inf").into(), "not finite"),
        ("a.ply", ply_header("binary_big_endian", 1 << 40).into(), "more than the file holds"),
        ("a.ply", text_ply().replace("2 3\n", "2 4\n").into(), "a.ply:16: a face names vertex 4"),
        ("a.ply", text_ply().replace("4 4 0 9", "4 4").into(), "a.ply:14: not a vertex"),
        ("a.ply", text_ply().replace("float z", "float w").into(), "vertices need x, y and z"),
    ];
    let folder = Folder::new();
    folder.write("rays.csv", table(&RAYS));
    for (name, bytes, message) in files {
        folder.write(name, bytes).refuses(&format!("cast {name} rays.csv"), message);
    }
}

#[test]
fn a_concave_face_with_doubled_corners_has_a_triangle_along_each_of_its_sides() {
    let x = [
        2, 4, 6, 8, 8, 12, 16, 14, 12, 8, 7, 6, 4, 0, -2, -8, -9, -10, -10, -12, -13, -14, -16,
        -14, -12, -12, -8, 0, 1,
    ];
    let y = [
        6, 8, 9, 10, 10, 12, 0, -1, -2, -4, -4, -4, -4, -16, -16, -16, -12, -8, -8, 0, 2, 4, 8, 8,
        8, 8, 8, 4, 5,
    ];
    let vertices: String = x.iter().zip(y).map(|(x, y)| format!("v {x} 0 {y}\n")).collect();
    let face: String = (1..=x.len()).map(|corner| format!(" {corner}")).collect();
    let rays: Vec<_> =
        x.iter().zip(y).map(|(&x, y)| [x as f32, 1.0, y as f32, 0.0, -1.0, 0.0]).collect();
    let folder = Folder::new();
    folder.write("face.obj", format!("{vertices}f{face}\n"));
    folder.write("rays.csv", table(&rays));
    // A corner that was skipped lies part way along some triangle's side.
    for hit in rows(&folder.run("cast face.obj rays.csv")) {
        assert!(hit[0] == 1.0 && hit[1].fract() == 0.0 && hit[2].fract() == 0.0, "{hit:?}");
    }
}
