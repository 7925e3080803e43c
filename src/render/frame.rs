//! The passes of a frame, in order.

use glam::{IVec2, Vec3, Vec4Swizzles};

use super::geometry::draws::DrawParameters;
use super::geometry::rect::Rect;
use super::passes::lines::{LinePass, WireDetail};
use super::passes::opaque::{self, OpaquePass};
use super::passes::resolve::ResolvePass;
use super::passes::scratch::Scratch;
use super::passes::shadow::ShadowPass;
use super::passes::strip::Strip;
use super::passes::transparent::{KBuffer, TransparentPass};
use super::passes::visibility::{VisibilityOptions, VisibilityPass};
use super::passes::{overdraw, read_back, section};
use super::pipeline::Pipeline;
use super::prepare::panorama::Prefiltered;
use super::schedule::slabs::Slabs;
use super::schedule::strips::{self, PixelRows};
use super::settings::Settings;
use super::shade::batch::Batch;
use super::shade::context::ShadingContext;
use super::shade::lights::Lights;
use super::shade::neighbours::NEAR_REACH;
use super::shade::ssao::SsaoKernel;
use super::simd::*;
use crate::framebuffer::Framebuffer;

/// From this alpha up, a blended surface hides what is behind it, and goes into the depth buffer.
const SOLID_ALPHA: f32 = 0.998;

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

/// What one frame is of.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub simd: SimdLevel,
    pub settings: &'a Settings,
    pub pipeline: &'a Pipeline<'a>,
    pub parameters: &'a DrawParameters<'a>,
}

/// The memory of every pass, which lasts from frame to frame.
#[derive(Default)]
pub struct Passes {
    lights: Lights,
    key_shadow: ShadowPass,
    ground_shadow: ShadowPass,
    visibility: VisibilityPass,
    lines: LinePass,
    scratch: Vec<Scratch>,
    shading_scratch: Vec<(Scratch, Strip, KBuffer)>,
}

impl Passes {
    pub fn draw(&mut self, frame: Frame, target: &mut Framebuffer) -> Stats {
        let Self { lights, key_shadow, ground_shadow, visibility, lines, scratch, shading_scratch } = self;
        let Frame { settings, pipeline, parameters, .. } = frame;
        let DrawParameters { model, ref view, aa, .. } = *parameters;

        // Once a frame: lights, geometry, shadow maps and lines.
        lights.update(model, view, [settings.light_yaw, settings.light_pitch]);
        let ssao = pipeline.ssao.then(|| SsaoKernel::new(view, aa, frame.multisamples()));
        let mut context = frame.context(lights, ssao.as_ref());
        let options = VisibilityOptions {
            painter: settings.painter,
            ground: pipeline.ground,
            solid_alpha: SOLID_ALPHA,
        };
        visibility.plan(frame.simd, parameters, options);
        if let Some(direction) = lights.shadow_direction().filter(|_| pipeline.shadows) {
            context.key_shadow = Some(key_shadow.for_key(direction, parameters, &context, scratch));
        }
        if visibility.has_ground() {
            context.from_below = Some(ground_shadow.for_ground(parameters, &context, scratch));
        }
        let wire_detail =
            lines.plan(frame.simd, (settings, pipeline), (parameters, &visibility.list), target);

        // Then for each slab of rows: what is visible, its colours, and the lines over them.
        let slabs = frame.slabs(lights, visibility);
        let (width, mut stats) = (target.width(), Stats::default());
        for (slab, top) in (0..target.height()).step_by(slabs.rows).enumerate() {
            let pixels = top * width..(top + slabs.rows).min(target.height()) * width;
            stats.triangles_drawn +=
                visibility.rasterize(&context, scratch, slabs.tile(slab), slabs.most_blocks);
            if pipeline.needs_depth_range {
                context.depth_range = visibility.buffer.depth_range().map(|depth| view.distance(depth));
                let in_scene =
                    context.depth_range.map(|distance| distance / model.to_world().x_axis.length());
                stats.depth_range = Some(in_scene).filter(|[near, far]| near <= far && far.is_finite());
            }
            let rows = (&mut target.pixels_mut()[pixels.clone()], width, top);
            stats.triangles_drawn += strips::for_each(
                rows,
                (&visibility.buffer.tile, aa, frame.alignment()),
                shading_scratch,
                |scratch, strips| dispatch!(frame.simd, simd => frame.color_strips(simd, &context, visibility, scratch, strips)),
            );
            let sample_rows = (top * aa) as i32..((top + slabs.rows) * aa) as i32;
            lines.draw(frame.simd, (&visibility.list, &visibility.buffer), sample_rows, target);
            if let Some(surfaces) = &mut target.surfaces {
                surfaces.resize(pixels.end, None);
                read_back::read(
                    &visibility.list,
                    &visibility.buffer,
                    aa,
                    (&mut surfaces[pixels], width, top),
                );
            }
        }
        Stats {
            triangles: visibility.list.triangles,
            simplified: visibility.list.is_simplified(),
            wire_detail,
            ..stats
        }
    }
}

