//! What the examples share: pictures, and meshes to stand on.

#![allow(dead_code, reason = "each example uses a part")]

use std::fs::File;
use std::io::BufWriter;

use crampon::math::Vector;
use crampon::ray::Ray;
use crampon::scene::{ALL_LAYERS, Block, Handle, Item, Mesh, Scene, SceneHit, Slot};
use crampon::shape::{Support, Triangle};

pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;
/// Red, green and blue, from 0 to 1.
pub type Color = [f32; 3];

pub const UP: Vector = Vector([0.0, 1.0, 0.0]);
pub const GREY: Color = [0.7, 0.7, 0.68];
pub const PAPER: Color = [0.86, 0.91, 0.97];
pub const PALETTE: [Color; 6] = [
    [0.9, 0.35, 0.25],
    [0.95, 0.7, 0.2],
    [0.35, 0.7, 0.4],
    [0.25, 0.55, 0.85],
    [0.6, 0.45, 0.8],
    [0.3, 0.75, 0.75],
];

const WIDTH: u16 = 640;
const HEIGHT: u16 = 400;
const MIDDLE: Vector<2> = Vector([WIDTH as f32 / 2.0, HEIGHT as f32 / 2.0]);

/// Pixels. Places are measured from the middle, with Y up, in units of half the height.
pub struct Picture(Vec<[u8; 3]>);

impl Picture {
    pub fn paint(color_at: impl Fn(Vector<2>) -> Outcome<Color>) -> Outcome<Self> {
        let pixels = (0..HEIGHT).rev().flat_map(|y| (0..WIDTH).map(move |x| [x, y].map(f32::from)));
        let colors = pixels.map(|pixel| color_at((Vector(pixel) - MIDDLE) / MIDDLE[1]).map(bytes));
        colors.collect::<Outcome<_>>().map(Self)
    }

    pub fn dot(&mut self, place: Vector<2>, color: Color) {
        let Vector([x, y]) = place * MIDDLE[1] + MIDDLE;
        for [x, y] in [[x, y], [x + 1.0, y], [x, y + 1.0], [x + 1.0, y + 1.0]] {
            if (0.0..WIDTH.into()).contains(&x) && (0.0..HEIGHT.into()).contains(&y) {
                let row = usize::from(HEIGHT - 1 - y as u16);
                self.0[row * usize::from(WIDTH) + x as usize] = bytes(color);
            }
        }
    }

    /// Writes a PNG in the working folder.
    pub fn save(&self, name: &str) -> Outcome {
        let mut encoder =
            png::Encoder::new(BufWriter::new(File::create(name)?), WIDTH.into(), HEIGHT.into());
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.0.as_flattened())?;
        writer.finish()?;
        println!("wrote {name}");
        Ok(())
    }
}

fn bytes(color: Color) -> [u8; 3] {
    color.map(|part| (255.0 * part) as u8)
}

pub struct Camera {
    eye: Vector,
    /// Right, up and forward.
    axes: [Vector; 3],
}

impl Camera {
    const FOCAL_LENGTH: f32 = 2.5;

    pub fn new(eye: [f32; 3], target: [f32; 3]) -> Self {
        let forward = (Vector(target) - Vector(eye)).normalized();
        let right = forward.cross(UP).normalized();
        Self { eye: Vector(eye), axes: [right, right.cross(forward), forward] }
    }

    /// Where a point of the world is in the picture.
    pub fn place(&self, point: Vector) -> Vector<2> {
        let [x, y, depth] = self.axes.map(|axis| axis.dot(point - self.eye));
        Vector([x, y]) * (Self::FOCAL_LENGTH / depth.max(0.0))
    }

    /// The scene in sunlight.
    pub fn shoot(
        &self,
        scene: &Scene<impl Support>,
        color_of: impl Fn(&SceneHit) -> Color,
    ) -> Outcome<Picture> {
        let ([right, up, forward], sun) = (self.axes, Vector([0.45, 0.8, 0.35]).normalized());
        Picture::paint(|Vector([x, y])| {
            let ray = Ray::new(self.eye, right * x + up * y + forward * Self::FOCAL_LENGTH);
            let Some(hit) = scene.closest_hit(&ray, ALL_LAYERS)? else { return Ok(PAPER) };
            let normal = hit.normal * -hit.normal.dot(ray.direction).signum();
            let is_shaded =
                scene.any_hit(&Ray::new(ray.at(hit.d) + normal * 0.01, sun), ALL_LAYERS)?;
            let sunlight = if is_shaded { 0.0 } else { normal.dot(sun).max(0.0) };
            Ok(color_of(&hit).map(|part| part * (0.45 + 0.12 * normal[1] + 0.5 * sunlight)))
        })
    }
}

/// A colour for each shape, and grey for meshes.
pub fn by_slot(hit: &SceneHit) -> Color {
    if hit.triangle == u32::MAX { PALETTE[hit.handle.index() % PALETTE.len()] } else { GREY }
}

/// The storage for a scene of so many items.
pub fn storage<'a, S: Clone>(capacity: usize) -> (Vec<Slot<'a, S>>, Vec<Block>) {
    (vec![Slot::EMPTY; capacity], vec![Block::ZERO; Scene::blocks_needed(capacity)])
}

/// Inserts an item. A refused one is dropped, since a boxed error cannot borrow.
pub fn add<'a, S: Support>(scene: &mut Scene<'a, S>, item: Item<'a, S>) -> Outcome<Handle> {
    Ok(scene.insert(item).map_err(|refused| refused.error)?)
}

/// The triangles of a surface with a corner for each `u` and `v` from -1 to 1, in `cells` steps.
pub fn surface(cells: u8, corner: impl Fn(f32, f32) -> [f32; 3]) -> Vec<Triangle> {
    let share = |step: u8| 2.0 * f32::from(step) / f32::from(cells) - 1.0;
    let cell = |(i, j): (u8, u8)| {
        let [a, b, c, d] = [(i, j), (i, j + 1), (i + 1, j + 1), (i + 1, j)]
            .map(|(i, j)| corner(share(i), share(j)));
        [Triangle::new(a, b, c), Triangle::new(a, c, d)]
    };
    (0..cells).flat_map(|i| (0..cells).map(move |j| (i, j))).flat_map(cell).collect()
}

pub fn mesh(triangles: &[Triangle]) -> Outcome<Mesh<Vec<Block>>> {
    Ok(Mesh::build(vec![Block::ZERO; Mesh::blocks_needed(triangles.len())], triangles)?)
}
