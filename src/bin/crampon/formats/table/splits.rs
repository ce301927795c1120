//! A row whose separator is not known yet, cut at each that it may be.

use super::cells::{Cells, SEPARATORS};
use super::layout::is_number;
use crate::formats::Result;
use crate::formats::rays::COORDINATES;
use crate::formats::text::lines;

/// A row with so many names or numbers has all that a ray needs, and one with half as many is meant to.
pub const WHOLE: usize = COORDINATES.len();
pub const HALF: usize = WHOLE / 2;

pub struct Splits(pub Vec<Cells>);

impl Splits {
    /// The ways in which a text is one row, or the start of one.
    pub fn new(text: &[u8]) -> Result<Self> {
        let mut splits = Self(SEPARATORS.map(Cells::new).into());
        for (index, line) in lines(text).enumerate() {
            splits.0.retain(|cells| index == 0 || cells.is_open());
            splits.add_line(line)?;
        }
        Ok(splits)
    }

    /// Drops the splits that the line does not suit. It is a fault if that is all of them.
    pub fn add_line(&mut self, line: &[u8]) -> Result<()> {
        let mut fault = None;
        self.0.retain_mut(|cells| cells.add_line(line).map_err(|it| fault = Some(it)).is_ok());
        fault.filter(|_| self.0.is_empty()).map_or(Ok(()), Err)
    }

    pub fn finished(&self) -> impl DoubleEndedIterator<Item = &Cells> {
        self.0.iter().filter(|cells| !cells.is_open())
    }

    /// The first split in which `accept` takes six cells, or else the most, and that count up to six.
    pub fn best(
        &self,
        preferred: Option<u8>,
        accept: fn(&[u8]) -> bool,
    ) -> Option<(&Cells, usize)> {
        let count = |cells: &Cells| cells.iter().filter(|cell| accept(cell)).take(WHOLE).count();
        let counted = self.finished().rev().map(|cells| (cells, count(cells)));
        counted.max_by_key(|&(cells, count)| (count, Some(cells.separator) == preferred))
    }

    /// Whether the row reads as the names of a ray's columns, whatever they mean, rather than as prose.
    pub fn may_name_columns(&self) -> bool {
        self.finished().any(|cells| {
            let names: Vec<_> = cells.iter().filter_map(without_punctuation).collect();
            let is_six = names.len() == WHOLE && !names.iter().any(|name| is_number(name));
            let vectors = count_vectors(&names);
            let is_direction_first =
                names.len() == 2 && starts_with(names[0], "dir") && starts_with(names[1], "orig");
            // Spaces part the words of a sentence too.
            is_direction_first
                || vectors >= 2
                || is_six && (vectors == 1 || cells.separator != b' ')
        })
    }
}

fn without_punctuation(cell: &[u8]) -> Option<&[u8]> {
    let is_kept = |byte: &u8| !byte.is_ascii_punctuation();
    cell.get(cell.iter().position(is_kept)?..=cell.iter().rposition(is_kept)?)
}

fn starts_with(name: &[u8], start: &str) -> bool {
    name.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start.as_bytes()))
}

fn count_vectors(mut names: &[&[u8]]) -> usize {
    let mut count = 0;
    while let Some(at) = names.windows(3).position(are_components) {
        (count, names) = (count + 1, &names[at + 3..]);
    }
    count
}

/// Whether names differ in one letter, as `vx vy vz` do, or in their last word, as `to_east to_north to_up`.
fn are_components(names: &[&[u8]]) -> bool {
    fn stem(name: &[u8]) -> Option<&[u8]> {
        name.iter().rposition(|byte| b"_.".contains(byte)).map(|mark| &name[..mark])
    }
    let is_name = |name: &&[u8]| name.iter().any(u8::is_ascii_alphabetic) && !is_number(name);
    names.iter().all(is_name)
        && names.windows(2).all(|pair| {
            let changes = pair[0].iter().zip(pair[1]).filter(|(a, b)| a != b).count();
            pair[0].len() == pair[1].len() && changes == 1
                || stem(pair[0]).is_some() && stem(pair[0]) == stem(pair[1])
        })
}
