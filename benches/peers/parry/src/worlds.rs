//! The routes for meshes, block grids and scenes.
//!
//! A mesh is built without `FIX_INTERNAL_EDGES`, and a scene's tree is refitted and never optimised. Both
//! spare parry work that crampon does.

use std::{cell::RefCell, hint::black_box, rc::Rc};

use parry3d::{
    bounding_volume::Aabb,
    math::{Pose, Vector},
    partitioning::{Bvh, BvhBuildStrategy, BvhNode, BvhWorkspace},
    query::{self, DefaultQueryDispatcher, PersistentQueryDispatcher, Ray, RayCast},
    shape::{Shape, TriMesh, Triangle, Voxels},
};

use super::{
    Solid,
    pairs::{Manifold, cast_options, verdict},
    pose, vector,
};
use crate::{
    Name, Route,
    workloads::{
        Body, NONE,
        worlds::{REACH, Sight, Stage, Task, World},
    },
};

/// The route at `index` among those that answer `task` for so many items.
pub fn route(task: Task, index: usize, world: World, items: usize) -> Option<Route> {
    let rays = || world.sights(items).into_iter().map(ray).collect();
    let visitors = || world.visitors(task, items).iter().map(Placed::new).collect();
    Some(match (world.stage, task, index) {
        (Stage::Scene, _, 0) => scene_route(task, world, rays, visitors),
        (Stage::Scene, ..) => return None,
        (Stage::Grid, _, 0) => {
            let blocks: Vec<_> = world.solid_blocks().into_iter().map(Into::into).collect();
            let voxels = Voxels::new(Vector::ONE, &blocks);
            each(c"parry", rays(), move |ray| closest(&voxels, ray, REACH))
        }
        (_, Task::Patch, 0) => {
            let (sights, patches) = world.sights_and_patches(items);
            let triangles = patches.iter().map(|corners| Triangle::from(corners.map(vector)));
            let pairs = sights.into_iter().map(ray).zip(triangles).collect();
            each(c"parry", pairs, |(ray, triangle)| {
                triangle.cast_local_ray(ray, f32::MAX, true).unwrap_or(NONE)
            })
        }
        (_, Task::Build, 0) => {
            let surface = world.surface();
            changing(c"parry", world, move |_| {
                let vertices = surface.vertices.iter().copied().map(vector).collect();
                black_box(TriMesh::new(vertices, surface.indices.clone()).unwrap());
            })
        }
        (_, Task::Move, 0) => {
            let mut mesh = TriMesh::clone(&mesh(world));
            let rippled: Vec<_> = world.surface().rippled().into_iter().map(vector).collect();
            changing(c"parry", world, move |_| {
                mesh.set_vertices(&rippled);
            })
        }
        (Stage::Grid, ..) | (_, Task::Patch | Task::Build | Task::Move, _) => return None,
        _ => mesh_route(task, index, mesh(world), rays, visitors)?,
    })
}

fn mesh_route(
    task: Task,
    index: usize,
    mesh: Rc<TriMesh>,
    rays: impl Fn() -> Vec<Ray>,
    visitors: impl Fn() -> Vec<Placed>,
) -> Option<Route> {
    let (mut manifolds, mut workspace, mut found) = (Vec::<Manifold>::new(), None, Vec::new());
    let (mut manifold, origin) = (Manifold::new(), Pose::IDENTITY);
    Some(match (task, index) {
        (Task::Closest, 0) => each(c"parry", rays(), move |ray| closest(&*mesh, ray, f32::MAX)),
        (Task::Any, 0) => {
            each(c"parry", rays(), move |ray| verdict(mesh.intersects_local_ray(ray, f32::MAX)))
        }
        (Task::Any, 1) => each(c"parry-bvh", rays(), move |ray| {
            verdict(
                along(mesh.bvh(), ray)
                    .any(|leaf| mesh.triangle(leaf).intersects_local_ray(ray, f32::MAX)),
            )
        }),
        (Task::AllHits, 0) => each(c"parry-bvh", rays(), move |ray| {
            let hit = |leaf| mesh.triangle(leaf).cast_local_ray_and_get_normal(ray, f32::MAX, true);
            found.clear();
            found.extend(along(mesh.bvh(), ray).filter_map(hit));
            found.sort_unstable_by(|a, b| a.time_of_impact.total_cmp(&b.time_of_impact));
            black_box(&found).len() as f32
        }),
        (Task::Overlap, 0) => {
            each(c"parry", visitors(), move |visitor| verdict(visitor.overlaps(&origin, &*mesh)))
        }
        (Task::Overlap, 1) => each(c"parry-bvh", visitors(), move |visitor| {
            verdict(
                mesh.bvh()
                    .intersect_aabb(&visitor.bounds())
                    .any(|leaf| visitor.overlaps(&origin, &mesh.triangle(leaf))),
            )
        }),
        (Task::Manifolds, 0) => {
            each(c"parry", visitors(), move |Placed { pose, solid, .. }| {
                DefaultQueryDispatcher
                    .contact_manifolds(
                        pose,
                        &*mesh,
                        solid.shape(),
                        0.0,
                        &mut manifolds,
                        &mut workspace,
                    )
                    .unwrap();
                verdict(manifolds.iter().any(touches))
            })
        }
        (Task::Manifolds, 1) => each(c"parry-bvh", visitors(), move |visitor| {
            let touches =
                |&leaf: &u32| visitor.touches(&origin, &mesh.triangle(leaf), &mut manifold);
            verdict(mesh.bvh().intersect_aabb(&visitor.bounds()).filter(touches).count() > 0)
        }),
        (Task::Sweep, 0) => each(c"parry", visitors(), move |visitor| {
            visitor.sweep(&origin, &*mesh, 1.0).unwrap_or(NONE)
        }),
        _ => return None,
    })
}

