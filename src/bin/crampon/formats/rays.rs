//! The columns of a table or an array of rays: what their names mean, and how a row becomes a ray.

use super::origin::Origin;

/// A ray as the kernel takes it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayRow {
    /// Relative to the mesh's [`Origin`].
    pub origin: [f32; 3],
    pub direction: [f32; 3],
    /// The least and the greatest `d`.
    pub range: [f32; 2],
}

/// A row's numbers, each in its place: the coordinates, then a range's start and end in each [`Measure`].
pub type Values = [f64; 12];

/// The names of the places that every ray needs.
pub const COORDINATES: [&str; 6] = ["ox", "oy", "oz", "dx", "dy", "dz"];

/// What an end of a range is measured in. Its value is the place of the range's start.
#[derive(Clone, Copy)]
enum Measure {
    /// Units of the direction.
    D = 6,
    Length = 8,
    /// Some programs mean one by `near` and `far`, and some the other.
    Either = 10,
}

/// How far from 1 a unit vector's length may be: enough for one that is written with four decimals.
const UNIT_TOLERANCE: f64 = 1e-4;

/// The range of every measure, where no column limits it.
const UNLIMITED: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// Some ray tracers call a range so, and some scanners the times of a measurement.
const RANGES_OR_TIMES: [[&str; 2]; 2] = [["t0", "t1"], ["tstart", "tend"]];

/// What is wrong with one of a row's numbers.
pub struct Flaw {
    pub place: usize,
    pub cause: &'static str,
}

#[derive(Clone)]
pub struct Columns {
    /// For each column, the place that it fills.
    pub places: Vec<Option<usize>>,
    /// A row's values before its columns are filled in.
    pub defaults: Values,
    /// For each place, its column's name.
    names: [Option<String>; 12],
    has_range: bool,
}

impl Columns {
    /// The six coordinates in their usual order.
    pub fn unnamed() -> Self {
        Self::new((0..6).map(Some).collect(), Default::default())
    }

    /// The columns under a header. A fault goes on from the header's own name, and calls each column a `noun`.
    pub fn named<'a>(
        header: impl Iterator<Item = &'a [u8]> + Clone,
        noun: &str,
    ) -> Result<Self, String> {
        let (mut places, mut names) = (Vec::new(), <[Option<String>; 12]>::default());
        let has = |wanted: &&str| header.clone().any(|name| letters(split_unit(name).0) == *wanted);
        if let Some([start, end]) = RANGES_OR_TIMES.iter().find(|pair| pair.iter().all(has)) {
            return Err(format!(
                "has {start} and {end}, which may be a range or times; \
                 name them tmin and tmax, or time0 and time1"
            ));
        }
        for name in header {
            let (place, name) = (place_of(name), String::from_utf8_lossy(name));
            if let Some(first) = place.and_then(|place| names[place].replace(name.into())) {
                return Err(format!("has more than one {noun} {}", first.escape_debug()));
            }
            places.push(place);
        }
        match COORDINATES.iter().zip(&names).find(|(_, name)| name.is_none()) {
            Some((missing, _)) => Err(format!("has no {noun} {missing}")),
            None => Ok(Self::new(places, names)),
        }
    }

    fn new(places: Vec<Option<usize>>, names: [Option<String>; 12]) -> Self {
        let mut defaults = std::array::from_fn(|place| UNLIMITED[place % 2]);
        let ends = || places.iter().flatten().filter(|&&place| place >= COORDINATES.len());
        if !ends().any(|place| place % 2 == 0) {
            defaults[Measure::D as usize] = 0.0;
        }
        Self { has_range: ends().next().is_some(), places, defaults, names }
    }

    /// A place's name, for messages.
    pub fn name(&self, place: usize) -> impl std::fmt::Display {
        let usual = COORDINATES.get(place).copied();
        usual.or(self.names[place].as_deref()).unwrap_or_default().escape_debug()
    }

    #[inline(always)]
    pub fn ray(&self, values: &Values, origin: Origin) -> Result<RayRow, Flaw> {
        let [ox, oy, oz, dx, dy, dz, ..] = *values;
        let ray = RayRow::new([ox, oy, oz, dx, dy, dz], origin)?;
        if self.has_range { Ok(RayRow { range: range(values)?, ..ray }) } else { Ok(ray) }
    }
}

