use crampon::math::Vector;
use crampon::ray::Ray;
use crampon::scene::MeshHit;
use crampon::shape::Triangle;
use crampon::{Batch, Error, QueryError};
use fastrand::Rng;

use crate::models::{blob, build, camera, cast, cube, moved, soup};
use crate::random::{lattice_point, point};
use crate::reference::{System, widen};

/// Every hit, in order, found without a tree.
fn brute_force(triangles: &[Triangle], ray: &Ray) -> Vec<(f32, u32, f32, f32)> {
    let hit =
        |(index, triangle)| ray.hit(triangle).unwrap().map(|hit| (hit.d, index, hit.s, hit.t));
    let mut hits: Vec<_> = (0..).zip(triangles).filter_map(hit).collect();
    hits.sort_by(|a, b| a.partial_cmp(b).unwrap());
    hits
}

fn key(hit: &MeshHit) -> (f32, u32, f32, f32) {
    (hit.d, hit.triangle, hit.s, hit.t)
}

fn assert_as_brute_force(triangles: &[Triangle], rays: &[Ray]) {
    let mut count = 0;
    for (ray, hit) in rays.iter().zip(cast(&build(triangles), rays, |_, _| true)) {
        assert_eq!(hit.as_ref().map(key), brute_force(triangles, ray).first().copied(), "{ray:?}");
        count += usize::from(hit.is_some());
    }
    assert!(count > 0);
}

#[test]
fn reported_and_degenerate_cases_get_their_known_answers() {
    for line in include_str!("cases.txt").lines().filter(|line| !line.starts_with('#')) {
        let (name, fields) = line.split_once('|').unwrap();
        let numbers =
            |field: &str| field.split_whitespace().map(|word| word.parse().unwrap()).collect();
        let fields: Vec<Vec<f32>> = fields.split('|').map(numbers).collect();
        let &[origin, direction] = fields[0].as_chunks().0 else { panic!("{name}") };
        let corners = fields[2].as_chunks::<3>().0.as_chunks().0;
        let triangles: Vec<_> = corners.iter().map(|&[a, b, c]| Triangle::new(a, b, c)).collect();
        let hit = cast(&build(&triangles), &[Ray::new(origin, direction); 20], |_, _| true)[0];
        let d = hit.unwrap_or(MeshHit::MISS).d;
        let is_near = |known: f32| d == known || (d / known - 1.0).abs() < 1e-5;
        assert!(fields[1].iter().copied().any(is_near), "{name}: {d}");
    }
}

#[test]
fn closest_hits_match_the_four_determinants() {
    let mut rng = Rng::with_seed(1);
    for size in [1e-6, 1.0, 1e6] {
        let triangles = moved(&blob(5), |corner| corner * size);
        let rays: Vec<_> =
            (0..300).map(|_| Ray::new(point(&mut rng) * size, point(&mut rng))).collect();
        for (ray, hit) in rays.iter().zip(cast(&build(&triangles), &rays, |_, _| true)) {
            let system = |triangle: &Triangle| {
                System::for_triangle(
                    ray.origin.0,
                    ray.direction.0,
                    triangle.vertices.map(Into::into),
                )
            };
            let solutions = triangles.iter().filter_map(|triangle| system(triangle).solve());
            let inside = solutions.filter(|&[d, s, t]| d.min(s).min(t) >= 0.0 && s + t <= 1.0);
            let expected = inside.map(|[d, ..]| d).reduce(f64::min);
            assert_eq!(hit.is_some(), expected.is_some());
            let (Some(hit), Some(d)) = (hit, expected) else { continue };
            let system = system(&triangles[hit.triangle as usize]);
            let allowed = 1e-5 * system.size();
            assert!((f64::from(hit.d) - d).abs() * f64::from(ray.direction.length()) <= allowed);
            assert!(system.gap(widen([hit.d, hit.s, hit.t])) <= allowed);
            // The determinant of the normal and the sides is their cross product's length only for the unit normal.
            let along = |l| System { l, ..system }.determinants()[0];
            let area = [0, 1, 2]
                .map(|axis| along(widen(Vector::axis(axis).0)).powi(2))
                .iter()
                .sum::<f64>()
                .sqrt();
            assert!((along(widen(hit.normal.0)) / area - 1.0).abs() < 1e-6);
            assert!((hit.normal.length() - 1.0).abs() < 1e-6);
        }
    }
}

#[test]
fn the_tree_changes_no_bit_for_rays_lines_and_segments() {
    let mut rng = Rng::with_seed(2);
    for (count, size) in
        [(1, 2.0), (16, 1.0), (17, 1.0), (40, 0.5), (300, 0.3), (3000, 0.1), (1500, 2.0)]
    {
        for (scale, shift) in [(1.0, 0.0), (1e-6, 0.0), (1e6, 0.0), (1.0, 1e4)] {
            let place = |at: Vector| at * scale + Vector([shift; 3]);
            let triangles = moved(&soup(&mut rng, count, size), place);
            let ray = |index: usize| {
                let [a, b, c] = triangles[index % count].vertices;
                let to = a + (b - a) * rng.f32() + (c - a) * rng.f32();
                let from = place(point(&mut rng) * 1.5);
                let ray = Ray::segment(from, to);
                [ray, Ray::new(from, to - from), Ray::line(from, from - to), ray.within(0.5, 0.9)]
                    [index % 4]
            };
            assert_as_brute_force(&triangles, &(0..131).map(ray).collect::<Vec<_>>());
        }
    }
}

