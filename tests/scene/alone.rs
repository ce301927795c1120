//! What an item of a scene gives when it is asked alone.

use crampon::convex::{self, Manifold, ManifoldPoint};
use crampon::scene::{Body, Handle};
use crampon::shape::{Posed, Shape, Sphere, Support};

use super::levels::{least_distance, manifolds};

pub fn overlap(body: &Body, shape: &Posed<Shape>) -> bool {
    match body {
        Body::Shape(other) => convex::overlap(other, shape).unwrap(),
        Body::Mesh(mesh) => mesh.overlap(shape).unwrap(),
        Body::Composite(other) => other.overlap(shape).unwrap(),
    }
}

pub fn touches(body: &Body, shape: &Posed<Shape>, within: f32) -> Vec<Manifold> {
    match body {
        Body::Shape(other) => convex::manifold(other, shape, within).unwrap().into_iter().collect(),
        Body::Mesh(mesh) => manifolds(mesh, shape, within),
        Body::Composite(other) => manifolds(other, shape, within),
    }
}

/// Each item gives what it would alone, unless it makes a seam with another: it is flush with the plane of another's
/// contact, or its own contact is on another's surface. Deep in a composite there is no one right answer.
pub fn assert_each_is_felt(
    items: &[(Handle, &Body)],
    shape: &Posed<Shape>,
    within: f32,
    found: &[(Handle, Manifold)],
) {
    let alone: Vec<_> = items.iter().map(|(_, body)| touches(body, shape, within)).collect();
    for (&(handle, body), truth) in items.iter().zip(&alone) {
        let own: Vec<_> = found.iter().filter(|one| one.0 == handle).map(|one| &one.1).collect();
        let (least, least_alone) = (least_distance(own.iter().copied()), least_distance(truth));
        let is_alike = |(one, other): (&&Manifold, &Manifold)| {
            let mut points = one.points.iter().zip(&other.points);
            (one.normal - other.normal).length() < 1e-3
                && points.all(|(a, b)| a.id == b.id && (a.point_b - b.point_b).length() < 1e-3)
        };
        let is_same = match body {
            Body::Shape(_) => own.len() == truth.len() && own.iter().zip(truth).all(is_alike),
            _ => {
                least == least_alone
                    || (least - least_alone).abs() < 5e-4
                    || (least_alone < 0.0 && found.iter().any(|one| least_distance([&one.1]) < 0.0))
            }
        };
        let others = || items.iter().filter(|other| other.0 != handle);
        let is_on_another = |point: &ManifoldPoint| {
            let dot = Shape::from(Sphere { radius: 0.0 }).at(point.point_a);
            others().any(|(_, other)| least_distance(&touches(other, &dot, 1e-3)).abs() < 1e-3)
        };
        let is_flush = |(other, plane): &(Handle, Manifold)| {
            let Body::Shape(Posed { pose, shape }) = body else { return false };
            let top = pose.apply(shape.support(pose.rotation.inverse().apply(plane.normal)));
            let rise = |point: &ManifoldPoint| {
                (top - point.point_a).dot(plane.normal) + shape.outline().radius
            };
            *other != handle && plane.points.iter().any(|point| rise(point).abs() < 1e-3)
        };
        let has_seam = || {
            truth.iter().flat_map(|one| &one.points).any(is_on_another)
                || found.iter().any(is_flush)
        };
        assert!(is_same || has_seam(), "{body:?} {shape:?}\n{own:?}\n{truth:?}");
    }
    assert!(found.iter().all(|one| items.iter().any(|item| item.0 == one.0)));
}

pub fn exchanged(mut manifold: Manifold) -> Manifold {
    manifold.normal = -manifold.normal;
    for point in &mut manifold.points {
        (point.point_a, point.point_b, point.id) =
            (point.point_b, point.point_a, point.id.rotate_left(32));
    }
    manifold
}
