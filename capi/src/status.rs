//! What a call returns.

use core::ffi::c_char;

use crampon::{Error, QueryError};

/// An answer, or why there is none. Every error is negative, so test for `== CRAMPON_HIT`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum Status {
    /// The answer is yes: the shapes overlap, or there is a contact, an impact or a hit.
    Hit = 1,
    /// The call is done. To a question it means no, and `CRAMPON_MISS` is the same value.
    Ok = 0,
    /// A pointer that is needed is null.
    NullPointer = -1,
    /// A pointer does not suit its type, or memory is not at a multiple of `CRAMPON_ALIGNMENT`.
    Misaligned = -2,
    /// A shape or a patch has an unknown kind, no points, or a size that is negative or not finite.
    BadShape = -3,
    /// A pose, motion, ray or limit is not finite, or a rotation is all zeros.
    BadPlacement = -4,
    /// The cap on steps was reached before a yes or a no.
    Undecided = -5,
    /// Two counts that go together differ.
    LengthMismatch = -6,
    /// The memory is too short, or the scene is full.
    NoRoom = -7,
    /// An index or a handle names nothing.
    BadIndex = -8,
    /// A point or a box holds a NaN or an infinity.
    NotFinite = -9,
    /// A count is past a limit.
    TooLarge = -10,
    /// Stored bytes are damaged, or of an unknown layout.
    BadBytes = -11,
    /// The mesh is read in place from bytes, and cannot be changed.
    ReadOnly = -12,
}

/// A sentence on a status, which lives for ever.
#[unsafe(no_mangle)]
pub extern "C" fn crampon_status_text(status: i32) -> *const c_char {
    let texts = [
        (Status::Hit, c"yes"),
        (Status::Ok, c"done, or no"),
        (Status::NullPointer, c"a pointer is null"),
        (Status::Misaligned, c"a pointer is misaligned"),
        (Status::BadShape, c"a shape has an unknown kind, no points or a bad size"),
        (Status::BadPlacement, c"a pose, motion, ray or limit is not valid"),
        (Status::Undecided, c"the cap on steps was reached before an answer"),
        (Status::LengthMismatch, c"two counts that go together differ"),
        (Status::NoRoom, c"the memory is too short, or the scene is full"),
        (Status::BadIndex, c"an index or a handle names nothing"),
        (Status::NotFinite, c"a point or a box is not finite"),
        (Status::TooLarge, c"a count is past a limit"),
        (Status::BadBytes, c"the bytes are damaged or of an unknown layout"),
        (Status::ReadOnly, c"a mesh that is read in place cannot be changed"),
    ];
    let found = texts.iter().find(|(known, _)| *known as i32 == status);
    found.map_or(c"not a status", |(_, text)| text).as_ptr()
}

/// Runs a function's body, in which `?` refuses the call.
#[inline(always)]
pub(crate) fn run<T: Into<Status>>(body: impl FnOnce() -> Result<T, Status>) -> Status {
    body().map_or_else(|refusal| refusal, Into::into)
}

impl From<()> for Status {
    fn from((): ()) -> Self {
        Self::Ok
    }
}

impl From<bool> for Status {
    fn from(is_hit: bool) -> Self {
        if is_hit { Self::Hit } else { Self::Ok }
    }
}

impl From<QueryError> for Status {
    fn from(error: QueryError) -> Self {
        match error {
            QueryError::BadShape => Self::BadShape,
            QueryError::BadPlacement => Self::BadPlacement,
            _ => Self::Undecided,
        }
    }
}

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        match error {
            Error::LengthMismatch { .. } => Self::LengthMismatch,
            Error::Capacity { .. } => Self::NoRoom,
            Error::BadIndex { .. } => Self::BadIndex,
            Error::NotFinite { .. } => Self::NotFinite,
            Error::TooLarge { .. } => Self::TooLarge,
            Error::BadBytes => Self::BadBytes,
            Error::Query(error) => error.into(),
            _ => Self::Undecided,
        }
    }
}

impl<T: Into<Self>, E: Into<Self>> From<Result<T, E>> for Status {
    fn from(result: Result<T, E>) -> Self {
        result.map_or_else(Into::into, Into::into)
    }
}
