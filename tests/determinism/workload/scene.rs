//! The rows for trees, meshes, other composites and scenes.

use core::hint::black_box;
use core::ops::ControlFlow;

use crampon::Batch;
use crampon::convex::{Motion, PairCache, Scratch};
use crampon::math::{Aabb, Pose, Vector};
use crampon::ray::{Outcome, Ray};
use crampon::scene::{
    ALL_LAYERS, Block, Composite, Compound, HeightField, Item, Mesh, MeshHit, MeshInstance,
    MeshRef, Scene, Slot, Tree,
};
use crampon::shape::{Posed, Shape, Support, Triangle};

use super::convex::margin;
use super::random::Random;
use super::{BATCH, Work, is_wanted};

/// The terrain has this many squares along each side.
const SIDE: usize = 16;
const TRIANGLES: usize = 2 * SIDE * SIDE;
const BOXES: usize = 64;
const ITEMS: usize = 16;
/// Samples for the queries that are made of many others.
const FEW: usize = 16;

pub fn rows(work: &mut Work) {
    if const { is_wanted("mesh") || is_wanted("scene") || is_wanted("composite") } {
        meshes(work);
    }
    if const { is_wanted("tree") } {
        trees(work);
    }
}

/// Bumpy ground from -4 to 4, with its corners on the grid that awkward inputs lie on.
fn terrain(random: &mut Random) -> [Triangle; TRIANGLES] {
    let heights = [[(); SIDE + 1]; SIDE + 1].map(|row| row.map(|()| random.within(-0.5, 0.5)));
    let corner = |x: usize, z: usize| [x as f32 * 0.5 - 4.0, heights[x][z], z as f32 * 0.5 - 4.0];
    core::array::from_fn(|index| {
        let (x, z, half) = (index / 2 / SIDE, index / 2 % SIDE, index % 2);
        Triangle::new(
            corner(x + half, z + half),
            corner(x + half, z + 1 - half),
            corner(x + 1 - half, z + half),
        )
    })
}

#[inline(never)]
fn meshes(work: &mut Work) {
    let (triangles, blocks) =
        (terrain(&mut Random::new()), &mut [Block::ZERO; Mesh::blocks_needed(TRIANGLES)]);
    let mut built = Mesh::new(black_box(&mut blocks[..]));
    row!(work.sampled("mesh build", 1, terrain, |triangles| {
        built.rebuild(black_box(&triangles[..])).map(|()| built.blocks_used())
    }));
    row!(work.sampled("mesh refit", 1, terrain, |triangles| {
        built.refit(black_box(&triangles[..])).map(|()| built.bounds())
    }));
    built.rebuild(&triangles).expect("the storage suffices");
    let bytes = built.to_bytes();
    // The header holds a checksum of all the bytes.
    row!(work.sampled(
        "mesh from bytes",
        1,
        |_| bytes,
        |bytes| { MeshRef::from_bytes(bytes).map(|_| bytes.first_chunk::<64>().copied()) }
    ));
    let mesh = MeshRef::from_bytes(bytes).expect("the bytes are fresh");

    let ray = |random: &mut Random| random.ray(4.0);
    row!(work.single("mesh closest hit", ray, |ray| mesh.closest_hit(ray)));
    row!(work.single("mesh any hit", ray, |ray| mesh.any_hit(ray)));
    row!(work.writing("mesh all hits", ray, [MeshHit::MISS; 4], |ray, hits| {
        mesh.all_hits(ray, black_box(hits))
    }));
    row!(work.batch("mesh batch closest hit", rays(), MeshHit::MISS, |rays, hits| {
        Batch::new().closest_hits(&mesh, rays, hits)
    }));
    row!(work.batch("mesh batch any hit", rays(), Outcome::Miss, |rays, outcomes| {
        Batch::new().any_hits(&mesh, rays, outcomes)
    }));
    row!(work.writing("mesh overlapping", bounds, 0, |bounds, seen| {
        mesh.overlapping(bounds, |triangle, _| note(seen, triangle))
    }));
    row!(work.writing("mesh along", swept_box, 0, |(ray, half), seen| {
        mesh.along(ray, *half, |triangle, _| note_along(seen, triangle))
    }));

    let points = Random::new().points();
    let shape = |random: &mut Random| on_terrain(random, &points);
    let placed = mesh.at([0.5, 0.0, 0.0]);
    row!(work.sampled("mesh overlap", FEW, shape, |shape| placed.overlap(shape)));
    row!(work.row("mesh manifolds", FEW, 1, shape, Kept::default(), |shape, kept| {
        placed.manifolds(shape, margin(), |manifold| kept.push(manifold.clone()))
    }));
    let resting = |random: &mut Random| {
        let (mut shape, drop) = (shape(random), Vector([0.0, -6.0, 0.0]));
        shape.pose.position[1] += 3.0;
        let time = placed.sweep(&shape, drop).ok().flatten().map_or(1.0, |found| found.impact.time);
        shape.pose.position[1] += drop[1] * time - 0.005;
        shape
    };
    row!(work.row("mesh manifolds resting", FEW, 1, resting, Kept::default(), |shape, kept| {
        placed.manifolds(shape, margin(), |manifold| kept.push(manifold.clone()))
    }));
    row!(work.sampled(
        "mesh sweep",
        FEW,
        |random| falling(shape(random), random),
        |(shape, fall)| { placed.sweep(shape, *fall) }
    ));
    if const { is_wanted("composite") } {
        composites(work, mesh, &points);
    }
    if const { is_wanted("scene") } {
        scenes(work, placed, &points);
    }
}

