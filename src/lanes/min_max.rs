//! x86's `minps` and `maxps`, which give their second operand on a tie or a NaN, as a compare and select does.
//! `wide`'s `fast_min` and `fast_max` do not promise that.

#[cfg(target_arch = "x86")]
use core::arch::x86 as arch;
#[cfg(target_arch = "x86_64")]
use core::arch::x86_64 as arch;

use wide::bytemuck::cast;
use wide::{f32x4, f32x8, f32x16};

pub(super) trait MinMax: Sized {
    /// The lesser and the larger. The one that is not used is compiled away.
    fn min_max(self, other: Self) -> [Self; 2];
}

macro_rules! in_one_register {
    ($floats:ty, $min:ident, $max:ident) => {
        impl MinMax for $floats {
            #[inline(always)]
            fn min_max(self, other: Self) -> [Self; 2] {
                let (a, b) = (cast(self), cast(other));
                // SAFETY: the build enables the instruction set, and the intrinsics touch no memory.
                unsafe { [cast(arch::$min(a, b)), cast(arch::$max(a, b))] }
            }
        }
    };
}

#[cfg(not(target_feature = "avx512f"))]
macro_rules! in_halves {
    ($floats:ty, $half:ty) => {
        impl MinMax for $floats {
            #[inline(always)]
            fn min_max(self, other: Self) -> [Self; 2] {
                let (a, b): ([$half; 2], [$half; 2]) = (cast(self), cast(other));
                let (low, high) = (a[0].min_max(b[0]), a[1].min_max(b[1]));
                [cast([low[0], high[0]]), cast([low[1], high[1]])]
            }
        }
    };
}

in_one_register!(f32x4, _mm_min_ps, _mm_max_ps);
#[cfg(target_feature = "avx")]
in_one_register!(f32x8, _mm256_min_ps, _mm256_max_ps);
#[cfg(not(target_feature = "avx"))]
in_halves!(f32x8, f32x4);
#[cfg(target_feature = "avx512f")]
in_one_register!(f32x16, _mm512_min_ps, _mm512_max_ps);
#[cfg(not(target_feature = "avx512f"))]
in_halves!(f32x16, f32x8);
