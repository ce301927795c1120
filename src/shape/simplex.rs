//! Segments and triangles: hulls so small that each lane holds all of its own points.

use super::{Face, Fingerprint, Outline, Packed, Support};
use crate::lanes::Lanes;
use crate::math::{Aabb, Vector};

/// A straight segment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Segment<const D: usize = 3> {
    /// The two ends.
    pub vertices: [Vector<D>; 2],
}

/// A triangle, solid and two-sided.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Triangle<const D: usize = 3> {
    /// The corners. A ray's `(s, t)` is measured from the first towards the second and the third.
    pub vertices: [Vector<D>; 3],
}

impl<const D: usize> Segment<D> {
    /// The segment with these ends.
    pub const fn new(a: [f32; D], b: [f32; D]) -> Self {
        Self { vertices: [Vector(a), Vector(b)] }
    }
}

impl<const D: usize> Triangle<D> {
    /// The triangle with these corners.
    pub const fn new(a: [f32; D], b: [f32; D], c: [f32; D]) -> Self {
        Self { vertices: [Vector(a), Vector(b), Vector(c)] }
    }
}

impl Triangle {
    /// The support point of one triangle a lane.
    #[inline(always)]
    pub(crate) fn farthest<R: Lanes>(
        [first, rest @ ..]: &[Vector<3, R>; 3],
        direction: Vector<3, R>,
    ) -> Vector<3, R> {
        farthest(first, rest, direction)
    }

    #[inline(always)]
    pub(crate) fn outline_of<R: Lanes>(corners: &[Vector<3, R>; 3]) -> Outline<3, R> {
        outline(corners)
    }
}

#[inline(always)]
pub(super) fn farthest<const D: usize, R: Lanes>(
    &first: &Vector<D, R>,
    rest: &[Vector<D, R>],
    direction: Vector<D, R>,
) -> Vector<D, R> {
    farthest_of(first, rest.iter().copied(), direction)
}

/// The first of the points that are farthest along a direction.
#[inline(always)]
pub(super) fn farthest_of<const D: usize, R: Lanes>(
    first: Vector<D, R>,
    rest: impl Iterator<Item = Vector<D, R>>,
    direction: Vector<D, R>,
) -> Vector<D, R> {
    let (mut best, mut best_height) = (first, first.dot(direction));
    for vertex in rest {
        let height = vertex.dot(direction);
        best = Vector::select(height.greater(best_height), vertex, best);
        best_height = height.larger(best_height);
    }
    best
}

#[inline(always)]
fn outline<const D: usize, const N: usize, R: Lanes>(
    vertices: &[Vector<D, R>; N],
) -> Outline<D, R> {
    let (mut sum, mut bounds) = (vertices[0], Aabb { min: vertices[0], max: vertices[0] });
    for &vertex in &vertices[1..] {
        sum += vertex;
        bounds = bounds.union(Aabb { min: vertex, max: vertex });
    }
    Outline::new(sum * R::splat(1.0 / N as f32), bounds)
}

macro_rules! simplex {
    ($type:ident, $count:literal) => {
        impl<const D: usize> Support<D> for $type<D> {
            #[inline(always)]
            fn support(&self, direction: Vector<D>) -> Vector<D> {
                farthest(&self.vertices[0], &self.vertices[1..], direction)
            }
            #[inline(always)]
            fn outline(&self) -> Outline<D> {
                outline(&self.vertices)
            }
            fn face(&self, direction: Vector<D>) -> Face<D> {
                if $count > D {
                    let points = &self.vertices.map(|vertex| vertex.0);
                    return super::hull::find_face(
                        points,
                        Vector([1.0; D]),
                        &self.outline(),
                        direction,
                        0.0,
                    );
                }
                let mut face = Face::default();
                self.vertices.iter().zip(0..).for_each(|(&vertex, id)| face.push(vertex, id));
                face
            }
            #[inline(always)]
            fn fingerprint(&self) -> Option<u64> {
                Some(
                    self.vertices
                        .iter()
                        .fold(Fingerprint::START, |print, vertex| print.with_floats(&vertex.0))
                        .sum,
                )
            }
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn pack<'a, R: Lanes>(
                shape: impl Fn(usize) -> &'a Self + Copy,
            ) -> Packed<D, R, impl Fn(Vector<D, R>, R::Mask) -> Vector<D, R>> {
                let mut vertices = [Vector::ZERO; $count];
                for (index, vertex) in vertices.iter_mut().enumerate() {
                    *vertex = Vector::gather(inline!(|lane| shape(lane).vertices[index]));
                }
                Packed::new(
                    outline(&vertices),
                    inline!(move |direction, _| farthest(&vertices[0], &vertices[1..], direction)),
                )
            }
        }
    };
}

simplex!(Segment, 2);
simplex!(Triangle, 3);
