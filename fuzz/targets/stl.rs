//! STL, text and binary, and gzip.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    rastty_fuzz::load("a.stl", input);
});
