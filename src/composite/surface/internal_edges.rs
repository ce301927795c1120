//! Rejects ghost contacts: those with the internal edges that come of cutting a surface into triangles.
//!
//! A normal is real at a point of the surface if no triangle through that point rises along it. Triangles
//! are found by place, so winding, unshared corners and T-junctions make no difference. A triangle that lies
//! under the surface that the shape rests on, such as a cliff's face seen from its top, has no contact at all.

use core::ops::ControlFlow::{Break, Continue};

use super::facet::Facet;
use super::visitor::Visitor;
use crate::composite::MeshHit;
use crate::convex::Contact;
use crate::lanes::Lanes;
use crate::math::{Aabb, Vector};
use crate::ray::Ray;
use crate::shape::Support;

/// Normals within three degrees count as one direction; this is the cosine.
pub(super) const ALIKE: f32 = 0.998_63;
/// A little over the sine of that angle.
const ALIKE_SLOPE: f32 = 0.053;
/// Past 45 degrees, a neighbour is another side and not the same slope; this is the cosine.
const SAME_SLOPE: f32 = core::f32::consts::FRAC_1_SQRT_2;
/// A slope of a degree and a half may be the error in a curved shape's normal.
const LOOSE_SLOPE: f32 = 0.026;
/// A slope below this is rounding.
const LEVEL_SLOPE: f32 = 1e-3;

// The walks are out of line, so that their stacks do not add up in a caller.
impl<S: Support> Visitor<'_, S> {
    /// The surface's own normal for a triangle's contact, or `None` if a neighbour stands in the way.
    pub fn real_normal(&self, facet: &Facet, contact: &Contact) -> Option<Vector> {
        let (point, normal) = (contact.point_a, contact.normal);
        let own = facet.facing(normal).normal;
        if self.is_from_beyond(facet, normal) {
            return None;
        } else if (own - normal).length() <= 2.0 * LEVEL_SLOPE {
            return Some(own);
        }
        let (steepest, its_normal) = self.steepest(point, normal, facet.slop);
        if steepest > LEVEL_SLOPE && its_normal.dot(normal) > ALIKE {
            Some(its_normal)
        } else {
            (steepest <= LOOSE_SLOPE).then_some(normal)
        }
    }

    /// The steepest slope along `up` by which the surface leaves a point, and that triangle's normal.
    /// Past [`ALIKE_SLOPE`] it may be any that is as steep.
    #[inline(never)]
    fn steepest(&self, point: Vector, up: Vector, slop: f32) -> (f32, Vector) {
        let (mut steepest, mut its_normal) = (0.0, up);
        self.within::<()>(Aabb { min: point, max: point }.grown(slop), |other| {
            let other = Facet { slop: other.slop.larger(slop), ..other }.facing(up);
            let slope = rise(&other, point, up);
            if slope > steepest {
                (steepest, its_normal) = (slope, other.normal);
            }
            if slope > ALIKE_SLOPE { Break(()) } else { Continue(()) }
        });
        (steepest, its_normal)
    }

    /// Whether a shape that reaches under a triangle's plane only grazes a corner at which the surface ends or
    /// folds away. There every triangle's normal may be rejected, though a sideways move does free the shape.
    #[inline(never)]
    pub fn grazes_rim(&self, facet: &Facet, contact: &Contact) -> bool {
        let (point, slop) = (contact.point_a, facet.slop);
        let has_open_edge = |other: &Facet| {
            let borders = other.borders();
            (0..3).filter(|&edge| borders.depths(point)[edge] <= slop).any(|edge| {
                // At the corner itself, the far side of a notch would seem to carry the surface on.
                let to_middle = (other.corners[edge] + other.corners[(edge + 1) % 3]) * 0.5 - point;
                let beside =
                    point + to_middle * (64.0 * slop / to_middle.safe_length()).lesser(1.0);
                let outward = -borders.inward[edge];
                outward.dot(facet.normal).abs() < SAME_SLOPE
                    && self.steepest(beside, outward, slop).0 <= LOOSE_SLOPE
            })
        };
        let around = Aabb { min: point, max: point }.grown(slop);
        let search = |other: Facet| {
            if other.holds(point) && has_open_edge(&other) { Break(()) } else { Continue(()) }
        };
        contact.distance >= -slop
            && self.lowest(facet).1 < -slop
            && self.within(around, search).is_some()
    }

    /// Whether a normal would pull the shape on through a surface that it already dips into.
    pub fn is_from_beyond(&self, facet: &Facet, normal: Vector) -> bool {
        let is_alike = |hit: &MeshHit| hit.normal.dot(facet.normal).abs() > ALIKE;
        normal.dot(facet.normal) < 0.0
            && self.mesh.any_hit_where(&self.segment(self.center, self.lowest(facet).0), is_alike)
                == Ok(true)
    }

    /// Whether a point of a triangle is hidden from the shape's `center`.
    pub fn is_buried(&self, facet: &Facet, center: Vector, point: Vector) -> bool {
        // Moved off the edges, where the triangles on both sides are in plain sight.
        let borders = facet.borders();
        let shortfalls = borders.depths(point).map(|depth| (4.0 * facet.slop - depth).larger(0.0));
        let inward = |edge: usize| borders.inward[edge] * shortfalls[edge];
        let sight = self.segment(center, point + inward(0) + inward(1) + inward(2));
        self.mesh.any_hit_where(&sight, |hit| screens(facet, center, &sight, hit, ALIKE))
            == Ok(true)
    }

    /// Whether the shape got under a triangle through another side of the surface, as it gets under a
    /// step's tread through the riser.
    #[inline(never)]
    pub fn came_from_aside(&self, facet: &Facet, sunk: &Contact) -> bool {
        // The way to the deepest point may pass under the riser's foot, so the middle is tried too.
        [sunk.point_b, (sunk.point_a + sunk.point_b) * 0.5].into_iter().any(|point| {
            let sight = self.segment(self.center, point);
            let entry = self.mesh.closest_hit(&sight).ok().flatten();
            entry.is_some_and(|hit| screens(facet, self.center, &sight, &hit, SAME_SLOPE))
        })
    }

    /// The contact along a triangle's own normal for a shape that reaches under `point`, and the triangle
    /// that the contact is on: another one, if the surface runs on level to over the shape's lowest point.
    #[inline(never)]
    pub fn sunk(&self, facet: &Facet, point: Vector) -> Option<(Contact, u32)> {
        let (lowest, gap) = self.lowest(facet);
        let (foot, slack) = (lowest - facet.normal * gap, facet.normal * facet.slop);
        if let Ok(Some(roof)) = self.mesh.closest_hit(&self.segment(foot + slack, foot - slack)) {
            return Some((along(facet.normal, foot, gap), roof.triangle));
        }
        let upward = Ray::line(point, facet.normal).within(gap - facet.slop, 0.0);
        let underside = self.shape.cast(&upward).ok()??;
        Some((along(facet.normal, point, underside.d), facet.index))
    }

    /// A segment in the mesh's frame.
    fn segment(&self, from: Vector, to: Vector) -> Ray {
        Ray::new(from + self.origin, to - from).within(0.0, 1.0)
    }
}

