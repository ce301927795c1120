//! The tree over arbitrary boxes.

use core::ops::ControlFlow;

use super::build::{arrange, check_room};
use super::layout::{FAN, LINKS, Layout, Leaf, Link, MAX_ITEMS, View, child_box};
use super::refit::refit;
use super::walk::{Packing, overlaps};
use crate::lanes::{Block, Register, set_bits};
use crate::math::{Aabb, Vector};
use crate::ray::Ray;
use crate::ray::probe::{Probe, STEADY};
use crate::{Error, QueryError};

/// A leaf's rows: low x, high x, and so on, and the indices.
pub(super) const ROWS: usize = 7;

/// A tree over numbered boxes, in the caller's storage: an array, a slice or a `Vec` of [`Block`].
///
/// A box may be empty, and is then never found, or without end. Visitors get items by their index
/// and may stop the search with [`ControlFlow::Break`], whose value the query returns.
///
/// ```
/// use core::ops::ControlFlow;
/// use crampon::math::Aabb;
/// use crampon::scene::{Block, Tree};
///
/// let boxes = [Aabb::new([0.0; 3], [1.0; 3]), Aabb::new([5.0; 3], [6.0; 3])];
/// let mut tree = Tree::new([Block::ZERO; Tree::blocks_needed(2)]);
/// tree.rebuild(boxes.len(), |index| boxes[index])?;
/// assert_eq!(tree.overlapping(&Aabb::new([4.0; 3], [5.0; 3]), ControlFlow::Break), Some(1));
/// # Ok::<(), crampon::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Tree<S> {
    pub(super) layout: Layout<ROWS>,
    pub(super) storage: S,
}

impl Tree<()> {
    /// The most boxes in a tree.
    pub const MAX_ITEMS: usize = MAX_ITEMS;

    /// How many blocks of storage are enough for any arrangement of so many boxes.
    pub const fn blocks_needed(items: usize) -> usize {
        Layout::<ROWS>::blocks_needed(items)
    }
}

impl<S> Tree<S> {
    /// A tree without items.
    pub const fn new(storage: S) -> Self {
        Self { layout: Layout::EMPTY, storage }
    }

    /// How many items there are, empty boxes included.
    pub const fn len(&self) -> usize {
        self.layout.items
    }

    /// The least box around the items.
    pub const fn bounds(&self) -> Aabb {
        self.layout.bounds
    }

    /// Whether there are no items.
    pub const fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl<S: AsMut<[Block]>> Tree<S> {
    /// Replaces the items with `count` new ones. A box that holds a NaN is refused.
    pub fn rebuild(&mut self, count: usize, box_of: impl Fn(usize) -> Aabb) -> Result<(), Error> {
        check_room::<ROWS>(self.storage.as_mut(), count)?;
        check_boxes(count, &box_of)?;
        self.layout = arrange(self.storage.as_mut(), count, count, &box_of);
        self.fit(box_of);
        Ok(())
    }

    /// Gives every item a new box and keeps the grouping, which is much faster than a rebuild.
    /// Answers stay right, but slow down as neighbours drift apart.
    pub fn refit(&mut self, box_of: impl Fn(usize) -> Aabb) -> Result<(), Error> {
        check_boxes(self.len(), &box_of)?;
        self.fit(box_of);
        Ok(())
    }

    pub(super) fn fit(&mut self, box_of: impl Fn(usize) -> Aabb) {
        refit(&mut self.layout, self.storage.as_mut(), |index| {
            let bounds = Some(box_of(index)).filter(|given| !given.is_empty());
            let bounds @ Aabb { min, max } = bounds.unwrap_or(Aabb::EMPTY);
            (bounds, [min[0], max[0], min[1], max[1], min[2], max[2]])
        });
    }
}

impl<S: AsRef<[Block]>> Tree<S> {
    #[inline(always)]
    pub(super) fn view(&self) -> View<'_, ROWS> {
        self.layout.view(self.storage.as_ref())
    }

    /// Visits each item whose box shares a point with `bounds`.
    pub fn overlapping<B>(
        &self,
        bounds: &Aabb,
        mut visit: impl FnMut(usize) -> ControlFlow<B>,
    ) -> Option<B> {
        if bounds.is_empty() {
            return None;
        }
        let view = self.view();
        let flow = view.overlapping(bounds, |link| {
            let leaf = view.leaf(link);
            set_bits(leaf.overlaps(bounds).into())
                .try_for_each(|lane| visit(leaf.index(lane) as usize))
        });
        flow.break_value()
    }

