//! Seeded families of awkward pairs, and their kernel forms.

use crampon::convex::Motion;
use crampon::lanes::Block;
use crampon::math::{Pose, Rotation, Vector};
use crampon::shape::{
    Capsule, Cone, Cuboid, Cylinder, Ellipsoid, Hull, Posed, PreparedHull, Rounded, Segment, Shape,
    Sphere, Support, Triangle,
};
use fastrand::Rng;

use super::reference::{self, Body, Core, V, add, times, unit};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    Deep,
    Grazing,
    Aligned,
    Concentric,
    Floor,
    Thin,
    Flat,
    Scaled,
    Far,
}

pub const FAMILIES: [Family; 9] = {
    use Family::*;
    [Deep, Grazing, Aligned, Concentric, Floor, Thin, Flat, Scaled, Far]
};

const IDENTITY: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

pub fn pick<T: Copy, const N: usize>(rng: &mut Rng, choices: [T; N]) -> T {
    choices[rng.usize(..N)]
}

pub fn in_cube(rng: &mut Rng, half: f32, planar: bool) -> [f32; 3] {
    let [x, y, z] = [(); 3].map(|()| between(rng, -half, half));
    [x, y, if planar { 0.0 } else { z }]
}

fn any_rotation(rng: &mut Rng, planar: bool) -> [f32; 4] {
    let [x, y, z, w] = [(); 4].map(|()| between(rng, -1.0, 1.0));
    let quaternion = if planar { [0.0, 0.0, z, w] } else { [x, y, z, w] };
    quaternion.map(|part| part / quaternion.iter().map(|part| part * part).sum::<f32>().sqrt())
}

fn quarter_turn(rng: &mut Rng, planar: bool) -> [f32; 4] {
    let half = std::f32::consts::FRAC_1_SQRT_2;
    let turns = [
        IDENTITY,
        IDENTITY,
        [0.0, 0.0, half, half],
        [0.0, 0.0, 1.0, 0.0],
        [half, 0.0, 0.0, half],
        [0.0, -half, 0.0, half],
        [0.5; 4],
    ];
    turns[rng.usize(..if planar { 4 } else { 7 })]
}

fn any_body(rng: &mut Rng, planar: bool, mut length: impl FnMut(&mut Rng) -> f32) -> Body {
    let [x, y, z] = [(); 3].map(|()| length(rng));
    let mut cloud = |count: usize| {
        let corner = |[u, v, w]: [f32; 3]| [u * x, v * y, w * z];
        Core::Hull((0..count).map(|_| corner(in_cube(rng, 1.0, planar))).collect())
    };
    let cores = [
        cloud(3),
        cloud(12),
        cloud(37),
        Core::Sphere(x),
        Core::Box([x, y, z]),
        Core::Box([x, y, z]),
        Core::Ellipsoid([x, y, z]),
        Core::Capsule(x, y),
        Core::Cylinder(x, y),
        Core::Cone(x, y),
    ];
    let rounding = if rng.usize(..8) == 0 { x / 8.0 } else { 0.0 };
    Body {
        planar,
        ..Body::new(rng.choice(cores).unwrap(), rounding, [0.0; 3], any_rotation(rng, planar))
    }
}

/// A point, a segment or a flat polygon, some with repeated points.
fn flat_body(rng: &mut Rng, planar: bool) -> Body {
    let [p, q] = [(); 2].map(|()| in_cube(rng, 1.0, planar));
    let points = match rng.usize(..5) {
        0 => vec![p],
        1 => vec![p, q],
        2 => vec![p, p, q, q],
        3 => (0..5).map(|step| [step as f32 / 4.0 - 0.5, 0.0, 0.0]).collect(),
        _ => (0..6).map(|_| in_cube(rng, 1.0, true)).collect(),
    };
    Body { planar, ..Body::new(Core::Hull(points), 0.0, [0.0; 3], any_rotation(rng, planar)) }
}

fn round(position: V) -> V {
    position.map(|value| f64::from(value as f32))
}

/// Brings b in from a random side until it is `distance` from a.
fn approach(rng: &mut Rng, a: &Body, b: &mut Body, distance: f64) {
    let reach = 2.0 * (a.size_and_reach().1 + b.size_and_reach().1);
    b.position = add(a.position, times(unit(reference::widen(in_cube(rng, 1.0, a.planar))), reach));
    // Pulling in along the line of centres first makes sides meet as often as corners.
    for _ in 0..rng.usize(..6) {
        let free = reference::distance(a, b).low.max(0.0);
        b.position =
            add(b.position, times(unit(reference::sub(a.position, b.position)), 0.9 * free));
    }
    let apart = reference::distance(a, b);
    b.position = add(b.position, times(apart.normal, distance - apart.high));
    b.position = round([b.position[0], b.position[1], if a.planar { 0.0 } else { b.position[2] }]);
}

