//! Numbered boxes that change one at a time, in a tree that is never out of date.
//!
//! ```text
//! a box that moves a little:  is rewritten in its leaf, and the boxes above it are tightened
//! one that is new, or jumps:  goes down to the leaf that grows least; a full leaf or node is split
//! ```
//!
//! That is Guttman's R-tree (1984), on top of a built tree. It is built anew when its spare room runs out or
//! the boxes have drifted far, each of which takes a number of changes in proportion to its size.

use wide::bytemuck::cast_slice_mut;

use super::Tree;
use super::boxes::ROWS;
use super::build::{arrange, box_in, halve};
use super::layout::{FAN, LINKS, Layout, Link, MAX_DEPTH, WINDOW, child_box};
use super::rows::{Child, least_grown};
use crate::Error;
use crate::lanes::{Block, Lanes, set_bits};
use crate::math::{Aabb, Vector};

/// With its spare room, a tree of so many still has positions that a link can hold.
const MAX_BOXES: usize = 1 << 24;

/// A box's least corner, its greatest, and its home: the place of its leaf, times `FAN`, plus its lane.
type LeafBox = [u32; 7];
const HOME: usize = 6;
/// The home of an empty box, and the place of the root.
const NOWHERE: usize = u32::MAX as usize;

/// The tree is rebuilt when boxes have moved, on average, this many times their own size.
const REBUILD_DRIFT: f32 = 2.0;
/// What a jump counts for. It finds a good leaf, but splits are worse than a build's cuts.
const JUMP_DRIFT: f32 = 1.0;

pub(crate) struct DynamicTree<'a> {
    pub tree: Tree<&'a mut [Block]>,
    entries: &'a mut [LeafBox],
    /// The place of each node: its parent's number, times `FAN`, plus its lane there.
    places: &'a mut [u32],
    /// Boxes from this number on were never set.
    count: usize,
    /// The first position that no leaf has.
    spare: usize,
    depth: usize,
    drift: f32,
    /// Whether [`settle`](Self::settle) must rebuild.
    is_stale: bool,
}

/// The most positions in leaves, and nodes, for a capacity.
const fn most_room(capacity: usize) -> Layout<ROWS> {
    Layout { items: 5 * capacity / 2 + FAN, nodes: capacity / 12 + 1, ..Layout::EMPTY }
}

const fn blocks_for(words: usize) -> usize {
    words.div_ceil(FAN)
}

impl<'a> DynamicTree<'a> {
    pub const fn blocks_needed(capacity: usize) -> usize {
        if capacity > MAX_BOXES {
            return usize::MAX;
        }
        let room = most_room(capacity);
        // The last node is read through a window like a leaf.
        room.blocks_used()
            + blocks_for(WINDOW - ROWS * FAN)
            + blocks_for(capacity * ROWS)
            + blocks_for(room.nodes)
    }

