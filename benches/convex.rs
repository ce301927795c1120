//! Criterion benchmarks of `crampon::convex`, on the calls and workloads of `benches/peers`.

#![allow(dead_code, reason = "the answers are compared only where there are peers")]

#[path = "peers/src/pairs/calls.rs"]
mod calls;
#[path = "peers/src/pairs/contender.rs"]
mod contender;
#[path = "peers/src/pairs/forms.rs"]
mod forms;
#[path = "peers/src/pairs/ours.rs"]
mod ours;
#[path = "peers/src/pairs/shapes.rs"]
mod shapes;
#[path = "peers/workloads/mod.rs"]
mod workloads;

use calls::*;
use contender::Contender;
use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use forms::{Any, Form, Single, Slice, Tuples};
use ours::Types;
use workloads::{Kind, PAIRS, Pair, Recipe};

fn time(
    criterion: &mut Criterion,
    name: &str,
    recipes: impl Iterator<Item = Recipe>,
    load: impl Fn(&Recipe, &[Pair]) -> Box<dyn Contender>,
) {
    let mut benchmarks = criterion.benchmark_group(name);
    for recipe in recipes {
        benchmarks.throughput(Throughput::Elements(recipe.count as u64));
        // Generated on first use, so that a filter skips the work.
        let mut loaded = None;
        benchmarks.bench_function(recipe.name(), |bencher| {
            let contender = loaded.get_or_insert_with(|| load(&recipe, &recipe.generate()));
            bencher.iter(|| contender.pass(recipe.count));
        });
    }
}

/// The groups that have a target against the peers.
fn targets(criterion: &mut Criterion) {
    let queries = [
        ours::OVERLAP,
        ours::PORTAL,
        ours::CONTACT,
        ours::MANIFOLD_BATCH,
        ours::MANIFOLD,
        ours::KEPT,
        ours::DISTANCE,
        ours::SWEEP,
    ];
    for group in queries.into_iter().flatten() {
        let recipes = Recipe::all(group.query).into_iter().filter(group.includes);
        time(criterion, group.name, recipes, |recipe, pairs| {
            (group.load)(recipe, pairs, Types::Concrete)
        });
    }
}

/// One interface of one query. Its shapes are all of the enum, so that it is compiled once.
fn other<const D: usize, C: Call<D>, F: Form<C, D>>(criterion: &mut Criterion, name: &str)
where
    Any<D>: shapes::FromBody<D>,
{
    let suits = |recipe: &Recipe| {
        let shares_its_shape = recipe.around_one || name != "shape-cast-batch";
        recipe.flat == (D == 2) && recipe.kinds[0] != [Kind::Octahedron] && shares_its_shape
    };
    let recipes = Recipe::corners(C::QUERY, PAIRS).into_iter().filter(suits);
    time(criterion, name, recipes, |_, pairs| F::load::<Any<D>, Any<D>>(pairs));
}

fn others(criterion: &mut Criterion) {
    other::<3, Portal, Single>(criterion, "portal-single");
    other::<3, Distance, Tuples>(criterion, "distance-batch");
    other::<3, WarmContact, Single>(criterion, "contact-warm-single");
    other::<3, WarmContact, Tuples>(criterion, "contact-warm-batch");
    other::<3, Manifold, Single>(criterion, "manifold-single");
    other::<3, Manifold, Tuples>(criterion, "manifold-batch");
    other::<3, WarmManifold, Single>(criterion, "manifold-warm-single");
    other::<3, WarmManifold, Tuples>(criterion, "manifold-warm-batch");
    other::<3, Sweep, Tuples>(criterion, "sweep-batch");
    other::<3, TurningSweep, Single>(criterion, "sweep-turning-single");
    other::<3, GroundContact, Single>(criterion, "ground-contact-single");
    other::<3, GroundContact, Slice>(criterion, "ground-contact-batch");
    other::<3, GroundManifold, Single>(criterion, "ground-manifold");
    other::<3, GroundSweep, Single>(criterion, "ground-sweep");
    other::<3, Cast, Single>(criterion, "shape-cast-single");
    other::<3, Cast, Slice>(criterion, "shape-cast-batch");
    other::<3, Contains, Single>(criterion, "shape-contains");
    other::<3, ClosestPoint, Single>(criterion, "shape-closest-point");
    other::<3, Bounds, Single>(criterion, "shape-bounds");
    other::<2, Overlap, Single>(criterion, "2d-overlap-single");
    other::<2, Overlap, Tuples>(criterion, "2d-overlap-batch");
    other::<2, Distance, Single>(criterion, "2d-distance-single");
    other::<2, Contact, Single>(criterion, "2d-contact-single");
    other::<2, Contact, Tuples>(criterion, "2d-contact-batch");
    other::<2, Manifold, Single>(criterion, "2d-manifold-single");
    other::<2, Sweep, Single>(criterion, "2d-sweep-single");
}

criterion_group!(benches, targets, others);
criterion_main!(benches);
