//! Writes the memory map of the target's board, where the linker finds it.

use std::{env, error::Error, fs};

/// What `riscv-rt` asks for besides.
const ALIASES: &str = r#"
REGION_ALIAS("REGION_TEXT", FLASH); REGION_ALIAS("REGION_RODATA", FLASH);
REGION_ALIAS("REGION_DATA", RAM); REGION_ALIAS("REGION_BSS", RAM);
REGION_ALIAS("REGION_HEAP", RAM); REGION_ALIAS("REGION_STACK", RAM);"#;

fn main() -> Result<(), Box<dyn Error>> {
    let (flash, ram, rest) = match (env::var("TARGET")?.as_str(), cfg!(feature = "roomy")) {
        ("thumbv6m-none-eabi", false) => ((0, "256K"), (0x2000_0000u32, "16K"), ""),
        ("thumbv6m-none-eabi", true) => ((0, "64M"), (0x2000_0000, "4M"), ""),
        // The board has only RAM, of which the first part stands in for flash.
        ("riscv32imac-unknown-none-elf", _) => ((0x8000_0000, "64M"), (0x8400_0000, "4M"), ALIASES),
        (_, false) => ((0, "4M"), (0x2000_0000, "4M"), ""),
        (_, true) => ((0x2100_0000u32, "16M"), (0x2000_0000, "4M"), ""),
    };
    let region = |(origin, length)| format!("ORIGIN = {origin:#x}, LENGTH = {length}");
    let map = format!("MEMORY {{\nFLASH : {}\nRAM : {}\n}}{rest}", region(flash), region(ram));
    let folder = env::var("OUT_DIR")?;
    fs::write(format!("{folder}/memory.x"), map)?;
    println!("cargo::rustc-link-search={folder}");
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
