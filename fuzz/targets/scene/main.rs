//! Shapes against meshes, judged triangle by triangle in `f64`, bodies on levels of every form, and changing scenes
//! against a loop over their items.

#![no_main]

mod surface;
mod world;

use crampon::shape::{Posed, Support};
use crampon_fuzz::Input;
use crampon_fuzz::scene::facts;
use crampon_fuzz::scene::grounds::{self, Ground};
use fastrand::Rng;

/// As a trait object, a shape's formulas are not compiled into each query again.
type AnyShape<'a> = &'a dyn Support;

fn erased(posed: &Posed<impl Support>) -> Posed<AnyShape<'_>> {
    Posed { pose: posed.pose, shape: &posed.shape }
}

/// The tests' judgements of a body on a level, with other bodies and places.
fn level(input: &mut Input) {
    thread_local! {
        static LEVELS: [Vec<Ground>; 2] = [grounds::flat, grounds::uneven].map(|make| make(&mut Rng::with_seed(7)));
    }
    let (kind, judge): (usize, fn(&Ground, &mut Rng)) =
        input.pick([(0, facts::stand as _), (1, facts::press as _), (1, facts::slide as _)]);
    LEVELS.with(|levels| judge(&levels[kind][input.below(levels[kind].len())], &mut input.rng()));
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = &mut Input::new(bytes);
    input.pick([
        surface::rough,
        surface::rough,
        surface::rough,
        surface::flat,
        world::check,
        level,
    ])(input);
});