    pub fn new(capacity: usize, blocks: &'a mut [Block]) -> Result<Self, Error> {
        let needed = Self::blocks_needed(capacity);
        if capacity > MAX_BOXES {
            return Err(Error::TooLarge { limit: MAX_BOXES });
        } else if blocks.len() < needed {
            return Err(Error::Capacity { needed });
        }
        let mut rest = blocks;
        let mut take = |words: usize| -> &'a mut [u32] {
            let blocks = rest.split_off_mut(..blocks_for(words)).unwrap_or_default();
            cast_slice_mut(blocks).get_mut(..words).unwrap_or_default()
        };
        let (entries, places) =
            (take(capacity * ROWS).as_chunks_mut().0, take(most_room(capacity).nodes));
        Ok(Self {
            tree: Tree::new(rest),
            entries,
            places,
            count: 0,
            spare: 0,
            depth: 0,
            drift: 0.0,
            is_stale: false,
        })
    }

    /// Changes a box, or adds the next one. [`settle`](Self::settle) must follow before any search.
    #[inline(always)]
    pub fn set(&mut self, number: usize, bounds: Aabb) {
        let Some(entry) = self.entries.get_mut(number) else { return };
        // The tree's bounds must be finite, and a box that overflows holds nothing beyond them.
        let finite = |corner: Vector| corner.clamped(Vector([f32::MAX; 3]));
        let bounds = if bounds.is_empty() {
            Aabb::EMPTY
        } else {
            Aabb { min: finite(bounds.min), max: finite(bounds.max) }
        };
        let (old, home) =
            (box_in(entry), if number < self.count { entry[HOME] as usize } else { NOWHERE });
        self.count = self.count.max(number + 1);
        *entry = Child { bounds, word: home as u32 }.record();
        if !self.is_stale {
            self.is_stale = self.update(Child { bounds, word: number as u32 }, old, home).is_none()
                || self.drift > REBUILD_DRIFT * (self.count + FAN) as f32;
        }
    }

    /// Makes searches right again after some changes.
    #[inline]
    pub fn settle(&mut self) {
        if self.is_stale {
            self.rebuild();
        }
    }

    #[inline(never)]
    fn rebuild(&mut self) {
        let box_of = |number: usize| self.entries.get(number).map_or(Aabb::EMPTY, box_in);
        let room = most_room(self.entries.len()).items.min(5 * self.count + FAN);
        self.tree.layout = arrange(self.tree.storage, self.count, room, box_of);
        self.tree.fit(box_of);
        self.entries.iter_mut().take(self.count).for_each(|entry| entry[HOME] = NOWHERE as u32);
        self.adopt(NOWHERE);
        (0..self.tree.layout.nodes * FAN).for_each(|place| self.adopt(place));
        // Nodes are in breadth-first order, so the last is a deepest.
        let last = (self.tree.layout.nodes - 1) * FAN;
        let path = core::iter::successors(Some(last), |&place| Some(self.above(place)));
        self.depth = path.take(MAX_DEPTH).take_while(|&place| place != NOWHERE).count();
        (self.spare, self.drift, self.is_stale) = (self.count, 0.0, false);
    }

    /// Brings the tree up to date with one box, or spoils it and gives `None` if there is no room.
    #[inline(always)]
    fn update(&mut self, item: Child, old: Aabb, home: usize) -> Option<()> {
        let bounds = item.bounds;
        if home != NOWHERE {
            let (place, lane) = (home / FAN, home % FAN);
            let node = self.tree.view().nodes.get(place / FAN)?;
            let (leaf, room) = (Link(node[LINKS].0[place % FAN]), child_box(node, place));
            let size = (old.max - old.min).max_norm();
            // An empty box has moved without end.
            let moved = (bounds.min - old.min).max_norm();
            if moved < size || bounds.overlaps(room) && !bounds.is_empty() {
                self.tree.write(leaf, lane, item);
                // A leaf is tightened often enough by the boxes that leave its own.
                if !room.holds(bounds) {
                    self.tighten(place);
                }
                self.drift += (moved / size).lesser(JUMP_DRIFT);
                return Some(());
            }
            self.tree.write(leaf, lane, Child::NONE);
            self.tighten(place);
            self.drift += JUMP_DRIFT;
            self.entries.get_mut(item.word as usize)?[HOME] = NOWHERE as u32;
        }
        if bounds.is_empty() { Some(()) } else { self.insert(item) }
    }

    #[inline(never)]
    fn insert(&mut self, mut child: Child) -> Option<()> {
        let (mut place, mut link) = (NOWHERE, Link::ROOT);
        // Links lead down a tree, and places up it, so both loops end.
        while link.is_node() {
            let node = self.tree.view().nodes.get(link.position())?;
            let lane = least_grown(node, &child.bounds)?;
            (place, link) = (link.position() * FAN + lane, Link(node[LINKS].0[lane % FAN]));
        }
        loop {
            let holder = self.link(place);
            if let Some(lane) = set_bits(self.tree.vacancies(holder).into()).next() {
                self.tree.write(holder, lane, child);
                match holder.is_node() {
                    true => self.adopt(holder.position() * FAN + lane),
                    false => {
                        self.entries.get_mut(child.word as usize)?[HOME] =
                            (place * FAN + lane) as u32
                    }
                }
                self.tighten(place);
                return Some(());
            }
            if place == NOWHERE {
                place = self.lower_root()?;
            }
            child = self.split(place, child)?;
            place = self.above(place);
        }
    }

    /// Shares out the children at a place, and one more, between there and a sibling, which it returns.
    #[inline(never)]
    fn split(&mut self, place: usize, extra: Child) -> Option<Child> {
        let holder = self.link(place);
        let sibling = if holder.is_node() { self.new_node()? } else { self.new_leaf()? };
        let (mut children, mut order) = ([extra; FAN + 1], [0; FAN + 1]);
        for (lane, child) in children.iter_mut().enumerate().take(holder.count()) {
            *child = self.tree.read(holder, lane);
        }
        let order = order.get_mut(..=holder.count())?;
        let kept = halve(order, |at| children[at % (FAN + 1)].bounds);
        let (first, second) = order.split_at_checked(kept)?;
        let child =
            |at: Option<&u8>| at.map_or(Child::NONE, |&at| children[usize::from(at) % (FAN + 1)]);
        let own = self.fill(holder, |lane| child(first.get(lane)));
        let other = self.fill(sibling, |lane| child(second.get(lane)));
        self.tree.write(Link::node(place / FAN), place % FAN, own);
        self.adopt(place);
        Some(other)
    }

    /// Makes the root's children those of its one child, and returns that one's place.
    fn lower_root(&mut self) -> Option<usize> {
        let lowered = self.new_node().filter(|_| self.depth < MAX_DEPTH)?;
        let children: [Child; FAN] = core::array::from_fn(|lane| self.tree.read(Link::ROOT, lane));
        let only = self.fill(lowered, |lane| children[lane % FAN]);
        self.fill(Link::ROOT, |lane| if lane == 0 { only } else { Child::NONE });
        self.depth += 1;
        Some(0)
    }

    /// Writes every lane of a leaf or a node, and returns it as a child.
    fn fill(&mut self, holder: Link, child: impl Fn(usize) -> Child) -> Child {
        for lane in 0..holder.count() {
            self.tree.write(holder, lane, child(lane));
            if holder.is_node() {
                self.adopt(holder.position() * FAN + lane);
            }
        }
        Child { bounds: self.tree.bounds_of(holder), word: holder.0 }
    }

    fn new_node(&mut self) -> Option<Link> {
        let number = Some(self.tree.layout.nodes).filter(|&number| number < self.places.len())?;
        self.tree.layout.nodes += 1;
        Some(Link::node(number))
    }

    fn new_leaf(&mut self) -> Option<Link> {
        let first = Some(self.spare).filter(|&first| first + FAN <= self.tree.layout.items)?;
        self.spare += FAN;
        Some(Link::leaf(first, FAN))
    }

    /// Tells the node at a place, or the items of the leaf there, where they are.
    fn adopt(&mut self, place: usize) {
        let link = self.link(place);
        if link.is_node() {
            if let Some(own) = self.places.get_mut(link.position()) {
                *own = place as u32;
            }
            return;
        }
        let (leaf, vacant) = (self.tree.view().leaf(link), self.tree.vacancies(link));
        for lane in set_bits((leaf.lanes() & !vacant).into()) {
            if let Some(entry) = self.entries.get_mut(leaf.index(lane) as usize) {
                entry[HOME] = (place * FAN + lane) as u32;
            }
        }
    }

    /// Fits the boxes from a place up to what they hold.
    #[inline]
    fn tighten(&mut self, mut place: usize) {
        while place != NOWHERE {
            let (parent, link) = (Link::node(place / FAN), self.link(place));
            let bounds = self.tree.bounds_of(link);
            if bounds == self.tree.read(parent, place % FAN).bounds {
                return;
            }
            self.tree.write(parent, place % FAN, Child { bounds, word: link.0 });
            place = self.above(place);
        }
        self.tree.layout.bounds = self.tree.bounds_of(Link::ROOT);
    }

    #[inline(always)]
    fn link(&self, place: usize) -> Link {
        if place == NOWHERE { Link::ROOT } else { self.tree.view().link(place) }
    }

    /// The place of the node that has this place.
    #[inline(always)]
    fn above(&self, place: usize) -> usize {
        self.places.get(place / FAN).map_or(NOWHERE, |&above| above as usize)
    }
}
