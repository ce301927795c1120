//! Manifolds: their points against the reference, and their counts and ids against closed forms.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

use crampon::convex::{Manifold, manifold};
use crampon::math::{Pose, Rotation};
use crampon::shape::{
    Capsule, Cone, Cuboid, Cylinder, Ellipsoid, HalfSpace, Hull, Polygon, Posed, Shape, Support,
    Triangle,
};
use fastrand::Rng;

use crate::families::{Kernel, in_cube};
use crate::judge::{self, Verdict};
use crate::reference::{Body, Core, signed_distance};
use crate::{COUNT, for_all_families};

fn is_right<const D: usize>(a: &Kernel<D>, b: &Kernel<D>) -> Verdict {
    let (truth, margin) = (
        signed_distance(&a.body, &b.body),
        0.1 * a.body.size_and_reach().0.min(b.body.size_and_reach().0) as f32,
    );
    match manifold(&a.posed(), &b.posed(), margin).unwrap() {
        Some(found) => judge::manifold(&a.body, &b.body, truth, margin, &found),
        None => judge::overlap(&a.body, &b.body, truth, false),
    }
}

#[test]
fn every_point_lies_on_both_shapes_and_the_deepest_is_among_them() {
    for_all_families::<3>(*COUNT, is_right);
    for_all_families::<2>(*COUNT, is_right);
}

fn ids<const D: usize>(manifold: &Manifold<D>) -> Vec<u64> {
    let mut ids: Vec<u64> = manifold.points.iter().map(|point| point.id).collect();
    ids.sort_unstable();
    ids
}

/// The area that the points span, or for two their distance.
fn span(manifold: &Manifold) -> f32 {
    match manifold.points.iter().map(|point| point.point_a).collect::<Vec<_>>()[..] {
        [p, q] => (q - p).length(),
        [p, q, r] => 0.5 * (q - p).cross(r - p).length(),
        [p, q, r, s] => 0.5 * (r - p).cross(s - q).length(),
        _ => 0.0,
    }
}

fn prism(sides: usize) -> Vec<[f32; 3]> {
    let corner = |step: usize, y: f32| {
        [
            0.5 * (TAU * step as f32 / sides as f32).cos(),
            y,
            0.5 * (TAU * step as f32 / sides as f32).sin(),
        ]
    };
    // With points inside the solid and inside its faces.
    (0..sides)
        .flat_map(|step| [corner(step, -0.5), corner(step, 0.5)])
        .chain([[0.0; 3], [0.1, -0.5, 0.0]])
        .collect()
}

