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

/// What a new vertex is to each lane. Lanes in none of the masks ignore it.
#[derive(Clone, Copy)]
pub(crate) struct Role<M> {
    /// The simplex starts again from it.
    pub first: M,
    /// It is the support point along the simplex's direction, so the search ends if it gains too little.
    pub asked: M,
    /// It is some other point, which is taken only if it gains.
    pub guessed: M,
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
    /// The lanes that still search.
    pub open: R::Mask,
    /// The length of the simplex's direction, and its height along that.
    pub length: R,
    pub height: R,
}

#[inline(always)]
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
            open: no,
            length: R::ZERO,
            height: R::ZERO,
        }
    }

    /// [`search`] in place, which spares wide lanes and firmware a copy.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    pub fn search(
        &mut self,
        pair: &Difference<D, R>,
        start: Start<D, R>,
        stop: Stop<R>,
        lanes: R::Mask,
    ) {
        (self.direction, self.open) = (start.direction, lanes);
        let (mut length, mut leaning) = (start.direction.safe_length(), R::Mask::uniform(false));

        for step in 0..MAX_STEPS {
            let vertex = pair.support_from(start.origin, self.direction, self.open);
            self.last.replace(self.open, &vertex);
            let far = self.open & self.direction.dot(vertex.point).less(-stop.far * length);
            (self.far, self.open) = (self.far | far, self.open & !far);
            let first = R::Mask::uniform(step == 0);
            let role = Role { first, asked: !first & !leaning, guessed: leaning };
            leaning = leaning & self.step(&vertex, role, stop);
            if self.open.none() || step + 1 == MAX_STEPS {
                break;
            }
            self.direction = Vector::select(self.open, self.simplex.direction, self.direction);
            length = self.length;

            leaning = if step == 0 { start.is_warm } else { leaning & Mask::uniform(step + 1 < D) };
            if (leaning & self.open).any() {
                // Once the simplex's own direction is as near the old normal as that, it is the better guess.
                let sideways = self.simplex.direction.rejected_from(start.direction);
                let aside = sideways.safe_length();
                leaning = leaning & self.open & aside.greater(self.length * R::splat(LEAN));
                self.direction = Vector::select(
                    leaning,
                    start.direction + sideways * (R::splat(LEAN) / aside),
                    self.direction,
                );
                length = R::select(leaning, self.direction.length(), length);
            }
        }
    }

    /// Takes a point of the difference into the simplex, and returns the lanes where that came nearer the origin.
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn step(&mut self, vertex: &Vertex<D, R>, role: Role<R::Mask>, stop: Stop<R>) -> R::Mask {
        let mut gains = self.open & (role.asked | role.guessed);
        if gains.any() {
            let gain = self.simplex.direction.dot(vertex.point) - self.height;
            gains = gains & gain.greater(stop.precision * self.length);
            self.converged = self.converged | (self.open & role.asked & !gains);
            self.open = self.open & !self.converged;
            if self.open.none() {
                return gains;
            }
            self.enclosed = self.enclosed | self.simplex.insert(vertex, gains);
        }
        if role.first.any() {
            self.simplex.restart(role.first, vertex);
        }
        (self.length, self.height) = (self.simplex.direction.safe_length(), self.simplex.height());
        let near = self.open & (self.enclosed | self.height.at_least(-stop.near * self.length));
        (self.near, self.open) = (self.near | near, self.open & !near);
        gains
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
