//! Numbered boxes that change one at a time and are never out of date.
//!
//! The tree can only be refitted as a whole. So a box that changes becomes *loose*: searches pass over its
//! place in the tree, and find it in a short list that they scan sixteen at a time. When the list is full the
//! tree is refitted, or rebuilt if the boxes have moved far, and the list starts again. Its length grows as the
//! root of the capacity, which balances the cost of a change against that of a search.

use core::ops::ControlFlow::{self, Continue};

use wide::bytemuck::{cast_ref, cast_slice_mut};

use crate::lanes::{Block, Lanes, MAX_WIDTH, Mask, Register, load_part, set_bits};
use crate::math::{Aabb, Vector};
use crate::ray::Ray;
use crate::scene::Tree;
use crate::{Error, QueryError};

/// A box's least corner, its greatest, and its place in the loose list or [`IN_TREE`].
type Entry = [u32; 7];
const PLACE: usize = 6;
const IN_TREE: u32 = u32::MAX;

/// Sixteen loose boxes: a row for each coordinate of an [`Entry`], and one of their numbers.
type Shelf = [Block; 7];

/// The tree is rebuilt when boxes have moved, on average, this many times their own size.
const REBUILD_DRIFT: f32 = 2.0;
/// What one move counts for at most. A box that jumps across the scene spoils a whole leaf.
const MAX_DRIFT: f32 = 16.0;

pub(super) struct Index<'a> {
    tree: Tree<&'a mut [Block]>,
    entries: &'a mut [Entry],
    shelves: &'a mut [Shelf],
    /// Boxes from this number on were never set.
    count: usize,
    loose: usize,
    /// Whether a change found the list full, so that [`settle`](Self::settle) has work to do.
    overflowed: bool,
    drift: f32,
}

const fn entry_blocks(capacity: usize) -> usize {
    capacity.saturating_mul(size_of::<Entry>()).div_ceil(size_of::<Block>())
}

const fn shelf_blocks(capacity: usize) -> usize {
    (capacity.isqrt() / 4 + 1) * (size_of::<Shelf>() / size_of::<Block>())
}

#[inline(always)]
fn to_box(word: impl Fn(usize) -> u32) -> Aabb {
    let corner = |first: usize| Vector::from_fn(|axis| f32::from_bits(word(first + axis)));
    Aabb { min: corner(0), max: corner(3) }
}

impl<'a> Index<'a> {
    pub const fn blocks_needed(capacity: usize) -> usize {
        Tree::blocks_needed(capacity)
            .saturating_add(entry_blocks(capacity) + shelf_blocks(capacity))
    }

    pub fn new(capacity: usize, blocks: &'a mut [Block]) -> Result<Self, Error> {
        let needed = Self::blocks_needed(capacity);
        if capacity > Tree::MAX_ITEMS {
            return Err(Error::TooLarge { limit: Tree::MAX_ITEMS });
        } else if blocks.len() < needed {
            return Err(Error::Capacity { needed });
        }
        let (entries, rest) =
            blocks.split_at_mut_checked(entry_blocks(capacity)).unwrap_or_default();
        let (shelves, tree) = rest.split_at_mut_checked(shelf_blocks(capacity)).unwrap_or_default();
        Ok(Self {
            tree: Tree::new(tree),
            entries: cast_slice_mut::<_, u32>(entries).as_chunks_mut().0,
            shelves: shelves.as_chunks_mut().0,
            count: 0,
            loose: 0,
            overflowed: false,
            drift: 0.0,
        })
    }

