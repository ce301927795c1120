//! The slab test: a ray, a swept box or a bundle of rays against sixteen boxes.

use super::Ray;
use super::cramer::ROUNDING;
use crate::QueryError;
use crate::lanes::{Lanes, MAX_WIDTH, Mask, load_part, store_part};
use crate::math::{Aabb, Vector};

/// Boxes are grown by this share of the farthest coordinate, measured from the ray's origin. That
/// covers how far a computed hit can lie from its triangle, so that no order of visits changes an answer.
const REACH_PADDING: f32 = 128.0 * ROUNDING;
/// And by this share of the origin's own coordinate, which covers the rounding of the offsets.
const ORIGIN_PADDING: f32 = 8.0 * ROUNDING;
/// And by this much, which covers the least tolerance of a ray against a convex shape, even one without size.
const LEAST_PADDING: f32 = 1e-35;
/// A [`LOOSE`] probe's components are raised to this share of the longest, which keeps zero out of the divisor.
/// Within the tree's reach, that bends the ray by less than the padding.
const LEAST_SHARE: f32 = ROUNDING / 256.0;

/// Times round the same way on every target, so that a caller's visitor sees one order everywhere. The ray is
/// not bent, so it can follow a box without end.
pub(crate) const STEADY: bool = true;
/// Times round whichever way is faster, for searches whose answer does not depend on the order.
pub(crate) const LOOSE: bool = false;

/// The time at which a plane across each axis is reached, as `coordinate * rate + offset` if [`LOOSE`], and
/// as `(coordinate + offset) * rate` if [`STEADY`], where the rate may be infinite.
#[derive(Clone, Copy, Default)]
pub(crate) struct Clock<R: Lanes = f32> {
    pub rate: Vector<3, R>,
    pub offset: Vector<3, R>,
}

impl<R: Lanes> Clock<R> {
    #[inline(always)]
    fn time<const IS_STEADY: bool>(&self, axis: usize, sides: Vector<3, R>) -> R {
        let (side, rate, offset) = (sides[axis], self.rate[axis], self.offset[axis]);
        if IS_STEADY { (side + offset) * rate } else { side.loose_mul_add(rate, offset) }
    }
}

/// Something that moves along a line. Its time is `d` scaled by a power of two, so that a
/// direction of any length gives rates that are neither tiny nor huge.
#[derive(Clone, Copy, Default)]
pub(crate) struct Probe<R: Lanes = f32> {
    /// Never later than the true entry to a slab.
    pub entry: Clock<R>,
    /// Never earlier than the true exit.
    pub exit: Clock<R>,
    pub start: R,
    pub end: R,
    pub time_per_d: R,
    /// The farthest that a coordinate of the tree lies from the origin.
    pub reach: R,
}

/// A time past all whose `d` rounds to this one. The boxes' padding covers that rounding except where `d` underflows.
#[inline(always)]
pub(crate) fn latest<R: Lanes>(d: R, time_per_d: R) -> R {
    // Far more than underflow loses, so that the product is seldom denormal, which some cores are slow on.
    (d + R::splat(1e-30)) * time_per_d
}

