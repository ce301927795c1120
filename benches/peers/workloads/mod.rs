//! Seeded pairs of convex shapes. This folder needs `fastrand` and nothing else.

mod geometry;

use std::{f64::consts::TAU, ops::Range, sync::OnceLock};

use fastrand::Rng;
use geometry::{Difference, Point};

/// The answer for a pair that has none: shapes that are apart, or a sweep that misses.
pub const NONE: f32 = f32::INFINITY;
pub const PAIRS: usize = 4096;
const HULLS_OF_EACH_KIND: usize = 32;
const HALF_SIZES: Range<f64> = 0.25..1.0;
/// How deep resting shapes lie, as a share of their mean size.
const RESTING_DEPTHS: Range<f64> = 0.001..0.02;

/// `rivals/native/bodies.h` lists these in the same order.
#[derive(Clone, Copy, PartialEq)]
#[repr(u32)]
pub enum Kind {
    Cuboid,
    Sphere,
    Capsule,
    Cylinder,
    Cone,
    Hull16,
    Hull64,
}

use Kind::*;

const ALL_KINDS: &[Kind] = &[Cuboid, Sphere, Capsule, Cylinder, Cone, Hull16, Hull64];
const PRIMITIVES: &[Kind] = ALL_KINDS.split_at(5).0;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Body {
    pub kind: Kind,
    /// Half extents. A round shape has its radius, its half height along Y and its radius again.
    pub size: [f32; 3],
    pub position: [f32; 3],
    /// A unit quaternion, `[x, y, z, w]`.
    pub rotation: [f32; 4],
    /// How far the body moves in a sweep. A pair's first body stands still.
    pub motion: [f32; 3],
    /// A hull's place in [`hulls`].
    pub hull: usize,
}

pub type Pair = [Body; 2];

pub struct PooledHull {
    size: [f32; 3],
    pub points: Vec<[f32; 3]>,
}

/// The hulls of 16 vertices, then those of 64. Points lie on an ellipsoid, so each is a vertex.
pub fn hulls() -> &'static [PooledHull] {
    static POOL: OnceLock<Vec<PooledHull>> = OnceLock::new();
    POOL.get_or_init(|| {
        let mut random = Random(Rng::with_seed(0));
        let counts = [[16; HULLS_OF_EACH_KIND], [64; HULLS_OF_EACH_KIND]];
        counts.as_flattened().iter().map(|&count| random.hull(count)).collect()
    })
}

#[derive(Clone, Copy, PartialEq)]
pub enum Query {
    Overlap,
    /// MPR's estimate of the penetration.
    Portal,
    /// The true depth, and no answer for shapes that are apart.
    Contact,
    Distance,
    Sweep,
}

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// The bounding boxes overlap, and half the shapes do.
    Near,
    /// All overlap a little.
    Resting,
    /// Boxes that rest face on face.
    Stacked,
}

/// A workload before it is generated.
#[derive(Clone, Copy)]
pub struct Recipe {
    family: &'static str,
    /// The kinds that each pair's first and second shape are drawn from.
    pub kinds: [&'static [Kind]; 2],
    layout: Layout,
    /// No shapes overlap: the bounding boxes alone do, and a resting depth becomes a gap.
    apart: bool,
    /// The second body starts clear of the first, and moves to its place in the layout.
    moving: bool,
}

impl Recipe {
    pub fn all(query: Query) -> Vec<Self> {
        let families: [(_, [&[Kind]; 2]); 9] = [
            ("box-box", [&[Cuboid], &[Cuboid]]),
            ("capsule-box", [&[Capsule], &[Cuboid]]),
            ("cylinder-cylinder", [&[Cylinder], &[Cylinder]]),
            ("cylinder-box", [&[Cylinder], &[Cuboid]]),
            ("cone-capsule", [&[Cone], &[Capsule]]),
            ("hull16", [&[Hull16], &[Hull16]]),
            ("hull64", [&[Hull64], &[Hull64]]),
            ("mix-primitives", [PRIMITIVES, PRIMITIVES]),
            ("mix-all", [ALL_KINDS, ALL_KINDS]),
        ];
        let moving = query == Query::Sweep;
        let recipe = |(family, kinds), layout| Self { family, kinds, layout, apart: false, moving };
        let layouts = |family| [recipe(family, Layout::Near), recipe(family, Layout::Resting)];
        let mut recipes: Vec<_> = families.into_iter().flat_map(layouts).collect();
        recipes.insert(2, recipe(families[0], Layout::Stacked));
        // Shapes that overlap have a distance of zero, which leaves most of that query untimed.
        if query == Query::Distance {
            recipes
                .extend(recipes.clone().into_iter().map(|recipe| Self { apart: true, ..recipe }));
        }
        recipes
    }

    pub fn is_mix(&self) -> bool {
        self.kinds[0].len() > 1
    }

    pub fn has_hulls(&self) -> bool {
        self.kinds[0].iter().any(|kind| !PRIMITIVES.contains(kind))
    }

    pub fn name(&self) -> String {
        let layout = match self.layout {
            Layout::Near => "near",
            Layout::Resting => "resting",
            Layout::Stacked => "face-on-face",
        };
        let apart = if self.apart { "-apart" } else { "" };
        format!("{}/{layout}{apart}", self.family)
    }

