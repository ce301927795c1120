//! Shapes made from other shapes.

use super::support::single;
use super::{Face, Fingerprint, Kind, Outline, Packed, Support, hull};
use crate::lanes::{Lanes, Mask};
use crate::math::Vector;

/// A shape swept by a ball, which grows it and rounds its edges.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Rounded<S> {
    /// The shape before rounding.
    pub shape: S,
    /// The ball's radius.
    pub radius: f32,
}

/// A shape stretched along its own axes, rounding included. A negative factor mirrors it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Scaled<S, const D: usize = 3> {
    /// The shape before scaling.
    pub shape: S,
    /// The factor for each axis.
    pub scale: Vector<D>,
}

/// The Minkowski sum: the first shape swept over every point of the second.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Sum<A, B>(pub A, pub B);

/// A sum of lengths that stays invalid if either one is.
#[inline(always)]
fn add_lengths<R: Lanes>(a: R, b: R) -> R {
    R::select(a.lesser(b).less(R::ZERO), R::splat(f32::NAN), a + b)
}

#[inline(always)]
fn rounded<const D: usize, R: Lanes>(outline: Outline<D, R>, radius: R) -> Outline<D, R> {
    Outline { radius: add_lengths(outline.radius, radius), ..outline }
}

impl<const D: usize, S: Support<D>> Support<D> for Rounded<S> {
    #[inline(always)]
    fn support(&self, direction: Vector<D>) -> Vector<D> {
        self.shape.support(direction)
    }
    #[inline(always)]
    fn outline(&self) -> Outline<D> {
        rounded(self.shape.outline(), self.radius)
    }
    fn face(&self, direction: Vector<D>) -> Face<D> {
        self.shape.face(direction)
    }
    #[inline(always)]
    fn face_within(&self, direction: Vector<D>, flatness: f32) -> Face<D> {
        self.shape.face_within(direction, flatness)
    }
    #[inline(always)]
    fn hull_points(&self) -> Option<&[[f32; D]]> {
        self.shape.hull_points()
    }
    #[inline(always)]
    fn fingerprint(&self) -> Option<u64> {
        self.shape.fingerprint()
    }
    #[inline(always)]
    fn kind(&self) -> Kind {
        self.shape.kind().rounded_if(self.radius != 0.0)
    }
    #[inline(always)]
    fn pack<'a, R: Lanes>(
        shape: impl Fn(usize) -> &'a Self + Copy,
    ) -> Packed<D, R, impl Fn(Vector<D, R>, R::Mask) -> Vector<D, R>>
    where
        Self: 'a,
    {
        let inner = S::pack(inline!(move |lane| &shape(lane).shape));
        Packed::new(
            rounded(inner.outline, R::from_fn(inline!(|lane| shape(lane).radius))),
            inner.support,
        )
    }
}

/// A stretched ball is no ball, so the inner shape's rounding becomes part of the core.
#[cfg_attr(not(debug_assertions), inline(always))]
fn scaled<const D: usize, R: Lanes>(
    inner: Packed<D, R, impl Fn(Vector<D, R>, R::Mask) -> Vector<D, R>>,
    scale: Vector<D, R>,
) -> Packed<D, R, impl Fn(Vector<D, R>, R::Mask) -> Vector<D, R>> {
    let Packed { outline, support } = inner;
    let (radius, is_round) = (outline.radius, outline.radius.greater(R::ZERO));
    let stretched = Outline {
        // A mirror makes -0 of a box's centre, where batches assume 0, and that sign can pick a corner.
        inner: outline.inner.times(scale) + Vector::ZERO,
        center: outline.center.times(scale),
        half_extents: outline
            .half_extents
            .zip(scale, inline!(|half, factor| add_lengths(half, radius) * factor.abs())),
        radius: R::ZERO,
    };
    // Brought near one, so that directions keep the range of lengths that shapes expect.
    let steering = scale * scale.max_norm().larger(R::splat(f32::MIN_POSITIVE)).inverse_binade();
    Packed::new(
        stretched,
        inline!(move |direction: Vector<D, R>, wanted| {
            let direction = direction.times(steering);
            let mut point = support(direction, wanted);
            if is_round.any() {
                point = Vector::select(
                    is_round,
                    point + direction * (radius / direction.safe_length()),
                    point,
                );
            }
            point.times(scale)
        }),
    )
}

/// Of a shape's faces at its farthest point, the one that best faces `direction` once the shape is scaled.
///
/// A scale changes angles, so that need not be the face which the shape itself picks. The others are found by
/// asking again along what is left of the direction without the normals seen so far. It is out of line, so that
/// its faces are not on the stack while a hull's is found.
#[inline(never)]
fn flattest_face<const D: usize>(
    shape: &impl Support<D>,
    scale: Vector<D>,
    direction: Vector<D>,
    flatness: f32,
) -> Face<D> {
    let flatness = flatness / scale.max_norm().larger(f32::MIN_POSITIVE);
    // A factor of zero would hide the very face that it makes flat.
    let scale =
        scale.normalized().map(inline!(|factor| factor.abs().larger(1e-12).copysign(factor)));
    let (mut asked, mut seen) = (direction.times(scale).normalized(), Vector::ZERO);
    let (mut best, mut best_facing) = (Face::default(), f32::NEG_INFINITY);
    for _ in 0..D {
        let face = shape.face_within(asked, flatness);
        let Some(normal) = face.normal_toward(asked) else { break };
        let facing =
            normal.zip(scale, inline!(|along, factor| along / factor)).normalized().dot(direction);
        if facing > best_facing {
            (best, best_facing) = (face, facing);
        }
        seen = normal.rejected_from(seen);
        asked = asked.rejected_from(seen).normalized();
        if asked == Vector::ZERO {
            break;
        }
    }
    best
}

