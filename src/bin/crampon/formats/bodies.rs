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
    let cubes = [a.cube(), b.cube()];
    let corners = |it: &Cube| [-it.reach, it.reach].map(|step| it.placed.map(|at| at + step));
    let bounds = Bounds::around(cubes.iter().flat_map(corners));
    let [first, second] = cubes;
    // The kernel's own bound on the error in a distance.
    let offset = Bounds::around([first.placed, second.placed]).extent();
    let allowed_error =
        1e-4 * first.reach.min(second.reach) + 2e-6 * (first.reach + second.reach + offset);
    let origin = Origin::near(bounds.center(), bounds.extent(), allowed_error);
    // A hull's points may be far from its position too. The kernel turns them and subtracts them in `f32`,
    // which costs about eight times as much as rounding them.
    let own = |center| Origin::near(center, bounds.extent(), allowed_error / 8.0);
    (origin, a.to_local(own(first.center), origin), b.to_local(own(second.center), origin))
}

/// Stands for a shape, and has about its size.
struct Cube {
    /// Its centre in the shape's own frame, and in the file's.
    center: [f64; 3],
    placed: [f64; 3],
    /// Half its side.
    reach: f64,
}

impl Body<f64> {
    fn cube(&self) -> Cube {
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
        Cube { center, placed: self.place(center), reach: half_size + f64::from(self.rounding) }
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
