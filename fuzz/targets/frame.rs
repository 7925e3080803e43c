//! From a file of any format to its measures and a frame.
#![no_main]

use std::hash::{DefaultHasher, Hash, Hasher};

use rastty::glam::Vec2;
use rastty::{
    Camera, Framebuffer, Model, Orbit, Renderer, Section, Settings, Shading, Survey, View, analysis,
};

const VIEWS: [View; 8] = [
    View::Shaded,
    View::Shaded,
    View::Wireframe,
    View::Depth,
    View::Normals,
    View::Overdraw,
    View::Uv,
    View::Overhang,
];
const SHADINGS: [Shading; 4] = [Shading::Auto, Shading::Flat, Shading::Smooth, Shading::Toon];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let is_xml = input.starts_with(b"<");
    let Some(loaded) =
        (if is_xml { rastty_fuzz::load_three_mf(input) } else { rastty_fuzz::load("a", input) })
    else {
        return;
    };
    // The settings come from a hash, so that any model file is a seed.
    let mut hasher = DefaultHasher::new();
    input.hash(&mut hasher);
    let mut choices = hasher.finish() as usize;
    let mut choose = |count: usize| {
        let choice = choices % count;
        choices /= count;
        choice
    };

    analysis::check(&loaded.scene);
    if choose(8) == 0 {
        analysis::diff(&loaded.scene, &loaded.scene);
    }
    let mut model = Model::new(loaded.scene);
    let settings = Settings {
        view: VIEWS[choose(8)],
        shading: SHADINGS[choose(4)],
        aa: 1 + choose(3),
        painter: choose(4) == 0,
        wire_overlay: choose(4) == 0,
        normal_lines: choose(4) == 0,
        shadows: choose(4) == 0,
        occlusion: choose(4) == 0,
        ground: choose(4) == 0,
        section: (choose(4) == 0).then(|| Section { axis: choose(3), fraction: 0.5, flipped: false }),
        level_of_detail: choose(2) == 0,
        ..Settings::default()
    };
    if settings.level_of_detail {
        model.simplify();
    }
    model.set_time(Some(0), choose(16) as f32 / 4.0);
    let mut frame = Framebuffer::new(1 + choose(40), 1 + choose(24));
    let mut renderer = Renderer::new();
    let close = Camera { orthographic: choose(2) == 0, ..Camera::orbit(choose(8) as f32 * 45.0, 0.0, 0.5) };
    for camera in [Orbit::framing(&model, frame.aspect()).camera(), close] {
        renderer.render(&model, &camera, &settings, &mut frame);
        Survey::new(&model, &camera, &settings, frame.aspect()).pick(Vec2::splat(0.5));
    }
});
