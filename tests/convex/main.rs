//! The convex queries against an independent `f64` reference, and against each other's bits.

mod accuracy;
mod answers;
mod batches;
mod exact;
mod families;
mod forms;
mod hull_judge;
mod hulls;
mod judge;
mod kept;
mod manifolds;
mod mass;
mod reference;
mod resting;
mod round;
mod scaled;
mod sweeps;

use std::sync::LazyLock;

use families::{FAMILIES, Kernel};

/// Pairs in each family. Set `CRAMPON_PAIRS` for a longer search.
static COUNT: LazyLock<usize> =
    LazyLock::new(|| std::env::var("CRAMPON_PAIRS").map_or(400, |count| count.parse().unwrap()));

fn for_all_families<const D: usize>(
    count: usize,
    mut check: impl FnMut(&Kernel<D>, &Kernel<D>) -> judge::Verdict,
) {
    let mut summary = Vec::new();
    for family in FAMILIES {
        let mut wrong = 0;
        for (index, (a, b)) in families::pairs(family, count).enumerate() {
            if let Err(fault) = check(&a, &b) {
                wrong += 1;
                if wrong <= 2 {
                    println!("{family:?} {index}: {fault}\n  a: {:?}\n  b: {:?}", a.body, b.body);
                }
            }
        }
        summary.extend((wrong > 0).then_some((family, wrong)));
    }
    assert_eq!(summary, [], "wrong answers, of {count} in each family");
}
