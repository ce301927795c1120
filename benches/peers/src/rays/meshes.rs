//! The `mesh-*` groups, against Embree.

use std::{error::Error, fs, hint::black_box, path::Path};

use crampon::ray::{Outcome, Ray};
use crampon::scene::{Block, Mesh, MeshHit};
use crampon::{Batch, math::Vector, shape::Triangle};

use super::embree::{Device, Quality, Rays, Scene};
use super::{disagreements, hit_share, workloads};
use crate::results::{Peer, Row};
use crate::{options::Options, timing::race};

const RANDOM_RAYS: usize = 1 << 16;
const BUILD: &str = "mesh-build";

#[derive(Clone, Copy, PartialEq)]
enum Question {
    Closest,
    Any,
    Camera,
    /// The closest hit, one call for each ray on both sides.
    Single,
}

const QUESTIONS: [(&str, Question); 4] = [
    ("mesh-random-closest", Question::Closest),
    ("mesh-random-any", Question::Any),
    ("mesh-camera", Question::Camera),
    ("mesh-single", Question::Single),
];

type Named = (String, Vec<Triangle>);

pub fn measure(options: &Options) -> Result<Vec<Row>, Box<dyn Error>> {
    let questions: Vec<_> =
        QUESTIONS.into_iter().filter(|(group, _)| options.wants_group(group)).collect();
    let mut rows = Vec::new();
    if questions.is_empty() && !options.wants_group(BUILD) {
        return Ok(rows);
    }
    let device = Device::new()?;
    for (name, triangles) in models(options)? {
        if !options.wants_workload(&name) {
            continue;
        }
        let mut mesh =
            Mesh::build(vec![Block::ZERO; Mesh::blocks_needed(triangles.len())], &triangles)?;
        let scene = device.build(&triangles, Quality::High);
        for &(group, question) in &questions {
            rows.push(Row {
                group: group.into(),
                workload: name.clone(),
                ..cast(options, question, &mesh, &scene)
            });
        }
        if options.wants_group(BUILD) {
            let mut ours = || mesh.rebuild(black_box(&triangles)).expect("it was built before");
            let [mut high, mut medium] = [Quality::High, Quality::Medium].map(|quality| {
                let (device, triangles) = (&device, &triangles);
                move || drop(device.build(triangles, quality))
            });
            let times = race(options, 1, &mut [&mut ours, &mut high, &mut medium]);
            let bytes = (mesh.blocks_used() * size_of::<Block>()) as f64 / triangles.len() as f64;
            let groups =
                [(BUILD, "embree-high"), ("mesh-build (default quality)", "embree-medium")];
            rows.extend(groups.into_iter().zip(&times[1..]).map(|((group, peer), &ns)| Row {
                group: group.into(),
                workload: name.clone(),
                ours_ns: times[0],
                peers: vec![Peer { name: peer.into(), ns, disagreements: 0 }],
                compared: 0,
                note: format!("{} triangles, {bytes:.1} bytes each", triangles.len()),
            }));
        }
    }
    Ok(rows)
}

