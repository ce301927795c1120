//! Runs a query over a batch: sorts its pairs into groups, and writes their answers in the caller's order.

use super::buckets::{Buckets, Indices, Queue, RUN, Table};
use super::load::{Side, Source};
use super::pairs::Pairs;
use crate::QueryError;
use crate::convex::method::{Method, Query};
use crate::convex::solver::difference::Difference;
use crate::lanes::{Batch, Lanes, MAX_WIDTH, Mask, set_bits};
use crate::shape::{Body, Columns};

/// Up to one pair a lane, all for one method. Spare lanes repeat a pair.
pub(super) struct Group<'a, const D: usize, R: Lanes> {
    pub method: Method,
    pub sides: [Side<'a, D, R>; 2],
    pub indices: Indices<'a>,
    pub lanes: R::Mask,
    /// Whether lanes that are left go to a later group, and not to the single query.
    pub may_defer: bool,
}

impl<'a, const D: usize, R: Lanes> Group<'a, D, R> {
    /// The pairs' differences, and the lanes that have valid ones.
    #[inline(always)]
    pub fn difference(&self) -> (Difference<'a, D, R>, R::Mask) {
        let [a, b] = self.sides;
        let difference = Difference::new(a.shapes.at(&a.poses()), b.shapes.at(&b.poses()));
        let lanes = difference.valid & self.lanes;
        (difference, lanes)
    }
}

/// Takes a bit for each lane that has an answer, and the answers.
pub(super) type Answer<'a, T> = &'a mut dyn FnMut(u32, &<T as PerLane>::All);

/// An answer of which there is one a lane.
pub(super) trait PerLane {
    type All;
    fn of_lane(all: &Self::All, lane: usize) -> Self;
}

impl PerLane for bool {
    type All = u32;
    fn of_lane(bits: &u32, lane: usize) -> Self {
        bits >> lane & 1 != 0
    }
}

impl PerLane for f32 {
    type All = [Self; MAX_WIDTH];
    fn of_lane(all: &Self::All, lane: usize) -> Self {
        all[lane % MAX_WIDTH]
    }
}

impl<T: Copy> PerLane for Option<T> {
    type All = [Self; MAX_WIDTH];
    fn of_lane(all: &Self::All, lane: usize) -> Self {
        all[lane % MAX_WIDTH]
    }
}

/// A query in its two forms, which give the same bits.
pub(super) trait Kernel<const D: usize> {
    type Found: PerLane;
    const QUERY: Query;
    /// Whether [`lanes`](Self::lanes) leaves many where the group [`may_defer`](Group::may_defer).
    const DEFERS: bool = false;
    /// Whether it has stack to spare for [`Columns`].
    const COPIES_HULLS: bool = false;

    /// Answers the lanes that it can. Rare cases are left to [`one`](Self::one).
    fn lanes<R: Lanes>(&mut self, group: &Group<D, R>, answer: Answer<Self::Found>);

    fn one(&mut self, index: usize, a: &Body<D>, b: &Body<D>) -> Result<Self::Found, QueryError>;
}

/// Where the answers go, without their type.
trait Sink<const D: usize, K: Kernel<D>> {
    fn write(&mut self, indices: Indices, lanes: u32, found: &<K::Found as PerLane>::All);

    fn answer_alone(&mut self, kernel: &mut K, index: usize);
}

/// The pairs, and what takes each one's index and answer.
pub(super) struct Job<'a, P: ?Sized, W>(pub &'a P, pub W);

impl<const D: usize, P: Pairs<D> + ?Sized, K: Kernel<D>, W> Sink<D, K> for Job<'_, P, W>
where
    W: FnMut(usize, Result<K::Found, QueryError>),
{
    fn write(&mut self, indices: Indices, lanes: u32, found: &<K::Found as PerLane>::All) {
        for lane in set_bits(lanes.into()) {
            (self.1)(indices.of(lane), Ok(PerLane::of_lane(found, lane)));
        }
    }

    #[inline(never)]
    fn answer_alone(&mut self, kernel: &mut K, index: usize) {
        if let Some((a, b)) = self.0.pair(index) {
            (self.1)(index, kernel.one(index, &Body::new(&a), &Body::new(&b)));
        }
    }
}

