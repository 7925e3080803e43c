//! Draws a frame's splats among its meshes.

use std::ops::Range;

use super::blend::{Accumulator, plane, sort};
use super::project::{Ellipses, Entry, SplatSource};
use crate::parallel;
use crate::render::geometry::cull::VisibleCluster;
use crate::render::geometry::draw_list::DrawList;
use crate::render::geometry::draws::GROUND;
use crate::render::passes::strip::{ColorBlock, Strip, load_blocks, store_blocks};
use crate::render::raster::depth::DepthWrite;
use crate::render::raster::rasterizer::Rasterizer;
use crate::render::raster::tile::Tile;
use crate::render::raster::visibility::{Band, VisibilityBuffer};
use crate::render::schedule::threads;
use crate::render::shade::context::ShadingContext;
use crate::render::simd::*;
use crate::scene::Alpha;

/// The splats are projected in so many pieces whatever the threads, so that ties keep their order.
const PIECES: usize = 16;
/// The low bits of an ellipse's number are its place in its piece.
const PLACE_BITS: u32 = 28;

/// Translucent meshes part the splats in two.
#[derive(Clone, Copy, PartialEq)]
pub enum SplatLayer {
    /// Behind the nearest translucent surface, or where there is none.
    Behind,
    InFront,
}

/// What the splats come to at a block of samples.
#[derive(Clone, Copy, Default)]
struct SplatBlock {
    /// For each layer, its colour in display values, and then its transmittance.
    layers: [ColorBlock; 2],
    median_depth: Block,
}

#[derive(Default)]
struct BandScratch {
    entries: Vec<Entry>,
    spare: Vec<Entry>,
    accumulator: Accumulator,
    rasterizer: Rasterizer,
    translucent_depth: Vec<Block>,
    translucent_ids: Vec<WordBlock>,
}

#[derive(Default)]
pub struct SplatPass {
    pieces: [Ellipses; PIECES],
    band_shift: u32,
    scratch: Vec<BandScratch>,
    /// The rows that `blended` holds, with no gap between them.
    tile: Tile,
    blended: Vec<SplatBlock>,
    has_depth: bool,
}

impl SplatPass {
    /// Projects the visible splats, and lists them by the bands that they touch.
    pub fn project(&mut self, context: &ShadingContext, list: &DrawList) {
        self.tile = Tile::default();
        if list.splats.is_empty() {
            return;
        }
        // About a dozen bands share well among threads, and few splats lie in two.
        self.band_shift = (list.view.size.y / 8).max(1).ilog2().clamp(3, 5);
        let bands = (list.view.size.y as usize >> self.band_shift) + 1;
        let band_shift = self.band_shift;
        parallel::for_each(self.pieces.iter_mut().enumerate(), |(piece, out)| {
            out.list.clear();
            out.bands.resize_with(bands, Vec::new);
            out.bands.iter_mut().for_each(Vec::clear);
            let clusters =
                &list.splats[piece * list.splats.len() / PIECES..(piece + 1) * list.splats.len() / PIECES];
            let numbering = ((piece as u32) << PLACE_BITS, band_shift);
            dispatch!(context.simd, simd => project_clusters(simd, context, list, clusters, numbering, out));
        });
    }

