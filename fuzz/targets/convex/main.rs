//! Every single convex query, in two and three dimensions, against the `f64` reference.

#![no_main]

mod disguise;
mod ground;
mod pair;
mod single;
mod solid;

use crampon::shape::{Posed, Support};
use crampon_fuzz::bodies::text;
use crampon_fuzz::convex::families::Kernel;
use crampon_fuzz::convex::reference::Body;
use crampon_fuzz::{Input, Standing};

use disguise::Disguise;

/// A body in both forms. As a trait object, each query is compiled once for all types of shape.
struct Subject<'a, const D: usize> {
    body: &'a Body,
    posed: Posed<&'a dyn Support<D>, D>,
}

fn check<const D: usize>(input: &mut Input) {
    let query = input.below(13);
    let (a, mut b) = input.pair::<D>();
    let motions;
    (b, motions) = match query {
        0..3 => input.course::<D>(&a, &b),
        _ => (b, Default::default()),
    };
    let kernels = [a, b].map(Kernel::<D>::new).map(|kernel| {
        let is_prepared = Standing::of_body(&kernel.body) == Standing::Ordinary && input.one_in(3);
        if is_prepared { kernel.prepared() } else { kernel }
    });
    let disguises = kernels.each_ref().map(|kernel| {
        let is_disguised = Standing::of_body(&kernel.body) == Standing::Ordinary && input.one_in(4);
        let disguise = input.pick([Disguise::SupportOnly, Disguise::Scaled, Disguise::Summed]);
        if is_disguised { disguise } else { Disguise::None }
    });
    let shapes = [0, 1].map(|side| disguises[side].put_on(kernels[side].posed().shape));
    let [a, b] = &[0, 1].map(|side| Subject {
        body: &kernels[side].body,
        posed: Posed { pose: kernels[side].posed().pose, shape: &*shapes[side] },
    });
    let verdict = match query {
        0..3 => pair::sweep(a, b, motions),
        3 => single::ray(input, a),
        4 => single::point(input, a).and_then(|()| single::bounds(a)),
        5 => ground::check(input, a),
        12 => solid::check(input, a),
        _ => pair::at_rest(input, a, b),
    };
    if let Err(fault) = verdict {
        panic!("{fault}\n  {D}D {disguises:?} | {} | {}", text(a.body), text(b.body));
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = &mut Input::new(bytes);
    if input.one_in(4) { check::<2>(input) } else { check::<3>(input) }
});