/// Answers the job's first `count` pairs.
#[inline(always)]
pub(super) fn answer_all<const D: usize, R: Lanes, P: Pairs<D> + ?Sized, K: Kernel<D>>(
    _: Batch<R>,
    job: &mut Job<P, impl FnMut(usize, Result<K::Found, QueryError>)>,
    count: usize,
    kernel: &mut K,
) {
    if const { R::WIDTH == 1 } || is_too_few::<R>(count) {
        return (0..count).for_each(|index| job.answer_alone(kernel, index));
    }
    let pairs = job.0;
    Driver::<D, R, K> { source: &pairs, sink: job, kernel, start: 0 }.answer_all(count);
}

/// A group costs the same however few of its lanes have a pair.
const fn is_too_few<R: Lanes>(count: usize) -> bool {
    4 * count <= R::WIDTH
}

/// All of a batch that is compiled once for a query and its lanes.
struct Driver<'a, const D: usize, R: Lanes, K: Kernel<D>> {
    source: &'a dyn Source<D, R>,
    sink: &'a mut dyn Sink<D, K>,
    kernel: &'a mut K,
    /// The index of the pair at place 0.
    start: usize,
}

impl<const D: usize, R: Lanes, K: Kernel<D>> Driver<'_, D, R, K> {
    #[inline(never)]
    fn answer_all(&mut self, count: usize) {
        for start in (0..count).step_by(RUN) {
            let (length, mut deferred, source) =
                (RUN.min(count - start), Queue::default(), self.source);
            let may_defer = K::DEFERS && length >= 4 * R::WIDTH;
            self.start = start;
            let answer = &mut |method, queue: &Queue| {
                let left = self.answer_group(method, queue, may_defer);
                for lane in set_bits(left.into()).filter(|_| may_defer) {
                    deferred.push(queue.places[lane % MAX_WIDTH], R::WIDTH, |full| {
                        _ = self.answer_group(method, full, false)
                    });
                }
            };
            let table = const { &Table::new(K::QUERY) };
            Buckets::with(table, (length, R::WIDTH), answer, &|buckets| {
                source.sort(start, length, buckets)
            });
            deferred.finish(|rest| _ = self.answer_group(Method::Mpr, rest, false));
        }
    }

    /// Returns the lanes that the kernel leaves, which are answered alone unless they `may_defer`.
    #[inline(never)]
    fn answer_group(&mut self, method: Method, queue: &Queue, may_defer: bool) -> u32 {
        let Self { source, ref mut sink, ref mut kernel, start } = *self;
        let (indices, lanes) =
            (Indices { start, places: &queue.places }, (1 << (queue.length % 32)) - 1);
        let mut left = lanes;
        let answer = &mut |answered: u32, found: &<K::Found as PerLane>::All| {
            sink.write(indices, answered, found);
            left &= !answered;
        };
        let solve = &mut |sides: [Side<D, R>; 2]| {
            R::enter(inline!(|| {
                let lanes = Mask::from_bitmask(lanes);
                kernel.lanes(&Group { method, sides, indices, lanes, may_defer }, answer);
            }));
        };
        match is_too_few::<R>(queue.length as usize) {
            true => {}
            false if const { K::COPIES_HULLS } => {
                source.load(indices, Some((&mut Columns::new(), &mut Columns::new())), solve)
            }
            false => source.load(indices, None, solve),
        }
        for lane in set_bits(left.into()).filter(|_| !may_defer) {
            sink.answer_alone(kernel, indices.of(lane));
        }
        left
    }
}
