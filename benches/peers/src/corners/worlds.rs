//! The corners of patches, block grids, meshes and scenes.

use std::{cell::LazyCell, io, ops::ControlFlow};

use crampon::{
    Batch, QueryError,
    convex::Scratch,
    math::Vector,
    ray::{Hit, Outcome, PatchSet, Ray, SetHit, groups_needed},
    scene::{ALL_LAYERS, Block, Item, Mesh, MeshHit, Scene, Slot, Triangles},
    shape::{Posed, Triangle},
};
use rivals::{
    Rival,
    workloads::{
        NONE,
        worlds::{REACH, Sight, Stage, Surface, Task, World},
    },
};

use super::{Entry, Report, Role, SIZES, Trial};
use crate::{
    options::Options,
    pairs::{
        calls::verdict,
        contender::{Answer, Contender, contender},
        forms::Any,
        shapes::{FromBody, pose},
    },
};

const MILLION: usize = 1_000_000;
const IN_SET: usize = 64;

const fn world(stage: Stage, count: usize) -> World {
    World { stage, count }
}

const MESHES: [World; 8] = [
    world(Stage::Terrain, 100),
    world(Stage::Terrain, 10_000),
    world(Stage::Terrain, MILLION),
    world(Stage::Slivers, 100),
    world(Stage::Slivers, 10_000),
    world(Stage::Foliage, 100),
    world(Stage::Foliage, 10_000),
    world(Stage::Foliage, MILLION),
];

type Boxed<'a> = Box<dyn Contender + 'a>;
/// A line of the table, and its loader for a number of items.
type Interface<'a> = (&'static str, Role, Box<dyn Fn(usize) -> Boxed<'a> + 'a>);

/// A line of the table, and its loader for a change to a whole world.
type Change = (&'static str, Role, fn(Task, World) -> Boxed<'static>);

/// A loop of single calls over the items that `items` makes.
fn single<'a, I: 'a, T: Clone + 'a>(
    items: impl Fn(usize) -> Vec<I> + 'a,
    number: fn(&T) -> f32,
    ask: impl Fn(&I) -> Answer<T> + Copy + 'a,
) -> Interface<'a> {
    let load = move |count| {
        let items = items(count);
        let number = move |answer: &Answer<T>| answer.as_ref().map_or(f32::NAN, number);
        contender(count, Err(QueryError::Undecided), number, move |range, answers| {
            items[range].iter().zip(answers).for_each(|(item, answer)| *answer = ask(item));
        })
    };
    ("single", Role::Single, Box::new(load))
}

fn batch<'a, I: 'a, T: Clone + 'a>(
    items: impl Fn(usize) -> Vec<I> + 'a,
    (blank, number): (T, fn(&T) -> f32),
    ask: impl Fn(&[I], &mut [T]) -> Result<(), crampon::Error> + Copy + 'a,
) -> Interface<'a> {
    let load = move |count| {
        let items = items(count);
        contender(count, blank.clone(), number, move |range, answers| {
            ask(&items[range], answers).unwrap()
        })
    };
    ("batch", Role::Batch, Box::new(load))
}

/// One call for a whole world, which writes a number for each of its triangles or shapes.
fn whole<'a>(world: World, mut ask: impl FnMut(&mut [f32]) + 'a) -> Boxed<'a> {
    contender(world.count * world.changes(), 0.0, f32::clone, move |_, numbers| {
        numbers.fill(0.0);
        ask(numbers);
    })
}

struct Bench<'a> {
    options: &'a Options,
    report: &'a mut Report,
}

