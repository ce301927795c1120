//! A fixed-capacity set of patches, searched without a tree.
//!
//! ```text
//! for each ray, for each group of 16 patches:  queue the pairs that a cheap test cannot rule out
//! whenever the queue is long:                  solve its pairs, one to a lane
//! ```

use core::hint::select_unpredictable;
use core::ops::Range;

use super::batch::{Answer, FEW, lanes_of, start};
use super::cramer::{SHEARED_SIZE, Shear, Sight, cull_margin, size, turned_axes};
use super::{Hit, Outcome, Packed, Patch, Ray};
use crate::lanes::{Block, Lanes, MAX_WIDTH, Mask, Register, lanes_where, load_part, set_bits};
use crate::math::{Aabb, Vector};
use crate::{Batch, Error, QueryError};

const GROUP: usize = MAX_WIDTH;
/// So many groups are tested against a run of rays at a time, and stay in the nearest cache.
const TILE: usize = 32;
/// The queue is emptied once it is this long.
const QUEUE: usize = 128;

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

/// Where a ray meets a [`PatchSet`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct SetHit {
    /// The point. In a batch's answers it can also stand for a miss or an error.
    pub hit: Hit,
    /// The patch's position in the set.
    pub patch: u32,
}

impl SetHit {
    /// A batch's answer for a ray that meets nothing.
    pub const MISS: Self = Self { hit: Hit::MISS, patch: u32::MAX };

    /// A batch's answer in the form that the single query gives.
    pub fn get(self) -> Result<Option<Self>, QueryError> {
        Ok(self.hit.get()?.map(|_| self))
    }
}

impl Answer for SetHit {
    const MISS: Self = Self::MISS;
    const BAD_RAY: Self = Self { hit: Hit::BAD_RAY, ..Self::MISS };
}

/// Up to `16 * GROUPS` patches of one kind, packed for the search. Beyond some dozens of triangles
/// that seldom change, a [`Mesh`](crate::scene::Mesh) is faster.
///
/// ```
/// use crampon::ray::{Parallelogram, PatchSet, Ray, groups_needed};
///
/// let wall = |x| Parallelogram::new([x, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 2.0]);
/// let walls = PatchSet::<_, { groups_needed(100) }>::from_slice(&[wall(9.0), wall(4.0)])?;
/// let found = walls.closest_hit(&Ray::new([0.0, 1.0, 1.0], [1.0, 0.0, 0.0]))?.unwrap();
/// assert_eq!((found.patch, found.hit.d), (1, 4.0));
/// # Ok::<(), crampon::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct PatchSet<P, const GROUPS: usize> {
    /// For each group, x, y and z of the origins, of `u` and of `v`.
    rows: [[Block; 9]; GROUPS],
    patches: [[P; GROUP]; GROUPS],
    /// For each group, a bit for each lane in use.
    present: [u16; GROUPS],
    len: usize,
    /// The box around the origins.
    origins: Aabb,
    /// The greatest [`size`].
    size: f32,
}

/// The `GROUPS` of a [`PatchSet`] that holds so many patches.
pub const fn groups_needed(patches: usize) -> usize {
    patches.div_ceil(GROUP)
}

impl<P: Patch, const GROUPS: usize> Default for PatchSet<P, GROUPS> {
    fn default() -> Self {
        Self::new()
    }
}

impl<P: Patch, const GROUPS: usize> PatchSet<P, GROUPS> {
    /// An empty set.
    pub const fn new() -> Self {
        const { assert!(GROUPS <= 1 << 27, "a patch's index must fit in 32 bits") };
        let (rows, patches) = ([[Block::ZERO; 9]; GROUPS], [[P::ZERO; GROUP]; GROUPS]);
        Self { rows, patches, present: [0; GROUPS], len: 0, origins: Aabb::EMPTY, size: 0.0 }
    }

    /// The set of these patches.
    pub fn from_slice(patches: &[P]) -> Result<Self, Error> {
        if patches.len() > GROUPS * GROUP {
            return Err(Error::Capacity { needed: patches.len() });
        }
        let mut set = Self::new();
        patches.iter().try_for_each(|patch| set.push(patch))?;
        Ok(set)
    }

