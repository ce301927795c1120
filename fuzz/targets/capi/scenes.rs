//! Shapes against a mesh, and scenes.

use std::ffi::c_void;
use std::ptr::{null, null_mut};

use crampon::Batch;
use crampon::convex::{self, Scratch};
use crampon::math::{Aabb, Pose};
use crampon::scene::{self, Block, Body, Slot};
use crampon::shape::Posed;
use crampon_c::answer::Manifold;
use crampon_c::hull::solid::hull;
use crampon_c::mesh::*;
use crampon_c::scene::*;
use crampon_c::shape;
use crampon_c::status::Status;
use crampon_fuzz::Input;
use crampon_fuzz::convex::families::Kernel;
use crampon_fuzz::convex::reference::widen;

use crate::caller::{Memory, call, note, noted, same_visits, zeroed, zeroes};
use crate::convex::scratch;
use crate::forms::{self, Answer, agree, done, yes};
use crate::rays::twins;

fn any_kernel(input: &mut Input) -> Kernel<3> {
    let mut body = input.body::<3>(1.0);
    body.position = input.wide::<3>(2.0);
    Kernel::new(input.finish::<3>(body))
}

/// The Rust form holds the C shape, whose answers are checked with the convex queries.
fn both(kernel: &Kernel<3>) -> (Posed<shape::Shape<3>>, shape::Posed<3>) {
    let posed = forms::posed(&kernel.posed(), hull);
    (Posed { pose: kernel.posed().pose, shape: posed.shape }, posed)
}

type Slots = [usize; 2];

unsafe extern "C" fn note_manifold(list: *mut c_void, manifold: *const Manifold<3>) {
    unsafe { note(list, (*manifold).rust()) };
}

unsafe extern "C" fn note_item(list: *mut c_void, item: Handle) -> bool {
    unsafe { note(list, item.index as usize) }
}

unsafe extern "C" fn note_pair(list: *mut c_void, a: Handle, b: Handle) {
    unsafe { note::<Slots>(list, [a.index as usize, b.index as usize]) };
}

unsafe extern "C" fn note_touch(
    list: *mut c_void,
    a: Handle,
    b: Handle,
    manifold: *const Manifold<3>,
) {
    unsafe {
        note::<(Slots, convex::Manifold)>(
            list,
            ([a.index as usize, b.index as usize], (*manifold).rust()),
        )
    };
}

unsafe extern "C" fn note_own_touch(list: *mut c_void, item: Handle, manifold: *const Manifold<3>) {
    unsafe { note_touch(list, item, item, manifold) }
}

pub unsafe fn mesh(input: &mut Input) {
    let (corners, kernel, motion) =
        (input.triangles(40, 1.0), any_kernel(input), input.motion::<3>(1.0, 4));
    let ((rust, mesh, _memory), (shape, c_shape)) =
        (unsafe { twins(input, &corners) }, both(&kernel));
    let pose = any_kernel(input).posed().pose;
    let (rust, c_pose, case) = (rust.at(pose), &forms::pose(pose), &kernel.body);
    let (mut bounds, mut impact) = (zeroed(), zeroed::<MeshImpact>());
    let status = call(input, |c| unsafe {
        crampon_mesh_bounds(c.one(&mesh), c.optional(c_pose), c.out(&mut bounds))
    });
    agree(
        "mesh bounds",
        done(status),
        Aabb::new(bounds.min, bounds.max),
        rust.bounds().map(Some),
        case,
    );
    let status = call(input, |c| unsafe {
        crampon_mesh_overlap(c.one(&mesh), c.optional(c_pose), c.one(&c_shape))
    });
    agree("mesh overlap", status, (), yes(rust.overlap(&shape)), case);
    let status = call(input, |c| unsafe {
        crampon_mesh_sweep(
            c.one(&mesh),
            c.optional(c_pose),
            c.one(&c_shape),
            c.optional(&forms::motion(motion)),
            None,
            null_mut(),
            c.out(&mut impact),
        )
    });
    agree(
        "mesh sweep",
        status,
        scene::MeshImpact { impact: impact.impact.rust(), triangle: impact.triangle },
        rust.sweep(&shape, motion),
        case,
    );
    same_visits(
        input,
        |c, list| unsafe {
            crampon_mesh_manifolds(
                c.one(&mesh),
                c.optional(c_pose),
                c.one(&c_shape),
                0.1,
                Some(note_manifold),
                list,
            )
        },
        |list| _ = rust.manifolds(&shape, 0.1, |found| list.push(found.clone())),
    );
}