impl<'a> Frame<'a> {
    /// From visible samples to pixels, a strip of rows at a time. Returns the triangles blended.
    #[inline(never)]
    #[simd]
    fn color_strips<S: Simd>(
        &self,
        simd: S,
        context: &ShadingContext,
        VisibilityPass { list, buffer, .. }: &VisibilityPass,
        (scratch, strip, layers): &mut (Scratch, Strip, KBuffer),
        strips: &mut dyn Iterator<Item = PixelRows>,
    ) -> usize {
        let (pipeline, aa) = (self.pipeline, context.aa);
        let opaque = OpaquePass {
            pipeline,
            context: &ShadingContext { visibility: Some(buffer), ..*context },
            list,
            buffer,
        };
        let transparent = TransparentPass { pipeline, context, list, buffer };
        let backdrop = self.backdrop(context.lights);
        let resolve = ResolvePass {
            context,
            background: self.settings.background,
            backdrop,
            is_data: pipeline.is_data,
        };
        let only_opaque = !list.has_blended && !context.model.has_overlays() && backdrop.is_none();
        strip.colors.clear();
        strip.colors.reserve(
            (strips::STRIP_SAMPLES + (context.view.size.x as usize + 2 * LANES * aa) * aa.max(2)) / LANES,
        );

        let (mut batch, mut quad_batch) = (Batch::new(list, 1), Batch::new(list, 2));
        let mut blended = 0;
        for (rows, pixels) in strips {
            let tile = buffer.tile.band((rows.start * aa) as i32..(rows.end * aa) as i32);
            strip.start(if only_opaque {
                opaque::covered_columns(simd, buffer, tile, self.alignment())
            } else {
                tile
            });
            if pipeline.overdraw {
                overdraw::paint(simd, context.model, list, scratch, strip);
            } else if !strip.colors.is_empty() {
                if self.multisamples() {
                    opaque.shade_quads(simd, &mut quad_batch, scratch, strip);
                }
                opaque.shade(simd, &mut batch, scratch, strip);
                if list.has_blended {
                    blended += transparent.blend(simd, &mut batch, scratch, layers, strip);
                }
            }
            resolve.resolve(simd, strip, rows, pixels);
        }
        blended
    }

    fn multisamples(&self) -> bool {
        self.settings.multisample
            && !self.settings.painter
            && (self.parameters.aa == 1 || self.parameters.aa.is_multiple_of(2))
    }

    /// Work is cut up at multiples of so many rows, and of so many blocks.
    fn alignment(&self) -> usize {
        self.parameters.aa.max(if self.multisamples() { 2 } else { 1 })
    }

    fn backdrop<'l>(&self, lights: &'l Lights) -> Option<&'l Prefiltered> {
        lights.panorama.as_ref().filter(|_| self.settings.backdrop && !self.pipeline.is_data)
    }

    /// What shading knows before any pass has run.
    pub fn context(&self, lights: &'a Lights, ssao: Option<&'a SsaoKernel>) -> ShadingContext<'a> {
        let DrawParameters { model, textures, view, aa, section: cut, .. } = self.parameters;
        let cap = cut.map_or((Vec3::ZERO, Vec3::ZERO), |cut| {
            (
                -section::plane_in_view(&cut, model, view).xyz().normalize_or_zero(),
                section::cap_color(model.scene()),
            )
        });
        ShadingContext {
            simd: self.simd,
            model,
            textures,
            view,
            aa: *aa,
            options: self.pipeline.options,
            lights,
            cap,
            ssao,
            key_shadow: None,
            from_below: None,
            visibility: None,
            depth_range: [0.0; 2],
        }
    }

    fn slabs(&self, lights: &Lights, visibility: &VisibilityPass) -> Slabs {
        let DrawParameters { model, ref view, aa, .. } = *self.parameters;
        let fills_screen = visibility.has_ground() || model.has_overlays() || self.backdrop(lights).is_some();
        let used = if fills_screen { Rect::of_size(view.size) } else { visibility.list.covered };
        let reach = if self.pipeline.ssao { SsaoKernel::margin(view, aa) } else { IVec2::ZERO };
        Slabs::new(
            view.size,
            (aa, self.alignment()),
            used,
            reach.max(IVec2::splat(NEAR_REACH)),
            self.pipeline.needs_depth_range,
        )
    }
}
