//! Inner edges are never felt, and real ones always are.

use crampon::convex::Motion;
use crampon::math::{Pose, Rotation, Vector};
use crampon::scene::{Mesh, MeshImpact};
use crampon::shape::{Capsule, Cuboid, Segment, Shape, Sphere, Support, Triangle};
use fastrand::Rng;

use super::families::{between, in_cube, pick};
use super::levels::{
    UP, any_pose, any_rotation, any_shape, block, build, least_distance, manifolds, sheet, terrain,
};

const CUBE: Shape = Shape::Cuboid(Cuboid::new([0.5; 3]));
const PILL: Shape = Shape::Capsule(Capsule { radius: 0.3, half_height: 0.2 });

/// Surfaces whose top is the plane y = 0, at least from -3 to 3.
fn floors() -> Vec<Vec<Triangle>> {
    let half = |x: f32, cells| sheet([x, 0.0, -4.0], [4.0, 0.0, 0.0], [0.0, 0.0, 8.0], cells);
    let corners = (-3..3).flat_map(|x| (-3..3).map(move |z| (x as f32, z as f32)));
    let tiles = corners.flat_map(|(x, z)| block([x, -1.0, z], [x + 1.0, 0.0, z + 1.0], 1));
    let t_junctions = [half(-4.0, 3), half(0.0, 7)].concat();
    let mut floors = Vec::from([1, 8, 40].map(|cells| terrain(cells, |_, _| 0.0)));
    floors.extend([t_junctions, tiles.collect(), block([-4.0, -0.01, -4.0], [4.0, 0.0, 4.0], 5)]);
    floors
}

/// A shape whose lowest point is `gap` above y = 0, often right on a seam, and often level.
fn standing(rng: &mut Rng, gap: f32) -> (Shape<'static>, Pose) {
    let (yaw, tilt) = (Rotation::from_axis_angle(UP, rng.f32() * 6.0), [0.01, 0.0, 0.02]);
    let tilted = Rotation::from_scaled_axis(tilt) * yaw;
    let (shape, any) = (any_shape(rng), any_rotation(rng));
    let rotation = pick(rng, [Rotation::IDENTITY, yaw, tilted, any]);
    let lowest = rotation.apply(shape.support(rotation.inverse().apply(-UP)));
    let mut place = || {
        let anywhere = between(rng, -1.0, 1.0);
        pick(rng, [anywhere, anywhere, 0.0, 0.5, 0.001])
    };
    let foot = Vector([place(), gap + shape.outline().radius, place()]);
    (shape, Pose::new(foot - lowest, rotation))
}

#[test]
fn a_flat_floor_gives_one_manifold_with_its_own_normal_and_the_true_depth() {
    let mut rng = Rng::with_seed(1);
    for (number, floor) in floors().iter().map(|floor| build(floor)).enumerate() {
        for _ in 0..1500 {
            let gap = pick(&mut rng, [0.01, 0.0, -1e-4, -0.002, -0.03]);
            let ((shape, pose), far) = (standing(&mut rng, gap), any_pose(&mut rng, 5.0));
            let place = pick(&mut rng, [Pose::IDENTITY, far]);
            let found = manifolds(&floor.at(place), &shape.at(place * pose), 0.02);
            let is_right = found.len() == 1
                && (found[0].normal - place.rotation.apply(UP)).length() < 1e-3
                && (least_distance(&found) - gap).abs() < 3e-4;
            assert!(is_right, "floor {number}, gap {gap}, {shape:?} {pose:?}\n{found:?}");
        }
    }
}

