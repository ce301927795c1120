//! Questions from Rust to C and answers from C to Rust, field by field.

use std::ffi::c_void;
use std::fmt::Debug;

use crampon::math::{Aabb, Pose, Vector};
use crampon::shape::{Rounded, Shape, Support};
use crampon::{QueryError, convex, ray, scene};
use crampon_c::shape::{Custom, Kind, Posed, ShapeData, Upright};
use crampon_c::status::Status;
use crampon_c::{answer, math, mesh};
use crampon_fuzz::assert_same;
use crampon_fuzz::convex::families::Any;

use crate::caller::zeroed;

pub fn pose<const D: usize>(pose: Pose<D>) -> math::Pose<D> {
    math::Pose { position: pose.position.0, rotation: pose.rotation.to_quaternion() }
}

pub fn motion<const D: usize>(motion: convex::Motion<D>) -> math::Motion<D> {
    math::Motion { translation: motion.translation.0, turn: motion.turn.0 }
}

pub fn ray<const D: usize>(ray: &ray::Ray<D>) -> math::Ray<D> {
    math::Ray { origin: ray.origin.0, min: ray.min, direction: ray.direction.0, max: ray.max }
}

pub fn aabb(bounds: &Aabb) -> math::Aabb<3> {
    math::Aabb { min: bounds.min.0, max: bounds.max.0 }
}

pub type MakeHull<const D: usize> =
    unsafe extern "C" fn(*mut crampon_c::shape::Shape<D>, *const f32, usize) -> Status;

pub fn posed<const D: usize>(body: &Any<D>, make_hull: MakeHull<D>) -> Posed<D> {
    let mut posed = Posed { pose: pose(body.pose), shape: zeroed() };
    let upright = |radius, half_height| ShapeData { upright: Upright { radius, half_height } };
    let (kind, data) = match body.shape.shape {
        Shape::Point(_) => (Kind::Point, zeroed()),
        Shape::Sphere(sphere) => (Kind::Sphere, ShapeData { radius: sphere.radius }),
        Shape::Capsule(shape) => (Kind::Capsule, upright(shape.radius, shape.half_height)),
        Shape::Cylinder(shape) => (Kind::Cylinder, upright(shape.radius, shape.half_height)),
        Shape::Cone(shape) => (Kind::Cone, upright(shape.radius, shape.half_height)),
        Shape::Cuboid(shape) => (Kind::Box, ShapeData { half_extents: shape.half_extents.0 }),
        Shape::Ellipsoid(shape) => (Kind::Ellipsoid, ShapeData { half_extents: shape.radii.0 }),
        Shape::Segment(shape) => (
            Kind::Segment,
            ShapeData { vertices: [shape.vertices[0].0, shape.vertices[1].0, [f32::NAN; D]] },
        ),
        Shape::Triangle(shape) => {
            (Kind::Triangle, ShapeData { vertices: shape.vertices.map(Into::into) })
        }
        Shape::Hull(hull) => {
            let points = hull.points();
            assert_eq!(
                unsafe { make_hull(&mut posed.shape, points.as_ptr().cast(), points.len()) },
                Status::Ok
            );
            (Kind::Hull, posed.shape.r#as)
        }
        _ => unreachable!("a body's core has no wrapper"),
    };
    posed.shape =
        crampon_c::shape::Shape { kind: kind as u32, r#as: data, rounding: body.shape.radius };
    posed
}

/// A shape that is known only by its support function, as a callback's is.
pub struct Callback<'a, const D: usize>(pub Rounded<Shape<'a, D>>);

impl<const D: usize> Support<D> for Callback<'_, D> {
    fn support(&self, direction: Vector<D>) -> Vector<D> {
        self.0.support(direction)
    }
}

