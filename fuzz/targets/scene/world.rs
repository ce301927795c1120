//! A scene through a run of changes. Its items' own queries are judged elsewhere, so here they are the truth.

use std::ops::ControlFlow::Continue;

use crampon::convex::{self, Manifold, Motion, Scratch};
use crampon::lanes::{Backend, UpTo, f32x4, f32x8, f32x16};
use crampon::math::{Aabb, Pose, Vector};
use crampon::ray::Ray;
use crampon::scene::{Block, Body, Composite, Handle, HeightField, Item, Scene, SceneHit, Slot};
use crampon::shape::{Posed, Triangle};
use crampon::{Batch, QueryError};
use crampon_fuzz::convex::families::Kernel;
use crampon_fuzz::convex::reference::widen;
use crampon_fuzz::patches::is_valid;
use crampon_fuzz::scene::levels::{build, least_distance};
use crampon_fuzz::{Input, Standing, assert_same};

use crate::{AnyShape, erased};

type World<'a> = Scene<'a, AnyShape<'a>>;
type Model<'a> = [(Handle, Item<'a, AnyShape<'a>>)];
type Answer<T> = Result<T, QueryError>;

fn overlap(body: &Body<AnyShape>, shape: &Posed<AnyShape>) -> bool {
    match body {
        Body::Shape(other) => convex::overlap(other, shape),
        Body::Mesh(mesh) => mesh.overlap(shape),
        Body::Composite(other) => other.overlap(shape),
    }
    .unwrap()
}

fn manifolds(body: &Body<AnyShape>, shape: &Posed<AnyShape>, limit: f32) -> Vec<Manifold> {
    let mut found = Vec::new();
    match body {
        Body::Shape(other) => found.extend(convex::manifold(other, shape, limit).unwrap()),
        Body::Mesh(mesh) => mesh.manifolds(shape, limit, |one| found.push(one.clone())).unwrap(),
        Body::Composite(other) => {
            other.manifolds(shape, limit, |one| found.push(one.clone())).unwrap()
        }
    }
    found
}

fn first<T: PartialOrd>(all: impl Iterator<Item = T>) -> Option<T> {
    all.reduce(|best, other| if other < best { other } else { best })
}

fn cast(body: &Body<AnyShape>, ray: &Ray) -> Option<f32> {
    match body {
        Body::Shape(shape) => shape.cast(ray).unwrap().map(|hit| hit.d),
        Body::Composite(other) => other.closest_hit(ray).unwrap().map(|hit| hit.d),
        Body::Mesh(Posed { pose, shape }) => {
            let direction = Pose::new(Vector::ZERO, pose.rotation).apply_inverse(ray.direction);
            let own = Ray { origin: pose.apply_inverse(ray.origin), direction, ..*ray };
            shape.closest_hit(&own).unwrap().map(|hit| hit.d)
        }
    }
}

#[derive(Debug, Default)]
struct Batches {
    overlapping: Vec<[Handle; 2]>,
    touching: Vec<([Handle; 2], Manifold)>,
    hits: Vec<Answer<Option<SceneHit>>>,
}

fn batches<R: Backend>(scene: &World, rays: &[Ray], mask: u32, shooter: usize) -> Batches {
    let (batch, mut found) = (Batch::<R>::default(), Batches::default());
    found.hits.resize(rays.len(), Err(QueryError::Undecided));
    let accept = |_, hit: &SceneHit| hit.handle.index() != shooter;
    batch.scene_hits_where(scene, rays, mask, &mut found.hits, accept).unwrap();
    batch.overlapping_pairs(scene, |a, b| found.overlapping.push([a, b])).unwrap();
    let note = |a, b, manifold: &Manifold| found.touching.push(([a, b], manifold.clone()));
    batch.touching_pairs(scene, &mut vec![<Scratch>::new(); 3], note).unwrap();
    found.overlapping.sort();
    found.touching.sort_by_key(|(pair, _)| *pair);
    found
}