impl Bench<'_> {
    fn wants(&self, group: &str, workload: &str) -> bool {
        self.options.wants_group(group) && self.options.wants_workload(workload)
    }

    /// Times queries on one world, by the number in a call.
    fn ask(
        &mut self,
        group: &str,
        task: Task,
        world: World,
        interfaces: &[Interface],
    ) -> io::Result<()> {
        let is_large = world.count == MILLION && world.stage != Stage::Grid;
        if !self.wants(group, &world.name()) || self.options.quick && is_large {
            return Ok(());
        }
        let takes_shapes = matches!(task, Task::Overlap | Task::Manifolds | Task::Sweep);
        let items = match (takes_shapes, world.stage == Stage::Slivers) {
            (true, true) => 100,
            (true, _) | (_, true) => 700,
            _ if self.options.quick => 2100,
            _ => 10_000,
        };
        let mut trial = Trial { is_large, ..Trial::new(group, &world.name()) };
        let entries = |items: usize, sizes: &[usize]| {
            let mut entries = Vec::new();
            // Without a batch, the size of a call means nothing.
            let sizes = sizes
                .iter()
                .filter(|&&size| size <= items && (interfaces.len() > 1 || size >= 100));
            for &size in sizes {
                for &(name, role, ref load) in interfaces {
                    entries.push(Entry { name, role, size, contender: load(items) });
                }
            }
            entries
        };
        trial.race(2, items, entries(items, &SIZES), &Rival::parry_on_world(task, world, items));
        if items == 10_000 && (task == Task::Patch || world == MESHES[1]) {
            trial.race(1, MILLION, entries(MILLION, &[MILLION]), &[]);
        }
        self.report.add(&trial)
    }

    /// Times a change to a whole world, by the world's size.
    fn change(
        &mut self,
        group: &str,
        task: Task,
        stage: Stage,
        lines: &[Change],
    ) -> io::Result<()> {
        let name = world(stage, 0).name().replace("/0", "");
        if !self.wants(group, &name) {
            return Ok(());
        }
        let mut trial = Trial::new(group, &name);
        let has_million = stage == Stage::Terrain && !self.options.quick;
        for size in SIZES.into_iter().filter(|&size| size < MILLION || has_million) {
            let world = world(stage, size);
            let entries = lines.iter().map(|&(name, role, load)| Entry {
                name,
                role,
                size,
                contender: load(task, world),
            });
            let rounds = if size == MILLION { 1 } else { 3 };
            trial.race(
                rounds,
                size * world.changes(),
                entries.collect(),
                &Rival::parry_on_world(task, world, size),
            );
        }
        self.report.add(&trial)
    }
}

pub fn measure(options: &Options, report: &mut Report) -> io::Result<()> {
    let bench = &mut Bench { options, report };
    if cfg!(feature = "corner-ray") {
        patches(bench)?;
        grid(bench)?;
    }
    for world in MESHES {
        let mesh = &LazyCell::new(|| build(&world.surface()));
        if cfg!(feature = "corner-ray") {
            rays_on_mesh(bench, world, mesh)?;
        }
        if cfg!(feature = "corner-mesh") && world.stage != Stage::Foliage {
            shapes_on_mesh(bench, world, mesh)?;
        }
    }
    if cfg!(feature = "corner-ray") {
        for stage in [Stage::Terrain, Stage::Slivers, Stage::Foliage] {
            bench.change(
                "ray-mesh-build",
                Task::Build,
                stage,
                &[("whole", Role::Single, change_mesh)],
            )?;
            bench.change(
                "ray-mesh-refit",
                Task::Move,
                stage,
                &[("whole", Role::Single, change_mesh)],
            )?;
        }
    }
    if cfg!(feature = "corner-scene") {
        scenes(bench)?;
    }
    Ok(())
}

fn ray([origin, direction]: Sight) -> Ray {
    Ray::new(origin, direction)
}

fn rays(world: World) -> impl Fn(usize) -> Vec<Ray> + Copy {
    move |count| world.sights(count).into_iter().map(ray).collect()
}

fn visitors(task: Task, world: World) -> impl Fn(usize) -> Vec<(Posed<Any>, Vector)> {
    move |count| {
        world
            .visitors(task, count)
            .iter()
            .map(|body| (<Any>::posed(body), Vector(body.motion)))
            .collect()
    }
}

fn outcome(outcome: &Outcome) -> f32 {
    outcome.get().as_ref().map_or(f32::NAN, verdict)
}

fn or_none(number: &Option<f32>) -> f32 {
    number.unwrap_or(NONE)
}

fn triangle([a, b, c]: [[f32; 3]; 3]) -> Triangle {
    Triangle::new(a, b, c)
}

