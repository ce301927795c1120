//! The hulls that bodies share.

use std::{f64::consts::TAU, sync::OnceLock};

use super::{HALF_SIZES, Kind, geometry::Point, random::Random};

pub const HULLS_OF_EACH_KIND: usize = 32;

/// The kinds in the pool's order, with their numbers of points.
const KINDS: [(Kind, usize); 10] = [
    (Kind::Hull16, 16),
    (Kind::Hull64, 64),
    (Kind::Hull8, 8),
    (Kind::Hull1000, 1000),
    (Kind::Link18, 18),
    (Kind::Link102, 102),
    (Kind::Link152, 152),
    (Kind::Triangle, 3),
    (Kind::Octahedron, 6),
    (Kind::Polygon, 16),
];

pub struct PooledHull {
    pub size: [f32; 3],
    pub points: Vec<[f32; 3]>,
    /// A [`Kind::Polygon`]'s corners, counter-clockwise.
    pub outline: Vec<[f32; 2]>,
}

/// Points lie on a curved surface, so each is a vertex.
pub fn hulls() -> &'static [PooledHull] {
    static POOL: OnceLock<Vec<PooledHull>> = OnceLock::new();
    POOL.get_or_init(|| {
        let mut random = Random::new(0, false);
        let kinds = KINDS.iter().flat_map(|&kind| [kind; HULLS_OF_EACH_KIND]);
        kinds.map(|(kind, count)| hull(&mut random, kind, count)).collect()
    })
}

/// Where a kind's hulls start in the pool; zero if it has none.
pub fn first_of(kind: Kind) -> usize {
    KINDS.iter().position(|&(pooled, _)| pooled == kind).unwrap_or(0) * HULLS_OF_EACH_KIND
}

fn hull(random: &mut Random, kind: Kind, count: usize) -> PooledHull {
    let is_link = matches!(kind, Kind::Link18 | Kind::Link102 | Kind::Link152);
    let mut size = Point::from_fn(|_| random.within(HALF_SIZES));
    if is_link {
        size.0 = [0.3, 0.3, size.0[2].max(0.6)];
    }
    let mut angles = Vec::new();
    let mut on_unit_shape = |index: usize| match kind {
        Kind::Octahedron => {
            Point::from_fn(|axis| f64::from(axis == index / 2) * [1.0, -1.0][index % 2])
        }
        Kind::Polygon => {
            angles.push((index as f64 + random.within(0.0..0.8)) * TAU / 8.0);
            let (sin, cos) = angles[index % 8].sin_cos();
            Point([cos, sin, [1.0, -1.0][index / 8]])
        }
        _ if is_link => {
            let Point([x, y, z]) = random.direction();
            Point([x, y, 0.3 * z + 0.7f64.copysign(z)])
        }
        _ => random.direction(),
    };
    let stretch = |unit: Point| Point::from_fn(|axis| unit.0[axis] * size.0[axis]);
    let points: Vec<_> = (0..count).map(|index| stretch(on_unit_shape(index))).collect();
    let centre =
        points.iter().fold(Point([0.0; 3]), |sum, &point| sum + point * (count as f64).recip());
    let points: Vec<_> = points.iter().map(|&point| (point - centre).narrow()).collect();
    let outline = points.iter().take(angles.len() / 2).map(|&[x, y, _]| [x, y]).collect();
    PooledHull { size: size.narrow(), points, outline }
}
