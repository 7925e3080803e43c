//! From scenes that no reader would make to their measures, their difference or a frame.
#![no_main]

use rastty_fuzz::Choices;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    rastty_fuzz::use_one_thread();
    // The settings have bytes of their own, so that they stay while the scene changes.
    let Some((settings, rest)) = input.split_at_checked(32) else { return };
    let (settings, any) = (&mut Choices::of(settings), &mut Choices::of(rest));
    let scene = rastty_fuzz::scene(any);
    match settings.below(32) {
        ..20 => rastty_fuzz::draw(scene, settings),
        20..31 => rastty_fuzz::measure(&scene, settings),
        _ => rastty_fuzz::compare(&scene, &rastty_fuzz::scene(any)),
    }
});
