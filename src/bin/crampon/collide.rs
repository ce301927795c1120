//! `crampon collide`: pairs of shapes in, contacts out.

use std::path::PathBuf;

use anyhow::Result;
use crampon::convex::{Contact, Scratch};
use crampon::math::{Pose, Vector};
use crampon::shape::{
    Capsule, Cone, Cuboid, Cylinder, Ellipsoid, Hull, Posed, Rounded, Shape, Sphere,
};
use crampon::{Batch, Error, QueryError};

use crate::formats::bodies::{Body, Form};
use crate::formats::origin::Origin;
use crate::formats::pairs::{self, Pair};
use crate::formats::{self, Fault, text};
use crate::input::Input;
use crate::output::Output;
use crate::stream::{self, Answers, write_number};

#[derive(clap::Args)]
pub struct Arguments {
    /// JSON Lines, each with the shapes a and b; - is standard input
    #[arg(default_value = "-")]
    pairs: PathBuf,
    /// Where the answers go; - is standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// Give only id and overlap, which is faster
    #[arg(long)]
    overlap_only: bool,
}

/// Any shape that a file can describe, in its place.
pub type Solid<'a> = Posed<Rounded<Shape<'a>>>;

type Answer<T> = Result<T, QueryError>;

pub fn run(Arguments { pairs, output, overlap_only }: Arguments) -> Result<()> {
    let mut input = Input::open(&pairs)?;
    let mut output = Output::create(&output, &[&pairs])?;
    let _progress = input.show_progress(output.is_terminal())?;
    let name = input.name.clone();
    let work = move |block, (): &mut (), answers: &mut _| answer(&block, overlap_only, answers);
    stream::answer(&name, text::Blocks::new(text::decoded(input)), work, &mut output)?;
    output.finish()
}

pub fn overlaps(pairs: &[(Solid, Solid)]) -> Result<Vec<Answer<bool>>, Error> {
    let mut answers = vec![Ok(false); pairs.len()];
    Batch::new().overlap(pairs, &mut answers).map(|()| answers)
}

pub fn contacts(pairs: &[(Solid, Solid)]) -> Result<Vec<Answer<Option<Contact>>>, Error> {
    let (mut scratch, mut answers) = (vec![<Scratch>::new(); 16], vec![Ok(None); pairs.len()]);
    Batch::new().contact(pairs, f32::INFINITY, &mut scratch, &mut answers).map(|()| answers)
}

fn answer(block: &text::Block, overlap_only: bool, answers: &mut Answers) -> formats::Result<()> {
    let mut written = Vec::new();
    let parsed = pairs::parse(block, &mut written);
    let solids = written.iter().map(|pair| {
        let place = |body| solid(body).map_err(|error| Fault::at(pair.line, error));
        Ok((place(&pair.a)?, place(&pair.b)?))
    });
    let solids = solids.collect::<formats::Result<Vec<_>>>()?;
    let overlaps = overlaps(&solids).map_err(Fault::new)?;
    let contacts = contacts(if overlap_only { &[] } else { &solids }).map_err(Fault::new)?;
    for (index, (pair, overlap)) in written.iter().zip(overlaps).enumerate() {
        let refused = |error| Fault::at(pair.line, explain(error));
        let overlap = match overlap {
            Ok(true) => "true",
            Ok(false) => "false",
            Err(QueryError::Undecided) => "null",
            Err(error) => return Err(refused(error)),
        };
        let contact = contacts.get(index).map_or(Ok(None), |found| found.map_err(refused))?;
        write_line(pair, overlap, contact, &mut answers.bytes);
        answers.count += 1;
    }
    parsed
}

/// The file's numbers are all finite by now, so what the kernel refuses is their range.
fn explain(error: QueryError) -> String {
    match error {
        QueryError::BadShape => "a shape is too large for f32 arithmetic".into(),
        QueryError::BadPlacement => {
            "a position is too far out, or a rotation's length is not from 1e-6 to 1e6".into()
        }
        other => other.to_string(),
    }
}

fn solid(body: &Body) -> Result<Solid<'_>, Error> {
    let shape = match body.form {
        Form::Sphere { radius } => Sphere { radius }.into(),
        Form::Box { half_extents } => Cuboid::new(half_extents).into(),
        Form::Ellipsoid { radii } => Ellipsoid::new(radii).into(),
        Form::Capsule { radius, half_height } => Capsule { radius, half_height }.into(),
        Form::Cylinder { radius, half_height } => Cylinder { radius, half_height }.into(),
        Form::Cone { radius, half_height } => Cone { radius, half_height }.into(),
        Form::Hull => Hull::new(&body.points)?.into(),
    };
    let pose = Pose::new(body.position, body.rotation.into());
    Ok(Posed { pose, shape: Rounded { shape, radius: body.rounding } })
}

fn write_line(pair: &Pair, overlap: &str, contact: Option<Contact>, bytes: &mut Vec<u8>) {
    for text in ["{\"id\":", pair.id, ",\"overlap\":", overlap] {
        bytes.extend_from_slice(text.as_bytes());
    }
    if let Some(Contact { distance, normal, point_a, point_b, converged }) = contact {
        bytes.extend_from_slice(b",\"distance\":");
        write_number(distance, bytes);
        write_vector(b",\"normal\":", Origin::default(), normal, bytes);
        write_vector(b",\"point_a\":", pair.origin, point_a, bytes);
        write_vector(b",\"point_b\":", pair.origin, point_b, bytes);
        bytes.extend_from_slice(b",\"converged\":");
        bytes.extend_from_slice(if converged { b"true" } else { b"false" });
    }
    bytes.extend_from_slice(b"}\n");
}

/// Writes a vector in the file's frame, with the digits of `f64` along each axis on which the origin is not zero.
fn write_vector(key: &[u8], origin: Origin, vector: Vector, bytes: &mut Vec<u8>) {
    bytes.extend_from_slice(key);
    for (axis, &before) in b"[,,".iter().enumerate() {
        bytes.push(before);
        if origin.0[axis] == 0.0 {
            write_number(vector[axis], bytes);
        } else {
            let in_file = origin.to_file(vector.0)[axis];
            bytes.extend_from_slice(zmij::Buffer::new().format(in_file).as_bytes());
        }
    }
    bytes.push(b']');
}
