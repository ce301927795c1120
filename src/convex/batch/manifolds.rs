//! Collects a batch's contacts into groups again, and finds the points of each group at once.
//!
//! Pairs that are apart or hold a ball take no lane here, and the groups' stack does not add to the contact kernel's.
//! Most faces have at most four corners. Only those fit the stack on wide lanes, so the others wait for a group of four.

use crate::QueryError;
use crate::convex::manifold::points::Points;
use crate::convex::manifold::question::{Question, Side};
use crate::convex::{Contact, Manifold, Pairs};
use crate::lanes::backend::Narrow;
use crate::lanes::{Backend, Batch, Lanes, f32x4};
use crate::math::Vector;
use crate::shape::{Face, Kind, MAX_CORNERS, Support};

pub(super) type Found<const D: usize> = Result<Option<Manifold<D>>, QueryError>;

/// Pairs by their indices, with their contacts.
struct Group<const D: usize, const SIZE: usize> {
    indices: [usize; SIZE],
    contacts: [Contact<D>; SIZE],
    length: usize,
}

impl<const D: usize, const SIZE: usize> Group<D, SIZE> {
    #[inline(always)]
    fn new() -> Self {
        Self { indices: [0; _], contacts: [Contact::default(); _], length: 0 }
    }

    /// Tells whether the group is then full.
    #[inline(always)]
    fn push(&mut self, index: usize, contact: &Contact<D>) -> bool {
        (self.indices[self.length % SIZE], self.contacts[self.length % SIZE]) = (index, *contact);
        self.length += 1;
        self.length == SIZE
    }

    #[inline(always)]
    fn get(&self, place: usize) -> (usize, Contact<D>) {
        (self.indices[place % SIZE], self.contacts[place % SIZE])
    }

    /// Returns how many pairs there are, and has the first stand in for those that are missing.
    #[inline(always)]
    fn close(&mut self) -> usize {
        for place in self.length..SIZE {
            (self.indices[place], self.contacts[place]) = (self.indices[0], self.contacts[0]);
        }
        core::mem::take(&mut self.length)
    }
}

/// What all of a batch's pairs are asked.
pub(super) struct Asked<'a, const D: usize, P: ?Sized> {
    pub pairs: &'a P,
    /// See [`Question::ground`].
    pub ground: Option<Vector<D>>,
    pub max_distance: f32,
}

/// The pairs that wait for their points, and what takes each one's index and manifold.
pub(super) struct Waiting<'a, const D: usize, P: ?Sized, W> {
    asked: Asked<'a, D, P>,
    write: W,
    small: Group<D, 8>,
    large: Group<D, 4>,
}

impl<'a, const D: usize, P: Pairs<D> + ?Sized, W: FnMut(usize, Found<D>)> Waiting<'a, D, P, W> {
    #[inline(always)]
    pub fn new(asked: Asked<'a, D, P>, write: W) -> Self {
        Self { asked, write, small: Group::new(), large: Group::new() }
    }

    /// Has a pair's answer written, now or later.
    #[inline(always)]
    pub fn push<B: Backend>(
        &mut self,
        _: Batch<B>,
        index: usize,
        found: Result<Option<Contact<D>>, QueryError>,
    ) {
        let (Ok(Some(contact)), Some((a, b))) = (&found, self.asked.pairs.pair(index)) else {
            return (self.write)(index, found.map(|_| None));
        };
        if b.shape.kind().is(Kind::BALL)
            || (self.asked.ground.is_none() && a.shape.kind().is(Kind::BALL))
        {
            (self.write)(index, Ok(Some(Manifold::of_one_point(contact))));
        } else if const { B::Compiled::WIDTH == 1 } {
            self.answer_alone(index, contact);
        } else if self.small.push(index, contact) {
            self.flush_small::<B>();
        }
    }

    /// Answers all that wait.
    #[inline(always)]
    pub fn finish<B: Backend>(&mut self, _: Batch<B>) {
        if const { B::Compiled::WIDTH > 1 } {
            self.flush_small::<B>();
            self.flush_large();
        }
    }

