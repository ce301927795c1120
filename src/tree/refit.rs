//! Refitting: writing the items' coordinates, and the boxes above them, into a tree that keeps its links.

use super::layout::{FAN, LINKS, Layout, Link, Node, WINDOW, child_box};
use crate::lanes::Block;
use crate::math::{Aabb, Vector};

/// `item` gives the box and the `ROWS - 1` coordinates for an index.
pub(crate) fn refit<const ROWS: usize, const VALUES: usize>(
    layout: &mut Layout<ROWS>,
    storage: &mut [Block],
    item: impl Fn(usize) -> (Aabb, [f32; VALUES]),
) {
    const { assert!(VALUES + 1 == ROWS && ROWS * FAN <= WINDOW) };
    let (words, nodes) = layout.split(storage);
    layout.bounds = Aabb::EMPTY;
    // Children come after their parents, so going backwards finds them done.
    for number in (0..layout.nodes).rev() {
        let Some((node, later)) = nodes.get_mut(number..).and_then(<[Node]>::split_first_mut)
        else {
            continue;
        };
        for axis in 0..3 {
            node[2 * axis] = Block([f32::INFINITY.to_bits(); FAN]);
            node[2 * axis + 1] = Block([f32::NEG_INFINITY.to_bits(); FAN]);
        }
        for child in 0..FAN {
            let link = Link(node[LINKS].0[child]);
            let bounds = if link == Link::NONE {
                continue;
            } else if link.is_node() {
                let Some(below) = later.get(link.position().wrapping_sub(number + 1)) else {
                    continue;
                };
                (0..FAN).map(|child| child_box(below, child)).fold(Aabb::EMPTY, Aabb::union)
            } else {
                let leaf =
                    words.get_mut(link.position() * ROWS..).and_then(<[u32]>::first_chunk_mut);
                let Some(leaf) = leaf else { continue };
                fill_leaf(leaf, link.count(), &item, &mut layout.bounds)
            };
            for axis in 0..3 {
                node[2 * axis].0[child] = bounds.min[axis].to_bits();
                node[2 * axis + 1].0[child] = bounds.max[axis].to_bits();
            }
        }
    }
}

/// Returns the leaf's box, and grows `finite` by its finite coordinates.
#[inline(always)]
fn fill_leaf<const VALUES: usize>(
    leaf: &mut [u32; WINDOW],
    count: usize,
    item: impl Fn(usize) -> (Aabb, [f32; VALUES]),
    finite: &mut Aabb,
) -> Aabb {
    let mut all = Aabb::EMPTY;
    for lane in 0..count {
        let (bounds, values) = item(leaf[VALUES * count + lane] as usize);
        for (row, value) in values.into_iter().enumerate() {
            leaf[row * count + lane] = value.to_bits();
        }
        all = all.union(bounds);
    }
    if all.min.is_finite() & all.max.is_finite() {
        *finite = finite.union(all);
    } else {
        let indices = leaf.iter().skip(VALUES * count).take(count);
        let boxes = indices.map(|&index| item(index as usize).0);
        for bounds in boxes.filter(|bounds| !bounds.is_empty()) {
            *finite = finite.union(finite_part(bounds));
        }
    }
    all
}

/// The box with each infinite side moved to the origin.
fn finite_part(bounds: Aabb) -> Aabb {
    let finite = |corner: Vector| corner.map(|value| if value.is_finite() { value } else { 0.0 });
    Aabb::around([finite(bounds.min), finite(bounds.max)])
}
