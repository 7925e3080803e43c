//! How the numbers of a PLY element become colours.

use super::header::{COLOR, PlyElement, Property, Role};
use crate::color::to_byte;
use crate::load::numbers::NumberType;

pub(super) struct ColorScale {
    offset: f32,
    scale: f32,
}

fn red(element: &PlyElement) -> Option<&Property> {
    element.property(Role::Red).filter(|_| element.has(&COLOR))
}

/// A Gaussian splat keeps its colour as the first spherical harmonic.
fn is_harmonic(red: &Property) -> bool {
    red.name == "f_dc_0"
}

impl ColorScale {
    /// Wider types hold bytes as often as their own range, and only the highest value tells.
    pub fn needs_highest(element: &PlyElement) -> bool {
        red(element).is_some_and(|red| red.kind.size() > 1 && !is_harmonic(red))
    }

    /// `None` if the element has no colours.
    pub fn new(element: &PlyElement, highest: f64) -> Option<Self> {
        let red = red(element)?;
        let white = match red.kind {
            _ if is_harmonic(red) => return Some(Self { offset: 0.5, scale: 0.282_094_8 }),
            NumberType::F32 | NumberType::F64 if highest <= 2.0 => 1.0,
            _ if highest <= 256.0 => 255.0,
            _ => 65535.0,
        };
        Some(Self { offset: 0.0, scale: 1.0 / white })
    }

    #[inline]
    pub fn color(&self, rgb: [f64; 3]) -> [u8; 4] {
        let [r, g, b] = rgb.map(|value| to_byte(self.offset + self.scale * value as f32));
        [r, g, b, 255]
    }
}
