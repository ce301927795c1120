//! Where results go: standard output, or a file that appears only once it is whole.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use same_file::Handle;

pub struct Output {
    sink: Sink,
    path: PathBuf,
}

enum Sink {
    Standard,
    /// A device or a named pipe, which is written to and never replaced.
    Device(File),
    /// A file without a name, so that nothing is left of it however the run ends.
    Draft(File),
}

impl Output {
    /// Opens `path`, where `-` is standard output. It must not be one of the run's inputs.
    pub fn create(path: &Path, inputs: &[&Path]) -> Result<Self> {
        if path.as_os_str() == "-" {
            let is_input = is_among(Handle::stdout(), inputs);
            ensure!(!is_input, "cannot write standard output: it is also an input");
            return Ok(Self { sink: Sink::Standard, path: "standard output".into() });
        }
        Self::create_file(path, inputs).with_context(|| format!("cannot write {}", path.display()))
    }

    fn create_file(path: &Path, inputs: &[&Path]) -> Result<Self> {
        let path = match fs::metadata(path) {
            Err(_) => std::path::absolute(path)?,
            Ok(old) if !old.is_file() => {
                return Ok(Self { sink: Sink::Device(File::create(path)?), path: path.into() });
            }
            Ok(old) => {
                ensure!(!is_among(Handle::from_path(path), inputs), "it is also an input");
                ensure!(!old.permissions().readonly(), "it is read-only");
                // Through a link, it is the link's target that is replaced.
                fs::canonicalize(path)?
            }
        };
        Ok(Self { sink: Sink::Draft(tempfile::tempfile_in(folder(&path))?), path })
    }

    /// Whether results would scroll through a progress bar.
    pub fn is_terminal(&self) -> bool {
        match &self.sink {
            Sink::Standard => io::stdout().is_terminal(),
            Sink::Device(file) | Sink::Draft(file) => file.is_terminal(),
        }
    }

    /// Writes at once, so that a program at the other end of a pipe is never kept waiting.
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let outcome = match &mut self.sink {
            Sink::Standard => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
            Sink::Device(file) | Sink::Draft(file) => file.write_all(bytes),
        };
        self.explain(outcome)
    }

    /// Writes over the start of the file.
    pub fn rewrite_start(&mut self, bytes: &[u8]) -> Result<()> {
        let outcome = match &mut self.sink {
            Sink::Standard => Err(io::ErrorKind::NotSeekable.into()),
            Sink::Device(file) | Sink::Draft(file) => file.rewind(),
        };
        self.explain(outcome)?;
        self.write(bytes)
    }

    /// Gives the file its name, in place of any that had it.
    pub fn finish(self) -> Result<()> {
        let Sink::Draft(draft) = &self.sink else { return Ok(()) };
        let publish = || {
            let mut namer = tempfile::Builder::new();
            let named =
                namer.prefix(".crampon").make_in(folder(&self.path), |at| name(draft, at))?;
            if let Ok(old) = fs::metadata(&self.path) {
                fs::set_permissions(named.path(), old.permissions())?;
            }
            Ok(named.persist(&self.path)?)
        };
        self.explain(publish())
    }

    fn explain(&self, outcome: io::Result<()>) -> Result<()> {
        outcome.with_context(|| format!("cannot write {}", self.path.display()))
    }
}

/// Whether a regular file is one of `inputs`, under any name or behind `-`, which is standard input.
fn is_among(file: io::Result<Handle>, inputs: &[&Path]) -> bool {
    let open = |input: &&Path| match input.as_os_str() == "-" {
        true => Handle::stdin().ok(),
        // Opening a named pipe would wait for its writer.
        false => input.is_file().then(|| Handle::from_path(input).ok())?,
    };
    file.is_ok_and(|file| {
        file.as_file().metadata().is_ok_and(|found| found.is_file())
            && inputs.iter().filter_map(open).any(|input| input == file)
    })
}

fn folder(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// Puts a draft's contents at a new path. Most of Linux's file systems can do so without a copy.
fn name(mut draft: &File, path: &Path) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{AtFlags, CWD, linkat};
        let open = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(draft));
        if linkat(CWD, open, CWD, path, AtFlags::SYMLINK_FOLLOW).is_ok() {
            return Ok(());
        }
    }
    draft.rewind()?;
    let copied = io::copy(&mut draft, &mut File::create_new(path)?);
    copied.map(drop).inspect_err(|_| drop(fs::remove_file(path)))
}
