//! Scenes of shapes and meshes that come, move and go.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use crampon::Batch;
use crampon::scene::{self, Block, Body, Scene as World, Slot};

use crate::answer::{Found, Impact, Manifold, reply, split};
use crate::convex::motion;
use crate::math::{Motion, Pose, Ray};
use crate::memory::{Mirror, bytes_of, many, many_mut, memory, one, one_mut, read};
use crate::mesh::{Mesh, placed};
use crate::scratch::{Scratch, polytopes};
use crate::shape::{Posed, Shape};
use crate::status::{Status, run};
use crate::tree::{go_on, needed};

/// Posed shapes and meshes, in the caller's memory, which must not move. Every change is seen by the next query.
pub struct Scene {}

/// Names an item of a scene. One whose item was removed is refused, and so is one of all zeros.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Handle {
    /// The item's slot, for the caller's own arrays. Slots are used from 0 up, and freed ones first.
    pub index: u32,
    /// Tells the slot's items apart.
    pub generation: u32,
}

/// What a scene holds under one handle.
#[repr(C)]
pub struct Item {
    /// Where it stands, and its shape unless it is a mesh.
    pub posed: Posed<3>,
    /// Null, or a mesh. Its memory stays unchanged while it is in the scene; many items may share it.
    pub mesh: *const Mesh,
    /// A bit for each layer that it is on. A query finds it if the query's mask has one of them.
    pub layers: u32,
    /// The layers that it makes pairs with. Each item of a pair must accept the other.
    pub mask: u32,
}

/// Where a ray meets a scene.
#[repr(C)]
pub struct SceneHit {
    /// `CRAMPON_HIT` where it does.
    pub status: Status,
    /// The item.
    pub handle: Handle,
    /// How far along the ray.
    pub d: f32,
    /// A unit normal in the world's frame.
    pub normal: [f32; 3],
    /// On a mesh, the triangle; on a shape, `UINT32_MAX`.
    pub triangle: u32,
    /// On a mesh, the weight of the triangle's second corner.
    pub s: f32,
    /// On a mesh, the weight of its third corner.
    pub t: f32,
    /// Whether the ray starts on or inside a shape.
    pub at_start: bool,
}

/// The first touch of a moving shape on a scene.
#[repr(C)]
pub struct SceneImpact {
    /// The status, the time and the contact, with the item as a.
    pub impact: Impact<3>,
    /// The item.
    pub handle: Handle,
    /// On a mesh, the triangle; on a shape, `UINT32_MAX`.
    pub triangle: u32,
}

/// Whether a hit counts. `ray` is its place in a batch, or 0.
pub type SceneHitFilter =
    Option<unsafe extern "C" fn(context: *mut c_void, ray: usize, hit: *const SceneHit) -> bool>;

/// Whether an impact counts.
pub type SceneImpactFilter =
    Option<unsafe extern "C" fn(context: *mut c_void, impact: *const SceneImpact) -> bool>;

/// Is shown an item. Returning false stops the search.
pub type HandleVisitor = Option<unsafe extern "C" fn(context: *mut c_void, item: Handle) -> bool>;

/// Is shown a manifold, with the item as a.
pub type ItemManifoldVisitor =
    Option<unsafe extern "C" fn(context: *mut c_void, item: Handle, manifold: *const Manifold<3>)>;

/// Is shown a pair of items.
pub type PairVisitor = Option<unsafe extern "C" fn(context: *mut c_void, a: Handle, b: Handle)>;

/// Is shown a manifold of a pair of items. A pair with a mesh may have several.
pub type PairManifoldVisitor = Option<
    unsafe extern "C" fn(context: *mut c_void, a: Handle, b: Handle, manifold: *const Manifold<3>),
>;

unsafe impl Mirror for Handle {
    type Rust = scene::Handle;
}

impl From<scene::Handle> for Handle {
    fn from(handle: scene::Handle) -> Self {
        // SAFETY: the layouts are the same.
        unsafe { *Self::of(&handle) }
    }
}

