//! A pair's shapes, and how they are rounded to `f32` about an origin of their own.

use super::origin::{Bounds, Origin};

/// A shape in its place, with coordinates of the type `N`. No size is negative.
pub struct Body<N = f32> {
    pub form: Form,
    pub rounding: f32,
    /// A hull's points. Other forms have none.
    pub points: Vec<[N; 3]>,
    pub position: [N; 3],
    /// A quaternion, as `[x, y, z, w]`, of any length but zero.
    pub rotation: [N; 4],
}

#[derive(Clone, Copy)]
pub enum Form {
    Sphere { radius: f32 },
    Box { half_extents: [f32; 3] },
    Ellipsoid { radii: [f32; 3] },
    Capsule { radius: f32, half_height: f32 },
    Cylinder { radius: f32, half_height: f32 },
    Cone { radius: f32, half_height: f32 },
    Hull,
}

/// An origin near a pair, and its shapes relative to that.
pub fn to_local(a: &Body<f64>, b: &Body<f64>) -> (Origin, Body, Body) {
    let ((center_a, box_a), (center_b, box_b)) = (a.outline(), b.outline());
    let bounds = Bounds::around([box_a[0], box_a[1], box_b[0], box_b[1]]);
    // A hull's points may be far from its position, as well as the position from the file's zero.
    let local = |body: &Body<f64>, center| {
        body.to_local(Origin::near(center, bounds.extent()), bounds.origin())
    };
    (bounds.origin(), local(a, center_a), local(b, center_b))
}

impl Body<f64> {
    /// The shape's centre in its own frame, and the corners of a cube of its size in the file's frame.
    fn outline(&self) -> ([f64; 3], [[f64; 3]; 2]) {
        let longest = |[x, y, z]: [f32; 3]| x.max(y).max(z).into();
        let (center, half_size) = match self.form {
            Form::Sphere { radius } => ([0.0; 3], radius.into()),
            Form::Box { half_extents: sizes } | Form::Ellipsoid { radii: sizes } => {
                ([0.0; 3], longest(sizes))
            }
            Form::Capsule { radius, half_height } => {
                ([0.0; 3], f64::from(radius) + f64::from(half_height))
            }
            Form::Cylinder { radius, half_height } | Form::Cone { radius, half_height } => {
                ([0.0; 3], radius.max(half_height).into())
            }
            Form::Hull => {
                let bounds = Bounds::around(self.points.iter().copied());
                (bounds.center(), 0.5 * bounds.extent())
            }
        };
        let (placed, reach) = (self.place(center), half_size + f64::from(self.rounding));
        (center, [placed.map(|at| at - reach), placed.map(|at| at + reach)])
    }

    /// The same shape with `own` as the zero of its own frame, and `origin` as that of the world.
    fn to_local(&self, own: Origin, origin: Origin) -> Body {
        Body {
            form: self.form,
            rounding: self.rounding,
            points: self.points.iter().map(|&point| own.to_local(point)).collect(),
            position: origin.to_local(self.place(own.0)),
            rotation: self.rotation.map(|part| part as f32),
        }
    }

    /// Takes a point from the shape's own frame to the file's.
    fn place(&self, point: [f64; 3]) -> [f64; 3] {
        if point == [0.0; 3] {
            return self.position;
        }
        // For the quaternion q = (v, w), the turned point is p + 2 (w (v × p) + v × (v × p)) / |q|².
        let [x, y, z, w] = self.rotation;
        let cross = |[i, j, k]: [f64; 3]| [y * k - z * j, z * i - x * k, x * j - y * i];
        let (once, scale) = (cross(point), 2.0 / (x * x + y * y + z * z + w * w));
        let twice = cross(once);
        [0, 1, 2].map(|i| self.position[i] + (point[i] + scale * (w * once[i] + twice[i])))
    }
}
