//! `--corners`: every query through every interface at several sizes, to find where crampon is slow.

mod bench;
mod meshes;
mod pairs;
mod report;
mod scenes;

use std::{error::Error, io};

use rivals::Rival;

use crate::{
    options::Options,
    pairs::{agree, contender::Contender, count_disagreements},
    timing::race_for,
};
use report::Report;

const SIZES: [usize; 5] = [1, 7, 100, 10_000, 1_000_000];

/// What a line of the table is held against.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// Held against parry.
    Single,
    /// Held against parry and the single calls.
    Batch,
    /// The query without its warm start, which the single calls are held against.
    Cold,
    Parry,
}

/// One interface, or one of parry's routes, on one workload.
struct Line {
    name: &'static str,
    role: Role,
    /// Nanoseconds an item, at each of the [`SIZES`].
    ns: [Option<f64>; SIZES.len()],
    /// How many of its answers differ from those of the workload's first line, or are errors.
    differing: usize,
}

/// One query on one workload.
struct Trial {
    name: String,
    lines: Vec<Line>,
    /// Times our side and then parry's, where taking turns would push each other's mesh out of the cache.
    is_large: bool,
}

/// One of our interfaces, ready to be timed at one size.
struct Entry<'a> {
    name: &'static str,
    role: Role,
    size: usize,
    contender: Box<dyn Contender + 'a>,
}

impl Trial {
    fn new(group: &str, workload: &str) -> Self {
        Self { name: format!("{group} {workload}"), lines: Vec::new(), is_large: false }
    }

    /// Races our entries and parry's routes over `items` items. parry's times stand at the last entry's size.
    fn race(&mut self, rounds: usize, items: usize, mut ours: Vec<Entry>, rivals: &[Rival]) {
        let (mut answers, our_count) = (vec![vec![f32::NAN; items]; rivals.len()], ours.len());
        let mut our_passes: Vec<_> =
            ours.iter_mut().map(|entry| || entry.contender.pass(entry.size)).collect();
        let mut their_passes: Vec<_> = rivals
            .iter()
            .zip(&mut answers)
            .map(|(rival, answers)| || rival.answer(answers))
            .collect();
        let mut passes: Vec<&mut dyn FnMut()> =
            our_passes.iter_mut().map(|pass| pass as _).collect();
        passes.extend(their_passes.iter_mut().map(|pass| pass as &mut dyn FnMut()));
        let (first, second) = passes.split_at_mut(if self.is_large { our_count } else { 0 });
        let races = [first, second].into_iter().filter(|passes| !passes.is_empty());
        let times: Vec<_> = races.flat_map(|passes| race_for(rounds, 20, items, passes)).collect();

        let (expected, largest) = (ours[0].contender.numbers(), ours[ours.len() - 1].size);
        let ours = ours
            .iter()
            .map(|entry| (entry.name, entry.role, entry.size, entry.contender.numbers()));
        let theirs = rivals
            .iter()
            .zip(answers)
            .map(|(rival, numbers)| (rival.name, Role::Parry, largest, numbers));
        for ((name, role, size, numbers), ns) in ours.chain(theirs).zip(times) {
            let line = self.line(name, role);
            line.ns[SIZES.partition_point(|&smaller| smaller < size)] = Some(ns);
            // A cold query stays on one frame, so it has other answers.
            if role != Role::Cold {
                line.differing =
                    line.differing.max(count_disagreements(&expected, &numbers, agree));
            }
        }
    }

    fn line(&mut self, name: &'static str, role: Role) -> &mut Line {
        let known = self.lines.iter().position(|line| line.name == name);
        let index = known.unwrap_or_else(|| {
            self.lines.push(Line { name, role, ns: Default::default(), differing: 0 });
            self.lines.len() - 1
        });
        &mut self.lines[index]
    }
}

/// Prints each trial as it ends, and then the slow rows.
pub fn run(options: &Options) -> Result<(), Box<dyn Error>> {
    if options.csv || options.svg.is_some() || options.mesh_folder.is_some() {
        return Err("--corners takes neither --csv, --svg nor a mesh folder".into());
    }
    let mut report = Report::new(io::stdout());
    pairs::measure(options, &mut report)?;
    let bench = &mut bench::Bench { options, report: &mut report };
    meshes::measure(bench)?;
    if cfg!(feature = "corner-scene") {
        scenes::measure(bench)?;
    }
    report.finish()
}
