//! Cramer's rule in `f32`, with bounds on its error.
//!
//! The system is `d·l - s·u - t·v = p0 - l0`. As in Woop, Benthin and Wald, "Watertight Ray/Triangle
//! Intersection" (2013), a shear turns `l` into the z axis, which eliminates `d` and leaves
//! determinants of two by two. Unlike there, nothing rests on neighbours rounding alike: a lane is
//! decided here only if its error bound proves the decision, and the others go to [`exact`].
//! `docs/architecture-rays.md` derives the constants.

use super::patch::{Border, Flat};
use super::{Hit, Ray, exact};
use crate::lanes::{Lanes, Mask};
use crate::math::Vector;

/// The greatest relative error of one rounding.
pub(crate) const ROUNDING: f32 = f32::EPSILON / 2.0;
/// The error of a determinant, over the patch's size times its leverage: the
/// lengths by which a side's rounding error is multiplied.
const DETERMINANT_ERROR: f32 = 32.0 * ROUNDING;
/// What the depth weighs in the leverage: its error is six roundings, against 32.
const DEPTH_WEIGHT: f32 = 6.0 / 32.0;
/// How far the point at `(s, t)` may lie beside the ray, over the size of the problem.
const RESIDUAL: f32 = 4.0 * ROUNDING;
/// How far rounding can move a hit sideways, over the size of the problem.
const DRIFT: f32 = 32.0 * ROUNDING;
/// Depth gained on the patch for each unit sideways, past which `d` needs more precision.
const STEEPEST: f32 = 32.0;
/// How much a plane's `s·u` and `t·v` may cancel before the residual says nothing.
const CANCELLATION: f32 = 16.0;

/// The shear can add a side's depth to its other two components, and so triple its [`size`].
pub(crate) const SHEARED_SIZE: f32 = 3.0;

/// A line as the map that takes it to the z axis, for points whose axes are already turned.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sight<R: Lanes = f32> {
    pub origin: Vector<3, R>,
    /// The change in x and in y for each unit of z, along the line: at most 1.
    pub slope: [R; 2],
}

/// A ray, prepared for solving.
#[derive(Clone, Copy)]
pub(crate) struct Shear<R: Lanes = f32> {
    pub sight: Sight<R>,
    /// The change in `d` for each unit of z.
    pub d_per_z: R,
    min: R,
    max: R,
    /// Where the world's x, and where its y, is the direction's longest component and so becomes z.
    along: [R::Mask; 2],
}

/// A patch seen along a ray: its origin and sides after the shear, and Cramer's determinants.
struct Seen<R: Lanes> {
    p: Vector<3, R>,
    u: Vector<3, R>,
    v: Vector<3, R>,
    /// The determinants of the system, of `s` and of `t`, with the sign that makes the first positive.
    whole: R,
    s: R,
    t: R,
}

/// What `f32` can say about a ray and a patch.
#[derive(Clone, Copy)]
pub(crate) struct Solution<R: Lanes = f32> {
    /// Only meaningful where `is_hit`.
    pub hit: Hit<R>,
    pub is_hit: R::Mask,
    /// Where neither a hit nor a miss is proven. That includes every patch that is not finite.
    pub is_open: R::Mask,
}

impl<R: Lanes> Sight<R> {
    /// The same line in every lane.
    #[inline(always)]
    pub fn splat(Sight { origin, slope: [x, y] }: Sight) -> Self {
        Self { origin: Vector::splat(origin), slope: [R::splat(x), R::splat(y)] }
    }

    /// The line of one lane.
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Sight {
        Sight {
            origin: self.origin.lane(lane),
            slope: [self.slope[0].lane(lane), self.slope[1].lane(lane)],
        }
    }

