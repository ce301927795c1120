//! Hulls, plain and prepared, once for each dimension.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use crampon::lanes::Block;
use crampon::shape::{Hull, PreparedHull};

use crate::memory::{ALIGNMENT, bytes_of, filled, many, memory, one_mut, optional, out};
use crate::shape::Shape;
use crate::status::{Status, run};

/// The corners, faces and edges of a prepared hull. Ask once with null arrays for the counts, and again with the arrays.
#[repr(C)]
pub struct HullParts {
    /// Is set to the points that are corners, in the hull's own memory.
    pub corners: *const f32,
    /// Is set to how many there are.
    pub corner_count: usize,
    /// Is set to how many faces there are; in two dimensions, sides.
    pub face_count: usize,
    /// Is set to how many corners the faces have together.
    pub index_count: usize,
    /// Is set to how many edges there are; in two dimensions, none.
    pub edge_count: usize,
    /// Null, or room for each face's outward unit normal.
    pub normals: *mut f32,
    /// Null, or room for each face's number of corners.
    pub face_sizes: *mut u32,
    /// Null, or room for the indices of each face's corners in turn, anticlockwise from outside.
    pub indices: *mut u32,
    /// Null, or room for four numbers for each edge: its corners, and the faces on its left and on its right.
    pub edges: *mut u32,
}

/// The memory that preparing the hull of so many points needs. `CRAMPON_HULL_BYTES` is a constant that is no less.
#[unsafe(no_mangle)]
pub extern "C" fn crampon_hull_bytes(points: usize) -> usize {
    bytes_of(PreparedHull::blocks_needed(points))
}

unsafe fn stored<const D: usize>(
    start: *const c_void,
    bytes: usize,
) -> Result<PreparedHull<&'static [Block], D>, Status> {
    many(start.cast::<Block>(), 1)?;
    Ok(PreparedHull::from_blocks(many(start.cast(), bytes / ALIGNMENT)?)?)
}

fn fill<T>(places: &mut [MaybeUninit<T>], values: impl Iterator<Item = T>) {
    places.iter_mut().zip(values).for_each(|(place, value)| _ = place.write(value));
}

unsafe fn list<const D: usize>(
    hull: PreparedHull<&'static [Block], D>,
    parts: &mut HullParts,
) -> Result<(), Status> {
    let indices = || hull.faces().flat_map(|face| face.corners());
    let (face_count, index_count, edge_count) =
        (hull.faces().len(), indices().count(), hull.edges().count());
    let (normals, sizes) = (
        optional(parts.normals.cast(), face_count)?,
        optional(parts.face_sizes.cast(), face_count)?,
    );
    let (places, edges) =
        (optional(parts.indices.cast(), index_count)?, optional(parts.edges.cast(), edge_count)?);
    fill(normals, hull.faces().map(|face| face.normal.0));
    fill(sizes, hull.faces().map(|face| face.corners().len() as u32));
    fill(places, indices().map(|index| index as u32));
    fill(
        edges,
        hull.edges()
            .map(|edge| [edge.corners, edge.faces].map(|pair| pair.map(|index| index as u32))),
    );
    let (corners, corner_count) = (hull.corners().as_ptr().cast(), hull.corners().len());
    *parts = HullParts { corners, corner_count, face_count, index_count, edge_count, ..*parts };
    Ok(())
}

macro_rules! exports {
    ($d:literal) => {
        /// Makes `shape` the hull of 1 to 2^24 points, in any arrangement. It keeps the pointer, not a copy.
        #[unsafe(export_name = concat!("crampon_hull", $d))]
        pub unsafe extern "C" fn hull(
            shape: *mut Shape<$d>,
            points: *const f32,
            count: usize,
        ) -> Status {
            run(|| {
                out(shape)?.write(Shape::of_hull(Hull::new(many(points.cast(), count)?)?));
                Ok(())
            })
        }

        /// The same with faces and edges, built in the caller's memory, for faster manifolds and large hulls. It copies
        /// the corners, of which there may be 32,768, and keeps only the first `*used` bytes. Those may be stored.
        #[unsafe(export_name = concat!("crampon_prepare_hull", $d))]
        pub unsafe extern "C" fn prepare_hull(
            shape: *mut Shape<$d>,
            start: *mut c_void,
            bytes: usize,
            points: *const f32,
            count: usize,
            used: *mut usize,
        ) -> Status {
            run(|| {
                let (shape, used, points) = (out(shape)?, out(used)?, many(points.cast(), count)?);
                Hull::<$d>::new(points)?;
                let room = memory(start, bytes)?.get_mut(..PreparedHull::blocks_needed(count));
                let blocks = filled(room.ok_or(Status::NoRoom)?, Block::ZERO);
                let length = PreparedHull::build(blocks, points)?.as_bytes().len();
                shape.write(Shape::of_hull(stored(start, length)?.into_hull()));
                used.write(length);
                Ok(())
            })
        }

        /// Makes `shape` the prepared hull whose bytes were stored. It reads them where they lie, as in flash.
        #[unsafe(export_name = concat!("crampon_hull_from_bytes", $d))]
        pub unsafe extern "C" fn hull_from_bytes(
            shape: *mut Shape<$d>,
            start: *const c_void,
            bytes: usize,
        ) -> Status {
            run(|| {
                out(shape)?.write(Shape::of_hull(stored(start, bytes)?.into_hull()));
                Ok(())
            })
        }

        /// Lists the parts of the prepared hull in these bytes.
        #[unsafe(export_name = concat!("crampon_hull_parts", $d))]
        pub unsafe extern "C" fn hull_parts(
            start: *const c_void,
            bytes: usize,
            parts: *mut HullParts,
        ) -> Status {
            run(|| list(stored::<$d>(start, bytes)?, one_mut(parts)?))
        }
    };
}

in_both_dimensions!(exports);
