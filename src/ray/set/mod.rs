//! A fixed-capacity set of patches, searched without a tree.

mod search;

use core::hint::select_unpredictable;

use super::batch::Answer;
use super::cramer::{SHEARED_SIZE, Shear, Sight, cull_margin, size, turned_axes};
use super::patch::Border;
use super::probe::Probe;
use super::{Hit, Patch, Ray};
use crate::lanes::{Block, Lanes, MAX_WIDTH, Register, lanes_where, load_part, set_bits};
use crate::math::{Aabb, Vector};
use crate::{Error, QueryError};

const GROUP: usize = MAX_WIDTH;

/// Where a ray meets a [`PatchSet`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
// A fixed order gives every kind of patch the same size, which the C interface reports as one number.
#[repr(C)]
pub struct PatchSet<P, const GROUPS: usize> {
    patches: [[P; GROUP]; GROUPS],
    /// For each group, its patches' boxes: low x, high x, and so on.
    boxes: [[Block; 6]; GROUPS],
    /// For each group and axis, the origins, `u` and `v`.
    rows: [[[Block; 3]; 3]; GROUPS],
    len: usize,
    /// The box around all boxes; for planes, around their parallelograms.
    bounds: Aabb,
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
        Self {
            patches: [[P::ZERO; GROUP]; GROUPS],
            boxes: [[Block::ZERO; 6]; GROUPS],
            rows: [[[Block::ZERO; 3]; 3]; GROUPS],
            len: 0,
            bounds: Aabb::EMPTY,
            size: 0.0,
        }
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
        let (group, lane) = (index / GROUP, index % GROUP);
        if group >= GROUPS {
            return Err(Error::Capacity { needed: index + 1 });
        }
        let ([origin, ..], [u, v]) = (points, P::sides(points));
        let bounds = match P::BORDER {
            Border::Triangle => Aabb::around(points),
            _ => Aabb::around([origin, origin + u, origin + v, origin + u + v]),
        };
        for axis in 0..3 {
            for (row, vector) in self.rows[group][axis].iter_mut().zip([origin, u, v]) {
                row.0[lane] = vector[axis].to_bits();
            }
            self.boxes[group][2 * axis].0[lane] = bounds.min[axis].to_bits();
            self.boxes[group][2 * axis + 1].0[lane] = bounds.max[axis].to_bits();
        }
        (self.patches[group][lane], self.bounds) = (*patch, self.bounds.union(bounds));
        (self.len, self.size) = (index + 1, size([u, v]).larger(self.size));
        Ok(())
    }

    /// Removes every patch.
    pub fn clear(&mut self) {
        (self.len, self.bounds, self.size) = (0, Aabb::EMPTY, 0.0);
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
        let (shear, probe) = (Shear::new(ray), Probe::new(ray, Vector::ZERO, &self.bounds));
        let line = (shear.sight, shear.depth_axis(0), self.margin(&probe));
        let indices = (0..self.groups()).flat_map(move |group| {
            let near = self.near::<Register>(group, &probe, probe.octant()) & self.present(group);
            let lanes = if near == 0 { 0 } else { near & self.candidates::<Register>(group, line) };
            set_bits(lanes.into()).map(move |lane| group * GROUP + lane)
        });
        indices.filter_map(move |index| {
            let points = self.as_slice().get(index)?.points();
            let hit = shear.solve::<P>(shear.turn(points)).settle::<P>(ray, || points);
            hit.is_hit().then_some(SetHit { hit, patch: index as u32 })
        })
    }

    #[inline(always)]
    fn groups(&self) -> usize {
        groups_needed(self.len).min(GROUPS)
    }

    /// A bit for each lane of a group that holds a patch.
    #[inline(always)]
    fn present(&self, group: usize) -> u16 {
        ((1u32 << self.len.wrapping_sub(group * GROUP).min(GROUP)) - 1) as u16
    }

    #[inline(always)]
    fn margin<R: Lanes>(&self, probe: &Probe<R>) -> R {
        cull_margin(R::splat(SHEARED_SIZE * self.size), probe.reach)
    }

    /// A bit for each patch of a group that is not ruled out by its box.
    #[inline(always)]
    fn near<R: Lanes>(&self, group: usize, probe: &Probe, octant: usize) -> u16 {
        match self.boxes.get(group) {
            Some(boxes) if P::BORDER != Border::None => {
                probe.meet::<R>(octant, |row| boxes[row].floats()).0 as u16
            }
            _ => u16::MAX,
        }
    }

    /// A bit for each patch of a group that a line may meet, given its depth axis and margin.
    #[inline(always)]
    fn candidates<R: Lanes>(
        &self,
        group: usize,
        (sight, depth_axis, margin): (Sight, usize, f32),
    ) -> u16 {
        let Some(rows) = self.rows.get(group) else { return 0 };
        let (rows, sight) =
            (turned_axes(depth_axis).map(|axis| &rows[axis.min(2)]), Sight::<R>::splat(sight));
        lanes_where::<R>(inline!(|part| {
            let vector = helper!(|row: usize| {
                Vector::from_fn(inline!(|axis| load_part(rows[axis][row].floats(), part)))
            });
            sight.may_hit::<P>(vector(0), [vector(1), vector(2)], inline!(|_| R::splat(margin)))
        })) as u16
    }
}

#[inline(always)]
fn keep_closer(closest: &mut SetHit, found: SetHit) {
    *closest = *select_unpredictable(
        (found.hit.d < closest.hit.d)
            | (found.hit.d == closest.hit.d) & (found.patch < closest.patch),
        &found,
        closest,
    );
}
