//! Refitting: writing the items' coordinates, and the boxes above them, into a tree that keeps its links.

use super::layout::{FAN, LINKS, Link, Node, Outline, child_box};
use crate::lanes::Block;
use crate::math::{Aabb, Vector};

/// `item` gives the box and the `ROWS - 1` coordinates for an index.
pub(crate) fn refit<const ROWS: usize, const VALUES: usize>(
    outline: &mut Outline<ROWS>,
    storage: &mut [Block],
    item: impl Fn(usize) -> (Aabb, [f32; VALUES]),
) {
    const { assert!(VALUES + 1 == ROWS) };
    let (words, nodes) = outline.split(storage);
    outline.bounds = Aabb::EMPTY;
    // Children come after their parents, so going backwards finds them done.
    for number in (0..outline.nodes).rev() {
        let Some(links) = nodes.get(number).map(|node| node[LINKS].0) else { continue };
        let mut boxes = [Aabb::EMPTY; FAN];
        for (bounds, link) in boxes.iter_mut().zip(links.map(Link)) {
            if !link.is_node() {
                let (first, count) = (link.position() * ROWS, link.count());
                let leaf = words.get_mut(first..first + count * ROWS).unwrap_or_default();
                *bounds = fill_leaf(leaf, count, &item, &mut outline.bounds);
            } else if let Some(node) = nodes.get(link.position()) {
                *bounds = (0..FAN).map(|child| child_box(node, child)).fold(*bounds, Aabb::union);
            }
        }
        if let Some(node) = nodes.get_mut(number) {
            fill_node(node, &boxes);
        }
    }
}

/// Returns the leaf's box, and grows `finite` by its finite coordinates.
#[inline(always)]
fn fill_leaf<const VALUES: usize>(
    leaf: &mut [u32],
    count: usize,
    item: impl Fn(usize) -> (Aabb, [f32; VALUES]),
    finite: &mut Aabb,
) -> Aabb {
    let mut all = Aabb::EMPTY;
    let (rows, indices) = leaf.split_at_mut_checked(count * VALUES).unwrap_or_default();
    for (lane, &index) in indices.iter().enumerate() {
        let (bounds, values) = item(index as usize);
        for (row, value) in values.into_iter().enumerate() {
            if let Some(word) = rows.get_mut(row * count + lane) {
                *word = value.to_bits();
            }
        }
        all = all.union(bounds);
        let is_bounded = bounds.min.is_finite() && bounds.max.is_finite();
        if !is_bounded && !bounds.is_empty() {
            *finite = finite.union(finite_part(bounds));
        }
    }
    if !all.is_empty() {
        *finite = finite.union(finite_part(all));
    }
    all
}

/// The box with each infinite side moved to the origin.
fn finite_part(bounds: Aabb) -> Aabb {
    let finite = |corner: Vector| corner.map(|value| if value.is_finite() { value } else { 0.0 });
    Aabb::around([finite(bounds.min), finite(bounds.max)])
}

fn fill_node(node: &mut Node, boxes: &[Aabb; FAN]) {
    for axis in 0..3 {
        node[2 * axis] = Block(boxes.map(|bounds| bounds.min[axis].to_bits()));
        node[2 * axis + 1] = Block(boxes.map(|bounds| bounds.max[axis].to_bits()));
    }
}
