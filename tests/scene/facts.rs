//! What must hold for a body on a level, whatever the level is made of. The judges are closed forms, and the contact of
//! one piece at a time. `LEVEL_SEEDS=100` tries more.

use crampon::convex::Manifold;
use crampon::math::{Pose, Rotation, Vector};
use crampon::shape::{Cuboid, Cylinder, Shape, Support};
use fastrand::Rng;

use super::families::{between, in_cube, pick};
use super::grounds::{self, Body, Ground, Parts, hill_height};
use super::levels::{UP, any_rotation, any_shape, least_distance, terrain};

/// Several times the tolerance for these sizes.
const SLACK: f32 = 5e-4;
const MARGIN: f32 = 0.02;
/// The cosines with the move under which a touch counts: any touch, and one that stops a slide.
const ANY: f32 = 2.0;
const OPPOSING: f32 = -0.01;

#[cfg(test)]
fn for_seeds(levels: fn(&mut Rng) -> Vec<Ground>, count: usize, check: impl Fn(&Ground, &mut Rng)) {
    for seed in 0..std::env::var("LEVEL_SEEDS").map_or(1, |seeds| seeds.parse().unwrap()) {
        let rng = &mut Rng::with_seed(seed);
        for ground in levels(rng) {
            (0..count).for_each(|_| check(&ground, rng));
        }
    }
}

fn direction(rng: &mut Rng) -> Vector {
    Vector(in_cube(rng, 1.0, false)).normalized()
}

/// Square, upright, nearly upright or turned any way.
fn any_body(rng: &mut Rng) -> Body {
    let shape =
        if rng.u8(..7) == 0 { Cuboid::new([1.0, 0.05, 0.45]).into() } else { any_shape(rng) };
    let (yaw, any) = (Rotation::from_axis_angle(UP, between(rng, 0.0, 6.3)), any_rotation(rng));
    let tilted = Rotation::from_axis_angle(direction(rng), between(rng, 0.0, 0.1)) * yaw;
    shape.at(Pose::new([0.0; 3], pick(rng, [Rotation::IDENTITY, yaw, tilted, any])))
}

fn moved(body: &Body, by: Vector) -> Body {
    body.shape.at(Pose::new(body.pose.position + by, body.pose.rotation))
}

/// A body that is just clear of a corner, an edge or a face of the level, and the way in.
fn approach(ground: &Ground, rng: &mut Rng) -> (Body, Vector) {
    loop {
        let piece = &ground.pieces[rng.usize(..ground.pieces.len())];
        let [a, b] = [(); 2].map(|()| piece.pose.apply(piece.shape.support(direction(rng))));
        let (aim, away) =
            (a + (b - a) * rng.f32() + direction(rng) * (0.5 * rng.f32()), direction(rng) * 2.0);
        let start = moved(&any_body(rng), aim + away);
        if let Some(impact) =
            ground.sweep(&start, away * -2.0, ANY).filter(|impact| !impact.at_start)
        {
            let touching = moved(&start, away * (-2.0 * impact.time));
            assert!(
                ground.gap(&touching).abs() < SLACK,
                "{}: {start:?} {away:?} {impact:?}",
                ground.name
            );
            let clear = moved(&touching, impact.contact.normal * SLACK);
            if ground.gap(&clear) > 0.0 {
                return (clear, -impact.contact.normal);
            }
        }
    }
}

pub fn press(ground: &Ground, rng: &mut Rng) {
    let ((clear, inward), length) = (approach(ground, rng), between(rng, 0.002, 0.015));
    let body = moved(&clear, inward * length);
    let (found, start) = (ground.manifolds(&body, MARGIN), ground.sweep(&body, inward * 0.1, ANY));
    let (least, floor) = (least_distance(&found), -1.5 * length - SLACK);
    assert!(
        least > floor && least < ground.gap(&body) + SLACK,
        "{}, {length}: {body:?} {found:?}",
        ground.name
    );
    assert!(
        start.is_none_or(|start| start.contact.distance > floor),
        "{}, {length}: {body:?} {start:?}",
        ground.name
    );
}

#[test]
fn a_body_is_no_deeper_than_its_way_in_and_no_overlap_goes_unfelt() {
    for_seeds(grounds::uneven, 500, press);
}

pub fn stand(ground: &Ground, rng: &mut Rng) {
    let (body, sunk) = (any_body(rng), pick(rng, [-0.005, 0.0, 0.001, 0.01]));
    let lowest = body.pose.apply(body.shape.support(body.pose.rotation.inverse().apply(-UP)));
    // Each floor has a seam at the origin.
    let spread = pick(rng, [0.5, 0.01]);
    let [x, _, z] = in_cube(rng, spread, false);
    let body = moved(&body, Vector([x, body.shape.outline().radius - sunk, z]) - lowest);
    let found = ground.manifolds(&body, MARGIN);
    let is_level = found.iter().all(|one| (one.normal - UP).length() < 0.005);
    assert!(
        is_level && (least_distance(&found) + sunk).abs() < SLACK,
        "{}, {sunk}: {body:?} {found:?}",
        ground.name
    );
    let push = Rotation::from_axis_angle(UP, between(rng, 0.0, 6.3)).apply(Vector([1.2, 0.0, 0.0]));
    assert_eq!(
        ground.sweep(&body, push, OPPOSING),
        None,
        "{}, {sunk}: {body:?} {push:?}",
        ground.name
    );
}

