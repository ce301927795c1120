//! Data far from the origin, by every route, and data near it.

use serde_json::{Value, json};

use crate::{Folder, npy, rows};

/// From a building site to a map in millimetres. None but the first is exact in `f32`.
const SITES: [[f64; 3]; 6] = [
    [0.0; 3],
    [30.1, -20.7, 3.3],
    [1_000.1, -20_000.7, 3.3],
    [500_000.1, 5_400_000.3, 312.7],
    [-4_052_051.7, 4_212_836.2, -2_545_106.1],
    [500_000_000.1, 5_400_000_000.3, 0.0],
];

fn moved(site: [f64; 3], point: [f64; 3]) -> [f64; 3] {
    [0, 1, 2].map(|axis| site[axis] + point[axis])
}

fn words(point: [f64; 3]) -> String {
    point.map(|at| at.to_string()).join(" ")
}

#[track_caller]
fn assert_near(found: f64, expected: f64, allowed: f64) {
    assert!((found - expected).abs() <= allowed, "{found} is not {expected}");
}

fn ply_header(format: &str, number: &str) -> String {
    format!(
        "ply\nformat {format} 1.0\nelement vertex 5\nproperty {number} x\nproperty {number} y\n\
         property {number} z\nelement face 1\nproperty list uchar uchar vertex_indices\nend_header\n"
    )
}

