//! The support points and faces of the primitives' cores, each of which fills a box with these half extents.

use super::Face;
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

pub(super) fn cylinder_face<const D: usize>(half: Vector<D>, direction: Vector<D>) -> Face<D> {
    let (bottom, outward) = rim(half[0], -half[Y], direction);
    if direction[Y].abs() > outward {
        return cap(half[0], half[Y].copysign(direction[Y]));
    }
    let (mut top, side) = (bottom, side_id(direction));
    top[Y] = half[Y];
    Face { roundness: half[0], ..Face::new([(bottom, side), (top, side + 16)]) }
}

pub(super) fn cone_face<const D: usize>(half: Vector<D>, direction: Vector<D>) -> Face<D> {
    let (bottom, outward) = rim(half[0], -half[Y], direction);
    let slant = Vector([2.0 * half[Y], half[0]]).normalized();
    if -direction[Y] > slant.dot(Vector([outward, direction[Y]])) {
        return cap(half[0], -half[Y]);
    }
    Face::new([(bottom, side_id(direction)), (along_y(0.0, half[Y]), 16)])
}

pub(super) fn no_face<const D: usize>(_: Vector<D>, _: Vector<D>) -> Face<D> {
    Face::default()
}

/// In the plane a round shape's two sides are different edges; in space they are one edge that rolls round.
fn side_id<const D: usize>(direction: Vector<D>) -> u16 {
    u16::from(D == 2 && direction[0] < 0.0) * 8
}

/// The vector with `along` on Y and `across` on the other axes.
#[inline(always)]
pub(super) fn along_y<const D: usize, R: Lanes>(across: R, along: R) -> Vector<D, R> {
    Vector::from_fn(inline!(|axis| if axis == Y { along } else { across }))
}

/// The farthest point of a disc about Y, and the length of the direction's part across Y.
#[inline(always)]
fn rim<const D: usize, R: Lanes>(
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

/// A disc about Y as a polygon whose corners stay fixed in the shape, so that their ids do.
fn cap<const D: usize>(radius: f32, height: f32) -> Face<D> {
    const COSINES: [f32; 4] = [1.0, 0.923_879_5, core::f32::consts::FRAC_1_SQRT_2, 0.382_683_43];
    let cosine = |step: usize| match step % 8 {
        0..4 => COSINES[step % 4],
        4 => 0.0,
        back => -COSINES[(8 - back) % 4],
    } * if step % 16 < 8 { radius } else { -radius };
    let first_id = if height.is_sign_negative() { 0 } else { 16 };
    Face::new((0..16).filter(|step| D == 3 || step % 8 == 0).map(|step| {
        (Vector([cosine(step), height, cosine(step + 12)]).resized(), first_id + step as u16)
    }))
}

/// The side that best faces `direction`, among those of the most dimensions. A corner's id has a bit for each sign.
#[inline(never)]
pub(super) fn cuboid_face<const D: usize>(half: Vector<D>, direction: Vector<D>) -> Face<D> {
    let extended = (0..D).fold(0, |axes, axis| axes | u16::from(half[axis] > 0.0) << axis);
    let facing = direction.longest_axis();
    let (free, fixed) = if extended.count_ones() as usize == D {
        (extended & !(1 << facing), u16::from(direction[facing] > 0.0) << facing)
    } else {
        (extended, 0)
    };
    let first = free & free.wrapping_neg();
    let corner = |signs: u16| {
        Vector::from_fn(inline!(|axis| if signs >> axis & 1 == 0 {
            -half[axis]
        } else {
            half[axis]
        }))
    };
    let ring = [0, first, free, free ^ first].into_iter().take(2 * free.count_ones() as usize);
    Face::new(ring.map(|signs| (corner(fixed | signs), fixed | signs)))
}
