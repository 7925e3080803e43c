//! Thin lines, which a terminal shows better as braille dots than as part of the pixels.

/// What a line leaves in one pixel or dot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ink {
    /// In sRGB; `None` for whatever stands out from the picture there.
    pub color: Option<[u8; 3]>,
    pub coverage: u8,
    /// Marks lie over wires.
    pub is_on_top: bool,
}

impl Ink {
    pub const NONE: Self = Self { color: None, coverage: 0, is_on_top: false };
    pub const CONTRAST: Self = Self { coverage: 255, ..Self::NONE };

    pub fn of(color: [u8; 3]) -> Self {
        Self { color: Some(color), ..Self::CONTRAST }
    }

    pub fn on_top(self) -> Self {
        Self { is_on_top: true, ..self }
    }

    #[inline]
    pub fn dimmed(self, brightness: f32) -> Self {
        Self {
            color: self.color.map(|color| color.map(|channel| (f32::from(channel) * brightness) as u8)),
            ..self
        }
    }

    /// Of two inks in one place, the more visible stays.
    #[inline]
    pub fn strength(self) -> u32 {
        let brightness = self.color.map_or(255, |color| color.into_iter().max().unwrap_or(0));
        u32::from(self.coverage) * (u32::from(brightness) + if self.is_on_top { 512 } else { 1 })
    }

    #[inline]
    pub fn outranks(self, other: Self) -> bool {
        self.strength() > other.strength()
    }

    /// Its colour over a picture: its own, or a much darker shade, or a lighter one of a dark picture.
    #[inline]
    pub fn color_over(self, [red, green, blue]: [u8; 3]) -> [u8; 3] {
        let is_dark = u32::from(red) * 2 + u32::from(green) * 7 + u32::from(blue) < 560;
        self.color.unwrap_or(
            [red, green, blue].map(|channel| if is_dark { channel / 2 + 110 } else { channel / 6 }),
        )
    }

    /// Source-over. An ink of no colour only changes what is there, and leaves the background clear.
    #[inline]
    pub fn lay_on(self, pixel: &mut [u8; 4]) {
        let [color @ .., alpha] = pixel;
        let (new, share) = (self.color_over(*color), u32::from(self.coverage));
        let kept = if self.color.is_some() { (255 - share) * u32::from(*alpha) / 255 } else { 255 - share };
        for (channel, new) in color.iter_mut().zip(new) {
            *channel = ((u32::from(new) * share + u32::from(*channel) * kept + (share + kept) / 2)
                / (share + kept).max(1)) as u8;
        }
        if self.color.is_some() {
            *alpha = (share + kept) as u8;
        }
    }
}

/// A grid of dots over a whole picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Dots {
    pub size: [usize; 2],
    /// Row by row; empty while there is no line.
    inks: Vec<Ink>,
}

impl Dots {
    pub fn new(size: [usize; 2]) -> Self {
        Self { size, inks: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.inks.clear();
    }

    /// A dot is all or nothing, so a faint ink leaves none.
    pub fn set(&mut self, place: usize, ink: Ink) {
        self.inks.resize(self.size[0] * self.size[1], Ink::NONE);
        if ink.coverage >= 128 {
            self.inks[place] = ink;
        }
    }

    pub fn paste(&mut self, other: &Self, at: [usize; 2]) {
        if !other.inks.is_empty() {
            self.inks.resize(self.size[0] * self.size[1], Ink::NONE);
            copy_rows((&other.inks, other.size[0]), (&mut self.inks, self.size[0]), at);
        }
    }

    pub fn inks(&self) -> &[Ink] {
        &self.inks
    }
}

/// Copies one grid into another at `x`, `y`. Each is its items and its width.
pub fn copy_rows<T: Copy>(
    (from, from_width): (&[T], usize),
    (to, to_width): (&mut [T], usize),
    [x, y]: [usize; 2],
) {
    let width = from_width.min(to_width.saturating_sub(x));
    if width > 0 {
        for (source, row) in from.chunks_exact(from_width).zip(to.chunks_exact_mut(to_width).skip(y)) {
            row[x..x + width].copy_from_slice(&source[..width]);
        }
    }
}
