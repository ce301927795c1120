//! Criterion benchmarks of `crampon::convex`, on the calls and workloads of `benches/peers`.

#[allow(dead_code, reason = "the answers are compared only where there are peers")]
#[path = "peers/src/pairs/ours.rs"]
mod ours;
#[path = "peers/workloads/mod.rs"]
mod workloads;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use ours::Types;
use workloads::{PAIRS, Recipe};

fn pairs(criterion: &mut Criterion) {
    let queries = [ours::OVERLAP, ours::PORTAL, ours::CONTACT, ours::DISTANCE, ours::SWEEP];
    for group in queries.into_iter().flatten() {
        let mut benchmarks = criterion.benchmark_group(group.name);
        benchmarks.throughput(Throughput::Elements(PAIRS as u64));
        for recipe in Recipe::all(group.query).into_iter().filter(group.includes) {
            // Generated on first use, so that a filter skips the work.
            let mut loaded = None;
            benchmarks.bench_function(recipe.name(), |bencher| {
                let load = || (group.load)(&recipe, &recipe.generate(), Types::Concrete);
                let contender = loaded.get_or_insert_with(load);
                bencher.iter(|| contender.pass());
            });
        }
    }
}

criterion_group!(benches, pairs);
criterion_main!(benches);