/// Whether a triangle that is hit on the way from `eye` has all of `facet` behind it, and is not a
/// continuation of it. Normals whose cosine is at least `parallel` count as one.
fn screens(facet: &Facet, eye: Vector, sight: &Ray, hit: &MeshHit, parallel: f32) -> bool {
    let (crossing, away) = (eye + sight.direction * hit.d, hit.normal.dot(sight.direction));
    let depths = Vector::<3>::from_fn(inline!(|at| (facet.corners[at] - crossing)
        .dot(hit.normal)
        .flipsign(away)));
    let (least, most) = (depths.least(), depths.most());
    let is_apart = least > facet.slop || hit.normal.dot(facet.normal).abs() < parallel;
    // If `eye` lies on a crease, the two triangles there would each count as hiding the other.
    let is_ahead = (away * hit.d).abs() > facet.slop;
    hit.triangle != facet.index && least >= -facet.slop && most > facet.slop && is_apart && is_ahead
}

/// The contact with this normal, point on the mesh and distance.
pub(super) fn along(normal: Vector, point_a: Vector, distance: f32) -> Contact {
    Contact { distance, normal, point_a, point_b: point_a + normal * distance, converged: true }
}

/// The steepest slope along `up` by which a triangle leaves a point; zero if the point is not on it.
fn rise(facet: &Facet, point: Vector, up: Vector) -> f32 {
    if !facet.holds(point) {
        return 0.0;
    }
    let borders = facet.borders();
    let (uphill, depths) = (up - facet.normal * up.dot(facet.normal), borders.depths(point));
    let is_open =
        |edge: usize| depths[edge] > facet.slop || uphill.dot(borders.inward[edge]) >= 0.0;
    if is_open(0) && is_open(1) && is_open(2) {
        return uphill.length();
    }
    facet.corners.iter().fold(0.0, |steepest: f32, &corner| {
        let way = corner - point;
        ((way.dot(up) - facet.slop) / way.safe_length()).larger(steepest)
    })
}
