//! Runs a query over a batch: loads each group of pairs into lanes, and writes the answers in the caller's order.
//!
//! This is all that is compiled for each type of pairs. A [`Kernel`] sees only plain data.

use super::buckets::{self, Queue, RUN, Table};
use super::pairs::{Pair, Pairs};
use crate::QueryError;
use crate::convex::method::{Method, Query};
use crate::convex::solver::difference::Difference;
use crate::lanes::{Batch, Lanes, MAX_WIDTH, Mask, set_bits};
use crate::math::{Pose, Vector};
use crate::shape::{Body, Columns, Function, Kind, Kinds, Packed, Proxy, Support, support_of_each};

/// The most points of a hull that is copied into [`Columns`].
const FEW_POINTS: usize = 16;

/// Up to one pair a lane, all for one method. Spare lanes repeat a pair.
pub(super) struct Group<'a, const D: usize, R: Lanes> {
    pub method: Method,
    pub shapes: [&'a Proxy<'a, D, R>; 2],
    pub poses: &'a [[&'a Pose<D>; 2]; MAX_WIDTH],
    /// Each pair's place in the caller's order.
    pub indices: &'a [usize; MAX_WIDTH],
    pub lanes: R::Mask,
    /// Whether lanes that are left go to a later group, and not to the single query.
    pub may_defer: bool,
}

impl<'a, const D: usize, R: Lanes> Group<'a, D, R> {
    /// The poses of the first or the second shapes.
    #[inline(always)]
    pub fn pose(&self, side: usize) -> Pose<D, R> {
        Pose::gather(inline!(|lane| self.poses[lane][side]))
    }

