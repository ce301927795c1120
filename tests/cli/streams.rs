//! Order, pipes, and what a failed run leaves behind.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};

use crate::{Folder, HITS, RAYS, assert_refused, npy, rows, table};

/// Enough rays for many blocks. Ray `i` hits at `d = i`.
fn numbered_rays() -> Vec<[f32; 6]> {
    (0..100_000).map(|index| [3.0, 1.0, index as f32, 0.0, 0.0, -1.0]).collect()
}

fn piped(folder: &Folder, arguments: &str) -> Child {
    let mut command = folder.command(arguments);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[test]
fn answers_keep_their_order_on_any_number_of_threads() {
    let (folder, rays) = (Folder::new(), numbered_rays());
    let columns =
        (0..6).flat_map(|column| rays.iter().flat_map(move |ray| ray[column].to_le_bytes()));
    folder.write("rays.npy", npy("'<f4'", "True", "(100000, 6)", columns));
    folder.write("rays.csv", table(&rays));
    for (file, threads) in [("rays.csv", "1"), ("rays.csv", "7"), ("rays.npy", "7")] {
        let mut command = folder.command(&format!("cast square.obj {file}"));
        let done = command.env("RAYON_NUM_THREADS", threads).output().unwrap();
        assert!(done.stderr.is_empty());
        let hits = rows(str::from_utf8(&done.stdout).unwrap());
        assert!(hits.iter().map(|hit| hit[0].round()).eq((0..100_000).map(f64::from)));
    }
}

#[test]
fn a_ray_on_standard_input_is_answered_before_the_next_comes() {
    let folder = Folder::new();
    let mut child = piped(&folder, "cast square.obj");
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut questions = child.stdin.take().unwrap();
    for (index, expected) in HITS.lines().skip(1).enumerate() {
        questions.write_all(table(&RAYS[index..=index]).as_bytes()).unwrap();
        assert_eq!(answers.nth(usize::from(index == 0)).unwrap().unwrap(), expected);
    }
    // The run ends on a fault although its input is still open.
    questions.write_all(b"oops\n").unwrap();
    let done = child.wait_with_output().unwrap();
    assert!(String::from_utf8_lossy(&done.stderr).contains("standard input:4: "));
}

#[test]
fn a_row_of_several_lines_is_answered_as_soon_as_its_last_comes() {
    let folder = Folder::new();
    let mut child = piped(&folder, "cast square.obj --any");
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut questions = child.stdin.take().unwrap();
    questions.write_all(b"id,ox,oy,oz,dx,dy,dz\na,3,1,1,0,0,-1\n\"b\n").unwrap();
    assert_eq!(answers.nth(1).unwrap().unwrap(), "1");
    questions.write_all(b"c\",9,9,1,0,0,-1\n").unwrap();
    assert_eq!(answers.next().unwrap().unwrap(), "0");
    drop(questions);
    assert!(child.wait().unwrap().success());
}

#[test]
fn an_array_can_come_through_a_pipe() {
    let folder = Folder::new();
    let mut child = piped(&folder, "cast square.obj -");
    let data = RAYS.as_flattened().iter().flat_map(|number| number.to_le_bytes());
    child.stdin.take().unwrap().write_all(&npy("'<f4'", "False", "(3, 6)", data)).unwrap();
    assert_eq!(child.wait_with_output().unwrap().stdout, HITS.as_bytes());
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = Folder::new();
    let mut child = piped(folder.write("r", table(&numbered_rays())), "cast square.obj r");
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let done = child.wait_with_output().unwrap();
    assert!(done.status.success() && done.stderr.is_empty());
}

#[test]
fn a_failed_run_leaves_the_old_output_and_nothing_else() {
    let folder = Folder::new();
    let rays = (table(&numbered_rays()) + "oops\n").replace('\n', "\r\n");
    folder.write("rays.csv", rays).write("old.csv", "kept");
    folder.refuses("cast square.obj rays.csv -o old.csv", "rays.csv:100001: ");
    folder.refuses("cast square.obj rays.csv -o new.npy", "rays.csv:100001: ");
    folder.refuses("cast square.obj rays.csv -o ./rays.csv", "it is also an input");
    folder.refuses("cast square.obj rays.csv -o absent/new.csv", "cannot write absent/new.csv");
    assert_eq!((folder.read("old.csv"), folder.file_count()), (b"kept".into(), 3));
}

#[test]
fn a_file_behind_a_standard_stream_is_not_both_read_and_written() {
    let folder = Folder::new();
    folder.write("rays.csv", table(&RAYS)).write("pairs", "\n");
    for (call, input) in [
        ("cast square.obj", "rays.csv"),
        ("cast - rays.csv", "square.obj"),
        ("render -", "square.obj"),
        ("collide", "pairs"),
    ] {
        let before = folder.read(input);
        for output in [input, "-"] {
            let mut command = folder.command(&format!("{call} -o {output}"));
            command.stdin(File::open(folder.path(input)).unwrap());
            command.stdout(File::options().append(true).open(folder.path(input)).unwrap());
            assert_refused(&mut command, "it is also an input");
            assert_eq!(folder.read(input), before, "{call} -o {output}");
        }
    }
}

#[test]
fn a_run_that_is_killed_leaves_nothing() {
    let folder = Folder::new();
    let mut child = piped(&folder, "cast square.obj -o hits.csv");
    // This is more than a pipe holds, so the run is well under way when it has all gone in.
    child.stdin.as_mut().unwrap().write_all(table(&numbered_rays()).as_bytes()).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(folder.file_count(), 1);
}

#[cfg(unix)]
#[test]
fn output_through_a_link_replaces_its_target() {
    let folder = Folder::new();
    folder.write("rays.csv", table(&RAYS)).write("real.csv", "old");
    std::os::unix::fs::symlink("real.csv", folder.path("link.csv")).unwrap();
    folder.run("cast square.obj rays.csv -o link.csv");
    assert_eq!(folder.read("real.csv"), HITS.as_bytes());
}
