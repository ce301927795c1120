//! A capsule walks over seams, climbs stairs and slides along a wall, by sweeps alone.
//!
//! `cargo run --release --example character` writes `character.png`.

mod common;

use common::{Camera, Outcome, PALETTE, UP, add, by_slot, mesh, storage, surface};
use crampon::QueryError;
use crampon::convex::Impact;
use crampon::math::{Pose, Rotation, Vector};
use crampon::scene::{ALL_LAYERS, Item, Scene};
use crampon::shape::{Capsule, Cuboid, Support};

const BODY: Capsule = Capsule { radius: 0.3, half_height: 0.6 };
/// From the feet to the centre.
const HALF_HEIGHT: f32 = BODY.radius + BODY.half_height;
const HIGHEST_STEP: f32 = 0.25;
/// The move of one frame.
const STRIDE: f32 = 0.05;

/// The first thing in the way of a move. What the body only brushes, or is leaving, is not in the way.
fn obstacle(scene: &Scene, from: Vector, motion: Vector) -> Result<Option<Impact>, QueryError> {
    let found = scene.sweep_where(&BODY.at(from), motion, ALL_LAYERS, |found| {
        found.impact.contact.normal.dot(motion) < -1e-3 * motion.length()
    })?;
    Ok(found.map(|found| found.impact))
}

/// Goes as far as the way is clear.
fn advance(scene: &Scene, from: Vector, motion: Vector) -> Result<Vector, QueryError> {
    Ok(from + motion * obstacle(scene, from, motion)?.map_or(1.0, |impact| impact.time))
}

/// Follows a level move, and turns what is left of it along each wall that it meets.
fn slide(scene: &Scene, mut position: Vector, mut motion: Vector) -> Result<Vector, QueryError> {
    for _ in 0..3 {
        let Some(Impact { time, contact, .. }) = obstacle(scene, position, motion)? else {
            return Ok(position + motion);
        };
        position += motion * time;
        motion = (motion * (1.0 - time)).rejected_from(contact.normal.rejected_from(UP));
    }
    Ok(position)
}

/// One frame. On the level it slides; if that is blocked, it tries again from a step higher.
fn walk(scene: &Scene, from: Vector, motion: Vector) -> Result<Vector, QueryError> {
    let mut reached = slide(scene, from, motion)?;
    if (reached - from).dot(motion) < 0.99 * motion.dot(motion) {
        reached = slide(scene, advance(scene, from, UP * HIGHEST_STEP)?, motion)?;
    }
    advance(scene, reached, UP * (-2.0 * HIGHEST_STEP))
}

fn main() -> Outcome {
    // A floor of 1,152 triangles, five steps of 0.2 m from x = 0, and a landing.
    let mut level = surface(24, |u, v| [4.0 * u - 4.0, 0.0, 3.0 * v]);
    for step in [0.0, 1.0, 2.0, 3.0, 4.0] {
        let (x, y, half) = (0.5 * step, 0.2 * step, if step < 4.0 { 0.25 } else { 3.0 });
        level.extend(surface(4, |u, v| [x, y + 0.1 + 0.1 * u, 3.0 * v]));
        level.extend(surface(6, |u, v| [x + half + half * u, y + 0.2, 3.0 * v]));
    }
    let level = mesh(&level)?;
    let (mut slots, mut blocks) = storage(20);
    let mut scene: Scene = Scene::new(&mut slots, &mut blocks)?;
    add(&mut scene, Item::mesh(level.at([0.0; 3])))?;
    let wall = Pose::new([5.5, 2.0, -0.5], Rotation::from_axis_angle(UP, -0.5));
    add(&mut scene, Item::shape(Cuboid::new([2.6, 1.0, 0.1]).at(wall)))?;

    let mut path = vec![Vector([-7.0, HALF_HEIGHT, -0.4])];
    for frame in 0..290 {
        path.push(walk(&scene, path[frame], Vector([STRIDE, 0.0, 0.0]))?);
    }

    for &position in path.iter().step_by(29) {
        add(&mut scene, Item::shape(BODY.at(position)))?;
    }
    let camera = Camera::new([-1.0, 6.5, 13.0], [0.0, 0.8, 0.0]);
    let mut picture = camera.shoot(&scene, by_slot)?;
    path.iter().for_each(|&at| picture.dot(camera.place(at - UP * HALF_HEIGHT), PALETTE[0]));
    picture.save("character.png")?;

    let (mut on_floor, mut along_wall) = (0, 0);
    for frame in path.windows(2) {
        let (to, moved) = (frame[1], frame[1] - frame[0]);
        let from_wall = wall.apply_inverse(to)[2] - 0.1 - BODY.radius;
        assert!(from_wall > -1e-3, "it must not enter the wall");
        if to[0] < -BODY.radius {
            assert!(
                (moved - Vector([STRIDE, 0.0, 0.0])).length() < 1e-4,
                "a seam must not be felt"
            );
            on_floor += 1;
        } else if wall.apply_inverse(frame[0])[2] - 0.1 - BODY.radius < 1e-3 {
            assert!((moved.length() - STRIDE * 0.5f32.cos()).abs() < 1e-3, "it must slide freely");
            along_wall += 1;
        }
    }
    let climbed = path[290][1] - HALF_HEIGHT;
    println!(
        "{on_floor} frames over seams, {climbed:.3} m climbed, {along_wall} frames along the wall"
    );
    assert!(on_floor > 100 && (climbed - 1.0).abs() < 1e-3 && along_wall > 40);
    Ok(())
}
