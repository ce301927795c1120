//! A shape as plain data, and where it stands.

use super::{Kind, Kinds, Outline, Posed, Preparation, Proxy, Support};
use crate::QueryError;
use crate::lanes::{Lanes, Mask};
use crate::math::{Matrix, Pose, Vector};

/// All that a single query knows of a [`Posed`].
#[derive(Clone, Copy)]
pub(crate) struct Collider<'a, const D: usize> {
    pub shape: Proxy<'a, D>,
    pub pose: &'a Pose<D>,
    prepared: Option<&'a Preparation<D>>,
}

impl<'a, const D: usize> Collider<'a, D> {
    #[inline(always)]
    pub fn new<S: Support<D> + ?Sized>(posed: &'a &Posed<S, D>) -> Self {
        let (outline, kinds) = (posed.shape.outline(), Kinds::splat(posed.shape.kind()));
        let prepared = posed.shape.preparation();
        Self { shape: Proxy { outline, kinds, other: posed }, pose: &posed.pose, prepared }
    }

    #[inline(always)]
    pub fn lowered(shape: Proxy<'a, D>, pose: &'a Pose<D>) -> Self {
        Self { shape, pose, prepared: None }
    }

    #[inline(always)]
    pub fn point(pose: &'a Pose<D>) -> Self {
        Self { shape: Proxy::ball(0.0), pose, prepared: None }
    }

    #[inline(always)]
    pub fn kind(&self) -> Kind {
        self.shape.kinds.present
    }

    #[inline(always)]
    pub fn placed(&self) -> Placed<'_, 'a, D> {
        Placed { shape: &self.shape, pose: self.pose, prepared: self.prepared }
    }

    #[inline(always)]
    pub fn frame(&self) -> Frame<D> {
        Frame { axes: self.axes(), position: self.pose.position }
    }

    /// [`Placed::axes`], of which firmware has one copy.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    pub fn axes(&self) -> Matrix<D> {
        self.placed().axes()
    }

    /// A body that is a ball, rebuilt from constants, so that inlined code drops all that a ball does not need.
    #[inline(always)]
    pub fn as_ball(&self) -> Self {
        let Outline { radius, half_extents, .. } = self.shape.outline;
        // The half extents are zeros, or NaNs that must keep the shape invalid.
        let radius =
            self.prepared.map_or(radius + half_extents.taxicab_length(), |ball| ball.reach);
        Self { shape: Proxy::ball(radius), ..*self }
    }

    /// The same for a body that is a sharp box.
    #[inline(always)]
    pub fn as_box(&self) -> Self {
        let (outline, kinds) =
            (Outline::centered(self.shape.outline.half_extents), Kinds::splat(Kind::BOX));
        Self { shape: Proxy { outline, kinds, other: &() }, ..*self }
    }

    /// Refuses a shape or a pose that is not valid.
    #[inline(always)]
    pub fn check(&self) -> Result<(), QueryError> {
        match (self.shape.outline.is_valid(), self.pose.is_valid()) {
            _ if self.prepared.is_some() => Ok(()),
            (true, true) => Ok(()),
            (false, _) => Err(QueryError::BadShape),
            (true, false) => Err(QueryError::BadPlacement),
        }
    }
}

/// Takes a body's own frame to the world.
pub(crate) struct Frame<const D: usize, R: Lanes = f32> {
    pub axes: Matrix<D, R>,
    pub position: Vector<D, R>,
}

impl<const D: usize, R: Lanes> Frame<D, R> {
    #[inline(always)]
    pub fn to_world(&self, point: Vector<D, R>) -> Vector<D, R> {
        self.axes.apply_in_line(point) + self.position
    }
}

/// One shape and one pose a lane. Each method works its answer out, unless the body was prepared.
#[derive(Clone, Copy)]
pub(crate) struct Placed<'shape, 'pose, const D: usize, R: Lanes = f32> {
    pub shape: &'shape Proxy<'shape, D, R>,
    pub pose: &'pose Pose<D, R>,
    pub prepared: Option<&'pose Preparation<D, R>>,
}

impl<const D: usize, R: Lanes> Proxy<'_, D, R> {
    #[inline(always)]
    pub fn at<'pose>(&self, pose: &'pose Pose<D, R>) -> Placed<'_, 'pose, D, R> {
        Placed { shape: self, pose, prepared: None }
    }
}

impl<const D: usize, R: Lanes> Placed<'_, '_, D, R> {
    /// From the shape's frame to the world. A ball's frame is the world's.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn axes(&self) -> Matrix<D, R> {
        match self.prepared {
            _ if (!self.shape.is(Kind::BALL)).none() => Matrix::identity(),
            Some(prepared) => prepared.axes,
            None => self.shape.effect_of(self.pose.rotation).matrix_in_line(),
        }
    }

    #[inline(always)]
    pub fn frame(&self) -> Frame<D, R> {
        Frame { axes: self.axes(), position: self.pose.position }
    }

    /// The outline's [`reach`](Outline::reach) and [`flaw`](Outline::flaw), and where the rotation is valid.
    #[inline(always)]
    pub fn measures(&self) -> (R, R, R::Mask) {
        let outline = &self.shape.outline;
        match self.prepared {
            Some(prepared) => (prepared.reach, R::ZERO, Mask::uniform(true)),
            None => (outline.reach(), outline.flaw(), self.pose.rotation.is_valid()),
        }
    }

    /// Where both the shape and the pose are valid.
    #[inline(always)]
    pub fn is_valid(&self) -> R::Mask {
        R::Mask::uniform(self.prepared.is_some())
            | (self.shape.outline.is_valid() & self.pose.is_valid())
    }
}
