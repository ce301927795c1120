//! A box drops into a walled level, and a ball rolls down a ramp until the box stops it. The ball
//! carries a range finder. There is no allocator, and a release build links only if it cannot panic.
//!
//! `cargo run --release --target thumbv6m-none-eabi` runs it under QEMU in 16 KiB of RAM.

#![no_std]
#![no_main]

use core::hint::black_box;

use board::{exit, write};
use crampon::convex::{Contact, contact_within};
use crampon::math::Vector;
use crampon::ray::Ray;
use crampon::scene::{Aligned, MeshRef};
use crampon::shape::{Cuboid, Posed, Rounded, Support};
use crampon::{Error, QueryError};

static LEVEL: &Aligned<[u8]> = &Aligned(*include_bytes!(concat!(env!("OUT_DIR"), "/level.mesh")));

const STEP: f32 = 1.0 / 60.0;
const GRAVITY: Vector = Vector([0.0, -9.81, 0.0]);
/// The share of its speed that a body keeps after a step in contact.
const ROLLING: f32 = 0.995;

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    match run() {
        Ok(true) => exit(0),
        Ok(false) => write(b"that is not where the level's plan puts them\n"),
        Err(Error::BadBytes) => write(b"the level is damaged, or from another version\n"),
        Err(_) => write(b"a query was refused\n"),
    }
    exit(1)
}

/// A box with rounded edges. A ball is one too, so each query is in flash once.
type Solid = Posed<Rounded<Cuboid>>;

struct Body {
    solid: Solid,
    velocity: Vector,
}

impl Body {
    fn new(half_extent: f32, radius: f32, position: [f32; 3]) -> Self {
        let solid = Rounded { shape: Cuboid::new([half_extent; 3]), radius }.at(position);
        Self { solid, velocity: Vector::ZERO }
    }

    /// Falls for one step, and then backs out of the level and of the obstacle.
    #[inline(never)]
    fn step(&mut self, level: &MeshRef, obstacle: Option<&Solid>) -> Result<(), QueryError> {
        let Self { solid, velocity } = self;
        *velocity += GRAVITY * STEP;
        solid.pose.position += *velocity * STEP;

        let mut shift = Vector::ZERO;
        let mut back_out = |normal: Vector, distance: f32| {
            shift -= normal * (distance + shift.dot(normal)).min(0.0);
            *velocity = (*velocity - normal * velocity.dot(normal).min(0.0)) * ROLLING;
        };
        level.at([0.0; 3]).manifolds(solid, 0.0, |manifold| {
            let deepest = manifold.points.iter().map(|point| point.distance).fold(0.0, f32::min);
            back_out(manifold.normal, deepest);
        })?;
        if let Some(obstacle) = obstacle
            && let Some(Contact { normal, distance, .. }) = contact_within(obstacle, solid, 0.0)?
        {
            back_out(normal, distance);
        }
        solid.pose.position += shift;
        Ok(())
    }
}

/// Does the job, and tells whether all came out as the level's plan says.
fn run() -> Result<bool, Error> {
    let level = MeshRef::from_bytes(black_box(&LEVEL.0))?;
    let mut parcel = Body::new(0.5, 0.0, [-1.0, 2.0, 0.0]);
    let mut ball = Body::new(0.0, 0.25, [4.0, 2.0, 0.125]);
    for _ in 0..4 * 60 {
        parcel.step(&level, None)?;
        ball.step(&level, Some(&parcel.solid))?;
    }

    let (parcel, eye) = (parcel.solid, ball.solid.pose.position);
    let range = |direction| range(&level, &parcel, &Ray::new(eye, direction));
    Ok(report("height of the box", parcel.pose.position[1], 0.5)
        & report("range down, to the floor", range([0.0, -1.0, 0.0])?, 0.25)
        & report("range ahead, to the box", range([-1.0, 0.0, 0.0])?, 0.25)
        & report("range behind, to the ramp", range([1.0, 0.0, 0.0])?, 2.75)
        & report("range aside, to the wall", range([0.0, 0.0, 1.0])?, 4.875))
}

/// How far a ray goes before it meets the level or the box.
#[inline(never)]
fn range(level: &MeshRef, parcel: &Solid, ray: &Ray) -> Result<f32, QueryError> {
    let to_level = level.closest_hit(ray)?.map_or(f32::INFINITY, |hit| hit.d);
    Ok(parcel.cast(&ray.within(0.0, to_level))?.map_or(to_level, |hit| hit.d))
}

/// Prints a length below 10 by its digits, as `core`'s own formatting of numbers can panic.
fn report(name: &str, found: f32, expected: f32) -> bool {
    let digit = |unit: u32| b'0' + ((found * 1000.0 + 0.5) as u32 / unit % 10) as u8;
    write(name.as_bytes());
    write(&[b':', b' ', digit(1000), b'.', digit(100), digit(10), digit(1), b'\n']);
    (found - expected).abs() < 0.005
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe extern "C" {
        /// Defined nowhere.
        safe fn a_panic_is_reachable() -> !;
    }
    if cfg!(debug_assertions) { exit(101) } else { a_panic_is_reachable() }
}
