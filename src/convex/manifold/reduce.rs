//! The four points that best stand for a contact patch, for one patch a lane.
//!
//! They are chosen by place, for area, and only then by depth, because the depths of a resting face change order from frame to
//! frame and its places do not. No direction is favoured, so the choice turns with the scene. Where those four leave out a
//! body's centre that the patch holds, they are chosen again, to surround it.

use crate::convex::solver::difference::in_own_frame;
use crate::lanes::{Lanes, Mask};
use crate::math::Vector;

/// A point of the patch, in the contact's own axes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Candidate<R: Lanes> {
    /// Across the normal. In the lanes that lack this point, X is NaN, so that it wins no comparison.
    pub at: Vector<2, R>,
    /// Of a's face, along the normal.
    pub height: R,
    /// From there to b's face; infinite in the lanes that lack this point.
    pub distance: R,
    /// The [feature](super::feature) of each face that made it.
    pub features: [R; 2],
}

/// Anticlockwise, with the points that a lane lacks last.
pub(crate) type Ring<R> = [Candidate<R>; 4];

impl<R: Lanes> Candidate<R> {
    #[inline(always)]
    pub fn is_present(&self) -> R::Mask {
        self.distance.less(R::splat(f32::INFINITY))
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Candidate<f32> {
        let (height, distance) = (self.height.lane(lane), self.distance.lane(lane));
        Candidate {
            at: self.at.lane(lane),
            height,
            distance,
            features: [self.features[0].lane(lane), self.features[1].lane(lane)],
        }
    }

    /// At the same place, in no lane.
    #[inline(always)]
    fn lacking(&self) -> Self {
        Self { distance: R::splat(f32::INFINITY), ..*self }
    }

    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn replace(&mut self, mask: R::Mask, other: &Self) {
        *self = Self {
            at: Vector::select(mask, other.at, self.at),
            height: R::select(mask, other.height, self.height),
            distance: R::select(mask, other.distance, self.distance),
            features: [
                R::select(mask, other.features[0], self.features[0]),
                R::select(mask, other.features[1], self.features[1]),
            ],
        };
    }
}

/// A contact patch, with lengths scaled to about one.
pub(crate) struct Reducer<'a, R: Lanes> {
    pub candidates: &'a [Candidate<R>],
    /// The deepest point, which on a curved rim is no candidate.
    pub deepest: Candidate<R>,
    /// Of the bodies, the one that matters more first.
    pub centers: [Vector<2, R>; 2],
    /// Up to this distance a point touches.
    pub touching: R,
    /// Nearer than this, two places are one.
    pub slop: R,
    /// Whether no other patch bears the body, so that it tips onto points in the air.
    pub is_alone: bool,
}

/// Twice the area of a triangle, positive if it is anticlockwise.
#[inline(always)]
fn area<R: Lanes>(from: Vector<2, R>, to: Vector<2, R>, point: Vector<2, R>) -> R {
    (to - from).perpendicular().dot(point - from)
}

/// How far the worse of two centres is left of an edge, as a signed square.
#[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
#[cfg_attr(target_os = "none", inline(never))]
fn margin<R: Lanes>(from: Vector<2, R>, to: Vector<2, R>, centers: &[Vector<2, R>; 2]) -> R {
    let least = area(from, to, centers[0]).lesser(area(from, to, centers[1]));
    least * least.abs() / ((to - from).dot(to - from) + R::splat(1e-20))
}

/// Where a ring has a centre inside all of its edges.
#[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
#[cfg_attr(target_os = "none", inline(never))]
fn holds<R: Lanes>(ring: &Ring<R>, center: Vector<2, R>) -> R::Mask {
    let mut least = R::ZERO;
    for place in 0..4 {
        least = area(ring[place].at, ring[(place + 1) % 4].at, center).lesser(least);
    }
    least.at_least(R::ZERO) & ring[2].is_present()
}

