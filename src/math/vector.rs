//! Points and directions.

use core::ops::{Add, AddAssign, Div, Index, IndexMut, Mul, Neg, Sub, SubAssign};

use crate::lanes::{Lanes, Register};

/// The vector whose components are an expression of the axis. Unlike a closure or a loop, it is straight code at
/// every optimisation level.
macro_rules! per_axis {
    (|$axis:ident| $component:expr) => {{
        // An array's repeat expression is a loop, which would keep the vector in memory where size comes first.
        let mut vector = Vector::ZERO;
        vector.0[0] = {
            let $axis = 0;
            $component
        };
        vector.0[1] = {
            let $axis = 1;
            $component
        };
        if D > 2 {
            vector.0[D - 1] = {
                let $axis = D - 1;
                $component
            };
        }
        vector
    }};
}

/// A point or a direction in `D` dimensions, one for each lane of `R`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "bytemuck", derive(bytemuck::Pod, bytemuck::Zeroable))]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(transparent)]
pub struct Vector<const D: usize = 3, R = f32>(pub [R; D]);

impl<const D: usize, R: Lanes> Vector<D, R> {
    /// The origin.
    pub const ZERO: Self = Self([R::ZERO; D]);

    /// A component for each axis, from its index.
    #[inline(always)]
    pub fn from_fn(mut component: impl FnMut(usize) -> R) -> Self {
        per_axis!(|axis| component(axis))
    }

    /// The same value on every axis.
    #[inline(always)]
    pub(crate) fn uniform(value: R) -> Self {
        per_axis!(|_axis| value)
    }

    /// The unit vector along an axis.
    #[inline(always)]
    pub fn axis(axis: usize) -> Self {
        Self::from_fn(inline!(|index| if index == axis { R::ONE } else { R::ZERO }))
    }

    /// The same vector in every lane.
    #[inline(always)]
    pub fn splat(vector: Vector<D>) -> Self {
        Self::from_fn(inline!(|axis| R::splat(vector[axis])))
    }

    /// A vector for each lane, from its index.
    #[inline(always)]
    pub fn gather(vector: impl Fn(usize) -> Vector<D>) -> Self {
        Self::from_rows(inline!(|lane| vector(lane).padded(0.0))).0
    }

    /// The vector and the extra value of a [`padded`](Self::padded) row for each lane.
    #[inline(always)]
    pub(crate) fn from_rows(row: impl Fn(usize) -> [f32; 4]) -> (Self, R) {
        let columns = R::from_rows(row);
        (Self::from_fn(inline!(|axis| columns[axis])), columns[3])
    }

    /// The vector of one lane.
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Vector<D> {
        Vector::from_fn(inline!(|axis| self[axis].lane(lane)))
    }

