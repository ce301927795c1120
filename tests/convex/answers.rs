//! All that the single queries say of a pair, for comparing two ways of holding it.

use crampon::convex::{self, Motion};
use crampon::math::Vector;
use crampon::ray::Ray;
use crampon::shape::{HalfSpace, Posed, Support};

/// Debug text tells apart any two floats but NaNs.
pub fn answers<const D: usize>(
    a: &Posed<impl Support<D>, D>,
    b: &Posed<impl Support<D>, D>,
    [first, second]: [Motion<D>; 2],
) -> String {
    let (point, ground) =
        (b.pose.position, HalfSpace { point: a.pose.position, normal: Vector::axis(1) });
    format!(
        "{:#?}",
        (
            (convex::overlap(a, b), convex::distance(a, b), convex::estimate_penetration(a, b)),
            (
                convex::contact(a, b),
                convex::manifold(a, b, 0.01),
                convex::sweep(a, first, b, second)
            ),
            (
                a.contains(point),
                a.closest_point(point),
                a.bounds(),
                a.cast(&Ray::new(point, second.translation))
            ),
            (ground.contact(b, 0.01), ground.manifold(b, 0.01), ground.sweep(b, second)),
        )
    )
}
