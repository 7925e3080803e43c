//! Showing any colour as a mix of two from a terminal's palette.

use std::ops::Range;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use glam::{Mat3A, Vec3A};

use crate::color::{linear_rgb, to_linear};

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

/// How much lightness and the two axes of hue count in an error. Without the extra weight, the
/// many greys would take every muted colour.
const ERROR_WEIGHTS: Vec3A = Vec3A::new(1.0, 1.5, 1.5);
/// How much they count in the grain of a mix. Dots as large as half a cell are seen one by one,
/// and those of another hue most of all.
const GRAIN_WEIGHTS: Vec3A = Vec3A::new(0.45, 1.3, 1.3);

/// Part of xterm's palette, with the pairs that have been chosen from it so far.
pub(super) struct Palette {
    range: Range<usize>,
    /// How much grain counts beside error. Few colours have to put up with more of it.
    smoothness: f32,
    /// Each byte as linear light, in which colours mix.
    linear: [f32; 256],
    lights: [Vec3A; 256],
    perceived: [Vec3A; 256],
    /// Two indices for each colour of six bits a channel. Zero is not yet chosen.
    pairs: &'static [AtomicU16; 1 << 18],
}

impl Palette {
    /// The 16 ANSI colours.
    pub(super) fn basic() -> &'static Self {
        static PAIRS: [AtomicU16; 1 << 18] = [const { AtomicU16::new(0) }; _];
        static PALETTE: LazyLock<Palette> = LazyLock::new(|| Palette::new(0..16, 0.17, &PAIRS));
        &PALETTE
    }

    /// The cube and the greys, which look the same under every theme.
    pub(super) fn extended() -> &'static Self {
        static PAIRS: [AtomicU16; 1 << 18] = [const { AtomicU16::new(0) }; _];
        static PALETTE: LazyLock<Palette> = LazyLock::new(|| Palette::new(16..256, 0.5, &PAIRS));
        &PALETTE
    }

    fn new(range: Range<usize>, smoothness: f32, pairs: &'static [AtomicU16; 1 << 18]) -> Self {
        let lights = XTERM.map(|rgb| linear_rgb(rgb).into());
        let linear = std::array::from_fn(|byte| to_linear(byte as f32 / 255.0));
        Self { range, smoothness, linear, lights, perceived: lights.map(oklab), pairs }
    }

    /// The nearest colour or, where its share of the mix exceeds `threshold`, that colour's partner.
    #[inline]
    pub(super) fn dithered(&self, rgb: [u8; 3], threshold: f32) -> u8 {
        let key = |channel: usize| usize::from(rgb[channel] >> 2) << (6 * channel);
        let slot = &self.pairs[key(0) | key(1) | key(2)];
        let mut pair = slot.load(Relaxed).to_le_bytes();
        if pair == [0, 0] {
            pair = self.best_pair(linear_rgb(rgb.map(|channel| channel & !3 | channel >> 6)).into());
            slot.store(u16::from_le_bytes(pair), Relaxed);
        }
        let linear = |channel: usize| self.linear[usize::from(rgb[channel])];
        let (near, far) = (self.lights[usize::from(pair[0])], self.lights[usize::from(pair[1])]);
        let along = (Vec3A::new(linear(0), linear(1), linear(2)) - near).dot(far - near);
        pair[usize::from(along > threshold * near.distance_squared(far))]
    }

    /// The colour nearest to a light, and the other one that mixes with it best.
    #[cold]
    fn best_pair(&self, light: Vec3A) -> [u8; 2] {
        let wanted = oklab(light);
        let error = |perceived: Vec3A| ((perceived - wanted) * ERROR_WEIGHTS).length_squared();
        let nearest = self.least(|index, _| error(self.perceived[index]));
        let near = self.lights[nearest];
        let partner = self.least(|index, least| {
            let far = self.lights[index];
            let share = (light - near).dot(far - near) / near.distance_squared(far);
            // The matrix has sixteen places.
            let share = (share.clamp(0.0, 1.0) * 16.0 + 0.5) as u8;
            let share = f32::from(share) / 16.0;
            let contrast =
                ((self.perceived[index] - self.perceived[nearest]) * GRAIN_WEIGHTS).length_squared();
            // Lone dots are seen more than their share says, hence the root. The small constant
            // prefers a close partner to one that would never be used.
            match self.smoothness * ((share * (1.0 - share)).sqrt() + 0.002) * contrast {
                grain if index == nearest || grain >= least => f32::INFINITY,
                grain if share == 0.0 => grain + error(self.perceived[nearest]),
                grain => grain + error(oklab(near.lerp(far, share))),
            }
        });
        [nearest as u8, partner as u8]
    }

    /// The index of least cost. The cost is told the least so far, so that it can give up early.
    fn least(&self, cost: impl Fn(usize, f32) -> f32) -> usize {
        let cheaper = |best: (usize, f32), index| {
            Some((index, cost(index, best.1))).filter(|next| next.1 < best.1).unwrap_or(best)
        };
        self.range.clone().fold((0, f32::INFINITY), cheaper).0
    }
}

/// Oklab, a space in which distance follows perceived difference.
fn oklab(light: Vec3A) -> Vec3A {
    const TO_CONES: Mat3A = Mat3A::from_cols_array(&[
        0.412_221, 0.211_903, 0.088_302, 0.536_333, 0.680_700, 0.281_719, 0.051_446, 0.107_397, 0.629_979,
    ]);
    const TO_LAB: Mat3A = Mat3A::from_cols_array(&[
        0.210_454, 1.977_998, 0.025_904, 0.793_618, -2.428_592, 0.782_772, -0.004_072, 0.450_594, -0.808_676,
    ]);
    TO_LAB * (TO_CONES * light).map(f32::cbrt)
}