fn scene_route(
    task: Task,
    world: World,
    rays: impl Fn() -> Vec<Ray>,
    visitors: impl Fn() -> Vec<Placed>,
) -> Route {
    let frames = world.frames();
    let mut shapes: Vec<_> = frames[0].iter().map(Placed::new).collect();
    let build = |shapes: &[Placed]| {
        Bvh::from_iter(BvhBuildStrategy::Binned, shapes.iter().map(Placed::bounds).enumerate())
    };
    let (mut tree, mut manifold, name) = (build(&shapes), Manifold::new(), c"parry-bvh");
    match task {
        Task::Closest => each(name, rays(), move |ray| {
            let cast = |leaf, limit| shapes[leaf as usize].cast(ray, limit);
            tree.cast_ray(ray, f32::MAX, cast).map_or(NONE, |(_, d)| d)
        }),
        Task::Any => each(name, rays(), move |ray| {
            verdict(
                along(&tree, ray).any(|leaf| shapes[leaf as usize].cast(ray, f32::MAX).is_some()),
            )
        }),
        Task::Overlap | Task::Manifolds => each(name, visitors(), move |visitor| {
            let meets = |&leaf: &u32| {
                visitor.meets(&shapes[leaf as usize], task == Task::Manifolds, &mut manifold)
            };
            tree.intersect_aabb(&visitor.bounds()).filter(meets).count() as f32
        }),
        Task::Sweep => each(name, visitors(), move |visitor| {
            let bounds = visitor.bounds();
            let (path, half) = (Ray::new(bounds.center(), visitor.motion), bounds.half_extents());
            let reach = |node: &BvhNode, limit| {
                Aabb::new(node.mins() - half, node.maxs() + half)
                    .cast_local_ray(&path, limit, true)
                    .unwrap_or(f32::MAX)
            };
            let sweep = |leaf, limit| {
                let Placed { pose, solid, .. } = &shapes[leaf as usize];
                visitor.sweep(pose, solid.shape(), limit)
            };
            tree.find_best(1.0, reach, sweep).map_or(NONE, |(_, time)| time)
        }),
        Task::Build => changing(name, world, move |_| {
            black_box(build(&shapes));
        }),
        _ => {
            let poses: Vec<Vec<_>> =
                frames.iter().map(|frame| frame.iter().map(pose).collect()).collect();
            let (mut workspace, mut step) = (BvhWorkspace::default(), 0);
            changing(name, world, move |partners| {
                step += 1;
                for ((shape, &pose), leaf) in
                    shapes.iter_mut().zip(&poses[step % poses.len()]).zip(0..)
                {
                    shape.pose = pose;
                    tree.insert_or_update_partially(shape.bounds(), leaf, 0.0);
                }
                tree.refit(&mut workspace);
                if task != Task::Move {
                    tree.traverse_bvtt_single_tree::<false>(&mut workspace, &mut |a, b| {
                        let [a, b] = [a.min(b), a.max(b)].map(|leaf| leaf as usize);
                        if task == Task::NearbyPairs
                            || shapes[b].meets(
                                &shapes[a],
                                task == Task::TouchingPairs,
                                &mut manifold,
                            )
                        {
                            partners[a] += 1.0;
                        }
                    });
                }
            })
        }
    }
}

