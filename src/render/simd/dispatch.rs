//! Chooses a kernel's SIMD level at run time.

/// Evaluates a call of a `#[simd]` function with the token of `level`.
///
/// Each level is another copy of every kernel to compile, so SSE4.2 shares that of SSE2.
macro_rules! dispatch {
    ($level:expr, $simd:ident => $call:expr) => {{
        let level: fearless_simd::Level = $level;
        #[cfg(target_arch = "x86_64")]
        let result = match (level.as_avx512(), level.as_avx2(), level.as_sse2()) {
            (Some($simd), ..) => $call,
            (_, Some($simd), _) => $call,
            (.., Some($simd)) => $call,
            _ => unreachable!("every x86-64 processor has SSE2"),
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = fearless_simd::dispatch!(level, $simd => $call);
        result
    }};
}
pub(crate) use dispatch;
