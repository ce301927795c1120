//! The `level-*` groups: bodies that rest on a level or move over it, against Jolt and parry.

use std::{error::Error, hint::black_box};

use crampon::math::{Aabb, Pose, Rotation, Vector};
use crampon::scene::{Block, Composite, HeightField, Mesh};
use crampon::shape::{
    Capsule, Cuboid, Cylinder, Hull, Posed, PreparedHull, Shape, Sphere, Support, Triangle,
};
use fastrand::Rng;
use rivals::Rival;
use rivals::level::{Level, Slice};
use rivals::workloads::{Body, Kind, NONE};

use crate::rays::{read_obj, workloads};
use crate::results::{Peer, Row};
use crate::{options::Options, timing::race};

const BODIES: usize = 1000;
const UP: Vector = Vector([0.0, 1.0, 0.0]);
/// The terrain's samples along a side, and how far apart they are.
const SIDE: usize = 256;
const CELL: f32 = 0.5;

/// Each with its half extents, as shares of the half size.
const KINDS: [(&str, Kind, [f32; 3]); 5] = [
    ("ball", Kind::Sphere, [1.0; 3]),
    ("capsule", Kind::Capsule, [0.6, 1.0, 0.6]),
    ("box", Kind::Cuboid, [1.0; 3]),
    ("cylinder", Kind::Cylinder, [1.0; 3]),
    ("hull24", Kind::Hull16, [1.0; 3]),
];

/// A level as the peers are given it, and the half size of the bodies on it.
struct Ground<'a> {
    name: &'a str,
    triangles: &'a [[[f32; 3]; 3]],
    heights: &'a [f32],
    size: f32,
}

pub fn measure(options: &Options) -> Result<Vec<Row>, Box<dyn Error>> {
    let mut rows = Vec::new();
    if !["level-rest", "level-sweep"].iter().any(|group| options.wants_group(group)) {
        return Ok(rows);
    }
    let height = |index: usize| {
        let [x, z] = [index % SIDE, index / SIDE].map(|step| step as f32 * CELL);
        2.0 * (0.11 * x).sin() * (0.07 * z).cos()
            + 0.4 * (0.45 * x + 0.3 * z).sin()
            + 0.05 * (1.7 * x - z).sin()
    };
    let heights: Vec<f32> = (0..SIDE * SIDE).map(height).collect();
    let corner =
        |index: usize| [(index % SIDE) as f32 * CELL, heights[index], (index / SIDE) as f32 * CELL];
    let cells = (0..SIDE * (SIDE - 1)).filter(|first| first % SIDE < SIDE - 1);
    let halves = cells.flat_map(|at| [[at, at + SIDE, at + SIDE + 1], [at, at + SIDE + 1, at + 1]]);
    let mut meshes = vec![(
        "terrain",
        halves.map(|[a, b, c]| Triangle::new(corner(a), corner(b), corner(c))).collect(),
        0.5,
    )];
    for (name, size) in [("dungeon", 0.5), ("kitchen", 0.05)] {
        let path =
            options.mesh_folder.as_ref().map(|folder| folder.join(name).with_extension("obj"));
        if let Some(path) = path.filter(|path| path.exists()) {
            meshes.push((name, read_obj(&path)?, size));
        }
    }
    if meshes.len() == 1 {
        meshes.push(("town", workloads::town(), 0.5));
    }
    for (name, triangles, size) in meshes {
        let mesh =
            Mesh::build(vec![Block::ZERO; Mesh::blocks_needed(triangles.len())], &triangles)?;
        let triangles: Vec<_> =
            triangles.iter().map(|one| one.vertices.map(|corner| corner.0)).collect();
        let ground = Ground { name, triangles: &triangles, heights: &[], size };
        rows.extend(on_ground(options, &ground, &mesh.at([0.0; 3]))?);
    }
    let field = HeightField::new(&heights[..], [SIDE; 2], [CELL, 1.0, CELL])?;
    let ground = Ground { name: "height-field", triangles: &[], heights: &heights, size: 0.5 };
    rows.extend(on_ground(options, &ground, &field.at([0.0; 3]))?);
    Ok(rows)
}

fn direction(rng: &mut Rng) -> Vector {
    let points = std::iter::repeat_with(|| Vector([(); 3].map(|()| 2.0 * rng.f32() - 1.0)));
    points.into_iter().find(|point| point.length() < 1.0).unwrap_or(UP).normalized()
}

/// A pose that is clear of the level, the drop from there to its bottom, and the way to the first touch. Half of the
/// bodies are upright, as all capsules are.
fn dropped(
    rng: &mut Rng,
    level: &Posed<impl Composite>,
    shape: Shape,
    size: f32,
) -> (Pose, Vector, Vector) {
    let Aabb { min, max } = level.shape.bounds();
    loop {
        let position =
            min + (max + UP * (4.0 * size) - min).times(Vector([(); 3].map(|()| rng.f32())));
        let axis =
            if matches!(shape, Shape::Capsule(_)) || rng.bool() { UP } else { direction(rng) };
        let pose = Pose::new(position, Rotation::from_axis_angle(axis, 6.3 * rng.f32()));
        let drop = UP * (min[1] - size - position[1]);
        if let Ok(Some(found)) = level.sweep(&shape.at(pose), drop)
            && found.impact.time * -drop[1] > 0.1 * size
        {
            return (pose, drop, drop * found.impact.time);
        }
    }
}

