//! The signed distance between a cylinder or a cone and another core whose nearest point has a closed form.
//!
//! Turn each point of the other core about the axis into one half plane, as `(radius, height)`. There the round
//! core is a rectangle or a triangle, its profile, and the other is a region whose side towards the axis is convex.
//! As long as the axis passes outside that side, the depth in space is the depth in this plane.
//!
//! The nearest point to any point of the axis lies on that side, with its normal through the point. So the search
//! is over one number, the height on the axis. Each sample bounds the depth from above along its own normal, and
//! two neighbours bound it from below for all the normals between theirs. As in EPA the stretch with the least bound
//! is split next, but there is no polytope, so all lanes take the same steps.

use super::difference::Difference;
use super::witness::Witness;
use crate::lanes::{Lanes, Mask};
use crate::math::Vector;
use crate::shape::{Kind, Kinds, Outline, Proxy};

/// Few pairs take more, and those go to the general search.
const MAX_SAMPLES: usize = 18;

/// So far along the axis, in scaled lengths, the nearest point is the support point to within rounding.
const FAR: f32 = 1e10;

/// A point of the other core in the half plane, and the unit normal towards it.
#[derive(Clone, Copy)]
struct Sample<R> {
    point: Vector<2, R>,
    normal: Vector<2, R>,
}

/// The normals between those of two samples, of which the first was taken lower on the axis.
#[derive(Clone, Copy)]
struct Stretch<R> {
    ends: [Sample<R>; 2],
    /// None of them gives less depth than this.
    bound: R,
}

impl<R: Lanes> Stretch<R> {
    /// Leaves the one with the lesser bound in `self`.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    fn order(&mut self, other: &mut Self) {
        let is_less = other.bound.less(self.bound);
        if R::WIDTH == 1 {
            return if is_less.any() {
                core::mem::swap(self, other)
            };
        }
        let pick = helper!(|yes: &Self, no: &Self| {
            let end = helper!(|end: usize| Sample {
                point: Vector::select(is_less, yes.ends[end].point, no.ends[end].point),
                normal: Vector::select(is_less, yes.ends[end].normal, no.ends[end].normal),
            });
            Self { ends: [end(0), end(1)], bound: R::select(is_less, yes.bound, no.bound) }
        });
        (*self, *other) = (pick(other, self), pick(self, other));
    }
}

/// The round core in the half plane: its two outer corners, and the unit normal of the side between them.
struct Profile<R> {
    top: Vector<2, R>,
    bottom: Vector<2, R>,
    side: Vector<2, R>,
    noise: R,
}

/// Positive where `to` is anticlockwise from `from`, which for normals is higher.
#[inline(always)]
fn turn<R: Lanes>(from: Vector<2, R>, to: Vector<2, R>) -> R {
    from.perpendicular().dot(to)
}

impl<R: Lanes> Profile<R> {
    #[inline(always)]
    fn faces_up(&self, sample: &Sample<R>) -> R::Mask {
        turn(self.side, sample.normal).greater(R::ZERO)
    }

    /// The depth along a sample's normal, and how fast it grows as the normal turns up.
    #[inline(always)]
    fn depth_and_slope(&self, sample: &Sample<R>) -> (R, R) {
        let reach = Vector::select(self.faces_up(sample), self.top, self.bottom) - sample.point;
        (sample.normal.dot(reach), turn(sample.normal, reach))
    }

    /// How far a point is beyond the farthest of the profile's borders.
    #[inline(always)]
    fn excess(&self, point: Vector<2, R>) -> R {
        let beside = Vector([point[0].abs(), point[1]]) - self.bottom;
        self.side.dot(beside).larger(beside[0]).larger(point[1].abs() - self.top[1])
    }

    /// Both points are in the other core, so their segment is at most as deep in the profile as the core is. Its
    /// least depth among these normals is at an end, across the segment, or across the profile's side.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    fn stretch(&self, ends @ [first, last]: [Sample<R>; 2]) -> Stretch<R> {
        let ((start, leaving), (end, arriving)) =
            (self.depth_and_slope(&first), self.depth_and_slope(&last));
        let (chord, mut bound) = (last.point - first.point, start.lesser(end));
        let across = -chord.perpendicular();
        let height = self.top.dot(across).larger(self.bottom.dot(across)) - first.point.dot(across);
        let has_chord =
            first.normal.dot(chord).greater(R::ZERO) & last.normal.dot(chord).less(R::ZERO);
        bound = R::select(has_chord, (height / chord.safe_length()).lesser(bound), bound);
        let of_side = self
            .side
            .dot(self.bottom - first.point)
            .larger(self.side.dot(self.bottom - last.point));
        bound =
            R::select(self.faces_up(&first) ^ self.faces_up(&last), of_side.lesser(bound), bound);

