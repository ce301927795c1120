//! The tree over the caller's own boxes.

use core::ffi::c_void;
use core::ops::ControlFlow;

use crampon::math::Vector;
use crampon::scene::Tree as BoxTree;

use crate::math::{Aabb, Ray};
use crate::memory::{Blocks, Mirror, bytes_of, many, memory, one, one_mut, out, read};
use crate::status::{Status, run};

/// A tree over numbered boxes. It points into the caller's memory; all zeros is a tree without items.
#[repr(C)]
pub struct Tree {
    opaque: [u64; 12],
}

/// Is shown an item. Returning false stops the search.
pub type ItemVisitor = Option<unsafe extern "C" fn(context: *mut c_void, item: u32) -> bool>;

/// Is shown an item near a ray. It may lower `*max`, the `d` past which nothing more is wanted.
/// Returning false stops the search.
pub type AlongVisitor =
    Option<unsafe extern "C" fn(context: *mut c_void, item: u32, max: *mut f32) -> bool>;

/// Is shown a pair, the lower item first. Returning false stops the search.
pub type ItemPairVisitor =
    Option<unsafe extern "C" fn(context: *mut c_void, a: u32, b: u32) -> bool>;

type Stored = BoxTree<Blocks>;

const _: () = assert!(size_of::<Stored>() <= size_of::<Tree>());

pub(crate) fn go_on(wants_more: bool) -> ControlFlow<()> {
    if wants_more { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}

/// A caller's function, which must not be null.
pub(crate) fn needed<F>(function: Option<F>) -> Result<F, Status> {
    function.ok_or(Status::NullPointer)
}

/// An [`AlongVisitor`] in the library's form.
pub(crate) unsafe fn along(
    visit: AlongVisitor,
    context: *mut c_void,
) -> Result<impl Fn(usize) -> ControlFlow<(), f32>, Status> {
    let visit = needed(visit)?;
    Ok(move |item| {
        let mut max = f32::INFINITY;
        go_on(visit(context, item as u32, &mut max)).map_continue(|()| max)
    })
}

/// Three floats, or zeros for null.
pub(crate) unsafe fn extents(half_extents: *const f32) -> Result<Vector, Status> {
    if half_extents.is_null() { Ok(Vector::ZERO) } else { one(half_extents.cast()).copied() }
}

/// The memory that is enough for so many boxes. `CRAMPON_TREE_BYTES` is a constant that is no less.
#[unsafe(no_mangle)]
pub extern "C" fn crampon_tree_bytes(count: usize) -> usize {
    bytes_of(BoxTree::blocks_needed(count))
}

/// Builds a tree over a copy of the boxes. A box may be empty, and is then never found.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_tree_build(
    tree: *mut Tree,
    start: *mut c_void,
    bytes: usize,
    boxes: *const Aabb<3>,
    count: usize,
) -> Status {
    run(|| {
        let (tree, memory) = (out(tree.cast::<Stored>())?, memory(start, bytes)?);
        let boxes = many(Aabb::rust(boxes), count)?;
        if many(boxes.as_ptr().cast::<f32>(), 6 * count)?.iter().any(|side| side.is_nan()) {
            return Err(Status::NotFinite);
        }
        let built =
            tree.write(Stored::new(Blocks::cleared(memory, BoxTree::blocks_needed(count))?));
        built.rebuild(count, box_of(boxes))?;
        Ok(())
    })
}

/// Gives every item a new box, much faster than a build. Searches slow down as neighbours drift apart.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_tree_refit(
    tree: *mut Tree,
    boxes: *const Aabb<3>,
    count: usize,
) -> Status {
    run(|| {
        let (tree, boxes) = (one_mut(tree.cast::<Stored>())?, many(Aabb::rust(boxes), count)?);
        if count == tree.len() {
            Ok(tree.refit(box_of(boxes)))
        } else {
            Err(Status::LengthMismatch)
        }
    })
}

fn box_of(boxes: &[crampon::math::Aabb]) -> impl Fn(usize) -> crampon::math::Aabb {
    |index| boxes.get(index).copied().unwrap_or(crampon::math::Aabb::EMPTY)
}

/// Visits each item whose box shares a point with `bounds`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_tree_overlapping(
    tree: *const Tree,
    bounds: *const Aabb<3>,
    visit: ItemVisitor,
    context: *mut c_void,
) -> Status {
    run(|| {
        let (tree, visit) = (one(tree.cast::<Stored>())?, needed(visit)?);
        tree.overlapping(read(bounds)?, |item| go_on(visit(context, item as u32)));
        Ok(())
    })
}

/// Visits, roughly from the nearest on, each item that a box meets as its centre follows a ray.
/// `half_extents` is three floats, or null for the ray itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_tree_along(
    tree: *const Tree,
    ray: *const Ray<3>,
    half_extents: *const f32,
    visit: AlongVisitor,
    context: *mut c_void,
) -> Status {
    run(|| {
        let (tree, visit) = (one(tree.cast::<Stored>())?, along(visit, context)?);
        tree.along(read(ray)?, extents(half_extents)?, visit)?;
        Ok(())
    })
}

/// Visits each pair of items whose boxes share a point, once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_tree_pairs(
    tree: *const Tree,
    visit: ItemPairVisitor,
    context: *mut c_void,
) -> Status {
    run(|| {
        let (tree, visit) = (one(tree.cast::<Stored>())?, needed(visit)?);
        tree.pairs(|a, b| go_on(visit(context, a as u32, b as u32)));
        Ok(())
    })
}
