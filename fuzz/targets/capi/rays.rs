//! Rays against patches, sets and meshes, and the tree.

use std::ffi::c_void;
use std::ptr::{null, null_mut};

use crampon::QueryError;
use crampon::math::{Aabb, Vector};
use crampon::ray::{Parallelogram, Plane, Ray};
use crampon::scene::{self, Block};
use crampon::shape::Triangle;
use crampon_c::grid::*;
use crampon_c::mesh::*;
use crampon_c::ray::*;
use crampon_c::status::Status;
use crampon_c::tree::*;
use crampon_fuzz::patches::is_valid;
use crampon_fuzz::scene::levels::build;
use crampon_fuzz::{Input, assert_same};

use crate::caller::{Memory, call, note, noted, same_visits, zeroed, zeroes};
use crate::forms::{self, Answer, agree, yes};

fn any_hits(answers: &[AnyHit]) -> impl Iterator<Item = Result<bool, QueryError>> {
    // SAFETY: each is one byte.
    let bytes = answers.iter().map(|answer| unsafe { *std::ptr::from_ref(answer).cast::<u8>() });
    bytes.map(|byte| if byte == BAD_RAY { Err(QueryError::BadPlacement) } else { Ok(byte == 1) })
}

pub unsafe fn patches(input: &mut Input) {
    let (kind, mut patches) = (input.below(3) as u32, input.triangles(40, 1.0));
    let rays = input.rays_at(40, &patches, 1.0);
    patches.iter_mut().take(2).for_each(|patch| *patch = input.spoil_corners(*patch));
    let c_rays: Vec<_> = rays.iter().map(forms::ray).collect();
    let single = |ray: &Ray, &[origin, u, v]: &[Vector; 3]| match kind {
        0 => ray.hit(&Plane { origin, u, v }),
        1 => ray.hit(&Parallelogram { origin, u, v }),
        _ => ray.hit(&Triangle { vertices: [origin, u, v] }),
    };
    let count = rays.len().min(patches.len());
    let [ray_count, patch_count] =
        input.pick([[count, count], [count.min(1), count], [count, count.min(1)]]);
    let mut hits: Vec<Hit> = zeroes(count);
    let status = call(input, |c| unsafe {
        crampon_patch_hit_batch(
            kind,
            c.many(&patches[..patch_count]),
            patch_count,
            c.many(&c_rays[..ray_count]),
            ray_count,
            c.outs(&mut hits),
        )
    });
    assert_eq!(status, Status::Ok);
    for (index, hit) in hits.iter_mut().enumerate() {
        let (at, patch) = (index % ray_count, &patches[index % patch_count]);
        assert_same("patch hits", &hit.rust().get(), &single(&rays[at], patch), &(rays[at], patch));
        let status = call(input, |c| unsafe {
            crampon_patch_hit(kind, c.one(patch), c.one(&c_rays[at]), c.out(hit))
        });
        agree("patch hit", status, hit.rust(), single(&rays[at], patch), &(rays[at], patch));
    }

    let (mut memory, mut set) = (Memory::new(crampon_set_bytes()), null());
    let status = call(input, |c| unsafe {
        crampon_set_build(
            c.out(&mut set),
            c.start(&mut memory),
            c.bytes(&memory),
            kind,
            c.many(&patches),
            patches.len(),
        )
    });
    if !patches.as_flattened().iter().all(|point| point.is_finite()) {
        return assert_eq!((status, set), (Status::NotFinite, null()));
    }
    let (mut hits, mut anys): (Vec<SetHit>, Vec<AnyHit>) = (zeroes(rays.len()), zeroes(rays.len()));
    call(input, |c| unsafe {
        crampon_set_closest_hit_batch(c.object(set), c.many(&c_rays), rays.len(), c.outs(&mut hits))
    });
    call(input, |c| unsafe {
        crampon_set_any_hit_batch(c.object(set), c.many(&c_rays), rays.len(), c.outs(&mut anys))
    });
    for (((ray, c_ray), hit), any) in rays.iter().zip(&c_rays).zip(&mut hits).zip(any_hits(&anys)) {
        let each = (0..)
            .zip(&patches)
            .filter_map(|(index, patch)| Some((single(ray, patch).ok()??, index)));
        let closest = each.reduce(|best, next| if next.0.d < best.0.d { next } else { best });
        let closest = if is_valid(ray) { Ok(closest) } else { Err(QueryError::BadPlacement) };
        let found = hit.hit.rust().get().map(|found| found.map(|found| (found, hit.patch)));
        assert_same("set hits", &(found, any), &(closest, closest.map(|hit| hit.is_some())), ray);
        let status = call(input, |c| unsafe {
            crampon_set_closest_hit(c.object(set), c.one(c_ray), c.out(hit))
        });
        agree("set hit", status, (hit.hit.rust(), hit.patch), closest, ray);
        agree(
            "set any",
            call(input, |c| unsafe { crampon_set_any_hit(c.object(set), c.one(c_ray)) }),
            (),
            yes(any),
            ray,
        );
    }
}

