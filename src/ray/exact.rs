//! Cramer's rule with exact signs, for the few rays that `f32` leaves open.
//!
//! These are the paper's determinants, in three dimensions. Each is tried in `f64`, and summed in
//! integers if that is not provably precise enough.

use super::patch::Border;
use super::{Hit, Ray};
use crate::math::Vector;

/// A bound on the error of a determinant in `f64`, over the sum of its terms' magnitudes.
const ERROR: f64 = 8.0 * f64::EPSILON;
/// The relative error allowed in a determinant: small enough that a quotient which `f32` holds
/// exactly comes out exactly.
const PRECISION: f64 = 1.0 / (1u32 << 27) as f64;

/// Solves for a valid ray and a patch's three vectors as given.
#[cold]
#[inline(never)]
pub(crate) fn solve(ray: &Ray, points: &[Vector; 3], border: Border) -> Hit {
    if !points.iter().all(|point| point.is_finite()) {
        return Hit::BAD_PATCH;
    }
    meet(ray, points, border).unwrap_or(Hit::MISS)
}

fn meet(ray: &Ray, &[first, second, third]: &[Vector; 3], border: Border) -> Option<Hit> {
    let base = if border == Border::Triangle { -first } else { Vector::ZERO };
    let (l, p) = (&sum(ray.direction, Vector::ZERO), &sum(first, -ray.origin));
    let (u, v) = (&sum(second, base), &sum(third, base));

    let whole = determinant([l, u, v], 0.0);
    if whole == 0.0 {
        return None;
    }
    let weight = |a, b| {
        let weight = determinant([l, a, b], whole.abs()) / whole;
        (weight >= 0.0 || border == Border::None).then_some(weight)
    };
    let (s, t) = (weight(v, p)?, weight(p, u)?);
    let far_sides;
    match border {
        Border::None => {}
        Border::Parallelogram => {
            far_sides = [second, third].map(|side| Column::new([first, -ray.origin, side]));
            weight(&far_sides[0], v)?;
            weight(u, &far_sides[1])?;
        }
        Border::Triangle => {
            far_sides = [sum(second, -ray.origin), sum(third, -second)];
            weight(&far_sides[0], &far_sides[1])?;
        }
    }
    let unrounded = determinant([p, u, v], 0.0) / whole;
    // Adding zero drops the sign of a zero.
    let [d, s, t] = [unrounded, s, t].map(|value| value as f32 + 0.0);
    let is_behind = unrounded < 0.0 && ray.min >= 0.0;
    let is_hit = Vector([d, s, t]).is_finite() && ray.min <= d && d <= ray.max && !is_behind;
    is_hit.then_some(Hit { d, s, t })
}

/// The unit normal of a triangle that has an area, however thin, small or large it is.
#[cold]
#[inline(never)]
pub(crate) fn normal([first, second, third]: [Vector; 3]) -> Vector {
    let (u, v) = (&sum(second, -first), &sum(third, -first));
    let [x, y, z] =
        [0, 1, 2].map(|axis| determinant([&sum(Vector::axis(axis), Vector::ZERO), u, v], 0.0));
    let length = x.abs() + y.abs() + z.abs();
    Vector([x, y, z].map(|component| (component / length) as f32)).normalized()
}

/// A determinant's true sign: 1, -1 or 0.
pub(super) fn sign(columns: [&Column; 3]) -> f64 {
    let value = determinant(columns, f64::INFINITY);
    if value == 0.0 { 0.0 } else { 1f64.copysign(value) }
}

#[inline(always)]
pub(super) fn sum(a: Vector, b: Vector) -> Column {
    Column::new([a, b, Vector::ZERO])
}

/// A column of a determinant: the exact sum of three vectors.
pub(super) struct Column {
    terms: [Vector; 3],
    rounded: [f64; 3],
    /// The greatest partial sum of each component, which bounds its rounding error.
    magnitude: [f64; 3],
}

impl Column {
    #[inline(always)]
    fn new(terms: [Vector; 3]) -> Self {
        let (mut rounded, mut magnitude) = ([0.0; 3], [0.0; 3]);
        for axis in 0..3 {
            let [a, b, c] = [terms[0][axis], terms[1][axis], terms[2][axis]].map(f64::from);
            rounded[axis] = a + b + c;
            magnitude[axis] = (a + b).abs() + c.abs();
        }
        Self { terms, rounded, magnitude }
    }
}

/// The rows from which a determinant's three positive terms take their factors.
#[inline(always)]
fn cycles() -> impl Iterator<Item = [usize; 3]> {
    (0..3).map(|row| [row % 3, (row + 1) % 3, (row + 2) % 3])
}

/// A determinant with its true sign, and within [`PRECISION`] of the greater of itself and `scale`.
fn determinant([a, b, c]: [&Column; 3], scale: f64) -> f64 {
    let (mut value, mut terms) = (0.0, 0.0);
    for [i, j, k] in cycles() {
        value += a.rounded[i] * (b.rounded[j] * c.rounded[k] - b.rounded[k] * c.rounded[j]);
        terms +=
            a.magnitude[i] * (b.magnitude[j] * c.magnitude[k] + b.magnitude[k] * c.magnitude[j]);
    }
    let error = terms * ERROR;
    if error <= value.abs() && error <= (value.abs() + scale) * PRECISION {
        return value;
    }
    fn terms_of(column: &Column) -> impl Iterator<Item = &Vector> {
        column.terms.iter().filter(|&&term| term != Vector::ZERO)
    }
    let mut sum = Sum([0; DIGITS]);
    for a in terms_of(a) {
        for b in terms_of(b) {
            for c in terms_of(c) {
                for [i, j, k] in cycles() {
                    sum.add_product([a[i], b[j], c[k]]);
                    sum.add_product([-a[i], b[k], c[j]]);
                }
            }
        }
    }
    sum.value()
}

/// Enough digits of 32 bits for any product of three `f32`: 3 · 253 bits of shift and 72 of mantissa.
const DIGITS: usize = 27;

/// A sum without rounding, in units of the cube of the least `f32`. Carries are put off until the end.
struct Sum([i64; DIGITS]);

impl Sum {
    fn add_product(&mut self, factors: [f32; 3]) {
        let (mut product, mut shift) = (1i128, 0);
        for factor in factors {
            let (exponent, fraction) =
                (factor.to_bits() >> 23 & 0xff, factor.to_bits() & 0x7f_ffff);
            let mantissa = (fraction | u32::from(exponent != 0) << 23) as i32;
            product *= i128::from(if factor.is_sign_negative() { -mantissa } else { mantissa });
            shift += exponent.saturating_sub(1) as usize;
        }
        product <<= shift % 32;
        if let Some([low @ .., top]) = self.0.get_mut(shift / 32..shift / 32 + 4) {
            for digit in low {
                *digit += i64::from(product as u32);
                product >>= 32;
            }
            *top += product as i64;
        }
    }

    fn value(&self) -> f64 {
        // Digits are balanced about zero, so the highest that is not zero outweighs all below it.
        let (mut value, mut carry) = (0.0, 0);
        let mut unit = f64::from_bits((1023 - 3 * 149) << 52);
        for digit in self.0 {
            let balanced = (digit + carry) as i32;
            carry = (digit + carry - i64::from(balanced)) >> 32;
            value += f64::from(balanced) * unit;
            unit *= (1u64 << 32) as f64;
        }
        value
    }
}
