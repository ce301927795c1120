//! Sorts a batch's pairs into groups of one pair a lane that share a method, and mostly their kinds too.

use crate::convex::method::{Method, Query};
use crate::lanes::MAX_WIDTH;
use crate::shape::Kind;

const METHODS: usize = Method::ALL.len();

/// One queue for each method, and then those of a method and two formulas. A query that needed more would not compile.
const QUEUES: usize = 39;

/// Fewer pairs than this are sorted by method alone, which takes less stack and time to set up.
const MANY: usize = 64;

/// The pairs are numbered within runs of so many, which keeps the queues small.
pub(super) const RUN: usize = 1 << u16::BITS;

/// Where a query's pairs wait.
pub(super) struct Table {
    /// For few pairs and for many: the queue of two cores, sharp or rounded.
    queues: [[[[u8; 2]; 8]; 8]; 2],
    methods: [Method; QUEUES],
}

impl Table {
    pub const fn new(query: Query) -> Self {
        let mut table = Self { queues: [[[[0; 2]; 8]; 8]; 2], methods: [Method::Gjk; _] };
        // Ellipsoids are rare enough to go with the shapes that have no formula.
        const FORMULAS: [usize; Kind::CORES] = [0, 1, 1, 2, 3, 4, 4];
        let (mut found, mut count, mut row) = ([[[0; METHODS]; 5]; 5], METHODS, 0);
        while row < 2 * Kind::CORES * Kind::CORES {
            let [first, second] = [row / 2 / Kind::CORES, row / 2 % Kind::CORES];
            let (a, b, is_rounded) = (Kind::nth(first), Kind::nth(second), row % 2 == 1);
            let method = Method::of(query, a.rounded_if(is_rounded), b);
            let own = &mut found[FORMULAS[first]][FORMULAS[second]][method as usize];
            // Only spheres and capsules are mostly rounded. The rarer kind gets no queue of its own.
            if *own == 0 && is_rounded == a.or(b).is(Kind::RODS) {
                (*own, count) = (count, count + 1);
            }
            let queue = if *own == 0 { method as usize } else { *own };
            table.queues[0][first][second][row % 2] = method as u8;
            table.queues[1][first][second][row % 2] = queue as u8;
            (table.methods[method as usize], table.methods[queue]) = (method, method);
            row += 1;
        }
        table
    }
}

/// Pairs that wait for a group to fill, by their places in a run.
#[derive(Clone, Copy, Default)]
pub(super) struct Queue {
    pub places: [u16; MAX_WIDTH],
    pub length: u16,
}

impl Queue {
    /// A bit for each place that is taken.
    pub fn lanes(&self) -> u32 {
        (1 << (u32::from(self.length) % u32::BITS)) - 1
    }

    /// Adds a pair, and hands all on once there are `width`.
    #[inline(always)]
    pub fn push(&mut self, place: u16, width: usize, answer: impl FnOnce(&Self)) {
        self.places[self.length as usize % MAX_WIDTH] = place;
        self.length += 1;
        if self.length as usize == width {
            answer(self);
            self.length = 0;
        }
    }

    /// Hands on the pairs that are left, with the first of them in the spare places.
    pub fn finish(&mut self, answer: impl FnOnce(&Self)) {
        if self.length > 0 {
            let first = self.places[0];
            self.places.iter_mut().skip(self.length as usize).for_each(|place| *place = first);
            answer(self);
        }
    }
}

/// Hands on each place that it is given once, in groups of up to `width`.
pub(super) struct Buckets<'a> {
    table: &'a Table,
    queues: &'a mut [Queue],
    width: usize,
    answer: &'a mut dyn FnMut(Method, &Queue),
}

impl Buckets<'_> {
    /// Shows `fill` buckets that suit `count` pairs.
    pub fn with(
        table: &Table,
        (count, width): (usize, usize),
        answer: &mut dyn FnMut(Method, &Queue),
        fill: &dyn Fn(&mut Buckets),
    ) {
        #[inline(never)]
        fn with_queues<const COUNT: usize>(visit: &mut dyn FnMut(&mut [Queue])) {
            visit(&mut [Queue::default(); COUNT]);
        }
        let visit = &mut |queues: &mut [Queue]| {
            let buckets = &mut Buckets { table, queues, width, answer };
            fill(buckets);
            buckets.flush();
        };
        if count < MANY { with_queues::<METHODS>(visit) } else { with_queues::<QUEUES>(visit) }
    }

    /// Takes the first `count` places, of which `kinds` gives each one's two kinds.
    #[inline(always)]
    pub fn fill(&mut self, count: usize, kinds: impl Fn(usize) -> Option<(Kind, Kind)>) {
        let Self { table, ref mut queues, width, ref mut answer } = *self;
        let rows = &table.queues[usize::from(queues.len() == QUEUES)];
        for place in 0..count {
            let Some((a, b)) = kinds(place) else { continue };
            let own = usize::from(
                rows[a.number() % 8][b.number() % 8][usize::from(a.or(b).is(Kind::ROUNDED))],
            );
            if let Some(queue) = queues.get_mut(own) {
                queue.push(place as u16, width, |full| answer(table.methods[own % QUEUES], full));
            }
        }
    }

    /// Joins what is left in the queues of each method.
    fn flush(&mut self) {
        let Some((joined, others)) = self.queues.split_first_chunk_mut::<METHODS>() else { return };
        for (queue, &method) in others.iter_mut().zip(&self.table.methods[METHODS..]) {
            for &place in queue.places.iter().take(queue.length as usize) {
                joined[method as usize].push(place, self.width, |full| (self.answer)(method, full));
            }
        }
        for (queue, method) in joined.iter_mut().zip(Method::ALL) {
            queue.finish(|rest| (self.answer)(method, rest));
        }
    }
}

/// Where each lane's pair stands in the caller's order.
#[derive(Clone, Copy)]
pub(super) struct Indices<'a> {
    pub start: usize,
    pub places: &'a [u16; MAX_WIDTH],
}

impl Indices<'_> {
    #[inline(always)]
    pub fn of(self, lane: usize) -> usize {
        self.start + usize::from(self.places[lane % MAX_WIDTH])
    }
}
