//! The `crampon` command, end to end, on files that the tests write.

mod collide;
mod meshes;
mod pictures;
mod ranges;
mod rays;
mod resources;
mod streams;
mod survey;
mod tables;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

/// The square from (0, 0) to (4, 4) at z = 0: triangle 0 is below its diagonal, and 1 above.
const SQUARE: &str = "v 0 0 0\nv 4 0 0\nv 4 4 0\nv 0 4 0\nf 1 2 3 4\n";

/// Two hits on [`SQUARE`] and a miss, with their answers.
const RAYS: [[f32; 6]; 3] = [
    [3.0, 1.0, 1.5, 0.0, 0.0, -1.0],
    [1.0, 2.0, -8.0, 0.0, 0.0, 2.0],
    [9.0, 9.0, 1.0, 0.0, 0.0, -1.0],
];
const HITS: &str = "d,s,t,triangle\n1.5,0.5,0.25,0\n4.0,0.25,0.25,1\ninf,nan,nan,-1\n";

/// A working folder that starts with `square.obj` in it.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("square.obj", SQUARE);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn file_count(&self) -> usize {
        fs::read_dir(self.0.path()).unwrap().count()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_crampon"));
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    /// The standard output of a run that must succeed.
    fn run(&self, arguments: &str) -> String {
        let done = self.command(arguments).output().unwrap();
        assert!(done.status.success(), "{arguments}: {}", String::from_utf8_lossy(&done.stderr));
        String::from_utf8(done.stdout).unwrap()
    }

    #[track_caller]
    fn refuses(&self, arguments: &str, expected: &str) {
        assert_refused(&mut self.command(arguments), expected);
    }
}

/// Checks that a run fails, without a panic, with a message that holds `expected`.
#[track_caller]
fn assert_refused(command: &mut Command, expected: &str) {
    let done = command.output().unwrap();
    let message = String::from_utf8_lossy(&done.stderr);
    // A bad option is the argument parser's to report.
    let status = if message.starts_with("crampon: ") { 1 } else { 2 };
    assert_eq!(done.status.code(), Some(status), "{expected}: {message}");
    assert!(message.contains(expected), "expected {expected:?} in {message:?}");
}

/// Rays as a table without a header.
fn table(rays: &[[f32; 6]]) -> String {
    rays.iter().map(|ray| ray.map(|number| number.to_string()).join(",") + "\n").collect()
}

/// The numbers under a header.
fn rows(table: &str) -> Vec<Vec<f64>> {
    let numbers = |line: &str| line.split(',').map(|cell| cell.parse().unwrap()).collect();
    table.lines().skip(1).map(numbers).collect()
}

fn npy(kind: &str, fortran: &str, shape: &str, data: impl IntoIterator<Item = u8>) -> Vec<u8> {
    let header = format!("{{'descr': {kind}, 'fortran_order': {fortran}, 'shape': {shape}, }}  \n");
    let start = [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes()];
    start.concat().into_iter().chain(data).collect()
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}
