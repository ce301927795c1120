//! Criterion benchmarks of shapes against meshes, and of scenes.

use std::hint::black_box;
use std::ops::ControlFlow::Continue;
use std::time::Duration;

use crampon::Batch;
use crampon::convex::{Motion, Scratch};
use crampon::math::{Pose, Rotation, Vector};
use crampon::ray::Ray;
use crampon::scene::{ALL_LAYERS, Block, Item, Mesh, Scene, Slot};
use crampon::shape::{Capsule, Cuboid, Cylinder, Posed, Shape, Sphere, Support, Triangle};
use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, Throughput, criterion_group, criterion_main};
use fastrand::Rng;

const QUERIES: usize = 1024;

fn in_cube(rng: &mut Rng, half: f32) -> Vector {
    Vector::from_fn(|_| half * (2.0 * rng.f32() - 1.0))
}

/// Shapes about one unit across, of four kinds, anywhere in a cube.
fn scatter(rng: &mut Rng, count: usize, half: f32) -> Vec<Posed<Shape<'static>>> {
    let place = |_| {
        let [x, y, z] = (in_cube(rng, 0.15) + Vector([0.4; 3])).0;
        let kinds: [Shape; 4] = [
            Cuboid::new([x, y, z]).into(),
            Sphere { radius: x }.into(),
            Capsule { radius: 0.7 * x, half_height: y }.into(),
            Cylinder { radius: x, half_height: y }.into(),
        ];
        kinds[rng.usize(..4)]
            .at(Pose::new(in_cube(rng, half), Rotation::from_scaled_axis(in_cube(rng, 3.0))))
    };
    (0..count).map(place).collect()
}

fn time_each<T, U>(
    group: &mut BenchmarkGroup<WallTime>,
    name: &str,
    inputs: &[T],
    query: impl Fn(&T) -> U,
) {
    group.throughput(Throughput::Elements(inputs.len() as u64));
    group.bench_function(name, |bencher| {
        bencher.iter(|| inputs.iter().for_each(|one| drop(black_box(query(one)))))
    });
}

/// Shapes that rest on hills, whose cells are larger than the shapes or a quarter of their size.
fn meshes(criterion: &mut Criterion) {
    for (name, cell) in [("coarse", 2.0), ("fine", 0.25)] {
        let corner = |i: u8, j: u8| {
            let [x, z] = [i, j].map(|step| cell * (f32::from(step) - 64.0));
            [x, 0.3 * (0.5 * x).sin() * (0.4 * z).cos(), z]
        };
        let cells = (0..128).flat_map(|i| (0..128).map(move |j| (i, j)));
        let halves = |(i, j)| {
            [(i + 1, j), (i, j + 1)]
                .map(|(k, l)| Triangle::new(corner(i, j), corner(k, l), corner(i + 1, j + 1)))
        };
        let triangles: Vec<_> = cells.flat_map(halves).collect();
        let mesh = Mesh::build(vec![Block::ZERO; Mesh::blocks_needed(triangles.len())], &triangles)
            .unwrap();
        let (mesh, fall) = (mesh.at([0.0; 3]), Vector([0.0, -4.0, 0.0]));
        let mut above = scatter(&mut Rng::with_seed(1), QUERIES, 14.0);
        above.iter_mut().for_each(|shape| shape.pose.position[1] = 2.0);
        let mut resting = above.clone();
        for shape in &mut resting {
            shape.pose.position +=
                fall * (mesh.sweep(shape, fall).unwrap().unwrap().impact.time + 5e-4);
        }

        let group = &mut criterion.benchmark_group(format!("mesh-{name}"));
        time_each(group, "overlap", &resting, |shape| mesh.overlap(shape));
        time_each(group, "manifolds", &resting, |shape| {
            mesh.manifolds(shape, 0.02, |found| _ = black_box(found))
        });
        time_each(group, "fall", &above, |shape| mesh.sweep(shape, fall));
        time_each(group, "tumble", &above, |shape| {
            mesh.sweep(shape, Motion::new(fall, [1.0, 0.0, 0.5]))
        });
        time_each(group, "slide", &resting, |shape| {
            mesh.sweep_where(shape, [0.1, 0.0, 0.0], |found| found.impact.contact.normal[0] < -0.5)
        });
    }
}

