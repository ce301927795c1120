//! Terrain as a grid of heights, read in place.

use core::ops::ControlFlow::{self, Continue};
use core::ops::{Deref, DerefMut, Range};
use core::sync::atomic::{AtomicI16, AtomicU8, AtomicU16, Ordering};

use super::{Composite, MAX_PIECES, Piece, path};
use crate::lanes::Lanes;
use crate::math::{Aabb, Vector};
use crate::ray::Ray;
use crate::shape::Triangle;
use crate::{Error, QueryError};

/// A number in a [`HeightField`]'s grid: `u8`, `u16`, `i16`, their atomics, or `f32`.
///
/// Atomics can be changed through a shared reference, and so while the field is an item of a scene.
pub trait Sample {
    /// The least and the greatest value, unless those are to be measured.
    const RANGE: Option<[f32; 2]>;

    /// The value.
    fn value(&self) -> f32;
}

impl Sample for f32 {
    const RANGE: Option<[f32; 2]> = None;
    #[inline(always)]
    fn value(&self) -> f32 {
        *self
    }
}

macro_rules! whole_samples {
    ($($plain:ty, $atomic:ty;)*) => {$(
        impl Sample for $plain {
            const RANGE: Option<[f32; 2]> = Some([<$plain>::MIN as f32, <$plain>::MAX as f32]);
            #[inline(always)]
            fn value(&self) -> f32 {
                f32::from(*self)
            }
        }

        impl Sample for $atomic {
            const RANGE: Option<[f32; 2]> = <$plain>::RANGE;
            #[inline(always)]
            fn value(&self) -> f32 {
                f32::from(self.load(Ordering::Relaxed))
            }
        }
    )*};
}

whole_samples!(u8, AtomicU8; u16, AtomicU16; i16, AtomicI16;);

/// Heights over a regular grid, in the caller's slices or vectors. Nothing is built, so an edit costs only its store.
///
/// The sample at `[column, row]` is `heights[row * columns + column]`, and stands at `[column, height, row]` times the
/// scale. Each cell is cut from its first sample to the opposite one. Its triangles are pieces `2 * cell` and
/// `2 * cell + 1`, where `cell` is `row * (columns - 1) + column`. They face up, and have [one side](Piece::OneSided).
///
/// ```
/// use crampon::scene::{Composite, HeightField};
/// use crampon::shape::{Sphere, Support};
///
/// let mut heights = [1000u16; 9 * 9];
/// let mut field = HeightField::new(&mut heights[..], [9, 9], [1.0, 0.001, 1.0])?;
/// field.set_height([4, 4], 3000)?;
/// let ball = Sphere { radius: 0.5 }.at([4.0, 5.5, 4.0]);
/// let landing = field.at([0.0; 3]).sweep(&ball, [0.0, -4.0, 0.0])?.unwrap();
/// assert!((landing.impact.time - 0.5).abs() < 1e-4);
/// # Ok::<(), crampon::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct HeightField<H, M = &'static [u8]> {
    heights: H,
    /// One for each cell, or none.
    materials: M,
    /// Columns and rows of samples.
    size: [usize; 2],
    scale: Vector,
    /// Holds every height, before the scale.
    range: [f32; 2],
    is_one_sided: bool,
}

impl HeightField<()> {
    /// The material of a cell that is not there.
    pub const HOLE: u8 = u8::MAX;

    /// The most cells in a field.
    pub const MAX_CELLS: usize = MAX_PIECES / 2;
}

