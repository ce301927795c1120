//! The distance from the origin to the difference (Gilbert, Johnson and Keerthi, 1988).

use super::difference::{Difference, Vertex};
use super::simplex::Simplex;
use crate::lanes::{Lanes, Mask};
use crate::math::Vector;

/// Curved pairs take up to about 40 steps.
const MAX_STEPS: usize = 64;

/// How far a warm search leans from the last normal to find the other corners of the same face.
/// More than a pair turns in a frame, and less than the angle between most faces.
const LEAN: f32 = 0.04;

/// When a search may stop. All are scaled distances.
#[derive(Clone, Copy)]
pub(crate) struct Stop<R> {
    /// Stop once the distance is known to be at most this.
    pub near: R,
    /// Stop once the distance is known to be more than this.
    pub far: R,
    /// Stop once the distance is known to within this.
    pub precision: R,
}

impl<R: Lanes> Stop<R> {
    /// For the distance between shapes that are apart.
    #[inline(always)]
    pub fn at_touch<const D: usize>(pair: &Difference<D, R>) -> Self {
        let (near, precision) = (pair.radius + pair.share(0.25), pair.share(0.75));
        Self { near, far: R::splat(f32::INFINITY), precision }
    }
}

/// Where the search starts.
#[derive(Clone, Copy)]
pub(crate) struct Start<const D: usize, R: Lanes> {
    pub direction: Vector<D, R>,
    /// Where the direction is a unit vector that was the answer a moment ago.
    pub is_warm: R::Mask,
    /// The point whose distance is sought, if it is not the origin.
    pub origin: Option<Vector<D, R>>,
}

impl<const D: usize, R: Lanes> Start<D, R> {
    #[inline(always)]
    pub fn cold(direction: Vector<D, R>) -> Self {
        Self { direction, is_warm: Mask::uniform(false), origin: None }
    }

    /// From the shapes' inner points.
    #[inline(always)]
    pub fn of(pair: &Difference<D, R>) -> Self {
        Self::cold(-pair.inner().point)
    }
}

/// Where the search stopped. A lane in none of the masks ran into the cap.
pub(crate) struct Gjk<const D: usize, R: Lanes> {
    pub simplex: Simplex<D, R>,
    /// The last direction asked about, and the support point there.
    pub direction: Vector<D, R>,
    pub last: Vertex<D, R>,
    pub near: R::Mask,
    /// The part of `near` where the simplex and `last` enclose the origin.
    pub enclosed: R::Mask,
    pub far: R::Mask,
    pub converged: R::Mask,
}

#[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
pub(crate) fn search<const D: usize, R: Lanes>(
    pair: &Difference<D, R>,
    start: Start<D, R>,
    stop: Stop<R>,
    lanes: R::Mask,
) -> Gjk<D, R> {
    let mut nearest = Gjk::new();
    nearest.search(pair, start, stop, lanes);
    nearest
}

impl<const D: usize, R: Lanes> Gjk<D, R> {
    #[inline(always)]
    pub fn new() -> Self {
        let (last, no) = (Vertex::default(), R::Mask::uniform(false));
        Self {
            simplex: Simplex::new(last),
            direction: last.point,
            last,
            near: no,
            enclosed: no,
            far: no,
            converged: no,
        }
    }

    /// [`search`] in place, which spares wide lanes a copy.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn search(
        &mut self,
        pair: &Difference<D, R>,
        start: Start<D, R>,
        stop: Stop<R>,
        lanes: R::Mask,
    ) {
        let no = R::Mask::uniform(false);
        self.direction = start.direction;
        let (mut open, mut leaning) = (lanes, no);
        let mut length = start.direction.safe_length();
        let (mut own_length, mut own_height) = (length, R::ZERO);

        for step in 0..MAX_STEPS {
            let vertex = pair.support_from(start.origin, self.direction, open);
            self.last.replace(open, &vertex);
            let far = open & self.direction.dot(vertex.point).less(-stop.far * length);
            self.far = self.far | far;
            open = open & !far;

            if step == 0 {
                self.simplex.restart(Mask::uniform(true), &vertex);
            } else {
                let gains = (self.simplex.direction.dot(vertex.point) - own_height)
                    .greater(stop.precision * own_length);
                self.converged = self.converged | (open & !gains & !leaning);
                open = open & (gains | leaning);
                if open.none() {
                    break;
                }
                self.enclosed = self.enclosed | self.simplex.insert(&vertex, open & gains);
                leaning = leaning & gains;
            }

            (own_length, own_height) =
                (self.simplex.direction.safe_length(), self.simplex.height());
            self.near =
                self.near | (open & (self.enclosed | own_height.at_least(-stop.near * own_length)));
            open = open & !self.near;
            if open.none() || step + 1 == MAX_STEPS {
                break;
            }
            self.direction = Vector::select(open, self.simplex.direction, self.direction);
            length = own_length;

            leaning = if step == 0 { start.is_warm } else { leaning & Mask::uniform(step + 1 < D) };
            if (leaning & open).any() {
                // Once the simplex's own direction is as near the old normal as that, it is the better guess.
                let sideways = self.simplex.direction.rejected_from(start.direction);
                let aside = sideways.safe_length();
                leaning = leaning & open & aside.greater(own_length * R::splat(LEAN));
                self.direction = Vector::select(
                    leaning,
                    start.direction + sideways * (R::splat(LEAN) / aside),
                    self.direction,
                );
                length = R::select(leaning, self.direction.length(), length);
            }
        }
    }

    /// The last direction as a unit vector, and the distance along it. Where the search converged that is
    /// the simplex's, which is far closer to the truth than its bound; elsewhere it is the proved gap.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    pub fn separation(&self) -> (Vector<D, R>, R) {
        let normal = self.direction * (R::ONE / self.direction.safe_length());
        (
            normal,
            -normal.dot(Vector::select(
                self.converged,
                self.simplex.corners[0].point,
                self.last.point,
            )),
        )
    }
}
