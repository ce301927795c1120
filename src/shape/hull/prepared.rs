//! Hulls whose corners, faces and edges are worked out once, in the caller's storage.

use wide::bytemuck::{cast_slice, cast_slice_mut, try_cast_slice};

use super::build::{MAX_CORNERS, build, sizes};
use super::tables::{Tables, corner_of};
use super::{Extent, Hull, MAX_POINTS, Stamp};
use crate::lanes::{Block, MAX_WIDTH, checksum};
use crate::math::Vector;
use crate::shape::Support;
use crate::{Error, QueryError};

/// Marks the bytes, and their order: it reads differently on a big-endian target.
const MAGIC: u32 = u32::from_le_bytes(*b"CRMH");
/// Stored hulls are users' data: any change to the header or the [tables](super::tables) needs another
/// number here, and a way to read this layout.
const LAYOUT: u32 = 1;
/// The header's words after those two: the dimension, the blocks in use and the corners; from here the extent; and last the checksum.
const EXTENT: usize = 6;

/// A convex hull with its faces and edges, in the caller's storage: an array, a slice or a `Vec` of [`Block`].
///
/// It keeps only the points that are corners. Its manifolds are faster than a plain [`Hull`]'s, and past 512 corners the time of
/// a query no longer grows with them. [`as_hull`](Self::as_hull) gives the same as a `Hull`, for a [`Shape`](crate::shape::Shape).
///
/// ```
/// use crampon::{lanes::Block, shape::PreparedHull};
///
/// let points = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 0.0, 1.0], [0.0, 0.0, 1.0], [0.5, 1.0, 0.5], [0.5, 0.5, 0.5]];
/// let pyramid = PreparedHull::build([Block::ZERO; PreparedHull::blocks_needed(6)], &points)?;
/// assert_eq!((pyramid.corners().len(), pyramid.faces().len(), pyramid.edges().count()), (5, 5, 8));
/// # Ok::<(), crampon::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct PreparedHull<S, const D: usize = 3> {
    storage: S,
    blocks: usize,
    extent: Extent<D>,
    stamp: Stamp,
}

/// A face of a [`PreparedHull`]; in two dimensions, a side.
#[derive(Clone, Copy, Debug)]
pub struct HullFace<'a, const D: usize = 3> {
    /// The outward unit normal.
    pub normal: Vector<D>,
    ring: &'a [u32],
}

impl<'a, const D: usize> HullFace<'a, D> {
    /// The indices of its [`corners`](PreparedHull::corners), anticlockwise from outside.
    pub fn corners(&self) -> impl ExactSizeIterator<Item = usize> + Clone + use<'a, D> {
        self.ring.iter().map(|&word| corner_of(word))
    }
}

/// Where two faces of a [`PreparedHull`] meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HullEdge {
    /// The indices of its corners, the lesser first.
    pub corners: [usize; 2],
    /// The indices of the faces on its left and on its right, seen from outside.
    pub faces: [usize; 2],
}

impl PreparedHull<()> {
    /// The most corners of a hull. The input may have more points, if the others are inside.
    pub const MAX_CORNERS: usize = MAX_CORNERS;

    /// How many blocks of storage a build needs for so many points. The built hull keeps about half of them, or fewer.
    pub const fn blocks_needed(points: usize) -> usize {
        let [a, b, c, d, e] = sizes(if points < MAX_POINTS { points } else { MAX_POINTS });
        1 + (a + b + c + d + e).div_ceil(MAX_WIDTH)
    }
}

impl<S: AsRef<[Block]> + AsMut<[Block]>, const D: usize> PreparedHull<S, D> {
    /// Builds the hull of one to 2²⁴ finite points in any arrangement, without allocating.
    ///
    /// Faces that are flat to within 0.8% of the hull's size are merged, where they stand clear of the surface around them.
    /// A hull of more than [`MAX_CORNERS`](PreparedHull::MAX_CORNERS) is refused only once that shows, so the storage is then changed.
    pub fn build(mut storage: S, points: &[[f32; D]]) -> Result<Self, Error> {
        let (input, needed) = (Hull::new(points)?, PreparedHull::blocks_needed(points.len()));
        if !input.outline().is_valid() {
            return Err(QueryError::BadShape.into());
        }
        let room = storage.as_mut().get_mut(..needed).and_then(<[Block]>::split_first_mut);
        let (header, body) = room.ok_or(Error::Capacity { needed })?;
        let words: &mut [u32] = cast_slice_mut(body);
        let built = build(words, input)?;
        // A hull reads them as whole points, so the last few words must be spare.
        let blocks = (built.words + D).div_ceil(MAX_WIDTH);
        let words = words.get_mut(..blocks * MAX_WIDTH).unwrap_or_default();
        words.iter_mut().skip(built.words).for_each(|word| *word = 0);

        *header = Block::ZERO;
        let fields = [MAGIC, LAYOUT, D as u32, blocks as u32 + 1, built.corners as u32, 0];
        let extent = built.extent.0.as_flattened().iter().map(|value| value.to_bits());
        header
            .0
            .iter_mut()
            .zip(fields.into_iter().chain(extent))
            .for_each(|(word, value)| *word = value);
        header.0[MAX_WIDTH - 1] =
            checksum(header.0.iter().take(MAX_WIDTH - 1).chain(&*words).copied());
        let header = *header;
        Ok(Self::with_header(storage, &header))
    }
}

