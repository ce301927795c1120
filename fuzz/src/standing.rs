//! Which inputs must be answered rightly, which finitely, and which not at all.

use std::fmt::Debug;

use crampon::convex::Motion;
use crampon::ray::Ray;

use crate::bodies::{kind_and_lengths, narrow};
use crate::convex::judge::{Verdict, require};
use crate::convex::reference::{Body, Core, length, tolerance};

/// What an input's numbers entitle it to, from the most to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// In the stated range: an answer within the tolerance.
    Ordinary,
    /// Finite, but too large or small: an error, or an answer that is finite.
    Extreme,
    /// An error.
    Invalid,
}

impl Standing {
    /// Of numbers that are ordinary if the largest is zero or from `least` to `most`.
    pub fn of(numbers: &[f32], least: f32, most: f32) -> Self {
        let largest = numbers.iter().fold(0.0, |largest, number| number.abs().max(largest));
        if !numbers.iter().all(|number| number.is_finite()) {
            Self::Invalid
        } else if largest == 0.0 || (least..=most).contains(&largest) {
            Self::Ordinary
        } else {
            Self::Extreme
        }
    }

    pub fn of_body(body: &Body) -> Self {
        let (_, lengths) = kind_and_lengths(body);
        let rotation = body.rotation.map(|part| part as f32);
        let is_negative = !matches!(body.core, Core::Hull(_)) && lengths.iter().any(|&l| l < 0.0);
        if is_negative || body.rounding < 0.0 || rotation == [0.0; 4] {
            return Self::Invalid;
        }
        Self::of(&[&lengths[..], &[body.rounding]].concat(), 1e-6, 1e6)
            .max(Self::of(&rotation, 1e-3, 1e3))
            .max(Self::of(&narrow(body.position), 0.0, 1e10))
    }

    pub fn of_pair(a: &Body, b: &Body) -> Self {
        let standing = Self::of_body(a).max(Self::of_body(b));
        // The reference rounds too, at the pair's distance from the origin.
        let is_judged = || tolerance(a, b) > 1e-18 + 1e-13 * length(a.position);
        if standing == Self::Ordinary && !is_judged() { Self::Extreme } else { standing }
    }

    pub fn of_motion<const D: usize>(motion: &Motion<D>) -> Self {
        Self::of(&motion.translation.0, 1e-18, 1e10).max(Self::of(&motion.turn.0, 0.0, 20.0))
    }

    pub fn of_ray<const D: usize>(ray: &Ray<D>) -> Self {
        let end = |d: f32| if d.is_infinite() { 0.0 } else { d };
        Self::of(&ray.origin.0, 0.0, 1e10)
            .max(Self::of(&ray.direction.0, 1e-18, 1e18))
            .max(Self::of(&[end(ray.min), end(ray.max)], 0.0, 1e10))
            .max(Self::of(&(ray.direction * end(ray.min)).0, 0.0, 1e12).min(Self::Extreme))
            .max(if ray.max - ray.min >= 0.0 { Self::Ordinary } else { Self::Extreme })
    }

    /// Holds an answer to this standing; `judge` sees only the answers to ordinary input.
    pub fn judge<T: Debug>(
        self,
        query: &str,
        answer: Result<T, impl Debug>,
        judge: impl FnOnce(T) -> Verdict,
    ) -> Verdict {
        let is_finite =
            |found: &T| !["NaN", "inf"].iter().any(|&word| format!("{found:?}").contains(word));
        match (self, answer) {
            (Self::Ordinary, Ok(found)) => judge(found),
            (Self::Ordinary, Err(error)) => Err(format!("refused with {error:?}")),
            (Self::Extreme, Ok(found)) => {
                require(is_finite(&found), || format!("not finite: {found:?}"))
            }
            (Self::Invalid, Ok(found)) => Err(format!("invalid input passed for {found:?}")),
            (_, Err(_)) => Ok(()),
        }
        .map_err(|fault| format!("{query}: {fault}"))
    }
}
