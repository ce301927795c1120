//! The pairs of `--corners`: other shapes than the targets', and other seeds.

use super::{ALL_KINDS, Kind, Kind::*, Layout, PRIMITIVES, Query, Recipe, Travel};

type Family = (&'static str, [&'static [Kind]; 2]);

const LINKS: &[Kind] = &[Link18, Link102, Link152];
const FLAT_KINDS: &[Kind] = &[Cuboid, Sphere, Capsule, Polygon];

const PAIRS: &[Family] = &[
    ("around-one-box", [&[Cuboid], PRIMITIVES]),
    ("mix", [ALL_KINDS, ALL_KINDS]),
    ("sphere-sphere", [&[Sphere], &[Sphere]]),
    ("sphere-box", [&[Sphere], &[Cuboid]]),
    ("sphere-capsule", [&[Sphere], &[Capsule]]),
    ("capsule-capsule", [&[Capsule], &[Capsule]]),
    ("box-box", [&[Cuboid], &[Cuboid]]),
    ("triangle-box", [&[Triangle], &[Cuboid]]),
    ("triangle-capsule", [&[Triangle], &[Capsule]]),
    ("hull8", [&[Hull8], &[Hull8]]),
    ("robot", [LINKS, LINKS]),
    ("hull1000", [&[Hull1000], &[Hull1000]]),
    ("user", [&[Octahedron], &[Octahedron]]),
    ("2d-circles", [&[Sphere], &[Sphere]]),
    ("2d-rectangles", [&[Cuboid], &[Cuboid]]),
    ("2d-polygons", [&[Polygon], &[Polygon]]),
    ("2d-mix", [FLAT_KINDS, FLAT_KINDS]),
];

/// For the queries on one shape. The point stands for the ground, a ray's origin or itself.
const ALONE: &[Family] = &[
    ("box", [&[Cuboid], &[Point]]),
    ("mix", [ALL_KINDS, &[Point]]),
    ("sphere", [&[Sphere], &[Point]]),
    ("capsule", [&[Capsule], &[Point]]),
    ("cylinder", [&[Cylinder], &[Point]]),
    ("cone", [&[Cone], &[Point]]),
    ("robot", [LINKS, &[Point]]),
    ("hull1000", [&[Hull1000], &[Point]]),
    ("2d-mix", [FLAT_KINDS, &[Point]]),
];

/// A whole number of calls of 7 and of 100 pairs, for hulls too slow to have more.
const FEW: usize = 700;

impl Recipe {
    /// The workloads of a query, with up to `count` pairs each.
    pub fn corners(query: Query, count: usize) -> Vec<Self> {
        let (families, layout, travel) = match query {
            Query::Overlap | Query::Portal | Query::Contact | Query::Distance => {
                (PAIRS, Layout::Near, Travel::Still)
            }
            Query::Sweep | Query::TurningSweep => (PAIRS, Layout::Near, Travel::Approach),
            Query::Manifold => (PAIRS, Layout::Resting, Travel::Still),
            Query::WarmContact | Query::WarmManifold | Query::KeptManifold => {
                (PAIRS, Layout::Resting, Travel::Drift)
            }
            Query::GroundContact | Query::GroundManifold => {
                (ALONE, Layout::Grounded, Travel::Still)
            }
            Query::GroundSweep => (ALONE, Layout::Grounded, Travel::Approach),
            Query::Cast => (ALONE, Layout::Near, Travel::Approach),
            Query::Contains | Query::ClosestPoint | Query::Bounds => {
                (ALONE, Layout::Near, Travel::Still)
            }
        };
        let recipe = |&(family, [a, b]): &Family| Self {
            flat: family.starts_with("2d"),
            around_one: family.starts_with("around-one") || query == Query::Cast && a.len() == 1,
            count: if a == [Hull1000] { FEW } else { count },
            seed: 0xc0_4e45,
            ..Self::new(
                family,
                if layout == Layout::Grounded { [b, a] } else { [a, b] },
                layout,
                travel,
            )
        };
        families.iter().map(recipe).collect()
    }
}