impl<const D: usize> Callback<'_, D> {
    pub fn data(&self) -> ShapeData<D> {
        unsafe extern "C" fn support<const D: usize>(
            shape: *const c_void,
            direction: *const f32,
            point: *mut f32,
        ) {
            unsafe { *point.cast() = (*shape.cast::<Callback<D>>()).support(*direction.cast()) }
        }
        ShapeData {
            custom: Custom {
                support: Some(support::<D>),
                context: std::ptr::from_ref(self).cast(),
            },
        }
    }
}

/// A C answer, as the Rust type that it stands for.
pub trait Answer {
    type Rust: Debug;
    fn rust(&self) -> Self::Rust;
}

/// That a status and an answer say what Rust's result says.
#[track_caller]
pub fn agree<T: Debug>(
    what: &str,
    status: Status,
    found: T,
    expected: Result<Option<T>, QueryError>,
    case: &dyn Debug,
) {
    let found = match status {
        Status::Hit => Ok(Some(found)),
        Status::Ok => Ok(None),
        Status::BadShape => Err(QueryError::BadShape),
        Status::BadPlacement => Err(QueryError::BadPlacement),
        Status::Undecided => Err(QueryError::Undecided),
        _ => panic!("{what}: {status:?} for {case:?}"),
    };
    assert_same(what, &found, &expected, case);
}

pub fn yes(answer: Result<bool, QueryError>) -> Result<Option<()>, QueryError> {
    answer.map(|is_hit| is_hit.then_some(()))
}

/// For the calls whose answer comes with `Ok`.
pub fn done(status: Status) -> Status {
    if status == Status::Ok { Status::Hit } else { status }
}

impl<const D: usize> Answer for answer::Estimate<D> {
    type Rust = convex::PenetrationEstimate<D>;
    fn rust(&self) -> Self::Rust {
        let [normal, point_a, point_b] = [self.normal, self.point_a, self.point_b].map(Vector);
        convex::PenetrationEstimate { depth: self.depth, normal, point_a, point_b }
    }
}

impl<const D: usize> Answer for answer::Contact<D> {
    type Rust = convex::Contact<D>;
    fn rust(&self) -> Self::Rust {
        let [normal, point_a, point_b] = [self.normal, self.point_a, self.point_b].map(Vector);
        convex::Contact {
            distance: self.distance,
            normal,
            point_a,
            point_b,
            converged: self.converged,
        }
    }
}

impl<const D: usize> Answer for answer::Manifold<D> {
    type Rust = convex::Manifold<D>;
    fn rust(&self) -> Self::Rust {
        let points = self.points[..self.count as usize].iter().map(|point| convex::ManifoldPoint {
            id: point.id,
            distance: point.distance,
            point_a: point.point_a.into(),
            point_b: point.point_b.into(),
        });
        convex::Manifold {
            normal: self.normal.into(),
            points: points.collect(),
            converged: self.converged,
        }
    }
}

impl<const D: usize> Answer for answer::Impact<D> {
    type Rust = convex::Impact<D>;
    fn rust(&self) -> Self::Rust {
        let Self { status, time, distance, normal, point_a, point_b, converged, at_start } = *self;
        let contact =
            answer::Contact { status, distance, normal, point_a, point_b, converged }.rust();
        convex::Impact { time, contact, at_start }
    }
}

impl<const D: usize> Answer for answer::ShapeHit<D> {
    type Rust = convex::ShapeHit<D>;
    fn rust(&self) -> Self::Rust {
        convex::ShapeHit { d: self.d, normal: self.normal.into(), at_start: self.at_start }
    }
}

impl Answer for crampon_c::ray::Hit {
    type Rust = ray::Hit;
    fn rust(&self) -> Self::Rust {
        ray::Hit { d: self.d, s: self.s, t: self.t }
    }
}

impl Answer for mesh::MeshHit {
    type Rust = scene::MeshHit;
    fn rust(&self) -> Self::Rust {
        let Self { d, s, t, triangle, normal } = *self;
        scene::MeshHit { d, s, t, triangle, normal: normal.into() }
    }
}