impl<T: Sample, H: Deref<Target = [T]>> HeightField<H> {
    /// A field of `[columns, rows]` samples. The scale's X and Z are a cell's sides, and its Y is the height of a
    /// sample of one; all are positive. An `f32` height that is not finite leaves a hole where its triangles would be.
    pub fn new(
        heights: H,
        size @ [columns, rows]: [usize; 2],
        scale: impl Into<Vector>,
    ) -> Result<Self, Error> {
        let (scale, limit) = (scale.into(), HeightField::MAX_CELLS);
        if columns < 2 || rows < 2 || !scale.0.iter().all(|factor| (1e-12..=1e6).contains(factor)) {
            return Err(QueryError::BadShape.into());
        } else if (columns - 1).saturating_mul(rows - 1) > limit {
            return Err(Error::TooLarge { limit });
        }
        Error::check_length(columns * rows, heights.len())?;
        let range = T::RANGE
            .unwrap_or_else(|| heights.iter().fold([f32::INFINITY, f32::NEG_INFINITY], widened));
        Ok(Self { heights, materials: &[], size, scale, range, is_one_sided: true })
    }
}

fn widened([low, high]: [f32; 2], sample: &impl Sample) -> [f32; 2] {
    let height = sample.value();
    if height.is_finite() { [height.lesser(low), height.larger(high)] } else { [low, high] }
}

impl<H, M> HeightField<H, M> {
    /// With a material for each cell, row by row, or none. A cell of [`HeightField::HOLE`] is not there.
    pub fn with_materials<T: Sample, N: Deref<Target = [T]>>(
        self,
        materials: N,
    ) -> Result<HeightField<H, N>, Error> {
        let Self { heights, size, scale, range, is_one_sided, .. } = self;
        if !materials.is_empty() {
            Error::check_length((size[0] - 1) * (size[1] - 1), materials.len())?;
        }
        Ok(HeightField { heights, materials, size, scale, range, is_one_sided })
    }

    /// With triangles that are felt from below too.
    pub fn two_sided(self) -> Self {
        Self { is_one_sided: false, ..self }
    }

    /// Changes the sample at `[column, row]`.
    pub fn set_height<T: Sample>(&mut self, at: [usize; 2], height: T) -> Result<(), Error>
    where
        H: DerefMut<Target = [T]>,
    {
        let slot = place(&mut self.heights, at, self.size)?;
        (self.range, *slot) = (widened(self.range, &height), height);
        Ok(())
    }

    /// Changes the material of the cell at `[column, row]`.
    pub fn set_material<T: Sample>(&mut self, at: [usize; 2], material: T) -> Result<(), Error>
    where
        M: DerefMut<Target = [T]>,
    {
        *place(&mut self.materials, at, self.size.map(|samples| samples - 1))? = material;
        Ok(())
    }
}

fn place<T>(
    grid: &mut [T],
    [column, row]: [usize; 2],
    [columns, rows]: [usize; 2],
) -> Result<&mut T, Error> {
    let found =
        if column < columns && row < rows { grid.get_mut(row * columns + column) } else { None };
    found.ok_or(Error::BadIndex { index: if column < columns { row } else { column } })
}

impl<T: Sample, U: Sample, H: Deref<Target = [T]>, M: Deref<Target = [U]>> HeightField<H, M> {
    /// The columns, for a `side` of 0, or the rows of the cells that a box reaches.
    #[inline(always)]
    fn cells(&self, near: &Aabb, side: usize) -> Range<usize> {
        let (axis, slack) = (2 * (side % 2), 4.0 * f32::EPSILON);
        let (low, high) = (near.min[axis] / self.scale[axis], near.max[axis] / self.scale[axis]);
        let end = if high >= 0.0 { ((high * (1.0 + slack)) as usize).saturating_add(1) } else { 0 };
        (low * (1.0 - slack)) as usize..end.min(self.size[side % 2] - 1)
    }

