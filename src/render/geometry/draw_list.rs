//! What one viewpoint may see: its draws, and those of their clusters that survive culling.

use super::cull::{VisibleCluster, cull};
use super::draws::{Draw, DrawParameters};
use super::rect::Rect;
use super::sort::sort_near_to_far;
use super::transform::ViewProjection;
use crate::render::prepare::part::Lod;
use crate::render::simd::{SimdLevel, dispatch};
use crate::scene::Alpha;

#[derive(Default)]
pub struct DrawList {
    pub view: ViewProjection,
    pub draws: Vec<Draw>,
    /// Roughly from near to far.
    pub visible: Vec<VisibleCluster>,
    /// Those of splats, which have a pass of their own.
    pub splats: Vec<VisibleCluster>,
    unsorted: Vec<VisibleCluster>,
    /// Around every visible cluster.
    pub covered: Rect,
    /// In the scene, drawn or not.
    pub triangles: usize,
    pub has_cutouts: bool,
    pub has_blended: bool,
}

impl DrawList {
    /// Lists the draws and culls their clusters.
    pub fn build(&mut self, level: SimdLevel, parameters: &DrawParameters) {
        self.view = parameters.view;
        self.covered = Rect::EMPTY;
        self.draws.clear();
        self.visible.clear();
        self.splats.clear();
        let (mut draws, mut clusters) = (0, 0);
        self.triangles = parameters.list(|draw, part| {
            let number = self.draws.len() as u32;
            let bounds = part.level(draw.lod);
            let out = if draw.is_splats() { &mut self.splats } else { &mut self.visible };
            let rect = dispatch!(level, simd => cull(simd, &draw, number, bounds, &self.view, out));
            draws += 1;
            clusters += if draw.is_splats() { 0 } else { bounds.cluster_count() };
            if rect != Rect::EMPTY {
                self.covered = self.covered.union(rect);
                self.draws.push(draw);
            }
        });
        self.has_cutouts = self.draws.iter().any(|draw| draw.alpha != Alpha::Opaque && !draw.is_clear);
        self.has_blended = self.draws.iter().any(|draw| draw.alpha == Alpha::Blend && !draw.is_splats());
        // With room for everything, no turn of the camera allocates.
        self.draws.reserve(draws - self.draws.len());
        self.visible.reserve(clusters - self.visible.len());
        sort_near_to_far(&mut self.visible, &mut self.unsorted);
    }

    /// The visible clusters that touch some rows, each with its draw.
    #[inline(always)]
    pub fn clusters_in(&self, rect: Rect) -> impl Iterator<Item = (&Draw, &VisibleCluster)> {
        let touching = self.visible.iter().filter(move |visible| visible.touches(&rect));
        touching.map(|visible| (&self.draws[visible.draw as usize], visible))
    }

    /// Whether a simplified level is among the draws.
    pub fn is_simplified(&self) -> bool {
        self.draws.iter().any(|draw| matches!(draw.lod, Lod::Coarse(_)))
    }
}
