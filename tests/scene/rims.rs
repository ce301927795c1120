//! Bodies at rims, ridges, kerbs and fins, and what a filter lets them pass, against closed forms.

use std::cell::Cell;
use std::ops::ControlFlow;

use crampon::Batch;
use crampon::convex::{Motion, Scratch};
use crampon::math::{Aabb, Pose, Rotation, Vector};
use crampon::scene::{ALL_LAYERS, Block, Composite, Item, MeshRef, Piece, Scene, Slot};
use crampon::shape::{Cuboid, Cylinder, Posed, Shape, Sphere, Support, Triangle};

use super::levels::{UP, block, build, least_distance, manifolds, sheet, terrain};

const CUBE: Shape = Shape::Cuboid(Cuboid::new([0.5; 3]));
const PLANK: Shape = Shape::Cuboid(Cuboid::new([1.0, 0.05, 0.45]));

/// The time of the first touch that opposes a move.
fn obstacle(triangles: &[Triangle], body: Posed<Shape>, push: [f32; 3]) -> Option<f32> {
    let (level, heading) = (build(triangles), Vector(push).normalized());
    let found = level
        .at([0.0; 3])
        .sweep_where(&body, push, |found| found.impact.contact.normal.dot(heading) < -0.01);
    found.unwrap().map(|found| found.impact.time)
}

#[test]
fn a_body_a_little_into_a_rim_is_that_deep() {
    let cases = [
        (
            sheet([-1.0, 0.0, -1.0], [2.0, 0.0, 0.0], [0.0, 0.0, 2.0], 1),
            CUBE.at([1.499, 0.1, 0.5]),
            0.001,
        ),
        (block([-0.05, -0.5, -1.0], [0.05, 0.5, 1.0], 1), PLANK.at([-0.052, 0.543, 0.538]), 0.007),
    ];
    for (level, body, depth) in cases {
        let found = manifolds(&build(&level).at([0.0; 3]), &body, 0.02);
        assert!((least_distance(&found) + depth).abs() < 2e-4, "{found:?}");
    }
}

#[test]
fn a_body_rests_on_both_ends_of_a_low_ridge_and_on_both_of_two_rails() {
    let [near, far] = [[0.0, 0.0, -4.0], [0.0, 0.0, 4.0]];
    let ridge =
        [Triangle::new(near, [-4.0, -0.08, 0.0], far), Triangle::new(near, far, [4.0, -0.08, 0.0])];
    let rails = [-0.5, 0.5].map(|z| Triangle::new([-4.0, 0.0, z], [4.0, 0.0, z], [0.0, -1.0, z]));
    let lying = Pose::new(
        [0.0, 0.299, 0.0],
        Rotation::from_axis_angle([1.0, 0.0, 0.0], std::f32::consts::FRAC_PI_2),
    );
    for (level, body) in [
        (ridge, CUBE.at([0.0, 0.499, 0.0])),
        (rails, Shape::from(Cylinder { radius: 0.3, half_height: 0.9 }).at(lying)),
    ] {
        let found = manifolds(&build(&level).at([0.0; 3]), &body, 0.02);
        for end in [-0.5, 0.5] {
            let mut points = found.iter().flat_map(|manifold| &manifold.points);
            assert!(
                points.any(|point| (point.point_a - Vector([0.0, 0.0, end])).length() < 0.01),
                "{found:?}"
            );
        }
    }
}

#[test]
fn a_fin_stops_a_sliding_box_and_a_kerb_of_many_pieces_does_not_stop_a_cylinder() {
    let level =
        [terrain(1, |_, _| 0.0), vec![Triangle::new([0.0; 3], [2.0, 2.0, 0.0], [2.0, 0.0, 0.0])]]
            .concat();
    for sunk in [0.0, 0.01] {
        let time = obstacle(&level, CUBE.at([-1.0, 0.5 - sunk, 0.0]), [5.0, 0.0, 0.0]);
        assert!(time.is_some_and(|time| (time - 0.1).abs() < 1e-4), "{time:?}");
    }
    let kerb = [[0.0, 0.0, -1.0], [0.0, -0.2, 0.0]]
        .map(|side| sheet([-5.0, 0.2, 0.0], [10.0, 0.0, 0.0], side, 10));
    let post = Shape::from(Cylinder { radius: 0.4, half_height: 0.9 }).at([-3.5, 0.9, 0.4]);
    assert_eq!(obstacle(&kerb.concat(), post, [7.0, 0.0, 0.0]), None);
}

#[test]
fn a_turning_sweep_goes_on_to_where_the_other_end_lands() {
    let floor = build(&terrain(1, |_, _| 0.0));
    // A plank leans on its lower left edge, and falls flat as it turns back, with that edge a little raised.
    let (sine, cosine) = 0.3f32.sin_cos();
    let start = Pose::new(
        [0.0, sine + 0.05 * cosine, 0.0],
        Rotation::from_axis_angle([0.0, 0.0, 1.0], 0.3),
    );
    let motion = Motion::new([0.0, -0.25, 0.0], [0.0, 0.0, -0.6]);
    let found = floor
        .at([0.0; 3])
        .sweep_where(&PLANK.at(start), motion, |found| !found.impact.at_start)
        .unwrap()
        .unwrap()
        .impact;
    let height = motion.apply(start, found.time).apply(Vector([1.0, -0.05, 0.0]))[1];
    assert!(
        height.abs() < 1e-3 && found.contact.point_a[0] > 0.9 && found.contact.normal[1] > 0.9999,
        "{found:?}"
    );
}

