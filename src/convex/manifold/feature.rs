//! The names of a face's corners and edges, which make up a point's id.
//!
//! They are whole numbers, kept as the bits of floats, since those are what every back end can select.

use crate::lanes::Lanes;

/// The bits of 2²³, to which a corner's id is added. The sum is a normal float, so it compares as the id does.
const BASE: u32 = 0x4b00_0000;

/// The inside of a face.
#[inline(always)]
pub(super) fn inside<R: Lanes>() -> R {
    R::splat(f32::from_bits(u32::MAX))
}

/// A corner's key from its id.
#[inline(always)]
pub(super) fn key(id: u32) -> f32 {
    f32::from_bits(BASE.wrapping_add(id))
}

/// The same for small ids that are floats.
#[inline(always)]
pub(super) fn keys<R: Lanes>(ids: R) -> R {
    ids + R::splat(f32::from_bits(BASE))
}

/// An edge from its ends' keys, or a corner from its own twice. Ids under 2¹⁶ have half of the word each. Larger ones spill
/// over and are added, which still keeps any two corners apart.
#[inline(always)]
pub(super) fn between<R: Lanes>(from: R, to: R) -> R {
    let (low, high) = (from.lesser(to), from.larger(to));
    R::from_fn(inline!(|lane| {
        f32::from_bits(
            (low.lane(lane).to_bits() << 16)
                .wrapping_add(high.lane(lane).to_bits().wrapping_sub(BASE)),
        )
    }))
}

/// A point's id from the features of a and of b.
#[inline(always)]
pub(super) fn id(of_a: f32, of_b: f32) -> u64 {
    u64::from(of_a.to_bits()) << 32 | u64::from(of_b.to_bits())
}
