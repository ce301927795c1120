//! Nearest points in closed form: a ball against any primitive but an ellipsoid, and two capsules.

use super::difference::{Frame, Probe};
use crate::lanes::{Lanes, Mask, Register};
use crate::math::{Pose, Vector};
use crate::shape::{BALL_FORM, Core, Outline, Posed, Sphere, Support};

/// The nearest points of two cores.
pub(crate) struct Closest<const D: usize, R: Lanes> {
    pub on_a: Vector<D, R>,
    /// From there to b; scaled, as is its length.
    pub gap: Vector<D, R>,
    pub distance: R,
}

/// Two balls of a type with several forms, as spheres. A query on those is the same code with nearly all of it
/// compiled away, which is two or three times as fast. Microcontrollers keep the flash instead.
#[inline(always)]
pub(crate) fn as_spheres<const D: usize>(
    a: &Posed<impl Support<D> + ?Sized, D>,
    b: &Posed<impl Support<D> + ?Sized, D>,
) -> Option<[Posed<Sphere, D>; 2]> {
    if Register::WIDTH == 1
        || (a.shape.form(), b.shape.form()) != (Some(BALL_FORM), Some(BALL_FORM))
    {
        return None;
    }
    let sphere = |outline: Outline<D>, pose: Pose<D>| {
        let is_sound = outline.half_extents.taxicab_length() == 0.0;
        (outline.is(Core::Ball) && is_sound).then_some(Sphere { radius: outline.radius }.at(pose))
    };
    Some([sphere(a.shape.outline(), a.pose)?, sphere(b.shape.outline(), b.pose)?])
}

/// The lanes that have a closed form.
#[inline(always)]
pub(crate) fn suit<const D: usize, R: Lanes>(frame: &Frame<D, R>) -> R::Mask {
    let (a, b) = (&frame.a, &frame.b);
    (a.is(Core::Ball) & !b.is(Core::Other))
        | (b.is(Core::Ball) & !a.is(Core::Other))
        | (a.is(Core::Rod) & b.is(Core::Rod))
}

/// From where a's axis passes b's, goes to the nearest point of b, and from there to the nearest of a.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn closest<const D: usize, R: Lanes>(frame: &Frame<D, R>) -> Closest<D, R> {
    let (a, b, axes, offset) = (&frame.a, &frame.b, &frame.b_axes, frame.b_position);
    let mut on_b = offset;
    if (!b.is(Core::Ball)).any() {
        let (mut start, half) = (Vector::ZERO, a.half_extents[1]);
        let passing = offset.share_of(Vector::axis(1).rejected_from(axes.0[1]));
        start[1] = R::select(a.is(Core::Ball), R::ZERO, passing.larger(-half).lesser(half));
        // Only the step is turned back, so that a start inside b stays exactly where it is.
        let local = axes.apply_inverse(start - offset);
        on_b =
            Vector::select(b.is(Core::Ball), offset, start + axes.apply(b.nearest(local) - local));
    }
    let on_a = a.nearest(on_b);
    let gap = (on_b - on_a) * frame.scale;
    Closest { on_a, gap, distance: gap.length() }
}

impl<const D: usize, R: Lanes> Closest<D, R> {
    /// The unit normal, and where the gap along it bears the distance out. It does not where the cores
    /// meet, or are so close that rounding has turned the normal.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn normal(
        &self,
        frame: &Frame<D, R>,
        probe: &impl Probe<D, R>,
        lanes: R::Mask,
    ) -> (Vector<D, R>, R::Mask) {
        let normal = self.gap * (R::ONE / self.distance);
        let are_balls = frame.a.is(Core::Ball) & frame.b.is(Core::Ball);
        let mut gap = self.distance;
        if (lanes & !are_balls).any() {
            gap = R::select(are_balls, gap, -normal.dot(probe(self.gap, lanes).point));
        }
        (
            normal,
            lanes
                & (self.distance - gap).at_most(frame.share(0.75))
                & self.distance.greater(frame.share(0.25)),
        )
    }
}