fn with_scene(items: &[Item], check: impl FnOnce(&Scene)) {
    let (mut slots, mut blocks) =
        (vec![Slot::EMPTY; items.len()], vec![Block::ZERO; Scene::blocks_needed(items.len())]);
    let mut scene = Scene::new(&mut slots, &mut blocks).unwrap();
    scene.insert_all(items.iter().copied(), drop).unwrap();
    check(&scene);
}

#[test]
fn a_body_that_ignores_its_own_item_still_meets_all_around_it() {
    let (body, room) = (CUBE.at([2.0, 0.499, 2.0]), build(&block([0.0; 3], [4.0; 3], 4)));
    with_scene(&[Item::shape(body), Item::mesh(room.at([0.0; 3]))], |scene| {
        for push in [
            [3.0, 0.0, 0.0],
            [-3.0, 0.0, 0.0],
            [0.0, 0.0, 3.0],
            [0.0, 0.0, -3.0],
            [0.0, 6.002, 0.0],
        ] {
            let found = scene.sweep_where(&body, push, ALL_LAYERS, |found| {
                found.handle.index() != 0 && found.impact.contact.normal.dot(Vector(push)) < -0.01
            });
            assert!((found.unwrap().unwrap().impact.time - 0.5).abs() < 1e-4, "{push:?}");
        }
        let mut normals = Vec::new();
        scene
            .manifolds(&body, 0.0, ALL_LAYERS, |item, found| {
                normals.extend((item.index() == 1).then_some(found.normal))
            })
            .unwrap();
        assert_eq!(normals, [UP]);
    });
}

#[test]
fn touching_pairs_feel_no_seam_between_chunks_or_between_tiles_of_scenery() {
    let chunk = build(&block([0.0, -1.0, -2.0], [4.0, 0.0, 2.0], 1));
    let tile =
        |x: f32| Item::shape(Cuboid::new([2.0; 3]).at([x + 2.0, -2.0, 0.0])).with_layers(2, 1);
    // The box is deeper in the first than it has come over the second.
    let parcel = Item::shape(CUBE.at([-0.498, 0.49, 0.0]));
    for items in [
        [Item::mesh(chunk.at([-4.0, 0.0, 0.0])), Item::mesh(chunk.at([0.0; 3])), parcel],
        [tile(-4.0), tile(0.0), parcel],
        [parcel, tile(-4.0), tile(0.0)],
    ] {
        with_scene(&items, |scene| {
            let mut found = Vec::new();
            Batch::new()
                .touching_pairs(scene, &mut [<Scratch>::new()], |a, b, one| {
                    found.push((a < b, one.clone()))
                })
                .unwrap();
            let up = if items[0].pose() == parcel.pose() { -UP } else { UP };
            let is_right = |(is_ordered, one): &(bool, _)| {
                *is_ordered
                    && (least_distance([one]) + 0.01).abs() < 1e-5
                    && (one.normal - up).length() < 1e-5
            };
            assert!(found.len() == 2 && found.iter().all(is_right), "{found:?}");
        });
    }
}

/// A mesh that counts the triangles that it hands out.
struct Counted<'a>(MeshRef<'a>, Cell<usize>);

impl Composite for Counted<'_> {
    fn bounds(&self) -> Aabb {
        self.0.bounds()
    }

    fn pieces<'a>(
        &'a self,
        near: &Aabb,
        visit: &mut dyn FnMut(u32, Piece<'a>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.0.pieces(near, &mut |number, piece| {
            self.1.set(self.1.get() + 1);
            visit(number, piece)
        })
    }
}

#[test]
fn the_work_at_the_hub_of_a_fan_grows_as_its_triangles_do() {
    for (rise, waves) in [(0.0, 0.0), (-1.0, 0.0), (1.0, 0.0), (0.0, 0.5)] {
        for shape in [Shape::from(Sphere { radius: 0.5 }), CUBE] {
            let work = |count: u16| {
                let rim = |at: u16| {
                    let (sine, cosine) = (f32::from(at % count) * std::f32::consts::TAU
                        / f32::from(count))
                    .sin_cos();
                    [4.0 * cosine, rise + waves * sine * cosine, 4.0 * sine]
                };
                let fan = build(
                    &(0..count)
                        .map(|at| Triangle::new([0.0; 3], rim(at), rim(at + 1)))
                        .collect::<Vec<_>>(),
                );
                let fan = Counted(fan.borrowed(), Cell::new(0));
                let time = fan
                    .at([0.0; 3])
                    .sweep(&shape.at([0.0, 2.0, 0.0]), UP * -2.0)
                    .unwrap()
                    .unwrap()
                    .impact
                    .time;
                let body = shape.at([0.0, 1.995 - 2.0 * time, 0.0]);
                let least = least_distance(&manifolds(&fan.at([0.0; 3]), &body, 0.02));
                assert!((-0.0052..-0.004).contains(&least), "{rise} {waves} {shape:?}: {least}");
                fan.at([0.0; 3]).sweep_where(&body, [0.3, -0.1, 0.0], |_| false).unwrap();
                fan.1.get()
            };
            let (few, many) = (work(1000), work(8000));

            assert!(many < 12 * few, "{rise} {waves} {shape:?}: {few} and {many}");
        }
    }
}
