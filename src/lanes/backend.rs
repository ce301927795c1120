//! Which lanes a query runs on: those that its caller names, or the best that the CPU has.

use core::fmt::Debug;
use core::marker::PhantomData;

use super::{INSTRUCTION_SET, Lanes, Machine, Widest};

/// The entry to every batch query: slices in, answers out in the same order.
///
/// [`Batch::new`] uses the best lanes for the CPU. `Batch::<f32x4>::default()` or `Batch::<UpTo<256>>::default()`
/// chooses others, which changes the speed and never an answer.
#[derive(Clone, Copy, Debug, Default)]
pub struct Batch<B: Backend = Best>(PhantomData<B>);

impl Batch {
    /// Batches on the best lanes for the CPU.
    pub const fn new() -> Self {
        Self(PhantomData)
    }
}

impl<B: Backend> Batch<B> {
    /// The name of the SIMD instructions that its queries use on this CPU.
    pub fn instruction_set(self) -> &'static str {
        match self.detected_bits() {
            512 => "AVX-512",
            256 => "AVX2",
            _ => INSTRUCTION_SET,
        }
    }

    /// How many queries it answers at a time on this CPU.
    pub fn width(self) -> usize {
        (self.detected_bits() / 32).max(B::Compiled::WIDTH)
    }

    /// Whether registers of so many bits may be chosen at run time.
    #[cfg(target_arch = "x86_64")]
    pub(crate) const fn may_choose(bits: usize) -> bool {
        CHOOSES && B::MOST_BITS >= bits
    }

    /// The width of the registers that are chosen at run time, or 0 for those that were compiled in.
    #[inline(always)]
    pub(crate) fn detected_bits(self) -> usize {
        #[cfg(target_arch = "x86_64")]
        if const { Self::may_choose(256) } {
            return cpu::register_bits().min(if Self::may_choose(512) { 512 } else { 256 });
        }
        0
    }
}

/// What a [`Batch`] runs on: some [`Lanes`], or [`UpTo`].
pub trait Backend: sealed::Backend + Copy + Debug + Default {}

impl<B: sealed::Backend + Copy + Debug + Default> Backend for B {}

pub(crate) mod sealed {
    pub trait Backend {
        /// The lanes for when none are chosen at run time.
        type Compiled: super::Lanes;
        const MOST_BITS: usize;
    }
}

impl<R: Lanes> sealed::Backend for R {
    type Compiled = R;
    const MOST_BITS: usize = 0;
}

/// The best lanes of the CPU that the program runs on, among those with registers of at most `BITS`.
///
/// They are chosen at run time on x86-64 under an operating system: AVX-512, AVX2 or what was compiled in.
/// On other targets, and in a build that enables AVX2, they are [`Widest`].
#[derive(Clone, Copy, Debug, Default)]
pub struct UpTo<const BITS: usize>;

impl<const BITS: usize> sealed::Backend for UpTo<BITS> {
    type Compiled = Widest;
    const MOST_BITS: usize = BITS;
}

/// A back end held to eight lanes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Narrow<B>(PhantomData<B>);

impl<B: Backend> sealed::Backend for Narrow<B> {
    type Compiled = <B::Compiled as Machine>::Eight;
    const MOST_BITS: usize = if B::MOST_BITS < 256 { B::MOST_BITS } else { 256 };
}

/// What [`Batch::new`], meshes and scenes run on. A debug build inlines too little to gain from a choice at run time.
pub type Best = UpTo<{ if cfg!(debug_assertions) { 128 } else { 512 } }>;

/// Without an operating system, the wider registers may be switched off or not saved.
#[cfg(target_arch = "x86_64")]
const CHOOSES: bool = cfg!(all(
    target_feature = "sse2",
    not(any(target_feature = "avx2", target_os = "none", target_os = "uefi", target_env = "sgx"))
));

/// Evaluates `$body` with `$lanes` as a [`Batch`] of the lanes that a `Batch<$backend>` runs on, and with their
/// instructions enabled. Lanes that it cannot choose are not compiled.
macro_rules! dispatch {
    ($backend:ty, |$lanes:ident| $body:expr) => {
        'chosen: {
            use $crate::lanes::Batch;
            #[cfg(target_arch = "x86_64")]
            {
                use $crate::lanes::{Machine, x86};
                let bits = Batch::<$backend>::default().detected_bits();
                if const { Batch::<$backend>::may_choose(512) } {
                    if bits == 512 {
                        let $lanes = Batch::<x86::Avx512>::default();
                        break 'chosen x86::Avx512::enter(inline!(|| $body));
                    }
                }
                if const { Batch::<$backend>::may_choose(256) } {
                    if bits == 256 {
                        let $lanes = Batch::<x86::Avx2>::default();
                        break 'chosen x86::Avx2::enter(inline!(|| $body));
                    }
                }
            }
            type Compiled<B> = <B as $crate::lanes::backend::sealed::Backend>::Compiled;
            let $lanes = Batch::<Compiled<$backend>>::default();
            // Out of line, or its stack would add to that of the lanes above.
            #[cfg(target_arch = "x86_64")]
            if const { Batch::<$backend>::may_choose(256) } {
                break 'chosen <f32 as $crate::lanes::Machine>::call(inline!(|| $body));
            }
            break 'chosen $body;
        }
    };
}

#[cfg(target_arch = "x86_64")]
mod cpu {
    use core::arch::x86_64::{__cpuid_count, _xgetbv};
    use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

    /// The library's only state: one more than the widest usable register's bits over 256, or 0 until the CPU is asked.
    static ANSWER: AtomicU8 = AtomicU8::new(0);

    #[inline(always)]
    pub fn register_bits() -> usize {
        let known = ANSWER.load(Relaxed);
        256 * usize::from(if known == 0 { ask() } else { known } - 1)
    }

    /// Checks each feature that the lanes enable, and that the system saves their registers.
    #[cold]
    #[allow(unused_unsafe, reason = "`__cpuid_count` is safe only in later versions of Rust")]
    fn ask() -> u8 {
        // SAFETY: every x86-64 has the instruction.
        let leaf = |number: u32| unsafe { __cpuid_count(number, 0) };
        let has = |word: u32, bits: &[u32]| bits.iter().all(|bit| word >> bit & 1 != 0);
        // SSE3, SSSE3, FMA, SSE4.1, SSE4.2, POPCNT, OSXSAVE, AVX and F16C; then BMI1, AVX2 and BMI2; then LZCNT.
        let has_avx2 = leaf(0).eax >= 7
            && has(leaf(1).ecx, &[0, 9, 12, 19, 20, 23, 27, 28, 29])
            && has(leaf(7).ebx, &[3, 5, 8])
            && has(leaf(0x8000_0001).ecx, &[5]);
        // SAFETY: OSXSAVE says that the instruction is there.
        let saved = if has_avx2 { unsafe { _xgetbv(0) as u32 } } else { 0 };
        // AVX-512 F, DQ, BW and VL.
        let has_avx512 = has(saved, &[1, 2, 5, 6, 7]) && has(leaf(7).ebx, &[16, 17, 30, 31]);
        let answer = 1 + u8::from(has(saved, &[1, 2])) + u8::from(has_avx512);
        ANSWER.store(answer, Relaxed);
        answer
    }
}
