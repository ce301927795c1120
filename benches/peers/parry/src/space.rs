//! The shapes and poses of three dimensions.

use std::sync::{LazyLock, OnceLock};

use parry3d::{
    self as parry,
    math::{Pose, Rotation, Vector},
    shape::{Ball, Capsule, Cone, ConvexPolyhedron, Cuboid, Cylinder, SupportMap, Triangle},
};

use crate::workloads::{Body, Kind, hulls};

solids!($ ConvexPolyhedron, Cuboid, Cylinder, Cone, #[cfg(feature = "corners")] Triangle);

#[cfg(feature = "corners")]
#[path = "levels.rs"]
pub mod levels;
#[path = "pairs.rs"]
pub mod pairs;
#[cfg(feature = "corners")]
#[path = "worlds.rs"]
pub mod worlds;

fn hull(index: usize) -> &'static ConvexPolyhedron {
    static HULLS: LazyLock<Vec<OnceLock<ConvexPolyhedron>>> =
        LazyLock::new(|| vec![OnceLock::new(); hulls().len()]);
    HULLS[index].get_or_init(|| {
        let points: Vec<_> = hulls()[index].points.iter().copied().map(vector).collect();
        ConvexPolyhedron::from_convex_hull(&points).expect("the pool's hulls are solid")
    })
}

impl Solid {
    fn new(body: &Body) -> Self {
        let [radius, half_height, _] = body.size;
        let corner = |index: usize| vector(hulls()[body.hull].points[index]);
        match body.kind {
            Kind::Cuboid => Self::Cuboid(Cuboid::new(body.size.into())),
            Kind::Point | Kind::Sphere => Self::Sphere(Ball::new(radius)),
            Kind::Capsule => Self::Capsule(Capsule::new_y(half_height, radius)),
            Kind::Cylinder => Self::Cylinder(Cylinder::new(half_height, radius)),
            Kind::Cone => Self::Cone(Cone::new(half_height, radius)),
            #[cfg(feature = "corners")]
            Kind::Triangle => Self::Triangle(Triangle::new(corner(0), corner(1), corner(2))),
            #[cfg(feature = "corners")]
            Kind::Octahedron => Self::Octahedron(Octahedron(body.size.into()), hull(body.hull)),
            _ => Self::Hull(hull(body.hull)),
        }
    }
}

fn vector(point: [f32; 3]) -> Vector {
    point.into()
}

fn pose(body: &Body) -> Pose {
    Pose::from_parts(body.position.into(), Rotation::from_array(body.rotation))
}

fn spin(angle: f32) -> Vector {
    Vector::Z * angle
}

fn turned(angle: f32) -> Rotation {
    Rotation::from_rotation_z(angle)
}
