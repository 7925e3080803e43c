//! Textures and panoramas.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let _ = rastty::load::decode_panorama("a.tga", input);
});
