//! The four points that best stand for a contact patch, for one patch a lane.
//!
//! They are chosen by place, for area, and only then by depth, because the depths of a resting face change order from frame to
//! frame and its places do not. No direction is favoured, so the choice turns with the scene. Where those four leave out a
//! body's centre that the patch holds, they are chosen again, to surround it.

use crate::lanes::{Lanes, Mask};
use crate::math::Vector;
use crate::shape::MAX_CORNERS;

/// A point of the patch, in the contact's own axes.
#[derive(Clone, Copy)]
pub(crate) struct Candidate<R> {
    /// Across the normal.
    pub at: Vector<2, R>,
    /// Of a's face, along the normal.
    pub height: R,
    /// From there to b's face; infinite in the lanes that lack this point.
    pub distance: R,
    /// Tells its maker which it is.
    pub tag: R,
}

/// One for each edge of two faces.
pub(super) type Candidates<R> = heapless::Vec<Candidate<R>, { 2 * MAX_CORNERS }>;

/// Anticlockwise, with the points that a lane lacks last.
pub(crate) type Ring<R> = [Candidate<R>; 4];

impl<R: Lanes> Candidate<R> {
    #[inline(always)]
    pub fn is_present(&self) -> R::Mask {
        self.distance.less(R::splat(f32::INFINITY))
    }

    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    fn replace(&mut self, mask: R::Mask, other: &Self) {
        *self = Self {
            at: Vector::select(mask, other.at, self.at),
            height: R::select(mask, other.height, self.height),
            distance: R::select(mask, other.distance, self.distance),
            tag: R::select(mask, other.tag, self.tag),
        };
    }
}

/// How the next point of a ring is chosen.
#[derive(Clone, Copy, PartialEq)]
enum Rule {
    /// It adds the most area. One that touches comes before any that does not.
    Area,
    /// It touches, and keeps the centres farthest inside.
    HoldByTouch,
    /// The same without having to touch.
    Hold,
}

/// A contact patch, with lengths scaled to about one.
pub(crate) struct Reducer<'a, R> {
    pub candidates: &'a [Candidate<R>],
    /// The deepest point, which on a curved rim is no candidate.
    pub deepest: Candidate<R>,
    /// Of the bodies, the one that matters more first.
    pub centers: [Vector<2, R>; 2],
    /// Up to this distance a point touches.
    pub touching: R,
    /// Nearer than this, two places are one.
    pub slop: R,
}

/// Twice the area of a triangle, positive if it is anticlockwise.
#[inline(always)]
fn area<R: Lanes>(from: Vector<2, R>, to: Vector<2, R>, point: Vector<2, R>) -> R {
    (to - from).perpendicular().dot(point - from)
}

/// How far the worse of two centres is left of an edge, as a signed square.
#[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
fn margin<R: Lanes>(from: Vector<2, R>, to: Vector<2, R>, centers: &[Vector<2, R>; 2]) -> R {
    let least = area(from, to, centers[0]).lesser(area(from, to, centers[1]));
    least * least.abs() / ((to - from).dot(to - from) + R::splat(1e-20))
}

