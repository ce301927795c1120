//! Levels in every form, each as a scene that stands turned and moved, and is asked in its own frame.

use std::ops::ControlFlow::Continue;

use crampon::convex::{Impact, Manifold, contact};
use crampon::math::{Pose, Vector};
use crampon::scene::{
    ALL_LAYERS, Block, Composite, Compound, HeightField, Item, MeshInstance, Scene, Slot, Tree,
};
use crampon::shape::{Cuboid, Posed, Shape, Support, Triangle};
use fastrand::Rng;

use super::families::between;
use super::levels::{any_pose, block, build, sheet, terrain};

pub type Body = Posed<Shape<'static>>;

fn kept<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

/// Some items, and their pieces as they stand.
#[derive(Default)]
pub struct Parts(Vec<Item<'static>>, Vec<Body>);

impl Parts {
    fn of_triangles(item: Item<'static>, triangles: &[Triangle]) -> Self {
        Self(vec![item], triangles.iter().map(|&one| Shape::from(one).at([0.0; 3])).collect())
    }

    pub fn mesh(triangles: &[Triangle]) -> Self {
        Self::of_triangles(Item::mesh(kept(build(triangles)).at([0.0; 3])), triangles)
    }

    /// The same surface from a mesh that is stretched and mirrored.
    fn instance(triangles: &[Triangle]) -> Self {
        let scale = Vector([-3.0, 0.7, 1.9]);
        let shrunk = |one: &Triangle| Triangle {
            vertices: one.vertices.map(|at| at.zip(scale, |own, by| own / by)),
        };
        let mesh = kept(build(&triangles.iter().map(shrunk).collect::<Vec<_>>()));
        let instance = kept(MeshInstance::new(mesh.borrowed()).scaled(scale).unwrap());
        Self::of_triangles(Item::composite(instance.at([0.0; 3])), triangles)
    }

    /// Over the square from -4 to 4.
    pub fn field(
        cells: usize,
        is_two_sided: bool,
        mut height: impl FnMut(f32, f32) -> f32,
    ) -> Self {
        let (side, cell) = (cells + 1, 8.0 / cells as f32);
        let at = |step: usize| step as f32 * cell - 4.0;
        let heights: Vec<u16> = (0..side * side)
            .map(|index| (height(at(index % side), at(index / side)) * 4096.0 + 8192.0) as u16)
            .collect();
        let corner =
            |x: usize, z: usize| [at(x), f32::from(heights[z * side + x]) / 4096.0 - 2.0, at(z)];
        let halves = |(x, z): (usize, usize)| {
            [corner(x, z + 1), corner(x + 1, z)]
                .map(|third| Triangle::new(corner(x, z), corner(x + 1, z + 1), third))
        };
        let triangles: Vec<_> = (0..cells * cells)
            .map(|index| (index % cells, index / cells))
            .flat_map(halves)
            .collect();
        let field = HeightField::new(heights, [side; 2], [cell, 1.0 / 4096.0, cell]).unwrap();
        let field = kept(if is_two_sided { field.two_sided() } else { field });
        Self::of_triangles(Item::composite(field.at([-4.0, -2.0, -4.0])), &triangles)
    }

    fn compound(parts: Vec<Body>) -> Self {
        let blocks = vec![Block::ZERO; Compound::blocks_needed(parts.len())];
        Self(
            vec![Item::composite(kept(Compound::new(parts.clone(), blocks).unwrap()).at([0.0; 3]))],
            parts,
        )
    }

    fn items(parts: Vec<Body>) -> Self {
        Self(parts.iter().map(|&part| Item::shape(part)).collect(), parts)
    }

    fn and(self, other: Self) -> Self {
        Self([self.0, other.0].concat(), [self.1, other.1].concat())
    }
}

pub struct Ground {
    pub name: &'static str,
    scene: Scene<'static>,
    place: Pose,
    pub pieces: Vec<Body>,
    tree: Tree<Vec<Block>>,
}

impl Ground {
    pub fn new(name: &'static str, Parts(items, pieces): Parts, place: Pose) -> Self {
        let (slots, blocks) = (vec![Slot::EMPTY; 64], vec![Block::ZERO; Scene::blocks_needed(64)]);
        let mut scene = Scene::new(slots.leak(), blocks.leak()).unwrap();
        for item in items {
            let handle = scene.insert(item).unwrap();
            scene.set_pose(handle, place * item.pose()).unwrap();
        }
        let mut tree = Tree::new(vec![Block::ZERO; Tree::blocks_needed(pieces.len())]);
        tree.rebuild(pieces.len(), |index| pieces[index].bounds().unwrap()).unwrap();
        Self { name, scene, place, pieces, tree }
    }

    fn placed(&self, body: &Body) -> Body {
        body.shape.at(self.place * body.pose)
    }

    pub fn manifolds(&self, body: &Body, margin: f32) -> Vec<Manifold> {
        let mut found = Vec::new();
        self.scene
            .manifolds(&self.placed(body), margin, ALL_LAYERS, |_, one| found.push(one.clone()))
            .unwrap();
        for one in &mut found {
            one.normal = self.place.rotation.inverse().apply(one.normal);
            for point in &mut one.points {
                (point.point_a, point.point_b) = (
                    self.place.apply_inverse(point.point_a),
                    self.place.apply_inverse(point.point_b),
                );
            }
        }
        found
    }

    /// The first touch whose normal has less than some cosine with the move. Only its normal is in the level's frame.
    pub fn sweep(&self, body: &Body, push: Vector, cosine: f32) -> Option<Impact> {
        let push = self.place.rotation.apply(push);
        let found = self.scene.sweep_where(&self.placed(body), push, ALL_LAYERS, |found| {
            found.impact.contact.normal.dot(push.normalized()) < cosine
        });
        let mut impact = found.unwrap()?.impact;
        impact.contact.normal = self.place.rotation.inverse().apply(impact.contact.normal);
        Some(impact)
    }

    /// The least signed distance to any one piece, up to 0.1.
    pub fn gap(&self, body: &Body) -> f32 {
        let mut least = 0.1f32;
        self.tree.overlapping::<()>(&body.bounds().unwrap().grown(0.1), |index| {
            least = least.min(contact(&self.pieces[index], body).unwrap().distance);
            Continue(())
        });
        least
    }
}

fn cuboid(half: [f32; 3], center: [f32; 3]) -> Body {
    Shape::from(Cuboid::new(half)).at(center)
}

fn placed_in_turn(rng: &mut Rng, levels: Vec<(&'static str, Parts)>) -> Vec<Ground> {
    let mut place = || if rng.bool() { Pose::IDENTITY } else { any_pose(rng, 10.0) };
    levels.into_iter().map(|(name, parts)| Ground::new(name, parts, place())).collect()
}

pub fn hill_height(x: f32, z: f32) -> f32 {
    0.5 * (0.3 * x).sin() * (0.23 * z).cos() + 0.05 * (1.7 * x + z).sin()
}

/// Rims, corners, steps and folds.
pub fn uneven(rng: &mut Rng) -> Vec<Ground> {
    let corner = |step: u8| [0.3 * f32::from(step), 0.18 * f32::from(step), -1.0];
    let step = |step: u8| {
        [[0.3, 0.0, 0.0], [0.0, -0.18, 0.0]]
            .map(|side| sheet(corner(step), side, [0.0, 0.0, 2.0], 1))
            .concat()
    };
    let stairs: Vec<_> = (0..8).flat_map(step).collect();
    let steps = || {
        (0..8)
            .map(|step| cuboid([0.15, 0.5, 1.0], [corner(step)[0], corner(step)[1], 0.0]))
            .collect()
    };
    let fins = (0..8).map(|_| {
        let [x, z, dx, dz] = [3.0, 3.0, 1.0, 1.0].map(|reach| between(rng, -reach, reach));
        Triangle::new([x, 0.0, z], [x + dx, 0.0, z + dz], [x + dx, 1.0, z + dz])
    });
    let fins: Vec<_> = fins.collect();
    let levels = vec![
        ("crate", Parts::mesh(&block([-1.0; 3], [1.0; 3], 1))),
        ("table top", Parts::instance(&block([-1.0, -0.02, -1.0], [1.0, 0.02, 1.0], 2))),
        ("stairs", Parts::mesh(&stairs)),
        ("stretched stairs", Parts::instance(&stairs)),
        ("stairs of solids", Parts::compound(steps())),
        ("stairs of items", Parts::items(steps())),
        ("fins on a floor", Parts::mesh(&fins).and(Parts::mesh(&terrain(3, |_, _| 0.0)))),
        ("rough field", Parts::field(16, true, |_, _| between(rng, -0.15, 0.15))),
        ("hills", Parts::mesh(&terrain(16, hill_height))),
    ];
    placed_in_turn(rng, levels)
}

/// The plane y = 0, out to 4 on every side, cut in many ways.
pub fn flat(rng: &mut Rng) -> Vec<Ground> {
    let rim = |at: u8| (f32::from(at % 200) * std::f32::consts::TAU / 200.0).sin_cos();
    let fan = (0..200).map(|at| [rim(at), rim(at + 1)].map(|(z, x)| [6.0 * x, 0.0, 6.0 * z]));
    let half = |x: f32, cells| sheet([x, 0.0, -4.0], [4.0, 0.0, 0.0], [0.0, 0.0, 8.0], cells);
    let corners =
        || (0..16u8).map(|tile| [tile % 4, tile / 4].map(|step| 2.0 * f32::from(step) - 4.0));
    let tiles =
        || corners().map(|[x, z]| cuboid([1.0; 3], [x + 1.0, -1.0, z + 1.0])).collect::<Vec<_>>();
    let boxes: Vec<_> =
        corners().flat_map(|[x, z]| block([x, -2.0, z], [x + 2.0, 0.0, z + 2.0], 1)).collect();
    let levels = vec![
        ("fine grid", Parts::instance(&terrain(64, |_, _| 0.0))),
        ("fan", Parts::mesh(&fan.map(|[a, b]| Triangle::new([0.0; 3], a, b)).collect::<Vec<_>>())),
        (
            "two meshes with T-junctions",
            Parts::mesh(&half(-4.0, 7)).and(Parts::instance(&half(0.0, 13))),
        ),
        ("boxes in one mesh", Parts::mesh(&boxes)),
        ("height field", Parts::field(12, false, |_, _| 0.0)),
        ("compound", Parts::compound(tiles())),
        ("items", Parts::items(tiles())),
        (
            "a mesh beside solids",
            Parts::mesh(&half(0.0, 5)).and(Parts::items(
                tiles().into_iter().filter(|tile| tile.pose.position[0] < 0.0).collect(),
            )),
        ),
    ];
    placed_in_turn(rng, levels)
}
