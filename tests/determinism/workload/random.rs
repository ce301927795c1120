//! Seeded inputs, made with arithmetic that is the same on every target.

use crampon::convex::{Motion, overlap};
use crampon::math::{Pose, Rotation, Vector};
use crampon::ray::Ray;
use crampon::shape::{
    Capsule, Cone, Cuboid, Cylinder, Ellipsoid, Hull, Point, Posed, Rounded, Scaled, Segment,
    Shape, Sphere, Support, Triangle,
};

pub type Pair<A, B, const D: usize = 3> = (Posed<A, D>, Posed<B, D>);

pub struct Random {
    state: u32,
    /// Puts every number on a coarse grid, so that shapes are flat, aligned, concentric or just touching.
    pub is_awkward: bool,
}

impl Random {
    pub(super) const fn new() -> Self {
        Self { state: 0x2545_f491, is_awkward: false }
    }

    /// Marsaglia's xorshift, written out so that no package's release can move the hash.
    pub(super) fn below(&mut self, bound: u32) -> u32 {
        self.state ^= self.state << 13;
        self.state ^= self.state >> 17;
        self.state ^= self.state << 5;
        (self.state >> 8) % bound
    }

    pub(super) fn within(&mut self, low: f32, high: f32) -> f32 {
        let value = low + (high - low) * (self.below(1 << 24) as f32 / (1 << 24) as f32);
        if self.is_awkward { (value * 2.5) as i32 as f32 * 0.5 } else { value }
    }

    pub(super) fn vector<const D: usize>(&mut self, reach: f32) -> Vector<D> {
        Vector([(); D].map(|()| self.within(-reach, reach)))
    }

    fn size(&mut self) -> f32 {
        self.within(0.25, 1.0)
    }

    pub fn cuboid<const D: usize>(&mut self) -> Cuboid<D> {
        Cuboid::new([(); D].map(|()| self.size()))
    }

    pub fn cylinder(&mut self) -> Cylinder {
        Cylinder { radius: self.size(), half_height: self.size() }
    }

    pub(super) fn triangle<const D: usize>(&mut self) -> Triangle<D> {
        Triangle { vertices: [(); 3].map(|()| self.vector(1.0)) }
    }

    /// Any built-in shape; a hull has from 4 to 24 of these points.
    pub(super) fn shape<'a, const D: usize>(&mut self, points: &'a [[f32; D]; 24]) -> Shape<'a, D> {
        match self.below(14) {
            0 => Point.into(),
            1 => Sphere { radius: self.size() }.into(),
            2 => Capsule { radius: self.size(), half_height: self.size() }.into(),
            3 => self.cylinder().into(),
            4 => Cone { radius: self.size(), half_height: self.size() }.into(),
            5 => Ellipsoid { radii: self.cuboid().half_extents }.into(),
            6 => Segment { vertices: [self.vector(1.0), self.vector(1.0)] }.into(),
            7 => self.triangle().into(),
            8 | 9 => Hull::new(&points[self.below(21) as usize..]).expect("finite points").into(),
            10 => Rounded { shape: self.cuboid(), radius: 0.125 }.into(),
            11 => {
                let hull = Hull::new(points).expect("finite points");
                Scaled { shape: hull, scale: self.cuboid().half_extents }.into()
            }
            _ => self.cuboid().into(),
        }
    }

    pub(super) fn points<const D: usize>(&mut self) -> [[f32; D]; 24] {
        [(); 24].map(|()| self.vector(1.0).0)
    }

    pub(super) fn pose<const D: usize>(&mut self, reach: f32) -> Pose<D> {
        let rotation = loop {
            let quaternion =
                Rotation::<D>::from_quaternion([(); 4].map(|()| self.within(-1.0, 1.0)));
            if (0.01..=1.0).contains(&quaternion.to_quaternion().iter().map(|x| x * x).sum::<f32>())
            {
                break if self.is_awkward { quaternion } else { quaternion.normalized() };
            }
        };
        Pose::new(self.vector(reach), rotation)
    }

    pub(super) fn pair<const D: usize, A: Support<D>, B: Support<D>>(
        &mut self,
        a: A,
        b: B,
    ) -> Pair<A, B, D> {
        (a.at(self.pose(0.7)), b.at(self.pose(0.7)))
    }

    /// A pair whose bounding boxes overlap. Half of such pairs overlap themselves.
    pub fn near<A: Support + Copy>(&mut self, first: fn(&mut Self) -> A) -> Pair<A, Cuboid> {
        let wanted = self.below(2) == 0;
        loop {
            let (a, mut b) = (first(self).at(self.pose(0.0)), self.cuboid().at(self.pose(0.0)));
            let sides =
                [a.bounds(), b.bounds()].map(|bounds| bounds.expect("valid").half_extents());
            b.pose.position = self.vector(1.0);
            if !self.is_awkward {
                b.pose.position = b.pose.position.times(sides[0] + sides[1]);
            }
            if self.is_awkward || overlap(&a, &b) == Ok(wanted) {
                return (a, b);
            }
        }
    }

    pub(super) fn motion<const D: usize>(&mut self, turn: f32) -> Motion<D> {
        Motion::new(self.vector(2.0), self.vector(turn))
    }

    /// A ray from within `reach` of the origin, through a point within a quarter of that.
    pub(super) fn ray<const D: usize>(&mut self, reach: f32) -> Ray<D> {
        let origin = self.vector(reach);
        Ray::new(origin, self.vector(0.25 * reach) - origin)
    }
}
