//! Rays through a grid of unit blocks.

use core::ffi::c_void;

use crampon::ray;

use crate::math::Ray;
use crate::memory::{Mirror, one, read};
use crate::ray::{Hit, reply_hit};
use crate::status::{Status, run};
use crate::tree::needed;

/// The side through which a ray enters a block.
#[repr(u8)]
pub enum Face {
    /// The side with the least x.
    LowX,
    /// The side with the greatest x.
    HighX,
    /// The bottom.
    LowY,
    /// The top.
    HighY,
    /// The side with the least z.
    LowZ,
    /// The side with the greatest z.
    HighZ,
    /// None: the ray starts inside the block.
    Inside,
}

/// Where a ray enters a block.
#[repr(C)]
pub struct BlockHit {
    /// Seen from outside with y up, `s` runs right and `t` down the face. On the top and the bottom, `s` runs along x.
    pub hit: Hit,
    /// The block, by its least corner.
    pub block: [i32; 3],
    /// The side that is entered.
    pub face: Face,
}

/// Whether the block with this least corner, three integers, stops the ray.
pub type BlockTest = Option<unsafe extern "C" fn(context: *mut c_void, block: *const i32) -> bool>;

/// Is shown a block. Returning false stops the walk.
pub type BlockVisitor =
    Option<unsafe extern "C" fn(context: *mut c_void, hit: *const BlockHit) -> bool>;

unsafe impl Mirror for BlockHit {
    type Rust = ray::BlockHit;
}

/// The first solid block along a ray, whose origin is measured from the least corner of the block `base`.
/// If the first `limit` blocks are not solid and the ray goes on, the answer is `CRAMPON_UNDECIDED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_first_block(
    ray: *const Ray<3>,
    base: *const i32,
    limit: usize,
    is_solid: BlockTest,
    context: *mut c_void,
    hit: *mut BlockHit,
) -> Status {
    run(|| {
        let (base, is_solid) = (*one(base.cast())?, needed(is_solid)?);
        let found = read(ray)?.first_block(base, limit, |block| is_solid(context, block.as_ptr()));
        reply_hit(
            hit,
            found,
            ray::BlockHit { hit: ray::Hit::MISS, block: [0; 3], face: ray::BlockFace::Inside },
        )
    })
}

/// Visits the blocks along such a ray, in order, and at most `limit` of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_walk_blocks(
    ray: *const Ray<3>,
    base: *const i32,
    limit: usize,
    visit: BlockVisitor,
    context: *mut c_void,
) -> Status {
    run(|| {
        let (blocks, visit) = (read(ray)?.blocks(*one(base.cast())?)?, needed(visit)?);
        blocks.take(limit).all(|hit| visit(context, BlockHit::of(&hit)));
        Ok(())
    })
}
