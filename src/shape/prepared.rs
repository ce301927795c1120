//! Posed shapes that are checked once, and not again for each pair.

use core::ops::Deref;

use super::{Collider, Face, Kind, Outline, Posed, Support};
use crate::QueryError;
use crate::lanes::Lanes;
use crate::math::{Matrix, Pose, Vector};

/// A posed shape that has passed its checks, with its outline and its rotation's matrix worked out.
///
/// It goes wherever a `&Posed` does, and gives the same bits sooner. Prepare a body that meets several others
/// between its moves, or that answers many points or rays.
///
/// ```
/// use crampon::{convex::overlap, shape::{Cuboid, Sphere, Support}};
///
/// let block = Cuboid::new([1.0; 3]).at([0.0; 3]).prepare()?;
/// let mut ball = Sphere { radius: 0.5 }.at([1.4, 0.0, 0.0]).prepare()?;
/// assert!(overlap(&block, &ball)? && !block.contains(ball.pose.position)?);
/// ball.set_pose([1.6, 0.0, 0.0])?;
/// assert!(!overlap(&block, &ball)?);
/// # Ok::<(), crampon::QueryError>(())
/// ```
#[derive(Debug)]
pub struct Prepared<S, const D: usize = 3>(Posed<Checked<S, D>, D>);

/// The shape of a [`Prepared`] body, which it derefs to.
// It cannot be copied or moved out, so it never stands in a `Posed` with another pose.
#[derive(Debug)]
#[repr(C)]
pub struct Checked<S, const D: usize = 3> {
    preparation: Preparation<D>,
    shape: S,
}

/// What each query would otherwise work out. The shortest queries read only its first cache line.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Preparation<const D: usize, R: Lanes = f32> {
    pub(super) kind: Kind,
    pub(super) reach: R,
    pub(super) outline: Outline<D, R>,
    pub(super) axes: Matrix<D, R>,
}

impl<const D: usize> Preparation<D> {
    #[inline(always)]
    fn of(body: &Collider<D>) -> Result<Self, QueryError> {
        body.check()?;
        let (outline, axes) = (body.shape.outline, body.axes());
        Ok(Self { kind: body.kind(), reach: outline.reach(), outline, axes })
    }
}

impl<const D: usize, S: Support<D>> Posed<S, D> {
    /// Does once what every query does first. It refuses the shapes and poses that they refuse.
    #[inline]
    pub fn prepare(self) -> Result<Prepared<S, D>, QueryError> {
        let preparation = Preparation::of(&Collider::new(&&self))?;
        Ok(Prepared(Checked { preparation, shape: self.shape }.at(self.pose)))
    }
}

impl<const D: usize, S: Support<D>> Prepared<S, D> {
    /// Moves the body without measuring its shape again. A refused pose changes nothing.
    #[inline]
    pub fn set_pose(&mut self, pose: impl Into<Pose<D>>) -> Result<(), QueryError> {
        let pose = pose.into();
        self.0.shape.preparation = Preparation::of(&Collider::new(&&(&self.0.shape).at(pose)))?;
        self.0.pose = pose;
        Ok(())
    }
}

impl<const D: usize, S: Clone> Clone for Prepared<S, D> {
    fn clone(&self) -> Self {
        let Posed { pose, shape: Checked { preparation, ref shape } } = self.0;
        Self(Posed { pose, shape: Checked { preparation, shape: shape.clone() } })
    }
}

impl<const D: usize, S> Deref for Prepared<S, D> {
    type Target = Posed<Checked<S, D>, D>;
    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<const D: usize, S> Deref for Checked<S, D> {
    type Target = S;
    #[inline(always)]
    fn deref(&self) -> &S {
        &self.shape
    }
}

/// A primitive answers for itself, since its type's constants then remove code.
impl<const D: usize, S: Support<D>> Support<D> for Checked<S, D> {
    #[inline(always)]
    fn support(&self, direction: Vector<D>) -> Vector<D> {
        self.shape.support(direction)
    }
    #[inline(always)]
    fn outline(&self) -> Outline<D> {
        if self.shape.is_primitive() { self.shape.outline() } else { self.preparation.outline }
    }
    fn face(&self, direction: Vector<D>) -> Face<D> {
        self.shape.face(direction)
    }
    #[inline(always)]
    fn face_within(&self, direction: Vector<D>, flatness: f32) -> Face<D> {
        self.shape.face_within(direction, flatness)
    }
    #[inline(always)]
    fn kind(&self) -> Kind {
        if self.shape.is_primitive() { self.shape.kind() } else { self.preparation.kind }
    }
    #[inline(always)]
    fn is_primitive(&self) -> bool {
        self.shape.is_primitive()
    }
    #[inline(always)]
    fn preparation(&self) -> Option<&Preparation<D>> {
        Some(&self.preparation)
    }
    #[inline(always)]
    fn hull_points(&self) -> Option<&[[f32; D]]> {
        self.shape.hull_points()
    }
    #[inline(always)]
    fn fingerprint(&self) -> Option<u64> {
        self.shape.fingerprint()
    }
}
