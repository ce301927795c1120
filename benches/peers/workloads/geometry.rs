//! The generator's own geometry, in `f64`, so that no workload depends on a library that it times.

use std::ops::{Add, Mul, Sub};

use super::{Body, Kind, Pair, hulls};

#[derive(Clone, Copy)]
pub struct Point(pub [f64; 3]);

impl Point {
    pub fn from_fn(coordinate: impl FnMut(usize) -> f64) -> Self {
        Self(std::array::from_fn(coordinate))
    }

    pub fn widen(point: [f32; 3]) -> Self {
        Self(point.map(f64::from))
    }

    pub fn narrow(self) -> [f32; 3] {
        self.0.map(|x| x as f32)
    }

    pub fn dot(self, other: Self) -> f64 {
        self.0.iter().zip(other.0).map(|(a, b)| a * b).sum()
    }

    fn cross(self, other: Self) -> Self {
        let ([x, y, z], [i, j, k]) = (self.0, other.0);
        Self([y * k - z * j, z * i - x * k, x * j - y * i])
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// Zero stays zero.
    pub fn unit(self) -> Self {
        self * self.length().max(f64::MIN_POSITIVE).recip()
    }

    /// Turns the point by the unit quaternion `[x, y, z, w]`.
    pub fn turned(self, quaternion: [f32; 4]) -> Self {
        let [x, y, z, w] = quaternion;
        let axis = Self::widen([x, y, z]);
        self + axis.cross(axis.cross(self) + self * f64::from(w)) * 2.0
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::from_fn(|axis| self.0[axis] + other.0[axis])
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::from_fn(|axis| self.0[axis] - other.0[axis])
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self(self.0.map(|x| x * factor))
    }
}

/// The body's farthest point along `direction`, turned but not moved.
pub fn support(body: &Body, direction: Point) -> Point {
    let [x, y, z, w] = body.rotation;
    let local = direction.turned([-x, -y, -z, w]);
    let size = Point::widen(body.size);
    let (radius, up) = (size.0[0], Point([0.0, size.0[1], 0.0]));
    let end = up * local.0[1].signum();
    let rim = || Point([local.0[0], 0.0, local.0[2]]).unit() * radius;
    let farther = |a: Point, b: Point| if b.dot(local) > a.dot(local) { b } else { a };
    let point = match body.kind {
        Kind::Cuboid => Point::from_fn(|axis| size.0[axis].copysign(local.0[axis])),
        Kind::Point | Kind::Sphere | Kind::Capsule => end + local.unit() * radius,
        Kind::Cylinder => end + rim(),
        Kind::Cone => farther(up, rim() - up),
        _ => hulls()[body.hull].points.iter().copied().map(Point::widen).fold(up * 0.0, farther),
    };
    point.turned(body.rotation)
}

/// The offsets of the second body from the first at which the two overlap.
pub struct Difference<'a>(pub &'a Pair);

impl Difference<'_> {
    pub fn support(&self, direction: Point) -> Point {
        support(&self.0[0], direction) - support(&self.0[1], direction * -1.0)
    }

    /// The offset along the unit vector `ray` at which the bodies touch, and the normal there.
    ///
    /// Finds three surface points around the ray, then narrows their triangle on to the surface.
    pub fn touch(&self, ray: Point) -> (f64, Point) {
        let side = |from: Point, to: Point| ray.dot(from.cross(to));
        let mut corners = [self.support(ray); 3];
        // On two spheres the first point lies on the ray, and spans no plane with it.
        if ray.cross(corners[0]).length() < 1e-6 {
            return (corners[0].length(), ray);
        }
        corners[1] = self.support(ray.cross(corners[0]));
        for _ in 0..1000 {
            let [first, second, _] = corners;
            corners[2] = self.support(first.cross(second));
            match (side(corners[2], first) < 0.0, side(second, corners[2]) < 0.0) {
                (true, _) => corners[1] = corners[2],
                (_, true) => corners[0] = corners[2],
                _ => break,
            }
        }
        for _ in 0..1000 {
            let [first, second, third] = corners;
            let normal = (second - first).cross(third - first).unit();
            let beyond = self.support(normal);
            if normal.dot(beyond - first) < 1e-6 {
                return (normal.dot(first) / normal.dot(ray), normal);
            }
            let sides = corners.map(|corner| side(beyond, corner));
            let dropped = (0..3).find(|i| sides[(i + 1) % 3] >= 0.0 && sides[(i + 2) % 3] <= 0.0);
            corners[dropped.expect("one of the three triangles holds the ray")] = beyond;
        }
        panic!("the generator found no touching offset");
    }
}
