//! A still as PNG.

use std::io::{self, Write};

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder, ImageError};
use rastty::Framebuffer;

pub fn write(out: &mut dyn Write, picture: &Framebuffer) -> io::Result<()> {
    let [width, height] = [picture.width(), picture.height()].map(|side| side as u32);
    let bytes = picture.pixels().as_flattened();
    PngEncoder::new(out).write_image(bytes, width, height, ExtendedColorType::Rgba8).map_err(|error| {
        match error {
            ImageError::IoError(error) => error,
            other => io::Error::other(other),
        }
    })
}
