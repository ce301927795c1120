//! Shows the linker the memory map of the target's board.

use std::env;

fn main() {
    let board = match env::var("TARGET").as_deref() {
        Ok("thumbv6m-none-eabi") if !cfg!(feature = "roomy") => "microbit",
        Ok("riscv32imac-unknown-none-elf") => "virt",
        _ => "mps2",
    };
    println!("cargo::rustc-link-search={}/memory/{board}", env!("CARGO_MANIFEST_DIR"));
    println!("cargo::rerun-if-changed=memory");
}
