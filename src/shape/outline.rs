//! What a query needs to know of a shape besides its support function.

use crate::lanes::Lanes;
use crate::math::{Aabb, Vector};

/// Where a shape lies in its own frame, how large it is, and how much it is rounded.
///
/// Queries take their tolerances from it, and refuse a shape with a negative or non-finite size.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[repr(C)]
pub struct Outline<const D: usize = 3, R: Lanes = f32> {
    /// The half extents of the core's bounding box.
    pub half_extents: Vector<D, R>,
    /// The radius of the ball that the core is swept by.
    pub radius: R,
    /// A point of the core, best well inside it.
    pub inner: Vector<D, R>,
    /// The centre of the core's bounding box.
    pub center: Vector<D, R>,
}

impl<const D: usize, R: Lanes> Outline<D, R> {
    /// A core that holds the origin and whose bounding box is centred there, with no rounding.
    #[inline(always)]
    pub fn centered(half_extents: Vector<D, R>) -> Self {
        let (inner, center) = (Vector::ZERO, Vector::ZERO);
        Self { inner, center, half_extents, radius: R::ZERO }
    }

    /// A core that holds `inner` and fills `bounds` from side to side, with no rounding.
    #[inline(always)]
    pub fn new(inner: Vector<D, R>, bounds: Aabb<D, R>) -> Self {
        // Bounds found by comparison drop a NaN, where a mean keeps it.
        let half_extents = bounds.half_extents() + inner * R::ZERO;
        Self { inner, center: bounds.center(), ..Self::centered(half_extents) }
    }

    /// Finds the outline of a core from its support points along the axes.
    #[inline]
    pub fn measure(support: impl Fn(Vector<D, R>) -> Vector<D, R>) -> Self {
        let (mut sum, mut bounds) = (Vector::ZERO, Aabb { min: Vector::ZERO, max: Vector::ZERO });
        for axis in 0..D {
            let (low, high) = (support(-Vector::axis(axis)), support(Vector::axis(axis)));
            (bounds.min[axis], bounds.max[axis]) = (low[axis], high[axis]);
            sum += low + high;
        }
        Self::new(sum / R::splat(2.0 * D as f32), bounds)
    }

    /// The same in every lane.
    #[inline(always)]
    pub(crate) fn splat(&Outline { half_extents, radius, inner, center }: &Outline<D>) -> Self {
        Self {
            half_extents: Vector::splat(half_extents),
            radius: R::splat(radius),
            inner: Vector::splat(inner),
            center: Vector::splat(center),
        }
    }

    /// The outline of one shape a lane.
    #[inline(always)]
    pub(crate) fn gather(outline: impl Fn(usize) -> Outline<D>) -> Self {
        let mut rows = [[[0.0; 4]; 3]; crate::lanes::MAX_WIDTH];
        for (lane, rows) in rows.iter_mut().enumerate().take(R::WIDTH) {
            let one = outline(lane);
            *rows = [
                one.half_extents.padded(one.radius),
                one.inner.padded(0.0),
                one.center.padded(0.0),
            ];
        }
        let (half_extents, radius) = Vector::from_rows(inline!(|lane| rows[lane][0]));
        let (inner, _) = Vector::from_rows(inline!(|lane| rows[lane][1]));
        let (center, _) = Vector::from_rows(inline!(|lane| rows[lane][2]));
        Self { inner, center, half_extents, radius }
    }

    /// Half the longest side of the whole shape's bounding box.
    #[inline(always)]
    pub(crate) fn size(&self) -> R {
        self.half_extents.most() + self.radius
    }

    /// How far the whole shape reaches from its origin along any axis.
    #[inline(always)]
    pub(crate) fn reach(&self) -> R {
        (self.center.abs() + self.half_extents).most() + self.radius
    }

    /// A radius about the origin that holds the core however it turns.
    pub(crate) fn swing(&self) -> R {
        (self.center.abs() + self.half_extents).length()
    }

    /// Zero where the sizes are finite and none is negative.
    #[inline(always)]
    pub(crate) fn flaw(&self) -> R {
        (self.half_extents.abs() - self.half_extents).sum() + (self.radius.abs() - self.radius)
    }

    /// Where no size is negative, NaN, or so large that its square overflows.
    #[inline(always)]
    pub(crate) fn is_valid(&self) -> R::Mask {
        self.flaw().equals(R::ZERO) & self.reach().less(R::splat(MAX_REACH))
    }
}

/// The square of this still fits an `f32`, with room for a few sums.
pub(crate) const MAX_REACH: f32 = 1e18;
