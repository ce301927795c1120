//! Runs a query over a batch: sorts its pairs into groups, and writes their answers in the caller's order.

use super::buckets::{Buckets, Indices, Queue, RUN, Table};
use super::load::{Bodies, Source};
use super::pairs::Pairs;
use crate::QueryError;
use crate::convex::method::{Method, Query};
use crate::convex::solver::difference::Difference;
use crate::lanes::{Batch, Lanes, MAX_WIDTH, Mask, set_bits};
use crate::shape::{Collider, Frame};

/// Up to one pair a lane, all for one method. Spare lanes repeat a pair.
pub(super) struct Group<'a, const D: usize, R: Lanes> {
    pub method: Method,
    pub bodies: [&'a Bodies<'a, D, R>; 2],
    pub indices: Indices<'a>,
    pub lanes: R::Mask,
    /// Whether lanes that are left go to a later group, and not to the single query.
    pub may_defer: bool,
}

impl<'a, const D: usize, R: Lanes> Group<'a, D, R> {
    /// The pairs' differences, and the lanes that have valid ones.
    #[inline(always)]
    pub fn difference(&self) -> (Difference<'a, D, R>, R::Mask) {
        let [a, b] = self.bodies;
        let difference = Difference::new(a.shapes.at(&a.poses()), b.shapes.at(&b.poses()));
        let lanes = difference.valid & self.lanes;
        (difference, lanes)
    }

    /// The first bodies' frames. They are loaded again, since no search has stack to spare for them.
    #[inline(always)]
    pub fn frame(&self) -> Frame<D, R> {
        self.bodies[0].shapes.at(&self.bodies[0].poses()).frame()
    }
}

/// A query in its two forms, which give the same bits.
pub(super) trait Kernel<const D: usize> {
    type Found: Copy + Default;
    const QUERY: Query;
    /// A method that leaves many lanes where the group [`may_defer`](Group::may_defer), and the one that takes them up.
    const DEFERS: Option<(Method, Method)> = None;
    /// Whether it has stack to spare for [`Columns`](crate::shape::Columns).
    const COPIES_HULLS: bool = false;

    /// Writes the answers of the lanes that it can over the defaults, and returns them. Rare cases are left to [`one`](Self::one).
    fn lanes<R: Lanes>(&mut self, group: &Group<D, R>, found: &mut [Self::Found]) -> R::Mask;

    fn one(
        &mut self,
        index: usize,
        a: &Collider<D>,
        b: &Collider<D>,
    ) -> Result<Self::Found, QueryError>;
}

/// Where the answers go, without their type.
trait Sink<const D: usize, K: Kernel<D>> {
    fn write(&mut self, indices: Indices, lanes: u32, found: &[K::Found]);

    fn answer_alone(&mut self, kernel: &mut K, index: usize);
}

/// The pairs, and what takes each one's index and answer.
pub(super) struct Request<'a, P: ?Sized, W>(pub &'a P, pub W);

impl<const D: usize, P: Pairs<D> + ?Sized, K: Kernel<D>, W> Sink<D, K> for Request<'_, P, W>
where
    W: FnMut(usize, Result<K::Found, QueryError>),
{
    fn write(&mut self, indices: Indices, lanes: u32, found: &[K::Found]) {
        for lane in set_bits(lanes.into()) {
            if let Some(&found) = found.get(lane) {
                (self.1)(indices.of(lane), Ok(found));
            }
        }
    }

    #[inline(never)]
    fn answer_alone(&mut self, kernel: &mut K, index: usize) {
        if let Some((a, b)) = self.0.pair(index) {
            (self.1)(index, kernel.one(index, &Collider::new(&a), &Collider::new(&b)));
        }
    }
}

