//! The shapes and poses of two dimensions.

use std::{convert::identity as spin, sync::LazyLock};

use parry2d::{
    self as parry,
    math::{Pose, Rotation, Vector},
    shape::{Ball, Capsule, ConvexPolygon, Cuboid, SupportMap},
};

use crate::workloads::{Body, Kind, hulls};

solids!($ ConvexPolygon, Cuboid);

#[path = "pairs.rs"]
pub mod pairs;

static POLYGONS: LazyLock<Vec<Option<ConvexPolygon>>> = LazyLock::new(|| {
    let outlines =
        hulls().iter().map(|hull| hull.outline.iter().copied().map(Vector::from).collect());
    outlines.map(ConvexPolygon::from_convex_polyline).collect()
});

impl Solid {
    fn new(body: &Body) -> Self {
        let [radius, half_height, _] = body.size;
        match body.kind {
            Kind::Cuboid => Self::Cuboid(Cuboid::new(vector(body.size))),
            Kind::Point | Kind::Sphere => Self::Sphere(Ball::new(radius)),
            Kind::Capsule => Self::Capsule(Capsule::new_y(half_height, radius)),
            _ => Self::Hull(POLYGONS[body.hull].as_ref().expect("the body is a polygon")),
        }
    }
}

fn vector([x, y, _]: [f32; 3]) -> Vector {
    Vector::new(x, y)
}

fn pose(body: &Body) -> Pose {
    let [.., z, w] = body.rotation;
    Pose::from_parts(vector(body.position), turned(2.0 * z.atan2(w)))
}

fn turned(angle: f32) -> Rotation {
    Rotation::new(angle)
}