/// Shapes so close that there is about one nearby pair for each.
fn scenes(criterion: &mut Criterion) {
    for count in [100, 10_000] {
        let (rng, half) = (&mut Rng::with_seed(2), 0.85 * (count as f32).cbrt());
        let (mut slots, mut blocks) =
            (vec![Slot::EMPTY; count], vec![Block::ZERO; Scene::blocks_needed(count)]);
        let mut scene: Scene = Scene::new(&mut slots, &mut blocks).unwrap();
        let insert =
            |shape: Posed<Shape<'static>>| (scene.insert(Item::shape(shape)).unwrap(), shape.pose);
        let homes: Vec<_> = scatter(rng, count, half).into_iter().map(insert).collect();
        let away = |&(handle, pose): &(_, Pose)| (handle, pose * Pose::from(in_cube(rng, 0.05)));
        let frames = [homes.iter().map(away).collect(), homes];
        let mut frames = frames.iter().cycle().map(|frame: &Vec<_>| frame.iter().copied());

        let group = &mut criterion.benchmark_group(format!("scene-{count}"));
        group.throughput(Throughput::Elements(count as u64));
        group.bench_function("move-each", |bencher| {
            bencher.iter(|| {
                frames.next().unwrap().try_for_each(|(handle, pose)| scene.set_pose(handle, pose))
            });
        });
        group.bench_function("move-all", |bencher| {
            bencher.iter(|| scene.set_poses(frames.next().unwrap()))
        });
        scene.set_poses(frames.next().unwrap()).unwrap();
        let (batch, mut scratch) = (Batch::new(), vec![<Scratch>::new(); 8]);
        group.bench_function("nearby-pairs", |bencher| {
            bencher.iter(|| scene.nearby_pairs(|a, b| _ = black_box((a, b))))
        });
        group.bench_function("overlapping-pairs", |bencher| {
            bencher.iter(|| batch.overlapping_pairs(&scene, |a, b| _ = black_box((a, b))));
        });
        group.bench_function("touching-pairs", |bencher| {
            bencher.iter(|| {
                batch.touching_pairs(&scene, &mut scratch, |_, _, found| _ = black_box(found))
            });
        });

        let visitors = scatter(rng, QUERIES, half);
        time_each(group, "overlapping", &visitors, |shape| {
            scene.overlapping::<()>(shape, ALL_LAYERS, |_| Continue(()))
        });
        time_each(group, "sweep", &visitors, |shape| {
            scene.sweep(shape, [2.0, 1.0, 0.0], ALL_LAYERS)
        });
        let scattered: Vec<_> =
            (0..QUERIES).map(|_| Ray::new(in_cube(rng, half), in_cube(rng, 1.0))).collect();
        let fan = |step: usize| {
            Ray::new([0.0, 0.0, -half - 3.0], [(0.002 * step as f32).sin() - 0.5, 0.1, 1.0])
        };
        for (name, rays) in [("scattered", scattered), ("fan", (0..QUERIES).map(fan).collect())] {
            time_each(group, &format!("rays-{name}"), &rays, |ray| {
                scene.closest_hit(ray, ALL_LAYERS)
            });
            let mut answers = vec![Ok(None); QUERIES];
            group.bench_function(format!("rays-{name}-batch"), |bencher| {
                bencher.iter(|| {
                    batch.scene_hits(&scene, &rays, ALL_LAYERS, black_box(&mut answers[..]))
                });
            });
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().measurement_time(Duration::from_secs(2));
    targets = meshes, scenes
}
criterion_main!(benches);