    /// Blends the splats over `rows` of the buffer. Their median depth is found only if `with_depth`.
    pub fn blend(
        &mut self,
        context: &ShadingContext,
        (list, buffer): (&DrawList, &VisibilityBuffer),
        rows: Range<i32>,
        with_depth: bool,
    ) {
        if list.splats.is_empty() {
            return;
        }
        self.has_depth = with_depth;
        let Self { pieces, band_shift, scratch, tile, blended, .. } = self;
        *tile = Tile { stride: buffer.tile.blocks_in_row(), ..buffer.tile.band(rows) };
        blended.resize(tile.len(), SplatBlock::default());
        let (tile, mut rest) = (*tile, &mut blended[..]);
        let tests_depth = with_depth || !list.visible.is_empty() || context.from_below.is_some();
        let bands =
            (tile.rect.min.y >> *band_shift..((tile.rect.max.y - 1) >> *band_shift) + 1).map(|number| {
                let band = tile.band(number << *band_shift..(number + 1) << *band_shift);
                (number as usize, band, rest.split_off_mut(..band.len()).unwrap_or_default())
            });
        let mut bands: Vec<_> = bands.collect();
        threads::share(
            threads::scratch_for(scratch, tile.rect.area() + 64 * list.splats.len()),
            bands.drain(..),
            |scratch, bands| {
                for (number, band, out) in bands {
                    scratch.entries.clear();
                    pieces
                        .iter()
                        .filter_map(|piece| piece.bands.get(number))
                        .for_each(|entries| scratch.entries.extend_from_slice(entries));
                    sort(&mut scratch.entries, &mut scratch.spare);
                    dispatch!(context.simd, simd => scratch.find_translucent(simd, context, list, band));
                    for layer in [SplatLayer::Behind, SplatLayer::InFront]
                        .into_iter()
                        .take(1 + usize::from(list.has_blended))
                    {
                        scratch.start(buffer, band, layer);
                        let BandScratch { accumulator, entries, .. } = scratch;
                        let ellipse_of = |number: u32| {
                            &pieces[(number >> PLACE_BITS) as usize].list[number as usize % (1 << PLACE_BITS)]
                        };
                        match tests_depth {
                            true => {
                                dispatch!(context.simd, simd => accumulator.blend::<_, true>(simd, entries, ellipse_of))
                            }
                            false => {
                                dispatch!(context.simd, simd => accumulator.blend::<_, false>(simd, entries, ellipse_of))
                            }
                        }
                        scratch.finish(band, layer, out);
                    }
                }
                0
            },
        );
    }

    /// Lays a layer over a strip. Splats were trained to blend in display values, so what is under
    /// them, with the `background` of its row, is taken there and back.
    #[inline(never)]
    #[simd]
    pub fn lay_over<S: Simd>(
        &self,
        simd: S,
        layer: SplatLayer,
        strip: &mut Strip,
        background: &dyn Fn(i32) -> [f32; 4],
    ) {
        if self.tile.len() == 0 {
            return;
        }
        let blocks = strip.tile.blocks_in_row();
        for (y, row) in strip.tile.rows().zip(strip.colors.chunks_mut(blocks.max(1))) {
            let (blended, behind) =
                (&self.blended[self.tile.block(strip.tile.rect.min.x, y)..], background(y));
            for (pair, blended) in row.chunks_mut(2).zip(blended.chunks(2)) {
                let [splats @ .., clear] =
                    load_blocks(simd, &[0, pair.len() - 1].map(|half| blended[half].layers[layer as usize]));
                if clear.simd_lt(1.0).all_false() {
                    continue;
                }
                let mut channels = load_blocks(simd, pair);
                let uncovered = 1.0 - channels[3];
                let below = uncovered.mul_add(behind[3], channels[3]);
                let alpha = 1.0 - clear * (1.0 - below);
                for ((channel, behind), splats) in channels.iter_mut().zip(behind).zip(splats) {
                    let shown = encode_srgb(uncovered.mul_add(behind, *channel) / below.max(1e-6)) * below;
                    *channel = decode_srgb((shown.mul_add(clear, splats) / alpha.max(1e-6)).min(1.0)) * alpha;
                }
                channels[3] = alpha;
                store_blocks(pair, channels);
            }
        }
    }

    /// Writes the splats' median depth to the buffer, so that they hide the lines behind them.
    pub fn write_depth(&self, buffer: &mut VisibilityBuffer) {
        for (block, x, y) in self.tile.blocks().take_while(|_| self.has_depth) {
            let place = buffer.tile.block(x, y);
            for (lane, &median) in self.blended[block].median_depth.0.iter().enumerate() {
                if median > buffer.depth[place].0[lane] {
                    // No draw has this number, so no edge is found there.
                    (buffer.depth[place].0[lane], buffer.ids[place].0[lane]) = (median, GROUND);
                }
            }
        }
    }
}

