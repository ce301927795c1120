//! Where queries come from: a file or standard input, with a progress bar on a terminal.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};

pub struct Input {
    /// For messages.
    pub name: String,
    /// In bytes, unless it is a pipe.
    pub length: Option<u64>,
    /// Nothing stands for standard input.
    file: Option<File>,
    progress: ProgressBar,
}

/// Clears the progress bar when it is dropped.
pub struct Progress(ProgressBar);

impl Input {
    /// Opens `path`, where `-` is standard input.
    pub fn open(path: &Path) -> Result<Self> {
        let progress = ProgressBar::hidden();
        if path.as_os_str() == "-" {
            return Ok(Self { name: "standard input".into(), length: None, file: None, progress });
        }
        let name = path.display().to_string();
        let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
        let length = file.metadata().ok().filter(|found| found.is_file()).map(|found| found.len());
        Ok(Self { name, length, file: Some(file), progress })
    }

    /// Shows how much has been read, if standard error is a terminal that nothing else is using.
    pub fn show_progress(&mut self, results_on_terminal: bool) -> Result<Progress> {
        let typed = self.file.is_none() && io::stdin().is_terminal();
        if !results_on_terminal && !typed {
            let (bar, template) = match self.length {
                Some(bytes) => (ProgressBar::new(bytes), "{wide_bar} {percent:>3}%, {eta} left"),
                None => (ProgressBar::no_length(), "{spinner} {bytes} read, {bytes_per_sec}"),
            };
            self.progress = bar.with_style(ProgressStyle::with_template(template)?);
        }
        Ok(Progress(self.progress.clone()))
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = match &mut self.file {
            Some(file) => file.read(buffer),
            None => io::stdin().read(buffer),
        }?;
        self.progress.inc(count as u64);
        Ok(count)
    }
}

impl Seek for Input {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.as_mut().ok_or(io::ErrorKind::NotSeekable)?.seek(to)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
