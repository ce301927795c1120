//! The rows for rays against patches and blocks.

use core::hint::black_box;

use crampon::ray::{Hit, Outcome, Parallelogram, PatchSet, Plane, SetHit, groups_needed};
use crampon::{Batch, QueryError};

use super::random::Random;
use super::{BATCH, Work};

const SET: usize = 40;

pub fn rows(work: &mut Work) {
    let ray = |random: &mut Random| random.ray::<3>(1.5);
    let aimed = |random: &mut Random| (ray(random), random.triangle::<3>());
    let sided = |random: &mut Random| {
        let (ray, triangle) = aimed(random);
        let [origin, u, v] = triangle.vertices;
        (ray, Plane { origin, u, v }, Parallelogram { origin, u, v })
    };
    row!(work.single("ray triangle", aimed, |(ray, triangle)| ray.hit(triangle)));
    row!(work.single("ray parallelogram", sided, |(ray, _, patch)| ray.hit(patch)));
    row!(work.single("ray plane", sided, |(ray, plane, _)| ray.hit(plane)));

    let sight = |random: &mut Random| (random.ray::<3>(8.0), [random.below(1 << 24) as i32; 3]);
    row!(work.single("ray first block", sight, |(ray, base)| {
        ray.first_block(*base, black_box(64), |[x, y, z]| (x ^ y ^ z) & 15 == 0)
    }));
    row!(work.single("ray blocks", sight, |(ray, base)| Ok::<_, QueryError>(
        ray.blocks(*base)?.nth(black_box(8))
    )));

    let (batch, mut random) = (Batch::new(), Random::new());
    let (first, plane, _) = sided(&mut random);
    let triangles = [(); SET].map(|()| random.triangle());
    let some = &black_box([(); BATCH].map(|()| random.triangle()));
    let parallelogram = |random: &mut Random| sided(random).2;
    row!(work.batch("batch rays on patch", ray, Hit::MISS, |rays, hits| {
        batch.rays_on_patch(rays, &plane, hits)
    }));
    row!(work.batch("batch ray on patches", parallelogram, Hit::MISS, |patches, hits| {
        batch.ray_on_patches(&first, patches, hits)
    }));
    row!(work.batch("batch rays on patches", ray, Hit::MISS, |rays, hits| {
        batch.rays_on_patches(rays, some, hits)
    }));

    let mut set = PatchSet::<_, { groups_needed(SET) }>::from_slice(&triangles).expect("they fit");
    row!(work.single("set closest hit", ray, |ray| set.closest_hit(ray)));
    row!(work.single("set any hit", ray, |ray| set.any_hit(ray)));
    row!(work.batch("batch set closest hit", ray, SetHit::MISS, |rays, hits| {
        batch.closest_in_set(&set, rays, hits)
    }));
    row!(work.batch("batch set any hit", ray, Outcome::Miss, |rays, outcomes| {
        batch.any_in_set(&set, rays, outcomes)
    }));
    row!(work.single("set push", Random::triangle, |triangle| set.push(triangle)));
}
