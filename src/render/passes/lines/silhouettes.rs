//! Finds where a surface passes in front of another, in the depth buffer, whatever its triangles.

use std::ops::Range;

use glam::{IVec2, Vec2};

use super::canvas::Canvas;
use crate::framebuffer::Ink;
use crate::render::geometry::draw_list::DrawList;
use crate::render::geometry::draws::{self, Draw};
use crate::render::raster::visibility::VisibilityBuffer;
use crate::render::simd::*;

/// The least jump that counts, in samples' widths.
const JUMP: f32 = 5.0;

/// Inks the nearer side of each jump in `rows` of samples, as `ink_of` says for its draw and depth.
/// Outlines against the background are left out unless `with_background`.
///
/// Depth is linear over a plane, so twice a sample's less both neighbours' is zero however steep that is.
#[inline(never)]
#[simd]
pub fn draw<S: Simd>(
    simd: S,
    (list, buffer): (&DrawList, &VisibilityBuffer),
    rows: Range<i32>,
    with_background: bool,
    canvas: &mut Canvas,
    ink_of: &dyn Fn(&Draw, f32) -> Option<Ink>,
) {
    let (view, depths) = (&list.view, buffer.flat_depth());
    let (stride, tile) = (buffer.tile.stride * LANES, buffer.tile.band(rows));
    let last = view.size.as_ivec2() - 1;
    for (_, x, y) in tile.blocks() {
        let block = buffer.tile.block(x, y);
        let here = buffer.depth[block].load(simd);
        if here.simd_gt(0.0).all_false() {
            continue;
        }
        let columns = ramp(simd, x as f32);
        // The edge of the screen is no silhouette.
        let inside = [
            columns.simd_gt(0.0) & columns.simd_lt(last.x as f32),
            mask32x8::splat(simd, 0 < y && y < last.y),
        ];
        for (axis, step) in [1, stride].into_iter().enumerate() {
            let mut sides = [here; 2];
            for (side, start) in
                sides.iter_mut().zip([(block * LANES).wrapping_sub(step), block * LANES + step])
            {
                let run = depths.get(start..).and_then(<[f32]>::first_chunk);
                *side = f32x8::load_array_ref(simd, run.unwrap_or(&[0.0; LANES]));
            }
            let least = if view.orthographic { f32x8::splat(simd, 1.0) } else { here }
                * (JUMP * view.step[axis].abs());
            let farther = sides[0].min(sides[1]);
            let mut jumps = inside[axis]
                & (here + here - sides[0] - sides[1]).simd_gt(least)
                & (here - farther).simd_gt(least);
            jumps &= if with_background { here } else { farther }.simd_gt(0.0);
            for lane in set_bits(jumps.to_bitmask()) {
                let draw = draws::find(&list.draws, buffer.ids[block].0[lane])
                    .filter(|draw| draw.primitive.is_surface());
                let Some(ink) = draw.and_then(|draw| ink_of(draw, here[lane])) else { continue };
                // A line that crosses a whole pixel passes so many of its samples.
                let share = canvas.scale[1 - axis].min(1.0);
                let at: IVec2 =
                    canvas.place_of(Vec2::new((x + lane as i32) as f32, y as f32)).round().as_ivec2();
                if let Some(held) = canvas.pixel(at).filter(|held| held.coverage < ink.coverage) {
                    let coverage =
                        held.coverage.saturating_add((f32::from(ink.coverage) * share).ceil() as u8);
                    *held = Ink { coverage: coverage.min(ink.coverage), ..ink };
                }
            }
        }
    }
}