    /// Changes a box, or adds the next one. [`settle`](Self::settle) must follow before any search.
    #[inline]
    pub fn set(&mut self, number: usize, bounds: Aabb) {
        let Some(entry) = self.entries.get_mut(number) else { return };
        let (old, mut place) = match number < self.count {
            true => (to_box(|word| entry[word % PLACE]), entry[PLACE] as usize),
            false => (Aabb::EMPTY, IN_TREE as usize),
        };
        if number < self.count && old == bounds {
            return;
        }
        self.count = self.count.max(number + 1);
        let moved = (bounds.min - old.min).max_norm() / (bounds.max - bounds.min).max_norm();
        self.drift += moved.lesser(MAX_DRIFT);

        if place == IN_TREE as usize && self.loose < self.shelves.len() * MAX_WIDTH {
            (place, self.loose) = (self.loose, self.loose + 1);
        }
        for (word, value) in entry.iter_mut().zip([bounds.min.0, bounds.max.0].as_flattened()) {
            *word = value.to_bits();
        }
        entry[PLACE] = number as u32;
        match self.shelves.get_mut(place / MAX_WIDTH) {
            Some(shelf) => {
                shelf.iter_mut().zip(*entry).for_each(|(row, word)| row.0[place % MAX_WIDTH] = word)
            }
            None => self.overflowed = true,
        }
        entry[PLACE] = place as u32;
    }

    /// Makes searches right again after some changes.
    #[inline]
    pub fn settle(&mut self) {
        if self.overflowed {
            self.absorb();
        }
    }

    /// Puts every loose box in the tree.
    #[inline(never)]
    fn absorb(&mut self) {
        let entries = self.entries.get_mut(..self.count).unwrap_or_default();
        let box_of = |number: usize| {
            entries.get(number).map_or(Aabb::EMPTY, |entry| to_box(|word| entry[word % PLACE]))
        };
        // Neither can fail: the storage was measured, and no box holds a NaN.
        if self.tree.len() == self.count && self.drift < REBUILD_DRIFT * self.count as f32 {
            let _ = self.tree.refit(box_of);
        } else {
            let _ = self.tree.rebuild(self.count, box_of);
            self.drift = 0.0;
        }
        for &number in self.shelves.iter().flat_map(|shelf| &shelf[PLACE].0).take(self.loose) {
            if let Some(entry) = entries.get_mut(number as usize) {
                entry[PLACE] = IN_TREE;
            }
        }
        (self.loose, self.overflowed) = (0, false);
    }

    #[inline(always)]
    fn is_in_tree(&self, number: usize) -> bool {
        self.loose == 0 || self.entries.get(number).is_some_and(|entry| entry[PLACE] == IN_TREE)
    }

    /// Visits those of the first `count` loose boxes that pass a test.
    #[inline(always)]
    fn scan<B>(
        &self,
        count: usize,
        test: impl Fn(Aabb<3, Register>) -> <Register as Lanes>::Mask,
        mut visit: impl FnMut(usize) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        for (shelf, first) in self.shelves.iter().zip((0..count).step_by(MAX_WIDTH)) {
            let mut passed = 0;
            for part in 0..MAX_WIDTH / Register::WIDTH {
                let corner = |first: usize| {
                    Vector::from_fn(|axis| {
                        load_part(cast_ref(&shelf[(first + axis) % PLACE]), part)
                    })
                };
                let boxes = Aabb::<3, Register> { min: corner(0), max: corner(3) };
                passed |= (test(boxes) & boxes.min[0].at_most(boxes.max[0])).bitmask()
                    << (part * Register::WIDTH);
            }
            for lane in set_bits(u64::from(passed) & ((1 << (count - first).min(MAX_WIDTH)) - 1)) {
                visit(shelf[PLACE].0[lane % MAX_WIDTH] as usize)?;
            }
        }
        Continue(())
    }

    /// Visits the boxes in the tree, and among the first `loose` others, that share a point with `bounds`.
    #[inline(always)]
    fn overlapping_among<B>(
        &self,
        loose: usize,
        bounds: &Aabb,
        mut visit: impl FnMut(usize) -> ControlFlow<B>,
    ) -> Option<B> {
        if bounds.is_empty() {
            return None;
        }
        let wide = Aabb::splat(bounds);
        self.scan(loose, |boxes| wide.overlaps(boxes), &mut visit).break_value().or_else(|| {
            self.tree.overlapping(bounds, |number| {
                if self.is_in_tree(number) { visit(number) } else { Continue(()) }
            })
        })
    }