        // A stretch that falls from both ends holds a least depth, and wins ties, as along a flat face. Once a normal
        // parts the cores, the only least depth lies downhill from it.
        let (falls, rises) = (leaving.greater(R::ZERO), arriving.at_most(R::ZERO));
        bound = R::select(falls & rises, bound - self.noise, bound);
        let (starts_apart, ends_apart) = (start.less(R::ZERO), end.less(R::ZERO));
        let holds_gap =
            (starts_apart | ends_apart) & (!starts_apart | falls) & (!ends_apart | rises);
        Stretch { ends, bound: R::select(holds_gap, R::splat(f32::NEG_INFINITY), bound) }
    }

    /// Where on the axis to sample a stretch. At the least depth the normal's line passes through the profile's corner,
    /// or is square to its side, and some mean of the ends' lines does. That is exact for a straight or a circular border.
    #[inline(always)]
    fn split(&self, Stretch { ends: [first, last], .. }: &Stretch<R>) -> R {
        let has_side = self.faces_up(first) ^ self.faces_up(last);
        let miss = helper!(|end: &Sample<R>| {
            R::select(has_side, turn(self.side, end.normal), self.depth_and_slope(end).1).abs()
        });
        // Each end keeps some weight, or the far one would never move.
        let (start, end) = (miss(first), miss(last));
        let least = (start + end) * R::splat(0.1) + R::splat(1e-20);
        let mean =
            helper!(|of_first: R, of_last: R| of_first * end.larger(least)
                + of_last * start.larger(least));
        let moment = mean(turn(first.normal, first.point), turn(last.normal, last.point));
        (moment / mean(first.normal[0], last.normal[0]))
            .larger(R::splat(-FAR))
            .lesser(R::splat(FAR))
    }
}

/// The search, in the other core's frame and in scaled lengths.
struct Search<'a, const D: usize, R: Lanes> {
    profile: Profile<R>,
    other: Proxy<'a, D, R>,
    center: Vector<D, R>,
    axis: Vector<D, R>,
    slack: R,
    /// A gap over this ends the search.
    far: R,
    open: R::Mask,
    /// The least depth so far that a point of each core bears out, the other core's point, and the way to it from the axis.
    depth: R,
    point: Vector<D, R>,
    normal: Vector<D, R>,
}

impl<const D: usize, R: Lanes> Search<'_, D, R> {
    /// Returns a bound that the depth is not under, unless the cores are apart.
    #[inline(always)]
    fn run(&mut self) -> R {
        let ends = [self.sample(R::splat(-FAR)).0, self.sample(R::splat(FAR)).0];
        // Any stretch but these three nearly always has a bound above the answer.
        let [mut least, mut second, mut third] =
            [Stretch { ends, bound: R::splat(f32::INFINITY) }; 3];
        let (mut dropped, mut floor) = (R::splat(f32::INFINITY), R::ZERO);
        let Vector([top_radius, top]) = self.profile.top;
        let has_apex = top_radius.equals(R::ZERO);
        let middle = (-self.center.dot(self.axis)).larger(-top).lesser(top);
        let mut height = R::select(has_apex, top, middle);
        for step in 2..MAX_SAMPLES {
            let ((middle, is_inside), [first, last]) = (self.sample(height), least.ends);
            least = self.profile.stretch([first, middle]);
            let mut spare = self.profile.stretch([middle, last]);
            least.order(&mut spare);
            second.order(&mut spare);
            third.order(&mut spare);
            least.order(&mut second);
            second.order(&mut third);
            dropped = spare.bound.lesser(dropped);

            // Points that bear out a gap prove it, so no bound is needed below zero.
            floor = R::select(self.open, least.bound.lesser(dropped).larger(R::ZERO), floor);
            let is_apex_inside = is_inside & has_apex & Mask::uniform(step == 2);
            let has_room = (self.depth - self.slack).greater(least.bound.larger(R::ZERO));
            self.open = self.open & has_room & !is_apex_inside;
            if self.open.none() {
                break;
            }
            height = self.profile.split(&least);
        }
        floor
    }

    /// The sample at some height on the axis, and where the axis is inside the other core there.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    fn sample(&mut self, height: R) -> (Sample<R>, R::Mask) {
        let from = self.center + self.axis * height;
        let nearest = self.other.nearest(from);
        let along = (nearest - self.center).dot(self.axis);
        let (outward, rise) = (nearest - self.center - self.axis * along, along - height);
        let (point, squared) =
            (Vector([outward.length(), along]), outward.dot(outward) + rise * rise);
        // Inside the other core the region touches the axis, and so faces straight across it.
        let is_inside = !squared.greater(self.slack * self.slack);
        let normal = Vector([point[0], rise]) * (squared.sqrt() * (R::ONE / squared));
        let sample = Sample { point, normal: Vector::select(is_inside, Vector::axis(0), normal) };

        let depth = self.profile.depth_and_slope(&sample).0;
        let is_borne_out = self.profile.excess(point + sample.normal * depth).at_most(self.slack);
        let is_best =
            self.open & depth.less(self.depth) & (is_borne_out | (-depth).greater(self.far));
        self.depth = R::select(is_best, depth, self.depth);
        self.point = Vector::select(is_best, nearest, self.point);
        self.normal = Vector::select(is_best, nearest - from, self.normal);
        (sample, is_inside)
    }
}

