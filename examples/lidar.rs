//! A spinning lidar on a cart, among things that move. The caller splits each scan over threads.
//!
//! `cargo run --release --example lidar` writes `lidar.png`.

mod common;

use std::f32::consts::TAU;
use std::thread;

use common::{Camera, GREY, Outcome, PALETTE, UP, add, mesh, storage, surface};
use crampon::math::{Pose, Rotation, Vector};
use crampon::ray::Ray;
use crampon::scene::{ALL_LAYERS, Handle, Item, Scene, SceneHit};
use crampon::shape::{Capsule, Cuboid, Shape, Sphere, Support};
use crampon::{Batch, Error, QueryError};

const BEAMS: u16 = 32;
const COLUMNS: u16 = 720;
/// The things move this many times in one turn of the head.
const FRAMES: u16 = 8;
const RANGE: f32 = 25.0;
const BALL: Sphere = Sphere { radius: 1.0 };
const CART: u32 = 2;

type Echo = Result<Option<SceneHit>, QueryError>;

/// The rays that the head fires in one frame.
fn fan(origin: Vector, frame: u16) -> Vec<Ray> {
    let first = frame % FRAMES * (COLUMNS / FRAMES);
    let ray = |column: u16, beam: u16| {
        let (yaw, pitch) =
            (TAU * f32::from(column) / f32::from(COLUMNS), 0.08 - 0.014 * f32::from(beam));
        Ray::new(origin, [yaw.cos() * pitch.cos(), pitch.sin(), yaw.sin() * pitch.cos()])
            .within(0.0, RANGE)
    };
    (first..first + COLUMNS / FRAMES)
        .flat_map(|column| (0..BEAMS).map(move |beam| ray(column, beam)))
        .collect()
}

/// Queries only read the scene, so each thread takes a share of the rays and of the answers.
fn scan(scene: &Scene, rays: &[Ray], threads: usize) -> Result<Vec<Echo>, Error> {
    let (mut echoes, share) = (vec![Ok(None); rays.len()], rays.len().div_ceil(threads));
    thread::scope(|scope| {
        let start = |(rays, echoes)| {
            scope.spawn(move || Batch::new().scene_hits(scene, rays, !CART, echoes))
        };
        let workers: Vec<_> = rays.chunks(share).zip(echoes.chunks_mut(share)).map(start).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("queries never panic"))
    })?;
    Ok(echoes)
}

/// Each thing circles the cart at its own distance and pace.
fn orbit(thing: Handle, frame: u16) -> Pose {
    let number = thing.index() as f32;
    let turn = Rotation::from_axis_angle(UP, 2.4 * number + 0.05 * f32::from(frame) / number);
    Pose::new(turn.apply(Vector([4.0 + 0.3 * number, 1.0, 0.0])), turn)
}

fn main() -> Outcome {
    let ground =
        mesh(&surface(100, |u, v| [20.0 * u, 0.2 * (9.0 * u).sin() * (7.0 * v).sin(), 20.0 * v]))?;
    let (mut slots, mut blocks) = storage(42);
    let mut scene: Scene = Scene::new(&mut slots, &mut blocks)?;
    let land = add(&mut scene, Item::mesh(ground.at([0.0; 3])))?;
    let cart = Item::shape(Cuboid::new([0.5, 1.0, 0.4]).at([0.0, 1.0, 0.0]));
    let cart = add(&mut scene, cart.with_layers(CART, ALL_LAYERS))?;
    let kinds: [Shape; 3] = [
        BALL.into(),
        Cuboid::new([0.5, 0.9, 1.2]).into(),
        Capsule { radius: 0.35, half_height: 0.7 }.into(),
    ];
    let mut things = Vec::new();
    for kind in kinds.into_iter().cycle().take(40) {
        things.push(add(&mut scene, Item::shape(kind.at([0.0; 3])))?);
    }

    let (head, mut cloud, mut on_balls) = (Vector([0.0, 1.9, 0.0]), Vec::new(), 0);
    for frame in 0..10 * FRAMES {
        scene.set_poses(things.iter().map(|&thing| (thing, orbit(thing, frame))))?;
        let rays = fan(head, frame);
        let echoes = scan(&scene, &rays, 4)?;
        assert_eq!(echoes, scan(&scene, &rays, 1)?, "threads must not change an answer");
        if frame % FRAMES == 0 {
            cloud.clear();
        }
        for (ray, echo) in rays.iter().zip(echoes) {
            let Some(hit) = echo? else { continue };
            assert_ne!(hit.handle, cart, "the mask must hide the cart");
            if things.iter().step_by(3).any(|&ball| ball == hit.handle) {
                let from_center = (ray.at(hit.d) - orbit(hit.handle, frame).position).length();
                assert!(
                    (from_center - BALL.radius).abs() < 1e-3,
                    "a ball must be seen where it is now"
                );
                on_balls += 1;
            }
            cloud.push((ray.at(hit.d), hit.handle));
        }
    }
    println!(
        "the last turn has {} echoes; in all, {on_balls} were checked against balls",
        cloud.len()
    );

    let camera = Camera::new([0.0, 24.0, 22.0], [0.0, 0.0, 1.5]);
    let mut picture = camera.shoot(&scene, |_| GREY)?;
    for &(point, handle) in &cloud {
        picture.dot(camera.place(point), PALETTE[if handle == land { 3 } else { 0 }]);
    }
    picture.save("lidar.png")?;
    assert!(cloud.len() > 15_000 && on_balls > 10_000);
    Ok(())
}
