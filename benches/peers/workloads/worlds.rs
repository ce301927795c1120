//! Seeded meshes, block grids and scenes, and the rays and shapes that visit them.

use super::{Body, Kind, geometry::Point, random::Random};

/// How far a ray goes through a grid, in blocks.
pub const REACH: f32 = 32.0;
/// How many steps a scene's shapes take before they turn back.
const STEPS: usize = 16;
const KINDS: &[Kind] = super::ALL_KINDS.split_at(6).0;

/// A query on a [`World`]. The items are rays, visiting shapes, or the world's own triangles or shapes.
#[derive(Clone, Copy, PartialEq)]
#[repr(u32)]
pub enum Task {
    /// Ray i against triangle i, either of which may be the same throughout.
    Patch,
    Closest,
    Any,
    AllHits,
    Overlap,
    Manifolds,
    Sweep,
    Build,
    /// A mesh's refit, or one step of all of a scene's shapes.
    Move,
    /// One step, and then all pairs whose boxes overlap.
    NearbyPairs,
    OverlappingPairs,
    TouchingPairs,
}

#[derive(Clone, Copy, PartialEq)]
#[repr(u32)]
pub enum Stage {
    /// Rolling ground, in cells of half a unit.
    Terrain,
    /// Ground cut into four rows of long thin triangles, which lie askew to the axes.
    Slivers,
    /// Loose triangles that fill a cube.
    Foliage,
    /// A cube of blocks, of which one in fifty is solid.
    Grid,
    /// Moving shapes that fill a cube, so that each touches about one other.
    Scene,
}

#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
pub struct World {
    pub stage: Stage,
    /// How many triangles, blocks or shapes it has.
    pub count: usize,
}

pub struct Surface {
    pub vertices: Vec<[f32; 3]>,
    pub indices: Vec<[u32; 3]>,
}

/// An origin and a direction.
pub type Sight = [[f32; 3]; 2];

impl Surface {
    pub fn corners(&self, triangle: usize) -> [[f32; 3]; 3] {
        self.indices[triangle % self.indices.len()].map(|index| self.vertices[index as usize])
    }

    /// The vertices after a small ripple.
    pub fn rippled(&self) -> Vec<[f32; 3]> {
        self.vertices.iter().map(|&[x, y, z]| [x, y + 0.1 * (x + z).sin(), z]).collect()
    }

    /// A point in the plane of one of the triangles; it is on the triangle about a third of the time.
    fn near(&self, random: &mut Random, triangle: usize) -> Point {
        let [a, b, c] = self.corners(triangle).map(Point::widen);
        a + (b - a) * random.within(-0.2..1.0) + (c - a) * random.within(-0.2..1.0)
    }

    /// Rays from nearby, each aimed near the triangle that `target` picks for it.
    pub fn sights(&self, count: usize, target: impl Fn(usize) -> usize) -> Vec<Sight> {
        let random = &mut Random::new(1, false);
        let sight = |index| {
            let (aim, direction) = (self.near(random, target(index)), random.direction());
            [(aim - direction * random.within(1.0..8.0)).narrow(), direction.narrow()]
        };
        (0..count).map(sight).collect()
    }
}

impl World {
    pub fn name(self) -> String {
        let stage = ["terrain", "slivers", "foliage", "grid", "shapes"][self.stage as usize];
        format!("{stage}/{}", self.count)
    }

    /// How many changes to the whole world are timed together. A scene's steps do not all cost the same.
    pub fn changes(self) -> usize {
        if self.stage == Stage::Scene { 8 } else { 1 }
    }

    /// The side of the cube that the world fills.
    pub fn side(self) -> f64 {
        (self.count as f64).cbrt() * if self.stage == Stage::Scene { 2.3 } else { 1.0 }
    }

    fn inside(self, random: &mut Random) -> Point {
        Point::from_fn(|_| random.within(0.0..self.side()))
    }

