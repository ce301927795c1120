//! Tables and NumPy arrays of rays.

use std::io::Cursor;

use crampon_fuzz::Input;

use crate::formats::{RayRow, Result, npy, table, text};
use crate::{Format, Trickle, finite, save, spell};

fn rays(input: &mut Input) -> Vec<RayRow> {
    (0..=input.below(5)).map(|_| [(); 6].map(|()| finite(input))).collect()
}

fn whole(rays: Vec<RayRow>) -> Result<Vec<RayRow>> {
    assert!(rays.as_flattened().iter().all(|number| number.is_finite()), "{rays:?}");
    Ok(rays)
}

/// The places of a ray in any order, with 6 for a column that is of no interest.
fn any_order(input: &mut Input) -> Vec<usize> {
    let mut order: Vec<usize> = (0..6).chain(input.list(2, |_| 6)).collect();
    input.rng().shuffle(&mut order);
    order
}

const NAMES: [&str; 7] = ["ox", "oy", "oz", "dx", "dy", "dz", "id"];

pub struct Table;

impl Format for Table {
    type Content = Vec<RayRow>;

    fn read(bytes: &[u8], piece: usize) -> Result<Vec<RayRow>> {
        let (mut blocks, mut rays) =
            (text::Blocks::new(text::decoded(Trickle(bytes, piece))), Vec::new());
        if let Some((layout, first)) = table::Layout::find(&mut blocks)? {
            for block in [Ok(first)].into_iter().chain(blocks) {
                layout.parse(&block?, &mut rays)?;
            }
        }
        whole(rays)
    }

    fn write(input: &mut Input) -> (Vec<u8>, Vec<RayRow>) {
        let (rays, has_header) = (rays(input), input.one_in(2));
        let order = if has_header { any_order(input) } else { (0..6).collect() };
        let (separator, quote) =
            (input.pick([",", ", ", ";", "\t", " ", "   "]), input.pick(["", "", "\""]));
        let mark = if separator == ";" { input.pick([".", ","]) } else { "." };
        let row = |cells: Vec<String>| {
            cells
                .iter()
                .map(|cell| format!("{quote}{cell}{quote}"))
                .collect::<Vec<_>>()
                .join(separator)
        };
        let mut lines = input
            .list(2, |input| input.pick(["", "# 1 2 3 4 5 6", "Scan of hall 2", " "]).to_string());
        if has_header {
            let long = ["Origin_X", "origin_y(m)", "OZ", "dir_x", "DirectionY", "d.z[m]", "note"];
            let names = input.pick([NAMES, long]);
            lines.push(row(order.iter().map(|&place| names[place].into()).collect()));
        }
        for ray in &rays {
            let cell = |&place: &usize| match ray.get(place) {
                Some(&number) => spell(input, number).replace('.', mark),
                None => input.pick(["7", "nan", "left", "é"]).into(),
            };
            lines.push(row(order.iter().map(cell).collect()));
            lines.extend(input.pick([None, None, Some(""), Some("# a remark")]).map(String::from));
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
                layout.parse_block(&block?, &mut rays)?;
            }
            assert_eq!(rays.len() as u64, layout.rays);
            whole(rays)
        });
        assert!(piped.is_err() || piped.as_ref().ok() == named.as_ref().ok());
        named
    }

    fn write(input: &mut Input) -> (Vec<u8>, Vec<RayRow>) {
        let (rays, kind, form) =
            (rays(input), input.pick(["<f4", ">f4", "<f8", ">f8"]), input.below(4));
        let (count, order) =
            (rays.len(), if form == 0 { any_order(input) } else { (0..6).collect() });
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
            let number = rays[ray].get(place).copied().unwrap_or(f32::NAN);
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
