//! Pairs of shapes, and what `collide` answers.

use serde_json::{Value, json};

use crate::{Folder, utf16};

const BALL: &str = r#"{"shape":"sphere","radius":1}"#;

fn answers(text: impl AsRef<[u8]>, options: &str) -> Vec<Value> {
    let lines = Folder::new().write("pairs", text).run(&format!("collide pairs {options}"));
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[track_caller]
fn assert_near(found: &Value, expected: f64, allowed: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() < allowed, "{found} is not {expected}");
}

#[test]
fn every_shape_has_its_stated_size_axis_and_place() {
    // Each shape with the height of its top above its position.
    let shapes = [
        (json!({"shape": "sphere", "radius": 0.75}), 0.75),
        (json!({"shape": "Box", "half_extents": [1, 2, 3], "rounding": 0.25}), 2.25),
        (json!({"shape": "box", "half_extents": [1, 2, 3], "rotation": [1, 0, 0, 1]}), 3.0),
        (json!({"shape": "ellipsoid", "radii": [1, 2, 3]}), 2.0),
        (json!({"shape": "capsule", "radius": 0.5, "half_height": 2}), 2.5),
        (json!({"shape": "cylinder", "radius": 1.5, "half_height": 2}), 2.0),
        (json!({"shape": "cone", "radius": 1.5, "half_height": 2}), 2.0),
        (json!({"shape": "hull", "points": [[0, 1, 0], [1, 0, 0], [-1, 0, 1], [-1, 0, -1]]}), 1.0),
    ];
    for gap in [0.25, -0.125] {
        let line = |(mut a, top): (Value, f64)| {
            a["position"] = json!([5, 6, 7]);
            let b = json!({"shape": "sphere", "radius": 0.5, "position": [5, 6.5 + top + gap, 7]});
            format!("{}\n", json!({"a": a, "b": b, "note": "ignored"}))
        };
        let found = answers(shapes.clone().map(line).concat(), "");
        assert_eq!(found.len(), shapes.len());
        for (answer, (_, top)) in found.iter().zip(&shapes) {
            assert!(answer["overlap"] == (gap < 0.0) && answer["converged"] == true, "{answer}");
            assert_near(&answer["distance"], gap, 1e-4);
            assert_near(&answer["normal"][1], 1.0, 1e-3);
            assert_near(&answer["point_a"][1], 6.0 + top, 1e-3);
            assert_near(&answer["point_b"][1], 6.0 + top + gap, 1e-3);
            assert_near(&answer["point_b"][0], 5.0, 2e-2);
        }
    }
}

#[test]
fn ids_come_back_as_they_were_written_and_in_order() {
    let ids = [r#""a \"b\" \u00e9 ü""#, "7e0", "12345678901234567890123"];
    let ids = ids.map(String::from).into_iter().chain((0..20_000).map(|id| id.to_string()));
    let line = |id| format!("{{\"id\": {id}, \"a\": {BALL}, \"b\": {BALL}}}\r\n\r\n");
    let folder = Folder::new();
    folder.write("pairs", utf16(&ids.clone().map(line).collect::<String>()));
    let expected = ids.map(|id| format!("{{\"id\":{id},\"overlap\":true}}\n"));
    assert!(folder.run("collide pairs --overlap-only") == expected.collect::<String>());
    assert_eq!(answers(format!("{{\"a\":{BALL},\"b\":{BALL}}}"), "")[0]["id"], Value::Null);
}

#[test]
fn a_wrong_pair_is_refused_with_its_line_and_cause() {
    let large = format!(r#""shape":"hull","points":[{}[0,0,0]]"#, "[0,0,0],".repeat(100_000));
    let folder = Folder::new();
    for (keys, cause) in [
        (r#""shape":"sphere","radus":1"#, "unknown field `radus`"),
        (r#""shape":"sphere","radius":1,"radii":[1,1,1]"#, "in b, the sphere takes no `radii`"),
        (r#""shape":"cone","radius":1"#, "in b, the cone needs `half_height`"),
        (r#""shape":"sphere","radius":-1"#, "in b, `radius` is negative"),
        (r#""shape":"sphere","radius":1e39"#, "in b, `radius` is too large"),
        (r#""shape":"sphere","radius":1,"rotation":[0,0,0,0]"#, "in b, `rotation` is all zeros"),
        (r#""shape":"torus""#, "in b, the shape \"torus\" is not sphere"),
        (r#""shape":"hull","points":[]"#, "in b, the hull has 0 points"),
        (&large, "in b, the hull has 100001 points"),
    ] {
        let text = format!("{{\"a\":{BALL},\"b\":{BALL}}}\n\n{{\"a\":{BALL},\"b\":{{{keys}}}}}\n");
        folder.write("pairs", text).refuses("collide pairs", &format!("pairs:3: {cause}"));
    }
    folder.write("pairs", "[\n]").refuses("collide pairs", "pairs:1: expected one whole JSON");
}
