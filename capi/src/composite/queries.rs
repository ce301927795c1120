//! Rays, shapes and other composites against a composite, which is a. A null pose is the origin's, and a filter may be null.

use core::ffi::c_void;

use crampon::{Batch, scene};

use super::stored::{Composite, placed};
use crate::answer::{Found, Impact, Manifold, reply, split};
use crate::convex::motion;
use crate::manifold::PairCache;
use crate::math::{Aabb, Motion, Pose, Ray};
use crate::memory::{Answer, Mirror, many, many_mut, out, read};
use crate::mesh::{ManifoldVisitor, MeshImpact, MeshImpactFilter};
use crate::shape::Posed;
use crate::status::{Status, run};
use crate::tree::{ItemVisitor, go_on, needed};

/// Where a ray meets a composite.
#[repr(C)]
pub struct PieceHit {
    /// `CRAMPON_HIT` where it does.
    pub status: Status,
    /// How far along the ray.
    pub d: f32,
    /// A unit normal in the world's frame.
    pub normal: [f32; 3],
    /// The piece's number.
    pub piece: u32,
    /// On a triangle, the weight of its second corner.
    pub s: f32,
    /// On a triangle, the weight of its third corner.
    pub t: f32,
    /// Whether the ray starts on or inside a solid.
    pub at_start: bool,
}

/// The first touch of a moving composite on another.
#[repr(C)]
pub struct CompositeImpact {
    /// The status, the time and the contact, with the one that moves as b.
    pub impact: Impact<3>,
    /// The numbers of a's piece and of b's.
    pub pieces: [u32; 2],
}

/// Whether a hit counts.
pub type PieceHitFilter =
    Option<unsafe extern "C" fn(context: *mut c_void, hit: *const PieceHit) -> bool>;

/// Whether an impact counts.
pub type CompositeImpactFilter =
    Option<unsafe extern "C" fn(context: *mut c_void, impact: *const CompositeImpact) -> bool>;

/// Is shown a manifold, and for each of its points four times the place of its manifold in the last call, plus its own
/// place there, or -1 if it is new.
pub type CachedManifoldVisitor = Option<
    unsafe extern "C" fn(context: *mut c_void, manifold: *const Manifold<3>, previous: *const i32),
>;

/// Is shown a manifold of one of a batch's shapes, or one without points whose status is that shape's error.
pub type ShapeManifoldVisitor =
    Option<unsafe extern "C" fn(context: *mut c_void, shape: usize, manifold: *const Manifold<3>)>;

impl From<Found<scene::PieceHit>> for PieceHit {
    fn from(found: Found<scene::PieceHit>) -> Self {
        let (status, scene::PieceHit { d, normal, piece, s, t, at_start }) = split(found);
        Self { status, d, normal: normal.0, piece, s, t, at_start }
    }
}

impl From<Found<scene::CompositeImpact>> for CompositeImpact {
    fn from(found: Found<scene::CompositeImpact>) -> Self {
        let (status, scene::CompositeImpact { impact, pieces }) = split(found);
        Self { impact: Impact::new(status, impact), pieces }
    }
}

/// A box that holds a composite at a pose. Here and below, a null pose is the origin's, and `filter` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_composite_bounds(
    composite: *const Composite,
    pose: *const Pose<3>,
    bounds: *mut Aabb<3>,
) -> Status {
    run(|| {
        out(Aabb::rust(bounds))?.write(placed(composite, pose)?.world_bounds()?);
        Ok(())
    })
}

/// The hit with the least `d`; of several, the one on the lowest piece.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_composite_closest_hit(
    composite: *const Composite,
    pose: *const Pose<3>,
    ray: *const Ray<3>,
    filter: PieceHitFilter,
    context: *mut c_void,
    hit: *mut PieceHit,
) -> Status {
    let accept = |&hit: &_| filter.is_none_or(|filter| filter(context, &Ok(Some(hit)).into()));
    run(|| reply(hit, placed(composite, pose)?.closest_hit_where(read(ray)?, accept)))
}

/// Whether a ray meets any piece.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_composite_any_hit(
    composite: *const Composite,
    pose: *const Pose<3>,
    ray: *const Ray<3>,
) -> Status {
    run(|| Ok(placed(composite, pose)?.any_hit(read(ray)?)))
}

/// Visits each piece that shares a point with a shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_composite_overlapping(
    composite: *const Composite,
    pose: *const Pose<3>,
    shape: *const Posed<3>,
    visit: ItemVisitor,
    context: *mut c_void,
) -> Status {
    run(|| {
        let visit = needed(visit)?;
        placed(composite, pose)?.overlapping(read(shape)?, |piece| go_on(visit(context, piece)))?;
        Ok(())
    })
}

/// Visits the manifolds in which a shape is at most `max_distance` from a composite. `crampon_mesh_triangle_of` gives a
/// point's piece.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_composite_manifolds(
    composite: *const Composite,
    pose: *const Pose<3>,
    shape: *const Posed<3>,
    max_distance: f32,
    visit: ManifoldVisitor,
    context: *mut c_void,
) -> Status {
    run(|| {
        let visit = needed(visit)?;
        placed(composite, pose)?.manifolds(read(shape)?, max_distance, |found| {
            visit(context, &Manifold::new(Status::Hit, found))
        })?;
        Ok(())
    })
}