#[inline(never)]
#[simd]
fn project_clusters<S: Simd>(
    simd: S,
    context: &ShadingContext,
    list: &DrawList,
    clusters: &[VisibleCluster],
    (first_number, band_shift): (u32, u32),
    out: &mut Ellipses,
) {
    for cluster in clusters {
        let draw = &list.draws[cluster.draw as usize];
        let posed = context.model.posed(draw.instance);
        let part = &posed.parts[draw.part];
        let (positions, splats) = match part.merged_splats(draw.lod) {
            Some(merged) => (&merged.positions[..], &merged.splats),
            None => (posed.positions, &posed.mesh.splats),
        };
        let source = SplatSource {
            positions,
            splats,
            draw,
            view: &list.view,
            aa: context.aa,
            first_number,
            band_shift,
        };
        let mut numbers = part.level(draw.lod).primitives_in(cluster.cluster as usize);
        while let Some(first) = numbers.next() {
            let mut group = [first; WIDE];
            let count =
                1 + group[1..].iter_mut().zip(&mut numbers).map(|(place, number)| *place = number).count();
            source.project(simd, &group, count, out);
        }
    }
}

impl BandScratch {
    /// Finds the depth of the nearest translucent mesh at each sample.
    #[inline(never)]
    #[simd]
    fn find_translucent<S: Simd>(&mut self, simd: S, context: &ShadingContext, list: &DrawList, tile: Tile) {
        self.translucent_depth.clear();
        self.translucent_depth.resize(tile.len(), Block::default());
        self.translucent_ids.resize(tile.len(), WordBlock::default());
        let mut band = Band { tile, depth: &mut self.translucent_depth, ids: &mut self.translucent_ids };
        for (draw, cluster) in list.clusters_in(tile.rect).filter(|(draw, _)| draw.alpha == Alpha::Blend) {
            self.rasterizer.draw_cluster(
                simd,
                context.model,
                draw,
                cluster,
                &tile,
                &mut DepthWrite::<true>::to(&mut band),
            );
        }
    }

    /// Opens the band's samples to the depths of one layer.
    fn start(&mut self, buffer: &VisibilityBuffer, band: Tile, layer: SplatLayer) {
        let Self { accumulator, translucent_depth, .. } = self;
        accumulator.start(band.rect.min.x..band.rect.max.x, band.rows());
        for y in band.rows() {
            let opaque = buffer.depth[buffer.tile.block(band.rect.min.x, y)..][..band.stride]
                .iter()
                .flat_map(|block| block.0);
            let translucent = translucent_depth[band.block(band.rect.min.x, y)..][..band.stride]
                .iter()
                .flat_map(|block| block.0);
            let parting = opaque
                .clone()
                .zip(translucent)
                .map(|(opaque, translucent)| if translucent > opaque { translucent } else { f32::INFINITY });
            let mut fill = |plane, values: &mut dyn Iterator<Item = f32>| {
                accumulator.row(plane, y).zip(values).for_each(|(held, new)| *held = new)
            };
            fill(plane::TRANSMITTANCE, &mut opaque.clone().map(|_| 1.0));
            match layer {
                SplatLayer::Behind => {
                    fill(plane::FAR, &mut opaque.clone());
                    fill(plane::NEAR, &mut parting.clone());
                }
                SplatLayer::InFront => {
                    fill(plane::FAR, &mut parting.clone());
                    fill(plane::NEAR, &mut std::iter::repeat(f32::INFINITY));
                }
            }
        }
    }

    fn finish(&mut self, band: Tile, layer: SplatLayer, out: &mut [SplatBlock]) {
        for (y, row) in band.rows().zip(out.chunks_mut(band.stride.max(1))) {
            for channel in 0..4 {
                let samples =
                    row.iter_mut().flat_map(|blended| &mut blended.layers[layer as usize][channel].0);
                samples
                    .zip(self.accumulator.row(plane::RED + channel, y))
                    .for_each(|(sample, value)| *sample = *value);
            }
            let medians = row.iter_mut().flat_map(|blended| &mut blended.median_depth.0);
            for (median, found) in medians.zip(self.accumulator.row(plane::MEDIAN, y)) {
                *median = if layer == SplatLayer::Behind { *found } else { median.max(*found) };
            }
        }
    }
}
