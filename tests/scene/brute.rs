//! A scene that keeps changing, against a loop over all of its items.

use std::ops::ControlFlow::Continue;

use crampon::Batch;
use crampon::convex::{self, Manifold, Motion, Scratch};
use crampon::lanes::{Lanes, Widest};
use crampon::math::{Pose, Vector};
use crampon::ray::Ray;
use crampon::scene::{ALL_LAYERS, Block, Body, Composite, Handle, HeightField, Item, Scene, Slot};
use crampon::shape::{Posed, Shape, Sphere, Support};
use fastrand::Rng;

use super::alone::{assert_each_is_felt, exchanged, overlap, touches};
use super::families::{in_cube, pick};
use super::levels::{any_pose, any_shape, block, build, sheet, terrain};

type Model<'a> = [(Handle, Item<'a>)];

/// Calls `check` after each of many random changes, with the items that the scene should hold.
fn for_changes(seed: u64, mut check: impl FnMut(&Scene, &Model, &mut Rng)) {
    let meshes = [build(&terrain(6, |x, z| (x + z).sin())), build(&block([2.0; 3], [3.0; 3], 1))];
    let heights = [0u8, 3, 1, 2, 0, 4, 1, 1, 0];
    let field = HeightField::new(&heights[..], [3, 3], [1.5, 0.2, 1.0]).unwrap().two_sided();
    let rng = &mut Rng::with_seed(seed);
    let any_item = |rng: &mut Rng| {
        let item = match rng.usize(..50) {
            2 => Item::composite(field.at(any_pose(rng, 5.0))),
            mesh @ 0..2 => Item::mesh(meshes[mesh].at(any_pose(rng, 5.0))),
            _ => Item::shape(any_shape(rng).at(any_pose(rng, 5.0))),
        };
        item.with_layers(rng.u32(1..8), rng.u32(1..8))
    };
    let (mut slots, mut blocks) =
        (vec![Slot::EMPTY; 300], vec![Block::ZERO; Scene::blocks_needed(300)]);
    let (mut scene, mut model) = (Scene::new(&mut slots, &mut blocks).unwrap(), Vec::new());
    for round in 0..60 {
        let (kind, count) = (round % 6, pick(rng, [1, 3, 40, 150]));
        let mut moves = Vec::new();
        for _ in 0..count {
            let chosen = rng.usize(..model.len().max(1));
            if (kind == 0 || model.is_empty()) && model.len() < 300 {
                let item = any_item(rng);
                model.push((scene.insert(item).unwrap(), item));
            } else if kind == 1 && rng.bool() {
                scene.remove(model.remove(chosen).0).unwrap();
            } else if kind == 2 {
                model[chosen].1 = any_item(rng);
                scene.replace(model[chosen].0, model[chosen].1).unwrap();
            } else if kind > 2 {
                let (handle, item) = &mut model[chosen];
                let (Body::Shape(Posed { pose, .. })
                | Body::Mesh(Posed { pose, .. })
                | Body::Composite(Posed { pose, .. })) = &mut item.body;
                *pose = if kind == 3 { any_pose(rng, 5.0) } else { *pose * any_pose(rng, 0.1) };
                moves.push((*handle, *pose));
            }
        }
        if rng.bool() {
            scene.set_poses(moves).unwrap();
        } else {
            moves.into_iter().for_each(|(handle, pose)| scene.set_pose(handle, pose).unwrap());
        }
        if round % 17 == 16 {
            scene.set_margin(pick(rng, [0.05, 0.3])).unwrap();
        }
        model.sort_by_key(|(handle, _)| *handle);
        assert_eq!(scene.len(), model.len());
        check(&scene, &model, rng);
    }
}

fn on_layers<'a>(model: &'a Model, mask: u32) -> impl Iterator<Item = (Handle, &'a Body<'a>)> {
    model
        .iter()
        .filter(move |(_, item)| item.layers & mask != 0)
        .map(|(handle, item)| (*handle, &item.body))
}

fn first<T: PartialOrd>(all: impl Iterator<Item = T>) -> Option<T> {
    all.reduce(|best, other| if other < best { other } else { best })
}

