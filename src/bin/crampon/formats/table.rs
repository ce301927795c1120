//! Rays as a text table: comma, semicolon, tab or spaces, with or without a header.

use super::text::{Block, quoted};
use super::{Fault, RAY_COLUMNS, RayRow, Result};

/// Titles, comments and a header may take this many lines that are not blank.
const MAX_LINES_ABOVE: usize = 1000;

/// The most cells of a line that are looked at to tell what the line is.
const MAX_COLUMNS: usize = 16_384;

/// In order of preference. A space stands for any run of white space.
const SEPARATORS: [u8; 4] = [b';', b'\t', b',', b' '];

/// How a table's rows are read.
pub struct Layout {
    first_row: u64,
    separator: u8,
    columns: Columns,
}

/// For each column, the place in a ray that it fills.
type Columns = Vec<Option<usize>>;

impl Layout {
    /// Reads up to the first ray. Gives the block that holds it, or nothing if there are no rays.
    pub fn find(blocks: impl Iterator<Item = Result<Block>>) -> Result<Option<(Self, Block)>> {
        let mut above = Above::default();
        for block in blocks {
            let block = block?;
            let found = block.lines().find_map(|(at, line)| above.take(at, line).transpose());
            if let Some(layout) = found {
                return Ok(Some((layout?, block)));
            }
        }
        above.title.map_or(Ok(None), |(at, title)| Err(not_a_ray(at, &title)))
    }

    /// Appends a block's rays, up to the first line that is wrong.
    pub fn parse(&self, block: &Block, rays: &mut Vec<RayRow>) -> Result<()> {
        for (at, line) in block.lines().skip_while(|(at, _)| *at < self.first_row) {
            match self.plain_row(line) {
                Some(ray) => rays.push(ray),
                None => rays.extend(self.row(line).map_err(|cause| Fault::at(at, cause))?),
            }
        }
        Ok(())
    }

    /// Reads the rows that programs write, bare finite numbers and separators, in one pass.
    #[inline]
    fn plain_row(&self, mut line: &[u8]) -> Option<RayRow> {
        let mut ray = [0.0; 6];
        for (index, place) in self.columns.iter().enumerate() {
            if index > 0 {
                line = line.strip_prefix(&[self.separator])?;
            }
            let (value, length) = fast_float2::parse_partial::<f32, _>(line).ok()?;
            line = &line[length..];
            if let Some(place) = *place {
                ray[place] = value.is_finite().then_some(value)?;
            }
        }
        line.is_empty().then_some(ray)
    }

    /// Reads any row. A blank one, a comment and a repeated header hold no ray.
    fn row(&self, line: &[u8]) -> std::result::Result<Option<RayRow>, String> {
        let row = cells(line, self.separator);
        if row.is_empty() || is_comment(line) {
            return Ok(None);
        }
        let needed = match self.separator {
            // Spaces cannot mark an empty cell, so a short row may have lost any column.
            b' ' => self.columns.len(),
            _ => self.columns.iter().rposition(Option::is_some).map_or(0, |last| last + 1),
        };
        if row.len() < needed || row.len() > self.columns.len() {
            let (found, expected) = (row.len(), self.columns.len());
            return Err(format!("expected {expected} columns, found {found}: {}", quoted(line)));
        }
        let used = || row.iter().zip(&self.columns).filter_map(|(cell, at)| Some((*cell, (*at)?)));
        if used().all(|(cell, place)| place_of(cell) == Some(place)) {
            return Ok(None);
        }
        let mut ray = [0.0; 6];
        for (cell, place) in used() {
            let refuse =
                |cause| Err(format!("{} is {}, {cause}", RAY_COLUMNS[place], quoted(cell)));
            ray[place] = match number(cell) {
                None => return refuse("which is not a number"),
                Some(value) if !value.is_finite() => return refuse("which is not a finite f32"),
                Some(value) => value,
            };
            // Semicolons are what spreadsheets write where the comma is the decimal mark.
            let settled =
                || self.separator == b';' && !used().any(|(cell, _)| cell.contains(&b'.'));
            if may_group_thousands(cell) && !settled() {
                return refuse("whose comma may mark decimals or thousands; write a decimal point");
            }
        }
        Ok(Some(ray))
    }
}

/// What has been seen above the first ray.
#[derive(Default)]
struct Above {
    lines: usize,
    header: Option<(u8, Columns)>,
    /// The last line that was neither a comment nor a header, until a header follows it.
    title: Option<(u64, Vec<u8>)>,
}

