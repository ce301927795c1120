//! Cuts a batch's pairs into groups of one pair a lane, with like forms together.

use core::mem::take;

use super::pairs::{Pair, Pairs};
use crate::Error;
use crate::convex::solver::difference::{Frame, Probe, join};
use crate::lanes::{Lanes, MAX_WIDTH, Mask, prefetch_front, set_bits};
use crate::math::{Pose, Vector};
use crate::shape::{Columns, Core, Packed, Posed, Support};

/// Mixed pairs are sorted in runs. Long ones fill groups better, and take 2 KiB of stack.
pub(crate) const LONG_RUN: usize = 1024;
/// For the queries whose own frames leave no room for that within 16 KiB.
pub(crate) const SHORT_RUN: usize = 256;
const FORMS: usize = 8;

/// Up to one pair a lane. Spare lanes repeat a pair, and are not in `lanes`.
pub(crate) struct Group<'a, const D: usize, A, B> {
    pairs: [(&'a Posed<A, D>, &'a Posed<B, D>); MAX_WIDTH],
    indices: [usize; MAX_WIDTH],
    lanes: u32,
    /// Whether lanes that are left go to a later group, and not to the single query.
    pub may_defer: bool,
}

impl<'a, const D: usize, A, B> Group<'a, D, A, B> {
    #[inline(always)]
    pub fn pair(&self, lane: usize) -> (&'a Posed<A, D>, &'a Posed<B, D>) {
        self.pairs[lane % MAX_WIDTH]
    }

    /// The pair's place in the caller's order.
    #[inline(always)]
    pub fn index(&self, lane: usize) -> usize {
        self.indices[lane % MAX_WIDTH]
    }

    #[inline(always)]
    pub fn lanes<R: Lanes>(&self) -> R::Mask {
        Mask::from_bitmask(self.lanes)
    }

    /// Writes the answers of the masked lanes, and returns those lanes.
    #[inline(always)]
    pub fn write<T>(
        &self,
        lanes: impl Mask,
        answers: &mut [T],
        mut answer: impl FnMut(usize) -> T,
    ) -> u32 {
        for lane in lanes.indices() {
            if let Some(place) = answers.get_mut(self.index(lane)) {
                *place = answer(lane);
            }
        }
        lanes.bitmask()
    }

    /// The same for answers that are cheap to make. All lanes are written without a branch; those outside the
    /// mask, which are rare, are written again by the single query.
    #[inline(always)]
    pub fn write_all<R: Lanes, T>(
        &self,
        lanes: R::Mask,
        answers: &mut [T],
        answer: impl Fn(usize) -> T,
    ) -> u32 {
        // Backwards, as spare lanes repeat the last pair's index.
        for lane in (0..R::WIDTH).rev() {
            if let Some(place) = answers.get_mut(self.index(lane)) {
                *place = answer(lane);
            }
        }
        lanes.bitmask()
    }
}

impl<const D: usize, A: Support<D>, B: Support<D>> Group<'_, D, A, B> {
    #[inline(always)]
    pub fn pack_a<R: Lanes>(&self) -> Packed<D, R, impl Fn(Vector<D, R>, R::Mask) -> Vector<D, R>> {
        A::pack(
            #[inline(always)]
            |lane| &self.pair(lane).0.shape,
        )
    }

    #[inline(always)]
    pub fn pack_b<R: Lanes>(&self) -> Packed<D, R, impl Fn(Vector<D, R>, R::Mask) -> Vector<D, R>> {
        B::pack(
            #[inline(always)]
            |lane| &self.pair(lane).1.shape,
        )
    }

    /// [`difference`](Self::difference) with small hulls copied into `room`, for queries that can spare its stack.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn difference_in<R: Lanes>(
        &self,
        [a_room, b_room]: &mut [Columns<D, R>; 2],
        a: &Packed<D, R, impl Fn(Vector<D, R>, R::Mask) -> Vector<D, R>>,
        b: &Packed<D, R, impl Fn(Vector<D, R>, R::Mask) -> Vector<D, R>>,
    ) -> (Frame<D, R>, impl Probe<D, R>, R::Mask) {
        self.place(
            a_room.speed_up(|lane| &self.pair(lane).0.shape, a),
            b_room.speed_up(|lane| &self.pair(lane).1.shape, b),
        )
    }

    /// The differences of the packed shapes at the group's poses, and the lanes that have valid ones.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn difference<R: Lanes>(
        &self,
        a: &Packed<D, R, impl Fn(Vector<D, R>, R::Mask) -> Vector<D, R>>,
        b: &Packed<D, R, impl Fn(Vector<D, R>, R::Mask) -> Vector<D, R>>,
    ) -> (Frame<D, R>, impl Probe<D, R>, R::Mask) {
        self.place(a.by_ref(), b.by_ref())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn place<R: Lanes>(
        &self,
        a: Packed<D, R, impl Fn(Vector<D, R>, R::Mask) -> Vector<D, R>>,
        b: Packed<D, R, impl Fn(Vector<D, R>, R::Mask) -> Vector<D, R>>,
    ) -> (Frame<D, R>, impl Probe<D, R>, R::Mask) {
        let a_pose = Pose::gather(
            #[inline(always)]
            |lane| &self.pair(lane).0.pose,
        );
        let b_pose = Pose::gather(
            #[inline(always)]
            |lane| &self.pair(lane).1.pose,
        );
        let (frame, probe) = join(a, a_pose, b, b_pose);
        let lanes = frame.valid & self.lanes::<R>();
        (frame, probe, lanes)
    }
}

