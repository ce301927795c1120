//! Rays as a text table: comma, semicolon, tab or spaces, with or without a header.

mod cells;
mod head;
mod layout;
mod rows;
mod splits;

use std::io::Read;

pub use layout::Layout;

use super::Result;
use super::text::{self, Block};

/// Reads up to the first ray. Gives the layout and blocks of whole rows, or nothing if there are no rays.
pub fn open<R: Read>(file: R) -> Result<Option<(Layout, impl Iterator<Item = Result<Block>>)>> {
    let mut blocks = text::Blocks::new(text::decoded(file));
    Ok(head::read(&mut blocks)?.map(|(layout, first)| {
        let blocks = std::iter::once(Ok(first)).chain(blocks);
        (layout.clone(), rows::WholeRows::new(layout, blocks))
    }))
}
