//! The finished picture: where rendering ends and text or export begins.

mod dots;

use dots::copy_rows;
pub(crate) use dots::{Dots, Ink};

/// Rows of 8-bit sRGB pixels with straight alpha, from the top left.
#[derive(Clone, Debug, PartialEq)]
pub struct Framebuffer {
    width: usize,
    height: usize,
    pixels: Vec<[u8; 4]>,
    /// For each pixel, if that has been asked for.
    pub(crate) surfaces: Option<Vec<Option<PixelSurface>>>,
    /// Thin lines, where they are kept apart from the pixels.
    dots: Option<Dots>,
    /// A pixel's width over its height on the screen. The camera allows for it.
    pub pixel_aspect: f32,
    /// Whether it is a grey model with coloured marks, which then get the most ink where there is no
    /// colour. The renderer sets it.
    pub marks_by_hue: bool,
}

/// The solid surface that a pixel shows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PixelSurface {
    /// How far in front of the eye it lies, in the camera's units.
    pub distance: f32,
    /// Index into the scene's objects.
    pub object: usize,
    /// Index into the scene's instances.
    pub instance: usize,
    /// The number of the triangle, line or point in the instance's mesh.
    pub primitive: usize,
}

impl Framebuffer {
    /// A transparent picture of square pixels.
    pub fn new(width: usize, height: usize) -> Self {
        Self {
            width,
            height,
            pixels: vec![[0; 4]; width * height],
            surfaces: None,
            dots: None,
            pixel_aspect: 1.0,
            marks_by_hue: false,
        }
    }

    /// Changes the size and keeps the allocation. The pixels are left unspecified.
    pub fn resize(&mut self, width: usize, height: usize) {
        (self.width, self.height) = (width, height);
        self.pixels.resize(width * height, [0; 4]);
    }

    /// The same for a picture of this width over height on the screen.
    pub(crate) fn reshape(&mut self, width: usize, height: usize, aspect: f32) {
        self.resize(width, height);
        self.set_dots(None);
        self.pixel_aspect = aspect * height.max(1) as f32 / width.max(1) as f32;
    }

    /// Has thin lines kept apart, on a grid of this width and height over the same picture.
    pub(crate) fn set_dots(&mut self, size: Option<[usize; 2]>) {
        if self.dots.as_ref().map(|dots| dots.size) != size {
            self.dots = size.map(Dots::new);
        }
    }

    pub(crate) fn dots(&self) -> Option<&Dots> {
        self.dots.as_ref()
    }

    pub(crate) fn dots_mut(&mut self) -> Option<&mut Dots> {
        self.dots.as_mut()
    }

    /// Makes it transparent.
    pub fn clear(&mut self) {
        self.pixels.fill([0; 4]);
        self.surfaces.iter_mut().for_each(Vec::clear);
        self.dots.iter_mut().for_each(Dots::clear);
    }

    /// Copies another picture, with its thin lines, to `x`, `y`. What does not fit is left out.
    pub fn paste(&mut self, picture: &Self, [x, y]: [usize; 2]) {
        copy_rows((&picture.pixels, picture.width), (&mut self.pixels, self.width), [x, y]);
        self.marks_by_hue |= picture.marks_by_hue;
        if let (Some(dots), Some(more)) = (&mut self.dots, &picture.dots) {
            dots.paste(more, [x * dots.size[0] / self.width.max(1), y * dots.size[1] / self.height.max(1)]);
        }
    }

    /// Pixels in a row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The picture's width over its height on the screen.
    pub fn aspect(&self) -> f32 {
        self.width.max(1) as f32 * self.pixel_aspect / self.height.max(1) as f32
    }

    /// The pixel in column `x` of row `y`.
    pub fn pixel(&self, x: usize, y: usize) -> [u8; 4] {
        self.pixels[y * self.width + x]
    }

    /// Asks for, or stops, the reading back of depth and ids in later frames; see [`Self::surface`].
    pub fn keep_surfaces(&mut self, keep: bool) {
        self.surfaces = self.surfaces.take().or(Some(Vec::new())).filter(|_| keep);
    }

    /// What a pixel showed in the last frame, if [`Self::keep_surfaces`] was on.
    pub fn surface(&self, x: usize, y: usize) -> Option<PixelSurface> {
        *self.surfaces.as_ref().filter(|_| x < self.width)?.get(y * self.width + x)?
    }

    /// All pixels, row by row.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// All pixels, row by row.
    pub fn pixels_mut(&mut self) -> &mut [[u8; 4]] {
        &mut self.pixels
    }
}
