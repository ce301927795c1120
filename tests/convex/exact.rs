//! Cases with closed forms, and input that has no answer.

use crampon::convex::{
    Motion, contact, contact_within, distance, estimate_penetration, manifold, overlap, sweep,
};
use crampon::math::{Pose, Rotation, Vector};
use crampon::ray::Ray;
use crampon::shape::{
    Capsule, Cone, Cuboid, Cylinder, Ellipsoid, HalfSpace, Hull, OwnedHull, Point, Rounded, Scaled,
    Segment, Shape, Sphere, Sum, Support, Triangle,
};
use crampon::{Error, QueryError};
use fastrand::Rng;

use crate::families::{between, in_cube, pick};

/// Shapes that each reach exactly 1 along +Y and -Y, on the axis.
fn unit_tall() -> [Shape<'static>; 9] {
    [
        Sphere { radius: 1.0 }.into(),
        Cuboid::new([0.5, 1.0, 2.0]).into(),
        Capsule { radius: 0.25, half_height: 0.75 }.into(),
        Cylinder { radius: 0.5, half_height: 1.0 }.into(),
        Cone { radius: 0.5, half_height: 1.0 }.into(),
        Ellipsoid::new([0.5, 1.0, 2.0]).into(),
        Segment::new([0.0, -1.0, 0.0], [0.0, 1.0, 0.0]).into(),
        Triangle::new([0.0, -1.0, 0.0], [0.0, 1.0, 0.0], [1.0, 0.0, 0.0]).into(),
        Hull::new(&[[0.0, -1.0, 0.0], [0.0, 1.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]])
            .unwrap()
            .into(),
    ]
}

#[test]
fn exact_touching_is_overlap_and_a_thousandth_more_is_not() {
    for (a, b) in unit_tall().into_iter().flat_map(|a| unit_tall().map(|b| (a, b))) {
        let (a, touching, clear) = (a.at([0.0; 3]), b.at([0.0, 2.0, 0.0]), b.at([0.0, 2.001, 0.0]));
        assert_eq!(
            (overlap(&a, &touching), overlap(&a, &clear)),
            (Ok(true), Ok(false)),
            "{a:?} {b:?}"
        );
        assert!(estimate_penetration(&a, &touching).unwrap().is_some(), "{a:?} {b:?}");
        let found = contact_within(&a, &touching, 0.0).unwrap();
        assert!(
            found
                .is_some_and(|found| found.distance.abs() < 1e-4
                    && (found.normal.length() - 1.0).abs() < 1e-5),
            "{a:?} {b:?}"
        );
        assert_eq!(contact_within(&a, &clear, 0.0), Ok(None), "{a:?} {b:?}");
        assert!(
            sweep(&a, Motion::NONE, &touching, [0.0, 1.0, 0.0]).unwrap().unwrap().at_start,
            "{a:?} {b:?}"
        );
        assert!(
            sweep(&a, Motion::NONE, &b.at([0.0, 3.0, 0.0]), [0.0, -1.0, 0.0]).unwrap().is_some(),
            "{a:?} {b:?}"
        );
    }
    let (small, large) =
        (Sphere { radius: 2.0 }.at([0.0; 3]), Sphere { radius: 3.0 }.at([3.0, 4.0, 0.0]));
    assert_eq!(overlap(&small, &large), Ok(true));
}

#[test]
fn two_points_in_one_place_touch_with_a_unit_normal() {
    let (a, b) = (Point.at([1.0, 2.0, 3.0]), Point.at([1.0, 2.0, 3.0]));
    let found = contact(&a, &b).unwrap();
    assert_eq!(
        (overlap(&a, &b), found.distance.abs(), found.normal.length()),
        (Ok(true), 0.0, 1.0)
    );
    assert_eq!(overlap(&a, &Point.at([1.0, 2.0, 3.000001])), Ok(false));
}

