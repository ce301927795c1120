//! The rows for trees, meshes and scenes.

use core::hint::black_box;
use core::ops::ControlFlow::Continue;

use crampon::Batch;
use crampon::math::{Aabb, Vector};
use crampon::ray::Outcome;
use crampon::scene::{Block, Mesh, MeshHit, MeshRef, Tree};
use crampon::shape::Triangle;

use super::random::Random;
use super::{Work, is_wanted};

/// The terrain has this many squares along each side.
const SIDE: usize = 16;
const TRIANGLES: usize = 2 * SIDE * SIDE;
const BOXES: usize = 64;

pub fn rows(work: &mut Work) {
    if const { is_wanted("mesh") } {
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
    row!(work.batch("mesh batch closest hit", ray, MeshHit::MISS, |rays, hits| {
        Batch::new().closest_hits(&mesh, rays, hits)
    }));
    row!(work.batch("mesh batch any hit", ray, Outcome::Miss, |rays, outcomes| {
        Batch::new().any_hits(&mesh, rays, outcomes)
    }));
}

fn bounds(random: &mut Random) -> Aabb {
    let (center, half): (Vector, _) = (random.vector(4.0), random.cuboid().half_extents);
    Aabb { min: center - half, max: center + half }
}

/// Folds the items that a search visits into one number, which depends on their order.
fn note(seen: &mut u32, item: usize) {
    *seen = seen.wrapping_mul(31).wrapping_add(item as u32);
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
        tree.overlapping::<()>(bounds, |item| Continue(note(seen, item)))
    }));
    let aimed = |random: &mut Random| (random.ray(4.0), random.cuboid().half_extents);
    row!(work.writing("tree along", aimed, 0, |(ray, half), seen| {
        tree.along::<()>(ray, *half, |item| {
            note(seen, item);
            Continue(black_box(f32::INFINITY))
        })
    }));
    row!(work.sampled(
        "tree pairs",
        1,
        |_| (),
        |()| {
            let mut seen = 0;
            tree.pairs::<()>(|a, b| Continue(note(&mut seen, a * BOXES + b)));
            seen
        }
    ));
}
