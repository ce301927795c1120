//! The threads that share the work, started where a failure can be reported.

use std::sync::mpsc::sync_channel;
use std::sync::{Arc, Barrier};
use std::{env, io, thread};

use anyhow::{Context, Result, ensure};

use crate::formats::memory;

/// Idle threads look for work in each other's queues, so starting them takes the square of this in steps.
const MAX_THREADS: usize = 1024;

const STACK_BYTES: usize = 2 << 20;

/// More than `rayon` allocates for each thread before it starts any.
const QUEUE_BYTES: usize = 16 << 10;

/// Starts a thread for each core, or as many as `RAYON_NUM_THREADS` says, and checks that each can have
/// `working_bytes` of memory. Call it once.
pub fn start(working_bytes: usize) -> Result<()> {
    let asked = env::var("RAYON_NUM_THREADS").ok().and_then(|text| text.parse().ok());
    let cores = || thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    let count = asked.filter(|&count| count > 0).unwrap_or_else(cores);
    ensure!(count <= MAX_THREADS, "RAYON_NUM_THREADS is past the limit of {MAX_THREADS} threads");
    let start = || {
        memory::ensure_room(count * QUEUE_BYTES)?;
        let all_started = Arc::new(Barrier::new(count));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(count);
        let pool = pool.spawn_handler(|worker| spawn(worker, Arc::clone(&all_started)));
        // As text, since the error would give its cause twice.
        pool.build_global().map_err(|error| io::Error::other(error.to_string()))?;
        memory::ensure_room(working_bytes.saturating_mul(count))
    };
    start().with_context(|| format!("cannot start {count} threads (RAYON_NUM_THREADS sets fewer)"))
}

/// A thread aborts the run if it cannot set itself up, so each starts alone and with room to spare.
fn spawn(worker: rayon::ThreadBuilder, all_started: Arc<Barrier>) -> io::Result<()> {
    memory::ensure_room(STACK_BYTES)?;
    let (started, has_started) = sync_channel(1);
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let _ = started.send(());
        // Its search for work would slow down the start of the others.
        all_started.wait();
        worker.run();
    })?;
    has_started.recv().map_err(io::Error::other)
}