/// A quad in each format that can hold it, with a stray vertex at zero where there can be one.
fn quad_files(corners: [[f64; 3]; 4]) -> [(&'static str, Vec<u8>); 4] {
    let vertices = || corners.into_iter().chain([[0.0; 3]]);
    let list = |before: &str| vertices().map(|at| format!("{before}{}\n", words(at))).collect();
    let (obj, ply): (String, String) = (list("v "), list(""));
    let facet = |face: [usize; 3]| {
        let vertices = face.map(|at| format!("vertex {}\n", words(corners[at]))).concat();
        format!("facet normal 0 0 0\nouter loop\n{vertices}endloop\nendfacet\n")
    };
    let doubles = vertices().flatten().flat_map(f64::to_be_bytes).chain([4, 0, 1, 2, 3]);
    [
        ("a.obj", (obj + "f 1 2 3 4\n").into()),
        ("a.ply", (ply_header("ascii", "float") + &ply + "4 0 1 2 3\n").into()),
        ("b.ply", ply_header("binary_big_endian", "double").bytes().chain(doubles).collect()),
        (
            "a.stl",
            format!("solid\n{}endsolid\n", [[0, 1, 2], [0, 2, 3]].map(facet).concat()).into(),
        ),
    ]
}

#[test]
fn a_post_is_hit_at_its_distance_wherever_it_stands() {
    let post = [[0.0, 10.2, 0.0], [0.2, 10.2, 0.0], [0.2, 10.2, 8.0], [0.0, 10.2, 8.0]];
    let folder = Folder::new();
    for site in SITES {
        // One ray at the post, and one a centimetre beside it.
        let starts = [[0.15, 0.3, 2.0], [0.21, 0.3, 2.0]].map(|start| moved(site, start));
        let numbers = starts.iter().flat_map(|start| start.iter().chain(&[0.0, 1.0, 0.0]));
        folder
            .write("r.npy", npy("'<f8'", "False", "(2, 6)", numbers.flat_map(|n| n.to_le_bytes())));
        let table = starts.map(|start| words(start) + " 0 1 0\n").concat();
        folder.write("r.csv", &table).write("r.txt", table.replace(' ', ";").replace('.', ","));
        for (mesh, bytes) in quad_files(post.map(|corner| moved(site, corner))) {
            for rays in ["r.csv", "r.txt", "r.npy"] {
                let hits = rows(&folder.write(mesh, &bytes).run(&format!("cast {mesh} {rays}")));
                for (found, expected) in hits[0].iter().zip([9.9, 0.5, 0.25, 0.0]) {
                    assert_near(*found, expected, 2e-5);
                }
                assert_eq!(hits[1][3], -1.0, "{mesh} {rays} at {site:?}");
            }
        }
    }
}

#[test]
fn integers_too_large_for_f32_keep_their_last_digit() {
    let far = 2_000_000_001;
    let corners = [[0, 0], [4, 0], [4, 4], [0, 4]].map(|[x, y]| [far + x, far + y, far]);
    let numbers = corners.into_iter().flatten().chain([0; 3]).flat_map(i32::to_le_bytes);
    let header = ply_header("binary_little_endian", "int").into_bytes();
    let ray = [far + 3, far + 1, far + 7, 0, 0, -1].map(|number| i64::from(number).to_le_bytes());
    let folder = Folder::new();
    folder.write("a.ply", [header, numbers.collect(), vec![4, 0, 1, 2, 3]].concat());
    folder.write("r.npy", npy("'<i8'", "False", "(1, 6)", ray.concat()));
    assert_eq!(rows(&folder.run("cast a.ply r.npy")), [[7.0, 0.5, 0.25, 0.0]]);
}

#[test]
fn a_small_concave_face_keeps_its_notch_wherever_it_lies() {
    // The fan from this arrowhead's first corner would cover the notch at its bottom.
    let arrowhead = [[0.0, 0.0, 0.0], [0.1, 0.1, 0.0], [0.2, 0.0, 0.0], [0.1, 0.2, 0.0]];
    let folder = Folder::new();
    for site in SITES {
        let ray = |y| words(moved(site, [0.09, y, 1.0])) + " 0 0 -1\n";
        folder.write("r", ray(0.05) + &ray(0.15));
        for (mesh, bytes) in &quad_files(arrowhead.map(|corner| moved(site, corner)))[..3] {
            assert_eq!(
                folder.write(mesh, bytes).run(&format!("cast {mesh} r --any")),
                "hit\n0\n1\n"
            );
        }
    }
}

#[test]
fn a_picture_does_not_depend_on_where_the_mesh_lies() {
    // These eighths are exact in `f64` at each site, and too fine for `f32` at the far one.
    let quad = [[0.0, 0.0, 0.0], [0.375, 0.0, 0.125], [0.375, 0.625, 0.125], [0.0, 0.625, 0.0]];
    let folder = Folder::new();
    let [near, far] = [[100.0, 200.0, 300.0], [5e5, 54e5, -7e9]].map(|site| {
        let [(name, bytes), ..] = quad_files(quad.map(|corner| moved(site, corner)));
        folder.write(name, bytes).run("render a.obj --size 48");
        folder.read("a.png")
    });
    assert!(near == far);
}

#[test]
fn a_number_near_the_origin_is_rounded_once() {
    // Just above halfway from 1 to the next `f32`, but exactly halfway as an `f64`.
    let folder = Folder::new();
    folder.write("r", "0 0 1.0000000596046448 0 0 -1\n");
    let d = rows(&folder.run("cast square.obj r"))[0][0];
    assert_eq!(d as f32, 1.0 + f32::EPSILON);
}

fn collide(a: Value, b: Value) -> String {
    Folder::new().write("p", json!({"a": a, "b": b}).to_string()).run("collide p")
}

/// Checks a gap of 0.25 along Y that starts at `start`.
#[track_caller]
fn assert_gap(answer: &str, start: [f64; 3]) {
    let answer: Value = serde_json::from_str(answer).unwrap();
    assert_eq!(answer["overlap"], false);
    assert_near(answer["distance"].as_f64().unwrap(), 0.25, 1e-5);
    for (key, point) in [("point_a", start), ("point_b", moved(start, [0.0, 0.25, 0.0]))] {
        (0..3).for_each(|axis| assert_near(answer[key][axis].as_f64().unwrap(), point[axis], 1e-4));
    }
}

#[test]
fn a_pair_has_its_gap_and_its_points_wherever_it_lies() {
    let spike = [[0.0, 0.0, 0.0], [0.1, -0.2, 0.0], [-0.1, -0.2, 0.1], [-0.1, -0.2, -0.1]];
    for site in SITES {
        let ball =
            |y| json!({"shape": "sphere", "radius": 0.1, "position": moved(site, [0.0, y, 0.0])});
        let points = spike.map(|point| moved(site, point));
        // A third of a turn about (1, 1, 1) takes X to Y, Y to Z and Z to X.
        let turned_back = points.map(|[x, y, z]| [y - 2.0, z - 3.0, x - 1.0]);
        // This one turns about Z by the angle whose cosine is 0.6 and whose sine is 0.8.
        let tilted_back = points.map(|[x, y, z]| [0.6 * x + 0.8 * y, 0.6 * y - 0.8 * x, z]);
        for a in [
            ball(-0.1),
            json!({"shape": "hull", "points": spike, "position": site}),
            json!({"shape": "hull", "points": points}),
            json!({"shape": "hull", "points": [site]}),
            json!({"shape": "hull", "points": turned_back, "position": [1, 2, 3], "rotation": [1, 1, 1, 1]}),
            json!({"shape": "hull", "points": tilted_back, "rotation": [0, 0, 0.1, 0.2]}),
        ] {
            assert_gap(&collide(a, ball(0.35)), site);
        }
        let brought_home =
            json!({"shape": "hull", "points": points, "position": site.map(|at| -at)});
        let ball = json!({"shape": "sphere", "radius": 0.1, "position": [0, 0.35, 0]});
        assert_gap(&collide(brought_home, ball), [0.0; 3]);
    }
}

#[test]
fn points_near_the_origin_are_written_with_the_digits_of_f32() {
    let ball = |x| json!({"shape": "sphere", "radius": 0.5, "position": [x, 6.1, -7.3]});
    let points = r#""point_a":[5.5,6.1,-7.3],"point_b":[6.5,6.1,-7.3]"#;
    assert!(collide(ball(5), ball(7)).contains(points));
}
