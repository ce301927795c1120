//! Finding the triangles near a box, for queries with shapes.

use core::ops::ControlFlow;

use super::{Mesh, ROWS};
use crate::QueryError;
use crate::lanes::{Block, Register, set_bits};
use crate::math::{Aabb, Vector};
use crate::ray::Ray;
use crate::ray::probe::{Probe, STEADY};
use crate::shape::Triangle;
use crate::tree::boxes::nearest_first;
use crate::tree::layout::Leaf;
use crate::tree::walk::overlaps;

impl<S: AsRef<[Block]>> Mesh<S> {
    /// Visits each triangle whose bounding box shares a point with `bounds`, with its index. The
    /// visitor may stop the search with [`ControlFlow::Break`], whose value is returned.
    pub fn overlapping<B>(
        &self,
        bounds: &Aabb,
        mut visit: impl FnMut(usize, &Triangle) -> ControlFlow<B>,
    ) -> Option<B> {
        if bounds.is_empty() {
            return None;
        }
        let view = self.view();
        let flow = view.overlapping(bounds, |link| {
            let leaf = view.leaf(link);
            let boxes = leaf.boxes::<Register>();
            let lanes = overlaps(bounds, |row| &boxes[row % 6]) & leaf.lanes();
            set_bits(lanes.into()).try_for_each(|lane| leaf.show(lane, &mut visit))
        });
        flow.break_value()
    }

    /// Visits each triangle whose bounding box is met by a box whose centre follows a ray, as
    /// [`Tree::along`](crate::scene::Tree::along) visits items.
    pub fn along<B>(
        &self,
        ray: &Ray,
        half_extents: Vector,
        mut visit: impl FnMut(usize, &Triangle) -> ControlFlow<B, f32>,
    ) -> Result<Option<B>, QueryError> {
        let view = self.view();
        let mut probe = Probe::checked(ray, half_extents, &view.bounds)?;
        let flow = view.walk::<Register, B, STEADY>(&mut probe, |leaf, _, probe| {
            let boxes = leaf.boxes::<Register>();
            nearest_first(
                probe,
                leaf.lanes(),
                |row| &boxes[row % 6],
                |lane| leaf.show(lane, &mut visit),
            )
        });
        Ok(flow.break_value())
    }
}

impl Leaf<'_, ROWS> {
    #[inline(always)]
    fn show<T>(&self, lane: usize, visit: impl FnOnce(usize, &Triangle) -> T) -> T {
        visit(self.index(lane) as usize, &Triangle { vertices: self.corners(lane) })
    }
}
