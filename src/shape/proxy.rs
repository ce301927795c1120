//! Shapes as plain data, so that a query is compiled once and not for each pair of types.

use super::kind::{Kind, Kinds};
use super::simplex::farthest_of;
use super::support::ask_each;
use super::{Outline, Posed, Support};
use crate::lanes::{Lanes, Mask};
use crate::math::{Rotation, Vector};

/// The support function of the cores that have no formula.
pub(crate) trait Farthest<const D: usize, R: Lanes> {
    /// The direction comes as separate numbers, which are passed in registers. In the plane `z` is not used.
    /// Each wanted lane has its bit.
    fn along(&self, x: R, y: R, z: R, wanted: u32) -> Vector<D, R>;
}

impl<const D: usize, R: Lanes> dyn Farthest<D, R> + '_ {
    #[inline(always)]
    pub fn farthest(&self, direction: Vector<D, R>, wanted: R::Mask) -> Vector<D, R> {
        self.along(direction[0], direction[1], direction[D - 1], wanted.bitmask())
    }
}

/// Through a reference, since the shape itself may be a trait object.
impl<const D: usize, S: Support<D> + ?Sized> Farthest<D, f32> for &Posed<S, D> {
    fn along(&self, x: f32, y: f32, z: f32, _: u32) -> Vector<D> {
        self.shape.support(Vector([x, y, z]).resized())
    }
}

/// One shape in every lane.
pub(crate) struct Repeated<'a>(pub &'a dyn Support);

impl<R: Lanes> Farthest<3, R> for Repeated<'_> {
    fn along(&self, x: R, y: R, z: R, wanted: u32) -> Vector<3, R> {
        /// Up to so many points, all lanes taking each at once beats a search for each lane.
        const FEW_POINTS: usize = 64;
        let (direction, mut found) = (Vector([x, y, z]), Vector::ZERO);
        if R::WIDTH == 1 {
            return Vector::splat(self.0.support(direction.lane(0)));
        }
        match self.0.hull_points().filter(|points| points.len() <= FEW_POINTS) {
            Some([first, rest @ ..]) => R::enter(inline!(|| {
                let point = helper!(|point: &[f32; 3]| Vector::splat(Vector(*point)));
                found = farthest_of(point(first), rest.iter().map(point), direction);
            })),
            _ => ask_each(|_| &self.0, &direction, wanted, &mut found),
        }
        found
    }
}

/// Stands in where every core has a formula.
impl<const D: usize, R: Lanes> Farthest<D, R> for () {
    fn along(&self, _: R, _: R, _: R, _: u32) -> Vector<D, R> {
        Vector::ZERO
    }
}

/// All that a solver knows of one shape a lane, in the shape's own frame.
#[derive(Clone, Copy)]
pub(crate) struct Proxy<'a, const D: usize, R: Lanes = f32> {
    pub outline: Outline<D, R>,
    pub kinds: Kinds<R>,
    pub other: &'a dyn Farthest<D, R>,
}

impl<const D: usize, R: Lanes> Proxy<'_, D, R> {
    #[inline(always)]
    pub fn ball(radius: R) -> Self {
        let outline = Outline { radius, ..Outline::centered(Vector::ZERO) };
        Self { outline, kinds: Kinds::splat(Kind::BALL), other: &() }
    }

    /// Where the core is in a set.
    #[inline(always)]
    pub fn is(&self, set: Kind) -> R::Mask {
        self.kinds.is(set)
    }

    /// The farthest point of each wanted lane's core.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn support(&self, direction: Vector<D, R>, wanted: R::Mask) -> Vector<D, R> {
        self.support_in_line(direction, wanted)
    }

    #[inline(always)]
    pub fn support_in_line(&self, direction: Vector<D, R>, wanted: R::Mask) -> Vector<D, R> {
        self.kinds.support(
            self.outline.half_extents,
            direction,
            wanted,
            inline!(|wanted| self.other.farthest(direction, wanted)),
        )
    }

    /// The rotation, or none for a ball, which it would only cost rounding.
    #[inline(always)]
    pub fn effect_of(&self, rotation: Rotation<D, R>) -> Rotation<D, R> {
        if !self.kinds.has(Kind::BALL) {
            return rotation;
        }
        Rotation::select(self.is(Kind::BALL), Rotation::IDENTITY, rotation)
    }

    /// The point of the core nearest to `point`, for the [`Kind::ANALYTIC`] ones.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    pub fn nearest(&self, point: Vector<D, R>) -> Vector<D, R> {
        self.nearest_in_line(point)
    }

    #[inline(always)]
    pub fn nearest_in_line(&self, point: Vector<D, R>) -> Vector<D, R> {
        let half = self.outline.half_extents;
        let nearest = Vector::select(self.is(Kind::BALL), Vector::ZERO, point.clamped(half));
        if !self.kinds.has(Kind::DISCS) {
            return nearest;
        }
        // In the half plane through the axis and the point, a cylinder is a rectangle and a cone a triangle.
        let outward = Vector([point[0], if D == 3 { point[D - 1] } else { R::ZERO }]).safe_length();
        let (mut across, mut along) = (outward.lesser(half[0]), nearest[1]);
        if self.kinds.has(Kind::CONE) {
            let slant = Vector([half[0], -(half[1] + half[1])]);
            let from_apex = Vector([outward, point[1] - half[1]]);
            let is_beside = from_apex.dot(slant.perpendicular()).greater(R::ZERO);
            let is_above = self.is(Kind::CONE)
                & point[1].at_least(-half[1])
                & (is_beside | outward.greater(half[0]));
            let share = from_apex.share_of(slant).larger(R::ZERO).lesser(R::ONE);
            across = R::select(is_above, slant[0] * share, across);
            along = R::select(is_above, half[1] + slant[1] * share, along);
        }
        let mut on_round = point * (across / outward);
        on_round[1] = along;
        Vector::select(self.is(Kind::DISCS), on_round, nearest)
    }
}
