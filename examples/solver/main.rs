//! A tower of ten boxes stands for a minute, and 500 mixed shapes are poured into a bowl.
//!
//! `cargo run --release --example solver` writes `tower.png` and `pour.png`.

#[path = "../common/mod.rs"]
mod common;
mod physics;

use common::{Camera, Outcome, UP, by_slot, mesh, storage, surface};
use crampon::math::{Pose, Rotation, Vector};
use crampon::ray::Ray;
use crampon::scene::Scene;
use crampon::shape::{Capsule, Cone, Cuboid, Cylinder, Ellipsoid, Hull, Shape, Sphere, Support};
use physics::{STEP, World};

fn main() -> Outcome {
    tower()?;
    pour()
}

fn run(world: &mut World, seconds: f32) -> Outcome {
    Ok((0..(seconds / STEP).round() as u32).try_for_each(|_| world.step())?)
}

fn tower() -> Outcome {
    let floor = mesh(&surface(40, |u, v| [8.0 * u, 0.0, 8.0 * v]))?;
    let (mut slots, mut blocks) = storage(11);
    let mut world = World::new(Scene::new(&mut slots, &mut blocks)?, floor.at([0.0; 3]))?;
    let mut rng = fastrand::Rng::with_seed(1);
    for level in 0..10u8 {
        let position = [0.06 * rng.f32(), 0.5 + f32::from(level), 0.06 * rng.f32()];
        let pose = Pose::new(position, Rotation::from_axis_angle(UP, 0.4 * rng.f32()));
        world.add(Shape::from(Cuboid::new([0.5; 3])).at(pose))?;
    }
    let built = world.bodies.clone();
    run(&mut world, 60.0)?;

    let drifts =
        world.bodies.iter().zip(built).map(|(now, then)| now.pose.position - then.pose.position);
    let drift = drifts.fold(0.0, |most, drift| drift.length().max(most));
    println!("after 60 s, no box of the tower is more than {:.1} mm from its place", 1e3 * drift);
    Camera::new([9.0, 8.0, 13.0], [0.0, 4.6, 0.0])
        .shoot(&world.scene, by_slot)?
        .save("tower.png")?;
    assert!(drift < 0.02, "the tower must stand");
    Ok(())
}

fn pour() -> Outcome {
    const GEM: [[f32; 3]; 6] = [
        [0.35, 0.0, 0.0],
        [-0.35, 0.0, 0.0],
        [0.0, 0.3, 0.0],
        [0.0, -0.3, 0.0],
        [0.0, 0.0, 0.3],
        [0.0, 0.0, -0.3],
    ];
    let kinds: [Shape; 7] = [
        Cuboid::new([0.3, 0.2, 0.25]).into(),
        Sphere { radius: 0.25 }.into(),
        Capsule { radius: 0.18, half_height: 0.17 }.into(),
        Cylinder { radius: 0.25, half_height: 0.2 }.into(),
        Cone { radius: 0.3, half_height: 0.25 }.into(),
        Ellipsoid::new([0.33, 0.2, 0.25]).into(),
        Hull::new(&GEM)?.into(),
    ];
    let bowl = mesh(&surface(32, |u, v| {
        let bumps = 0.1 * (9.0 * u).sin() * (8.0 * v).cos();
        [9.0 * u, 4.0 * (u.powi(4) + v.powi(4)) + bumps, 9.0 * v]
    }))?;
    let (mut slots, mut blocks) = storage(501);
    let mut world = World::new(Scene::new(&mut slots, &mut blocks)?, bowl.at([0.0; 3]))?;
    let mut rng = fastrand::Rng::with_seed(2);
    for (number, kind) in (0..500u16).zip(kinds.into_iter().cycle()) {
        let [x, z, y] = [number % 8, number / 8 % 8, number / 64].map(f32::from);
        let position = [x - 3.6 + 0.2 * rng.f32(), y + 2.0, z - 3.6 + 0.2 * rng.f32()];
        world.add(kind.at(Pose::new(
            position,
            Rotation::from_scaled_axis([(); 3].map(|()| 3.0 * rng.f32())),
        )))?;
    }
    run(&mut world, 9.0)?;
    let before = world.bodies.clone();
    run(&mut world, 1.0)?;

    let (mut fastest, mut fallen) = (0.0f32, 0);
    for (body, before) in world.bodies.iter().zip(before).skip(1) {
        // Points at about the shape's rim show a turn as well as a move.
        for point in [0, 1, 2].map(|axis| Vector::axis(axis) * 0.3) {
            fastest = fastest.max((body.pose.apply(point) - before.pose.apply(point)).length());
        }
        fallen += usize::from(!bowl.any_hit(&Ray::new(body.pose.position, -UP))?);
    }
    let deepest = world.deepest_overlap();
    println!(
        "after 10 s, {fallen} of 500 shapes fell through, the fastest moves at {:.1} mm/s, and the deepest overlap is {:.1} mm",
        1e3 * fastest,
        1e3 * deepest,
    );
    Camera::new([5.0, 11.0, 11.0], [0.0, 0.0, 0.0])
        .shoot(&world.scene, by_slot)?
        .save("pour.png")?;
    assert!(fallen == 0 && fastest < 0.02 && deepest < 0.01, "the shapes must rest in the bowl");
    Ok(())
}
