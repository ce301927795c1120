//! Visiting leaves: those along a probe, and those that overlap a box.

use core::ops::ControlFlow;

use wide::bytemuck::cast_slice_mut;
use wide::u32x16;

use super::layout::{FAN, LINKS, Leaf, Link, MAX_DEPTH, Node, View, never};
use crate::lanes::{Block, Lanes, Register, lanes_where, load_part, set_bits};
use crate::math::{Aabb, Vector};
use crate::ray::probe::Probe;

/// Each node on a path leaves all but one child waiting, and the last writes a whole row.
const STACK: usize = MAX_DEPTH * (FAN - 1) + FAN;

/// How a waiting child is packed in one word: its time of entry, whose low bits give way to its
/// place, `node * FAN + child`. That rounds the time down, and the words still sort by it.
#[derive(Clone, Copy)]
pub(crate) struct Packing {
    place_bits: u32,
}

impl Packing {
    #[inline(always)]
    pub fn for_places(places: usize) -> Self {
        Self { place_bits: u32::MAX >> (places as u32 | 1).leading_zeros() }
    }

    #[inline(always)]
    pub fn place(self, word: u32) -> usize {
        (word & self.place_bits) as usize
    }

    /// The greatest word that a probe can still reach.
    #[inline(always)]
    pub fn last_within(self, probe: &Probe) -> u32 {
        probe.end.larger(0.0).to_bits() | self.place_bits
    }

    /// The words for the children whose places start at `first`.
    #[inline(always)]
    pub fn words(self, times: [u32; FAN], first: usize) -> [u32; FAN] {
        let places =
            u32x16::from(core::array::from_fn(|child| child as u32)) + u32x16::splat(first as u32);
        (u32x16::from(times) & u32x16::splat(!self.place_bits) | places).to_array()
    }

    /// Writes the words for the lanes of `met` into `out`, the nearest last, and counts them.
    #[inline(always)]
    pub fn sort(self, met: u32, times: &[u32; FAN], first: usize, out: &mut [u32; FAN]) -> usize {
        let mut count = 0;
        for lane in set_bits(met.into()) {
            let word = times[lane % FAN] & !self.place_bits | (first + lane) as u32;
            let mut gap = count % FAN;
            while gap > 0 && out[(gap - 1) % FAN] < word {
                out[gap % FAN] = out[(gap - 1) % FAN];
                gap -= 1;
            }
            out[gap % FAN] = word;
            count += 1;
        }
        count
    }
}

impl<'a, const ROWS: usize> View<'a, ROWS> {
    #[inline(always)]
    pub fn packing(&self) -> Packing {
        Packing::for_places(self.nodes.len() * FAN)
    }

    /// The child at a place.
    #[inline(always)]
    pub fn link(&self, place: usize) -> Link {
        match self.nodes.get(place / FAN) {
            Some(node) => Link(node[LINKS].0[place % FAN]),
            None => never(Link::NONE),
        }
    }

    /// Visits the leaves that a probe meets, roughly from the nearest on, with their places. The
    /// visitor may shorten the probe.
    #[inline(always)]
    pub fn walk<R: Lanes, B, const IS_STEADY: bool>(
        &self,
        probe: &mut Probe,
        mut visit: impl FnMut(Leaf<'a, ROWS>, usize, &mut Probe) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let (octant, packing) = (probe.octant(), self.packing());
        // Aligned storage also aligns the frame, in which the probe's lanes are kept.
        let mut blocks = [Block::ZERO; STACK.div_ceil(FAN)];
        let (stack, mut height): (&mut [u32], _) = (cast_slice_mut(&mut blocks), 0);
        let (mut link, mut place) = (Link::ROOT, 0);
        // Each pass takes another child of the tree, so the loop ends.
        loop {
            if !link.is_node() {
                visit(self.leaf(link), place, probe)?;
            } else if let Some(node) = self.nodes.get(link.position())
                && let Some(out) = stack.get_mut(height..).and_then(<[u32]>::first_chunk_mut)
            {
                let (met, times) = probe.meet_as::<R, IS_STEADY>(octant, |row| node[row].floats());
                let first = link.position() * FAN;
                // Most nodes have one child that is met, which need not wait.
                if met.is_power_of_two() {
                    place = first + met.trailing_zeros() as usize;
                    link = Link(node[LINKS].0[place % FAN]);
                    continue;
                }
                height += packing.sort(met, &times, first, out);
            }
            let last = packing.last_within(probe);
            place = loop {
                height = height.wrapping_sub(1);
                match stack.get(height) {
                    None => return ControlFlow::Continue(()),
                    Some(&word) if word <= last => break packing.place(word),
                    Some(_) => {}
                }
            };
            link = self.link(place);
        }
    }

    /// Visits the leaves whose boxes overlap a box, in an order that depends only on the tree.
    #[inline(always)]
    pub fn overlapping<B>(
        &self,
        bounds: &Aabb,
        mut visit: impl FnMut(Link) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let open = |node: &'a Node| (node, overlaps(bounds, |row| node[row].floats()));
        let mut path = heapless::Vec::<_, MAX_DEPTH>::new();
        let mut current = self.nodes.first().map(open);
        while let Some((node, waiting)) = current {
            let Some(child) = set_bits(waiting.into()).next() else {
                current = path.pop();
                continue;
            };
            let (rest, link) = ((node, waiting & (waiting - 1)), Link(node[LINKS].0[child % FAN]));
            current = Some(rest);
            if !link.is_node() {
                visit(link)?;
            } else if path.push(rest).is_ok() {
                current = self.nodes.get(link.position()).map(open);
            }
        }
        ControlFlow::Continue(())
    }
}

/// A bit for each of sixteen boxes, given as rows of low x, high x, and so on, that overlaps a box.
#[inline(always)]
pub(crate) fn overlaps<'a>(bounds: &Aabb, row: impl Fn(usize) -> &'a [f32; FAN]) -> u32 {
    let bounds = Aabb::<3, Register>::splat(bounds);
    lanes_where::<Register>(inline!(|part| {
        let corner = |side| Vector::from_fn(inline!(|axis| load_part(row(2 * axis + side), part)));
        let other = Aabb { min: corner(0), max: corner(1) };
        // Only a box without end can overlap the empty one, whose corners are infinite.
        bounds.overlaps(other) & other.min[0].at_most(other.max[0])
    }))
}
