use core::ops::ControlFlow::{self, Break, Continue};

use crampon::math::{Aabb, Vector};
use crampon::ray::Ray;
use crampon::scene::{Block, Tree};
use crampon::{Error, QueryError};
use fastrand::Rng;

use crate::models::{build, soup};
use crate::random::{lattice_point, point};

const EVERYTHING: Aabb = Aabb::new([f32::NEG_INFINITY; 3], [f32::INFINITY; 3]);

/// Boxes that often touch exactly; some are empty and some have no end.
fn random_box(rng: &mut Rng) -> Aabb {
    let min = lattice_point(rng, 12);
    let mut bounds = Aabb { min, max: min + lattice_point(rng, 3).map(f32::abs) };
    match rng.u8(..40) {
        0 => bounds = Aabb::EMPTY,
        1 => bounds.max[1] = min[1] - 1.0,
        2 => bounds.min[rng.usize(..3)] = f32::NEG_INFINITY,
        _ => {}
    }
    bounds
}

/// Trees, fresh and refitted, with their boxes.
fn trees(rng: &mut Rng) -> Vec<(Tree<Vec<Block>>, Vec<Aabb>)> {
    let mut trees = Vec::new();
    for count in [0, 1, 16, 17, 250, 1200] {
        let mut tree = Tree::new(vec![Block::ZERO; Tree::blocks_needed(count)]);
        let [first, second] =
            [(); 2].map(|()| (0..count).map(|_| random_box(rng)).collect::<Vec<_>>());
        tree.rebuild(count, |index| first[index]).unwrap();
        trees.push((tree.clone(), first));
        tree.refit(|index| second[index]).unwrap();
        trees.push((tree, second));
    }
    trees
}

fn touch(a: &Aabb, b: &Aabb) -> bool {
    (0..3).all(|axis| a.min[axis].max(b.min[axis]) <= a.max[axis].min(b.max[axis]))
}

/// The first `d` at which a box whose centre follows a ray touches another.
fn entry(ray: &Ray, half: Vector, bounds: &Aabb) -> Option<f64> {
    let (mut start, mut end) = (f64::from(ray.min), f64::from(ray.max));
    for axis in 0..3 {
        let [origin, step, half] = [ray.origin, ray.direction, half].map(|v| f64::from(v[axis]));
        let [low, high] = [bounds.min, bounds.max].map(|corner| f64::from(corner[axis]) - origin);
        let (first, last) = ((low - half) / step, (high + half) / step);
        if low > high || step == 0.0 && (low > half || high < -half) {
            return None;
        } else if step != 0.0 {
            (start, end) = (start.max(first.min(last)), end.min(first.max(last)));
        }
    }
    (start <= end).then_some(start)
}

fn note<T: Ord, C>(found: &mut Vec<T>, item: T, then: C) -> ControlFlow<(), C> {
    found.insert(found.partition_point(|other| *other < item), item);
    Continue(then)
}

fn indices_where(boxes: &[Aabb], test: impl Fn(&Aabb) -> bool) -> Vec<usize> {
    (0..boxes.len()).filter(|&index| test(&boxes[index])).collect()
}

#[test]
fn a_box_finds_exactly_the_items_that_it_touches() {
    let mut rng = Rng::with_seed(1);
    for (tree, boxes) in trees(&mut rng) {
        for query in (0..100).map(|_| random_box(&mut rng)).chain([EVERYTHING]) {
            let mut found = Vec::new();
            tree.overlapping(&query, |index| note(&mut found, index, ()));
            assert_eq!(found, indices_where(&boxes, |bounds| touch(bounds, &query)));
        }
    }
}

#[test]
fn each_touching_pair_is_visited_once() {
    for (tree, boxes) in trees(&mut Rng::with_seed(2)) {
        let mut found = Vec::new();
        tree.pairs(|a, b| note(&mut found, (a, b), ()));
        let all = (0..boxes.len()).flat_map(|a| (a + 1..boxes.len()).map(move |b| (a, b)));
        assert_eq!(found, all.filter(|&(a, b)| touch(&boxes[a], &boxes[b])).collect::<Vec<_>>());
        assert_eq!(tree.pairs(|_, _| Break(())).is_some(), !found.is_empty());
    }
}

#[test]
fn a_swept_box_finds_what_it_meets_and_a_limit_keeps_the_nearest() {
    let mut rng = Rng::with_seed(3);
    for (tree, boxes) in trees(&mut rng) {
        for _ in 0..200 {
            let ray = Ray::new(lattice_point(&mut rng, 14), lattice_point(&mut rng, 2));
            let ray = ray.within([0.0, -3.0][rng.usize(..2)], [5.0, 1e3][rng.usize(..2)]);
            let half = lattice_point(&mut rng, 1).map(f32::abs);
            let mut found = Vec::new();
            tree.along(&ray, half, |index| note(&mut found, index, f32::INFINITY)).unwrap();
            assert_eq!(found, indices_where(&boxes, |bounds| entry(&ray, half, bounds).is_some()));

            let mut nearest = f64::INFINITY;
            let visit = |index: usize| {
                nearest = nearest.min(entry(&ray, half, &boxes[index]).unwrap());
                Continue::<(), _>(nearest as f32)
            };
            tree.along(&ray, half, visit).unwrap();
            let entries = boxes.iter().filter_map(|bounds| entry(&ray, half, bounds));
            assert_eq!(nearest, entries.fold(f64::INFINITY, f64::min));
        }
    }
}

