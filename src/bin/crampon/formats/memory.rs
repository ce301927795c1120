//! Memory that may not be there.
//!
//! Rust aborts when an allocation fails. So whatever grows with the input is reserved here, and each
//! reservation checks that some room is left for the small allocations that cannot report a failure.

use std::io::{Error, ErrorKind, Result};

use memmap2::MmapMut;

/// Room for those small allocations.
const SLACK: usize = 1 << 20;

/// Checks that the system can give so many more bytes, without using them.
pub fn ensure_room(bytes: usize) -> Result<()> {
    // What is small itself is not worth a call to the system.
    if bytes < SLACK / 16 {
        return Ok(());
    }
    // Room within the allocator would not do for a thread's stack or for another thread's heap.
    MmapMut::map_anon(bytes.saturating_add(SLACK)).map(drop).map_err(|_| exhausted(bytes))
}

/// [`Vec::reserve`], with an error where that would abort.
#[inline]
pub fn reserve<T>(items: &mut Vec<T>, more: usize) -> Result<()> {
    if items.capacity() - items.len() >= more { Ok(()) } else { grow(items, more) }
}

#[cold]
fn grow<T>(items: &mut Vec<T>, more: usize) -> Result<()> {
    let bytes = more.max(items.capacity()).saturating_mul(size_of::<T>());
    items.try_reserve(more).map_err(|_| exhausted(bytes))?;
    ensure_room(bytes.min(SLACK))
}

/// [`Vec::push`], with an error where that would abort.
#[inline]
pub fn push<T>(items: &mut Vec<T>, item: T) -> Result<()> {
    reserve(items, 1).map(|()| items.push(item))
}

/// [`Iterator::collect`], with an error where that would abort.
pub fn collect<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>> {
    let mut all = Vec::new();
    reserve(&mut all, items.len())?;
    all.extend(items);
    Ok(all)
}

fn exhausted(bytes: usize) -> Error {
    let mebibytes = bytes.div_ceil(1 << 20).max(1);
    Error::new(ErrorKind::OutOfMemory, format!("out of memory: no room for {mebibytes} MiB more"))
}
