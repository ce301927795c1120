use crampon::QueryError;
use crampon::math::Vector;
use crampon::ray::{Hit, Parallelogram, Plane, Ray};
use crampon::shape::Triangle;
use fastrand::Rng;

use crate::random::{lattice_point, point};
use crate::reference::{System, widen};

fn system(ray: &Ray, [p0, u, v]: [Vector; 3]) -> System {
    let [l0, l, p0, u, v] = [ray.origin, ray.direction, p0, u, v].map(|vector| widen(vector.0));
    System { l0, l, p0, u, v }
}

fn numbers(hit: Hit) -> [f64; 3] {
    widen([hit.d, hit.s, hit.t])
}

/// The answers for the plane, the parallelogram and the triangle on one origin and two sides.
fn hits(ray: &Ray, [origin, u, v]: [Vector; 3]) -> [Option<Hit>; 3] {
    let triangle = Triangle { vertices: [origin, origin + u, origin + v] };
    [ray.hit(&Plane { origin, u, v }), ray.hit(&Parallelogram { origin, u, v }), ray.hit(&triangle)]
        .map(Result::unwrap)
}

#[test]
fn lattice_rays_are_decided_exactly_on_borders_range_ends_and_in_the_plane() {
    let mut rng = Rng::with_seed(1);
    let (mut on_border, mut singular) = (0, 0);
    for _ in 0..100_000 {
        let limit = [2, 3, 500][rng.usize(..3)];
        let mut patch = [(); 3].map(|()| lattice_point(&mut rng, limit));
        let quarters = |rng: &mut Rng| rng.i32(-1..=5) as f32 / 4.0;
        if rng.u8(..8) == 0 {
            patch[2] = patch[1] * quarters(&mut rng);
        }
        let in_plane = |rng: &mut Rng| patch[1] * quarters(rng) + patch[2] * quarters(rng);
        let direction =
            if rng.u8(..8) == 0 { in_plane(&mut rng) } else { lattice_point(&mut rng, limit) };
        let origin = patch[0] + in_plane(&mut rng) - direction * rng.i32(-1..4) as f32;
        let ray = Ray::new(origin, direction).within(0.0, 2.0);

        let [whole, d, s, t] = system(&ray, patch).determinants();
        let [d, s, t] = [d, s, t].map(|value| value * whole.signum());
        let whole = whole.abs();
        let on_plane = whole > 0.0 && (0.0..=2.0 * whole).contains(&d);
        let ahead = on_plane && s >= 0.0 && t >= 0.0;
        let expected = [on_plane, ahead && s.max(t) <= whole, ahead && s + t <= whole];
        on_border += usize::from(expected[2] && (s == 0.0 || s + t == whole));
        singular += usize::from(whole == 0.0);

        // Powers of two keep every number exact, also where products overflow or vanish.
        let [size, speed] = [(); 2].map(|()| 2f32.powi([0, 0, -20, 20, -60, 60][rng.usize(..6)]));
        let scaled = Ray::new(origin * size, direction * speed).within(0.0, 2.0 * size / speed);
        let found = hits(&scaled, patch.map(|vector| vector * size));
        assert_eq!(found.map(|hit| hit.is_some()), expected, "{scaled:?} {patch:?} {size}");
    }
    assert!(on_border > 5_000 && singular > 5_000, "{on_border} {singular}");
}

#[test]
fn hits_match_the_four_determinants_at_every_size() {
    let mut rng = Rng::with_seed(2);
    for size in [1e-6, 1e-3, 1.0, 1e3, 1e6] {
        for _ in 0..20_000 {
            let patch = [(); 3].map(|()| point(&mut rng) * size);
            let speed = [1e-6, 1.0, 1e6][rng.usize(..3)];
            let ray = Ray::line(point(&mut rng) * size, point(&mut rng) * speed);
            let system = system(&ray, patch);
            let [d, s, t] = system.solve().unwrap();
            let insets = [1.0, s.min(t).min(1.0 - s.max(t)), s.min(t).min(1.0 - s - t)];
            for (hit, inset) in hits(&ray, patch).into_iter().zip(insets) {
                assert!(inset.abs() < 1e-4 || hit.is_some() == (inset > 0.0), "{system:?}");
                let Some(hit) = hit else { continue };
                let allowed = 1e-5 * system.size() * s.abs().max(t.abs()).max(1.0);
                assert!(system.gap(numbers(hit)) <= allowed, "{system:?} {hit:?}");
            }
            let hit = hits(&ray, patch)[0].unwrap();
            let length = f64::from(ray.direction.length());
            let allowed = 1e-5 * (system.size() + d.abs() * length) * s.abs().max(t.abs()).max(1.0);
            assert!((f64::from(hit.d) - d).abs() * length <= allowed, "{system:?} {hit:?}");
        }
    }
}

