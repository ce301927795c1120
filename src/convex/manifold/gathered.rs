//! The candidates that many pieces give for one manifold, in bounded room.

use super::feature;
use super::reduce::Candidate;
use crate::lanes::Lanes;
use crate::math::Vector;

/// A point's id has its piece's number from this bit up, and a hash of the features below.
pub(crate) const PIECE_SHIFT: u32 = 36;

const CANDIDATES: usize = 32;

pub(super) struct Gathered {
    /// Their features are the two words of an id. Those at the body's own corners come first, so that they win ties.
    pub all: heapless::Vec<Candidate<f32>, CANDIDATES>,
    at_corners: usize,
    pub deepest: Option<Candidate<f32>>,
}

/// The high `bits` of a hash of an id.
pub(crate) const fn shortened(id: u64, bits: u32) -> u64 {
    id.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - bits)
}

impl Gathered {
    #[inline(always)]
    pub const fn new() -> Self {
        Self { all: heapless::Vec::new(), at_corners: 0, deepest: None }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.all.clear();
        (self.at_corners, self.deepest) = (0, None);
    }

    /// Gives a piece's candidate its id, and notes its depth.
    #[inline(always)]
    fn named(&mut self, piece: u32, new: Candidate<f32>) -> Candidate<f32> {
        let id = u64::from(piece) << PIECE_SHIFT
            | shortened(feature::id(new.features[0], new.features[1]), PIECE_SHIFT);
        let new = Candidate {
            features: [f32::from_bits((id >> 32) as u32), f32::from_bits(id as u32)],
            ..new
        };
        if self.deepest.is_none_or(|deepest| new.distance < deepest.distance) {
            self.deepest = Some(new);
        }
        new
    }

    #[inline(never)]
    pub fn add(&mut self, piece: u32, new: Candidate<f32>, slop: f32) {
        let is_at_corner = new.features[0].to_bits() == feature::inside::<f32>().to_bits()
            && new.features[1].to_bits() != new.features[0].to_bits();
        let mut new = self.named(piece, new);
        if self.all.is_full() {
            self.thin(slop);
        }
        if is_at_corner {
            self.all
                .get_mut(self.at_corners)
                .into_iter()
                .for_each(|other| core::mem::swap(other, &mut new));
            self.at_corners += 1;
        }
        let _ = self.all.push(new);
    }

    /// Adds a point that no features name. Where one as deep is known, it is anywhere on a flat patch, and is kept only
    /// as the deepest.
    #[inline(always)]
    pub fn add_spare(&mut self, piece: u32, new: Candidate<f32>, slop: f32) {
        if self.all.iter().any(|old| (old.distance - new.distance).abs() <= 0.5 * slop) {
            self.named(piece, new);
        } else {
            self.add(piece, new, slop);
        }
    }

    /// Keeps the points that are farthest in eight directions, of those that touch and of all.
    #[inline(never)]
    fn thin(&mut self, slop: f32) {
        let (touching, mut kept) =
            (self.deepest.map_or(0.0, |deepest| deepest.distance.larger(0.0)) + slop, 0u32);
        for step in 0..16 {
            let direction = Vector([[1.0, 0.0], [1.0, 1.0], [0.0, 1.0], [-1.0, 1.0]][step % 4])
                * if step & 4 == 0 { 1.0 } else { -1.0 };
            let (mut best, mut bar) = (0, f32::NEG_INFINITY);
            for (place, own) in self.all.iter().enumerate() {
                if own.at.dot(direction) > bar && (step < 8 || own.distance <= touching) {
                    (best, bar) = (place, own.at.dot(direction) + slop);
                }
            }
            kept |= 1 << (best % CANDIDATES);
        }
        self.at_corners =
            (kept & !u32::MAX.unbounded_shl(self.at_corners as u32)).count_ones() as usize;
        self.all.retain(|_| {
            let is_kept = kept & 1 != 0;
            kept >>= 1;
            is_kept
        });
    }
}
