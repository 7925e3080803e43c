//! The pipeline, from a model and a camera to pixels.
//!
//! `prepare` runs once for a model. In each frame a `pass` sends clusters through `raster` to find
//! the nearest surface at every sample; `compose` then has `shade` colour each of those once, and
//! averages them into pixels. docs/pipeline.md leads through it file by file.

mod camera;
mod compose;
mod lanes;
mod model;
mod pass;
mod pick;
mod prepare;
mod raster;
mod settings;
mod shade;
mod slabs;
mod stage;
mod triple;
mod wide;
mod workers;

pub use camera::Camera;
pub use model::Model;
pub use pick::{Hit, Survey};
pub use settings::{Background, Cull, Mark, Section, Settings, Shading, View};

use fearless_simd::{Level, dispatch};
use glam::{UVec2, Vec3};

use crate::framebuffer::Framebuffer;
use camera::{Lens, within};
use compose::Composer;
use compose::marks::Marks;
use lanes::Block;
use pass::{Extras, Pass};
use raster::draws::Brief;
use raster::samples::Rect;
use shade::Shader;
use shade::lights::Lights;
use shade::neighbours::{Neighbours, Taps};
use slabs::Slabs;
use stage::Stage;

/// Draws models. It keeps its buffers, so frames after the first allocate nothing.
#[derive(Default)]
pub struct Renderer {
    machine: Machine,
    main: Pass,
    from_key: Pass,
    from_below: Pass,
    marks: Marks,
}

/// The instructions and the threads that frames run on.
struct Machine {
    level: Level,
    scratch: Vec<Scratch>,
}

impl Default for Machine {
    fn default() -> Self {
        Self { level: Level::new(), scratch: Vec::new() }
    }
}

/// One thread's working memory.
#[derive(Default)]
struct Scratch {
    rasterizer: raster::Rasterizer,
    candidates: Vec<raster::sink::Candidate>,
    counts: Vec<Block>,
    colors: Vec<compose::Colors>,
    layers: compose::translucent::Layers,
}

/// What a frame drew.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// Triangles that were in view, were not culled, and had a sample within their bounds.
    pub triangles_drawn: usize,
    /// Triangles of every instance that is not hidden.
    pub triangles: usize,
    /// Whether a simplified level stood in for some of the model.
    pub simplified: bool,
}

impl Renderer {
    /// The most samples in a frame: pixels times `aa` squared. Past it, `aa` is lowered.
    pub const MAX_SAMPLES: usize = 1 << 27;
    /// The most samples along a side of a frame. Past it, `aa` is lowered; a framebuffer with more
    /// pixels than this along a side is left transparent.
    pub const MAX_SIDE: usize = 1 << 14;

    /// A renderer on the best SIMD level of this machine and on the current rayon pool.
    pub fn new() -> Self {
        Self::default()
    }

    /// A renderer on another SIMD level, to test that all of them agree.
    #[doc(hidden)]
    pub fn with_simd_level(level: Level) -> Self {
        Self { machine: Machine { level, scratch: Vec::new() }, ..Self::default() }
    }

    /// Draws a frame over every pixel of `target`.
    pub fn render(
        &mut self,
        model: &Model,
        camera: &Camera,
        settings: &Settings,
        target: &mut Framebuffer,
    ) -> Stats {
        let (pixels, side) = (target.pixels().len(), target.width().max(target.height()));
        if pixels == 0 || side > Self::MAX_SIDE {
            target.pixels_mut().fill([0; 4]);
            return Stats::default();
        }
        target.marks_by_hue = matches!(settings.view, View::Defects | View::Overhang);
        let most_aa = (Self::MAX_SAMPLES / pixels).isqrt().min(Self::MAX_SIDE / side).min(Settings::MAX_AA);
        let aa = settings.aa.min(most_aa).max(1);
        let size = UVec2::new((target.width() * aa) as u32, (target.height() * aa) as u32);
        let (camera, shape) = (&camera.tamed(), size.x as f32 / size.y as f32);
        let lens = Lens::new(camera, size, shape * within(target.pixel_aspect, 1.0 / 16.0, 16.0));
        let brief = &Brief { model, settings, lens, viewer: camera, aa, cull: settings.cull };
        self.draw(brief, target)
    }

    fn draw(&mut self, brief: &Brief, target: &mut Framebuffer) -> Stats {
        let Self { machine, main, from_key, from_below, marks } = self;
        let Brief { model, settings, ref lens, aa, .. } = *brief;
        let (stage, lights) = (&Stage::new(model, settings, lens), &Lights::new(settings, lens));
        // A painter leaves no true depths to compare.
        let taps =
            (settings.occlusion && settings.is_lit() && !settings.painter).then(|| Taps::new(lens, aa));
        let key_shadow = (settings.shadows && settings.is_lit()).then(|| {
            // A texel of the map is about a pixel, up to a size at which shadows are still soft.
            let side =
                within(2.0 * model.half_size().length() / (lens.sample_width * aa as f32), 96.0, 320.0);
            from_key.cast(
                machine,
                brief,
                lens.world_to_view.transpose().transform_vector3(lights.key),
                side as u32,
            )
        });
        let from_below = stage.ground.map(|_| from_below.cast(machine, brief, Vec3::NEG_Y, 40));

        main.plan(machine, brief, Extras::of(settings, stage));
        let marked = dispatch!(machine.level, simd => marks.project(simd, model, settings, lens, aa));
        let fills_screen = stage.ground.is_some() || model.has_overlays();
        let used = if fills_screen { Rect::of_size(lens.size) } else { main.covered.union(marked) };
        let slabs = Slabs::new(brief, used, Neighbours::reach(taps.is_some(), lens, aa));

        let (width, mut triangles_drawn) = (target.width(), 0);
        for (number, pixels) in target.pixels_mut().chunks_mut(slabs.rows * width).enumerate() {
            let fresh = main.samples.slide(slabs.window(number), slabs.most_blocks);
            triangles_drawn += main.rasterize(machine, model, settings, fresh);
            let shader = &Shader {
                model,
                settings,
                lens,
                aa,
                samples: &main.samples,
                lights,
                taps: taps.as_ref(),
                key_shadow: key_shadow.as_ref(),
                from_below: from_below.as_ref(),
                stage,
                depth_range: if settings.view == View::Depth { main.depth_range() } else { (0.0, 0.0) },
            };
            triangles_drawn +=
                Composer { pass: main, shader, marks }.compose(machine, number * slabs.rows, pixels);
        }
        Stats { triangles_drawn, triangles: main.triangles, simplified: main.is_simplified() }
    }
}
