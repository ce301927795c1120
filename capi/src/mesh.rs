//! Triangle meshes, and rays and shapes against them.

use core::ffi::c_void;

use crampon::Batch;
use crampon::ray::Outcome;
use crampon::scene::{self, Block, MeshRef, Triangles};
use crampon::shape::Posed as Placed;

use crate::answer::{Found, Impact, Manifold, reply, split};
use crate::convex::motion;
use crate::math::{Aabb, Motion, Pose, Ray};
use crate::memory::{
    Blocks, Mirror, bytes_of, filled, many, memory, one, one_mut, out, outs, read,
};
use crate::ray::{AnyHit, reply_hit};
use crate::shape::Posed;
use crate::status::{Status, run};
use crate::tree::{AlongVisitor, ItemVisitor, along, extents, go_on, needed};

/// Triangles in a tree. It points into the caller's memory; all zeros is a mesh without triangles.
#[repr(C)]
pub struct Mesh {
    opaque: [u64; 12],
}

/// The triangles to make a mesh of.
#[repr(C)]
pub struct MeshSource {
    /// Three floats for each vertex.
    pub vertices: *const f32,
    /// How many vertices there are.
    pub vertex_count: usize,
    /// Three vertex numbers for each triangle, or null if each has its own three vertices in turn.
    pub indices: *const u32,
    /// How many triangles there are.
    pub triangle_count: usize,
}

/// Where a ray meets a mesh.
#[repr(C)]
pub struct MeshHit {
    /// How far along the ray. `INFINITY` for a miss, and NaN in a batch for a ray that is not valid.
    pub d: f32,
    /// The weight of the triangle's second corner.
    pub s: f32,
    /// The weight of its third corner.
    pub t: f32,
    /// The triangle's position in the source.
    pub triangle: u32,
    /// The unit normal of the side from which the corners run anticlockwise, whichever side was hit.
    pub normal: [f32; 3],
}

/// The first touch of a moving shape on a mesh.
#[repr(C)]
pub struct MeshImpact {
    /// The status, the time and the contact, with the mesh as a.
    pub impact: Impact<3>,
    /// The triangle's position in the source.
    pub triangle: u32,
}

/// Whether a hit counts. `ray` is its place in a batch, or 0. Hits come in no fixed order, and some more than once.
pub type MeshHitFilter =
    Option<unsafe extern "C" fn(context: *mut c_void, ray: usize, hit: *const MeshHit) -> bool>;

/// Whether an impact counts.
pub type MeshImpactFilter =
    Option<unsafe extern "C" fn(context: *mut c_void, impact: *const MeshImpact) -> bool>;

/// Is shown a manifold, with the mesh as a.
pub type ManifoldVisitor =
    Option<unsafe extern "C" fn(context: *mut c_void, manifold: *const Manifold<3>)>;

unsafe impl Mirror for MeshHit {
    type Rust = scene::MeshHit;
}

impl From<Found<scene::MeshImpact>> for MeshImpact {
    fn from(found: Found<scene::MeshImpact>) -> Self {
        let (status, scene::MeshImpact { impact, triangle }) = split(found);
        Self { impact: Impact::new(status, impact), triangle }
    }
}

/// Few rays cross a mesh more often than this.
const FEW_CROSSINGS: usize = 64;

struct Stored {
    mesh: scene::Mesh<Blocks>,
    is_writable: bool,
}

const _: () = assert!(size_of::<Stored>() <= size_of::<Mesh>());

unsafe fn borrow<'a>(mesh: *const Mesh) -> Result<MeshRef<'a>, Status> {
    Ok(one(mesh.cast::<Stored>())?.mesh.borrowed())
}

unsafe fn writable<'a>(mesh: *mut Mesh) -> Result<&'a mut scene::Mesh<Blocks>, Status> {
    let Stored { mesh, is_writable } = one_mut(mesh.cast())?;
    is_writable.then_some(mesh).ok_or(Status::ReadOnly)
}

/// The mesh at the caller's pose, or at the origin for null.
pub(crate) unsafe fn placed<'a>(
    mesh: *const Mesh,
    pose: *const Pose<3>,
) -> Result<Placed<MeshRef<'a>>, Status> {
    let pose = if pose.is_null() { crampon::math::Pose::IDENTITY } else { *read(pose)? };
    Ok(Placed { pose, shape: borrow(mesh)? })
}

