//! Ray tables and arrays, and what `cast` answers.

use crate::{Folder, HITS, RAYS, npy, rows, table, utf16};

const HEADER: &str = "ox,oy,oz,dx,dy,dz\n";

#[test]
fn a_table_gives_the_same_hits_however_it_is_saved() {
    let bare = table(&RAYS);
    let clean = format!("{HEADER}{bare}");
    let quoted = clean.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\",\"")));
    let forms: [Vec<u8>; 17] = [
        clean.clone().into(),
        bare.trim_end().into(),
        clean.replace(',', "\t").into(),
        bare.replace(',', "  \t ").into(),
        clean.replace(',', " , ").to_uppercase().into(),
        clean.replace(',', ";").replace('.', ",").into(),
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        clean.replace('\n', ",,\n\n,,,,,,,\n").into(),
        format!("\u{feff}{bare}").into(),
        utf16(&clean),
        quoted.collect::<String>().into(),
        format!("sep=,\nRays from the scanner on the north wall\nCount,3\n\n{clean}").into(),
        [b"Messung \xfcber Nacht\n", bare.as_bytes()].concat(),
        format!("# {HEADER}{}# the end\n", bare.replace(',', " ")).into(),
        format!("{HEADER}{}{HEADER}{}", table(&RAYS[..1]), table(&RAYS[1..])).into(),
        "name,dir_z,Dir Y,dx,Origin X (m),oy,oz,note\n\"a, b\",-1,0,0,3,1,1.5\n\
         c,2,0,0,1,2,-8,x\n,-1,0,0,9,9,1,\n"
            .into(),
    ];
    let folder = Folder::new();
    for form in forms {
        let hits = folder.write("rays.csv", &form).run("cast square.obj rays.csv");
        assert_eq!(hits, HITS, "{}", String::from_utf8_lossy(&form));
    }
}

#[test]
fn a_wrong_table_is_refused_with_its_line_and_cause() {
    let folder = Folder::new();
    for (text, message) in [
        ("1,1,1,0,0,1\r\n\r\n1,1,1,0,0\r\n", "rays.csv:3: expected 6 columns, found 5"),
        ("1,1,1,0,0,1,7\n", "rays.csv:1: expected 6 columns, found 7"),
        ("1,1,x,0,0,1\n1,1,1,0,0,1\n", "rays.csv:1: oz is \"x\", which is not a number"),
        ("1,1,1,0,nan,1\n", "rays.csv:1: dy is \"nan\", which is not a finite"),
        ("1,1,1,0,0,1e39\n", "rays.csv:1: dz is \"1e39\", which is not a finite"),
        ("ox,oy,oz,dx,dy\n1,1,1,0,0\n", "rays.csv:1: the header has no column dz"),
        ("ox,ox,oy,oz,dx,dy,dz\n", "rays.csv:1: the header has more than one column ox"),
        ("u,v,w,x,y,z\n0,0,1,1,1,1\n", "rays.csv:1: expected six numbers or the header"),
        ("1,234\t1\t1\t0\t0\t1\n", "rays.csv:1: ox is \"1,234\", whose comma may mark"),
        ("#DIV/0!,1,1,0,0,1\n", "rays.csv:1: ox is \"#DIV/0!\", which is not a number"),
        ("1;1;1;0;0;1\n#N/A;#N/A;#N/A;0;0;1\n", "rays.csv:2: ox is \"#N/A\""),
        ("PK\x03\x04\0\0", "rays.csv: neither a text table nor a .npy array"),
        ("nothing here\n", "rays.csv:1: expected six numbers"),
    ] {
        folder.write("rays.csv", text).refuses("cast square.obj rays.csv", message);
    }
    folder.refuses("cast square.obj absent.csv", "cannot read absent.csv");
    folder.write("rays.csv", vec![b'1'; 33 << 20]);
    folder.refuses("cast square.obj rays.csv", "rays.csv:1: the line is past the limit of 32 MiB");
}

#[test]
fn no_rays_give_a_header_alone() {
    for empty in [vec![], HEADER.into(), npy("'<f4'", "False", "(0, 6)", [])] {
        assert_eq!(Folder::new().write("r", empty).run("cast square.obj r"), "d,s,t,triangle\n");
    }
}

