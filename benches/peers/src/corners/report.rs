//! The table of `--corners`, and the verdicts on its rows.

use std::{
    error::Error,
    io::{self, Stdout, Write},
};

use super::{Line, Role, SIZES, Trial};
use crate::results::Level;

/// Two of our own times that differ by less than this factor may be equal.
const NOISE: f64 = 1.1;
/// From 10,000 to 1,000,000 items, `n log n` grows by this much an item.
const GROWTH: f64 = 1.5;

/// Each kind of slow row: its mark in the table, and its heading in the list.
const FAULTS: [(char, &str); 4] = [
    ('p', "Slower than parry (our time over its fastest route's)"),
    ('s', "Slower than single calls (the batch's time over the loop's)"),
    ('c', "Slower than a cold start (the warm time over the cold)"),
    ('g', "Growing faster than the input (an item's time over that at the size before)"),
];

pub struct Report {
    out: Stdout,
    is_empty: bool,
    /// The rows that have each of the [`FAULTS`].
    slow: [Vec<String>; FAULTS.len()],
}

impl Report {
    pub fn new(out: Stdout) -> Self {
        Self { out, is_empty: true, slow: Default::default() }
    }

    pub fn add(&mut self, trial: &Trial) -> io::Result<()> {
        if std::mem::take(&mut self.is_empty) {
            writeln!(
                self.out,
                "Built for {}. Nanoseconds an item, by the number of items in a call.",
                Level::BUILT.name()
            )?;
            writeln!(
                self.out,
                "[n] counts answers that differ from the first line's. Letters mark the rows listed at the end."
            )?;
        }
        let sizes: String = SIZES.iter().map(|size| format!("{size:>10}   ")).collect();
        writeln!(self.out, "\n{:<42}{}", trial.name, sizes.trim_end())?;
        for line in &trial.lines {
            let faults: [_; SIZES.len()] =
                std::array::from_fn(|column| faults(trial, line, column));
            write!(self.out, "  {:<40}", line.name)?;
            for (ns, faults) in line.ns.iter().zip(faults) {
                let marks: String = faults
                    .iter()
                    .zip(FAULTS)
                    .filter_map(|(by, (mark, _))| by.and(Some(mark)))
                    .collect();
                write!(
                    self.out,
                    "{:>10}{marks:<3}",
                    ns.map_or(String::new(), |ns| format!("{ns:.1}"))
                )?;
            }
            writeln!(self.out, "[{}]", line.differing)?;
            for (fault, rows) in self.slow.iter_mut().enumerate() {
                let at_size = |(faults, size): (&[Option<f64>; 4], _)| {
                    Some(format!("{:.2} at {size}", faults[fault]?))
                };
                let found: Vec<_> = faults.iter().zip(SIZES).filter_map(at_size).collect();
                if !found.is_empty() {
                    rows.push(format!("{:<42} {:<12} {}", trial.name, line.name, found.join(", ")));
                }
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<(), Box<dyn Error>> {
        if self.is_empty {
            return Err("no row matches --group and --workload".into());
        }
        for ((mark, heading), rows) in FAULTS.iter().zip(&self.slow) {
            writeln!(self.out, "\n{mark}: {heading}: {}", rows.len())?;
            rows.iter().try_for_each(|row| writeln!(self.out, "  {row}"))?;
        }
        Ok(())
    }
}

/// By what factor one of the line's times has each of the [`FAULTS`], if it does.
fn faults(trial: &Trial, line: &Line, column: usize) -> [Option<f64>; FAULTS.len()] {
    let Some(ns) = line.ns[column].filter(|_| matches!(line.role, Role::Single | Role::Batch))
    else {
        return Default::default();
    };
    // A loop that is timed at one size alone costs as much an item at the others.
    let nearest = |line: &Line| line.ns[column].or(line.ns.iter().flatten().next().copied());
    let fastest = |role| {
        trial.lines.iter().filter(|line| line.role == role).filter_map(nearest).reduce(f64::min)
    };
    let before = line.ns[..column].iter().flatten().next_back().copied();
    let against = [
        (fastest(Role::Parry), 1.0),
        (fastest(Role::Single).filter(|_| line.role == Role::Batch), NOISE),
        (fastest(Role::Cold).filter(|_| line.role == Role::Single), NOISE),
        (before.filter(|_| SIZES[column] >= 100), GROWTH),
    ];
    against.map(|(other, limit)| other.map(|other| ns / other).filter(|&factor| factor > limit))
}
