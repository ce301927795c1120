//! Executed instructions. On Arm they are read off a 32-bit timer, as each takes 256 ns under `-icount shift=8`.

pub use board::{instructions, start};

/// The `mps2-an386`: its first CMSDK timer counts down at 25 MHz.
#[cfg(all(target_arch = "arm", target_abi = "eabihf"))]
mod board {
    const CONTROL: *mut u32 = 0x4000_0000 as _;
    const VALUE: *mut u32 = 0x4000_0004 as _;
    const RELOAD: *mut u32 = 0x4000_0008 as _;

    #[inline(always)]
    pub unsafe fn start() {
        for (register, value) in [(RELOAD, u32::MAX), (CONTROL, 1), (VALUE, u32::MAX)] {
            unsafe { register.write_volatile(value) };
        }
    }

    #[inline(always)]
    pub unsafe fn instructions() -> u32 {
        let ticks = !unsafe { VALUE.read_volatile() };
        ((u64::from(ticks) * 40 + 128) / 256) as u32
    }
}

/// The `microbit`: its first timer counts up at 16 MHz.
#[cfg(all(target_arch = "arm", target_abi = "eabi"))]
mod board {
    const START: *mut u32 = 0x4000_8000 as _;
    const CLEAR: *mut u32 = 0x4000_800c as _;
    const CAPTURE: *mut u32 = 0x4000_8040 as _;
    const BIT_MODE: *mut u32 = 0x4000_8508 as _;
    const PRESCALER: *mut u32 = 0x4000_8510 as _;
    const CAPTURED: *mut u32 = 0x4000_8540 as _;

    #[inline(always)]
    pub unsafe fn start() {
        for (register, value) in [(BIT_MODE, 3), (PRESCALER, 0), (START, 1), (CLEAR, 1)] {
            unsafe { register.write_volatile(value) };
        }
    }

    #[inline(always)]
    pub unsafe fn instructions() -> u32 {
        let ticks = unsafe {
            CAPTURE.write_volatile(1);
            CAPTURED.read_volatile()
        };
        ((u64::from(ticks) * 125 + 256) / 512) as u32
    }
}

#[cfg(target_arch = "riscv32")]
mod board {
    use core::arch::asm;

    #[inline(always)]
    pub unsafe fn start() {
        unsafe { asm!("csrw minstret, zero") };
    }

    #[inline(always)]
    pub unsafe fn instructions() -> u32 {
        let count;
        unsafe { asm!("csrr {}, minstret", out(reg) count) };
        count
    }
}
