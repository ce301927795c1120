//! Making a scene in the caller's memory, and changing its items.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use crampon::scene::{self, Block, Body, Scene as World, Slot};

use super::types::{Handle, Item, Scene};
use crate::composite;
use crate::math::Pose;
use crate::memory::{Mirror, bytes_of, filled, many, memory, one, one_mut, out, outs, read};
use crate::mesh::placed;
use crate::shape::{Kind, Shape};
use crate::status::{Status, run};

/// The start of a scene's memory. Its slots follow, and then its blocks.
type Stored = World<'static, Shape<3>>;
type StoredSlot = Slot<'static, Shape<3>>;

const HEAD_BLOCKS: usize = size_of::<Stored>().div_ceil(size_of::<Block>());

const fn slot_blocks(capacity: usize) -> usize {
    capacity.saturating_mul(size_of::<StoredSlot>()).div_ceil(size_of::<Block>())
}

pub(super) unsafe fn view<'a>(scene: *const Scene) -> Result<&'a Stored, Status> {
    one(scene.cast())
}

unsafe fn change<'a>(scene: *mut Scene) -> Result<&'a mut Stored, Status> {
    one_mut(scene.cast())
}

unsafe fn stored_item(item: *const Item) -> Result<scene::Item<'static, Shape<3>>, Status> {
    // Field by field, as the shape of an item that has a mesh need not be set.
    let item = one(item.cast::<MaybeUninit<Item>>())?.as_ptr();
    let (mesh, layers, mask) = ((*item).mesh, (*item).layers, (*item).mask);
    let (pose, shape) = (&raw const (*item).posed.pose, &raw const (*item).posed.shape);
    let body = if !mesh.is_null() {
        Body::Mesh(placed(mesh, pose)?)
    } else if (*shape).kind == Kind::Composite as u32 {
        Body::Composite(composite::placed((*shape).r#as.composite, pose)?)
    } else {
        Body::Shape(*read(&raw const (*item).posed)?)
    };
    Ok(scene::Item { body, layers, mask })
}

/// The memory for a scene of so many items. `CRAMPON_SCENE_BYTES` is a constant that is no less.
#[unsafe(no_mangle)]
pub extern "C" fn crampon_scene_bytes(capacity: usize) -> usize {
    bytes_of(World::blocks_needed(capacity).saturating_add(HEAD_BLOCKS + slot_blocks(capacity)))
}

/// Makes an empty scene, and points `scene` at it. There is nothing to destroy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_scene_init(
    scene: *mut *mut Scene,
    start: *mut c_void,
    bytes: usize,
    capacity: usize,
) -> Status {
    run(|| {
        let (scene, blocks) = (out(scene)?, memory::<Block>(start, bytes)?);
        let used = blocks.get_mut(..crampon_scene_bytes(capacity) / size_of::<Block>());
        let parts =
            used.and_then(|used| used.split_at_mut_checked(HEAD_BLOCKS + slot_blocks(capacity)));
        let (front, blocks) = parts.ok_or(Status::NoRoom)?;
        let head = front.as_mut_ptr();
        let slots = filled(outs(head.add(HEAD_BLOCKS).cast(), capacity)?, StoredSlot::EMPTY);
        head.cast::<Stored>().write(Stored::new(slots, filled(blocks, Block::ZERO))?);
        scene.write(head.cast());
        Ok(())
    })
}

/// Sets how far apart two items may be and still make a touching pair. It starts at zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_scene_set_margin(scene: *mut Scene, margin: f32) -> Status {
    run(|| Ok(change(scene)?.set_margin(margin)))
}

/// Adds a copy of an item.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_scene_insert(
    scene: *mut Scene,
    item: *const Item,
    handle: *mut Handle,
) -> Status {
    run(|| {
        out(handle)?.write(
            change(scene)?.insert(stored_item(item)?).map_err(|refused| refused.error)?.into(),
        );
        Ok(())
    })
}

/// Adds copies of many items, faster than one at a time. It stops at the first that is refused, and leaves
/// zeros in the handles from there on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_scene_insert_all(
    scene: *mut Scene,
    items: *const Item,
    count: usize,
    handles: *mut Handle,
) -> Status {
    run(|| {
        let (scene, items) = (change(scene)?, many(items.cast::<MaybeUninit<Item>>(), count)?);
        let handles = filled(outs(Handle::rust(handles), count)?, Default::default());
        let (mut places, mut outcome) = (handles.iter_mut(), Ok(()));
        let items = items.iter().map_while(|item| {
            stored_item(item.as_ptr()).map_err(|status| outcome = Err(status)).ok()
        });
        let added = |handle| places.next().into_iter().for_each(|place| *place = handle);
        scene.insert_all(items, added).map_err(|refused| refused.error)?;
        outcome
    })
}

/// Puts another item under a handle, to change a shape or its layers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_scene_replace(
    scene: *mut Scene,
    handle: Handle,
    item: *const Item,
) -> Status {
    run(|| {
        Ok(change(scene)?
            .replace(handle.into(), stored_item(item)?)
            .map(drop)
            .map_err(|refused| refused.error))
    })
}

/// Takes an item out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_scene_remove(scene: *mut Scene, handle: Handle) -> Status {
    run(|| Ok(change(scene)?.remove(handle.into()).map(drop)))
}

/// Moves items, faster in one call than in many. If a handle or a pose is refused, none moves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_scene_set_poses(
    scene: *mut Scene,
    handles: *const Handle,
    poses: *const Pose<3>,
    count: usize,
) -> Status {
    run(|| {
        let (handles, poses) =
            (many(Handle::rust(handles), count)?, many(Pose::rust(poses), count)?);
        Ok(change(scene)?.set_poses(handles.iter().copied().zip(poses.iter().copied())))
    })
}

/// Where an item stands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_scene_pose(
    scene: *const Scene,
    handle: Handle,
    pose: *mut Pose<3>,
) -> Status {
    run(|| {
        out(Pose::rust(pose))?.write(view(scene)?.get(handle.into())?.pose());
        Ok(())
    })
}
