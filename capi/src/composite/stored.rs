//! What a C composite holds.

use core::ffi::c_void;
use core::ops::ControlFlow::{self, Break, Continue};
use core::ops::{Deref, DerefMut};

use crampon::QueryError;
use crampon::math::{self, Vector};
use crampon::ray::Ray;
use crampon::scene::{self, Compound, HeightField, MeshInstance, Piece, PieceHit};
use crampon::shape::Posed as Placed;

use crate::math::{Aabb, Pose};
use crate::memory::{Blocks, Mirror, one, read};
use crate::shape::{Body, Shape};
use crate::status::Status;

/// A source of convex pieces, whose seams are not felt. It points into the caller's memory; all zeros has no pieces.
#[repr(C)]
pub struct Composite {
    opaque: [u64; 20],
}

/// Takes the pieces of a composite of the caller's own.
pub struct PieceSink {}

/// Calls `crampon_give_piece` for each piece that reaches into a box, until that returns false. Others may be given
/// too. The same box gives the same pieces in the same order.
pub type PieceFunction = Option<
    unsafe extern "C" fn(context: *const c_void, near: *const Aabb<3>, sink: *mut PieceSink),
>;

/// An array of the caller's, which may change between queries.
pub(super) struct Array<T>(pub *mut [T]);

impl<T> Deref for Array<T> {
    type Target = [T];
    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: it was checked when it was given, and the caller keeps it alive.
        unsafe { &*self.0 }
    }
}

impl<T> DerefMut for Array<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as above, and only a call that says so writes to it.
        unsafe { &mut *self.0 }
    }
}

pub(super) type Visit<'v, 'a> = &'v mut dyn FnMut(u32, Piece<'a>) -> ControlFlow<()>;

/// What a [`PieceSink`] points to.
pub(super) struct Sink<'v, 'a> {
    pub visit: Visit<'v, 'a>,
    pub is_open: bool,
}

pub(super) struct Custom {
    pub bounds: math::Aabb,
    pub pieces: PieceFunction,
    pub context: *const c_void,
}

impl scene::Composite for Custom {
    fn bounds(&self) -> math::Aabb {
        self.bounds
    }

    fn pieces<'a>(&'a self, near: &math::Aabb, visit: Visit<'_, 'a>) -> ControlFlow<()> {
        let mut sink = Sink { visit, is_open: true };
        if let Some(pieces) = self.pieces {
            // SAFETY: the caller's function keeps its contract.
            unsafe { pieces(self.context, Aabb::of(near), (&raw mut sink).cast()) };
        }
        if sink.is_open { Continue(()) } else { Break(()) }
    }
}

#[repr(u32)]
pub(super) enum Stored {
    #[expect(dead_code, reason = "a struct of zeros is this")]
    Empty = 0,
    Instance(MeshInstance<'static>),
    WholeHeights(HeightField<Array<u16>, Array<u8>>),
    Heights(HeightField<Array<f32>, Array<u8>>),
    Compound(Compound<Shape<3>, Array<Body<3>>, Blocks>),
    Custom(Custom),
}

const _: () = assert!(size_of::<Stored>() <= size_of::<Composite>());

// SAFETY: queries only read, and the caller's functions must bear the threads that the caller uses.
unsafe impl Sync for Stored {}

impl Stored {
    fn source(&self) -> &dyn scene::Composite {
        match self {
            Self::Empty => {
                &Custom { bounds: math::Aabb::EMPTY, pieces: None, context: core::ptr::null() }
            }
            Self::Instance(own) => own,
            Self::WholeHeights(own) => own,
            Self::Heights(own) => own,
            Self::Compound(own) => own,
            Self::Custom(own) => own,
        }
    }
}

impl scene::Composite for Stored {
    fn bounds(&self) -> math::Aabb {
        self.source().bounds()
    }
    fn pieces<'a>(&'a self, near: &math::Aabb, visit: Visit<'_, 'a>) -> ControlFlow<()> {
        self.source().pieces(near, visit)
    }
    fn pieces_along<'a>(
        &'a self,
        ray: &Ray,
        half_extents: Vector,
        visit: &mut dyn FnMut(u32, Piece<'a>) -> ControlFlow<(), f32>,
    ) -> ControlFlow<()> {
        self.source().pieces_along(ray, half_extents, visit)
    }
    fn hit(
        &self,
        ray: &Ray,
        any: bool,
        accept: &dyn Fn(&PieceHit) -> bool,
    ) -> Result<Option<PieceHit>, QueryError> {
        self.source().hit(ray, any, accept)
    }
    fn material(&self, piece: u32) -> u32 {
        self.source().material(piece)
    }
    fn is_surface(&self) -> bool {
        self.source().is_surface()
    }
}

/// The composite at the caller's pose, or at the origin for null.
pub(crate) unsafe fn placed<'a>(
    composite: *const Composite,
    pose: *const Pose<3>,
) -> Result<Placed<&'a (dyn scene::Composite + Sync)>, Status> {
    let pose = if pose.is_null() { math::Pose::IDENTITY } else { *read(pose)? };
    Ok(Placed { pose, shape: one(composite.cast::<Stored>())? })
}