#[test]
fn rays_find_the_nearest_accepted_item() {
    let own = |pose: Pose, ray: &Ray| {
        let direction = Pose::new(Vector::ZERO, pose.rotation).apply_inverse(ray.direction);
        Ray { origin: pose.apply_inverse(ray.origin), direction, ..*ray }
    };
    for_changes(1, |scene, model, rng| {
        let any_ray = |_| {
            let (origin, [x, y, z]) = (in_cube(rng, 7.0, false), in_cube(rng, 2.0, false));
            let ray = Ray::new(origin, pick(rng, [[x, y, z], [x, y, z], [0.0, y, 0.0]]));
            pick(rng, [ray, ray, ray.within(0.5, 3.0), ray.within(f32::NEG_INFINITY, 1.0)])
        };
        let (mut rays, mask): (Vec<Ray>, _) = ((0..70).map(any_ray).collect(), rng.u32(1..8));
        // Half of them run side by side, as batches look out for.
        for (step, ray) in rays.iter_mut().enumerate().take(35) {
            *ray = Ray::new([0.0, 9.0, 0.1], [0.01 * step as f32, -1.0, 0.0]);
        }
        rays[9].origin[0] = f32::NAN;
        let accepts = |ray: usize, handle: Handle| !(ray + handle.index()).is_multiple_of(5);
        let mut answers = vec![Ok(None); rays.len()];
        Batch::new()
            .scene_hits_where(scene, &rays, mask, &mut answers, |ray, hit| accepts(ray, hit.handle))
            .unwrap();
        for (index, (ray, answer)) in rays.iter().zip(answers).enumerate() {
            assert_eq!(
                answer,
                scene.closest_hit_where(ray, mask, |hit| accepts(index, hit.handle))
            );
            let any = scene.any_hit_where(ray, mask, |hit| accepts(index, hit.handle));
            assert_eq!((any, any.is_err()), (answer.map(|hit| hit.is_some()), index == 9));
            let Ok(answer) = answer else { continue };
            let hits = on_layers(model, mask).filter_map(|(handle, body)| {
                let (d, normal) = match body {
                    Body::Shape(shape) => shape.cast(ray).unwrap().map(|hit| (hit.d, hit.normal)),
                    Body::Composite(other) => {
                        other.closest_hit(ray).unwrap().map(|hit| (hit.d, hit.normal))
                    }
                    Body::Mesh(Posed { pose, shape }) => shape
                        .closest_hit(&own(*pose, ray))
                        .unwrap()
                        .map(|hit| (hit.d, pose.rotation.apply(hit.normal))),
                }?;
                accepts(index, handle).then_some((d, handle, normal.0))
            });
            assert_eq!(answer.map(|hit| (hit.d, hit.handle, hit.normal.0)), first(hits), "{ray:?}");
        }
    });
}

#[test]
fn shapes_find_what_they_overlap_touch_and_run_into() {
    for_changes(2, |scene, model, rng| {
        for _ in 0..12 {
            let (shape, mask) = (any_shape(rng).at(any_pose(rng, 6.0)), rng.u32(1..8));
            let (mut overlapping, mut touching) = (Vec::new(), Vec::new());
            let note = |handle| {
                overlapping.push(handle);
                Continue(())
            };
            scene.overlapping::<()>(&shape, mask, note).unwrap();
            overlapping.sort();
            let truth = on_layers(model, mask).filter(|(_, body)| overlap(body, &shape));
            assert_eq!(overlapping, truth.map(|(handle, _)| handle).collect::<Vec<_>>());

            scene
                .manifolds(&shape, 0.2, mask, |handle, found| {
                    touching.push((handle, found.clone()))
                })
                .unwrap();
            let items: Vec<_> = on_layers(model, mask).collect();
            assert_each_is_felt(&items, &shape, 0.2, &touching);

            let turn = pick(rng, [0.0, 0.0, 0.2, 3.0]);
            let motion = Motion::new(in_cube(rng, 4.0, false), in_cube(rng, turn, false));
            let impacts = on_layers(model, mask).filter_map(|(handle, body)| {
                let impact = match body {
                    Body::Shape(other) => {
                        convex::sweep(other, Motion::NONE, &shape, motion).unwrap()
                    }
                    Body::Composite(other) => {
                        other.sweep(&shape, motion).unwrap().map(|found| found.impact)
                    }
                    Body::Mesh(mesh) => {
                        mesh.sweep(&shape, motion).unwrap().map(|found| found.impact)
                    }
                }?;
                Some((impact.time, impact.contact.distance, handle))
            });
            let found = scene.sweep(&shape, motion, mask).unwrap();
            let (found, truth) = (found.map(|one| (one.impact.time, one.handle)), first(impacts));
            assert_eq!(found.is_some(), truth.is_some());
            if let Some(((time, handle), truth)) = found.zip(truth) {
                assert!(
                    (time - truth.0).abs() < 1e-4 && (time == 0.0 || handle == truth.2),
                    "{found:?} {truth:?}"
                );
            }
        }
    });
}