struct Placed {
    pose: Pose,
    solid: Solid,
    motion: Vector,
}

impl Placed {
    fn new(body: &Body) -> Self {
        Self { pose: pose(body), solid: Solid::new(body), motion: vector(body.motion) }
    }

    fn bounds(&self) -> Aabb {
        with_shape!(&self.solid, shape => shape.compute_aabb(&self.pose))
    }

    fn cast(&self, ray: &Ray, limit: f32) -> Option<f32> {
        let hit = with_shape!(&self.solid, shape => shape.cast_ray_and_get_normal(&self.pose, ray, limit, true));
        black_box(hit).map(|hit| hit.time_of_impact)
    }

    fn overlaps(&self, pose: &Pose, other: &dyn Shape) -> bool {
        query::intersection_test(pose, other, &self.pose, self.solid.shape()).unwrap().intersecting
    }

    fn touches(&self, pose: &Pose, other: &dyn Shape, manifold: &mut Manifold) -> bool {
        manifold.clear();
        manifold.local_n1 = Vector::ZERO;
        DefaultQueryDispatcher
            .contact_manifold_convex_convex(
                &pose.inv_mul(&self.pose),
                other,
                self.solid.shape(),
                None,
                None,
                0.0,
                manifold,
            )
            .unwrap();
        touches(black_box(manifold))
    }

    fn meets(&self, other: &Self, by_manifold: bool, manifold: &mut Manifold) -> bool {
        let (pose, other) = (&other.pose, other.solid.shape());
        if by_manifold { self.touches(pose, other, manifold) } else { self.overlaps(pose, other) }
    }

    fn sweep(&self, pose: &Pose, other: &dyn Shape, limit: f32) -> Option<f32> {
        let options = query::ShapeCastOptions { max_time_of_impact: limit, ..cast_options(0.0) };
        let hit = query::cast_shapes(
            pose,
            Vector::ZERO,
            other,
            &self.pose,
            self.motion,
            self.solid.shape(),
            options,
        );
        black_box(hit.unwrap()).map(|hit| hit.time_of_impact)
    }
}

fn touches(manifold: &Manifold) -> bool {
    manifold.points.iter().any(|point| point.dist <= 0.0)
}

fn ray([origin, direction]: Sight) -> Ray {
    Ray::new(origin.into(), direction.into())
}

fn closest(target: &impl RayCast, ray: &Ray, limit: f32) -> f32 {
    black_box(target.cast_local_ray_and_get_normal(ray, limit, true))
        .map_or(NONE, |hit| hit.time_of_impact)
}

fn along<'a>(tree: &'a Bvh, ray: &'a Ray) -> impl Iterator<Item = u32> + 'a {
    let inverse = ray.dir.recip();
    // In place of `BvhNode::cast_ray`, which divides at each node.
    tree.leaves(move |node| {
        let [low, high] = [node.mins(), node.maxs()].map(|side| (side - ray.origin) * inverse);
        low.min(high).max_element().max(0.0) <= low.max(high).min_element()
    })
}

/// The last mesh is kept, since a large one takes longer to build than to time.
fn mesh(world: World) -> Rc<TriMesh> {
    thread_local!(static LAST: RefCell<Option<(World, Rc<TriMesh>)>> = const { RefCell::new(None) });
    LAST.with_borrow_mut(|last| {
        last.take_if(|(built, _)| *built != world);
        let build = || {
            let surface = world.surface();
            let vertices = surface.vertices.into_iter().map(vector).collect();
            (world, Rc::new(TriMesh::new(vertices, surface.indices).unwrap()))
        };
        last.get_or_insert_with(build).1.clone()
    })
}

fn each<T: 'static>(
    name: Name,
    items: Vec<T>,
    mut answer: impl FnMut(&T) -> f32 + 'static,
) -> Route {
    Route::new(name, move |answers| {
        for (item, slot) in items.iter().zip(answers) {
            *slot = answer(item);
        }
    })
}

/// Changes to a whole world, each of which writes a number for each of its triangles or shapes.
fn changing(name: Name, world: World, mut change: impl FnMut(&mut [f32]) + 'static) -> Route {
    Route::new(name, move |numbers| {
        numbers.fill(0.0);
        numbers.chunks_mut(world.count).for_each(&mut change);
    })
}
