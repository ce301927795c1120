//! Reading and writing single children. A node and a leaf of boxes have the same rows, so both are *holders* here.

use wide::bytemuck::{cast_slice, cast_slice_mut};

use super::Tree;
use super::boxes::ROWS;
use super::layout::{FAN, LINKS, Leaf, Link, Node, View};
use crate::lanes::{Block, Lanes, Mask, Register, lanes_where, load_part, store_part};
use crate::math::{Aabb, Vector};

/// A box with its link, or in a leaf with its item's index.
#[derive(Clone, Copy)]
pub(super) struct Child {
    pub bounds: Aabb,
    pub word: u32,
}

impl Child {
    pub const NONE: Self = Self { bounds: Aabb::EMPTY, word: Link::NONE.0 };

    /// The least corner, the greatest, and the word.
    #[inline(always)]
    pub fn record(self) -> [u32; ROWS] {
        let ([a, b, c], [d, e, f]) = (self.bounds.min.0, self.bounds.max.0);
        [a.to_bits(), b.to_bits(), c.to_bits(), d.to_bits(), e.to_bits(), f.to_bits(), self.word]
    }
}

impl Tree<&mut [Block]> {
    /// The first word of a holder's rows, counted from the first leaf's.
    #[inline(always)]
    fn start(&self, holder: Link) -> usize {
        let node = (self.layout.first_node_block() - 1 + holder.position() * ROWS) * FAN;
        if holder.is_node() { node } else { holder.position() * ROWS }
    }

    /// A node is read as a leaf whose indices are its links.
    #[inline(always)]
    fn holder(&self, holder: Link) -> Leaf<'_, ROWS> {
        let words = cast_slice(self.storage).get(FAN + self.start(holder)..).unwrap_or_default();
        View { words, nodes: &[], bounds: Aabb::EMPTY }.leaf(Link::leaf(0, holder.count()))
    }

    #[inline(always)]
    pub(super) fn read(&self, holder: Link, lane: usize) -> Child {
        let rows = self.holder(holder);
        Child { bounds: rows.item(lane), word: rows.index(lane) }
    }

    #[inline(always)]
    pub(super) fn write(&mut self, holder: Link, lane: usize, child: Child) {
        let start = FAN + self.start(holder);
        let words = cast_slice_mut(self.storage)
            .get_mut(start..)
            .and_then(<[u32]>::first_chunk_mut::<{ ROWS * FAN }>);
        let Some(words) = words else { return };
        let [a, b, c, d, e, f, word] = child.record();
        for (row, value) in [a, d, b, e, c, f, word].into_iter().enumerate() {
            words[row * holder.count() + lane % FAN] = value;
        }
    }

    /// A bit for each lane that can take a child.
    #[inline(always)]
    pub(super) fn vacancies(&self, holder: Link) -> u32 {
        let rows = self.holder(holder);
        if holder.is_node() {
            (0..FAN)
                .fold(0, |lanes, lane| lanes | u32::from(rows.index(lane) == Link::NONE.0) << lane)
        } else {
            let side = |row: usize, part: usize| load_part::<Register>(rows.row(row), part);
            rows.lanes() & lanes_where::<Register>(|part| side(0, part).greater(side(1, part)))
        }
    }

    /// The box around a holder's children.
    #[inline]
    pub(super) fn bounds_of(&self, holder: Link) -> Aabb {
        let rows = self.holder(holder);
        let greatest = |row: usize, sign: f32| {
            let mut most = Register::splat(f32::NEG_INFINITY);
            for part in 0..FAN / Register::WIDTH {
                let held = Mask::from_bitmask(rows.lanes() >> (part * Register::WIDTH));
                let side =
                    load_part::<Register>(rows.row(row), part).flipsign(Register::splat(sign));
                most = Lanes::select(held, side.larger(most), most);
            }
            most.greatest().flipsign(sign)
        };
        Aabb {
            min: Vector::from_fn(inline!(|axis| greatest(2 * axis, -1.0))),
            max: Vector::from_fn(inline!(|axis| greatest(2 * axis + 1, 1.0))),
        }
    }
}

/// The child of a node that a box adds least to, and of those that hold it the smallest.
#[inline(always)]
pub(super) fn least_grown(node: &Node, bounds: &Aabb) -> Option<usize> {
    // The square of the sides' sum stands for the area, and unlike it tells apart boxes along a line.
    let size = |bounds: Aabb<3, Register>| {
        let sides = (bounds.max - bounds.min).sum();
        let sides = sides.larger(Register::ZERO).lesser(Register::splat(1e18));
        sides * sides
    };
    let mut gains = [0.0; FAN];
    for part in 0..FAN / Register::WIDTH {
        let corner = |side: usize| {
            Vector::from_fn(inline!(|axis| load_part(node[2 * axis + side].floats(), part)))
        };
        let own = Aabb { min: corner(0), max: corner(1) };
        let gain = size(own) * Register::splat(0.97) - size(own.union(Aabb::splat(bounds)));
        store_part(&mut gains, part, gain);
    }
    for (gain, link) in gains.iter_mut().zip(node[LINKS].0) {
        *gain = if link == Link::NONE.0 { f32::NEG_INFINITY } else { *gain };
    }
    let part = |part: usize| load_part::<Register>(&gains, part);
    let most = (0..FAN / Register::WIDTH).map(part).fold(part(0), Register::larger).greatest();
    let best = lanes_where::<Register>(|at| part(at).equals(Register::splat(most)));
    (most > f32::NEG_INFINITY).then_some(best.trailing_zeros() as usize)
}
