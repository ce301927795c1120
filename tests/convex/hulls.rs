//! Prepared hulls, against their own points and against the reference.

use std::f32::consts::TAU;

use crampon::convex::{contact, manifold};
use crampon::lanes::Block;
use crampon::math::{Rotation, Vector};
use crampon::scene::Aligned;
use crampon::shape::{Hull, PreparedHull, Rounded, Shape, Support};
use crampon::{Error, QueryError};
use fastrand::Rng;

use crate::families::{Kernel, in_cube, pick};
use crate::reference::{Core, dot, signed_distance, sub, widen};
use crate::{COUNT, for_all_families, judge};

pub fn prepare<const D: usize>(points: &[[f32; D]]) -> PreparedHull<Vec<Block>, D> {
    PreparedHull::build(vec![Block::ZERO; PreparedHull::blocks_needed(points.len())], points)
        .unwrap()
}

/// Points on a ball, in a cube, on a lattice, on a prism, in a plane or on a line; some turned, squashed or rounded off.
pub fn cloud<const D: usize>(rng: &mut Rng) -> Vec<[f32; D]> {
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

fn is_the_hull_of<const D: usize>(
    hull: &PreparedHull<Vec<Block>, D>,
    points: &[[f32; D]],
    rng: &mut Rng,
) {
    let outline = Hull::new(points).unwrap().outline();
    let size = f64::from(outline.half_extents.max_norm());
    let rounding = 2e-6 * (size + f64::from(outline.center.max_norm()));
    assert!(hull.corners().iter().all(|corner| points.contains(corner)));
    let normals = hull.faces().take(40).flat_map(|face| [face.normal, -face.normal]);
    for direction in
        normals.chain((0..40).map(|_| Vector(in_cube(rng, 1.0, false)).resized().normalized()))
    {
        let height = |point: &[f32; D]| dot(widen(*point), widen(direction.0));
        let lost =
            points.iter().map(height).fold(f64::MIN, f64::max) - height(&hull.support(direction).0);
        assert!(lost <= rounding, "{lost:e} along {direction:?} of {points:?}");
    }
    for face in hull.faces() {
        let (normal, ring) = (
            judge::unit_normal(face.normal.0).unwrap(),
            Vec::from_iter(face.corners().map(|at| widen(hull.corners()[at]))),
        );
        assert!(ring.len() >= D);
        let above = |point| dot(sub(point, ring[0]), normal);
        assert!(
            ring.iter().all(|&corner| above(corner).abs() <= 0.03 * size + rounding),
            "{face:?} of {points:?}"
        );
        assert!(
            points.iter().all(|&point| above(widen(point)) <= 0.03 * size + rounding),
            "{face:?} of {points:?}"
        );
    }
}

#[test]
fn a_prepared_hull_reaches_as_far_as_its_points_and_its_faces_close() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..*COUNT {
        let points = cloud::<2>(rng);
        let polygon = prepare(&points);
        is_the_hull_of(&polygon, &points, rng);
        assert_eq!(
            polygon.faces().len(),
            Some(polygon.corners().len()).filter(|&count| count > 2).unwrap_or(0)
        );

        let points = cloud::<3>(rng);
        let hull = prepare(&points);
        is_the_hull_of(&hull, &points, rng);
        let mut sides = Vec::new();
        for (index, face) in hull.faces().enumerate() {
            sides.extend(
                face.corners()
                    .zip(face.corners().cycle().skip(1))
                    .map(|(from, to)| (from, to, index)),
            );
        }
        let halves = hull.edges().flat_map(|edge| {
            [0, 1].map(|end| (edge.corners[end], edge.corners[1 - end], edge.faces[end]))
        });
        let mut halves: Vec<_> = halves.collect();
        (sides.sort_unstable(), halves.sort_unstable());
        assert_eq!(sides, halves, "{points:?}");
        assert!(sides.iter().all(|&(from, to, _)| hull.neighbours(from).any(|other| other == to)));
        sides.dedup_by_key(|side| side.0);
        assert!(
            sides.is_empty() || sides.len() + hull.faces().len() == halves.len() / 2 + 2,
            "{points:?}"
        );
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
    let hulls = [a, b].map(|side| match &side.body.core {
        Core::Hull(points) => {
            Some(prepare(&Vec::from_iter(points.iter().map(|&point| Vector(point).resized().0))))
        }
        _ => None,
    });
    if hulls.iter().all(Option::is_none) {
        return Ok(());
    }
    let [first, second] = [0, 1].map(|side| {
        let plain = [a, b][side].posed();
        let shape =
            hulls[side].as_ref().map_or(plain.shape.shape, |hull| Shape::Hull(hull.as_hull()));
        Rounded { shape, ..plain.shape }.at(plain.pose)
    });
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
