//! Shades each sample of the visibility buffer once.

use glam::IVec2;

use super::scratch::Scratch;
use super::strip::{Strip, put_colors};
use crate::render::geometry::draw_list::DrawList;
use crate::render::geometry::draws;
use crate::render::pipeline::Pipeline;
use crate::render::raster::tile::Tile;
use crate::render::raster::visibility::VisibilityBuffer;
use crate::render::shade::batch::{Batch, Covered};
use crate::render::shade::context::ShadingContext;
use crate::render::shade::surfaces::Surfaces;
use crate::render::shade::values::Place;
use crate::render::simd::*;

/// Trims a tile to the columns where there is a surface, in multiples of `unit` blocks.
#[simd]
pub fn covered_columns<S: Simd>(simd: S, buffer: &VisibilityBuffer, mut tile: Tile, unit: usize) -> Tile {
    let (mut first, mut end) = (tile.blocks_in_row(), 0);
    for y in tile.rows() {
        let row = &buffer.depth[buffer.tile.block(tile.rect.min.x, y)..][..tile.blocks_in_row()];
        let is_covered = |block: &Block| block.load(simd).simd_gt(0.0).any_true();
        first = row[..first].iter().position(is_covered).unwrap_or(first);
        end += row[end..].iter().rposition(is_covered).map_or(0, |last| last + 1);
    }
    let left = tile.rect.min.x;
    let end = end.next_multiple_of(unit);
    tile.rect.min.x = left + (first.min(end) / unit * unit * LANES) as i32;
    tile.rect.max.x = left + (end * LANES) as i32;
    tile
}

pub struct OpaquePass<'a> {
    pub pipeline: &'a Pipeline<'a>,
    pub context: &'a ShadingContext<'a>,
    pub list: &'a DrawList,
    pub buffer: &'a VisibilityBuffer,
}

