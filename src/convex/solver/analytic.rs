//! Nearest points in closed form: a ball against any primitive but an ellipsoid, and a capsule against a box or another.

use super::difference::Difference;
use crate::lanes::{Lanes, Mask};
use crate::math::Vector;
use crate::shape::{Kind, Proxy};

/// The nearest points of two cores.
pub(crate) struct Closest<const D: usize, R: Lanes> {
    pub on_a: Vector<D, R>,
    /// From there to b; scaled, as is its squared length.
    pub gap: Vector<D, R>,
    pub squared: R,
}

/// One core is a point or a segment. Finds its point that is nearest the other core, in the other's frame.
/// The `offset` is where b stands in a's frame.
#[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
pub(crate) fn closest<const D: usize, R: Lanes>(
    pair: &Difference<D, R>,
    offset: Vector<D, R>,
) -> Closest<D, R> {
    let (a, b, axes) = (pair.a, pair.b, &pair.b_axes);
    let b_is_thin = b.is(Kind::BALL) | (b.is(Kind::ROD) & !a.is(Kind::BALL));
    let mut closest = Closest { on_a: Vector::ZERO, gap: Vector::ZERO, squared: R::ZERO };
    if b_is_thin.any() {
        let (_, on_b, on_a) = reach_for(a, b, offset, axes.0[1]);
        let gap = (on_b - on_a) * pair.scale;
        closest = Closest { on_a, gap, squared: gap.dot(gap) };
    }
    if (!b_is_thin).any() {
        let upright = Vector::from_fn(inline!(|axis| axes.0[axis][1]));
        let (height, on_a, on_b) = reach_for(b, a, axes.apply_inverse(-offset), upright);
        let gap = (on_b - on_a) * pair.scale;
        closest.on_a = Vector::select(b_is_thin, closest.on_a, Vector([R::ZERO, height]).resized());
        closest.gap = Vector::select(b_is_thin, closest.gap, axes.apply(gap));
        closest.squared = R::select(b_is_thin, closest.squared, gap.dot(gap));
    }
    closest
}

/// Where b holds the point of a that is nearest its centre. It spares most overlaps that are not shallow their search.
#[inline(always)]
pub(crate) fn share_point<const D: usize, R: Lanes>(
    pair: &Difference<D, R>,
    is_typed: bool,
) -> R::Mask {
    let lanes = pair.a.is(Kind::ANALYTIC) & pair.b.is(Kind::ANALYTIC);
    if lanes.none() {
        return lanes;
    }
    let nearest = helper!(|shape: &Proxy<D, R>, point| if is_typed {
        shape.nearest_in_line(point)
    } else {
        shape.nearest(point)
    });
    let point =
        pair.b_axes.apply_inverse_in_line(nearest(pair.a, pair.b_position) - pair.b_position);
    lanes & (nearest(pair.b, point) - point).taxicab_length().equals(R::ZERO)
}

/// How far along its `axis` a thin core comes nearest a solid one, the point there, and the solid's point.
#[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
fn reach_for<const D: usize, R: Lanes>(
    solid: &Proxy<D, R>,
    thin: &Proxy<D, R>,
    center: Vector<D, R>,
    axis: Vector<D, R>,
) -> (R, Vector<D, R>, Vector<D, R>) {
    let (mut height, mut point, is_rod) = (R::ZERO, center, thin.is(Kind::ROD));
    if is_rod.any() {
        let (end, passing) =
            (thin.outline.half_extents[1], passing(solid.outline.half_extents, center, axis));
        height = R::select(is_rod, passing.larger(-end).lesser(end), height);
        point = Vector::select(is_rod, center + axis * height, center);
    }
    (height, point, solid.nearest(point))
}

/// Where along the unit vector `axis` a line comes nearest a box.
///
/// The line is between each pair of sides for an interval, and its squared distance is a weighted sum of the
/// squared times to those. The interval that ends first and the one that starts last always count, which gives a
/// first guess. Only the third can be wrong there, and one mean of the intervals' nearest times mends that.
#[inline(always)]
fn passing<const D: usize, R: Lanes>(
    half: Vector<D, R>,
    from: Vector<D, R>,
    axis: Vector<D, R>,
) -> R {
    let pace = axis.abs().larger(Vector::uniform(R::splat(1e-9)));
    let (behind, share) = (
        from.zip(axis, inline!(|at, step| -at.flipsign(step))),
        pace.map(inline!(|step| R::ONE / step)),
    );
    let (starts, ends, weights) =
        ((behind - half).times(share), (behind + half).times(share), pace.times(pace));
    let (start, end) = (starts.most(), ends.least());
    let weight_of = helper!(|times: Vector<D, R>, time: R| {
        let of_others = R::select(times[1].equals(time), weights[1], weights[D - 1]);
        R::select(times[0].equals(time), weights[0], of_others)
    });
    let (of_start, of_end) = (weight_of(starts, start), weight_of(ends, end));
    let guess = (start * of_start + end * of_end) / (of_start + of_end);
    Vector::uniform(guess).larger(starts).lesser(ends).dot(weights) / weights.sum()
}

impl<const D: usize, R: Lanes> Closest<D, R> {
    /// Where the shapes touch or overlap. A segment that passes through a core may be found just beside it, by
    /// more than a support height's rounding and by less than half the tolerance.
    #[inline(always)]
    pub fn touches(&self, pair: &Difference<D, R>) -> R::Mask {
        let limit = pair.radius + pair.noise * R::splat(2.5);
        self.squared.at_most(limit * limit)
    }

    /// The unit normal, the distance that its support plane proves, and where that bears the nearest points out. It does
    /// not where the cores meet, or are so close that rounding has turned the normal. b may have `moved`, by a scaled way.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    pub fn normal(
        &self,
        pair: &Difference<D, R>,
        moved: Option<Vector<D, R>>,
        lanes: R::Mask,
    ) -> (Vector<D, R>, R, R::Mask) {
        let distance = self.squared.sqrt();
        let (normal, mut gap) = (self.gap * (R::ONE / distance), distance);
        // From a point to a box, the gap is a normal of the box however it was rounded.
        let is_exact = (pair.a.is(Kind::BALL) | pair.b.is(Kind::BALL)) & pair.are_boxes();
        if (lanes & !is_exact).any() {
            gap = R::select(
                is_exact,
                gap,
                -normal.dot(pair.support_from(moved, self.gap, lanes).point),
            );
        }
        let is_proved =
            (distance - gap).at_most(pair.share(0.5)) & distance.greater(pair.share(0.25));
        (normal, gap, lanes & is_proved)
    }
}
