//! Making composites. If one is refused, the struct stays as it was.

use core::ffi::c_void;

use crampon::scene::{Compound, HeightField, MeshInstance, Piece, Sample};
use crampon::shape::{Posed as Placed, Support, Triangle};

use super::stored::{Array, Composite, Custom, PieceFunction, PieceSink, Sink, Stored};
use crate::mass::MassProperties;
use crate::math::{Aabb, Pose};
use crate::memory::{Blocks, Mirror, bytes_of, many, memory, one, one_mut, out, read};
use crate::mesh::{self, Mesh};
use crate::shape::{Kind, Posed, Shape};
use crate::status::{Status, run};
use crate::tree::needed;

/// The material of a height field's cell that is not there.
pub const HOLE: u8 = 255;

const _: () = assert!(HOLE == HeightField::HOLE);

/// Heights over a regular grid, which are read in place. Each cell is cut from its first sample to the opposite one, into
/// the pieces `2 * cell` and `2 * cell + 1`.
#[repr(C)]
pub struct HeightFieldSource {
    /// Null, or the samples, row by row. They may change between any two queries.
    pub whole_heights: *const u16,
    /// The samples if those are null. Change them with `crampon_height_field_set`. One that is not finite leaves a hole.
    pub heights: *mut f32,
    /// Null, or a material for each cell, row by row, which may be `CRAMPON_HOLE`. They may change between any two queries.
    pub materials: *const u8,
    /// How many samples a row has, along X.
    pub columns: usize,
    /// How many rows there are, along Z.
    pub rows: usize,
    /// A cell's side along X, the height of a sample of one, and a cell's side along Z.
    pub scale: [f32; 3],
    /// Whether the triangles are felt from below too.
    pub is_two_sided: bool,
}

unsafe fn array<T>(start: *const T, count: usize) -> Result<Array<T>, Status> {
    let checked = many(start, count)?;
    let start = if count == 0 { checked.as_ptr() } else { start };
    Ok(Array(core::ptr::slice_from_raw_parts_mut(start.cast_mut(), count)))
}

unsafe fn field<T: Sample>(
    heights: *const T,
    source: &HeightFieldSource,
) -> Result<HeightField<Array<T>, Array<u8>>, Status> {
    let &HeightFieldSource { materials, columns, rows, scale, is_two_sided, .. } = source;
    let field =
        HeightField::new(array(heights, columns.saturating_mul(rows))?, [columns, rows], scale)?;
    let field = field.with_materials(array(
        materials,
        if materials.is_null() { 0 } else { (columns - 1) * (rows - 1) },
    )?)?;
    Ok(if is_two_sided { field.two_sided() } else { field })
}

/// Makes one use of a mesh. `scale` is null or a factor for each axis, of which a negative one mirrors. `materials` is
/// null or has one for each triangle. With `is_one_sided`, a triangle pushes only towards the side from which its
/// corners run anticlockwise.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_mesh_instance_init(
    composite: *mut Composite,
    mesh: *const Mesh,
    scale: *const f32,
    materials: *const u8,
    is_one_sided: bool,
) -> Status {
    run(|| {
        let mesh = mesh::placed(mesh, core::ptr::null())?.shape;
        let scale: [f32; 3] = if scale.is_null() { [1.0; 3] } else { *one(scale.cast())? };
        let materials = many(materials, if materials.is_null() { 0 } else { mesh.len() })?;
        let instance = MeshInstance::new(mesh).scaled(scale)?.with_materials(materials)?;
        out(composite.cast())?.write(Stored::Instance(if is_one_sided {
            instance.one_sided()
        } else {
            instance
        }));
        Ok(())
    })
}

/// Makes a height field.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_height_field_init(
    composite: *mut Composite,
    source: *const HeightFieldSource,
) -> Status {
    run(|| {
        let source = one(source)?;
        out(composite.cast())?.write(match source.whole_heights.is_null() {
            true => Stored::Heights(field(source.heights, source)?),
            false => Stored::WholeHeights(field(source.whole_heights, source)?),
        });
        Ok(())
    })
}

/// Writes one sample of a field of floats. A scene that holds the field sees heights past its old ones after
/// `crampon_scene_replace`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_height_field_set(
    composite: *mut Composite,
    column: usize,
    row: usize,
    height: f32,
) -> Status {
    run(|| match one_mut(composite.cast())? {
        Stored::Heights(field) => Ok(field.set_height([column, row], height)),
        _ => Err(Status::BadShape),
    })
}

/// The memory that is enough for a compound of so many parts. `CRAMPON_TREE_BYTES` is a constant that is no less.
#[unsafe(no_mangle)]
pub extern "C" fn crampon_compound_bytes(parts: usize) -> usize {
    bytes_of(Compound::blocks_needed(parts))
}

/// Makes a compound of up to 65,536 parts, which are read in place. A part's position in the array is its piece's number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_compound_init(
    composite: *mut Composite,
    start: *mut c_void,
    bytes: usize,
    parts: *const Posed<3>,
    count: usize,
) -> Status {
    run(|| {
        let (place, parts) = (out(composite.cast())?, array(Posed::rust(parts), count)?);
        if count > Compound::MAX_PARTS {
            return Err(Status::TooLarge);
        }
        parts.iter().try_for_each(|part| part.bounds().map(drop))?;
        let blocks = Blocks::cleared(memory(start, bytes)?, Compound::blocks_needed(count))?;
        place.write(Stored::Compound(Compound::new(parts, blocks)?));
        Ok(())
    })
}

/// The mass properties of a compound in its own frame, at one density. Where parts overlap, both count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_compound_mass_properties(
    composite: *const Composite,
    density: f32,
    answer: *mut MassProperties<3>,
) -> Status {
    run(|| {
        let Stored::Compound(compound) = one(composite.cast())? else {
            return Err(Status::BadShape);
        };
        out(MassProperties::rust(answer))?.write(compound.mass_properties(density)?);
        Ok(())
    })
}

/// Makes a composite of the caller's own, such as a grid of blocks. `bounds` holds every piece.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_custom_composite_init(
    composite: *mut Composite,
    bounds: *const Aabb<3>,
    pieces: PieceFunction,
    context: *const c_void,
) -> Status {
    run(|| {
        let (bounds, pieces) = (*read(bounds)?, Some(needed(pieces)?));
        out(composite.cast())?.write(Stored::Custom(Custom { bounds, pieces, context }));
        Ok(())
    })
}

/// Hands on one piece, with its lasting number under 2^28, and returns whether more are wanted. The pose is copied, and
/// so is a triangle without rounding; any other shape must stay as it is until the query returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crampon_give_piece(
    sink: *mut PieceSink,
    number: u32,
    pose: *const Pose<3>,
    shape: *const Shape<3>,
) -> bool {
    let (Ok(sink), Ok(&pose), Ok(shape)) = (one_mut(sink.cast::<Sink>()), read(pose), one(shape))
    else {
        return false;
    };
    let piece = if shape.kind == Kind::Triangle as u32 && shape.rounding == 0.0 {
        Piece::Triangle(Triangle {
            vertices: shape.r#as.vertices.map(|corner| pose.apply(corner.into())),
        })
    } else {
        Piece::Solid(Placed { pose, shape: shape as &dyn Support })
    };
    sink.is_open = sink.is_open && (sink.visit)(number, piece).is_continue();
    sink.is_open
}
