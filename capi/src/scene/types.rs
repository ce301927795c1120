//! What a scene's calls take and give.

use core::ffi::c_void;

use crampon::scene;

use crate::answer::{Found, Impact, Manifold, split};
use crate::memory::Mirror;
use crate::mesh::Mesh;
use crate::shape::Posed;
use crate::status::Status;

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
    /// Where it stands, and its shape or its composite unless it is a mesh.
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
    /// On a mesh, the triangle; on a composite, the piece; on a shape, `UINT32_MAX`.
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
    /// On a mesh, the triangle; on a composite, the piece; on a shape, `UINT32_MAX`.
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

/// Is shown a manifold of a pair of items. A pair with a mesh or a composite may have several.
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
