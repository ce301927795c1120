//! What is wanted of a ray: the closest hit or any, among those that a filter accepts.

use super::MeshHit;
use crate::math::Vector;
use crate::ray::batch::Answer;
use crate::ray::{Hit, Outcome};

/// Chooses among the hits of the ray with some index.
pub(super) trait Filter {
    const ACCEPTS_ALL: bool = false;

    fn accepts(&self, ray: usize, hit: &MeshHit) -> bool;
}

impl<F: Fn(usize, &MeshHit) -> bool> Filter for F {
    #[inline(always)]
    fn accepts(&self, ray: usize, hit: &MeshHit) -> bool {
        self(ray, hit)
    }
}

pub(super) struct Unfiltered;

impl Filter for Unfiltered {
    const ACCEPTS_ALL: bool = true;

    #[inline(always)]
    fn accepts(&self, _: usize, _: &MeshHit) -> bool {
        true
    }
}

/// What is wanted of a ray, and the best answer so far.
pub(super) trait Goal: Answer {
    const STOPS_AT_ANY: bool;

    /// Whether a hit, whose normal is not yet known, would be a better answer.
    fn wants(&self, hit: &MeshHit) -> bool;
    fn keep(&mut self, hit: MeshHit);
    /// The `d` past which no hit is wanted.
    fn limit(&self) -> f32;

    #[inline(always)]
    fn is_final(&self) -> bool {
        Self::STOPS_AT_ANY && self.limit() < 0.0
    }
}

impl Answer for MeshHit {
    const MISS: Self = Self::MISS;
    const BAD_RAY: Self = Self::new(Hit::BAD_RAY, u32::MAX, Vector::ZERO);
}

impl Goal for MeshHit {
    const STOPS_AT_ANY: bool = false;

    #[inline(always)]
    fn wants(&self, hit: &MeshHit) -> bool {
        hit.precedes(self)
    }
    #[inline(always)]
    fn keep(&mut self, hit: MeshHit) {
        *self = hit;
    }
    #[inline(always)]
    fn limit(&self) -> f32 {
        self.d
    }
}

impl Goal for Outcome {
    const STOPS_AT_ANY: bool = true;

    #[inline(always)]
    fn wants(&self, _: &MeshHit) -> bool {
        true
    }
    #[inline(always)]
    fn keep(&mut self, _: MeshHit) {
        *self = Self::Hit;
    }
    #[inline(always)]
    fn limit(&self) -> f32 {
        if *self == Self::Hit { f32::NEG_INFINITY } else { f32::INFINITY }
    }
}
