//! Frames to files.

pub mod cast;
pub mod file;
pub mod gif;
pub mod paint;
mod palette;

use std::io::{self, Write};

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder, ImageError};

use rastty::Framebuffer;
use rastty::Grid;

/// Anything that can draw the moments of a loop, in any order.
pub trait Film {
    /// Draws the moment `phase` of the way through, from 0 up to 1. A still is phase 0.
    fn draw(&mut self, phase: f32, target: &mut Framebuffer);

    /// Comes before the frames of a loop, and not before a still.
    fn begin_loop(&mut self) {}

    /// Writes text over the frame that was last drawn.
    fn annotate(&self, _grid: &mut Grid) {}

    /// How many seconds the loop lasts, if it has a pace of its own.
    fn seconds(&self) -> Option<f32> {
        None
    }
}

impl<F: FnMut(f32, &mut Framebuffer)> Film for F {
    fn draw(&mut self, phase: f32, target: &mut Framebuffer) {
        self(phase, target);
    }
}

/// How a loop is cut into frames.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    pub frames: usize,
    pub seconds: f64,
}

impl Timing {
    /// The last frame stops one step short of the first, so that the loop has no seam.
    pub fn phase(&self, frame: usize) -> f32 {
        frame as f32 / self.frames as f32
    }

    /// When a frame appears, in seconds.
    pub fn start(&self, frame: usize) -> f64 {
        self.seconds * frame as f64 / self.frames as f64
    }
}

/// The samples along a pixel's side for a picture that stays: more where pixels are few.
pub fn still_aa(pixels: usize) -> usize {
    (4_000_000 / pixels.max(1)).isqrt().clamp(2, 4)
}

/// Writes a picture as PNG.
pub fn png(out: &mut dyn Write, picture: &Framebuffer) -> io::Result<()> {
    let (width, height) = (picture.width() as u32, picture.height() as u32);
    let bytes = picture.pixels().as_flattened();
    PngEncoder::new(out).write_image(bytes, width, height, ExtendedColorType::Rgba8).map_err(|error| {
        match error {
            ImageError::IoError(error) => error,
            other => io::Error::other(other),
        }
    })
}
