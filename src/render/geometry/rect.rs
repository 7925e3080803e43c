//! Rectangles of samples.

use glam::{IVec2, UVec2};

/// A rectangle of samples. `max` is the first column and row past it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub min: IVec2,
    pub max: IVec2,
}

impl Rect {
    pub const EMPTY: Self = Self { min: IVec2::MAX, max: IVec2::MIN };

    pub fn of_size(size: UVec2) -> Self {
        Self { min: IVec2::ZERO, max: size.as_ivec2() }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn area(&self) -> usize {
        let size = self.max.saturating_sub(self.min).max(IVec2::ZERO);
        size.x as usize * size.y as usize
    }

    /// Cut to the screen, then grown to multiples of `unit`.
    pub fn aligned(self, screen: UVec2, unit: IVec2) -> Self {
        let cut = Self { min: self.min.max(IVec2::ZERO), max: self.max.min(screen.as_ivec2()) };
        if cut.area() == 0 {
            return Self::default();
        }
        Self { min: cut.min / unit * unit, max: (cut.max + unit - 1) / unit * unit }
    }
}
