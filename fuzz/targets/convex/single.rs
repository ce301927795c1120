//! Rays, points and bounds of one shape.

use crampon::math::Vector;
use crampon_fuzz::bodies::in_dimensions;
use crampon_fuzz::convex::judge::{self, Verdict, require};
use crampon_fuzz::convex::reference::{Body, dot, length, signed_distance, sub, times, widen};
use crampon_fuzz::{Input, Standing};

use crate::Subject;

pub fn ray<const D: usize>(input: &mut Input, shape: &Subject<D>) -> Verdict {
    let (body, reach) = (shape.body, shape.body.size_and_reach().1);
    let target = input.point_near::<D>(body);
    let ray = input.ray_through::<D>(target, reach as f32);
    let origin = Body::point(widen(ray.origin.0), D == 2);
    let standing = Standing::of_ray(&ray).max(Standing::of_pair(body, &origin));
    let verdict = standing.judge("cast", shape.posed.cast(&ray), |found| {
        // The judge walks the range, so it gets the part that is near the shape.
        let (direction, offset) = (widen(ray.direction.0), sub(body.position, origin.position));
        if length(direction) == 0.0 {
            return judge::overlap(body, &origin, signed_distance(body, &origin), found.is_some());
        }
        let nearest = dot(offset, direction) / dot(direction, direction);
        let near = (2.0 * reach + 1e-4 * length(offset)) / length(direction);
        let (min, max) =
            (ray.min.max((nearest - near) as f32), ray.max.min((nearest + near) as f32));
        judge::cast(body, &ray.within(min, max), found)
    });
    verdict.map_err(|fault| format!("{fault}\n  {ray:?}"))
}

pub fn point<const D: usize>(input: &mut Input, shape: &Subject<D>) -> Verdict {
    let (body, at) = (shape.body, &Body::point(input.point_near::<D>(shape.body), D == 2));
    let (standing, point) = (Standing::of_pair(body, at), in_dimensions::<D>(at.position));
    let contains = standing.judge("contains", shape.posed.contains(point), |found| {
        judge::overlap(body, at, signed_distance(body, at), found)
    });
    let closest = standing.judge("closest point", shape.posed.closest_point(point), |found| {
        judge::points_on_shapes(body, widen(found.0), at, at.position)?;
        let farthest = signed_distance(body, at).high.max(0.0) + judge::point_slack(body, at);
        require(length(sub(widen(found.0), at.position)) <= farthest, || {
            format!("{found:?} is too far")
        })
    });
    contains.and(closest).map_err(|fault| format!("{fault}\n  {point:?}"))
}

pub fn bounds<const D: usize>(shape: &Subject<D>) -> Verdict {
    let body = shape.body;
    let answer = shape.posed.bounds();
    // A box about a shape at the end of the format may reach infinity, and still holds it.
    if Standing::of_body(body) == Standing::Extreme {
        return require(!format!("{answer:?}").contains("NaN"), || format!("bounds: {answer:?}"));
    }
    Standing::of_body(body).judge("bounds", answer, |found| {
        let slack =
            4e-6 * (body.size_and_reach().1 + length(body.position)) + f64::from(f32::MIN_POSITIVE);
        (0..D).try_for_each(|axis| {
            let along = widen(Vector::<D>::axis(axis).0);
            let above = f64::from(found.max[axis]) - body.height(along);
            let below = -f64::from(found.min[axis]) - body.height(times(along, -1.0));
            require([above, below].iter().all(|room| (0.0..=slack).contains(room)), || {
                format!("{found:?} leaves {above:e} and {below:e}")
            })
        })
    })
}