/// A query in its two forms, which give the same bits.
pub(crate) trait Query<const D: usize, A, B, T> {
    /// Whether [`lanes`](Self::lanes) leaves many where the group [`may_defer`](Group::may_defer).
    const DEFERS: bool = false;

    /// Answers the lanes that it can, and returns them. Rare cases are left to [`one`](Self::one).
    fn lanes<R: Lanes>(&mut self, group: &Group<'_, D, A, B>, answers: &mut [T]) -> u32;

    fn one(&mut self, index: usize, a: &Posed<A, D>, b: &Posed<B, D>) -> T;
}

/// Answers every pair, each at its own index.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn answer_all<
    const D: usize,
    const RUN: usize,
    R: Lanes,
    P: Pairs<D> + ?Sized,
    T,
    Q: Query<D, P::A, P::B, T>,
>(
    pairs: &P,
    answers: &mut [T],
    mut query: Q,
) -> Result<(), Error> {
    let count = pairs.count()?;
    Error::check_length(count, answers.len())?;
    let Some(first) = pairs.pair(0) else { return Ok(()) };

    if R::WIDTH == 1
        || (count < R::WIDTH
            && count < fewest::<D, R, P>(count, |index| pairs.pair(index).unwrap_or(first)))
    {
        for (index, answer) in answers.iter_mut().enumerate() {
            let (a, b) = pairs.pair(index).unwrap_or(first);
            *answer = query.one(index, a, b);
        }
        return Ok(());
    }

    let is_mixed = count > R::WIDTH && first.0.shape.form().or(first.1.shape.form()).is_some();
    let mut group =
        Group { pairs: [first; MAX_WIDTH], indices: [0; MAX_WIDTH], lanes: 0, may_defer: false };
    let (mut deferred, mut waiting) = (Group { ..group }, 0);
    let mut order = if is_mixed { Some([0u16; RUN]) } else { None };
    for start in (0..count).step_by(RUN) {
        let length = RUN.min(count - start);
        if let Some(order) = &mut order {
            sort_by_form(order, length, |place| {
                form_key::<D, P>(pairs.pair(start + place).unwrap_or(first))
            });
        }
        for offset in (0..length).step_by(R::WIDTH) {
            let filled = R::WIDTH.min(length - offset);
            let index_at = |place: usize| {
                start + order.as_ref().map_or(place, |order| order[place % RUN].into())
            };
            for lane in 0..R::WIDTH {
                let index = index_at(offset + lane.min(filled - 1));
                (group.indices[lane], group.pairs[lane]) =
                    (index, pairs.pair(index).unwrap_or(first));
            }
            // A group is loaded in one burst, with nothing else to do while it waits for memory.
            for lane in 0..R::WIDTH {
                if let Some((a, b)) = pairs.pair(index_at(offset + R::WIDTH + lane)) {
                    prefetch_front(a);
                    prefetch_front(b);
                }
            }
            group.may_defer = Q::DEFERS && count >= 4 * R::WIDTH;
            let left = answer_group::<D, R, P, T>(&mut group, filled, answers, &mut query);
            for lane in set_bits(left.into()).filter(|_| Q::DEFERS) {
                let place = waiting % MAX_WIDTH;
                (deferred.indices[place], deferred.pairs[place]) =
                    (group.index(lane), group.pair(lane));
                waiting += 1;
                if waiting == R::WIDTH {
                    answer_group::<D, R, P, T>(
                        &mut deferred,
                        take(&mut waiting),
                        answers,
                        &mut query,
                    );
                }
            }
        }
    }
    if let Some(last) = waiting.checked_sub(1) {
        for lane in waiting..R::WIDTH {
            (deferred.indices[lane], deferred.pairs[lane]) =
                (deferred.index(last), deferred.pair(last));
        }
        answer_group::<D, R, P, T>(&mut deferred, waiting, answers, &mut query);
    }
    Ok(())
}

/// Answers a group's first `filled` lanes, but for those that it returns as deferred.
#[cfg_attr(not(debug_assertions), inline(always))]
fn answer_group<'a, const D: usize, R: Lanes, P: Pairs<D> + ?Sized + 'a, T>(
    group: &mut Group<'a, D, P::A, P::B>,
    filled: usize,
    answers: &mut [T],
    query: &mut impl Query<D, P::A, P::B, T>,
) -> u32 {
    group.lanes = (1 << filled) - 1;
    let is_too_few =
        filled < R::WIDTH && filled < fewest::<D, R, P>(filled, |lane| group.pair(lane));
    let left = group.lanes & !if is_too_few { 0 } else { query.lanes::<R>(group, answers) };
    if group.may_defer {
        return left;
    }
    for lane in set_bits(left.into()) {
        let (index, (a, b)) = (group.index(lane), group.pair(lane));
        if let Some(place) = answers.get_mut(index) {
            *place = query.one(index, a, b);
        }
    }
    0
}

/// From how many pairs on a group with spare lanes beats single queries. It pays for every lane and for every
/// form that it holds, and gains least on the quickest pairs and on shapes that are searched one at a time.
#[cfg_attr(not(debug_assertions), inline(always))]
fn fewest<'a, const D: usize, R: Lanes, P: Pairs<D> + ?Sized + 'a>(
    count: usize,
    pair: impl Fn(usize) -> Pair<'a, P, D>,
) -> usize {
    const AT_BEST: usize = 4;
    if count < AT_BEST {
        return AT_BEST;
    }
    let (a, b) = pair(0);
    let (a_outline, b_outline) = (a.shape.outline(), b.shape.outline());
    if a_outline.is(Core::Ball) && b_outline.is(Core::Ball)
        || (1..count).any(|index| form_key::<D, P>(pair(index)) != form_key::<D, P>((a, b)))
    {
        3 * R::WIDTH / 4
    } else if D == 2 || a_outline.is(Core::Other) || b_outline.is(Core::Other) {
        5 * R::WIDTH / 8
    } else {
        AT_BEST
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn form_key<const D: usize, P: Pairs<D> + ?Sized>((a, b): Pair<'_, P, D>) -> usize {
    let form = |form: Option<u8>| usize::from(form.unwrap_or(0)) % FORMS;
    form(a.shape.form()) * FORMS + form(b.shape.form())
}

/// A counting sort of the first `length` places.
#[inline(never)]
fn sort_by_form<const RUN: usize>(
    order: &mut [u16; RUN],
    length: usize,
    key: impl Fn(usize) -> usize,
) {
    let (mut keys, mut starts) = ([0u8; RUN], [0u16; FORMS * FORMS]);
    for (place, stored) in keys.iter_mut().enumerate().take(length) {
        *stored = key(place) as u8;
    }
    // Counting one key over and over is the slowest case, as each count waits for the last.
    if keys.iter().take(length).fold(true, |same, &key| same & (key == keys[0])) {
        return order.iter_mut().take(length).zip(0..).for_each(|(place, own)| *place = own);
    }
    for &key in keys.iter().take(length) {
        starts[usize::from(key) % (FORMS * FORMS)] += 1;
    }
    // The lesser form of a pair decides its method, so keys go by that, and few groups need two methods.
    let mut total = 0;
    for lesser in 0..FORMS {
        let (as_a, as_b) = (
            (lesser..FORMS).map(|b| lesser * FORMS + b),
            (lesser + 1..FORMS).map(|a| a * FORMS + lesser),
        );
        for key in as_a.chain(as_b) {
            let start = &mut starts[key % (FORMS * FORMS)];
            (*start, total) = (total, total + *start);
        }
    }
    for (place, &key) in keys.iter().enumerate().take(length) {
        let next = &mut starts[usize::from(key) % (FORMS * FORMS)];
        order[usize::from(*next) % RUN] = place as u16;
        *next += 1;
    }
}