    pub fn generate(&self) -> Vec<Pair> {
        let seed = self.family.bytes().fold(self.layout as u64, |seed, byte| {
            seed.wrapping_mul(131).wrapping_add(byte.into())
        });
        let mut random = Random(Rng::with_seed(seed));
        let overlaps =
            |index: usize| !self.apart && (self.layout != Layout::Near || index < PAIRS / 2);
        let mut placed: Vec<_> =
            (0..PAIRS).map(|index| self.place(&mut random, overlaps(index))).collect();
        random.0.shuffle(&mut placed);
        let mut pairs = Vec::new();
        for (mut pair, mut offset) in placed {
            if self.moving {
                let ray = (offset.unit() + random.direction() * 0.7).unit();
                let start = ray * (Difference(&pair).touch(ray).0 * random.within(1.2..2.0));
                pair[1].motion = (offset - start).narrow();
                offset = start;
            }
            pair[1].position = (Point::widen(pair[0].position) + offset).narrow();
            pairs.push(pair);
        }
        pairs
    }

    /// Two bodies, and the offset of the second from the first.
    fn place(&self, random: &mut Random, overlapping: bool) -> (Pair, Point) {
        let mut pair = self.kinds.map(|kinds| random.body(kinds));
        let size = pair.iter().flat_map(|body| body.size).sum::<f32>() / 3.0;
        let depth = f64::from(size) * random.within(RESTING_DEPTHS);
        let gap = if overlapping { -depth } else { depth };
        let offset = match self.layout {
            Layout::Near => match random.near(Difference(&pair), overlapping) {
                Some(offset) => offset,
                None => return self.place(random, overlapping),
            },
            Layout::Resting => {
                let ray = random.direction();
                let (touch, normal) = Difference(&pair).touch(ray);
                ray * (touch + gap / normal.dot(ray))
            }
            Layout::Stacked => random.stack(&mut pair, gap),
        };
        (pair, offset)
    }
}

struct Random(Rng);

impl Random {
    fn within(&mut self, range: Range<f64>) -> f64 {
        range.start + (range.end - range.start) * self.0.f64()
    }

    /// Uniform on the unit sphere of any dimension.
    fn unit<const N: usize>(&mut self) -> [f64; N] {
        loop {
            let point = [(); N].map(|()| self.within(-1.0..1.0));
            let length = point.iter().map(|x| x * x).sum::<f64>().sqrt();
            if (0.1..1.0).contains(&length) {
                return point.map(|x| x / length);
            }
        }
    }

    fn direction(&mut self) -> Point {
        Point(self.unit())
    }

    fn hull(&mut self, count: usize) -> PooledHull {
        let size = Point::from_fn(|_| self.within(HALF_SIZES));
        let stretch = |unit: Point| Point::from_fn(|axis| unit.0[axis] * size.0[axis]);
        let points: Vec<_> = (0..count).map(|_| stretch(self.direction())).collect();
        let centre =
            points.iter().fold(Point([0.0; 3]), |sum, &point| sum + point * (count as f64).recip());
        let points = points.iter().map(|&point| (point - centre).narrow()).collect();
        PooledHull { size: size.narrow(), points }
    }

    fn body(&mut self, kinds: &[Kind]) -> Body {
        let kind = kinds[self.0.u32(..kinds.len() as u32) as usize];
        let hull = self.0.u32(..HULLS_OF_EACH_KIND as u32) as usize
            + if kind == Hull64 { HULLS_OF_EACH_KIND } else { 0 };
        let [x, y, z] = Point::from_fn(|_| self.within(HALF_SIZES)).narrow();
        let size = match kind {
            Cuboid => [x, y, z],
            Sphere => [x, 0.0, x],
            Capsule | Cylinder | Cone => [x, y, x],
            Hull16 | Hull64 => hulls()[hull].size,
        };
        let position = Point::from_fn(|_| self.within(-10.0..10.0)).narrow();
        Body {
            kind,
            size,
            position,
            rotation: self.unit().map(|x| x as f32),
            motion: [0.0; 3],
            hull,
        }
    }

    /// One draw from the offsets at which the bounding boxes overlap, if it has the wanted outcome.
    fn near(&mut self, difference: Difference, overlapping: bool) -> Option<Point> {
        let offset = Point::from_fn(|axis| {
            let along = Point::from_fn(|other| f64::from(other == axis));
            let [low, high] = [-1.0, 1.0].map(|sign| difference.support(along * sign).0[axis]);
            self.within(low..high)
        });
        ((offset.length() < difference.touch(offset.unit()).0) == overlapping).then_some(offset)
    }

    /// Lays the second box on the first one's top face. Half the stacks stand upright, where the
    /// faces are exactly parallel; the rest are parallel to within rounding.
    fn stack(&mut self, [below, above]: &mut Pair, gap: f64) -> Point {
        if self.0.bool() {
            below.rotation = self.yawed([0.0, 0.0, 0.0, 1.0]);
        }
        above.rotation = self.yawed(below.rotation);
        let mut offset = Point(below.size.map(|half| f64::from(half) * self.within(-1.0..1.0)));
        offset.0[1] = f64::from(below.size[1] + above.size[1]) + gap;
        offset.turned(below.rotation)
    }

    /// The rotation after a random turn about its own Y axis.
    fn yawed(&mut self, rotation: [f32; 4]) -> [f32; 4] {
        let ([x, y, z, w], (sin, cos)) = (rotation.map(f64::from), self.within(0.0..TAU).sin_cos());
        [x * cos - z * sin, y * cos + w * sin, z * cos + x * sin, w * cos - y * sin]
            .map(|x| x as f32)
    }
}
