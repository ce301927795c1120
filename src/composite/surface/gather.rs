//! Joining the contact points of many triangles into few manifolds, in fixed memory.
//!
//! Points with alike normals form a cluster. It keeps its outermost point in each of eight directions, which
//! catches every corner of 135 degrees or less in whatever order they come, and its deepest point.

use heapless::Vec;

use super::internal_edges::{ALIKE, along};
use super::visitor::Visitor;
use crate::convex::{Manifold, ManifoldPoint};
use crate::lanes::Lanes;
use crate::math::Vector;
use crate::shape::Support;

/// An id holds the triangle, then 4 bits for the triangle's feature and 32 for the shape's.
pub(super) const TRIANGLE_SHIFT: u32 = 36;
/// When one more is needed, the oldest is handed to the caller early.
const OPEN_CLUSTERS: usize = 4;
const DIRECTIONS: usize = 8;

/// A contact point.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub id: u64,
    /// On the mesh.
    pub at: Vector,
    pub distance: f32,
}

/// One triangle's contact.
pub(super) struct Share<'a> {
    pub normal: Vector,
    /// The points that may be corners of a manifold.
    pub corners: &'a [Spot],
    pub deepest: Spot,
    /// How much deeper than others it must be to give a cluster its normal. A face's own normal needs nothing.
    pub handicap: f32,
    pub slop: f32,
    pub converged: bool,
}

struct Cluster {
    /// Two directions across the first normal, and that normal.
    axes: [Vector; 3],
    outermost: [Spot; DIRECTIONS],
    reaches: [f32; DIRECTIONS],
    deepest: Spot,
    /// The deepest point's normal, and its distance with its handicap.
    normal: Vector,
    rank: f32,
    slop: f32,
    converged: bool,
}

pub(super) struct Clusters<'a, S> {
    visitor: &'a Visitor<'a, S>,
    open: Vec<Cluster, OPEN_CLUSTERS>,
    oldest: usize,
    /// The least distance so far.
    least: f32,
    visit: &'a mut dyn FnMut(&Manifold),
}

impl<'a, S: Support> Clusters<'a, S> {
    pub fn new(visitor: &'a Visitor<'a, S>, visit: &'a mut dyn FnMut(&Manifold)) -> Self {
        Self { visitor, open: Vec::new(), oldest: 0, least: f32::INFINITY, visit }
    }

    /// Whether there is a cluster with this normal that is as deep as `distance`.
    pub fn covers(&self, normal: Vector, distance: f32) -> bool {
        let cluster = self.open.iter().find(|cluster| cluster.takes(normal));
        cluster.is_some_and(|cluster| cluster.deepest.distance <= distance + cluster.slop)
    }

    /// Whether the clusters miss this contact: they have no overlap though it is one, or nothing as near.
    pub fn lack(&self, share: &Share) -> bool {
        let (distance, slop) = (share.deepest.distance, share.slop);
        self.least > if distance < -slop { -f32::MIN_POSITIVE } else { distance.larger(0.0) + slop }
    }

    /// Out of line, as is [`finish`](Self::finish), so that a manifold takes stack only while it is made.
    #[inline(never)]
    pub fn add(&mut self, share: &Share) {
        self.least = self.least.lesser(share.deepest.distance);
        if let Some(cluster) = self.open.iter_mut().find(|cluster| cluster.takes(share.normal)) {
            return cluster.add(share);
        }
        // The directions turn with the shape, so that they keep picking the same corners of it.
        let [x, y, z] = self.visitor.axes.0;
        let is_across = |axis: Vector| axis.dot(share.normal).abs() < 0.6;
        let across = [x, y].into_iter().find(|&axis| is_across(axis)).unwrap_or(z);
        if let Err(cluster) = self.open.push(Cluster::new(share, across))
            && let Some(oldest) = self.open.get_mut(self.oldest)
        {
            (self.visit)(&core::mem::replace(oldest, cluster).manifold(self.visitor));
            self.oldest = (self.oldest + 1) % OPEN_CLUSTERS;
        }
    }

    #[inline(never)]
    pub fn finish(&mut self) {
        for cluster in &self.open {
            (self.visit)(&cluster.manifold(self.visitor));
        }
    }
}

