//! Rays, shapes and pairs in a scene.

use core::ffi::c_void;

use crampon::{Batch, scene};

use super::changes::view;
use super::types::{
    HandleVisitor, ItemManifoldVisitor, PairManifoldVisitor, PairVisitor, Scene, SceneHit,
    SceneHitFilter, SceneImpact, SceneImpactFilter,
};
use crate::answer::{Manifold, reply};
use crate::convex::motion;
use crate::math::{Motion, Ray};
use crate::memory::{Answer, Mirror, many, read};
use crate::scratch::{Scratch, polytopes};
use crate::shape::Posed;
use crate::status::{Status, run};
use crate::tree::{go_on, needed};

/// A filter in the library's form; null accepts all.
unsafe fn accepts(
    filter: SceneHitFilter,
    context: *mut c_void,
) -> impl Fn(usize, &scene::SceneHit) -> bool {
    move |ray, &hit| filter.is_none_or(|filter| filter(context, ray, &Ok(Some(hit)).into()))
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
        let (rays, hits) = (many(Ray::rust(rays), count)?, Answer::places(hits, count)?);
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
