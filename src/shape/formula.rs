//! The support points of the primitives' cores, each of which fills a box with these half extents.

use crate::lanes::Lanes;
use crate::math::Vector;

const Y: usize = 1;

/// Also of a point and of a segment along Y, which are boxes with sides of zero.
#[inline(always)]
pub(super) fn cuboid<const D: usize, R: Lanes>(
    half: Vector<D, R>,
    direction: Vector<D, R>,
) -> Vector<D, R> {
    half.zip(direction, inline!(|value, sign| value.copysign(sign)))
}

#[inline(always)]
pub(super) fn cylinder<const D: usize, R: Lanes>(
    half: Vector<D, R>,
    direction: Vector<D, R>,
) -> Vector<D, R> {
    rim(half[0], half[Y].copysign(direction[Y]), direction).0
}

#[inline(always)]
pub(super) fn cone<const D: usize, R: Lanes>(
    half: Vector<D, R>,
    direction: Vector<D, R>,
) -> Vector<D, R> {
    let (base, outward) = rim(half[0], -half[Y], direction);
    let apex_wins = (direction[Y] * (half[Y] + half[Y])).at_least(outward * half[0]);
    Vector::select(apex_wins, along_y(R::ZERO, half[Y]), base)
}

#[inline(always)]
pub(super) fn ellipsoid<const D: usize, R: Lanes>(
    half: Vector<D, R>,
    direction: Vector<D, R>,
) -> Vector<D, R> {
    // Brought near one, so that the squares neither overflow nor vanish.
    let unit = half.most().larger(R::splat(f32::MIN_POSITIVE)).inverse_binade();
    let stretched = (half * unit).times(direction);
    half.times(stretched) * (R::ONE / stretched.safe_length())
}

/// The vector with `along` on Y and `across` on the other axes.
#[inline(always)]
pub(super) fn along_y<const D: usize, R: Lanes>(across: R, along: R) -> Vector<D, R> {
    Vector::from_fn(inline!(|axis| if axis == Y { along } else { across }))
}

/// The farthest point of a disc about Y, and the length of the direction's part across Y.
#[inline(always)]
pub(super) fn rim<const D: usize, R: Lanes>(
    radius: R,
    height: R,
    direction: Vector<D, R>,
) -> (Vector<D, R>, R) {
    let across = Vector([direction[0], if D == 3 { direction[D - 1] } else { R::ZERO }]);
    // The root and the reciprocal run side by side, where dividing by the root would wait for it.
    let (outward, share) =
        (across.safe_length(), R::ONE / (across.dot(across) + R::splat(f32::MIN_POSITIVE)));
    let mut point = direction * radius * (outward * share);
    point[Y] = height;
    (point, outward)
}
