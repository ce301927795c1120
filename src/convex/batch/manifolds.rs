//! Collects a batch's contacts into groups again, and finds the points of each group at once.
//!
//! Pairs that are apart or hold a ball take no lane here, and the groups' stack does not add to the contact kernel's.

use heapless::Vec;

use crate::QueryError;
use crate::convex::manifold::points::{Points, Question, Side, Touch};
use crate::convex::{Contact, Manifold, Pairs};
use crate::lanes::backend::Narrow;
use crate::lanes::{Backend, Batch, Lanes};
use crate::math::Vector;
use crate::shape::{Kind, Support};

/// Two faces and their patch take too much stack on sixteen lanes.
const MOST_LANES: usize = 8;

pub(super) type Found<const D: usize> = Result<Option<Manifold<D>>, QueryError>;

/// The pairs that wait for their points.
pub(super) struct Waiting<'a, const D: usize, P: ?Sized> {
    pairs: &'a P,
    /// See [`Question::ground`].
    ground: Option<Vector<D>>,
    max_distance: f32,
    touches: Vec<Touch<'a, D>, MOST_LANES>,
    indices: [usize; MOST_LANES],
}

impl<'a, const D: usize, P: Pairs<D> + ?Sized> Waiting<'a, D, P> {
    #[inline(always)]
    pub fn new(pairs: &'a P, ground: Option<Vector<D>>, max_distance: f32) -> Self {
        Self { pairs, ground, max_distance, touches: Vec::new(), indices: [0; _] }
    }

    /// Has `write` take this pair's index and manifold, now or later.
    #[inline(always)]
    pub fn push<B: Backend>(
        &mut self,
        batch: Batch<B>,
        index: usize,
        contact: Contact<D>,
        write: &mut impl FnMut(usize, Found<D>),
    ) {
        let Some((a, b)) = self.pairs.pair(index) else { return };
        if b.shape.kind().is(Kind::BALL) || (self.ground.is_none() && a.shape.kind().is(Kind::BALL))
        {
            return write(index, Ok(Some(Manifold::of_one_point(&contact))));
        }
        let second = Side::new(b);
        self.indices[self.touches.len() % MOST_LANES] = index;
        let _ = self.touches.push(Touch {
            sides: [if self.ground.is_some() { second } else { Side::new(a) }, second],
            contact,
        });
        if self.touches.is_full() {
            self.flush(batch, write);
        }
    }

    /// Answers all that wait.
    #[inline(never)]
    pub fn flush<B: Backend>(&mut self, _: Batch<B>, write: &mut impl FnMut(usize, Found<D>)) {
        dispatch!(Narrow<B>, |lanes| self.answer(lanes, write));
        self.touches.clear();
    }

    #[inline(always)]
    fn answer<R: Lanes>(&self, _: Batch<R>, write: &mut impl FnMut(usize, Found<D>)) {
        for (touches, indices) in self.touches.chunks(R::WIDTH).zip(self.indices.chunks(R::WIDTH)) {
            let faces = &|lane: usize, side: usize, direction, flatness| match indices
                .get(lane)
                .and_then(|&index| self.pairs.pair(index))
            {
                Some((a, _)) if side == 0 => a.shape.face_within(direction, flatness),
                Some((_, b)) => b.shape.face_within(direction, flatness),
                None => Default::default(),
            };
            let mut points = Points::<D, R>::new();
            points.find(&Question {
                touches,
                faces,
                ground: self.ground,
                max_distance: self.max_distance,
            });
            for (lane, (touch, &index)) in touches.iter().zip(indices).enumerate() {
                write(index, Ok(Some(points.lane(lane, &touch.contact))));
            }
        }
    }
}
