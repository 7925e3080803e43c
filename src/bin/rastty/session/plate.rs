//! Drawing a program's shot, with the loop's own choices of quality.

use std::time::{Duration, Instant};

use super::{Quality, Shot, Stage};
use rastty::Format;
use rastty::Framebuffer;
use rastty::{Background, Camera, Model, Renderer, Settings, Stats};

/// A renderer and the picture that it drew last.
pub(super) struct Plate {
    renderer: Renderer,
    settings: Settings,
    format: Format,
    coarseness: usize,
    pub(super) framebuffer: Framebuffer,
    pub(super) stats: Stats,
    /// How long the picture took.
    pub(super) time: Duration,
}

impl Default for Plate {
    fn default() -> Self {
        Self {
            renderer: Renderer::new(),
            settings: Settings::default(),
            format: Format::default(),
            coarseness: 1,
            framebuffer: Framebuffer::new(0, 0),
            stats: Stats::default(),
            time: Duration::ZERO,
        }
    }
}

impl Plate {
    /// Sizes the framebuffer, and adds the loop's own choices to the shot's settings.
    pub(super) fn prepare(&mut self, stage: &Stage, shot: Option<&Shot>, aa: usize, coarseness: usize) {
        // An image is made coarse by its size.
        let is_coarse = stage.quality == Quality::Moving && !stage.format.mode.is_image();
        (self.format, self.coarseness) = (stage.format, if is_coarse { coarseness } else { 1 });
        let [width, height] = stage.pixels;
        self.framebuffer.resize(width, height);
        self.framebuffer.pixel_aspect = stage.aspect * height.max(1) as f32 / width.max(1) as f32;
        let Some(Shot { settings, .. }) = shot else { return };
        let mut marks = std::mem::take(&mut self.settings.marks);
        marks.clone_from(&settings.marks);
        let hides_gradient = settings.background == Background::Gradient && stage.format.wants_transparency();
        self.settings = Settings {
            aa,
            level_of_detail: stage.quality == Quality::Moving,
            background: if hides_gradient { Background::None } else { settings.background },
            marks,
            ..**settings
        };
    }

    pub(super) fn expose(&mut self, subject: Option<(&Model, Camera)>) {
        let start = Instant::now();
        self.stats = match subject {
            Some((model, camera)) => {
                self.renderer.render(model, &camera, &self.settings, &mut self.framebuffer)
            }
            None => {
                self.framebuffer.pixels_mut().fill([0; 4]);
                Stats::default()
            }
        };
        rastty::coarsen(&mut self.framebuffer, &self.format, self.coarseness);
        self.time = start.elapsed();
    }
}