/// Each kind of composite is asked through a trait object, so a row's flash leaves out the kinds' own code.
#[inline(never)]
fn composites(work: &mut Work, mesh: MeshRef, points: &[[f32; 3]; 24]) {
    let mut random = Random::new();
    let heights = [(); 81].map(|()| random.below(256) as u8);
    let field = HeightField::new(&heights[..], [9, 9], [1.0, 0.002, 1.0]).expect("a valid field");
    let instance = MeshInstance::new(mesh).scaled([-1.5, 0.5, 1.0]).expect("a valid scale");
    let parts = [(); 4].map(|()| on_terrain(&mut random, points));
    let blocks = [Block::ZERO; Compound::blocks_needed(4)];
    let compound = Compound::new(&parts[..], blocks).expect("enough blocks");
    let kinds: [Posed<&dyn Composite>; 3] = [
        Posed { pose: [-4.0, 0.0, -4.0].into(), shape: &field },
        Posed { pose: Pose::IDENTITY, shape: &instance },
        Posed { pose: Pose::IDENTITY, shape: &compound },
    ];
    let level = |kind: &usize| black_box(&kinds[kind % 3]);
    let shape = |random: &mut Random| (random.below(3) as usize, on_terrain(random, points));
    row!(work.single(
        "composite closest hit",
        |random| (random.below(3) as usize, random.ray(4.0)),
        |(kind, ray)| level(kind).closest_hit(ray)
    ));
    let fresh = (Kept::default(), [PairCache::default(); 2]);
    row!(work.row(
        "composite manifolds cached",
        FEW,
        2,
        shape,
        fresh,
        |(kind, shape), (kept, caches)| {
            (0..black_box(2)).try_for_each(|_| {
                level(kind).manifolds_cached(
                    shape,
                    margin(),
                    black_box(&mut caches[..]),
                    |manifold, before| kept.push((manifold.clone(), before)),
                )
            })
        }
    ));
    let other = |random: &mut Random| (random.below(3) as usize, compound.at(random.pose(1.0)));
    row!(work.row(
        "composite pair manifolds",
        4,
        1,
        other,
        Kept::default(),
        |(kind, other), kept| {
            level(kind).manifolds_composite(other, margin(), |manifold| kept.push(manifold.clone()))
        }
    ));
    row!(work.sampled("composite pair sweep", 4, other, |(kind, other)| {
        level(kind).sweep_composite(other, black_box([0.0, -1.0, 0.0]), |_| true)
    }));
}

/// A shape that is near the terrain, and often in it.
fn on_terrain<'a>(random: &mut Random, points: &'a [[f32; 3]; 24]) -> Posed<Shape<'a>> {
    let mut shape = random.shape(points).at(random.pose(3.0));
    shape.pose.position[1] = random.within(0.25, 1.25);
    shape
}

/// The shape lifted, and a motion that brings it down. One in four turns as it falls.
fn falling<S>(mut shape: Posed<S>, random: &mut Random) -> (Posed<S>, Motion) {
    let turn = if random.below(4) == 0 { 0.5 } else { 0.0 };
    let mut fall = random.motion(turn);
    (shape.pose.position[1], fall.translation[1]) = (shape.pose.position[1] + 1.5, -2.0);
    (shape, fall)
}

/// How many answers a search showed, and the first of them.
#[derive(Clone, Debug, Default)]
struct Kept<T>(usize, [Option<T>; 32]);

impl<T> Kept<T> {
    fn push(&mut self, answer: T) {
        if let Some(place) = self.1.get_mut(self.0) {
            *place = Some(answer);
        }
        self.0 += 1;
    }
}

