//! libccd on the pairs of the typed rows, with each shape's matrix made beforehand.

use crampon::convex::overlap;
use crampon::math::{Pose, Vector};
use crampon::shape::{Cuboid, Support};

use crate::workload::convex::NEAR_PAIRS;
use crate::workload::random::Random;
use crate::workload::{Observer, Work, is_wanted};

/// As `../libccd.c` has it.
#[repr(C)]
struct Body {
    half_extents: Vector,
    axes: [Vector; 3],
    position: Vector,
}

type Query = unsafe extern "C" fn(&Body, &Body, &mut [f32; 7]) -> bool;

unsafe extern "C" {
    fn overlap_box_box(a: &Body, b: &Body, answer: &mut [f32; 7]) -> bool;
    fn overlap_cylinder_box(a: &Body, b: &Body, answer: &mut [f32; 7]) -> bool;
    fn estimate_box_box(a: &Body, b: &Body, answer: &mut [f32; 7]) -> bool;
    fn estimate_cylinder_box(a: &Body, b: &Body, answer: &mut [f32; 7]) -> bool;
}

pub fn rows(observer: &mut dyn Observer) {
    let work = &mut Work::new(observer);
    row(work, "libccd overlap box-box", Random::cuboid::<3>, overlap_box_box);
    row(work, "libccd overlap cylinder-box", Random::cylinder, overlap_cylinder_box);
    row(work, "libccd estimate box-box", Random::cuboid::<3>, estimate_box_box);
    row(work, "libccd estimate cylinder-box", Random::cylinder, estimate_cylinder_box);
}

fn row<A: Support + Copy>(
    work: &mut Work,
    name: &'static str,
    first: fn(&mut Random) -> A,
    query: Query,
) {
    if !is_wanted(name.trim_start_matches("libccd ")) {
        return;
    }
    // SAFETY: the functions read two bodies and write the answer.
    let ask = |(a, b): &(Body, Body)| unsafe { query(a, b, &mut [0.0; 7]) };
    let make = |random: &mut Random| {
        // libccd's loops have no cap, so it is spared the awkward inputs.
        let is_awkward = core::mem::take(&mut random.is_awkward);
        let (a, b) = random.near(first);
        random.is_awkward = is_awkward;
        let bodies = (body(&a.shape, a.pose), body::<Cuboid>(&b.shape, b.pose));
        assert_eq!(overlap(&a, &b), Ok(ask(&bodies)), "{name} disagrees");
        bodies
    };
    work.sampled(name, NEAR_PAIRS, make, ask);
}

fn body<S: Support>(shape: &S, Pose { position, rotation }: Pose) -> Body {
    let axes = [0, 1, 2].map(|axis| rotation.apply(Vector::axis(axis)));
    Body { half_extents: shape.outline().half_extents, axes, position }
}
