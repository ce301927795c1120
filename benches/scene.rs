//! Criterion benchmarks of `crampon::scene`.

#[path = "peers/src/rays/workloads.rs"]
mod workloads;

use std::hint::black_box;
use std::ops::ControlFlow::Continue;

use crampon::Batch;
use crampon::math::Aabb;
use crampon::ray::Outcome;
use crampon::scene::{Block, Mesh, MeshHit, Tree};
use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, Throughput, criterion_group, criterion_main};

fn time<T>(
    group: &mut BenchmarkGroup<WallTime>,
    name: &str,
    items: usize,
    mut run: impl FnMut() -> T,
) {
    group.throughput(Throughput::Elements(items as u64));
    group.bench_function(name, |bencher| bencher.iter(&mut run));
}

fn meshes(criterion: &mut Criterion) {
    for (name, triangles) in [("ring", workloads::ring(180)), ("town", workloads::town())] {
        let (group, batch) = (&mut criterion.benchmark_group(name), Batch::new());
        let mut mesh =
            Mesh::build(vec![Block::ZERO; Mesh::blocks_needed(triangles.len())], &triangles)
                .unwrap();
        time(group, "build", triangles.len(), || mesh.rebuild(&triangles).unwrap());
        time(group, "refit", triangles.len(), || mesh.refit(&triangles).unwrap());

        let (rays, camera) =
            (workloads::random_rays(mesh.bounds(), 10_000), workloads::camera_rays(mesh.bounds()));
        let (mut hits, mut outcomes) =
            (vec![MeshHit::MISS; camera.len()], vec![Outcome::Miss; rays.len()]);
        time(group, "camera", camera.len(), || {
            batch.closest_hits(&mesh, &camera, &mut hits).unwrap()
        });
        time(group, "any", rays.len(), || batch.any_hits(&mesh, &rays, &mut outcomes).unwrap());
        for length in [7, 16, 100, rays.len()] {
            time(group, &format!("closest, {length} at a time"), rays.len(), || {
                for (rays, hits) in rays.chunks(length).zip(hits[..rays.len()].chunks_mut(length)) {
                    batch.closest_hits(&mesh, rays, hits).unwrap();
                }
            });
        }
        time(group, "closest, single", rays.len(), || {
            rays.iter().filter_map(|ray| black_box(mesh.closest_hit(ray)).unwrap()).count()
        });
        time(group, "all", rays.len(), || {
            rays.iter().map(|ray| mesh.all_hits(ray, &mut hits[..16]).unwrap()).sum::<usize>()
        });
    }
}

fn trees(criterion: &mut Criterion) {
    for count in [100, 10_000] {
        let group = &mut criterion.benchmark_group(format!("{count} boxes"));
        let boxes: Vec<_> = workloads::loose(count)
            .iter()
            .map(|triangle| Aabb::around(triangle.vertices))
            .collect();
        let mut tree = Tree::new(vec![Block::ZERO; Tree::blocks_needed(count)]);
        tree.rebuild(count, |index| boxes[index]).unwrap();
        time(group, "build", count, || tree.rebuild(count, |index| boxes[index]).unwrap());
        time(group, "refit", count, || tree.refit(|index| boxes[index]).unwrap());
        time(group, "pairs", count, || {
            tree.pairs::<()>(|a, b| {
                black_box((a, b));
                Continue(())
            })
        });
    }
}

criterion_group!(benches, meshes, trees);
criterion_main!(benches);
