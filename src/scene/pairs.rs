//! All pairs of a scene's items that touch.

use core::ops::ControlFlow::Continue;

use super::{Body, Handle, Scene};
use crate::composite::MeshRef;
use crate::convex::{Manifold, Pairs, Scratch};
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
enum Work<'a, S> {
    Shapes(&'a Waiting<'a, S>),
    Mesh([Handle; 2], &'a Posed<MeshRef<'a>>, &'a Posed<S>),
}

impl<S: Support> Scene<'_, S> {
    /// Visits each pair of items that accept each other's layers and whose boxes are within the
    /// [`margin`](Self::margin), with the lower slot first. It is for callers who keep their own pairs, to
    /// warm-start them or to answer them on several threads.
    pub fn nearby_pairs(&self, mut visit: impl FnMut(Handle, Handle)) {
        self.nearby(|[a, b], _| visit(a, b));
    }

    #[inline(always)]
    fn nearby<'a>(&'a self, mut visit: impl FnMut([Handle; 2], [&'a Body<'a, S>; 2])) {
        self.index.tree.pairs::<()>(|a, b| {
            if let (Some((first, a)), Some((second, b))) = (self.in_slot(a), self.in_slot(b))
                && a.layers & b.mask != 0
                && b.layers & a.mask != 0
            {
                visit([first, second], [&a.body, &b.body]);
            }
            Continue(())
        });
    }

    /// Hands on all nearby pairs, those of two shapes many at a time. An error does not stop the others.
    #[inline(always)]
    fn share_out(&self, mut answer: impl FnMut(Work<S>) -> Result<(), Error>) -> Result<(), Error> {
        let (mut waiting, mut outcome) = (Waiting(heapless::Vec::new()), Ok(()));
        self.nearby(|[first, second], bodies| {
            outcome = outcome.and(match bodies {
                [Body::Shape(a), Body::Shape(b)] => {
                    let _ = waiting.0.push(([first, second], [a, b]));
                    if !waiting.0.is_full() {
                        return;
                    }
                    let outcome = answer(Work::Shapes(&waiting));
                    waiting.0.clear();
                    outcome
                }
                [Body::Mesh(mesh), Body::Shape(shape)] => {
                    answer(Work::Mesh([first, second], mesh, shape))
                }
                [Body::Shape(shape), Body::Mesh(mesh)] => {
                    answer(Work::Mesh([second, first], mesh, shape))
                }
                [Body::Mesh(_), Body::Mesh(_)] => return,
            });
        });
        outcome.and(answer(Work::Shapes(&waiting)))
    }
}

/// All pairs of a scene whose items accept each other's layers. A mesh comes first in its pair, and of two
/// shapes the one in the lower slot. Two meshes make no pair. If a pair has no answer, the others are still
/// visited, and its error is returned.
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
        scene.share_out(|work| match work {
            Work::Mesh(handles, mesh, shape) => report(handles, self.mesh_overlap(mesh, shape)),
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
        })
    }

    /// Visits the manifold of each pair of items that are at most the scene's [`margin`](Scene::margin)
    /// apart. A mesh and a shape may have several, which come one after another.
    ///
    /// One [`Scratch`] is enough, and eight are fastest.
    pub fn touching_pairs<const VERTICES: usize>(
        self,
        scene: &Scene<impl Support>,
        scratch: &mut [Scratch<VERTICES>],
        mut visit: impl FnMut(Handle, Handle, &Manifold),
    ) -> Result<(), Error> {
        if scratch.is_empty() {
            return Err(Error::Capacity { needed: 1 });
        }
        scene.share_out(|work| match work {
            Work::Mesh([a, b], mesh, shape) => {
                Ok(self.mesh_manifolds(mesh, shape, scene.margin, |found| visit(a, b, found))?)
            }
            Work::Shapes(waiting) => {
                self.visit_manifolds(waiting, scene.margin, scratch, &mut visit)
            }
        })
    }

    /// Kept out of line, so that its answers are not on the stack while a mesh is asked.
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
