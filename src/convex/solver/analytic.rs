//! Nearest points in closed form: a ball against any primitive but an ellipsoid, and two capsules.

use super::difference::Difference;
use crate::lanes::{Lanes, Mask};
use crate::math::Vector;
use crate::shape::Kind;

/// The nearest points of two cores.
pub(crate) struct Closest<const D: usize, R: Lanes> {
    pub on_a: Vector<D, R>,
    /// From there to b; scaled, as is its length.
    pub gap: Vector<D, R>,
    pub distance: R,
}

/// From where a's axis passes b's, goes to the nearest point of b, and from there to the nearest of a.
#[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
pub(crate) fn closest<const D: usize, R: Lanes>(pair: &Difference<D, R>) -> Closest<D, R> {
    let (a, b, axes, offset) = (pair.a, pair.b, &pair.b_axes, pair.b_position);
    let mut on_b = offset;
    if (!b.is(Kind::BALL)).any() {
        let (mut start, half) = (Vector::ZERO, a.outline.half_extents[1]);
        let passing = offset.share_of(Vector::axis(1).rejected_from(axes.0[1]));
        start[1] = R::select(a.is(Kind::BALL), R::ZERO, passing.larger(-half).lesser(half));
        // Only the step is turned back, so that a start inside b stays exactly where it is.
        let local = axes.apply_inverse(start - offset);
        on_b =
            Vector::select(b.is(Kind::BALL), offset, start + axes.apply(b.nearest(local) - local));
    }
    let on_a = a.nearest(on_b);
    let gap = (on_b - on_a) * pair.scale;
    Closest { on_a, gap, distance: gap.length() }
}

impl<const D: usize, R: Lanes> Closest<D, R> {
    /// The unit normal, and where the gap along it bears the distance out. It does not where the cores
    /// meet, or are so close that rounding has turned the normal.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    pub fn normal(&self, pair: &Difference<D, R>, lanes: R::Mask) -> (Vector<D, R>, R::Mask) {
        let normal = self.gap * (R::ONE / self.distance);
        let are_balls = pair.a.is(Kind::BALL) & pair.b.is(Kind::BALL);
        let mut gap = self.distance;
        if (lanes & !are_balls).any() {
            gap = R::select(are_balls, gap, -normal.dot(pair.support(self.gap, lanes).point));
        }
        (
            normal,
            lanes
                & (self.distance - gap).at_most(pair.share(0.75))
                & self.distance.greater(pair.share(0.25)),
        )
    }
}
