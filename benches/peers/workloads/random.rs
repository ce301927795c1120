//! Seeded draws of bodies and of their places.

use std::{f64::consts::TAU, ops::Range};

use fastrand::Rng;

use super::{
    Body, HALF_SIZES,
    Kind::{self, Capsule, Cone, Cuboid, Cylinder, Sphere},
    Pair,
    geometry::{Difference, Point},
    pool::{HULLS_OF_EACH_KIND, first_of, hulls},
};

pub struct Random {
    pub source: Rng,
    /// Keeps directions and bodies in the plane Z = 0.
    flat: bool,
}

impl Random {
    pub fn new(seed: u64, flat: bool) -> Self {
        Self { source: Rng::with_seed(seed), flat }
    }

    fn level(&self, Point([x, y, z]): Point) -> Point {
        Point([x, y, if self.flat { 0.0 } else { z }])
    }

    pub fn within(&mut self, range: Range<f64>) -> f64 {
        range.start + (range.end - range.start) * self.source.f64()
    }

    /// Uniform on the unit sphere of any dimension.
    pub fn unit<const N: usize>(&mut self) -> [f64; N] {
        loop {
            let point = [(); N].map(|()| self.within(-1.0..1.0));
            let length = point.iter().map(|x| x * x).sum::<f64>().sqrt();
            if (0.1..1.0).contains(&length) {
                return point.map(|x| x / length);
            }
        }
    }

    pub fn direction(&mut self) -> Point {
        if self.flat {
            let [x, y] = self.unit();
            return Point([x, y, 0.0]);
        }
        Point(self.unit())
    }

    pub fn body(&mut self, kinds: &[Kind]) -> Body {
        let kind = kinds[self.source.u32(..kinds.len() as u32) as usize];
        let hull = self.source.u32(..HULLS_OF_EACH_KIND as u32) as usize + first_of(kind);
        let [x, y, z] = Point::from_fn(|_| self.within(HALF_SIZES)).narrow();
        let size = match kind {
            Cuboid => [x, y, z],
            Sphere => [x, 0.0, x],
            Capsule | Cylinder | Cone => [x, y, x],
            Kind::Point => [0.0; 3],
            _ => hulls()[hull].size,
        };
        let position = Point::from_fn(|_| self.within(-10.0..10.0));
        let rotation = if self.flat {
            let [z, w] = self.unit();
            [0.0, 0.0, z, w]
        } else {
            self.unit()
        };
        let (position, rotation) = (self.level(position).narrow(), rotation.map(|x| x as f32));
        Body { kind, size, position, rotation, motion: [0.0; 3], hull }
    }

    /// One draw from the offsets at which the bounding boxes overlap, if it has the wanted outcome.
    pub fn near(&mut self, difference: Difference, overlapping: bool) -> Option<Point> {
        let offset = Point::from_fn(|axis| {
            let along = Point::from_fn(|other| f64::from(other == axis));
            let [low, high] = [-1.0, 1.0].map(|sign| difference.support(along * sign).0[axis]);
            self.within(low..high)
        });
        let offset = self.level(offset);
        ((offset.length() < difference.touch(offset.unit()).0) == overlapping).then_some(offset)
    }

    /// Lays the second box on the first one's top face. Half the stacks stand upright, where the
    /// faces are exactly parallel; the rest are parallel to within rounding.
    pub fn stack(&mut self, [below, above]: &mut Pair, gap: f64) -> Point {
        if self.source.bool() {
            below.rotation = self.yawed([0.0, 0.0, 0.0, 1.0]);
        }
        above.rotation = self.yawed(below.rotation);
        let mut offset = Point(below.size.map(|half| f64::from(half) * self.within(-1.0..1.0)));
        offset.0[1] = f64::from(below.size[1] + above.size[1]) + gap;
        offset.turned(below.rotation)
    }

    /// The rotation after a random turn about its own Y axis.
    fn yawed(&mut self, rotation: [f32; 4]) -> [f32; 4] {
        let ([x, y, z, w], (sin, cos)) = (rotation.map(f64::from), self.within(0.0..TAU).sin_cos());
        [x * cos - z * sin, y * cos + w * sin, z * cos + x * sin, w * cos - y * sin]
            .map(|x| x as f32)
    }
}