#[test]
fn an_array_gives_the_same_hits_in_any_type_and_order() {
    let numbers = || RAYS.as_flattened().iter().copied();
    let singles = || numbers().flat_map(f32::to_le_bytes);
    let columns = (0..6).flat_map(|column| RAYS.map(|ray| f64::from(ray[column])));
    let backwards = RAYS.iter().flat_map(|ray| ray.iter().rev().chain(&[7.0]));
    let fields = ["dz", "dy", "dx", "oz", "oy", "ox", "time"].map(|n| format!("('{n}', '<f4')"));
    let fields = format!("[{}]", fields.join(", "));
    let folder = Folder::new();
    for array in [
        npy("'<f4'", "False", "(3, 6)", singles()),
        npy("'<f4'", "False", "(3, 2, 3)", singles()),
        npy("'>f8'", "False", "(1, 3, 6)", numbers().flat_map(|n| f64::from(n).to_be_bytes())),
        npy("'<f8'", "True", "(3, 6)", columns.flat_map(f64::to_le_bytes)),
        npy(&fields, "False", "(3,)", backwards.flat_map(|n| n.to_le_bytes())),
    ] {
        assert_eq!(folder.write("rays.npy", array).run("cast square.obj rays.npy"), HITS);
    }
    let whole = RAYS[1].map(|number| (number as i64).to_le_bytes()).concat();
    folder.write("rays.npy", npy("'<i8'", "False", "(6,)", whole));
    assert_eq!(rows(&folder.run("cast square.obj rays.npy")), [[4.0, 0.25, 0.25, 1.0]]);
}

#[test]
fn a_wrong_array_is_refused_with_its_cause() {
    let with_nan = (0..12).flat_map(|at| if at == 8 { f32::NAN } else { 1.0 }.to_le_bytes());
    let folder = Folder::new();
    for (array, message) in [
        (npy("'<f4'", "False", "(9000000000000, 6)", [0; 24]), "claims 9000000000000 rays"),
        (npy("'<f4'", "False", "(9999999999, 9999999999, 6)", []), "header is damaged"),
        (npy("'<f4'", "False", &"(".repeat(500), []), "header is damaged"),
        (npy("'<f4'", "False", "(1, 6)", [0; 48]), "more data follows the 1 rays"),
        (npy("'<f4'", "False", "(6, 2)", [0; 48]), "shape is [6, 2]"),
        (npy("'<c8'", "False", "(1, 6)", [0; 48]), "the type \"<c8\""),
        (npy("'<f4'", "False", "(2, 6)", with_nan), "oz in row 1"),
    ] {
        folder.write("rays.npy", array).refuses("cast square.obj rays.npy", message);
    }
}

#[test]
fn hits_are_written_as_an_array_of_records() {
    let folder = Folder::new();
    folder.write("rays.csv", table(&RAYS)).run("cast square.obj rays.csv -o hits.NPY");
    let bytes = folder.read("hits.NPY");
    let (header, data) = bytes.split_at(10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]])));
    assert!(header.starts_with(b"\x93NUMPY\x01\x00") && header.len() % 64 == 0);
    assert_eq!(
        str::from_utf8(&header[10..]).unwrap().trim_end(),
        "{'descr': [('d', '<f4'), ('s', '<f4'), ('t', '<f4'), ('triangle', '<i4')], \
         'fortran_order': False, 'shape': (3,), }"
    );
    let records = data.as_chunks().0.chunks(4).map(|record| {
        let [d, s, t] = [0, 1, 2].map(|field| f32::from_le_bytes(record[field]));
        format!("{d} {s} {t} {}", i32::from_le_bytes(record[3]))
    });
    assert_eq!(records.collect::<Vec<_>>(), ["1.5 0.5 0.25 0", "4 0.25 0.25 1", "inf NaN NaN -1"]);
}

#[test]
fn limits_are_inclusive_for_closest_and_any_hit() {
    let folder = Folder::new();
    folder.write("rays.csv", table(&RAYS));
    for (limit, expected) in [
        ("--max-distance 1.4", [false; 3]),
        ("--max-distance 1.5", [true, false, false]),
        ("--max-distance 7.9", [true, false, false]),
        ("--max-distance 8", [true, true, false]),
        ("--max-d 4", [true, true, false]),
        ("--max-d 3.9 --max-distance 9", [true, false, false]),
        ("", [true, true, false]),
    ] {
        let call = format!("cast square.obj rays.csv {limit}");
        let hits = rows(&folder.run(&call));
        assert!(hits.iter().map(|hit| hit[0].is_finite()).eq(expected), "{limit}");
        let expected = expected.map(u8::from);
        assert_eq!(
            rows(&folder.run(&format!("{call} --any"))),
            expected.map(|hit| [f64::from(hit)])
        );
        folder.run(&format!("{call} --any -o any.npy"));
        assert!(folder.read("any.npy").ends_with(&[b"\n", &expected[..]].concat()));
    }
    folder.refuses("cast square.obj rays.csv --max-distance -1", "zero or more");
}
