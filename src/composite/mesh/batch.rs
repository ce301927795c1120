//! Many rays against a mesh: the entry points, and the choice of a method for each run of rays.

use super::goal::{Filter, Goal, Unfiltered};
use super::{Mesh, MeshHit, ROWS, interleaved, packet};
use crate::lanes::{Backend, Block, Lanes, Mask};
use crate::math::Vector;
use crate::ray::batch::start;
use crate::ray::cramer::Shear;
use crate::ray::normal::normals;
use crate::ray::picks::Picks;
use crate::ray::probe::Probe;
use crate::ray::sieve::Sieve;
use crate::ray::{Outcome, Packed, Ray};
use crate::shape::Triangle;
use crate::tree::layout::{FAN, Leaf, View};
use crate::{Batch, Error};

/// With fewer rays than this, one at a time is faster.
const FEW_RAYS: usize = 12;

impl<B: Backend> Batch<B> {
    /// [`Mesh::closest_hit`] for each ray. Neighbouring rays that run side by side, as a camera's
    /// do, are noticed and traced together; tiles of 4 by 4 pixels are the fastest order.
    pub fn closest_hits(
        &self,
        mesh: &Mesh<impl AsRef<[Block]>>,
        rays: &[Ray],
        hits: &mut [MeshHit],
    ) -> Result<(), Error> {
        Job { view: mesh.view(), rays, answers: hits, filter: Unfiltered }.start::<B>(mesh.len())
    }

    /// [`Mesh::closest_hit_where`] for each ray. The filter is also given the ray's index.
    pub fn closest_hits_where(
        &self,
        mesh: &Mesh<impl AsRef<[Block]>>,
        rays: &[Ray],
        hits: &mut [MeshHit],
        accept: impl Fn(usize, &MeshHit) -> bool,
    ) -> Result<(), Error> {
        Job { view: mesh.view(), rays, answers: hits, filter: accept }.start::<B>(mesh.len())
    }

    /// [`Mesh::any_hit`] for each ray.
    pub fn any_hits(
        &self,
        mesh: &Mesh<impl AsRef<[Block]>>,
        rays: &[Ray],
        outcomes: &mut [Outcome],
    ) -> Result<(), Error> {
        Job { view: mesh.view(), rays, answers: outcomes, filter: Unfiltered }
            .start::<B>(mesh.len())
    }

    /// [`Mesh::any_hit_where`] for each ray. The filter is also given the ray's index.
    pub fn any_hits_where(
        &self,
        mesh: &Mesh<impl AsRef<[Block]>>,
        rays: &[Ray],
        outcomes: &mut [Outcome],
        accept: impl Fn(usize, &MeshHit) -> bool,
    ) -> Result<(), Error> {
        Job { view: mesh.view(), rays, answers: outcomes, filter: accept }.start::<B>(mesh.len())
    }
}

/// A batch. Each answer holds the best that its ray has found so far.
pub(super) struct Job<'a, G, F> {
    pub view: View<'a, ROWS>,
    pub rays: &'a [Ray],
    pub answers: &'a mut [G],
    pub filter: F,
}

/// The rays of a batch from `first` on, one to a lane.
pub(super) struct Run<R: Lanes> {
    pub first: usize,
    /// A bit for each lane whose ray may hit.
    pub live: u32,
    pub rays: Ray<3, R>,
    pub shear: Shear<R>,
    pub probe: Probe<R>,
}

