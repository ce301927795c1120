//! What is made of many convex pieces: instances of meshes, height fields, compounds and the caller's own sources.

mod making;
mod queries;
mod stored;

pub use making::*;
pub use queries::*;
pub(crate) use stored::placed;
pub use stored::{Composite, PieceFunction, PieceSink};
