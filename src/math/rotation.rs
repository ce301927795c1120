//! Rotations as quaternions, and as matrices for repeated use.

use core::f32::consts::FRAC_2_PI;
use core::ops::Mul;

use super::Vector;
use crate::lanes::Lanes;

/// A rotation, as the quaternion `[x, y, z, w]`. In two dimensions it turns about Z: `x` and `y` play no part.
///
/// The quaternion need not have unit length, so one that has drifted never scales a shape.
/// Any length from 1e-6 to 1e6 will do.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "bytemuck", derive(bytemuck::Pod, bytemuck::Zeroable))]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
#[repr(transparent)]
pub struct Rotation<const D: usize = 3, R = f32>([R; 4]);

impl<const D: usize, R: Lanes> Rotation<D, R> {
    /// No rotation.
    pub const IDENTITY: Self = Self([R::ZERO, R::ZERO, R::ZERO, R::ONE]);

    /// The quaternion, as `[x, y, z, w]`.
    #[inline(always)]
    pub const fn to_quaternion(self) -> [R; 4] {
        self.0
    }

    /// From a quaternion that the caller knows to suit the dimension.
    #[inline(always)]
    pub(crate) const fn from_parts(quaternion: [R; 4]) -> Self {
        Self(quaternion)
    }

    /// `yes` where the mask is set and `no` elsewhere.
    #[inline(always)]
    pub(crate) fn select(mask: R::Mask, yes: Self, no: Self) -> Self {
        let part = helper!(|index: usize| R::select(mask, yes.0[index], no.0[index]));
        Self([part(0), part(1), part(2), part(3)])
    }

    /// The opposite rotation.
    #[inline(always)]
    pub fn inverse(self) -> Self {
        let [x, y, z, w] = self.0;
        Self([-x, -y, -z, w])
    }

    /// The same rotation with a unit quaternion. Call it now and then on a running product.
    #[inline(always)]
    pub fn normalized(self) -> Self {
        let (length, [x, y, z, w]) = (self.norm_squared().sqrt(), self.0);
        Self([x / length, y / length, z / length, w / length])
    }

    /// Rotates a vector.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn apply(self, vector: Vector<D, R>) -> Vector<D, R> {
        self.matrix().apply(vector)
    }

    /// Where the quaternion is finite and of a usable length.
    #[inline(always)]
    pub(crate) fn is_valid(self) -> R::Mask {
        // The product of two such rotations still has a squared length that `f32` holds.
        let norm = self.norm_squared();
        norm.greater(R::splat(1e-13)) & norm.less(R::splat(1e13))
    }
    #[inline(always)]
    fn norm_squared(self) -> R {
        let [x, y, z, w] = self.0;
        if D == 2 { z * z + w * w } else { (x * x + y * y) + (z * z + w * w) }
    }

    /// Firmware has one copy of this.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn matrix(self) -> Matrix<D, R> {
        self.matrix_in_line()
    }

    /// In line, except in firmware that is built for size.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    pub(crate) fn matrix_in_line(self) -> Matrix<D, R> {
        let [x, y, z, w] = self.0;
        let twice = R::splat(2.0) / self.norm_squared();
        let (i, j, k) = (x * twice, y * twice, z * twice);
        if D == 2 {
            let first = Vector([R::ONE - z * k, w * k]);
            return Matrix::from_fn(inline!(|axis| {
                if axis == 0 { first } else { first.perpendicular() }.resized()
            }));
        }
        let columns = [
            [R::ONE - (y * j + z * k), x * j + w * k, x * k - w * j],
            [x * j - w * k, R::ONE - (x * i + z * k), y * k + w * i],
            [x * k + w * j, y * k - w * i, R::ONE - (x * i + y * j)],
        ];
        Matrix::from_fn(inline!(|axis| Vector(columns[axis]).resized()))
    }
}

impl<const D: usize> Rotation<D> {
    /// From the quaternion `[x, y, z, w]`. In two dimensions `x` and `y` are dropped.
    pub const fn from_quaternion([x, y, z, w]: [f32; 4]) -> Self {
        Self(if D == 2 { [0.0, 0.0, z, w] } else { [x, y, z, w] })
    }
}

impl Rotation<3> {
    /// A right-handed turn of `angle` radians about `axis`, which may have any length.
    pub fn from_axis_angle(axis: impl Into<Vector>, angle: f32) -> Self {
        Self::from_half_angle(axis.into(), libm::sincosf(0.5 * angle))
    }