pub unsafe fn scene(input: &mut Input) {
    let (corners, kernels) = (input.triangles(10, 1.0), [(); 6].map(|()| any_kernel(input)));
    let ((rust_mesh, mesh, _memory), capacity) =
        (unsafe { twins(input, &corners) }, input.below(12));
    let (mut slots, mut blocks) =
        (vec![Slot::EMPTY; capacity], vec![Block::ZERO; scene::Scene::blocks_needed(capacity)]);
    let mut rust = scene::Scene::new(&mut slots, &mut blocks).unwrap();
    let (mut memory, mut world) = (Memory::new(crampon_scene_bytes(capacity)), null_mut());
    let status = call(input, |c| unsafe {
        crampon_scene_init(c.out(&mut world), c.start(&mut memory), c.bytes(&memory), capacity)
    });
    assert_eq!(status, Status::Ok);

    // Handles stay in the list after their items have gone.
    let mut handles = vec![(scene::Handle::default(), zeroed::<Handle>())];
    input.list(30, |input| {
        let ((mut shape, mut posed), is_mesh) = (both(&kernels[input.below(6)]), input.one_in(8));
        shape.pose.position += input.vector(2.0).into();
        posed.pose = forms::pose(shape.pose);
        let (layers, mask) = (input.pick([1, 2, 3]), input.pick([3, 3, 1]));
        let item = scene::Item {
            body: if is_mesh { Body::Mesh(rust_mesh.at(shape.pose)) } else { Body::Shape(shape) },
            layers,
            mask,
        };
        let c_item =
            &Item { posed, mesh: if is_mesh { &raw const mesh } else { null() }, layers, mask };
        let ((handle, mut c_handle), margin) =
            (handles[input.below(handles.len())], input.number());
        let (status, outcome) = unsafe {
            match input.below(8) {
                0 => (
                    call(input, |c| crampon_scene_remove(c.object(world), c_handle)),
                    rust.remove(handle).map(drop),
                ),
                1 => (
                    call(input, |c| {
                        crampon_scene_replace(c.object(world), c_handle, c.one(c_item))
                    }),
                    rust.replace(handle, item).map(drop).map_err(Into::into),
                ),
                2 => (
                    call(input, |c| {
                        crampon_scene_set_poses(
                            c.object(world),
                            c.one(&c_handle),
                            c.one(&posed.pose),
                            1,
                        )
                    }),
                    rust.set_pose(handle, shape.pose),
                ),
                3 => (
                    call(input, |c| crampon_scene_set_margin(c.object(world), margin)),
                    rust.set_margin(margin),
                ),
                _ => (
                    call(input, |c| {
                        crampon_scene_insert(c.object(world), c.one(c_item), c.out(&mut c_handle))
                    }),
                    rust.insert(item)
                        .map(|handle| handles.push((handle, c_handle)))
                        .map_err(Into::into),
                ),
            }
        };
        assert_eq!(status, outcome.into());
    });
    for (handle, c_handle) in handles {
        let mut pose = zeroed();
        let status = call(input, |c| unsafe {
            crampon_scene_pose(c.object(world), c_handle, c.out(&mut pose))
        });
        let found = (status == Status::Ok).then(|| Pose::new(pose.position, pose.rotation.into()));
        assert_eq!(found, rust.get(handle).ok().map(scene::Item::pose));
    }

    let (mask, motion, (shape, c_shape)) =
        (input.pick([3, 1]), input.motion::<3>(1.0, 8), both(&kernels[0]));
    let rays = input.list(20, |input| input.ray_through::<3>(widen(shape.pose.position.0), 1.0));
    let (c_rays, mut hits) =
        (Vec::from_iter(rays.iter().map(forms::ray)), zeroes::<SceneHit>(rays.len()));
    call(input, |c| unsafe {
        crampon_scene_closest_hit_batch(
            c.object(world),
            c.many(&c_rays),
            rays.len(),
            mask,
            None,
            null_mut(),
            c.outs(&mut hits),
        )
    });
    for ((ray, c_ray), hit) in rays.iter().zip(&c_rays).zip(&mut hits) {
        let fields = |hit: &SceneHit| {
            (hit.handle.index as usize, hit.d, hit.normal, hit.triangle, hit.s, hit.t, hit.at_start)
        };
        let expected = rust.closest_hit(ray, mask).map(|hit| {
            hit.map(|hit| {
                (hit.handle.index(), hit.d, hit.normal.0, hit.triangle, hit.s, hit.t, hit.at_start)
            })
        });
        agree("scene hits", hit.status, fields(hit), expected, ray);
        let status = call(input, |c| unsafe {
            crampon_scene_closest_hit(
                c.object(world),
                c.one(c_ray),
                mask,
                None,
                null_mut(),
                c.out(hit),
            )
        });
        agree("scene hit", status, fields(hit), expected, ray);
        let status = call(input, |c| unsafe {
            crampon_scene_any_hit(c.object(world), c.one(c_ray), mask, None, null_mut())
        });
        agree("scene any", status, (), yes(rust.any_hit(ray, mask)), ray);
    }
    let mut impact = zeroed::<SceneImpact>();
    let status = call(input, |c| unsafe {
        crampon_scene_sweep(
            c.object(world),
            c.one(&c_shape),
            c.optional(&forms::motion(motion)),
            mask,
            None,
            null_mut(),
            c.out(&mut impact),
        )
    });
    let expected = rust
        .sweep(&shape, motion, mask)
        .map(|found| found.map(|found| (found.handle.index(), found.impact, found.triangle)));
    agree(
        "scene sweep",
        status,
        (impact.handle.index as usize, impact.impact.rust(), impact.triangle),
        expected,
        &motion,
    );

    let (slots, (_memory, scratch)) =
        (|a: scene::Handle, b: scene::Handle| [a.index(), b.index()], unsafe { scratch(input) });
    same_visits(
        input,
        |c, list| unsafe {
            crampon_scene_overlapping(c.object(world), c.one(&c_shape), mask, Some(note_item), list)
        },
        |list| _ = rust.overlapping(&shape, mask, |item| noted(list, item.index(), ())),
    );
    same_visits(
        input,
        |c, list| unsafe {
            crampon_scene_manifolds(
                c.object(world),
                c.one(&c_shape),
                0.1,
                mask,
                Some(note_own_touch),
                list,
            )
        },
        |list| {
            _ = rust.manifolds(&shape, 0.1, mask, |item, found| {
                list.push((slots(item, item), found.clone()))
            })
        },
    );
    same_visits(
        input,
        |c, list| unsafe { crampon_scene_nearby_pairs(c.object(world), Some(note_pair), list) },
        |list| rust.nearby_pairs(|a, b| list.push(slots(a, b))),
    );
    // One lane gives the same bits, and is far less to compile.
    let batch = Batch::<f32>::default();
    same_visits(
        input,
        |c, list| unsafe {
            crampon_scene_overlapping_pairs(c.object(world), Some(note_pair), list)
        },
        |list| _ = batch.overlapping_pairs(&rust, |a, b| list.push(slots(a, b))),
    );
    same_visits(
        input,
        |c, list| unsafe {
            crampon_scene_touching_pairs(c.object(world), c.object(scratch), Some(note_touch), list)
        },
        |list| {
            _ = batch.touching_pairs(&rust, &mut [<Scratch>::new()], |a, b, found| {
                list.push((slots(a, b), found.clone()))
            })
        },
    );
}
