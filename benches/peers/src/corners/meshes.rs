//! The corners of patches, block grids and meshes.

use std::{
    cell::{LazyCell, RefCell},
    io,
};

use crampon::{
    Batch,
    ray::{BlockHit, Hit, Outcome, PatchSet, Ray, SetHit, groups_needed},
    scene::{Block, Mesh, MeshHit, Triangles},
    shape::Triangle,
};
use rivals::workloads::{
    NONE,
    worlds::{REACH, Stage, Surface, Task, World},
};

use super::{Role, bench::*};
use crate::pairs::{calls::verdict, contender::contender};

const IN_SET: usize = 64;

const MESHES: [World; 8] = [
    world(Stage::Terrain, 100),
    TERRAIN,
    world(Stage::Terrain, MILLION),
    world(Stage::Slivers, 100),
    world(Stage::Slivers, 10_000),
    world(Stage::Foliage, 100),
    world(Stage::Foliage, 10_000),
    world(Stage::Foliage, MILLION),
];

pub fn measure(bench: &mut Bench) -> io::Result<()> {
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
    Ok(())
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
    let number = |found: &Option<BlockHit>| found.map_or(NONE, |found| found.hit.d);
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
    let hits = &RefCell::new([MeshHit::MISS; 64]);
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
