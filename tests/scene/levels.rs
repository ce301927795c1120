//! Meshes and shapes for the tests.

use crampon::convex::Manifold;
use crampon::math::{Pose, Rotation, Vector};
use crampon::scene::{Block, Composite, Mesh};
use crampon::shape::{
    Capsule, Cone, Cuboid, Cylinder, Ellipsoid, Hull, Posed, Shape, Sphere, Support, Triangle,
};
use fastrand::Rng;

use super::families::{between, in_cube};

pub const UP: Vector = Vector([0.0, 1.0, 0.0]);

pub fn build(triangles: &[Triangle]) -> Mesh<Vec<Block>> {
    Mesh::build(vec![Block::ZERO; Mesh::blocks_needed(triangles.len())], triangles).unwrap()
}

/// A parallelogram cut into `cells` by `cells`, with windings that differ from triangle to triangle.
pub fn sheet(corner: [f32; 3], u: [f32; 3], v: [f32; 3], cells: u8) -> Vec<Triangle> {
    let share = |step: u8| f32::from(step) / f32::from(cells);
    let at = |i: u8, j: u8| (Vector(corner) + Vector(u) * share(i) + Vector(v) * share(j)).0;
    let cell = |i: u8, j: u8| {
        let [a, b, c, d] = [at(i, j), at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)];
        match (i / 2 + j) % 2 {
            0 => [Triangle::new(a, b, c), Triangle::new(a, d, c)],
            _ => [Triangle::new(d, b, a), Triangle::new(d, b, c)],
        }
    };
    (0..cells).flat_map(|i| (0..cells).flat_map(move |j| cell(i, j))).collect()
}

/// A height field over the square from -4 to 4.
pub fn terrain(cells: u8, height: impl Fn(f32, f32) -> f32) -> Vec<Triangle> {
    let lift = |Vector([x, _, z]): Vector| Vector([x, height(x, z), z]);
    let flat = sheet([-4.0, 0.0, -4.0], [8.0, 0.0, 0.0], [0.0, 0.0, 8.0], cells);
    flat.iter().map(|triangle| Triangle { vertices: triangle.vertices.map(lift) }).collect()
}

/// The six sides of a box.
pub fn block(min: [f32; 3], max: [f32; 3], cells: u8) -> Vec<Triangle> {
    let side = |axis: usize| (Vector::<3>::axis(axis % 3) * (max[axis % 3] - min[axis % 3])).0;
    let pair = |axis: usize| {
        let corners = [min, (Vector(min) + Vector(side(axis))).0];
        corners.map(|corner| sheet(corner, side(axis + 1), side(axis + 2), cells))
    };
    (0..3).flat_map(pair).flatten().collect()
}

pub fn any_rotation(rng: &mut Rng) -> Rotation {
    Rotation::from_scaled_axis(in_cube(rng, 3.0, false))
}

pub fn any_pose(rng: &mut Rng, half: f32) -> Pose {
    Pose::new(in_cube(rng, half, false), any_rotation(rng))
}

pub fn any_shape(rng: &mut Rng) -> Shape<'static> {
    const WEDGE: [[f32; 3]; 5] =
        [[0.5, 0.0, 0.3], [-0.4, -0.1, 0.3], [0.0, -0.2, -0.5], [0.1, 0.5, 0.0], [0.0, -0.4, 0.1]];
    let [x, y, z] = [(); 3].map(|()| between(rng, 0.2, 0.6));
    match rng.usize(..8) {
        0 => Sphere { radius: x }.into(),
        1 => Capsule { radius: x, half_height: y }.into(),
        2 => Cylinder { radius: x, half_height: y }.into(),
        3 => Cone { radius: x, half_height: y }.into(),
        4 => Ellipsoid::new([x, y, z]).into(),
        5 => Hull::new(&WEDGE).unwrap().into(),
        _ => Cuboid::new([x, y, z]).into(),
    }
}

pub fn manifolds(
    mesh: &Posed<impl Composite>,
    shape: &Posed<impl Support>,
    within: f32,
) -> Vec<Manifold> {
    let mut found = Vec::new();
    mesh.manifolds(shape, within, |manifold| found.push(manifold.clone())).unwrap();
    found
}

pub fn least_distance<'a>(found: impl IntoIterator<Item = &'a Manifold>) -> f32 {
    let points = found.into_iter().flat_map(|manifold| &manifold.points);
    points.map(|point| point.distance).fold(f32::INFINITY, f32::min)
}