impl OpaquePass<'_> {
    #[inline(never)]
    #[simd]
    pub fn shade<S: Simd>(&self, simd: S, batch: &mut Batch, scratch: &mut Scratch, strip: &mut Strip) {
        let (tile, aa) = (strip.tile, self.context.aa);
        let blocks = tile.blocks_in_row();
        let shaded = std::mem::take(&mut strip.shaded);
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
                        lanes: depth.simd_gt(0.0).to_bitmask()
                            & !u64::from(shaded.get(row * blocks + column).copied().unwrap_or(0)),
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
        strip.shaded = shaded;
    }

    /// Multisampling: shades once each 2x2 samples that show one triangle, or one smooth surface, and
    /// marks them as done.
    #[inline(never)]
    #[simd]
    pub fn shade_quads<S: Simd>(&self, simd: S, batch: &mut Batch, scratch: &mut Scratch, strip: &mut Strip) {
        /// A steeper step between two samples may be a silhouette.
        const STEEPEST: f32 = 6.0;
        let Self { buffer, context, .. } = *self;
        let (tile, blocks) = (strip.tile, strip.tile.blocks_in_row());
        let (view, quad_rows) = (context.view, (context.aa / 2).max(1));
        let most_step = STEEPEST * view.step.abs().max_element();
        strip.shaded.resize(strip.colors.len(), 0);
        // The first id and the number of ids of the last smooth draw that was met.
        let mut smooth = (0, 0);

        for row_in_pixel in 0..quad_rows {
            // A picture of odd height ends in a row that has no other below it.
            let upper_rows = tile.rect.min.y..tile.rect.max.y - 1;
            for (row, y) in upper_rows.enumerate().skip(2 * row_in_pixel).step_by(2 * quad_rows) {
                for column in (0..blocks).step_by(2) {
                    let x = tile.rect.min.x + (column * LANES) as i32;
                    let (upper, lower) = (buffer.tile.block(x, y), buffer.tile.block(x, y + 1));
                    let (a, b) =
                        buffer.depth[upper].load(simd).deinterleave(buffer.depth[upper + 1].load(simd));
                    let (c, d) =
                        buffer.depth[lower].load(simd).deinterleave(buffer.depth[lower + 1].load(simd));
                    let (least, most) = (a.min(b).min(c.min(d)), a.max(b).max(c.max(d)));
                    let covered = least.simd_gt(0.0).to_bitmask();
                    if covered == 0 {
                        continue;
                    }
                    let (ids, second) =
                        buffer.ids[upper].load(simd).deinterleave(buffer.ids[upper + 1].load(simd));
                    let (third, fourth) =
                        buffer.ids[lower].load(simd).deinterleave(buffer.ids[lower + 1].load(simd));
                    let (lowest, highest) =
                        (ids.min(second).min(third.min(fourth)), ids.max(second).max(third.max(fourth)));

                    let first_id = ids[covered.trailing_zeros() as usize % LANES];
                    if first_id.wrapping_sub(smooth.0) >= smooth.1 {
                        smooth = self.smooth_ids(first_id);
                    }
                    let in_smooth = lowest.simd_ge(smooth.0) & highest.simd_lt(smooth.0 + smooth.1);
                    let is_even = (most - least).simd_le(if view.orthographic {
                        f32x8::splat(simd, most_step)
                    } else {
                        least * most_step
                    });
                    let lanes = covered & (lowest.simd_eq(highest) | (in_smooth & is_even)).to_bitmask();

                    let block = row * blocks + column;
                    let doubled = double_bits(lanes).to_le_bytes();
                    strip.shaded[block..block + 2].copy_from_slice(&doubled);
                    strip.shaded[block + blocks..block + blocks + 2].copy_from_slice(&doubled);
                    let place = Place { block, first_sample: IVec2::new(x, y), lanes };
                    let mut quads = Covered { place, depth: (a + b + c + d) * 0.25, ids };
                    while quads.place.lanes != 0 && !batch.take(&mut quads) {
                        self.flush(simd, batch, scratch, strip);
                    }
                }
            }
            self.flush(simd, batch, scratch, strip);
        }
    }

    /// The ids of the draw that an id belongs to, if its shading has no jumps. Vertices are split
    /// along creases, so a smooth mesh has little more than half as many as it has triangles.
    fn smooth_ids(&self, id: u32) -> (u32, u32) {
        let is_smooth = |draw: &&draws::Draw| {
            let normals = self.context.model.posed(draw.instance).normals.len();
            draw.primitive.is_surface()
                && !self.context.options.flat
                && (1..draw.ids as usize * 3 / 4).contains(&normals)
        };
        draws::find(&self.list.draws, id).filter(is_smooth).map_or((0, 0), |draw| (draw.first_id, draw.ids))
    }

    #[inline(never)]
    #[simd]
    fn flush<S: Simd>(&self, simd: S, batch: &mut Batch, scratch: &mut Scratch, strip: &mut Strip) {
        let rate = batch.rate;
        let drained @ (source, fragments @ [_, ..]) = batch.drain(simd) else { return };
        if !self.pipeline.shades(source) {
            return;
        }
        self.pipeline
            .shade(&Surfaces::new(self.context, drained, rate, &mut scratch.cache), &mut scratch.colors);
        let blocks = strip.tile.blocks_in_row();
        for (fragment, color) in fragments.iter().zip(&scratch.colors.groups) {
            for (place, new) in fragment.places.iter().zip(color.premultiplied(simd)) {
                if rate == 1 {
                    put_colors(&mut strip.colors[place.block], place.inside(simd), new);
                    continue;
                }
                let mut halves = [new; 2];
                for (channel, new) in new.into_iter().enumerate() {
                    (halves[0][channel], halves[1][channel]) = new.interleave(new);
                }
                let lanes = u64::from(double_bits(place.lanes));
                for (half, new) in halves.into_iter().enumerate() {
                    let inside = mask32x8::from_bitmask(simd, lanes >> (half * LANES) & 255);
                    put_colors(&mut strip.colors[place.block + half], inside, new);
                    put_colors(&mut strip.colors[place.block + blocks + half], inside, new);
                }
            }
        }
    }
}

/// Repeats each of eight bits.
#[inline(always)]
fn double_bits(bits: u64) -> u16 {
    let bits = (bits as u16 | (bits as u16) << 4) & 0x0f0f;
    let bits = (bits | bits << 2) & 0x3333;
    ((bits | bits << 1) & 0x5555) * 3
}
