//! Which item of a pair is the ground, and which the body on it. All of a body's ground is one level.

use core::ops::ControlFlow::{Break, Continue};

use super::level::Chosen;
use super::{Handle, Item, Scene, padded};
use crate::QueryError;
use crate::composite::two;
use crate::convex::Manifold;
use crate::math::Aabb;
use crate::shape::Support;

pub(super) type Placed<'s, 'a, S> = (Handle, &'s Item<'a, S>);

impl<S> Item<'_, S> {
    #[inline(always)]
    pub(super) fn pairs_with(&self, other: &Self) -> bool {
        self.layers & other.mask != 0 && other.layers & self.mask != 0
    }

    /// Of two items, the one of higher rank is the ground for the other: a surface, then scenery that leaves out its own
    /// layer, then another composite.
    #[inline(always)]
    pub(super) fn rank(&self) -> u8 {
        let is_scenery = !self.pairs_with(self);
        match self.body.parts() {
            Ok(_) => 2 * u8::from(is_scenery),
            Err(composite) if composite.shape.is_surface() => 4,
            Err(_) => 1 + 2 * u8::from(is_scenery),
        }
    }

    /// Whether this item, in a slot, is the ground for another. Of two composites of one rank, the larger is.
    #[inline(never)]
    pub(super) fn bears(&self, slot: usize, (other, body): Placed<S>) -> bool {
        let size = |item: &Item<S>| {
            item.body.parts().err().map(|composite| composite.shape.bounds().half_extents().sum())
        };
        let (own, others) = (self.rank(), body.rank());
        own > others
            || (own == others && own % 2 == 1 && (size(self), other.index()) > (size(body), slot))
    }
}

impl<'a, S: Support> Scene<'a, S> {
    /// Whether a body is near any ground other than a single shape for a shape, which is a pair as any other.
    #[inline(never)]
    pub(super) fn is_on_level(&self, body @ (_, item): Placed<'_, 'a, S>) -> bool {
        let (bounds, mut is_plain) = (
            padded(item.bounds().unwrap_or(Aabb::EMPTY), 0.5 * self.margin),
            item.body.parts().is_ok(),
        );
        let found = self.index.tree.overlapping(&bounds, |slot| {
            let ground = self
                .in_slot(slot)
                .filter(|(_, other)| other.pairs_with(item) && other.bears(slot, body));
            let is_level = ground.is_some_and(|(_, other)| {
                !core::mem::take(&mut is_plain) || other.body.parts().is_err()
            });
            if is_level { Break(()) } else { Continue(()) }
        });
        found.is_some()
    }

    /// Visits a body's manifolds with all of its ground as one level.
    #[inline(never)]
    pub(super) fn manifolds_on_ground(
        &self,
        body @ (handle, item): Placed<'_, 'a, S>,
        visit: &mut dyn FnMut(Handle, Handle, &Manifold),
    ) -> Result<(), QueryError> {
        let ground = &Chosen {
            scene: self,
            test: &|slot, other: &Item<'a, S>| other.pairs_with(item) && other.bears(slot, body),
        };
        let visit = &mut |slot: u32, found: &mut Manifold| {
            let is_shape = |item: &Item<S>| item.body.parts().is_ok();
            let Some((other, ground)) = self.in_slot(slot as usize) else { return };
            if is_shape(item) && is_shape(ground) && handle < other {
                found.exchange();
                return visit(handle, other, found);
            }
            visit(other, handle, found);
        };
        match item.body.parts() {
            Ok(shape) => ground.manifolds(shape, self.margin, visit),
            Err(composite) => {
                two::manifolds(ground, composite.world_bounds()?, &composite, self.margin, visit)
            }
        }
    }
}