impl<R: Lanes> Probe<R> {
    /// A box of the given half extents whose centre follows a valid ray, through a tree with these bounds. It is [`LOOSE`].
    #[inline(always)]
    pub fn new(ray: &Ray<3, R>, half_extents: Vector<3, R>, bounds: &Aabb) -> Self {
        Self::new_as::<LOOSE>(ray, half_extents, bounds)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new_as<const IS_STEADY: bool>(
        ray: &Ray<3, R>,
        half_extents: Vector<3, R>,
        bounds: &Aabb,
    ) -> Self {
        let reach = Aabb::splat(bounds).reach(ray.origin);
        let length = ray.direction.max_norm();
        let scale = length.larger(R::splat(f32::MIN_POSITIVE)).inverse_binade();
        let least = (length * scale).larger(R::splat(ROUNDING)) * R::splat(LEAST_SHARE);
        let time_per_d = scale.inverse_binade() * R::splat(0.5);
        // A swept box meets things while its centre is farther off than the reach, and bends that much more.
        let bend = half_extents.max_norm() * R::splat(4.0 * LEAST_SHARE);
        let padding = reach * R::splat(REACH_PADDING) + (bend + R::splat(LEAST_PADDING));
        // Where a time could overflow, all times become NaN, and so every box is met.
        let farthest = ray.origin.max_norm() + reach + half_extents.max_norm();
        let padding =
            R::select(farthest.less(least * R::splat(f32::MAX / 8.0)), padding, R::splat(f32::NAN));
        let (mut entry, mut exit) = (Clock::default(), Clock::default());
        for axis in 0..3 {
            let (origin, step, half) = (ray.origin[axis], ray.direction[axis], half_extents[axis]);
            let lead = half + padding + (origin.abs() + half) * R::splat(ORIGIN_PADDING);
            let (lead, pace) = (lead.copysign(step), (step * scale).abs());
            let rate = R::ONE / if IS_STEADY { pace } else { pace.larger(least) }.copysign(step);
            // A step that has underflowed says nothing of when its slab is reached.
            let is_lost = step.abs().greater(R::ZERO) & pace.less(R::splat(f32::MIN_POSITIVE));
            let factor =
                if IS_STEADY { R::select(is_lost, R::splat(f32::NAN), R::ONE) } else { rate };
            (entry.rate[axis], entry.offset[axis]) = (rate, -(origin + lead) * factor);
            (exit.rate[axis], exit.offset[axis]) = (rate, (lead - origin) * factor);
        }
        // What stands still is in one place for all of its range, so that range is the one time zero.
        let moves = length.greater(R::ZERO);
        let start = R::select(moves, -latest(-ray.min, time_per_d), R::ZERO);
        let end = R::select(
            moves,
            latest(ray.max, time_per_d),
            R::select(ray.min.at_most(ray.max), R::ZERO, -R::ONE),
        );
        let time_per_d = R::select(moves, time_per_d, R::ZERO);
        Self { entry, exit, start, end, time_per_d, reach }
    }

    /// The times of entry and exit, cut to the probe's range, given the sides that it reaches first
    /// and last. A NaN cuts nothing.
    #[inline(always)]
    fn span<const IS_STEADY: bool>(&self, first: Vector<3, R>, last: Vector<3, R>) -> (R, R) {
        let (Self { entry, exit, .. }, mut start, mut end) = (self, self.start, self.end);
        for axis in 0..3 {
            start = entry.time::<IS_STEADY>(axis, first).larger(start);
            end = exit.time::<IS_STEADY>(axis, last).lesser(end);
        }
        (start, end)
    }

    /// Where the probe meets a box.
    #[inline(always)]
    pub fn meets(&self, bounds: &Aabb) -> R::Mask {
        let Aabb { min, max } = Aabb::<3, R>::splat(bounds);
        let side = helper!(|forwards: Vector<3, R>, backwards: Vector<3, R>| {
            Vector::from_fn(inline!(|axis| {
                R::select(self.entry.rate[axis].less(R::ZERO), backwards[axis], forwards[axis])
            }))
        });
        let (start, end) = self.span::<LOOSE>(side(min, max), side(max, min));
        start.at_most(end)
    }

    /// Applies a function to every field.
    #[inline(always)]
    pub fn map<T: Lanes>(&self, function: impl Fn(&R) -> T) -> Probe<T> {
        let vector = helper!(|vector: &Vector<3, R>| Vector::from_fn(inline!(|axis| function(
            &vector[axis]
        ))));
        Probe {
            entry: Clock { rate: vector(&self.entry.rate), offset: vector(&self.entry.offset) },
            exit: Clock { rate: vector(&self.exit.rate), offset: vector(&self.exit.offset) },
            start: function(&self.start),
            end: function(&self.end),
            time_per_d: function(&self.time_per_d),
            reach: function(&self.reach),
        }
    }
}

impl Probe {
    /// A [`STEADY`] probe from a caller's unchecked input.
    #[inline(always)]
    pub fn checked(ray: &Ray, half_extents: Vector, bounds: &Aabb) -> Result<Self, QueryError> {
        ray.check()?;
        let is_box = half_extents.0.iter().all(|half| (0.0..f32::INFINITY).contains(half));
        if is_box {
            Ok(Self::new_as::<STEADY>(ray, half_extents, bounds))
        } else {
            Err(QueryError::BadShape)
        }
    }

    /// Bit `i` is set if the probe moves backwards along axis `i`.
    #[inline(always)]
    pub fn octant(&self) -> usize {
        let backwards = |axis: usize| usize::from(self.entry.rate[axis].is_sign_negative()) << axis;
        backwards(0) | backwards(1) | backwards(2)
    }

    /// Ends the probe at `d`, unless it ends earlier.
    #[inline(always)]
    pub fn shorten(&mut self, d: f32) {
        self.end = latest(d, self.time_per_d).lesser(self.end);
    }

    /// Tests sixteen boxes, given as rows of low x, high x, and so on. Returns a bit for each box
    /// that is met, and the bits of each time of entry: raised to zero.
    #[inline(always)]
    pub fn meet<'a, R: Lanes>(
        &self,
        octant: usize,
        row: impl Fn(usize) -> &'a [f32; MAX_WIDTH],
    ) -> (u32, [u32; MAX_WIDTH]) {
        self.meet_as::<R, LOOSE>(octant, row)
    }

    /// [`meet`](Self::meet), either [`STEADY`] or [`LOOSE`].
    #[inline(always)]
    pub fn meet_as<'a, R: Lanes, const IS_STEADY: bool>(
        &self,
        octant: usize,
        row: impl Fn(usize) -> &'a [f32; MAX_WIDTH],
    ) -> (u32, [u32; MAX_WIDTH]) {
        self.meet_sides::<R, IS_STEADY>(inline!(|axis, last| row(
            2 * axis + ((octant >> axis ^ last) & 1)
        )))
    }

    /// The same for `side(axis, 0)`, the row that is reached first on an axis, and `side(axis, 1)`, the other.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn meet_sides<'a, R: Lanes, const IS_STEADY: bool>(
        &self,
        side: impl Fn(usize, usize) -> &'a [f32; MAX_WIDTH],
    ) -> (u32, [u32; MAX_WIDTH]) {
        let probe = self.map(inline!(|&value| R::splat(value)));
        let (mut met, mut times) = (0, [0.0; MAX_WIDTH]);
        for part in 0..MAX_WIDTH / R::WIDTH {
            let sides = helper!(|last: usize| Vector::from_fn(inline!(|axis| load_part(
                side(axis, last),
                part
            ))));
            let (start, end) = probe.span::<IS_STEADY>(sides(0), sides(1));
            met |= start.at_most(end).bitmask() << (part * R::WIDTH);
            store_part(&mut times, part, start.larger(R::ZERO));
        }
        (met, wide::bytemuck::cast(times))
    }
}