impl RayRow {
    /// The ray without end that has these [`COORDINATES`] in the file's frame.
    #[inline(always)]
    pub fn new([ox, oy, oz, dx, dy, dz]: [f64; 6], origin: Origin) -> Result<Self, Flaw> {
        let (origin, direction) =
            (origin.to_local([ox, oy, oz]), [dx as f32, dy as f32, dz as f32]);
        let numbers = [origin, direction];
        match numbers.as_flattened().iter().position(|number| !number.is_finite()) {
            Some(place) => Err(Flaw { place, cause: "which is not a finite f32" }),
            None => Ok(Self { origin, direction, range: [0.0, f32::INFINITY] }),
        }
    }
}

/// The part of a ray that is within all of its row's ranges.
fn range(values: &Values) -> Result<[f32; 2], Flaw> {
    let length = values[3..6].iter().map(|part| part * part).sum::<f64>().sqrt();
    // A ray without a direction misses, whatever its range.
    let length = if length == 0.0 { 1.0 } else { length };
    let mut range = UNLIMITED;
    for measure in [Measure::D, Measure::Length, Measure::Either] {
        for (end, tighter) in [f64::max, f64::min].into_iter().enumerate() {
            let place = measure as usize + end;
            let value = values[place];
            let measures_agree =
                || (length - 1.0).abs() <= UNIT_TOLERANCE || value == 0.0 || value.is_infinite();
            let d = match measure {
                _ if value.is_nan() => Err("which is not a number; write inf for no limit"),
                Measure::Length => Ok(value / length),
                Measure::Either if !measures_agree() => {
                    Err("which may be a length or a d, as the direction is not a unit vector; \
                     name such columns min_distance and max_distance, or min_d and max_d")
                }
                _ => Ok(value),
            };
            range[end] = tighter(range[end], d.map_err(|cause| Flaw { place, cause })?);
        }
    }
    Ok(range.map(|d| d as f32))
}

/// The place that a column's name stands for: `ox`, `Origin X`, `DZ (m)`, `t_max`, `minDistance`.
pub fn place_of(name: &[u8]) -> Option<usize> {
    let (name, is_length) = split_unit(name);
    let letters = letters(name);
    let letters = letters.strip_prefix("ray").unwrap_or(&letters);
    coordinate(letters).or_else(|| end_of_range(letters, is_length))
}

/// A name in lower case, without its punctuation.
fn letters(name: &[u8]) -> String {
    /// More than any name that means something here.
    const MAX_LETTERS: usize = 32;
    let letters = name.iter().filter(|byte| byte.is_ascii_alphanumeric()).take(MAX_LETTERS);
    letters.map(|byte| char::from(byte.to_ascii_lowercase())).collect()
}

/// Whether a column's name is that of a coordinate.
pub fn is_coordinate(name: &[u8]) -> bool {
    place_of(name).is_some_and(|place| place < COORDINATES.len())
}

/// A name without its unit, and whether that is a unit of length.
fn split_unit(name: &[u8]) -> (&[u8], bool) {
    let is_length = |unit: &[u8]| {
        let units = "m mm cm km ft in meters metres feet";
        units.split(' ').any(|known| unit.eq_ignore_ascii_case(known.as_bytes()))
    };
    let is_mark = |byte: &u8| !byte.is_ascii_alphanumeric();
    if let Some(bracket) = name.iter().position(|byte| b"([".contains(byte)) {
        return (&name[..bracket], name[bracket..].split(is_mark).any(is_length));
    }
    match name.iter().rposition(is_mark) {
        Some(mark) if is_length(&name[mark + 1..]) => (&name[..mark], true),
        _ => (name, false),
    }
}

fn coordinate(letters: &str) -> Option<usize> {
    let (vector, axis) = letters.split_at(letters.len().checked_sub(1)?);
    let axis = "xyz".find(axis)?;
    match vector {
        "o" | "org" | "orig" | "origin" => Some(axis),
        "d" | "dir" | "direction" => Some(3 + axis),
        _ => None,
    }
}

/// A word for an end, with a word for the measure before or after it.
fn end_of_range(letters: &str, has_unit_of_length: bool) -> Option<usize> {
    let ends = [["min", "minimum", "near"], ["max", "maximum", "far"]];
    let words = (0..2).flat_map(|end| ends[end].map(|word| (end, word)));
    words.into_iter().find_map(|(end, word)| {
        let measure = match letters.strip_prefix(word).or(letters.strip_suffix(word))? {
            "t" | "d" if !has_unit_of_length => Measure::D,
            "distance" | "dist" | "length" | "len" | "range" => Measure::Length,
            "" if has_unit_of_length => Measure::Length,
            "" | "t" | "d" => Measure::Either,
            _ => return None,
        };
        Some(measure as usize + end)
    })
}
