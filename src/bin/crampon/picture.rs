//! Pictures made of rays, a band of rows at a time on every core.

use std::f32::consts::TAU;
use std::iter::repeat_n;

use anyhow::{Context, Result};
use crampon::math::Vector;
use crampon::ray::Ray;
use png::{BitDepth, ColorType};
use rayon::prelude::*;

use crate::camera::Camera;
use crate::formats::memory;
use crate::output::Output;
use crate::threads;

/// Linear red, green and blue.
pub type Color = Vector;

const BACKGROUND: Color = Vector([0.83, 0.86, 0.9]);
const SUN: Color = Vector([0.72, 0.66, 0.56]);
const SKY: Color = Vector([0.46, 0.5, 0.58]);

/// The rows in one band.
const BAND: usize = 4;

/// More than a band holds for each camera ray: the ray, its hit, and seven more rays towards the light.
const BYTES_PER_RAY: usize = 400;

/// What a ray meets first.
#[derive(Clone, Copy)]
pub struct Surface {
    pub d: f32,
    /// A unit vector, to either side.
    pub normal: Vector,
    pub color: Color,
}

/// Something to draw.
pub trait Subject: Sync {
    /// Rays for each sample that ask how much of the sky it sees. With none, it sees all of it.
    const SKY_RAYS: usize;

    fn surfaces(&self, rays: &[Ray]) -> Result<Vec<Option<Surface>>>;

    fn blocked(&self, rays: &[Ray]) -> Result<Vec<bool>>;
}

/// Rows of sRGB pixels.
pub struct Picture {
    size: [usize; 2],
    pixels: Vec<[u8; 3]>,
}

impl Picture {
    /// The subject under a sun and a sky, with a square of `samples` by `samples` rays in each pixel.
    pub fn shaded(subject: &impl Subject, camera: &Camera, samples: usize) -> Result<Self> {
        let pixels = in_bands(camera, samples, |rays, pixels| {
            let colors = shade(subject, camera, rays)?;
            for (pixel, colors) in pixels.iter_mut().zip(colors.chunks(samples * samples)) {
                let sum = colors.iter().fold(Color::ZERO, |sum, &color| sum + color);
                *pixel = (sum / colors.len() as f32).0.map(to_srgb);
            }
            Ok(())
        })?;
        Ok(Self { size: camera.size, pixels })
    }

    /// Draws a line with round ends over the picture.
    pub fn stroke(&mut self, [from, to]: [Vector<2>; 2], radius: f32, color: [u8; 3]) {
        let span = |axis: usize| {
            let (low, high) = (from[axis].min(to[axis]), from[axis].max(to[axis]));
            (low - radius - 1.0) as usize..((high + radius + 2.0) as usize).min(self.size[axis])
        };
        let (columns, rows, along) = (span(0), span(1), to - from);
        for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
            let offset = Vector([x as f32 + 0.5, y as f32 + 0.5]) - from;
            let share = offset.dot(along) / along.dot(along).max(f32::MIN_POSITIVE);
            let outside = (offset - along * share.clamp(0.0, 1.0)).length() - radius;
            let cover = (0.5 - outside).clamp(0.0, 1.0);
            for (old, new) in self.pixels[y * self.size[0] + x].iter_mut().zip(color) {
                *old = (f32::from(*old) * (1.0 - cover) + f32::from(new) * cover).round() as u8;
            }
        }
    }

    pub fn save(&self, output: Output) -> Result<()> {
        save_png(self.size, (ColorType::Rgb, BitDepth::Eight), self.pixels.as_flattened(), output)
    }
}

/// Saves 16-bit grey from white for the nearest hit to 1 for the farthest, with 0 for a miss.
/// Returns those two depths.
pub fn save_depths(subject: &impl Subject, camera: &Camera, output: Output) -> Result<[f32; 2]> {
    let depths: Vec<Option<f32>> = in_bands(camera, 1, |rays, depths| {
        for (depth, surface) in depths.iter_mut().zip(subject.surfaces(rays)?) {
            *depth = surface.map(|surface| surface.d);
        }
        Ok(())
    })?;
    let [near, far] =
        [f32::min, f32::max].map(|pick| depths.iter().flatten().copied().reduce(pick));
    let (near, far) = (near.unwrap_or(0.0), far.unwrap_or(0.0));
    let grey = |d: f32| u16::MAX - ((d - near) / (far - near) * 65534.0).round() as u16;
    let greys = memory::collect(depths.into_iter().map(|d| d.map_or(0, grey).to_be_bytes()))?;
    save_png(camera.size, (ColorType::Grayscale, BitDepth::Sixteen), greys.as_flattened(), output)?;
    Ok([near, far])
}