#[test]
fn pairs_are_those_of_a_double_loop_and_come_in_one_order_at_every_width() {
    type Found = (Vec<[Handle; 2]>, Vec<([Handle; 2], Manifold)>);
    fn pairs<R: Lanes>(scene: &Scene) -> Found {
        let (batch, mut found) = (Batch::<R>::default(), Found::default());
        batch.overlapping_pairs(scene, |a, b| found.0.push([a, b])).unwrap();
        let note = |a, b, manifold: &Manifold| found.1.push(([a, b], manifold.clone()));
        batch.touching_pairs(scene, &mut [<Scratch>::new()], note).unwrap();
        found
    }
    for_changes(3, |scene, model, _| {
        let (mut overlapping, mut found) = (Vec::new(), pairs::<Widest>(scene));
        assert_eq!(found, pairs::<f32>(scene));
        let mut count = 0;
        for (second, b) in model {
            let Body::Shape(shape) = &b.body else { continue };
            let partners = model.iter().filter(|(first, a)| {
                first != second && a.layers & b.mask != 0 && b.layers & a.mask != 0
            });
            let is_before =
                |first: Handle, a: &Body| first < *second || !matches!(a, Body::Shape(_));
            let partners: Vec<_> = partners.map(|(first, a)| (*first, &a.body)).collect();
            let before =
                partners.iter().filter(|(first, a)| is_before(*first, a) && overlap(a, shape));
            overlapping.extend(before.map(|(first, _)| [*first, *second]));

            // Scenery is the ground for other shapes, whichever slot is lower.
            let is_scenery = |item: &Item| item.layers & item.mask == 0;
            let is_a = |&(first, a): &(Handle, &Body)| match (
                is_scenery(scene.get(first).unwrap()),
                is_scenery(b),
            ) {
                (own, others) if own != others && matches!(a, Body::Shape(_)) => own,
                _ => is_before(first, a),
            };
            let ground: Vec<_> = partners.iter().copied().filter(is_a).collect();
            let mut own = Vec::new();
            for &(first, a) in &ground {
                let pair = if is_before(first, a) { [first, *second] } else { [*second, first] };
                let all = found.1.iter().filter(|one| one.0 == pair).map(|one| one.1.clone());
                let all: Vec<_> = all.collect();
                count += all.len();
                match a {
                    Body::Shape(a)
                        if pair[0] != first && all == touches(&b.body, a, scene.margin()) =>
                    {
                        own.extend(
                            touches(&Body::Shape(*a), shape, scene.margin())
                                .into_iter()
                                .map(|one| (first, one)),
                        );
                    }
                    _ => {
                        own.extend(all.into_iter().map(|one| {
                            (first, if pair[0] == first { one } else { exchanged(one) })
                        }))
                    }
                }
            }
            assert_each_is_felt(&ground, shape, scene.margin(), &own);
        }
        found.0.sort();
        overlapping.sort();
        assert_eq!((found.0, found.1.len()), (overlapping, count));
    });
}