/// Where a ring has a centre inside all of its edges.
#[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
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
    pub fn reduce(&self, most: usize) -> Ring<R> {
        let lacking =
            Candidate { at: self.centers[0], distance: R::splat(f32::INFINITY), ..self.deepest };
        let mut ring = [lacking; 4];
        self.grow(&mut ring, 0..most, [Rule::Area; 2], &self.centers);
        let is_full = ring[3].is_present();
        self.add_deepest(&mut ring, most);
        if is_full.any() {
            self.surround(&mut ring, is_full);
        }
        ring
    }

    /// Chooses the points at some `places` of a ring, the fourth by the second rule. The first is the farthest from
    /// where the ring's first was.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    fn grow(
        &self,
        ring: &mut Ring<R>,
        places: core::ops::Range<usize>,
        rules: [Rule; 2],
        centers: &[Vector<2, R>; 2],
    ) {
        for place in places {
            let (rule, place) = (rules[usize::from(place == 3)], place % 4);
            let [first, second, third] = [ring[0].at, ring[1].at, ring[2].at];
            if rule != Rule::Area && place > 1 {
                let closing = if place == 2 { first } else { third };
                let worst =
                    helper!(|from: Vector<2, R>, to: Vector<2, R>| -margin(from, to, centers));
                close_with(
                    ring,
                    place,
                    [worst(first, second), worst(second, closing), worst(third, first)],
                );
            }
            let [first, second, third] = [ring[0].at, ring[1].at, ring[2].at];
            let last = ring[place.saturating_sub(1)];
            let apart = self.slop + self.slop;
            let least = match place {
                0 => -R::ONE,
                1 => apart * apart,
                _ => apart * (first - second).length(),
            };
            let mut best = Candidate { distance: R::splat(f32::INFINITY), ..last };
            let (mut bar, mut best_touches) =
                (R::splat(f32::NEG_INFINITY), R::Mask::uniform(false));
            for candidate in self.candidates {
                let (at, touches) = (candidate.at, candidate.distance.at_most(self.touching));
                let gain = match (place, rule) {
                    (0 | 1, _) => (at - first).dot(at - first),
                    (2, Rule::Area) => area(first, second, at).abs(),
                    (_, Rule::Area) => -area(first, second, at)
                        .lesser(area(second, third, at))
                        .lesser(area(third, first, at)),
                    _ => -area(last.at, first, at),
                };
                let mut score = gain;
                let mut is_better = score.greater(bar);
                if rule == Rule::Area {
                    is_better = (touches & !best_touches) | (is_better & (touches | !best_touches));
                } else {
                    score = margin(last.at, at, centers).lesser(margin(at, first, centers));
                    is_better = score.greater(bar) & (touches | Mask::uniform(rule == Rule::Hold));
                }
                is_better = is_better & gain.greater(least) & candidate.is_present();
                best.replace(is_better, candidate);
                // A later one must be clearly better, so that the equal corners of a regular shape do not take turns.
                bar = R::select(
                    is_better,
                    score + score.abs() * R::splat(0.02) + self.slop * self.slop,
                    bar,
                );
                best_touches = best_touches | (is_better & touches);
            }
            if rule == Rule::Area && place > 1 {
                let closing = if place == 2 { first } else { third };
                let beyond = helper!(|from: Vector<2, R>, to: Vector<2, R>| R::select(
                    best.is_present(),
                    -area(from, to, best.at),
                    R::ZERO
                ));
                close_with(
                    ring,
                    place,
                    [beyond(first, second), beyond(second, closing), beyond(third, first)],
                );
            }
            best.at = Vector::select(best.is_present(), best.at, ring[place.saturating_sub(1)].at);
            ring[place] = best;
            if best.is_present().none() {
                ring.iter_mut().skip(place).for_each(inline!(|rest| *rest = best));
                break;
            }
        }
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
        outlined!(R, {
            // Two centres have no such rule, so each candidate is then tried as the second point.
            let mut seconds = self.candidates.iter();
            let mut attempt = 0;
            while attempt < 9 {
                let rules = [[Rule::HoldByTouch; 2], [Rule::Area, Rule::Hold], [Rule::Hold; 2]]
                    [attempt / 3];
                let (centers, open) = match attempt % 3 {
                    0 => ([first, second], wanted[0] & wanted[1] & !(held[0] & held[1])),
                    1 => ([first; 2], wanted[0] & !held[0]),
                    _ => ([second; 2], wanted[1] & !held[1] & !held[0]),
                };
                let (mut open, mut other, mut given) = (open & lanes, [start; 4], 1);
                match seconds.next().filter(|_| attempt == 0 && open.any()) {
                    Some(second) => {
                        open = open
                            & second.distance.at_most(self.touching)
                            & (second.at - start.at).max_norm().greater(self.slop + self.slop);
                        (other[1], given) = (*second, 2);
                    }
                    None => attempt += 1,
                }
                if open.none() {
                    continue;
                }
                self.grow(&mut other, given..4, rules, &centers);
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
        })
    }

    /// Where some candidate is farther than a centre in the centre's direction from the middle of the ring, and beyond
    /// the edge that the centre is most outside of.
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
            reaches = reaches
                | (candidate.is_present() & (candidate.at - center).dot(outward).greater(R::ZERO));
        }
        reaches & lanes
    }
}

/// Turns a ring of two or three points so that its closing edge, where the next point goes in, is the one with the highest score.
/// The scores are of the edges from the first, the second and the third point.
#[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
fn close_with<R: Lanes>(ring: &mut Ring<R>, count: usize, [first, second, third]: [R; 3]) {
    let old = *ring;
    if count == 2 {
        let swaps = first.greater(second) & old[1].is_present();
        ring[0].replace(swaps, &old[1]);
        return ring[1].replace(swaps, &old[0]);
    }
    let once = first.greater(second.larger(third)) & old[2].is_present();
    let twice = !once & second.greater(third) & old[2].is_present();
    for place in 0..3 {
        ring[place].replace(once, &old[(place + 1) % 3]);
        ring[place].replace(twice, &old[(place + 2) % 3]);
    }
}
