//! What the build's target decides: the widths, and the scalar square root.

macro_rules! choose {
    ($name:literal, $register:ty, $widest:ty) => {
        /// The SIMD instructions that are compiled in. [`Batch::instruction_set`](super::Batch::instruction_set)
        /// names those that are in use.
        pub const INSTRUCTION_SET: &str = $name;
        /// The lanes of one machine register, for work spread within a single query.
        pub(crate) type Register = $register;
        /// The best width for batches that is compiled in. Two narrow registers side by side hide latency.
        pub type Widest = $widest;
    };
}

#[cfg(target_feature = "avx512f")]
choose!("AVX-512", wide::f32x16, wide::f32x16);
#[cfg(all(target_feature = "avx2", not(target_feature = "avx512f")))]
choose!("AVX2", wide::f32x8, wide::f32x8);
#[cfg(all(target_feature = "sse2", not(target_feature = "avx2")))]
choose!("SSE2", wide::f32x4, wide::f32x8);
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
choose!("NEON", wide::f32x4, wide::f32x8);
#[cfg(target_feature = "simd128")]
choose!("wasm SIMD", wide::f32x4, wide::f32x8);
#[cfg(not(any(
    target_feature = "sse2",
    all(target_arch = "aarch64", target_feature = "neon"),
    target_feature = "simd128"
)))]
choose!("scalar", f32, f32);

/// Has the operations that `wide` lacks, where the build enables x86's wider registers.
#[cfg(target_feature = "avx512f")]
pub(super) type Native = super::x86::Avx512;
#[cfg(all(target_feature = "avx2", not(target_feature = "avx512f")))]
pub(super) type Native = super::x86::Avx2;

#[cfg(not(all(target_arch = "arm", target_abi = "eabihf")))]
#[inline(always)]
pub(super) fn sqrt(value: f32) -> f32 {
    if size_of::<Register>() > size_of::<f32>() {
        wide::f32x4::splat(value).sqrt().to_array()[0]
    } else {
        libm::sqrtf(value)
    }
}

/// `libm` takes 48 instructions here, and never becomes `vsqrt`.
#[cfg(all(target_arch = "arm", target_abi = "eabihf"))]
#[inline(always)]
pub(super) fn sqrt(value: f32) -> f32 {
    let mut bits = value.to_bits();
    // SAFETY: the hard-float ABI implies the instruction, and only the named registers change.
    // The value goes through `s14` because some compilers refuse the `sreg` class on these targets.
    unsafe {
        core::arch::asm!(
            "vmov s14, {bits}",
            "vsqrt.f32 s14, s14",
            "vmov {bits}, s14",
            bits = inout(reg) bits,
            out("s14") _,
            options(pure, nomem, nostack),
        );
    }
    f32::from_bits(bits)
}
