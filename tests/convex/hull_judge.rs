//! What makes a prepared hull right, by its own points in `f64`.

use crampon::lanes::Block;
use crampon::math::Vector;
use crampon::shape::{Hull, PreparedHull, Support};
use fastrand::Rng;

use super::families::in_cube;
use super::judge;
use super::reference::{dot, sub, widen};

pub fn prepare<const D: usize>(points: &[[f32; D]]) -> PreparedHull<Vec<Block>, D> {
    PreparedHull::build(vec![Block::ZERO; PreparedHull::blocks_needed(points.len())], points)
        .unwrap()
}

/// Panics unless the prepared hull reaches as far as the points, and its faces are flat and close round them.
pub fn judge_hull<const D: usize>(points: &[[f32; D]], rng: &mut Rng) {
    let hull = prepare(points);
    let outline = Hull::new(points).unwrap().outline();
    let size = f64::from(outline.half_extents.max_norm());
    let rounding = 2e-6 * (size + f64::from(outline.center.max_norm()));
    assert!(hull.corners().iter().all(|corner| points.contains(corner)));
    let normals = hull.faces().take(40).flat_map(|face| [face.normal, -face.normal]);
    for direction in
        normals.chain((0..40).map(|_| Vector(in_cube(rng, 1.0, false)).resized().normalized()))
    {
        let height = |point: &[f32; D]| dot(widen(*point), widen(direction.0));
        let lost =
            points.iter().map(height).fold(f64::MIN, f64::max) - height(&hull.support(direction).0);
        assert!(lost <= rounding, "{lost:e} along {direction:?} of {points:?}");
    }
    for face in hull.faces() {
        let (normal, ring) = (
            judge::unit_normal(face.normal.0).unwrap(),
            Vec::from_iter(face.corners().map(|at| widen(hull.corners()[at]))),
        );
        assert!(ring.len() >= D);
        let above = |point| dot(sub(point, ring[0]), normal);
        assert!(
            ring.iter().all(|&corner| above(corner).abs() <= 0.03 * size + rounding),
            "{face:?} of {points:?}"
        );
        assert!(
            points.iter().all(|&point| above(widen(point)) <= 0.03 * size + rounding),
            "{face:?} of {points:?}"
        );
    }
    if D == 2 {
        let count = hull.corners().len();
        return assert_eq!(hull.faces().len(), if count > 2 { count } else { 0 });
    }
    let mut sides = Vec::new();
    for (index, face) in hull.faces().enumerate() {
        sides.extend(
            face.corners().zip(face.corners().cycle().skip(1)).map(|(from, to)| (from, to, index)),
        );
    }
    let halves = hull.edges().flat_map(|edge| {
        [0, 1].map(|end| (edge.corners[end], edge.corners[1 - end], edge.faces[end]))
    });
    let mut halves: Vec<_> = halves.collect();
    sides.sort_unstable();
    halves.sort_unstable();
    assert_eq!(sides, halves, "{points:?}");
    assert!(sides.iter().all(|&(from, to, _)| hull.neighbours(from).any(|other| other == to)));
    sides.dedup_by_key(|side| side.0);
    assert!(
        sides.is_empty() || sides.len() + hull.faces().len() == halves.len() / 2 + 2,
        "{points:?}"
    );
}
