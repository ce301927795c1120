//! Some of a scene's items as one level, so that the seams between them are not felt.

use core::ops::ControlFlow::{self, Break, Continue};

use super::{Handle, Item, Scene};
use crate::QueryError;
use crate::composite::level::{self, Along, Level, Name, Part, Visitor, Within};
use crate::convex::{Manifold, manifold};
use crate::lanes::Machine;
use crate::math::{Aabb, Vector};
use crate::ray::Ray;
use crate::shape::{Posed, Support};

/// The items that pass a test, which is also given their slots.
pub(super) struct Chosen<'s, 'a, S> {
    pub scene: &'s Scene<'a, S>,
    pub test: &'s dyn Fn(usize, &Item<'a, S>) -> bool,
}

impl<'a, S: Support> Chosen<'_, 'a, S> {
    #[inline(always)]
    fn item(&self, slot: usize) -> Option<&Item<'a, S>> {
        self.scene.in_slot(slot).map(|(_, item)| item).filter(|item| (self.test)(slot, item))
    }

    /// The item in a slot, if it is one shape.
    #[inline(always)]
    pub fn shape(&self, slot: u32) -> Option<&Posed<S>> {
        self.item(slot as usize)?.body.parts().ok()
    }

    /// Visits a shape's manifolds with the items, and their slots.
    ///
    /// The depth of two round shapes may need more working memory than a level leaves. Those are asked again at the end.
    #[inline(always)]
    pub fn manifolds(
        &self,
        shape: &Posed<impl Support>,
        max_distance: f32,
        visit: &mut dyn FnMut(u32, &mut Manifold),
    ) -> Result<(), QueryError> {
        let mut unproved = heapless::Vec::<u32, 16>::new();
        let first = &mut |slot, found: &mut Manifold| {
            if found.converged || self.shape(slot).is_none() || unproved.push(slot).is_err() {
                visit(slot, found);
            }
        };
        Visitor::with(shape, |body| level::manifolds(self, body, max_distance, first))?;
        for &slot in &unproved {
            let found =
                self.shape(slot).map(|other| f32::call(|| manifold(other, shape, max_distance)));
            found.transpose()?.flatten().into_iter().for_each(|mut found| visit(slot, &mut found));
        }
        Ok(())
    }

    #[inline(always)]
    pub fn handle(&self, slot: u32) -> Handle {
        self.scene.in_slot(slot as usize).map(|(handle, _)| handle).unwrap_or_default()
    }
}

/// What going from a visitor's frame to the world may lose.
#[inline(always)]
fn rounding(body: &Visitor) -> Vector {
    body.origin.abs() * (2.0 * f32::EPSILON)
}

impl<S: Support> Level for Chosen<'_, '_, S> {
    fn within<'a>(
        &'a self,
        body: &Visitor,
        bounds: &Aabb,
        visit: Within<'_, 'a>,
    ) -> ControlFlow<()> {
        let near = Aabb {
            min: bounds.min - rounding(body) + body.origin,
            max: bounds.max + rounding(body) + body.origin,
        };
        let stopped = self.scene.index.tree.overlapping(&near, |slot| {
            match self.item(slot).map(|item| item.body.parts()) {
                None => Continue(()),
                Some(Ok(shape)) => Part::whole(slot as u32, shape, body, &mut *visit),
                Some(Err(posed)) => {
                    Part::new(slot as u32, &posed.pose, body).within(posed.shape, bounds, visit)
                }
            }
        });
        stopped.map_or(Continue(()), Break)
    }

    fn along<'a>(&'a self, body: &Visitor, ray: &Ray, half_extents: Vector, visit: Along<'_, 'a>) {
        let (mut own, in_world) = (*ray, Ray { origin: ray.origin + body.origin, ..*ray });
        body.noted(self.scene.index.tree.along(&in_world, half_extents + rounding(body), |slot| {
            match self.item(slot).map(|item| item.body.parts()) {
                None => {}
                Some(Ok(shape)) => own.max = Part::whole(slot as u32, shape, body, &mut *visit),
                Some(Err(posed)) => {
                    Part::new(slot as u32, &posed.pose, body).along(
                        posed.shape,
                        &{ own },
                        half_extents,
                        &mut |part, number, piece| {
                            own.max = visit(part, number, piece);
                            own.max
                        },
                    );
                }
            }
            if own.max < 0.0 { Break(()) } else { Continue(own.max) }
        }));
    }

    fn material(&self, name: Name) -> u32 {
        let posed =
            self.scene.in_slot(name.item as usize).and_then(|(_, item)| item.body.parts().err());
        posed.map_or(0, |posed| posed.shape.material(name.piece))
    }
}
