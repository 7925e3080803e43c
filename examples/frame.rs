//! One frame to text: `cargo run --example frame -- models/deer.obj`.

use std::io::Write;

use rastty::{Format, Framebuffer, Model, Orbit, Renderer, Settings};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("give the path of a model")?;
    let model = Model::new(rastty::load::open(path, &Default::default())?.scene);

    let format = Format::default();
    let mut picture = Framebuffer::new(0, 0);
    format.fit(&mut picture, 80, 24);
    let camera = Orbit::framing(&model, picture.aspect()).camera();
    Renderer::new().render(&model, &camera, &Settings::default(), &mut picture);

    Ok(std::io::stdout().write_all(&rastty::print(&picture, format))?)
}
