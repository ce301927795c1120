//! What stands above a table's first ray: titles, comments and a header.

use super::cells::{Cells, SEPARATORS, never_closed};
use super::layout::{Layout, NUMBERED, is_number, is_numbered_header};
use super::rows::check_length;
use super::splits::{HALF, Splits, WHOLE};
use crate::formats::rays::{COORDINATES, Columns, is_coordinate};
use crate::formats::text::{Block, quoted};
use crate::formats::{Fault, Result, memory};

/// Titles, comments and a header may take this many rows that are not blank.
const MAX_ROWS_ABOVE: usize = 1000;

/// Reads up to the first ray. Gives the layout and the lines from that ray on, or nothing if there are no rays.
pub fn read(blocks: impl Iterator<Item = Result<Block>>) -> Result<Option<(Layout, Block)>> {
    let (mut head, mut held) = (Head::default(), Block::default());
    for block in blocks {
        let block = block?;
        let found = block.lines().find_map(|(at, line)| head.add_line(at, line).transpose());
        held.append(block)?;
        held.take_above(head.row_start)?;
        if let Some(layout) = found {
            return Ok(Some((layout.map_err(|fault| fault.on_line(head.row_start))?, held)));
        }
    }
    if head.open.is_some() {
        return Err(never_closed().on_line(head.row_start));
    }
    head.skipped.if_no_rays.map_or(Ok(None), Err)
}

/// What has been seen so far.
#[derive(Default)]
struct Head {
    row_count: usize,
    /// The current row's text, and the number of its first line.
    row: Vec<u8>,
    row_start: u64,
    /// The splits in which its last line ended within quotes.
    open: Option<Splits>,
    header: Option<Header>,
    skipped: Skipped,
}

struct Header {
    layout: Layout,
    is_comment: bool,
}

/// The titles and comments that no header has followed, as the faults that they may turn out to be.
#[derive(Default)]
struct Skipped {
    /// One that seems to name the columns. Names that are not understood may well give another order.
    unknown_names: Option<Fault>,
    /// The last title. If it is as wide as the rows below it, it is their header or one of them.
    last_title: Option<(Splits, Fault)>,
    if_no_rays: Option<Fault>,
}

impl Head {
    /// Takes in one more line, and gives the layout if that line ends the first ray.
    fn add_line(&mut self, at: u64, line: &[u8]) -> Result<Option<Layout>> {
        if self.open.is_none() {
            (self.row_start, self.row) = (at, Vec::new());
            if line.iter().all(|byte| SEPARATORS.contains(byte)) {
                return Ok(None);
            }
        }
        memory::reserve(&mut self.row, line.len() + 1)?;
        self.row.extend(line.iter().chain(b"\n"));
        self.open = match self.open.take() {
            None => self.opened_by(line)?,
            Some(mut splits) => {
                check_length(&self.row)?;
                splits.add_line(line)?;
                Some(splits).filter(|splits| splits.finished().next().is_none())
            }
        };
        if self.open.is_some() { Ok(None) } else { self.take_row() }
    }

    /// The splits in which a row's first line leaves a cell open, unless the row is whole in another.
    fn opened_by(&self, line: &[u8]) -> Result<Option<Splits>> {
        if !line.contains(&b'"') {
            return Ok(None);
        }
        let mut splits = Splits::new(line)?;
        let is_whole = |accept| splits.best(None, accept).is_some_and(|best| best.1 == WHOLE);
        if is_whole(is_coordinate) || is_whole(is_number) {
            return Ok(None);
        }
        splits.0.retain(|cells| {
            // In a title, a quote after a space is only punctuation.
            let is_likely = cells.separator != b' '
                || self.separator() == Some(b' ')
                || cells.iter().any(is_coordinate);
            cells.is_open() && is_likely && self.layout(cells).may_go_on(line)
        });
        Ok(Some(splits).filter(|splits| !splits.0.is_empty()))
    }

    fn separator(&self) -> Option<u8> {
        self.header.as_ref().map(|header| header.layout.separator)
    }

    /// The layout if these are the cells of the first ray. Its separator need not be the header's.
    fn layout(&self, cells: &Cells) -> Layout {
        match (&self.header, cells.separator) {
            (Some(header), separator) => Layout { separator, ..header.layout.clone() },
            // Without a header no cell can be empty, so tabs are white space like any other.
            (None, b'\t') => Layout::unnamed(b' '),
            (None, separator) => Layout::unnamed(separator),
        }
    }

