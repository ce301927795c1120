//! A caller who makes each call twice: first with one mistake, and then rightly.

use std::ffi::c_void;
use std::fmt::Debug;
use std::ops::ControlFlow::{self, Continue};

use crampon::scene::Block;
use crampon_c::status::Status;
use crampon_fuzz::{Input, assert_same};

/// Hands out a call's pointers.
pub struct Caller {
    /// How many good pointers come before the bad one.
    good: Option<usize>,
    prefers_null: bool,
    refusal: Option<Status>,
}

impl Caller {
    fn pass<T>(&mut self, pointer: *mut T, is_needed: bool) -> *mut T {
        let is_due = self.good == Some(0);
        self.good = self.good.and_then(|good| good.checked_sub(1));
        if is_due && is_needed && (self.prefers_null || align_of::<T>() == 1) {
            self.refusal = Some(Status::NullPointer);
            std::ptr::null_mut()
        } else if is_due {
            self.refusal = Some(Status::Misaligned);
            pointer.wrapping_byte_add(align_of::<T>() / 2)
        } else {
            pointer
        }
    }

    pub fn one<T, U>(&mut self, value: &T) -> *const U {
        self.pass(std::ptr::from_ref(value).cast_mut(), true).cast()
    }

    /// For an argument that may be null.
    pub fn optional<T>(&mut self, pointer: *const T) -> *mut T {
        self.pass(pointer.cast_mut(), false)
    }

    pub fn many<T, U>(&mut self, values: &[T]) -> *const U {
        values
            .first()
            .map_or(std::ptr::null(), |_| self.pass(values.as_ptr().cast_mut(), true).cast())
    }

    pub fn out<T>(&mut self, place: &mut T) -> *mut T {
        self.pass(place, true)
    }

    pub fn outs<T>(&mut self, places: &mut [T]) -> *mut T {
        if places.is_empty() { std::ptr::null_mut() } else { self.pass(places.as_mut_ptr(), true) }
    }

    /// For an object that lives in [`Memory`].
    pub fn object<T>(&mut self, pointer: *const T) -> *mut T {
        self.pass(pointer.cast_mut().cast::<u32>(), true).cast()
    }

    pub fn start(&mut self, memory: &mut Memory) -> *mut c_void {
        self.pass(memory.blocks.as_mut_ptr(), true).cast()
    }

    /// The size of some memory, or a block less than it needs.
    pub fn bytes(&mut self, memory: &Memory) -> usize {
        let is_due = self.good == Some(0);
        self.good = self.good.and_then(|good| good.checked_sub(1));
        self.refusal = self.refusal.or(is_due.then_some(Status::NoRoom));
        memory.bytes - if is_due { size_of::<Block>() } else { 0 }
    }
}

/// The status of the right call. `function` must start its outputs and callbacks afresh.
#[track_caller]
pub fn call(input: &mut Input, mut function: impl FnMut(&mut Caller) -> Status) -> Status {
    let mut caller =
        Caller { good: Some(input.below(6)), prefers_null: input.one_in(2), refusal: None };
    let first = function(&mut caller);
    let Some(refusal) = caller.refusal else { return first };
    let status = function(&mut Caller { good: None, ..caller });
    let is_refused = first == refusal || (status as i32) < 0 && (first as i32) < 0;
    assert!(is_refused, "{first:?} where {refusal:?} is due");
    status
}

pub fn zeroed<T>() -> T {
    // SAFETY: zeros are a value of each of the interface's types.
    unsafe { std::mem::zeroed() }
}

pub fn zeroes<T>(count: usize) -> Vec<T> {
    (0..count).map(|_| zeroed()).collect()
}

/// The caller's memory: not cleared, and with a fence after it.
pub struct Memory {
    blocks: Vec<Block>,
    bytes: usize,
}

const FILL: u8 = 0xa5;

impl Memory {
    pub fn new(bytes: usize) -> Self {
        let mut blocks = vec![Block::ZERO; bytes.div_ceil(size_of::<Block>()) + 4];
        Block::as_bytes_mut(&mut blocks).fill(FILL);
        Self { blocks, bytes }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        let fence = &Block::as_bytes_mut(&mut self.blocks)[self.bytes..];
        assert!(fence.iter().all(|&byte| byte == FILL), "a write past the memory's end");
    }
}

pub unsafe extern "C" fn note<T>(list: *mut c_void, item: T) -> bool {
    unsafe { (*list.cast::<Vec<T>>()).push(item) };
    true
}

/// The items that a search in C visits are those that it visits in Rust, in the same order.
#[track_caller]
pub fn same_visits<T: Debug>(
    input: &mut Input,
    search: impl Fn(&mut Caller, *mut c_void) -> Status,
    rust: impl FnOnce(&mut Vec<T>),
) {
    let (mut found, mut expected) = (Vec::<T>::new(), Vec::new());
    let status = call(input, |c| search(c, (&raw mut found).cast()));
    rust(&mut expected);
    assert_same("visits", &found, &expected, &status);
}

pub fn noted<T, C>(list: &mut Vec<T>, item: T, next: C) -> ControlFlow<(), C> {
    list.push(item);
    Continue(next)
}
