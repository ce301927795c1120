//! The C interface. The comments on its items become `include/crampon.h`, which `./header` writes.
//!
//! # Safety
//! Every function has the same contract. A pointer is null or misaligned, which is refused, or is good
//! for as many elements as its count says. Outputs overlap nothing else that the call is given. What a
//! shape, a mesh or a scene points to stays alive and unchanged while it is in use, and opaque fields
//! are written only by this library. A callback returns, and does not change what is being searched.

#![no_std]
#![allow(
    unsafe_op_in_unsafe_fn,
    clippy::missing_safety_doc,
    reason = "one contract covers the crate"
)]

/// C has no generics, so each function of a macro is exported twice, with its dimension at the end of its name.
macro_rules! in_both_dimensions {
    ($exports:ident) => {
        /// Three dimensions.
        pub mod solid {
            use super::*;
            $exports!(3);
        }

        /// Two dimensions.
        pub mod flat {
            use super::*;
            $exports!(2);
        }
    };
}

pub mod answer;
pub mod composite;
pub mod convex;
pub mod grid;
pub mod hull;
pub mod manifold;
pub mod mass;
pub mod math;
mod memory;
pub mod mesh;
pub mod pairs;
pub mod ray;
pub mod scene;
pub mod scratch;
pub mod shape;
pub mod status;
mod support;
pub mod tree;

/// The optimiser removes every call to this, and the tests check that it has.
#[cfg(feature = "standalone")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