unsafe fn triangles<'a>(source: *const MeshSource) -> Result<Triangles<'a>, Status> {
    let &MeshSource { vertices, vertex_count, indices, triangle_count } = one(source)?;
    if !indices.is_null() {
        let (vertices, indices) =
            (many(vertices.cast(), vertex_count)?, many(indices.cast(), triangle_count)?);
        Ok(Triangles::Indexed { vertices, indices })
    } else if triangle_count.checked_mul(3) == Some(vertex_count) {
        Ok(Triangles::Separate(many(vertices.cast(), triangle_count)?))
    } else {
        Err(Status::LengthMismatch)
    }
}

/// A filter in the library's form; null accepts all.
unsafe fn accepts(
    filter: MeshHitFilter,
    context: *mut c_void,
) -> impl Fn(usize, &scene::MeshHit) -> bool {
    move |ray, hit| filter.is_none_or(|filter| filter(context, ray, MeshHit::of(hit)))
}

/// The memory that is enough for so many triangles. `CRAMPON_MESH_BYTES` is a constant that is no less.
#[unsafe(no_mangle)]
pub extern "C" fn crampon_mesh_bytes(triangles: usize) -> usize {
    bytes_of(scene::Mesh::blocks_needed(triangles))
}

/// Builds a mesh of a copy of the triangles. If they are refused, the mesh and the memory stay as they were.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_mesh_build(
    mesh: *mut Mesh,
    start: *mut c_void,
    bytes: usize,
    source: *const MeshSource,
) -> Status {
    run(|| {
        let (place, memory, triangles) =
            (out(mesh.cast())?, memory(start, bytes)?, triangles(source)?);
        triangles.check()?;
        let blocks =
            Blocks::cleared(memory, scene::Mesh::blocks_needed(one(source)?.triangle_count))?;
        place.write(Stored { mesh: scene::Mesh::build(blocks, triangles)?, is_writable: true });
        Ok(())
    })
}

/// Moves the triangles, which keep their number and order, much faster than a build.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_mesh_refit(mesh: *mut Mesh, source: *const MeshSource) -> Status {
    run(|| Ok(writable(mesh)?.refit(triangles(source)?)))
}

/// Stamps a built mesh with its layout and a checksum. The first `*length` bytes of its memory can then be stored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_mesh_to_bytes(mesh: *mut Mesh, length: *mut usize) -> Status {
    run(|| {
        out(length)?.write(writable(mesh)?.to_bytes().len());
        Ok(())
    })
}

/// Checks stored bytes, at a multiple of `CRAMPON_ALIGNMENT`, and reads the mesh where they lie, such as in flash.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_mesh_from_bytes(
    mesh: *mut Mesh,
    start: *const c_void,
    bytes: usize,
) -> Status {
    run(|| {
        let blocks = Blocks::read_only(many(start.cast(), bytes / size_of::<Block>())?);
        out(mesh.cast())?
            .write(Stored { mesh: scene::Mesh::from_blocks(blocks)?, is_writable: false });
        Ok(())
    })
}

/// A box that holds the mesh at a pose. Here and below, a null pose is the origin's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_mesh_bounds(
    mesh: *const Mesh,
    pose: *const Pose<3>,
    bounds: *mut Aabb<3>,
) -> Status {
    run(|| {
        out(Aabb::rust(bounds))?.write(placed(mesh, pose)?.bounds()?);
        Ok(())
    })
}

/// The hit with the least `d`; of several, the one on the lowest triangle. Here and below, `filter` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_mesh_closest_hit(
    mesh: *const Mesh,
    ray: *const Ray<3>,
    filter: MeshHitFilter,
    context: *mut c_void,
    hit: *mut MeshHit,
) -> Status {
    let accept = accepts(filter, context);
    run(|| {
        reply_hit(
            hit,
            borrow(mesh)?.closest_hit_where(read(ray)?, |hit| accept(0, hit)),
            scene::MeshHit::MISS,
        )
    })
}

/// Whether a ray meets any triangle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_mesh_any_hit(
    mesh: *const Mesh,
    ray: *const Ray<3>,
    filter: MeshHitFilter,
    context: *mut c_void,
) -> Status {
    let accept = accepts(filter, context);
    run(|| Ok(borrow(mesh)?.any_hit_where(read(ray)?, |hit| accept(0, hit))))
}

/// Writes the closest `capacity` crossings in order, and sets `*count` to how many there are in all.
/// Without end, a ray crosses a closed mesh an even number of times from outside, and an odd number from inside.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_mesh_all_hits(
    mesh: *const Mesh,
    ray: *const Ray<3>,
    filter: MeshHitFilter,
    context: *mut c_void,
    hits: *mut MeshHit,
    capacity: usize,
    count: *mut usize,
) -> Status {
    let accept = accepts(filter, context);
    run(|| {
        let (places, count) = (outs(MeshHit::rust(hits), capacity)?, out(count)?);
        let (mesh, ray, mut room) = (borrow(mesh)?, read(ray)?, FEW_CROSSINGS);
        // Filling all of a large array would take longer than the search, so it is filled only as far as needed.
        loop {
            let hits = places.get_mut(..room.min(capacity)).unwrap_or_default();
            let hits = filled(hits, scene::MeshHit::MISS);
            let found = *count.write(mesh.all_hits_where(ray, hits, |hit| accept(0, hit))?);
            if found.min(capacity) <= room {
                return Ok(found > 0);
            }
            room = found;
        }
    })
}

