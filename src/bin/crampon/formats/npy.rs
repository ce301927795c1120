//! NumPy's `.npy` files: rays in, hits out.

use std::io::{Read, Seek, SeekFrom};

use py_literal::Value;

use super::table::place_of;
use super::{Fault, RAY_COLUMNS, RayRow, Result};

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

/// Reads one number from the start of some bytes.
type Decode = fn(&[u8]) -> f32;

/// The size of a type such as `<f4`, and how to read it if it is a number.
fn scalar(name: &str) -> Option<(usize, Option<Decode>)> {
    macro_rules! decoders {
        ($($code:literal $type:ty),*) => {
            match name.split_at_checked(1)? {
                $(("<" | "|", $code) => Some((|b| <$type>::from_le_bytes(first(b)) as f32) as Decode),
                (">", $code) => Some((|b| <$type>::from_be_bytes(first(b)) as f32) as Decode),)*
                _ => None,
            }
        };
    }
    fn first<const N: usize>(bytes: &[u8]) -> [u8; N] {
        bytes.first_chunk().copied().unwrap_or([0; N])
    }
    let decode = decoders!(
        "f4" f32, "f8" f64, "i1" i8, "i2" i16, "i4" i32, "i8" i64,
        "u1" u8, "u2" u16, "u4" u32, "u8" u64
    );
    let count: u16 = name.get(2..)?.split('[').next()?.parse().ok()?;
    Some((usize::from(count) * if name.get(1..2)? == "U" { 4 } else { 1 }, decode))
}

/// Where a ray's numbers are in the file.
#[derive(Clone)]
pub struct Layout {
    pub rays: u64,
    ray_bytes: usize,
    /// Each column's offset in a ray.
    columns: Vec<(usize, Decode)>,
    /// Fortran order: each column is stored whole, one after another.
    by_column: bool,
    /// The bytes are `RayRow`s as they stand.
    native: bool,
}

impl Layout {
    fn parse(header: &str) -> Result<Self> {
        let damaged = || Fault::new("the .npy header is damaged");
        // The parser backtracks, so its time doubles with each level.
        let depths = header.bytes().scan(0_u32, |depth, byte| {
            *depth += u32::from(b"([{".contains(&byte));
            *depth = depth.saturating_sub(b")]}".contains(&byte).into());
            Some(*depth)
        });
        if depths.max() > Some(5) {
            return Err(damaged());
        }
        let header: Value = header.trim().parse().map_err(|_| damaged())?;
        let entry = |key: &str| {
            let (_, value) = header.as_dict()?.iter().find(|(name, _)| is_text(name, key))?;
            Some(value)
        };
        let sizes = entry("shape").and_then(Value::as_tuple).ok_or_else(damaged)?;
        let shape = sizes.iter().map(|size| u64::try_from(size.as_integer()?).ok());
        let shape: Vec<u64> = shape.collect::<Option<_>>().ok_or_else(damaged)?;
        let fortran = entry("fortran_order").and_then(Value::as_boolean).ok_or_else(damaged)?;
        let types = entry("descr").ok_or_else(damaged)?;
        let (rows, (ray_bytes, columns)) = match (types, &shape[..]) {
            (Value::List(fields), rows) => (rows, named_columns(fields)?),
            (Value::String(name), [rows @ .., 6]) => (rows, plain_columns(name)?),
            (Value::String(name), [rows @ .., 2, 3]) if !fortran => (rows, plain_columns(name)?),
            _ => {
                let cause = format!("the array's shape is {shape:?}; rays need the shape (N, 6)");
                return Err(Fault::new(cause));
            }
        };
        if fortran && rows.len() > 1 {
            return Err(Fault::new("an array in Fortran order must have the shape (N, 6)"));
        }
        let rays = rows.iter().try_fold(1, |rays: u64, &size| rays.checked_mul(size));
        let rays = rays.filter(|rays| rays.checked_mul(2 * ray_bytes as u64).is_some());
        let by_column = fortran && types.is_string();
        let native = cfg!(target_endian = "little") && is_text(types, "<f4") && !by_column;
        Ok(Self { rays: rays.ok_or_else(damaged)?, ray_bytes, columns, by_column, native })
    }

    /// Appends a block's rays, up to the first that is not finite.
    pub fn parse_block(&self, block: &Block, rays: &mut Vec<RayRow>) -> Result<()> {
        let (start, count) = (rays.len(), block.bytes.len() / self.ray_bytes);
        if self.native {
            let rows = block.bytes.chunks_exact(size_of::<RayRow>());
            rays.extend(rows.map(bytemuck::pod_read_unaligned::<RayRow>));
        } else {
            let (spread, step) =
                if self.by_column { (count, self.ray_bytes / 6) } else { (1, self.ray_bytes) };
            rays.resize(start + count, [0.0; 6]);
            for (place, (offset, decode)) in self.columns.iter().enumerate() {
                let numbers = block.bytes[offset * spread..].chunks(step);
                rays[start..].iter_mut().zip(numbers).for_each(|(ray, at)| ray[place] = decode(at));
            }
        }
        let numbers = rays[start..].as_flattened();
        // Without an early exit this is a few instructions for each vector of numbers.
        if numbers.iter().fold(true, |all, number| all & number.is_finite()) {
            return Ok(());
        }
        let bad = numbers.iter().position(|number| !number.is_finite()).unwrap_or(0);
        rays.truncate(start + bad / 6);
        let (name, row) = (RAY_COLUMNS[bad % 6], block.first_ray + bad as u64 / 6);
        Err(Fault::new(format!("{name} in row {row} (counting from 0) is not a finite f32")))
    }
}

fn is_text(value: &Value, text: &str) -> bool {
    value.as_string().is_some_and(|value| value == text)
}

fn plain_columns(name: &str) -> Result<(usize, Vec<(usize, Decode)>)> {
    match scalar(name) {
        Some((size, Some(decode))) => Ok((6 * size, (0..6).map(|i| (i * size, decode)).collect())),
        _ => Err(Fault::new(format!("the type {name:?} is not float32, float64 or an integer"))),
    }
}

fn named_columns(fields: &[Value]) -> Result<(usize, Vec<(usize, Decode)>)> {
    let (mut ray_bytes, mut columns) = (0, [None; 6]);
    for field in fields {
        let unreadable = || Fault::new(format!("cannot read the field {field}"));
        let Some([Value::String(name), Value::String(kind)]) = field.as_tuple().map(|f| &f[..])
        else {
            return Err(unreadable());
        };
        let (size, decode) = scalar(kind).ok_or_else(unreadable)?;
        if let Some(place) = place_of(name.as_bytes())
            && columns[place].replace((ray_bytes, decode.ok_or_else(unreadable)?)).is_some()
        {
            return Err(Fault::new(format!("the array has more than one {}", RAY_COLUMNS[place])));
        }
        ray_bytes += size;
    }
    let found = columns.into_iter().zip(RAY_COLUMNS).map(|(column, name)| {
        column.ok_or_else(|| Fault::new(format!("the array has no field {name}")))
    });
    Ok((ray_bytes, found.collect::<Result<_>>()?))
}

/// Whole rays, as stored.
pub struct Block {
    first_ray: u64,
    bytes: Vec<u8>,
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
        let layout = Layout::parse(&String::from_utf8_lossy(&header_part(length)?))?;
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
        let mut bytes = Vec::with_capacity((count * ray_bytes) as usize);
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
