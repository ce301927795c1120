//! Shorthands for inlining, which decides the speed of code on lanes.

/// A closure that is always inlined. Stable Rust allows it only as the argument of a call.
macro_rules! inline {
    ($($closure:tt)*) => {
        #[inline(always)]
        $($closure)*
    };
}

/// The same for a closure that is bound to a name. Its parameters need their types.
macro_rules! helper {
    ($($closure:tt)*) => {
        core::convert::identity(inline!($($closure)*))
    };
}

/// A function's body, kept out of line with the instructions of some lanes. See [`Machine::call`](super::Machine::call).
macro_rules! outlined {
    ($lanes:ty, $body:expr) => {
        <$lanes as $crate::lanes::Machine>::call(inline!(move || $body))
    };
}
