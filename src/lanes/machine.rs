//! What the kernel needs of its lanes beyond [`Lanes`]. No other crate can name these traits, or implement them.

use super::{Lanes, MAX_WIDTH};

pub trait Sealed {}

/// The instructions that go with some lanes.
pub trait Machine: Sized {
    /// The lanes of one register, for work spread within a single query.
    type Register: Lanes;
    /// At most eight lanes.
    type Eight: Lanes;

    /// Runs `body` out of line. Code on lanes is inlined into such a call, since one that the compiler makes
    /// on its own lacks instructions that were chosen at run time, and then calls a function for each.
    #[inline(never)]
    fn call<T>(body: impl FnOnce() -> T) -> T {
        body()
    }

    /// [`call`](Self::call) for a body that is in line unless its instructions were chosen at run time.
    #[inline(always)]
    fn enter<T>(body: impl FnOnce() -> T) -> T {
        body()
    }

    /// The same value, which the compiler will not pack into one register with others.
    #[inline(always)]
    fn kept_apart(self) -> Self {
        self
    }

    /// Moves the words whose bit is set in `keep` to the front of `out`. What follows them is unspecified.
    #[inline(always)]
    fn compress(words: [u32; MAX_WIDTH], keep: u32, out: &mut [u32; MAX_WIDTH]) {
        #[cfg(target_feature = "avx2")]
        super::target::Native::compress(words, keep, out);
        // Few bits are set as a rule, so the first few are moved without asking.
        #[cfg(not(target_feature = "avx2"))]
        {
            let mut rest = keep;
            for (count, place) in out.iter_mut().enumerate() {
                if count >= 4 && rest == 0 {
                    break;
                }
                *place = words[rest.trailing_zeros() as usize % MAX_WIDTH];
                rest &= rest.wrapping_sub(1);
            }
        }
    }

    /// The word that the low four bits of each source name.
    #[inline(always)]
    fn permute(words: [u32; MAX_WIDTH], sources: [u32; MAX_WIDTH]) -> [u32; MAX_WIDTH] {
        #[cfg(target_feature = "avx2")]
        return super::target::Native::permute(words, sources);
        #[cfg(not(target_feature = "avx2"))]
        sources.map(|source| words[source as usize % MAX_WIDTH])
    }
}
