//! Working memory for the batches that find depths.

use core::ffi::c_void;

use crampon::convex::Scratch as Polytope;
use crampon::scene::Block;

use crate::memory::{ALIGNMENT, many_mut, memory, one, out, outs};
use crate::status::{Status, run};

/// Working memory for batches of contacts or manifolds, in the caller's memory. Each thread needs its own.
pub struct Scratch {}

/// No batch has more lanes than this.
const MOST_LANES: usize = 16;

/// The memory holds the number of lanes, and from its second block on a polytope for each.
pub(crate) unsafe fn polytopes<'a>(scratch: *mut Scratch) -> Result<&'a mut [Polytope], Status> {
    let lanes = *one(scratch.cast::<usize>())?;
    many_mut(scratch.byte_add(ALIGNMENT).cast(), lanes)
}

/// The scratch memory for so many lanes: 1 is enough, and 16 is fastest. `CRAMPON_SCRATCH_BYTES` is a constant that is no less.
#[unsafe(no_mangle)]
pub extern "C" fn crampon_scratch_bytes(lanes: usize) -> usize {
    (ALIGNMENT + lanes.clamp(1, MOST_LANES) * size_of::<Polytope>()).next_multiple_of(ALIGNMENT)
}

/// Readies memory for as many lanes as fit, and points `scratch` at it. Once is enough for any number of batches.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_scratch_init(
    scratch: *mut *mut Scratch,
    start: *mut c_void,
    bytes: usize,
) -> Status {
    run(|| {
        let (scratch, blocks) = (out(scratch)?, memory::<Block>(start, bytes)?);
        let lanes = MOST_LANES.min((size_of_val(blocks) - ALIGNMENT) / size_of::<Polytope>());
        if lanes == 0 {
            return Err(Status::NoRoom);
        }
        start.cast::<usize>().write(lanes);
        for place in outs(start.byte_add(ALIGNMENT).cast::<Polytope>(), lanes)? {
            place.write(Polytope::new());
        }
        scratch.write(start.cast());
        Ok(())
    })
}