pub fn pair(family: Family, planar: bool, rng: &mut Rng) -> (Body, Body) {
    let scale =
        if family == Family::Scaled { pick(rng, [2e-6, 1e-5, 1e-3, 1e3, 1e5, 1e6]) } else { 1.0 };
    let length = |rng: &mut Rng| match family {
        Family::Aligned => pick(rng, [0.25, 0.5, 1.0]),
        Family::Thin => pick(rng, [0.005, 1.0, 10.0]),
        _ => between(rng, 0.25, 1.0) * scale,
    };
    let (mut a, mut b) = (any_body(rng, planar, length), any_body(rng, planar, length));
    let distance = pick(
        rng,
        [-0.3, -0.05, -1e-2, -3e-3, -1e-3, -1e-4, -1e-6, 0.0, 1e-6, 1e-4, 1e-3, 1e-2, 0.1, 1.0],
    );
    let on_grid = |rng: &mut Rng| {
        reference::widen(
            in_cube(rng, 1.5, planar)
                .map(|at| (at * 4.0).round() / 4.0 * f32::from(rng.u8(..3).min(1))),
        )
    };
    match family {
        Family::Deep => b.position = reference::widen(in_cube(rng, 0.8, planar)),
        Family::Grazing | Family::Thin | Family::Scaled => {
            approach(rng, &a, &mut b, distance * f64::from(scale))
        }
        Family::Aligned => {
            [a.rotation, b.rotation] = [(); 2].map(|()| quarter_turn(rng, planar).map(f64::from));
            b.position = on_grid(rng);
        }
        Family::Concentric => {
            match rng.usize(..4) {
                0 => b = a.clone(),
                1 => b.rotation = a.rotation,
                _ => {}
            }
            let nudge = pick(rng, [0.0, 0.0, 1e-6, 1e-3, 1e-2]);
            b.position = reference::widen(in_cube(rng, nudge, planar));
        }
        Family::Floor => {
            let half = pick(rng, [5.0, 50.0, 500.0]);
            let depth = if planar { 0.0 } else { half };
            let triangle =
                Core::Hull(vec![[-half, 0.5, -depth], [half, 0.5, -depth], [0.0, 0.5, depth]]);
            a.core = rng
                .choice([Core::Box([half, 0.5, half]), Core::Cylinder(half, 0.5), triangle])
                .unwrap();
            // b stands on the level floor, flat or tilted, and then both are turned together.
            let [x, z, _] = in_cube(rng, 0.6 * half, true);
            let tilt = in_cube(rng, 1.0, false).map(f64::from);
            (a.rotation, b.rotation) = (IDENTITY.map(f64::from), IDENTITY.map(f64::from));
            b = b.moved(
                [0.0; 3],
                if planar { [0.0, 0.0, tilt[2]] } else { tilt },
                pick(rng, [0.0, 1e-4, 1e-2, 2.0]),
            );
            let y = distance.max(-0.05) - reference::gap_along(&a, &b, [0.0, 1.0, 0.0]);
            let stand = [x.into(), y, if planar { 0.0 } else { z.into() }];
            let angle = pick(rng, [0.0, 1.0, 1.0]) * rng.f64() * 3.0;
            let axis = if planar {
                [0.0, 0.0, 1.0]
            } else {
                unit(reference::widen(in_cube(rng, 1.0, false)))
            };
            [a, b] = [a, b].map(|body| body.moved([0.0; 3], axis, angle));
            let level =
                add(times(stand, angle.cos()), times(reference::cross(axis, stand), angle.sin()));
            b.position =
                round(add(level, times(axis, reference::dot(axis, stand) * (1.0 - angle.cos()))));
        }
        Family::Flat => {
            a = flat_body(rng, planar);
            if rng.bool() {
                b = flat_body(rng, planar);
            }
            if rng.usize(..4) == 0 {
                (a.rotation, b.rotation) =
                    (IDENTITY.map(f64::from), any_rotation(rng, true).map(f64::from));
                b.position = reference::widen(in_cube(rng, 1.0, true));
            } else {
                approach(rng, &a, &mut b, distance);
            }
        }
        Family::Far => {
            let away = pick(rng, [1e2, 1e4, 3e4]);
            a.position = reference::widen(in_cube(rng, away, planar));
            b.position = round(add(a.position, reference::widen(in_cube(rng, 1.5, planar))));
        }
    }
    [a.rotation, b.rotation] =
        [a.rotation, b.rotation].map(|rotation| rotation.map(|part| f64::from(part as f32)));
    if rng.bool() { (a, b) } else { (b, a) }
}

