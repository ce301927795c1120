//! Building: which items share a leaf, and which leaves a node.
//!
//! Nodes are made from the root down. Each starts with one group of items and cuts groups in two,
//! by the surface area heuristic over bins (Wald, 2007), until it has sixteen or all fit in leaves.
//! The items are sorted where their leaves will lie, and the nodes that wait to be made are their
//! own queue, so there is no scratch storage and no recursion.

use wide::bytemuck::cast_slice_mut;

use super::layout::{FAN, LINKS, Layout, Link, MAX_DEPTH, MAX_ITEMS, Node};
use crate::Error;
use crate::lanes::{Best, Block, backend::Narrow};
use crate::math::{Aabb, Vector};

const BINS: usize = 16;
/// From this depth on, groups are cut in equal halves. Each level then divides the items by `FAN`,
/// which brings `MAX_ITEMS` down to a leaf within `MAX_DEPTH`.
const EVEN_DEPTH: usize = MAX_DEPTH - 6;
/// A group of more items than this seldom fits in one node of leaves.
const NODE_LOAD: usize = 12 * FAN;
/// Boxes are clamped to this while they are sorted, so that areas stay finite.
const FAR: f32 = 1e14;

/// An item while it is sorted: its box's corners, and in the last word its index.
type Record<const ROWS: usize> = [u32; ROWS];

/// A run of records.
#[derive(Clone, Copy)]
struct Cluster {
    first: usize,
    count: usize,
    area: f32,
}

/// Refuses a build that would not fit.
pub(crate) fn check_room<const ROWS: usize>(storage: &[Block], items: usize) -> Result<(), Error> {
    let needed = Layout::<ROWS>::blocks_needed(items);
    if items > MAX_ITEMS {
        Err(Error::TooLarge { limit: MAX_ITEMS })
    } else if storage.len() < needed {
        Err(Error::Capacity { needed })
    } else {
        Ok(())
    }
}

/// Writes the links and the leaves' indices into storage that passed [`check_room`]. A refit must
/// follow, to write the coordinates. The leaves get `room` for that many items, or more.
pub(crate) fn arrange<const ROWS: usize>(
    storage: &mut [Block],
    items: usize,
    room: usize,
    box_of: impl Fn(usize) -> Aabb,
) -> Layout<ROWS> {
    let mut layout = Layout { items: room, nodes: 1, ..Layout::EMPTY };
    let (words, nodes) = layout.split(storage);
    words.fill(0);
    let records = words.as_chunks_mut::<ROWS>().0;
    for (index, record) in records.iter_mut().take(items).enumerate() {
        *record = to_record(box_of(index), index);
    }
    enqueue(nodes.first_mut(), [0, items, 0]);
    for number in 0..nodes.len() {
        let Some(node) = nodes.get(number).filter(|_| number < layout.nodes) else { break };
        let [first, count, depth, ..] = node[0].0;
        let (first, count, depth) = (first as usize, count as usize, depth as usize);
        let mut links = [Link::NONE.0; FAN];
        let groups = divide(records, Cluster { first, count, area: 0.0 }, depth >= EVEN_DEPTH);
        for (link, &Cluster { first, count, .. }) in links.iter_mut().zip(&groups) {
            if count > FAN {
                enqueue(nodes.get_mut(layout.nodes), [first, count, depth + 1]);
                *link = Link::node(layout.nodes).0;
                layout.nodes += 1;
            } else {
                write_indices(records.get_mut(first..first + count).unwrap_or_default());
                *link = Link::leaf(first, count).0;
            }
        }
        if let Some(node) = nodes.get_mut(number) {
            node[LINKS] = Block(links);
        }
    }
    layout
}

/// Notes a node's first item, count and depth in the node itself.
fn enqueue(node: Option<&mut Node>, task: [usize; 3]) {
    for (word, value) in node.into_iter().flat_map(|node| &mut node[0].0).zip(task) {
        *word = value as u32;
    }
}

fn to_record<const ROWS: usize>(bounds: Aabb, index: usize) -> Record<ROWS> {
    let bounds = if bounds.is_empty() { Aabb::new([0.0; 3], [0.0; 3]) } else { bounds };
    let mut record = [index as u32; ROWS];
    for (word, value) in record.iter_mut().zip([bounds.min.0, bounds.max.0].as_flattened()) {
        *word = value.clamp(-FAR, FAR).to_bits();
    }
    record
}

#[inline(always)]
pub(super) fn box_in<const ROWS: usize>(record: &Record<ROWS>) -> Aabb {
    let corner =
        |first: usize| Vector::from_fn(inline!(|axis| f32::from_bits(record[first + axis])));
    Aabb { min: corner(0), max: corner(3) }
}

/// Moves the indices of a leaf's records into the leaf's last row.
fn write_indices<const ROWS: usize>(records: &mut [Record<ROWS>]) {
    let mut indices = [0; FAN];
    for (index, record) in indices.iter_mut().zip(&*records) {
        *index = record[ROWS - 1];
    }
    let last_row = records.len() * (ROWS - 1);
    for (word, index) in
        cast_slice_mut::<_, u32>(records.as_flattened_mut()).iter_mut().skip(last_row).zip(indices)
    {
        *word = index;
    }
}