/// The same from the last points, while the shape has hardly moved and the pieces near it are the same. Each manifold
/// takes one of the body's caches, of which up to eight are used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_composite_manifolds_cached(
    composite: *const Composite,
    pose: *const Pose<3>,
    shape: *const Posed<3>,
    max_distance: f32,
    caches: *mut PairCache<3>,
    count: usize,
    visit: CachedManifoldVisitor,
    context: *mut c_void,
) -> Status {
    run(|| {
        let (visit, caches) = (needed(visit)?, many_mut(PairCache::rust(caches), count)?);
        placed(composite, pose)?.manifolds_cached(
            read(shape)?,
            max_distance,
            caches,
            |found, previous| {
                let previous = previous.map(|place| place.map_or(-1, |place| place as i32));
                visit(context, &Manifold::new(Status::Hit, found), previous.as_ptr());
            },
        )?;
        Ok(())
    })
}

/// The manifolds of each of many shapes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_composite_manifolds_batch(
    composite: *const Composite,
    pose: *const Pose<3>,
    shapes: *const Posed<3>,
    count: usize,
    max_distance: f32,
    visit: ShapeManifoldVisitor,
    context: *mut c_void,
) -> Status {
    run(|| {
        let (visit, shapes) = (needed(visit)?, many(Posed::rust(shapes), count)?);
        Batch::new().composite_manifolds(
            &placed(composite, pose)?,
            shapes,
            max_distance,
            |index, found| {
                visit(
                    context,
                    index,
                    &found.map_or_else(
                        |error| Err(error).into(),
                        |found| Manifold::new(Status::Hit, found),
                    ),
                );
            },
        );
        Ok(())
    })
}

/// When a moving shape first touches a composite. If it starts in touch, this is its deepest contact. The answer's
/// `triangle` is the piece.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_composite_sweep(
    composite: *const Composite,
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
        reply(
            answer,
            placed(composite, pose)?.sweep_where(read(shape)?, motion(shape_motion)?, accept),
        )
    })
}

/// The first touch of each of many shapes, with the motion at the same index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_composite_sweep_batch(
    composite: *const Composite,
    pose: *const Pose<3>,
    shapes: *const Posed<3>,
    motions: *const Motion<3>,
    count: usize,
    answers: *mut MeshImpact,
) -> Status {
    run(|| {
        let (shapes, motions) =
            (many(Posed::rust(shapes), count)?, many(Motion::rust(motions), count)?);
        Ok(Batch::new().composite_sweep(
            &placed(composite, pose)?,
            shapes,
            motions,
            Answer::places(answers, count)?,
        ))
    })
}

/// Whether two composites share a point. If they do, `pieces` gets the number of one such piece of each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_composites_overlap(
    a: *const Composite,
    a_pose: *const Pose<3>,
    b: *const Composite,
    b_pose: *const Pose<3>,
    pieces: *mut u32,
) -> Status {
    run(|| {
        let found = placed(a, a_pose)?.overlap_composite(&placed(b, b_pose)?)?;
        out(pieces.cast::<[u32; 2]>())?.write(found.unwrap_or_default());
        Ok(found.is_some())
    })
}

/// Visits the manifolds of each of b's pieces with a. Only a's seams are not felt, so of a level and a compound it is
/// the level.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_composites_manifolds(
    a: *const Composite,
    a_pose: *const Pose<3>,
    b: *const Composite,
    b_pose: *const Pose<3>,
    max_distance: f32,
    visit: ManifoldVisitor,
    context: *mut c_void,
) -> Status {
    run(|| {
        let visit = needed(visit)?;
        placed(a, a_pose)?.manifolds_composite(&placed(b, b_pose)?, max_distance, |found| {
            visit(context, &Manifold::new(Status::Hit, found))
        })?;
        Ok(())
    })
}

/// For a point of a manifold whose b is a composite, the low sixteen bits of the number of b's piece.
#[unsafe(no_mangle)]
pub extern "C" fn crampon_second_piece_of(id: u64) -> u32 {
    scene::second_piece_of(id)
}

/// When b first touches a, as it moves, and turns about its position.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_composites_sweep(
    a: *const Composite,
    a_pose: *const Pose<3>,
    b: *const Composite,
    b_pose: *const Pose<3>,
    b_motion: *const Motion<3>,
    filter: CompositeImpactFilter,
    context: *mut c_void,
    answer: *mut CompositeImpact,
) -> Status {
    let accept =
        |&impact: &_| filter.is_none_or(|filter| filter(context, &Ok(Some(impact)).into()));
    run(|| {
        reply(
            answer,
            placed(a, a_pose)?.sweep_composite(&placed(b, b_pose)?, motion(b_motion)?, accept),
        )
    })
}