#[test]
fn a_shape_slides_over_a_flat_floor_without_meeting_anything() {
    let mut rng = Rng::with_seed(2);
    for (number, floor) in floors().iter().map(|floor| build(floor)).enumerate() {
        for _ in 0..400 {
            let gap = pick(&mut rng, [1e-5, 0.0, -1e-4, -0.002, -0.03]);
            let (shape, pose) = standing(&mut rng, gap);
            let [x, z] = [(); 2].map(|()| between(&mut rng, -0.8, 0.8));
            let spin = pick(&mut rng, [0.0, 0.0, 0.0, 0.3]);
            let motion = Motion::new(pick(&mut rng, [[x, 0.0, z], [x, 0.0, 0.0]]), UP * spin);
            let is_tilted = |found: &MeshImpact| (found.impact.contact.normal - UP).length() > 2e-3;
            let found = floor.at([0.0; 3]).sweep_where(&shape.at(pose), motion, is_tilted);
            assert_eq!(found, Ok(None), "floor {number}, gap {gap}, {shape:?} {pose:?} {motion:?}");
        }
    }
}

#[test]
fn normals_on_gentle_hills_are_no_steeper_than_the_hills() {
    // No slope is over 0.15 * sqrt(2), which is 12 degrees.
    let hills = build(&terrain(32, |x, z| 0.15 * (x.sin() + z.cos())));
    let (hills, mut rng) = (hills.at([0.0; 3]), Rng::with_seed(3));
    let is_steep = |normal: Vector| normal[1] < 13f32.to_radians().cos();
    for _ in 0..1500 {
        let (shape, mut pose) = standing(&mut rng, 1.0);
        let landing = hills.sweep(&shape.at(pose), UP * -2.0).unwrap().unwrap().impact;
        pose.position[1] -= 2.0 * landing.time + pick(&mut rng, [0.0, 0.002, 0.03]);
        let found = manifolds(&hills, &shape.at(pose), 0.02);
        let is_right = !found.is_empty() && !found.iter().any(|found| is_steep(found.normal));
        assert!(is_right, "{shape:?} {pose:?}\n{found:?}");
        let steep = |found: &MeshImpact| is_steep(found.impact.contact.normal);
        let found = hills.sweep_where(&shape.at(pose), [0.3, 0.0, 0.1], steep);
        assert_eq!(found, Ok(None), "{shape:?} {pose:?}");
    }
}

#[test]
fn a_box_on_any_floor_stands_on_its_four_corners_and_keeps_their_ids_as_it_trembles() {
    let mut rng = Rng::with_seed(4);
    for triangles in floors() {
        let floor = build(&triangles);
        for (x, yaw) in [(0.0, 0.0), (0.5, 0.0), (0.13, 0.4), (0.71, 2.0)] {
            let mut ids = || {
                let tremor = Rotation::from_scaled_axis([rng.f32() * 1e-3, yaw, rng.f32() * 1e-3]);
                let pose = Pose::new([x + rng.f32() * 1e-5, 0.499, x], tremor);
                let found = manifolds(&floor.at([0.0; 3]), &CUBE.at(pose), 0.02);
                for point in &found[0].points {
                    let own = pose.apply_inverse(point.point_b);
                    assert!(own.0.iter().all(|at| (at.abs() - 0.5).abs() < 1e-3), "{found:?}");
                    let triangle = triangles[Mesh::triangle_of(point.id) as usize].at([0.0; 3]);
                    assert!(
                        (triangle.closest_point(point.point_a).unwrap() - point.point_a).length()
                            < 1e-3
                    );
                }
                let mut ids: Vec<u64> = found[0].points.iter().map(|point| point.id).collect();
                ids.sort_unstable();
                ids.dedup();
                ids
            };
            let first = ids();
            assert_eq!(first.len(), 4);
            // A corner within the tolerance of a seam may be given to either side.
            assert!(yaw == 0.0 || (0..20).all(|_| ids() == first));
        }
    }
}