impl<const D: usize, S: Support<D>> Support<D> for Scaled<S, D> {
    #[inline(always)]
    fn support(&self, direction: Vector<D>) -> Vector<D> {
        (scaled(single(&self.shape), self.scale).support)(direction, true)
    }
    #[inline(always)]
    fn outline(&self) -> Outline<D> {
        scaled(single(&self.shape), self.scale).outline
    }
    fn face(&self, direction: Vector<D>) -> Face<D> {
        self.face_within(direction, f32::INFINITY)
    }
    fn face_within(&self, direction: Vector<D>, flatness: f32) -> Face<D> {
        let mut face = match self.shape.hull_points() {
            Some(points) => {
                hull::find_face(points, self.scale, &self.outline(), direction, flatness)
            }
            None => flattest_face(&self.shape, self.scale, direction, flatness),
        };
        let rounding = direction.times(self.scale).normalized() * self.shape.outline().radius;
        face.move_corners(|point| (point + rounding).times(self.scale));
        face
    }
    #[inline(always)]
    fn kind(&self) -> Kind {
        let inner = self.shape.kind();
        if inner.is(Kind::BOXES) && !inner.is(Kind::ROUNDED) { inner } else { Kind::OTHER }
    }
    #[inline(always)]
    fn fingerprint(&self) -> Option<u64> {
        Some(
            Fingerprint::START
                .with_shape(&self.shape, &self.shape.outline())?
                .with_floats(&self.scale.0)
                .sum,
        )
    }
    #[inline(always)]
    fn pack<'a, R: Lanes>(
        shape: impl Fn(usize) -> &'a Self + Copy,
    ) -> Packed<D, R, impl Fn(Vector<D, R>, R::Mask) -> Vector<D, R>>
    where
        Self: 'a,
    {
        scaled(
            S::pack(inline!(move |lane| &shape(lane).shape)),
            Vector::gather(inline!(|lane| shape(lane).scale)),
        )
    }
}

#[inline(always)]
fn summed<const D: usize, R: Lanes>(a: Outline<D, R>, b: Outline<D, R>) -> Outline<D, R> {
    Outline {
        inner: a.inner + b.inner,
        center: a.center + b.center,
        half_extents: a.half_extents.zip(b.half_extents, add_lengths),
        radius: add_lengths(a.radius, b.radius),
    }
}

impl<const D: usize, A: Support<D>, B: Support<D>> Support<D> for Sum<A, B> {
    #[inline(always)]
    fn support(&self, direction: Vector<D>) -> Vector<D> {
        self.0.support(direction) + self.1.support(direction)
    }
    #[inline(always)]
    fn outline(&self) -> Outline<D> {
        summed(self.0.outline(), self.1.outline())
    }
    #[inline(always)]
    fn kind(&self) -> Kind {
        let (a, b) = (self.0.kind(), self.1.kind());
        let are_boxes = a.is(Kind::BOXES) && b.is(Kind::BOXES);
        let core = if are_boxes { Kind::nth(a.number().max(b.number())) } else { Kind::OTHER };
        core.rounded_if(a.or(b).is(Kind::ROUNDED))
    }
    #[inline(always)]
    fn fingerprint(&self) -> Option<u64> {
        let first = Fingerprint::START.with_shape(&self.0, &self.0.outline())?;
        Some(first.with_shape(&self.1, &self.1.outline())?.sum)
    }

    fn face(&self, direction: Vector<D>) -> Face<D> {
        self.face_within(direction, f32::INFINITY)
    }

    /// The face with more corners, moved by the other shape's support point: a part of the sum's face.
    fn face_within(&self, direction: Vector<D>, flatness: f32) -> Face<D> {
        let (a, b) =
            (self.0.face_within(direction, flatness), self.1.face_within(direction, flatness));
        let (mut face, shift) = if a.corners.len() >= b.corners.len() {
            (a, self.1.support(direction))
        } else {
            (b, self.0.support(direction))
        };
        face.move_corners(|point| point + shift);
        face
    }
    #[inline(always)]
    fn pack<'a, R: Lanes>(
        shape: impl Fn(usize) -> &'a Self + Copy,
    ) -> Packed<D, R, impl Fn(Vector<D, R>, R::Mask) -> Vector<D, R>>
    where
        Self: 'a,
    {
        let (a, b) = (A::pack(move |lane| &shape(lane).0), B::pack(move |lane| &shape(lane).1));
        Packed::new(
            summed(a.outline, b.outline),
            inline!(move |direction, wanted| {
                (a.support)(direction, wanted) + (b.support)(direction, wanted)
            }),
        )
    }
}
