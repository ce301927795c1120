//! A pair's manifold, kept from frame to frame.

use super::{Manifold, ManifoldPoint};
use crate::QueryError;
use crate::convex::contact::WarmStart;
use crate::lanes::Lanes;
use crate::math::{Pose, Vector};
use crate::shape::{Fingerprint, Kind, Outline, Posed, Support};

/// The most that a pair may drift, as a share of the smaller shape's size.
const MOST_DRIFT: f32 = 0.02;

/// What one pair's last manifold leaves for its next. Keep one for each pair.
///
/// After a search the points are kept, fixed in the smaller shape, and only their distances are renewed. That lasts while no
/// point of that shape has *drifted* against the other by more than half of `max_distance`, or by more than 2% of its size. A kept point
/// is then within the drift of the other shape, and the deepest is within twice the drift of the true distance. A cache of other
/// shapes or poses costs only time.
///
/// ```
/// use crampon::{convex::PairCache, shape::{Cuboid, Support}};
///
/// let (table, parcel) = (Cuboid::new([2.0, 0.1, 2.0]).at([0.0; 3]), Cuboid::new([0.5; 3]));
/// let (mut cache, mut impulses) = (PairCache::EMPTY, [0.0; 4]);
/// for height in [0.6, 0.599, 0.598] {
///     let resting = cache.manifold(&table, &parcel.at([0.3, height, 0.0]), 0.02)?.unwrap();
///     assert!(resting.points.iter().all(|point| (point.distance - (height - 0.6)).abs() < 1e-5));
///     impulses = cache.previous().map(|place| place.map_or(0.0, |place| impulses[place]));
///     impulses[0] += 1.0;
/// }
/// assert_eq!(impulses[0], 3.0);
/// # Ok::<(), crampon::QueryError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct PairCache<const D: usize = 3> {
    /// For each point, one more than its place in the manifold before, or zero if it is new.
    previous: [u8; 4],
    count: u8,
    /// Whether the points may be kept, and whether their search converged. They are numbers so that any bits are valid.
    keeps: u8,
    converged: u8,
    /// Whether a is the smaller shape, the mover.
    a_moves: u8,
    shapes: u64,
    max_distance: f32,
    /// The most drift, and how far the mover reaches from its origin.
    limit: f32,
    swing: f32,
    /// The mover's pose and the normal, in the other's frame.
    pose: Pose<D>,
    normal: Vector<D>,
    /// The points in the mover's frame, and the heights of the other's surface under them.
    anchors: [Vector<D>; 4],
    levels: [f32; 4],
    pub(in crate::convex) warm: WarmStart<D>,
    ids: [u64; 4],
}

impl<const D: usize> Default for PairCache<D> {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// What a cache needs of a pair.
#[derive(Clone, Copy)]
pub(crate) struct Keyed<'a, const D: usize> {
    pub poses: [&'a Pose<D>; 2],
    /// `None` where a shape cannot be told from others.
    pub shapes: Option<u64>,
}

impl<'a, const D: usize> Keyed<'a, D> {
    #[inline(always)]
    pub fn new(
        a: &'a Posed<impl Support<D> + ?Sized, D>,
        b: &'a Posed<impl Support<D> + ?Sized, D>,
    ) -> Self {
        let first = Fingerprint::START.with_shape(&a.shape, &a.shape.outline());
        let both = first
            .and_then(inline!(|first: Fingerprint| first.with_shape(&b.shape, &b.shape.outline())));
        Self { poses: [&a.pose, &b.pose], shapes: both.map(|both| both.sum) }
    }
}

impl<const D: usize> PairCache<D> {
    /// For a pair that has no last manifold.
    pub const EMPTY: Self = Self {
        previous: [0; 4],
        count: 0,
        keeps: 0,
        converged: 0,
        a_moves: 0,
        shapes: 0,
        max_distance: 0.0,
        limit: 0.0,
        swing: 0.0,
        pose: Pose::IDENTITY,
        normal: Vector::ZERO,
        anchors: [Vector::ZERO; 4],
        levels: [0.0; 4],
        warm: WarmStart::COLD,
        ids: [0; 4],
    };

    /// [`manifold`](super::manifold), from the last points if the pair has hardly moved, and else by a search from the last normal.
    #[inline]
    pub fn manifold(
        &mut self,
        a: &Posed<impl Support<D> + ?Sized, D>,
        b: &Posed<impl Support<D> + ?Sized, D>,
        max_distance: f32,
    ) -> Result<Option<Manifold<D>>, QueryError> {
        if let Some(kept) = self.kept(&Keyed::new(a, b), max_distance) {
            return Ok(Some(kept));
        }
        let found = self.warm.manifold(a, b, max_distance);
        self.renew(a, b, max_distance, &found);
        found
    }

    /// For each point of the last manifold, its place in the one before, or `None` if it is new. A solver carries
    /// its impulses over by these.
    pub fn previous(&self) -> [Option<usize>; 4] {
        self.previous.map(|place| usize::from(place).checked_sub(1).filter(|&place| place < 4))
    }