    pub fn surface(self) -> Surface {
        let random = &mut Random::new(2, false);
        if self.stage == Stage::Foliage {
            let leaf = |_| {
                let middle = self.inside(random);
                [(); 3].map(|()| (middle + random.direction() * 0.6).narrow())
            };
            let indices =
                (0..self.count as u32).map(|leaf| [0, 1, 2].map(|corner| 3 * leaf + corner));
            return Surface {
                vertices: (0..self.count).flat_map(leaf).collect(),
                indices: indices.collect(),
            };
        }
        let cells = self.count.div_ceil(2);
        let (rows, askew) =
            if self.stage == Stage::Slivers { (4, 0.5) } else { (cells.isqrt(), 0.0) };
        let (columns, side) = (cells.div_ceil(rows), 0.5 * (cells as f64).sqrt());
        let vertex = |index: usize| {
            let x = (index % (columns + 1)) as f64 * side / columns as f64;
            let z = (index / (columns + 1)) as f64 * side / rows as f64;
            Point([x + askew * z, 0.4 * (x.sin() + (0.7 * z).cos()), z - askew * x]).narrow()
        };
        let cell = |index: usize| {
            let [near, far] = [0, 1]
                .map(|row| ((index / columns + row) * (columns + 1) + index % columns) as u32);
            [[near, far, near + 1], [near + 1, far, far + 1]]
        };
        Surface {
            vertices: (0..(rows + 1) * (columns + 1)).map(vertex).collect(),
            indices: (0..cells).flat_map(cell).take(self.count).collect(),
        }
    }

    pub fn solid_blocks(self) -> Vec<[i32; 3]> {
        let random = &mut Random::new(3, false);
        (0..self.count / 50).map(|_| self.inside(random).0.map(|x| x as i32)).collect()
    }

    /// A scene's shapes in each of the frames that it takes in turn, out and back.
    pub fn frames(self) -> Vec<Vec<Body>> {
        let random = &mut Random::new(4, false);
        let mut bodies: Vec<_> = (0..self.count).map(|_| self.body(random, 0.05)).collect();
        let mut frames = Vec::new();
        for _ in 0..STEPS {
            frames.push(bodies.clone());
            bodies = bodies.iter().map(Body::moved).collect();
        }
        frames.extend(frames.clone().into_iter().rev().take(STEPS - 1).skip(1));
        frames
    }

    fn body(self, random: &mut Random, speed: f64) -> Body {
        let (position, motion) =
            (self.inside(random).narrow(), (random.direction() * speed).narrow());
        Body { position, motion, ..random.body(KINDS) }
    }

    pub fn sights(self, count: usize) -> Vec<Sight> {
        if matches!(self.stage, Stage::Grid | Stage::Scene) {
            let random = &mut Random::new(5, false);
            return (0..count)
                .map(|_| [self.inside(random).narrow(), random.direction().narrow()])
                .collect();
        }
        self.surface().sights(count, |index| index * 7919)
    }

    /// The rays and the triangles of [`Task::Patch`]. With no triangles, one ray meets many.
    pub fn sights_and_patches(self, count: usize) -> (Vec<Sight>, Vec<[[f32; 3]; 3]>) {
        let surface =
            Self { count: if self.count == 0 { count } else { self.count }, ..self }.surface();
        let mut sights = surface.sights(count, |index| index);
        if self.count == 0 {
            sights = vec![sights[0]; count];
        }
        (sights, (0..count).map(|index| surface.corners(index)).collect())
    }

    /// Shapes anywhere in a scene, or just over a mesh. Those that sweep start higher, and move down.
    pub fn visitors(self, task: Task, count: usize) -> Vec<Body> {
        let random = &mut Random::new(6, false);
        let mut bodies: Vec<_> = (0..count).map(|_| self.body(random, 2.0)).collect();
        if self.stage != Stage::Scene {
            let (surface, up) = (self.surface(), Point([0.0, 1.0, 0.0]));
            for (index, body) in bodies.iter_mut().enumerate() {
                let depth = -super::geometry::support(body, up * -1.0).dot(up);
                let place =
                    surface.near(random, index * 7919) + up * (depth + random.within(-0.05..0.15));
                let rise = (up + random.direction() * 0.7) * f64::from(task == Task::Sweep);
                (body.position, body.motion) = ((place + rise).narrow(), (rise * -1.0).narrow());
            }
        }
        bodies
    }
}
