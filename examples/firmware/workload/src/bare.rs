//! The program on a microcontroller, where each row also has its costs.

use core::panic::PanicInfo;

use board::{Cost, exit, println};

use crate::workload::{self, Observer, Row};

/// Half again the most stack that a call may take.
const PAINTED: usize = 24 << 10;

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    let mut meter = Meter { idle: measure(&mut || ()).instructions, ..Meter::default() };
    println!("instructions\t{}", crampon::lanes::INSTRUCTION_SET);
    println!("all\t{}", workload::run(&mut meter));
    #[cfg(feature = "libccd")]
    crate::libccd::rows(&mut meter);
    exit(0)
}

/// The costs of one row. The mean is of its ordinary inputs; the worst and the stack are of all.
#[derive(Default)]
struct Meter {
    /// The instructions of an empty call.
    idle: u32,
    calls: usize,
    sum: usize,
    worst: usize,
    stack: usize,
}

fn measure(query: &mut dyn FnMut()) -> Cost {
    // An unoptimised build runs for its hash alone, and its meter would write over its own frames.
    let room = if cfg!(debug_assertions) { 0 } else { PAINTED };
    // SAFETY: the boards have megabytes of RAM, and nothing in it but the stack.
    unsafe { board::measure(core::hint::black_box(query), room) }
}

impl Observer for Meter {
    fn call(&mut self, query: &mut dyn FnMut(), is_awkward: bool) {
        let cost = measure(query);
        let instructions = cost.instructions.saturating_sub(self.idle) as usize;
        (self.worst, self.stack) = (self.worst.max(instructions), self.stack.max(cost.stack));
        if !is_awkward {
            (self.calls, self.sum) = (self.calls + 1, self.sum.saturating_add(instructions));
        }
    }

    fn finish(&mut self, Row { name, digest, items, entry }: Row) {
        let (mean, worst) = (self.sum / (self.calls * items), self.worst / items);
        println!("{name}\t{digest}\t{entry}\t{}\t{mean}\t{worst}", self.stack);
        *self = Self { idle: self.idle, ..Self::default() };
    }
}

#[panic_handler]
fn panic(info: &PanicInfo) -> ! {
    report(info)
}

/// `../query.ld` discards this section, so a query links there only if it cannot panic.
#[inline(never)]
#[unsafe(link_section = ".text.panic")]
fn report(info: &PanicInfo) -> ! {
    println!("{info}");
    exit(1)
}
