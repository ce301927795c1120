//! A pair's cache keeps within its stated error, and a stale one changes no answer.

use crampon::Batch;
use crampon::convex::{PairCache, Scratch, manifold};
use crampon::math::{Pose, Rotation, Vector};
use crampon::shape::{Cuboid, Hull, Support};
use fastrand::Rng;

use crate::families::{self, FAMILIES, Kernel, in_cube, pick};
use crate::judge::{self, Verdict};
use crate::reference::{Body, signed_distance, times, widen};
use crate::{COUNT, for_all_families};

fn size(a: &Body, b: &Body) -> f64 {
    a.size_and_reach().0.min(b.size_and_reach().0)
}

/// The body moved by up to some length and turned by up to some angle.
fn nudged<const D: usize>(body: &Body, length: f64, angle: f64, rng: &mut Rng) -> Kernel<D> {
    let [x, y, z] = widen(in_cube(rng, 1.0, false));
    let moved = body.moved(
        times(widen(in_cube(rng, 1.0, D == 2)), length),
        if D == 2 { [0.0, 0.0, z * angle] } else { times([x, y, z], angle) },
        1.0,
    );
    let narrow = |value: f64| f64::from(value as f32);
    Kernel::new(Body {
        position: moved.position.map(narrow),
        rotation: moved.rotation.map(narrow),
        ..moved
    })
}

fn stays_within_its_drift<const D: usize>() -> impl FnMut(&Kernel<D>, &Kernel<D>) -> Verdict {
    let (mut cache, mut rng) = (PairCache::EMPTY, Rng::with_seed(1));
    move |a, b| {
        let size = size(&a.body, &b.body);
        let (margin, step) =
            (pick(&mut rng, [0.0, 0.01, 0.1]) * size, pick(&mut rng, [1e-4, 3e-3, 3e-2]));
        // The cache is still the last pair's, so this answer has no drift.
        let truth = signed_distance(&a.body, &b.body);
        match cache.manifold(&a.posed(), &b.posed(), margin as f32).unwrap() {
            Some(found) if cache.previous() == [None; 4] => {
                judge::manifold(&a.body, &b.body, truth, margin as f32, &found)?
            }
            Some(_) => {}
            None => judge::overlap(&a.body, &b.body, truth, false)?,
        }
        let [a, b] = [a, b].map(|side| nudged::<D>(&side.body, step * size, step, &mut rng));
        let (found, a, b) =
            (cache.manifold(&a.posed(), &b.posed(), margin as f32).unwrap(), &a.body, &b.body);
        let (truth, drift) = (signed_distance(a, b), (0.5 * margin).min(0.02 * size));
        let Some(found) = found else { return judge::overlap(a, b, truth, false) };
        judge::kept_manifold(a, b, truth, drift, &found)
    }
}

#[test]
fn kept_points_are_within_the_stated_error() {
    for_all_families::<3>(*COUNT, stays_within_its_drift());
    for_all_families::<2>(*COUNT, stays_within_its_drift());
}

#[test]
fn points_are_kept_for_a_small_drift_and_marked_when_new() {
    let (table, parcel, mut cache) =
        (Cuboid::new([1.0, 0.5, 1.0]).at([0.0; 3]), Cuboid::new([0.5; 3]), PairCache::EMPTY);
    let mut rest = |x: f32| {
        (cache.manifold(&table, &parcel.at([x, 0.999, 0.0]), 0.02).unwrap(), cache.previous())
    };
    assert_eq!(rest(0.499).1, [None; 4]);
    // A search would find that two corners have left the table.
    let (kept, previous) = rest(0.505);
    assert_eq!(previous, [0, 1, 2, 3].map(Some));
    let (fresh, previous) = rest(0.52);
    for (point, previous) in fresh.unwrap().points.iter().zip(previous) {
        assert_eq!(
            previous.map(|place| kept.as_ref().unwrap().points[place].id),
            (point.point_b[0] < 0.5).then_some(point.id)
        );
    }
    assert_eq!((rest(5.0), rest(0.52).1), ((None, [None; 4]), [None; 4]));
}

/// Known only by its support function.
struct Opaque<'a>(Hull<'a>);

impl Support for Opaque<'_> {
    fn support(&self, direction: Vector) -> Vector {
        self.0.support(direction)
    }
}

#[test]
fn the_cache_of_a_shape_with_the_same_outline_is_not_trusted() {
    let cube = [0, 1, 2, 3, 4, 5, 6, 7]
        .map(|at| [1, 2, 4].map(|bit| if at & bit == 0 { -1.0 } else { 1.0 }));
    let diamond = [0, 1, 2, 3, 4, 5].map(|at| (Vector::<3>::axis(at / 2) * [1.0, -1.0][at % 2]).0);
    let (cube, diamond) = (Hull::new(&cube).unwrap(), Hull::new(&diamond).unwrap());
    let (floor, pose) = (
        Cuboid::new([9.0, 1.0, 9.0]).at([0.0, -1.0, 0.0]),
        Pose::new([0.0, 0.9, 0.0], Rotation::from_scaled_axis([0.1, 0.0, 0.2])),
    );
    let depth = manifold(&floor, &diamond.at(pose), 0.05).unwrap().unwrap().points[0].distance;
    for [first, second] in [[&cube as &dyn Support, &diamond], [&Opaque(cube), &Opaque(diamond)]] {
        let mut cache = PairCache::EMPTY;
        cache.manifold(&floor, &first.at(pose), 0.05).unwrap();
        let found = cache.manifold(&floor, &second.at(pose), 0.05).unwrap().unwrap();
        assert!(
            found.points.len() == 1 && (found.points[0].distance - depth).abs() < 1e-3,
            "{found:?}"
        );
    }
}

fn batch_matches<const D: usize>() {
    let mut bodies: Vec<_> =
        FAMILIES.into_iter().flat_map(|family| families::pairs::<D>(family, *COUNT / 8)).collect();
    let (mut rng, mut scratch) = (Rng::with_seed(2), vec![<Scratch>::new(); 3]);
    rng.shuffle(&mut bodies);
    let (mut alone, mut together) =
        (vec![PairCache::EMPTY; bodies.len()], vec![PairCache::EMPTY; bodies.len()]);
    for frame in 0..4 {
        let pairs: Vec<_> = bodies.iter().map(|(a, b)| (a.posed(), b.posed())).collect();
        let singles: Vec<_> = pairs
            .iter()
            .zip(&mut alone)
            .map(|((a, b), cache)| cache.manifold(a, b, 0.02))
            .collect();
        let mut answers = vec![Ok(None); pairs.len()];
        Batch::new()
            .manifold_cached(&pairs[..], 0.02, &mut together, &mut scratch, &mut answers)
            .unwrap();
        for index in 0..pairs.len() {
            assert_eq!(
                format!("{:?}", (&answers[index], together[index])),
                format!("{:?}", (&singles[index], alone[index]))
            );
        }
        for (_, b) in &mut bodies {
            *b = nudged(
                &b.body,
                if frame == 1 && rng.usize(..20) == 0 { f64::NAN } else { 4e-3 },
                2e-3,
                &mut rng,
            );
        }
    }
}

#[test]
fn a_batch_gives_the_single_bits_and_leaves_the_same_caches() {
    batch_matches::<3>();
    batch_matches::<2>();
}
