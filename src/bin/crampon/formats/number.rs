//! Numbers as text and as bytes, read in `f64`.

/// A number that takes up the whole text.
#[inline]
pub fn parse(text: &[u8]) -> Option<f64> {
    parse_start(text).and_then(|(value, length)| (length == text.len()).then_some(value))
}

/// The next three words, if they are numbers.
#[inline]
pub fn parse_point<'a>(words: &mut impl Iterator<Item = &'a [u8]>) -> Option<[f64; 3]> {
    Some([parse(words.next()?)?, parse(words.next()?)?, parse(words.next()?)?])
}

#[inline]
pub fn parse_integer(text: &[u8]) -> Option<i64> {
    str::from_utf8(text).ok()?.parse().ok()
}

/// The number at the start of a text, and its length. It rounds to the `f32` nearest to the text.
#[inline]
pub fn parse_start(text: &[u8]) -> Option<(f64, usize)> {
    /// The bits of an `f64` that are zero in an `f32`, and also halfway between two.
    const BELOW_HALFWAY: u64 = (1 << 28) - 1;
    let (value, length) = fast_float2::parse_partial::<f64, _>(text).ok()?;
    let may_be_halfway = value.to_bits() & BELOW_HALFWAY == 0 && f64::from(value as f32) != value;
    Some((if may_be_halfway { break_tie(value, text) } else { value }, length))
}

/// Rounding twice goes wrong only where the first rounding ends halfway between two `f32`.
/// One step of `f64` towards the text's side mends that.
#[cold]
fn break_tie(value: f64, text: &[u8]) -> f64 {
    match fast_float2::parse_partial::<f32, _>(text) {
        Ok((nearest, _)) if nearest > value as f32 => value.next_up(),
        Ok((nearest, _)) if nearest < value as f32 => value.next_down(),
        _ => value,
    }
}

/// Whether a number is finite, and stays so when the kernel gets it.
#[inline]
pub fn fits_f32(number: f64) -> bool {
    (number as f32).is_finite()
}

/// A type of number in a binary file.
#[derive(Clone, Copy, PartialEq)]
pub enum Scalar {
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    F32,
    F64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ByteOrder {
    Little,
    Big,
}

impl Scalar {
    /// In bytes.
    #[inline]
    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    /// The number at the start of some bytes, if there are enough.
    #[inline(always)]
    pub fn read(self, bytes: &[u8], order: ByteOrder) -> Option<f64> {
        macro_rules! read {
            ($type:ty) => {
                match order {
                    ByteOrder::Little => <$type>::from_le_bytes(*bytes.first_chunk()?) as f64,
                    ByteOrder::Big => <$type>::from_be_bytes(*bytes.first_chunk()?) as f64,
                }
            };
        }
        Some(match self {
            Self::I8 => read!(i8),
            Self::I16 => read!(i16),
            Self::I32 => read!(i32),
            Self::I64 => read!(i64),
            Self::U8 => read!(u8),
            Self::U16 => read!(u16),
            Self::U32 => read!(u32),
            Self::U64 => read!(u64),
            Self::F32 => read!(f32),
            Self::F64 => read!(f64),
        })
    }
}
