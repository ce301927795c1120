//! Criterion benchmarks of `crampon::convex`.

fn main() {}