fn on_ground(
    options: &Options,
    ground: &Ground,
    level: &Posed<impl Composite>,
) -> Result<Vec<Row>, Box<dyn Error>> {
    let (rng, size, mut rows) = (&mut Rng::with_seed(1), ground.size, Vec::new());
    let points: Vec<_> = (0..24).map(|_| (direction(rng) * size).0).collect();
    let hull =
        PreparedHull::build(vec![Block::ZERO; PreparedHull::blocks_needed(points.len())], &points)?;
    let hull: Hull = hull.as_hull();
    for (name, kind, shares) in KINDS {
        let half @ [radius, half_height, _] = shares.map(|share| share * size);
        let shape = match kind {
            Kind::Sphere => Shape::from(Sphere { radius }),
            Kind::Capsule => Capsule { radius, half_height }.into(),
            Kind::Cuboid => Cuboid::new(half).into(),
            Kind::Cylinder => Cylinder { radius, half_height }.into(),
            _ => hull.into(),
        };
        // Each kind has its own numbers, so that leaving one out changes no other.
        let rng = &mut Rng::with_seed(kind as u64);
        let drops: Vec<_> = (0..BODIES).map(|_| dropped(rng, level, shape, size)).collect();
        for (group, task) in
            [("level-rest", "rest"), ("level-sweep", "drop"), ("level-sweep", "step")]
        {
            let place = |&(pose, drop, fall): &(Pose, Vector, Vector)| {
                let step = direction(rng) * size;
                let (offset, motion) = match task {
                    "rest" => (fall - UP * (0.01 * size), Vector::ZERO),
                    "drop" => (Vector::ZERO, drop),
                    _ => (fall + UP * (0.04 * size), Vector([step[0], -step[1].abs(), step[2]])),
                };
                let (position, rotation) =
                    ((pose.position + offset).0, pose.rotation.to_quaternion());
                Body { kind, size: half, position, rotation, motion: motion.0, hull: 0 }
            };
            let (bodies, workload): (Vec<_>, _) =
                (drops.iter().map(place).collect(), format!("{}/{name}/{task}", ground.name));
            if options.wants_group(group) && options.wants_workload(&workload) {
                let plain = Level {
                    triangles: Slice::new(ground.triangles),
                    heights: Slice::new(ground.heights),
                    cell: CELL,
                    bodies: Slice::new(&bodies),
                    hull: Slice::new(&points),
                    margin: if task == "rest" { 0.04 * size } else { -1.0 },
                };
                // SAFETY: the slices outlive the call.
                let rivals = unsafe { Rival::on_level(&plain) };
                let (ours_ns, peers) =
                    time(options, level, (shape, &bodies, plain.margin), &rivals);
                rows.push(Row {
                    group: group.into(),
                    workload,
                    ours_ns,
                    peers,
                    compared: BODIES,
                    note: String::new(),
                });
            }
        }
    }
    Ok(rows)
}

/// Answers disagree if they are a tenth of the half size apart, which is Jolt's convex radius.
fn time(
    options: &Options,
    level: &Posed<impl Composite>,
    (shape, bodies, margin): (Shape, &[Body], f32),
    rivals: &[Rival],
) -> (f64, Vec<Peer>) {
    let posed =
        |body: &Body| shape.at(Pose::new(body.position, Rotation::from_quaternion(body.rotation)));
    let (posed, mut answers) =
        (bodies.iter().map(posed).collect::<Vec<_>>(), vec![vec![NONE; BODIES]; 1 + rivals.len()]);
    let (own, theirs) = answers.split_first_mut().expect("ours is first");
    let mut ours = || {
        for ((posed, body), answer) in posed.iter().zip(bodies).zip(&mut *own) {
            *answer = NONE;
            if margin < 0.0 {
                let found = black_box(level.sweep(posed, body.motion)).expect("all is valid");
                *answer = found.map_or(NONE, |found| found.impact.time);
            } else {
                let visit = |found: &crampon::convex::Manifold| {
                    black_box(found)
                        .points
                        .iter()
                        .for_each(|point| *answer = answer.min(point.distance))
                };
                level.manifolds(posed, margin, visit).expect("all is valid");
            }
        }
    };
    let mut passes: Vec<_> =
        rivals.iter().zip(theirs).map(|(rival, answers)| move || rival.answer(answers)).collect();
    let mut all: Vec<&mut dyn FnMut()> = vec![&mut ours];
    all.extend(passes.iter_mut().map(|pass| pass as &mut dyn FnMut()));
    let times = race(options, BODIES, &mut all);
    let peer = |index: usize| {
        let differs = |at: &usize| {
            let (ours, theirs, body) = (answers[0][*at], answers[index + 1][*at], &bodies[*at]);
            let unit = if margin < 0.0 { Vector(body.motion).length() } else { 1.0 };
            ours != theirs && (ours - theirs).abs() * unit > 0.1 * body.size[1]
        };
        Peer {
            name: rivals[index].name.into(),
            ns: times[index + 1],
            disagreements: (0..BODIES).filter(differs).count(),
        }
    };
    (times[0], (0..rivals.len()).map(peer).collect())
}
