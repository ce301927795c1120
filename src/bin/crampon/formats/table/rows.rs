//! Blocks of lines made into blocks of rows, which differ where a quoted cell has a line break in it.

use memchr::{memchr, memrchr};

use super::cells::{Cells, SEPARATORS, never_closed};
use super::layout::Layout;
use crate::formats::text::{Block, MAX_LINE_BYTES};
use crate::formats::{Fault, Result};

/// Holds a row back until its last line has come.
pub struct WholeRows<I> {
    blocks: I,
    layout: Layout,
    cells: Cells,
    /// The lines of the row that is open, and the number of its first.
    held: Block,
    row_start: u64,
}

impl<I: Iterator<Item = Result<Block>>> WholeRows<I> {
    pub fn new(layout: Layout, blocks: I) -> Self {
        let cells = Cells::new(layout.separator);
        Self { blocks, layout, cells, held: Block::default(), row_start: 0 }
    }

    fn read(&mut self) -> Result<Option<Block>> {
        check_length(self.held.as_ref()).map_err(|fault| fault.on_line(self.row_start))?;
        let Some(block) = self.blocks.next().transpose()? else {
            let is_open = self.cells.is_open();
            return if is_open { Err(never_closed().on_line(self.row_start)) } else { Ok(None) };
        };
        self.follow_quotes(&block);
        self.held.append(block)?;
        match self.cells.is_open() {
            true => self.held.take_above(self.row_start).map(Some),
            false => Ok(Some(std::mem::take(&mut self.held))),
        }
    }

    fn follow_quotes(&mut self, block: &Block) {
        // This runs on one core only, so it cuts lines into cells only where it must.
        let text = block.as_ref();
        match memrchr(b'"', text) {
            None if !self.cells.is_open() => return,
            // A quote within a cell's text opens nothing: it closes the cell or is a plain character.
            Some(last @ 1..) if is_cell_text(text[last - 1]) => return self.cells.clear(),
            _ => {}
        }
        for (at, line) in block.lines() {
            if !self.cells.is_open() {
                self.row_start = at;
            }
            let matters = self.cells.is_open() || memchr(b'"', line).is_some();
            // The row's own reader will come upon the same fault, after the rows above it.
            if matters && self.layout.add_line(&mut self.cells, line).is_err() {
                return self.cells.clear();
            }
        }
    }
}

impl<I: Iterator<Item = Result<Block>>> Iterator for WholeRows<I> {
    type Item = Result<Block>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}

fn is_cell_text(byte: u8) -> bool {
    !SEPARATORS.contains(&byte) && !b"\"\r\n".contains(&byte)
}

/// Refuses an unfinished row that has grown longer than a line may be.
pub fn check_length(row: &[u8]) -> Result<()> {
    if row.len() <= MAX_LINE_BYTES {
        return Ok(());
    }
    let limit = MAX_LINE_BYTES >> 20;
    Err(Fault::new(format!("a quote is not closed within the limit of {limit} MiB")))
}