    /// Visits each item that a box meets as its centre follows a ray; half extents of zero give the
    /// ray itself. Items come roughly from the nearest on, and a few that pass within rounding may
    /// come too. The visitor returns the `d` past which nothing more is wanted, or infinity.
    pub fn along<B>(
        &self,
        ray: &Ray,
        half_extents: Vector,
        mut visit: impl FnMut(usize) -> ControlFlow<B, f32>,
    ) -> Result<Option<B>, QueryError> {
        let view = self.view();
        if !cfg!(target_os = "none") {
            return view.along(ray, half_extents, &mut visit);
        }
        // Firmware has one walk for all visitors.
        let mut stopped = None;
        let visit: &mut dyn FnMut(usize) -> _ =
            &mut |item| visit(item).map_break(|value| stopped = Some(value));
        view.along(ray, half_extents, visit).map(|_| stopped)
    }

    /// Visits each pair of items whose boxes share a point, once, with the lower index first.
    pub fn pairs<B>(&self, mut visit: impl FnMut(usize, usize) -> ControlFlow<B>) -> Option<B> {
        let view = self.view();
        let children = view.nodes.iter().flat_map(|node| (0..FAN).map(move |child| (node, child)));
        for (node, child) in children {
            let (link, bounds) = (Link(node[LINKS].0[child % FAN]), child_box(node, child));
            if link.is_node() || bounds.is_empty() {
                continue;
            }
            let leaf = view.leaf(link);
            let flow = view.overlapping(&bounds, |other_link| {
                if other_link.0 < link.0 {
                    return ControlFlow::Continue(());
                }
                let other = view.leaf(other_link);
                for lane in set_bits(other.overlaps(&bounds).into()) {
                    let unseen = if other_link == link { (1 << lane) - 1 } else { u32::MAX };
                    let index = other.index(lane) as usize;
                    for partner in set_bits((leaf.overlaps(&other.item(lane)) & unseen).into()) {
                        let partner = leaf.index(partner) as usize;
                        visit(index.min(partner), index.max(partner))?;
                    }
                }
                ControlFlow::Continue(())
            });
            if flow.is_break() {
                return flow.break_value();
            }
        }
        None
    }
}

impl View<'_, ROWS> {
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn along<B>(
        &self,
        ray: &Ray,
        half_extents: Vector,
        visit: &mut (impl FnMut(usize) -> ControlFlow<B, f32> + ?Sized),
    ) -> Result<Option<B>, QueryError> {
        let mut probe = Probe::checked(ray, half_extents, &self.bounds)?;
        let flow = self.walk::<Register, B, STEADY>(&mut probe, |leaf, _, probe| {
            let boxes = |row| leaf.row(row);
            nearest_first(probe, leaf.lanes(), boxes, |lane| visit(leaf.index(lane) as usize))
        });
        Ok(flow.break_value())
    }
}

impl Leaf<'_, ROWS> {
    #[inline(always)]
    fn overlaps(&self, bounds: &Aabb) -> u32 {
        overlaps(bounds, |row| self.row(row)) & self.lanes()
    }

    #[inline(always)]
    pub(super) fn item(&self, lane: usize) -> Aabb {
        let corner =
            |side: usize| Vector::from_fn(inline!(|axis| self.row(2 * axis + side)[lane % FAN]));
        Aabb { min: corner(0), max: corner(1) }
    }
}

/// Visits those of `lanes` whose boxes a probe meets, the nearest first, and shortens the probe to
/// each `d` that the visitor returns.
#[inline(always)]
pub(crate) fn nearest_first<'a, B>(
    probe: &mut Probe,
    lanes: u32,
    boxes: impl Fn(usize) -> &'a [f32; FAN],
    mut visit: impl FnMut(usize) -> ControlFlow<B, f32>,
) -> ControlFlow<B> {
    let (met, times) = probe.meet_as::<Register, STEADY>(probe.octant(), &boxes);
    let present = overlaps(&Aabb::new([f32::NEG_INFINITY; 3], [f32::INFINITY; 3]), &boxes);
    let (packing, mut words) = (Packing::for_places(FAN - 1), [0; FAN]);
    let count = packing.sort(met & lanes & present, &times, 0, &mut words);
    for &word in words.iter().take(count).rev() {
        if word <= packing.last_within(probe) {
            probe.shorten(visit(packing.place(word))?);
        }
    }
    ControlFlow::Continue(())
}

fn check_boxes(count: usize, box_of: impl Fn(usize) -> Aabb) -> Result<(), Error> {
    let has_nan = |Aabb { min, max }: Aabb| {
        (0..3).fold(false, |found, axis| found | min[axis].is_nan() | max[axis].is_nan())
    };
    match (0..count).find(|&index| has_nan(box_of(index))) {
        Some(index) => Err(Error::NotFinite { index }),
        None => Ok(()),
    }
}