fn patches(bench: &mut Bench) -> io::Result<()> {
    type Call = fn(&[Ray], &[Triangle], &mut [Hit]) -> Result<(), crampon::Error>;
    let calls: [(_, _, Call); 3] = [
        ("ray-patch-each", 10_000, |rays, patches, hits| {
            Batch::new().rays_on_patches(rays, patches, hits)
        }),
        ("ray-patch-one-patch", 1, |rays, patches, hits| {
            Batch::new().rays_on_patch(rays, &patches[0], hits)
        }),
        ("ray-patch-one-ray", 0, |rays, patches, hits| {
            Batch::new().ray_on_patches(&rays[0], patches, hits)
        }),
    ];
    for (group, count, call) in calls {
        let world = world(Stage::Foliage, count);
        let pairs = move |count| {
            let (sights, patches) = world.sights_and_patches(count);
            sights.into_iter().map(ray).zip(patches.into_iter().map(triangle))
        };
        let batch = move |count| {
            let (rays, patches): (Vec<_>, Vec<_>) = pairs(count).unzip();
            contender(
                count,
                Hit::MISS,
                |hit| hit.d,
                move |range, hits| call(&rays[range.clone()], &patches[range], hits).unwrap(),
            )
        };
        let single = single(
            move |count| pairs(count).collect(),
            |hit: &Option<Hit>| hit.map_or(NONE, |hit| hit.d),
            |(ray, patch)| ray.hit(patch),
        );
        bench.ask(group, Task::Patch, world, &[single, ("batch", Role::Batch, Box::new(batch))])?;
    }
    let world = world(Stage::Foliage, IN_SET);
    let surface = world.surface();
    let triangles: Vec<_> = (0..IN_SET).map(|index| triangle(surface.corners(index))).collect();
    let set = &PatchSet::<_, { groups_needed(IN_SET) }>::from_slice(&triangles).unwrap();
    let rays = rays(world);
    bench.ask(
        "ray-set-closest",
        Task::Closest,
        world,
        &[
            single(
                rays,
                |found: &Option<SetHit>| found.map_or(NONE, |found| found.hit.d),
                |ray| set.closest_hit(ray),
            ),
            batch(rays, (SetHit::MISS, |found| found.hit.d), |rays, hits| {
                Batch::new().closest_in_set(set, rays, hits)
            }),
        ],
    )?;
    bench.ask(
        "ray-set-any",
        Task::Any,
        world,
        &[
            single(rays, verdict, |ray| set.any_hit(ray)),
            batch(rays, (Outcome::Miss, outcome), |rays, outcomes| {
                Batch::new().any_in_set(set, rays, outcomes)
            }),
        ],
    )
}

fn grid(bench: &mut Bench) -> io::Result<()> {
    let world = world(Stage::Grid, MILLION);
    let side = world.side().ceil() as usize;
    let place = |block: [i32; 3]| {
        block
            .iter()
            .try_fold(0, |place, &at| ((at as usize) < side).then(|| place * side + at as usize))
    };
    let mut solid = vec![false; side.pow(3)];
    world.solid_blocks().into_iter().filter_map(place).for_each(|place| solid[place] = true);
    let is_solid = |block| place(block).is_some_and(|place| solid[place]);
    let first = |ray: &Ray| ray.within(0.0, REACH).first_block([0; 3], 100, is_solid);
    let number = |found: &Option<crampon::ray::BlockHit>| found.map_or(NONE, |found| found.hit.d);
    bench.ask("ray-blocks", Task::Closest, world, &[single(rays(world), number, first)])
}

type Built = Mesh<Vec<Block>>;

fn build(Surface { vertices, indices }: &Surface) -> Built {
    let storage = vec![Block::ZERO; Mesh::blocks_needed(indices.len())];
    Mesh::build(storage, Triangles::Indexed { vertices, indices }).unwrap()
}

fn change_mesh(task: Task, world: World) -> Boxed<'static> {
    let surface = world.surface();
    let (mut mesh, rippled) = (build(&surface), surface.rippled());
    whole(world, move |_| {
        let triangles = |vertices| Triangles::Indexed { vertices, indices: &surface.indices };
        let changed = if task == Task::Build {
            mesh.rebuild(triangles(&surface.vertices))
        } else {
            mesh.refit(triangles(&rippled))
        };
        changed.unwrap();
    })
}

