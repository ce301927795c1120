//! Sweeps and rays against the reference.

use std::f32::consts::PI;

use crampon::convex::{Impact, Motion, sweep};
use crampon::math::{Pose, Rotation, Vector};
use crampon::ray::Ray;
use crampon::shape::{Capsule, Cone, Cuboid, HalfSpace, Shape, Sphere, Support};
use fastrand::Rng;

use crate::families::{Kernel, collision_course, in_cube, pick};
use crate::judge::{self, Verdict, require};
use crate::reference::{Body, Core, dot, times, tolerance, unit, widen};
use crate::{COUNT, for_all_families};

fn check_sweeps<const D: usize>(count: usize, turning: bool) {
    let (mut rng, mut outcomes) = (Rng::with_seed(1), [0; 3]);
    for_all_families::<D>(count, |a, b| {
        let (start, motions) = collision_course(&a.body, &b.body, turning, &mut rng);
        let b = Kernel::<D>::new(start);
        let found = sweep(&a.posed(), motions[0], &b.posed(), motions[1]).unwrap();
        outcomes[found.map_or(0, |impact| 1 + usize::from(impact.at_start))] += 1;
        judge::sweep(&a.body, &b.body, motions, found)
            .map_err(|fault| format!("{fault}\n  {motions:?} from {:?}", b.body.position))
    });
    assert!(outcomes.iter().all(|&times| times > count / 4), "misses, hits, starts: {outcomes:?}");
}

#[test]
fn straight_sweeps_find_the_first_touch() {
    check_sweeps::<3>(*COUNT / 4, false);
    check_sweeps::<2>(*COUNT / 4, false);
}

#[test]
fn turning_sweeps_find_the_first_touch() {
    check_sweeps::<3>(*COUNT / 4, true);
    check_sweeps::<2>(*COUNT / 4, true);
}

#[test]
fn a_spinning_blade_meets_a_ball_that_both_of_its_ends_miss() {
    let blade = Cuboid::new([2.0, 0.0, 0.1]).at([0.0; 3]);
    let ball = Sphere { radius: 0.5 }.at([0.0, 1.0, 0.0]);
    let half_turn = Motion::new([0.0; 3], [0.0, 0.0, PI]);
    let impact = sweep(&blade, half_turn, &ball, Motion::NONE).unwrap().unwrap();
    // The blade is tangent to the ball at 60 degrees.
    assert!((impact.time - 1.0 / 3.0).abs() < 1e-4, "{impact:?}");
}

fn rays_hit_first<const D: usize>(rng: &mut Rng, a: &Kernel<D>, b: &Kernel<D>) -> Verdict {
    let (shape, reach) = (a.posed(), a.body.size_and_reach().1 as f32);
    let [aim, step] = [(); 2].map(|()| Vector(in_cube(rng, reach, D == 2)).resized::<D>());
    let target = pick(rng, [b.posed().pose.position, shape.pose.position + aim * 0.5]);
    let step = pick(rng, [step, step, Vector::axis(0) * reach]);
    let (back, unit) = (pick(rng, [0.5, 3.0, 3.0, 300.0]), pick(rng, [1.0, 1e-6, 1e6]));
    let ray = Ray::new(target - step * back, step * unit)
        .within(pick(rng, [0.0, -2.0]) / unit, back * pick(rng, [1.0, 2.0]) / unit);
    judge::cast(&a.body, &ray, shape.cast(&ray).unwrap())
        .map_err(|fault| format!("{fault}\n  {ray:?}"))
}

#[test]
fn rays_find_the_first_point_of_a_shape() {
    let mut rng = Rng::with_seed(2);
    for_all_families::<3>(*COUNT / 4, |a, b| rays_hit_first(&mut rng, a, b));
    for_all_families::<2>(*COUNT / 4, |a, b| rays_hit_first(&mut rng, a, b));
}

#[test]
fn a_line_enters_a_shape_behind_its_origin() {
    let block = Cuboid::new([1.0; 3]).at([-10.0, 0.0, 0.0]);
    let hit = block.cast(&Ray::line([0.0, 0.5, 0.5], [2.0, 0.0, 0.0])).unwrap().unwrap();
    assert!((hit.d + 5.5).abs() < 1e-5 && hit.normal[0] < -0.9999 && !hit.at_start, "{hit:?}");
    assert_eq!(block.cast(&Ray::new([0.0, 0.5, 0.5], [2.0, 0.0, 0.0])), Ok(None));
}

