//! Averages samples into pixels in linear light, adds the background, and encodes 8-bit sRGB.

use glam::Vec3;

use super::{Colors, Composer};
use crate::render::Background;
use crate::render::lanes::*;
use crate::render::raster::samples::Window;
use crate::render::shade::batch::Fragment;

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
    /// Writes whole rows of `pixels`, from `first_row` of the picture.
    #[inline(never)]
    #[simd]
    pub(super) fn resolve<S: Simd>(
        &self,
        simd: S,
        colors: &[Colors],
        strip: &Window,
        first_row: usize,
        pixels: &mut [[u8; 4]],
    ) {
        let (aa, settings) = (self.shader.aa, self.shader.settings);
        let (width, height) = (self.shader.lens.size.x as usize / aa, self.shader.lens.size.y as usize / aa);
        let (is_data, blocks) = (settings.view.is_data(), strip.blocks_in_row());
        let mut overlay_reader = self.shader.model.has_overlays().then(|| [Fragment::blank(simd)]);

        for (y, row) in (first_row..).zip(pixels.chunks_exact_mut(width)) {
            let background = settings.background.pixel((y as f32 + 0.5) / height as f32);
            if !strip.rows().contains(&((y * aa) as i32)) {
                row.fill(background);
                continue;
            }
            let (left, right) = (strip.rect.min.x as usize / aa, (strip.rect.max.x as usize / aa).min(width));
            row[..left].fill(background);
            row[right..].fill(background);

            let packed_background = Ints::splat(simd, i32::from_le_bytes(background));
            let mut behind = [splat(simd, 0.0); 3];
            for (value, byte) in behind.iter_mut().zip(background) {
                let stored = splat(simd, f32::from(byte) / 255.0);
                *value = if is_data { stored } else { decode_srgb(stored) };
            }
            let behind = Vectors::new(behind[0], behind[1], behind[2]);
            let samples = &colors[(y * aa - strip.rect.min.y as usize) * blocks..][..aa * blocks];

            for (column, eight) in row[left..right].chunks_mut(LANES).enumerate() {
                let samples = &samples[column * aa..];
                let mut alpha = average(simd, samples, 3, aa, blocks);
                let packed = if overlay_reader.is_none() && alpha.simd_gt(0.0).all_false() {
                    packed_background
                } else {
                    let (red, green) =
                        (average(simd, samples, 0, aa, blocks), average(simd, samples, 1, aa, blocks));
                    let mut color = Vectors::new(red, green, average(simd, samples, 2, aa, blocks));
                    if background[3] != 0 {
                        (color, alpha) = (color.plus(behind, 1.0 - alpha), splat(simd, 1.0));
                    }
                    if let Some(reader) = &mut overlay_reader {
                        (color, alpha) =
                            self.lay_overlays(reader, (left + column * LANES, y), (color, alpha));
                    }
                    pack(
                        if background[3] != 0 { color } else { color * alpha.max(1e-6).recip() },
                        alpha,
                        is_data,
                    )
                };
                let bytes: [[u8; 4]; LANES] = bytemuck::cast(packed.to_array().map(i32::to_le));
                match <&mut [[u8; 4]; LANES]>::try_from(&mut *eight) {
                    Ok(whole) => *whole = bytes,
                    Err(_) => eight.copy_from_slice(&bytes[..eight.len()]),
                }
            }
        }
    }
}

/// One channel of eight pixels, from `aa` rows of `aa` blocks.
#[inline(always)]
fn average<S: Simd>(simd: S, samples: &[Colors], channel: usize, aa: usize, stride: usize) -> Floats<S> {
    match aa {
        1 => samples[0][channel].load(simd),
        2 => {
            let left = samples[0][channel].load(simd) + samples[stride][channel].load(simd);
            let (evens, odds) =
                left.deinterleave(samples[1][channel].load(simd) + samples[stride + 1][channel].load(simd));
            (evens + odds) * 0.25
        }
        _ => {
            let mut columns = [Block::default(); crate::render::Settings::MAX_AA];
            for (block, column) in columns.iter_mut().enumerate().take(aa) {
                for row in 0..aa {
                    column.store(column.load(simd) + samples[row * stride + block][channel].load(simd));
                }
            }
            let (columns, mut sum): (&[f32], _) = (bytemuck::cast_slice(&columns), splat(simd, 0.0));
            for column in 0..aa {
                sum += Floats::from_fn(simd, |pixel| columns[pixel * aa + column]);
            }
            sum / (aa * aa) as f32
        }
    }
}

#[inline(always)]
fn pack<S: Simd>(color: Vectors<S>, alpha: Floats<S>, is_data: bool) -> Ints<S> {
    #[inline(always)]
    fn byte<S: Simd>(value: Floats<S>, as_it_is: bool) -> Ints<S> {
        (if as_it_is { value } else { encode_srgb(value) })
            .mul_add(255.0, 0.5)
            .to_int::<Ints<S>>()
            .max(0)
            .min(255)
    }
    byte(color.x, is_data)
        | byte(color.y, is_data) << 8
        | byte(color.z, is_data) << 16
        | byte(alpha, true) << 24
}
