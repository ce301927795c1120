//! A built mesh as bytes, to be made on one machine and read in place on another.

use wide::bytemuck::{cast, cast_slice, try_cast_slice};

use super::{Mesh, MeshRef, ROWS};
use crate::Error;
use crate::lanes::{Block, checksum};
use crate::math::Aabb;
use crate::tree::layout::{FAN, LINKS, Layout, Link, MAX_DEPTH, MAX_ITEMS, View};

/// Marks the bytes, and their order: it reads differently on a big-endian target.
const MAGIC: u32 = u32::from_le_bytes(*b"CRMP");
/// The word that names layout 1. Stored meshes are users' data: any change to what a block holds needs another
/// word here, and a way to read this layout.
const LAYOUT: u32 = 0x5afd_4298;

/// Bytes at an address from which [`Mesh::from_bytes`] can read them.
///
/// `static LEVEL: &Aligned<[u8]> = &Aligned(*include_bytes!("level.mesh"));`
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub struct Aligned<B: ?Sized>(pub B);

impl<S: AsMut<[Block]>> Mesh<S> {
    /// Stamps the mesh with its layout and a checksum, and returns its bytes. They are the same on
    /// every little-endian target, and every later release can open them.
    pub fn to_bytes(&mut self) -> &[u8] {
        let used = self.storage.as_mut().get_mut(..self.layout.blocks_used()).unwrap_or_default();
        if let Some((first, body)) = used.split_first_mut() {
            *first = header(&self.layout, body);
        }
        cast_slice(used)
    }
}

impl<'a> MeshRef<'a> {
    /// Reads the bytes of [`to_bytes`](Mesh::to_bytes) where they lie, which must be at a multiple
    /// of 64; see [`Aligned`]. Bytes that are damaged, or of an unknown layout, are refused.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        Self::from_blocks(try_cast_slice(bytes).map_err(|_| Error::BadBytes)?)
    }
}

impl<S: AsRef<[Block]>> Mesh<S> {
    /// [`from_bytes`](Mesh::from_bytes) for bytes that were copied to the start of some storage.
    pub fn from_blocks(storage: S) -> Result<Self, Error> {
        let layout = read_layout(storage.as_ref()).ok_or(Error::BadBytes)?;
        Ok(Self { layout, storage })
    }
}

impl Block {
    /// Blocks as bytes, to read a stored mesh into.
    pub fn as_bytes_mut(blocks: &mut [Self]) -> &mut [u8] {
        wide::bytemuck::cast_slice_mut(blocks)
    }
}

fn header(layout: &Layout<ROWS>, body: &[Block]) -> Block {
    let Layout { items, nodes, bounds } = *layout;
    let [a, b, c, d, e, f]: [u32; 6] = cast([bounds.min.0, bounds.max.0]);
    let mut words = [MAGIC, LAYOUT, items as u32, nodes as u32, a, b, c, d, e, f, 0, 0, 0, 0, 0, 0];
    words[FAN - 1] = checksum(words.iter().chain(cast_slice(body)).copied());
    Block(words)
}

fn read_layout(storage: &[Block]) -> Option<Layout<ROWS>> {
    let first = storage.first()?;
    let [_, _, items, nodes, a, b, c, d, e, f, ..] = first.0;
    let [min, max] = cast([a, b, c, d, e, f]);
    let layout =
        Layout { items: items as usize, nodes: nodes as usize, bounds: Aabb::new(min, max) };
    if layout.items > MAX_ITEMS || layout.nodes > MAX_ITEMS {
        return None;
    }
    let body = storage.get(1..layout.blocks_used())?;
    (header(&layout, body) == *first && is_tree(&layout.view(storage), layout.items))
        .then_some(layout)
}

/// Whether the links are those of a tree in breadth-first order, within the depth that walks allow.
fn is_tree(view: &View<ROWS>, items: usize) -> bool {
    let (mut linked, mut level_end, mut depth) = (1, 1, 1);
    for (number, node) in view.nodes.iter().enumerate() {
        if number == level_end {
            (level_end, depth) = (linked, depth + 1);
        }
        if number >= linked || depth > MAX_DEPTH {
            return false;
        }
        for link in node[LINKS].0.map(Link) {
            if link == Link::node(linked) {
                linked += 1;
            } else if link.is_node() || link.position() + link.count() > items {
                return false;
            }
        }
    }
    linked == view.nodes.len().max(1)
}