    fn take_row(&mut self) -> Result<Option<Layout>> {
        let row = std::mem::take(&mut self.row);
        let splits = Splits::new(&row)?;
        let (cells, numbers) = splits.best(self.separator(), is_number).ok_or_else(never_closed)?;
        self.row_count += 1;
        if self.row_count > MAX_ROWS_ABOVE {
            return Err(Fault::new(format!("no ray in the first {MAX_ROWS_ABOVE} lines")));
        }
        if splits.finished().any(|cells| cells.len() == 0) {
            return Ok(None);
        }
        let (row, layout) = (row.trim_ascii(), self.layout(cells));
        if layout.is_comment(row, cells)? {
            return self.take_comment(row, numbers).map(|()| None);
        }
        if let Some(header) = named_header(&splits).or_else(|| numbered_header(&splits).map(Ok)) {
            self.set_header(header?, false);
            return Ok(None);
        }
        if self.header.is_some() {
            return Ok(Some(layout));
        }
        if numbers < HALF && numbers < cells.len() || numbers < WHOLE && 2 * numbers < cells.len() {
            self.take_title(row, splits);
            return Ok(None);
        }
        self.check_without_header(cells).map(|()| Some(layout))
    }

    fn set_header(&mut self, layout: Layout, is_comment: bool) {
        // A comment below a header may be an old one.
        if !is_comment || self.header.as_ref().is_none_or(|header| header.is_comment) {
            (self.header, self.skipped) = (Some(Header { layout, is_comment }), Skipped::default());
        }
    }

    fn take_comment(&mut self, row: &[u8], numbers: usize) -> Result<()> {
        // NumPy writes its header as a comment.
        let splits = Splits::new(&row[row.iter().take_while(|&&byte| byte == b'#').count()..])?;
        if let Some(Ok(layout)) = named_header(&splits) {
            self.set_header(layout, true);
        } else if splits.may_name_columns() {
            let (names, row) = (COORDINATES.join(","), quoted(row));
            let cause = format!(
                "this comment seems to name the columns, but not as {names}; \
                 rename them, or add that header below it: {row}"
            );
            self.skipped.unknown_names = Some(Fault::at(self.row_start, cause));
        } else if numbers == WHOLE && self.header.is_none() && !row.starts_with(b"# ") {
            // These may be rays with ids such as `#1`, which need a header.
            self.skipped.if_no_rays = Some(self.not_a_ray(row, &splits));
        }
        Ok(())
    }

    fn take_title(&mut self, row: &[u8], splits: Splits) {
        let fault = self.not_a_ray(row, &splits);
        let has_known_names = splits.best(None, is_coordinate).is_some_and(|best| best.1 >= HALF);
        if has_known_names || splits.may_name_columns() {
            self.skipped.unknown_names = Some(fault.clone());
        }
        self.skipped.if_no_rays = Some(fault.clone());
        self.skipped.last_title = Some((splits, fault));
    }

    /// Refuses to take a table for one without a header where it may have one.
    fn check_without_header(&mut self, first_ray: &Cells) -> Result<()> {
        let Skipped { unknown_names, last_title, .. } = std::mem::take(&mut self.skipped);
        let is_as_wide = |title: &Cells| {
            title.separator == first_ray.separator && title.len() == first_ray.len()
        };
        let last_title = last_title.filter(|(splits, _)| splits.finished().any(is_as_wide));
        if let Some(fault) = unknown_names.or(last_title.map(|(_, fault)| fault)) {
            return Err(fault);
        }
        if first_ray.iter().eq(NUMBERED) {
            return Err(Fault::new(format!(
                "0 to 5 may be a ray, or the numbers that pandas gives to columns; \
                 put the header {} above a ray, or in place of the numbers",
                COORDINATES.join(",")
            )));
        }
        Ok(())
    }

    fn not_a_ray(&self, row: &[u8], splits: &Splits) -> Fault {
        let names = splits.best(None, is_coordinate).filter(|best| best.1 >= HALF);
        let fault = match names.map(|(cells, _)| header_of(cells)) {
            Some(Err(fault)) => fault,
            _ if row.contains(&0) => return Fault::new("neither a text table nor a .npy array"),
            _ => {
                let names = COORDINATES.join(",");
                Fault::new(format!("expected six numbers or the header {names}: {}", quoted(row)))
            }
        };
        fault.on_line(self.row_start)
    }
}

fn named_header(splits: &Splits) -> Option<Result<Layout>> {
    let (cells, names) = splits.best(None, is_coordinate)?;
    (names == WHOLE).then(|| header_of(cells))
}

fn header_of(cells: &Cells) -> Result<Layout> {
    let columns = Columns::named(cells.iter(), "column");
    let columns = columns.map_err(|cause| Fault::new(format!("the header {cause}")))?;
    Ok(Layout { separator: cells.separator, columns, is_numbered: false })
}

fn numbered_header(splits: &Splits) -> Option<Layout> {
    let cells = splits.finished().find(|cells| is_numbered_header(cells))?;
    let mut layout = Layout { is_numbered: true, ..Layout::unnamed(cells.separator) };
    layout.columns.places.insert(0, None);
    Some(layout)
}