    /// The pairs' differences, and the lanes that have valid ones.
    #[inline(always)]
    pub fn difference(&self) -> (Difference<'a, D, R>, R::Mask) {
        let difference =
            Difference::new(self.shapes[0].at(&self.pose(0)), self.shapes[1].at(&self.pose(1)));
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

/// Gives `write` each of `count` pairs' index and answer.
#[inline(always)]
pub(super) fn answer_all<const D: usize, R: Lanes, P: Pairs<D> + ?Sized, K: Kernel<D>>(
    _: Batch<R>,
    pairs: &P,
    count: usize,
    kernel: &mut K,
    write: impl FnMut(usize, Result<K::Found, QueryError>),
) {
    let Some(first) = pairs.pair(0) else { return };
    let mut driver = Driver { pairs, first, kernel, write, start: 0 };
    if is_too_few::<R>(count) {
        return (0..count).for_each(|index| driver.answer_alone(index));
    }
    for start in (0..count).step_by(RUN) {
        let (length, mut deferred) = (RUN.min(count - start), Queue::default());
        let may_defer = K::DEFERS && length >= 4 * R::WIDTH;
        driver.start = start;
        let kinds = |place: usize| {
            let (a, b) = pairs.pair(start + place).unwrap_or(first);
            [a.shape.kind(), b.shape.kind()]
        };
        let table = const { &Table::new(K::QUERY) };
        buckets::sort(table, (length, R::WIDTH), kinds, &mut |method, places| {
            let left = driver.answer_group::<R>(method, places, may_defer);
            for lane in set_bits(left.into()) {
                let place = places.get(lane).copied().unwrap_or_default();
                if !may_defer {
                    driver.answer_alone(start + usize::from(place));
                } else if let Some(full) = deferred.push(place, R::WIDTH) {
                    driver.finish::<R>(method, full);
                }
            }
        });
        if may_defer {
            driver.finish::<R>(Method::Mpr, deferred.take());
        }
    }
}

/// A group costs the same however few of its lanes have a pair.
const fn is_too_few<R: Lanes>(count: usize) -> bool {
    R::WIDTH == 1 || 4 * count <= R::WIDTH
}

struct Driver<'a, const D: usize, P: Pairs<D> + ?Sized, K, W> {
    pairs: &'a P,
    first: Pair<'a, P, D>,
    kernel: &'a mut K,
    write: W,
    /// The index of the pair at place 0.
    start: usize,
}

impl<const D: usize, P: Pairs<D> + ?Sized, K: Kernel<D>, W> Driver<'_, D, P, K, W>
where
    W: FnMut(usize, Result<K::Found, QueryError>),
{
    #[inline(never)]
    fn answer_alone(&mut self, index: usize) {
        let (a, b) = self.pairs.pair(index).unwrap_or(self.first);
        (self.write)(index, self.kernel.one(index, &Body::new(&a), &Body::new(&b)));
    }

    /// Answers pairs that were deferred once.
    fn finish<R: Lanes>(&mut self, method: Method, places: &[u16]) {
        let left = self.answer_group::<R>(method, places, false);
        for &place in set_bits(left.into()).filter_map(|lane| places.get(lane)) {
            self.answer_alone(self.start + usize::from(place));
        }
    }

    /// Returns the lanes that it leaves.
    #[inline(always)]
    fn answer_group<R: Lanes>(&mut self, method: Method, places: &[u16], may_defer: bool) -> u32 {
        outlined!(R, {
            let lanes = (1 << places.len()) - 1;
            let Some(&last) = places.last().filter(|_| !is_too_few::<R>(places.len())) else {
                return lanes;
            };
            let (mut indices, mut pairs) = ([0; MAX_WIDTH], [self.first; MAX_WIDTH]);
            for lane in 0..R::WIDTH {
                indices[lane] = self.start + usize::from(places.get(lane).copied().unwrap_or(last));
                pairs[lane] = self.pairs.pair(indices[lane]).unwrap_or(self.first);
            }
            let mut left = lanes;
            let answer = &mut |answered: u32, found: &<K::Found as PerLane>::All| {
                for lane in set_bits(answered.into()).map(|lane| lane % R::WIDTH) {
                    (self.write)(indices[lane], Ok(PerLane::of_lane(found, lane)));
                }
                left &= !answered;
            };
            let poses = &pairs.map(|(a, b)| [&a.pose, &b.pose]);
            let (a, b) = (|lane: usize| &pairs[lane].0.shape, |lane: usize| &pairs[lane].1.shape);
            let solve_with = helper!(|shapes: [&Proxy<D, R>; 2]| {
                let lanes = Mask::from_bitmask(lanes);
                let group = Group { method, shapes, poses, indices: &indices, lanes, may_defer };
                solve(self.kernel, &group, answer);
            });
            if const { K::COPIES_HULLS } {
                load_both::<D, R, _, _, FEW_POINTS>(a, b, solve_with);
            } else {
                load_both::<D, R, _, _, 0>(a, b, solve_with);
            }
            left
        })
    }
}

/// The one copy of a kernel for these lanes.
#[inline(always)]
fn solve<const D: usize, R: Lanes, K: Kernel<D>>(
    kernel: &mut K,
    group: &Group<D, R>,
    answer: Answer<K::Found>,
) {
    outlined!(R, kernel.lanes(group, answer))
}

#[inline(always)]
fn load_both<
    'a,
    const D: usize,
    R: Lanes,
    A: Support<D> + 'a,
    B: Support<D> + 'a,
    const POINTS: usize,
>(
    a: impl Fn(usize) -> &'a A + Copy,
    b: impl Fn(usize) -> &'a B + Copy,
    mut visit: impl FnMut([&Proxy<D, R>; 2]),
) {
    load::<D, R, A, POINTS>(a, inline!(|a| load::<D, R, B, POINTS>(b, inline!(|b| visit([a, b])))));
}

/// What finds the support points of the cores without a formula.
enum Other<F, C> {
    None,
    Function(F),
    Columns(C),
}

/// Shows `visit` one shape a lane as plain data. Hulls of up to `POINTS` are copied into lanes.
#[inline(always)]
pub(super) fn load<'a, const D: usize, R: Lanes, S: Support<D> + 'a, const POINTS: usize>(
    shape: impl Fn(usize) -> &'a S + Copy,
    mut visit: impl FnMut(&Proxy<D, R>),
) {
    let mut proxy = Proxy::ball(R::ZERO);
    let mut other = Other::None;
    // Out of line and in place, so that neither rows nor copies stay on the stack.
    R::call(inline!(|| {
        proxy.kinds = Kinds::gather(inline!(|lane| shape(lane).kind()));
        if proxy.kinds.has(Kind::OTHER) {
            let Packed { outline, support } = S::pack::<R>(shape);
            (proxy.outline, other) = (outline, Other::Function(Function(support)));
        } else {
            (proxy.outline.half_extents, proxy.outline.radius) = sizes(shape);
        }
    }));
    let one_by_one =
        &Function(inline!(move |direction, wanted| support_of_each(shape, direction, wanted)));
    let points = move |lane: usize| shape(lane).hull_points().unwrap_or_default();
    if POINTS > 0 && proxy.kinds.has(Kind::OTHER) && Columns::<D, R, POINTS>::pay_for(points) {
        other = Other::Columns(Columns::<D, R, POINTS>::new(one_by_one));
        if let Other::Columns(columns) = &mut other {
            columns.load(points);
        }
    }
    match &other {
        Other::None => {}
        Other::Function(function) => proxy.other = function,
        Other::Columns(columns) => proxy.other = columns,
    }
    visit(&proxy);
}

/// The half extents and the radius of one primitive a lane.
#[inline(always)]
fn sizes<'a, const D: usize, R: Lanes, S: Support<D> + 'a>(
    shape: impl Fn(usize) -> &'a S,
) -> (Vector<D, R>, R) {
    let mut rows = [[0.0; 4]; MAX_WIDTH];
    for (lane, row) in rows.iter_mut().enumerate().take(R::WIDTH) {
        // Asking again lets the compiler drop the outlines of an enum's other variants.
        if !shape(lane).kind().is(Kind::OTHER) {
            let outline = shape(lane).outline();
            *row = outline.half_extents.padded(outline.radius);
        }
    }
    Vector::from_rows(inline!(|lane| rows[lane]))
}
