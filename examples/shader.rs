//! A look of your own, here a contour map in warm and cool light: `cargo run --example shader`.

use std::io::Write;
use std::sync::Arc;

use rastty::glam::Vec3;
use rastty::{Colors, Format, Model, Orbit, Presenter, Quality, Settings, Shader, Surfaces, Target};

struct Contours;

impl Shader for Contours {
    fn shade(&self, surfaces: &Surfaces, colors: &mut Colors) {
        colors.paint(surfaces, |surface| {
            let warmth = 0.5 + 0.5 * surface.normal.dot(surface.to_key);
            let color = Vec3::new(0.02, 0.1, 0.5).lerp(Vec3::new(1.0, 0.7, 0.2), warmth * warmth);
            let is_on_line = (surface.position.y * 8.0).rem_euclid(1.0) < 0.25;
            (color * if is_on_line { 0.2 } else { surface.ambient_light }).extend(1.0)
        });
    }
}

fn main() -> std::io::Result<()> {
    let model = Model::new(rastty::builtin("torus").expect("it is built in").scene);
    let settings = Settings { shader: Some(Arc::new(Contours)), ..Settings::default() };
    let target = Target::Cells(Format::default(), [80, 24]);
    let camera = Orbit::framing(&model, target.aspect()).camera();
    let mut presenter = Presenter::new();
    presenter.present(&model, &camera, &settings, target, Quality::Still);
    std::io::stdout().write_all(&rastty::print(presenter.framebuffer(), Format::default()))
}