    /// Adds a patch, unless it is not finite or the set is full.
    pub fn push(&mut self, patch: &P) -> Result<(), Error> {
        let (index, points) = (self.len, patch.points());
        if !points.iter().all(|point| point.is_finite()) {
            return Err(Error::NotFinite { index });
        }
        let group = self.rows.get_mut(index / GROUP).zip(self.patches.get_mut(index / GROUP));
        let (rows, patches) = group.ok_or(Error::Capacity { needed: index + 1 })?;
        let [u, v] = P::sides(points);
        for (row, value) in rows.iter_mut().zip([points[0].0, u.0, v.0].as_flattened()) {
            row.0[index % GROUP] = value.to_bits();
        }
        patches[index % GROUP] = *patch;
        if let Some(present) = self.present.get_mut(index / GROUP) {
            *present = u16::MAX >> (GROUP - 1 - index % GROUP);
        }
        self.origins = self.origins.union(Aabb::around([points[0]]));
        (self.len, self.size) = (index + 1, size([u, v]).larger(self.size));
        Ok(())
    }

    /// Removes every patch.
    pub fn clear(&mut self) {
        (self.len, self.origins, self.size) = (0, Aabb::EMPTY, 0.0);
    }

    /// The patches, in the order in which they were added.
    pub fn as_slice(&self) -> &[P] {
        self.patches.as_flattened().get(..self.len).unwrap_or_default()
    }

    /// The hit with the least `d`; of several, the one on the lowest patch.
    pub fn closest_hit(&self, ray: &Ray) -> Result<Option<SetHit>, QueryError> {
        ray.check()?;
        let mut closest = SetHit::MISS;
        self.hits(ray).for_each(|found| keep_closer(&mut closest, found));
        closest.get()
    }

    /// Whether the ray meets any patch.
    pub fn any_hit(&self, ray: &Ray) -> Result<bool, QueryError> {
        ray.check()?;
        Ok(self.hits(ray).next().is_some())
    }

    #[inline(always)]
    fn hits(&self, ray: &Ray) -> impl Iterator<Item = SetHit> {
        let shear = Shear::new(ray);
        let groups = self.candidates::<Register>(
            0..GROUPS,
            shear.sight,
            shear.depth_axis(0),
            self.margin(ray),
        );
        let indices = groups.flat_map(|(group, lanes)| {
            set_bits(lanes.into()).map(move |lane| group * GROUP + lane)
        });
        indices.filter_map(move |index| {
            let points = self.as_slice().get(index)?.points();
            let hit = shear.solve::<P>(shear.turn(points)).settle::<P>(ray, || points);
            hit.is_hit().then_some(SetHit { hit, patch: index as u32 })
        })
    }

    #[inline(always)]
    fn margin<R: Lanes>(&self, ray: &Ray<3, R>) -> R {
        cull_margin(
            R::splat(SHEARED_SIZE * self.size),
            Aabb::splat(&self.origins).reach(ray.origin),
        )
    }

    /// For each of some groups, a bit for each patch that a line may meet.
    #[inline(always)]
    fn candidates<R: Lanes>(
        &self,
        groups: Range<usize>,
        sight: Sight,
        depth_axis: usize,
        margin: f32,
    ) -> impl Iterator<Item = (usize, u16)> {
        let (axes, sight) =
            (turned_axes(depth_axis).map(|axis| axis.min(2)), Sight::<R>::splat(sight));
        (groups.start..groups.end.min(self.len.div_ceil(GROUP)).min(GROUPS)).map(
            #[inline(always)]
            move |group| {
                let (Some(rows), Some(present)) = (self.rows.get(group), self.present.get(group))
                else {
                    return (group, 0);
                };
                let lanes = lanes_where::<R>(
                    #[inline(always)]
                    |part| {
                        let vector = |first: usize| {
                            Vector::from_fn(|axis| {
                                load_part(rows[first + axes[axis]].floats(), part)
                            })
                        };
                        sight.may_hit::<P>(vector(0), [vector(3), vector(6)], |_| R::splat(margin))
                    },
                );
                (group, lanes as u16 & present)
            },
        )
    }

