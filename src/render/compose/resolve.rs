//! Averages samples into pixels in linear light, adds the background, and encodes 8-bit sRGB.

use std::ops::Range;

use glam::Vec3;

use super::{Colors, Composer, load_pair, store_pair};
use crate::render::lanes::{self, Block};
use crate::render::raster::samples::Window;
use crate::render::wide::*;
use crate::render::{Background, Settings};

impl Background {
    /// Its pixel at `share` of the way down the screen.
    fn pixel(self, share: f32) -> [u8; 4] {
        const TOP: Vec3 = Vec3::new(34.5, 39.5, 54.5);
        const BOTTOM: Vec3 = Vec3::new(11.5, 12.5, 18.5);
        let [red, green, blue] = match self {
            Self::None => return [0; 4],
            Self::Solid(color) => color,
            Self::Gradient => TOP.lerp(BOTTOM, share).to_array().map(|value| value as u8),
        };
        [red, green, blue, 255]
    }
}

impl Composer<'_> {
    /// Writes `rows` of the picture to `pixels`. The colours of `strip` are used up.
    #[inline(never)]
    #[simd]
    pub(super) fn resolve<S: Simd>(
        &self,
        simd: S,
        colors: &mut [Colors],
        strip: &Window,
        rows: Range<usize>,
        pixels: &mut [[u8; 4]],
    ) {
        let (aa, settings, blocks) = (self.shader.aa, self.shader.settings, strip.blocks_in_row());
        let (width, height) = (self.shader.lens.size.x as usize / aa, self.shader.lens.size.y as usize / aa);
        let (is_data, has_overlays) = (settings.view.is_data(), self.shader.model.has_overlays());

        for (y, row) in rows.zip(pixels.chunks_exact_mut(width)) {
            let background = settings.background.pixel((y as f32 + 0.5) / height as f32);
            if blocks == 0 || !strip.rows().contains(&((y * aa) as i32)) {
                row.fill(background);
                continue;
            }
            let (left, right) = (strip.rect.min.x as usize / aa, (strip.rect.max.x as usize / aa).min(width));
            row[..left].fill(background);
            row[right..].fill(background);

            let samples = &mut colors[(y * aa - strip.rect.min.y as usize) * blocks..][..aa * blocks];
            let colors = average(simd, samples, aa);
            let (is_opaque, behind) = (background[3] != 0, decode(simd, background, is_data));
            if has_overlays {
                for pair in colors.chunks_mut(2) {
                    let laid = lay_on(load_pair(simd, pair), behind);
                    store_pair(pair, laid);
                }
                self.lay_overlays(simd, colors, y);
            }
            if !is_opaque {
                divide_by_alpha(simd, colors);
            }
            pack(simd, colors, behind, &mut row[left..right], is_data);
        }
    }
}

/// Turns `aa` rows of samples into one row of pixels, in place.
#[inline(never)]
#[simd]
fn average<S: Simd>(simd: S, samples: &mut [Colors], aa: usize) -> &mut [Colors] {
    let (row, below) = samples.split_at_mut(samples.len() / aa);
    if aa == 1 {
        return row;
    }
    for other in below.chunks_exact(row.len()) {
        for (sum, other) in row.as_flattened_mut().iter_mut().zip(other.as_flattened()) {
            sum.store(sum.load(simd) + other.load(simd));
        }
    }
    let pixels = row.len() / aa;
    for pixel in 0..pixels {
        for channel in 0..4 {
            let blocks = &row[pixel * aa..][..aa];
            let sum = if let [left, right] = blocks {
                let (evens, odds) = left[channel].load(simd).deinterleave(right[channel].load(simd));
                evens + odds
            } else {
                let mut columns = [Block::default(); Settings::MAX_AA];
                columns.iter_mut().zip(blocks).for_each(|(column, block)| *column = block[channel]);
                let (columns, mut sum): (&[f32], _) =
                    (bytemuck::cast_slice(&columns), lanes::splat(simd, 0.0));
                for column in 0..aa {
                    sum += lanes::Floats::from_fn(simd, |lane| columns[lane * aa + column]);
                }
                sum
            };
            row[pixel][channel].store(sum * (1.0 / (aa * aa) as f32));
        }
    }
    &mut row[..pixels]
}

#[inline(always)]
fn decode<S: Simd>(simd: S, pixel: [u8; 4], is_data: bool) -> [Floats<S>; 4] {
    let mut channels = [splat(simd, 0.0); 4];
    for (number, channel) in channels.iter_mut().enumerate() {
        let stored = splat(simd, f32::from(pixel[number]) / 255.0);
        *channel = if is_data || number == 3 { stored } else { decode_srgb(stored) };
    }
    channels
}

/// Source-over. Doing it twice changes nothing, as the background is either opaque or clear.
#[inline(always)]
fn lay_on<S: Simd>(colors: [Floats<S>; 4], mut behind: [Floats<S>; 4]) -> [Floats<S>; 4] {
    let uncovered = 1.0 - colors[3];
    for (behind, channel) in behind.iter_mut().zip(colors) {
        *behind = behind.mul_add(uncovered, channel);
    }
    behind
}

#[inline(always)]
fn divide_by_alpha<S: Simd>(simd: S, colors: &mut [Colors]) {
    for [color @ .., alpha] in colors {
        let inverse = alpha.load(simd).max(1e-6).recip();
        for channel in color {
            channel.store(channel.load(simd) * inverse);
        }
    }
}

#[inline(never)]
#[simd]
fn pack<S: Simd>(simd: S, colors: &[Colors], behind: [Floats<S>; 4], pixels: &mut [[u8; 4]], is_data: bool) {
    let (runs, rest) = pixels.as_chunks_mut::<WIDE>();
    let mut pairs = colors.chunks(2);
    for (run, pair) in runs.iter_mut().zip(&mut pairs) {
        *run = to_pixels(lay_on(load_pair(simd, pair), behind), is_data);
    }
    if let Some(pair) = pairs.next() {
        rest.copy_from_slice(&to_pixels(lay_on(load_pair(simd, pair), behind), is_data)[..rest.len()]);
    }
}

#[inline(always)]
fn to_pixels<S: Simd>(channels: [Floats<S>; 4], is_data: bool) -> [[u8; 4]; WIDE] {
    let mut packed = Ints::splat(channels[0].simd, 0);
    for (channel, value) in channels.into_iter().enumerate() {
        let value = if is_data || channel == 3 { value } else { encode_srgb(value) };
        packed |= value.mul_add(255.0, 0.5).to_int::<Ints<S>>().max(0).min(255) << (8 * channel as u32);
    }
    bytemuck::cast(packed.to_array())
}
