//! NumPy's `.npy` files: rays in, hits out.

mod layout;
mod literal;

use std::io::{Read, Seek, SeekFrom};

use layout::{Block, Layout};

use super::{Fault, Result, memory};

pub const MAGIC: &[u8] = b"\x93NUMPY";

/// NumPy's own limit on the header.
const MAX_HEADER_BYTES: u64 = 10_000;

/// Enough rays that a batch keeps its lanes full, few enough to stay in a core's own cache.
const BLOCK_BYTES: u64 = 192 << 10;

/// The type of a closest hit, and of a yes or no.
pub const HIT: &str = "[('d', '<f4'), ('s', '<f4'), ('t', '<f4'), ('triangle', '<i4')]";
pub const BOOL: &str = "'|b1'";

/// The header for `count` values. Its length is fixed, so it can be rewritten once that is known.
pub fn header(kind: &str, count: u64) -> Vec<u8> {
    const LENGTH: usize = 192;
    let text = format!("{{'descr': {kind}, 'fortran_order': False, 'shape': ({count},), }}");
    let mut header = [MAGIC, &[1, 0, LENGTH as u8 - 10, 0], text.as_bytes()].concat();
    header.resize(LENGTH - 1, b' ');
    header.push(b'\n');
    header
}

/// Cuts a file into blocks. It seeks only in an array in Fortran order.
pub struct Blocks<R> {
    pub layout: Layout,
    reader: R,
    data_start: u64,
    next_ray: u64,
}

impl<R: Read + Seek> Blocks<R> {
    /// Reads the header, and checks it against the file's length where that is known.
    pub fn new(mut reader: R, file_bytes: Option<u64>) -> Result<Self> {
        let mut header_part = |length: u64| {
            let mut bytes = Vec::new();
            match length <= MAX_HEADER_BYTES && append(&mut reader, length, &mut bytes)? {
                true => Ok(bytes),
                false => Err(Fault::new("the .npy header is cut short or too long")),
            }
        };
        let length_bytes = match header_part(8)?.strip_prefix(MAGIC) {
            Some([1, _]) => 2,
            Some([2 | 3, _]) => 4,
            _ => return Err(Fault::new("not a .npy file of version 1, 2 or 3")),
        };
        let length =
            header_part(length_bytes)?.iter().rfold(0, |n, &byte| n << 8 | u64::from(byte));
        let layout = Layout::from_header(&String::from_utf8_lossy(&header_part(length)?))?;
        let data_start = 8 + length_bytes + length;
        let end = data_start + layout.rays * layout.ray_bytes as u64;
        match file_bytes {
            Some(bytes) if bytes < end => Err(cut_short(layout.rays)),
            None if layout.by_column => Err(Fault::new(
                "an array in Fortran order cannot come through a pipe; name its file",
            )),
            _ => Ok(Self { layout, reader, data_start, next_ray: 0 }),
        }
    }

    fn read(&mut self) -> Result<Option<Block>> {
        let (first_ray, rays) = (self.next_ray, self.layout.rays);
        let ray_bytes = self.layout.ray_bytes as u64;
        let count = BLOCK_BYTES.div_ceil(ray_bytes).min(rays - first_ray);
        if count == 0 {
            let more = !self.layout.by_column && append(&mut self.reader, 1, &mut Vec::new())?;
            let cause = format!("more data follows the {rays} rays that the header claims");
            return if more { Err(Fault::new(cause)) } else { Ok(None) };
        }
        let mut bytes = Vec::new();
        memory::reserve(&mut bytes, (count * ray_bytes) as usize)?;
        let parts = if self.layout.by_column { 6 } else { 1 };
        for part in 0..parts {
            if self.layout.by_column {
                let offset = (part * rays + first_ray) * (ray_bytes / 6);
                self.reader.seek(SeekFrom::Start(self.data_start + offset))?;
            }
            if !append(&mut self.reader, count * ray_bytes / parts, &mut bytes)? {
                return Err(cut_short(rays));
            }
        }
        self.next_ray += count;
        Ok(Some(Block { first_ray, bytes }))
    }
}

impl<R: Read + Seek> Iterator for Blocks<R> {
    type Item = Result<Block>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}

/// Appends `length` bytes, and says whether there were so many.
fn append(reader: &mut impl Read, length: u64, bytes: &mut Vec<u8>) -> Result<bool> {
    let start = bytes.len();
    bytes.resize(start + length as usize, 0);
    match reader.read_exact(&mut bytes[start..]) {
        Err(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => Ok(false),
        outcome => Ok(outcome.map(|()| true)?),
    }
}

fn cut_short(rays: u64) -> Fault {
    Fault::new(format!("the header claims {rays} rays, more than the file holds"))
}
