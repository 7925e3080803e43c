//! Shades each sample of the visibility buffer once.

use glam::IVec2;

use super::scratch::Scratch;
use super::strip::{Strip, put_colors};
use crate::render::pipeline::Pipeline;
use crate::render::raster::tile::Tile;
use crate::render::raster::visibility::VisibilityBuffer;
use crate::render::shade::batch::{Batch, Covered};
use crate::render::shade::context::ShadingContext;
use crate::render::shade::surfaces::Surfaces;
use crate::render::shade::values::Place;
use crate::render::simd::*;

/// Trims a tile to the columns where there is a surface, in whole blocks of whole pixels.
#[simd]
pub fn covered_columns<S: Simd>(simd: S, buffer: &VisibilityBuffer, mut tile: Tile, aa: usize) -> Tile {
    let (mut first, mut end) = (tile.blocks_in_row(), 0);
    for y in tile.rows() {
        let row = &buffer.depth[buffer.tile.block(tile.rect.min.x, y)..][..tile.blocks_in_row()];
        let is_covered = |block: &Block| block.load(simd).simd_gt(0.0).any_true();
        first = row[..first].iter().position(is_covered).unwrap_or(first);
        end += row[end..].iter().rposition(is_covered).map_or(0, |last| last + 1);
    }
    let left = tile.rect.min.x;
    let end = end.next_multiple_of(aa);
    tile.rect.min.x = left + (first.min(end) / aa * aa * LANES) as i32;
    tile.rect.max.x = left + (end * LANES) as i32;
    tile
}

pub struct OpaquePass<'a> {
    pub pipeline: &'a Pipeline<'a>,
    pub context: &'a ShadingContext<'a>,
    pub buffer: &'a VisibilityBuffer,
}

impl OpaquePass<'_> {
    #[inline(never)]
    #[simd]
    pub fn shade<S: Simd>(&self, simd: S, batch: &mut Batch, scratch: &mut Scratch, strip: &mut Strip) {
        let (tile, aa) = (strip.tile, self.context.aa);
        let blocks = tile.blocks_in_row();
        // A pixel's rows differ in the neighbours that they look at, so a batch does not mix them.
        for row_in_pixel in 0..aa {
            for (row, y) in tile.rows().enumerate().skip(row_in_pixel).step_by(aa) {
                let first = self.buffer.tile.block(tile.rect.min.x, y);
                let (depth, ids) =
                    (&self.buffer.depth[first..][..blocks], &self.buffer.ids[first..][..blocks]);
                let block_at = |column: usize| {
                    let depth = depth[column].load(simd);
                    let place = Place {
                        block: row * blocks + column,
                        first_sample: IVec2::new(tile.rect.min.x + (column * LANES) as i32, y),
                        lanes: depth.simd_gt(0.0).to_bitmask(),
                    };
                    Covered { place, depth, ids: ids[column].load(simd) }
                };
                let mut column = 0;
                while column < blocks {
                    let mut covered = block_at(column);
                    while covered.place.lanes != 0 && !batch.take(&mut covered) {
                        self.flush(simd, batch, scratch, strip);
                    }
                    column += 1 + batch.take_run((column + 1..blocks).map(block_at));
                }
            }
            self.flush(simd, batch, scratch, strip);
        }
    }

    #[inline(never)]
    #[simd]
    fn flush<S: Simd>(&self, simd: S, batch: &mut Batch, scratch: &mut Scratch, strip: &mut Strip) {
        let drained @ (_, fragments @ [_, ..]) = batch.drain(simd) else { return };
        self.pipeline
            .shade(&Surfaces::new(self.context, drained, 1, &mut scratch.cache), &mut scratch.colors);
        for (fragment, color) in fragments.iter().zip(&scratch.colors.groups) {
            for (place, new) in fragment.places.iter().zip(color.premultiplied(simd)) {
                put_colors(&mut strip.colors[place.block], place.inside(simd), new);
            }
        }
    }
}
