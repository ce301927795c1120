//! The same body as another type, so that the wrappers and a user's shape meet the same reference.

use crampon::math::Vector;
use crampon::shape::{
    Capsule, Cone, Cuboid, Cylinder, Ellipsoid, OwnedHull, Rounded, Scaled, Segment, Shape, Sphere,
    Sum, Support,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Disguise {
    None,
    SupportOnly,
    Scaled,
    Summed,
}

/// A user's shape, with every default method.
struct SupportOnly<S>(S);

impl<const D: usize, S: Support<D>> Support<D> for SupportOnly<S> {
    fn support(&self, direction: Vector<D>) -> Vector<D> {
        self.0.support(direction)
    }
}

type Boxed<'a, const D: usize> = Box<dyn Support<D> + 'a>;

fn rounded<'a, const D: usize>(shape: impl Support<D> + 'a, radius: f32) -> Boxed<'a, D> {
    Box::new(Rounded { shape, radius })
}

impl Disguise {
    pub fn put_on<const D: usize>(self, whole: Rounded<Shape<'_, D>>) -> Boxed<'_, D> {
        let scaled = |shape: Shape<'static, D>, scale: Vector<D>| {
            rounded(Scaled { shape, scale }, whole.radius)
        };
        let summed = |a: Shape<'static, D>, half_height: f32| {
            let up = Vector::axis(1) * half_height;
            rounded(Sum(a, Segment::new((-up).0, up.0)), whole.radius)
        };
        let mirrored = |radius: f32, half: f32| Vector([-radius, half, radius]).resized();
        match (self, whole.shape) {
            (Self::SupportOnly, shape) => rounded(SupportOnly(shape), whole.outline().radius),
            (Self::Scaled, Shape::Cuboid(Cuboid { half_extents })) => {
                scaled(Cuboid::new([1.0; D]).into(), -half_extents)
            }
            (Self::Scaled, Shape::Ellipsoid(Ellipsoid { radii })) => {
                scaled(Sphere { radius: 1.0 }.into(), radii)
            }
            (Self::Scaled, Shape::Cylinder(Cylinder { radius, half_height })) => scaled(
                Cylinder { radius: 1.0, half_height: 1.0 }.into(),
                mirrored(radius, half_height),
            ),
            (Self::Scaled, Shape::Cone(Cone { radius, half_height })) => {
                scaled(Cone { radius: 1.0, half_height: 1.0 }.into(), mirrored(radius, half_height))
            }
            (Self::Scaled, Shape::Hull(hull)) => {
                let scale = Vector([-2.0, 0.25, 8.0]).resized::<D>();
                let shrink = |point: &[f32; D]| std::array::from_fn(|i| point[i] / scale[i]);
                let points: Vec<[f32; D]> = hull.points().iter().map(shrink).collect();
                rounded(
                    Scaled { shape: OwnedHull::<80, D>::new(&points).unwrap(), scale },
                    whole.radius,
                )
            }
            (Self::Summed, Shape::Capsule(Capsule { radius, half_height })) => {
                summed(Sphere { radius }.into(), half_height)
            }
            (Self::Summed, Shape::Cylinder(Cylinder { radius, half_height })) => {
                summed(Cylinder { radius, half_height: 0.0 }.into(), half_height)
            }
            (Self::Summed, shape) => Box::new(Sum(Sphere { radius: whole.radius }, shape)),
            _ => Box::new(whole),
        }
    }
}
