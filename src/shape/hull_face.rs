//! A face of a hull, found from its points alone by gift wrapping.
//!
//! A plane that touches the hull is tipped about its point until it meets an edge, then about that edge
//! until it lies on a face, each time by the least angle. The points in that plane are then ordered.

use super::face::{MAX_CORNERS, insert};
use super::search::{Score, all_scoring, best_point, farthest};
use super::{Face, Outline};
use crate::lanes::Lanes;
use crate::math::Vector;

/// Points this near a plane, as a share of the hull's size, lie in it: modelled faces are not exactly flat.
const FLATNESS: f32 = 1e-4;

/// The points seen from one of them, in units of the hull's size.
#[derive(Clone, Copy)]
struct View<const D: usize> {
    pivot: Vector<D>,
    /// The hull's stretch, over its size.
    scale: Vector<D>,
    /// Nearer than this, two points are one, and a point is on a line or a plane.
    slack: f32,
}

impl<const D: usize> View<D> {
    #[inline(always)]
    fn of<R: Lanes>(&self, point: Vector<D, R>) -> Vector<D, R> {
        (point - Vector::splat(self.pivot)).times(Vector::splat(self.scale))
    }
}

/// Ranks points by how little the plane must tip to meet them, about `hinge` if that is not zero.
#[derive(Clone, Copy)]
struct Tip<const D: usize> {
    view: View<D>,
    normal: Vector<D>,
    hinge: Vector<D>,
}

impl<const D: usize> Tip<D> {
    #[inline(always)]
    fn arm<R: Lanes>(&self, point: Vector<D, R>) -> Vector<D, R> {
        let (offset, hinge) = (self.view.of(point), Vector::splat(self.hinge));
        offset - hinge * offset.dot(hinge)
    }
}

impl<const D: usize> Score<D> for Tip<D> {
    #[inline(always)]
    fn of<R: Lanes>(&self, point: Vector<D, R>) -> R {
        let (arm, slack) = (self.arm(point), R::splat(self.view.slack));
        // Less the slack, the sine favours long arms, whose direction rounding disturbs least.
        let (length, rise) =
            (arm.length(), arm.dot(Vector::splat(self.normal)) - slack * R::splat(0.1));
        R::select(length.greater(slack), rise / length, R::splat(f32::NEG_INFINITY))
    }
}

/// Ranks the points of a plane by their height along a direction in it.
#[derive(Clone, Copy)]
struct InPlane<const D: usize> {
    view: View<D>,
    normal: Vector<D>,
    along: Vector<D>,
}

impl<const D: usize> Score<D> for InPlane<D> {
    #[inline(always)]
    fn of<R: Lanes>(&self, point: Vector<D, R>) -> R {
        let offset = self.view.of(point);
        let in_plane = offset.dot(Vector::splat(self.normal)).greater(R::splat(-self.view.slack));
        R::select(in_plane, offset.dot(Vector::splat(self.along)), R::splat(f32::NEG_INFINITY))
    }
}

/// The face that best faces `direction` once the points are scaled by `stretch`, which gives them this `outline`.
/// Its corners are not scaled.
pub(super) fn find<const D: usize>(
    points: &[[f32; D]],
    stretch: Vector<D>,
    outline: &Outline<D>,
    direction: Vector<D>,
) -> Face<D> {
    let point = |index: usize| Vector(points.get(index).copied().unwrap_or([0.0; D]));
    let size = outline.size().larger(f32::MIN_POSITIVE);
    let scale = size.inverse_binade();
    let slack = (FLATNESS * size + 4.0 * f32::EPSILON * outline.reach()) * scale;
    let view =
        View { pivot: farthest(points, direction.times(stretch)), scale: stretch * scale, slack };

    let mut tip = Tip { view, normal: direction, hinge: Vector::ZERO };
    let mut edge = Vector::ZERO;
    for _ in 1..D {
        let arm = tip.arm(point(best_point(points, tip)));
        let (along, tipped) = (arm.normalized(), tip.normal.rejected_from(arm));
        if arm.length() <= slack || tipped.length() <= FLATNESS {
            break;
        }
        tip.normal = tipped.normalized();
        if tip.hinge == Vector::ZERO {
            (tip.hinge, edge) = (along, along);
        }
    }
    if edge == Vector::ZERO {
        return Face::default();
    }

    // Most faces have only as many points as span them, and then there is nothing to order.
    if let Some(few) =
        all_scoring::<D, D>(points, InPlane { view, normal: tip.normal, along: Vector::ZERO })
        && few.is_full()
    {
        let corner = |place: usize| view.of(point(few.get(place).copied().unwrap_or(0)));
        let (along, other) = (corner(1) - corner(0), corner(D - 1) - corner(0));
        let width = if D == 2 { along } else { other.rejected_from(along) };
        if along.max_norm().lesser(width.max_norm()) > 100.0 * slack {
            return Face::new(few.into_iter().map(|index| (point(index), index as u16)));
        }
    }

    // Two ends, then the farthest point beyond each edge until none has one: a hull in the plane.
    let extreme =
        |along: Vector<D>| best_point(points, InPlane { view, normal: tip.normal, along });
    let mut ring = heapless::Vec::<usize, MAX_CORNERS>::new();
    // A fixed direction, where it spans the face, keeps the same corners whichever edge led here.
    let ends_along = |along: Vector<D>| [extreme(along), extreme(-along)];
    let fixed = Vector([0.83, 0.47, 0.29]).resized().rejected_from(tip.normal);
    let [front, back] = ends_along(fixed);
    let is_spanned = (view.of(point(front)) - view.of(point(back))).dot(fixed) > 100.0 * slack;
    let _ = ring.extend_from_slice(&if is_spanned { [front, back] } else { ends_along(edge) });
    // Edges are split in rounds, so that a face with too many corners keeps an even share of them.
    let (mut closed, mut at) = (0u32, 0);
    while D == 3 && !ring.is_full() && (closed.count_ones() as usize) < ring.len() {
        at = if at < ring.len() { at } else { 0 };
        if closed >> at & 1 == 0 {
            let corner =
                |place: usize| view.of(point(*ring.get(place).or(ring.first()).unwrap_or(&0)));
            let outward = (corner(at + 1) - corner(at))
                .resized::<3>()
                .cross(tip.normal.resized())
                .normalized()
                .resized();
            // Skewed a little, so that the equal corners of a regular polygon do not tie.
            let beyond = extreme(outward + (corner(at + 1) - corner(at)) * (0.25 * FLATNESS));
            if (view.of(point(beyond)) - corner(at)).dot(outward) > slack {
                insert(&mut ring, at + 1, beyond);
                let below = closed & ((1 << at) - 1);
                closed = below | (closed ^ below) << 1;
                at += 1;
            } else {
                closed |= 1 << at;
            }
        }
        at += 1;
    }
    // The same face starts at the same corner however it was reached.
    let first = (0..ring.len()).min_by_key(|&place| ring.get(place)).unwrap_or(0);
    let in_order = ring.iter().skip(first).chain(ring.iter().take(first));
    Face::new(in_order.map(|&index| (point(index), index as u16)))
}
