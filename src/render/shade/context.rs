//! All that shading knows about a frame.

use super::lights::Lights;
use super::shadow::ShadowMap;
use super::ssao::SsaoKernel;
use crate::render::geometry::transform::ViewProjection;
use crate::render::model::Model;
use crate::render::prepare::textures::FrameTextures;
use crate::render::raster::visibility::VisibilityBuffer;
use crate::render::simd::SimdLevel;

/// The choices that shaders read.
#[derive(Clone, Copy, Default)]
pub struct ShadingOptions {
    /// Whether materials use their maps.
    pub textures: bool,
    /// Whether triangles are lit by their own normals.
    pub flat: bool,
    /// Whether creases and silhouettes get lines; `None` leaves it to the model's shape.
    pub edges: Option<bool>,
    pub overhang_degrees: f32,
    /// The object that is picked out.
    pub highlight: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct ShadingContext<'a> {
    pub simd: SimdLevel,
    pub model: &'a Model,
    pub textures: &'a FrameTextures<'a>,
    pub view: &'a ViewProjection,
    /// Samples along a pixel's side.
    pub aa: usize,
    pub options: ShadingOptions,
    pub lights: &'a Lights,
    /// The unit normal of the section's cut faces, in view space, and their colour.
    pub cap: (glam::Vec3, glam::Vec3),
    pub ssao: Option<&'a SsaoKernel>,
    pub key_shadow: Option<ShadowMap<'a>>,
    /// The model as the ground sees it.
    pub from_below: Option<ShadowMap<'a>>,
    /// The finished buffer, for samples that are in it. To others their neighbours mean nothing.
    pub visibility: Option<&'a VisibilityBuffer>,
    /// The least and the greatest distance of what shows. Only the depth view has it.
    pub depth_range: [f32; 2],
}
