//! Running out of memory or of threads.

// Not every system enforces `ulimit -v`, and an emulator needs the memory for itself.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use std::process::Command;

use crate::{Folder, HITS, RAYS, SQUARE, assert_refused, table};

const PAIR: &str = r#"{"a":{"shape":"sphere","radius":1},"b":{"shape":"sphere","radius":1}}"#;
const CALLS: [&str; 4] = ["", "cast square.obj rays", "collide pairs", "render square.obj"];

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("rays", table(&RAYS)).write("pairs", PAIR);
    folder
}

/// The command with so many MiB of address space.
fn confined(folder: &Folder, arguments: &str, mebibytes: u32, threads: u32) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("ulimit -v {} && exec \"$0\" {arguments}", mebibytes << 10)]);
    command.arg(env!("CARGO_BIN_EXE_crampon")).current_dir(folder.path(""));
    command.env("RAYON_NUM_THREADS", threads.to_string());
    command
}

#[test]
fn too_many_threads_are_refused() {
    let folder = folder();
    for call in CALLS {
        let mut command = folder.command(call);
        assert_refused(
            command.env("RAYON_NUM_THREADS", "100000"),
            "past the limit of 1024 threads",
        );
    }
}

#[test]
fn threads_that_do_not_fit_in_memory_are_reported() {
    let folder = folder();
    for call in CALLS {
        assert_refused(&mut confined(&folder, call, 128, 500), "crampon: cannot start 500 threads");
    }
}

#[test]
fn a_job_that_does_not_fit_in_memory_is_reported() {
    let folder = folder();
    // Three million triangles, in a file of 6 MB.
    folder.write(
        "large.obj",
        SQUARE.to_owned() + &format!("f{}\n", " 1 2 3".repeat(1000)).repeat(1000),
    );
    let points = "[0,0,0],".repeat(3_000_000);
    folder.write("long", format!(r#"{{"a":{{"shape":"hull","points":[{points}[0,0,0]]}}}}"#));
    for call in [
        "cast large.obj rays -o out",
        "render large.obj -o out",
        "render square.obj --size 8192 -o out",
        "render square.obj --size 8192 --depth -o out",
        "collide long -o out",
    ] {
        assert_refused(&mut confined(&folder, call, 128, 2), "out of memory");
        assert!(!folder.path("out").exists());
    }
}

#[test]
fn a_job_that_fits_in_memory_is_done() {
    let folder = folder();
    // With a heap of its own for each thread, the first two would take all of the 192 MiB.
    let done = confined(&folder, CALLS[1], 192, 8).output().unwrap();
    assert_eq!(str::from_utf8(&done.stdout), Ok(HITS));
}
