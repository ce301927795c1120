//! The forms in which callers have their triangles.

use crate::Error;
use crate::math::Vector;
use crate::shape::Triangle;

/// The triangles to build a mesh from. A reference to a slice, array or `Vec` of [`Triangle`]
/// converts to it.
#[derive(Clone, Copy, Debug)]
pub enum Triangles<'a> {
    /// Each triangle with its own corners.
    Separate(&'a [Triangle]),
    /// Shared corners.
    Indexed {
        /// The corners.
        vertices: &'a [[f32; 3]],
        /// For each triangle, the positions of its corners in `vertices`.
        indices: &'a [[u32; 3]],
    },
}

impl<'a, T: AsRef<[Triangle]> + ?Sized> From<&'a T> for Triangles<'a> {
    fn from(triangles: &'a T) -> Self {
        Self::Separate(triangles.as_ref())
    }
}

impl Triangles<'_> {
    pub(super) fn len(self) -> usize {
        match self {
            Self::Separate(triangles) => triangles.len(),
            Self::Indexed { indices, .. } => indices.len(),
        }
    }

    /// The corners of a triangle; zeros for what [`check`](Self::check) refuses.
    #[inline(always)]
    pub(super) fn get(self, index: usize) -> [Vector; 3] {
        match self {
            Self::Separate(triangles) => triangles.get(index).copied().unwrap_or_default().vertices,
            Self::Indexed { vertices, indices } => {
                let corner =
                    |at: u32| Vector(vertices.get(at as usize).copied().unwrap_or_default());
                let [a, b, c] = indices.get(index).copied().unwrap_or_default();
                [corner(a), corner(b), corner(c)]
            }
        }
    }

    /// A test of the whole arrays, which has no branches and so runs across lanes.
    fn is_plainly_sound(self) -> bool {
        let are_finite =
            |values: &[f32]| values.iter().fold(true, |all, value| all & value.is_finite());
        match self {
            Self::Separate(triangles) => triangles.iter().fold(true, |all, triangle| {
                triangle.vertices.iter().fold(all, |all, corner| all & corner.is_finite())
            }),
            // A few triangles over a large shared array are quicker to check one by one.
            Self::Indexed { vertices, indices } => {
                let highest = indices.as_flattened().iter().fold(0, |most, &index| index.max(most));
                vertices.len() <= indices.as_flattened().len()
                    && (highest as usize) < vertices.len()
                    && are_finite(vertices.as_flattened())
            }
        }
    }

    /// Refuses an index that names no vertex, and a triangle that is not finite, as building a mesh does.
    pub fn check(self) -> Result<(), Error> {
        if self.is_plainly_sound() {
            return Ok(());
        }
        if let Self::Indexed { vertices, indices } = self {
            let mut indices = indices.as_flattened().iter().map(|&index| index as usize);
            if let Some(index) = indices.find(|&index| index >= vertices.len()) {
                return Err(Error::BadIndex { index });
            }
        }
        let is_finite = |[a, b, c]: [Vector; 3]| a.is_finite() & b.is_finite() & c.is_finite();
        match (0..self.len()).find(|&index| !is_finite(self.get(index))) {
            Some(index) => Err(Error::NotFinite { index }),
            None => Ok(()),
        }
    }
}
