//! The one way from a model and a view to a finished frame, with all policy on samples, levels of
//! detail and backgrounds.

use crate::cells::{self, Format, Mode};
use crate::framebuffer::Framebuffer;
use crate::render::{Background, Camera, Model, Renderer, Settings, Stats};

/// The most pixels in a moving image. Beyond it, drawing and compressing them takes too long.
const MOVING_PIXELS: usize = 700_000;

/// In a picture with fewer pixels, each is large enough for shading within it to show.
const MULTISAMPLED_PIXELS: usize = 50_000;

/// About the most samples that a still takes unbidden.
const STILL_SAMPLES: usize = 4_000_000;

/// Where a frame goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    /// So many columns and rows of a terminal.
    Cells(Format, [usize; 2]),
    /// An image of this width and height.
    Pixels([usize; 2]),
}

impl Target {
    /// Its width over its height on the screen.
    pub fn aspect(&self) -> f32 {
        let (unit, [across, down]) = match *self {
            Self::Cells(format, cells) => (format.cell_size, cells),
            Self::Pixels(pixels) => ([1; 2], pixels),
        };
        let [width, height] = unit.map(|side| f32::from(side.max(1)));
        width * across.max(1) as f32 / (height * down.max(1) as f32)
    }

    /// Its width and height in pixels.
    pub fn pixels(&self) -> [usize; 2] {
        match *self {
            Self::Cells(format, cells) => [0, 1].map(|axis| cells[axis] * format.pixels_per_cell()[axis]),
            Self::Pixels(pixels) => pixels,
        }
    }
}

/// How much care a frame gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quality {
    /// Another will follow at once. Only such a frame is simplified or coarsened.
    Moving,
    /// It is one of many in a file. Motion hides what further samples would add.
    Loop,
    /// It will stay.
    Still,
}

/// Draws finished frames. Keep it between frames, as it reuses its buffers.
///
/// ```
/// use rastty::{Format, Model, Orbit, Presenter, Quality, Settings, Target};
///
/// let model = Model::new(rastty::builtin("torus").unwrap().scene);
/// let target = Target::Cells(Format::default(), [80, 24]);
/// let camera = Orbit::framing(&model, target.aspect()).camera();
/// let mut presenter = Presenter::new();
/// presenter.present(&model, &camera, &Settings::default(), target, Quality::Still);
/// let bytes = rastty::print(presenter.framebuffer(), Format::default());
/// ```
pub struct Presenter {
    /// Samples along a pixel's side, in place of its own choice. [`Settings::aa`] is not used.
    pub aa: Option<usize>,
    /// How many pixels along each side of a moving frame become one, to spare a slow link.
    pub coarseness: usize,
    renderer: Renderer,
    settings: Settings,
    framebuffer: Framebuffer,
}

impl Default for Presenter {
    fn default() -> Self {
        Self {
            aa: None,
            coarseness: 1,
            renderer: Renderer::new(),
            settings: Settings::default(),
            framebuffer: Framebuffer::new(0, 0),
        }
    }
}

impl Presenter {
    /// A presenter that makes its own choices.
    pub fn new() -> Self {
        Self::default()
    }

    /// Draws a frame into [`Presenter::framebuffer`].
    pub fn present(
        &mut self,
        model: &Model,
        camera: &Camera,
        settings: &Settings,
        target: Target,
        quality: Quality,
    ) -> Stats {
        self.resize(target, quality);
        self.settings.clone_from(settings);
        self.settings.aa = self.aa.unwrap_or_else(|| self.samples(target, quality));
        // Only samples within one pixel share their shading, but the pixels of blocks are samples.
        let is_blocks = matches!(target, Target::Cells(Format { mode: Mode::Blocks, .. }, _));
        let is_large = self.settings.aa > 1 && self.framebuffer.pixels().len() >= MULTISAMPLED_PIXELS;
        self.settings.multisample |= quality == Quality::Moving && (is_blocks || is_large);
        self.settings.level_of_detail &= quality == Quality::Moving;
        if let Target::Cells(format, _) = target
            && format.wants_transparency()
            && settings.background == Background::Gradient
        {
            self.settings.background = Background::None;
        }
        let stats = self.renderer.render(model, camera, &self.settings, &mut self.framebuffer);
        // An image is made coarse by its size.
        if let Target::Cells(format, _) = target
            && quality == Quality::Moving
            && !format.mode.is_image()
        {
            cells::coarsen(&mut self.framebuffer, &format, self.coarseness);
        }
        stats
    }

    /// Makes a frame with nothing in it.
    pub fn clear(&mut self, target: Target) {
        self.resize(target, Quality::Moving);
        self.framebuffer.clear();
    }

    /// The last frame.
    pub fn framebuffer(&self) -> &Framebuffer {
        &self.framebuffer
    }

    /// The same, to draw on or to take.
    pub fn framebuffer_mut(&mut self) -> &mut Framebuffer {
        &mut self.framebuffer
    }

    /// The samples along a pixel's side in the last frame.
    pub fn samples_used(&self) -> usize {
        self.settings.aa
    }

    fn resize(&mut self, target: Target, quality: Quality) {
        match target {
            // The terminal stretches an image over its cells, so a coarse one is simply drawn smaller.
            Target::Cells(format, cells) if format.mode.is_image() && quality == Quality::Moving => {
                let [width, height] = target.pixels();
                let shrink = ((width * height) as f32 / MOVING_PIXELS as f32).sqrt().ceil() as usize;
                let shrink = shrink.max(self.coarseness).max(1);
                let [width, height] =
                    [0, 1].map(|axis| cells[axis] * format.pixels_per_cell()[axis].div_ceil(shrink));
                self.framebuffer.reshape(width, height, target.aspect());
            }
            Target::Cells(format, [columns, rows]) => format.fit(&mut self.framebuffer, columns, rows),
            Target::Pixels([width, height]) => self.framebuffer.reshape(width, height, target.aspect()),
        }
    }

    /// Along a pixel's side: more where pixels are few, and where the frame stays.
    fn samples(&self, target: Target, quality: Quality) -> usize {
        let within = |budget: usize| (budget / self.framebuffer.pixels().len().max(1)).isqrt().clamp(2, 4);
        match (target, quality) {
            // Its pixels are as fine as other modes' samples.
            (Target::Cells(Format { mode: Mode::Blocks, .. }, _), _) => {
                if quality == Quality::Still && 4 * self.framebuffer.pixels().len() <= STILL_SAMPLES {
                    2
                } else {
                    1
                }
            }
            (_, Quality::Still) => within(STILL_SAMPLES),
            (Target::Pixels(_), Quality::Loop) => within(STILL_SAMPLES / 4),
            // It has many pixels in each cell already.
            (Target::Cells(format, _), Quality::Moving) if format.mode == Mode::Ascii => 1,
            _ => 2,
        }
    }
}