fn rays_on_mesh(
    bench: &mut Bench,
    world: World,
    mesh: &LazyCell<Built, impl FnOnce() -> Built>,
) -> io::Result<()> {
    let rays = rays(world);
    bench.ask(
        "ray-mesh-closest",
        Task::Closest,
        world,
        &[
            single(
                rays,
                |hit: &Option<MeshHit>| hit.map_or(NONE, |hit| hit.d),
                |ray| mesh.closest_hit(ray),
            ),
            batch(rays, (MeshHit::MISS, |hit| hit.d), |rays, hits| {
                Batch::new().closest_hits(mesh, rays, hits)
            }),
        ],
    )?;
    bench.ask(
        "ray-mesh-any",
        Task::Any,
        world,
        &[
            single(rays, verdict, |ray| mesh.any_hit(ray)),
            batch(rays, (Outcome::Miss, outcome), |rays, outcomes| {
                Batch::new().any_hits(mesh, rays, outcomes)
            }),
        ],
    )?;
    let hits = &std::cell::RefCell::new([MeshHit::MISS; 64]);
    let all =
        single(rays, |&count| count as f32, |ray| mesh.all_hits(ray, &mut *hits.borrow_mut()));
    bench.ask("ray-mesh-all", Task::AllHits, world, &[all])
}

fn shapes_on_mesh(
    bench: &mut Bench,
    world: World,
    mesh: &LazyCell<Built, impl FnOnce() -> Built>,
) -> io::Result<()> {
    let posed = || mesh.at([0.0; 3]);
    let overlap =
        single(visitors(Task::Overlap, world), verdict, |(shape, _)| posed().overlap(shape));
    bench.ask("mesh-overlap", Task::Overlap, world, &[overlap])?;
    let manifolds = single(visitors(Task::Manifolds, world), verdict, |(shape, _)| {
        let mut touches = false;
        posed().manifolds(shape, 0.0, |_| touches = true).map(|()| touches)
    });
    bench.ask("mesh-manifolds", Task::Manifolds, world, &[manifolds])?;
    let sweep = single(visitors(Task::Sweep, world), or_none, |(shape, motion)| {
        Ok(posed().sweep(shape, *motion)?.map(|found| found.impact.time))
    });
    bench.ask("mesh-sweep", Task::Sweep, world, &[sweep])
}

/// A scene of the shapes. Its storage is leaked, so that a contender can own the scene.
fn scene(shapes: &[Posed<Any>]) -> Scene<'static> {
    let slots = Vec::from_iter(shapes.iter().map(|_| Slot::EMPTY)).leak();
    fill(slots, vec![Block::ZERO; Scene::blocks_needed(shapes.len())].leak(), shapes)
}

fn fill<'a>(
    slots: &'a mut [Slot<'a, Any>],
    blocks: &'a mut [Block],
    shapes: &[Posed<Any>],
) -> Scene<'a, Any> {
    let mut scene = Scene::new(slots, blocks).unwrap();
    for &shape in shapes {
        scene.insert(Item::shape(shape)).unwrap();
    }
    scene
}

fn first_frame(world: World) -> Vec<Posed<Any>> {
    world.frames()[0].iter().map(<Any>::posed).collect()
}

fn build_scene(_: Task, world: World) -> Boxed<'static> {
    let (shapes, mut blocks) =
        (first_frame(world), vec![Block::ZERO; Scene::blocks_needed(world.count)]);
    whole(world, move |_| {
        let mut slots = Vec::from_iter(shapes.iter().map(|_| Slot::EMPTY));
        std::hint::black_box(fill(&mut slots, &mut blocks, &shapes));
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
        let mut count = |first: crampon::scene::Handle| partners[first.index()] += 1.0;
        match task {
            Task::NearbyPairs => scene.nearby_pairs(|a, _| count(a)),
            Task::OverlappingPairs => {
                Batch::new().overlapping_pairs(&scene, |a, _| count(a)).unwrap()
            }
            Task::TouchingPairs => Batch::new()
                .touching_pairs(&scene, &mut *scratch, |a, _, manifold| {
                    std::hint::black_box(manifold);
                    count(a);
                })
                .unwrap(),
            _ => {}
        }
    })
}

fn scenes(bench: &mut Bench) -> io::Result<()> {
    bench.change(
        "scene-build",
        Task::Build,
        Stage::Scene,
        &[("insert", Role::Single, build_scene)],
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
        let number = |hit: &Option<crampon::scene::SceneHit>| hit.map_or(NONE, |hit| hit.d);
        let or_nan = |hit: &Answer<Option<crampon::scene::SceneHit>>| {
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
                std::hint::black_box(manifold);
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
