//! The XML parts of a 3MF file.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    rastty_fuzz::load_three_mf(input);
});
