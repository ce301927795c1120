//! From the caller's pointers to references. Outputs and raw memory may be uninitialised, so they are `MaybeUninit`
//! until they are written.

use core::mem::MaybeUninit;
use core::ptr::NonNull;

use crampon::QueryError;
use crampon::scene::Block;

use crate::status::Status;

/// A C type with the layout of a type of the library, so that arrays of it are passed without a copy.
///
/// # Safety
/// The two types have the same fields in the same order.
pub(crate) unsafe trait Mirror: Sized {
    type Rust;

    /// The same address under the library's type.
    #[inline(always)]
    fn rust(pointer: *const Self) -> *mut Self::Rust {
        const {
            assert!(size_of::<Self>() == size_of::<Self::Rust>());
            assert!(align_of::<Self>() == align_of::<Self::Rust>());
        }
        pointer.cast_mut().cast()
    }

    #[inline(always)]
    fn of(value: &Self::Rust) -> *const Self {
        core::ptr::from_ref(value).cast()
    }
}

/// The start of `count` elements. With none, any pointer will do.
#[inline(always)]
fn checked<T>(pointer: *mut T, count: usize) -> Result<NonNull<T>, Status> {
    match NonNull::new(pointer) {
        _ if count == 0 => Ok(NonNull::dangling()),
        None => Err(Status::NullPointer),
        Some(start) if !start.is_aligned() => Err(Status::Misaligned),
        Some(_) if count > isize::MAX as usize / size_of::<T>() => Err(Status::TooLarge),
        Some(start) => Ok(start),
    }
}

#[inline(always)]
pub(crate) unsafe fn one<'a, T>(pointer: *const T) -> Result<&'a T, Status> {
    Ok(checked(pointer.cast_mut(), 1)?.as_ref())
}

#[inline(always)]
pub(crate) unsafe fn one_mut<'a, T>(pointer: *mut T) -> Result<&'a mut T, Status> {
    Ok(checked(pointer, 1)?.as_mut())
}

#[inline(always)]
pub(crate) unsafe fn many<'a, T>(pointer: *const T, count: usize) -> Result<&'a [T], Status> {
    Ok(NonNull::slice_from_raw_parts(checked(pointer.cast_mut(), count)?, count).as_ref())
}

#[inline(always)]
pub(crate) unsafe fn many_mut<'a, T>(pointer: *mut T, count: usize) -> Result<&'a mut [T], Status> {
    Ok(NonNull::slice_from_raw_parts(checked(pointer, count)?, count).as_mut())
}

/// The place for one output.
#[inline(always)]
pub(crate) unsafe fn out<'a, T>(pointer: *mut T) -> Result<&'a mut MaybeUninit<T>, Status> {
    one_mut(pointer.cast())
}

/// The places for `count` outputs.
#[inline(always)]
pub(crate) unsafe fn outs<'a, T>(
    pointer: *mut T,
    count: usize,
) -> Result<&'a mut [MaybeUninit<T>], Status> {
    many_mut(pointer.cast(), count)
}

/// Gives each place a value, for the library's calls that take a slice of values.
#[inline(always)]
pub(crate) fn filled<T: Copy>(places: &mut [MaybeUninit<T>], value: T) -> &mut [T] {
    places.fill(MaybeUninit::new(value));
    // SAFETY: each place was just written.
    unsafe { &mut *(core::ptr::from_mut(places) as *mut [T]) }
}

/// The place for one answer of a batch that converts its answers, and so needs no [`filled`] slice.
#[repr(transparent)]
pub(crate) struct Answer<T>(MaybeUninit<T>);

impl<Found, T: From<Result<Found, QueryError>>> From<Result<Found, QueryError>> for Answer<T> {
    #[inline(always)]
    fn from(found: Result<Found, QueryError>) -> Self {
        Self(MaybeUninit::new(found.into()))
    }
}

impl<T> Answer<T> {
    #[inline(always)]
    pub unsafe fn places<'a>(pointer: *mut T, count: usize) -> Result<&'a mut [Self], Status> {
        many_mut(pointer.cast(), count)
    }
}

/// As [`many_mut`], but null gives no elements.
#[inline(always)]
pub(crate) unsafe fn optional<'a, T>(pointer: *mut T, count: usize) -> Result<&'a mut [T], Status> {
    many_mut(pointer, if pointer.is_null() { 0 } else { count })
}

/// One input under the library's type.
#[inline(always)]
pub(crate) unsafe fn read<'a, T: Mirror>(pointer: *const T) -> Result<&'a T::Rust, Status> {
    one(T::rust(pointer))
}

/// The whole elements in the caller's raw memory, of which there must be at least one.
#[inline(always)]
pub(crate) unsafe fn memory<'a, T>(
    start: *mut core::ffi::c_void,
    bytes: usize,
) -> Result<&'a mut [MaybeUninit<T>], Status> {
    const { assert!(align_of::<T>() <= ALIGNMENT && align_of::<Block>() == ALIGNMENT) };
    checked(start.cast::<Block>(), 1)?;
    if bytes < size_of::<T>() {
        return Err(Status::NoRoom);
    }
    many_mut(start.cast(), bytes / size_of::<T>())
}

/// The caller's raw memory starts at a multiple of this.
pub const ALIGNMENT: usize = 64;

/// The blocks of a mesh or a tree. With no start, which is how a zeroed struct has it, there are none.
#[derive(Clone, Copy)]
pub(crate) struct Blocks {
    start: Option<NonNull<Block>>,
    count: usize,
}

impl Blocks {
    /// The first `count` blocks of some memory, cleared. Whatever else can refuse a build must come first, since a
    /// refused build leaves the memory as it was.
    pub fn cleared(memory: &mut [MaybeUninit<Block>], count: usize) -> Result<Self, Status> {
        let refusal = if count == usize::MAX { Status::TooLarge } else { Status::NoRoom };
        let blocks = filled(memory.get_mut(..count).ok_or(refusal)?, Block::ZERO);
        Ok(Self { count, start: Some(NonNull::from(blocks).cast()) })
    }

    /// Blocks that [`as_mut`](AsMut::as_mut) must never be called on.
    pub fn read_only(blocks: &[Block]) -> Self {
        Self { count: blocks.len(), start: Some(NonNull::from(blocks).cast()) }
    }

    #[inline(always)]
    fn all(self) -> NonNull<[Block]> {
        NonNull::slice_from_raw_parts(self.start.unwrap_or(NonNull::dangling()), self.count)
    }
}

impl AsRef<[Block]> for Blocks {
    #[inline(always)]
    fn as_ref(&self) -> &[Block] {
        // SAFETY: the caller keeps the memory alive while the mesh or the tree is in use.
        unsafe { self.all().as_ref() }
    }
}

impl AsMut<[Block]> for Blocks {
    #[inline(always)]
    fn as_mut(&mut self) -> &mut [Block] {
        // SAFETY: as above, and nothing else uses it during a change.
        unsafe { self.all().as_mut() }
    }
}

/// The size of so many blocks; `SIZE_MAX` where that overflows.
pub(crate) const fn bytes_of(blocks: usize) -> usize {
    blocks.saturating_mul(size_of::<Block>())
}
