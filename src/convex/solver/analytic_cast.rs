//! Where a ray enters a box, a ball or a capsule, in closed form and in the shape's frame.

use crate::lanes::{Lanes, Mask};
use crate::math::Vector;

/// A ray that passes within `noise` of a shape meets it, so that exact touching survives rounding.
pub(crate) struct Entry<const D: usize, R: Lanes> {
    /// In units of the heading, and without limit; meaningful where the ray `meets`.
    pub time: R,
    pub normal: Vector<D, R>,
    pub starts_inside: R::Mask,
    /// Where it comes in from outside.
    pub meets: R::Mask,
}

impl<const D: usize, R: Lanes> Entry<D, R> {
    /// Each pair of sides bounds the time from both ends.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    pub fn into_box(
        half: Vector<D, R>,
        noise: R,
        from: Vector<D, R>,
        heading: Vector<D, R>,
    ) -> Self {
        let share = heading.map(inline!(|step| R::ONE / step.abs().larger(R::splat(1e-18))));
        let (behind, outer) = (
            from.zip(heading, inline!(|at, step| -at.flipsign(step))),
            half + Vector::uniform(noise),
        );
        let (exact, earliest) = ((behind - half).times(share), (behind - outer).times(share));
        let (enters, leaves) = (earliest.most(), (behind + outer).times(share).least());
        let (mut normal, mut time) = (Vector::ZERO, R::ZERO);
        for axis in (0..D).rev() {
            let is_last = earliest[axis].equals(enters);
            normal = Vector::select(
                is_last,
                Vector::axis(axis) * R::ONE.copysign(-heading[axis]),
                normal,
            );
            time = R::select(is_last, exact[axis], time);
        }
        Self {
            time: time.lesser(leaves),
            normal,
            starts_inside: enters.at_most(R::ZERO) & leaves.at_least(R::ZERO),
            meets: enters.greater(R::ZERO)
                & enters.at_most(leaves)
                & heading.max_norm().greater(R::ZERO),
        }
    }

    /// The ball that the ray meets first is the one level with where it enters the endless cylinder.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    pub fn into_rod(
        half_height: R,
        radius: R,
        noise: R,
        from: Vector<D, R>,
        heading: Vector<D, R>,
    ) -> Self {
        let level = helper!(|vector: Vector<D, R>, y: R| {
            Vector::from_fn(inline!(|axis| if axis == 1 { y } else { vector[axis] }))
        });
        let beyond_end = helper!(|y: R| y - y.larger(-half_height).lesser(half_height));
        let starts_inside = level(from, beyond_end(from[1])).length().at_most(radius + noise);
        let is_long = half_height.greater(R::ZERO);
        if is_long.none() {
            let ball = Self::into_ball(radius, noise, from, heading);
            return Self { starts_inside, meets: ball.meets & !starts_inside, ..ball };
        }
        let shaft = Self::into_ball(radius, noise, level(from, R::ZERO), level(heading, R::ZERO));
        let height = from[1] + heading[1] * shaft.time;
        let end =
            R::select(is_long, from[1] - height.larger(-half_height).lesser(half_height), from[1]);
        let cap = Self::into_ball(radius, noise, level(from, end), heading);
        let is_shaft = height.abs().less(half_height);
        // At the rim, rounding can lean a thin cap's normal towards the shaft, whose other end it would then cut.
        let leans_in = is_long & (cap.normal[1] * height).less(R::ZERO);
        let from_shaft = is_shaft | (leans_in & (heading[1] * height).greater(R::ZERO));
        let on_cap = level(cap.normal, R::select(leans_in, -cap.normal[1], cap.normal[1]));
        Self {
            time: R::select(is_shaft, shaft.time, cap.time),
            normal: Vector::select(from_shaft, shaft.normal, on_cap),
            starts_inside,
            meets: ((is_shaft & shaft.meets) | (!is_shaft & cap.meets)) & !starts_inside,
        }
    }

    /// From the closest approach, since the usual quadratic cancels for a small ball far away.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    fn into_ball(radius: R, noise: R, from: Vector<D, R>, heading: Vector<D, R>) -> Self {
        let (closest, aside) = (-from.share_of(heading), from.rejected_from(heading));
        let miss = aside.length();
        let depth =
            ((radius - miss) * (radius + miss)).larger(R::ZERO).sqrt() / heading.safe_length();
        // A ball too small to have a side faces the ray.
        let outward =
            Vector::select((miss + depth).greater(R::ZERO), aside - heading * depth, -heading);
        Self {
            time: (closest - depth).larger(R::ZERO),
            normal: outward.normalized(),
            starts_inside: Mask::uniform(false),
            meets: closest.greater(R::ZERO) & miss.at_most(radius + noise),
        }
    }
}
