//! Which formula a shape's core has, for one shape or for one in each lane.

use super::formula;
use crate::lanes::{Lanes, Mask};
use crate::math::Vector;

/// A core's formula and whether it is rounded, or a set of those, as bits.
///
/// Only the built-in shapes can name one, so no other shape is ever taken for them. Each named core fills its
/// bounding box, which is centred on the origin.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kind(u8);

impl Kind {
    pub(crate) const BALL: Self = Self(1);
    /// A segment along Y.
    pub(crate) const ROD: Self = Self(2);
    pub(crate) const BOX: Self = Self(4);
    pub(crate) const CYLINDER: Self = Self(8);
    pub(crate) const CONE: Self = Self(16);
    pub(crate) const ELLIPSOID: Self = Self(32);
    /// Known only by its support function.
    pub(crate) const OTHER: Self = Self(64);
    /// Joined to one of the cores above where the shape may have a radius.
    pub(crate) const ROUNDED: Self = Self(128);

    /// How many cores there are.
    pub(crate) const CORES: usize = 7;
    /// A ball's core is a rod without length.
    pub(crate) const RODS: Self = Self::BALL.or(Self::ROD);
    /// A rod is a box without width.
    pub(crate) const BOXES: Self = Self::RODS.or(Self::BOX);
    pub(crate) const DISCS: Self = Self::CYLINDER.or(Self::CONE);
    /// The cores whose nearest point has a closed form.
    pub(crate) const ANALYTIC: Self = Self::BOXES.or(Self::DISCS);

    /// The core with this [`number`](Self::number).
    pub(crate) const fn nth(number: usize) -> Self {
        Self(1 << number)
    }

    /// The core's place among the [`CORES`](Self::CORES).
    #[inline(always)]
    pub(crate) const fn number(self) -> usize {
        (self.0 as u32 | Self::OTHER.0 as u32).trailing_zeros() as usize
    }

    #[inline(always)]
    pub(crate) const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline(always)]
    pub(crate) const fn is(self, set: Self) -> bool {
        self.0 & set.0 != 0
    }

    #[inline(always)]
    pub(crate) const fn rounded_if(self, is_rounded: bool) -> Self {
        Self(self.0 | (Self::ROUNDED.0 * is_rounded as u8))
    }
}

/// A [`Kind`] for each lane.
#[derive(Clone, Copy)]
pub(crate) struct Kinds<R = f32> {
    /// All that some lane has.
    pub present: Kind,
    /// Each lane's core. A single lane needs only `present`.
    cores: R,
}

impl<R: Lanes> Kinds<R> {
    #[inline(always)]
    pub fn splat(kind: Kind) -> Self {
        let cores = if R::WIDTH == 1 { R::ZERO } else { R::splat(Self::core_of(kind)) };
        Self { present: kind, cores }
    }

    /// Sets every lane's kind, in place.
    #[inline(always)]
    pub fn fill(&mut self, mut kind: impl FnMut(usize) -> Kind) {
        let mut present = Kind(0);
        for lane in 0..R::WIDTH {
            let own = kind(lane);
            present = present.or(own);
            self.cores.set_lane(lane, Self::core_of(own));
        }
        self.present = present;
    }

    /// `yes` where the mask is set and `no` elsewhere.
    #[inline(always)]
    pub fn select(mask: R::Mask, yes: Self, no: Self) -> Self {
        let some = |kinds: Self, is_taken: bool| kinds.present.0 * u8::from(is_taken);
        let present = Kind(some(yes, mask.any()) | some(no, (!mask).any()));
        Self { present, cores: R::select(mask, yes.cores, no.cores) }
    }

    #[inline(always)]
    fn core_of(kind: Kind) -> f32 {
        Self::as_lane(kind.0 & !Kind::ROUNDED.0)
    }

    /// A float that keeps the bits' order, and takes no conversion.
    #[inline(always)]
    fn as_lane(bits: u8) -> f32 {
        f32::from_bits(1f32.to_bits() | u32::from(bits))
    }

    /// Whether some lane's kind is in a set.
    #[inline(always)]
    pub fn has(&self, set: Kind) -> bool {
        self.present.is(set)
    }

    /// Where the core is in a set of neighbouring ones.
    #[inline(always)]
    pub fn is(&self, set: Kind) -> R::Mask {
        if R::WIDTH == 1 {
            return Mask::uniform(self.has(set));
        }
        let [first, last] = [Self::as_lane(1 << set.number()), Self::as_lane(1 << set.0.ilog2())];
        match set.number() {
            _ if first == last => self.cores.equals(R::splat(first)),
            0 => self.cores.at_most(R::splat(last)),
            _ => self.cores.at_least(R::splat(first)) & self.cores.at_most(R::splat(last)),
        }
    }

    /// Each lane's support point. It runs each formula that some lane has, and asks `other` for the rest.
    #[inline(always)]
    pub fn support<const D: usize>(
        &self,
        half: Vector<D, R>,
        direction: Vector<D, R>,
        wanted: R::Mask,
        other: impl FnOnce(R::Mask) -> Vector<D, R>,
    ) -> Vector<D, R> {
        let mut point = formula::cuboid(half, direction);
        if !self.has(Kind(!Kind::BOXES.or(Kind::ROUNDED).0)) {
            return point;
        }
        macro_rules! add {
            ($kind:expr, $found:expr) => {
                if self.has($kind) {
                    let found = $found;
                    if R::WIDTH == 1 || !self.has(Kind(!$kind.or(Kind::ROUNDED).0)) {
                        return found;
                    }
                    point = Vector::select(self.is($kind), found, point);
                }
            };
        }
        add!(Kind::CYLINDER, formula::cylinder(half, direction));
        add!(Kind::OTHER, other(wanted & self.is(Kind::OTHER)));
        add!(Kind::CONE, formula::cone(half, direction));
        add!(Kind::ELLIPSOID, formula::ellipsoid(half, direction));
        point
    }
}