fn save_png(
    [width, height]: [usize; 2],
    (color, depth): (ColorType, BitDepth),
    pixels: &[u8],
    mut output: Output,
) -> Result<()> {
    // The encoder holds the compressed pixels, which are hardly ever more than the pixels, and then the file.
    memory::ensure_room(2 * pixels.len()).context("cannot compress the picture")?;
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(color);
    encoder.set_depth(depth);
    encoder.write_header()?.write_image_data(pixels)?;
    output.write(&bytes)?;
    output.finish()
}

/// Has `fill` make each run of pixels from its camera rays, which come pixel by pixel.
fn in_bands<Pixel: Clone + Default + Send>(
    camera: &Camera,
    samples: usize,
    fill: impl Fn(&[Ray], &mut [Pixel]) -> Result<()> + Sync,
) -> Result<Vec<Pixel>> {
    let [width, height] = camera.size;
    let mut pixels = memory::collect(repeat_n(Pixel::default(), width * height))
        .with_context(|| format!("cannot draw {width}x{height} pixels"))?;
    threads::start(width * BAND * samples * samples * BYTES_PER_RAY)?;
    pixels.par_chunks_mut(width * BAND).enumerate().try_for_each(|(band, pixels)| {
        let mut rays = Vec::with_capacity(pixels.len() * samples * samples);
        for (x, y) in (0..pixels.len()).map(|index| (index % width, band * BAND + index / width)) {
            for (i, j) in (0..samples * samples).map(|sample| (sample % samples, sample / samples))
            {
                // Each sample has a row and a column of its own, for edges that are nearly level.
                let within = |a: usize, b: usize| {
                    (a as f32 + (b as f32 + 0.5) / samples as f32) / samples as f32
                };
                let place = [x as f32 + within(i, samples - 1 - j), y as f32 + within(j, i)];
                rays.push(Ray::new(camera.eye, camera.direction(place)));
            }
        }
        fill(&rays, pixels)
    })?;
    Ok(pixels)
}

/// The color that each camera ray sees.
fn shade<S: Subject>(subject: &S, camera: &Camera, rays: &[Ray]) -> Result<Vec<Color>> {
    let [right, up, back] = camera.axes;
    let sun = (up * 0.75 + back * 0.7 - right * 0.55).normalized();
    let size = camera.bounds.half_extents().length();
    // Far enough from the surface that rounding cannot put a ray back under it.
    let lift = 2e-4 * size + 4.0 * f32::EPSILON * camera.eye.max_norm();

    let mut surfaces = subject.surfaces(rays)?;
    let mut feelers = Vec::with_capacity(surfaces.iter().flatten().count() * (1 + S::SKY_RAYS));
    for (index, (ray, surface)) in rays.iter().zip(&mut surfaces).enumerate() {
        let Some(Surface { d, normal, .. }) = surface else { continue };
        *normal = *normal * -normal.dot(ray.direction).signum();
        let start = ray.at(*d) + *normal * lift;
        feelers.push(Ray::new(start, sun));
        // Only what is near shuts out the sky, so that the inside of a room is not black.
        feelers.extend((0..S::SKY_RAYS).map(|turn| {
            let direction = (*normal + on_sphere(index * S::SKY_RAYS + turn)).normalized();
            Ray::new(start, direction).within(0.0, 0.25 * size)
        }));
    }
    let blocked = subject.blocked(&feelers)?;
    let mut blocked = blocked.chunks(1 + S::SKY_RAYS);
    let color = |surface: Option<Surface>| {
        let (Surface { normal, color, .. }, (shadow, sky)) =
            (surface?, blocked.next()?.split_first()?);
        let shut = sky.iter().filter(|blocked| **blocked).count() as f32 / sky.len().max(1) as f32;
        let sky = (0.7 + 0.3 * normal.dot(camera.zenith)) * (1.0 - 0.8 * shut);
        let sun = if *shadow { 0.0 } else { normal.dot(sun).max(0.0) };
        Some((SKY * sky + SUN * sun).times(color))
    };
    Ok(surfaces.into_iter().map(color).map(|color| color.unwrap_or(BACKGROUND)).collect())
}

/// Points on the unit sphere, any run of which is evenly spread: Roberts's R2 sequence.
pub fn on_sphere(index: usize) -> Vector {
    let [height, turn] = [0xc13f_a9a9_u32, 0x91e1_0da5]
        .map(|step| (index as u32).wrapping_mul(step) as f32 / u32::MAX as f32);
    let (z, (sine, cosine)) = (1.0 - 2.0 * height, (TAU * turn).sin_cos());
    let radius = (1.0 - z * z).sqrt();
    Vector([radius * cosine, radius * sine, z])
}

fn to_srgb(linear: f32) -> u8 {
    let curved =
        if linear < 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 };
    (255.0 * curved).round() as u8
}
