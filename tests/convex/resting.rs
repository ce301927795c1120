//! Manifolds hold what rests on them.

use std::f32::consts::TAU;

use crampon::convex::{Manifold, contact, manifold};
use crampon::math::{Pose, Rotation, Vector};
use crampon::shape::{Capsule, Cuboid, Cylinder, Face, HalfSpace, Hull, Posed, Shape, Support};
use fastrand::Rng;

use crate::COUNT;
use crate::families::{between, in_cube, pick};
use crate::hull_judge::prepare;

const UP: [f32; 3] = [0.0, 1.0, 0.0];

/// How far a place is inside the hull of some points, seen from above; negative outside.
fn inside_by(points: &[Vector], place: Vector) -> f64 {
    let flat = |point: &Vector| [f64::from(point[0] - place[0]), f64::from(point[2] - place[2])];
    let points: Vec<_> = points.iter().map(flat).collect();
    let pairs = points.iter().flat_map(|p| points.iter().map(move |q| [q[1] - p[1], p[0] - q[0]]));
    let reach = |[x, z]: [f64; 2]| {
        points.iter().map(|p| (p[0] * x + p[1] * z) / x.hypot(z)).fold(f64::MIN, f64::max)
    };
    pairs.filter(|across| *across != [0.0; 2]).map(reach).reduce(f64::min).unwrap_or(-1.0)
}

fn places(found: &Manifold) -> Vec<Vector> {
    found.points.iter().map(|point| point.point_b).collect()
}

fn ids(found: &Manifold) -> Vec<u64> {
    let mut ids: Vec<_> = found.points.iter().map(|point| point.id).collect();
    ids.sort_unstable();
    ids
}

fn any_rotation(rng: &mut Rng) -> Rotation {
    Rotation::from_scaled_axis(in_cube(rng, 3.0, false))
}

fn yawed(rng: &mut Rng, tilt: f32) -> Rotation {
    Rotation::from_scaled_axis(in_cube(rng, tilt, false))
        * Rotation::from_axis_angle(UP, TAU * rng.f32())
}

fn floor() -> Posed<Cuboid> {
    Cuboid::new([9.0, 0.5, 9.0]).at([5.0, -0.5, 3.0])
}

fn ring(sides: usize, radius: f32, height: f32) -> impl Iterator<Item = Vector> {
    (0..sides)
        .map(move |step| (TAU * step as f32 / sides as f32).sin_cos())
        .map(move |(z, x)| Vector([radius * x, height, radius * z]))
}

#[test]
fn a_prism_with_rounded_off_corners_rests_on_its_cap_and_keeps_its_ids() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..*COUNT {
        let (sides, unit, baked) = (
            pick(&mut rng, [3, 4, 5, 6, 8, 12, 16, 24, 48]),
            pick(&mut rng, [1e3, 1e4]),
            any_rotation(&mut rng),
        );
        let corners = ring(sides, 0.5, -0.5).chain(ring(sides, 0.5, 0.5));
        let points: Vec<_> = corners
            .map(|corner| baked.apply(corner).0.map(|at| (at * unit).round() / unit))
            .collect();
        let prepared = prepare(&points);
        let (turn, height) =
            (yawed(&mut rng, 0.0) * baked.inverse(), 0.5 - pick(&mut rng, [0.0, 1e-3, 5e-3]));
        for hull in [Hull::new(&points).unwrap(), prepared.as_hull()] {
            let rest = |rng: &mut Rng| {
                let pose = Pose::new(
                    [0.0, height, 0.0],
                    Rotation::from_scaled_axis(in_cube(rng, 2e-6, false)) * turn,
                );
                manifold(&floor(), &hull.at(pose), 0.02).unwrap().unwrap()
            };
            let (first, second) = (rest(&mut rng), rest(&mut rng));
            assert!(
                inside_by(&places(&first), Vector::ZERO) > 0.05,
                "{sides} sides, to 1/{unit}: {first:?}"
            );
            let kept = ids(&first).iter().filter(|id| ids(&second).contains(id)).count();
            assert!(
                kept + 1 >= first.points.len(),
                "{sides} sides, to 1/{unit}: {first:?}\n{second:?}"
            );
        }
    }
}

