//! Prepared hulls, against their own points and against the reference.

use std::f32::consts::TAU;

use crampon::convex::{contact, manifold};
use crampon::lanes::Block;
use crampon::math::{Rotation, Vector};
use crampon::scene::Aligned;
use crampon::shape::{PreparedHull, Support};
use crampon::{Error, QueryError};
use fastrand::Rng;

use crate::families::{Kernel, in_cube, pick};
use crate::hull_judge::{judge_hull, prepare};
use crate::reference::{Core, signed_distance};
use crate::{COUNT, for_all_families, judge};

/// Points on a ball, in a cube, on a lattice, on a prism, in a plane or on a line; some turned, squashed or rounded off.
fn cloud<const D: usize>(rng: &mut Rng) -> Vec<[f32; D]> {
    let (count, form) = (pick(rng, [1, 2, 3, 4, 9, 30, 100, 700]), rng.usize(..6));
    let axis = in_cube(rng, 3.0, false).map(|part| part * pick(rng, [0.0, 1.0]));
    let turn = Rotation::from_scaled_axis(if D == 2 { [0.0, 0.0, axis[2]] } else { axis });
    let (squash, unit) =
        (pick(rng, [1.0, 1.0, 1e-2, 1e-5, 1e-7]), pick(rng, [None, None, Some(1e3)]));
    let (scale, shift) = (pick(rng, [1.0, 1.0, 1e-5, 1e5]), pick(rng, [0.0, 0.0, 30.0]));
    let point = |index: usize| {
        let any @ [x, y, _] = in_cube(rng, 1.0, D == 2);
        let (sine, cosine) = (TAU * (index / 2) as f32 / (count / 2).max(1) as f32).sin_cos();
        let own = [
            Vector(any).normalized().0,
            any,
            any.map(|at| (2.0 * at).round()),
            [cosine, sine, (index % 2) as f32],
            [x, y, 0.0],
            [x, 0.0, 0.0],
        ];
        let turned = turn.apply(Vector(own[form]).times(Vector([1.0, squash, 1.0])));
        turned
            .map(|at| (unit.map_or(at, |unit| (at * unit).round() / unit) + shift) * scale)
            .resized::<D>()
            .0
    };
    (0..count).map(point).collect()
}

#[test]
fn a_prepared_hull_reaches_as_far_as_its_points_and_its_faces_close() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..*COUNT {
        judge_hull(&cloud::<2>(rng), rng);
        judge_hull(&cloud::<3>(rng), rng);
    }
}

#[test]
fn a_lattice_keeps_only_its_corners_and_a_rounded_off_prism_has_its_sides() {
    let mut rng = Rng::with_seed(2);
    let mut lattice: Vec<_> =
        (0..250).map(|at| [at % 5, at / 5 % 5, at / 25 % 5].map(|step| step as f32)).collect();
    for _ in 0..*COUNT / 4 {
        rng.shuffle(&mut lattice);
        let cube = prepare(&lattice);
        assert_eq!((cube.corners().len(), cube.faces().len(), cube.edges().count()), (8, 6, 12));

        let (sides, turn) =
            (rng.usize(3..=12), Rotation::from_scaled_axis(in_cube(&mut rng, 3.0, false)));
        let corner = |index: usize| {
            let (sine, cosine) = (TAU * (index / 2) as f32 / sides as f32).sin_cos();
            turn.apply(Vector([cosine, (index % 2) as f32, sine]))
                .0
                .map(|at| (at * 1e3).round() / 1e3)
        };
        let prism = prepare(&Vec::from_iter((0..2 * sides).map(corner)));
        assert_eq!((prism.faces().len(), prism.edges().count()), (sides + 2, 3 * sides));
    }
}

