//! From the caller's pairs to plain data in lanes. Little else of a batch is compiled for each type of shape.

use core::slice::from_ref;

use super::buckets::{Buckets, Indices};
use super::pairs::Pairs;
use crate::lanes::{Lanes, Mask, f32x4, prefetch};
use crate::math::{Pose, Vector};
use crate::shape::{Columns, Hulls, Kind, Packed, Posed, Proxy, Support};

/// The first or the second body of one pair a lane.
pub(super) struct Bodies<'a, const D: usize, R: Lanes> {
    pub shapes: &'a Proxy<'a, D, R>,
    poses: &'a [&'a Pose<D>],
}

impl<const D: usize, R: Lanes> Bodies<'_, D, R> {
    #[inline(always)]
    pub fn poses(&self) -> Pose<D, R> {
        let Some(poses) = self.poses.get(..R::WIDTH) else { return Pose::IDENTITY };
        Pose::gather(inline!(|lane| poses[lane]))
    }
}

/// [`Pairs`] without their types. `WIDTH` is the lanes', which cannot size an array themselves.
pub(super) trait Source<const D: usize, R: Lanes, const WIDTH: usize> {
    /// Puts the `count` pairs from `start` on into their buckets.
    fn sort(&self, start: usize, count: usize, buckets: &mut Buckets);

    /// Shows the pair at each lane's index. If it `copies_hulls`, small ones go into [`Columns`].
    fn load(&self, indices: Indices, copies_hulls: bool, visit: &mut dyn FnMut([&Bodies<D, R>; 2]));
}

impl<const D: usize, R: Lanes, const WIDTH: usize, P: Pairs<D> + ?Sized> Source<D, R, WIDTH>
    for &P
{
    fn sort(&self, start: usize, count: usize, buckets: &mut Buckets) {
        sort(*self, start, count, buckets);
    }

    fn load(
        &self,
        indices: Indices,
        copies_hulls: bool,
        visit: &mut dyn FnMut([&Bodies<D, R>; 2]),
    ) {
        let Some(any) = self.pair(0) else { return };
        let (mut first, mut second) = ([any.0; WIDTH], [any.1; WIDTH]);
        for lane in 0..R::WIDTH {
            (first[lane], second[lane]) = self.pair(indices.of(lane)).unwrap_or(any);
        }
        load(&first, copies_hulls, &mut |a| load(&second, copies_hulls, &mut |b| visit([a, b])));
    }
}

#[inline(never)]
fn sort<const D: usize>(
    pairs: &(impl Pairs<D> + ?Sized),
    start: usize,
    count: usize,
    buckets: &mut Buckets,
) {
    /// So many pairs are on their way from memory while a group is solved. That saves a tenth beyond the L2 cache.
    const AHEAD: usize = 32;
    buckets.fill(count, |place| {
        if place + AHEAD < count
            && let Some((a, b)) = pairs.pair(start + place + AHEAD)
        {
            prefetch(from_ref(&a.pose), 0);
            prefetch(from_ref(&a.shape), 0);
            prefetch(from_ref(&b.pose), 0);
            prefetch(from_ref(&b.shape), 0);
        }
        pairs.pair(start + place).map(|(a, b)| (a.shape.kind(), b.shape.kind()))
    });
}

/// A lane's hull, or no points.
#[inline(always)]
fn hull_points<'a, const D: usize, const WIDTH: usize>(
    bodies: &[&'a Posed<impl Support<D>, D>; WIDTH],
    lane: usize,
) -> &'a [[f32; D]] {
    bodies[lane % WIDTH].shape.hull_points().unwrap_or_default()
}

/// Shows `visit` one body a lane.
#[inline(always)]
pub(super) fn load<const D: usize, R: Lanes, const WIDTH: usize, S: Support<D>>(
    bodies: &[&Posed<S, D>; WIDTH],
    copies_hulls: bool,
    visit: &mut dyn FnMut(&Bodies<D, R>),
) {
    let lists = &|lane| hull_points(bodies, lane);
    if copies_hulls && !lists(0).is_empty() && Columns::<D, R>::can_hold(lists) {
        Columns::with(lists, &mut |columns| load_with(bodies, Some(columns), visit));
    } else {
        load_with(bodies, None, visit);
    }
}

#[inline(always)]
fn load_with<const D: usize, R: Lanes, const WIDTH: usize, S: Support<D>>(
    bodies: &[&Posed<S, D>; WIDTH],
    columns: Option<&Columns<D, R>>,
    visit: &mut dyn FnMut(&Bodies<D, R>),
) {
    R::call(inline!(move || {
        let (mut shapes, mut poses) = (Proxy::ball(R::ZERO), [&bodies[0].pose; WIDTH]);
        let shape = |lane: usize| &bodies[lane % WIDTH].shape;
        // Each part is out of line and works in place, so that neither rows nor copies stay on the stack.
        R::call(inline!(|| {
            let mut rows = [f32x4::ZERO; WIDTH];
            shapes.kinds.fill(inline!(|lane| {
                let Posed { pose, shape } = bodies[lane];
                poses[lane] = pose;
                let kind = shape.kind();
                if !kind.is(Kind::OTHER) {
                    let outline = shape.outline();
                    rows[lane] = outline.half_extents.padded(outline.radius).into();
                }
                kind
            }));
            (shapes.outline.half_extents, shapes.outline.radius) =
                Vector::from_rows(inline!(|lane| rows[lane].into()));
        }));
        let poses = &poses;
        if shape(0).is_primitive() || !shapes.kinds.has(Kind::OTHER) {
            return visit(&Bodies { shapes: &shapes, poses });
        }
        let lists = &|lane| hull_points(bodies, lane);
        let (mut function, mut listed) = (None, 0);
        R::call(inline!(|| {
            let Packed { outline, support } = S::pack::<R>(shape);
            (shapes.outline, function) = (outline, Some(support));
            for lane in (0..R::WIDTH).filter(|_| columns.is_none()) {
                listed |= u32::from(!lists(lane).is_empty()) << lane;
            }
        }));
        if let Some(support) = &function {
            let rest = &|direction: &Vector<D, R>, wanted, found: &mut Vector<D, R>| {
                R::enter(inline!(|| *found = support(*direction, Mask::from_bitmask(wanted))));
            };
            let hulls = Hulls { lists, listed, rest };
            shapes.other = columns.map_or(&hulls, |columns| columns);
            visit(&Bodies { shapes: &shapes, poses });
        }
    }));
}