/// A plate and the corners of one of its faces.
fn plate<'a>(rng: &mut Rng, store: &'a mut Vec<[f32; 3]>) -> (Shape<'a>, Vec<Vector>) {
    let (radius, width) = (between(rng, 0.5, 1.0), between(rng, 0.3, 1.0));
    match rng.usize(..3) {
        0 => (Cylinder { radius, half_height: 0.05 }.into(), ring(16, radius, 0.0).collect()),
        1 => {
            let corners = [[1.0, 1.0], [1.0, -1.0], [-1.0, -1.0], [-1.0, 1.0]]
                .map(|[x, z]| Vector([x * radius, 0.0, z * width]));
            (Cuboid::new([radius, 0.05, width]).into(), corners.into())
        }
        _ => {
            let sides = rng.usize(3..=16);
            let stretched = |height: f32| {
                ring(sides, 1.0, height)
                    .map(move |corner| corner.times(Vector([radius, 1.0, width])))
            };
            *store = stretched(-0.05).chain(stretched(0.05)).map(Into::into).collect();
            (Hull::new(store).unwrap().into(), stretched(0.0).collect())
        }
    }
}

#[test]
fn a_plate_on_a_plate_is_held_wherever_their_patch_holds_its_centre() {
    let (mut rng, mut stores, mut both, mut lost) = (Rng::with_seed(2), [vec![], vec![]], 0, 0);
    for _ in 0..10 * *COUNT {
        let [(lower, below), (upper, above)] =
            stores.each_mut().map(|store| plate(&mut rng, store));
        let [x, _, z] = in_cube(&mut rng, 0.9, false);
        let tilt = pick(&mut rng, [0.0, 5e-4]);
        let (lower, upper) = (
            lower.at(Pose::new([0.0; 3], yawed(&mut rng, 0.0))),
            upper.at(Pose::new([x, 0.097, z], yawed(&mut rng, tilt))),
        );
        let placed = |corners: &[Vector], pose: Pose| {
            corners.iter().map(|&corner| pose.apply(corner)).collect::<Vec<_>>()
        };
        let centers = [
            (upper.pose.position, placed(&below, lower.pose)),
            (lower.pose.position, placed(&above, upper.pose)),
        ];
        let over: Vec<_> = centers
            .iter()
            .map(|(center, other)| (*center, inside_by(other, *center)))
            .filter(|over| over.1 > -2e-3)
            .collect();
        if over.is_empty() || over.iter().any(|over| over.1 < 2e-3) {
            continue;
        }
        let found = manifold(&lower, &upper, 0.02).unwrap().unwrap();
        let held = over.iter().filter(|over| inside_by(&places(&found), over.0) >= -1e-6).count();
        let sizes = [lower, upper].map(|plate| plate.shape.outline().half_extents.max_norm());
        let first = over[usize::from(over.len() == 2 && sizes[0] < sizes[1])].0;
        assert!(inside_by(&places(&found), first) >= -1e-6, "{lower:?}\n{upper:?}\n{found:?}");
        (both, lost) = (both + usize::from(over.len() == 2), lost + over.len() - held);
    }
    // With the deepest point given, four cannot always hold two centres that are near opposite rims. The smaller plate's comes first.
    assert!(both > *COUNT && 50 * lost < both, "{lost} of {both}");
}

#[test]
fn a_tilted_drum_keeps_the_ends_of_its_touching_rim_and_is_still_held() {
    let (mut rng, drum) = (Rng::with_seed(3), Cylinder { radius: 1.0, half_height: 0.3 });
    for _ in 0..*COUNT {
        let pose =
            Pose::new([0.0, 0.3 + between(&mut rng, -4e-3, 4e-3), 0.0], yawed(&mut rng, 8e-3));
        let rim = ring(16, 1.0, -0.3).map(|corner| pose.apply(corner));
        let touching: Vec<_> = rim.filter(|corner| corner[1] < 0.0).collect();
        let found = HalfSpace::new([0.0; 3], UP).manifold(&drum.at(pose), 0.05).unwrap().unwrap();
        let bearing: Vec<_> = places(&found).into_iter().filter(|place| place[1] < 3e-4).collect();
        let context = format!("{} touch: {found:?}", touching.len());
        assert!(inside_by(&places(&found), pose.position) >= -1e-6, "{context}");
        if inside_by(&touching, pose.position) > 0.05 {
            assert!(bearing.len() == 4 && inside_by(&bearing, pose.position) >= -1e-6, "{context}");
        }
        assert!(bearing.len() >= touching.len().min(3), "{context}");
    }
}

#[test]
fn a_bevel_or_the_far_side_of_a_thin_plate_does_not_take_the_place_of_a_face() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..*COUNT {
        let (rise, sides) = (between(&mut rng, 5e-4, 8e-3), rng.usize(3..12));
        let wider = ring(sides, 1.0 + pick(&mut rng, [0.0, 1.0]) * rise, rise);
        let points: Vec<_> = ring(sides, 1.0, 0.0)
            .chain(wider)
            .chain(rng.bool().then_some(Vector(UP)))
            .map(Into::into)
            .collect();
        let prepared = prepare(&points);
        for hull in [Hull::new(&points).unwrap(), prepared.as_hull()] {
            let found = manifold(
                &floor(),
                &hull.at(Pose::new([0.0, -1e-4, 0.0], yawed(&mut rng, 0.0))),
                0.02,
            )
            .unwrap()
            .unwrap();
            assert!(
                found.points.len() == sides.min(4)
                    && found.points.iter().all(|point| point.distance < 0.0),
                "{rise} {found:?}"
            );
        }
    }
}

