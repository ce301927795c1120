//! Tables in which a row is easily dropped or invented.

use crate::{Folder, HITS, RAYS, rows, table};

/// [`RAYS`] as rows, each between its two other texts.
fn between(before: [&str; 3], after: [&str; 3]) -> String {
    let bare = table(&RAYS);
    bare.lines()
        .enumerate()
        .map(|(at, ray)| format!("{}{ray}{}\n", before[at], after[at]))
        .collect()
}

#[test]
fn each_row_gives_one_answer() {
    let (bare, none) = (table(&RAYS), [""; 3]);
    let with_ids = |ids| format!("id,ox,oy,oz,dx,dy,dz\n{}", between(ids, none));
    let indexed = between(["0,", "1,", "2,"], none);
    let forms = [
        with_ids(["#1,", "#N/A,", "#a b,"]),
        with_ids(["#,", "\"# 2\",", "#3,"]).replace("id", "#"),
        with_ids(["#1,", "#2,", "#3,"]).replace(',', " "),
        with_ids(["# a remark, \"with a quote\n#note,,,,,,\na,", "#remark 1\nb,", "c,"]),
        with_ids(["\"two\nlines\",", "\"\n\n# \"\"x\"\"\r\n\" ,", "\"a\nb,1,1,1,0,0,-1\nc\","]),
        with_ids(["5\" pipe,", "6\" pipe,", " \"a, b\","]),
        with_ids(["\"a\nb\",", "\"c\",", "d,"]).replace(',', " \t"),
        format!("ox,oy,oz,dx,dy,dz,note\n{}", between(none, [",\"a\nb\"", ",\"\n\"", ",\"\"\"\""])),
        format!("\"Ray\nname\",\"Origin X\n(m)\",oy,oz,dx,dy,dz\n{indexed}"),
        format!("\"Scan of\nthe hall\",,\nPipes of \"5 inches\n{bare}"),
        format!(",ox,oy,oz,dx,dy,dz\n{indexed}").replace(',', "\t"),
        format!("ox oy oz dx dy \"dz\n(m)\"\n{bare}"),
        format!(",0,1,2,3,4,5\n{indexed},0,1,2,3,4,5\n"),
        format!("# rays from the north wall scanner\n# 1 2 3 4 5 6\n#9,9,9,0,0,1\n{bare}"),
        format!("# vx vy vz px py pz\nox,oy,oz,dx,dy,dz\n# dx,dy,dz,ox,oy,oz\n{bare}"),
        format!("# ox,oy,oz,dx,dy,dz\n{bare}# ox,oy,oz,dx,dy,dz\n#1,1,1,0,0,-1\n"),
    ];
    let folder = Folder::new();
    for form in forms {
        assert_eq!(folder.write("r", &form).run("cast square.obj r"), HITS, "{form}");
    }
}

#[test]
fn a_row_that_may_be_a_ray_or_something_else_is_refused() {
    let folder = Folder::new();
    let (ray, ids) = ("3,1,1,0,0,-1\n", "id,ox,oy,oz,dx,dy,dz\n");
    for (text, message) in [
        (format!("0,1,2,3,4,5\n{ray}"), "r:1: 0 to 5 may be a ray, or the numbers that pandas"),
        (format!("0,{ray}"), "r:1: expected 6 columns, found 7"),
        (format!("#1,{ray}#2,{ray}"), "r:2: expected six numbers or the header"),
        (format!("{ids}# a,{ray}"), "r:2: this may be a comment or a ray"),
        (format!("{ids}a,{ray}# b,{ray}"), "r:3: this may be a comment or a ray"),
        (format!("{ids}a,{ray}Total:,{ray}"), "r:3: this row seems to sum up the others"),
        (format!("{ids}#1,,,,,,\n"), "r:2: expected 7 columns, found 1"),
        (format!("# from (x y z) to (x y z)\n{ray}"), "r:1: this comment seems to name"),
        (format!("# directions, origins\n{ray}"), "r:1: this comment seems to name"),
        (format!("{ids}#1,3,x,1,0,0,-1\n"), "r:2: oy is \"x\""),
        (format!("{ids}a,{ray}#1,3,1,1,0\n"), "r:3: expected 7 columns, found 5"),
        (format!("{ray}#N/A,#N/A,,0,0,1\n"), "r:2: ox is \"#N/A\""),
        (format!("{ids}\"a,{ray}b,{ray}"), "r:2: a cell starts with a quote that is not closed"),
        (format!("{ids}a,{ray}\"b,{ray}c,{ray}"), "r:3: a cell starts with a quote"),
        (format!("{ids}a,{ray}\"b,{ray}\"c\",{ray}"), "r:3: a cell starts with a quote"),
        (format!("{ids}\"a\nb\",{ray}c,1\n"), "r:4: expected 7 columns, found 2"),
        (format!("# vx vy vz px py pz\n{ray}"), "r:1: this comment seems to name the columns"),
        (format!("# a,bb,ccc,east,north,up\n# m\n{ray}"), "r:1: this comment seems to name"),
        (format!("# columns: u v w x y z\n{ray}"), "r:1: this comment seems to name"),
        (format!("# to_east to_north to_up east north up\n{ray}"), "r:1: this comment seems"),
        (format!("u,v,w,x,y,z\nin metres\n{ray}"), "r:1: expected six numbers or the header"),
        (format!("{ray}# dx,dy,dz,ox,oy,oz\n{ray}"), "r:2: this header has other columns"),
        (format!("{ray}# dx dy dz ox oy oz\n{ray}"), "r:2: this header has other columns"),
    ] {
        folder.write("r", text).refuses("cast square.obj r", message);
    }
}

#[test]
fn the_ray_zero_to_five_is_read_under_a_header() {
    let folder = Folder::new();
    folder.write("r", "ox,oy,oz,dx,dy,dz\n0,1,2,3,4,5\n");
    assert_eq!(folder.run("cast square.obj r --any"), "hit\n0\n");
}

#[test]
fn cells_of_several_lines_stay_whole_in_a_long_table() {
    // Some of the line breaks that blocks are cut at will be within quotes.
    let row =
        |at: usize| format!("\"{}\",3,1,{at},0,0,-1\r\n", "x,3,1,9,0,0,-1\r\n".repeat(at % 9));
    let text = format!("note,ox,oy,oz,dx,dy,dz\r\n{}", (0..27_000).map(row).collect::<String>());
    let folder = Folder::new();
    let hits = rows(&folder.write("r", &text).run("cast square.obj r"));
    assert!(hits.iter().map(|hit| hit[0].round()).eq((0..27_000).map(f64::from)));
    // Nine rows take 45 lines.
    folder.write("r", text + "oops\n").refuses("cast square.obj r", "r:135002: ");
    folder.write("r", format!("1,1,1,0,0,1\n\"{}", format!("{:999}\n", "x").repeat(40_000)));
    folder.refuses("cast square.obj r", "r:2: a quote is not closed within the limit of 32 MiB");
}
