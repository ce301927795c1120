//! Triangle meshes.

mod batch;
mod bytes;
mod cast;
mod crossings;
mod goal;
mod hit;
mod instance;
mod interleaved;
mod leaf;
mod packet;
mod source;
mod visit;

pub use bytes::Aligned;
pub use hit::MeshHit;
pub use instance::MeshInstance;
pub use source::Triangles;

use crate::Error;
use crate::lanes::Block;
use crate::math::Aabb;
use crate::tree::build::{arrange, check_room};
use crate::tree::layout::{Layout, MAX_ITEMS, View};
use crate::tree::refit::refit;

/// A leaf's rows: the three corners' x, their y, their z, and the indices.
const ROWS: usize = 10;

/// Triangles in a tree, in the caller's storage: an array, a slice or a `Vec` of [`Block`].
///
/// The mesh keeps its own copy of the corners. Queries only read it, so threads can share it.
///
/// ```
/// use crampon::ray::Ray;
/// use crampon::scene::{Block, Mesh};
/// use crampon::shape::Triangle;
///
/// let floor = [Triangle::new([0.0, 0.0, 0.0], [0.0, 0.0, 4.0], [4.0, 0.0, 0.0])];
/// let mesh = Mesh::build([Block::ZERO; Mesh::blocks_needed(1)], &floor)?;
/// let hit = mesh.closest_hit(&Ray::new([1.0, 3.0, 2.0], [0.0, -1.0, 0.0]))?.unwrap();
/// assert_eq!((hit.d, hit.s, hit.t, hit.triangle), (3.0, 0.5, 0.25, 0));
/// assert_eq!(hit.normal.0, [0.0, 1.0, 0.0]);
/// # Ok::<(), crampon::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Mesh<S> {
    layout: Layout<ROWS>,
    storage: S,
}

/// A mesh that borrows its storage, as [`Mesh::borrowed`] and [`Mesh::from_bytes`] give.
pub type MeshRef<'a> = Mesh<&'a [Block]>;

impl Mesh<()> {
    /// The most triangles in a mesh.
    pub const MAX_TRIANGLES: usize = MAX_ITEMS;

    /// How many blocks of storage are enough for any arrangement of so many triangles. A built mesh
    /// seldom uses more than two thirds of them, and never touches the rest.
    pub const fn blocks_needed(triangles: usize) -> usize {
        Layout::<ROWS>::blocks_needed(triangles)
    }
}

impl<S> Mesh<S> {
    /// A mesh without triangles, such as a `static` starts with.
    pub const fn new(storage: S) -> Self {
        Self { layout: Layout::EMPTY, storage }
    }

    /// How many triangles there are.
    pub const fn len(&self) -> usize {
        self.layout.items
    }

    /// Whether there are no triangles.
    pub const fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The least box around the triangles.
    pub const fn bounds(&self) -> Aabb {
        self.layout.bounds
    }

    /// How many blocks at the start of the storage hold the mesh.
    pub const fn blocks_used(&self) -> usize {
        self.layout.blocks_used()
    }
}

impl<S: AsMut<[Block]>> Mesh<S> {
    /// Builds a mesh in storage of at least [`Mesh::blocks_needed`] blocks.
    pub fn build<'a>(storage: S, triangles: impl Into<Triangles<'a>>) -> Result<Self, Error> {
        let mut mesh = Self::new(storage);
        mesh.rebuild(triangles)?;
        Ok(mesh)
    }

    /// Replaces the triangles, in place. If they are refused, the mesh stays as it was.
    pub fn rebuild<'a>(&mut self, triangles: impl Into<Triangles<'a>>) -> Result<(), Error> {
        self.layout = build(self.storage.as_mut(), triangles.into())?;
        Ok(())
    }

    /// Moves the triangles, which keep their number and order, much faster than a rebuild. Answers
    /// are those of a rebuilt mesh, but slow down as neighbours drift apart.
    pub fn refit<'a>(&mut self, triangles: impl Into<Triangles<'a>>) -> Result<(), Error> {
        let triangles = triangles.into();
        Error::check_length(self.len(), triangles.len())?;
        triangles.check()?;
        fit(&mut self.layout, self.storage.as_mut(), triangles);
        Ok(())
    }
}

impl<S: AsRef<[Block]>> Mesh<S> {
    /// The same mesh under a type that does not name the storage.
    #[inline]
    pub fn borrowed(&self) -> MeshRef<'_> {
        Mesh { layout: self.layout, storage: self.storage.as_ref() }
    }

    #[inline(always)]
    fn view(&self) -> View<'_, ROWS> {
        self.layout.view(self.storage.as_ref())
    }
}

fn build(storage: &mut [Block], triangles: Triangles) -> Result<Layout<ROWS>, Error> {
    check_room::<ROWS>(storage, triangles.len())?;
    triangles.check()?;
    let count = triangles.len();
    let mut layout = arrange(storage, count, count, |index| Aabb::around(triangles.get(index)));
    fit(&mut layout, storage, triangles);
    Ok(layout)
}

fn fit(layout: &mut Layout<ROWS>, storage: &mut [Block], triangles: Triangles) {
    refit(layout, storage, |index| {
        let [a, b, c] = triangles.get(index);
        (Aabb::around([a, b, c]), [a[0], b[0], c[0], a[1], b[1], c[1], a[2], b[2], c[2]])
    });
}
