//! The passes of a frame, in order.

use super::color::{ColorPass, ColorScratch};
use super::parameters::FrameParameters;
use super::passes::lines::{LinePass, WireDetail};
use super::passes::read_back;
use super::passes::scratch::Scratch;
use super::passes::shadow::ShadowPass;
use super::passes::splats::SplatPass;
use super::passes::visibility::VisibilityPass;
use super::shade::lights::Lights;
use super::shade::ssao::SsaoKernel;
use crate::framebuffer::Framebuffer;

/// The memory of every pass, which lasts from frame to frame.
#[derive(Default)]
pub struct Passes {
    lights: Lights,
    key_shadow: ShadowPass,
    ground_shadow: ShadowPass,
    visibility: VisibilityPass,
    splats: SplatPass,
    lines: LinePass,
    scratch: Vec<Scratch>,
    color_scratch: Vec<ColorScratch>,
}

impl Passes {
    pub fn draw(&mut self, frame: FrameParameters, target: &mut Framebuffer) -> Stats {
        let Self { lights, key_shadow, ground_shadow, visibility, splats, lines, scratch, color_scratch } =
            self;
        let FrameParameters { simd, settings, pipeline, draws } = frame;
        let mut stats = Stats::default();

        // Once a frame: the lights, the geometry that may show, and the shadow maps.
        lights.update(draws.model, &draws.view, [settings.light_yaw, settings.light_pitch]);
        let ssao = pipeline.ssao.then(|| SsaoKernel::new(&draws.view, draws.aa, frame.multisamples()));
        let mut context = frame.context(lights, ssao.as_ref());
        visibility.plan(simd, draws, frame.visibility_options());
        splats.project(&context, &visibility.list);
        stats.wire_detail = lines.plan(simd, (settings, pipeline), (draws, &visibility.list), target);
        if let Some(direction) = lights.shadow_direction().filter(|_| pipeline.shadows) {
            context.key_shadow = Some(key_shadow.for_key(direction, draws, &context, scratch));
        }
        if visibility.has_ground() {
            context.from_below = Some(ground_shadow.for_ground(draws, &context, scratch));
        }

        // For each slab of rows: what is visible at each sample, its colour, and the lines over it.
        for slab in frame.slabs(lights, visibility).iter() {
            stats.triangles_drawn += visibility.rasterize(&context, scratch, slab.tile, slab.most_blocks);
            let VisibilityPass { list, buffer, .. } = visibility;
            if pipeline.needs_depth_range {
                context.depth_range = buffer.depth_range().map(|depth| draws.view.distance(depth));
            }
            splats.blend(&context, (list, buffer), slab.sample_rows.clone(), !lines.is_empty());
            let color = ColorPass { frame, context: &context, list, buffer, splats };
            stats.triangles_drawn += color.draw(color_scratch, &slab, target);
            read_back::read(list, buffer, draws.aa, slab.pixel_rows, target);
            splats.write_depth(buffer);
            lines.draw(simd, (list, buffer), slab.sample_rows, target);
        }

        let in_scene = context.depth_range.map(|distance| distance / draws.model.to_world().x_axis.length());
        stats.depth_range =
            Some(in_scene).filter(|[near, far]| pipeline.needs_depth_range && near <= far && far.is_finite());
        Stats { triangles: visibility.list.triangles, simplified: visibility.list.is_simplified(), ..stats }
    }
}

/// What a frame drew.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// Triangles that were in view, were not culled, and had a sample within their bounds.
    pub triangles_drawn: usize,
    /// Triangles of every instance that is not hidden.
    pub triangles: usize,
    /// Whether a simplified level stood in for some of the model.
    pub simplified: bool,
    /// In the depth view, the distances of its white and of its darkest grey, in the scene's units.
    pub depth_range: Option<[f32; 2]>,
    /// Where there are wires, which of them the densest mesh had room for.
    pub wire_detail: Option<WireDetail>,
}
