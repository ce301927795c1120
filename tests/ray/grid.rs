use crampon::QueryError;
use crampon::math::Vector;
use crampon::ray::{BlockFace, BlockHit, Parallelogram, Ray};
use fastrand::Rng;

use crate::random::{lattice_point, point};
use crate::reference::widen;

fn walk(ray: &Ray, base: [i32; 3]) -> Vec<BlockHit> {
    ray.blocks(base).unwrap().collect()
}

/// The first `d` at which a ray touches a block, unless it only does so as it starts.
fn entry(ray: &Ray, block: [i32; 3]) -> Option<f64> {
    let (mut start, mut end) = (f64::from(ray.min), f64::INFINITY);
    for (axis, corner) in block.map(f64::from).into_iter().enumerate() {
        let (low, step) = (corner - f64::from(ray.origin[axis]), f64::from(ray.direction[axis]));
        if step != 0.0 {
            let (first, last) = (low / step, (low + 1.0) / step);
            (start, end) = (start.max(first.min(last)), end.min(first.max(last)));
        } else if low > 0.0 || low <= -1.0 {
            return None;
        }
    }
    (start <= end && end > f64::from(ray.min) && start <= f64::from(ray.max)).then_some(start)
}

#[test]
fn a_ray_enters_exactly_the_blocks_that_it_touches_through_corners_and_edges_too() {
    let mut rng = Rng::with_seed(1);
    let all = || (-8..8).flat_map(|x| (-8..8).flat_map(move |y| (-8..8).map(move |z| [x, y, z])));
    for round in 0..1500 {
        let ray = match round % 3 {
            0 => Ray::new(point(&mut rng) * 3.0, point(&mut rng) * 3.0),
            _ => Ray::new(lattice_point(&mut rng, 6) * 0.5, lattice_point(&mut rng, 3)),
        };
        let ray = ray.within([0.0, -1.0, 0.5][rng.usize(..3)], 1.0);
        let found = walk(&ray, [0; 3]);
        assert!(found.is_sorted_by_key(|found| found.hit.d));
        let mut found_sorted: Vec<_> =
            found.iter().map(|found| (found.block, found.hit.d)).collect();
        found_sorted.sort_by_key(|&(block, _)| block);
        let expected = all().filter_map(|block| Some((block, entry(&ray, block)? as f32)));
        assert_eq!(found_sorted, expected.collect::<Vec<_>>(), "{ray:?}");

        for BlockHit { hit, block, face } in
            found.into_iter().filter(|found| found.face != BlockFace::Inside)
        {
            let Parallelogram { origin, u, v } = face.patch();
            let on_face = Vector(block.map(|at| at as f32)) + origin + u * hit.s + v * hit.t;
            assert!((on_face - ray.at(hit.d)).max_norm() < 2e-6, "{ray:?}");
            assert!(Vector(face.normal().map(|step| step as f32)).dot(ray.direction) < 0.0);
        }
    }
}

#[test]
fn the_papers_face_has_the_papers_coordinates() {
    let sight = Ray::new([121.0, 72.5, -17.25], [1.0, -0.25, -0.25]);
    let face = Parallelogram::new([125.0, 72.0, -19.0], [0.0, 0.0, 1.0], [0.0, -1.0, 0.0]);
    let found = sight.first_block([0; 3], 20, |block| block == [125, 71, -19]).unwrap().unwrap();
    assert_eq!((found.face, Some(found.hit)), (BlockFace::LowX, sight.hit(&face).unwrap()));
}

#[test]
fn a_walk_is_the_same_millions_of_blocks_out() {
    let mut rng = Rng::with_seed(2);
    for base in [[30_000_000, 70, -30_000_000], [i32::MIN + 99, i32::MAX - 99, -1]] {
        let ray = Ray::new(point(&mut rng), point(&mut rng)).within(0.0, 50.0);
        let moved = |found: BlockHit| BlockHit {
            block: [0, 1, 2].map(|axis| found.block[axis] + base[axis]),
            ..found
        };
        assert_eq!(walk(&ray, base), walk(&ray, [0; 3]).into_iter().map(moved).collect::<Vec<_>>());
    }
    let ray = Ray::new([0.5, 0.25, 0.75], [0.3, -0.7, 0.2]).within(0.0, 50.0);
    let far = Ray { origin: ray.origin + Vector([-3e6, 2e6, 4e6]), ..ray };
    assert_eq!(walk(&far, [0; 3]), walk(&ray, [-3_000_000, 2_000_000, 4_000_000]));
}

#[test]
fn a_walk_of_a_million_blocks_does_not_drift() {
    let ray = Ray::new([0.1, 0.2, 0.3], [0.9, -0.37, 0.11]);
    let found = ray.first_block([0; 3], 2_000_000, |[x, ..]| x == 1_000_000).unwrap().unwrap();
    let ([x, y, z], [run, drop, drift]) = (widen(ray.origin.0), widen(ray.direction.0));
    let d = (1e6 - x) / run;
    let (y, z) = (y + d * drop, z + d * drift);
    assert_eq!(found.block, [1_000_000, y.floor() as i32, z.floor() as i32]);
    assert!(
        (f64::from(found.hit.s) - z.fract()).abs() < 1e-6
            && (f64::from(found.hit.t) + y.fract()).abs() < 1e-6
    );
}

#[test]
fn a_walk_says_why_it_ends() {
    let ray = Ray::new([0.5; 3], [1.0, 0.0, 0.0]);
    assert_eq!(ray.first_block([0; 3], 10, |_| false), Err(QueryError::Undecided));
    assert_eq!(ray.within(0.0, 9.0).first_block([0; 3], 10, |_| false), Ok(None));
    assert_eq!(ray.first_block([i32::MAX - 3, 0, 0], 10, |_| false), Ok(None));
    assert_eq!(ray.first_block([0; 3], 10, |_| true).unwrap().unwrap().face, BlockFace::Inside);
    assert_eq!(walk(&Ray::new([0.5; 3], [0.0; 3]), [0; 3]).len(), 1);
    assert_eq!(walk(&ray.within(2.0, 1.0), [0; 3]), []);
    for bad in [
        Ray::line(ray.origin, ray.direction),
        Ray::new([1e10; 3], [1.0; 3]),
        Ray::new([f32::NAN; 3], [1.0; 3]),
    ] {
        assert_eq!(bad.blocks([0; 3]).err(), Some(QueryError::BadPlacement));
    }
}
