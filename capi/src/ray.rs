//! Rays against planes, parallelograms and triangles.

use core::ffi::c_void;

use crampon::ray::{self, Outcome, Parallelogram, PatchSet, Plane, groups_needed};
use crampon::shape::Triangle;
use crampon::{Batch, QueryError};

use crate::math::Ray;
use crate::memory::{ALIGNMENT, Mirror, filled, many, memory, one, out, outs, read};
use crate::status::{Status, run};

/// Which points `p0 + s*u + t*v` belong to a patch, and what its nine floats are.
#[repr(u32)]
pub enum PatchKind {
    /// All of them. The floats are p0, u and v.
    Plane,
    /// Those with `s` and `t` from 0 to 1. The floats are p0, u and v.
    Parallelogram,
    /// Those of the triangle whose corners the floats are, with p0 the first.
    Triangle,
}

/// Where a ray meets a patch: `origin + d*direction = p0 + s*u + t*v`.
#[repr(C)]
pub struct Hit {
    /// How far along the ray. `INFINITY` for a miss, and NaN where the ray or the patch is not valid.
    pub d: f32,
    /// How far along the patch's first side.
    pub s: f32,
    /// How far along its second side.
    pub t: f32,
}

/// Where a ray meets a set of patches.
#[repr(C)]
pub struct SetHit {
    /// The point.
    pub hit: Hit,
    /// The patch's position in the set.
    pub patch: u32,
}

/// A batch's answer to whether a ray meets anything: `CRAMPON_MISS`, `CRAMPON_HIT` or `CRAMPON_BAD_RAY`.
#[repr(transparent)]
pub struct AnyHit(u8);

/// The ray is not finite.
pub const BAD_RAY: u8 = 2;

const _: () = assert!(
    Outcome::Miss as u8 == 0 && Outcome::Hit as u8 == 1 && Outcome::BadRay as u8 == BAD_RAY
);

unsafe impl Mirror for Hit {
    type Rust = ray::Hit;
}
unsafe impl Mirror for SetHit {
    type Rust = ray::SetHit;
}
unsafe impl Mirror for AnyHit {
    type Rust = Outcome;
}

/// Evaluates `$body` with `$P` as the type of patch that a kind names.
macro_rules! with_kind {
    ($kind:expr, $P:ident => $body:expr) => {
        run(|| match $kind {
            kind if kind == PatchKind::Plane as u32 => {
                type $P = Plane;
                $body
            }
            kind if kind == PatchKind::Parallelogram as u32 => {
                type $P = Parallelogram;
                $body
            }
            kind if kind == PatchKind::Triangle as u32 => {
                type $P = Triangle;
                $body
            }
            _ => Err(Status::BadShape),
        })
    };
}

/// Writes a single ray's hit, or `miss`, and returns its status.
#[inline(always)]
pub(crate) unsafe fn reply_hit<T: Mirror>(
    hit: *mut T,
    found: Result<Option<T::Rust>, QueryError>,
    miss: T::Rust,
) -> Result<bool, Status> {
    let (place, found) = (out(T::rust(hit))?, found?);
    let is_hit = found.is_some();
    place.write(found.unwrap_or(miss));
    Ok(is_hit)
}

/// A ray against one patch of nine floats; `kind` is a `CramponPatchKind`. Borders and both faces count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_patch_hit(
    kind: u32,
    patch: *const f32,
    ray: *const Ray<3>,
    hit: *mut Hit,
) -> Status {
    with_kind!(kind, P => reply_hit(hit, read(ray)?.hit(one(patch.cast::<P>())?), ray::Hit::MISS))
}

/// Ray `i` against patch `i`, or one of either against each of the other, with a hit for each pairing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_patch_hit_batch(
    kind: u32,
    patches: *const f32,
    patch_count: usize,
    rays: *const Ray<3>,
    ray_count: usize,
    hits: *mut Hit,
) -> Status {
    let batch = Batch::new();
    let hits = |count| {
        outs(Hit::rust(hits), count)
            .map(|places| filled(places, ray::Hit { d: 0.0, s: 0.0, t: 0.0 }))
    };
    with_kind!(kind, P => Ok(match (many(Ray::rust(rays), ray_count)?, many(patches.cast::<P>(), patch_count)?) {
        (rays, [patch]) => batch.rays_on_patch(rays, patch, hits(ray_count)?),
        ([ray], patches) => batch.ray_on_patches(ray, patches, hits(patch_count)?),
        _ if ray_count != patch_count => return Err(Status::LengthMismatch),
        (rays, patches) => batch.rays_on_patches(rays, patches, hits(ray_count)?),
    }))
}

