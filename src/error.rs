//! Why a call, or one query of a batch, has no answer.

use core::fmt;

/// Why a call was refused. A refused call leaves the caller's data as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Error {
    /// Two slices that go together differ in length.
    LengthMismatch {
        /// The length that the input calls for.
        expected: usize,
        /// The length given.
        found: usize,
    },
    /// The storage is too small.
    Capacity {
        /// How many elements it must hold.
        needed: usize,
    },
    /// An index or a handle names nothing.
    BadIndex {
        /// The index as given.
        index: usize,
    },
    /// An element of the input holds a NaN or an infinity.
    NotFinite {
        /// The element's position in its slice.
        index: usize,
    },
    /// The input is past a stated limit.
    TooLarge {
        /// The most that is accepted.
        limit: usize,
    },
    /// Stored bytes are damaged, misaligned, or of an unknown layout.
    BadBytes,
    /// One query had no answer.
    Query(QueryError),
}

/// Why one query has no answer. In a batch, the other queries are not affected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
// As wide as an answer's fields, so that a `Result` is not copied at odd offsets.
#[repr(u32)]
pub enum QueryError {
    /// A shape is empty, or has a size that is negative or not finite.
    BadShape,
    /// A position, rotation, motion, ray or limit is not finite, or a rotation is all zeros.
    BadPlacement,
    /// The cap on steps was reached before a yes or a no.
    Undecided,
}

impl Error {
    /// Refuses an output slice whose length is not the input's.
    pub(crate) fn check_length(expected: usize, found: usize) -> Result<(), Self> {
        if expected == found { Ok(()) } else { Err(Self::LengthMismatch { expected, found }) }
    }
}

impl From<QueryError> for Error {
    fn from(error: QueryError) -> Self {
        Self::Query(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::LengthMismatch { expected, found } => {
                write!(out, "a slice has {found} elements where {expected} are expected")
            }
            Self::Capacity { needed } => write!(out, "the storage must hold {needed} elements"),
            Self::BadIndex { index } => write!(out, "index {index} names nothing"),
            Self::NotFinite { index } => write!(out, "element {index} is not finite"),
            Self::TooLarge { limit } => write!(out, "the input is past the limit of {limit}"),
            Self::BadBytes => {
                out.write_str("the bytes are damaged, misaligned or of an unknown layout")
            }
            Self::Query(error) => error.fmt(out),
        }
    }
}

impl fmt::Display for QueryError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::BadShape => "a shape is empty, or has a size that is negative or not finite",
            Self::BadPlacement => {
                "a position, rotation, motion or limit is not finite, or a rotation is all zeros"
            }
            Self::Undecided => "the cap on steps was reached before an answer",
        })
    }
}

impl core::error::Error for Error {}
impl core::error::Error for QueryError {}
