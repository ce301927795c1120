//! Prints a line for each row of the workload, and then the hash of them all.

#![cfg_attr(target_os = "none", no_std, no_main)]

#[cfg(target_os = "none")]
mod bare;
#[cfg(not(target_os = "none"))]
mod hosted;
#[cfg(feature = "libccd")]
mod libccd;
#[path = "../../../../tests/determinism/workload/mod.rs"]
mod workload;

#[cfg(not(target_os = "none"))]
use hosted::main;