fn is_right_when_prepared<const D: usize>(a: &Kernel<D>, b: &Kernel<D>) -> judge::Verdict {
    if ![a, b].iter().any(|side| matches!(side.body.core, Core::Hull(_))) {
        return Ok(());
    }
    let kernels = [a, b].map(|side| Kernel::<D>::new(side.body.clone()).prepared());
    let [first, second] = kernels.each_ref().map(Kernel::posed);
    let (a, b) = (&a.body, &b.body);
    let (truth, margin) =
        (signed_distance(a, b), 0.1 * a.size_and_reach().0.min(b.size_and_reach().0) as f32);
    judge::contact(a, b, truth, &contact(&first, &second).unwrap())?;
    match manifold(&first, &second, margin).unwrap() {
        Some(found) => judge::manifold(a, b, truth, margin, &found),
        None => judge::overlap(a, b, truth, false),
    }
}

#[test]
fn prepared_hulls_agree_with_the_reference() {
    for_all_families::<3>(*COUNT, is_right_when_prepared);
    for_all_families::<2>(*COUNT, is_right_when_prepared);
}

const WEDGE: [[f32; 3]; 7] = [
    [0.0; 3],
    [2.0, 0.0, 0.0],
    [0.0, 1.0, 0.0],
    [0.5; 3],
    [0.0, 0.0, 3.0],
    [2.0, 0.0, 3.0],
    [0.0, 1.0, 3.0],
];

#[test]
fn bytes_are_read_in_place_and_any_damage_is_refused() {
    let built = prepare(&WEDGE);
    let mut stored = Aligned([0; 1024]);
    let length = built.as_bytes().len();
    stored.0[..length].copy_from_slice(built.as_bytes());
    let read = PreparedHull::<_, 3>::from_bytes(&stored.0[..length]).unwrap();
    assert!(read.into_hull() == built.as_hull() && read.edges().eq(built.edges()));
    assert_eq!(PreparedHull::<_, 2>::from_bytes(&stored.0[..length]).err(), Some(Error::BadBytes));
    assert_eq!(
        PreparedHull::<_, 3>::from_bytes(&stored.0[..length - 64]).err(),
        Some(Error::BadBytes)
    );
    for place in 0..length {
        stored.0[place] ^= 0x10;
        assert_eq!(
            PreparedHull::<_, 3>::from_bytes(&stored.0[..length]).err(),
            Some(Error::BadBytes)
        );
        stored.0[place] ^= 0x10;
    }
}

#[test]
#[cfg(target_endian = "little")]
fn a_stored_hull_of_the_first_layout_opens() {
    static STORED: &Aligned<[u8]> = &Aligned(*include_bytes!("hull-layout-1.bin"));
    let wedge = PreparedHull::<_, 3>::from_bytes(&STORED.0).unwrap();
    assert_eq!((wedge.corners().len(), wedge.faces().len(), wedge.edges().count()), (6, 5, 9));
    assert_eq!(wedge.support(Vector([1.0, 0.0, 1.0])).0, [2.0, 0.0, 3.0]);
    assert_eq!(wedge.face(Vector([0.0, -1.0, 0.0])).corners().len(), 4);
}

#[test]
fn bad_points_and_small_storage_are_refused() {
    let build = |blocks: usize, points: &[[f32; 3]]| {
        PreparedHull::build(vec![Block::ZERO; blocks], points).err()
    };
    let needed = PreparedHull::blocks_needed(WEDGE.len());
    assert_eq!(build(needed - 1, &WEDGE), Some(Error::Capacity { needed }));
    assert_eq!(build(needed, &[]), Some(QueryError::BadShape.into()));
    assert_eq!(build(needed, &[[3e38; 3], [-3e38; 3]]), Some(QueryError::BadShape.into()));
    assert_eq!(
        build(needed, &[[0.0; 3], [0.0, f32::NAN, 0.0]]),
        Some(Error::NotFinite { index: 1 })
    );
    let mut rng = Rng::with_seed(3);
    let ball: Vec<_> =
        (0..36_000).map(|_| Vector(in_cube(&mut rng, 1.0, false)).normalized().0).collect();
    assert_eq!(
        build(PreparedHull::blocks_needed(ball.len()), &ball),
        Some(Error::TooLarge { limit: PreparedHull::MAX_CORNERS })
    );
}