#[test]
fn wrappers_give_the_distances_of_the_shapes_that_they_make() {
    let ball = Sphere { radius: 0.5 };
    let (rod, scale) = (Segment::new([0.0, -1.0, 0.0], [0.0, 1.0, 0.0]), Vector([2.0, -3.0, 0.5]));
    let equals: [(&dyn Support, &dyn Support); 5] = [
        (&Scaled { shape: ball, scale }, &Ellipsoid::new([1.0, 1.5, 0.25])),
        (&Scaled { shape: Cuboid::new([1.0; 3]), scale }, &Cuboid::new([2.0, 3.0, 0.5])),
        (&Sum(rod, ball), &Capsule { radius: 0.5, half_height: 1.0 }),
        (&Rounded { shape: rod, radius: 0.5 }, &Capsule { radius: 0.5, half_height: 1.0 }),
        (
            &Sum(Cylinder { radius: 0.5, half_height: 0.0 }, rod),
            &Cylinder { radius: 0.5, half_height: 1.0 },
        ),
    ];
    let mut rng = Rng::with_seed(10);
    for (wrapped, plain) in equals.into_iter().cycle().take(200) {
        let probe = Cuboid::new([0.3, 0.4, 0.5]).at(Pose::new(
            in_cube(&mut rng, 2.0, false),
            Rotation::from_scaled_axis(in_cube(&mut rng, 3.0, false)),
        ));
        let [found, expected] =
            [wrapped, plain].map(|shape| contact(&shape.at([0.0; 3]), &probe).unwrap().distance);
        assert!((found - expected).abs() < 1e-4, "{found} for {expected}");
    }
}

#[test]
fn a_hull_of_any_length_gives_its_first_farthest_point() {
    let mut rng = Rng::with_seed(11);
    for count in 1..70 {
        // Small whole numbers make the heights exact, and many of them equal.
        let [points, directions] = [count, 20].map(|count| {
            (0..count).map(|_| in_cube(&mut rng, 3.0, false).map(f32::round)).collect::<Vec<_>>()
        });
        let owned = OwnedHull::<70>::new(&points).unwrap();
        for direction in directions {
            let height = |point: &&[f32; 3]| {
                (0..3).map(|axis| (point[axis] * direction[axis]) as i32).sum::<i32>()
            };
            assert_eq!(
                Some(&owned.support(direction.into()).0),
                points.iter().rev().max_by_key(height)
            );
        }
    }
}

#[test]
fn a_quaternion_of_any_usable_length_turns_without_scaling() {
    for length in [1e-5, 0.9, 1.1, 1e5] {
        let quarter = Rotation::from_quaternion([0.0, 0.0, length, length]);
        let found = distance(
            &Cuboid::new([2.0, 1.0, 1.0]).at(Pose::new([0.0; 3], quarter)),
            &Point.at([0.0, 5.0, 0.0]),
        )
        .unwrap();
        assert!((found - 3.0).abs() < 1e-5, "{found}");
    }
}

#[test]
fn bad_hulls_are_refused() {
    assert_eq!(Hull::<3>::new(&[]), Err(Error::Query(QueryError::BadShape)));
    assert_eq!(Hull::new(&[[0.0, 0.0], [f32::NAN, 0.0]]), Err(Error::NotFinite { index: 1 }));
    assert_eq!(OwnedHull::<2>::new(&[[0.0; 3]; 3]), Err(Error::Capacity { needed: 3 }));
}