#[test]
fn a_step_stops_a_sliding_box_and_a_sliding_capsule_however_low_it_is() {
    for (height, cells) in [(0.01, 1), (0.1, 9), (0.7, 30)] {
        let level = [terrain(8, |_, _| 0.0), block([1.0, 0.0, -2.0], [3.0, height, 2.0], cells)];
        let level = build(&level.concat());
        let opposes = |found: &MeshImpact| found.impact.contact.normal[0] < -0.01;
        let slide = |shape: Shape| {
            let from = shape.at([-1.0, 0.499, 0.1]);
            level.at([0.0; 3]).sweep_where(&from, [2.0, 0.0, 0.0], opposes).unwrap().unwrap().impact
        };
        let found = slide(CUBE);
        assert!((found.time - 0.75).abs() < 1e-4 && found.contact.normal[0] < -0.9999, "{found:?}");

        let rise = (0.299 - height).max(0.0);
        let run = (0.09 - rise * rise).sqrt();
        let (found, normal) = (slide(PILL), Vector([-run, rise, 0.0]) / 0.3);
        assert!((found.time - (1.0 - run / 2.0)).abs() < 3e-4, "{found:?}");
        assert!((found.contact.normal - normal).length() < 0.01, "{found:?}");
    }
}

#[test]
fn a_box_that_is_pressed_into_a_step_is_pushed_back_and_not_up() {
    for (cells, depth) in [(1, 0.001), (1, 0.05), (60, 0.001), (60, 0.05)] {
        let level = [terrain(8, |_, _| 0.0), block([1.0, 0.0, -1.0], [2.0, 0.3, 1.0], cells)];
        let level = build(&level.concat());
        let found = manifolds(&level.at([0.0; 3]), &CUBE.at([0.5 + depth, 0.499, 0.1]), 0.02);
        let along =
            |normal: Vector| found.iter().filter(move |found| found.normal.dot(normal) > 0.9999);
        assert_eq!(found.len(), 2, "{found:?}");
        assert!((least_distance(along(UP)) + 0.001).abs() < 1e-4, "{found:?}");
        assert!((least_distance(along(-Vector::axis(0))) + depth).abs() < 1e-4, "{found:?}");
    }
}

#[test]
fn an_open_border_and_a_convex_edge_give_the_normal_towards_a_ball() {
    for level in [terrain(8, |_, _| 0.0), block([-4.0, -2.0, -4.0], [4.0, 0.0, 4.0], 8)] {
        let level = build(&level);
        for degrees in [1.0, 2.5, 10.0, 45.0, 80.0, 88.0f32] {
            let normal = Vector([degrees.to_radians().sin(), degrees.to_radians().cos(), 0.0]);
            let ball = |apart| {
                Shape::from(Sphere { radius: 0.5 }).at(Vector([4.0, 0.0, 0.3]) + normal * apart)
            };
            let found = manifolds(&level.at([0.0; 3]), &ball(0.49), 0.0);
            assert!(found.len() == 1 && (found[0].normal - normal).length() < 1e-3, "{found:?}");
            assert!((least_distance(&found) + 0.01).abs() < 1e-4);
            let found =
                level.at([0.0; 3]).sweep(&ball(1.5), normal * -2.0).unwrap().unwrap().impact;
            assert!(
                (found.time - 0.5).abs() < 1e-4 && (found.contact.normal - normal).length() < 0.01
            );
        }
    }
}

#[test]
fn a_box_at_a_cliff_rests_on_the_rim_and_feels_nothing_of_the_face_below() {
    let cliff = build(&block([-4.0, -2.0, -4.0], [0.0, 0.0, 4.0], 6));
    for x in [-0.51, -0.5, -0.4995, -0.3, 0.0, 0.3] {
        for sunk in [0.0, 0.001] {
            let found = manifolds(&cliff.at([0.0; 3]), &CUBE.at([x, 0.5 - sunk, 0.2]), 0.02);
            assert!(found.len() == 1 && found[0].normal == UP, "{x} {found:?}");
            let reach = found[0].points.iter().map(|point| point.point_a[0]).fold(-9.0, f32::max);
            assert!(found[0].points.len() == 4 && (reach - (x + 0.5).min(0.0)).abs() < 1e-3);
        }
    }
}