#[test]
fn resting_shapes_span_their_footprint_and_keep_their_ids_as_they_shake() {
    let (hexagon, wheel) = (prism(6), prism(40));
    let tipped = |angle: f32| Rotation::from_axis_angle([0.0, 0.0, 1.0], angle);
    let (upright, slant) = (Rotation::IDENTITY, 2f32.atan2(1.0));
    let (radius, half_height, cube) = (0.5, 0.5, Cuboid::new([0.5; 3]));
    // Each shape and its turn, with the points and the span of its footprint.
    let cases: [(Shape, Rotation, usize, f32); 11] = [
        (cube.into(), upright, 4, 1.0),
        (cube.into(), tipped(FRAC_PI_4), 2, 1.0),
        (Cylinder { radius, half_height }.into(), upright, 4, 0.5),
        (Cylinder { radius, half_height }.into(), tipped(FRAC_PI_2), 2, 1.0),
        (Cone { radius, half_height }.into(), upright, 4, 0.5),
        (
            Cone { radius, half_height }.into(),
            tipped(slant - std::f32::consts::PI),
            2,
            1.25f32.sqrt(),
        ),
        (Capsule { radius, half_height }.into(), tipped(FRAC_PI_2), 2, 1.0),
        (Triangle::new([0.0; 3], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]).into(), upright, 3, 0.5),
        (Hull::new(&hexagon).unwrap().into(), upright, 4, 3f32.sqrt() / 4.0),
        (Hull::new(&wheel).unwrap().into(), upright, 4, 0.5),
        (Ellipsoid::new([0.5, 0.3, 0.4]).into(), upright, 1, 0.0),
    ];
    let slab =
        prism(7).into_iter().map(|[x, y, z]| [8.0 * x, y - 0.5, 8.0 * z]).collect::<Vec<_>>();
    let floors: [Posed<Shape>; 4] = [
        Shape::from(Cuboid::new([4.0, 0.5, 4.0])).at([0.0, -0.5, 0.0]),
        Shape::from(Cylinder { radius: 4.0, half_height }).at([0.0, -0.5, 0.0]),
        Shape::from(Triangle::new([-9.0, 0.0, -9.0], [9.0, 0.0, -9.0], [0.0, 0.0, 9.0]))
            .at([0.0; 3]),
        Shape::from(Hull::new(&slab).unwrap()).at([0.0; 3]),
    ];
    let (ground, mut rng) = (HalfSpace::new([0.0; 3], [0.0, 1.0, 0.0]), Rng::with_seed(4));
    for (shape, turn, count, footprint) in cases {
        let lowest = shape.at(Pose::new([0.0; 3], turn)).bounds().unwrap().min[1];
        for floor in floors.iter().map(Some).chain([None]) {
            let mut first_ids = None;
            for _ in 0..20 {
                let [x, _, z] = in_cube(&mut rng, 1e-3, false);
                let shake = Rotation::from_scaled_axis(in_cube(&mut rng, 2e-5, false));
                let resting = shape.at(Pose::new([0.3 + x, -lowest - 0.002, z], shake * turn));
                let found = floor.map_or_else(
                    || ground.manifold(&resting, 0.01),
                    |floor| manifold(floor, &resting, 0.01),
                );
                let found = found.unwrap().unwrap();
                let context = format!("{resting:?} on {floor:?}: {found:?}");
                assert!(
                    found.points.len() == count && (span(&found) - footprint).abs() < 0.01,
                    "{context}"
                );
                assert_eq!(first_ids.get_or_insert(ids(&found)), &ids(&found), "{context}");
            }
        }
    }
}

#[test]
fn a_rocking_box_keeps_its_four_ids() {
    let (table, mut rng) = (Cuboid::new([1.0, 0.5, 1.0]).at([0.0; 3]), Rng::with_seed(5));
    // Inside the table's top, over one edge, and over a corner.
    for [x, z] in [[0.0, 0.0], [0.8, 0.0], [0.8, 0.8]] {
        let rocked = (0..200).map(|_| {
            let pose = Pose::new(
                [x, 0.995, z],
                Rotation::from_scaled_axis(in_cube(&mut rng, 3e-3, false)),
            );
            ids(&manifold(&table, &Cuboid::new([0.5; 3]).at(pose), 0.02).unwrap().unwrap())
        });
        let all: Vec<_> = rocked.collect();
        assert!(all[0].len() == 4 && all.iter().all(|ids| *ids == all[0]), "{all:x?}");
    }
}

#[test]
fn equal_boxes_meet_at_their_corners_or_when_turned_in_an_octagon() {
    let cube = Cuboid::new([0.5; 3]);
    let stacked = |angle: f32| {
        let above =
            cube.at(Pose::new([0.0, 0.99, 0.0], Rotation::from_axis_angle([0.0, 1.0, 0.0], angle)));
        manifold(&cube.at([0.0; 3]), &above, 0.0).unwrap().unwrap()
    };
    assert!((span(&stacked(0.0)) - 1.0).abs() < 1e-3);
    assert_eq!(ids(&stacked(0.0)), ids(&stacked(1e-5)));
    // Every other corner of the octagon makes a square.
    assert!((span(&stacked(FRAC_PI_4)) - (2.0 - 2f32.sqrt())).abs() < 1e-3);
}