impl<R: Lanes> Reducer<'_, R> {
    /// Up to `most` points, two or four, with the deepest among them.
    #[inline(always)]
    pub fn reduce(&self, ring: &mut Ring<R>, most: usize) {
        let mut is_full = R::Mask::uniform(false);
        in_own_frame::<R>(inline!(|| {
            ring.iter_mut().for_each(inline!(|point| *point = self.deepest.lacking()));
            self.add_farthest(&mut ring[0], self.centers[0], -self.slop);
            if self.candidates.len() > 1 {
                self.widen(ring, most.min(3));
                if most == 4 && ring[2].is_present().any() {
                    self.add_fourth(ring);
                }
            }
            is_full = ring[3].is_present();
            self.add_deepest(ring, most);
        }));
        if is_full.any() {
            outlined!(R, self.surround(ring, is_full));
        }
    }

    /// Replaces `best` by the candidate with the highest score over zero, if there is one. A later one must be clearly
    /// better, so that the equal corners of a regular shape do not take turns.
    #[inline(always)]
    fn choose(&self, best: &mut Candidate<R>, score: impl Fn(&Candidate<R>) -> R) {
        let mut bar = R::ZERO;
        for candidate in self.candidates {
            let own = score(candidate);
            let is_better = own.greater(bar);
            best.replace(is_better, candidate);
            bar = R::select(is_better, own * R::splat(1.02), bar);
        }
    }

    /// A gain, raised for a point that touches above that of any in the air.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn by_touch(&self, candidate: &Candidate<R>, gain: R) -> R {
        R::select(candidate.distance.at_most(self.touching), gain * R::splat(1e20), gain)
    }

    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    fn add_farthest(&self, best: &mut Candidate<R>, from: Vector<2, R>, least_square: R) {
        self.choose(
            best,
            inline!(|own| self.by_touch(own, (own.at - from).dot(own.at - from) - least_square)),
        );
    }

    /// From a ring's first point, finds the one farthest from it, and for a `count` of three the one farthest from their line.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    fn widen(&self, ring: &mut Ring<R>, count: usize) {
        let (first, apart) = (ring[0].at, self.slop + self.slop);
        ring[1].at = first;
        self.add_farthest(&mut ring[1], first, apart * apart);
        let second = ring[1].at;
        ring[2].at = second;
        if count > 2 && ring[1].is_present().any() {
            let least = apart * (second - first).length();
            self.choose(
                &mut ring[2],
                inline!(|own| self.by_touch(own, area(first, second, own.at).abs() - least)),
            );
            let is_clockwise = area(first, second, ring[2].at).less(R::ZERO) & ring[2].is_present();
            swap(ring, is_clockwise);
        }
    }

    /// Adds the point that is most outside a triangle.
    #[inline(always)]
    fn add_fourth(&self, ring: &mut Ring<R>) {
        let [first, second, third] = [ring[0].at, ring[1].at, ring[2].at];
        let least = (self.slop + self.slop) * (second - first).length();
        let insides = helper!(|at: Vector<2, R>| Vector([
            area(first, second, at),
            area(second, third, at),
            area(third, first, at)
        ]));
        ring[3].at = third;
        self.choose(
            &mut ring[3],
            inline!(|own| self.by_touch(own, -insides(own.at).least() - least)),
        );
        let is_full = ring[3].is_present();
        close_with(ring, insides(ring[3].at), is_full);
    }

    /// Chooses the point at a `place` of a ring that keeps two centres farthest inside, among those up to some `distance`.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    fn add_holding(
        &self,
        ring: &mut Ring<R>,
        place: usize,
        centers: &[Vector<2, R>; 2],
        distance: R,
    ) {
        let inside = helper!(|from: usize, to: usize| margin(ring[from].at, ring[to].at, centers));
        match place {
            2 => swap(ring, inside(0, 1).less(inside(1, 0)) & ring[1].is_present()),
            3 => close_with(
                ring,
                Vector([inside(0, 1), inside(1, 2), inside(2, 0)]),
                ring[2].is_present(),
            ),
            _ => {}
        }
        let (first, last, apart) =
            (ring[0].at, ring[place.wrapping_sub(1) % 4], self.slop + self.slop);
        let least = apart * (first - last.at).length().larger(apart);
        let mut best = last.lacking();
        self.choose(
            &mut best,
            inline!(|own| {
                let gain = if place == 1 {
                    (own.at - first).dot(own.at - first)
                } else {
                    -area(last.at, first, own.at)
                };
                let inside =
                    margin(last.at, own.at, centers).lesser(margin(own.at, first, centers));
                // Any function will do that is positive, rises, and keeps small values apart.
                let ratio = inside.abs() * R::splat(1e12) + R::ONE;
                let score = R::select(inside.less(R::ZERO), R::ONE / ratio, ratio);
                R::select(
                    gain.greater(least) & own.distance.at_most(distance) & last.is_present(),
                    score,
                    R::ZERO,
                )
            }),
        );
        ring[place % 4] = best;
    }

    /// If no point is deep enough, the deepest takes a free place, or that of its nearest.
    #[inline(always)]
    fn add_deepest(&self, ring: &mut Ring<R>, most: usize) {
        let held = ring[0]
            .distance
            .lesser(ring[1].distance)
            .lesser(ring[2].distance.lesser(ring[3].distance));
        let is_missing = held.greater(self.deepest.distance + self.slop * R::splat(0.75));
        if is_missing.none() {
            return;
        }
        let (mut deepest, mut bar) =
            (self.deepest, self.deepest.distance + self.slop * R::splat(0.5));
        for candidate in self.candidates {
            deepest.replace(candidate.distance.less(bar), candidate);
            bar = candidate.distance.lesser(bar);
        }
        let cost = helper!(|point: &Candidate<R>| {
            let free = self.slop * self.slop * R::splat(4.0);
            R::select(point.is_present(), (point.at - deepest.at).dot(point.at - deepest.at), free)
        });
        let (mut least, mut open) = (R::splat(f32::INFINITY), is_missing);
        for point in ring.iter().take(most) {
            least = cost(point).lesser(least);
        }
        for point in ring.iter_mut().take(most) {
            let is_nearest = open & !cost(point).greater(least);
            point.replace(is_nearest, &deepest);
            open = open & !is_nearest;
        }
    }

    /// Chooses again where a centre is outside the ring and may be inside the patch.
    ///
    /// From the deepest point, the second is the one most nearly in line with the centre. That is an end of the patch's side
    /// beyond the centre, so a third exists that closes a triangle round it. Points in the air come in only where
    /// those that touch cannot hold the centre, and at first only as the fourth.
    #[inline(always)]
    fn surround(&self, ring: &mut Ring<R>, lanes: R::Mask) {
        let [first, second] = self.centers;
        let mut held = [holds(ring, first), holds(ring, second)];
        let wanted = [
            held[0] | self.reaches(ring, first, lanes & !held[0]),
            held[1] | self.reaches(ring, second, lanes & !held[1]),
        ];
        if ((wanted[0] & !held[0]) | (wanted[1] & !held[1])).none() {
            return;
        }
        let mut start = ring[0];
        for point in ring.iter() {
            start.replace(point.distance.less(start.distance - self.slop * R::splat(0.125)), point);
        }
        // Two centres have no such rule, so each candidate is then tried as the second point.
        let mut seconds = self.candidates.iter();
        let mut attempt = 0;
        while attempt < if self.is_alone { 9 } else { 3 } {
            let (centers, open) = match attempt % 3 {
                0 => ([first, second], wanted[0] & wanted[1] & !(held[0] & held[1])),
                1 => ([first; 2], wanted[0] & !held[0]),
                _ => ([second; 2], wanted[1] & !held[1] & !held[0]),
            };
            let lacking = start.lacking();
            let (mut open, mut other, mut given, round) =
                (open & lanes, [start, lacking, lacking, lacking], 1, attempt / 3);
            match seconds.next().filter(|_| attempt == 0 && open.any()) {
                Some(second) => {
                    open = open
                        & second.distance.at_most(self.touching)
                        & (second.at - start.at).max_norm().greater(self.slop + self.slop);
                    other[1].replace(open, second);
                    given = 2;
                }
                None => attempt += 1,
            }
            if open.none() {
                continue;
            }
            if round == 1 {
                self.widen(&mut other, 3);
                given = 3;
            }
            for place in given..4 {
                self.add_holding(
                    &mut other,
                    place,
                    &centers,
                    if round == 0 { self.touching } else { R::splat(f32::MAX) },
                );
            }
            let now = [holds(&other, first), holds(&other, second)];
            let gains = (now[0] & !held[0]) | (now[1] & !held[1] & (now[0] | !held[0]));
            let is_better = open & gains;
            for (point, other) in ring.iter_mut().zip(&other) {
                point.replace(is_better, other);
            }
            held = [
                (is_better & now[0]) | (!is_better & held[0]),
                (is_better & now[1]) | (!is_better & held[1]),
            ];
        }
    }

    /// Where some candidate is farther than a centre beyond the edge that the centre is most outside of.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    fn reaches(&self, ring: &Ring<R>, center: Vector<2, R>, lanes: R::Mask) -> R::Mask {
        let mut reaches = R::Mask::uniform(false);
        if lanes.none() {
            return reaches;
        }
        let (mut least, mut outward) = (R::splat(f32::INFINITY), Vector::ZERO);
        for place in 0..4 {
            let (from, to) = (ring[place].at, ring[(place + 1) % 4].at);
            let inside = area(from, to, center);
            outward = Vector::select(inside.less(least), (from - to).perpendicular(), outward);
            least = inside.lesser(least);
        }
        for candidate in self.candidates {
            reaches = reaches | (candidate.at - center).dot(outward).greater(R::ZERO);
        }
        reaches & lanes
    }
}

/// Exchanges a ring's first two points in some lanes.
#[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
#[cfg_attr(target_os = "none", inline(never))]
fn swap<R: Lanes>([first, second, ..]: &mut Ring<R>, lanes: R::Mask) {
    let old = *first;
    first.replace(lanes, second);
    second.replace(lanes, &old);
}

/// Turns a triangle so that its closing edge, where the fourth point goes in, is the one with the least value. The values
/// are of the edges from the first, the second and the third point.
#[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
fn close_with<R: Lanes>(
    ring: &mut Ring<R>,
    Vector([first, second, third]): Vector<3, R>,
    lanes: R::Mask,
) {
    let (old, once) = ([ring[0], ring[1], ring[2]], lanes & first.less(second.lesser(third)));
    let twice = lanes & !once & second.less(third);
    for place in 0..3 {
        ring[place].replace(once, &old[(place + 1) % 3]);
        ring[place].replace(twice, &old[(place + 2) % 3]);
    }
}
