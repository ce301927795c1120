//! Which triangles a ray crosses where it passes exactly through their edges and corners.
//!
//! The ray is moved aside by `ε·first + ε²·second`, for an `ε` too small to change any other answer (Edelsbrunner
//! and Mücke's simulation of simplicity, 1990). It then meets no edge, so it crosses a closed surface as any other
//! ray near it does, however the triangles are wound or joined.

use super::Ray;
use super::exact::{Column, sign, sum};
use crate::math::Vector;

/// A triangle that a ray hits exactly on an edge or a corner.
#[derive(Clone, Copy)]
pub(crate) struct BorderHit {
    corners: [Vector; 3],
    /// Whether the hit is on the edge from each corner to the next.
    on_edge: [bool; 3],
}

impl BorderHit {
    /// For a triangle that the ray hits; `None` if it does so strictly inside.
    pub fn new(ray: &Ray, corners: [Vector; 3]) -> Option<Self> {
        let mut hit = Self { corners, on_edge: [false; 3] };
        hit.on_edge = [0, 1, 2]
            .map(|edge| side(ray, &hit.edge(edge), &sum(ray.origin, -corners[edge % 3])) == 0.0);
        hit.on_edge.contains(&true).then_some(hit)
    }

    /// Whether the ray still hits once it is moved into the triangle of `anchor`.
    pub fn survives(&self, ray: &Ray, anchor: &Self) -> bool {
        let steps = anchor.steps_inward();
        let inward = side(ray, &self.edge(0), &self.edge(1));
        (0..3).filter(|&edge| self.on_edge[edge % 3]).all(|edge| {
            let mut sides = steps.iter().map(|step| side(ray, &self.edge(edge), step));
            sides.find(|&side| side != 0.0) == Some(inward)
        })
    }

    /// Along an edge that has the hit but does not end there, and then along the next edge.
    fn steps_inward(&self) -> [Column; 2] {
        let leads_on = |&edge: &usize| self.on_edge[edge % 3] && !self.on_edge[(edge + 1) % 3];
        let first = (0..3).find(leads_on).unwrap_or(0);
        [self.edge(first), self.edge(first + 1)]
    }

    fn edge(&self, from: usize) -> Column {
        sum(self.corners[(from + 1) % 3], -self.corners[from % 3])
    }
}

/// To which side of an edge an offset leads, seen along the ray: 1, -1, or 0 for neither.
fn side(ray: &Ray, edge: &Column, offset: &Column) -> f64 {
    sign([&sum(ray.direction, Vector::ZERO), edge, offset])
}
