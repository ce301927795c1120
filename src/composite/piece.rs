//! The trait behind every query on something that is not convex.

use core::ops::ControlFlow::{self, Break, Continue};

use crate::QueryError;
use crate::convex::ShapeHit;
use crate::math::{Aabb, Pose, Vector};
use crate::ray::normal::normal;
use crate::ray::{Hit, Ray};
use crate::shape::{Posed, Support, Triangle};

/// One convex part of a [`Composite`], in the composite's frame.
#[derive(Clone, Copy)]
pub enum Piece<'a> {
    /// A triangle with two sides.
    Triangle(Triangle),
    /// A triangle that pushes only towards its front, the side from which its corners run anticlockwise.
    OneSided(Triangle),
    /// Any convex solid.
    Solid(Posed<&'a dyn Support>),
}

/// Where a ray meets a piece of a [`Composite`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct PieceHit {
    /// How far along the ray, in units of its direction.
    pub d: f32,
    /// A unit normal: a solid's as in a [`ShapeHit`], or that of a triangle's front.
    pub normal: Vector,
    /// The piece's number.
    pub piece: u32,
    /// On a triangle, the weight of its second corner.
    pub s: f32,
    /// On a triangle, the weight of its third corner.
    pub t: f32,
    /// Whether the ray starts on or inside a solid.
    pub at_start: bool,
}

/// A source of convex pieces, such as a mesh, a height field, a compound or a grid of blocks.
///
/// Two methods give it every query of a posed composite, and a place in a scene. Seams between its pieces are not felt.
///
/// ```
/// use core::ops::ControlFlow;
/// use crampon::math::Aabb;
/// use crampon::scene::{Composite, Piece};
/// use crampon::shape::{Cuboid, Sphere, Support};
///
/// /// A hundred slabs in a row along X.
/// struct Path(Cuboid);
///
/// impl Composite for Path {
///     fn bounds(&self) -> Aabb {
///         Aabb::new([0.0, -1.0, -0.5], [100.0, 0.0, 0.5])
///     }
///
///     fn pieces<'a>(&'a self, near: &Aabb, visit: &mut dyn FnMut(u32, Piece<'a>) -> ControlFlow<()>) -> ControlFlow<()> {
///         let slab = |x: u32| Piece::Solid((&self.0 as &dyn Support).at([x as f32 + 0.5, -0.5, 0.0]));
///         (near.min[0] as u32..=(near.max[0] as u32).min(99)).try_for_each(|x| visit(x, slab(x)))
///     }
/// }
///
/// let (path, ball) = (Path(Cuboid::new([0.5; 3])), Sphere { radius: 0.5 }.at([7.2, 2.5, 0.0]));
/// let landing = path.at([0.0; 3]).sweep(&ball, [0.0, -4.0, 0.0])?.unwrap();
/// assert!(landing.triangle == 7 && (landing.impact.time - 0.5).abs() < 1e-4);
/// # Ok::<(), crampon::QueryError>(())
/// ```
pub trait Composite {
    /// A box that holds every piece.
    fn bounds(&self) -> Aabb;

    /// Visits each piece that reaches into a box, with its number, until the visitor breaks. Others may come too.
    ///
    /// A piece keeps its number, which is under 2²⁸. The same box gives the same pieces in the same order.
    fn pieces<'a>(
        &'a self,
        near: &Aabb,
        visit: &mut dyn FnMut(u32, Piece<'a>) -> ControlFlow<()>,
    ) -> ControlFlow<()>;

    /// Visits each piece that a box meets as its centre follows a ray. The visitor returns the `d` past which nothing
    /// more is wanted, so it is fastest to give the nearest first. A piece may come more than once.
    ///
    /// The default asks for the [`pieces`](Self::pieces) around one stretch of the path after another.
    fn pieces_along<'a>(
        &'a self,
        ray: &Ray,
        half_extents: Vector,
        visit: &mut dyn FnMut(u32, Piece<'a>) -> ControlFlow<(), f32>,
    ) -> ControlFlow<()> {
        let mut until = ray.max;
        for (start, near) in super::path::stretches(ray, half_extents, self.bounds()) {
            if start > until {
                break;
            }
            self.pieces(&near, &mut |number, piece| {
                visit(number, piece).map_continue(|d| until = d)
            })?;
        }
        Continue(())
    }

