//! A body's manifolds with a level, kept from frame to frame, against fresh ones.

use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use crampon::convex::{Manifold, PairCache};
use crampon::math::Pose;
use crampon::scene::{Composite, HeightField};
use crampon::shape::Support;
use fastrand::Rng;

use super::families::in_cube;
use super::levels::{UP, any_pose, any_shape, least_distance, manifolds};

#[test]
fn kept_manifolds_are_within_their_bound_carry_their_points_and_see_an_edit() {
    let rng = &mut Rng::with_seed(7);
    let heights: Vec<_> = (0..81).map(|_| AtomicU16::new(rng.u16(..60))).collect();
    let field = HeightField::new(&heights[..], [9, 9], [0.5, 0.001, 0.5]).unwrap();
    let (field, mut carried) = (field.at([-2.0, 0.0, -2.0]), 0);
    for _ in 0..100 {
        let mut body = any_shape(rng).at(Pose::from([0.0, 2.0, 0.0]) * any_pose(rng, 0.3));
        body.pose.position[1] -=
            0.003 + 3.0 * field.sweep(&body, UP * -3.0).unwrap().unwrap().impact.time;
        let (mut caches, mut last) = ([PairCache::EMPTY; 8], Vec::<Manifold>::new());
        for frame in 0..12 {
            body.pose.position += in_cube(rng, 0.001, false).into();
            if frame == 6 {
                heights.iter().for_each(|height| _ = height.fetch_xor(32, Relaxed));
            }
            let mut found = Vec::new();
            let count = if frame == 9 { 1 } else { 8 };
            field
                .manifolds_cached(&body, 0.02, &mut caches[..count], |one, previous| {
                    for (point, place) in one.points.iter().zip(previous).filter(|_| frame != 10) {
                        assert!(
                            place.is_none_or(
                                |place| last[place / 4].points[place % 4].id == point.id
                            )
                        );
                        carried += usize::from(place.is_some());
                    }
                    found.push(one.clone());
                })
                .unwrap();
            let fresh = manifolds(&field, &body, 0.02);
            assert!(
                (least_distance(&found).min(0.01) - least_distance(&fresh).min(0.01)).abs() < 0.01,
                "{found:?} {fresh:?}"
            );
            assert!(frame != 6 || found == fresh);
            last = found;
        }
    }
    assert!(carried > 800, "{carried}");
}
