//! Bodies on a level, as every library is given them.

use std::slice;

use crate::workloads::Body;

/// `rivals/native/jolt_levels.cpp` has the same fields.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Level {
    pub triangles: Slice<[[f32; 3]; 3]>,
    /// In place of the triangles if there are any: a square of samples, row by row along X, which are `cell` apart.
    pub heights: Slice<f32>,
    pub cell: f32,
    pub bodies: Slice<Body>,
    /// The points of every hull.
    pub hull: Slice<[f32; 3]>,
    /// For manifolds, how near a point is; for sweeps, negative.
    pub margin: f32,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Slice<T>(*const T, usize);

impl<T> Slice<T> {
    pub fn new(items: &[T]) -> Self {
        Self(items.as_ptr(), items.len())
    }

    /// # Safety
    ///
    /// The items must still be there.
    pub unsafe fn get<'a>(self) -> &'a [T] {
        // SAFETY: it was made from a slice.
        unsafe { slice::from_raw_parts(self.0, self.1) }
    }
}
