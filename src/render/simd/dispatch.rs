//! Chooses a kernel's SIMD level at run time.

/// Evaluates a call of a `#[simd]` function with the token of `level`.
///
/// Each level is another copy of every kernel to compile. So SSE4.2 shares that of SSE2, which a build
/// for AVX2 processors leaves out, and only a release build has one for AVX-512.
macro_rules! dispatch {
    ($level:expr, $simd:ident => $call:expr) => {{
        let level: fearless_simd::Level = $level;
        #[cfg(target_arch = "x86_64")]
        let result = match (level.as_avx512(), level.as_avx2(), level.as_sse2()) {
            #[cfg(not(debug_assertions))]
            (Some($simd), ..) => $call,
            (_, Some($simd), _) => $call,
            #[cfg(not(all(target_feature = "avx2", target_feature = "fma", target_feature = "bmi2")))]
            (.., Some($simd)) => $call,
            _ => unreachable!("the processor has the level that the program was built for"),
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = fearless_simd::dispatch!(level, $simd => $call);
        result
    }};
}
pub(crate) use dispatch;
