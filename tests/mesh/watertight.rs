use crampon::math::Vector;
use crampon::ray::Ray;
use crampon::scene::MeshHit;
use fastrand::Rng;

use crate::models::{blob, build, cast, cube, moved};
use crate::random::{lattice_point, point};

#[test]
fn no_ray_escapes_a_closed_mesh_through_an_edge_or_a_corner() {
    let mut rng = Rng::with_seed(1);
    for (scale, shift) in [(1.0, 0.0), (1.0, 1000.0), (1e-6, 0.0), (1e6, 0.0)] {
        let place = |at: Vector| at * scale + Vector([shift; 3]);
        let (triangles, origin) = (moved(&blob(5), place), place(point(&mut rng) * 0.3));
        let targets = triangles.iter().flat_map(|triangle| {
            let [a, b, c] = triangle.vertices;
            [a, a + (b - a) * rng.f32(), b + (c - b) * rng.f32(), c + (a - c) * rng.f32()]
        });
        let rays: Vec<_> = targets.map(|target| Ray::new(origin, target - origin)).collect();
        assert!(cast(&build(&triangles), &rays, |_, _| true).iter().all(Option::is_some));
    }
}

#[test]
fn a_line_through_shared_edges_and_corners_crosses_a_cube_twice() {
    let mut rng = Rng::with_seed(2);
    let mesh = build(&cube(3));
    for _ in 0..3000 {
        let ray = Ray::line(lattice_point(&mut rng, 2), lattice_point(&mut rng, 3));
        let expected = if ray.direction == Vector::ZERO { 0 } else { 2 };
        let mut hits = [MeshHit::MISS; 2];
        assert_eq!(mesh.all_hits(&ray, &mut hits), Ok(expected), "{ray:?}");
        assert_eq!(mesh.closest_hit(&ray), hits[0].get());
        let entries = mesh.all_hits_where(&ray, &mut [], |hit| hit.normal.dot(ray.direction) < 0.0);
        assert_eq!(entries, Ok(expected / 2));
    }
}

#[test]
fn the_open_border_of_a_mesh_is_a_crossing_too() {
    let wall = build(&cube(1)[..8]);
    for (y, z) in [(-1.0, -1.0), (1.0, 1.0), (0.0, 1.0), (-1.0, 0.5), (1.0, -0.5)] {
        assert_eq!(wall.all_hits(&Ray::segment([2.0, 3.0, 7.0], [-1.0, y, z]), &mut []), Ok(1));
    }
}
