//! Builds the picture, a strip of rows at a time, while the strip is in the cache: solid surfaces,
//! then `translucent` ones, then `marks`, and `resolve` makes pixels of the samples.

pub mod marks;
mod overlay;
mod resolve;
pub mod translucent;

use std::ops::Range;

use fearless_simd::dispatch;
use glam::IVec2;

use super::lanes::*;
use super::pass::Pass;
use super::raster::samples::Window;
use super::shade::Shader;
use super::shade::batch::{Batch, Covered};
use super::shade::fragment::Place;
use super::{Machine, Scratch, View, wide, workers};
use marks::Marks;

/// Red, green, blue and alpha of a block of samples, premultiplied.
pub type Colors = [Block; 4];

/// Rows of the picture, and their pixels.
type Strip<'a> = (Range<usize>, &'a mut [[u8; 4]]);

/// About as many samples as have their colours in a fast cache.
const STRIP_SAMPLES: usize = 4000;

pub struct Composer<'a> {
    pub pass: &'a Pass,
    pub shader: &'a Shader<'a>,
    pub marks: &'a Marks,
}

impl Composer<'_> {
    /// Writes the rows of pixels from `top`. Returns the number of translucent triangles drawn.
    pub fn compose(&self, machine: &mut Machine, top: usize, pixels: &mut [[u8; 4]]) -> usize {
        let (window, aa) = (self.pass.samples.window, self.shader.aa);
        let width = self.shader.lens.size.x as usize / aa;
        let team = workers::hire(&mut machine.scratch, window.rect.area() + pixels.len() / 16);
        let for_the_cache = STRIP_SAMPLES / (window.blocks_in_row() * LANES * aa).max(1);
        let rows = for_the_cache.min(window.rows().len() / aa / (4 * team.len())).max(1);
        for scratch in &mut *team {
            scratch.rasterizer.triangles_drawn = 0;
            scratch.colors.clear();
            scratch.colors.reserve((STRIP_SAMPLES + (width + 2 * LANES) * aa * aa) / LANES);
        }

        let mut strips = pixels.chunks_mut(rows * width).enumerate().map(|(number, pixels)| {
            let first = top + number * rows;
            (first..first + pixels.len() / width, pixels)
        });
        workers::share(team, &mut strips, |scratch, strips| {
            dispatch!(machine.level, simd => self.compose_strips(simd, scratch, strips));
        });
        team.iter().map(|scratch| scratch.rasterizer.triangles_drawn).sum()
    }

    #[inline(never)]
    #[simd]
    fn compose_strips<S: Simd>(
        &self,
        simd: S,
        scratch: &mut Scratch,
        strips: &mut dyn Iterator<Item = Strip>,
    ) {
        let (aa, mut batch) = (self.shader.aa, Batch::new(simd, &self.pass.draws, &self.pass.lens));
        for (rows, pixels) in strips {
            let strip = &self.narrow(
                simd,
                self.pass.samples.window.band((rows.start * aa) as i32..(rows.end * aa) as i32),
            );
            scratch.colors.clear();
            scratch.colors.resize(strip.rows().len() * strip.blocks_in_row(), Colors::default());
            if self.shader.settings.view == View::Overdraw {
                self.paint_overdraw(simd, scratch, &Window { stride: strip.blocks_in_row(), ..*strip });
            } else if !scratch.colors.is_empty() {
                for row_in_pixel in 0..aa {
                    self.paint_solids(simd, &mut batch, &mut scratch.colors, strip, row_in_pixel);
                }
                self.blend_translucent(simd, &mut batch, scratch, strip);
            }
            self.paint_marks(simd, &mut scratch.colors, strip);
            self.resolve(simd, &mut scratch.colors, strip, rows, pixels);
        }
    }

    /// Trims a strip to the columns where there is a surface, if nothing else is to be drawn.
    #[inline(always)]
    fn narrow<S: Simd>(&self, simd: S, mut strip: Window) -> Window {
        if self.pass.has_translucent || !self.marks.is_empty() || self.shader.model.has_overlays() {
            return strip;
        }
        let (samples, aa) = (&self.pass.samples, self.shader.aa);
        let (mut first, mut end) = (strip.blocks_in_row(), 0);
        for y in strip.rows() {
            let row =
                &samples.closeness[samples.window.block(strip.rect.min.x, y)..][..strip.blocks_in_row()];
            let is_covered = |block: &Block| block.load(simd).simd_gt(0.0).any_true();
            first = row[..first].iter().position(is_covered).unwrap_or(first);
            end += row[end..].iter().rposition(is_covered).map_or(0, |last| last + 1);
        }
        let (left, end) = (strip.rect.min.x, end.next_multiple_of(aa));
        strip.rect.min.x = left + (first.min(end) / aa * aa * LANES) as i32;
        strip.rect.max.x = left + (end * LANES) as i32;
        strip
    }

    /// Shades one row of each pixel's samples. Rows differ in the neighbours that they look at, so a
    /// batch does not mix them.
    #[inline(always)]
    fn paint_solids<S: Simd>(
        &self,
        simd: S,
        batch: &mut Batch<S>,
        colors: &mut [Colors],
        strip: &Window,
        row_in_pixel: usize,
    ) {
        let (samples, blocks) = (&self.pass.samples, strip.blocks_in_row());
        for (row, y) in strip.rows().enumerate().skip(row_in_pixel).step_by(self.shader.aa) {
            let first = samples.window.block(strip.rect.min.x, y);
            let (closeness, ids) = (&samples.closeness[first..][..blocks], &samples.ids[first..][..blocks]);
            let block_at = |column: usize| {
                let closeness = closeness[column].load(simd);
                let place = Place {
                    block: row * blocks + column,
                    first_sample: IVec2::new(strip.rect.min.x + (column * LANES) as i32, y),
                    lanes: closeness.simd_gt(0.0).to_bitmask(),
                };
                Covered { place, closeness, ids: Words::load_array_ref(simd, &ids[column].0) }
            };
            let mut column = 0;
            while column < blocks {
                let mut covered = block_at(column);
                while covered.place.lanes != 0 && !batch.take(&mut covered) {
                    self.store_shaded(simd, batch, colors);
                }
                column += 1 + batch.take_run((column + 1..blocks).map(block_at));
            }
        }
        self.store_shaded(simd, batch, colors);
    }

    #[inline(never)]
    #[simd]
    fn store_shaded<S: Simd>(&self, simd: S, batch: &mut Batch<S>, colors: &mut [Colors]) {
        for fragment in self.shader.shade(simd, batch, true) {
            for (place, new) in fragment.places.iter().zip(fragment.premultiplied()) {
                put_colors(&mut colors[place.block], place.inside(simd), new);
            }
        }
    }

    /// Blue for one layer, then green, yellow, red, and white for eight or more.
    #[inline(never)]
    #[simd]
    fn paint_overdraw<S: Simd>(&self, simd: S, scratch: &mut Scratch, strip: &Window) {
        #[rustfmt::skip]
        const HEAT: [[u8; 4]; 9] = [
            [0, 0, 0, 0], [40, 70, 190, 255], [30, 160, 190, 255], [60, 190, 80, 255], [230, 220, 50, 255],
            [245, 150, 30, 255], [225, 45, 35, 255], [230, 90, 200, 255], [255, 255, 255, 255],
        ];
        self.pass.count_faces(simd, self.shader.model, strip, scratch, |_| (1.0, 1.0));
        for (colors, counts) in scratch.colors.iter_mut().zip(&scratch.counts) {
            let heat = counts.0.map(|count| HEAT[(count as usize).min(HEAT.len() - 1)]);
            *colors = [0, 1, 2, 3].map(|channel| Block(heat.map(|color| f32::from(color[channel]) / 255.0)));
        }
    }
}

#[inline(always)]
fn put_colors<S: Simd>(colors: &mut Colors, inside: Mask<S>, new: [Floats<S>; 4]) {
    let is_whole = inside.all_true();
    for (held, new) in colors.iter_mut().zip(new) {
        held.store(if is_whole { new } else { only(!inside, held.load(new.simd)) + only(inside, new) });
    }
}

/// The channels of two blocks side by side, or of one twice.
#[inline(always)]
fn load_pair<S: Simd>(simd: S, pair: &[Colors]) -> [wide::Floats<S>; 4] {
    let mut channels = [wide::splat(simd, 0.0); 4];
    for (number, channel) in channels.iter_mut().enumerate() {
        *channel = pair[0][number].load(simd).combine(pair[pair.len() - 1][number].load(simd));
    }
    channels
}

#[inline(always)]
fn store_pair<S: Simd>(pair: &mut [Colors], channels: [wide::Floats<S>; 4]) {
    for (colors, new) in pair.iter_mut().zip(wide::split_channels(channels)) {
        for (held, new) in colors.iter_mut().zip(new) {
            held.store(new);
        }
    }
}
