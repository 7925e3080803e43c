//! From a framebuffer to what a terminal shows.

#[path = "../support/mod.rs"]
mod support;

mod blocks;
mod cells;
mod encoder;
mod images;
mod lines;
#[cfg(unix)]
mod session;
#[cfg(unix)]
mod walk;

use rastty::{ColorDepth, Format, Framebuffer, Mode};

fn format(mode: Mode, depth: ColorDepth) -> Format {
    Format { mode, depth, ..Format::default() }
}

fn picture(width: usize, height: usize, mut pixel: impl FnMut(usize, usize) -> [u8; 4]) -> Framebuffer {
    let mut framebuffer = Framebuffer::new(width, height);
    for (index, out) in framebuffer.pixels_mut().iter_mut().enumerate() {
        *out = pixel(index % width, index / width);
    }
    framebuffer
}

/// A lit, striped ball on a gradient, turned by `phase`.
fn ball(width: usize, height: usize, phase: f32) -> Framebuffer {
    picture(width, height, |x, y| {
        let [u, v] = [(x as f32 - width as f32 / 2.0), (y as f32 - height as f32 / 2.0)]
            .map(|d| d / (0.45 * height as f32));
        let depth = (1.0 - u * u - v * v).sqrt();
        let light = (0.55 + 0.4 * (depth * 0.7 - u * 0.5 - v * 0.4))
            * (0.85 + 0.15 * (6.0 * u.atan2(depth) + phase).sin());
        let sky = (30 - 16 * y / height) as u8;
        if depth > 0.0 {
            [(240.0 * light) as u8, (200.0 * light) as u8, (150.0 * light) as u8, 255]
        } else {
            [sky, sky, sky + 8, 255]
        }
    })
}
