//! The `cramer-batch` and `mesh-*` groups.

use std::error::Error;

use crate::{options::Options, results::Row};

/// The rows that `options` asks for, timed with [`crate::timing::race`].
pub fn measure(_options: &Options) -> Result<Vec<Row>, Box<dyn Error>> {
    Ok(Vec::new())
}
