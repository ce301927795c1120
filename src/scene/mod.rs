//! Scenes of items that come, move and go, and what they are made of: meshes, height fields, compounds and the tree.

mod ground;
mod item;
mod level;
mod pairs;
mod ray_batch;
mod rays;
mod shapes;

pub use item::{ALL_LAYERS, Body, Handle, Item, Refused, Slot};
pub use rays::SceneHit;
pub use shapes::SceneImpact;

pub use crate::composite::mesh::{Aligned, Mesh, MeshHit, MeshInstance, MeshRef, Triangles};
pub use crate::composite::{
    Composite, CompositeImpact, Compound, HeightField, MeshImpact, Piece, PieceHit, Sample,
    piece_of, second_piece_of,
};
use crate::convex::tolerance::tolerance;
pub use crate::lanes::Block;
use crate::lanes::Lanes;
use crate::math::{Aabb, Pose};
use crate::shape::{Shape, Support};
pub use crate::tree::Tree;
use crate::tree::dynamic::DynamicTree;
use crate::{Error, QueryError};

/// Posed shapes, meshes and other composites in the caller's storage. `S` is the shapes' type: [`Shape`] for the built-in
/// ones, the caller's own, or `&dyn Support` for a mix.
///
/// Every change is seen by the next query; there is no step to forget. Queries only read, so threads can
/// share a scene.
///
/// ```
/// use crampon::ray::Ray;
/// use crampon::scene::{ALL_LAYERS, Block, Item, Scene, Slot};
/// use crampon::shape::{Sphere, Support};
///
/// let (mut slots, mut blocks) = ([Slot::EMPTY; 8], [Block::ZERO; Scene::blocks_needed(8)]);
/// let mut scene: Scene = Scene::new(&mut slots, &mut blocks)?;
/// let ball = scene.insert(Item::shape(Sphere { radius: 1.0 }.at([0.0, 9.0, 0.0])))?;
/// scene.set_pose(ball, [5.0, 0.0, 0.0])?;
/// let hit = scene.closest_hit(&Ray::new([0.0; 3], [1.0, 0.0, 0.0]), ALL_LAYERS)?.unwrap();
/// assert!(hit.handle == ball && (hit.d - 4.0).abs() < 1e-4);
/// # Ok::<(), crampon::Error>(())
/// ```
pub struct Scene<'a, S = Shape<'a>> {
    slots: &'a mut [Slot<'a, S>],
    index: DynamicTree<'a>,
    /// Slots from this one on were never used.
    used: usize,
    first_vacant: Option<u32>,
    len: usize,
    margin: f32,
}

impl Scene<'_, ()> {
    /// How many blocks go with so many slots.
    pub const fn blocks_needed(slots: usize) -> usize {
        DynamicTree::blocks_needed(slots)
    }
}

/// A box grown by more than the tolerance of a convex query, so that no answer lies outside it.
#[inline(always)]
fn padded(bounds: Aabb, margin: f32) -> Aabb {
    if bounds.is_empty() {
        return Aabb::EMPTY;
    }
    bounds.grown(margin + 2.0 * tolerance(bounds.half_extents().max_norm(), 0.0))
}

