//! Columns that limit each ray to a range.

use crate::{Folder, npy, rows};

/// A folder with `floors.obj`, which has floors at z = -2, 2 and 6.
fn floors() -> Folder {
    let folder = Folder::new();
    let floor = |z| format!("v -1 -1 {z}\nv 3 -1 {z}\nv -1 3 {z}\nf -3 -2 -1\n");
    folder.write("floors.obj", [-2, 2, 6].map(floor).concat());
    folder
}

/// The `d` of a ray's hit, which `--any` must agree with.
fn cast(folder: &Folder, options: &str) -> f64 {
    let d = rows(&folder.run(&format!("cast floors.obj r {options}")))[0][0];
    let any = rows(&folder.run(&format!("cast floors.obj r {options} --any")));
    assert_eq!(any, [[f64::from(d.is_finite())]]);
    d
}

const MISS: f64 = f64::INFINITY;

#[test]
fn a_range_is_in_d_or_in_lengths_as_its_name_says() {
    let folder = floors();
    // The direction has the length 2, so the floors are at d = -1, 1 and 3.
    for (names, limits, options, expected) in [
        ("tmin,tmax", "0,1", "", 1.0),
        ("tmin,tmax", "0,0.9", "", MISS),
        ("tnear,tfar", "1.1,inf", "", 3.0),
        ("T_Min,ray.maxT", "3,3", "", 3.0),
        ("min_d,max_d", "1.1,2.9", "", MISS),
        ("dmax,dmin", "1e300,-Infinity", "", -1.0),
        ("tmin,tmax", "3,1", "", MISS),
        ("tmax", "5", "", 1.0),
        ("min_distance,max_distance", "2,2", "", 1.0),
        ("minDist,maxDist", "2.1,6", "", 3.0),
        ("Max Length (m)", "1.9", "", MISS),
        ("max_range_m", "1.9", "", MISS),
        ("near,far", "0,inf", "", 1.0),
        ("tmax,max_distance", "9,1.9", "", MISS),
        ("tmin,min_distance", "1.1,0", "", 3.0),
        ("tmin,tmax", "1.1,9", "--max-d 2.9", MISS),
        ("tmax", "0.9", "--max-d 9", MISS),
        ("tmin,tmax", "1.1,9", "--max-distance 5.9", MISS),
        ("tmin", "-9", "--max-distance 2", -1.0),
        ("tmin", "-9", "--max-distance 1.9", MISS),
        ("t0,range,farm,xmax,max_time", "0,0,0,0,0", "", 1.0),
    ] {
        for id in ["7", "\"a\""] {
            folder.write("r", format!("id,{names},ox,oy,oz,dx,dy,dz\n{id},{limits},0,0,0,0,0,2\n"));
            assert_eq!(cast(&folder, options), expected, "{names} {limits} {options}");
        }
        let names = names.split(',').chain(["ox", "oy", "oz", "dx", "dy", "dz"]);
        let fields: String = names.map(|name| format!("('{name}', '<f8'), ")).collect();
        let numbers =
            limits.split(',').map(|it| it.parse().unwrap()).chain([0., 0., 0., 0., 0., 2.]);
        let bytes = numbers.flat_map(f64::to_le_bytes);
        folder.write("r", npy(&format!("[{fields}]"), "False", "(1,)", bytes));
        assert_eq!(cast(&folder, options), expected, "{fields} {limits} {options}");
    }
}

#[test]
fn near_and_far_are_read_only_where_a_length_is_a_d() {
    let folder = floors();
    for names in ["near,far", "MIN,MAX", "tmin (m),tmax (m)"] {
        let table = |speed| format!("ox,oy,oz,dx,dy,dz,{names}\n0,0,0,0,0,{speed},2.5,6\n");
        assert_eq!(cast(folder.write("r", table(1)), ""), 6.0);
        folder.write("r", table(2)).refuses("cast floors.obj r", "may be a length or a d");
    }
}

#[test]
fn a_wrong_range_is_refused_with_its_column() {
    let folder = floors();
    for (names, limits, message) in [
        ("tfar", "nan", "r:2: tfar is \"nan\", which is not a number"),
        ("tmin,tmax", ",1", "r:2: tmin is \"\", which is not a number"),
        ("t0,t1", "0,1", "r:1: the header has t0 and t1, which may be a range or times"),
        ("T_End,T_Start", "1,0", "r:1: the header has tstart and tend, which may be"),
        ("tmax,tfar", "1,1", "r:1: the header has more than one column tmax"),
    ] {
        folder.write("r", format!("ox,oy,oz,dx,dy,dz,{names}\n0,0,0,0,0,1,{limits}\n"));
        folder.refuses("cast floors.obj r", message);
    }
}
