//! Criterion benchmarks of `crampon::ray`.

// The scene benchmarks use the rest of the workloads.
#[allow(dead_code)]
#[path = "peers/src/rays/workloads.rs"]
mod workloads;

use std::hint::black_box;

use crampon::Batch;
use crampon::math::Aabb;
use crampon::ray::{Hit, Outcome, PatchSet, SetHit, groups_needed};
use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};

const CUBE: Aabb = Aabb::new([-1.0; 3], [1.0; 3]);

fn pairings(criterion: &mut Criterion) {
    let (mut group, batch) = (criterion.benchmark_group("pairings"), Batch::new());
    for count in [1, 7, 100, 10_000] {
        let (rays, triangles) = (workloads::random_rays(CUBE, count), workloads::loose(count));
        let mut hits = vec![Hit::MISS; count];
        let mut time = |name: &str, run: &dyn Fn(&mut [Hit])| {
            group.throughput(Throughput::Elements(count as u64));
            group.bench_function(BenchmarkId::new(name, count), |bencher| {
                bencher.iter(|| run(black_box(&mut hits)))
            });
        };
        time("single", &|hits| {
            for ((ray, triangle), hit) in rays.iter().zip(&triangles).zip(hits) {
                *hit = ray.hit(triangle).unwrap().unwrap_or_default();
            }
        });
        time("rays_on_patches", &|hits| batch.rays_on_patches(&rays, &triangles, hits).unwrap());
        time("rays_on_patch", &|hits| batch.rays_on_patch(&rays, &triangles[0], hits).unwrap());
        time("ray_on_patches", &|hits| batch.ray_on_patches(&rays[0], &triangles, hits).unwrap());
    }
}

fn sets(criterion: &mut Criterion) {
    let (mut group, rays) = (criterion.benchmark_group("set"), workloads::random_rays(CUBE, 4096));
    let (mut hits, mut outcomes) =
        (vec![SetHit::MISS; rays.len()], vec![Outcome::Miss; rays.len()]);
    group.throughput(Throughput::Elements(rays.len() as u64));
    for count in [16, 100, 1000] {
        let set =
            PatchSet::<_, { groups_needed(1000) }>::from_slice(&workloads::loose(count)).unwrap();
        group.bench_function(BenchmarkId::new("single", count), |bencher| {
            bencher.iter(|| {
                rays.iter().filter_map(|ray| black_box(set.closest_hit(ray)).unwrap()).count()
            });
        });
        group.bench_function(BenchmarkId::new("closest", count), |bencher| {
            bencher.iter(|| Batch::new().closest_in_set(&set, &rays, black_box(&mut hits)));
        });
        group.bench_function(BenchmarkId::new("any", count), |bencher| {
            bencher.iter(|| Batch::new().any_in_set(&set, &rays, black_box(&mut outcomes)));
        });
    }
}

fn blocks(criterion: &mut Criterion) {
    let rays = workloads::random_rays(CUBE, 1024);
    let is_wall = |block: [i32; 3]| block.iter().any(|at| at.abs() >= 50);
    criterion.benchmark_group("blocks").throughput(Throughput::Elements(1024)).bench_function(
        "across a hall",
        |bencher| {
            bencher.iter(|| {
                rays.iter()
                    .filter_map(|ray| black_box(ray.first_block([0; 3], 999, is_wall)).unwrap())
                    .count()
            });
        },
    );
}

criterion_group!(benches, pairings, sets, blocks);
criterion_main!(benches);
