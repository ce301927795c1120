//! Seeded pairs of convex shapes. This folder needs `fastrand` and nothing else.

mod corners;
mod geometry;
mod pool;
mod random;
pub mod worlds;

use std::ops::Range;

use geometry::{Difference, Point};
pub use pool::hulls;
use random::Random;

/// The answer for a pair that has none: shapes that are apart, or a sweep that misses.
pub const NONE: f32 = f32::INFINITY;
/// How near the points of a kept manifold are: Box3D's speculative distance, which it has built in.
pub const MARGIN: f32 = 0.02;
pub const PAIRS: usize = 4096;
const HALF_SIZES: Range<f64> = 0.25..1.0;
/// How deep resting shapes lie, as a share of their mean size.
const RESTING_DEPTHS: Range<f64> = 0.001..0.02;

/// `rivals/native/bodies.h` lists the first seven in the same order; only parry meets the rest.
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
    Hull8,
    Hull1000,
    /// The hull of a robot's link: long, with its points crowded at the ends.
    Link18,
    Link102,
    Link152,
    Triangle,
    /// Stands for a shape that the user defines by its support function.
    Octahedron,
    /// A prism along Z, whose first eight points are a polygon of two dimensions.
    Polygon,
    Point,
}

use Kind::{Capsule, Cone, Cuboid, Cylinder, Hull16, Hull64, Sphere};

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

impl Body {
    /// The angle about Z through which the body turns, where a query turns it as it moves.
    pub fn turn(&self) -> f32 {
        0.3 * self.motion[1]
    }

    /// The body at the end of its motion and its turn.
    pub fn moved(&self) -> Self {
        let ([x, y, z, w], (sin, cos)) = (self.rotation, (self.turn() / 2.0).sin_cos());
        let rotation = [x * cos - y * sin, y * cos + x * sin, z * cos + w * sin, w * cos - z * sin];
        let position = (Point::widen(self.position) + Point::widen(self.motion)).narrow();
        Self { position, rotation, ..*self }
    }
}

#[derive(Clone, Copy, PartialEq)]
#[repr(u32)]
pub enum Query {
    Overlap,
    /// MPR's estimate of the penetration.
    Portal,
    /// The true depth, and no answer for shapes that are apart.
    Contact,
    Distance,
    Sweep,
    TurningSweep,
    Manifold,
    WarmContact,
    WarmManifold,
    /// A manifold with a [`MARGIN`] and a cache.
    KeptManifold,
    /// The second body against the half-space under Y = 0.
    GroundContact,
    GroundManifold,
    GroundSweep,
    /// The first body against the second one's path, as a ray.
    Cast,
    /// The first body against the second one's position.
    Contains,
    ClosestPoint,
    Bounds,
}