#[test]
fn a_large_scene_that_changes_one_item_at_a_time_keeps_every_item() {
    // Balls on a lattice, so that whole numbers say which overlap: sorted, shuffled, piled up, and ever wider.
    let layouts: [fn(usize, &mut Rng) -> [i32; 3]; 4] = [
        |step, _| [step as i32, 0, 0],
        |_, rng| [(); 3].map(|()| rng.i32(0..25)),
        |_, rng| [rng.i32(0..40) * rng.i32(0..2), 0, 0],
        |step, rng| [(); 3].map(|()| rng.i32(0..2 << (step / 900))),
    ];
    let ball = |at: [i32; 3]| Sphere { radius: 0.6 }.at(at.map(|at| at as f32));
    let mut rng = Rng::with_seed(5);
    for layout in layouts {
        let (mut slots, mut blocks) =
            (vec![Slot::EMPTY; 4000], vec![Block::ZERO; Scene::blocks_needed(4000)]);
        let (mut scene, mut model): (Scene, Vec<_>) =
            (Scene::new(&mut slots, &mut blocks).unwrap(), vec![]);
        for step in 0..12_000 {
            let (mut at, chosen) = (layout(step, &mut rng), rng.usize(..model.len().max(1)));
            if model.len() < 4000 && (step < 3000 || rng.u8(..3) == 0) {
                model.push((scene.insert(Item::shape(ball(at))).unwrap(), at));
            } else if rng.u8(..3) == 0 {
                let handle;
                (handle, at) = model.swap_remove(chosen);
                scene.remove(handle).unwrap();
            } else {
                at = if rng.bool() { at } else { model[chosen].1.map(|at| at + rng.i32(-1..2)) };
                model[chosen].1 = at;
                scene.set_pose(model[chosen].0, ball(at).pose).unwrap();
            }
            if step % 7 == 0 {
                let around = pick(&mut rng, [at, model[chosen % model.len()].1]);
                let steps = |other: &[i32; 3]| {
                    (0..3).map(|axis| (other[axis] - around[axis]).abs()).sum::<i32>()
                };
                let mut expected: Vec<_> = model
                    .iter()
                    .filter(|(_, at)| steps(at) <= 1)
                    .map(|(handle, _)| *handle)
                    .collect();
                let mut found = Vec::new();
                let keep = |handle| {
                    found.push(handle);
                    Continue::<()>(())
                };
                scene.overlapping(&ball(around), ALL_LAYERS, keep).unwrap();
                found.sort();
                expected.sort();
                assert_eq!(found, expected, "step {step}");
            }
        }
    }
}

#[test]
fn of_meshes_that_a_ray_meets_at_once_the_one_in_the_lowest_slot_is_named() {
    let mut rng = Rng::with_seed(5);
    let wall = build(&sheet([0.0, -8.0, -8.0], [0.0, 16.0, 0.0], [0.0, 0.0, 16.0], 1));
    let (mut slots, mut blocks) = ([Slot::EMPTY; 2], [Block::ZERO; Scene::blocks_needed(2)]);
    let mut scene: Scene = Scene::new(&mut slots, &mut blocks).unwrap();
    // The second has the larger box, so that it is visited first.
    let mut deep = sheet([0.0, -8.0, -8.0], [0.0, 16.0, 0.0], [0.0, 0.0, 16.0], 1);
    deep.extend(sheet([-0.5, 20.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], 1));
    let deep = build(&deep);
    let lowest = scene.insert(Item::mesh(wall.at([0.0; 3]))).unwrap();
    scene.insert(Item::mesh(deep.at([0.0; 3]))).unwrap();
    for _ in 0..200 {
        let ray = Ray::new([-1.0 - rng.f32(), 0.0, 0.0], [1.0 + rng.f32(), rng.f32(), rng.f32()]);
        let hit = scene.closest_hit(&ray, u32::MAX).unwrap().unwrap();
        assert_eq!(hit.handle, lowest, "{ray:?}");
    }
}

#[test]
fn a_ray_that_all_but_meets_a_point_gets_the_answer_of_that_point_alone() {
    let (mut slots, mut blocks) = ([Slot::EMPTY; 1], [Block::ZERO; Scene::blocks_needed(1)]);
    let mut scene: Scene = Scene::new(&mut slots, &mut blocks).unwrap();
    let point = Shape::from(Sphere { radius: 0.0 }).at([0.0; 3]);
    scene.insert(Item::shape(point)).unwrap();
    let hits = (0..40).filter(|&halvings| {
        let ray = Ray::new([0.0, 1e-30 * 0.5f32.powi(halvings), 0.0], [1.0, 0.0, 0.0]);
        let is_hit = point.cast(&ray).unwrap().is_some();
        assert_eq!(scene.any_hit(&ray, ALL_LAYERS), Ok(is_hit), "{ray:?}");
        is_hit
    });
    assert!((1..40).contains(&hits.count()));
}
