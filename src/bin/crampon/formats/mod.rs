//! The file formats, as functions over bytes and readers. Nothing here knows the kernel.

pub mod mesh;
pub mod npy;
mod obj;
pub mod pairs;
mod ply;
mod polygon;
mod stl;
pub mod table;
pub mod text;

use std::fmt::Display;
use std::io;

/// A ray's origin and direction.
pub type RayRow = [f32; 6];

/// The names of a ray's columns, in the order of a [`RayRow`].
const RAY_COLUMNS: [&str; 6] = ["ox", "oy", "oz", "dx", "dy", "dz"];

/// What is wrong with a file, and where.
#[derive(Debug)]
pub struct Fault {
    pub line: Option<u64>,
    pub cause: String,
}

pub type Result<T> = std::result::Result<T, Fault>;

impl Fault {
    pub fn new(cause: impl Display) -> Self {
        Self { line: None, cause: cause.to_string() }
    }

    pub fn at(line: u64, cause: impl Display) -> Self {
        Self { line: Some(line), cause: cause.to_string() }
    }

    /// The message, in the form that editors and terminals can jump to.
    pub fn in_file(self, file: impl Display) -> anyhow::Error {
        match self.line {
            Some(line) => anyhow::anyhow!("{file}:{line}: {}", self.cause),
            None => anyhow::anyhow!("{file}: {}", self.cause),
        }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::new(error)
    }
}
