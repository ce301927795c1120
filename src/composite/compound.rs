//! One rigid body made of posed convex shapes.

use core::marker::PhantomData;
use core::ops::ControlFlow::{self, Break, Continue};
use core::ops::Deref;

use super::{Composite, Piece};
use crate::lanes::Block;
use crate::math::{Aabb, Vector};
use crate::ray::Ray;
use crate::shape::{MassProperties, Posed, Support};
use crate::tree::Tree;
use crate::{Error, QueryError};

/// Posed shapes in the caller's slice or vector, and a tree over them in storage of [`Block`]s. A part's position in the
/// slice is its piece's number.
///
/// ```
/// use crampon::scene::{Block, Composite, Compound, piece_of};
/// use crampon::shape::{Cuboid, Shape, Sphere, Support};
///
/// let head = Shape::from(Cuboid::new([0.5; 3])).at([2.0, 0.0, 0.0]);
/// let parts = [Shape::from(Cuboid::new([1.5, 0.25, 0.25])).at([0.0; 3]), head];
/// let hammer = Compound::new(&parts[..], [Block::ZERO; Compound::blocks_needed(2)])?;
/// assert_eq!(hammer.mass_properties(1.0)?.mass, 1.75);
///
/// let (ball, mut touched) = (Sphere { radius: 0.5 }.at([2.0, 0.99, 0.0]), Vec::new());
/// hammer.at([0.0; 3]).manifolds(&ball, 0.0, |found| touched.push(piece_of(found.points[0].id)))?;
/// assert_eq!(touched, [1]);
/// # Ok::<(), crampon::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Compound<S, P, B> {
    parts: P,
    tree: Tree<B>,
    shape: PhantomData<S>,
}

impl Compound<(), (), ()> {
    /// The most parts in a compound.
    pub const MAX_PARTS: usize = 1 << 16;

    /// How many blocks of storage are enough for so many parts.
    pub const fn blocks_needed(parts: usize) -> usize {
        Tree::blocks_needed(parts)
    }
}

impl<S: Support, P: Deref<Target = [Posed<S>]>, B: AsRef<[Block]>> Compound<S, P, B> {
    /// A compound in storage of at least [`Compound::blocks_needed`] blocks. A part that is not valid is refused.
    pub fn new(parts: P, storage: B) -> Result<Self, Error>
    where
        B: AsMut<[Block]>,
    {
        if parts.len() > Compound::MAX_PARTS {
            return Err(Error::TooLarge { limit: Compound::MAX_PARTS });
        }
        parts.iter().try_for_each(|part| part.bounds().map(drop))?;
        let mut tree = Tree::new(storage);
        tree.rebuild(parts.len(), |index| {
            parts.get(index).and_then(|part| part.bounds().ok()).unwrap_or(Aabb::EMPTY)
        })?;
        Ok(Self { parts, tree, shape: PhantomData })
    }

    /// The parts, in the compound's frame.
    pub fn parts(&self) -> &[Posed<S>] {
        &self.parts
    }

    /// The mass properties in the compound's frame, at one density. Where parts overlap, both count. For parts of
    /// different densities, add up their own.
    pub fn mass_properties(&self, density: f32) -> Result<MassProperties, QueryError> {
        self.parts.iter().map(|part| part.mass_properties(density)).sum()
    }
}

#[inline(always)]
fn piece<S: Support>(part: &Posed<S>) -> Piece<'_> {
    Piece::Solid(Posed { pose: part.pose, shape: &part.shape })
}

impl<S: Support, P: Deref<Target = [Posed<S>]>, B: AsRef<[Block]>> Composite for Compound<S, P, B> {
    fn bounds(&self) -> Aabb {
        self.tree.bounds()
    }

    fn pieces<'a>(
        &'a self,
        near: &Aabb,
        visit: &mut dyn FnMut(u32, Piece<'a>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let visit = |index: usize| {
            self.parts.get(index).map_or(Continue(()), |part| visit(index as u32, piece(part)))
        };
        self.tree.overlapping(near, visit).map_or(Continue(()), Break)
    }

    fn pieces_along<'a>(
        &'a self,
        ray: &Ray,
        half_extents: Vector,
        visit: &mut dyn FnMut(u32, Piece<'a>) -> ControlFlow<(), f32>,
    ) -> ControlFlow<()> {
        let visit = |index: usize| {
            self.parts.get(index).map_or(Continue(ray.max), |part| visit(index as u32, piece(part)))
        };
        self.tree.along(ray, half_extents, visit).unwrap_or_default().map_or(Continue(()), Break)
    }
}
