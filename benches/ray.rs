//! Criterion benchmarks of `crampon::ray`.

fn main() {}
