//! NPZ.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    rastty_fuzz::load_zipped(&["points.npy", "colors.npy", "faces.npy", "label.npy"], input);
});