    #[inline(never)]
    fn answer_alone(&mut self, index: usize, contact: &Contact<D>) {
        let Self { asked, write, .. } = self;
        asked.show::<1>(&[index], core::slice::from_ref(contact), &mut |question| {
            write(index, Ok(Some(Manifold::of_faces(question))))
        });
    }

    #[inline(never)]
    fn flush_small<B: Backend>(&mut self) {
        let count = self.small.close();
        // A group costs the same however few of its lanes have a pair.
        let left = if count <= 2 {
            (0..count).for_each(|place| {
                let (index, contact) = self.small.get(place);
                self.answer_alone(index, &contact)
            });
            0
        } else {
            let Self { asked, write, small, .. } = self;
            dispatch!(Narrow<B>, |lanes| asked.answer::<_, 4, 8, 8>(lanes, small, count, write))
        };
        for place in (0..count.min(8)).filter(|place| left >> place & 1 != 0) {
            let (index, contact) = self.small.get(place);
            if self.large.push(index, &contact) {
                self.flush_large();
            }
        }
    }

    #[inline(never)]
    fn flush_large(&mut self) {
        let Self { asked, write, large, .. } = self;
        let count = large.close();
        asked.answer::<f32x4, MAX_CORNERS, { 2 * MAX_CORNERS }, 4>(
            Batch::default(),
            large,
            count,
            write,
        );
    }
}

impl<const D: usize, P: Pairs<D> + ?Sized> Asked<'_, D, P> {
    /// Writes the manifolds of a group's first `count` pairs, and returns a bit for each that it leaves.
    #[inline(always)]
    fn answer<R: Lanes, const CORNERS: usize, const CANDIDATES: usize, const SIZE: usize>(
        &self,
        _: Batch<R>,
        group: &Group<D, SIZE>,
        count: usize,
        write: &mut impl FnMut(usize, Found<D>),
    ) -> u32 {
        let mut left = 0;
        for start in (0..count.min(SIZE)).step_by(R::WIDTH) {
            let (indices, contacts) = (&group.indices[start..], &group.contacts[start..]);
            let take = &mut |points: &Points<D, R>| {
                left |= points.left << start;
                for (lane, (&index, contact)) in
                    indices.iter().zip(contacts).take(R::WIDTH.min(count - start)).enumerate()
                {
                    if points.left >> lane & 1 == 0 {
                        write(index, Ok(Some(points.lane(lane, contact))));
                    }
                }
            };
            let indices = indices.get(..R::WIDTH).unwrap_or_default();
            self.show::<SIZE>(indices, contacts, &mut |question| {
                find::<D, R, CORNERS, CANDIDATES>(question, take)
            });
        }
        left
    }

    /// Shows `visit` up to `SIZE` pairs as plain data.
    #[inline(never)]
    fn show<const SIZE: usize>(
        &self,
        indices: &[usize],
        contacts: &[Contact<D>],
        visit: &mut dyn FnMut(&Question<D>),
    ) {
        let mut sides = heapless::Vec::<_, SIZE>::new();
        for (a, b) in indices.iter().filter_map(|&index| self.pairs.pair(index)) {
            let second = Side::new(b);
            let _ = sides.push([if self.ground.is_some() { second } else { Side::new(a) }, second]);
        }
        let faces = &|lane: usize, side: usize, direction, flatness| match indices
            .get(lane)
            .and_then(|&index| self.pairs.pair(index))
        {
            Some((a, _)) if side == 0 => a.shape.face_within(direction, flatness),
            Some((_, b)) => b.shape.face_within(direction, flatness),
            None => Face::default(),
        };
        visit(&Question {
            sides: &sides,
            contacts,
            faces,
            ground: self.ground,
            max_distance: self.max_distance,
        });
    }
}

/// All of the work that is compiled once for some lanes.
#[inline(always)]
fn find<const D: usize, R: Lanes, const CORNERS: usize, const CANDIDATES: usize>(
    question: &Question<D>,
    take: &mut dyn FnMut(&Points<D, R>),
) {
    outlined!(R, Points::find::<CORNERS, CANDIDATES>(question, take))
}
