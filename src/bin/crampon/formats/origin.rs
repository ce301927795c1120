//! The point about which far data is rounded to `f32`.
//!
//! At a northing of 5,400,000 m, neighbouring `f32` are half a metre apart. Coordinates are therefore
//! read in `f64` and rounded only once an origin near the data has been taken off them.

/// The most that rounding to `f32` moves a number, as a share of it.
const ROUNDING: f64 = f32::EPSILON as f64 / 2.0;

/// The share of an answer's allowed error that rounding one coordinate may take. Several go into an answer.
const SHARE: f64 = 0.25;

/// A point in the file's frame, and the zero of the local frame in which the kernel works.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Origin(pub [f64; 3]);

impl Origin {
    /// The origin for data around `center`, whose box has the longest side `extent`, and whose answers may be
    /// off by `allowed_error`.
    ///
    /// It is zero if the data can be rounded where it lies. Otherwise it is a multiple of a power of two, and
    /// no farther from any coordinate than zero is, so that what `f32` holds exactly stays exact.
    pub fn near(center: [f64; 3], extent: f64, allowed_error: f64) -> Self {
        if center.iter().all(|at| at.abs() * ROUNDING <= SHARE * allowed_error) {
            return Self::default();
        }
        Self(center.map(|at| {
            // A single point has no extent, and is its own origin.
            let step = power_of_two_below(extent.max(at.abs() * f64::EPSILON));
            if at.abs() > 2.0 * extent { (at / step).round() * step } else { 0.0 }
        }))
    }

    /// A point of the file as the kernel sees it.
    #[inline]
    pub fn to_local(self, [x, y, z]: [f64; 3]) -> [f32; 3] {
        [(x - self.0[0]) as f32, (y - self.0[1]) as f32, (z - self.0[2]) as f32]
    }

    /// A point of the kernel's in the file's frame.
    pub fn to_file(self, point: [f32; 3]) -> [f64; 3] {
        [0, 1, 2].map(|axis| self.0[axis] + f64::from(point[axis]))
    }
}

fn power_of_two_below(number: f64) -> f64 {
    // Infinity has every bit of the exponent set, and no other.
    f64::from_bits(number.max(f64::MIN_POSITIVE).to_bits() & f64::INFINITY.to_bits())
}

/// An axis-aligned box in the file's frame.
#[derive(Clone, Copy)]
pub struct Bounds {
    low: [f64; 3],
    high: [f64; 3],
}

impl Bounds {
    /// The box around one or more finite points.
    pub fn around(points: impl IntoIterator<Item = [f64; 3]>) -> Self {
        let (mut low, mut high) = ([f64::INFINITY; 3], [f64::NEG_INFINITY; 3]);
        for point in points {
            for (axis, at) in point.into_iter().enumerate() {
                low[axis] = if at < low[axis] { at } else { low[axis] };
                high[axis] = if at > high[axis] { at } else { high[axis] };
            }
        }
        Self { low, high }
    }

    pub fn center(&self) -> [f64; 3] {
        [0, 1, 2].map(|axis| 0.5 * (self.low[axis] + self.high[axis]))
    }

    /// The longest side.
    pub fn extent(&self) -> f64 {
        (0..3).map(|axis| self.high[axis] - self.low[axis]).fold(0.0, f64::max)
    }
}