#[test]
fn a_box_in_a_corner_is_held_by_all_three_sides() {
    let room = build(&block([0.0; 3], [4.0; 3], 7));
    let found = manifolds(&room.at([0.0; 3]), &CUBE.at([0.499, 0.498, 0.497]), 0.02);
    assert_eq!(found.len(), 3);
    for axis in 0..3 {
        let side = found.iter().find(|found| found.normal[axis] > 0.9999).unwrap();
        assert_eq!(side.points.len(), 4);
        assert!((least_distance([side]) + 0.001 * (axis + 1) as f32).abs() < 1e-5);
    }
}

#[test]
fn a_shape_sunk_deep_in_a_fine_floor_is_pushed_up_by_its_whole_depth() {
    let (floor, mut rng) = (build(&terrain(160, |_, _| 0.0)), Rng::with_seed(5));
    for _ in 0..150 {
        let (shape, pose) = standing(&mut rng, -0.12);
        let found = manifolds(&floor.at([0.0; 3]), &shape.at(pose), 0.0);
        assert!(found.len() == 1 && found[0].normal[1] > 0.9999, "{shape:?} {pose:?} {found:?}");
        assert!((least_distance(&found) + 0.12).abs() < 3e-4, "{shape:?} {pose:?} {found:?}");
        let found = floor.at([0.0; 3]).sweep(&shape.at(pose), UP).unwrap().unwrap().impact;
        assert!(found.at_start && found.contact.normal[1] > 0.9999, "{found:?}");
        assert!((found.contact.distance + 0.12).abs() < 3e-4, "{shape:?} {pose:?} {found:?}");
    }
}

#[test]
fn a_plank_that_reaches_under_a_shelf_without_touching_it_has_no_contact() {
    let shelf = build(&sheet([0.0, 0.0, -9.0], [18.0, 0.0, 0.0], [0.0, 0.0, 18.0], 1));
    let leaning = Pose::new([-2.0, 0.05, 0.0], Rotation::from_axis_angle([0.0, 0.0, 1.0], -0.1));
    let plank = Shape::from(Cuboid::new([4.0, 0.02, 0.2])).at(leaning);
    assert_eq!(manifolds(&shelf.at([0.0; 3]), &plank, 0.02), []);
    assert_eq!(shelf.at([0.0; 3]).overlap(&plank), Ok(false));
}

#[test]
fn a_thin_plate_that_dips_under_a_floor_is_only_pushed_up() {
    let floor = build(&terrain(20, |_, _| 0.0));
    let tilted = Pose::new([0.0, 0.03, 0.0], Rotation::from_axis_angle([1.0, 0.0, 0.0], 0.044));
    let plate = Shape::from(Cuboid::new([1.0, 1e-4, 0.93])).at(tilted);
    let found = manifolds(&floor.at([0.0; 3]), &plate, 0.02);
    assert!(found.len() == 1 && found[0].normal == UP, "{found:?}");
    let tilted = |found: &MeshImpact| found.impact.contact.normal[1] < 0.999;
    assert_eq!(floor.at([0.0; 3]).sweep_where(&plate, [0.5, 0.0, 0.0], tilted), Ok(None));
}

#[test]
fn a_ball_whose_centre_is_on_a_fold_still_has_a_contact() {
    let (a, b) = ([0.0, 0.0, -0.75], [0.0, 0.0, 2.0]);
    let fold = build(&[Triangle::new(a, b, [0.0, 0.5, 2.0]), Triangle::new(a, b, [2.5, 0.0, 2.0])]);
    let ball = Shape::from(Sphere { radius: 1.5 }).at([0.0, 0.0, 1.5]);
    assert!((least_distance(&manifolds(&fold.at([0.0; 3]), &ball, 0.0)) + 1.5).abs() < 1e-3);
    let found = fold.at([0.0; 3]).sweep(&ball, UP).unwrap().unwrap().impact;
    assert!(found.at_start && (found.contact.distance + 1.5).abs() < 1e-3, "{found:?}");
}

