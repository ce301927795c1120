//! The routes for bodies on a level. Inner edges are corrected, as they are in the other libraries.

use std::hint::black_box;

use parry3d::{
    math::{Pose, Vector},
    query::{self, DefaultQueryDispatcher, PersistentQueryDispatcher},
    shape::{HeightFieldFlags, SharedShape, TriMeshFlags},
    utils::Array2,
};

use super::{
    pairs::{Manifold, cast_options},
    pose, vector,
};
use crate::{
    Route,
    level::Level,
    workloads::{Kind, NONE},
};

/// # Safety
///
/// The level's slices must still be there.
pub unsafe fn route(level: &Level) -> Route {
    // SAFETY: the caller says so, and nothing of them is kept.
    let (triangles, heights, bodies, hull) = unsafe {
        (level.triangles.get(), level.heights.get(), level.bodies.get(), level.hull.get())
    };
    let (ground, place) = if heights.is_empty() {
        let vertices = triangles.as_flattened().iter().copied().map(vector).collect();
        let indices =
            (0..triangles.len() as u32).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]).collect();
        (
            SharedShape::trimesh_with_flags(
                vertices,
                indices,
                TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED,
            )
            .unwrap(),
            Pose::IDENTITY,
        )
    } else {
        let side = heights.len().isqrt();
        let (width, flags) = (level.cell * (side - 1) as f32, HeightFieldFlags::FIX_INTERNAL_EDGES);
        let heights = Array2::from_fn(side, side, |row, column| heights[row * side + column]);
        let field =
            SharedShape::heightfield_with_flags(heights, Vector::new(width, 1.0, width), flags);
        (field, Pose::translation(width / 2.0, 0.0, width / 2.0))
    };
    let [x, y, z] = bodies[0].size;
    let solid = match bodies[0].kind {
        Kind::Cuboid => SharedShape::cuboid(x, y, z),
        Kind::Sphere => SharedShape::ball(x),
        Kind::Capsule => SharedShape::capsule_y(y, x),
        Kind::Cylinder => SharedShape::cylinder(y, x),
        _ => {
            SharedShape::convex_hull(&hull.iter().copied().map(vector).collect::<Vec<_>>()).unwrap()
        }
    };
    let bodies: Vec<_> =
        bodies.iter().map(|body| (place.inv_mul(&pose(body)), vector(body.motion))).collect();
    let (margin, mut manifolds, mut workspace) = (level.margin, Vec::<Manifold>::new(), None);
    Route::new(c"parry", move |answers| {
        for ((pose, motion), answer) in bodies.iter().zip(answers) {
            *answer = if margin < 0.0 {
                let hit = query::cast_shapes(
                    &Pose::IDENTITY,
                    Vector::ZERO,
                    &*ground,
                    pose,
                    *motion,
                    &*solid,
                    cast_options(0.0),
                );
                black_box(hit.unwrap()).map_or(NONE, |hit| hit.time_of_impact)
            } else {
                DefaultQueryDispatcher
                    .contact_manifolds(
                        pose,
                        &*ground,
                        &*solid,
                        margin,
                        &mut manifolds,
                        &mut workspace,
                    )
                    .unwrap();
                manifolds
                    .iter()
                    .flat_map(|manifold| &manifold.points)
                    .map(|point| point.dist)
                    .fold(NONE, f32::min)
            };
        }
    })
}