impl Query {
    /// The frames that a query's passes take in turn: a warm one has the pairs before and after they move.
    pub fn frames(self, pairs: &[Pair]) -> Vec<Vec<Pair>> {
        let mut frames = vec![pairs.to_vec()];
        if matches!(self, Self::WarmContact | Self::WarmManifold | Self::KeptManifold) {
            frames.push(pairs.iter().map(|[a, b]| [*a, b.moved()]).collect());
        }
        frames
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// The bounding boxes overlap, and half the shapes do.
    Near,
    /// All overlap a little.
    Resting,
    /// Boxes that rest face on face.
    Stacked,
    /// The second body lies on the ground, and half of them overlap it.
    Grounded,
}

/// How each pair's second body moves.
#[derive(Clone, Copy, PartialEq)]
enum Travel {
    Still,
    /// It starts clear of the first, and moves to its place in the layout.
    Approach,
    /// It moves from its place by 0.01% to 1% of its size, as in one frame of a simulation.
    Drift,
}

/// A workload before it is generated.
#[derive(Clone, Copy)]
pub struct Recipe {
    pub family: &'static str,
    /// The kinds that each pair's first and second shape are drawn from.
    pub kinds: [&'static [Kind]; 2],
    layout: Layout,
    /// No shapes overlap: the bounding boxes alone do, and a resting depth becomes a gap.
    apart: bool,
    travel: Travel,
    /// The bodies lie in the plane Z = 0 and turn about Z, for the queries of two dimensions.
    pub flat: bool,
    /// Every pair has the same first body.
    pub around_one: bool,
    pub count: usize,
    seed: u64,
}

impl Recipe {
    fn new(
        family: &'static str,
        kinds: [&'static [Kind]; 2],
        layout: Layout,
        travel: Travel,
    ) -> Self {
        let (apart, flat, around_one, seed) = (false, false, false, layout as u64);
        Self { family, kinds, layout, apart, travel, flat, around_one, count: PAIRS, seed }
    }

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
        let travel = match query {
            Query::Sweep => Travel::Approach,
            Query::KeptManifold => Travel::Drift,
            _ => Travel::Still,
        };
        let recipe = |(family, kinds), layout| Self::new(family, kinds, layout, travel);
        let layouts = |family| [recipe(family, Layout::Near), recipe(family, Layout::Resting)];
        let mut recipes: Vec<_> = families.into_iter().flat_map(layouts).collect();
        recipes.insert(2, recipe(families[0], Layout::Stacked));
        recipes.retain(|recipe| query != Query::KeptManifold || recipe.layout != Layout::Near);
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
            Layout::Grounded => "grounded",
        };
        let apart = if self.apart { "-apart" } else { "" };
        format!("{}/{layout}{apart}", self.family)
    }

    pub fn generate(&self) -> Vec<Pair> {
        let mix = |seed: u64, byte: u8| seed.wrapping_mul(131).wrapping_add(byte.into());
        let mut random = Random::new(self.family.bytes().fold(self.seed, mix), self.flat);
        let first = self.around_one.then(|| random.body(self.kinds[0]));
        let all_overlap = matches!(self.layout, Layout::Resting | Layout::Stacked);
        let overlaps = |index: usize| !self.apart && (all_overlap || index < self.count / 2);
        let mut placed: Vec<_> =
            (0..self.count).map(|index| self.place(&mut random, first, overlaps(index))).collect();
        random.source.shuffle(&mut placed);
        let mut pairs = Vec::new();
        for (mut pair, mut offset) in placed {
            if self.travel == Travel::Approach {
                let start = if self.layout == Layout::Grounded {
                    offset + Point([0.0, 1.0, 0.0]) + random.direction() * 0.7
                } else {
                    let ray = (offset.unit() + random.direction() * 0.7).unit();
                    ray * (Difference(&pair).touch(ray).0 * random.within(1.2..2.0))
                };
                pair[1].motion = (offset - start).narrow();
                offset = start;
            } else if self.travel == Travel::Drift {
                pair[1].motion =
                    (random.direction() * 10f64.powf(random.within(-4.0..-2.0))).narrow();
            }
            pair[1].position = (Point::widen(pair[0].position) + offset).narrow();
            pairs.push(pair);
        }
        pairs
    }

    /// Two bodies, and the offset of the second from the first.
    fn place(&self, random: &mut Random, first: Option<Body>, overlapping: bool) -> (Pair, Point) {
        let mut pair = self.kinds.map(|kinds| random.body(kinds));
        pair[0] = first.unwrap_or(pair[0]);
        let size = pair.iter().flat_map(|body| body.size).sum::<f32>() / 3.0;
        let depth = f64::from(size) * random.within(RESTING_DEPTHS);
        let gap = if overlapping { -depth } else { depth };
        let offset = match self.layout {
            Layout::Near => match random.near(Difference(&pair), overlapping) {
                Some(offset) => offset,
                None => return self.place(random, first, overlapping),
            },
            Layout::Resting => {
                let ray = random.direction();
                let (touch, normal) = Difference(&pair).touch(ray);
                ray * (touch + gap / normal.dot(ray))
            }
            Layout::Stacked => random.stack(&mut pair, gap),
            Layout::Grounded => {
                pair[0].position[1] = 0.0;
                let up = Point([0.0, 1.0, 0.0]);
                up * (Difference(&pair).support(up).dot(up) + gap)
            }
        };
        (pair, offset)
    }
}
