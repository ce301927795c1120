//! Times crampon beside its peers, and compares their answers with ours.

// A build for some of the groups leaves the others' code unused.
#![cfg_attr(not(all(feature = "all", feature = "all-corners")), allow(dead_code, unused_imports))]

mod chart;
#[cfg(feature = "corners")]
mod corners;
mod levels;
mod options;
mod pairs;
mod rays;
mod results;
mod table;
mod timing;

use std::{error::Error, fs::File, io, process::ExitCode};

use options::Options;
use results::Group;

fn run() -> Result<(), Box<dyn Error>> {
    let options = Options::from_env()?;
    if options.corners {
        #[cfg(feature = "corners")]
        return corners::run(&options);
        #[cfg(not(feature = "corners"))]
        return Err("this binary was built without --corners".into());
    }
    // Files are opened before the long part, so that a wrong path fails at once.
    let create = |path: &std::path::PathBuf| {
        File::create(path).map_err(|error| format!("{}: {error}", path.display()))
    };
    let svg = options.svg.as_ref().map(create).transpose()?;
    let mut rows = if cfg!(feature = "rays") { rays::measure(&options)? } else { Vec::new() };
    rows.extend(pairs::measure(&options));
    if cfg!(feature = "level") {
        rows.extend(levels::measure(&options)?);
    }
    if rows.is_empty() {
        return Err("no row matches --group and --workload".into());
    }
    let groups = Group::all(&rows);
    if let Some(file) = svg {
        chart::write_svg(file, &groups)?;
    }
    let write = if options.csv { table::write_csv } else { table::write_plain };
    Ok(write(io::stdout(), &groups)?)
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("peers: {error}");
            ExitCode::FAILURE
        }
    }
}