    /// Replaces the vector of one lane.
    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, vector: Vector<D>) {
        self[0].set_lane(lane, vector[0]);
        self[1].set_lane(lane, vector[1]);
        self[D - 1].set_lane(lane, vector[D - 1]);
    }

    /// `yes` where the mask is set and `no` elsewhere.
    #[inline(always)]
    pub fn select(mask: R::Mask, yes: Self, no: Self) -> Self {
        per_axis!(|axis| R::select(mask, yes[axis], no[axis]))
    }

    /// Applies a function to each component.
    #[inline(always)]
    pub fn map(self, function: impl Fn(R) -> R) -> Self {
        per_axis!(|axis| function(self[axis]))
    }

    /// Combines two vectors component by component.
    #[inline(always)]
    pub fn zip(self, other: Self, function: impl Fn(R, R) -> R) -> Self {
        per_axis!(|axis| function(self[axis], other[axis]))
    }

    /// The magnitude of each component.
    #[inline(always)]
    pub(crate) fn abs(self) -> Self {
        per_axis!(|axis| self[axis].abs())
    }

    /// [`Lanes::lesser`] on each axis.
    #[inline(always)]
    pub(crate) fn lesser(self, other: Self) -> Self {
        per_axis!(|axis| self[axis].lesser(other[axis]))
    }

    /// [`Lanes::larger`] on each axis.
    #[inline(always)]
    pub(crate) fn larger(self, other: Self) -> Self {
        per_axis!(|axis| self[axis].larger(other[axis]))
    }

    /// The sum of the components, from the first to the last.
    #[inline(always)]
    pub(crate) fn sum(self) -> R {
        const { assert!(D == 2 || D == 3, "crampon works in two or three dimensions") };
        if D == 2 { self[0] + self[1] } else { self[0] + self[1] + self[D - 1] }
    }

    /// The least component.
    #[inline(always)]
    pub(crate) fn least(self) -> R {
        let of_two = self[0].lesser(self[1]);
        if D == 2 { of_two } else { of_two.lesser(self[D - 1]) }
    }

    /// The greatest component.
    #[inline(always)]
    pub(crate) fn most(self) -> R {
        let of_two = self[0].larger(self[1]);
        if D == 2 { of_two } else { of_two.larger(self[D - 1]) }
    }

    /// The dot product.
    #[inline(always)]
    pub fn dot(self, other: Self) -> R {
        self.times(other).sum()
    }

    /// The product component by component.
    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        per_axis!(|axis| (self[axis] * other[axis]).kept_apart())
    }

    /// The part at right angles to `line`; all of it if `line` is zero.
    #[inline(always)]
    pub fn rejected_from(self, line: Self) -> Self {
        self - line * self.share_of(line)
    }

    /// The multiple of `line` that is nearest; zero if `line` is zero.
    #[inline(always)]
    pub(crate) fn share_of(self, line: Self) -> R {
        self.dot(line) / (line.dot(line) + R::splat(f32::MIN_POSITIVE))
    }

    /// A length that can be divided by: never zero, and never short because the square underflowed.
    #[inline(always)]
    pub(crate) fn safe_length(self) -> R {
        (self.dot(self) + R::splat(f32::MIN_POSITIVE)).sqrt()
    }

    /// The length.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn length(self) -> R {
        self.dot(self).sqrt()
    }

    /// The unit vector in the same direction, at any scale; zero stays zero.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    pub fn normalized(self) -> Self {
        let rescaled = self * self.max_norm().larger(R::splat(f32::MIN_POSITIVE)).inverse_binade();
        rescaled / R::splat(f32::MIN_POSITIVE).larger(rescaled.length())
    }

    /// The nearest point of the box about the origin with these half extents.
    #[inline(always)]
    pub(crate) fn clamped(self, half: Self) -> Self {
        self.larger(-half).lesser(half)
    }

    /// The sum of the components' magnitudes: from one to √D times the length, and much cheaper.
    #[inline(always)]
    pub(crate) fn taxicab_length(self) -> R {
        self.abs().sum()
    }

    /// The greatest magnitude of a component.
    #[inline(always)]
    pub fn max_norm(self) -> R {
        self.abs().most()
    }

    /// Where every component is finite.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn is_finite(self) -> R::Mask {
        // One comparison for all, unless floats are scarce or emulated.
        if Register::WIDTH > 1 {
            return (self * R::ZERO).sum().equals(R::ZERO);
        }
        self[0].finite() & self[1].finite() & self[D - 1].finite()
    }

    /// The same vector in another dimension: the third component is dropped, or added as zero.
    #[inline(always)]
    pub fn resized<const E: usize>(self) -> Vector<E, R> {
        Vector::from_fn(inline!(|axis| if axis < D { self[axis] } else { R::ZERO }))
    }

    /// The components as a row of four, whose last is `extra`.
    #[inline(always)]
    pub(crate) fn padded(self, extra: R) -> [R; 4] {
        [self[0], self[1], self[D - 1], extra]
    }
}

impl<const D: usize> Vector<D> {
    /// The axis of the component with the greatest magnitude; the first of equals.
    #[inline(always)]
    pub(crate) fn longest_axis(self) -> usize {
        let of_two = usize::from(self[1].abs() > self[0].abs());
        if self[D - 1].abs() > self[of_two].abs() { D - 1 } else { of_two }
    }
}

impl<R: Lanes> Vector<3, R> {
    /// The cross product.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        let ([x, y, z], [u, v, w]) = (self.0, other.0);
        Self([y, z, x]).times(Self([w, u, v])) - Self([z, x, y]).times(Self([v, w, u]))
    }
}

impl<R: Lanes> Vector<2, R> {
    /// The vector turned a quarter anticlockwise.
    #[inline(always)]
    pub fn perpendicular(self) -> Self {
        Self([-self[1], self[0]])
    }
}

impl<const D: usize, R: Lanes> Default for Vector<D, R> {
    fn default() -> Self {
        Self::ZERO
    }
}

impl<const D: usize> From<[f32; D]> for Vector<D> {
    fn from(components: [f32; D]) -> Self {
        Self(components)
    }
}

impl<const D: usize> From<Vector<D>> for [f32; D] {
    fn from(vector: Vector<D>) -> Self {
        vector.0
    }
}

impl<const D: usize, R> Index<usize> for Vector<D, R> {
    type Output = R;
    #[inline(always)]
    fn index(&self, axis: usize) -> &R {
        &self.0[axis]
    }
}

impl<const D: usize, R> IndexMut<usize> for Vector<D, R> {
    #[inline(always)]
    fn index_mut(&mut self, axis: usize) -> &mut R {
        &mut self.0[axis]
    }
}

impl<const D: usize, R: Lanes> Add for Vector<D, R> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        per_axis!(|axis| self[axis] + other[axis])
    }
}

impl<const D: usize, R: Lanes> Sub for Vector<D, R> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        per_axis!(|axis| self[axis] - other[axis])
    }
}

impl<const D: usize, R: Lanes> AddAssign for Vector<D, R> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<const D: usize, R: Lanes> SubAssign for Vector<D, R> {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl<const D: usize, R: Lanes> Neg for Vector<D, R> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        per_axis!(|axis| -self[axis])
    }
}

impl<const D: usize, R: Lanes> Mul<R> for Vector<D, R> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: R) -> Self {
        per_axis!(|axis| (self[axis] * factor).kept_apart())
    }
}

impl<const D: usize, R: Lanes> Div<R> for Vector<D, R> {
    type Output = Self;
    #[inline(always)]
    fn div(self, divisor: R) -> Self {
        per_axis!(|axis| self[axis] / divisor)
    }
}
