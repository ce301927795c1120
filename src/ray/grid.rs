//! Walking a ray through a grid of unit blocks.
//!
//! This is Amanatides and Woo's walk (1987), except that each crossing is computed afresh in `f64`
//! and never summed, so a long walk does not drift and crossings that coincide are found equal.

use super::{Hit, Parallelogram, Ray};
use crate::QueryError;
use crate::math::Vector;

/// The side through which a ray enters a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(u8)]
pub enum BlockFace {
    /// The side with the least x.
    LowX = 0,
    /// The side with the greatest x.
    HighX = 1,
    /// The bottom.
    LowY = 2,
    /// The top.
    HighY = 3,
    /// The side with the least z.
    LowZ = 4,
    /// The side with the greatest z.
    HighZ = 5,
    /// None: the ray starts inside the block.
    Inside = 6,
}

impl BlockFace {
    /// The face on the block from (0, 0, 0) to (1, 1, 1). Seen from outside, with y up, its origin
    /// is the top left corner, `s` runs right and `t` runs down. On the top and the bottom, `s`
    /// runs along x. [`BlockFace::Inside`] is all zeros.
    pub const fn patch(self) -> Parallelogram {
        const DOWN: [f32; 3] = [0.0, -1.0, 0.0];
        match self {
            Self::LowX => Parallelogram::new([0.0, 1.0, 0.0], [0.0, 0.0, 1.0], DOWN),
            Self::HighX => Parallelogram::new([1.0, 1.0, 1.0], [0.0, 0.0, -1.0], DOWN),
            Self::LowY => Parallelogram::new([0.0, 0.0, 1.0], [1.0, 0.0, 0.0], [0.0, 0.0, -1.0]),
            Self::HighY => Parallelogram::new([0.0, 1.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]),
            Self::LowZ => Parallelogram::new([1.0, 1.0, 0.0], [-1.0, 0.0, 0.0], DOWN),
            Self::HighZ => Parallelogram::new([0.0, 1.0, 1.0], [1.0, 0.0, 0.0], DOWN),
            Self::Inside => Parallelogram::new([0.0; 3], [0.0; 3], [0.0; 3]),
        }
    }

    /// The step to the neighbouring block that shares the face.
    pub fn normal(self) -> [i32; 3] {
        let Parallelogram { u, v, .. } = self.patch();
        v.cross(u).0.map(|component| component as i32)
    }
}

/// Where a ray enters a block.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct BlockHit {
    /// `d`, and `(s, t)` on the face's [`patch`](BlockFace::patch).
    pub hit: Hit,
    /// The block, by its least corner.
    pub block: [i32; 3],
    /// The side that is entered.
    pub face: BlockFace,
}

impl Ray {
    /// The blocks along the ray, in order, to the end of its range or of `i32`.
    ///
    /// The ray's origin is measured from the least corner of the block `base`. That may be
    /// `[0; 3]`, but a million blocks out `f32` resolves only a sixteenth of a block: there, pass
    /// the eye's block and its offset in that block.
    ///
    /// A ray through an edge or a corner enters every block around it, so it cannot slip between
    /// two that touch there. A ray that starts on a face begins with the block ahead, and one that
    /// runs within a plane of the grid belongs to the blocks on the greater side. It is an error
    /// for the ray to start beyond `i32`, as a line does.
    #[inline]
    pub fn blocks(&self, base: [i32; 3]) -> Result<Blocks, QueryError> {
        self.check()?;
        let (origin, direction) = (self.origin.0.map(f64::from), self.direction.0.map(f64::from));
        let (min, max) = (f64::from(self.min), self.max.min(f32::MAX));
        let mut walk = Blocks {
            origin,
            direction,
            base,
            max,
            block: [0; 3],
            crossings: [f64::INFINITY; 3],
            d: min,
            axes: 0,
            entered: None,
        };
        for axis in 0..3 {
            let start = origin[axis] + min * direction[axis];
            let floor = libm::floor(start);
            let is_on_face = start == floor && direction[axis] != 0.0;
            let ahead = floor - f64::from(is_on_face && direction[axis] < 0.0);
            let block = ahead + f64::from(base[axis]);
            if !(f64::from(i32::MIN)..=f64::from(i32::MAX)).contains(&block) {
                return Err(QueryError::BadPlacement);
            }
            walk.block[axis] = ahead as i64;
            walk.axes |= u8::from(is_on_face) << axis;
            walk.aim(axis);
        }
        Ok(walk)
    }