impl<G: Goal, F: Filter> Job<'_, G, F> {
    fn start<B: Backend>(mut self, triangles: usize) -> Result<(), Error> {
        Error::check_length(self.rays.len(), self.answers.len())?;
        dispatch!(B, |lanes| self.run(lanes, triangles));
        Ok(())
    }

    #[inline(always)]
    fn run<R: Lanes>(&mut self, _: Batch<R>, triangles: usize) {
        if R::WIDTH == 1 || self.rays.len() < FEW_RAYS {
            (0..self.rays.len()).for_each(|index| self.run_alone(index));
        } else if triangles <= FAN {
            self.run_without_tree::<R>();
        } else {
            // The two methods take turns and never nest, so that their frames do not add up.
            let (spacing, mut first) = (packet::spacing(&self.view.bounds, triangles), 0);
            while first < self.rays.len() {
                let rest = packet::trace::<R, G>(self, first, spacing);
                first = interleaved::trace::<R, G, F>(self, rest, spacing);
            }
        }
    }

    #[inline(never)]
    pub fn run_alone(&mut self, index: usize) {
        if let (Some(ray), Some(answer)) = (self.rays.get(index), self.answers.get_mut(index)) {
            *answer = self.view.answer(ray, ray.max, index, &self.filter);
        }
    }

    /// Loads the rays from `first` on and starts their answers; `None` if they all miss the mesh's box.
    #[inline(always)]
    pub fn load<R: Lanes>(&mut self, first: usize) -> Option<Run<R>> {
        let (rays, live) = start::<R, G>(self.rays, self.answers, first);
        let probe = Probe::new(&rays, Vector::ZERO, &self.view.bounds);
        let live = live & probe.meets(&self.view.bounds).bitmask();
        if live == 0 {
            None
        } else {
            Some(Run { first, live, rays, shear: Shear::new(&rays), probe })
        }
    }

    /// For a mesh that is one leaf.
    #[inline(always)]
    fn run_without_tree<R: Lanes>(&mut self) {
        outlined!(R, {
            let leaf = self.view.leaf(self.view.link(0));
            let sieve = Sieve::new::<Triangle>(
                (0..leaf.count()).map(|lane| leaf.corners(lane)),
                self.view.bounds,
            );
            for first in (0..self.rays.len()).step_by(R::WIDTH) {
                let (rays, live) = start::<R, G>(self.rays, self.answers, first);
                let run =
                    Run { first, live, rays, shear: Shear::new(&rays), probe: Probe::default() };
                self.solve_picks(
                    &run,
                    &leaf,
                    sieve.sift::<Triangle, R>(&rays),
                    live,
                    &mut R::default(),
                );
            }
        })
    }

    /// Solves the `live` rays of a run with their picks from a leaf, and lowers the `limits` of those that hit.
    #[inline(always)]
    pub fn solve_picks<R: Lanes>(
        &mut self,
        run: &Run<R>,
        leaf: &Leaf<ROWS>,
        mut picks: Picks<R>,
        mut live: u32,
        limits: &mut R,
    ) {
        while let Some(pick) = picks.take(&mut live) {
            let corners = leaf.turned(2, inline!(|row| pick.among(row)));
            let indices = |lane: usize| (run.first + lane, leaf.index(pick.patch(lane)));
            self.solve(
                (&run.rays, &run.shear),
                corners,
                live,
                indices,
                inline!(|lane, answer| {
                    limits.set_lane(lane, answer.limit());
                    live &= !(u32::from(answer.is_final()) << lane);
                }),
            );
        }
    }

    /// Solves a ray and a triangle in each of some lanes, and offers each hit to its ray's answer.
    /// `indices` gives a lane's ray and triangle, and `kept` is told of each answer that takes a hit.
    #[inline(always)]
    pub fn solve<R: Lanes>(
        &mut self,
        (rays, shear): (&Ray<3, R>, &Shear<R>),
        corners: [Vector<3, R>; 3],
        lanes: u32,
        indices: impl Fn(usize) -> (usize, u32),
        mut kept: impl FnMut(usize, &G),
    ) {
        let wanted = R::Mask::from_bitmask(lanes);
        let hits = rays.hit_lanes(
            shear,
            &Packed::<Triangle, R>::new(corners),
            Mask::uniform(false),
            wanted,
        );
        let is_hit = hits.d.finite() & wanted;
        let normals =
            if G::STOPS_AT_ANY && F::ACCEPTS_ALL { Vector::ZERO } else { normals(corners, is_hit) };
        for lane in is_hit.indices() {
            let (ray, triangle) = indices(lane);
            let hit = MeshHit::new(hits.lane(lane), triangle, normals.lane(lane));
            if let Some(answer) = self.answers.get_mut(ray)
                && answer.wants(&hit)
                && self.filter.accepts(ray, &hit)
            {
                answer.keep(hit);
                kept(lane, answer);
            }
        }
    }
}