#[test]
fn the_ground_meets_every_shape_at_its_lowest_point() {
    let mut rng = Rng::with_seed(3);
    for_all_families::<3>(*COUNT / 4, |a, b| {
        let ground = HalfSpace::new(b.posed().pose.position.0, in_cube(&mut rng, 3.0, false));
        let (normal, allowed) = (
            unit(widen(ground.normal.0)),
            tolerance(&a.body, &b.body).max(1e-4 * a.body.size_and_reach().0),
        );
        let (_, [_, motion]) = collision_course::<3>(&a.body, &a.body, rng.bool(), &mut rng);
        let (translation, turn) = (widen(motion.translation.0), widen(motion.turn.0));
        let gap = |time: f64| {
            -a.body.moved(translation, turn, time).height(times(normal, -1.0))
                - dot(b.body.position, normal)
        };

        let found = ground.contact(&a.posed(), f32::INFINITY).unwrap().unwrap();
        require((f64::from(found.distance) - gap(0.0)).abs() <= allowed, || {
            format!("{found:?}, not {}", gap(0.0))
        })?;
        for point in ground.manifold(&a.posed(), f32::INFINITY).unwrap().unwrap().points {
            let (on_ground, slack) =
                (widen(point.point_a.0), judge::point_slack(&a.body, &b.body) + 10.0 * allowed);
            let off = (dot(on_ground, normal) - dot(b.body.position, normal))
                .abs()
                .max(a.body.outside_by(widen(point.point_b.0)));
            require(off <= slack, || format!("{point:?} is {off:e} off"))?;
        }

        let impact = ground.sweep(&a.posed(), motion).unwrap();
        let (until, allowed) = (
            impact.map_or(1.0, |impact| impact.time.into()),
            allowed + 1e-6 * f64::from(motion.translation.length()),
        );
        let stays_above =
            until == 0.0 || (0..=100).all(|step| gap(until * f64::from(step) / 100.0) >= -allowed);
        require(stays_above && (impact.is_none() || gap(until) <= allowed), || {
            format!("{impact:?} for {motion:?}")
        })
    });
}

#[test]
fn a_toppling_plank_meets_the_ground_with_its_end() {
    let ground = HalfSpace::new([0.0, -1.0], [0.0, 1.0]);
    let plank = Cuboid::new([2.0, 0.0]).at(Pose::new([0.0, 0.0], Rotation::from_angle(0.0)));
    let impact = ground.sweep(&plank, Motion::new([0.0, 0.0], [0.0, 0.0, 1.0])).unwrap().unwrap();
    assert!(
        (impact.time - 0.5f32.asin()).abs() < 1e-4
            && (impact.contact.point_b[0] + 3f32.sqrt()).abs() < 1e-3,
        "{impact:?}"
    );
}

#[test]
fn tangent_rays_are_decided() {
    let mut rng = Rng::with_seed(12);
    let cone = Kernel::<3>::new(Body::new(
        Core::Cone(1.0, 0.5),
        0.0,
        [-1.0, 0.5, 0.0],
        [-1.0, 0.0, -1.0, 1.0],
    ));
    let line = Ray::new([-0.75, 254.5, -254.5], [0.0, -0.3, 0.3]).within(0.0, 853.3333);
    assert_eq!(judge::cast(&cone.body, &line, cone.posed().cast(&line).unwrap()), Ok(()));
    for core in [Core::Cone(1.0, 0.5), Core::Cylinder(1.0, 0.5), Core::Ellipsoid([1.0, 0.5, 0.25])]
    {
        let shape = Kernel::<3>::new(Body::new(core, 0.0, [0.0; 3], [0.0, 0.0, 0.0, 1.0]));
        for _ in 0..*COUNT {
            let [normal, other] = [(); 2].map(|()| Vector(in_cube(&mut rng, 1.0, false)));
            let (touch, along) =
                (shape.posed().shape.support(normal), normal.cross(other).normalized());
            let ray = Ray::new(touch - along * 3.0, along).within(0.0, 6.0);
            let found = shape.posed().cast(&ray).unwrap_or_else(|error| panic!("{error}: {ray:?}"));
            assert_eq!(judge::cast(&shape.body, &ray, found), Ok(()), "{ray:?}");
        }
    }
}

