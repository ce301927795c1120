//! A world of blocks as a source of pieces. A crate slides over it, feels no seam, and stops at a step.
//!
//! `cargo run --release --example blocks` writes `blocks.png`.

mod common;

use core::ops::ControlFlow::{self, Continue};

use common::{Camera, Outcome, UP, add, by_slot, storage};
use crampon::math::{Aabb, Pose, Rotation, Vector};
use crampon::scene::{ALL_LAYERS, Composite, Item, Piece, Scene};
use crampon::shape::{Cuboid, Support};

const SIDE: usize = 16;
const LAYERS: usize = 4;

/// Unit cubes, by X, Y and Z. Nothing is built from them, so a game may change any block at any time.
struct Blocks {
    is_solid: [[[bool; SIDE]; LAYERS]; SIDE],
    cube: Cuboid,
}

impl Composite for Blocks {
    fn bounds(&self) -> Aabb {
        Aabb::new([0.0; 3], [SIDE, LAYERS, SIDE].map(|count| count as f32))
    }

    fn pieces<'a>(
        &'a self,
        near: &Aabb,
        visit: &mut dyn FnMut(u32, Piece<'a>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        // A box that only touches a block reaches into it too.
        let cells = |axis: usize, count: usize| {
            (near.min[axis].ceil() - 1.0) as usize..=(near.max[axis] as usize).min(count - 1)
        };
        for x in cells(0, SIDE) {
            for y in cells(1, LAYERS) {
                for z in cells(2, SIDE).filter(|&z| self.is_solid[x][y][z]) {
                    let cube = (&self.cube as &dyn Support).at([x, y, z].map(|at| at as f32 + 0.5));
                    visit(((x * LAYERS + y) * SIDE + z) as u32, Piece::Solid(cube))?;
                }
            }
        }
        Continue(())
    }
}

fn main() -> Outcome {
    // A floor at a height of 1, with steps that start at an X of 12.
    let height = |x: usize| x.saturating_sub(11).min(LAYERS - 1);
    let is_solid = std::array::from_fn(|x| std::array::from_fn(|y| [y <= height(x); SIDE]));
    let blocks = Blocks { is_solid, cube: Cuboid::new([0.5; 3]) };
    let (mut slots, mut nodes) = storage(2);
    let mut scene: Scene<Cuboid> = Scene::new(&mut slots, &mut nodes)?;
    add(&mut scene, Item::composite(blocks.at([0.0; 3])))?;

    // It is a little sunk, as a solver leaves it, so each block's side is in its way.
    let yaw = Rotation::from_axis_angle(UP, 0.5);
    let mut body = Cuboid::new([0.7, 0.5, 0.7]).at(Pose::new([2.0, 1.498, 5.0], yaw));
    let (stride, mut strides) = (Vector([0.11, 0.0, 0.04]), 0);
    let stop = loop {
        let mut normals = Vec::new();
        scene.manifolds(&body, 0.0, ALL_LAYERS, |_, manifold| normals.push(manifold.normal))?;
        assert!(
            matches!(normals[..], [only] if (only - UP).length() < 1e-3),
            "a seam: {normals:?}"
        );
        let found = scene.sweep_where(&body, stride, ALL_LAYERS, |found| {
            found.impact.contact.normal.dot(stride.normalized()) < -0.01
        })?;
        body.pose.position += stride * found.map_or(1.0, |found| found.impact.time);
        strides += 1;
        if let Some(found) = found {
            break found.impact.contact;
        }
    };
    assert!((stop.point_a[0] - 12.0).abs() < 1e-3 && stop.normal[0] < -0.999, "{stop:?}");
    println!(
        "{strides} strides over the floor without a seam, to the step at {:?}",
        stop.point_a.0
    );

    add(&mut scene, Item::shape(body))?;
    Camera::new([-3.0, 10.0, 24.0], [9.0, 1.0, 8.0]).shoot(&scene, by_slot)?.save("blocks.png")
}
