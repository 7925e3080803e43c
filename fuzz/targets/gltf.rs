//! glTF and GLB, with their buffers, compression and pictures.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    rastty_fuzz::load("a.gltf", input);
});
