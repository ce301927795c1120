//! The threads that share the work, started where a failure can be reported.

use std::sync::mpsc::sync_channel;
use std::{env, io, thread};

use anyhow::{Context, Result, ensure};

use crate::formats::memory;

/// Idle threads look for work in each other's queues, so starting them takes the square of this in steps.
const MAX_THREADS: usize = 1024;

const STACK_BYTES: usize = 2 << 20;

/// More than `rayon` allocates for each thread before it starts any.
const QUEUE_BYTES: usize = 16 << 10;

/// Starts a thread for each core, or as many as `RAYON_NUM_THREADS` says. Call it once.
pub fn start() -> Result<()> {
    let asked = env::var("RAYON_NUM_THREADS").ok().and_then(|text| text.parse().ok());
    let cores = || thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    let count = asked.filter(|&count| count > 0).unwrap_or_else(cores);
    ensure!(count <= MAX_THREADS, "RAYON_NUM_THREADS is past the limit of {MAX_THREADS} threads");
    let start = || -> Result<()> {
        memory::ensure_room(count * QUEUE_BYTES)?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(count).spawn_handler(spawn);
        // The error would give its cause twice.
        pool.build_global().map_err(|error| anyhow::anyhow!("{error}"))
    };
    start().with_context(|| format!("cannot start {count} threads (RAYON_NUM_THREADS sets fewer)"))
}

/// A thread aborts the run if it cannot set itself up, so each starts alone and with room to spare.
fn spawn(worker: rayon::ThreadBuilder) -> io::Result<()> {
    memory::ensure_room(STACK_BYTES)?;
    let (started, has_started) = sync_channel(1);
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let _ = started.send(());
        worker.run();
    })?;
    has_started.recv().map_err(io::Error::other)
}

/// Checks that all threads can have so much working memory at once.
pub fn ensure_room_for_each(bytes: usize) -> Result<()> {
    // Each asks for itself, as the allocator may keep memory aside for each thread.
    let held = rayon::broadcast(|_| {
        let mut room = Vec::<u8>::new();
        memory::reserve(&mut room, bytes).map(|()| room)
    });
    let count = held.len();
    let fault = held.into_iter().find_map(Result::err);
    fault
        .map_or(Ok(()), Err)
        .with_context(|| format!("cannot work on {count} threads (RAYON_NUM_THREADS sets fewer)"))
}
