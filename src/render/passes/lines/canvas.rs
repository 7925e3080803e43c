//! A layer that lines are drawn on. Each pixel keeps the strongest line over it, so that lines which
//! cross or crowd do not clot.

use std::ops::Range;

use glam::{IVec2, UVec2, Vec2};

use crate::framebuffer::Ink;
use crate::render::geometry::rect::Rect;

/// Some rows of a grid that spans the screen, with pixels or with dots.
#[derive(Default)]
pub struct Canvas {
    size: UVec2,
    /// Its pixels for each sample of the screen.
    pub scale: Vec2,
    /// Whether a pixel is all or nothing, as a braille dot is.
    pub is_dots: bool,
    pub rows: Range<i32>,
    inks: Vec<Ink>,
    /// Around all that has been drawn.
    touched: Rect,
}

impl Canvas {
    pub fn resize(&mut self, size: UVec2, samples: UVec2, is_dots: bool) {
        self.scale = size.as_vec2() / samples.as_vec2();
        self.size = size;
        self.is_dots = is_dots;
    }

    pub fn width(&self) -> i32 {
        self.size.x as i32
    }

    /// Moves to the rows whose middles lie among these rows of samples.
    pub fn start(&mut self, samples: Range<i32>) {
        let [top, bottom] =
            [samples.start, samples.end].map(|y| (y as f32 * self.scale.y - 0.5).ceil() as i32);
        self.rows = top.max(0)..bottom.min(self.size.y as i32);
        self.inks.resize(self.inks.len().max(self.rows.len() * self.size.x as usize), Ink::NONE);
        self.touched = Rect::EMPTY;
    }

    /// From the screen's samples to its own pixels. Both have their centres at whole numbers.
    #[inline]
    pub fn place_of(&self, sample: Vec2) -> Vec2 {
        (sample + 0.5) * self.scale - 0.5
    }

    #[inline]
    pub fn pixel(&mut self, at: IVec2) -> Option<&mut Ink> {
        if !(0..self.width()).contains(&at.x) || !self.rows.contains(&at.y) {
            return None;
        }
        self.touched = self.touched.union(Rect { min: at, max: at + 1 });
        self.inks.get_mut((at.y - self.rows.start) as usize * self.size.x as usize + at.x as usize)
    }

    /// Hands out each pixel that has ink, with its place in the whole grid, and leaves all blank.
    pub fn drain(&mut self, mut take: impl FnMut(usize, Ink)) {
        let (Rect { min, max }, width) = (self.touched, self.size.x as usize);
        for y in min.y..max.y {
            let row =
                &mut self.inks[(y - self.rows.start) as usize * width..][min.x as usize..max.x as usize];
            for (x, ink) in row.iter_mut().enumerate().filter(|(_, ink)| ink.coverage > 0) {
                take(y as usize * width + min.x as usize + x, std::mem::replace(ink, Ink::NONE));
            }
        }
    }
}
