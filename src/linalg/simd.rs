//! Tools for writing plain loops that the compiler turns into SIMD instructions.
//!
//! The program is built for the baseline instruction set of its target, such as x86-64 without AVX.
//! [`vectorised`] compiles a loop once more for each newer instruction set, and picks one copy at run time.
//!
//! The compiler may not reorder a sum of floats. So a loop keeps a fixed number of partial results,
//! its *lanes*, and joins them at the end. That can be vectorised, and it gives the same answer on
//! every processor.

use pulp::{Arch, Simd, WithSimd};

/// A loop over a vector keeps this many partial results, which fill one AVX-512 register.
pub const LANES: usize = 16;

/// Adding this number (1.5 · 2²³) to a float within ±2²² rounds it to an integer, which then stands in the
/// lowest bits of the sum, in two's complement. Unlike `f32::round`, that vectorises on every processor.
pub const ROUNDER: f32 = 12_582_912.0;

/// Runs `work` with the widest instructions that the processor has.
///
/// Only inlined code gets those instructions, so mark the closure and what it calls with
/// `#[inline(always)]`. The closure is compiled up to three times, so keep it to the hot loop.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    struct Work<F>(F);
    impl<T, F: FnOnce() -> T> WithSimd for Work<F> {
        type Output = T;
        #[inline(always)]
        fn with_simd<S: Simd>(self, _: S) -> T {
            self.0()
        }
    }
    Arch::new().dispatch(Work(work))
}

/// Adds up a loop's partial sums. Their number must be a power of two.
#[inline(always)]
pub fn sum_lanes<const N: usize>(lanes: [f32; N]) -> f32 {
    // `black_box` hides how the lanes are joined. Otherwise the compiler spreads them over many narrow
    // registers, which slows the caller's loop.
    let mut lanes = std::hint::black_box(lanes);
    let mut half = N / 2;
    while half > 0 {
        for lane in 0..half {
            lanes[lane] += lanes[lane + half];
        }
        half /= 2;
    }
    lanes[0]
}

/// Combines all `values` with `join`, by way of [`LANES`] partial results. That changes their order, so
/// `join` must be an operation such as a sum or a maximum. `neutral` must be a value that it ignores, such as
/// 0 for a sum.
#[inline(always)]
pub fn reduce(values: &[f32], neutral: f32, join: impl Fn(f32, f32) -> f32) -> f32 {
    let (chunks, rest) = values.as_chunks::<LANES>();
    let mut lanes = [neutral; LANES];
    for chunk in chunks {
        for lane in 0..LANES {
            lanes[lane] = join(lanes[lane], chunk[lane]);
        }
    }
    // `black_box` has the same purpose as in `sum_lanes`.
    std::hint::black_box(lanes).iter().chain(rest).fold(neutral, |result, &value| join(result, value))
}

/// Asks the processor to load bytes into its cache, because they will be needed soon.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub fn prefetch(bytes: &[u8]) {
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};

        const CACHE_LINE_BYTES: usize = 64;
        for byte in bytes.iter().step_by(CACHE_LINE_BYTES) {
            // SAFETY: every x86-64 has the instruction, and it is only a hint.
            unsafe { _mm_prefetch::<_MM_HINT_T1>(std::ptr::from_ref(byte).cast()) };
        }
    }
}
