//! How a shape moves during a sweep, and how far such a motion can safely be followed.

use crate::lanes::Lanes;
use crate::math::{Pose, Rotation, Vector};

/// A steady move, and a steady turn about the shape's position, from time 0 to time 1.
///
/// A plain array or a [`Vector`] converts to a motion without a turn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Motion<const D: usize = 3> {
    /// The whole move: a velocity times the time step.
    pub translation: Vector<D>,
    /// The whole turn, as an axis of the world times an angle in radians. In two dimensions only Z counts.
    pub turn: Vector<3>,
}

impl<const D: usize> Motion<D> {
    /// Standing still.
    pub const NONE: Self = Self { translation: Vector::ZERO, turn: Vector::ZERO };

    /// A move and a turn.
    pub fn new(translation: impl Into<Vector<D>>, turn: impl Into<Vector<3>>) -> Self {
        Self { translation: translation.into(), turn: turn.into() }
    }

    /// Where the motion has taken a pose at `time`.
    #[inline]
    pub fn apply(&self, pose: Pose<D>, time: f32) -> Pose<D> {
        let mut moved = Pose { position: pose.position + self.translation * time, ..pose };
        if self.turns() {
            moved.rotation = Rotation::from_quaternion(
                Rotation::from_scaled_axis(self.spin() * time).to_quaternion(),
            ) * pose.rotation;
        }
        moved
    }

    /// The part of the turn that counts.
    #[inline(always)]
    pub(crate) fn spin(&self) -> Vector<3> {
        if D == 2 { Vector([0.0, 0.0, self.turn[2]]) } else { self.turn }
    }

    #[inline(always)]
    pub(crate) fn turns(&self) -> bool {
        self.spin() != Vector::ZERO
    }

    #[inline(always)]
    pub(crate) fn is_valid(&self) -> bool {
        self.translation.is_finite() && self.turn.dot(self.turn).finite()
    }
}

impl<const D: usize> From<Vector<D>> for Motion<D> {
    fn from(translation: Vector<D>) -> Self {
        Self { translation, ..Self::NONE }
    }
}

impl<const D: usize> From<[f32; D]> for Motion<D> {
    fn from(translation: [f32; D]) -> Self {
        Vector(translation).into()
    }
}

/// A shape that spins past another at the width of the tolerance needs about 100 steps a radian.
pub(super) const MAX_ADVANCES: usize = 512;

/// The longest time, up to `horizon`, for which a plane is sure to keep two shapes apart.
///
/// `gap` is the gap along the plane's normal now, and `later` the gap at `horizon`. It is the least of the
/// gaps of all points, and if none of those accelerates by more than `bend`, it stays above the parabola
/// `chord(t) - bend * t * (horizon - t) / 2`. The answer is that parabola's first root.
#[inline]
pub(super) fn safe_time(gap: f32, later: f32, horizon: f32, bend: f32) -> f32 {
    // In units of the gap and the horizon, so that no size overflows the square.
    let curve = 0.5 * bend * horizon * horizon / gap;
    let fall = curve + 1.0 - later / gap;
    let discriminant = fall * fall - 4.0 * curve;
    if fall <= 0.0 || discriminant < 0.0 {
        return horizon;
    }
    (2.0 / (fall + Lanes::sqrt(discriminant))).larger(0.0).lesser(1.0) * horizon
}

/// The longest step that `safe_within` allows at a few horizons, and what it gave with it. The parabola is tightest when the horizon
/// is near the step, so a short answer is tried again with a shorter horizon.
pub(super) fn best_step<T>(mut horizon: f32, safe_within: impl Fn(f32) -> (f32, T)) -> (f32, T) {
    const MAX_RETRIES: usize = 3;
    let mut best = safe_within(horizon);
    for _ in 0..MAX_RETRIES {
        if best.0 >= 0.25 * horizon {
            break;
        }
        horizon = Lanes::sqrt(best.0 * horizon).larger(horizon / 64.0);
        let other = safe_within(horizon);
        best = if other.0 > best.0 { other } else { best };
    }
    best
}