/// A mesh in both languages. The C one is built, and sometimes refitted or read back from its bytes.
pub unsafe fn twins(
    input: &mut Input,
    corners: &[[Vector; 3]],
) -> (scene::Mesh<Vec<Block>>, Mesh, Memory) {
    let (count, mut mesh) = (corners.len(), zeroed::<Mesh>());
    let (mut memory, indices) =
        (Memory::new(crampon_mesh_bytes(count)), Vec::from_iter(0..3 * count as u32));
    let indices = input.pick([null(), indices.as_ptr()]);
    let source = &MeshSource {
        vertices: corners.as_ptr().cast(),
        vertex_count: 3 * count,
        indices,
        triangle_count: count,
    };
    let mut statuses = vec![call(input, |c| unsafe {
        crampon_mesh_build(c.out(&mut mesh), c.start(&mut memory), c.bytes(&memory), c.one(source))
    })];
    if input.one_in(2) {
        let mut length = 0;
        statuses
            .push(call(input, |c| unsafe { crampon_mesh_refit(c.out(&mut mesh), c.one(source)) }));
        statuses.push(call(input, |c| unsafe {
            crampon_mesh_to_bytes(c.out(&mut mesh), c.out(&mut length))
        }));
        statuses.push(call(input, |c| unsafe {
            crampon_mesh_from_bytes(c.out(&mut mesh), c.start(&mut memory), length)
        }));
        assert_eq!(unsafe { crampon_mesh_refit(&mut mesh, source) }, Status::ReadOnly);
    }
    assert!(statuses.iter().all(|&status| status == Status::Ok), "{statuses:?}");
    (build(&Vec::from_iter(corners.iter().map(|&vertices| Triangle { vertices }))), mesh, memory)
}

unsafe extern "C" fn is_odd(_: *mut c_void, ray: usize, hit: *const MeshHit) -> bool {
    (ray + unsafe { (*hit).triangle } as usize) % 2 == 1
}

unsafe extern "C" fn note_along(list: *mut c_void, item: u32, max: *mut f32) -> bool {
    unsafe {
        *max = item as f32;
        note(list, item)
    }
}

pub unsafe fn mesh(input: &mut Input) {
    let corners = input.triangles(100, 1.0);
    let ((rust, mesh, _memory), rays) =
        (unsafe { twins(input, &corners) }, input.rays_at(40, &corners, 1.0));
    let (c_rays, filter): (Vec<_>, MeshHitFilter) =
        (rays.iter().map(forms::ray).collect(), input.pick([None, Some(is_odd as _)]));
    let accept = |ray: usize| {
        move |hit: &scene::MeshHit| filter.is_none() || (ray + hit.triangle as usize) % 2 == 1
    };
    let (mut hits, mut anys): (Vec<MeshHit>, Vec<AnyHit>) =
        (zeroes(rays.len()), zeroes(rays.len()));
    call(input, |c| unsafe {
        crampon_mesh_closest_hit_batch(
            c.one(&mesh),
            c.many(&c_rays),
            rays.len(),
            filter,
            null_mut(),
            c.outs(&mut hits),
        )
    });
    call(input, |c| unsafe {
        crampon_mesh_any_hit_batch(
            c.one(&mesh),
            c.many(&c_rays),
            rays.len(),
            filter,
            null_mut(),
            c.outs(&mut anys),
        )
    });
    for (index, (ray, any)) in rays.iter().zip(any_hits(&anys)).enumerate() {
        let (c_ray, hit) = (&c_rays[index], &mut hits[index]);
        let expected =
            (rust.closest_hit_where(ray, accept(index)), rust.any_hit_where(ray, accept(index)));
        assert_same("mesh hits", &(hit.rust().get(), any), &expected, ray);
        let status = call(input, |c| unsafe {
            crampon_mesh_closest_hit(c.one(&mesh), c.one(c_ray), filter, null_mut(), c.out(hit))
        });
        agree("mesh hit", status, hit.rust(), rust.closest_hit_where(ray, accept(0)), ray);
        let status = call(input, |c| unsafe {
            crampon_mesh_any_hit(c.one(&mesh), c.one(c_ray), filter, null_mut())
        });
        agree("mesh any", status, (), yes(rust.any_hit_where(ray, accept(0))), ray);
        let (mut all, mut count, mut expected) =
            (zeroes::<MeshHit>(3), 0, [scene::MeshHit::MISS; 3]);
        let status = call(input, |c| unsafe {
            crampon_mesh_all_hits(
                c.one(&mesh),
                c.one(c_ray),
                filter,
                null_mut(),
                c.outs(&mut all),
                3,
                c.out(&mut count),
            )
        });
        let listed = rust
            .all_hits_where(ray, &mut expected, accept(0))
            .map(|count| (count > 0).then(|| (count, expected[..count.min(3)].to_vec())));
        agree(
            "all hits",
            status,
            (count, all.iter().take(count).map(Answer::rust).collect()),
            listed,
            ray,
        );
    }
    let (bounds, half) = (
        Aabb::new(input.vector(4.0), input.vector(8.0)),
        Vector(input.vector::<3>(1.0).map(f32::abs)),
    );
    same_visits(
        input,
        |c, list| unsafe {
            crampon_mesh_overlapping(
                c.one(&mesh),
                c.one(&forms::aabb(&bounds)),
                Some(note::<u32>),
                list,
            )
        },
        |list| _ = rust.overlapping(&bounds, |item, _| noted(list, item as u32, ())),
    );
    let Some(ray) = rays.first() else { return };
    same_visits(
        input,
        |c, list| unsafe {
            crampon_mesh_along(
                c.one(&mesh),
                c.one(&c_rays[0]),
                c.optional(half.0.as_ptr()),
                Some(note_along),
                list,
            )
        },
        |list| _ = rust.along(ray, half, |item, _| noted(list, item as u32, item as f32)),
    );
}

