//! The groups of convex pairs.

use crate::{options::Options, results::Row};

/// The rows that `options` asks for.
pub fn measure(_options: &Options) -> Vec<Row> {
    Vec::new()
}
