//! `crampon render`: a picture of a mesh.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;
use crampon::math::Vector;

use crate::camera::Camera;
use crate::model::{Model, read_triangles};
use crate::note;
use crate::output::Output;
use crate::picture::{Picture, save_depths};

/// The longest side of a picture, in pixels.
const MAX_SIDE: usize = 8192;

#[derive(clap::Args)]
pub struct Arguments {
    /// An OBJ, STL or PLY file
    mesh: PathBuf,
    /// The PNG to write, or - for standard output [default: the mesh's name with .png, in the
    /// working folder]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Draw depth in 16-bit grey: white is nearest, black is a miss
    #[arg(long)]
    depth: bool,
    /// The picture's size in pixels
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "1024x768", value_parser = size)]
    size: [usize; 2],
    /// The axis that points up [default: z for STL, otherwise y]
    #[arg(long, ignore_case = true)]
    up: Option<Axis>,
    /// Degrees round the mesh, from the front towards the right
    #[arg(long, default_value_t = 35.0, allow_negative_numbers = true, value_parser = degrees)]
    yaw: f32,
    /// Degrees above the mesh
    #[arg(long, default_value_t = 25.0, allow_negative_numbers = true, value_parser = degrees)]
    pitch: f32,
}

#[derive(Clone, Copy, ValueEnum)]
enum Axis {
    X,
    Y,
    Z,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let Arguments { mesh, output, depth, size, up, yaw, pitch } = arguments;
    let named_after_mesh = || Path::new(mesh.file_name().unwrap_or_default()).with_extension("png");
    let triangles = read_triangles(&mesh)?;
    let model = Model::new(&triangles)?;
    let path = output.unwrap_or_else(named_after_mesh);
    let output = Output::create(&path, &[&mesh])?;
    let is_stl = mesh.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("stl"));
    let up = up.unwrap_or(if is_stl { Axis::Z } else { Axis::Y });
    let camera = Camera::framing(triangles.points().map(Vector), size, up as usize, [yaw, pitch]);
    if depth {
        let [near, far] = save_depths(&model, &camera, output)?;
        note(format_args!("wrote {}: depths from {near} to {far}", path.display()));
    } else {
        Picture::shaded(&model, &camera, 2)?.save(output)?;
        note(format_args!("wrote {}", path.display()));
    }
    Ok(())
}

fn size(text: &str) -> Result<[usize; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
    let sides = side(width).zip(side(height));
    sides
        .map(Into::into)
        .ok_or(format!("expected a size like 800x600, with sides from 1 to {MAX_SIDE}"))
}

fn degrees(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|angle: &f32| angle.is_finite()).ok_or("expected a number of degrees")
}
