//! What a query needs to know of a shape besides its support function.

use crate::lanes::{Lanes, Mask};
use crate::math::{Aabb, Rotation, Vector};

/// Where a shape lies in its own frame, how large it is, and how much it is rounded.
///
/// Queries take their tolerances from it, and refuse a shape with a negative or non-finite size.
#[derive(Clone, Copy, Debug)]
pub struct Outline<const D: usize = 3, R: Lanes = f32> {
    /// A point of the core, best well inside it.
    pub inner: Vector<D, R>,
    /// The centre of the core's bounding box.
    pub center: Vector<D, R>,
    /// The half extents of the core's bounding box.
    pub half_extents: Vector<D, R>,
    /// The radius of the ball that the core is swept by.
    pub radius: R,
    /// Each lane's [`Core`], as a number.
    pub(crate) core: R,
}

/// The built-in cores that have closed forms. Each fills its bounding box, which is centred on the origin.
/// From `Box` on, each is a special case of the one before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Core {
    Other,
    Cone,
    Cylinder,
    Box,
    /// A segment along Y.
    Rod,
    Ball,
}

impl Core {
    #[inline(always)]
    pub fn number<R: Lanes>(self) -> R {
        R::splat((self as u8).into())
    }
}

impl<const D: usize, R: Lanes> Outline<D, R> {
    /// A core that holds the origin and whose bounding box is centred there, with no rounding.
    #[inline(always)]
    pub fn centered(half_extents: Vector<D, R>) -> Self {
        let (inner, center) = (Vector::ZERO, Vector::ZERO);
        Self { inner, center, half_extents, radius: R::ZERO, core: Core::Other.number() }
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

    /// The outline of one shape a lane.
    #[inline]
    pub(crate) fn gather(outline: impl Fn(usize) -> Outline<D>) -> Self {
        let mut rows = [[[0.0; 4]; 3]; crate::lanes::MAX_WIDTH];
        for (lane, rows) in rows.iter_mut().enumerate().take(R::WIDTH) {
            let one = outline(lane);

            *rows = [
                one.half_extents.padded(one.radius),
                one.inner.padded(one.core),
                one.center.padded(0.0),
            ];
        }
        let (half_extents, radius) = Vector::from_rows(|lane| rows[lane][0]);
        let (inner, core) = Vector::<D, R>::from_rows(|lane| rows[lane][1]);
        let (center, _) = Vector::from_rows(|lane| rows[lane][2]);
        Self { inner, center, half_extents, radius, core }
    }

    /// Where the core is this one.
    #[inline(always)]
    pub(crate) fn is(&self, core: Core) -> R::Mask {
        self.core.equals(core.number())
    }

    /// Where the core is this one or a later one.
    #[inline(always)]
    pub(crate) fn is_from(&self, core: Core) -> R::Mask {
        self.core.at_least(core.number())
    }

    /// The rotation, or none for a ball. Where a type says that it is one, the compiler then drops the work.
    #[inline(always)]
    pub(crate) fn effect_of(&self, rotation: Rotation<D, R>) -> Rotation<D, R> {
        Rotation::select(self.is(Core::Ball), Rotation::IDENTITY, rotation)
    }

    /// The point of the core nearest to `point`, for any core but [`Core::Other`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn nearest(&self, point: Vector<D, R>) -> Vector<D, R> {
        let half = self.half_extents;
        let mut nearest = Vector::select(self.is(Core::Ball), Vector::ZERO, point.clamped(half));
        let is_round = self.is(Core::Cone) | self.is(Core::Cylinder);
        if is_round.any() {
            // In the half plane through the axis and the point, a cylinder is a rectangle and a cone a triangle.
            let outward =
                Vector([point[0], if D == 3 { point[D - 1] } else { R::ZERO }]).safe_length();
            let (mut across, mut along) = (outward.lesser(half[0]), nearest[1]);
            if self.is(Core::Cone).any() {
                let (slant, from_apex) = (
                    Vector([half[0], -(half[1] + half[1])]),
                    Vector([outward, point[1] - half[1]]),
                );
                let is_beside =
                    self.is(Core::Cone) & from_apex.dot(slant.perpendicular()).greater(R::ZERO);
                let is_above = self.is(Core::Cone)
                    & point[1].at_least(-half[1])
                    & (is_beside | outward.greater(half[0]));
                let share = from_apex.share_of(slant).larger(R::ZERO).lesser(R::ONE);
                across = R::select(is_above, slant[0] * share, across);
                along = R::select(is_above, half[1] + slant[1] * share, along);
            }
            let mut on_round = point * (across / outward);
            on_round[1] = along;
            nearest = Vector::select(is_round, on_round, nearest);
        }
        nearest
    }

    /// Half the longest side of the whole shape's bounding box.
    #[inline(always)]
    pub(crate) fn size(&self) -> R {
        self.half_extents.reduce(R::larger) + self.radius
    }

    /// How far the whole shape reaches from its origin along any axis.
    #[inline(always)]
    pub(crate) fn reach(&self) -> R {
        (self.center.map(R::abs) + self.half_extents).reduce(R::larger) + self.radius
    }

    /// A radius about the origin that holds the core however it turns.
    pub(crate) fn swing(&self) -> R {
        (self.center.map(R::abs) + self.half_extents).length()
    }

    /// Zero where the sizes are finite and none is negative.
    #[inline(always)]
    pub(crate) fn flaw(&self) -> R {
        self.half_extents.map(|half| half.abs() - half).reduce(R::add)
            + (self.radius.abs() - self.radius)
    }

    /// Where no size is negative, NaN, or so large that its square overflows.
    #[inline(always)]
    pub(crate) fn is_valid(&self) -> R::Mask {
        self.flaw().equals(R::ZERO) & self.reach().less(R::splat(MAX_REACH))
    }
}

/// The square of this still fits an `f32`, with room for a few sums.
pub(crate) const MAX_REACH: f32 = 1e18;
