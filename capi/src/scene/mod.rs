//! Scenes of shapes and meshes that come, move and go.

mod changes;
mod queries;
mod types;

pub use changes::*;
pub use queries::*;
pub use types::*;