    /// The hit with the least `d` of those that a filter accepts; of several, the one on the lowest piece. The ray is
    /// in the composite's frame. With `any`, the first that is found will do.
    ///
    /// The default asks each of the [`pieces_along`](Self::pieces_along) the ray.
    fn hit(
        &self,
        ray: &Ray,
        any: bool,
        accept: &dyn Fn(&PieceHit) -> bool,
    ) -> Result<Option<PieceHit>, QueryError> {
        ray.check()?;
        let (mut first, mut outcome) = (None::<PieceHit>, Ok(()));
        let _ = self.pieces_along(ray, Vector::ZERO, &mut |number, piece| {
            let is_first = |hit: &PieceHit| {
                first.is_none_or(|first| (hit.d, hit.piece) < (first.d, first.piece))
            };
            match piece.hit(number, ray) {
                Ok(hit) => first = hit.filter(|hit| is_first(hit) && accept(hit)).or(first),
                Err(error) => outcome = Err(error),
            }
            if any && first.is_some() {
                Break(())
            } else {
                Continue(first.map_or(ray.max, |hit| hit.d))
            }
        });
        outcome.map(|()| first)
    }

    /// A piece's material. Contacts with different ones never share a manifold. The default is 0 for all.
    fn material(&self, piece: u32) -> u32 {
        let _ = piece;
        0
    }

    /// Whether the pieces are only triangles. Two such composites make no pair in a scene. The default is `false`.
    fn is_surface(&self) -> bool {
        false
    }

    /// This composite at a pose, or at a position without rotation.
    fn at(&self, pose: impl Into<Pose>) -> Posed<&Self>
    where
        Self: Sized,
    {
        Posed { pose: pose.into(), shape: self }
    }
}

impl<C: Composite + ?Sized> Composite for &C {
    fn bounds(&self) -> Aabb {
        (**self).bounds()
    }
    fn pieces<'a>(
        &'a self,
        near: &Aabb,
        visit: &mut dyn FnMut(u32, Piece<'a>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        (**self).pieces(near, visit)
    }
    fn pieces_along<'a>(
        &'a self,
        ray: &Ray,
        half_extents: Vector,
        visit: &mut dyn FnMut(u32, Piece<'a>) -> ControlFlow<(), f32>,
    ) -> ControlFlow<()> {
        (**self).pieces_along(ray, half_extents, visit)
    }
    fn hit(
        &self,
        ray: &Ray,
        any: bool,
        accept: &dyn Fn(&PieceHit) -> bool,
    ) -> Result<Option<PieceHit>, QueryError> {
        (**self).hit(ray, any, accept)
    }
    fn material(&self, piece: u32) -> u32 {
        (**self).material(piece)
    }
    fn is_surface(&self) -> bool {
        (**self).is_surface()
    }
}

impl Piece<'_> {
    /// A ray's hit on this piece, which has the given number.
    pub(super) fn hit(&self, piece: u32, ray: &Ray) -> Result<Option<PieceHit>, QueryError> {
        Ok(match self {
            Self::Solid(solid) => solid.cast(ray)?.map(|ShapeHit { d, normal, at_start }| {
                PieceHit { d, normal, piece, at_start, ..PieceHit::default() }
            }),
            Self::Triangle(triangle) | Self::OneSided(triangle) => {
                ray.hit(triangle)?.and_then(|Hit { d, s, t }| {
                    let normal = normal(triangle.vertices);
                    let is_felt =
                        matches!(self, Self::Triangle(_)) || normal.dot(ray.direction) < 0.0;
                    is_felt.then_some(PieceHit { d, normal, piece, s, t, at_start: false })
                })
            }
        })
    }
}
