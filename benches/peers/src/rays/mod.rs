//! The `cramer-batch` and `mesh-*` groups.

mod cramer;
mod embree;
mod meshes;
pub mod workloads;

use std::error::Error;

pub use meshes::read_obj;

use crate::{options::Options, results::Row};

/// The rows that `options` asks for.
pub fn measure(options: &Options) -> Result<Vec<Row>, Box<dyn Error>> {
    let mut rows = cramer::measure(options)?;
    rows.extend(meshes::measure(options)?);
    Ok(rows)
}

/// How many distances differ by more than 1e-4 of the scene's size.
fn disagreements(ours: &[f32], theirs: &[f32], size: f32) -> usize {
    ours.iter().zip(theirs).filter(|(a, b)| !(a == b || (*a - *b).abs() <= 1e-4 * size)).count()
}

fn hit_share(distances: &[f32]) -> String {
    let hits = distances.iter().filter(|&&d| d < f32::INFINITY).count();
    format!("{}% hit", 100 * hits / distances.len())
}