    /// `minus_product(a, b, c)` is `a - b * c`.
    #[inline(always)]
    fn see(
        &self,
        origin: Vector<3, R>,
        [u, v]: [Vector<3, R>; 2],
        minus_product: impl Fn(R, R, R) -> R,
    ) -> Seen<R> {
        let [slope_x, slope_y] = self.slope;
        let [p, u, v] = {
            let p = origin - self.origin;
            [
                Vector([
                    minus_product(p[0], slope_x, p[2]),
                    minus_product(p[1], slope_y, p[2]),
                    p[2],
                ]),
                Vector([
                    minus_product(u[0], slope_x, u[2]),
                    minus_product(u[1], slope_y, u[2]),
                    u[2],
                ]),
                Vector([
                    minus_product(v[0], slope_x, v[2]),
                    minus_product(v[1], slope_y, v[2]),
                    v[2],
                ]),
            ]
        };
        let whole = minus_product(u[0] * v[1], u[1], v[0]);
        let s = minus_product(v[0] * p[1], v[1], p[0]).flipsign(whole);
        let t = minus_product(p[0] * u[1], p[1], u[0]).flipsign(whole);
        Seen { p, u, v, whole: whole.abs(), s, t }
    }

    /// Where the ray's line is not proven to miss. `margin` gives [`cull_margin`], and is shown
    /// the sides after the shear.
    #[inline(always)]
    pub fn may_hit<P: Flat>(
        &self,
        origin: Vector<3, R>,
        sides: [Vector<3, R>; 2],
        margin: impl Fn([Vector<3, R>; 2]) -> R,
    ) -> R::Mask {
        let seen = self.see(origin, sides, inline!(|a, b, c| (-b).loose_mul_add(c, a)));
        !inset::<P, R>(seen.whole, seen.s, seen.t).less(margin([seen.u, seen.v]))
    }
}

impl<R: Lanes> Shear<R> {
    #[inline(always)]
    pub fn new(ray: &Ray<3, R>) -> Self {
        let [x, y, z] = ray.direction.abs().0;
        let along_x = x.greater(y.larger(z));
        let along = [along_x, !along_x & y.greater(z)];
        let direction = turn(along, ray.direction);
        Self {
            sight: Sight {
                origin: turn(along, ray.origin),
                slope: [direction[0] / direction[2], direction[1] / direction[2]],
            },
            d_per_z: R::ONE / direction[2],
            min: ray.min,
            max: ray.max,
            along,
        }
    }

    /// A patch's points with their axes in the order that the other methods expect.
    #[inline(always)]
    pub fn turn(&self, [first, second, third]: [Vector<3, R>; 3]) -> [Vector<3, R>; 3] {
        [turn(self.along, first), turn(self.along, second), turn(self.along, third)]
    }

    /// Each lane's [`depth_axis`](Self::depth_axis), in the low bits of a float.
    #[inline(always)]
    pub fn depth_axes(&self) -> R {
        let axis = helper!(|axis: u32| R::splat(f32::from_bits(1.0f32.to_bits() | axis)));
        R::select(self.along[0], axis(0), R::select(self.along[1], axis(1), axis(2)))
    }

    /// The world's axis that becomes z in one lane.
    #[inline(always)]
    pub fn depth_axis(&self, lane: usize) -> usize {
        2 - 2 * usize::from(self.along[0].has(lane)) - usize::from(self.along[1].has(lane))
    }

    /// Solves for a patch whose points are already turned.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn solve<P: Flat>(&self, points: [Vector<3, R>; 3]) -> Solution<R> {
        let seen = self.sight.see(points[0], P::sides(points), inline!(|a, b, c| a - b * c));
        let Seen { p, u, v, whole, .. } = seen;
        let (size, depth) = (size([u, v]), p[2].abs());
        // The product overflows no later than a determinant does, and the last term covers underflow.
        let leverage = p[0].abs() + p[1].abs() + size + depth * R::splat(DEPTH_WEIGHT);
        let error = size * leverage * R::splat(DETERMINANT_ERROR) + R::splat(f32::MIN_POSITIVE);
        let inset = inset::<P, R>(whole, seen.s, seen.t);
        let (inside, outside) = (inset.greater(error), inset.less(-error));
        if R::WIDTH == 1 && outside.any() {
            return Solution { hit: Hit::default(), is_hit: !outside, is_open: !outside };
        }