impl From<Handle> for scene::Handle {
    fn from(handle: Handle) -> Self {
        // SAFETY: the layouts are the same, and any numbers make a handle.
        unsafe { *Handle::rust(&handle) }
    }
}

impl From<Found<scene::SceneHit>> for SceneHit {
    fn from(found: Found<scene::SceneHit>) -> Self {
        let (status, scene::SceneHit { handle, d, normal, triangle, s, t, at_start }) =
            split(found);
        Self { status, handle: handle.into(), d, normal: normal.0, triangle, s, t, at_start }
    }
}

impl From<Found<scene::SceneImpact>> for SceneImpact {
    fn from(found: Found<scene::SceneImpact>) -> Self {
        let (status, scene::SceneImpact { handle, impact, triangle }) = split(found);
        Self { impact: Impact::new(status, impact), handle: handle.into(), triangle }
    }
}

/// The start of a scene's memory. Its slots follow, and then its blocks.
type Stored = World<'static, Shape<3>>;
type StoredSlot = Slot<'static, Shape<3>>;

const HEAD_BLOCKS: usize = size_of::<Stored>().div_ceil(size_of::<Block>());

const fn slot_blocks(capacity: usize) -> usize {
    capacity.saturating_mul(size_of::<StoredSlot>()).div_ceil(size_of::<Block>())
}

unsafe fn view<'a>(scene: *const Scene) -> Result<&'a Stored, Status> {
    one(scene.cast())
}

unsafe fn change<'a>(scene: *mut Scene) -> Result<&'a mut Stored, Status> {
    one_mut(scene.cast())
}

unsafe fn stored_item(item: *const Item) -> Result<scene::Item<'static, Shape<3>>, Status> {
    let &Item { ref posed, mesh, layers, mask } = one(item)?;
    let body = if mesh.is_null() {
        Body::Shape(*read(posed)?)
    } else {
        Body::Mesh(placed(mesh, &posed.pose)?)
    };
    Ok(scene::Item { body, layers, mask })
}

/// A filter in the library's form; null accepts all.
unsafe fn accepts(
    filter: SceneHitFilter,
    context: *mut c_void,
) -> impl Fn(usize, &scene::SceneHit) -> bool {
    move |ray, &hit| filter.is_none_or(|filter| filter(context, ray, &Ok(Some(hit)).into()))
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
        let (scene, blocks) = (one_mut(scene)?, memory::<Block>(start, bytes)?);
        let fits = bytes >= crampon_scene_bytes(capacity);
        let parts = blocks.split_at_mut_checked(HEAD_BLOCKS + slot_blocks(capacity));
        let (front, blocks) = parts.filter(|_| fits).ok_or(Status::NoRoom)?;
        let head = front.as_mut_ptr();
        let slots = head.add(HEAD_BLOCKS).cast::<StoredSlot>();
        many_mut(slots.cast(), capacity)?.fill(MaybeUninit::new(StoredSlot::EMPTY));
        head.cast::<Stored>().write(Stored::new(many_mut(slots, capacity)?, blocks)?);
        *scene = head.cast();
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
        let handle = one_mut(handle)?;
        *handle =
            change(scene)?.insert(stored_item(item)?).map_err(|refused| refused.error)?.into();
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
        let (scene, items, handles) =
            (change(scene)?, many(items, count)?, many_mut(Handle::rust(handles), count)?);
        handles.fill(Default::default());
        let (mut places, mut outcome) = (handles.iter_mut(), Ok(()));
        let items = items
            .iter()
            .map_while(|item| stored_item(item).map_err(|status| outcome = Err(status)).ok());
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
        *one_mut(Pose::rust(pose))? = view(scene)?.get(handle.into())?.pose();
        Ok(())
    })
}

/// The closest hit on the items that are on one of a mask's layers. Here and below, `filter` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_scene_closest_hit(
    scene: *const Scene,
    ray: *const Ray<3>,
    mask: u32,
    filter: SceneHitFilter,
    context: *mut c_void,
    hit: *mut SceneHit,
) -> Status {
    let accept = accepts(filter, context);
    run(|| reply(hit, view(scene)?.closest_hit_where(read(ray)?, mask, |hit| accept(0, hit))))
}

