//! From a file of any format to its measures and a frame.
#![no_main]

use rastty_fuzz::Choices;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some(loaded) = rastty_fuzz::load_any(input) else { return };
    // The settings come from a hash, so that any model file is a seed.
    let any = &mut Choices::hashed(input);
    rastty_fuzz::measure(&loaded.scene, any);
    if any.one_in(32) {
        let mut moved = loaded.scene.clone();
        moved.meshes.iter_mut().flat_map(|mesh| mesh.positions.first_mut()).for_each(|it| *it += any.vec3());
        rastty_fuzz::compare(&loaded.scene, &moved);
    }
    rastty_fuzz::draw(loaded.scene, any);
});