#[inline(never)]
fn scenes(work: &mut Work, terrain: Posed<MeshRef>, points: &[[f32; 3]; 24]) {
    let shape = |random: &mut Random| on_terrain(random, points);
    let (slots, blocks) =
        (&mut [Slot::EMPTY; ITEMS], &mut [Block::ZERO; Scene::blocks_needed(ITEMS)]);
    let mut scene: Scene = Scene::new(black_box(slots), black_box(blocks)).expect("enough blocks");
    let mut random = Random::new();
    scene.insert(Item::mesh(terrain)).expect("there is room");
    let handles = [(); ITEMS - 2]
        .map(|()| scene.insert(Item::shape(shape(&mut random))).expect("there is room"));
    let moves = |random: &mut Random| handles.map(|handle| (handle, shape(random).pose));
    row!(work.sampled("scene insert, remove", FEW, shape, |shape| {
        let handle = scene.insert(Item::shape(*shape))?;
        scene.replace(handle, black_box(Item::shape(*shape)))?;
        scene.remove(handle).map(|_| handle)
    }));
    row!(work.sampled("scene set poses", 4, moves, |moves| {
        scene.set_poses(black_box(&moves[..]).iter().copied()).and(scene.set_margin(margin()))
    }));
    scene.set_poses(moves(&mut random)).expect("valid poses");

    let (ray, mask) = (|random: &mut Random| random.ray(4.0), black_box(ALL_LAYERS));
    row!(work.single("scene closest hit", ray, |ray| scene.closest_hit(ray, mask)));
    row!(work.single("scene any hit", ray, |ray| scene.any_hit(ray, mask)));
    row!(work.batch("scene batch closest hit", rays(), Ok(None), |rays, hits| {
        Batch::new().scene_hits(&scene, rays, mask, hits)
    }));
    row!(work.row("scene overlapping", FEW, 1, shape, 0, |shape, seen| {
        scene.overlapping(shape, mask, |item| note(seen, item.index()))
    }));
    row!(work.row("scene manifolds", FEW, 1, shape, Kept::default(), |shape, kept| {
        scene.manifolds(shape, margin(), mask, |item, manifold| kept.push((item, manifold.clone())))
    }));
    row!(work.sampled(
        "scene sweep",
        FEW,
        |random| falling(shape(random), random),
        |(shape, fall)| { scene.sweep(shape, *fall, mask) }
    ));
    row!(work.row(
        "scene overlapping pairs",
        1,
        1,
        |_| (),
        Kept::default(),
        |(), kept| { Batch::new().overlapping_pairs(&scene, |a, b| kept.push((a, b))) }
    ));
    let scratch = &mut [const { <Scratch>::new() }; 2];
    row!(work.row(
        "scene touching pairs",
        1,
        1,
        |_| (),
        Kept::default(),
        |(), kept| {
            Batch::new().touching_pairs(&scene, black_box(&mut scratch[..]), |a, b, manifold| {
                kept.push((a, b, manifold.clone()));
            })
        }
    ));
}

fn bounds(random: &mut Random) -> Aabb {
    let (center, half): (Vector, _) = (random.vector(4.0), random.cuboid().half_extents);
    Aabb { min: center - half, max: center + half }
}

/// Rays for batches, which are in turn scattered and side by side, as those take different paths.
fn rays() -> impl FnMut(&mut Random) -> Ray {
    let mut made = 0;
    move |random| {
        let is_scattered = made % (2 * BATCH) < BATCH;
        made += 1;
        if is_scattered {
            random.ray(4.0)
        } else {
            Ray::new([0.0, 3.0, 0.0], Vector([0.5, -1.0, 0.0]) + random.vector(0.02))
        }
    }
}

fn swept_box(random: &mut Random) -> (Ray, Vector) {
    (random.ray(4.0), random.cuboid().half_extents)
}

/// Folds the items that a search visits into one number, which depends on their order.
fn note(seen: &mut u32, item: usize) -> ControlFlow<()> {
    *seen = seen.wrapping_mul(31).wrapping_add(item as u32);
    black_box(ControlFlow::Continue(()))
}

fn note_along(seen: &mut u32, item: usize) -> ControlFlow<(), f32> {
    note(seen, item).map_continue(|()| black_box(f32::INFINITY))
}

#[inline(never)]
fn trees(work: &mut Work) {
    let boxes = |random: &mut Random| [(); BOXES].map(|()| bounds(random));
    let box_of = |boxes: &[Aabb; BOXES], index: usize| boxes[index % BOXES];
    let blocks = &mut [Block::ZERO; Tree::blocks_needed(BOXES)];
    let mut tree = Tree::new(black_box(&mut blocks[..]));
    row!(work.sampled("tree build", 1, boxes, |boxes| {
        tree.rebuild(black_box(BOXES), |index| box_of(boxes, index))
    }));
    row!(work.sampled("tree refit", 1, boxes, |boxes| tree.refit(|index| box_of(boxes, index))));
    let boxes = boxes(&mut Random::new());
    tree.rebuild(BOXES, |index| boxes[index]).expect("the storage suffices");

    row!(work.writing("tree overlapping", bounds, 0, |bounds, seen| {
        tree.overlapping(bounds, |item| note(seen, item))
    }));
    row!(work.writing("tree along", swept_box, 0, |(ray, half), seen| {
        tree.along(ray, *half, |item| note_along(seen, item))
    }));
    row!(work.row(
        "tree pairs",
        1,
        1,
        |_| (),
        0,
        |(), seen| { tree.pairs(|a, b| note(seen, a * BOXES + b)) }
    ));
}