/// Settles the lanes that it can prove: as farther than `far`, a scaled distance, or with a contact. It leaves overlaps
/// deeper than the round core's radius, and those of a cone's apex.
#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
pub(crate) fn solve<const D: usize, R: Lanes>(
    pair: &Difference<D, R>,
    far: R,
    lanes: R::Mask,
    witness: &mut Witness<D, R>,
) {
    let (a, b, axes) = (pair.a, pair.b, &pair.b_axes);
    // The axis that lies deepest inside its own core is the least likely to enter the other.
    let depth_of_axis = helper!(|shape: &Proxy<D, R>| {
        let of_cone = R::select(shape.is(Kind::CONE), R::ZERO, -R::ONE);
        R::select(shape.is(Kind::CYLINDER), shape.outline.half_extents[0], of_cone)
    });
    let is_b = depth_of_axis(b).at_least(depth_of_axis(a));
    let (of_a, of_b) = (a.outline.half_extents * pair.scale, b.outline.half_extents * pair.scale);
    let (half, is_cone) =
        (Vector::select(is_b, of_b, of_a), Kinds::select(is_b, b.kinds, a.kinds).is(Kind::CONE));
    let (top, bottom) =
        (Vector([R::select(is_cone, R::ZERO, half[0]), half[1]]), Vector([half[0], -half[1]]));
    let slant = (bottom - top).perpendicular();
    let side = Vector::select(is_cone, slant * (R::ONE / slant.safe_length()), Vector::axis(0));
    let (offset, slack) = (pair.b_position * pair.scale, pair.share(0.5));
    let mut search = Search {
        profile: Profile { top, bottom, side, noise: pair.noise * R::splat(0.5) },
        other: Proxy {
            outline: Outline::centered(Vector::select(is_b, of_a, of_b)),
            kinds: Kinds::select(is_b, a.kinds, b.kinds),
            other: &(),
        },
        center: Vector::select(is_b, offset, axes.apply_inverse(-offset)),
        axis: Vector::select(is_b, axes.0[1], Vector::from_fn(inline!(|axis| axes.0[axis][1]))),
        slack,
        far,
        open: lanes,
        depth: R::splat(f32::INFINITY),
        point: Vector::ZERO,
        normal: Vector::ZERO,
    };
    let floor = search.run();
    let Search { depth, point, normal: toward, .. } = search;

    // All of that was in the plane. The support height in space decides.
    let outward = toward * (R::ONE / toward.safe_length());
    let normal = Vector::select(is_b, -outward, axes.apply(outward));
    let on_a = Vector::select(is_b, point, axes.apply(point + outward * depth) + offset);
    let lanes = lanes & toward.max_norm().greater(slack);
    let gap = -normal.dot(pair.support(normal, lanes).point);
    let is_far = lanes & gap.greater(far);
    witness.settle_far(is_far, normal);
    let is_proved = (-gap - floor.lesser(depth)).at_most(pair.share(0.75)) & (-depth).at_most(far);
    witness.settle(lanes & !is_far & is_proved, normal, gap, on_a * (R::ONE / pair.scale));
}