#[test]
fn a_flat_floor_gives_its_own_normal_and_the_true_depth_and_stops_no_slide() {
    for_seeds(grounds::flat, 500, stand);
}

/// The filter lets a move go 1% into a surface.
pub fn slide(ground: &Ground, rng: &mut Rng) {
    let (clear, inward) = approach(ground, rng);
    let Some(touch) = ground.sweep(&clear, inward * 0.01, ANY) else { return };
    let sunk = pick(rng, [0.0, 0.0, 0.002]);
    let body = moved(&clear, inward * (0.01 * touch.time + sunk));
    let push = direction(rng).rejected_from(inward).normalized() * 1.5;
    let stop = ground.sweep(&body, push, OPPOSING);
    let way = push * stop.map_or(1.0, |impact| impact.time);
    let gaps = (1..=8u8).map(|eighth| ground.gap(&moved(&body, way * (f32::from(eighth) / 8.0))));
    let (least, allowed) =
        (gaps.fold(0.0, f32::min), 0.01 * way.length() + 1.5 * sunk + 4.0 * SLACK);
    assert!(least > -allowed, "{}, {sunk}: {least} for {body:?} {push:?} {stop:?}", ground.name);
}

#[test]
fn a_slide_from_a_touch_or_from_a_little_inside_goes_through_nothing() {
    for_seeds(grounds::uneven, 400, slide);
}

/// A body's greatest speed in the last of seven seconds, by sequential impulses for a unit mass.
fn last_speed(mut body: Body, contacts: impl Fn(&Body) -> Vec<Manifold>) -> f32 {
    const STEP: f32 = 1.0 / 60.0;
    let own = body.shape.at([0.0; 3]).mass_properties(1.0).unwrap();
    let yielding = Vector::from_fn(|axis| own.mass / own.inertia[axis][axis]);
    let (mut velocity, mut spin, mut fastest) = (Vector::ZERO, Vector::ZERO, 0.0f32);
    for frame in 0..420 {
        let Pose { position, rotation } = body.pose;
        let turn = |torque| rotation.apply(rotation.inverse().apply(torque).times(yielding));
        let found = contacts(&body);
        let points = found.iter().flat_map(|one| {
            one.points.iter().map(|point| (one.normal, point.point_b - position, point.distance))
        });
        let mut points: Vec<_> = points.map(|point| (point, 0.0, Vector::ZERO)).collect();
        velocity += UP * (-9.81 * STEP);
        for _ in 0..60 {
            for &mut ((normal, arm, distance), ref mut pushed, ref mut dragged) in &mut points {
                let bias =
                    if distance > 0.0 { distance } else { 0.2 * (distance + 0.002).min(0.0) }
                        / STEP;
                let (speed, lever) = (velocity + spin.cross(arm), arm.cross(normal));
                let push = (*pushed - (speed.dot(normal) + bias) / (1.0 + lever.dot(turn(lever))))
                    .max(0.0);
                let drag = *dragged
                    - speed.rejected_from(normal) / (1.0 + arm.dot(arm) * yielding.max_norm());
                let drag = drag.normalized() * drag.length().min(0.7 * push);
                let impulse = normal * (push - *pushed) + drag - *dragged;
                (*pushed, *dragged, velocity, spin) =
                    (push, drag, velocity + impulse, spin + turn(arm.cross(impulse)));
            }
        }
        body.pose = Pose::new(
            position + velocity * STEP,
            (Rotation::from_scaled_axis(spin * STEP) * rotation).normalized(),
        );
        fastest =
            if frame < 360 { 0.0 } else { fastest.max(velocity.length()).max(0.2 * spin.length()) };
    }
    fastest
}

#[test]
fn props_come_to_rest_on_hills() {
    let hills = |_: &mut Rng| {
        let forms = [
            ("mesh", Parts::mesh(&terrain(16, hill_height))),
            ("field", Parts::field(16, false, hill_height)),
        ];
        forms.map(|(name, parts)| Ground::new(name, parts, Pose::IDENTITY)).into()
    };
    for_seeds(hills, 15, |ground, rng| {
        let shape: Shape = pick(
            rng,
            [
                Cuboid::new([0.5; 3]).into(),
                Cuboid::new([0.6, 0.1, 0.4]).into(),
                Cylinder { radius: 0.4, half_height: 0.2 }.into(),
            ],
        );
        let ([x, _, z], yaw) =
            (in_cube(rng, 2.8, false), Rotation::from_axis_angle(UP, between(rng, 0.0, 6.3)));
        let body = shape
            .at(Pose::new([x, hill_height(x, z) + shape.outline().half_extents[1] + 0.2, z], yaw));
        let speed = last_speed(body, |body| ground.manifolds(body, MARGIN));
        assert!(speed < 0.025, "{}: {speed} for {body:?}", ground.name);
    });
}