#[test]
fn parallel_logs_meet_along_their_shared_length_and_crossed_ones_at_a_point() {
    let (radius, half_height) = (0.5, 1.0);
    for log in
        [Shape::from(Capsule { radius, half_height }), Cylinder { radius, half_height }.into()]
    {
        let beside = |angle: f32| {
            let other = log
                .at(Pose::new([0.99, 0.5, 0.0], Rotation::from_axis_angle([1.0, 0.0, 0.0], angle)));
            manifold(&log.at([0.0; 3]), &other, 0.01).unwrap().unwrap()
        };
        assert!((span(&beside(0.003)) - 1.5).abs() < 1e-2, "{:?}", beside(0.003));
        assert_eq!(beside(1.0).points.len(), 1);
    }
}

#[test]
fn a_polygon_overhanging_a_rectangle_meets_it_at_both_ends_of_the_overlap() {
    let wedge = Polygon::new(&[[0.0, 0.0], [2.0, 0.0], [1.0, 1.0]]).unwrap().at([0.25, 0.49]);
    let found = manifold(&Cuboid::new([1.0, 0.5]).at([0.0, 0.0]), &wedge, 0.0).unwrap().unwrap();
    let mut ends: Vec<f32> =
        found.points.iter().map(|point| (point.point_a[0] * 1e3).round()).collect();
    ends.sort_by(f32::total_cmp);
    assert_eq!(ends, [250.0, 1000.0]);
}

#[test]
fn faces_thinner_than_the_tolerance_give_distinct_ids_and_points_on_the_shapes() {
    let body =
        |core, position, rotation| Kernel::<3>::new(Body::new(core, 0.0, position, rotation));
    let block = Core::Box([0.0001220703, 0.00024433844, 0.00018310497]);
    let block = body(
        block,
        [-0.00024414714, 6.470355e-12, 0.00024414029],
        [0.99999934, 0.25000626, 0.9999496, -1.000011],
    );
    let needle = Core::Cylinder(1.8719465e-8, 6.103515e-5);
    let needle = body(
        needle,
        [-0.00025712495, -3.2075546e-5, 1.2158297e-5],
        [0.75000036, -0.7499637, -0.9999964, 0.74999994],
    );
    assert_eq!(is_right(&block, &needle), Ok(()));
    let disc = Core::Cylinder(208810.11, 0.0007461921);
    let disc = body(
        disc,
        [-309669.25, -298746.34, -241201.05],
        [-0.7946585, -0.0021982957, 0.27099583, 0.996347],
    );
    let plate = Core::Cylinder(194851.06, 5843.583);
    let plate = body(
        plate,
        [-658855.5, -351959.53, -66167.8],
        [-0.16279663, 0.14968345, 0.26513138, -0.3982135],
    );
    assert_eq!(is_right(&disc, &plate), Ok(()));
}

#[test]
fn a_flat_cone_on_its_edge_has_no_cap_to_clip_against() {
    let block = Body::new(
        Core::Box([0.5, 0.25, 1.0]),
        0.0,
        [-0.2929043, 0.24995738, -0.2069675],
        [0.0, 0.70710677, 0.0, 0.70710784],
    );
    let disc = Body::new(
        Core::Cone(1.0, 0.0),
        0.0,
        [-2.0, -1.009232e-6, 1.0],
        [9.39508e-9, 0.0, 0.0, 1.0],
    );
    let [a, b] = [block, disc].map(Kernel::<3>::new);
    let found = manifold(&a.posed(), &b.posed(), f32::INFINITY).unwrap().unwrap();
    assert_eq!(
        judge::manifold(&a.body, &b.body, signed_distance(&a.body, &b.body), f32::INFINITY, &found),
        Ok(())
    );
}

#[test]
fn a_nearly_flat_side_in_the_plane_gives_two_points_at_most() {
    // The middle corner is within the hull's flatness of the side, and deeper than the tolerance.
    let floor = [[-1024.0, 0.0], [-1024.0, -1.0], [1024.0, -1.0], [1024.0, 0.0], [0.0, 0.05]];
    let floor = Polygon::new(&floor).unwrap().at([0.0, 0.0]);
    let found = manifold(&floor, &Cuboid::new([1.0, 1.0]).at([0.0, 0.5]), 0.0).unwrap().unwrap();
    assert_eq!(found.points.len(), 2);
    assert!(found.points.iter().any(|point| (point.distance + 0.55).abs() < 0.005), "{found:?}");
}
