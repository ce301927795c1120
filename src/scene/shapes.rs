//! One shape against a scene. The scene's item is a, so normals point from it to the shape.

use core::ops::ControlFlow::{self, Break, Continue};

use super::level::Chosen;
use super::{Handle, Item, Scene};
use crate::QueryError;
use crate::composite::level::{self, Name, Visitor};
use crate::convex::{Impact, Manifold, Motion, overlap};
use crate::shape::{Posed, Support};

/// Where a moving shape first touches an item of a scene.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct SceneImpact {
    /// The item.
    pub handle: Handle,
    /// The time and the contact, with the item as a.
    pub impact: Impact,
    /// On a mesh, the triangle; on another composite, the piece; on a shape, `u32::MAX`.
    pub triangle: u32,
}

impl<S: Support> Scene<'_, S> {
    /// Visits each item that shares a point with a shape and is on one of a mask's layers. The visitor may
    /// stop the search with [`ControlFlow::Break`], whose value is returned.
    pub fn overlapping<B>(
        &self,
        shape: &Posed<impl Support>,
        mask: u32,
        mut visit: impl FnMut(Handle) -> ControlFlow<B>,
    ) -> Result<Option<B>, QueryError> {
        let stopped = self.index.tree.overlapping(&shape.bounds()?, |slot| {
            let Some((handle, body)) = self.masked(slot, mask) else { return Continue(()) };
            let found = match body.parts() {
                Ok(other) => overlap(other, shape),
                Err(composite) => composite.overlap(shape),
            };
            match found {
                Ok(true) => visit(handle).map_break(Ok),
                Ok(false) => Continue(()),
                Err(error) => Break(Err(error)),
            }
        });
        stopped.transpose()
    }

    /// Visits the manifolds in which a shape is at most `max_distance` from the items on a mask's layers.
    /// A composite may give several. The items are one level, whose seams are not felt.
    pub fn manifolds(
        &self,
        shape: &Posed<impl Support>,
        max_distance: f32,
        mask: u32,
        mut visit: impl FnMut(Handle, &Manifold),
    ) -> Result<(), QueryError> {
        let items = &Chosen { scene: self, test: &|_, item: &Item<S>| item.layers & mask != 0 };
        let visit = &mut |slot, found: &mut Manifold| visit(items.handle(slot), found);
        items.manifolds(shape, max_distance, visit)
    }

    /// When a moving shape first touches an item that is on one of a mask's layers. The items stand still.
    /// If the shape starts in touch, this is its deepest contact.
    pub fn sweep(
        &self,
        shape: &Posed<impl Support>,
        motion: impl Into<Motion>,
        mask: u32,
    ) -> Result<Option<SceneImpact>, QueryError> {
        self.sweep_where(shape, motion, mask, |_| true)
    }

    /// The first of the impacts that a filter accepts. It sees them in no fixed order.
    ///
    /// To slide along what the shape already touches, accept only normals that oppose the motion.
    pub fn sweep_where(
        &self,
        shape: &Posed<impl Support>,
        motion: impl Into<Motion>,
        mask: u32,
        accept: impl Fn(&SceneImpact) -> bool,
    ) -> Result<Option<SceneImpact>, QueryError> {
        let items = &Chosen { scene: self, test: &|_, item: &Item<S>| item.layers & mask != 0 };
        let named = |name: Name, &impact: &Impact| SceneImpact {
            handle: items.handle(name.item),
            impact,
            triangle: name.piece,
        };
        let accept = &|name, impact: &Impact| accept(&named(name, impact));
        let found = Visitor::with(shape, |body| level::sweep(items, body, motion.into(), accept))?;
        Ok(found.map(|(name, impact)| named(name, &impact)))
    }
}
