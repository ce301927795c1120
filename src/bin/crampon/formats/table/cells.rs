//! A row cut into cells by `csv-core`, a line at a time.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder, Terminator};
use memchr::memchr_iter;

use crate::formats::{Fault, Result, memory};

/// In order of preference. A space stands for any run of spaces and tabs.
pub const SEPARATORS: [u8; 4] = *b";\t, ";

/// The most cells in a row, which is also a spreadsheet's limit.
pub const MAX_CELLS: usize = 16_384;

/// The cells of one row, without their quotes.
pub struct Cells {
    pub separator: u8,
    reader: Reader,
    /// The cells one after another, and where each ends.
    text: Vec<u8>,
    ends: Vec<usize>,
    is_open: bool,
}

impl Cells {
    pub fn new(separator: u8) -> Self {
        // Line breaks never reach the reader, which frees its terminator to be the other kind of space.
        let other = if separator == b' ' { b'\t' } else { b'\n' };
        let reader =
            ReaderBuilder::new().delimiter(separator).terminator(Terminator::Any(other)).build();
        let mut cells =
            Self { separator, reader, text: Vec::new(), ends: Vec::new(), is_open: false };
        cells.clear();
        cells
    }

    /// Forgets the row, finished or not.
    pub fn clear(&mut self) {
        // Its first call would drop a byte-order mark, which belongs only at the start of the stream.
        self.reader.reset();
        self.reader.read_field(&[self.separator], &mut [0]);
        self.text.clear();
        self.ends.clear();
        self.is_open = false;
    }

    /// Whether the last line ended within quotes, so that the row goes on.
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    /// Goes on with an open row, or else starts the next.
    pub fn add_line(&mut self, mut line: &[u8]) -> Result<()> {
        if !self.is_open {
            self.text.clear();
            self.ends.clear();
        }
        let mut filled = self.text.len();
        memory::reserve(&mut self.text, line.len() + 1)?;
        self.text.resize(filled + line.len() + 1, 0);
        loop {
            let (was_open, start) = (self.is_open, filled);
            // The reader takes a quote for a plain character unless it comes first.
            while !was_open && line.first().is_some_and(|&byte| self.is_padding(byte)) {
                line = &line[1..];
            }
            let (written, rest) = self.read_cell(line, &mut filled);
            if was_open && !self.is_open && !closes_cleanly(written, &self.text[start..filled]) {
                return Err(never_closed());
            }
            if !self.is_open && self.ends.len() < MAX_CELLS {
                self.ends.push(filled);
            } else if !self.is_open && filled > start {
                return Err(Fault::new(format!("the row is past the limit of {MAX_CELLS} cells")));
            }
            match rest {
                Some(rest) => line = rest,
                None => break,
            }
        }
        self.text.truncate(filled);
        Ok(())
    }

    fn is_padding(&self, byte: u8) -> bool {
        byte == b' ' || byte == b'\t' && self.separator != b'\t'
    }

    /// Gives the cell as it is written, and what follows its separator if it has one.
    #[inline(always)]
    fn read_cell<'a>(
        &mut self,
        line: &'a [u8],
        filled: &mut usize,
    ) -> (&'a [u8], Option<&'a [u8]>) {
        // To the reader, no bytes are the end of the file.
        if !line.is_empty() {
            let (result, read, kept) = self.reader.read_field(line, &mut self.text[*filled..]);
            *filled += kept;
            if result != ReadFieldResult::InputEmpty {
                self.is_open = false;
                return (&line[..read - 1], Some(&line[read..]));
            }
        }
        // A separator ends the line's last cell, unless that is within quotes.
        self.is_open = self.reader.read_field(&[self.separator], &mut [0]).2 > 0;
        if self.is_open {
            self.text[*filled] = b'\n';
            *filled += 1;
        }
        (line, None)
    }

    /// How many cells there are, up to the last that is not empty.
    pub fn len(&self) -> usize {
        (0..self.ends.len()).rfind(|&index| !self.get(index).is_empty()).map_or(0, |last| last + 1)
    }

    /// A cell without the spaces around it. Those past the row's end are empty.
    #[inline]
    pub fn get(&self, index: usize) -> &[u8] {
        let Some(&end) = self.ends.get(index) else { return &[] };
        self.text[index.checked_sub(1).map_or(0, |before| self.ends[before])..end].trim_ascii()
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }
}

/// Whether the last line of a cell has only doubled quotes, and then the closing one.
///
/// The reader would also take the opening quote of a later row for it, and so swallow the rows between.
fn closes_cleanly(written: &[u8], cell: &[u8]) -> bool {
    let quotes = |text| memchr_iter(b'"', text).count();
    written.trim_ascii_end().ends_with(b"\"") && quotes(written) == 2 * quotes(cell) + 1
}

pub fn never_closed() -> Fault {
    Fault::new("a cell starts with a quote that is not closed at its end")
}
