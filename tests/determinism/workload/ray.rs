//! The rows for rays against patches.

use crampon::ray::{Parallelogram, Plane};

use super::Work;
use super::random::Random;

pub fn rows(work: &mut Work) {
    let aimed = |random: &mut Random| (random.ray(1.5), random.triangle::<3>());
    let sided = |random: &mut Random| {
        let (ray, triangle) = aimed(random);
        let [origin, u, v] = triangle.vertices;
        (ray, Plane { origin, u, v }, Parallelogram { origin, u, v })
    };
    row!(work.single("ray triangle", aimed, |(ray, triangle)| ray.hit(triangle)));
    row!(work.single("ray parallelogram", sided, |(ray, _, patch)| ray.hit(patch)));
    row!(work.single("ray plane", sided, |(ray, plane, _)| ray.hit(plane)));
}