impl<'a, S: Support> Scene<'a, S> {
    /// An empty scene with room for an item in each of up to 2²⁴ slots. It needs [`Scene::blocks_needed`] blocks.
    pub fn new(slots: &'a mut [Slot<'a, S>], blocks: &'a mut [Block]) -> Result<Self, Error> {
        let index = DynamicTree::new(slots.len(), blocks)?;
        Ok(Self { slots, index, used: 0, first_vacant: None, len: 0, margin: 0.0 })
    }

    /// How many items there are.
    pub const fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no items.
    pub const fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// How many items there is room for.
    pub const fn capacity(&self) -> usize {
        self.slots.len()
    }

    /// How far apart two items may be and still make a touching pair. It starts at zero.
    pub const fn margin(&self) -> f32 {
        self.margin
    }

    /// Changes the [`margin`](Self::margin), which must be finite and not negative.
    pub fn set_margin(&mut self, margin: f32) -> Result<(), Error> {
        if !(margin >= 0.0 && margin.finite()) {
            return Err(QueryError::BadPlacement.into());
        }
        self.margin = margin;
        (0..self.used).for_each(|slot| self.measure(slot));
        self.index.settle();
        Ok(())
    }

    /// Adds an item. If the scene is full, or the item's shape or pose is not valid, it is handed back.
    #[allow(clippy::result_large_err, reason = "there is no heap to put the item on")]
    pub fn insert(&mut self, item: Item<'a, S>) -> Result<Handle, Refused<'a, S>> {
        self.place(item).inspect(|_| self.index.settle())
    }

    /// Adds many items, faster than one at a time, and gives their handles to `added` in order. It stops at
    /// the first that is refused: those before it stay, and those after it are not taken from the iterator.
    #[allow(clippy::result_large_err, reason = "there is no heap to put the item on")]
    pub fn insert_all(
        &mut self,
        items: impl IntoIterator<Item = Item<'a, S>>,
        mut added: impl FnMut(Handle),
    ) -> Result<(), Refused<'a, S>> {
        let outcome = items.into_iter().try_for_each(|item| self.place(item).map(&mut added));
        self.index.settle();
        outcome
    }

    /// Adds an item, and leaves the index to be settled.
    #[allow(clippy::result_large_err, reason = "there is no heap to put the item on")]
    fn place(&mut self, item: Item<'a, S>) -> Result<Handle, Refused<'a, S>> {
        let bounds = match item.bounds() {
            Ok(bounds) => bounds,
            Err(error) => return Err(Refused { item, error: error.into() }),
        };
        let index = self.first_vacant.map_or(self.used, |vacant| vacant as usize);
        let Some(slot) = self.slots.get_mut(index) else {
            return Err(Refused { item, error: Error::Capacity { needed: self.len + 1 } });
        };
        let generation = slot.generation.wrapping_add(1).max(1);
        self.first_vacant = self.first_vacant.and(slot.next_vacant);
        *slot = Slot { item: Some(item), generation, next_vacant: None };
        (self.used, self.len) = (self.used.max(index + 1), self.len + 1);
        self.index.set(index, padded(bounds, 0.5 * self.margin));
        Ok(Handle { index: index as u32, generation })
    }

    /// Takes an item out.
    pub fn remove(&mut self, handle: Handle) -> Result<Item<'a, S>, Error> {
        let next_vacant = self.first_vacant;
        let slot = self.slot_mut(handle)?;
        let item = slot.item.take().ok_or(Error::BadIndex { index: handle.index() })?;
        slot.next_vacant = next_vacant;
        (self.first_vacant, self.len) = (Some(handle.index), self.len - 1);
        self.measure(handle.index());
        self.index.settle();
        Ok(item)
    }

    /// Puts another item under a handle, to change a shape or its layers, and returns the old one.
    #[allow(clippy::result_large_err, reason = "there is no heap to put the item on")]
    pub fn replace(
        &mut self,
        handle: Handle,
        item: Item<'a, S>,
    ) -> Result<Item<'a, S>, Refused<'a, S>> {
        let old = match item.bounds().map_err(Error::from).and(self.item_mut(handle)) {
            Ok(held) => core::mem::replace(held, item),
            Err(error) => return Err(Refused { item, error }),
        };
        self.measure(handle.index());
        self.index.settle();
        Ok(old)
    }

    /// Moves an item.
    pub fn set_pose(&mut self, handle: Handle, pose: impl Into<Pose>) -> Result<(), Error> {
        self.set_poses([(handle, pose.into())])
    }

    /// Moves many items, faster than one at a time. If a handle or a pose is refused, none moves.
    pub fn set_poses(
        &mut self,
        moves: impl IntoIterator<Item = (Handle, Pose), IntoIter: Clone>,
    ) -> Result<(), Error> {
        let moves = moves.into_iter();
        for (handle, pose) in moves.clone() {
            self.get(handle)?;
            if !pose.is_valid() {
                return Err(QueryError::BadPlacement.into());
            }
        }
        for (handle, pose) in moves {
            if let Ok(item) = self.item_mut(handle)
                && item.pose() != pose
            {
                item.set_pose(pose);
                self.measure(handle.index());
            }
        }
        self.index.settle();
        Ok(())
    }

    /// The item that a handle names.
    pub fn get(&self, handle: Handle) -> Result<&Item<'a, S>, Error> {
        let found = self
            .in_slot(handle.index())
            .filter(|(own, _)| *own == handle && handle.index() < self.used);
        found.map(|(_, item)| item).ok_or(Error::BadIndex { index: handle.index() })
    }

    /// Every item, in the order of the slots.
    pub fn iter(&self) -> impl Iterator<Item = (Handle, &Item<'a, S>)> + Clone {
        (0..self.used).filter_map(|index| self.in_slot(index))
    }

    #[inline(always)]
    fn in_slot(&self, index: usize) -> Option<(Handle, &Item<'a, S>)> {
        let slot = self.slots.get(index)?;
        Some((Handle { index: index as u32, generation: slot.generation }, slot.item.as_ref()?))
    }

    /// The item in a slot, if it is on one of a mask's layers.
    #[inline(always)]
    fn masked(&self, index: usize, mask: u32) -> Option<(Handle, &Body<'a, S>)> {
        let (handle, item) = self.in_slot(index)?;
        (item.layers & mask != 0).then_some((handle, &item.body))
    }

    fn slot_mut(&mut self, handle: Handle) -> Result<&mut Slot<'a, S>, Error> {
        self.get(handle)?;
        self.slots.get_mut(handle.index()).ok_or(Error::BadIndex { index: handle.index() })
    }

    fn item_mut(&mut self, handle: Handle) -> Result<&mut Item<'a, S>, Error> {
        self.slot_mut(handle)?.item.as_mut().ok_or(Error::BadIndex { index: handle.index() })
    }

    /// Gives the index a slot's box.
    #[inline]
    fn measure(&mut self, index: usize) {
        let bounds = self.in_slot(index).and_then(|(_, item)| item.bounds().ok());
        self.index.set(index, padded(bounds.unwrap_or(Aabb::EMPTY), 0.5 * self.margin));
    }
}
