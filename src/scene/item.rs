//! What a scene holds, and how callers name it.

use core::fmt;

use crate::composite::{Composite, MeshRef};
use crate::math::{Aabb, Pose};
use crate::shape::{Posed, Shape, Support};
use crate::{Error, QueryError};

/// Names one item of one scene. Once the item is removed it names nothing, even if the slot is used again.
/// The default names nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Handle {
    pub(super) index: u32,
    pub(super) generation: u32,
}

impl Handle {
    /// The item's slot, for the caller's own arrays. A scene uses its slots from 0 up, and freed ones first.
    pub const fn index(self) -> usize {
        self.index as usize
    }
}

/// A posed shape, mesh or other composite.
#[derive(Clone, Copy, Debug)]
pub enum Body<'a, S = Shape<'a>> {
    /// A convex solid.
    Shape(Posed<S>),
    /// A surface. Many items may share one mesh.
    Mesh(Posed<MeshRef<'a>>),
    /// A height field, a compound, a mesh's instance or the caller's own source of pieces.
    Composite(Posed<&'a (dyn Composite + Sync)>),
}

impl fmt::Debug for dyn Composite + Sync + '_ {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Composite").field("bounds", &self.bounds()).finish_non_exhaustive()
    }
}

impl<S> Body<'_, S> {
    /// The one convex shape, or else the source of pieces.
    #[inline(always)]
    pub(super) fn parts(&self) -> Result<&Posed<S>, Posed<&dyn Composite>> {
        match self {
            Self::Shape(shape) => Ok(shape),
            Self::Mesh(mesh) => Err(mesh.erased()),
            &Self::Composite(Posed { pose, shape }) => Err(Posed { pose, shape }),
        }
    }
}

/// A body and its layers.
#[derive(Clone, Copy, Debug)]
pub struct Item<'a, S = Shape<'a>> {
    /// What it is, and where.
    pub body: Body<'a, S>,
    /// A bit for each layer that it is on. A query finds it if the query's mask has one of them.
    pub layers: u32,
    /// The layers that it makes pairs with. Each item of a pair must accept the other.
    pub mask: u32,
}

/// The mask that accepts every layer.
pub const ALL_LAYERS: u32 = u32::MAX;

impl<'a, S> Item<'a, S> {
    /// A shape on the first layer that pairs with all.
    pub fn shape(Posed { pose, shape }: Posed<impl Into<S>>) -> Self {
        Self { body: Body::Shape(Posed { pose, shape: shape.into() }), layers: 1, mask: ALL_LAYERS }
    }

    /// A mesh on the first layer that pairs with all.
    pub const fn mesh(mesh: Posed<MeshRef<'a>>) -> Self {
        Self { body: Body::Mesh(mesh), layers: 1, mask: ALL_LAYERS }
    }

    /// Any other composite on the first layer that pairs with all.
    pub const fn composite(Posed { pose, shape }: Posed<&'a (impl Composite + Sync)>) -> Self {
        Self { body: Body::Composite(Posed { pose, shape }), layers: 1, mask: ALL_LAYERS }
    }

    /// The same item with other [`layers`](Self::layers) and another [`mask`](Self::mask).
    pub fn with_layers(self, layers: u32, mask: u32) -> Self {
        Self { layers, mask, ..self }
    }

    /// Where it stands.
    pub const fn pose(&self) -> Pose {
        match &self.body {
            Body::Shape(Posed { pose, .. })
            | Body::Mesh(Posed { pose, .. })
            | Body::Composite(Posed { pose, .. }) => *pose,
        }
    }

    pub(super) fn set_pose(&mut self, pose: Pose) {
        match &mut self.body {
            Body::Shape(shape) => shape.pose = pose,
            Body::Mesh(mesh) => mesh.pose = pose,
            Body::Composite(composite) => composite.pose = pose,
        }
    }

    /// A box in the world that holds it.
    pub fn bounds(&self) -> Result<Aabb, QueryError>
    where
        S: Support,
    {
        match &self.body {
            Body::Shape(shape) => shape.bounds(),
            Body::Mesh(mesh) => mesh.bounds(),
            Body::Composite(composite) => composite.world_bounds(),
        }
    }
}

/// Room for one item. A scene takes a slice of these, filled with [`Slot::EMPTY`].
#[derive(Clone, Copy, Debug)]
pub struct Slot<'a, S = Shape<'a>> {
    pub(super) item: Option<Item<'a, S>>,
    pub(super) generation: u32,
    /// While it is vacant, the next vacant slot.
    pub(super) next_vacant: Option<u32>,
}

impl<S> Slot<'_, S> {
    /// What fresh storage is filled with.
    pub const EMPTY: Self = Self { item: None, generation: 0, next_vacant: None };
}

impl<S> Default for Slot<'_, S> {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// An item that a scene did not take, and why. `?` turns it into its [`Error`].
#[derive(Clone, Copy)]
pub struct Refused<'a, S = Shape<'a>> {
    /// The item, as it was given.
    pub item: Item<'a, S>,
    /// Why it was refused.
    pub error: Error,
}

impl<S> From<Refused<'_, S>> for Error {
    fn from(refused: Refused<S>) -> Self {
        refused.error
    }
}

impl<S> fmt::Debug for Refused<'_, S> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Refused").field("error", &self.error).finish_non_exhaustive()
    }
}