#[test]
fn every_query_refuses_bad_shapes_and_placements() {
    let (good, ground) =
        (Shape::from(Sphere { radius: 1.0 }), HalfSpace::new([0.0; 3], [0.0, 1.0, 0.0]));
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -1.0] {
        let mut shapes = vec![
            (Shape::from(Sphere { radius: bad }).at([0.0; 3]), QueryError::BadShape),
            (Shape::from(Cuboid::new([bad, 1.0, 1.0])).at([0.0; 3]), QueryError::BadShape),
            (
                Shape::from(Cone { radius: 1.0, half_height: bad }).at([0.0; 3]),
                QueryError::BadShape,
            ),
            (
                good.at(Pose::new([0.0; 3], Rotation::from_quaternion([0.0, 0.0, 0.0, 0.0 * bad]))),
                QueryError::BadPlacement,
            ),
        ];
        if !bad.is_finite() {
            shapes.push((
                Shape::from(Triangle::new([bad, 0.0, 0.0], [0.0; 3], [1.0; 3])).at([0.0; 3]),
                QueryError::BadShape,
            ));
            shapes.push((good.at([0.0, bad, 0.0]), QueryError::BadPlacement));
            let ball = good.at([0.0; 3]);
            assert_eq!(
                sweep(&ball, [bad, 0.0, 0.0], &ball, Motion::NONE),
                Err(QueryError::BadPlacement)
            );
            assert_eq!(
                ground.sweep(&ball, Motion::new([0.0; 3], [bad, 0.0, 0.0])),
                Err(QueryError::BadPlacement)
            );
            assert_eq!(
                ball.cast(&Ray::new([0.0; 3], [bad, 0.0, 0.0])),
                Err(QueryError::BadPlacement)
            );
            assert_eq!(
                ball.cast(&Ray::new([bad, 0.0, 0.0], [1.0; 3])),
                Err(QueryError::BadPlacement)
            );
        }
        for (shape, error) in shapes {
            for (a, b) in [(&shape, &good.at([0.0; 3])), (&good.at([0.0; 3]), &shape)] {
                let errors = [
                    overlap(a, b).err(),
                    estimate_penetration(a, b).err(),
                    distance(a, b).err(),
                    contact(a, b).err(),
                    manifold(a, b, 0.0).err(),
                    sweep(a, Motion::NONE, b, Motion::new([1.0; 3], [1.0; 3])).err(),
                    shape.bounds().err(),
                    shape.closest_point([0.0; 3]).err(),
                    shape.cast(&Ray::new([0.0; 3], [1.0; 3])).err(),
                    ground.manifold(&shape, 0.0).err(),
                ];
                assert_eq!(errors, [Some(error); 10], "{shape:?}");
            }
        }
    }
    assert_eq!(
        contact_within(&good.at([0.0; 3]), &good.at([0.0; 3]), f32::NAN),
        Err(QueryError::BadPlacement)
    );
    assert_eq!(
        HalfSpace::new([0.0; 3], [0.0; 3]).contact(&good.at([0.0; 3]), 0.0),
        Err(QueryError::BadPlacement)
    );
}

#[test]
fn a_scaled_axis_gives_the_sine_and_cosine_of_half_its_length() {
    // On both sides of where the series ends, and on through many turns, where the length's own rounding shows.
    for step in 0..40_000u16 {
        let turn = [0.48, -0.6, 0.64].map(|share| share * 0.01 * f32::from(step));
        let angle = turn.iter().map(|&part| f64::from(part).powi(2)).sum::<f64>().sqrt();
        let [x, y, z] = turn.map(|part| f64::from(part) * (angle / 2.0).sin() / angle.max(1e-300));
        let found = Rotation::from_scaled_axis(turn).to_quaternion();
        for (found, exact) in found.into_iter().zip([x, y, z, (angle / 2.0).cos()]) {
            let allowed = 3e-7 * (angle / 4.0).max(1.0);
            assert!((f64::from(found) - exact).abs() < allowed, "{turn:?}: {found} for {exact}");
        }
    }
    for angle in [1e5, 1e9, 1e12, 1e30] {
        let parts = Rotation::from_scaled_axis([0.0, angle, 0.0]).to_quaternion();
        assert!((parts.iter().map(|part| part * part).sum::<f32>() - 1.0).abs() < 1e-6, "{angle}");
    }
}

#[test]
fn a_shape_that_borrows_a_box_s_outline_is_not_taken_for_the_box() {
    #[derive(Clone, Copy)]
    struct Octahedron;
    impl Support for Octahedron {
        fn support(&self, direction: Vector) -> Vector {
            let longest = (0..3).max_by(|&a, &b| direction[a].abs().total_cmp(&direction[b].abs()));
            Vector::axis(longest.unwrap()) * direction[longest.unwrap()].signum()
        }
        fn outline(&self) -> crampon::shape::Outline {
            Cuboid::new([1.0; 3]).outline()
        }
    }
    // The ball is inside the box, and faces a side whose plane is x + y + z = 1.
    let pair = (Octahedron.at([0.0; 3]), Sphere { radius: 0.1 }.at([0.8; 3]));
    let mut distances = [Ok(0.0); 20];
    crampon::Batch::new().distance(&[pair; 20][..], &mut distances).unwrap();
    for found in distances.into_iter().chain([distance(&pair.0, &pair.1)]) {
        assert!((found.unwrap() - (1.4 / 3f32.sqrt() - 0.1)).abs() < 1e-4, "{found:?}");
    }
    assert_eq!(overlap(&pair.0, &pair.1), Ok(false));
}