impl<'a, const D: usize> PreparedHull<&'a [Block], D> {
    /// Reads the bytes of [`as_bytes`](PreparedHull::as_bytes) where they lie, as in flash. That must be at a multiple of
    /// 64; see [`Aligned`](crate::scene::Aligned). Bytes that are damaged, or of an unknown layout, are refused.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        Self::from_blocks(try_cast_slice(bytes).map_err(|_| Error::BadBytes)?)
    }

    /// [`as_hull`](PreparedHull::as_hull) for as long as the storage lives.
    #[inline(always)]
    pub fn into_hull(self) -> Hull<'a, D> {
        let body = self.storage.get(1..self.blocks).unwrap_or_default();
        Hull { rows: cast_slice(body).as_chunks().0, extent: self.extent, stamp: self.stamp }
    }
}

impl<S: AsRef<[Block]>, const D: usize> PreparedHull<S, D> {
    /// [`from_bytes`](PreparedHull::from_bytes) for bytes that were copied to the start of some storage.
    pub fn from_blocks(storage: S) -> Result<Self, Error> {
        let header = *storage.as_ref().first().ok_or(Error::BadBytes)?;
        let [magic, layout, dimension, blocks, corners, .., sum] = header.0;
        let body: &[u32] =
            cast_slice(storage.as_ref().get(1..blocks as usize).ok_or(Error::BadBytes)?);
        let is_whole = [magic, layout, dimension] == [MAGIC, LAYOUT, D as u32]
            && (1..=MAX_CORNERS.min(body.len() / D)).contains(&(corners as usize))
            && sum == checksum(header.0.iter().take(MAX_WIDTH - 1).chain(body).copied());
        if is_whole { Ok(Self::with_header(storage, &header)) } else { Err(Error::BadBytes) }
    }

    fn with_header(storage: S, header: &Block) -> Self {
        let [_, _, _, blocks, corners, .., sum] = header.0;
        let extent = Extent(core::array::from_fn(|row| {
            core::array::from_fn(|axis| header.floats()[EXTENT + row * D + axis])
        }));
        Self { storage, blocks: blocks as usize, extent, stamp: Stamp::prepared(corners, sum) }
    }

    /// The bytes that it keeps. They are the same on every little-endian target, and every later release can open them.
    pub fn as_bytes(&self) -> &[u8] {
        cast_slice(self.storage.as_ref().get(..self.blocks).unwrap_or_default())
    }

    /// The same hull, with all of its speed, in the type that a [`Shape`](crate::shape::Shape) holds.
    #[inline(always)]
    pub fn as_hull(&self) -> Hull<'_, D> {
        let Self { blocks, extent, stamp, .. } = *self;
        PreparedHull { storage: self.storage.as_ref(), blocks, extent, stamp }.into_hull()
    }

    fn tables(&self) -> Tables<'_, D> {
        self.as_hull().tables().unwrap_or(Tables { corners: &[], words: &[] })
    }

    /// The points that are corners, in the order in which they were given.
    pub fn corners(&self) -> &[[f32; D]] {
        self.as_hull().points()
    }

    /// The indices of the corners that a corner is joined to, anticlockwise from outside. Some may be across a merged face.
    pub fn neighbours(&self, corner: usize) -> impl ExactSizeIterator<Item = usize> {
        let links = if corner < self.corners().len() { self.tables().links(corner) } else { &[] };
        links.iter().map(|&link| corner_of(link))
    }

    /// The faces. A flat hull in space has one on each side, and a segment or a point has none.
    pub fn faces(&self) -> impl ExactSizeIterator<Item = HullFace<'_, D>> {
        let tables = self.tables();
        (0..tables.face_count())
            .map(move |face| HullFace { normal: tables.plane(face).0, ring: tables.ring(face) })
    }

    /// Each edge between two faces, once. In two dimensions there are none, as the sides are the faces.
    pub fn edges(&self) -> impl Iterator<Item = HullEdge> {
        let tables = self.tables();
        (0..if D == 3 { tables.corners.len() } else { 0 }).flat_map(move |corner| {
            let links = tables.links(corner);
            let edges =
                links.last().into_iter().chain(links).zip(links).map(move |(&before, &link)| {
                    HullEdge {
                        corners: [corner, corner_of(link)],
                        faces: [tables.left_of(link).1, tables.left_of(before).1],
                    }
                });
            edges.filter(|edge| edge.corners[0] < edge.corners[1] && edge.faces[0] != edge.faces[1])
        })
    }
}

impl<S: AsRef<[Block]>, const D: usize> Support<D> for PreparedHull<S, D> {
    forward_to_hull!();
}
