//! Shapes against meshes, judged triangle by triangle in `f64`, and changing scenes against a loop over their items.

#![no_main]

mod surface;
mod world;

use crampon::shape::{Posed, Support};
use crampon_fuzz::Input;

/// As a trait object, a shape's formulas are not compiled into each query again.
type AnyShape<'a> = &'a dyn Support;

fn erased(posed: &Posed<impl Support>) -> Posed<AnyShape<'_>> {
    Posed { pose: posed.pose, shape: &posed.shape }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = &mut Input::new(bytes);
    input.pick([surface::rough, surface::rough, surface::rough, surface::flat, world::check])(
        input,
    );
});
