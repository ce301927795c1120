//! The file formats, as functions over bytes and readers, and the origin about which their numbers are rounded.
//! Nothing here knows the kernel, the command line or where results go.

pub mod bodies;
pub mod faces;
pub mod memory;
pub mod mesh;
pub mod npy;
mod number;
mod obj;
pub mod origin;
pub mod pairs;
mod ply;
mod polygon;
pub mod rays;
mod stl;
pub mod table;
pub mod text;

use std::fmt::Display;
use std::io;

/// What is wrong with a file, and where.
#[derive(Clone, Debug)]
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

    /// The same fault, on a line if it has none yet.
    pub fn on_line(self, line: u64) -> Self {
        Self { line: self.line.or(Some(line)), ..self }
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
