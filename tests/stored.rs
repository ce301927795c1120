//! The `serde` forms. Users have stored the texts and bytes here, so every release must read them.

#![cfg(feature = "serde")]

use std::fmt::Debug;

use crampon::math::{Aabb, Pose, Rotation};
use crampon::ray::{Hit, Ray, SetHit};
use crampon::scene::MeshHit;
use crampon::shape::{
    Capsule, Cone, Cuboid, Cylinder, Ellipsoid, Hull, OwnedHull, OwnedShape, Point, Rounded,
    Scaled, Segment, Shape, Sphere, Support, Triangle,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Compares as `Debug` prints, for which NaNs are equal.
fn assert_form<T: Serialize + DeserializeOwned + Debug>(value: T, text: &str) {
    assert_eq!(serde_json::to_string(&value).unwrap(), text);
    assert_eq!(format!("{:?}", serde_json::from_str::<T>(text).unwrap()), format!("{value:?}"));
    let read: T = postcard::from_bytes(&bytes_of(&value)).unwrap();
    assert_eq!(format!("{read:?}"), format!("{value:?}"));
}

fn bytes_of(value: &impl Serialize) -> Vec<u8> {
    postcard::to_slice(value, &mut [0; 256]).unwrap().to_vec()
}

#[test]
fn a_posed_shape_is_plain_arrays() {
    let pose = Pose::new([4.0, 5.0, 6.0], Rotation::from_quaternion([0.0, 0.6, 0.0, 0.8]));
    assert_form(
        Cuboid::new([1.0, 2.0, 3.0]).at(pose),
        r#"{"pose":{"position":[4.0,5.0,6.0],"rotation":[0.0,0.6,0.0,0.8]},"shape":{"half_extents":[1.0,2.0,3.0]}}"#,
    );
}

#[test]
fn a_hull_is_its_points_and_bad_ones_are_refused() {
    let shape = OwnedHull::<3, 2>::new(&[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]).unwrap();
    let text = r#"{"shape":[[0.0,0.0],[1.0,0.0],[0.0,1.0]],"radius":0.25}"#;
    assert_form(Rounded { shape, radius: 0.25 }, text);
    for bad in ["[]", "[[1]]", "[[1,2,3]]", "[[1,2],[1,2],[1,2],[1,2]]"] {
        assert!(serde_json::from_str::<OwnedHull<3, 2>>(bad).is_err(), "{bad}");
    }
}

#[test]
fn every_kind_of_shape_keeps_its_name_and_its_number() {
    let (radius, half_height, [a, b, c]) = (1.0, 2.0, [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]);
    let points = [a, b];
    let forms: [(Shape<2>, &str); 12] = [
        (Point.into(), r#"{"Point":null}"#),
        (Sphere { radius }.into(), r#"{"Sphere":{"radius":1.0}}"#),
        (Capsule { radius, half_height }.into(), r#"{"Capsule":{"radius":1.0,"half_height":2.0}}"#),
        (Cuboid::new(b).into(), r#"{"Cuboid":{"half_extents":[1.0,0.0]}}"#),
        (
            Cylinder { radius, half_height }.into(),
            r#"{"Cylinder":{"radius":1.0,"half_height":2.0}}"#,
        ),
        (Cone { radius, half_height }.into(), r#"{"Cone":{"radius":1.0,"half_height":2.0}}"#),
        (Ellipsoid::new(b).into(), r#"{"Ellipsoid":{"radii":[1.0,0.0]}}"#),
        (Segment::new(a, b).into(), r#"{"Segment":{"vertices":[[0.0,0.0],[1.0,0.0]]}}"#),
        (
            Triangle::new(a, b, c).into(),
            r#"{"Triangle":{"vertices":[[0.0,0.0],[1.0,0.0],[0.0,1.0]]}}"#,
        ),
        (Hull::new(&points).unwrap().into(), r#"{"Hull":[[0.0,0.0],[1.0,0.0]]}"#),
        (
            Rounded { shape: Point, radius }.into(),
            r#"{"Rounded":{"shape":{"Point":null},"radius":1.0}}"#,
        ),
        (
            Scaled { shape: Hull::new(&points).unwrap(), scale: c.into() }.into(),
            r#"{"Scaled":{"shape":{"shape":{"Hull":[[0.0,0.0],[1.0,0.0]]},"scale":[0.0,1.0]},"radius":0.0}}"#,
        ),
    ];
    for (number, (shape, text)) in (0..).zip(forms) {
        let owned: OwnedShape<4, 2> = serde_json::from_str(text).unwrap();
        assert_eq!((owned.as_shape(), bytes_of(&shape)[0]), (shape, number));
        assert_form(owned, text);
        match serde_json::from_str::<Shape<2>>(text) {
            Ok(read) => assert!(read == shape && !text.contains("Hull")),
            Err(error) => {
                assert!(error.to_string().contains("OwnedShape") && text.contains("Hull"))
            }
        }
    }
}

#[test]
fn a_ray_keeps_every_kind_of_range() {
    let ray = Ray::new([0.0, 1.0], [2.0, 3.0]);
    let text = |min, max| {
        format!(r#"{{"origin":[0.0,1.0],"min":{min},"direction":[2.0,3.0],"max":{max}}}"#)
    };
    assert_form(ray, &text("0.0", "null"));
    assert_form(ray.within(-0.1, 7.0), &text("-0.1", "7.0"));
    assert_form(Ray::line(ray.origin, ray.direction), &text("null", "null"));
    assert_form(ray.within(f32::INFINITY, f32::NEG_INFINITY), &text(r#""inf""#, r#""-inf""#));
    assert_form(ray.within(0.0, f32::NAN), &text("0.0", r#""NaN""#));
    assert_eq!(serde_json::from_str::<Ray<2>>(&text("-1", "2")).unwrap(), ray.within(-1.0, 2.0));
    let floats = [0.0, 1.0, 0.0, 2.0, 3.0, f32::INFINITY];
    assert_eq!(bytes_of(&ray), floats.map(f32::to_le_bytes).as_flattened());
}

#[test]
fn misses_and_errors_stay_apart() {
    assert_form(Hit::MISS, r#"{"d":null,"s":0.0,"t":0.0}"#);
    assert_form(Hit { d: f32::NAN, ..Hit::MISS }, r#"{"d":"NaN","s":0.0,"t":0.0}"#);
    assert_form(SetHit::MISS, r#"{"hit":{"d":null,"s":0.0,"t":0.0},"patch":4294967295}"#);
    let text = r#"{"d":null,"s":0.0,"t":0.0,"triangle":4294967295,"normal":[0.0,0.0,0.0]}"#;
    assert_form(MeshHit::MISS, text);
}

#[test]
fn empty_and_endless_boxes_stay_apart() {
    assert_form(Aabb::<2>::EMPTY, r#"{"min":["inf","inf"],"max":["-inf","-inf"]}"#);
    let strip = Aabb::new([f32::NEG_INFINITY, 0.0], [f32::INFINITY, 1.0]);
    assert_form(strip, r#"{"min":["-inf",0.0],"max":["inf",1.0]}"#);
    assert!(serde_json::from_str::<Aabb<2>>(r#"{"min":[null,null],"max":[null,null]}"#).is_err());
}