        let inverse = R::ONE / whole;
        let (s, t) = (seen.s * inverse, seen.t * inverse);
        let point = p + u * s + v * t;
        let (scale, mut is_precise) = (depth.larger(size), inside);
        let scale = if P::BORDER == Border::None {
            let scale = p.max_norm().larger(point[2].abs());
            let summed = size * s.abs().larger(t.abs());
            is_precise = is_precise & summed.at_most(scale * R::splat(CANCELLATION));
            scale.larger(summed)
        } else {
            scale
        };
        let normal = u.cross(v);
        let slope = (normal[0].abs() + normal[1].abs()) * inverse;
        let residual = point[0].abs().larger(point[1].abs());
        is_precise = is_precise
            & residual.at_most(scale * R::splat(RESIDUAL))
            & slope.at_most(R::splat(STEEPEST));

        let d = point[2] * self.d_per_z;
        let z_error = scale * R::splat(DRIFT) * (slope + R::splat(2.0));
        let d_error = z_error * self.d_per_z.abs() + R::splat(f32::MIN_POSITIVE);
        let clearance = (d - self.min).lesser(self.max - d);
        let is_decided = is_precise & d.finite() & clearance.abs().greater(d_error);
        let is_hit = is_decided & clearance.greater(R::ZERO);
        Solution { hit: Hit { d, s, t }, is_hit, is_open: !(outside | is_decided) }
    }
}

impl Solution {
    /// The final answer, in the form that batches give.
    #[inline(always)]
    pub fn settle<P: Flat>(self, ray: &Ray, points: impl FnOnce() -> [Vector; 3]) -> Hit {
        if self.is_open {
            exact::solve(ray, &points(), P::BORDER)
        } else if self.is_hit {
            self.hit
        } else {
            Hit::MISS
        }
    }
}

/// The least of the determinants that are all positive for a line through a patch's inside, given
/// those of the system, of `s` and of `t` with the sign that makes the first positive.
#[inline(always)]
pub(super) fn inset<P: Flat, R: Lanes>(whole: R, s: R, t: R) -> R {
    match P::BORDER {
        Border::None => whole,
        Border::Parallelogram => s.lesser(t).lesser(whole - s.larger(t)),
        Border::Triangle => s.lesser(t).lesser(whole - s - t),
    }
}

/// The sum of the magnitudes of all components of both sides.
#[inline(always)]
pub(crate) fn size<R: Lanes>([u, v]: [Vector<3, R>; 2]) -> R {
    (u.abs() + v.abs()).sum()
}

/// The least that [`inset`] can be for a line that does meet the patch, given bounds on the
/// patch's [`size`] after the shear and on its origin's depth. The line is then within `size` of
/// that origin.
#[inline(always)]
pub(crate) fn cull_margin<R: Lanes>(size: R, depth: R) -> R {
    let leverage = size + depth * R::splat(DEPTH_WEIGHT / 2.0);
    (size * leverage)
        .loose_mul_add(R::splat(-2.0 * DETERMINANT_ERROR), R::splat(-f32::MIN_POSITIVE))
}

/// The world's axes in the order that [`Shear::turn`] gives them, for a [`Shear::depth_axis`] in the low two bits.
#[inline(always)]
pub(crate) fn turned_axes(depth_axis: usize) -> [usize; 3] {
    let pairs_of_bits = 0b10_01_00_10_01 >> (2 * (depth_axis % 4));
    [pairs_of_bits & 3, pairs_of_bits >> 2 & 3, pairs_of_bits >> 4 & 3]
}

/// Turns the axes in a cycle, so that the marked one comes last.
#[inline(always)]
fn turn<R: Lanes>([along_x, along_y]: [R::Mask; 2], vector: Vector<3, R>) -> Vector<3, R> {
    let [x, y, z] = vector.0;
    Vector::select(along_x, Vector([y, z, x]), Vector::select(along_y, Vector([z, x, y]), vector))
}
