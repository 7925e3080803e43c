//! Alpha testing: draws the surfaces whose alpha decides, sample by sample, whether they are there.

use super::scratch::{Candidate, Scratch};
use crate::render::geometry::draw_list::DrawList;
use crate::render::raster::depth::{DepthWrite, depth_test};
use crate::render::raster::sink::{Sink, Tag};
use crate::render::raster::visibility::Band;
use crate::render::shade::batch::{Batch, Covered, Source};
use crate::render::shade::context::ShadingContext;
use crate::render::shade::material::BaseColor;
use crate::render::shade::shader::{Colors, Shader};
use crate::render::shade::surfaces::{SurfaceCache, Surfaces};
use crate::render::shade::values::Place;
use crate::render::simd::*;
use crate::scene::Alpha;

/// Lists the samples that lie in front of the z-buffer.
struct Collect<'a> {
    depth: &'a [Block],
    found: &'a mut Vec<Candidate>,
}

impl Sink for Collect<'_> {
    #[inline(always)]
    fn put<S: Simd>(&mut self, block: usize, inside: mask32x8<S>, depth: f32x8<S>, tag: Tag) {
        let lanes = (inside & depth_test(depth, self.depth[block].load(depth.simd))).to_bitmask();
        if lanes != 0 {
            self.found.push(Candidate { depth: Block(depth.to_array()), block, lanes, id: tag.id });
        }
    }
}

/// Blended surfaces are drawn too, where their alpha reaches `solid_alpha`, since they then hide what
/// is behind them. Returns the triangles drawn.
#[inline(never)]
#[simd]
pub fn draw<S: Simd>(
    simd: S,
    context: &ShadingContext,
    list: &DrawList,
    solid_alpha: f32,
    scratch: &mut Scratch,
    band: &mut Band,
) -> usize {
    let Scratch { rasterizer, candidates, cache, colors, .. } = scratch;
    let (tile, materials) = (band.tile, &context.model.scene().materials);
    let (mut batch, mut drawn) = (Batch::new(list, 1), 0);
    for (draw, cluster) in list.clusters_in(tile.rect) {
        let may_be_solid = match (draw.alpha, draw.material) {
            (Alpha::Cutout(_), _) => true,
            (Alpha::Blend, Some(material)) => !draw.is_clear && materials[material].color.w >= solid_alpha,
            _ => false,
        };
        if !may_be_solid {
            continue;
        }
        candidates.clear();
        let mut collect = Collect { depth: band.depth, found: candidates };
        let scanned = rasterizer.draw_cluster(simd, context.model, draw, cluster, &tile, &mut collect);
        // Blended ones are counted when they are blended.
        drawn += if draw.alpha == Alpha::Blend { 0 } else { scanned };
        for &Candidate { depth, block, lanes, id } in &*candidates {
            let place = Place { block, first_sample: tile.first_sample(block), lanes };
            let mut covered = Covered { place, depth: depth.load(simd), ids: u32x8::splat(simd, id) };
            while !batch.take(&mut covered) {
                keep_solid(simd, context, solid_alpha, (&mut batch, cache, colors), band);
            }
        }
    }
    keep_solid(simd, context, solid_alpha, (&mut batch, cache, colors), band);
    drawn
}

#[inline(never)]
#[simd]
fn keep_solid<S: Simd>(
    simd: S,
    context: &ShadingContext,
    solid_alpha: f32,
    (batch, cache, colors): (&mut Batch, &mut SurfaceCache, &mut Colors),
    band: &mut Band,
) {
    let drained @ (Source::Mesh(draw), fragments) = batch.drain(simd) else { return };
    BaseColor.shade(&Surfaces::new(context, drained, 1, cache), colors);
    let mut write = DepthWrite::<true>::to(band);
    for (fragment, color) in fragments.iter().zip(&colors.groups) {
        let ids = (fragment.primitives.load(simd) + draw.first_id).split();
        let (depth, alpha) = (fragment.depth.load(simd).split(), color.alpha.load(simd).split());
        let [low, high] = fragment.places;
        write.put_each(low.block, low.inside(simd) & alpha.0.simd_ge(solid_alpha), depth.0, ids.0);
        write.put_each(high.block, high.inside(simd) & alpha.1.simd_ge(solid_alpha), depth.1, ids.1);
    }
}