impl Above {
    /// Takes in one more line, and gives the layout if that line is the first ray.
    fn take(&mut self, at: u64, line: &[u8]) -> Result<Option<Layout>> {
        let line = line.trim_ascii();
        if line.iter().all(|byte| SEPARATORS.contains(byte) || *byte == b'"') {
            return Ok(None);
        }
        self.lines += 1;
        if self.lines > MAX_LINES_ABOVE {
            return Err(Fault::at(at, format!("no ray in the first {MAX_LINES_ABOVE} lines")));
        }
        // NumPy writes its header as a comment.
        let uncommented = line.strip_prefix(b"#").filter(|_| is_comment(line));
        let (separator, row, names) = best_split(uncommented.unwrap_or(line), None, place_of);
        if names >= 6 {
            let columns: Columns = row.into_iter().map(place_of).collect();
            match header_fault(&columns) {
                None => (self.header, self.title) = (Some((separator, columns)), None),
                Some(cause) if uncommented.is_none() => return Err(Fault::at(at, cause)),
                Some(_) => {}
            }
            return Ok(None);
        }
        if uncommented.is_some() {
            return Ok(None);
        }
        let (separator, row, numbers) = best_split(line, self.header.as_ref().map(|h| h.0), number);
        if let Some((_, columns)) = self.header.take() {
            return Ok(Some(Layout { first_row: at, separator, columns }));
        }
        if numbers < 3 && numbers < row.len() || 2 * numbers < row.len() {
            self.title = Some((at, line.to_vec()));
            return Ok(None);
        }
        // Names that are not understood may well give another order, so they are never skipped.
        if let Some((title_at, title)) = &self.title {
            let names = cells(title, separator).len();
            if names == row.len() || best_split(title, None, place_of).2 >= 3 {
                return Err(not_a_ray(*title_at, title));
            }
        }
        let separator = if separator == b'\t' { b' ' } else { separator };
        Ok(Some(Layout { first_row: at, separator, columns: (0..6).map(Some).collect() }))
    }
}

fn not_a_ray(at: u64, line: &[u8]) -> Fault {
    let (_, row, names) = best_split(line, None, place_of);
    let columns: Columns = row.into_iter().map(place_of).collect();
    match header_fault(&columns) {
        Some(cause) if names >= 3 => Fault::at(at, cause),
        _ if line.contains(&0) => Fault::new("neither a text table nor a .npy array"),
        _ => {
            let names = RAY_COLUMNS.join(",");
            Fault::at(at, format!("expected six numbers or the header {names}: {}", quoted(line)))
        }
    }
}

fn header_fault(columns: &Columns) -> Option<String> {
    RAY_COLUMNS.iter().enumerate().find_map(|(place, name)| {
        match columns.iter().filter(|column| **column == Some(place)).count() {
            0 => Some(format!("the header has no column {name}")),
            1 => None,
            _ => Some(format!("the header has more than one column {name}")),
        }
    })
}

/// Whether a line starts with `#` and is not a row that starts with a spreadsheet's `#DIV/0!`.
fn is_comment(line: &[u8]) -> bool {
    let value = |cell: &[u8]| number(cell).or(cell.starts_with(b"#").then_some(f32::NAN));
    match line.trim_ascii_start() {
        [b'#', b'A'..=b'Z' | b'#' | 0x80.., ..] => best_split(line, None, value).2 < 6,
        other => other.starts_with(b"#"),
    }
}

/// The first separator under which `read` accepts six cells, or else the most; its cells; that count.
fn best_split<T>(
    line: &[u8],
    preferred: Option<u8>,
    read: impl Fn(&[u8]) -> Option<T>,
) -> (u8, Vec<&[u8]>, usize) {
    let splits = preferred.into_iter().chain(SEPARATORS).map(|separator| {
        let row = cells(line, separator);
        let accepted = row.iter().filter_map(|cell| read(cell)).count();
        (separator, row, accepted)
    });
    splits.rev().max_by_key(|split| split.2.min(6)).unwrap_or_default()
}

/// A line's cells, without their quotes and padding, up to the last that is not empty.
fn cells(line: &[u8], separator: u8) -> Vec<&[u8]> {
    let mut in_quotes = false;
    let ends_cell = |&byte: &u8| {
        in_quotes ^= byte == b'"';
        !in_quotes && (byte == separator || separator == b' ' && byte == b'\t')
    };
    let mut row = Vec::with_capacity(8);
    let parts = line.split(ends_cell).filter(|cell| separator != b' ' || !cell.is_empty());
    row.extend(parts.take(MAX_COLUMNS).map(|cell| match cell.trim_ascii() {
        [b'"', inner @ .., b'"'] => inner.trim_ascii(),
        bare => bare,
    }));
    row.truncate(row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
    row
}

/// The place in a ray that a column's name stands for: `ox`, `Origin X`, `dir_z`, `DX (m)`.
pub(super) fn place_of(name: &[u8]) -> Option<usize> {
    let before_unit = name.iter().take_while(|byte| !b"([".contains(byte));
    let letters: Vec<u8> = before_unit
        .filter(|byte| byte.is_ascii_alphanumeric())
        .map(u8::to_ascii_lowercase)
        .collect();
    let (axis, vector) = letters.split_last()?;
    let axis = b"xyz".iter().position(|letter| letter == axis)?;
    match vector {
        b"o" | b"origin" => Some(axis),
        b"d" | b"dir" | b"direction" => Some(3 + axis),
        _ => None,
    }
}

/// A number with a decimal point or a decimal comma.
fn number(cell: &[u8]) -> Option<f32> {
    fast_float2::parse(cell).ok().or_else(|| {
        let typed = str::from_utf8(cell).ok()?.trim();
        fast_float2::parse(typed.replace(',', ".").replace('\u{2212}', "-")).ok()
    })
}

/// Whether a number is of the form `1,234`.
fn may_group_thousands(cell: &[u8]) -> bool {
    let digits = &cell[cell.iter().position(u8::is_ascii_digit).unwrap_or(0)..];
    matches!(digits, [b'1'..=b'9', more @ .., b',', _, b'0'..=b'9', _] if more.len() <= 2)
}
