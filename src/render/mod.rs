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
mod stage;
mod workers;

pub use camera::Camera;
pub use model::Model;
pub use pick::Hit;
pub use settings::{Background, Cull, Mark, Section, Settings, Shading, View};

use fearless_simd::{Level, dispatch};
use glam::{IVec2, UVec2, Vec3};

use crate::framebuffer::Framebuffer;
use camera::{Lens, within};
use compose::Composer;
use compose::marks::Marks;
use lanes::{Block, LANES};
use pass::{Extras, Pass};
use raster::draws::Brief;
use raster::samples::{Rect, Window};
use shade::Shader;
use shade::lights::Lights;
use shade::neighbours::{Neighbours, Taps};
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
        let most_aa = (Self::MAX_SAMPLES / pixels).isqrt().min(Self::MAX_SIDE / side).min(Settings::MAX_AA);
        let aa = settings.aa.min(most_aa).max(1);
        let size = UVec2::new((target.width() * aa) as u32, (target.height() * aa) as u32);
        let (camera, shape) = (&camera.tamed(), size.x as f32 / size.y as f32);
        let lens = &Lens::new(camera, size, shape * within(target.pixel_aspect, 1.0 / 16.0, 16.0));
        let brief = &Brief { model, settings, lens: *lens, viewer: camera, aa, cull: settings.cull };
        let stage = Stage::new(model, settings, lens);
        let solid_triangles = self.find_surfaces(brief, &stage);

        let Self { machine, main, from_key, from_below, marks } = self;
        let lights = Lights::new(settings, lens);
        let is_lit = settings.is_lit();
        let key_shadow = (settings.shadows && is_lit).then(|| {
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
        let shader = &Shader {
            model,
            settings,
            lens,
            aa,
            samples: &main.samples,
            lights,
            taps: (settings.occlusion && is_lit).then(|| Taps::new(lens, aa)),
            key_shadow,
            from_below: stage.ground.map(|_| from_below.cast(machine, brief, Vec3::NEG_Y, 40)),
            stage,
            depth_range: if settings.view == View::Depth { main.depth_range() } else { (0.0, 0.0) },
        };
        let translucent_triangles = Composer { pass: main, shader, marks }.compose(machine, target);
        Stats {
            triangles_drawn: solid_triangles + translucent_triangles,
            triangles: main.triangles,
            simplified: main.is_simplified(),
        }
    }

    /// Fills the visibility buffer, over just the part of the screen where something shows.
    fn find_surfaces(&mut self, brief: &Brief, stage: &Stage) -> usize {
        let Brief { model, settings, ref lens, aa, .. } = *brief;
        self.main.plan(&self.machine, brief);
        let marked =
            dispatch!(self.machine.level, simd => self.marks.project(simd, model, settings, lens, aa));

        let screen = Rect::of_size(lens.size);
        let used = if stage.ground.is_some() || model.has_overlays() {
            screen
        } else {
            self.main.covered.union(marked)
        };
        let margin = Neighbours::margin(settings.occlusion && settings.is_lit(), lens, aa).div_ceil(LANES);
        let window = |rect: Rect| {
            // Whole blocks of whole pixels.
            let rect = rect.aligned(lens.size, IVec2::new((LANES * aa) as i32, aa as i32));
            Window { rect, stride: (rect.max.x - rect.min.x) as usize / LANES + margin, is_first: true }
        };
        self.main.samples.cover(window(used), window(screen).len());

        let extras = Extras {
            painter: settings.painter,
            solid_alpha: pass::SOLID_ALPHA,
            cap: stage.cap,
            ground: stage.ground,
        };
        self.main.rasterize(&mut self.machine, model, settings, extras)
    }
}
