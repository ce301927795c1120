//! A workload's bodies as crampon's shapes.

use std::sync::{LazyLock, OnceLock};

use crampon::{
    lanes::Block,
    math::{Pose, Rotation, Vector},
    shape::{
        Capsule, Cone, Cuboid, Cylinder, Hull, Point, Posed, PreparedHull, Shape, Sphere, Support,
        Triangle,
    },
};

use super::workloads::{Body, Kind, hulls};

pub trait FromBody<const D: usize = 3>: Support<D> + Sized + 'static {
    fn new(body: &Body) -> Self;

    fn posed(body: &Body) -> Posed<Self, D> {
        Self::new(body).at(pose(body))
    }
}

pub fn vector<const D: usize>(point: [f32; 3]) -> Vector<D> {
    Vector(point).resized()
}

pub fn pose<const D: usize>(body: &Body) -> Pose<D> {
    Pose::new(vector(body.position), Rotation::from_quaternion(body.rotation))
}

/// A shape as a user would write it: one method, and the defaults for the rest.
pub struct Octahedron(Vector);

impl Support for Octahedron {
    fn support(&self, direction: Vector) -> Vector {
        let reach = direction.times(self.0);
        let axis = (0..3).find(|&axis| reach[axis].abs() == reach.max_norm()).unwrap_or(0);
        Vector::axis(axis) * self.0[axis].copysign(direction[axis])
    }
}

macro_rules! from_body {
    (|$body:ident| $($dimensions:literal, $shape:ty => $new:expr;)*) => {$(
        impl FromBody<$dimensions> for $shape {
            fn new($body: &Body) -> Self {
                $new
            }
        }
    )*};
}

const FINITE: &str = "the pool's points are finite";

/// A hull of the pool, prepared once, as the peers' are.
fn prepared(index: usize) -> Hull<'static> {
    static POOL: LazyLock<Vec<OnceLock<PreparedHull<Vec<Block>>>>> =
        LazyLock::new(|| vec![OnceLock::new(); hulls().len()]);
    let points = &hulls()[index].points;
    let build = || {
        PreparedHull::build(vec![Block::ZERO; PreparedHull::blocks_needed(points.len())], points)
            .expect(FINITE)
    };
    POOL[index].get_or_init(build).as_hull()
}

from_body! {
    |body|
    3, Cuboid => Self::new(body.size);
    3, Sphere => Self { radius: body.size[0] };
    3, Capsule => Self { radius: body.size[0], half_height: body.size[1] };
    3, Cylinder => Self { radius: body.size[0], half_height: body.size[1] };
    3, Cone => Self { radius: body.size[0], half_height: body.size[1] };
    3, Hull<'static> => prepared(body.hull);
    3, Octahedron => Self(Vector(body.size));
    3, Shape<'static> => match body.kind {
        Kind::Cuboid => Self::Cuboid(FromBody::new(body)),
        Kind::Cylinder => Self::Cylinder(FromBody::new(body)),
        Kind::Cone => Self::Cone(FromBody::new(body)),
        Kind::Triangle => {
            let corners = &hulls()[body.hull].points;
            Triangle::new(corners[0], corners[1], corners[2]).into()
        }
        _ => round(body).unwrap_or_else(|| Self::Hull(FromBody::new(body))),
    };
    2, Shape<'static, 2> => match body.kind {
        Kind::Cuboid => Cuboid::new(vector(body.size).0).into(),
        _ => round(body).unwrap_or_else(|| Hull::new(&hulls()[body.hull].outline).expect(FINITE).into()),
    };
}

/// The shapes that have one type for both dimensions.
fn round<const D: usize>(body: &Body) -> Option<Shape<'static, D>> {
    match body.kind {
        Kind::Point => Some(Point.into()),
        Kind::Sphere => Some(Shape::Sphere(FromBody::new(body))),
        Kind::Capsule => Some(Shape::Capsule(FromBody::new(body))),
        _ => None,
    }
}