    /// A turn about `turn` by its length in radians: an angular velocity times a time.
    #[inline]
    pub fn from_scaled_axis(turn: impl Into<Vector>) -> Self {
        let mut half = turn.into() * 0.5;
        // Whole half turns are taken off here, since `libm`'s exact reduction would cost firmware 9 KiB.
        let (mut half_turns, mut axis) = (0, Vector::ZERO);
        if !half.dot(half).at_most(0.6) {
            let length = half.length();
            (half_turns, axis) = ((length * FRAC_2_PI + 0.5) as u32, half.normalized());
            // A right angle in two parts, of which the first has few enough bits to multiply exactly.
            let rest = length - half_turns as f32 * 1.570_312_5 - half_turns as f32 * 4.838_268e-4;
            half = axis * rest.larger(-0.8).lesser(0.8);
        }
        // Up to about a quarter turn, the series in the half angle's square are exact to rounding and need no root.
        let square = half.dot(half);
        let series = |[a, b, c, d, e]: [f32; 5]| {
            1.0 + square * ((a + b * square) + square * square * (c + square * (d + e * square)))
        };
        let mut along =
            half * series([-1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0, 0.0]);
        let mut cosine =
            series([-0.5, 1.0 / 24.0, -1.0 / 720.0, 1.0 / 40_320.0, -1.0 / 3_628_800.0]);
        for _ in 0..half_turns % 4 {
            (along, cosine) = (axis * cosine, -along.dot(axis));
        }
        Self(along.padded(cosine))
    }

    pub(crate) fn from_half_angle(axis: Vector, (sine, cosine): (f32, f32)) -> Self {
        Self((axis.normalized() * sine).padded(cosine))
    }
}

impl Rotation<2> {
    /// An anticlockwise turn of `angle` radians.
    pub fn from_angle(angle: f32) -> Self {
        let (sine, cosine) = libm::sincosf(0.5 * angle);
        Self([0.0, 0.0, sine, cosine])
    }
}

impl<const D: usize, R: Lanes> Default for Rotation<D, R> {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl From<[f32; 4]> for Rotation<3> {
    fn from(quaternion: [f32; 4]) -> Self {
        Self(quaternion)
    }
}

impl From<Rotation<3>> for [f32; 4] {
    fn from(rotation: Rotation<3>) -> Self {
        rotation.0
    }
}

/// `a * b` turns by `b`, then by `a`.
impl<const D: usize, R: Lanes> Mul for Rotation<D, R> {
    type Output = Self;
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn mul(self, other: Self) -> Self {
        let ([x, y, z, w], [i, j, k, r]) = (self.0, other.0);
        if D == 2 {
            return Self([R::ZERO, R::ZERO, w * k + z * r, w * r - z * k]);
        }
        // Paired so that a rotation times its inverse has a vector part of exactly zero.
        Self([
            (w * i + x * r) + (y * k - z * j),
            (w * j + y * r) + (z * i - x * k),
            (w * k + z * r) + (x * j - y * i),
            (w * r - x * i) - (y * j + z * k),
        ])
    }
}

/// A rotation as the images of the axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Matrix<const D: usize, R = f32>(pub [Vector<D, R>; D]);

impl<const D: usize, R: Lanes> Matrix<D, R> {
    #[inline(always)]
    pub fn from_fn(column: impl Fn(usize) -> Vector<D, R>) -> Self {
        let mut matrix = const { Self([Vector::ZERO; D]) };
        (matrix.0[0], matrix.0[1], matrix.0[D - 1]) = (column(0), column(1), column(D - 1));
        matrix
    }

    #[inline(always)]
    pub fn identity() -> Self {
        // A turn in the plane has a negative zero, and the bits must match. Firmware would compute the other at run time.
        if D == 2 {
            Rotation::IDENTITY.matrix_in_line()
        } else {
            Self::from_fn(inline!(|axis| Vector::axis(axis)))
        }
    }

    /// Firmware has one copy of this, and of the inverse.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn apply(&self, vector: Vector<D, R>) -> Vector<D, R> {
        self.apply_in_line(vector)
    }

    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn apply_inverse(&self, vector: Vector<D, R>) -> Vector<D, R> {
        self.apply_inverse_in_line(vector)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn apply_in_line(&self, vector: Vector<D, R>) -> Vector<D, R> {
        let first_two = self.0[0] * vector[0] + self.0[1] * vector[1];
        if D == 2 { first_two } else { first_two + self.0[D - 1] * vector[D - 1] }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn apply_inverse_in_line(&self, vector: Vector<D, R>) -> Vector<D, R> {
        Vector::from_fn(inline!(|axis| self.0[axis].dot(vector)))
    }
}
