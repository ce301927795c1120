//! The program under an operating system, or under `../wasm.mjs`.

use crate::workload::{self, Observer, Row};

pub fn main() {
    print(&format!("instructions\t{}", crampon::lanes::INSTRUCTION_SET));
    print(&format!("all\t{}", workload::run(&mut Printer)));
}

struct Printer;

impl Observer for Printer {
    fn finish(&mut self, Row { name, digest, .. }: Row) {
        print(&format!("{name}\t{digest}"));
    }
}

#[cfg(not(target_family = "wasm"))]
fn print(line: &str) {
    println!("{line}");
}

#[cfg(target_family = "wasm")]
fn print(line: &str) {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        fn log(text: *const u8, length: usize);
    }
    // SAFETY: the host only reads the text.
    unsafe { log(line.as_ptr(), line.len()) }
}