#[test]
fn equal_distances_go_to_the_lowest_triangle() {
    let mut rng = Rng::with_seed(3);
    for half in [1, 3] {
        let mut triangles = cube(half).repeat(2);
        rng.shuffle(&mut triangles);
        let ray = |_| Ray::new(lattice_point(&mut rng, half + 1), lattice_point(&mut rng, 2));
        assert_as_brute_force(&triangles, &(0..1000).map(ray).collect::<Vec<_>>());
    }
}

#[test]
fn camera_rays_change_no_bit() {
    let mut rng = Rng::with_seed(4);
    for triangles in [blob(6), soup(&mut rng, 400, 0.2), moved(&cube(2), |corner| corner * 0.25)] {
        for eye in [[0.0, 0.0, 3.0], [-2.0, 2.0, 2.0], [0.4, -0.2, -0.1], [30.0, -9.0, 4.0]] {
            let mut rays = camera(Vector(eye), 48);
            assert_as_brute_force(&triangles, &rays);
            // The same view without perspective, cut short.
            for ray in &mut rays {
                *ray = Ray::new(ray.at(1.0) + ray.origin, -ray.origin).within(0.1, 1.0 + rng.f32());
            }
            assert_as_brute_force(&triangles, &rays);
        }
    }
}

#[test]
fn a_filter_skips_hits_and_finds_those_behind_them() {
    let mut rng = Rng::with_seed(5);
    for count in [12, 600] {
        let triangles = soup(&mut rng, count, 0.5);
        let mut rays = camera(Vector([1.0, 2.0, 3.0]), 32);
        rays.extend((0..200).map(|_| Ray::new(point(&mut rng), point(&mut rng))));
        let hits = cast(&build(&triangles), &rays, |ray, hit| {
            hit.triangle as usize % 3 == ray % 3 && hit.normal[2] > 0.0
        });
        for (index, (ray, hit)) in rays.iter().zip(hits).enumerate() {
            let expected = brute_force(&triangles, ray).into_iter().find(|&(_, triangle, ..)| {
                let [a, b, c] = triangles[triangle as usize].vertices;
                triangle as usize % 3 == index % 3 && (b - a).cross(c - a)[2] > 0.0
            });
            assert_eq!(hit.as_ref().map(key), expected);
        }
    }
}

#[test]
fn all_hits_come_in_order_and_a_short_list_keeps_the_closest() {
    let mut rng = Rng::with_seed(6);
    let triangles = soup(&mut rng, 500, 0.4);
    let mesh = build(&triangles);
    for room in (0..100).map(|index| [0, 1, 3, 99][index % 4]) {
        let ray = Ray::line(point(&mut rng), point(&mut rng));
        let (expected, mut hits) = (brute_force(&triangles, &ray), vec![MeshHit::MISS; room]);
        assert_eq!(mesh.all_hits(&ray, &mut hits), Ok(expected.len()));
        assert!(hits.iter().take(expected.len()).map(key).eq(expected.into_iter().take(room)));
    }
}

#[test]
fn bad_rays_are_errors_and_disturb_no_others_at_any_length() {
    for mesh in [build(&blob(1)[..12]), build(&blob(4)), build(&[])] {
        let mut rays = camera(Vector([1.0, 2.0, 3.0]), 16);
        rays[3].origin[0] = f32::NAN;
        rays[40].direction[1] = f32::INFINITY;
        rays[70].max = f32::NAN;
        rays[90].direction = Vector::ZERO;
        rays[120].min = f32::INFINITY;
        for length in (0..40).chain([255]) {
            cast(&mesh, &rays[..length], |_, _| true);
        }
        for index in [3, 40, 70] {
            assert_eq!(mesh.closest_hit(&rays[index]), Err(QueryError::BadPlacement));
        }
        let refusal = Batch::new().closest_hits(&mesh, &rays, &mut []);
        assert_eq!(refusal, Err(Error::LengthMismatch { expected: 256, found: 0 }));
    }
}

#[test]
fn extreme_sizes_and_directions_change_no_bit() {
    let mut rng = Rng::with_seed(7);
    for (size, speed) in
        [(1e-30, 1.0), (1e30, 1.0), (1e-20, 1e-42), (1e20, 3e38), (1.0, 1e-30), (1e38, 1e38)]
    {
        let triangles = moved(&blob(2), |corner| corner * size);
        let ray = |index: usize| {
            let mut direction = point(&mut rng) * speed;
            direction[index % 3] *= (index % 2) as f32;
            Ray::new(point(&mut rng) * size, direction)
        };
        assert_as_brute_force(&triangles, &(0..100).map(ray).collect::<Vec<_>>());
    }
}
