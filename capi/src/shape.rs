//! Shapes as C has them: one type, which every convex query is compiled for once.

use core::ffi::c_void;

use crampon::shape::Posed as Placed;

use crate::composite::Composite;
use crate::math::Pose;
use crate::memory::Mirror;

/// What a shape is, and which member of its `as` holds its data.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Kind {
    /// The origin; no data.
    Point,
    /// `radius`. In two dimensions, a circle.
    Sphere,
    /// `upright`; the half height leaves out the caps.
    Capsule,
    /// `half_extents`. In two dimensions, a rectangle.
    Box,
    /// `upright`.
    Cylinder,
    /// `upright`, with the apex up.
    Cone,
    /// `half_extents`.
    Ellipsoid,
    /// The first two of `vertices`.
    Segment,
    /// `vertices`.
    Triangle,
    /// Set by `crampon_hull3`, `crampon_prepare_hull3`, `crampon_hull_from_bytes3` or their twins. In two dimensions, a polygon.
    Hull,
    /// `custom`.
    Custom,
    /// `scaled`.
    Scaled,
    /// `sum`.
    Sum,
    /// `composite`. It is not convex, and is only for an item of a scene.
    Composite,
}

/// A convex shape in its own frame, such as `{.kind = CRAMPON_SPHERE, .as.radius = 0.5f}`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Shape<const D: usize> {
    /// A `CramponKind`.
    pub kind: u32,
    /// The data of that kind.
    pub r#as: ShapeData<D>,
    /// The radius of a ball that the shape is swept by, which grows it and rounds its edges.
    pub rounding: f32,
}

/// The data of one kind of shape.
#[derive(Clone, Copy)]
#[repr(C)]
pub union ShapeData<const D: usize> {
    /// Of a sphere.
    pub radius: f32,
    /// Of a capsule, a cylinder or a cone.
    pub upright: Upright,
    /// Of a box or an ellipsoid.
    pub half_extents: [f32; D],
    /// Of a triangle or a segment.
    pub vertices: [[f32; D]; 3],
    /// Of a hull.
    pub hull: Hull<D>,
    /// Of the caller's own shape.
    pub custom: Custom,
    /// Of a stretched shape.
    pub scaled: Scaled<D>,
    /// Two shapes, of which the first is swept over every point of the second. Neither is scaled or a sum.
    pub sum: [*const Shape<D>; 2],
    /// It stays where it is while it is in the scene; many items may share it.
    pub composite: *const Composite,
}

/// The size of a round shape that stands along Y.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Upright {
    /// The radius.
    pub radius: f32,
    /// Half the height.
    pub half_height: f32,
}

/// Where a hull's points are, and what was found out about them.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Hull<const D: usize> {
    pub(crate) opaque: [usize; 2],
    opaque_extent: [[f32; D]; 3],
    opaque_stamp: u32,
}

/// Writes the shape's farthest point along a direction, which is not a unit vector. Both are in the
/// shape's own frame, and have a float for each dimension.
pub type SupportFunction =
    Option<unsafe extern "C" fn(context: *const c_void, direction: *const f32, point: *mut f32)>;

/// A shape of the caller's own. Its manifolds have one point.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Custom {
    /// Its support function.
    pub support: SupportFunction,
    /// Handed to that function.
    pub context: *const c_void,
}

/// A shape stretched along its own axes, rounding included.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Scaled<const D: usize> {
    /// The shape, which is not itself scaled or a sum.
    pub shape: *const Shape<D>,
    /// The factor for each axis; a negative one mirrors.
    pub scale: [f32; D],
}

/// A shape and where it stands.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Posed<const D: usize> {
    /// Takes the shape's own frame to the world.
    pub pose: Pose<D>,
    /// The shape.
    pub shape: Shape<D>,
}

pub(crate) type Body<const D: usize> = Placed<Shape<D>, D>;

unsafe impl<const D: usize> Mirror for Posed<D> {
    type Rust = Body<D>;
}