/// Whether a ray meets any item.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_scene_any_hit(
    scene: *const Scene,
    ray: *const Ray<3>,
    mask: u32,
    filter: SceneHitFilter,
    context: *mut c_void,
) -> Status {
    let accept = accepts(filter, context);
    run(|| Ok(view(scene)?.any_hit_where(read(ray)?, mask, |hit| accept(0, hit))))
}

/// The closest hit of each ray.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_scene_closest_hit_batch(
    scene: *const Scene,
    rays: *const Ray<3>,
    count: usize,
    mask: u32,
    filter: SceneHitFilter,
    context: *mut c_void,
    hits: *mut SceneHit,
) -> Status {
    run(|| {
        let (rays, hits) = (many(Ray::rust(rays), count)?, many_mut(hits, count)?);
        Ok(Batch::new().scene_hits_where(view(scene)?, rays, mask, hits, accepts(filter, context)))
    })
}

/// Visits each item that shares a point with a shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_scene_overlapping(
    scene: *const Scene,
    shape: *const Posed<3>,
    mask: u32,
    visit: HandleVisitor,
    context: *mut c_void,
) -> Status {
    run(|| {
        let visit = needed(visit)?;
        view(scene)?.overlapping(read(shape)?, mask, |item| go_on(visit(context, item.into())))?;
        Ok(())
    })
}

/// Visits the manifolds in which a shape is at most `max_distance` from the items.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_scene_manifolds(
    scene: *const Scene,
    shape: *const Posed<3>,
    max_distance: f32,
    mask: u32,
    visit: ItemManifoldVisitor,
    context: *mut c_void,
) -> Status {
    run(|| {
        let visit = needed(visit)?;
        view(scene)?.manifolds(read(shape)?, max_distance, mask, |item, manifold| {
            visit(context, item.into(), &Manifold::new(Status::Hit, manifold));
        })?;
        Ok(())
    })
}

/// When a moving shape first touches an item; the items stand still. If it starts in touch, this is its deepest contact.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_scene_sweep(
    scene: *const Scene,
    shape: *const Posed<3>,
    shape_motion: *const Motion<3>,
    mask: u32,
    filter: SceneImpactFilter,
    context: *mut c_void,
    answer: *mut SceneImpact,
) -> Status {
    let accept =
        |&impact: &_| filter.is_none_or(|filter| filter(context, &Ok(Some(impact)).into()));
    run(|| {
        reply(answer, view(scene)?.sweep_where(read(shape)?, motion(shape_motion)?, mask, accept))
    })
}

/// Visits each pair of items that accept each other's layers and whose boxes are within the margin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_scene_nearby_pairs(
    scene: *const Scene,
    visit: PairVisitor,
    context: *mut c_void,
) -> Status {
    run(|| {
        let visit = needed(visit)?;
        view(scene).map(|scene| scene.nearby_pairs(|a, b| visit(context, a.into(), b.into())))
    })
}

/// Visits each of those pairs that share a point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_scene_overlapping_pairs(
    scene: *const Scene,
    visit: PairVisitor,
    context: *mut c_void,
) -> Status {
    run(|| {
        let visit = needed(visit)?;
        Ok(Batch::new().overlapping_pairs(view(scene)?, |a, b| visit(context, a.into(), b.into())))
    })
}

/// Visits the manifolds of those pairs that are within the margin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_scene_touching_pairs(
    scene: *const Scene,
    scratch: *mut Scratch,
    visit: PairManifoldVisitor,
    context: *mut c_void,
) -> Status {
    run(|| {
        let (visit, scratch) = (needed(visit)?, polytopes(scratch)?);
        Ok(Batch::new().touching_pairs(view(scene)?, scratch, |a, b, manifold| {
            visit(context, a.into(), b.into(), &Manifold::new(Status::Hit, manifold));
        }))
    })
}
