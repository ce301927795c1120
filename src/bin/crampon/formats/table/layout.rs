//! Reading a table's rows, once its separator and columns are known.

use super::cells::{Cells, MAX_CELLS, SEPARATORS, never_closed};
use crate::formats::origin::Origin;
use crate::formats::rays::{COORDINATES, Columns, Flaw, RayRow, place_of};
use crate::formats::text::{Block, quoted};
use crate::formats::{Fault, Result, number};

/// How a table's rows are read.
#[derive(Clone)]
pub struct Layout {
    pub(super) separator: u8,
    pub(super) columns: Columns,
    /// The header is one that [`is_numbered_header`].
    pub(super) is_numbered: bool,
}

impl Layout {
    pub(super) fn unnamed(separator: u8) -> Self {
        Self { separator, columns: Columns::unnamed(), is_numbered: false }
    }

    /// Appends the rays of a block of whole rows, up to the first row that is wrong.
    pub fn parse(&self, block: &Block, origin: Origin, rays: &mut Vec<RayRow>) -> Result<()> {
        let (mut lines, mut cells) = (block.lines(), None);
        while let Some((at, line)) = lines.next() {
            if let Some(ray) = self.plain_row(line, origin) {
                rays.push(ray);
                continue;
            }
            let cells = cells.get_or_insert_with(|| Cells::new(self.separator));
            let mut read = || {
                self.add_line(cells, line)?;
                while cells.is_open() {
                    cells.add_line(lines.next().ok_or_else(never_closed)?.1)?;
                }
                self.row(line, cells, origin)
            };
            rays.extend(read().map_err(|fault| fault.on_line(at))?);
        }
        Ok(())
    }

    /// Reads the rows that programs write, bare numbers and separators, in one pass.
    #[inline]
    fn plain_row(&self, mut line: &[u8], origin: Origin) -> Option<RayRow> {
        let mut values = self.columns.defaults;
        for (index, place) in self.columns.places.iter().enumerate() {
            if index > 0 {
                line = line.strip_prefix(&[self.separator])?;
            }
            let (value, length) = number::parse_start(line)?;
            line = &line[length..];
            if let Some(place) = *place {
                values[place] = value;
            }
        }
        self.columns.ray(&values, origin).ok().filter(|_| line.is_empty())
    }

    /// [`Cells::add_line`], except that a quote in a comment does not run on into the next line.
    pub(super) fn add_line(&self, cells: &mut Cells, line: &[u8]) -> Result<()> {
        let is_first = !cells.is_open();
        cells.add_line(line)?;
        if is_first && cells.is_open() && !self.may_go_on(line) {
            cells.clear();
        }
        Ok(())
    }

    /// Whether a row with this first line may have more.
    pub(super) fn may_go_on(&self, line: &[u8]) -> bool {
        self.hash(line).is_none_or(|hash| hash == Hash::Id)
    }

    fn hash(&self, line: &[u8]) -> Option<Hash> {
        let next = line.trim_ascii_start().strip_prefix(b"#")?.first();
        Some(match self.columns.places[0] {
            Some(_) => Hash::Value,
            None if next == Some(&b' ') => Hash::Spaced,
            None => Hash::Id,
        })
    }

    /// Whether a row with this first line is a comment. Cells start with `#` too, so what follows decides.
    pub(super) fn is_comment(&self, line: &[u8], cells: &Cells) -> Result<bool> {
        let Some(hash) = self.hash(line) else { return Ok(false) };
        let is_value = |cell| is_number(cell) || is_spreadsheet_error(cell);
        let values = self.used(cells).filter(|&(cell, _)| is_value(cell)).count();
        // A row with a wrong cell or two must be refused, not skipped.
        let half = COORDINATES.len() / 2;
        match hash {
            Hash::Value => Ok(!is_spreadsheet_error(cells.get(0)) || values <= half),
            Hash::Id => Ok(values < half && !cells.get(0).get(1..).is_some_and(is_number)),
            Hash::Spaced
                if values == self.used(cells).count() && self.check_width(line, cells).is_ok() =>
            {
                Err(Fault::new(format!(
                    "this may be a comment or a ray; remove the line, or quote its first cell: {}",
                    quoted(line)
                )))
            }
            Hash::Spaced => Ok(true),
        }
    }

    /// Reads any row. A blank one, a comment and a repeated header hold no ray.
    fn row(&self, line: &[u8], cells: &Cells, origin: Origin) -> Result<Option<RayRow>> {
        if self.is_comment(line, cells)? {
            return self.check_comment(line).map(|()| None);
        }
        if self.is_numbered && is_numbered_header(cells) {
            return Ok(None);
        }
        let ray = self.ray(cells, origin);
        let is_header = || self.used(cells).all(|(cell, place)| place_of(cell) == Some(place));
        if ray.is_err() && (cells.len() == 0 || is_header()) {
            return Ok(None);
        }
        self.check_width(line, cells)?;
        if self.columns.places[0].is_none() && is_total(cells.get(0)) {
            let cause = "this row seems to sum up the others; remove it, or give it another name";
            return Err(Fault::new(format!("{cause}: {}", quoted(line))));
        }
        ray.map(Some).map_err(|Flaw { place, cause }| {
            let cell = self.used(cells).find(|used| used.1 == place).unwrap_or_default().0;
            Fault::new(format!("{} is {}, {cause}", self.columns.name(place), quoted(cell)))
        })
    }

