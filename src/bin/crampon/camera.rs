//! A perspective camera that frames a set of points.

use crampon::math::{Aabb, Vector};

/// The tangent of half the field of view across the picture's longer side: a mild perspective.
const LENS: f32 = 0.3;
/// The share of the picture that the subject may span.
const FILL: f32 = 0.9;

pub struct Camera {
    /// Width and height, in pixels.
    pub size: [usize; 2],
    pub eye: Vector,
    /// The subject's box.
    pub bounds: Aabb,
    /// The world's up.
    pub zenith: Vector,
    /// The picture's right and up, and the way back from the subject to the eye.
    pub axes: [Vector; 3],
    /// A pixel's size, one unit in front of the eye.
    pixel: f32,
}

impl Camera {
    /// Looks at the points from `yaw` degrees round the axis `up` and `pitch` degrees above them.
    pub fn framing(
        points: impl Iterator<Item = Vector> + Clone,
        size: [usize; 2],
        up: usize,
        [yaw, pitch]: [f32; 2],
    ) -> Self {
        let (zenith, side) = (Vector::axis(up), Vector::axis(usize::from(up == 0)));
        let front = side.cross(zenith);
        let (yaw, pitch) = (libm::sincosf(yaw.to_radians()), libm::sincosf(pitch.to_radians()));
        let right = side * yaw.1 - front * yaw.0;
        let back = (front * yaw.1 + side * yaw.0) * pitch.1 + zenith * pitch.0;
        let axes = [right, back.cross(right), back];
        let pixel = 2.0 * LENS / size[0].max(size[1]) as f32;

        // Each side of the view is a plane that touches the points; two opposite ones meet at the eye.
        let bounds = Aabb::around(points.clone());
        let reach = |along: Vector| {
            points
                .clone()
                .map(|point| (point - bounds.center()).dot(along))
                .fold(f32::MIN, f32::max)
        };
        let [(x, for_width), (y, for_height)] = [0, 1].map(|axis| {
            let slope = FILL * pixel * size[axis] as f32 / 2.0;
            let (high, low) = (reach(back * slope + axes[axis]), reach(back * slope - axes[axis]));
            ((high - low) / 2.0, (high + low) / (2.0 * slope))
        });
        let eye = bounds.center() + axes[0] * x + axes[1] * y + back * for_width.max(for_height);
        Self { size, eye, bounds, zenith, axes, pixel }
    }

    /// The direction through a place in the picture. A ray's `d` along it is the depth.
    pub fn direction(&self, [x, y]: [f32; 2]) -> Vector {
        let (x, y) = (x - self.size[0] as f32 / 2.0, self.size[1] as f32 / 2.0 - y);
        (self.axes[0] * x + self.axes[1] * y) * self.pixel - self.axes[2]
    }

    /// Where a point appears in the picture.
    pub fn project(&self, point: Vector) -> Vector<2> {
        let [x, y, back] = self.axes.map(|axis| axis.dot(point - self.eye));
        Vector([-x, y]) / (back * self.pixel) + Vector(self.size.map(|side| side as f32 / 2.0))
    }
}