/// Answers the request's first `count` pairs.
#[inline(always)]
pub(super) fn answer_all<const D: usize, R: Lanes, P: Pairs<D> + ?Sized, K: Kernel<D>>(
    _: Batch<R>,
    request: &mut Request<P, impl FnMut(usize, Result<K::Found, QueryError>)>,
    count: usize,
    kernel: &mut K,
) {
    if const { R::WIDTH == 1 } || is_too_few::<R>(count) {
        return (0..count).for_each(|index| request.answer_alone(kernel, index));
    }
    let pairs = request.0;
    let (source, sink) = (&pairs, request);
    if const { R::WIDTH == 4 } {
        Driver::<D, R, 4, K> { source, sink, kernel, start: 0 }.answer_all(count);
    } else if const { R::WIDTH == 8 } {
        Driver::<D, R, 8, K> { source, sink, kernel, start: 0 }.answer_all(count);
    } else if const { R::WIDTH == 16 } {
        Driver::<D, R, 16, K> { source, sink, kernel, start: 0 }.answer_all(count);
    }
}

/// A group costs the same however few of its lanes have a pair.
const fn is_too_few<R: Lanes>(count: usize) -> bool {
    4 * count <= R::WIDTH
}

/// All of a batch that is compiled once for a query and its lanes.
struct Driver<'a, const D: usize, R: Lanes, const WIDTH: usize, K: Kernel<D>> {
    source: &'a dyn Source<D, R, WIDTH>,
    sink: &'a mut dyn Sink<D, K>,
    kernel: &'a mut K,
    /// The index of the pair at place 0.
    start: usize,
}

impl<const D: usize, R: Lanes, const WIDTH: usize, K: Kernel<D>> Driver<'_, D, R, WIDTH, K> {
    #[inline(never)]
    fn answer_all(&mut self, count: usize) {
        for start in (0..count).step_by(RUN) {
            let (length, mut deferred, source) =
                (RUN.min(count - start), Queue::default(), self.source);
            let (early, late) = K::DEFERS.unwrap_or((Method::Gjk, Method::Gjk));
            let may_defer = K::DEFERS.is_some() && length >= 4 * R::WIDTH;
            self.start = start;
            let answer = &mut |method, queue: &Queue| {
                // Too few never meet the early method in the kernel, so they must not skip it.
                let may_defer =
                    may_defer && method == early && !is_too_few::<R>(queue.length.into());
                let left = self.answer_group(method, queue, may_defer);
                for lane in set_bits(left.into()).filter(|_| may_defer) {
                    deferred.push(queue.places[lane % MAX_WIDTH], R::WIDTH, |full| {
                        _ = self.answer_group(late, full, false)
                    });
                }
            };
            let table = const { &Table::new(K::QUERY) };
            Buckets::with(table, (length, R::WIDTH), answer, &|buckets| {
                source.sort(start, length, buckets)
            });
            deferred.finish(|rest| _ = self.answer_group(late, rest, false));
        }
    }

    /// Returns the lanes that the kernel leaves, which are answered alone unless they `may_defer`.
    fn answer_group(&mut self, method: Method, queue: &Queue, may_defer: bool) -> u32 {
        let answered = if is_too_few::<R>(queue.length as usize) {
            0
        } else {
            self.run_kernel(method, queue, may_defer)
        };
        let left = queue.lanes() & !answered;
        for lane in set_bits(left.into()).filter(|_| !may_defer) {
            self.sink.answer_alone(
                self.kernel,
                Indices { start: self.start, places: &queue.places }.of(lane),
            );
        }
        left
    }

    /// Returns the lanes that it answers.
    #[inline(never)]
    fn run_kernel(&mut self, method: Method, queue: &Queue, may_defer: bool) -> u32 {
        let Self { source, ref mut sink, ref mut kernel, start } = *self;
        let (indices, lanes) = (Indices { start, places: &queue.places }, queue.lanes());
        let (mut answered, mut found) = (0, [K::Found::default(); WIDTH]);
        let solve = &mut |bodies: [&Bodies<D, R>; 2]| {
            answered = R::enter(inline!(|| {
                let group =
                    Group { method, bodies, indices, lanes: Mask::from_bitmask(lanes), may_defer };
                kernel.lanes(&group, &mut found).bitmask()
            }));
        };
        source.load(indices, K::COPIES_HULLS, solve);
        // Only now, so that what the caller makes of an answer has the kernel's stack.
        sink.write(indices, answered, &found);
        answered
    }
}
