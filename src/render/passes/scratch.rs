//! One thread's working memory, which lasts from frame to frame.

use crate::render::raster::rasterizer::Rasterizer;
use crate::render::shade::shader::Colors;
use crate::render::shade::surfaces::SurfaceCache;
use crate::render::simd::{Block, WordBlock};

/// What any pass may use.
#[derive(Default)]
pub struct Scratch {
    pub rasterizer: Rasterizer,
    pub cache: Box<SurfaceCache>,
    pub colors: Box<Colors>,
    /// Blocks of samples whose fate their alpha decides.
    pub candidates: Vec<Candidate>,
    /// For the painter, each triangle's mean view-space z, its draw and its number.
    pub paint_order: Vec<(f32, u32, u32)>,
    /// A number for each sample.
    pub counts: Vec<WordBlock>,
}

/// The lanes of one block that a primitive covers.
pub struct Candidate {
    pub depth: Block,
    pub block: usize,
    pub lanes: u64,
    pub id: u32,
}
