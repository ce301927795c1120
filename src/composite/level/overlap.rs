//! The pieces that share a point with a body.

use core::ops::ControlFlow::{self, Continue};

use super::near::Name;
use super::source::Level;
use super::visitor::Visitor;

/// Visits them until the visitor breaks. A triangle with one side counts as any other.
#[inline(never)]
pub(crate) fn overlapping(
    level: &dyn Level,
    body: &Visitor,
    visit: &mut dyn FnMut(Name) -> ControlFlow<()>,
) -> ControlFlow<()> {
    level.within(body, &body.surroundings(0.0), &mut |part, number, piece| {
        let piece = &part.near(number, piece);
        let stance = piece.stance(body);
        let is_clear = stance.gap > piece.slop;
        if !is_clear && (piece.is_pierced(body, &stance, piece.slop) || piece.overlaps(body)) {
            visit(piece.name)
        } else {
            Continue(())
        }
    })
}
