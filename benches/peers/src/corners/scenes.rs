//! The corners of scenes.

use std::{hint::black_box, io, ops::ControlFlow};

use crampon::{
    Batch,
    convex::Scratch,
    scene::{ALL_LAYERS, Block, Handle, Item, Scene, SceneHit, Slot},
    shape::Posed,
};
use rivals::workloads::{
    NONE,
    worlds::{Stage, Task, World},
};

use super::{Role, bench::*};
use crate::pairs::{
    calls::verdict,
    contender::Answer,
    forms::Any,
    shapes::{FromBody, pose},
};

/// A scene of the shapes. Its storage is leaked, so that a contender can own the scene.
fn scene(shapes: &[Posed<Any>]) -> Scene<'static> {
    let slots = Vec::from_iter(shapes.iter().map(|_| Slot::EMPTY)).leak();
    fill::<true>(slots, vec![Block::ZERO; Scene::blocks_needed(shapes.len())].leak(), shapes)
}

fn fill<'a, const AT_ONCE: bool>(
    slots: &'a mut [Slot<'a, Any>],
    blocks: &'a mut [Block],
    shapes: &[Posed<Any>],
) -> Scene<'a, Any> {
    let mut scene = Scene::new(slots, blocks).unwrap();
    let items = shapes.iter().copied().map(Item::shape);
    if AT_ONCE {
        scene.insert_all(items, drop).unwrap();
    } else {
        for item in items {
            scene.insert(item).unwrap();
        }
    }
    scene
}

fn first_frame(world: World) -> Vec<Posed<Any>> {
    world.frames()[0].iter().map(<Any>::posed).collect()
}

fn build_scene<const AT_ONCE: bool>(_: Task, world: World) -> Boxed<'static> {
    let (shapes, mut blocks) =
        (first_frame(world), vec![Block::ZERO; Scene::blocks_needed(world.count)]);
    whole(world, move |_| {
        let mut slots = Vec::from_iter(shapes.iter().map(|_| Slot::EMPTY));
        black_box(fill::<AT_ONCE>(&mut slots, &mut blocks, &shapes));
    })
}

/// Moves every shape one step, in one call or in a call each, and then counts each shape's later partners.
fn step_scene<const AT_ONCE: bool>(task: Task, world: World) -> Boxed<'static> {
    let (mut scene, mut scratch) = (scene(&first_frame(world)), <Box<[Scratch; 16]>>::default());
    let moves = |frame: &Vec<_>| {
        Vec::from_iter(scene.iter().map(|(handle, _)| handle).zip(frame.iter().map(pose)))
    };
    let (frames, mut step) = (Vec::from_iter(world.frames().iter().map(moves)), 0);
    whole(world, move |partners| {
        step += 1;
        let mut moves = frames[step % frames.len()].iter().copied();
        let moved = if AT_ONCE {
            scene.set_poses(moves)
        } else {
            moves.try_for_each(|(handle, pose)| scene.set_pose(handle, pose))
        };
        moved.unwrap();
        let mut count = |first: Handle| partners[first.index()] += 1.0;
        match task {
            Task::NearbyPairs => scene.nearby_pairs(|a, _| count(a)),
            Task::OverlappingPairs => {
                Batch::new().overlapping_pairs(&scene, |a, _| count(a)).unwrap()
            }
            Task::TouchingPairs => Batch::new()
                .touching_pairs(&scene, &mut *scratch, |a, _, manifold| {
                    black_box(manifold);
                    count(a);
                })
                .unwrap(),
            _ => {}
        }
    })
}

pub fn measure(bench: &mut Bench) -> io::Result<()> {
    bench.change(
        "scene-build",
        Task::Build,
        Stage::Scene,
        &[
            ("insert", Role::Single, build_scene::<false>),
            ("insert_all", Role::Batch, build_scene::<true>),
        ],
    )?;
    bench.change(
        "scene-move",
        Task::Move,
        Stage::Scene,
        &[
            ("set_pose", Role::Single, step_scene::<false>),
            ("set_poses", Role::Batch, step_scene::<true>),
        ],
    )?;
    for (group, task) in [
        ("scene-step-nearby", Task::NearbyPairs),
        ("scene-step-overlapping", Task::OverlappingPairs),
        ("scene-step-touching", Task::TouchingPairs),
    ] {
        bench.change(group, task, Stage::Scene, &[("whole", Role::Single, step_scene::<true>)])?;
    }
    for world in [100, 10_000].map(|count| world(Stage::Scene, count)) {
        let (scene, rays) = (&scene(&first_frame(world)), rays(world));
        let number = |hit: &Option<SceneHit>| hit.map_or(NONE, |hit| hit.d);
        let or_nan = |hit: &Answer<Option<SceneHit>>| {
            hit.map_or(f32::NAN, |hit| hit.map_or(NONE, |hit| hit.d))
        };
        bench.ask(
            "scene-closest",
            Task::Closest,
            world,
            &[
                single(rays, number, |ray| scene.closest_hit(ray, ALL_LAYERS)),
                batch(rays, (Ok(None), or_nan), |rays, hits| {
                    Batch::new().scene_hits(scene, rays, ALL_LAYERS, hits)
                }),
            ],
        )?;
        bench.ask(
            "scene-any",
            Task::Any,
            world,
            &[single(rays, verdict, |ray| scene.any_hit(ray, ALL_LAYERS))],
        )?;
        let overlap = single(visitors(Task::Overlap, world), f32::clone, |(shape, _)| {
            let mut count = 0.0;
            scene.overlapping(shape, ALL_LAYERS, |_| {
                count += 1.0;
                ControlFlow::<()>::Continue(())
            })?;
            Ok(count)
        });
        bench.ask("scene-overlap", Task::Overlap, world, &[overlap])?;
        let manifolds = single(visitors(Task::Manifolds, world), f32::clone, |(shape, _)| {
            let mut count = 0.0;
            scene.manifolds(shape, 0.0, ALL_LAYERS, |_, manifold| {
                black_box(manifold);
                count += 1.0;
            })?;
            Ok(count)
        });
        bench.ask("scene-manifolds", Task::Manifolds, world, &[manifolds])?;
        let sweep = single(visitors(Task::Sweep, world), or_none, |(shape, motion)| {
            Ok(scene.sweep(shape, *motion, ALL_LAYERS)?.map(|found| found.impact.time))
        });
        bench.ask("scene-sweep", Task::Sweep, world, &[sweep])?;
    }
    Ok(())
}