#[test]
fn a_mesh_shows_the_triangles_near_a_box_or_a_sweep() {
    let mut rng = Rng::with_seed(4);
    let triangles = soup(&mut rng, 700, 0.1);
    let boxes: Vec<_> = triangles.iter().map(|triangle| Aabb::around(triangle.vertices)).collect();
    let mesh = build(&triangles);
    for _ in 0..50 {
        let ray = Ray::segment(point(&mut rng), point(&mut rng));
        let (query, half) = (Aabb::around([ray.origin, ray.at(0.5)]), Vector([0.1, 0.0, 0.2]));
        let (mut near, mut swept) = (Vec::new(), Vec::new());
        mesh.overlapping(&query, |index, triangle| {
            assert_eq!(*triangle, triangles[index]);
            note(&mut near, index, ())
        });
        assert_eq!(near, indices_where(&boxes, |bounds| touch(bounds, &query)));
        mesh.along(&ray, half, |index, _| note(&mut swept, index, 1.0)).unwrap();
        let within =
            |margin| indices_where(&boxes, |b| entry(&ray, half, &b.grown(margin)).is_some());
        let (certain, possible) = (within(0.0), within(1e-4));
        assert!(certain.iter().all(|index| swept.contains(index)));
        assert!(swept.iter().all(|index| possible.contains(index)));
    }
}

#[test]
fn nan_boxes_and_bad_sweeps_are_refused() {
    let mut tree = Tree::new([Block::ZERO; Tree::blocks_needed(2)]);
    let boxes = [EVERYTHING, Aabb::new([0.0; 3], [1.0, f32::NAN, 1.0])];
    assert_eq!(tree.rebuild(2, |index| boxes[index]), Err(Error::NotFinite { index: 1 }));
    let too_many = tree.rebuild(usize::MAX, |_| EVERYTHING);
    assert_eq!(too_many, Err(Error::TooLarge { limit: Tree::MAX_ITEMS }));
    let sweep = tree.along(&Ray::default(), Vector([-1.0; 3]), |_| Break::<(), f32>(()));
    assert_eq!(sweep, Err(QueryError::BadShape));
}

#[test]
fn a_long_rod_meets_a_point_that_is_far_from_its_centre() {
    let mut tree = Tree::new([Block::ZERO; Tree::blocks_needed(1)]);
    tree.rebuild(1, |_| Aabb::new([0.0; 3], [0.0; 3])).unwrap();
    let path = Ray::new([0.0; 3], [1.0, 0.0, 0.0]).within(-9.0, -2.0);
    assert_eq!(tree.along(&path, Vector([3.0, 0.0, 0.0]), Break), Ok(Some(0)));
}

#[test]
fn a_box_that_stands_still_meets_what_it_stands_on_over_any_range() {
    let mut tree = Tree::new([Block::ZERO; Tree::blocks_needed(2)]);
    tree.rebuild(2, |_| Aabb::new([0.0; 3], [0.0; 3])).unwrap();
    for (min, max, count) in [(f32::MAX, f32::MAX, 2), (-f32::MAX, -1.0, 2), (1.0, 0.0, 0)] {
        let (still, mut found) = (Ray::new([0.0; 3], [0.0; 3]).within(min, max), Vec::new());
        tree.along(&still, Vector::ZERO, |index| note(&mut found, index, min)).unwrap();
        assert_eq!(found.len(), count, "from {min} to {max}");
    }
}

#[test]
fn a_ray_stays_in_a_box_without_end_however_far_it_runs() {
    let mut tree = Tree::new([Block::ZERO; Tree::blocks_needed(1)]);
    tree.rebuild(1, |_| Aabb::new([0.0, -1.0, -1.0], [f32::INFINITY, 1.0, 1.0])).unwrap();
    let meets =
        |ray: Ray| tree.along(&ray, Vector::ZERO, |_| Break::<(), f32>(())).unwrap().is_some();
    for start in [0.0, 1e6, 1e12, 1e30, f32::MAX] {
        let from = |y: f32| Ray::new([0.0, y, 0.0], [1.0, 0.0, 0.0]).within(start, f32::INFINITY);
        assert!(meets(from(0.5)) && !meets(from(1.5)), "{start}");
    }
    // It comes in from the side after 1e9, just under the top.
    assert!(meets(Ray::new([0.0, 0.99, -2.0], [1.0, 0.0, 1e-9])));
}