    fn ray(&self, cells: &Cells, origin: Origin) -> std::result::Result<RayRow, Flaw> {
        let mut values = self.columns.defaults;
        for (cell, place) in self.used(cells) {
            values[place] = number::parse(cell)
                .map_or_else(|| self.typed_value(cell, cells), Ok)
                .map_err(|cause| Flaw { place, cause })?;
        }
        self.columns.ray(&values, origin)
    }

    /// Refuses a commented header that gives the rows below it another order, as when files are joined.
    fn check_comment(&self, line: &[u8]) -> Result<()> {
        let names = || line.split(|byte| SEPARATORS.contains(byte)).take(MAX_CELLS);
        let coordinates = |place: &usize| *place < COORDINATES.len();
        let order: Vec<_> = names().filter_map(place_of).filter(coordinates).collect();
        let own = self.columns.places.iter().flatten().copied().filter(coordinates);
        if order.len() == COORDINATES.len() && !own.eq(order) {
            return Err(Fault::new("this header has other columns than the rows above it"));
        }
        Ok(())
    }

    fn check_width(&self, line: &[u8], cells: &Cells) -> Result<()> {
        let (found, expected) = (cells.len(), self.columns.places.len());
        let needed = match self.separator {
            // Spaces cannot mark an empty cell, so a short row may have lost any column.
            b' ' => expected,
            _ => self.columns.places.iter().rposition(Option::is_some).map_or(0, |last| last + 1),
        };
        if (needed..=expected).contains(&found) {
            return Ok(());
        }
        Err(Fault::new(format!("expected {expected} columns, found {found}: {}", quoted(line))))
    }

    fn typed_value(&self, cell: &[u8], cells: &Cells) -> std::result::Result<f64, &'static str> {
        let value = typed_number(cell).ok_or("which is not a number")?;
        // Semicolons are what spreadsheets write where the comma is the decimal mark.
        let is_settled =
            || self.separator == b';' && !self.used(cells).any(|(cell, _)| cell.contains(&b'.'));
        if may_group_thousands(cell) && !is_settled() {
            return Err("whose comma may mark decimals or thousands; write a decimal point");
        }
        Ok(value)
    }

    /// The cells that are part of a ray, each with its place.
    fn used<'a>(&self, cells: &'a Cells) -> impl Iterator<Item = (&'a [u8], usize)> {
        let places = self.columns.places.iter().enumerate();
        places.filter_map(|(index, place)| place.map(|place| (cells.get(index), place)))
    }
}

/// What a `#` at the start of a line can be, other than the start of a comment.
#[derive(PartialEq)]
enum Hash {
    /// The first column holds numbers, so only a spreadsheet's error.
    Value,
    /// The first column is free, so the start of an id such as `#12`.
    Id,
    /// The same with a space after it, which is also how a row is commented out.
    Spaced,
}

/// `#DIV/0!`, `#N/A`, `#####` and their translations.
fn is_spreadsheet_error(cell: &[u8]) -> bool {
    matches!(cell, [b'#', b'A'..=b'Z' | b'#' | 0x80.., ..])
        && !cell.iter().any(|byte| byte.is_ascii_lowercase() || *byte == b' ')
}

/// Whether a cell is the label of a spreadsheet's last row.
fn is_total(cell: &[u8]) -> bool {
    let label = cell.strip_suffix(b":").unwrap_or(cell);
    let labels = ["total", "totals", "subtotal", "grand total", "sum"];
    labels.iter().any(|known| label.eq_ignore_ascii_case(known.as_bytes()))
}

/// The names that pandas gives to six columns without any.
pub const NUMBERED: [&[u8]; 6] = [b"0", b"1", b"2", b"3", b"4", b"5"];

/// Whether cells are [`NUMBERED`], after the empty name of pandas' index.
pub fn is_numbered_header(cells: &Cells) -> bool {
    cells.get(0).is_empty() && cells.iter().skip(1).eq(NUMBERED)
}

pub fn is_number(cell: &[u8]) -> bool {
    number::parse(cell).or_else(|| typed_number(cell)).is_some()
}

/// A number as a person or a spreadsheet may write it: with a decimal comma, a true minus or a fixed space.
fn typed_number(cell: &[u8]) -> Option<f64> {
    /// Neither writes more digits than these.
    const MAX_BYTES: usize = 64;
    let typed = str::from_utf8(cell).ok()?.trim();
    let mut plain = [0; MAX_BYTES];
    let mut length = 0;
    for letter in typed.chars() {
        *plain.get_mut(length)? = match letter {
            ',' => b'.',
            '\u{2212}' => b'-',
            other => other.try_into().ok()?,
        };
        length += 1;
    }
    number::parse(&plain[..length])
}

/// Whether a number is of the form `1,234`.
fn may_group_thousands(cell: &[u8]) -> bool {
    let digits = &cell[cell.iter().position(u8::is_ascii_digit).unwrap_or(0)..];
    matches!(digits, [b'1'..=b'9', more @ .., b',', _, b'0'..=b'9', _] if more.len() <= 2)
}
