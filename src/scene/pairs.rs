//! All pairs of a scene's items that touch.

use core::ops::ControlFlow::Continue;

use super::level::Chosen;
use super::{Handle, Item, Scene, padded};
use crate::composite::level::{self, Visitor};
use crate::composite::two;
use crate::convex::{Manifold, Pairs, Scratch};
use crate::lanes::Backend;
use crate::math::Aabb;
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

type Placed<'s, 'a, S> = (Handle, &'s Item<'a, S>);

/// What the broad phase hands on.
enum Work<'s, 'a, S> {
    Shapes(&'s Waiting<'s, S>),
    /// The ground, and the item that is a body on it.
    OnGround([Placed<'s, 'a, S>; 2]),
}

impl<S> Item<'_, S> {
    #[inline(always)]
    fn pairs_with(&self, other: &Self) -> bool {
        self.layers & other.mask != 0 && other.layers & self.mask != 0
    }

    /// Of two items, the one of higher rank is the ground for the other: a surface, then scenery that leaves out its own
    /// layer, then another composite.
    #[inline(always)]
    fn rank(&self) -> u8 {
        let is_scenery = !self.pairs_with(self);
        match self.body.parts() {
            Ok(_) => 2 * u8::from(is_scenery),
            Err(composite) if composite.shape.is_surface() => SURFACE,
            Err(_) => 1 + 2 * u8::from(is_scenery),
        }
    }

    /// Whether this item, in a slot, is the ground for another. Of two composites of one rank, the larger is.
    #[inline(always)]
    fn bears(&self, slot: usize, (other, body): Placed<S>) -> bool {
        let size = |item: &Item<S>| {
            item.body.parts().err().map(|composite| composite.shape.bounds().half_extents().sum())
        };
        let (own, others) = (self.rank(), body.rank());
        own > others
            || (own == others && own % 2 == 1 && (size(self), other.index()) > (size(body), slot))
    }
}

const SURFACE: u8 = 4;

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

    /// Hands on all nearby pairs, those of two shapes many at a time, unless one is a body whose ground `is_level`. An error
    /// does not stop the others.
    #[inline(always)]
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
            if let (Ok(first), Ok(second)) = (a.1.body.parts(), b.1.body.parts())
                && on_ground.is_none_or(|[_, body]| !is_level(body))
            {
                let _ = waiting.0.push(([a.0, b.0], [first, second]));
                if waiting.0.is_full() {
                    outcome = outcome.and(answer(Work::Shapes(&waiting)));
                    waiting.0.clear();
                }
            } else if let Some(pair) = on_ground {
                outcome = outcome.and(answer(Work::OnGround(pair)));
            }
        });
        outcome.and(answer(Work::Shapes(&waiting)))
    }

    /// The lowest slot of the items that are the ground near a body, and how many they are.
    #[inline(never)]
    fn ground_near(&self, body: Placed<'_, 'a, S>) -> (usize, usize) {
        let (mut lowest, mut count) = (usize::MAX, 0);
        let bounds = padded(body.1.bounds().unwrap_or(Aabb::EMPTY), 0.5 * self.margin);
        self.index.tree.overlapping::<()>(&bounds, |slot| {
            if self
                .in_slot(slot)
                .is_some_and(|(_, item)| item.pairs_with(body.1) && item.bears(slot, body))
            {
                (lowest, count) = (lowest.min(slot), count + 1);
            }
            Continue(())
        });
        (lowest, count)
    }

    /// Visits a body's manifolds with all of its ground as one level.
    #[inline(never)]
    fn manifolds_on_ground(
        &self,
        body @ (handle, item): Placed<'_, 'a, S>,
        visit: &mut dyn FnMut(Handle, Handle, &Manifold),
    ) -> Result<(), QueryError> {
        let ground = &Chosen {
            scene: self,
            test: &|slot, other: &Item<'a, S>| other.pairs_with(item) && other.bears(slot, body),
        };
        let visit = &mut |slot: u32, found: &mut Manifold| {
            let is_shape = |item: &Item<S>| item.body.parts().is_ok();
            let Some((other, ground)) = self.in_slot(slot as usize) else { return };
            if is_shape(item) && is_shape(ground) && handle < other {
                found.exchange();
                return visit(handle, other, found);
            }
            visit(other, handle, found);
        };
        match item.body.parts() {
            Ok(shape) => {
                Visitor::with(shape, |body| level::manifolds(ground, body, self.margin, visit))
            }
            Err(composite) => {
                two::manifolds(ground, composite.world_bounds()?, &composite, self.margin, visit)
            }
        }
    }
}

/// All pairs of a scene whose items accept each other's layers. Of two shapes the one in the lower slot comes first, and
/// else the ground: a mesh or a height field, scenery, or the larger composite. Two surfaces make no pair. If a pair has no
/// answer, the others are still visited, and its error is returned.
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
                Work::OnGround([(a, ground), (b, body)]) => report(
                    [a, b],
                    match (ground.body.parts(), body.body.parts()) {
                        (Err(ground), Err(body)) => {
                            ground.overlap_composite(&body).map(|found| found.is_some())
                        }
                        (Err(composite), Ok(shape)) | (Ok(shape), Err(composite)) => {
                            composite.overlap(shape)
                        }
                        (Ok(a), Ok(b)) => crate::convex::overlap(a, b),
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
    pub fn touching_pairs<const VERTICES: usize>(
        self,
        scene: &Scene<impl Support>,
        scratch: &mut [Scratch<VERTICES>],
        mut visit: impl FnMut(Handle, Handle, &Manifold),
    ) -> Result<(), Error> {
        if scratch.is_empty() {
            return Err(Error::Capacity { needed: 1 });
        }
        let is_one_ground = scene.iter().filter(|(_, item)| item.rank() > 0).nth(1).is_none();
        scene.share_out(
            |body| !is_one_ground && scene.ground_near(body).1 > 1,
            |work| match work {
                // One of a body's pairs with its ground answers for all.
                Work::OnGround([(ground, _), body]) => {
                    match is_one_ground || scene.ground_near(body).0 == ground.index() {
                        true => Ok(scene.manifolds_on_ground(body, &mut visit)?),
                        false => Ok(()),
                    }
                }
                Work::Shapes(waiting) => {
                    self.visit_manifolds(waiting, scene.margin, scratch, &mut visit)
                }
            },
        )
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
