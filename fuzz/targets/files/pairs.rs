//! Pairs of shapes as JSON Lines.

use crampon_fuzz::Input;

use crate::formats::pairs::{self, Body, Form};
use crate::formats::{Result, text};
use crate::{Format, Trickle, finite, save};

/// A kind of shape, and its position, rotation, rounding and lengths.
type Flat = (&'static str, Vec<f32>);

fn flatten(Body { form, rounding, position, rotation }: Body) -> Flat {
    let (kind, lengths) = match form {
        Form::Sphere { radius } => ("sphere", vec![radius]),
        Form::Box { half_extents } => ("box", half_extents.into()),
        Form::Ellipsoid { radii } => ("ellipsoid", radii.into()),
        Form::Capsule { radius, half_height } => ("capsule", vec![radius, half_height]),
        Form::Cylinder { radius, half_height } => ("cylinder", vec![radius, half_height]),
        Form::Cone { radius, half_height } => ("cone", vec![radius, half_height]),
        Form::Hull { points } => ("hull", points.concat()),
    };
    let is_sized =
        rounding >= 0.0 && (kind == "hull" || lengths.iter().all(|&length| length >= 0.0));
    let numbers = [&position[..], &rotation, &[rounding], &lengths].concat();
    let is_finite = numbers.iter().all(|number| number.is_finite());
    assert!(
        is_sized && is_finite && !lengths.is_empty() && rotation != [0.0; 4],
        "{kind} {numbers:?}"
    );
    (kind, numbers)
}

fn body(input: &mut Input) -> (String, Flat) {
    let kind = input.pick(["sphere", "box", "ellipsoid", "capsule", "cylinder", "cone", "hull"]);
    let [x, y, z, rounding] = [(); 4].map(|()| finite(input).abs());
    let points = [[x, -y, z], [-z, x, y]];
    let (sizes, lengths) = match kind {
        "sphere" => (format!("\"radius\":{x:?}"), vec![x]),
        "box" => (format!("\"half_extents\":{:?}", [x, y, z]), vec![x, y, z]),
        "ellipsoid" => (format!("\"radii\":{:?}", [x, y, z]), vec![x, y, z]),
        "hull" => (format!("\"points\":{points:?}"), points.concat()),
        _ => (format!("\"half_height\":{y:?},\"radius\":{x:?}"), vec![x, y]),
    };
    let mut keys = vec![format!("\"shape\":{kind:?}"), sizes];
    let mut numbers = vec![0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    if input.one_in(2) {
        let (position, rotation) = ([(); 3].map(|()| finite(input)), input.quaternion::<3>());
        keys.push(format!(
            "\"position\":{position:?},\"rotation\":{rotation:?},\"rounding\":{rounding:?}"
        ));
        numbers = [&position[..], &rotation, &[rounding]].concat();
    }
    input.rng().shuffle(&mut keys);
    (format!("{{{}}}", keys.join(", ")), (kind, [numbers, lengths].concat()))
}

pub struct Pairs;

impl Format for Pairs {
    /// Each pair's id and shapes.
    type Content = Vec<(String, Flat, Flat)>;

    fn read(bytes: &[u8], piece: usize) -> Result<Self::Content> {
        let mut content = Vec::new();
        for block in text::Blocks::new(text::decoded(Trickle(bytes, piece))) {
            let (block, mut found) = (block?, Vec::new());
            pairs::parse(&block, &mut found)?;
            content.extend(
                found.into_iter().map(|pair| (pair.id.into(), flatten(pair.a), flatten(pair.b))),
            );
        }
        Ok(content)
    }

    fn write(input: &mut Input) -> (Vec<u8>, Self::Content) {
        let mut lines = Vec::new();
        let content = input.list(3, |input| {
            let id = input.pick(["\"p1\"", "7.50", "null", "\"é\\n\\\"\"", "{\"a\": [1]}"]);
            let [(a, flat_a), (b, flat_b)] = [(); 2].map(|()| body(input));
            lines.push(format!("{{\"b\":{b},\"note\":[{{}}],\"id\":{id},\"a\":{a}}}"));
            lines.extend(input.one_in(4).then(String::new));
            (id.into(), flat_a, flat_b)
        });
        (save(input, &lines), content)
    }
}
