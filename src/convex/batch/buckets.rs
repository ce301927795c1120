//! Sorts a batch's pairs into groups of one pair a lane that share a method, and mostly their kinds too.

use crate::convex::method::{Method, Query};
use crate::lanes::MAX_WIDTH;
use crate::shape::Kind;

const METHODS: usize = Method::ALL.len();

/// One queue for each method, and then those of a method and two formulas. A query that needed more would not compile.
const QUEUES: usize = 38;

/// Fewer pairs than this are sorted by method alone, which takes less stack and time to set up.
const MANY: usize = 64;

/// The pairs are numbered within runs of so many, which keeps the queues small.
pub(super) const RUN: usize = 1 << u16::BITS;

/// Where a query's pairs wait.
pub(super) struct Table {
    /// The queue of two cores, sharp or rounded.
    queues: [u8; 2 * Kind::CORES * Kind::CORES],
    methods: [Method; QUEUES],
}

impl Table {
    pub const fn new(query: Query) -> Self {
        let mut table = Self { queues: [0; _], methods: [Method::Gjk; _] };
        // Ellipsoids are rare enough to go with the shapes that have no formula.
        const FORMULAS: [usize; Kind::CORES] = [0, 1, 1, 2, 3, 4, 4];
        let (mut found, mut count, mut row) = ([[[0; METHODS]; 5]; 5], METHODS, 0);
        while row < table.queues.len() {
            let [first, second] = [row / 2 / Kind::CORES, row / 2 % Kind::CORES];
            let (a, b, is_rounded) = (Kind::nth(first), Kind::nth(second), row % 2 == 1);
            let method = Method::of(query, a.rounded_if(is_rounded), b);
            let own = &mut found[FORMULAS[first]][FORMULAS[second]][method as usize];
            // Only spheres and capsules are mostly rounded. The rarer kind gets no queue of its own.
            if *own == 0 && is_rounded == a.or(b).is(Kind::RODS) {
                (*own, count) = (count, count + 1);
            }
            let queue = if *own == 0 { method as usize } else { *own };
            (table.queues[row], table.methods[queue]) = (queue as u8, method);
            table.methods[method as usize] = method;
            row += 1;
        }
        table
    }
}

/// Pairs that wait for a group to fill.
#[derive(Clone, Copy, Default)]
pub(super) struct Queue {
    places: [u16; MAX_WIDTH],
    length: u16,
}

impl Queue {
    /// Adds a pair, and hands all on once there are `width`.
    #[inline(always)]
    pub fn push(&mut self, place: u16, width: usize) -> Option<&[u16]> {
        self.places[usize::from(self.length) % MAX_WIDTH] = place;
        self.length += 1;
        (usize::from(self.length) == width).then(|| self.take())
    }

    #[inline(always)]
    pub fn take(&mut self) -> &[u16] {
        self.places.get(..core::mem::take(&mut self.length).into()).unwrap_or_default()
    }
}

/// Gives `answer` each of the first `count` places once, in groups of up to `width`. `kinds` gives a place's two kinds.
#[inline(always)]
pub(super) fn sort(
    table: &Table,
    (count, width): (usize, usize),
    kinds: impl Fn(usize) -> [Kind; 2],
    answer: &mut dyn FnMut(Method, &[u16]),
) {
    let mut fill = |queues: &mut [Queue]| {
        for place in 0..count {
            let [a, b] = kinds(place);
            let is_rounded = usize::from(a.or(b).is(Kind::ROUNDED));
            let row = 2 * (Kind::CORES * a.number() + b.number()) + is_rounded;
            let own = usize::from(table.queues.get(row).copied().unwrap_or_default()) % QUEUES;
            let method = table.methods[own];
            if let Some(queue) =
                queues.get_mut(if own < queues.len() { own } else { method as usize })
                && let Some(full) = queue.push(place as u16, width)
            {
                answer(method, full);
            }
        }
        flush(table, queues, width, answer);
    };
    if count < MANY { with_queues::<METHODS>(&mut fill) } else { with_queues::<QUEUES>(&mut fill) }
}

#[inline(never)]
fn with_queues<const COUNT: usize>(fill: &mut dyn FnMut(&mut [Queue])) {
    fill(&mut [Queue::default(); COUNT]);
}

/// Joins what is left in the queues of each method.
fn flush(
    table: &Table,
    queues: &mut [Queue],
    width: usize,
    answer: &mut dyn FnMut(Method, &[u16]),
) {
    let Some((joined, others)) = queues.split_first_chunk_mut::<METHODS>() else { return };
    for (queue, &method) in others.iter_mut().zip(&table.methods[METHODS..]) {
        for &place in queue.take() {
            if let Some(full) = joined[method as usize].push(place, width) {
                answer(method, full);
            }
        }
    }
    for (queue, method) in joined.iter_mut().zip(Method::ALL) {
        answer(method, queue.take());
    }
}
