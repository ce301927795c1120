//! Slices of rays against slices of patches, with one answer for each pairing.

use super::{Hit, Outcome, Packed, Patch, Ray};
use crate::lanes::{Backend, Lanes, Mask, prefetch, set_bits};
use crate::{Batch, Error};

/// With fewer queries than this, filling the lanes costs more than it saves.
const FEW: usize = 5;

/// How many rays ahead a search asks for.
const AHEAD: usize = 32;

impl<B: Backend> Batch<B> {
    /// [`Ray::hit`] for each ray against one patch.
    pub fn rays_on_patch<P: Patch>(
        &self,
        rays: &[Ray],
        patch: &P,
        hits: &mut [Hit],
    ) -> Result<(), Error> {
        Error::check_length(rays.len(), hits.len())?;
        dispatch!(B, |lanes| solve_all(lanes, rays, Same(patch), hits));
        Ok(())
    }

    /// [`Ray::hit`] for one ray against each patch.
    pub fn ray_on_patches<P: Patch>(
        &self,
        ray: &Ray,
        patches: &[P],
        hits: &mut [Hit],
    ) -> Result<(), Error> {
        Error::check_length(patches.len(), hits.len())?;
        dispatch!(B, |lanes| solve_all(lanes, Same(ray), patches, hits));
        Ok(())
    }

    /// [`Ray::hit`] for ray `i` against patch `i`.
    pub fn rays_on_patches<P: Patch>(
        &self,
        rays: &[Ray],
        patches: &[P],
        hits: &mut [Hit],
    ) -> Result<(), Error> {
        Error::check_length(rays.len(), patches.len())?;
        Error::check_length(rays.len(), hits.len())?;
        dispatch!(B, |lanes| solve_all(lanes, rays, patches, hits));
        Ok(())
    }
}

/// What a search writes for each ray.
pub(crate) trait Answer: Copy {
    const MISS: Self;
    const BAD_RAY: Self;
}

impl Answer for Outcome {
    const MISS: Self = Self::Miss;
    const BAD_RAY: Self = Self::BadRay;
}

/// Loads the rays from `first` on and starts their answers. Returns a bit for each that can hit.
#[inline(always)]
pub(crate) fn start<R: Lanes, A: Answer>(
    rays: &[Ray],
    answers: &mut [A],
    first: usize,
) -> (Ray<3, R>, u32) {
    // The processor's own prefetcher loses track of these streams among the searches' loads.
    for lane in (0..R::WIDTH).step_by(2) {
        prefetch(rays, first + AHEAD + lane);
        prefetch(answers, first + AHEAD + lane);
    }
    let rays = rays.get(first..).unwrap_or_default();
    let answers = answers.get_mut(first..).unwrap_or_default();
    let (lanes, present) = match (rays.get(..R::WIDTH), answers.get_mut(..R::WIDTH)) {
        (Some(rays), Some(answers)) => {
            answers.fill(A::MISS);
            (gather(rays), R::WIDTH)
        }
        _ => {
            answers.fill(A::MISS);
            (gather(rays), rays.len() % R::WIDTH)
        }
    };
    let (lanes, present): (Ray<3, R>, u32) = (lanes, (1 << present) - 1);
    let valid = lanes.is_valid().bitmask();
    for lane in set_bits((present & !valid).into()) {
        if let Some(answer) = answers.get_mut(lane) {
            *answer = A::BAD_RAY;
        }
    }
    (lanes, present & valid & lanes.has_length().bitmask())
}

/// The first rays, one a lane.
#[inline(always)]
fn gather<R: Lanes>(rays: &[Ray]) -> Ray<3, R> {
    match lanes_of(rays) {
        Some(ray) => Ray::gather(ray),
        None => Ray::splat(&Ray::default()),
    }
}

/// One side of the pairings.
trait Side<'a, T: 'a>: Copy {
    /// The items from `first` on, by lane; `None` if there are fewer than `count`, or none.
    fn run(self, first: usize, count: usize) -> Option<impl Fn(usize) -> &'a T>;
}

/// The same item in every pairing.
#[derive(Clone, Copy)]
struct Same<'a, T>(&'a T);

impl<'a, T: Copy> Side<'a, T> for Same<'a, T> {
    #[inline(always)]
    fn run(self, _: usize, _: usize) -> Option<impl Fn(usize) -> &'a T> {
        Some(move |_| self.0)
    }
}

impl<'a, T> Side<'a, T> for &'a [T] {
    #[inline(always)]
    fn run(self, first: usize, count: usize) -> Option<impl Fn(usize) -> &'a T> {
        lanes_of(self.get(first..)?.get(..count)?)
    }
}

/// The items of a slice by lane, with the first again in the lanes past its end.
#[inline(always)]
pub(crate) fn lanes_of<'a, T>(items: &'a [T]) -> Option<impl Fn(usize) -> &'a T> {
    let first = items.first()?;
    Some(inline!(move |lane: usize| items.get(lane).unwrap_or(first)))
}

#[inline(always)]
fn solve_all<'a, R: Lanes, P: Patch + 'a, A: Side<'a, Ray>>(
    _: Batch<R>,
    rays: A,
    patches: impl Side<'a, P>,
    hits: &mut [Hit],
) {
    let whole = hits.len() / R::WIDTH * R::WIDTH;
    let mut runs = hits.chunks_exact_mut(R::WIDTH);
    for (run, hits) in runs.by_ref().enumerate() {
        solve_run::<R, P>(rays, patches, run * R::WIDTH, hits);
    }
    let rest = runs.into_remainder();
    if rest.len() >= FEW {
        solve_run::<R, P>(rays, patches, whole, rest);
    } else {
        for (index, hit) in rest.iter_mut().enumerate() {
            solve_run::<f32, P>(rays, patches, whole + index, core::slice::from_mut(hit));
        }
    }
}

#[inline(always)]
fn solve_run<'a, R: Lanes, P: Patch + 'a>(
    rays: impl Side<'a, Ray>,
    patches: impl Side<'a, P>,
    first: usize,
    hits: &mut [Hit],
) {
    if let (Some(ray), Some(patch)) = (rays.run(first, hits.len()), patches.run(first, hits.len()))
    {
        let found = Ray::<3, R>::gather(ray).hit_packed(&Packed::gather(patch));
        for (lane, hit) in hits.iter_mut().enumerate() {
            *hit = found.lane(lane);
        }
    }
}
