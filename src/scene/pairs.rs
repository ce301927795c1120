//! All pairs of a scene's items that touch.

use core::ops::ControlFlow::Continue;

use super::ground::Placed;
use super::{Handle, Scene};
use crate::convex::{Manifold, Pairs, Scratch, overlap};
use crate::lanes::Backend;
use crate::shape::{Posed, Support};
use crate::{Batch, Error, QueryError};

/// Pairs of shapes that wait for a batch call. There are as many at every width, so that the order of the
/// answers never changes.
struct Waiting<'a, S>(heapless::Vec<([Handle; 2], [&'a Posed<S>; 2]), AT_ONCE>);

impl<S: Support> Pairs for Waiting<'_, S> {
    type A = S;
    type B = S;
    fn count(&self) -> Result<usize, Error> {
        Ok(self.0.len())
    }
    #[inline(always)]
    fn pair(&self, index: usize) -> Option<(&Posed<S>, &Posed<S>)> {
        self.0.get(index).map(|&(_, [a, b])| (a, b))
    }
}

/// More would fill lanes better, and take more stack.
const AT_ONCE: usize = 32;

/// What the broad phase hands on.
enum Work<'s, 'a, S> {
    Shapes(&'s Waiting<'s, S>),
    /// A pair with a composite, with the ground first.
    Pieces([Placed<'s, 'a, S>; 2]),
}

impl<'a, S: Support> Scene<'a, S> {
    /// Visits each pair of items that accept each other's layers and whose boxes are within the
    /// [`margin`](Self::margin), with the lower slot first. It is for callers who keep their own pairs, to
    /// warm-start them or to answer them on several threads.
    pub fn nearby_pairs(&self, mut visit: impl FnMut(Handle, Handle)) {
        self.nearby(|[(a, _), (b, _)]| visit(a, b));
    }

    #[inline(always)]
    fn nearby<'s>(&'s self, mut visit: impl FnMut([Placed<'s, 'a, S>; 2])) {
        self.index.tree.pairs::<()>(|a, b| {
            if let (Some(a), Some(b)) = (self.in_slot(a), self.in_slot(b))
                && a.1.pairs_with(b.1)
            {
                visit([a, b]);
            }
            Continue(())
        });
    }

    /// Hands on all nearby pairs, those of two shapes many at a time, and leaves out those of a shape that `is_level`
    /// with its ground. An error does not stop the others.
    #[inline(never)]
    fn share_out(
        &self,
        is_level: impl Fn(Placed<'_, 'a, S>) -> bool,
        mut answer: impl FnMut(Work<'_, 'a, S>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (mut waiting, mut outcome) = (Waiting(heapless::Vec::new()), Ok(()));
        self.nearby(|[a, b]| {
            let on_ground = [[a, b], [b, a]]
                .into_iter()
                .find(|&[ground, body]| ground.1.bears(ground.0.index(), body));
            let (Ok(first), Ok(second)) = (a.1.body.parts(), b.1.body.parts()) else {
                return outcome =
                    outcome.and(on_ground.map_or(Ok(()), |pair| answer(Work::Pieces(pair))));
            };
            if on_ground.is_none_or(|[_, body]| !is_level(body))
                && waiting.0.push(([a.0, b.0], [first, second])).is_ok()
                && waiting.0.is_full()
            {
                outcome = outcome.and(answer(Work::Shapes(&waiting)));
                waiting.0.clear();
            }
        });
        outcome.and(answer(Work::Shapes(&waiting)))
    }
}

/// All pairs of a scene whose items accept each other's layers. Of two shapes the one in the lower slot comes first, and
/// else the ground: a mesh or a height field, then scenery, then the larger composite. Two surfaces make no pair. If a
/// pair has no answer, the others are still visited, and its error is returned.
impl<B: Backend> Batch<B> {
    /// Visits each pair of items that share a point.
    pub fn overlapping_pairs(
        self,
        scene: &Scene<impl Support>,
        mut visit: impl FnMut(Handle, Handle),
    ) -> Result<(), Error> {
        let mut report = |[a, b]: [Handle; 2], found: Result<bool, QueryError>| {
            if found? {
                visit(a, b);
            }
            Ok(())
        };
        scene.share_out(
            |_| false,
            |work| match work {
                Work::Pieces([(a, ground), (b, body)]) => report(
                    [a, b],
                    match (ground.body.parts(), body.body.parts()) {
                        (Err(ground), Err(body)) => {
                            ground.overlap_composite(&body).map(|found| found.is_some())
                        }
                        (Err(composite), Ok(shape)) | (Ok(shape), Err(composite)) => {
                            composite.overlap(shape)
                        }
                        (Ok(a), Ok(b)) => overlap(a, b),
                    },
                ),
                Work::Shapes(waiting) => {
                    let mut answers = [Ok(false); AT_ONCE];
                    self.narrow_overlap(
                        waiting,
                        answers.get_mut(..waiting.0.len()).unwrap_or_default(),
                    )?;
                    let reports =
                        waiting.0.iter().zip(answers).map(|(pair, found)| report(pair.0, found));
                    reports.fold(Ok(()), Result::and)
                }
            },
        )
    }

    /// Visits the manifold of each pair of items that are at most the scene's [`margin`](Scene::margin)
    /// apart. A composite and another item may have several, and all of a body's with its ground come one after another.
    ///
    /// One [`Scratch`] is enough, and eight are fastest.
    pub fn touching_pairs<'a, const VERTICES: usize>(
        self,
        scene: &Scene<'a, impl Support>,
        scratch: &mut [Scratch<VERTICES>],
        mut visit: impl FnMut(Handle, Handle, &Manifold),
    ) -> Result<(), Error> {
        if scratch.is_empty() {
            return Err(Error::Capacity { needed: 1 });
        }
        let mut ground = scene.iter().filter(|(_, item)| item.rank() > 0);
        let has_level = ground.next().is_some_and(|(_, item)| item.body.parts().is_err())
            || ground.next().is_some();
        let is_level = |body: Placed<'_, 'a, _>| has_level && scene.is_on_level(body);
        let mut outcome = Ok(());
        for body in scene.iter().filter(|&body| is_level(body)) {
            outcome = outcome.and(scene.manifolds_on_ground(body, &mut visit).map_err(Error::from));
        }
        outcome.and(scene.share_out(is_level, |work| match work {
            Work::Pieces(_) => Ok(()),
            Work::Shapes(waiting) => {
                self.visit_manifolds(waiting, scene.margin, scratch, &mut visit)
            }
        }))
    }

    /// Kept out of line, so that its answers are not on the stack throughout.
    #[inline(never)]
    fn visit_manifolds<const VERTICES: usize>(
        self,
        waiting: &Waiting<impl Support>,
        margin: f32,
        scratch: &mut [Scratch<VERTICES>],
        mut visit: impl FnMut(Handle, Handle, &Manifold),
    ) -> Result<(), Error> {
        // Contacts take a quarter of the room that manifolds would.
        let (mut answers, mut outcome) = ([Ok(None); AT_ONCE], Ok(()));
        self.narrow_contact(
            waiting,
            margin,
            scratch,
            answers.get_mut(..waiting.0.len()).unwrap_or_default(),
        )?;
        for (&([first, second], [a, b]), answer) in waiting.0.iter().zip(&answers) {
            match answer {
                Ok(Some(contact)) => visit(first, second, &Manifold::around(a, b, contact, margin)),
                Ok(None) => {}
                Err(error) => outcome = Err(Error::Query(*error)),
            }
        }
        outcome
    }
}
