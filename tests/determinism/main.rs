//! The workload that every target runs, on this one.

mod workload;

use workload::{Digest, Observer, Row};

/// Prints each query's hash, to set beside another target's.
struct Printer;

impl Observer for Printer {
    fn finish(&mut self, Row { name, digest, .. }: Row) {
        println!("{name}\t{digest}");
    }
}

#[test]
fn every_query_gives_the_pinned_bits() {
    let found: Digest = workload::run(&mut Printer);
    assert_eq!(found.to_string(), include_str!("pinned").trim());
}