/// The most patches in a set. Beyond some dozens of triangles that seldom change, a mesh is faster.
const SET_CAPACITY: usize = if cfg!(target_os = "none") { 32 } else { 1024 };

/// Patches of one kind, packed to be searched without a tree. It lives in the caller's memory.
pub struct Set {}

#[repr(C)]
struct Stored<P> {
    kind: u32,
    patches: PatchSet<P, { groups_needed(SET_CAPACITY) }>,
}

/// Evaluates `$body` with `$patches` as a set under its own type.
macro_rules! with_set {
    ($set:expr, $patches:ident => $body:expr) => {
        with_kind!(*one($set.cast::<u32>())?, P => {
            let $patches = &one($set.cast::<Stored<P>>())?.patches;
            $body
        })
    };
}

/// The memory that a set takes.
#[unsafe(no_mangle)]
pub extern "C" fn crampon_set_bytes() -> usize {
    size_of::<Stored<Triangle>>().next_multiple_of(ALIGNMENT)
}

/// Makes a set of up to 1,024 patches (32 on bare metal), which it copies, and points `set` at it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_set_build(
    set: *mut *const Set,
    start: *mut c_void,
    bytes: usize,
    kind: u32,
    patches: *const f32,
    count: usize,
) -> Status {
    with_kind!(kind, P => {
        const { assert!(size_of::<Stored<P>>() == size_of::<Stored<Triangle>>()) };
        let (set, patches) = (out(set)?, many(patches.cast::<P>(), count)?);
        let stored = memory::<Stored<P>>(start, bytes)?.first_mut().ok_or(Status::NoRoom)?;
        let is_finite = |&value: &f32| value.is_finite();
        if count > SET_CAPACITY {
            return Err(Status::TooLarge);
        } else if !many(patches.as_ptr().cast(), 9 * count)?.iter().all(is_finite) {
            return Err(Status::NotFinite);
        }
        // A set is plain numbers. It is zeroed in place, as a new one would not fit on the stack.
        stored.as_mut_ptr().write_bytes(0, 1);
        let stored = stored.assume_init_mut();
        stored.kind = kind;
        stored.patches.clear();
        set.write(start.cast());
        Ok(patches.iter().try_for_each(|patch| stored.patches.push(patch)))
    })
}

/// The hit with the least `d`; of several, the one on the lowest patch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_set_closest_hit(
    set: *const Set,
    ray: *const Ray<3>,
    hit: *mut SetHit,
) -> Status {
    with_set!(set, patches => reply_hit(hit, patches.closest_hit(read(ray)?), ray::SetHit::MISS))
}

/// Whether a ray meets any patch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_set_any_hit(set: *const Set, ray: *const Ray<3>) -> Status {
    with_set!(set, patches => Ok(patches.any_hit(read(ray)?)))
}

/// The closest hit of each ray.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_set_closest_hit_batch(
    set: *const Set,
    rays: *const Ray<3>,
    count: usize,
    hits: *mut SetHit,
) -> Status {
    let (rays, hits) = (many(Ray::rust(rays), count), outs(SetHit::rust(hits), count));
    with_set!(set, patches => Ok(Batch::new().closest_in_set(patches, rays?, filled(hits?, ray::SetHit::MISS))))
}

/// Whether each ray meets any patch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_set_any_hit_batch(
    set: *const Set,
    rays: *const Ray<3>,
    count: usize,
    answers: *mut AnyHit,
) -> Status {
    let (rays, answers) = (many(Ray::rust(rays), count), outs(AnyHit::rust(answers), count));
    with_set!(set, patches => Ok(Batch::new().any_in_set(patches, rays?, filled(answers?, Outcome::Miss))))
}