#[test]
fn grazing_rays_and_slivers_give_hits_that_lie_on_the_triangle() {
    let mut rng = Rng::with_seed(3);
    let mut count = 0;
    for _ in 0..200_000 {
        let small = |rng: &mut Rng| point(rng) * 0.5f32.powi(rng.i32(0..30));
        let (a, u) = (point(&mut rng), small(&mut rng) + point(&mut rng) * 0.01);
        let v = u * rng.f32() + small(&mut rng) * u.length();
        let direction = (u * rng.f32() - v * rng.f32()).normalized() + small(&mut rng);
        let target = a + u * (rng.f32() - 0.2) + v * (rng.f32() - 0.2);
        let ray = Ray::new(target - direction * 2.0, direction);
        let vertices = [a, a + u, a + v];
        let system = System::for_triangle(ray.origin.0, direction.0, vertices.map(Into::into));
        let found = ray.hit(&Triangle { vertices }).unwrap();
        if let Some(hit) = found {
            count += 1;
            assert!(hit.s >= 0.0 && hit.t >= 0.0 && hit.s + hit.t <= 1.0 + f32::EPSILON);
            assert!(system.gap(numbers(hit)) <= 2e-6 * system.size(), "{system:?} {hit:?}");
        }
        // Where `f64` itself can tell, the decision is the true one.
        let [whole, d, s, t] = system.determinants();
        let signed = [d, s, t, whole - s - t].map(|value| value * whole.signum());
        if signed.iter().all(|value| value.abs() > 1e-13) {
            assert_eq!(found.is_some(), signed.iter().all(|&value| value > 0.0), "{system:?}");
        }
    }
    assert!(count > 10_000, "{count}");
}

#[test]
fn a_ray_beside_an_edge_by_less_than_f64_can_show_is_decided_by_its_side() {
    let triangle = Triangle::new([-1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [1.0, -1.0, 0.0]);
    for (x, expected) in [(1e-30, true), (0.0, true), (-1e-30, false), (-1e-45, false)] {
        let hit = Ray::new([x, 0.0, 1.0], [0.25, 0.25, -1.0]).hit(&triangle).unwrap();
        assert_eq!(hit.map(|hit| hit.d), expected.then_some(1.0), "{x}");
    }
}

#[test]
fn the_range_makes_a_line_a_ray_or_a_segment() {
    let floor = Plane::new([0.0; 3], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]);
    let d = |ray: Ray| ray.hit(&floor).unwrap().map(|hit| hit.d);
    assert_eq!(d(Ray::new([0.0, 3.0, 0.0], [0.0, 1.5, 0.0])), None);
    assert_eq!(d(Ray::line([0.0, 3.0, 0.0], [0.0, 1.5, 0.0])), Some(-2.0));
    assert_eq!(d(Ray::segment([0.0, 3.0, 0.0], [7.0, 0.0, 1.0])), Some(1.0));
    assert_eq!(d(Ray::segment([0.0, 3.0, 0.0], [7.0, 0.1, 1.0])), None);
    assert_eq!(d(Ray::new([0.0; 3], [0.0; 3])), None);
    assert_eq!(d(Ray::new([0.0, 3.0, 0.0], [0.0, -1.0, 0.0]).within(4.0, 2.0)), None);
}

#[test]
fn input_that_is_not_finite_is_an_error() {
    let good = [0.2, 0.2, 1.0, 0.0, 0.0, -1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        for (position, aside) in (0..good.len()).flat_map(|at| [(at, 0.0), (at, 5.0)]) {
            let mut values = good;
            values[0] += aside;
            values[position] = bad;
            let &[origin, direction, a, b, c] = values.as_chunks().0 else { unreachable!() };
            let ray = Ray::new(origin, direction);
            let error =
                Err(if position < 6 { QueryError::BadPlacement } else { QueryError::BadShape });
            assert_eq!(ray.hit(&Triangle::new(a, b, c)), error);
            assert_eq!(ray.hit(&Parallelogram::new(a, b, c)), error);
            assert_eq!(ray.hit(&Plane::new(a, b, c)), error);
        }
    }
}
