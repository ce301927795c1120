//! A shape brought into a mesh's frame, and the triangles that wait to be asked about it.

use core::ops::ControlFlow;

use super::facet::Facet;
use crate::composite::MeshRef;
use crate::convex::tolerance::tolerance;
use crate::convex::{Contact, Pairs};
use crate::lanes::{Lanes, MAX_WIDTH};
use crate::math::{Aabb, Matrix, Pose, Vector};
use crate::shape::{Collider, Outline, Posed, Support, Triangle};
use crate::{Error, QueryError};

/// Triangles are asked this many at a time at every width, so that their order never changes.
pub(super) const GROUP: usize = MAX_WIDTH;

/// A shape at a mesh. The frame has the mesh's axes and the shape's position, so that precision does not
/// depend on where in the mesh the shape is.
pub(super) struct Visitor<'a, S> {
    pub mesh: MeshRef<'a>,
    pub shape: Posed<&'a S>,
    pub outline: Outline,
    /// From the shape's own frame to this one.
    pub axes: Matrix<3>,
    /// A point well inside the shape. It decides which side of a triangle the shape is on.
    pub center: Vector,
    /// This frame's origin in the mesh's.
    pub origin: Vector,
    /// From this frame to the world.
    pub world_axes: Matrix<3>,
    pub world_origin: Vector,
    /// A slop is twice what a convex query may be off by. This is the part that does not depend on the triangle.
    least_slop: f32,
}

impl<'a, S: Support> Visitor<'a, S> {
    pub fn new(mesh: &Posed<MeshRef<'a>>, shape: &'a Posed<S>) -> Result<Self, QueryError> {
        let (outline, world_axes) = (
            Collider::new(&shape).check().map(|()| shape.shape.outline())?,
            mesh.pose.rotation.matrix(),
        );
        let origin = world_axes.apply_inverse(shape.pose.position - mesh.pose.position);
        if !(mesh.pose.is_valid() && origin.is_finite()) {
            return Err(QueryError::BadPlacement);
        }
        let rotation = (mesh.pose.rotation.inverse() * shape.pose.rotation).normalized();
        let axes = rotation.matrix();
        Ok(Self {
            mesh: mesh.shape,
            shape: Posed { pose: Pose { position: Vector::ZERO, rotation }, shape: &shape.shape },
            outline,
            axes,
            center: axes.apply(outline.inner),
            origin,
            world_axes,
            world_origin: shape.pose.position,
            // The mesh's own corners were rounded at their distance from its origin.
            least_slop: 2.0 * tolerance(outline.size(), outline.reach())
                + f32::EPSILON * origin.max_norm(),
        })
    }

    /// The slop of a triangle that reaches so far from the shape's position.
    #[inline(always)]
    pub fn slop(&self, reach: f32) -> f32 {
        self.least_slop + 2.0 * tolerance(0.0, reach)
    }

    /// A triangle of the mesh in this frame, turned towards the shape.
    #[inline(always)]
    pub fn facet(&self, index: usize, triangle: &Triangle) -> Facet {
        let [a, b, c] = triangle.vertices;
        let [a, b, c] = [a - self.origin, b - self.origin, c - self.origin];
        let slop = self.slop(a.max_norm().larger(b.max_norm()).larger(c.max_norm()));
        Facet::new(index as u32, [a, b, c], slop).facing(self.center - a)
    }

    /// The box around the shape, in this frame.
    pub fn bounds(&self) -> Aabb {
        self.shape.bounds().unwrap_or(Aabb::EMPTY)
    }

    /// Visits the triangles whose boxes come within `distance` of the shape's.
    #[inline(always)]
    pub fn near<B>(&self, distance: f32, visit: impl FnMut(Facet) -> ControlFlow<B>) -> Option<B> {
        self.within(self.bounds().grown(distance.larger(0.0) + self.least_slop), visit)
    }

    /// Visits the triangles whose boxes meet a box in this frame.
    #[inline(always)]
    pub fn within<B>(
        &self,
        Aabb { min, max }: Aabb,
        mut visit: impl FnMut(Facet) -> ControlFlow<B>,
    ) -> Option<B> {
        let bounds = Aabb { min: min + self.origin, max: max + self.origin };
        self.mesh.overlapping(&bounds, |index, triangle| visit(self.facet(index, triangle)))
    }

    /// The shape's lowest point over a triangle's plane, and its height.
    #[inline(always)]
    pub fn lowest(&self, facet: &Facet) -> (Vector, f32) {
        if !facet.has_area() {
            return (self.center, 0.0);
        }
        let core = self.shape.shape.support(self.axes.apply_inverse(-facet.normal));
        let point = self.axes.apply(core) - facet.normal * self.outline.radius;
        (point, facet.height(point))
    }

    /// Whether the line from the shape's centre to its lowest point, at a negative `gap`, goes through a triangle.
    #[inline]
    pub fn pierces(&self, facet: &Facet, lowest: Vector, gap: f32) -> bool {
        let share = gap / (gap - facet.height(self.center).larger(0.0));
        facet.is_under(lowest + (self.center - lowest) * share, facet.slop)
    }

    pub fn to_world(&self, contact: &Contact) -> Contact {
        Contact {
            normal: self.world_axes.apply(contact.normal),
            point_a: self.world_axes.apply(contact.point_a) + self.world_origin,
            point_b: self.world_axes.apply(contact.point_b) + self.world_origin,
            ..*contact
        }
    }
}

/// Triangles that wait for a batch call.
pub(super) struct Pending(heapless::Vec<Waiting, GROUP>);

/// A [`Facet`] whose corners are a shape.
struct Waiting {
    triangle: Posed<Triangle>,
    index: u32,
    normal: Vector,
    slop: f32,
}

/// Each waiting triangle, as a, against one shape.
pub(super) struct Against<'a, S>(&'a Pending, &'a Posed<S>);

impl Pending {
    pub const fn new() -> Self {
        Self(heapless::Vec::new())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Adds a triangle, and tells whether the group is now full.
    #[inline(always)]
    pub fn fill(&mut self, &Facet { index, corners, normal, slop }: &Facet) -> bool {
        let triangle = Triangle { vertices: corners }.at(Pose::IDENTITY);
        let _ = self.0.push(Waiting { triangle, index, normal, slop });
        self.0.is_full()
    }

    pub fn facets(&self) -> impl Iterator<Item = Facet> {
        self.0.iter().map(|&Waiting { triangle, index, normal, slop }| Facet {
            index,
            corners: triangle.shape.vertices,
            normal,
            slop,
        })
    }

    pub fn against<'a, S>(&'a self, shape: &'a Posed<S>) -> Against<'a, S> {
        Against(self, shape)
    }
}

impl<S: Support> Pairs for Against<'_, S> {
    type A = Triangle;
    type B = S;
    fn count(&self) -> Result<usize, Error> {
        Ok(self.0.len())
    }
    #[inline(always)]
    fn pair(&self, index: usize) -> Option<(&Posed<Triangle>, &Posed<S>)> {
        self.0.0.get(index).map(|waiting| (&waiting.triangle, self.1))
    }
}