/// A row without its names.
fn cast(options: &Options, question: Question, mesh: &Mesh<Vec<Block>>, scene: &Scene) -> Row {
    let rays = match question {
        Question::Camera => workloads::camera_rays(mesh.bounds()),
        _ => workloads::random_rays(mesh.bounds(), RANDOM_RAYS),
    };
    let (mut hits, mut outcomes) =
        (vec![MeshHit::MISS; rays.len()], vec![Outcome::Miss; rays.len()]);
    let mut ours = || {
        let (batch, rays): (_, &[Ray]) = (Batch::new(), black_box(&rays));
        match question {
            Question::Any => batch.any_hits(mesh, rays, &mut outcomes).expect("equal lengths"),
            Question::Single => {
                for (ray, hit) in rays.iter().zip(&mut hits) {
                    *hit = mesh.closest_hit(ray).expect("a finite ray").unwrap_or_default();
                }
            }
            _ => batch.closest_hits(mesh, rays, &mut hits).expect("equal lengths"),
        }
    };

    let widths: &[i32] = if question == Question::Single { &[1] } else { &[1, 4, 8, 16] };
    let (packed, any, coherent) =
        (&Rays::new(&rays), question == Question::Any, question == Question::Camera);
    let mut answers = vec![vec![0.0; rays.len()]; widths.len()];
    let mut modes: Vec<_> = widths
        .iter()
        .zip(&mut answers)
        .map(|(&width, out)| move || scene.cast(packed, width, any, coherent, out))
        .collect();
    let mut contenders: Vec<&mut dyn FnMut()> = vec![&mut ours];
    contenders.extend(modes.iter_mut().map(|mode| mode as &mut dyn FnMut()));
    let times = race(options, rays.len(), &mut contenders);

    let blocked = |outcome: &Outcome| {
        if *outcome == Outcome::Hit { f32::NEG_INFINITY } else { f32::INFINITY }
    };
    let ours: Vec<_> = if any {
        outcomes.iter().map(blocked).collect()
    } else {
        hits.iter().map(|hit| hit.d).collect()
    };
    let size = 2.0 * mesh.bounds().half_extents().max_norm();
    let peer = |((width, theirs), &ns): ((_, &Vec<f32>), _)| Peer {
        name: format!("embree-{width}"),
        ns,
        disagreements: disagreements(&ours, theirs, size),
    };
    Row {
        group: String::new(),
        workload: String::new(),
        ours_ns: times[0],
        peers: widths.iter().zip(&answers).zip(&times[1..]).map(peer).collect(),
        compared: rays.len(),
        note: hit_share(&ours),
    }
}

/// A box, and the OBJ files of the given folder or else generated meshes.
fn models(options: &Options) -> Result<Vec<Named>, Box<dyn Error>> {
    let mut models = vec![("box".into(), workloads::cuboid(Vector::ZERO, Vector([1.0; 3])))];
    let Some(folder) = &options.mesh_folder else {
        let generated = [
            ("small ring", workloads::ring(24)),
            ("ring", workloads::ring(180)),
            ("town", workloads::town()),
            ("loose", workloads::loose(20_000)),
        ];
        models.extend(generated.map(|(name, triangles)| (name.into(), triangles)));
        return Ok(models);
    };
    let at = |path: &Path, error: &dyn Error| format!("{}: {error}", path.display());
    for entry in fs::read_dir(folder).map_err(|error| at(folder, &error))? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("obj")) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            models.push((name, read_obj(&path).map_err(|error| at(&path, &*error))?));
        }
    }
    if models.len() == 1 {
        return Err(format!("{}: no OBJ files", folder.display()).into());
    }
    models[1..].sort_by_key(|(_, triangles)| triangles.len());
    Ok(models)
}

/// The `v` and `f` lines of an OBJ file, with polygons cut into fans.
pub fn read_obj(path: &Path) -> Result<Vec<Triangle>, Box<dyn Error>> {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for line in String::from_utf8_lossy(&fs::read(path)?).lines() {
        match line.split_whitespace().take_while(|word| !word.starts_with('#')).collect::<Vec<_>>()
            [..]
        {
            ["v", x, y, z, ..] => vertices.push(Vector([x.parse()?, y.parse()?, z.parse()?])),
            ["f", first, ref rest @ ..] => {
                let corner = |word: &str| -> Result<Vector, Box<dyn Error>> {
                    let number: isize = word.split('/').next().unwrap_or_default().parse()?;
                    let index =
                        if number < 0 { vertices.len() as isize + number } else { number - 1 };
                    Ok(*vertices
                        .get(index as usize)
                        .ok_or(format!("there is no vertex {number}"))?)
                };
                for pair in rest.windows(2) {
                    triangles.push(Triangle {
                        vertices: [corner(first)?, corner(pair[0])?, corner(pair[1])?],
                    });
                }
            }
            _ => {}
        }
    }
    if triangles.is_empty() { Err("no faces".into()) } else { Ok(triangles) }
}
