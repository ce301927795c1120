//! One heap for all threads, where address space is short.
//!
//! glibc sets 64 MiB of addresses aside for each thread that allocates, and tries again at each allocation
//! if it could not. Under `ulimit -v` that takes away room that was checked a moment before. Only a variable
//! that it reads at the start of a program turns this off.

use std::env;
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process::{Resource, getrlimit};

const HEAP_COUNT: &str = "MALLOC_ARENA_MAX";

/// Starts this program over with one heap, if its address space is limited. Call it before reading any input.
pub fn share_if_limited() {
    if getrlimit(Resource::As).current.is_none() || env::var_os(HEAP_COUNT).is_some() {
        return;
    }
    let mut arguments = env::args_os();
    if let (Ok(program), Some(name)) = (env::current_exe(), arguments.next()) {
        // This returns only if it fails, and then the run goes on as it is.
        let _ = Command::new(program).arg0(name).args(arguments).env(HEAP_COUNT, "1").exec();
    }
}