fn ask(input: &mut Input, scene: &World, model: &Model, probe: &Posed<AnyShape>, scale: f32) {
    let mask = input.pick([u32::MAX, u32::MAX, 1, 6]);
    let on_layers = || {
        let items = model.iter().filter(|(_, item)| item.layers & mask != 0);
        items.map(|(handle, item)| (*handle, &item.body))
    };
    // Rays and sweeps pass over one slot, as they would over a shooter.
    let shooter = input.below(8);
    let is_target = |handle: Handle| handle.index() != shooter;
    let targets = || on_layers().filter(|(handle, _)| is_target(*handle));
    let rays = input.list(40, |input| {
        let target = model
            .get(input.below(model.len() + 1))
            .map_or(Vector::ZERO, |(_, item)| item.pose().position);
        let target = target + input.vector(scale).into();
        input.ray_through::<3>(widen(target.0), scale)
    });
    let mut truth = Batches::default();
    for ray in &rays {
        let accept = |hit: &SceneHit| is_target(hit.handle);
        let (hit, any) =
            (scene.closest_hit_where(ray, mask, accept), scene.any_hit_where(ray, mask, accept));
        truth.hits.push(hit);
        assert!(is_valid(ray) || hit.is_err() && any.is_err(), "{ray:?} passes");
        if Standing::of_ray(ray) == Standing::Ordinary {
            let nearest =
                first(targets().filter_map(|(handle, body)| Some((cast(body, ray)?, handle))));
            let found = (hit.unwrap().map(|hit| (hit.d, hit.handle)), any.unwrap());
            assert_eq!(found, (nearest, nearest.is_some()), "rays\n  {ray:?}");
        }
    }

    let (mut nearby, margin) = (Vec::new(), scene.margin());
    scene.nearby_pairs(|a, b| nearby.push([a, b]));
    for ((first, a), (second, b)) in model.iter().flat_map(|a| model.iter().map(move |b| (a, b))) {
        let Body::Shape(shape) = &b.body else { continue };
        if (first < second || !matches!(a.body, Body::Shape(_)))
            && a.layers & b.mask != 0
            && b.layers & a.mask != 0
        {
            let (pair, touching) = ([*first, *second], manifolds(&a.body, shape, margin));
            let times = nearby
                .iter()
                .filter(|&&near| near == [*first.min(second), *first.max(second)])
                .count();
            assert!(
                times == 1 || times == 0 && touching.is_empty(),
                "a pair is nearby {times} times"
            );
            truth.overlapping.extend(overlap(&a.body, shape).then_some(pair));
            truth.touching.extend(touching.into_iter().map(|found| (pair, found)));
        }
    }
    let found = input.pick([
        batches::<f32>,
        batches::<f32x4>,
        batches::<f32x8>,
        batches::<f32x16>,
        batches::<UpTo<512>>,
    ])(scene, &rays, mask, shooter);
    assert_same("scene rays", &found.hits, &truth.hits, &rays);
    assert_same("overlapping pairs", &found.overlapping, &truth.overlapping, &margin);
    let scalar = batches::<f32>(scene, &[], mask, shooter);
    assert_same("touching pairs", &found.touching, &scalar.touching, &margin);
    // A body's ground is one level, whose seams are hidden. Other pairs are on their own.
    let is_loose = |handle: &Handle| {
        let item = scene.get(*handle).unwrap();
        matches!(item.body, Body::Shape(_)) && item.layers & item.mask != 0
    };
    let [loose, alone] = [found.touching, truth.touching].map(|mut all| {
        all.retain(|(pair, _)| pair.iter().all(is_loose));
        all
    });
    assert_same("pairs of loose shapes", &loose, &alone, &margin);

    let (mut overlapping, mut touching, limit) =
        (Vec::new(), Vec::new(), input.pick([0.0, 0.2]) * scale);
    scene
        .overlapping::<()>(probe, mask, |handle| {
            overlapping.push(handle);
            Continue(())
        })
        .unwrap();
    overlapping.sort();
    let truth: Vec<_> =
        on_layers().filter(|(_, body)| overlap(body, probe)).map(|(handle, _)| handle).collect();
    assert_same("a shape's overlaps", &overlapping, &truth, &probe.pose);
    scene
        .manifolds(probe, limit, mask, |handle, found| touching.push((handle, found.clone())))
        .unwrap();
    let alone: Vec<_> = on_layers().flat_map(|(_, body)| manifolds(body, probe, limit)).collect();
    let [least, truth] =
        [least_distance(touching.iter().map(|one| &one.1)), least_distance(&alone)]
            .map(|least| least.min(limit));
    let reach = |bounds: Aabb| bounds.min.max_norm().max(bounds.max.max_norm());
    let allowed = 1e-4
        * on_layers()
            .map(|(handle, _)| reach(scene.get(handle).unwrap().bounds().unwrap()))
            .fold(reach(probe.bounds().unwrap()), f32::max);
    // Inside several items there is no one depth.
    let is_right = if truth > 0.0 { (least - truth).abs() <= allowed } else { least <= allowed };
    assert!(is_right, "a shape's manifolds are {least:e} away, not {truth:e}");

    let motion = input.motion::<3>(scale, 6);
    let found = scene.sweep_where(probe, motion, mask, |found| is_target(found.handle));
    let verdict = Standing::of_motion(&motion).judge("scene sweep", found, |found| {
        let impacts = targets().filter_map(|(_, body)| {
            let impact = match body {
                Body::Shape(other) => convex::sweep(other, Motion::NONE, probe, motion).unwrap(),
                Body::Mesh(mesh) => mesh.sweep(probe, motion).unwrap().map(|found| found.impact),
                Body::Composite(other) => {
                    other.sweep(probe, motion).unwrap().map(|found| found.impact)
                }
            }?;
            Some((impact.contact.converged || impact.at_start).then_some(impact.time))
        });
        // One that a cap stopped bounds nothing.
        let Some(times) = impacts.collect::<Option<Vec<_>>>() else { return Ok(()) };
        let (time, truth) = (found.map(|one| one.impact.time), first(times.into_iter()));
        let is_capped = found.is_some_and(|one| !one.impact.contact.converged);
        let [end, true_end] = [time, truth].map(|time| time.unwrap_or(1.0));
        let speed = motion.translation.length()
            + 2.0 * motion.turn.length() * reach(probe.bounds().unwrap());
        let is_near = (end - true_end).abs() * speed <= allowed + 1e-4 * speed;
        assert!(
            is_near || is_capped,
            "a scene's sweep ends at {time:?}, not {truth:?}\n  {motion:?}"
        );
        Ok(())
    });
    assert_eq!(verdict, Ok(()), "{motion:?}");
}

