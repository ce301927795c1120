//! The fuzzer's bytes, read as choices and numbers.

use std::array::from_fn;

use fastrand::Rng;

/// One case's source of choices. Past the last byte it goes on from a generator that the bytes seed,
/// so a short input is a whole case, and a long one changes a little when a byte does.
pub struct Input<'a> {
    bytes: std::slice::Iter<'a, u8>,
    rest: Rng,
    /// Of every 16 numbers, how many are on the grid, and how many of those are then nudged off it.
    aligned: usize,
    nudged: usize,
    /// Of every 256 numbers, how many [`spoil`](Self::spoil) replaces.
    spoiled: usize,
}

impl<'a> Input<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let fnv = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        let rest = Rng::with_seed(bytes.iter().fold(0xcbf2_9ce4_8422_2325, fnv));
        let mut input = Self { bytes: bytes.iter(), rest, aligned: 0, nudged: 0, spoiled: 0 };
        input.aligned = input.pick([16, 16, 14, 8, 0]);
        input.nudged = input.pick([0, 0, 1, 4, 16]);
        input.spoiled = input.pick([0, 0, 0, 0, 0, 4, 16, 200]);
        input
    }

    pub fn byte(&mut self) -> u8 {
        self.bytes.next().copied().unwrap_or_else(|| self.rest.u8(..))
    }

    pub fn bits(&mut self) -> u32 {
        u32::from_le_bytes(from_fn(|_| self.byte()))
    }

    pub fn below(&mut self, count: usize) -> usize {
        (if count <= 256 { self.byte().into() } else { self.bits() as usize }) % count
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == count - 1
    }

    pub fn pick<T: Copy, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices[self.below(N)]
    }

    /// Up to `most` items, and mostly few.
    pub fn list<T>(&mut self, most: usize, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let most = self.pick([most.min(5), most.min(20), most.min(40), most]);
        (0..self.below(most + 1)).map(|_| item(self)).collect()
    }

    /// For the tests' seeded generators.
    pub fn rng(&mut self) -> Rng {
        Rng::with_seed(self.bits().into())
    }

    pub fn is_aligned(&mut self) -> bool {
        self.below(16) < self.aligned
    }

    /// Anywhere from -1 to 1.
    pub fn smooth(&mut self) -> f32 {
        self.bits() as i32 as f32 / 2f32.powi(31)
    }

    /// Zero, or a step of either sign from below the rounding of 1 to well above the tolerances.
    pub fn nudge(&mut self) -> f32 {
        if self.below(16) < self.nudged {
            self.smooth() / (16 << self.below(22)) as f32
        } else {
            0.0
        }
    }

    /// From about -1 to 1, and often on or just off a coarse grid, where things line up and coincide.
    pub fn number(&mut self) -> f32 {
        if self.is_aligned() {
            self.pick([0.0, 1.0, -1.0, 0.5, -0.5, 0.0, 0.25, -0.25, 0.75, -0.75]) + self.nudge()
        } else {
            self.smooth()
        }
    }

    /// `D` numbers times `scale`.
    pub fn vector<const D: usize>(&mut self, scale: f32) -> [f32; D] {
        from_fn(|_| self.number() * scale)
    }

    /// A unit of length that keeps sizes in the range for which accuracy is stated.
    pub fn scale(&mut self) -> f32 {
        self.pick([1.0, 1.0, 1.0, 1.0, 0.1, 3.0, 1e-5, 1.0 / 4096.0, 1e3, 262_144.0])
    }

    /// Any bits at all, and often those at the ends of the format.
    pub fn raw(&mut self) -> f32 {
        let (any, tiny) = (f32::from_bits(self.bits()), f32::MIN_POSITIVE);
        let ends = [0.0, f32::NAN, f32::INFINITY, f32::MAX, tiny, 1e-45, 1e-40, 1e-20, 9e17, 2e19];
        if self.one_in(3) { any } else { self.pick(ends).copysign(any) }
    }

    /// The value, or in some cases raw bits in its place.
    pub fn spoil(&mut self, value: f32) -> f32 {
        if self.spoiled > 0 && self.below(256) < self.spoiled { self.raw() } else { value }
    }

    pub fn spoil_all<const N: usize>(&mut self, values: [f32; N]) -> [f32; N] {
        values.map(|value| self.spoil(value))
    }
}