#[test]
fn a_rod_has_its_nearest_contact_though_another_triangle_hides_that_from_its_middle() {
    let (a, b) = ([0.075_200_22, 0.1, 6.996_083_5e-5], [0.175_201_04, 0.2, -0.049_930_04]);
    let shards = build(&[
        Triangle::new(a, b, [0.125_200_23, 0.099_990_14, -0.099_930_04]),
        Triangle::new(b, a, [0.150_200_22, 0.15, 0.025_069_961]),
        Triangle::new([0.05, 0.1, 0.0], [0.075, 0.0, -0.075], [0.075, 0.175, 0.05]),
    ]);
    let shards = shards.at(Pose::new([5.008_088, 7.5, 0.0], [1.0, 0.25, 0.75, -2e-7].into()));
    let rod = Segment::new([0.025, 0.0, -0.075], [0.1, 0.0, -0.05]);
    let found =
        manifolds(&shards, &Shape::from(rod).at([5.030_697_3, 7.430_851_5, 0.167_283_7]), 0.011);
    // The `f64` reference has them 5e-6 apart.
    assert!(least_distance(&found).abs() < 2e-5, "{found:?}");
}

#[test]
fn a_rod_whose_middle_is_on_a_fold_touches_it_at_the_start() {
    let (a, b) = ([1.0, 0.75, 0.0], [1.0, 2.0, 0.0]);
    let fold =
        build(&[Triangle::new([1.0, 0.75, 0.25], a, b), Triangle::new([0.25, 0.75, 0.0], a, b)]);
    let rod = Shape::from(Segment::new([0.0, 0.0, -0.25], [0.0, 0.0, 0.25])).at([1.0, 1.75, 0.0]);
    let found = fold.at([0.0; 3]).sweep(&rod, [-768.0, 512.0, -1024.0]).unwrap();
    assert!(found.is_some_and(|found| found.impact.at_start), "{found:?}");
}

#[test]
fn a_needle_that_grazes_an_outer_corner_is_not_sunk() {
    let (hub, mut rng) = ([0.0; 3], Rng::with_seed(9));
    let spoke = |step: u8| {
        let (sine, cosine) = (0.5 * f32::from(step)).sin_cos();
        [cosine, 0.0, sine]
    };
    // Fans of up to 290 degrees, so with a notch too.
    for count in 1..=10 {
        let fan: Vec<_> =
            (0..count).map(|at| Triangle::new(hub, spoke(at), spoke(at + 1))).collect();
        let fan = build(&fan);
        for _ in 0..200 {
            let (place, along) =
                (any_pose(&mut rng, 1.0), UP + in_cube(&mut rng, 0.4, false).into());
            let needle = Segment { vertices: [along, along * -0.75] }.at(place);
            let least = least_distance(&manifolds(&fan.at(place), &needle, 0.01));
            let start = fan.at(place).sweep(&needle, Motion::NONE).unwrap().unwrap().impact;
            assert!(
                least.abs().max(start.contact.distance.abs()) < 5e-4,
                "{count}: {least} {start:?}"
            );
        }
    }
}

#[test]
fn a_plate_that_is_sunk_along_a_seam_is_pushed_up() {
    let floor = build(&sheet([-4.0, 0.0, -4.0], [8.0, 0.0, 0.0], [0.0, 0.0, 8.0], 16));
    let plate = Shape::from(Cuboid::new([0.0, 1.0, 1.0])).at([1.0, 0.97, 0.25]);
    let found = manifolds(&floor.at([0.0; 3]), &plate, 0.02);
    assert!(found.iter().all(|one| (one.normal - UP).length() < 1e-3), "{found:?}");
    assert!((least_distance(&found) + 0.03).abs() < 5e-4, "{found:?}");
}
