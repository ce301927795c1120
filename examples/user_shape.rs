//! Two shapes of the caller's own: one in a few lines, and one that runs at full SIMD speed.
//!
//! `cargo run --release --example user_shape` writes `user_shape.png`.

mod common;

use common::{Camera, Outcome, add, by_slot, mesh, storage, surface};
use crampon::Batch;
use crampon::convex::{OneToMany, contact, distance};
use crampon::lanes::Lanes;
use crampon::math::{Pose, Rotation, Vector};
use crampon::scene::{ALL_LAYERS, Item, Scene};
use crampon::shape::{Outline, Packed, Sphere, Support};

/// A solid half of a ball, flat side down. One method gives it every query.
#[derive(Clone, Copy)]
struct Dome(f32);

impl Support for Dome {
    fn support(&self, Vector([x, y, z]): Vector) -> Vector {
        Vector([x, y.max(0.0), z]).normalized() * self.0
    }
}

/// Two cones, base to base, along Y.
#[derive(Clone, Copy)]
struct Spindle {
    radius: f32,
    half_height: f32,
}

/// The formula is written once, over lanes, so that batches give the bits of single queries.
#[inline(always)]
fn spindle_support<R: Lanes>(radius: R, half_height: R, direction: Vector<3, R>) -> Vector<3, R> {
    let rim = Vector([direction[0], R::ZERO, direction[2]]).normalized() * radius;
    let tip = Vector([R::ZERO, half_height.copysign(direction[1]), R::ZERO]);
    Vector::select(rim.dot(direction).greater(tip.dot(direction)), rim, tip)
}

impl Support for Spindle {
    fn support(&self, direction: Vector) -> Vector {
        spindle_support(self.radius, self.half_height, direction)
    }

    fn outline(&self) -> Outline {
        Outline::centered(Vector([self.radius, self.half_height, self.radius]))
    }

    #[inline(always)]
    fn pack<'a, R: Lanes>(
        shape: impl Fn(usize) -> &'a Self + Copy,
    ) -> Packed<3, R, impl Fn(Vector<3, R>, R::Mask) -> Vector<3, R>> {
        let radius = R::from_fn(|lane| shape(lane).radius);
        let half_height = R::from_fn(|lane| shape(lane).half_height);
        let outline = Outline::centered(Vector([radius, half_height, radius]));
        Packed::new(outline, move |direction, _| spindle_support(radius, half_height, direction))
    }
}

fn main() -> Outcome {
    let (dome, spindle) = (Dome(1.0), Spindle { radius: 0.6, half_height: 0.8 });
    let ball = Sphere { radius: 0.25 };
    let under = contact(&dome.at([0.0; 3]), &ball.at([0.3, -0.2, 0.0]))?;
    assert!((under.distance + 0.05).abs() < 1e-4 && under.normal[1] < -0.999);

    // The spindle's side is 0.48 from its centre, along (0.8, 0.6, 0).
    let gaps: Vec<f32> = (1..=1000u16).map(|step| 0.001 * f32::from(step)).collect();
    let beside = |gap: &f32| spindle.at(Vector([0.8, 0.6, 0.0]) * (0.48 + ball.radius + gap));
    let (ball_in_middle, spindles) =
        (ball.at([0.0; 3]), gaps.iter().map(beside).collect::<Vec<_>>());
    let mut answers = vec![Ok(0.0); gaps.len()];
    Batch::new().distance(&OneToMany(&ball_in_middle, &spindles), &mut answers)?;
    for ((gap, one), answer) in gaps.iter().zip(&spindles).zip(answers) {
        assert!((answer? - gap).abs() < 1e-4, "the distance must be the closed form's");
        assert_eq!(
            answer,
            distance(&ball_in_middle, one),
            "a batch must give the single query's bits"
        );
    }

    // Behind references, they share a scene with each other and with the built-in shapes.
    let floor = mesh(&surface(8, |u, v| [5.0 * u, 0.0, 3.0 * v]))?;
    let (mut slots, mut blocks) = storage::<&dyn Support>(8);
    let mut scene = Scene::new(&mut slots, &mut blocks)?;
    add(&mut scene, Item::mesh(floor.at([0.0; 3])))?;
    let lying = Rotation::from_axis_angle([0.0, 0.0, 1.0], 0.6f32.acos());
    // Each is dropped from a height of 4, and must stop with its origin at the height given.
    let drops: [(&dyn Support, f32, Rotation, f32); 5] = [
        (&dome, -2.2, Rotation::IDENTITY, 0.0),
        (&spindle, -2.2, Rotation::IDENTITY, 1.8),
        (&spindle, 0.1, lying, 0.48),
        (&dome, 2.3, Rotation::from_quaternion([1.0, 0.0, 0.0, 0.0]), 1.0),
        (&ball, 2.5, Rotation::IDENTITY, 1.25),
    ];
    for (shape, x, rotation, height) in drops {
        let at = |y: f32| shape.at(Pose::new([x, y, 0.0], rotation));
        let landing = scene.sweep(&at(4.0), [0.0, -5.0, 0.0], ALL_LAYERS)?.ok_or("it must land")?;
        let landed = 4.0 - 5.0 * landing.impact.time;
        assert!((landed - height).abs() < 1e-3, "it landed at {landed}, and not at {height}");
        add(&mut scene, Item::shape(at(landed)))?;
    }
    println!("1,000 distances and 5 landings match their closed forms");
    Camera::new([1.0, 3.2, 7.0], [0.0, 0.9, 0.0]).shoot(&scene, by_slot)?.save("user_shape.png")
}
