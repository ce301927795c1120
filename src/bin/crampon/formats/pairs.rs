//! Pairs of shapes as JSON Lines.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::bodies::{self, Body, Form};
use super::number::fits_f32;
use super::origin::Origin;
use super::text::{Block, quoted};
use super::{Fault, Result};

/// The most points in a hull.
const MAX_HULL_POINTS: usize = 100_000;

pub struct Pair<'a> {
    pub line: u64,
    /// JSON, as it was written.
    pub id: &'a str,
    /// What the shapes are relative to.
    pub origin: Origin,
    pub a: Body,
    pub b: Body,
}

/// Appends a block's pairs, up to the first line that is wrong.
pub fn parse<'a>(block: &'a Block, pairs: &mut Vec<Pair<'a>>) -> Result<()> {
    for (at, line) in block.lines().filter(|(_, line)| !line.trim_ascii().is_empty()) {
        pairs.push(parse_line(at, line).map_err(|cause| Fault::at(at, cause))?);
    }
    Ok(())
}

type Checked<T> = std::result::Result<T, String>;

fn parse_line(at: u64, line: &[u8]) -> Checked<Pair<'_>> {
    if !matches!(line.trim_ascii(), [b'{', _, ..]) {
        return Err(format!("expected one whole JSON object on each line: {}", quoted(line)));
    }
    let text = str::from_utf8(line).map_err(|_| "the line is not UTF-8, as JSON must be")?;
    let written: WrittenPair = serde_json::from_str(text).map_err(|error| {
        // Each line is parsed alone, so it is always serde's line 1.
        let cause = error.to_string().replace(" at line 1 column ", " at column ");
        let near = &line[error.column().saturating_sub(20).min(line.len())..];
        let cause = ["f32", "f64"]
            .iter()
            .fold(cause, |cause, it| cause.replace(&format!("expected {it}"), "expected a number"));
        format!("{cause}, near {}", quoted(near))
    })?;
    let a = written.a.check().map_err(|cause| format!("in a, {cause}"))?;
    let b = written.b.check().map_err(|cause| format!("in b, {cause}"))?;
    let (origin, a, b) = bodies::to_local(&a, &b);
    Ok(Pair { line: at, id: written.id.map_or("null", RawValue::get), origin, a, b })
}

#[derive(Deserialize)]
struct WrittenPair<'a> {
    #[serde(borrow, alias = "ID", alias = "Id")]
    id: Option<&'a RawValue>,
    #[serde(alias = "A")]
    a: WrittenBody<'a>,
    #[serde(alias = "B")]
    b: WrittenBody<'a>,
}

/// The keys of every shape in one struct, as a tagged enum would buffer each value first.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a shape, as an object")]
struct WrittenBody<'a> {
    shape: &'a str,
    radius: Option<f32>,
    half_height: Option<f32>,
    half_extents: Option<[f32; 3]>,
    radii: Option<[f32; 3]>,
    points: Option<Vec<[f64; 3]>>,
    rounding: Option<f32>,
    position: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
}

impl WrittenBody<'_> {
    fn check(mut self) -> Checked<Body<f64>> {
        let shape = self.shape.trim();
        let is = |name: &str| shape.eq_ignore_ascii_case(name);
        let needs = |key: &str| format!("the {shape} needs `{key}`");
        let one = |key, value: &mut Option<f32>| size(key, value.take().ok_or_else(|| needs(key))?);
        let three = |key, value: &mut Option<[f32; 3]>| {
            let [x, y, z] = value.take().ok_or_else(|| needs(key))?;
            Checked::Ok([size(key, x)?, size(key, y)?, size(key, z)?])
        };
        let mut points = Vec::new();
        let form = if is("sphere") {
            Form::Sphere { radius: one("radius", &mut self.radius)? }
        } else if is("box") {
            Form::Box { half_extents: three("half_extents", &mut self.half_extents)? }
        } else if is("ellipsoid") {
            Form::Ellipsoid { radii: three("radii", &mut self.radii)? }
        } else if is("capsule") || is("cylinder") || is("cone") {
            let radius = one("radius", &mut self.radius)?;
            let half_height = one("half_height", &mut self.half_height)?;
            match (is("capsule"), is("cone")) {
                (true, _) => Form::Capsule { radius, half_height },
                (_, true) => Form::Cone { radius, half_height },
                _ => Form::Cylinder { radius, half_height },
            }
        } else if is("hull") {
            points = self.points.take().ok_or_else(|| needs("points"))?;
            if !(1..=MAX_HULL_POINTS).contains(&points.len()) {
                let count = points.len();
                return Err(format!(
                    "the hull has {count} points; it takes 1 to {MAX_HULL_POINTS}"
                ));
            }
            finite("points", points.as_flattened())?;
            Form::Hull
        } else {
            let known = "sphere, box, ellipsoid, capsule, cylinder, cone or hull";
            return Err(format!("the shape {} is not {known}", quoted(shape.as_bytes())));
        };
        let left_over = [
            ("radius", self.radius.is_some()),
            ("half_height", self.half_height.is_some()),
            ("half_extents", self.half_extents.is_some()),
            ("radii", self.radii.is_some()),
            ("points", self.points.is_some()),
        ];
        if let Some((key, _)) = left_over.iter().find(|(_, given)| *given) {
            return Err(format!("the {shape} takes no `{key}`"));
        }
        let position = self.position.unwrap_or_default();
        let rotation = self.rotation.unwrap_or([0.0, 0.0, 0.0, 1.0]);
        finite("position", &position)?;
        finite("rotation", &rotation)?;
        if rotation.map(|part| part as f32) == [0.0; 4] {
            return Err("`rotation` is all zeros; no turn is [0,0,0,1]".into());
        }
        Ok(Body {
            form,
            rounding: size("rounding", self.rounding.unwrap_or(0.0))?,
            points,
            position,
            rotation,
        })
    }
}

fn size(key: &str, value: f32) -> Checked<f32> {
    finite(key, &[value.into()])?;
    if value < 0.0 { Err(format!("`{key}` is negative: {value}")) } else { Ok(value) }
}

fn finite(key: &str, values: &[f64]) -> Checked<()> {
    let all = values.iter().all(|&value| fits_f32(value));
    if all { Ok(()) } else { Err(format!("`{key}` is too large for f32")) }
}
