//! Averages samples into pixels in linear light, adds the background, and encodes 8-bit sRGB.

use std::ops::Range;

use glam::Vec3;

use super::strip::{ColorBlock, Strip, load_blocks, store_blocks};
use super::{backdrop, overlay};
use crate::color::linear_rgb;
use crate::render::prepare::panorama::Prefiltered;
use crate::render::settings::{Background, Settings};
use crate::render::shade::context::ShadingContext;
use crate::render::simd::*;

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

pub struct ResolvePass<'a> {
    pub context: &'a ShadingContext<'a>,
    pub background: Background,
    /// In place of the background.
    pub backdrop: Option<&'a Prefiltered>,
    /// Whether colours are numbers, which get no gamma.
    pub is_data: bool,
}

impl ResolvePass<'_> {
    /// The background behind a row of samples, in linear light.
    pub fn background_at(&self, y: i32) -> [f32; 4] {
        let aa = self.context.aa;
        let share = ((y as usize / aa) as f32 + 0.5) / (self.context.view.size.y as usize / aa) as f32;
        let [red, green, blue, alpha] =
            if self.backdrop.is_some() { [0; 4] } else { self.background.pixel(share) };
        linear_rgb([red, green, blue]).extend(f32::from(alpha) / 255.0).into()
    }

    /// Writes `rows` of the picture to `pixels`. The strip's colours are used up.
    #[inline(never)]
    #[simd]
    pub fn resolve<S: Simd>(&self, simd: S, strip: &mut Strip, rows: Range<usize>, pixels: &mut [[u8; 4]]) {
        let Self { context, is_data, .. } = *self;
        let Strip { tile: strip, colors, .. } = strip;
        let aa = context.aa;
        let blocks = strip.blocks_in_row();
        let [width, height] = context.view.size.to_array().map(|side| side as usize / aa);
        let has_overlays = context.model.has_overlays();

        for (y, row) in rows.zip(pixels.chunks_exact_mut(width)) {
            let background = self.background.pixel((y as f32 + 0.5) / height as f32);
            if blocks == 0 || !strip.rows().contains(&((y * aa) as i32)) {
                row.fill(background);
                continue;
            }
            let (left, right) = (strip.rect.min.x as usize / aa, (strip.rect.max.x as usize / aa).min(width));
            row[..left].fill(background);
            row[right..].fill(background);

            let samples = &mut colors[(y * aa - strip.rect.min.y as usize) * blocks..][..aa * blocks];
            let colors = average(simd, samples, aa);
            let behind = decode(simd, background, is_data);
            if let Some(panorama) = self.backdrop {
                backdrop::lay_under(panorama, context, colors, y);
            }
            if has_overlays {
                for pair in colors.chunks_mut(2) {
                    let laid = lay_on(load_blocks(simd, pair), behind);
                    store_blocks(pair, laid);
                }
                overlay::lay_over(simd, context, colors, y);
            }
            if background[3] == 0 {
                divide_by_alpha(simd, colors);
            }
            pack(simd, colors, behind, &mut row[left..right], is_data);
        }
    }
}

/// Turns `aa` rows of samples into one row of pixels, in place.
#[inline(never)]
#[simd]
fn average<S: Simd>(simd: S, samples: &mut [ColorBlock], aa: usize) -> &mut [ColorBlock] {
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
                    (bytemuck::cast_slice(&columns), f32x8::splat(simd, 0.0));
                for column in 0..aa {
                    sum += f32x8::from_fn(simd, |lane| columns[lane * aa + column]);
                }
                sum
            };
            row[pixel][channel].store(sum * (1.0 / (aa * aa) as f32));
        }
    }
    &mut row[..pixels]
}

#[inline(always)]
fn decode<S: Simd>(simd: S, pixel: [u8; 4], is_data: bool) -> [f32x16<S>; 4] {
    let mut channels = [f32x16::splat(simd, 0.0); 4];
    for (number, channel) in channels.iter_mut().enumerate() {
        let stored = f32x16::splat(simd, f32::from(pixel[number]) / 255.0);
        *channel = if is_data || number == 3 { stored } else { decode_srgb(stored) };
    }
    channels
}

/// Source-over. Doing it twice changes nothing, as the background is either opaque or clear.
#[inline(always)]
fn lay_on<S: Simd>(colors: [f32x16<S>; 4], mut behind: [f32x16<S>; 4]) -> [f32x16<S>; 4] {
    let uncovered = 1.0 - colors[3];
    for (behind, channel) in behind.iter_mut().zip(colors) {
        *behind = behind.mul_add(uncovered, channel);
    }
    behind
}

#[inline(always)]
fn divide_by_alpha<S: Simd>(simd: S, colors: &mut [ColorBlock]) {
    for [color @ .., alpha] in colors {
        let inverse = alpha.load(simd).max(1e-6).recip();
        for channel in color {
            channel.store(channel.load(simd) * inverse);
        }
    }
}

#[inline(never)]
#[simd]
fn pack<S: Simd>(
    simd: S,
    colors: &[ColorBlock],
    behind: [f32x16<S>; 4],
    pixels: &mut [[u8; 4]],
    is_data: bool,
) {
    let (runs, rest) = pixels.as_chunks_mut::<WIDE>();
    let mut pairs = colors.chunks(2);
    for (run, pair) in runs.iter_mut().zip(&mut pairs) {
        *run = to_pixels(lay_on(load_blocks(simd, pair), behind), is_data);
    }
    if let Some(pair) = pairs.next() {
        rest.copy_from_slice(&to_pixels(lay_on(load_blocks(simd, pair), behind), is_data)[..rest.len()]);
    }
}

#[inline(always)]
fn to_pixels<S: Simd>(channels: [f32x16<S>; 4], is_data: bool) -> [[u8; 4]; WIDE] {
    let mut packed = i32x16::splat(channels[0].simd, 0);
    for (channel, value) in channels.into_iter().enumerate() {
        let value = if is_data || channel == 3 { value } else { encode_srgb(value) };
        packed |= value.mul_add(255.0, 0.5).to_int::<i32x16<S>>().max(0).min(255) << (8 * channel as u32);
    }
    bytemuck::cast(packed.to_array())
}
