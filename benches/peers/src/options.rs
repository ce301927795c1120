//! The command line.

use std::path::PathBuf;

use lexopt::prelude::*;

/// What to run, and how to report it. `./run --help` describes each option.
#[derive(Default)]
pub struct Options {
    pub corners: bool,
    pub csv: bool,
    pub quick: bool,
    pub svg: Option<PathBuf>,
    pub mesh_folder: Option<PathBuf>,
    groups: Vec<String>,
    workloads: Vec<String>,
}

impl Options {
    pub fn from_env() -> Result<Self, lexopt::Error> {
        let mut options = Self::default();
        let mut parser = lexopt::Parser::from_env();
        while let Some(argument) = parser.next()? {
            match argument {
                Long("corners") => options.corners = true,
                Long("csv") => options.csv = true,
                Long("quick") => options.quick = true,
                Long("svg") => options.svg = Some(parser.value()?.into()),
                Long("group") => options.groups.push(parser.value()?.string()?),
                Long("workload") => options.workloads.push(parser.value()?.string()?),
                Value(folder) if options.mesh_folder.is_none() => {
                    options.mesh_folder = Some(folder.into());
                }
                _ => return Err(argument.unexpected()),
            }
        }
        Ok(options)
    }

    pub fn wants_group(&self, group: &str) -> bool {
        self.groups.is_empty() || self.groups.iter().any(|start| group.starts_with(start))
    }

    pub fn wants_workload(&self, workload: &str) -> bool {
        self.workloads.is_empty() || self.workloads.iter().any(|part| workload.contains(part))
    }
}
