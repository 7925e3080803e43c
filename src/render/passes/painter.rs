//! The painter's algorithm: triangles from far to near, with no depth test (Newell, Newell and
//! Sancha, 1972). It is here to show why z-buffers exist.

use glam::Vec3;
use rayon::prelude::*;

use crate::render::geometry::draw_list::DrawList;
use crate::render::geometry::draws::Draw;
use crate::render::model::Model;
use crate::render::prepare::clusters::CLUSTER;
use crate::render::raster::depth::DepthWrite;
use crate::render::raster::rasterizer::Rasterizer;
use crate::render::raster::visibility::Band;
use crate::render::simd::*;
use crate::scene::Alpha;

#[derive(Default)]
pub struct PaintOrder {
    is_on: bool,
    /// Each triangle's mean view-space z, its draw and its number.
    far_to_near: Vec<(f32, u32, u32)>,
}

impl PaintOrder {
    /// Whether a draw is painted, and not tested.
    #[inline(always)]
    pub fn holds(&self, draw: &Draw) -> bool {
        self.is_on && draw.primitive.is_surface() && draw.alpha == Alpha::Opaque
    }

    pub fn sort(&mut self, model: &Model, list: &DrawList, is_on: bool) {
        self.is_on = is_on;
        self.far_to_near.clear();
        if !is_on {
            return;
        }
        for visible in &list.visible {
            let draw = &list.draws[visible.draw as usize];
            if !self.holds(draw) {
                continue;
            }
            let posed = model.posed(draw.instance);
            let triangles = posed.parts[draw.part].level(draw.lod).primitives_in(visible.cluster as usize);
            self.far_to_near.extend(triangles.map(|triangle| {
                let middle = posed.geometry(draw.part).corners(triangle).into_iter().sum::<Vec3>() / 3.0;
                (draw.to_view.transform_point3(middle).z, visible.draw, triangle)
            }));
        }
        self.far_to_near.par_sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then((a.1, a.2).cmp(&(b.1, b.2))));
    }

    /// Returns the triangles drawn.
    #[inline(always)]
    pub fn paint<S: Simd>(
        &self,
        simd: S,
        model: &Model,
        list: &DrawList,
        rasterizer: &mut Rasterizer,
        band: &mut Band,
    ) -> usize {
        let (tile, mut drawn) = (band.tile, 0);
        for run in self.far_to_near.chunk_by(|a, b| a.1 == b.1).flat_map(|run| run.chunks(CLUSTER)) {
            let draw = &list.draws[run[0].1 as usize];
            let geometry = model.posed(draw.instance).geometry(draw.part);
            let triangles = run.iter().map(|each| each.2);
            drawn += rasterizer.draw_loose(
                simd,
                &geometry,
                draw,
                triangles,
                &tile,
                &mut DepthWrite::<false>::to(band),
            );
        }
        drawn
    }
}