#[test]
fn mirrored_boxes_in_one_place_give_a_batch_the_single_bits() {
    for signs in 0..8 {
        let scale = Vector::from_fn(|axis| [2.0, 0.5, 0.5][axis] * [1.0, -1.0][signs >> axis & 1]);
        let block = Scaled { shape: Cuboid::new([1.0; 3]), scale }.at([0.0; 3]);
        let mut estimates = [Ok(None); 16];
        crampon::Batch::new()
            .estimate_penetration(&[(block, block); 16][..], &mut estimates)
            .unwrap();
        assert_eq!(estimates[0], estimate_penetration(&block, &block), "{scale:?}");
    }
}

/// The closed form finds such a segment at the box's surface, where rounding must not put it outside.
#[test]
fn a_segment_through_a_box_overlaps_it_however_thin_and_turned_they_are() {
    let rng = &mut Rng::with_seed(23);
    for _ in 0..50 * *crate::COUNT {
        let half = Vector([(); 3].map(|()| pick(rng, [0.0, 1e-3, 1.0, 30.0])));
        let mut turn = |most: f32| Rotation::from_scaled_axis(in_cube(rng, most, false));
        let (rotation, tilt) = (turn(2.0), [turn(2.0), turn(1e-3), turn(1e-6)]);
        let block = Cuboid { half_extents: half }.at(Pose::new([0.0; 3], rotation));
        let shared = block.pose.apply(Vector(in_cube(rng, 1.0, false)).times(half));
        let (rotation, half_height) = (rotation * pick(rng, tilt), pick(rng, [0.01, 1.0, 100.0]));
        let center =
            shared + rotation.apply(Vector::axis(1)) * (half_height * between(rng, -1.0, 1.0));
        let needle = Capsule { radius: 0.0, half_height }.at(Pose::new(center, rotation));
        assert_eq!(
            (overlap(&block, &needle), overlap(&needle, &block)),
            (Ok(true), Ok(true)),
            "{block:?} {needle:?}"
        );
        assert_eq!((distance(&block, &needle), distance(&needle, &block)), (Ok(0.0), Ok(0.0)));
    }
}

#[test]
fn a_capsule_level_with_a_face_or_an_edge_is_as_far_as_its_axis() {
    let table = Cuboid::new([2.0, 3.0, 1.0]).at([0.0; 3]);
    for (center, gap) in [
        ([5.0, 0.0, 0.5], 3.0),
        ([5.0, 3.5, 5.0], 5.0),
        ([0.0, 7.0, 5.0], 5.0),
        ([0.0, -6.0, 0.0], 2.0),
    ] {
        let capsule = Capsule { radius: 0.5, half_height: 1.0 }.at(center);
        for found in
            [distance(&table, &capsule), contact(&capsule, &table).map(|found| found.distance)]
        {
            assert!((found.unwrap() - (gap - 0.5)).abs() < 1e-5, "{center:?}: {found:?}");
        }
    }
}

/// The triangle and the line between the centres lie in a plane of the cube's symmetry, so that line runs along the
/// edges of MPR's portals. It leaves through the side that it heads for fastest.
#[test]
fn the_estimate_follows_a_centre_line_that_grazes_its_portals() {
    let cube = Cuboid::new([1.0; 3]).at([0.0; 3]);
    for (axis, signs, size) in
        (0..24).flat_map(|case| [0.5, 0.75, 0.9].map(|size| (case % 3, case / 3, size)))
    {
        let far = Vector::<3>::from_fn(|own| if signs >> own & 1 == 0 { -size } else { size });
        let points = [far.0, (Vector::axis(axis) * far[axis]).0, [0.0; 3], [0.0; 3]];
        let triangle = Hull::new(&points).unwrap().at([0.0; 3]);
        let found = estimate_penetration(&triangle, &cube).unwrap().unwrap();
        let outward = -far[axis].signum() * found.normal[axis];
        assert!((found.depth - 1.0).abs() < 1e-4 && outward > 0.9999, "{points:?}: {found:?}");
    }
}