    /// As [`Tree::overlapping`].
    pub fn overlapping<B>(
        &self,
        bounds: &Aabb,
        visit: impl FnMut(usize) -> ControlFlow<B>,
    ) -> Option<B> {
        self.overlapping_among(self.loose, bounds, visit)
    }

    /// As [`Tree::along`].
    #[inline]
    pub fn along<B>(
        &self,
        ray: &Ray,
        half_extents: Vector,
        mut visit: impl FnMut(usize) -> ControlFlow<B, f32>,
    ) -> Result<Option<B>, QueryError> {
        let end = core::cell::Cell::new(ray.max);
        let mut visit = |number| {
            end.set(visit(number)?.lesser(end.get()));
            Continue(())
        };
        let stopped = self.tree.along(ray, half_extents, |number| {
            if self.is_in_tree(number) {
                visit(number)?;
            }
            Continue(end.get())
        })?;
        if stopped.is_some() || self.loose == 0 {
            return Ok(stopped);
        }
        let slabs = Slabs::new(ray, half_extents);
        Ok(self.scan(self.loose, |boxes| slabs.meet(boxes, end.get()), visit).break_value())
    }

    /// As [`Tree::pairs`].
    pub fn pairs(&self, mut visit: impl FnMut(usize, usize)) {
        self.tree.pairs::<()>(|a, b| {
            if self.is_in_tree(a) && self.is_in_tree(b) {
                visit(a, b);
            }
            Continue(())
        });
        let places =
            self.shelves.iter().flat_map(|shelf| (0..MAX_WIDTH).map(move |lane| (shelf, lane)));
        for (place, (shelf, lane)) in places.take(self.loose).enumerate() {
            let word = |row: usize| shelf[row % 7].0[lane % MAX_WIDTH];
            let number = word(PLACE) as usize;
            self.overlapping_among::<()>(place, &to_box(word), |other| {
                visit(number.min(other), number.max(other));
                Continue(())
            });
        }
    }
}

/// The slab test for loose boxes.
struct Slabs {
    ray: Ray<3, Register>,
    half_extents: Vector<3, Register>,
    /// The rates are for the direction scaled by this power of two, so that they do not overflow.
    scale: f32,
    rates: Vector<3, Register>,
}

impl Slabs {
    #[inline(always)]
    fn new(ray: &Ray, half_extents: Vector) -> Self {
        let scale = ray.direction.max_norm().larger(f32::MIN_POSITIVE).inverse_binade();
        // A component is raised to far below the padding, which keeps zero out of the divisor.
        let rates =
            ray.direction.map(|step| 1.0 / (step * scale).abs().larger(1e-12).copysign(step));
        let rounding = ray.origin.map(|at| at.abs() * (4.0 * f32::EPSILON));
        Self {
            ray: Ray::splat(ray),
            half_extents: Vector::splat(half_extents + rounding),
            scale,
            rates: Vector::splat(rates),
        }
    }

    #[inline(always)]
    fn meet(&self, boxes: Aabb<3, Register>, end: f32) -> <Register as Lanes>::Mask {
        let (low, high) = (boxes.min - self.ray.origin, boxes.max - self.ray.origin);
        // As in the tree, this covers how far a computed hit can lie from its surface.
        let padding =
            low.max_norm().larger(high.max_norm()) * Register::splat(128.0 * f32::EPSILON);
        let lead = self.half_extents + Vector([padding; 3]);
        let (low, high) = ((low - lead).times(self.rates), (high + lead).times(self.rates));
        let entry = low.zip(high, Register::lesser).reduce(Register::larger);
        let exit = low.zip(high, Register::larger).reduce(Register::lesser);
        let (start, end) =
            (self.ray.min / Register::splat(self.scale), Register::splat(end / self.scale));
        entry.larger(start).at_most(exit.lesser(end))
    }
}
