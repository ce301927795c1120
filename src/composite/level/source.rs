//! Where pieces come from: one posed composite, or many items, each brought into a visitor's frame.

use core::ops::ControlFlow::{self, Break, Continue};

use super::facet::Facet;
use super::near::{Form, Name, Near, Solid, WHOLE};
use super::visitor::Visitor;
use crate::composite::{Composite, Piece};
use crate::convex::tolerance::tolerance;
use crate::math::{Aabb, Matrix, Pose, Rotation, Vector};
use crate::ray::Ray;
use crate::shape::{Posed, Support, Triangle};

/// Takes a piece with its item and its number.
pub(crate) type Within<'v, 'a> = &'v mut dyn FnMut(&Part, u32, &Piece<'a>) -> ControlFlow<()>;
/// Returns the `d` past which nothing more is wanted, which is negative for nothing at all.
pub(crate) type Along<'v, 'a> = &'v mut dyn FnMut(&Part, u32, &Piece<'a>) -> f32;

/// All that a body can meet. Boxes and rays are in the visitor's frame.
pub(crate) trait Level {
    /// Visits the pieces that reach into a box.
    fn within<'a>(
        &'a self,
        body: &Visitor,
        bounds: &Aabb,
        visit: Within<'_, 'a>,
    ) -> ControlFlow<()>;

    /// Visits the pieces that a box meets as its centre follows a ray, roughly from the nearest on.
    fn along<'a>(&'a self, body: &Visitor, ray: &Ray, half_extents: Vector, visit: Along<'_, 'a>);

    fn material(&self, name: Name) -> u32;
}

/// The way from one item's frame to a visitor's.
pub(crate) struct Part {
    item: u32,
    /// `None` for no turn, as most levels have.
    turn: Option<(Rotation, Matrix<3>)>,
    /// The visitor's origin in the item's frame.
    origin: Vector,
    pub(super) slop: f32,
}

impl Part {
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn new(item: u32, pose: &Pose, body: &Visitor) -> Self {
        let turn =
            (pose.rotation != Rotation::IDENTITY).then(|| (pose.rotation, pose.rotation.matrix()));
        let offset = body.origin - pose.position;
        let origin = turn.map_or(offset, |(_, axes)| axes.apply_inverse(offset));
        // The item's own corners were rounded at their distance from its origin.
        Self { item, turn, origin, slop: body.slop + f32::EPSILON * origin.max_norm() }
    }

    /// Shows `visit` an item that is one convex shape.
    #[inline(always)]
    pub fn whole<'a, T>(
        item: u32,
        shape: &'a Posed<impl Support>,
        body: &Visitor,
        visit: impl FnOnce(&Part, u32, &Piece<'a>) -> T,
    ) -> T {
        visit(
            &Self::new(item, &Pose::IDENTITY, body),
            WHOLE,
            &Piece::Solid(Posed { pose: shape.pose, shape: &shape.shape }),
        )
    }

    #[inline(never)]
    fn solid(name: Name, posed: Posed<&dyn Support>, slop: f32) -> Near<'_> {
        let outline = posed.shape.outline();
        let solid =
            Solid { posed, radius: outline.radius, reach: outline.swing() + outline.radius };
        let span = outline.reach() + posed.pose.position.max_norm();
        Near { name, slop: slop + 2.0 * tolerance(0.0, span), form: Form::Solid(solid) }
    }

    #[inline(always)]
    fn point(&self, own: Vector) -> Vector {
        self.turn.as_ref().map_or(own - self.origin, |(_, axes)| axes.apply(own - self.origin))
    }

    #[inline(always)]
    pub(super) fn name(&self, piece: u32) -> Name {
        Name { item: self.item, piece }
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn corners(&self, &Triangle { vertices: [a, b, c] }: &Triangle) -> [Vector; 3] {
        [self.point(a), self.point(b), self.point(c)]
    }

    #[inline(never)]
    pub(super) fn near<'a>(&self, number: u32, piece: &Piece<'a>) -> Near<'a> {
        let name = self.name(number);
        match piece {
            Piece::Triangle(triangle) | Piece::OneSided(triangle) => {
                let facet = Facet::new(self.corners(triangle), matches!(piece, Piece::OneSided(_)));
                Near { name, slop: facet.slop(self.slop), form: Form::Facet(facet) }
            }
            &Piece::Solid(Posed { pose, shape }) => {
                let rotation = self
                    .turn
                    .map_or(pose.rotation, |(turn, _)| (turn * pose.rotation).normalized());
                let pose = Pose { position: self.point(pose.position), rotation };
                Self::solid(name, Posed { pose, shape }, self.slop)
            }
        }
    }

    /// A moving box in the item's frame, grown by the rounding of the way there.
    #[cfg_attr(target_os = "none", inline(never))]
    fn own(&self, ray: &Ray, half: Vector) -> (Ray, Vector) {
        let (mut ray, mut half) = (*ray, half);
        if let Some((_, axes)) = &self.turn {
            (ray.origin, ray.direction) =
                (axes.apply_inverse(ray.origin), axes.apply_inverse(ray.direction));
            half = Vector::from_fn(|axis| axes.0[axis].abs().dot(half));
        }
        ray.origin += self.origin;
        (ray, half + Vector::uniform(2.0 * f32::EPSILON * ray.origin.max_norm()))
    }

    #[inline(always)]
    pub fn within<'a>(
        &self,
        composite: &'a (impl Composite + ?Sized),
        bounds: &Aabb,
        visit: Within<'_, 'a>,
    ) -> ControlFlow<()> {
        // A box without end has no centre.
        let bounds = Aabb {
            min: bounds.min.larger(Vector::uniform(-1e37)),
            max: bounds.max.lesser(Vector::uniform(1e37)),
        };
        let (Ray { origin, .. }, half) =
            self.own(&Ray::new(bounds.center(), Vector::ZERO), bounds.half_extents());
        let near = Aabb { min: origin - half, max: origin + half };
        composite.pieces(&near, &mut |number, piece| visit(self, number, &piece))
    }

    #[inline(always)]
    pub fn along<'a>(
        &self,
        composite: &'a (impl Composite + ?Sized),
        ray: &Ray,
        half_extents: Vector,
        visit: Along<'_, 'a>,
    ) {
        let (ray, half) = self.own(ray, half_extents);
        let _ = composite.pieces_along(&ray, half, &mut |number, piece| match visit(
            self, number, &piece,
        ) {
            until if until < 0.0 => Break(()),
            until => Continue(until),
        });
    }
}

impl<C: Composite> Level for Posed<C> {
    fn within<'a>(
        &'a self,
        body: &Visitor,
        bounds: &Aabb,
        visit: Within<'_, 'a>,
    ) -> ControlFlow<()> {
        Part::new(0, &self.pose, body).within(&self.shape, bounds, visit)
    }

    fn along<'a>(&'a self, body: &Visitor, ray: &Ray, half_extents: Vector, visit: Along<'_, 'a>) {
        Part::new(0, &self.pose, body).along(&self.shape, ray, half_extents, visit);
    }

    fn material(&self, name: Name) -> u32 {
        self.shape.material(name.piece)
    }
}