/// In the plane, MPR's first two points can both be on one side of the line between the centres.
#[test]
fn the_estimate_in_the_plane_has_the_side_that_the_centre_line_leaves_by() {
    let mut rng = Rng::with_seed(9);
    for _ in 0..2000 {
        let mut angles = [(); 7].map(|()| std::f32::consts::TAU * rng.f32());
        angles.sort_by(f32::total_cmp);
        let corners = angles.map(|angle| Vector([4.0 * angle.cos(), angle.sin()]));
        // Repeats pull the hull's centre towards one corner.
        let points = [&corners.map(|corner| corner.0)[..], &[corners[0].0; 9]].concat();
        let hull = Hull::new(&points).unwrap();
        let centre = hull.outline().inner;
        let aim = (corners[rng.usize(..7)] + corners[rng.usize(..7)] * 2.0) / 3.0;
        let (line, inside) = (aim - centre, centre + (aim - centre) * 0.25);
        let found = estimate_penetration(&hull.at([0.0; 2]), &Point.at(inside)).unwrap().unwrap();
        let exit = inside + line * (found.depth / line.dot(found.normal));
        for (from, to) in corners.into_iter().zip(corners.into_iter().cycle().skip(1)) {
            let beyond = (from - to).perpendicular().normalized().dot(exit - from);
            assert!(beyond < 0.01, "{corners:?} {inside:?}: {found:?}");
        }
    }
}

#[test]
fn a_ground_contact_whose_point_overflows_is_refused() {
    let ground = HalfSpace::new([f32::MIN; 2], [-0.01, -1.0]);
    let ball = Sphere { radius: 1.0 }.at([0.0, f32::MIN]);
    assert_eq!(ground.contact(&ball, 0.0), Err(QueryError::BadPlacement));
}

/// The offset puts the origin on an edge of the difference, whose hull in `f64` gives a distance of 1e-12.
#[test]
fn equal_hulls_touch_where_the_origin_is_on_an_edge_of_their_difference() {
    let points = [
        [1.1896268e-4, 1.1895966e-4, 1.1895966e-4],
        [1.18961376e-4, 1.1895966e-4, 1.1895966e-4],
        [1.1896268e-4, -2.4062274e-5, -2.4059258e-5],
        [-6.178572e-5, 1.610329e-4, -8.520987e-5],
        [0.0, 4.2604934e-5, 8.520987e-5],
        [7.329015e-5, -4.86495e-5, 8.520987e-5],
    ];
    let turn = Rotation::from_quaternion([0.7807563, -0.91292435, 0.53167105, -0.59964854]);
    let [a, b] =
        [[1.5505492e-4, -3.7892143e-5, 4.4286952e-4], [3.3627384e-4, -1.0270227e-4, 4.8330877e-4]]
            .map(|position| Hull::new(&points).unwrap().at(Pose::new(position, turn)));
    assert_eq!(distance(&a, &b), Ok(0.0));
    assert!(contact(&a, &b).is_ok_and(|found| found.converged && found.distance.abs() < 1e-8));
}

#[test]
fn tiny_boxes_overlap_where_their_edges_are_parallel_to_within_an_underflow() {
    let block = Cuboid::new([2.5e-6, 1e-5, 2.5e-6]);
    let turned = |y: f32| Rotation::from_quaternion([-0.75, y, 0.25, -0.5]);
    let a = block.at(Pose::new([-2.6338607e-6, -8.360147e-6, 1.1795919e-5], turned(-1e-40)));
    assert_eq!(overlap(&a, &block.at(Pose::new([0.0; 3], turned(0.0)))), Ok(true));
}