/// Cuts a node's items into the groups that become its children.
fn divide<const ROWS: usize>(
    records: &mut [Record<ROWS>],
    all: Cluster,
    evenly: bool,
) -> heapless::Vec<Cluster, FAN> {
    // Big groups go first, by area. Places that are left go to the smallest groups, which they may
    // turn into leaves and so save a node.
    let urgency = |group: &Cluster| match group.count {
        count if evenly => count as f32,
        count if count > NODE_LOAD => group.area,
        count => -(count as f32),
    };
    let mut groups = heapless::Vec::new();
    let mut newest = all;
    while groups.push(newest).is_ok() && !groups.is_full() {
        let too_big = groups.iter_mut().filter(|group| group.count > FAN);
        let most_urgent =
            too_big.reduce(|best, group| if urgency(group) > urgency(best) { group } else { best });
        let Some(group) = most_urgent else { break };
        let run = records.get_mut(group.first..group.first + group.count).unwrap_or_default();
        let best = if evenly { None } else { dispatch!(Narrow<Best>, |_lanes| cut(run)) };
        let (count, [area, other_area]) = best.unwrap_or((group.count / 2, [group.area; 2]));
        newest =
            Cluster { first: group.first + count, count: group.count - count, area: other_area };
        *group = Cluster { count, area, ..*group };
    }
    groups
}

/// Fills `order` with the numbers of two to seventeen boxes, in two groups, and returns the first one's count.
///
/// They are cut across the longest side of their centres' box, at its middle.
pub(super) fn halve(order: &mut [u8], box_of: impl Fn(usize) -> Aabb) -> usize {
    let center = |at: usize| box_in(&to_record::<7>(box_of(at), 0)).center();
    let centers = Aabb::around((0..order.len()).map(center));
    let axis = (centers.max - centers.min).longest_axis() % 3;
    let (middle, count) = (centers.center()[axis], order.len());
    let (mut low, mut high) = (0, count);
    for at in 0..count {
        let is_low = center(at)[axis] < middle;
        (low, high) = (low + usize::from(is_low), high - usize::from(!is_low));
        if let Some(place) = order.get_mut(if is_low { low - 1 } else { high }) {
            *place = at as u8;
        }
    }
    if low == 0 || low == count { count / 2 } else { low }
}

/// Some items' count and box.
#[derive(Clone, Copy)]
struct Bin {
    count: usize,
    bounds: Aabb,
}

impl Bin {
    const EMPTY: Self = Self { count: 0, bounds: Aabb::EMPTY };

    #[inline(always)]
    fn merge(&mut self, other: Self) {
        *self = Self { count: self.count + other.count, bounds: self.bounds.union(other.bounds) };
    }

    fn area(&self) -> f32 {
        let [x, y, z] = (self.bounds.max - self.bounds.min).0;
        x * y + y * z + z * x
    }

    /// A leaf costs the same however full it is. But later cuts seldom fill every leaf, so the count of
    /// leaves is mostly smoothed; that spares a tenth of the visits to them.
    fn cost(&self) -> f32 {
        self.area() * (3 * self.count + FAN * self.count.div_ceil(FAN) + 3 * FAN / 2) as u32 as f32
    }
}

/// Sorts the records into two groups, and returns the first one's count and both areas; or `None`
/// if their centres coincide.
#[inline(always)]
fn cut<const ROWS: usize>(records: &mut [Record<ROWS>]) -> Option<(usize, [f32; 2])> {
    let centers = Aabb::around(records.iter().map(|record| box_in(record).center()));
    let per_length = (centers.max - centers.min).map(|length| (BINS as f32 - 0.01) / length);
    // An axis without length gives NaN, which becomes bin 0. Without AVX-512, a cast to 64 bits takes longer.
    let bins_of = |record: &Record<ROWS>| {
        let offset = box_in(record).center() - centers.min;
        offset.zip(per_length, |a, b| a * b).0.map(|bin| usize::from(bin as u8).min(BINS - 1))
    };
    let mut bins = [[Bin::EMPTY; BINS]; 3];
    for record in &*records {
        for (bins, bin) in bins.iter_mut().zip(bins_of(record)) {
            bins[bin % BINS].merge(Bin { count: 1, bounds: box_in(record) });
        }
    }

    let (mut best, mut least) = (None, (f32::INFINITY, 0));
    for (axis, bins) in bins.iter().enumerate() {
        let mut above = *bins;
        for bin in (0..BINS - 1).rev() {
            let next = above[bin + 1];
            above[bin].merge(next);
        }
        let mut below = Bin::EMPTY;
        for (last, (bin, above)) in bins.iter().zip(&above[1..]).enumerate() {
            below.merge(*bin);
            // Items along a line have no area; among equal costs, the most even cut wins.
            let cost = (below.cost() + above.cost(), below.count.abs_diff(above.count));
            if bin.count > 0 && above.count > 0 && cost < least {
                (best, least) = (Some((axis, last, [below.area(), above.area()])), cost);
            }
        }
    }

    let (axis, last, areas) = best?;
    let is_below = |record: &Record<ROWS>| bins_of(record)[axis % 3] <= last;
    let mut count = 0;
    let mut unsorted = records.iter_mut();
    while let Some(record) = unsorted.next() {
        if !is_below(record) {
            let Some(other) = unsorted.rfind(|other| is_below(other)) else { break };
            core::mem::swap(record, other);
        }
        count += 1;
    }
    Some((count, areas))
}
