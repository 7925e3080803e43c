//! Pixels as amounts of ink on the terminal's own background, dark or light.

use glam::Vec3;

use super::{Color, Format};

/// Less ink than this is none.
const FAINTEST: f32 = 0.05;

/// How much each of a cell's pixels stands out from the background, from 0 to 1.
pub(super) struct Tones<const N: usize> {
    pub(super) amounts: [f32; N],
    pub(super) least: f32,
    pub(super) most: f32,
}

impl<const N: usize> Tones<N> {
    #[inline]
    pub(super) fn of(pixels: &[[u8; 4]; N], format: &Format) -> Self {
        // A lit surface is seldom black or white, so its usual range is stretched. Whatever is
        // covered gets some ink, or it would lose its outline.
        let (blank, full) = if is_light(format) { (0.95, 0.2) } else { (0.08, 0.85) };
        let (stretch, mut ink) =
            (f32::recip(full - blank), Self { amounts: [0.0; N], least: 1.0, most: 0.0 });
        for (amount, &[red, green, blue, alpha]) in ink.amounts.iter_mut().zip(pixels) {
            let tone = (luma([red, green, blue]) - blank) * stretch;
            *amount = tone.clamp(0.08, 1.0) * f32::from(alpha) * (1.0 / 255.0);
        }
        for amount in ink.amounts {
            (ink.least, ink.most) = (ink.least.min(amount), ink.most.max(amount));
        }
        ink
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.most < FAINTEST
    }

    #[inline]
    pub(super) fn mean(&self) -> f32 {
        self.amounts.iter().sum::<f32>() / N as f32
    }

    /// Whether an outline or a line runs through the cell.
    #[inline]
    pub(super) fn has_edge(&self) -> bool {
        !self.is_empty() && self.least < 0.3 * self.most && (self.least < FAINTEST || self.most > 0.4)
    }

    /// The pixels on the inked side of the edge, if there is one.
    #[inline]
    pub(super) fn edge(&self) -> Option<u8> {
        self.has_edge().then(|| pattern(self.amounts.map(|ink| ink > (self.least + self.most) / 2.0)))
    }

    /// The colour to draw in. The glyph carries the brightness, so this is mostly the hue, at a
    /// strength that reads against the background.
    #[inline]
    pub(super) fn color(&self, pixels: &[[u8; 4]; N], format: &Format) -> Color {
        let weighted = pixels
            .iter()
            .zip(self.amounts)
            .map(|(&[red, green, blue, _], ink)| Vec3::new(red.into(), green.into(), blue.into()) * ink);
        let mean = weighted.sum::<Vec3>() / (self.mean() * N as f32) + 1.0;
        let peak = mean.max_element();
        let wanted = if is_light(format) { peak.min(40.0 + 0.45 * peak) } else { 110.0 + 0.57 * peak };
        format.depth.nearest((mean * (wanted / peak)).to_array().map(|channel| channel as u8))
    }
}

/// A grey that stands out from the background if the pixel has a hue, and is faint if it has none.
pub(super) fn hue_as_contrast([red, green, blue, alpha]: [u8; 4], format: &Format) -> [u8; 4] {
    let chroma = f32::from(red.max(green).max(blue) - red.min(green).min(blue));
    // The lights alone tint grey a little.
    let share = ((chroma - 40.0) / 50.0).clamp(0.0, 1.0);
    let (darkest, full) = if is_light(format) { (175.0, 0.0) } else { (25.0, 255.0) };
    let faint = darkest + 70.0 * luma([red, green, blue]);
    let grey = (faint + (full - faint) * share) as u8;
    [grey, grey, grey, alpha]
}

/// One bit for each dot, the first lowest.
#[inline]
pub(super) fn pattern<const N: usize>(dots: [bool; N]) -> u8 {
    dots.iter().rev().fold(0, |pattern, &dot| pattern << 1 | u8::from(dot))
}

#[inline]
pub(super) fn is_light(format: &Format) -> bool {
    luma(format.background) > 0.5
}

#[inline]
fn luma([red, green, blue]: [u8; 3]) -> f32 {
    (0.2126 * f32::from(red) + 0.7152 * f32::from(green) + 0.0722 * f32::from(blue)) * (1.0 / 255.0)
}
