//! A scaled shape rests on the face that is lowest after the scaling.

use crampon::convex::manifold;
use crampon::math::{Pose, Rotation, Vector};
use crampon::shape::{Cone, Cuboid, Cylinder, Face, Hull, Scaled, Support, Triangle};
use fastrand::Rng;

use crate::COUNT;
use crate::families::{in_cube, pick};

fn any_scale<const D: usize>(rng: &mut Rng) -> Vector<D> {
    Vector::from_fn(|_| pick(rng, [1e-3, 0.01, 0.3, 1.0, 5.0]) * pick(rng, [1.0, -1.0]))
}

/// Checks that the face for a direction close to a face's normal lies in that face's plane. The normal and the
/// point are given before the scaling.
fn assert_finds<const D: usize>(
    shape: impl Support<D>,
    (normal, point): ([f32; D], [f32; D]),
    corners: usize,
    rng: &mut Rng,
) {
    let scale = any_scale(rng);
    let turned = Vector(normal).zip(scale, |along, factor| along / factor).normalized();
    let direction = (turned + Vector(in_cube(rng, 0.02, false)).resized()).normalized();
    let face = Scaled { shape, scale }.face(direction);
    let is_in_plane = |(corner, _): (Vector<D>, u16)| {
        (corner.zip(scale, |at, factor| at / factor) - Vector(point)).dot(Vector(normal)).abs()
            < 1e-5
    };
    assert!(
        face.corners().len() == corners && face.corners().all(is_in_plane),
        "{face:?} for {normal:?} along {direction:?} at {scale:?}"
    );
}

/// A user's shape, of which nothing is known but its two methods.
struct Crate;

impl Support for Crate {
    fn support(&self, direction: Vector) -> Vector {
        Cuboid::new([1.0; 3]).support(direction)
    }

    fn face(&self, direction: Vector) -> Face {
        Cuboid::new([1.0; 3]).face(direction)
    }
}

#[test]
fn a_face_that_is_nearly_level_after_scaling_is_the_one_found() {
    let (rng, cube) = (&mut Rng::with_seed(1), Cuboid::new([1.0; 3]));
    let corners = [0, 1, 2, 3, 4, 5, 6, 7].map(|at| [1, 2, 4].map(|bit| (at & bit).min(1) as f32));
    let (drum, cone) =
        (Cylinder { radius: 1.0, half_height: 1.0 }, Cone { radius: 1.0, half_height: 1.0 });
    for _ in 0..*COUNT {
        let axis = Vector::axis(rng.usize(..3)).0;
        assert_finds(cube, (axis, axis), 4, rng);
        assert_finds(Crate, (axis, axis), 4, rng);
        assert_finds(Hull::new(&corners).unwrap(), (axis, axis), 4, rng);
        let inner = Scaled { shape: cube, scale: Vector([1.0, -1.0, 1.0]) };
        assert_finds(inner, (axis, axis), 4, rng);
        assert_finds(drum, ([0.0, 1.0, 0.0], [0.0, 1.0, 0.0]), 16, rng);
        assert_finds(drum, ([1.0, 0.0], [1.0, 0.0]), 2, rng);
        assert_finds(Cuboid::new([1.0; 2]), ([0.0, 1.0], [0.0, 1.0]), 2, rng);
        assert_finds(cone, ([0.0, -1.0, 0.0], [0.0, -1.0, 0.0]), 16, rng);
        let wedge = Triangle::new([0.0, 0.0], [1.0, 1.0], [-1.0, 1.0]);
        assert_finds(wedge, ([0.0, 1.0], [0.0, 1.0]), 2, rng);
    }
}

#[test]
fn a_stretched_cylinder_lies_on_its_whole_side() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..*COUNT {
        let (scale, [x, y, z]) = (any_scale::<3>(&mut rng), in_cube(&mut rng, 1.0, false));
        let direction =
            (Vector([x, 0.0, z]).normalized() + Vector([0.0, 0.1 * y, 0.0])).normalized();
        let face =
            Scaled { shape: Cylinder { radius: 1.0, half_height: 1.0 }, scale }.face(direction);
        let across = Vector([direction[0], 0.0, direction[2]]);
        let reach = across.times(scale).length();
        let is_on_side =
            |(corner, _): (Vector, u16)| (corner.dot(across) / reach - 1.0).abs() < 1e-4;
        assert!(face.corners().len() == 2 && face.corners().all(is_on_side), "{face:?} {scale:?}");
    }
}

#[test]
fn a_scaled_hull_has_the_faces_of_the_hull_of_its_scaled_points() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..*COUNT {
        let scale = Vector::from_fn(|_| pick(&mut rng, [1.0 / 64.0, -0.25, 1.0, 8.0]));
        let points = [(); 20].map(|()| in_cube(&mut rng, 1.0, false));
        let moved = points.map(|point| Vector(point).times(scale).0);
        let direction = Vector(in_cube(&mut rng, 1.0, false)).normalized();
        let scaled = Scaled { shape: Hull::new(&points).unwrap(), scale };
        assert_eq!(scaled.face(direction), Hull::new(&moved).unwrap().face(direction));
    }
}

#[test]
fn a_flattened_cube_rests_on_four_corners() {
    let floor = Cuboid::new([5.0, 0.5, 5.0]).at([0.0, -0.5, 0.0]);
    let pose = Pose::new([0.0, 0.02, 0.0], Rotation::from_axis_angle([0.0, 0.0, 1.0], 0.0175));
    for thickness in [0.01, 1e-6, 0.0] {
        let sheet = Scaled { shape: Cuboid::new([1.0; 3]), scale: Vector([1.0, thickness, 1.0]) };
        let found = manifold(&floor, &sheet.at(pose), 0.05).unwrap().unwrap();
        let is_corner =
            |at: Vector| (at[0].abs() - 1.0).abs().max((at[2].abs() - 1.0).abs()) < 1e-3;
        assert!(
            found.points.len() == 4 && found.points.iter().all(|point| is_corner(point.point_b)),
            "{found:?}"
        );
    }
}
