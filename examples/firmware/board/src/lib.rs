//! Start-up, output and meters for QEMU's `mps2-an386` (Cortex-M4F), `microbit` (Cortex-M0) and
//! `virt` (RV32IMAC). The program supplies `extern "C" fn main() -> !` and the panic handler.

#![no_std]

mod clock;

use core::arch::asm;

#[cfg(target_arch = "arm")]
use cortex_m_rt as _;
#[cfg(target_arch = "riscv32")]
use riscv_rt as _;
use semihosting::io::{Write, stdout};
pub use semihosting::{println, process::exit};

/// Prints text as it is. Unlike [`println`], this has no path to a panic.
pub fn write(text: &[u8]) {
    // There is nowhere to report that output fails.
    let _ = stdout().and_then(|mut out| out.write(text));
}

/// What a call took.
#[derive(Clone, Copy)]
pub struct Cost {
    /// Executed instructions, with a few of the meter's own. They are exact under QEMU's `-icount`.
    pub instructions: u32,
    /// The deepest stack, in bytes.
    pub stack: usize,
}

/// Makes a call, with `room` bytes of stack painted to see how many it writes to.
///
/// # Safety
/// There must be that many bytes free below the stack.
#[inline(never)]
pub unsafe fn measure(call: &mut dyn FnMut(), room: usize) -> Cost {
    const PAINT: u32 = 0xa5c3_5a3c;
    let top: *mut u32;
    // SAFETY: this only reads the stack pointer. The words below it are free, as the caller promises.
    unsafe {
        #[cfg(target_arch = "arm")]
        asm!("mov {}, sp", out(reg) top);
        #[cfg(target_arch = "riscv32")]
        asm!("mv {}, sp", out(reg) top);
        let words = (1..room / 4 + 1).rev();
        for depth in words.clone() {
            top.sub(depth).write_volatile(PAINT);
        }
        clock::start();
        call();
        let instructions = clock::instructions();
        let deepest = words.into_iter().find(|&depth| top.sub(depth).read_volatile() != PAINT);
        Cost { instructions, stack: 4 * deepest.unwrap_or(0) }
    }
}

/// A fault ends the run, where the default would spin.
#[cfg_attr(target_arch = "arm", unsafe(export_name = "HardFault"))]
#[cfg_attr(target_arch = "riscv32", unsafe(export_name = "ExceptionHandler"))]
extern "C" fn fault() -> ! {
    exit(2)
}