#[test]
fn a_ray_into_the_rim_of_a_thin_capsules_cap_gets_a_supporting_normal() {
    let mut rng = Rng::with_seed(13);
    for radius in [1e-3, 5e-5, 1e-6, 1e-8] {
        let body = Body::new(Core::Capsule(radius, 0.75), 0.0, [0.0; 3], [0.0, 0.0, 0.0, 1.0]);
        let shape = Kernel::<3>::new(body);
        for round in 0..*COUNT {
            let [x, _, z] = in_cube(&mut rng, 1.0, false);
            let rim = Vector([x, 0.0, z]).normalized() * radius + Vector([0.0, -0.75, 0.0]);
            let mut along = Vector(in_cube(&mut rng, 1.0, false));
            if round % 8 == 0 {
                along = Vector([0.0, along[1], 0.0]);
            }
            let ray = Ray::new(rim - along, along).within(0.0, 2.0);
            let found = shape.posed().cast(&ray).unwrap();
            assert_eq!(judge::cast(&shape.body, &ray, found), Ok(()), "{radius} {ray:?}");
        }
    }
}

/// The travel is 1e5 to 1e9 times the thickness, so one `f32` step of time can be longer than both shapes are thick.
#[test]
fn a_turning_speck_meets_the_near_side_of_a_pane_from_any_distance() {
    let mut rng = Rng::with_seed(14);
    for _ in 0..20 * *COUNT {
        let half = pick(&mut rng, [1e-6, 1e-5, 1e-4]);
        let speck = pick::<Shape, 3>(
            &mut rng,
            [
                Cuboid::new([half; 3]).into(),
                Capsule { radius: half, half_height: half }.into(),
                Cone { radius: half, half_height: half }.into(),
            ],
        );
        let axes = Rotation::from_scaled_axis(in_cube(&mut rng, 3.0, false));
        let pane = Cuboid::new([1.0, 0.0, 1.0]).at(Pose::new([0.0; 3], axes));
        let [x, z, _] = in_cube(&mut rng, 1.0, true);
        let (height, time) = (pick(&mut rng, [10.0, 200.0, 1000.0]), 0.05 + 0.9 * rng.f32());
        let start = axes.apply(Vector([x, 1.0, z]) * height);
        let flight = Motion::new(start * (-1.0 / time), in_cube(&mut rng, 3.0, false));
        let found = sweep(&pane, Motion::NONE, &speck.at(start), flight).unwrap();
        let is_right = |Impact { time: found, contact, .. }| {
            (-1e-6..1e-5 + 2.0 * half / height).contains(&(time - found))
                && contact.converged
                && contact.normal.dot(axes.apply(Vector::axis(1))) > 0.5
        };
        assert!(found.is_some_and(is_right), "{found:?} {speck:?} {start:?} {flight:?}");
    }
}

#[test]
fn turning_specks_meet_head_on_from_any_distance() {
    let mut rng = Rng::with_seed(15);
    for _ in 0..10 * *COUNT {
        let speck = Cuboid::new([pick(&mut rng, [1e-6, 1e-5]); 3]);
        // Whole numbers, so that the centres meet exactly, at a time that `f32` does not hold.
        let step = Vector(in_cube(&mut rng, 100.0, false).map(f32::ceil)) + Vector([0.5; 3]);
        let [a_turn, b_turn] = [(); 2].map(|()| in_cube(&mut rng, 3.0, false));
        let (a_motion, b_motion) =
            (Motion::new(step * 2.0, a_turn), Motion::new(-step * 5.0, b_turn));
        let found = sweep(&speck.at([0.0; 3]), a_motion, &speck.at(step * 3.0), b_motion).unwrap();
        assert!(found.is_some_and(|hit| (hit.time - 3.0 / 7.0).abs() < 1e-5), "{found:?} {step:?}");
    }
}

/// The blade spins about the line that the speck comes along, and makes many turns before the speck is within reach.
#[test]
fn a_fast_blade_without_thickness_meets_a_speck() {
    let mut rng = Rng::with_seed(16);
    let (blade, speck) = (Cuboid::new([1.0, 0.0, 0.25]).at([0.0; 3]), Cuboid::new([1e-6; 3]));
    for _ in 0..*COUNT {
        let spin = 30.0 + 270.0 * rng.f32();
        let (whirl, start) = (Motion::new([0.0; 3], [0.0, 0.0, spin]), [0.0, 0.75, 1.0]);
        let found = sweep(&blade, whirl, &speck.at(start), [0.0, 0.0, -1.0]).unwrap();
        // It is within reach from 0.75 on, and an end of the blade comes by every half turn.
        let is_in_time = |hit: Impact| (0.7499..0.7501 + PI / spin).contains(&hit.time);
        assert!(found.is_some_and(is_in_time), "{found:?} {spin}");
    }
}
