//! One composite against another. Each piece of the second is a body of its own on the first.

use core::ops::ControlFlow::{self, Break, Continue};

use super::level::{self, Level, Name, Visitor};
use super::queries::placed;
use super::{Composite, Piece};
use crate::QueryError;
use crate::convex::{Impact, Manifold, Motion, PIECE_SHIFT, shortened};
use crate::lanes::Lanes;
use crate::math::{Aabb, Pose, Vector};
use crate::shape::{Outline, Posed, Support};

/// A point's id has the second piece's number in the sixteen bits below the first's.
const SECOND_SHIFT: u32 = PIECE_SHIFT - 16;

/// Where one composite, as it moves, first touches another.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct CompositeImpact {
    /// The time and the contact, with the one that moves as b.
    pub impact: Impact,
    /// The numbers of a's piece and of b's.
    pub pieces: [u32; 2],
}

/// For a point of a manifold between two composites, the low sixteen bits of the number of b's piece, which are all
/// that a compound's has.
pub const fn second_piece_of(id: u64) -> u32 {
    (id >> SECOND_SHIFT) as u16 as u32
}

/// A part in its composite's frame, so that it turns about that one's position.
struct Carried<'a>(Posed<&'a dyn Support>);

impl Support for Carried<'_> {
    fn support(&self, direction: Vector) -> Vector {
        self.0.pose.apply(self.0.shape.support(self.0.pose.rotation.inverse().apply(direction)))
    }

    fn outline(&self) -> Outline {
        let own = self.0.shape.outline();
        Outline {
            radius: own.radius,
            inner: self.0.pose.apply(own.inner),
            ..Outline::measure(|direction| self.support(direction))
        }
    }
}

type Flow = Result<ControlFlow<()>, QueryError>;

/// Visits those of a composite's pieces that may reach into a box in the world, as bodies in its own frame.
fn parts(
    composite: &Posed<&dyn Composite>,
    near: Aabb,
    visit: &mut dyn FnMut(u32, Posed<&dyn Support>) -> Flow,
) -> Result<(), QueryError> {
    let whole = composite.world_bounds()?;
    let shared = Aabb { min: near.min.larger(whole.min), max: near.max.lesser(whole.max) };
    let rounding = Vector::uniform(4.0 * f32::EPSILON * composite.pose.position.max_norm());
    let shared = Aabb {
        min: shared.min - composite.pose.position - rounding,
        max: shared.max - composite.pose.position + rounding,
    };
    let (near, mut outcome) =
        (placed(shared, &Pose::new(Vector::ZERO, composite.pose.rotation.inverse()))?, Ok(()));
    if !near.is_empty() {
        let _ = composite.shape.pieces(&near, &mut |number, piece| {
            let flow = match &piece {
                Piece::Solid(solid) => visit(number, *solid),
                Piece::Triangle(triangle) | Piece::OneSided(triangle) => {
                    visit(number, Posed { pose: Pose::IDENTITY, shape: triangle })
                }
            };
            flow.inspect_err(|&error| outcome = Err(error)).unwrap_or(Break(()))
        });
    }
    outcome
}

fn in_world<'a>(pose: &Pose, part: Posed<&'a dyn Support>) -> Posed<&'a dyn Support> {
    let rotation = (pose.rotation * part.pose.rotation).normalized();
    Posed { pose: Pose::new(pose.apply(part.pose.position), rotation), ..part }
}

/// Visits the manifolds, with their items, of a composite's pieces near a box on a level.
pub(crate) fn manifolds(
    level: &dyn Level,
    near: Aabb,
    other: &Posed<&dyn Composite>,
    max_distance: f32,
    visit: &mut dyn FnMut(u32, &mut Manifold),
) -> Result<(), QueryError> {
    parts(other, near.grown(max_distance.larger(0.0)), &mut |number, part| {
        let visit = &mut |item, found: &mut Manifold| {
            for point in &mut found.points {
                let features = shortened(point.id, SECOND_SHIFT);
                point.id = point.id >> PIECE_SHIFT << PIECE_SHIFT
                    | u64::from(number as u16) << SECOND_SHIFT
                    | features;
            }
            visit(item, found);
        };
        Visitor::with(&in_world(&other.pose, part), |body| {
            level::manifolds(level, body, max_distance, visit)
        })
        .map(Continue)
    })
}

/// This composite is a. Seams between its pieces are not felt, and those between the other's may be, so of a level and
/// a compound it is the level.
impl<C: Composite> Posed<C> {
    /// The numbers of a piece of each that share a point, if any do.
    pub fn overlap_composite(
        &self,
        other: &Posed<impl Composite>,
    ) -> Result<Option<[u32; 2]>, QueryError> {
        let mut found = None;
        parts(&other.erased(), self.world_bounds()?, &mut |number, part| {
            found = self.overlapping(&in_world(&other.pose, part), |own| Break([own, number]))?;
            Ok(if found.is_some() { Break(()) } else { Continue(()) })
        })?;
        Ok(found)
    }

    /// Visits the [`manifolds`](Self::manifolds) of each of another composite's pieces. A point's id names both
    /// pieces: see [`piece_of`](super::piece_of) and [`second_piece_of`].
    pub fn manifolds_composite(
        &self,
        other: &Posed<impl Composite>,
        max_distance: f32,
        mut visit: impl FnMut(&Manifold),
    ) -> Result<(), QueryError> {
        if max_distance.is_nan() {
            return Err(QueryError::BadPlacement);
        }
        manifolds(self, self.world_bounds()?, &other.erased(), max_distance, &mut |_, found| {
            visit(found)
        })
    }

    /// The first impact of another composite that a filter accepts, as that one moves, and turns about its position.
    pub fn sweep_composite(
        &self,
        other: &Posed<impl Composite>,
        motion: impl Into<Motion>,
        accept: impl Fn(&CompositeImpact) -> bool,
    ) -> Result<Option<CompositeImpact>, QueryError> {
        let (motion, mut first): (Motion, _) = (motion.into(), None::<CompositeImpact>);
        if !motion.is_valid() {
            return Err(QueryError::BadPlacement);
        }
        let swung = motion.turn.length().lesser(2.0)
            * 2.0
            * other.shape.bounds().reach(Vector::ZERO).lesser(f32::MAX);
        let near = self.world_bounds()?.grown(motion.translation.max_norm() + swung);
        parts(&other.erased(), near, &mut |number, part| {
            let named = |name: Name, &impact: &Impact| CompositeImpact {
                impact,
                pieces: [name.piece, number],
            };
            let carried = Carried(part);
            let body = if motion.turns() {
                Posed { pose: other.pose, shape: &carried as &dyn Support }
            } else {
                in_world(&other.pose, part)
            };
            let found = Visitor::with(&body, |body| {
                level::sweep(self, body, motion, &|name, impact| accept(&named(name, impact)))
            })?;
            let order = |found: &CompositeImpact| {
                (found.impact.time, found.impact.contact.distance, found.pieces)
            };
            let found = found.map(|(name, impact)| named(name, &impact));
            first = found
                .filter(|found| first.is_none_or(|first| order(found) < order(&first)))
                .or(first);
            Ok(Continue(()))
        })?;
        Ok(first)
    }

    pub(crate) fn erased(&self) -> Posed<&dyn Composite> {
        Posed { pose: self.pose, shape: &self.shape }
    }
}