pub type Any<'a, const D: usize> = Posed<Rounded<Shape<'a, D>>, D>;

/// A body in the kernel's types, which owns the points that its shape borrows.
pub struct Kernel<const D: usize> {
    pub body: Body,
    points: Vec<[f32; D]>,
    prepared: Option<PreparedHull<Vec<Block>, D>>,
}

impl<const D: usize> Kernel<D> {
    pub fn new(body: Body) -> Self {
        let points = match &body.core {
            Core::Hull(points) => points.iter().map(|&point| Vector(point).resized().0).collect(),
            _ => Vec::new(),
        };
        Self { body, points, prepared: None }
    }

    /// The same with its hull prepared, if it has one that can be.
    pub fn prepared(self) -> Self {
        let storage = vec![Block::ZERO; PreparedHull::blocks_needed(self.points.len())];
        Self { prepared: PreparedHull::build(storage, &self.points).ok(), ..self }
    }

    pub fn posed(&self) -> Any<'_, D> {
        let shape = match (&self.body.core, &self.points[..]) {
            (&Core::Sphere(radius), _) => Sphere { radius }.into(),
            (&Core::Box(half), _) => Cuboid { half_extents: Vector(half).resized() }.into(),
            (&Core::Ellipsoid(radii), _) => Ellipsoid { radii: Vector(radii).resized() }.into(),
            (&Core::Capsule(radius, half_height), _) => Capsule { radius, half_height }.into(),
            (&Core::Cylinder(radius, half_height), _) => Cylinder { radius, half_height }.into(),
            (&Core::Cone(radius, half_height), _) => Cone { radius, half_height }.into(),
            (Core::Hull(_), &[a, b]) => Segment::new(a, b).into(),
            (Core::Hull(_), &[a, b, c]) => Triangle::new(a, b, c).into(),
            (Core::Hull(_), points) => Hull::new(points).unwrap().into(),
        };
        let shape = self.prepared.as_ref().map_or(shape, |hull| Shape::Hull(hull.as_hull()));
        let position = Vector(self.body.position.map(|value| value as f32)).resized::<D>();
        let pose = Pose::new(
            position,
            Rotation::from_quaternion(self.body.rotation.map(|part| part as f32)),
        );
        Rounded { shape, radius: self.body.rounding }.at(pose)
    }
}

/// `count` pairs of one family, the same in every run.
pub fn pairs<const D: usize>(
    family: Family,
    count: usize,
) -> impl Iterator<Item = (Kernel<D>, Kernel<D>)> {
    let mut rng = Rng::with_seed(family as u64 + 100 * D as u64);
    (0..count).map(move |_| {
        let (a, b) = pair(family, D == 2, &mut rng);
        (Kernel::new(a), Kernel::new(b))
    })
}

/// Backs b away from where it stands, and gives motions that bring it there again, or nearly, part way through.
pub fn collision_course<const D: usize>(
    a: &Body,
    b: &Body,
    turning: bool,
    rng: &mut Rng,
) -> (Body, [Motion<D>; 2]) {
    let size =
        a.size_and_reach().0.min(b.size_and_reach().0).max(0.01 * b.size_and_reach().1) as f32;
    let speeds = pick(rng, [[0.0, 8.0], [0.0, 8.0], [8.0, 0.0], [4.0, 8.0], [0.0, 1000.0]]);
    let motion = |speed: f32| {
        let [x, y, z] = in_cube(rng, if turning { 3.0 } else { 0.0 }, false)
            .map(|part| part * f32::from(speed > 0.0));
        let mut translation = in_cube(rng, speed * size, D == 2);
        if rng.usize(..4) == 0 {
            // Along an axis, which in the aligned and floor families slides over a face.
            translation = [translation[0], 0.0, 0.0];
        }
        Motion::new(Vector(translation).resized(), if D == 2 { [0.0, 0.0, z] } else { [x, y, z] })
    };
    let motions = speeds.map(motion);
    let back = reference::widen((motions[0].translation - motions[1].translation).0);
    let position = round(add(b.position, times(back, pick(rng, [0.0, 0.5, 0.7, 0.9, 1.0]))));
    (Body { position, ..b.clone() }, motions)
}