    /// Starts an answer for each ray, then shows it each of the ray's hits, by rising patch.
    #[inline(always)]
    fn search<R: Lanes, A: Answer>(
        &self,
        rays: &[Ray],
        answers: &mut [A],
        found: impl Fn(&mut A, SetHit),
    ) -> Result<(), Error> {
        Error::check_length(rays.len(), answers.len())?;
        if R::WIDTH == 1 || rays.len() < FEW {
            for (ray, answer) in rays.iter().zip(answers) {
                *answer = if ray.is_valid() { A::MISS } else { A::BAD_RAY };
                if ray.is_valid() {
                    self.hits(ray).for_each(|hit| found(answer, hit));
                }
            }
        } else {
            for (rays, answers) in rays.chunks(CHUNK).zip(answers.chunks_mut(CHUNK)) {
                self.search_chunk::<R, A>(rays, answers, &found);
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn search_chunk<R: Lanes, A: Answer>(
        &self,
        rays: &[Ray],
        answers: &mut [A],
        found: &impl Fn(&mut A, SetHit),
    ) {
        let (mut queue, mut length) = ([Note::default(); 2 * QUEUE], 0);
        for first in (0..rays.len()).step_by(R::WIDTH) {
            let (lanes, live) = start::<R, A>(rays, answers, first);
            let (shear, margins) = (Shear::new(&lanes), self.margin(&lanes));
            let depth_axes = shear.by_depth_axis([0, 1, 2].map(f32::from_bits));
            for tile in (0..self.len.div_ceil(GROUP)).step_by(TILE) {
                for lane in set_bits(live.into()) {
                    let (sight, depth_axis) =
                        (shear.sight.lane(lane), depth_axes.lane(lane).to_bits() as usize);
                    for (group, lanes) in self.candidates::<R>(
                        tile..tile + TILE,
                        sight,
                        depth_axis,
                        margins.lane(lane),
                    ) {
                        queue[length % (2 * QUEUE)] =
                            Note { ray: (first + lane) as u16, lanes, group: group as u32 };
                        length += usize::from(lanes != 0);
                    }
                    if length >= QUEUE {
                        self.solve::<R, A>(
                            queue.get(..length).unwrap_or_default(),
                            rays,
                            answers,
                            found,
                        );
                        length = 0;
                    }
                }
            }
        }
        self.solve::<R, A>(queue.get(..length).unwrap_or_default(), rays, answers, found);
    }

    #[inline(never)]
    fn solve<R: Lanes, A>(
        &self,
        mut notes: &[Note],
        rays: &[Ray],
        answers: &mut [A],
        found: &impl Fn(&mut A, SetHit),
    ) {
        let (Some(ray), Some(patch)) = (lanes_of(rays), lanes_of(self.as_slice())) else { return };
        let mut taken = 0;
        while !notes.is_empty() {
            let (mut pairs, mut count) = ([(0, 0); GROUP], 0);
            while let (Some(note), true) = (notes.first(), count < R::WIDTH) {
                let lanes = note.lanes & !taken;
                pairs[count % GROUP] = (
                    usize::from(note.ray),
                    note.group as usize * GROUP + lanes.trailing_zeros() as usize,
                );
                count += 1;
                let is_last = lanes & lanes.wrapping_sub(1) == 0;
                taken = select_unpredictable(is_last, 0, lanes ^ lanes.wrapping_sub(1));
                notes = notes.get(usize::from(is_last)..).unwrap_or_default();
            }
            let lanes = Ray::<3, R>::gather(|lane| ray(pairs[lane].0));
            let (patches, wanted) = (Packed::gather(|lane| patch(pairs[lane].1)), (1 << count) - 1);
            let hits = lanes.hit_lanes(
                &Shear::new(&lanes),
                &patches,
                Mask::uniform(false),
                Mask::from_bitmask(wanted),
            );
            for lane in set_bits((hits.d.finite().bitmask() & wanted).into()) {
                let (index, patch) = pairs[lane % GROUP];
                if let Some(answer) = answers.get_mut(index) {
                    found(answer, SetHit { hit: hits.lane(lane), patch: patch as u32 });
                }
            }
        }
    }
}

#[inline(always)]
fn keep_closer(closest: &mut SetHit, found: SetHit) {
    *closest = *select_unpredictable(found.hit.d < closest.hit.d, &found, closest);
}

impl<R: Lanes> Batch<R> {
    /// [`PatchSet::closest_hit`] for each ray.
    pub fn closest_in_set<P: Patch, const GROUPS: usize>(
        &self,
        set: &PatchSet<P, GROUPS>,
        rays: &[Ray],
        hits: &mut [SetHit],
    ) -> Result<(), Error> {
        set.search::<R, _>(rays, hits, keep_closer)
    }

    /// [`PatchSet::any_hit`] for each ray.
    pub fn any_in_set<P: Patch, const GROUPS: usize>(
        &self,
        set: &PatchSet<P, GROUPS>,
        rays: &[Ray],
        outcomes: &mut [Outcome],
    ) -> Result<(), Error> {
        set.search::<R, _>(rays, outcomes, |outcome, _| *outcome = Outcome::Hit)
    }
}