pub fn check(input: &mut Input) {
    let (scale, capacity) = (input.scale(), input.pick([1, 5, 20, 70]));
    let spread = scale * input.pick([2.0, 4.0, 16.0]);
    let bodies = [(); 5].map(|()| Kernel::<3>::new(input.body::<3>(scale)));
    if bodies.iter().any(|kernel| Standing::of_body(&kernel.body) != Standing::Ordinary) {
        return;
    }
    let shapes = bodies.each_ref().map(Kernel::posed);
    let mesh = build(
        &input
            .triangles(20, scale)
            .into_iter()
            .map(|vertices| Triangle { vertices })
            .collect::<Vec<_>>(),
    );
    let heights = [(); 12].map(|()| input.below(8) as u8);
    let Ok(field) = HeightField::new(&heights[..], [4, 3], [scale, 0.125 * scale, scale]) else {
        return;
    };
    let field = field.two_sided();
    let good_pose =
        |input: &mut Input| Pose::new(input.vector(spread), input.quaternion::<3>().into());
    let any_pose = |input: &mut Input| {
        let mut pose = good_pose(input);
        let is_good = input.spoil(0.0).is_finite();
        pose.position[0] += if is_good { 0.0 } else { input.pick([f32::NAN, f32::INFINITY]) };
        (pose, is_good)
    };

    let mut slots = vec![Slot::EMPTY; capacity];
    let mut blocks = vec![Block::ZERO; Scene::blocks_needed(capacity)];
    let mut scene: World = Scene::new(&mut slots, &mut blocks).unwrap();
    let (mut model, mut gone) = (Vec::<(Handle, Item<AnyShape>)>::new(), Handle::default());
    input.list(250, |input| {
        let ((pose, is_good), chosen) = (any_pose(input), input.below(model.len().max(1)));
        let body = match shapes.get(input.below(16) / 3) {
            Some(shape) => Body::Shape(Posed { pose, ..erased(shape) }),
            None => input.pick([Body::Mesh(mesh.at(pose)), Item::composite(field.at(pose)).body]),
        };
        let item = Item { body, layers: input.pick([1, 1, 2, 5]), mask: input.pick([7, 7, 1, 6]) };
        match (input.below(10), model.get(chosen).copied()) {
            (0, Some((handle, _))) => {
                gone = scene.remove(handle).map(|_| model.remove(chosen).0).unwrap()
            }
            (1, Some((handle, _))) => {
                assert_eq!(scene.replace(handle, item).is_ok(), is_good);
                model[chosen].1 = if is_good { item } else { model[chosen].1 };
            }
            (change @ 2..5, Some(_)) => {
                let moved = &mut model[chosen..];
                let count = if change == 2 { moved.len() } else { 1 };
                let moves: Vec<_> = moved[..count]
                    .iter()
                    .enumerate()
                    .map(|(at, (handle, _))| {
                        (*handle, if at == count - 1 { pose } else { good_pose(input) })
                    })
                    .collect();
                let outcome = if change == 2 {
                    scene.set_poses(moves.clone())
                } else {
                    scene.set_pose(moves[0].0, pose)
                };
                assert_eq!(outcome.is_ok(), is_good);
                for ((_, item), (_, to)) in moved.iter_mut().zip(moves).filter(|_| is_good) {
                    let (Body::Shape(Posed { pose, .. })
                    | Body::Mesh(Posed { pose, .. })
                    | Body::Composite(Posed { pose, .. })) = &mut item.body;
                    *pose = to;
                }
            }
            (5, _) if input.one_in(4) => {
                scene.set_margin(input.pick([0.0, 0.05, 0.5]) * scale).unwrap()
            }
            _ => {
                let mut handle = None;
                match input.one_in(2) {
                    true => handle = scene.insert(item).ok(),
                    false => _ = scene.insert_all([item], |added| handle = Some(added)),
                }
                assert_eq!(handle.is_some(), is_good && model.len() < capacity);
                model.extend(handle.map(|handle| (handle, item)));
            }
        }
        assert!(scene.len() == model.len() && scene.get(gone).is_err());
    });
    model.sort_by_key(|(handle, _)| *handle);
    let probe = Posed { pose: good_pose(input), ..erased(&shapes[0]) };
    ask(input, &scene, &model, &probe, scale);
}
