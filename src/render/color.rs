//! The passes from visible samples to pixels. They run a strip of rows at a time, while it is in the cache.

use super::geometry::draw_list::DrawList;
use super::parameters::FrameParameters;
use super::passes::opaque::{self, OpaquePass};
use super::passes::overdraw;
use super::passes::resolve::ResolvePass;
use super::passes::scratch::Scratch;
use super::passes::splats::{SplatLayer, SplatPass};
use super::passes::strip::Strip;
use super::passes::transparent::{KBuffer, TransparentPass};
use super::raster::visibility::VisibilityBuffer;
use super::schedule::slabs::Slab;
use super::schedule::strips::{self, PixelRows};
use super::shade::batch::Batch;
use super::shade::context::ShadingContext;
use super::simd::*;
use crate::framebuffer::Framebuffer;

/// One thread's working memory.
#[derive(Default)]
pub struct ColorScratch {
    shared: Scratch,
    strip: Strip,
    layers: KBuffer,
}

pub struct ColorPass<'a> {
    pub frame: FrameParameters<'a>,
    pub context: &'a ShadingContext<'a>,
    pub list: &'a DrawList,
    pub buffer: &'a VisibilityBuffer,
    pub splats: &'a SplatPass,
}

impl ColorPass<'_> {
    /// Writes a slab's pixels. Returns the triangles that were blended.
    pub fn draw(&self, scratch: &mut Vec<ColorScratch>, slab: &Slab, target: &mut Framebuffer) -> usize {
        let (width, rows) = (target.width(), &slab.pixel_rows);
        let pixels = (&mut target.pixels_mut()[rows.start * width..rows.end * width], width, rows.start);
        let samples = (&self.buffer.tile, slab.strip_rows);
        strips::for_each(
            pixels,
            samples,
            scratch,
            |scratch, strips| dispatch!(self.frame.simd, simd => self.draw_strips(simd, scratch, strips)),
        )
    }

    #[inline(never)]
    #[simd]
    fn draw_strips<S: Simd>(
        &self,
        simd: S,
        scratch: &mut ColorScratch,
        strips: &mut dyn Iterator<Item = PixelRows>,
    ) -> usize {
        let Self { frame: frame @ FrameParameters { pipeline, settings, .. }, context, list, buffer, splats } =
            *self;
        let ColorScratch { shared: scratch, strip, layers } = scratch;
        let aa = context.aa;
        let in_buffer = &ShadingContext { visibility: Some(buffer), ..*context };
        let opaque = OpaquePass { pipeline, context: in_buffer, list, buffer };
        let transparent = TransparentPass { pipeline, context, list, buffer };
        let backdrop = frame.backdrop(context.lights);
        let resolve =
            ResolvePass { context, background: settings.background, backdrop, is_data: pipeline.is_data };
        let only_opaque = !list.has_blended
            && list.splats.is_empty()
            && !context.model.has_overlays()
            && backdrop.is_none();
        strip.reserve(strips::STRIP_SAMPLES + (context.view.size.x as usize + 2 * LANES * aa) * aa.max(2));

        let (mut batch, mut quad_batch) = (Batch::new(list, 1), Batch::new(list, 2));
        let mut blended = 0;
        for (rows, pixels) in strips {
            let tile = buffer.tile.band((rows.start * aa) as i32..(rows.end * aa) as i32);
            strip.start(if only_opaque {
                opaque::covered_columns(simd, buffer, tile, frame.alignment())
            } else {
                tile
            });
            if pipeline.overdraw {
                overdraw::paint(simd, context.model, list, scratch, strip);
            } else if !strip.colors.is_empty() {
                if frame.multisamples() {
                    opaque.shade_quads(simd, &mut quad_batch, scratch, strip);
                }
                opaque.shade(simd, &mut batch, scratch, strip);
                splats.lay_over(simd, SplatLayer::Behind, strip, &|y| resolve.background_at(y));
                if list.has_blended {
                    blended += transparent.blend(simd, &mut batch, scratch, layers, strip);
                    splats.lay_over(simd, SplatLayer::InFront, strip, &|y| resolve.background_at(y));
                }
            }
            resolve.resolve(simd, strip, rows, pixels);
        }
        blended
    }
}
