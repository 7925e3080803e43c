//! The sRGB transfer curve. Light adds up in linear space; files and screens hold sRGB.

use glam::Vec3;

/// Decodes an sRGB value in 0..=1.
pub fn to_linear(srgb: f32) -> f32 {
    if srgb <= 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) }
}

/// Encodes a linear value in 0..=1.
pub fn to_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

/// Decodes an 8-bit sRGB colour.
pub fn linear_rgb(srgb: [u8; 3]) -> Vec3 {
    Vec3::from(srgb.map(|byte| to_linear(f32::from(byte) / 255.0)))
}

/// Rounds a value in 0..=1 to a byte.
pub fn to_byte(unit: f32) -> u8 {
    (unit * 255.0 + 0.5) as u8
}
