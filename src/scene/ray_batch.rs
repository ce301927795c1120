//! Many rays against a scene.
//!
//! Each ray walks the tree alone. A shape that several rays in a row have reached is likely to be reached by
//! the next ones too, so those are cast at it together, ahead of their turn. A wrong guess only wastes lanes.

use super::rays::first_hit;
use super::{Body, Handle, Scene, SceneHit};
use crate::convex::ShapeHit;
use crate::lanes::{Backend, Lanes, MAX_WIDTH};
use crate::ray::Ray;
use crate::shape::{Posed, Support};
use crate::{Batch, Error, QueryError};

type ShapeAnswer = Result<Option<ShapeHit>, QueryError>;

/// How many shapes are followed at once.
const RUNS: usize = 4;
/// So many rays in a row seldom reach one shape by chance.
const STREAK: u8 = 3;
const AHEAD: usize = MAX_WIDTH;

/// The rays in a row that have reached one shape.
#[derive(Clone, Copy)]
struct Run {
    handle: Handle,
    /// The ray after the last that reached it.
    next: usize,
    streak: u8,
    /// The rays that have `answers`.
    start: usize,
    end: usize,
    answers: [ShapeAnswer; AHEAD],
}

impl Run {
    const NONE: Self = Self {
        handle: Handle { index: 0, generation: 0 },
        next: 0,
        streak: 0,
        start: 0,
        end: 0,
        answers: [Ok(None); AHEAD],
    };

    /// Notes that a ray has reached a shape, and gives its run, unless all are taken.
    #[inline(always)]
    fn follow(runs: &mut [Self; RUNS], handle: Handle, ray: usize) -> Option<&mut Self> {
        let own = runs.iter().position(|run| run.handle == handle);
        let place = own.or_else(|| runs.iter().position(|run| run.next < ray.max(1)))?;
        let run = runs.get_mut(place)?;
        if own.is_none() {
            (run.handle, run.streak, run.end) = (handle, 0, 0);
        }
        run.streak = if run.next == ray { run.streak.saturating_add(1) } else { 1 };
        run.next = ray + 1;
        Some(run)
    }

    #[inline(always)]
    fn answer(&self, ray: usize) -> Option<ShapeAnswer> {
        self.answers.get(ray.wrapping_sub(self.start)).filter(|_| ray < self.end).copied()
    }

    #[inline(never)]
    fn cast_ahead<B: Backend>(
        &mut self,
        batch: Batch<B>,
        shape: &Posed<impl Support>,
        rays: &[Ray],
        start: usize,
    ) {
        let rays = rays.get(start..).and_then(|rest| rest.chunks(AHEAD).next()).unwrap_or_default();
        let outcome =
            batch.narrow_cast(shape, rays, self.answers.get_mut(..rays.len()).unwrap_or_default());
        (self.start, self.end) = (start, if outcome.is_ok() { start + rays.len() } else { start });
    }
}

impl<B: Backend> Batch<B> {
    /// [`Scene::closest_hit`] for each ray. An answer's type is the single query's `Result`, or any type
    /// that converts from it.
    pub fn scene_hits(
        self,
        scene: &Scene<impl Support>,
        rays: &[Ray],
        mask: u32,
        answers: &mut [impl From<Result<Option<SceneHit>, QueryError>>],
    ) -> Result<(), Error> {
        self.scene_hits_where(scene, rays, mask, answers, |_, _| true)
    }

    /// [`Scene::closest_hit_where`] for each ray. The filter is also given the ray's index.
    pub fn scene_hits_where(
        self,
        scene: &Scene<impl Support>,
        rays: &[Ray],
        mask: u32,
        answers: &mut [impl From<Result<Option<SceneHit>, QueryError>>],
        accept: impl Fn(usize, &SceneHit) -> bool,
    ) -> Result<(), Error> {
        Error::check_length(rays.len(), answers.len())?;
        // Too few rays to fill lanes, or no lanes to fill.
        if B::Compiled::WIDTH == 1 || rays.len() < 2 * usize::from(STREAK) {
            for (index, (ray, answer)) in rays.iter().zip(answers).enumerate() {
                *answer = scene.closest_hit_where(ray, mask, |hit| accept(index, hit)).into();
            }
            return Ok(());
        }
        let mut runs = [Run::NONE; RUNS];
        for (index, (ray, answer)) in rays.iter().zip(answers).enumerate() {
            let hit_on = |handle, body: &Body<_>, end| {
                let accept = |hit: &SceneHit| accept(index, hit);
                if let Body::Shape(shape) = body
                    && let Some(run) = Run::follow(&mut runs, handle, index)
                {
                    if run.streak >= STREAK && index >= run.end {
                        run.cast_ahead(self, shape, rays, index);
                    }
                    if let Some(found) = run.answer(index) {
                        return Ok(found?
                            .map(|hit| SceneHit::on_shape(handle, hit))
                            .filter(accept));
                    }
                }
                first_hit(handle, body, ray, end, accept)
            };
            *answer = scene.closest_among(ray, mask, hit_on).into();
        }
        Ok(())
    }
}
