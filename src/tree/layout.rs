//! How a tree lies in its storage. The layout is the same on every target and at every width.
//!
//! ```text
//! blocks:  header | leaves | padding | nodes
//! leaf:    for n items, `ROWS` rows of n words: the coordinates, then the items' indices
//! node:    7 blocks of 16 children: low x, high x, low y, .. high z, link
//! ```
//!
//! Leaves are packed without gaps. They are read 16 lanes at a time, and the lanes past their end
//! are masked. Nodes are in breadth-first order, with the root first.

use core::hint::select_unpredictable;

use wide::bytemuck::{cast_slice, cast_slice_mut};

use crate::lanes::{Block, prefetch};
use crate::math::{Aabb, Vector};

/// The children of a node, and the most items in a leaf.
pub(crate) const FAN: usize = 16;
/// The most items in a tree: a link has 27 bits for a leaf's position.
pub(crate) const MAX_ITEMS: usize = 1 << 26;
/// The most nodes on a path from the root.
pub(crate) const MAX_DEPTH: usize = 14;
/// The words that can be read from the start of any leaf.
pub(super) const WINDOW: usize = 12 * FAN;

/// Up to sixteen children, each with its box.
pub(crate) type Node = [Block; LINKS + 1];
/// The row of a node that holds its links.
pub(crate) const LINKS: usize = 6;

/// A child: a node's number, or a leaf's first item and count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Link(pub u32);

impl Link {
    /// The leaf without items that fills unused places.
    pub const NONE: Self = Self(0);
    pub const ROOT: Self = Self::node(0);
    const NODE_TAG: u32 = 31;

    pub const fn node(number: usize) -> Self {
        Self((number as u32) << 5 | Self::NODE_TAG)
    }

    pub const fn leaf(first: usize, count: usize) -> Self {
        Self((first as u32) << 5 | count as u32)
    }

    #[inline(always)]
    pub fn is_node(self) -> bool {
        self.0 & Self::NODE_TAG == Self::NODE_TAG
    }

    /// A node's number, or a leaf's first item.
    #[inline(always)]
    pub fn position(self) -> usize {
        (self.0 >> 5) as usize
    }

    /// How many lanes it has: all of a node, or one for each of a leaf's items.
    #[inline(always)]
    pub fn count(self) -> usize {
        ((self.0 & Self::NODE_TAG) as usize).min(FAN)
    }
}

/// A harmless stand-in for what a sound tree never lacks. The call keeps the check a cheap branch.
#[inline(always)]
pub(crate) fn never<T>(stand_in: T) -> T {
    #[cold]
    fn cold() {
        core::hint::black_box(());
    }
    cold();
    stand_in
}

/// The box of one child.
#[inline(always)]
pub(crate) fn child_box(node: &Node, child: usize) -> Aabb {
    let side = |row: &Block| row.floats()[child % FAN];
    let corner = |x, y, z| Vector([side(x), side(y), side(z)]);
    Aabb { min: corner(&node[0], &node[2], &node[4]), max: corner(&node[1], &node[3], &node[5]) }
}

/// The sizes of a built tree, which with its storage are all of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout<const ROWS: usize> {
    /// The positions in leaves; in a tree that never grows, each has an item.
    pub items: usize,
    pub nodes: usize,
    /// The box around every finite coordinate.
    pub bounds: Aabb,
}

impl<const ROWS: usize> Layout<ROWS> {
    pub const EMPTY: Self = Self { items: 0, nodes: 0, bounds: Aabb::EMPTY };

    /// The storage for any tree of so many items. A node that has another below it is full, and
    /// every node but the root is over more than `FAN` items, so there are 15 items to each node.
    pub const fn blocks_needed(items: usize) -> usize {
        if items > MAX_ITEMS {
            return usize::MAX;
        }
        Self { items, nodes: items / (FAN - 1) + 1, ..Self::EMPTY }.blocks_used()
    }

    #[inline(always)]
    pub const fn first_node_block(&self) -> usize {
        1 + (self.items * ROWS + WINDOW).div_ceil(FAN)
    }

    pub const fn blocks_used(&self) -> usize {
        self.first_node_block() + self.nodes * (LINKS + 1)
    }

    /// The tree in its storage; an empty one if the storage is too short.
    #[inline(always)]
    pub fn view<'a>(&self, storage: &'a [Block]) -> View<'a, ROWS> {
        let (front, back) = storage.split_at_checked(self.first_node_block()).unwrap_or_default();
        View {
            words: cast_slice(front.get(1..).unwrap_or_default()),
            nodes: back.as_chunks().0.get(..self.nodes).unwrap_or_default(),
            bounds: self.bounds,
        }
    }

    /// The leaves' words, and all the room for nodes.
    pub fn split<'a>(&self, storage: &'a mut [Block]) -> (&'a mut [u32], &'a mut [Node]) {
        let (front, back) =
            storage.split_at_mut_checked(self.first_node_block()).unwrap_or_default();
        (cast_slice_mut(front.get_mut(1..).unwrap_or_default()), back.as_chunks_mut().0)
    }
}

/// A built tree, for reading.
#[derive(Clone, Copy)]
pub(crate) struct View<'a, const ROWS: usize> {
    pub words: &'a [f32],
    pub nodes: &'a [Node],
    pub bounds: Aabb,
}

impl<'a, const ROWS: usize> View<'a, ROWS> {
    /// Asks for a child's memory: all of a node, or about as much as a leaf has.
    #[inline(always)]
    pub fn prefetch(&self, link: Link) {
        let nodes = (cast_slice(self.nodes), (LINKS + 1) * FAN);
        let (words, stride) = select_unpredictable(link.is_node(), nodes, (self.words, ROWS));
        for line in 0..ROWS - 1 {
            prefetch(words, link.position() * stride + line * FAN);
        }
    }

    #[inline(always)]
    pub fn leaf(&self, link: Link) -> Leaf<'a, ROWS> {
        match self.words.get(link.position() * ROWS..).and_then(<[f32]>::first_chunk) {
            Some(window) => Leaf { window, count: link.count() },
            None => never(Leaf { window: &[0.0; WINDOW], count: 0 }),
        }
    }
}

/// Up to sixteen items, a lane each.
#[derive(Clone, Copy)]
pub(crate) struct Leaf<'a, const ROWS: usize> {
    window: &'a [f32; WINDOW],
    count: usize,
}

impl<'a, const ROWS: usize> Leaf<'a, ROWS> {
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.count
    }

    /// A bit for each lane that holds an item.
    #[inline(always)]
    pub fn lanes(&self) -> u32 {
        (1 << self.count) - 1
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &'a [f32; FAN] {
        let rest = self.window.get(row * self.count..).unwrap_or_default();
        rest.first_chunk().unwrap_or(&[0.0; FAN])
    }

    /// Rows `3 * triple` and the two after it.
    #[inline(always)]
    pub fn three_rows(&self, triple: usize) -> [&'a [f32; FAN]; 3] {
        let rest = self
            .window
            .get(triple * (3 * self.count)..)
            .and_then(<[f32]>::first_chunk::<{ 3 * FAN }>);
        let rest = rest.unwrap_or(&[0.0; 3 * FAN]);
        let row =
            |row: usize| rest[row * self.count.min(FAN)..].first_chunk().unwrap_or(&[0.0; FAN]);
        [row(0), row(1), row(2)]
    }

    /// The caller's index of the item in a lane.
    #[inline(always)]
    pub fn index(&self, lane: usize) -> u32 {
        wide::bytemuck::cast_ref::<_, [u32; FAN]>(self.row(ROWS - 1))[lane % FAN]
    }
}
