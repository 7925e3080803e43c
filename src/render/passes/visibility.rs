//! Finds the nearest surface at every sample, for the camera or for a light.

use glam::Vec3;

use super::scratch::Scratch;
use super::{cutout, ground, painter, section};
use crate::render::geometry::draw_list::DrawList;
use crate::render::geometry::draws::{Cull, DrawParameters};
use crate::render::geometry::rect::Rect;
use crate::render::raster::depth::DepthWrite;
use crate::render::raster::occlusion::is_hidden;
use crate::render::raster::tile::Tile;
use crate::render::raster::visibility::{Band, VisibilityBuffer};
use crate::render::schedule::bands;
use crate::render::shade::context::ShadingContext;
use crate::render::simd::*;
use crate::scene::Alpha;

/// What is drawn beside the meshes, and how.
#[derive(Clone, Copy, Default)]
pub struct VisibilityOptions {
    pub painter: bool,
    pub ground: bool,
    /// The alpha from which a blended surface counts as there.
    pub solid_alpha: f32,
}

/// One viewpoint's draws and its visibility buffer.
#[derive(Default)]
pub struct VisibilityPass {
    pub list: DrawList,
    pub buffer: VisibilityBuffer,
    options: VisibilityOptions,
    occlusion_culling: bool,
    /// The planes that face the camera, as depth over the screen.
    cap: Option<Vec3>,
    ground: Option<Vec3>,
}

impl VisibilityPass {
    /// Lists what is to be drawn.
    pub fn plan(&mut self, level: SimdLevel, parameters: &DrawParameters, options: VisibilityOptions) {
        let DrawParameters { model, view, .. } = parameters;
        self.options = options;
        self.occlusion_culling = parameters.cull != Cull::Off;
        self.cap =
            parameters.section.and_then(|cut| view.plane_depth(-section::plane_in_view(&cut, model, view)));
        self.ground = view.plane_depth(ground::plane_in_view(model, view)).filter(|_| options.ground);
        self.buffer.clear();
        self.list.build(level, parameters);
    }

    pub fn has_ground(&self) -> bool {
        self.ground.is_some()
    }

    /// Moves the buffer down to `tile`, and draws the rows that are new. Returns the triangles drawn.
    pub fn rasterize(
        &mut self,
        context: &ShadingContext,
        scratch: &mut Vec<Scratch>,
        tile: Tile,
        most_blocks: usize,
    ) -> usize {
        let mut buffer = std::mem::take(&mut self.buffer);
        let fresh = buffer.slide(tile, most_blocks);
        let solidity = if self.cap.is_some() { context.model.solidity() } else { &[] };
        let drawn = bands::for_each(
            &mut buffer,
            fresh,
            &self.list,
            scratch,
            |scratch, band| dispatch!(context.simd, simd => self.draw_band(simd, context, solidity, scratch, band)),
        );
        self.buffer = buffer;
        drawn
    }

    /// Plans and rasterizes the whole of a small screen, whose width is whole blocks.
    pub fn draw_whole(
        &mut self,
        parameters: &DrawParameters,
        options: VisibilityOptions,
        context: &ShadingContext,
        scratch: &mut Vec<Scratch>,
    ) {
        const RESERVED_BLOCKS: usize = 512 * 512 / LANES;
        let size = parameters.view.size;
        self.plan(context.simd, parameters, options);
        let tile = Tile { rect: Rect::of_size(size), stride: size.x as usize / LANES, is_first: true };
        self.rasterize(
            &ShadingContext { view: &parameters.view, ..*context },
            scratch,
            tile,
            RESERVED_BLOCKS,
        );
    }

    #[inline(never)]
    #[simd]
    fn draw_band<S: Simd>(
        &self,
        simd: S,
        context: &ShadingContext,
        solidity: &[i32],
        scratch: &mut Scratch,
        band: &mut Band,
    ) -> usize {
        let (model, tile) = (context.model, band.tile);
        band.depth.fill(Block::default());
        // Not needed, but it brings the band into the cache far faster than scattered writes do.
        band.ids.fill(WordBlock::default());

        let mut drawn =
            if self.options.painter { painter::paint(simd, model, &self.list, scratch, band) } else { 0 };
        for (draw, cluster) in self.list.clusters_in(tile.rect) {
            let is_due = draw.alpha == Alpha::Opaque && !(self.options.painter && painter::paints(draw));
            if is_due && !(self.occlusion_culling && is_hidden(simd, cluster, &tile, band.depth)) {
                drawn += scratch.rasterizer.draw_cluster(
                    simd,
                    model,
                    draw,
                    cluster,
                    &tile,
                    &mut DepthWrite::<true>::to(band),
                );
            }
        }
        if self.list.has_cutouts {
            drawn += cutout::draw(simd, context, &self.list, self.options.solid_alpha, scratch, band);
        }
        if let Some(plane) = self.cap {
            section::draw_caps(simd, model, (&self.list, solidity), plane, scratch, band);
        }
        if let Some(plane) = self.ground {
            ground::draw(simd, plane, band);
        }
        drawn
    }
}
