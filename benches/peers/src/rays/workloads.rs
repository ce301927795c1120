//! Seeded meshes and rays. The criterion benchmarks use this file too.

use std::f32::consts::TAU;

use crampon::math::{Aabb, Vector};
use crampon::{ray::Ray, shape::Triangle};
use fastrand::Rng;

pub const CAMERA_SIDE: usize = 512;

fn in_cube(rng: &mut Rng) -> Vector {
    Vector::from_fn(|_| rng.f32() * 2.0 - 1.0)
}

/// A surface over the unit square, cut into `2 * side * side` triangles.
fn surface(side: usize, at: impl Fn(f32, f32) -> Vector) -> Vec<Triangle> {
    let corner = |i: usize, j: usize| at(i as f32 / side as f32, j as f32 / side as f32);
    let quad = |(i, j)| {
        let [a, b, c, d] = [corner(i, j), corner(i + 1, j), corner(i + 1, j + 1), corner(i, j + 1)];
        [Triangle { vertices: [a, b, c] }, Triangle { vertices: [a, c, d] }]
    };
    (0..side * side).map(|cell| (cell / side, cell % side)).flat_map(quad).collect()
}

/// The 12 triangles of a box.
pub fn cuboid(center: Vector, half: Vector) -> Vec<Triangle> {
    let face = |face: usize| {
        surface(1, |s, t| {
            let mut corner = [(face % 2) as f32, s, t].map(|share| 2.0 * share - 1.0);
            corner.rotate_right(face / 2);
            center + half.zip(Vector(corner), |half, sign| half * sign)
        })
    };
    (0..6).flat_map(face).collect()
}

/// A bumpy ring, like a scanned object.
pub fn ring(side: usize) -> Vec<Triangle> {
    surface(side, |s, t| {
        let (around, across) = (TAU * s, TAU * t);
        let tube = 0.4 + 0.08 * (7.0 * around).sin() * (5.0 * across).cos();
        let radius = 1.0 + tube * across.cos();
        Vector([radius * around.cos(), tube * across.sin(), radius * around.sin()])
    })
}

/// Rolling ground with boxes of many sizes on it, like a game's level.
pub fn town() -> Vec<Triangle> {
    let ground = |x: f32, z: f32| Vector([x, 0.03 * (9.0 * x).sin() * (7.0 * z).cos(), z]);
    let (mut triangles, mut rng) = (surface(48, ground), Rng::with_seed(1));
    for _ in 0..600 {
        let half = Vector::from_fn(|axis| [0.03, 0.12, 0.03][axis] * (0.05 + rng.f32().powi(3)));
        triangles.extend(cuboid(ground(rng.f32(), rng.f32()) + Vector([0.0, half[1], 0.0]), half));
    }
    triangles
}

/// Loose triangles in a cube, sized so that about half of the rays from inside it hit one.
pub fn loose(count: usize) -> Vec<Triangle> {
    let (mut rng, size) = (Rng::with_seed(2), 4.0 / (count as f32).sqrt());
    let triangle = |_| {
        let center = in_cube(&mut rng);
        Triangle { vertices: [(); 3].map(|()| center + in_cube(&mut rng) * size) }
    };
    (0..count).map(triangle).collect()
}

/// Rays that start anywhere in a box and point anywhere.
pub fn random_rays(bounds: Aabb, count: usize) -> Vec<Ray> {
    let mut rng = Rng::with_seed(3);
    let ray = |_| {
        let origin = bounds.center() + bounds.half_extents().zip(in_cube(&mut rng), |a, b| a * b);
        let in_ball = std::iter::repeat_with(|| in_cube(&mut rng)).find(|at| at.length() <= 1.0);
        Ray::new(origin, in_ball.unwrap_or_default().normalized())
    };
    (0..count).map(ray).collect()
}

/// A view from above and aside that a box fills, in tiles of 4 by 4 pixels.
pub fn camera_rays(bounds: Aabb) -> Vec<Ray> {
    let forward = Vector([-0.5, -0.4, -0.8]).normalized();
    let right = forward.cross(Vector::axis(1)).normalized();
    let (up, eye) =
        (right.cross(forward), bounds.center() - forward * (2.0 * bounds.half_extents().length()));
    let ray = |index: usize| {
        let (tile, pixel, tiles) = (index / 16, index % 16, CAMERA_SIDE / 4);
        let [x, y] = [tile % tiles * 4 + pixel % 4, tile / tiles * 4 + pixel / 4]
            .map(|at| ((at as f32 + 0.5) / CAMERA_SIDE as f32 - 0.5) * 0.83);
        Ray::new(eye, (forward + right * x - up * y).normalized())
    };
    (0..CAMERA_SIDE * CAMERA_SIDE).map(ray).collect()
}
