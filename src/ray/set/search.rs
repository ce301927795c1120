//! Many rays against a set. A small set goes through a [`Sieve`]; for a larger one:
//!
//! ```text
//! for each ray and each group of 16 patches:  note the patches whose boxes the ray meets
//! for each note:                              strike out the patches that the ray provably misses
//! whenever enough notes are left:             solve their pairs, one to a lane
//! ```

use core::ops::Range;

use wide::u32x16;

use super::{GROUP, PatchSet, SetHit, keep_closer};
use crate::lanes::{Backend, Lanes, MAX_WIDTH, Mask, compress, set_bits};
use crate::math::Vector;
use crate::ray::batch::{Answer, lanes_of, start};
use crate::ray::cramer::Shear;
use crate::ray::probe::Probe;
use crate::ray::sieve::Sieve;
use crate::ray::{Outcome, Packed, Patch, Ray};
use crate::{Batch, Error, QueryError};

/// With fewer rays than this, one at a time is faster.
const FEW_RAYS: usize = 8;
/// So many groups are tested against a run of rays at a time, and stay in the nearest cache.
const TILE: usize = 32;
/// In a set of at most so many groups, most groups have a box that is met, so boxes are of no use.
const FEW_GROUPS: usize = 2;
/// Notes are solved once there are so many.
const ENOUGH: usize = 128;
/// Room for those and for as many more.
const NOTES: usize = 2 * ENOUGH;

/// A note has 16 bits for its ray.
const CHUNK: usize = 1 << 15;

/// A ray and the patches of one group that it may meet.
#[derive(Clone, Copy, Default)]
struct Note {
    /// Counted from the start of the rays' chunk.
    ray: u16,
    lanes: u16,
    group: u32,
}

impl<B: Backend> Batch<B> {
    /// [`PatchSet::closest_hit`] for each ray.
    pub fn closest_in_set<P: Patch, const GROUPS: usize>(
        &self,
        set: &PatchSet<P, GROUPS>,
        rays: &[Ray],
        hits: &mut [SetHit],
    ) -> Result<(), Error> {
        let alone = |ray: &Ray| set.closest_hit(ray).map(|hit| hit.unwrap_or(SetHit::MISS));
        dispatch!(B, |lanes| set.search(lanes, rays, hits, alone, keep_closer))
    }

    /// [`PatchSet::any_hit`] for each ray.
    pub fn any_in_set<P: Patch, const GROUPS: usize>(
        &self,
        set: &PatchSet<P, GROUPS>,
        rays: &[Ray],
        outcomes: &mut [Outcome],
    ) -> Result<(), Error> {
        let found = |outcome: &mut Outcome, _| *outcome = Outcome::Hit;
        let alone = |ray: &Ray| Ok(if set.any_hit(ray)? { Outcome::Hit } else { Outcome::Miss });
        dispatch!(B, |lanes| set.search(lanes, rays, outcomes, alone, found))
    }
}

