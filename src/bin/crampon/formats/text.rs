//! Text as lines and words, whatever the platform that saved it.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr, memchr_iter, memchr2, memrchr2};

use super::{Fault, Result, memory};

/// The longest line of rays or pairs. Two hulls of the largest size take less than half of it.
pub const MAX_LINE_BYTES: usize = 32 << 20;

/// A block is a few thousand rows: about a millisecond of work, within a core's own cache.
const BLOCK_BYTES: usize = 256 << 10;

/// Drops a byte-order mark and turns UTF-16 into UTF-8. Other bytes pass as they are.
pub fn decoded(reader: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader)
}

/// [`decoded`], for a file that is in memory.
pub fn decode(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    memory::reserve(&mut text, bytes.len())?;
    decoded(bytes).read_to_end(&mut text)?;
    Ok(text)
}

/// The lines of a text, without their LF, CR LF or CR.
pub fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    std::iter::from_fn(move || take_line(&mut text))
}

/// Takes the first of its [`lines`] off a text.
#[inline]
pub fn take_line<'a>(text: &mut &'a [u8]) -> Option<&'a [u8]> {
    if text.is_empty() {
        return None;
    }
    let (line, rest) = text.split_at(memchr2(b'\n', b'\r', text).unwrap_or(text.len()));
    *text = rest.strip_prefix(b"\r\n").or(rest.get(1..)).unwrap_or_default();
    Some(line)
}

/// Whether bytes are only what programs pad a file's end with: white space, zeros and DOS's end mark.
pub fn is_padding(bytes: &[u8]) -> bool {
    bytes.iter().all(|byte| byte.is_ascii_whitespace() || matches!(byte, 0 | 0x1a))
}

/// The parts of a line between runs of white space.
pub fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// A piece of the input as a message shows it: quoted, escaped and short.
pub fn quoted(text: &[u8]) -> String {
    const SHOWN: usize = 60;
    let shown = String::from_utf8_lossy(&text[..text.len().min(SHOWN)]);
    format!("{shown:?}{}", if text.len() > SHOWN { "..." } else { "" })
}

/// Whole lines from a stream.
#[derive(Default)]
pub struct Block {
    first_line: u64,
    text: Vec<u8>,
}

impl Block {
    /// Each line with its number in the stream.
    pub fn lines(&self) -> impl Iterator<Item = (u64, &[u8])> {
        (self.first_line..).zip(lines(&self.text))
    }

    /// Adds the lines that come next in the stream.
    pub fn append(&mut self, next: Self) -> Result<()> {
        if self.text.is_empty() {
            *self = next;
            return Ok(());
        }
        memory::reserve(&mut self.text, next.text.len() + 1)?;
        // Otherwise an empty line after it would be taken for the rest of a CR LF.
        self.text.extend(self.text.ends_with(b"\r").then_some(b'\n'));
        self.text.extend(next.text);
        Ok(())
    }

    /// Takes off the lines above one of its lines.
    pub fn take_above(&mut self, line: u64) -> Result<Self> {
        if line <= self.first_line {
            return Ok(Self::default());
        }
        let mut rest = &self.text[..];
        for _ in self.first_line..line {
            take_line(&mut rest);
        }
        let rest = Self { first_line: line, text: memory::collect(rest.iter().copied())? };
        self.text.truncate(self.text.len() - rest.text.len());
        Ok(std::mem::replace(self, rest))
    }
}

impl AsRef<[u8]> for Block {
    fn as_ref(&self) -> &[u8] {
        &self.text
    }
}

/// Cuts a stream into blocks, handing on the lines that have come without waiting for more.
pub struct Blocks<R> {
    reader: R,
    next_line: u64,
    unfinished: Vec<u8>,
    /// The last block ended in a CR, so an LF that comes next is the same line break.
    after_return: bool,
}

impl<R: Read> Blocks<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, next_line: 1, unfinished: Vec::new(), after_return: false }
    }

    fn read(&mut self) -> Result<Option<Block>> {
        let mut text = std::mem::take(&mut self.unfinished);
        let mut filled = text.len();
        let end = loop {
            let start = filled;
            let missing = start + BLOCK_BYTES - text.len();
            memory::reserve(&mut text, missing)?;
            text.resize(start + BLOCK_BYTES, 0);
            filled += self.reader.read(&mut text[start..])?;
            let fresh = &text[start..filled];
            if start + memchr2(b'\n', b'\r', fresh).unwrap_or(fresh.len()) > MAX_LINE_BYTES {
                let cause = format!("the line is past the limit of {} MiB", MAX_LINE_BYTES >> 20);
                return Err(Fault::at(self.next_line, cause));
            }
            match memrchr2(b'\n', b'\r', fresh) {
                Some(last) => break start + last + 1,
                None if filled == 0 => return Ok(None),
                None if fresh.is_empty() => break filled,
                None => {}
            }
        };
        self.unfinished = text[end..filled].to_vec();
        text.truncate(end);
        if self.after_return && text[0] == b'\n' {
            text.remove(0);
        }
        self.after_return = text.ends_with(b"\r");
        let first_line = self.next_line;
        self.next_line += match memchr(b'\r', &text) {
            None => memchr_iter(b'\n', &text).count(),
            Some(_) => lines(&text).count(),
        } as u64;
        Ok(Some(Block { first_line, text }))
    }
}

impl<R: Read> Iterator for Blocks<R> {
    type Item = Result<Block>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}
