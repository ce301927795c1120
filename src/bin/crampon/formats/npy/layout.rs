//! Where an array's header says that each ray's numbers are.

use super::literal::Literal;
use crate::formats::number::{ByteOrder, Scalar};
use crate::formats::origin::Origin;
use crate::formats::rays::{Columns, Flaw, RayRow};
use crate::formats::{Fault, Result};

/// The largest record, so that a block of one is still small.
const MAX_RECORD_BYTES: usize = 32 << 20;

type Number = (Scalar, ByteOrder);

/// A column that is part of a ray.
#[derive(Clone)]
struct Field {
    place: usize,
    /// In bytes from the start of a record.
    offset: usize,
    number: Number,
}

#[derive(Clone)]
pub struct Layout {
    pub rays: u64,
    pub(super) ray_bytes: usize,
    /// Fortran order: each column is stored whole, one after another.
    pub(super) by_column: bool,
    /// The type of every number, if the rays are six little-endian numbers each, one ray after another.
    plain: Option<Scalar>,
    columns: Columns,
    fields: Vec<Field>,
}

/// Whole rays, as stored.
pub struct Block {
    pub(super) first_ray: u64,
    pub(super) bytes: Vec<u8>,
}

impl AsRef<[u8]> for Block {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Layout {
    pub(super) fn from_header(header: &str) -> Result<Self> {
        let damaged = || Fault::new("the .npy header is damaged");
        let header = Literal::parse(header).ok_or_else(damaged)?;
        let shape = header.get("shape").and_then(Literal::sizes).ok_or_else(damaged)?;
        let fortran = match header.get("fortran_order") {
            Some(Literal::Word("True")) => true,
            Some(Literal::Word("False")) => false,
            _ => return Err(damaged()),
        };
        let (rows, layout) = match (header.get("descr").ok_or_else(damaged)?, &shape[..]) {
            (Literal::Items(fields), rows) => (rows, Self::of_records(fields)?),
            (Literal::Text(name), [rows @ .., 6]) => (rows, Self::of_numbers(name, fortran)?),
            (Literal::Text(name), [rows @ .., 2, 3]) if !fortran => {
                (rows, Self::of_numbers(name, fortran)?)
            }
            _ => {
                let cause = format!("the array's shape is {shape:?}; rays need the shape (N, 6)");
                return Err(Fault::new(cause));
            }
        };
        if fortran && rows.len() > 1 {
            return Err(Fault::new("an array in Fortran order must have the shape (N, 6)"));
        }
        let rays = rows.iter().try_fold(1, |rays: u64, &size| rays.checked_mul(size));
        let rays = rays.filter(|rays| rays.checked_mul(2 * layout.ray_bytes as u64).is_some());
        Ok(Self { rays: rays.ok_or_else(damaged)?, ..layout })
    }

    fn of_numbers(name: &str, by_column: bool) -> Result<Self> {
        let unknown = format!("the type {name:?} is not float32, float64 or an integer");
        let number = number(name).ok_or(Fault::new(unknown))?;
        let size = number.0.size();
        Ok(Self {
            rays: 0,
            ray_bytes: 6 * size,
            by_column,
            plain: (number.1 == ByteOrder::Little && !by_column).then_some(number.0),
            columns: Columns::unnamed(),
            fields: (0..6).map(|place| Field { place, offset: place * size, number }).collect(),
        })
    }

    fn of_records(entries: &[Literal]) -> Result<Self> {
        let (mut ray_bytes, mut found) = (0, Vec::new());
        for (index, entry) in entries.iter().enumerate() {
            let unreadable = || Fault::new(format!("cannot read field {index} (counting from 0)"));
            let Some([Literal::Text(name), Literal::Text(kind)]) = entry.items() else {
                return Err(unreadable());
            };
            found.push((*name, ray_bytes, *kind));
            ray_bytes += size(kind).ok_or_else(unreadable)?;
        }
        if ray_bytes > MAX_RECORD_BYTES {
            let limit = MAX_RECORD_BYTES >> 20;
            return Err(Fault::new(format!("a record is past the limit of {limit} MiB")));
        }
        let columns = Columns::named(found.iter().map(|(name, ..)| name.as_bytes()), "field")
            .map_err(|cause| Fault::new(format!("the array {cause}")))?;
        let used =
            found.iter().zip(&columns.places).filter_map(|(it, place)| Some((it, (*place)?)));
        let fields = used.map(|(&(name, offset, kind), place)| {
            let unknown = format!("the field {name:?} is not float32, float64 or an integer");
            Ok(Field { place, offset, number: number(kind).ok_or(Fault::new(unknown))? })
        });
        let fields = fields.collect::<Result<_>>()?;
        Ok(Self { rays: 0, ray_bytes, by_column: false, plain: None, columns, fields })
    }

    /// Appends a block's rays, up to the first that is wrong.
    pub fn parse(&self, block: &Block, origin: Origin, rays: &mut Vec<RayRow>) -> Result<()> {
        let (start, count) = (rays.len(), block.bytes.len() / self.ray_bytes);
        match self.plain {
            Some(Scalar::F32) => {
                plain_rays(block, |it| f32::from_le_bytes(it).into(), origin, rays)
            }
            Some(Scalar::F64) => plain_rays(block, f64::from_le_bytes, origin, rays),
            _ => {}
        }
        let (spread, step) =
            if self.by_column { (count, self.ray_bytes / 6) } else { (1, self.ray_bytes) };
        let mut values = self.columns.defaults;
        for row in rays.len() - start..count {
            for &Field { place, offset, number: (scalar, order) } in &self.fields {
                let bytes = &block.bytes[offset * spread + row * step..];
                values[place] = scalar.read(bytes, order).unwrap_or(f64::NAN);
            }
            rays.push(self.columns.ray(&values, origin).map_err(|Flaw { place, cause }| {
                let (name, value) = (self.columns.name(place), values[place]);
                let row = block.first_ray + row as u64;
                Fault::new(format!("{name} in row {row} (counting from 0) is {value:?}, {cause}"))
            })?);
        }
        Ok(())
    }
}

/// A quicker way through the usual arrays. It stops before a ray that is wrong.
#[inline(never)]
fn plain_rays<const SIZE: usize>(
    block: &Block,
    read: impl Fn([u8; SIZE]) -> f64,
    origin: Origin,
    rays: &mut Vec<RayRow>,
) {
    let rows = block.bytes.as_chunks().0.as_chunks().0.iter();
    rays.extend(rows.map_while(|row| RayRow::new(row.map(&read), origin).ok()));
}

/// A type such as `<f4`, if it is a number.
fn number(name: &str) -> Option<Number> {
    let (order, code) = name.split_at_checked(1)?;
    let order = match order {
        "<" | "|" => ByteOrder::Little,
        ">" => ByteOrder::Big,
        _ => return None,
    };
    let scalar = match code {
        "f4" => Scalar::F32,
        "f8" => Scalar::F64,
        "i1" => Scalar::I8,
        "i2" => Scalar::I16,
        "i4" => Scalar::I32,
        "i8" => Scalar::I64,
        "u1" => Scalar::U8,
        "u2" => Scalar::U16,
        "u4" => Scalar::U32,
        "u8" => Scalar::U64,
        _ => return None,
    };
    Some((scalar, order))
}

/// The bytes of any type, such as `<f4`, `<U12` or `<M8[ns]`.
fn size(name: &str) -> Option<usize> {
    let count: u16 = name.get(2..)?.split('[').next()?.parse().ok()?;
    Some(usize::from(count) * if name.get(1..2)? == "U" { 4 } else { 1 })
}
