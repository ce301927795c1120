//! What is made of many convex pieces: meshes, height fields and compounds, and the queries of rays and shapes
//! against them.

mod compound;
mod height_field;
mod kept;
pub(crate) mod level;
pub(crate) mod mesh;
mod path;
mod piece;
mod queries;
pub(crate) mod two;

pub use compound::Compound;
pub use height_field::{HeightField, Sample};
pub(crate) use mesh::{Mesh, MeshHit, MeshRef};
pub use piece::{Composite, Piece, PieceHit};
pub use queries::{MeshImpact, piece_of};
pub use two::{CompositeImpact, second_piece_of};

/// A point's id has room for so many numbers.
const MAX_PIECES: usize = 1 << (u64::BITS - crate::convex::PIECE_SHIFT);
