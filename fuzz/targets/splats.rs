//! SPZ, loose SOG, and what is neither as `.splat`.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    rastty_fuzz::load("a.splat", input);
});