    /// Visits the triangles of some columns and rows of cells that reach into a box's heights.
    #[inline(always)]
    fn triangles<'a>(
        &self,
        [columns, rows]: [Range<usize>; 2],
        near: &Aabb,
        mut visit: impl FnMut(u32, Piece<'a>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (width, Vector([x, y, z])) = (self.size[0], self.scale);
        for row in rows {
            for column in columns.clone() {
                let corner = |right: usize, down: usize| {
                    let height = self
                        .heights
                        .get((row + down) * width + column + right)
                        .map_or(f32::NAN, T::value);
                    Vector([
                        (column + right) as i32 as f32 * x,
                        height * y,
                        (row + down) as i32 as f32 * z,
                    ])
                };
                let (first, opposite, cell) =
                    (corner(0, 0), corner(1, 1), row * (width - 1) + column);
                for (half, vertices) in
                    [[first, corner(0, 1), opposite], [first, opposite, corner(1, 0)]]
                        .into_iter()
                        .enumerate()
                {
                    let heights = Vector([vertices[0][1], vertices[1][1], vertices[2][1]]);
                    let number = (2 * cell + half) as u32;
                    if heights.most() >= near.min[1]
                        && heights.least() <= near.max[1]
                        && heights.is_finite()
                        && self.material(number) != HeightField::HOLE.into()
                    {
                        let triangle = Triangle { vertices };
                        visit(
                            number,
                            if self.is_one_sided {
                                Piece::OneSided(triangle)
                            } else {
                                Piece::Triangle(triangle)
                            },
                        )?;
                    }
                }
            }
        }
        Continue(())
    }
}

impl<T: Sample, U: Sample, H: Deref<Target = [T]>, M: Deref<Target = [U]>> Composite
    for HeightField<H, M>
{
    /// For whole samples, its height is all that their type can hold.
    fn bounds(&self) -> Aabb {
        let [columns, rows] = self.size.map(|samples| (samples - 1) as f32);
        Aabb {
            min: Vector([0.0, self.range[0], 0.0]).times(self.scale),
            max: Vector([columns, self.range[1], rows]).times(self.scale),
        }
    }

    fn pieces<'a>(
        &'a self,
        near: &Aabb,
        visit: &mut dyn FnMut(u32, Piece<'a>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.triangles([self.cells(near, 0), self.cells(near, 1)], near, visit)
    }

    /// Goes strip by strip across the axis along which the ray passes more cells.
    fn pieces_along<'a>(
        &'a self,
        ray: &Ray,
        half_extents: Vector,
        visit: &mut dyn FnMut(u32, Piece<'a>) -> ControlFlow<(), f32>,
    ) -> ControlFlow<()> {
        let Some((whole, rounding)) = path::range(ray, half_extents, self.bounds()) else {
            return Continue(());
        };
        let half = half_extents + Vector::uniform(rounding);
        let side = usize::from(
            ray.direction[2].abs() * self.scale[0] > ray.direction[0].abs() * self.scale[2],
        );
        let (axis, mut until) = (2 * side, whole[1]);
        let (speed, strips) =
            (ray.direction[axis], self.cells(&path::around(ray, half, whole), side));
        for step in 0..strips.len() {
            let strip = if speed < 0.0 { strips.end - 1 - step } else { strips.start + step };
            let [mut start, mut end] = [whole[0], until];
            if speed != 0.0 {
                let at = |line: usize, reach: f32| {
                    (line as i32 as f32 * self.scale[axis] + reach - ray.origin[axis]) / speed
                };
                let (one, other) = (at(strip, -half[axis]), at(strip + 1, half[axis]));
                (start, end) = (one.lesser(other).larger(start), one.larger(other).lesser(end));
            }
            if start > until {
                break;
            }
            let near = path::around(ray, half, [start, end]);
            let (along, across) = (strip..strip + 1, self.cells(&near, 1 - side));
            let cells = if side == 0 { [along, across] } else { [across, along] };
            self.triangles(cells, &near, |number, piece| {
                visit(number, piece).map_continue(|d| until = d.lesser(until))
            })?;
        }
        Continue(())
    }

    #[inline(always)]
    fn material(&self, piece: u32) -> u32 {
        self.materials.get(piece as usize / 2).map_or(0, |material| material.value() as u32)
    }

    fn is_surface(&self) -> bool {
        true
    }
}
