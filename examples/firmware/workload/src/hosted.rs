//! The program under an operating system, or under `../wasm.mjs`.

use crate::workload::{self, Observer, Row};

pub fn main() {
    print(&format!("instructions\t{}", crampon::Batch::new().instruction_set()));
    print(&format!("all\t{}", workload::run(&mut Printer { stack: 0 })));
}

/// Prints each row's hash, and the most bytes of stack that one of its calls took.
struct Printer {
    stack: usize,
}

impl Observer for Printer {
    #[cfg(all(target_arch = "x86_64", not(debug_assertions)))]
    fn call(&mut self, query: &mut dyn FnMut(), _is_awkward: bool) {
        self.stack = self.stack.max(stack_of(std::hint::black_box(query)));
    }

    fn finish(&mut self, Row { name, digest, .. }: Row) {
        print(&format!("{name}\t{digest}\t{}", std::mem::take(&mut self.stack)));
    }
}

/// Makes a call over painted stack, and returns how many bytes of it were written to.
#[cfg(all(target_arch = "x86_64", not(debug_assertions)))]
#[inline(never)]
fn stack_of(call: &mut dyn FnMut()) -> usize {
    const PAINT: u32 = 0xa5c3_5a3c;
    const WORDS: usize = 16 << 10;
    let top: *mut u32;
    // SAFETY: the main thread has megabytes of stack, which is free below the pointer of a function that makes calls.
    unsafe {
        std::arch::asm!("mov {}, rsp", out(reg) top);
        for depth in 1..WORDS {
            top.sub(depth).write_volatile(PAINT);
        }
        call();
        4 * (1..WORDS).rev().find(|&depth| top.sub(depth).read_volatile() != PAINT).unwrap_or(0)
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
