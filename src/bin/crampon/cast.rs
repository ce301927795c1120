//! `crampon cast`: rays in, hits out.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use crampon::ray::{Outcome, Ray};
use crampon::scene::MeshHit;

use crate::formats::rays::RayRow;
use crate::formats::{self, Fault, npy, table};
use crate::input::Input;
use crate::model::{Model, read_triangles};
use crate::output::Output;
use crate::stream::{self, Answers};

#[derive(clap::Args)]
pub struct Arguments {
    /// An OBJ, STL or PLY file
    mesh: PathBuf,
    /// A table with the columns ox,oy,oz,dx,dy,dz and, if you like, tmin,tmax, or a .npy array; - is standard input
    #[arg(default_value = "-")]
    rays: PathBuf,
    /// Where the hits go: a .npy file, a CSV file, or - for standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// Ignore hits farther than this from the ray's origin, in the mesh's units
    #[arg(long, value_name = "LENGTH", value_parser = limit, allow_negative_numbers = true)]
    max_distance: Option<f32>,
    /// Ignore hits with a greater d; 1 makes each ray the segment from origin to origin + direction
    #[arg(long, value_name = "D", value_parser = limit, allow_negative_numbers = true)]
    max_d: Option<f32>,
    /// Say only whether each ray hits anything, which is faster
    #[arg(long)]
    any: bool,
}

fn limit(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|limit| *limit >= 0.0).ok_or("expected a number, zero or more")
}

pub fn run(arguments: Arguments) -> Result<()> {
    let Arguments { mesh, rays, output: path, max_distance, max_d, any } = arguments;
    ensure!(mesh != rays, "the mesh and the rays cannot both come from {}", rays.display());
    let mut input = Input::open(&rays)?;
    let mut output = Output::create(&path, &[&mesh, &rays])?;
    let as_npy = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("npy"));
    let max_d = max_d.unwrap_or(f32::INFINITY);
    let form = Form { any, as_npy };
    let triangles = read_triangles(&mesh)?;
    let (model, origin) = (Model::new(&triangles)?, triangles.origin);
    drop(triangles);
    let job = Job { model, max_distance, max_d, form };

    let _progress = input.show_progress(output.is_terminal())?;
    let (name, length) = (input.name.clone(), input.length);
    let in_file = |fault: Fault| fault.in_file(&name);
    let mut input = BufReader::new(input);
    let start = input.fill_buf().map_err(|error| in_file(error.into()))?;
    if !start.is_empty() && start.iter().zip(npy::MAGIC).all(|(found, magic)| found == magic) {
        let blocks = npy::Blocks::new(input, length).map_err(in_file)?;
        let layout = blocks.layout.clone();
        output.write(&form.header(layout.rays))?;
        let parse = move |block: &_, rays: &mut _| layout.parse(block, origin, rays);
        job.stream(&name, blocks, parse, &mut output)?;
    } else {
        let found = table::open(input).map_err(in_file)?;
        output.write(&form.header(0))?;
        if let Some((layout, blocks)) = found {
            let parse = move |block: &_, rays: &mut _| layout.parse(block, origin, rays);
            let count = job.stream(&name, blocks, parse, &mut output)?;
            if as_npy {
                output.rewrite_start(&form.header(count))?;
            }
        }
    }
    output.finish()
}

/// What is written for each ray.
#[derive(Clone, Copy)]
struct Form {
    any: bool,
    as_npy: bool,
}

impl Form {
    fn header(self, rays: u64) -> Vec<u8> {
        match (self.as_npy, self.any) {
            (true, any) => npy::header(if any { npy::BOOL } else { npy::HIT }, rays),
            (false, true) => b"hit\n".into(),
            (false, false) => b"d,s,t,triangle\n".into(),
        }
    }

    fn write_outcomes(self, outcomes: &[Outcome], bytes: &mut Vec<u8>) {
        let hits = outcomes.iter().map(|&outcome| u8::from(outcome == Outcome::Hit));
        if self.as_npy {
            bytes.extend(hits);
        } else {
            bytes.extend(hits.flat_map(|hit| [b'0' + hit, b'\n']));
        }
    }

    fn write_hits(self, hits: &[MeshHit], bytes: &mut Vec<u8>) {
        let rows = hits.iter().map(|hit| {
            // A miss has no place on a triangle. Its triangle, `u32::MAX`, reads as -1.
            let place = |value| if hit.is_hit() { value } else { f32::NAN };
            ([hit.d, place(hit.s), place(hit.t)], hit.triangle.cast_signed())
        });
        if self.as_npy {
            for (numbers, triangle) in rows {
                let [d, s, t] = numbers.map(f32::to_le_bytes);
                bytes.extend_from_slice([d, s, t, triangle.to_le_bytes()].as_flattened());
            }
            return;
        }
        for (numbers, triangle) in rows {
            for number in numbers {
                stream::write_number(number, bytes);
                bytes.push(b',');
            }
            bytes.extend_from_slice(itoa::Buffer::new().format(triangle).as_bytes());
            bytes.push(b'\n');
        }
    }
}

/// What is asked of every ray.
struct Job {
    model: Model,
    max_distance: Option<f32>,
    max_d: f32,
    form: Form,
}

#[derive(Default)]
struct Buffers {
    rows: Vec<RayRow>,
    rays: Vec<Ray>,
    hits: Vec<MeshHit>,
    outcomes: Vec<Outcome>,
}

impl Job {
    fn stream<Block: AsRef<[u8]>>(
        self,
        name: &str,
        blocks: impl Iterator<Item = formats::Result<Block>> + Send + 'static,
        parse: impl Fn(&Block, &mut Vec<RayRow>) -> formats::Result<()> + Send + Sync + 'static,
        output: &mut Output,
    ) -> Result<u64> {
        let work = move |block, buffers: &mut Buffers, answers: &mut Answers| {
            let Buffers { rows, rays, hits, outcomes } = buffers;
            rows.clear();
            let parsed = parse(&block, rows);
            rays.clear();
            rays.extend(rows.iter().map(|row| self.ray(row)));
            if self.form.any {
                self.model.any(rays, outcomes).map_err(Fault::new)?;
                self.form.write_outcomes(outcomes, &mut answers.bytes);
            } else {
                self.model.closest(rays, hits).map_err(Fault::new)?;
                self.form.write_hits(hits, &mut answers.bytes);
            }
            answers.count = rays.len();
            parsed
        };
        stream::answer(name, blocks, work, output)
    }

    /// A row's ray, within its own range and that of the options.
    fn ray(&self, &RayRow { origin, direction, range: [mut start, end] }: &RayRow) -> Ray {
        let mut end = end.min(self.max_d);
        if let Some(distance) = self.max_distance {
            let squared: f64 = direction.map(f64::from).iter().map(|part| part * part).sum();
            let d = (f64::from(distance) / squared.sqrt()) as f32;
            (start, end) = (start.max(-d), end.min(d));
        }
        Ray::new(origin, direction).within(start, end)
    }
}
