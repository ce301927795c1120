//! Tables and NumPy arrays of rays.

use std::io::Cursor;

use crampon_fuzz::Input;

use crate::formats::origin::Origin;
use crate::formats::rays::RayRow;
use crate::formats::{Result, npy, table};
use crate::{Format, Trickle, finite, save, spell};

/// The columns' names, and then that of one which is of no interest.
const NAMES: [&str; 9] = ["ox", "oy", "oz", "dx", "dy", "dz", "tmin", "tmax", "id"];

/// Rays with a range along each end that `order` has a column for.
fn rays(input: &mut Input, order: &[usize]) -> Vec<RayRow> {
    let count = 1 + input.below(5);
    let ray = |_| {
        let [origin, direction] = [(); 2].map(|()| [(); 3].map(|()| finite(input)));
        let range = [(6, 0.0), (7, f32::INFINITY)].map(|(place, usual)| {
            let limit = finite(input);
            if order.contains(&place) { input.pick([limit, limit, usual]) } else { usual }
        });
        RayRow { origin, direction, range }
    };
    (0..count).map(ray).collect()
}

fn number(ray: &RayRow, place: usize) -> Option<f32> {
    ray.origin.into_iter().chain(ray.direction).chain(ray.range).nth(place)
}

fn whole(rays: Vec<RayRow>) -> Result<Vec<RayRow>> {
    for ray in &rays {
        let is_finite = ray.origin.iter().chain(&ray.direction).all(|number| number.is_finite());
        assert!(is_finite && !ray.range.iter().any(|end| end.is_nan()), "{ray:?}");
    }
    Ok(rays)
}

/// Places among the [`NAMES`], in any order.
fn any_order(input: &mut Input) -> Vec<usize> {
    let mut order: Vec<usize> = (0..8).filter(|&place| place < 6 || input.one_in(3)).collect();
    order.extend(input.list(2, |_| 8));
    input.rng().shuffle(&mut order);
    order
}

pub struct Table;

impl Format for Table {
    type Content = Vec<RayRow>;

    fn read(bytes: &[u8], piece: usize) -> Result<Vec<RayRow>> {
        let mut rays = Vec::new();
        if let Some((layout, blocks)) = table::open(Trickle(bytes, piece))? {
            for block in blocks {
                layout.parse(&block?, Origin::default(), &mut rays)?;
            }
        }
        whole(rays)
    }

    fn write(input: &mut Input) -> (Vec<u8>, Vec<RayRow>) {
        let has_header = input.one_in(2);
        let order = if has_header { any_order(input) } else { (0..6).collect() };
        let rays = rays(input, &order);
        let (separator, quote) =
            (input.pick([",", ", ", ";", "\t", " ", "   "]), input.pick(["", "", "\""]));
        let mark = if separator == ";" { input.pick([".", ","]) } else { "." };
        let row = |cells: Vec<String>| {
            cells
                .iter()
                .map(|cell| match cell.starts_with('"') {
                    true => cell.clone(),
                    false => format!("{quote}{cell}{quote}"),
                })
                .collect::<Vec<_>>()
                .join(separator)
        };
        let mut lines = input
            .list(2, |input| input.pick(["", "# 1 2 3 4 5 6", "Scan of hall 2", " "]).to_string());
        if has_header {
            // Between spaces, a quote that is left open may be a title's.
            let note = if separator.trim_matches(' ').is_empty() { "note" } else { "\"a\nnote\"" };
            let long = [
                "Origin_X",
                "origin_y(m)",
                "OZ",
                "dir_x",
                "DirectionY",
                "d.z[m]",
                "tnear",
                "Max_D",
                note,
            ];
            let names = input.pick([NAMES, long]);
            lines.push(row(order.iter().map(|&place| names[place].into()).collect()));
        }
        for ray in &rays {
            let cell = |&place: &usize| match number(ray, place) {
                Some(number) => spell(input, number).replace('.', mark),
                None => input.pick(["7", "nan", "left", "é", "#1", "\"a\n\n\"\"b\"\", c\""]).into(),
            };
            lines.push(row(order.iter().map(cell).collect()));
            lines.extend(
                input.pick([None, None, Some(""), Some("# a, \"remark")]).map(String::from),
            );
        }
        (save(input, &lines), rays)
    }
}

pub struct Npy;

impl Format for Npy {
    type Content = Vec<RayRow>;

    fn read(bytes: &[u8], _: usize) -> Result<Vec<RayRow>> {
        // As a pipe, whose length is not known, and as a file.
        let [piped, named] = [None, Some(bytes.len() as u64)].map(|length| {
            let (blocks, mut rays) = (npy::Blocks::new(Cursor::new(bytes), length)?, Vec::new());
            let layout = blocks.layout.clone();
            for block in blocks {
                layout.parse(&block?, Origin::default(), &mut rays)?;
            }
            assert_eq!(rays.len() as u64, layout.rays);
            whole(rays)
        });
        assert!(piped.is_err() || piped.as_ref().ok() == named.as_ref().ok());
        named
    }

    fn write(input: &mut Input) -> (Vec<u8>, Vec<RayRow>) {
        let (kind, form) = (input.pick(["<f4", ">f4", "<f8", ">f8"]), input.below(4));
        let order = if form == 0 { any_order(input) } else { (0..6).collect() };
        let rays = rays(input, &order);
        let count = rays.len();
        let field = |&place: &usize| format!("('{}', '{kind}'), ", NAMES[place]);
        let (types, shape, fortran) = match form {
            0 => (
                format!("[{}]", order.iter().map(field).collect::<String>()),
                format!("({count},)"),
                "False",
            ),
            1 => (format!("'{kind}'"), format!("({count}, 2, 3)"), "False"),
            2 => (format!("'{kind}'"), format!("({count}, 6)"), "False"),
            _ => (format!("'{kind}'"), format!("({count}, 6)"), "True"),
        };
        let header =
            format!("{{'descr': {types}, 'fortran_order': {fortran}, 'shape': {shape}, }}  \n");
        let (version, length) = (input.pick([1, 2, 3]), (header.len() as u32).to_le_bytes());
        let mut file = [
            b"\x93NUMPY",
            &[version, 0][..],
            &length[..if version == 1 { 2 } else { 4 }],
            header.as_bytes(),
        ]
        .concat();
        for at in 0..count * order.len() {
            let (ray, place) = if form == 3 {
                (at % count, at / count)
            } else {
                (at / order.len(), order[at % order.len()])
            };
            let number = number(&rays[ray], place).unwrap_or(f32::NAN);
            match kind {
                "<f4" => file.extend(number.to_le_bytes()),
                ">f4" => file.extend(number.to_be_bytes()),
                "<f8" => file.extend(f64::from(number).to_le_bytes()),
                _ => file.extend(f64::from(number).to_be_bytes()),
            }
        }
        (file, rays)
    }
}
