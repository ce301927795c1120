//! Pairs of shapes as JSON Lines.

use crampon_fuzz::Input;

use crate::formats::bodies::{Body, Form};
use crate::formats::origin::Origin;
use crate::formats::{Result, pairs, text};
use crate::{Format, Trickle, finite, save};

#[derive(Debug)]
struct Flat {
    kind: &'static str,
    /// The rotation, the rounding and the lengths.
    numbers: Vec<f32>,
    /// A hull's points, or another shape's position, in the file's frame.
    points: Vec<[f64; 3]>,
}

impl Flat {
    fn new(origin: Origin, Body { form, rounding, points, position, rotation }: Body) -> Self {
        let (kind, lengths) = match form {
            Form::Sphere { radius } => ("sphere", vec![radius]),
            Form::Box { half_extents } => ("box", half_extents.into()),
            Form::Ellipsoid { radii } => ("ellipsoid", radii.into()),
            Form::Capsule { radius, half_height } => ("capsule", vec![radius, half_height]),
            Form::Cylinder { radius, half_height } => ("cylinder", vec![radius, half_height]),
            Form::Cone { radius, half_height } => ("cone", vec![radius, half_height]),
            Form::Hull => ("hull", Vec::new()),
        };
        let numbers = [&rotation[..], &[rounding], &lengths].concat();
        let is_sized = numbers[4..].iter().all(|&length| length >= 0.0);
        let is_finite = numbers.iter().chain(points.as_flattened()).all(|it| it.is_finite());
        let has_points = points.is_empty() == (kind != "hull");
        assert!(is_sized && is_finite && has_points && rotation != [0.0; 4], "{kind} {numbers:?}");
        let place = |point| {
            let (start, turned) = (origin.to_file(position), turn(rotation, point));
            [0, 1, 2].map(|axis| start[axis] + turned[axis])
        };
        let points = if points.is_empty() { vec![[0.0; 3]] } else { points };
        Self { kind, numbers, points: points.into_iter().map(place).collect() }
    }
}

/// By the quaternion's matrix, which is not how the command turns a point.
fn turn(rotation: [f32; 4], point: [f32; 3]) -> [f64; 3] {
    let (q, p) = (rotation.map(f64::from), point.map(f64::from));
    let norm: f64 = q.iter().map(|part| part * part).sum();
    [(0, 1, 2), (1, 2, 0), (2, 0, 1)].map(|(i, j, k)| {
        let own = (norm - 2.0 * (q[j] * q[j] + q[k] * q[k])) * p[i];
        let others = (q[i] * q[j] - q[3] * q[k]) * p[j] + (q[i] * q[k] + q[3] * q[j]) * p[k];
        (own + 2.0 * others) / norm
    })
}

/// A pair's id and shapes.
#[derive(Debug)]
pub struct FlatPair(String, [Flat; 2]);

impl PartialEq for FlatPair {
    /// Points need only agree to within a share of the pair's size, wherever it lies.
    fn eq(&self, other: &Self) -> bool {
        let gap = |p: &[f64; 3], q: &[f64; 3]| (0..3).map(|i| (p[i] - q[i]).abs()).sum::<f64>();
        let points = || other.1.iter().flat_map(|flat| &flat.points);
        let lengths = other.1.iter().flat_map(|flat| &flat.numbers[4..]).map(|&it| f64::from(it));
        let start = other.1[0].points[0];
        let size: f64 = points().map(|point| gap(point, &start)).chain(lengths).sum();
        let allowed = 1e-4 * size + 1e-14 * gap(&start, &[0.0; 3]) + f64::from(f32::MIN_POSITIVE);
        self.0 == other.0
            && self.1.iter().zip(&other.1).all(|(a, b)| {
                (a.kind, &a.numbers, a.points.len()) == (b.kind, &b.numbers, b.points.len())
                    && a.points.iter().zip(&b.points).all(|(p, q)| p == q || gap(p, q) <= allowed)
            })
    }
}

/// With every digit, so that the numbers are the same in `f64`.
fn in_full(numbers: &[f32]) -> String {
    format!("{:?}", numbers.iter().map(|&number| f64::from(number)).collect::<Vec<_>>())
}

/// A shape's JSON, and what it describes. A hull's points, or else the position, are around `site`.
fn body(input: &mut Input, site: f32) -> (String, Flat) {
    let [x, y, z, rounding] = [(); 4].map(|()| finite(input).abs());
    let upright = format!("\"half_height\":{y:?},\"radius\":{x:?}");
    let hull = [[x, -y, z], [-z, x, y]].map(|point| point.map(|at| site + at));
    let (form, sizes) = match input.below(7) {
        0 => (Form::Sphere { radius: x }, format!("\"radius\":{x:?}")),
        1 => (Form::Box { half_extents: [x, y, z] }, format!("\"half_extents\":{:?}", [x, y, z])),
        2 => (Form::Ellipsoid { radii: [x, y, z] }, format!("\"radii\":{:?}", [x, y, z])),
        3 => (Form::Capsule { radius: x, half_height: y }, upright),
        4 => (Form::Cylinder { radius: x, half_height: y }, upright),
        5 => (Form::Cone { radius: x, half_height: y }, upright),
        _ => (Form::Hull, format!("\"points\":[{},{}]", in_full(&hull[0]), in_full(&hull[1]))),
    };
    let (points, site) =
        if let Form::Hull = form { (hull.into(), 0.0) } else { (Vec::new(), site) };
    let rotation = [0.0, 0.0, 0.0, 1.0];
    let mut body = Body { form, rounding: 0.0, points, position: [0.0; 3], rotation };
    let mut keys = vec![sizes];
    if !input.one_in(4) {
        (body.position, body.rounding) = ([(); 3].map(|()| site + finite(input)), rounding);
        body.rotation = input.quaternion::<3>();
        let (position, rotation) = (in_full(&body.position), in_full(&body.rotation));
        keys.push(format!(
            "\"position\":{position},\"rotation\":{rotation},\"rounding\":{rounding:?}"
        ));
    }
    let flat = Flat::new(Origin::default(), body);
    keys.push(format!("\"shape\":{:?}", flat.kind));
    input.rng().shuffle(&mut keys);
    (format!("{{{}}}", keys.join(", ")), flat)
}

pub struct Pairs;

impl Format for Pairs {
    type Content = Vec<FlatPair>;

    fn read(bytes: &[u8], piece: usize) -> Result<Self::Content> {
        let mut content = Vec::new();
        for block in text::Blocks::new(text::decoded(Trickle(bytes, piece))) {
            let (block, mut found) = (block?, Vec::new());
            pairs::parse(&block, &mut found)?;
            content.extend(found.into_iter().map(|pair| {
                FlatPair(pair.id.into(), [pair.a, pair.b].map(|body| Flat::new(pair.origin, body)))
            }));
        }
        Ok(content)
    }

    fn write(input: &mut Input) -> (Vec<u8>, Self::Content) {
        let mut lines = Vec::new();
        let content = input.list(3, |input| {
            let id = input.pick(["\"p1\"", "7.50", "null", "\"é\\n\\\"\"", "{\"a\": [1]}"]);
            let site = input.pick([0.0, 54e5]);
            let [(a, flat_a), (b, flat_b)] = [(); 2].map(|()| body(input, site));
            lines.push(format!("{{\"b\":{b},\"note\":[{{}}],\"id\":{id},\"a\":{a}}}"));
            lines.extend(input.one_in(4).then(String::new));
            FlatPair(id.into(), [flat_a, flat_b])
        });
        (save(input, &lines), content)
    }
}
