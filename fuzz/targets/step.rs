//! STEP.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    rastty_fuzz::load("a.step", input);
});
