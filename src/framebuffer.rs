//! The finished picture: where rendering ends and text or export begins.

/// Rows of 8-bit sRGB pixels with straight alpha, from the top left.
#[derive(Clone, Debug, PartialEq)]
pub struct Framebuffer {
    width: usize,
    height: usize,
    pixels: Vec<[u8; 4]>,
    /// A pixel's width over its height on the screen. The camera allows for it.
    pub pixel_aspect: f32,
    /// Whether it is a grey model with coloured marks, which then get the most ink where there is no
    /// colour. The renderer sets it.
    pub marks_by_hue: bool,
}

impl Framebuffer {
    /// A transparent picture of square pixels.
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, height, pixels: vec![[0; 4]; width * height], pixel_aspect: 1.0, marks_by_hue: false }
    }

    /// Changes the size and keeps the allocation. The pixels are left unspecified.
    pub fn resize(&mut self, width: usize, height: usize) {
        (self.width, self.height) = (width, height);
        self.pixels.resize(width * height, [0; 4]);
    }

    /// The same for a picture of this width over height on the screen.
    pub(crate) fn reshape(&mut self, width: usize, height: usize, aspect: f32) {
        self.resize(width, height);
        self.pixel_aspect = aspect * height.max(1) as f32 / width.max(1) as f32;
    }

    /// Makes it transparent.
    pub fn clear(&mut self) {
        self.pixels.fill([0; 4]);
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

    /// All pixels, row by row.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// All pixels, row by row.
    pub fn pixels_mut(&mut self) -> &mut [[u8; 4]] {
        &mut self.pixels
    }
}
