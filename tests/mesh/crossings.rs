//! Crossings are even from outside a closed mesh and odd from inside, on rays through edges and along faces too.

use crampon::math::Vector;
use crampon::ray::Ray;
use crampon::scene::MeshHit;
use crampon::shape::Triangle;
use fastrand::Rng;

use crate::models::{Owned, blob, build, cube, moved};
use crate::random::{lattice_point, point};

fn crossings(mesh: &Owned, ray: &Ray) -> Vec<MeshHit> {
    let mut hits = vec![MeshHit::MISS; 64];
    let count = mesh.all_hits(ray, &mut hits).unwrap();
    assert_eq!(hits[0].get(), mesh.closest_hit(ray), "{ray:?}");
    hits.truncate(count);
    hits
}

/// Cubes of side 2 about some of the points with even coordinates. Neighbours share faces, edges and corners, and
/// those that are cut finer meet the others in T-junctions.
fn blocks(rng: &mut Rng) -> (Vec<Vector>, Vec<Triangle>) {
    let places =
        (0..27).map(|at| Vector([at % 3, at / 3 % 3, at / 9].map(|at| 2.0 * at as f32 - 2.0)));
    let centers: Vec<_> = places.filter(|_| rng.bool()).collect();
    let block = |&center: &Vector| {
        let cuts = rng.i32(1..=2);
        moved(&cube(cuts), |corner| corner / cuts as f32 + center)
    };
    let triangles = centers.iter().flat_map(block).collect();
    (centers, triangles)
}

#[test]
fn lattice_rays_leave_blocks_once_more_than_they_enter_only_from_inside() {
    let (mut rng, mut seen) = (Rng::with_seed(1), [0; 2]);
    for _ in 0..20 {
        let (centers, triangles) = blocks(&mut rng);
        let mesh = build(&triangles);
        for _ in 0..500 {
            let ray = Ray::new(lattice_point(&mut rng, 8) * 0.5, lattice_point(&mut rng, 2));
            let nearest = centers.iter().map(|&center| (ray.origin - center).max_norm());
            let nearest = nearest.fold(f32::INFINITY, f32::min);
            if nearest == 1.0 || ray.direction == Vector::ZERO {
                continue;
            }
            let hits = crossings(&mesh, &ray);
            let exits: f32 = hits.iter().map(|hit| hit.normal.dot(ray.direction).signum()).sum();
            assert_eq!(exits, f32::from(nearest < 1.0), "{ray:?} {hits:?}");
            seen[hits.len() % 2] += 1;
        }
    }
    assert!(seen.iter().all(|&rays| rays > 500), "{seen:?}");
}

#[test]
fn parity_holds_at_every_corner_whichever_way_triangles_are_wound() {
    let mut rng = Rng::with_seed(2);
    // On a grid, so that a direction leads exactly to its corner.
    let on_grid = |at: Vector| at.map(|at| (at * 256.0).round());
    let mut triangles = moved(&blob(4), on_grid);
    triangles.iter_mut().for_each(|triangle| rng.shuffle(&mut triangle.vertices));
    let mesh = build(&triangles);
    for (reach, parity) in [(0.3, 1), (2.0, 0), (9.0, 0)] {
        let origin = on_grid(point(&mut rng).normalized() * reach);
        for [a, b, _] in triangles.iter().map(|triangle| triangle.vertices) {
            for target in [a, (a + b) * 0.5] {
                assert_eq!(crossings(&mesh, &Ray::new(origin, target - origin)).len() % 2, parity);
            }
        }
    }
}

#[test]
fn a_shared_face_and_a_touch_are_each_two_crossings() {
    let distances = |triangles: &[Triangle], origin: [f32; 3], direction: [f32; 3]| {
        let hits = crossings(&build(triangles), &Ray::new(origin, direction));
        hits.iter().map(|hit| hit.d).collect::<Vec<_>>()
    };
    let pair = [cube(1), moved(&cube(1), |corner| corner + Vector([2.0, 0.0, 0.0]))].concat();
    assert_eq!(distances(&pair, [-2.0, 0.0, 0.0], [1.0, 0.0, 0.0]), [1.0, 3.0, 3.0, 5.0]);
    assert_eq!(distances(&cube(1), [0.0, 2.0, 0.0], [1.0, -1.0, 0.0]), [1.0, 1.0]);
    assert_eq!(distances(&cube(1), [0.0, 2.0, 2.0], [1.0, -1.0, -1.0]), [1.0, 1.0]);
    assert_eq!(distances(&cube(1), [-2.0, 1.0, 0.0], [1.0, 0.0, 0.0]), [1.0, 3.0]);
}
