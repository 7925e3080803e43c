//! Showing any colour as a mix of two from a terminal's palette.

use std::ops::Range;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use glam::{IVec3, Mat3, Vec3};

use crate::color::linear_rgb;

/// xterm's colours: 16 that themes change, a 6x6x6 cube and 24 greys.
pub(super) static XTERM: [[u8; 3]; 256] = {
    const CUBE: [u8; 6] = [0, 95, 135, 175, 215, 255];
    let mut colors = [[0; 3]; 256];
    let mut index = 0;
    while index < 256 {
        colors[index] = match index {
            4 => [0, 0, 238],
            7 => [229; 3],
            8 => [127; 3],
            12 => [92, 92, 255],
            0..16 => {
                let (bits, level) = (index as u8, if index < 8 { 205 } else { 255 });
                [(bits & 1) * level, (bits >> 1 & 1) * level, (bits >> 2 & 1) * level]
            }
            16..232 => [CUBE[(index - 16) / 36], CUBE[(index - 16) / 6 % 6], CUBE[(index - 16) % 6]],
            _ => [8 + 10 * (index - 232) as u8; 3],
        };
        index += 1;
    }
    colors
};

/// How much the grain of a mix counts beside an error in its mean.
const GRAIN_WEIGHT: f32 = 0.05;

/// Part of xterm's palette, with the pairs that have been chosen from it so far.
pub(super) struct Palette {
    first: usize,
    perceived: Vec<Vec3>,
    /// Two indices for each colour of six bits a channel. Zero is not yet chosen.
    pairs: &'static [AtomicU16; 1 << 18],
}

impl Palette {
    /// The 16 ANSI colours.
    pub(super) fn basic() -> &'static Self {
        static PAIRS: [AtomicU16; 1 << 18] = [const { AtomicU16::new(0) }; _];
        static PALETTE: LazyLock<Palette> = LazyLock::new(|| Palette::new(0..16, &PAIRS));
        &PALETTE
    }

    /// The cube and the greys, which look the same under every theme.
    pub(super) fn extended() -> &'static Self {
        static PAIRS: [AtomicU16; 1 << 18] = [const { AtomicU16::new(0) }; _];
        static PALETTE: LazyLock<Palette> = LazyLock::new(|| Palette::new(16..256, &PAIRS));
        &PALETTE
    }

    fn new(range: Range<usize>, pairs: &'static [AtomicU16; 1 << 18]) -> Self {
        Self { first: range.start, perceived: XTERM[range].iter().map(|&rgb| oklab(rgb)).collect(), pairs }
    }

    /// The nearest colour or, where its share of the mix exceeds `threshold`, that colour's partner.
    pub(super) fn dithered(&self, rgb: [u8; 3], threshold: f32) -> u8 {
        let key = |channel: usize| usize::from(rgb[channel] >> 2) << (6 * channel);
        let slot = &self.pairs[key(0) | key(1) | key(2)];
        let mut pair = slot.load(Relaxed).to_le_bytes();
        if pair == [0, 0] {
            pair = self.best_pair(rgb.map(|channel| channel & !3 | channel >> 6));
            slot.store(u16::from_le_bytes(pair), Relaxed);
        }
        // Dots as large as half a cell are seen one by one, so the mix is made in sRGB, not in light.
        let vector = |[red, green, blue]: [u8; 3]| IVec3::new(red.into(), green.into(), blue.into());
        let (near, far) = (vector(XTERM[usize::from(pair[0])]), vector(XTERM[usize::from(pair[1])]));
        let along = (vector(rgb) - near).dot(far - near);
        pair[usize::from(along as f32 > threshold * near.distance_squared(far) as f32)]
    }

    /// The nearest colour, and the other one that mixes with it best.
    #[cold]
    fn best_pair(&self, rgb: [u8; 3]) -> [u8; 2] {
        let wanted = oklab(rgb);
        let nearest = self.least(|_, color| color.distance_squared(wanted));
        let near = self.perceived[nearest];
        let partner = self.least(|index, far| {
            let span = near.distance_squared(far);
            let share = ((wanted - near).dot(far - near) / span).clamp(0.0, 1.0);
            // The small constant prefers a close partner to one that would never be used.
            let grain = (share * (1.0 - share) + 0.01) * span;
            let error = near.lerp(far, share).distance_squared(wanted) + GRAIN_WEIGHT * grain;
            if index == nearest { f32::INFINITY } else { error }
        });
        [nearest, partner].map(|index| (self.first + index) as u8)
    }

    fn least(&self, cost: impl Fn(usize, Vec3) -> f32) -> usize {
        let costs = self.perceived.iter().enumerate().map(|(index, &color)| (index, cost(index, color)));
        costs.fold((0, f32::INFINITY), |best, next| if next.1 < best.1 { next } else { best }).0
    }
}

/// Oklab, a space in which distance follows perceived difference.
fn oklab(rgb: [u8; 3]) -> Vec3 {
    const TO_CONES: Mat3 = Mat3::from_cols_array(&[
        0.412_221, 0.211_903, 0.088_302, 0.536_333, 0.680_700, 0.281_719, 0.051_446, 0.107_397, 0.629_979,
    ]);
    const TO_LAB: Mat3 = Mat3::from_cols_array(&[
        0.210_454, 1.977_998, 0.025_904, 0.793_618, -2.428_592, 0.782_772, -0.004_072, 0.450_594, -0.808_676,
    ]);
    TO_LAB * (TO_CONES * linear_rgb(rgb)).map(f32::cbrt)
}