impl<P: Patch, const GROUPS: usize> PatchSet<P, GROUPS> {
    /// Starts an answer for each ray, then shows it each of the ray's hits. A few rays are answered `alone`.
    #[inline(always)]
    fn search<R: Lanes, A: Answer>(
        &self,
        _: Batch<R>,
        rays: &[Ray],
        answers: &mut [A],
        alone: impl Fn(&Ray) -> Result<A, QueryError>,
        found: impl Fn(&mut A, SetHit),
    ) -> Result<(), Error> {
        Error::check_length(rays.len(), answers.len())?;
        if R::WIDTH == 1 || rays.len() < FEW_RAYS {
            for (ray, answer) in rays.iter().zip(answers) {
                *answer = alone(ray).unwrap_or(A::BAD_RAY);
            }
        } else if self.groups() <= FEW_GROUPS {
            self.search_few::<R, A>(rays, answers, &found);
        } else {
            let mut places = answers.chunks_mut(CHUNK);
            for rays in rays.chunks(CHUNK) {
                self.search_chunk::<R, A>(rays, places.next().unwrap_or_default(), &found);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn search_few<R: Lanes, A: Answer>(
        &self,
        rays: &[Ray],
        answers: &mut [A],
        found: &impl Fn(&mut A, SetHit),
    ) {
        outlined!(R, {
            let mut groups = heapless::Vec::<_, FEW_GROUPS>::new();
            for patches in self.as_slice().chunks(GROUP) {
                let mut rows = [[[0.0; GROUP]; 3]; 3];
                for (lane, patch) in patches.iter().enumerate() {
                    for (row, value) in rows
                        .as_flattened_mut()
                        .iter_mut()
                        .zip(patch.points().map(|point| point.0).as_flattened())
                    {
                        row[lane % GROUP] = *value;
                    }
                }
                if groups
                    .push((Sieve::new::<P>(patches.iter().map(P::points), self.bounds), rows))
                    .is_err()
                {
                    break;
                }
            }
            for first in (0..rays.len()).step_by(R::WIDTH) {
                let (lanes, all) = start::<R, A>(rays, answers, first);
                let shear = Shear::new(&lanes);
                for (group, (sieve, rows)) in groups.iter().enumerate() {
                    let (mut picks, mut live) = (sieve.sift::<P, R>(&lanes), all);
                    while let Some(pick) = picks.take(&mut live) {
                        let point = helper!(|point: usize| {
                            Vector::from_fn(inline!(|axis| pick.among(&rows[point][axis])))
                        });
                        let patches = Packed::<P, R>::new([point(0), point(1), point(2)]);
                        let hits = lanes.hit_lanes(
                            &shear,
                            &patches,
                            Mask::uniform(false),
                            Mask::from_bitmask(live),
                        );
                        for lane in set_bits((hits.d.finite().bitmask() & live).into()) {
                            if let Some(answer) = answers.get_mut(first + lane) {
                                found(
                                    answer,
                                    SetHit {
                                        hit: hits.lane(lane),
                                        patch: (group * GROUP + pick.patch(lane)) as u32,
                                    },
                                );
                            }
                        }
                    }
                }
            }
        })
    }

    #[inline(always)]
    fn search_chunk<R: Lanes, A: Answer>(
        &self,
        rays: &[Ray],
        answers: &mut [A],
        found: &impl Fn(&mut A, SetHit),
    ) {
        outlined!(R, {
            let mut tests = [0; TILE * MAX_WIDTH];
            let (mut notes, mut length) = ([Note::default(); NOTES], 0);
            for first in (0..rays.len()).step_by(R::WIDTH) {
                let (lanes, live) = start::<R, A>(rays, answers, first);
                let (shear, probes) =
                    (Shear::new(&lanes), Probe::new(&lanes, Vector::ZERO, &self.bounds));
                let (depth_axes, margins) = (shear.depth_axes(), self.margin(&probes));
                for tile in (0..self.groups()).step_by(TILE) {
                    let groups = tile..self.groups().min(tile + TILE);
                    for some in self.test_boxes(&probes, live, groups, &mut tests).chunks(ENOUGH) {
                        for &test in some {
                            let (lane, group) =
                                ((test >> 24) as usize, tile + usize::from((test >> 16) as u8));
                            let line = (
                                shear.sight.lane(lane),
                                depth_axes.lane(lane).to_bits() as usize,
                                margins.lane(lane),
                            );
                            let lanes = test as u16
                                & self.present(group)
                                & self.candidates::<R>(group, line);
                            notes[length % NOTES] =
                                Note { ray: (first + lane) as u16, lanes, group: group as u32 };
                            length += usize::from(lanes != 0);
                        }
                        if length >= ENOUGH {
                            self.solve::<R, A>(
                                notes.get(..length).unwrap_or_default(),
                                rays,
                                answers,
                                found,
                            );
                            length = 0;
                        }
                    }
                }
            }
            self.solve::<R, A>(notes.get(..length).unwrap_or_default(), rays, answers, found);
        })
    }

    /// A word for each `live` ray and each group of a tile in which it meets a box: a byte for the
    /// lane, a byte for the group's place in the tile, and a bit for each box.
    #[inline(always)]
    fn test_boxes<'a, R: Lanes>(
        &self,
        probes: &Probe<R>,
        live: u32,
        groups: Range<usize>,
        tests: &'a mut [u32; TILE * MAX_WIDTH],
    ) -> &'a [u32] {
        let (mut made, mut kept) = (0, 0);
        for lane in set_bits(live.into()) {
            let probe = probes.map(|lanes| lanes.lane(lane));
            for (place, group) in groups.clone().enumerate() {
                let lanes = self.near::<R>(group, &probe, probe.octant());
                tests[made % (TILE * MAX_WIDTH)] =
                    (lane << 24 | place << 16) as u32 | u32::from(lanes);
                made += 1;
            }
        }
        // Thinning comes afterwards, so that no store above waits for a test to find its place.
        for first in (0..made).step_by(MAX_WIDTH) {
            let Some(&row) = tests.get(first..).and_then(<[u32]>::first_chunk) else { break };
            let is_empty = (u32x16::from(row) << 16u32).simd_eq(u32x16::splat(0)).to_bitmask();
            let is_made = (1 << (made - first).min(MAX_WIDTH)) - 1;
            if let Some(out) = tests.get_mut(kept..).and_then(<[u32]>::first_chunk_mut) {
                kept += compress::<R>(row, is_made & !is_empty, out);
            }
        }
        tests.get(..kept).unwrap_or_default()
    }

    #[inline(always)]
    fn solve<R: Lanes, A>(
        &self,
        notes: &[Note],
        rays: &[Ray],
        answers: &mut [A],
        found: &impl Fn(&mut A, SetHit),
    ) {
        outlined!(R, {
            let (Some(ray), Some(patch)) = (lanes_of(rays), lanes_of(self.as_slice())) else {
                return;
            };
            let mut all = notes.iter().flat_map(|note| {
                set_bits(note.lanes.into())
                    .map(|lane| (note.ray, note.group * GROUP as u32 + lane as u32))
            });
            let (mut pairs, mut indices, mut count) =
                ([(ray(0), patch(0)); GROUP], [(0, 0); GROUP], R::WIDTH);
            while count == R::WIDTH {
                count = 0;
                while count < R::WIDTH
                    && let Some(next) = all.next()
                {
                    (pairs[count], indices[count]) =
                        ((ray(next.0.into()), patch(next.1 as usize)), next);
                    count += 1;
                }
                let lanes = Ray::<3, R>::gather(inline!(|lane| pairs[lane].0));
                let (patches, wanted) =
                    (Packed::gather(inline!(|lane| pairs[lane].1)), (1 << count) - 1);
                let hits = lanes.hit_lanes(
                    &Shear::new(&lanes),
                    &patches,
                    Mask::uniform(false),
                    Mask::from_bitmask(wanted),
                );
                for lane in set_bits((hits.d.finite().bitmask() & wanted).into()) {
                    let (index, patch) = indices[lane % GROUP];
                    if let Some(answer) = answers.get_mut(usize::from(index)) {
                        found(answer, SetHit { hit: hits.lane(lane), patch });
                    }
                }
            }
        })
    }
}
