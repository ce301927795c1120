//! The C interface: each call gives the Rust call's bits, refuses a null or misaligned pointer and short
//! memory without changing anything, and writes nothing past the memory that it is given.

#![no_main]

mod caller;
mod convex;
mod forms;
mod hulls;
mod rays;
mod scenes;

use crampon_fuzz::Input;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = &mut Input::new(bytes);
    let checks: [unsafe fn(&mut Input); _] = [
        convex::solid,
        convex::flat,
        hulls::solid,
        hulls::flat,
        rays::patches,
        rays::mesh,
        rays::tree,
        rays::grid,
        scenes::mesh,
        scenes::scene,
    ];
    // SAFETY: each pointer is good for its count, or is one that the interface must refuse.
    unsafe { input.pick(checks)(input) }
});