/// A user's disc, whose face has many corners.
struct Coin(usize);

impl Support for Coin {
    fn support(&self, direction: Vector) -> Vector {
        ring(self.0, 1.0, 0.0).max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction))).unwrap()
    }

    fn face(&self, _: Vector) -> Face {
        Face::new(ring(self.0, 1.0, 0.0).zip(0..))
    }
}

#[test]
fn a_face_of_many_corners_keeps_a_spread_of_them() {
    for count in [17, 24, 64, 100, 1000] {
        let kept: Vec<_> = Coin(count).face(Vector(UP)).corners().map(|corner| corner.0).collect();
        assert!(kept.len() == 16 && inside_by(&kept, Vector::ZERO) > 0.9, "{count}: {kept:?}");
        let found = manifold(&floor(), &Coin(count).at([0.0, -1e-3, 0.0]), 0.01).unwrap().unwrap();
        assert!(inside_by(&places(&found), Vector::ZERO) > 0.5, "{count}: {found:?}");
    }
}

#[test]
fn corners_whose_indices_share_their_low_bits_have_their_own_ids() {
    let mut points = vec![[0.0, 0.5, 0.0]; 4 << 16];
    for (place, corner) in ring(4, 1.0, 0.0).enumerate() {
        points[(place << 16) + 7] = corner.0;
    }
    let mut found =
        ids(&manifold(&floor(), &Hull::new(&points).unwrap().at([0.0, -1e-3, 0.0]), 0.01)
            .unwrap()
            .unwrap());
    found.dedup();
    assert_eq!(found.len(), 4);
}

#[test]
fn the_choice_of_points_turns_with_the_scene() {
    let (mut rng, mut stores, mut changed) = (Rng::with_seed(5), [vec![], vec![]], 0);
    for _ in 0..*COUNT {
        let [lower, upper] = stores.each_mut().map(|store| plate(&mut rng, store).0);
        let [x, _, z] = in_cube(&mut rng, 0.2, false);
        let poses = [
            Pose::new([0.0; 3], yawed(&mut rng, 0.0)),
            Pose::new([x, 0.097, z], yawed(&mut rng, 0.0)),
        ];
        let seen = |scene: Pose| {
            ids(&manifold(&lower.at(scene * poses[0]), &upper.at(scene * poses[1]), 0.02)
                .unwrap()
                .unwrap())
        };
        changed += usize::from(
            seen(Pose::IDENTITY)
                != seen(Pose::new(in_cube(&mut rng, 1.0, false), any_rotation(&mut rng))),
        );
    }
    // Rounding can still tip a choice that is on the edge.
    assert!(100 * changed <= *COUNT, "{changed}");
}

/// Seen along the normal, a corner that rests on an edge lies right on it.
#[test]
fn a_corner_on_an_edge_keeps_its_id_as_the_pair_trembles() {
    let (radius, half_height) = (0.2, 0.4);
    let gem = [[0.4, 0.0, 0.0], [-0.3, 0.0, 0.3], [-0.3, 0.0, -0.3], [0.0, 0.5, 0.0]];
    let flat: [Shape; 2] = [Cuboid::new([0.3, 0.2, 0.25]).into(), Hull::new(&gem).unwrap().into()];
    let round: [Shape; 2] =
        [Capsule { radius, half_height }.into(), Cylinder { radius, half_height }.into()];
    let (mut rng, mut changes) = (Rng::with_seed(9), 0);
    for number in 0..2000 {
        let a = flat[number % 2].at(Pose::new([0.0; 3], any_rotation(&mut rng)));
        let mut b = round[number / 2 % 2].at(Pose::new([0.0, 1.5, 0.0], any_rotation(&mut rng)));
        let apart = contact(&a, &b).unwrap();
        b.pose.position += apart.normal * -apart.distance;
        let mut deepest_id = || {
            b.pose.position += Vector([(); 3].map(|()| 4e-6 * (rng.f32() - 0.5)));
            let found = manifold(&a, &b, 0.02).unwrap().unwrap();
            found.points.iter().min_by(|a, b| a.distance.total_cmp(&b.distance)).unwrap().id
        };
        let first = deepest_id();
        changes += usize::from((0..4).any(|_| deepest_id() != first));
    }
    // A few pairs lie where one feature really gives way to the next.
    assert!(changes <= 20, "{changes} of 2,000");
}
