//! The `crampon` command: files in, the kernel's batch calls, files out.

mod camera;
mod cast;
mod collide;
mod demo;
mod formats;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod heap;
mod input;
mod model;
mod output;
mod picture;
mod render;
mod stream;
mod threads;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Casts rays at meshes and finds contacts between convex shapes.
///
/// Without a command, runs both on a built-in scene, prints their rates, and draws the scene in
/// crampon.png.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Finds where each ray first hits a mesh
    Cast(cast::Arguments),
    /// Finds the overlap, distance, normal and points of each pair of shapes
    Collide(collide::Arguments),
    /// Draws a mesh as a PNG
    Render(render::Arguments),
}

fn main() -> ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    heap::share_if_limited();
    let outcome = match Arguments::parse().command {
        None => demo::run(),
        Some(Command::Cast(arguments)) => cast::run(arguments),
        Some(Command::Collide(arguments)) => collide::run(arguments),
        Some(Command::Render(arguments)) => render::run(arguments),
    };
    match outcome {
        Err(error) if !is_closed_pipe(&error) => {
            note(format_args!("crampon: {error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// The reader has all that it wants, as with `head`.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// `eprintln!`, except that it does not panic when standard error is closed.
fn note(message: std::fmt::Arguments) {
    let _ = writeln!(io::stderr(), "{message}");
}
