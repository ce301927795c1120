//! Searches by box, in a tree or a mesh, against a loop over every box.

use std::ops::ControlFlow::{self, Continue};

use crampon::QueryError;
use crampon::math::{Aabb, Vector};
use crampon::ray::Ray;
use crampon::scene::{Block, Tree};
use crampon_fuzz::Input;
use crampon_fuzz::patches::is_valid;

fn is_filled(bounds: &Aabb) -> bool {
    (0..3).all(|axis| bounds.min[axis] <= bounds.max[axis])
}

fn share_a_point(a: &Aabb, b: &Aabb) -> bool {
    let meet = |axis: usize| a.min[axis] <= b.max[axis] && b.min[axis] <= a.max[axis];
    is_filled(a) && is_filled(b) && (0..3).all(meet)
}

pub fn around(corners: &[Vector; 3]) -> Aabb {
    let end = |pick: fn(f32, f32) -> f32| {
        Vector::from_fn(|axis| corners.map(|corner| corner[axis]).into_iter().reduce(pick).unwrap())
    };
    Aabb { min: end(f32::min), max: end(f32::max) }
}

/// The `d` at which a box that follows the ray first meets `bounds`.
fn entry(ray: &Ray, half_extents: Vector, bounds: &Aabb) -> Option<f64> {
    let (mut start, mut end) =
        (f64::from(ray.min).max(f32::MIN.into()), f64::from(ray.max).min(f32::MAX.into()));
    for axis in 0..3 {
        let [origin, step, half] =
            [ray.origin, ray.direction, half_extents].map(|vector| f64::from(vector[axis]));
        let (low, high) = (
            f64::from(bounds.min[axis]) - origin - half,
            f64::from(bounds.max[axis]) - origin + half,
        );
        if step != 0.0 {
            (start, end) =
                (start.max((low / step).min(high / step)), end.min((low / step).max(high / step)));
        } else if low > 0.0 || high < 0.0 {
            return None;
        }
    }
    (is_filled(bounds) && start <= end).then_some(start)
}

pub type Visit<'a, T> = &'a mut dyn FnMut(usize) -> ControlFlow<(), T>;

pub fn overlapping(input: &mut Input, boxes: &[Aabb], search: impl Fn(&Aabb, Visit<()>)) {
    for _ in 0..4 {
        let [a, b] = [(); 2]
            .map(|()| boxes.get(input.below(boxes.len() + 1)).copied().unwrap_or(Aabb::EMPTY));
        let (min, max) = (input.pick([a.min, a.max]), input.pick([a.max, b.min, b.max]));
        let bounds = Aabb::new(input.spoil_all(min.0), input.spoil_all(max.0));
        let mut found = Vec::new();
        search(&bounds, &mut |index| {
            found.push(index);
            Continue(())
        });
        found.sort_unstable();
        let expected: Vec<_> =
            (0..boxes.len()).filter(|&index| share_a_point(&boxes[index], &bounds)).collect();
        assert_eq!(found, expected, "overlapping\n  {bounds:?} in {boxes:?}");
    }
}

pub fn along(
    input: &mut Input,
    (boxes, rays): (&[Aabb], &[Ray]),
    search: impl Fn(&Ray, Vector, Visit<f32>) -> Result<Option<()>, QueryError>,
) {
    for ray in rays.iter().take(8) {
        let size = input.pick([0.0, 0.0, 0.25, 1.0]) * ray.direction.max_norm();
        let half = input.vector(size).map(f32::abs);
        let half = Vector(input.spoil_all(half));
        let entries: Vec<_> = boxes.iter().map(|bounds| entry(ray, half, bounds)).collect();
        // Some items end the search at their own entry, as a hit would.
        let (stride, mut found, mut limit) =
            (input.pick([1, 3, usize::MAX]), Vec::new(), f32::INFINITY);
        let outcome = search(ray, half, &mut |index| {
            found.push(index);
            let own = entries[index]
                .filter(|_| (index + 1) % stride == 0)
                .map_or(f32::INFINITY, |d| d as f32);
            limit = limit.min(own);
            Continue(own)
        });
        let is_valid = is_valid(ray) && half.0.iter().all(|half| (0.0..=f32::MAX).contains(half));
        assert_eq!(outcome.is_ok(), is_valid, "along\n  {ray:?} {half:?}");
        for (index, entry) in entries.iter().enumerate().filter(|_| is_valid) {
            let visits = found.iter().filter(|&&visited| visited == index).count();
            let least = usize::from(entry.is_some_and(|d| d <= f64::from(limit)));
            let most = usize::from(is_filled(&boxes[index]));
            assert!(
                (least..=most).contains(&visits),
                "{visits} visits\n  to {:?} at {entry:?} along {ray:?} {half:?} until {limit:?} in {boxes:?}",
                boxes[index]
            );
        }
    }
}

pub fn tree(input: &mut Input) {
    let scale = input.any_scale();
    let corners = input.triangles(600, scale);
    let rays = input.rays_at(8, &corners, scale);
    let mut boxes: Vec<Aabb> = corners.iter().map(around).collect();
    let mut tree = Tree::new(vec![Block::ZERO; Tree::blocks_needed(boxes.len())]);
    let mut held = Vec::new();
    for round in 0..2 {
        input.rng().shuffle(&mut boxes);
        for bounds in boxes.iter_mut().take(3) {
            *bounds = Aabb::new(input.spoil_all(bounds.min.0), input.spoil_all(bounds.max.0));
        }
        let is_rebuilt = round == 0 || tree.len() != boxes.len();
        let outcome = if is_rebuilt {
            tree.rebuild(boxes.len(), |at| boxes[at])
        } else {
            tree.refit(|at| boxes[at])
        };
        let has_nan =
            boxes.iter().flat_map(|bounds| [bounds.min.0, bounds.max.0]).flatten().any(f32::is_nan);
        assert_eq!(outcome.is_err(), has_nan, "{boxes:?}");
        if outcome.is_ok() {
            held.clone_from(&boxes);
        }

        overlapping(input, &held, |bounds, visit| _ = tree.overlapping(bounds, visit));
        along(input, (&held, &rays), |ray, half, visit| tree.along(ray, half, visit));
        let mut found = Vec::new();
        tree.pairs::<()>(|low, high| {
            found.push((high, low));
            Continue(())
        });
        found.sort_unstable();
        let all = (0..held.len()).flat_map(|high| (0..high).map(move |low| (high, low)));
        assert!(
            all.filter(|&(high, low)| share_a_point(&held[high], &held[low])).eq(found),
            "pairs\n  of {held:?}"
        );
    }
}