    /// The first of [`blocks`](Self::blocks) that `is_solid`. If the first `limit` blocks are not,
    /// and the ray goes on, the answer is [`QueryError::Undecided`].
    ///
    /// ```
    /// use crampon::ray::{BlockFace, Ray};
    ///
    /// let sight = Ray::new([0.5, 1.5, 0.25], [1.0, -1.0, 0.0]).within(0.0, 5.0);
    /// let found = sight.first_block([30_000_000, 64, -7], 100, |[_, y, _]| y < 64)?.unwrap();
    /// assert_eq!((found.block, found.face, found.hit.d), ([30_000_001, 63, -7], BlockFace::HighY, 1.5));
    /// # Ok::<(), crampon::QueryError>(())
    /// ```
    #[inline]
    pub fn first_block(
        &self,
        base: [i32; 3],
        limit: usize,
        mut is_solid: impl FnMut([i32; 3]) -> bool,
    ) -> Result<Option<BlockHit>, QueryError> {
        let mut walk = self.blocks(base)?;
        for _ in 0..limit {
            match walk.advance() {
                Some((block, axes)) if is_solid(block) => {
                    return Ok(Some(walk.describe(block, axes)));
                }
                Some(_) => {}
                None => return Ok(None),
            }
        }
        walk.advance().map_or(Ok(None), |_| Err(QueryError::Undecided))
    }
}

/// The iterator of [`Ray::blocks`].
#[derive(Clone, Debug)]
pub struct Blocks {
    origin: [f64; 3],
    direction: [f64; 3],
    base: [i32; 3],
    max: f32,
    /// The block that lies beyond the current crossing, measured from the base.
    block: [i64; 3],
    /// For each axis, the `d` at which the ray leaves that block.
    crossings: [f64; 3],
    /// The current crossing, and a bit for each axis across which it lies.
    d: f64,
    axes: u8,
    /// The subset of those axes across which the last block was entered; `None` at the start.
    entered: Option<u8>,
}

impl Blocks {
    #[inline(always)]
    fn step(&self, axis: usize) -> i64 {
        if self.direction[axis] < 0.0 { -1 } else { 1 }
    }

    #[inline(always)]
    fn aim(&mut self, axis: usize) {
        if self.direction[axis] != 0.0 {
            let plane = self.block[axis] + i64::from(self.direction[axis] > 0.0);
            self.crossings[axis] = (plane as f64 - self.origin[axis]) / self.direction[axis];
        }
    }

    /// The next block, and the axes across which it is entered.
    #[inline(always)]
    fn advance(&mut self) -> Option<([i32; 3], u8)> {
        let entered = match self.entered {
            None => self.axes,
            Some(mut entered) => {
                if entered == self.axes {
                    self.cross()?;
                    entered = 0;
                }
                // Subsets in rising order: the blocks beside an edge come before the one across it.
                entered.wrapping_sub(self.axes) & self.axes
            }
        };
        if self.d as f32 > self.max {
            return None;
        }
        let mut block = [0; 3];
        for (axis, at) in block.iter_mut().enumerate() {
            let back = i64::from((self.axes & !entered) >> axis & 1) * self.step(axis);
            *at = i32::try_from(self.block[axis] - back + i64::from(self.base[axis])).ok()?;
        }
        self.entered = Some(entered);
        Some((block, entered))
    }

    #[inline(always)]
    fn cross(&mut self) -> Option<()> {
        let [x, y, z] = self.crossings;
        let next = Some(x.min(y).min(z)).filter(|&next| next as f32 <= self.max)?;
        (self.d, self.axes, self.entered) = (next.max(self.d), 0, Some(0));
        for axis in 0..3 {
            if self.crossings[axis] == next {
                self.axes |= 1 << axis;
                self.block[axis] += self.step(axis);
                self.aim(axis);
            }
        }
        Some(())
    }

    fn describe(&self, block: [i32; 3], axes: u8) -> BlockHit {
        let faces = [
            [BlockFace::LowX, BlockFace::HighX],
            [BlockFace::LowY, BlockFace::HighY],
            [BlockFace::LowZ, BlockFace::HighZ],
        ];
        let across = (0..3).find(|axis| axes >> axis & 1 != 0);
        let face = across.map_or(BlockFace::Inside, |axis| {
            faces[axis % 3][usize::from(self.direction[axis % 3] < 0.0)]
        });
        let within = Vector::from_fn(inline!(|axis| {
            let corner = f64::from(block[axis]) - f64::from(self.base[axis]);
            (self.origin[axis] - corner + self.d * self.direction[axis]).clamp(0.0, 1.0) as f32
        }));
        let Parallelogram { origin, u, v } = face.patch();
        // Adding zero drops the sign of a zero.
        let [d, s, t] = [self.d as f32, (within - origin).dot(u), (within - origin).dot(v)]
            .map(|value| value + 0.0);
        BlockHit { hit: Hit { d, s, t }, block, face }
    }
}

impl Iterator for Blocks {
    type Item = BlockHit;

    #[inline]
    fn next(&mut self) -> Option<BlockHit> {
        self.advance().map(|(block, axes)| self.describe(block, axes))
    }
}