unsafe extern "C" fn note_pair(list: *mut c_void, a: u32, b: u32) -> bool {
    unsafe { note(list, [a, b]) }
}

pub unsafe fn tree(input: &mut Input) {
    let corners = input.triangles(100, 1.0);
    let mut boxes: Vec<Aabb> = corners.iter().map(|&corners| Aabb::around(corners)).collect();
    let (count, mut tree) = (boxes.len(), zeroed::<Tree>());
    let (mut memory, mut rust) = (
        Memory::new(crampon_tree_bytes(count)),
        scene::Tree::new(vec![Block::ZERO; scene::Tree::blocks_needed(count)]),
    );
    let c_boxes = Vec::from_iter(boxes.iter().map(forms::aabb));
    let status = call(input, |c| unsafe {
        crampon_tree_build(
            c.out(&mut tree),
            c.start(&mut memory),
            c.bytes(&memory),
            c.many(&c_boxes),
            count,
        )
    });
    assert_eq!((status, rust.rebuild(count, |at| boxes[at])), (Status::Ok, Ok(())));
    boxes
        .iter_mut()
        .take(3)
        .for_each(|bounds| bounds.max = input.spoil_all((bounds.max + Vector::axis(0)).0).into());
    let c_boxes = Vec::from_iter(boxes.iter().map(forms::aabb));
    let status =
        call(input, |c| unsafe { crampon_tree_refit(c.out(&mut tree), c.many(&c_boxes), count) });
    assert_eq!(status, rust.refit(|at| boxes[at]).map_or(Status::NotFinite, |()| Status::Ok));

    same_visits(
        input,
        |c, list| unsafe { crampon_tree_pairs(c.one(&tree), Some(note_pair), list) },
        |list| _ = rust.pairs(|a, b| noted(list, [a as u32, b as u32], ())),
    );
    for (ray, bounds) in input.rays_at(3, &corners, 1.0).iter().zip(&boxes) {
        same_visits(
            input,
            |c, list| unsafe {
                crampon_tree_overlapping(
                    c.one(&tree),
                    c.one(&forms::aabb(bounds)),
                    Some(note::<u32>),
                    list,
                )
            },
            |list| _ = rust.overlapping(bounds, |item| noted(list, item as u32, ())),
        );
        same_visits(
            input,
            |c, list| unsafe {
                crampon_tree_along(
                    c.one(&tree),
                    c.one(&forms::ray(ray)),
                    null(),
                    Some(note_along),
                    list,
                )
            },
            |list| _ = rust.along(ray, Vector::ZERO, |item| noted(list, item as u32, item as f32)),
        );
    }
}

/// Where a block is entered, with the number of its face.
type Entry = (crampon::ray::Hit, [i32; 3], u8);

fn entry(BlockHit { hit, block, face }: BlockHit) -> Entry {
    (hit.rust(), block, face as u8)
}

unsafe extern "C" fn note_block(list: *mut c_void, hit: *const BlockHit) -> bool {
    unsafe { note(list, entry(hit.read())) }
}

unsafe extern "C" fn is_low(_: *mut c_void, block: *const i32) -> bool {
    unsafe { *block.add(1) < 0 }
}

pub unsafe fn grid(input: &mut Input) {
    let (ray, base) = (input.ray_through::<3>([0.0; 3], 4.0), [input.bits() as i32, 1, -5]);
    let (c_ray, limit, mut hit) = (&forms::ray(&ray), input.below(20), zeroed());
    let own = |found: crampon::ray::BlockHit| (found.hit, found.block, found.face as u8);
    let status = call(input, |c| unsafe {
        crampon_first_block(
            c.one(c_ray),
            c.one(&base),
            limit,
            Some(is_low),
            null_mut(),
            c.out(&mut hit),
        )
    });
    let expected = ray.first_block(base, limit, |[_, y, _]| y < 0).map(|found| found.map(own));
    agree("first block", status, entry(hit), expected, &ray);
    same_visits(
        input,
        |c, list| unsafe {
            crampon_walk_blocks(c.one(c_ray), c.one(&base), limit, Some(note_block), list)
        },
        |list| list.extend(ray.blocks(base).into_iter().flatten().take(limit).map(own)),
    );
}