    /// The last points where they are now, if the pair has not drifted too far.
    #[inline(always)]
    pub(crate) fn kept(&mut self, pair: &Keyed<D>, max_distance: f32) -> Option<Manifold<D>> {
        if self.keeps == 0 || pair.shapes != Some(self.shapes) {
            return None;
        }
        let a_moves = self.a_moves != 0;
        let (base, mover) = (pair.poses[usize::from(a_moves)], pair.poses[usize::from(!a_moves)]);
        let (axes, offset) = (base.rotation.matrix(), mover.position - base.position);
        let turn = (self.pose.rotation.inverse() * (base.rotation.inverse() * mover.rotation))
            .to_quaternion();
        let sine = Vector([turn[0], turn[1], turn[2]]);
        // A turn moves a point by twice the sine of half its angle, times the point's distance from the axis.
        let swung = Lanes::sqrt(sine.dot(sine) / (sine.dot(sine) + turn[3] * turn[3]))
            * (self.swing + self.swing);
        let margin = if max_distance == self.max_distance {
            0.0
        } else {
            (max_distance - self.max_distance).abs()
        };
        let drift = (axes.apply_inverse(offset) - self.pose.position).length() + swung + margin;
        if !(drift <= self.limit && base.rotation.is_valid() && mover.rotation.is_valid()) {
            return None;
        }

        let (normal, own, up) =
            (axes.apply(self.normal), mover.rotation.matrix(), if a_moves { -1.0 } else { 1.0 });
        let mut manifold =
            Manifold { normal, points: heapless::Vec::new(), converged: self.converged != 0 };
        self.previous = [0; 4];
        for place in 0..usize::from(self.count).min(4) {
            let arm = own.apply(self.anchors[place]);
            let height = normal.dot(offset + arm) - self.levels[place];
            let points = [(arm - normal * height) + mover.position, arm + mover.position];
            let (point_a, point_b) = (points[usize::from(a_moves)], points[usize::from(!a_moves)]);
            let _ = manifold.points.push(ManifoldPoint {
                id: self.ids[place],
                distance: height * up,
                point_a,
                point_b,
            });
            self.previous[place] = place as u8 + 1;
        }
        Some(manifold)
    }

    /// Takes in what a search found.
    #[inline(always)]
    pub(in crate::convex) fn renew(
        &mut self,
        a: &Posed<impl Support<D> + ?Sized, D>,
        b: &Posed<impl Support<D> + ?Sized, D>,
        max_distance: f32,
        found: &Result<Option<Manifold<D>>, QueryError>,
    ) {
        match found {
            Ok(Some(manifold)) => {
                // A ball's closed form is as quick as keeping its point, and is exact as it rolls.
                let keeps = !a.shape.kind().or(b.shape.kind()).is(Kind::BALL);
                self.keep(
                    &Keyed::new(a, b),
                    [&a.shape.outline(), &b.shape.outline()],
                    max_distance,
                    manifold,
                    keeps,
                )
            }
            _ => (self.previous, self.count, self.keeps) = ([0; 4], 0, 0),
        }
    }

    /// The ids of the last points.
    pub(crate) fn ids(&self) -> impl Iterator<Item = &u64> {
        self.ids.iter().take(self.count.into())
    }

    /// If the points may be kept, the smaller shape's pose in the other's frame when they were found.
    pub(crate) fn searched_at(&self) -> Option<Pose<D>> {
        (self.keeps != 0).then_some(self.pose)
    }

    /// Says afterwards what the points were found for.
    pub(crate) fn set_shapes(&mut self, shapes: Option<u64>) {
        (self.shapes, self.keeps) = (shapes.unwrap_or(0), self.keeps & u8::from(shapes.is_some()));
    }

    #[inline(never)]
    pub(crate) fn keep(
        &mut self,
        pair: &Keyed<D>,
        outlines: [&Outline<D>; 2],
        max_distance: f32,
        manifold: &Manifold<D>,
        keeps: bool,
    ) {
        let shapes = pair.shapes.unwrap_or(0);
        let (ids, count) =
            (self.ids, if shapes == self.shapes { usize::from(self.count) } else { 0 });
        self.previous = [0; 4];
        for ((point, previous), id) in
            manifold.points.iter().zip(&mut self.previous).zip(&mut self.ids)
        {
            *previous = ids
                .iter()
                .take(count)
                .position(|&id| id == point.id)
                .map_or(0, |place| place as u8 + 1);
            *id = point.id;
        }
        (self.shapes, self.count, self.keeps) =
            (shapes, manifold.points.len() as u8, u8::from(keeps && pair.shapes.is_some()));
        if self.keeps == 0 {
            return;
        }

        let a_moves = outlines[0].size() < outlines[1].size();
        let (base, mover) = (pair.poses[usize::from(a_moves)], pair.poses[usize::from(!a_moves)]);
        let (axes, offset, own) =
            (base.rotation.matrix(), mover.position - base.position, mover.rotation.matrix());
        let (outline, up) = (outlines[usize::from(!a_moves)], if a_moves { -1.0 } else { 1.0 });
        (self.a_moves, self.converged, self.max_distance) =
            (a_moves.into(), manifold.converged.into(), max_distance);
        (self.limit, self.swing) = (
            (0.5 * max_distance).lesser(MOST_DRIFT * outline.size()),
            outline.swing() + outline.radius,
        );
        self.pose = Pose::new(
            axes.apply_inverse(offset),
            (base.rotation.inverse() * mover.rotation).normalized(),
        );
        self.normal = axes.apply_inverse(manifold.normal);
        for ((point, anchor), level) in
            manifold.points.iter().zip(&mut self.anchors).zip(&mut self.levels)
        {
            let arm = if a_moves { point.point_a } else { point.point_b } - mover.position;
            (*anchor, *level) =
                (own.apply_inverse(arm), manifold.normal.dot(offset + arm) - point.distance * up);
        }
    }
}
