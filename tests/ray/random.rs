//! Seeded points.

use crampon::math::Vector;
use fastrand::Rng;

/// A point in the cube from -1 to 1.
pub fn point(rng: &mut Rng) -> Vector {
    Vector::from_fn(|_| rng.f32() * 2.0 - 1.0)
}

/// A point with whole coordinates from `-limit` to `limit`.
pub fn lattice_point(rng: &mut Rng, limit: i32) -> Vector {
    Vector::from_fn(|_| rng.i32(-limit..=limit) as f32)
}
