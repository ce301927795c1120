//! Criterion benchmarks of `crampon::scene`.

fn main() {}