/// The closest hit of each ray.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_mesh_closest_hit_batch(
    mesh: *const Mesh,
    rays: *const Ray<3>,
    count: usize,
    filter: MeshHitFilter,
    context: *mut c_void,
    hits: *mut MeshHit,
) -> Status {
    run(|| {
        let (mesh, rays) = (borrow(mesh)?, many(Ray::rust(rays), count)?);
        let hits = filled(outs(MeshHit::rust(hits), count)?, scene::MeshHit::MISS);
        Ok(match filter {
            None => Batch::new().closest_hits(&mesh, rays, hits),
            _ => Batch::new().closest_hits_where(&mesh, rays, hits, accepts(filter, context)),
        })
    })
}

/// Whether each ray meets any triangle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_mesh_any_hit_batch(
    mesh: *const Mesh,
    rays: *const Ray<3>,
    count: usize,
    filter: MeshHitFilter,
    context: *mut c_void,
    answers: *mut AnyHit,
) -> Status {
    run(|| {
        let (mesh, rays) = (borrow(mesh)?, many(Ray::rust(rays), count)?);
        let answers = filled(outs(AnyHit::rust(answers), count)?, Outcome::Miss);
        Ok(match filter {
            None => Batch::new().any_hits(&mesh, rays, answers),
            _ => Batch::new().any_hits_where(&mesh, rays, answers, accepts(filter, context)),
        })
    })
}

/// Visits each triangle whose box shares a point with `bounds`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_mesh_overlapping(
    mesh: *const Mesh,
    bounds: *const Aabb<3>,
    visit: ItemVisitor,
    context: *mut c_void,
) -> Status {
    run(|| {
        let (mesh, visit) = (borrow(mesh)?, needed(visit)?);
        mesh.overlapping(read(bounds)?, |index, _| go_on(visit(context, index as u32)));
        Ok(())
    })
}

/// Visits triangles as `crampon_tree_along` visits items.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_mesh_along(
    mesh: *const Mesh,
    ray: *const Ray<3>,
    half_extents: *const f32,
    visit: AlongVisitor,
    context: *mut c_void,
) -> Status {
    run(|| {
        let (mesh, visit) = (borrow(mesh)?, along(visit, context)?);
        mesh.along(read(ray)?, extents(half_extents)?, |index, _| visit(index))?;
        Ok(())
    })
}

/// Whether a shape shares a point with any triangle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_mesh_overlap(
    mesh: *const Mesh,
    pose: *const Pose<3>,
    shape: *const Posed<3>,
) -> Status {
    run(|| Ok(placed(mesh, pose)?.overlap(read(shape)?)))
}

/// Visits the manifolds in which a shape is at most `max_distance` from a mesh. Inner edges give none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_mesh_manifolds(
    mesh: *const Mesh,
    pose: *const Pose<3>,
    shape: *const Posed<3>,
    max_distance: f32,
    visit: ManifoldVisitor,
    context: *mut c_void,
) -> Status {
    run(|| {
        let visit = needed(visit)?;
        placed(mesh, pose)?.manifolds(read(shape)?, max_distance, |manifold| {
            visit(context, &Manifold::new(Status::Hit, manifold));
        })?;
        Ok(())
    })
}

/// The triangle that a point of a mesh's manifold lies on, from the point's id.
#[unsafe(no_mangle)]
pub extern "C" fn crampon_mesh_triangle_of(id: u64) -> u32 {
    scene::Mesh::triangle_of(id)
}

/// When a moving shape first touches a mesh. If it starts in touch, this is its deepest contact.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_mesh_sweep(
    mesh: *const Mesh,
    pose: *const Pose<3>,
    shape: *const Posed<3>,
    shape_motion: *const Motion<3>,
    filter: MeshImpactFilter,
    context: *mut c_void,
    answer: *mut MeshImpact,
) -> Status {
    let accept =
        |&impact: &_| filter.is_none_or(|filter| filter(context, &Ok(Some(impact)).into()));
    run(|| {
        reply(answer, placed(mesh, pose)?.sweep_where(read(shape)?, motion(shape_motion)?, accept))
    })
}