impl Cluster {
    fn new(share: &Share, across: Vector) -> Self {
        let y = share.normal.cross(across).normalized();
        let mut cluster = Self {
            axes: [y.cross(share.normal), y, share.normal],
            outermost: [share.deepest; DIRECTIONS],
            reaches: [f32::NEG_INFINITY; DIRECTIONS],
            deepest: share.deepest,
            normal: share.normal,
            rank: share.deepest.distance + share.handicap,
            slop: share.slop,
            converged: true,
        };
        cluster.add(share);
        cluster
    }

    fn takes(&self, normal: Vector) -> bool {
        self.axes[2].dot(normal) > ALIKE
    }

    fn place(&self, spot: &Spot) -> Vector<2> {
        Vector([spot.at.dot(self.axes[0]), spot.at.dot(self.axes[1])])
    }

    fn add(&mut self, share: &Share) {
        // Odd multiples of 22.5 degrees: along a box's axes, the ends of its edges would tie.
        const FAR: f32 = 0.923_879_5;
        const NEAR: f32 = 0.382_683_43;
        const COSINES: [f32; DIRECTIONS] = [FAR, NEAR, -NEAR, -FAR, -FAR, -NEAR, NEAR, FAR];
        const SINES: [f32; DIRECTIONS] = [NEAR, FAR, FAR, NEAR, -NEAR, -FAR, -FAR, -NEAR];
        self.slop = self.slop.larger(share.slop);
        self.converged &= share.converged;
        for spot in share.corners {
            let Vector([x, y]) = self.place(spot);
            for (way, held) in self.outermost.iter_mut().enumerate() {
                let reach = x * COSINES[way] + y * SINES[way];
                let is_deeper = spot.distance < held.distance - self.slop;
                if reach > self.reaches[way] + if is_deeper { -self.slop } else { self.slop } {
                    (*held, self.reaches[way]) = (*spot, reach);
                }
            }
        }
        let rank = share.deepest.distance + share.handicap;
        if rank < self.rank - 0.125 * self.slop {
            (self.deepest, self.normal, self.rank) = (share.deepest, share.normal, rank);
        }
    }

    /// Up to four points that span the most area, with the deepest among them.
    fn spread(&self) -> Vec<Spot, DIRECTIONS> {
        let apart = |a: &Spot, b: &Spot| (self.place(a) - self.place(b)).length();
        let mut ring = Vec::<Spot, DIRECTIONS>::new();
        for spot in self.outermost.iter().filter(|_| self.reaches[0].finite()) {
            if ring.iter().all(|held| held.id != spot.id && apart(held, spot) > 2.0 * self.slop) {
                let _ = ring.push(*spot);
            }
        }
        // Each pass drops the corner that cuts off the least area; a later one must be clearly less.
        while ring.len() > 4 {
            let (before, after) =
                (ring.last().into_iter(), ring.iter().skip(1).chain(ring.first()));
            let mut least = (f32::INFINITY, 0);
            for ((from, spot), to) in before.chain(&ring).zip(&ring).zip(after) {
                let [from, at, to] = [self.place(from), self.place(spot), self.place(to)];
                let area = (at - from).dot((to - from).perpendicular()).abs();
                least = if area < 0.97 * least.0 { (area, spot.id) } else { least };
            }
            let count = ring.len();
            ring.retain(|spot| spot.id != least.1);
            ring.truncate(count - 1);
        }

        let deepest = &self.deepest;
        if ring.iter().all(|spot| spot.distance > deepest.distance + 0.5 * self.slop) {
            let is_full = ring.len() == 4;
            let nearer = |a: &Spot, b: &Spot| apart(a, deepest) < apart(b, deepest);
            match ring.iter_mut().reduce(|best, spot| if nearer(spot, best) { spot } else { best })
            {
                Some(nearest) if is_full || apart(nearest, deepest) <= 2.0 * self.slop => {
                    *nearest = *deepest;
                }
                _ => drop(ring.push(*deepest)),
            }
        }
        ring
    }

    fn manifold(&self, visitor: &Visitor<impl Support>) -> Manifold {
        let mut manifold = Manifold { converged: self.converged, ..Manifold::default() };
        for &Spot { id, at, distance } in &self.spread() {
            let contact = visitor.to_world(&along(self.normal, at, distance));
            let (point_a, point_b) = (contact.point_a, contact.point_b);
            manifold.normal = contact.normal;
            let _ = manifold.points.push(ManifoldPoint { id, distance, point_a, point_b });
        }
        manifold
    }
}
