//! A program's frames, off screen: from its shot to terminal bytes.

use super::darkroom::{Exposure, Plate};
use super::{App, Context, Figures, Quality, Shot, Stage};
use crate::cells::{self, Format, Grid};
use crate::encode::Screen;
use crate::render::{Background, Renderer, Settings};

/// The most pixels in a moving image. Beyond it, drawing and compressing them takes too long.
const MOVING_PIXELS: usize = 700_000;

/// The most samples that anti-aliasing may ask for unbidden, at rest.
const RESTING_SAMPLES: usize = 6_000_000;

/// Turns a program's state into bytes. The loop uses it, and so can a test or a benchmark.
pub struct Studio {
    /// What the terminal shows.
    pub screen: Screen,
    /// What the status line is told.
    pub figures: Figures,
    /// Samples along a pixel's side, if the user has chosen.
    pub aa: Option<usize>,
    /// How many pixels along each side of a moving frame become one.
    pub coarseness: usize,
    /// Whether the terminal reports the release of keys.
    pub key_releases: bool,
    picture_rows: usize,
    plate: Plate,
}

impl Studio {
    /// For a screen of this size, with one row for the status line.
    pub fn new(format: Format, columns: usize, rows: usize) -> Self {
        Self::with_status_rows(format, columns, rows, 1)
    }

    pub(super) fn with_status_rows(format: Format, columns: usize, rows: usize, status_rows: usize) -> Self {
        let picture_rows = rows.saturating_sub(status_rows).max(1).min(rows);
        Self {
            screen: Screen::with_picture_rows(format, columns, rows, picture_rows),
            figures: Figures::default(),
            aa: None,
            coarseness: 1,
            key_releases: false,
            picture_rows,
            plate: Plate::default(),
        }
    }

    /// What goes with an event.
    pub fn context(&self) -> Context<'_> {
        let cells = [self.grid().columns(), self.picture_rows];
        Context {
            renderer: &self.plate.renderer,
            cells,
            aspect: self.aspect(),
            key_releases: self.key_releases,
        }
    }

    /// The cells of the last frame.
    pub fn grid(&self) -> &Grid {
        self.screen.grid()
    }

    /// Draws a frame with its text, and returns the bytes that show it.
    pub fn frame(&mut self, app: &mut impl App, quality: Quality) -> &[u8] {
        self.draw(app, quality);
        self.encode(app)
    }

    pub(super) fn draw(&mut self, app: &mut impl App, quality: Quality) {
        let stage = self.stage(quality);
        let shot = app.shot(&stage);
        self.plate.prepare(&stage, shot.as_ref(), self.aa);
        self.figures.stats = self.plate.expose(shot.map(|shot| (shot.model, shot.camera)));
        if quality == Quality::Moving && !stage.format.mode.is_image() {
            cells::coarsen(&mut self.plate.framebuffer, &stage.format, self.coarseness);
        }
    }

    /// All that another thread needs to draw the picture at rest on a spare plate.
    pub(super) fn exposure(&self, app: &mut impl App, mut plate: Plate) -> Exposure {
        let stage = self.stage(Quality::AtRest);
        let shot = app.shot(&stage);
        plate.prepare(&stage, shot.as_ref(), self.aa);
        Exposure { plate, subject: shot.map(|shot| (shot.model.clone(), shot.camera)) }
    }

    /// Takes a plate that was drawn elsewhere, and gives up its own.
    pub(super) fn exchange(&mut self, plate: &mut Plate) {
        std::mem::swap(&mut self.plate, plate);
    }

    /// The bytes that show the last picture under the program's present text.
    pub(super) fn encode(&mut self, app: &mut impl App) -> &[u8] {
        self.screen.update_with_text(&self.plate.framebuffer, |grid| app.annotate(grid, &self.figures))
    }

    fn aspect(&self) -> f32 {
        let [width, height] = self.grid().format().cell_size.map(f32::from);
        width * self.grid().columns().max(1) as f32 / (height * self.picture_rows.max(1) as f32)
    }

    fn stage(&self, quality: Quality) -> Stage {
        let (format, cells) = (*self.grid().format(), [self.grid().columns(), self.picture_rows]);
        let per_cell = format.pixels_per_cell();
        let mut shrink = 1;
        if format.mode.is_image() {
            // The terminal stretches an image over its cells, so a coarse one is simply drawn smaller.
            let pixels = cells[0] * per_cell[0] * cells[1] * per_cell[1];
            let most = if quality == Quality::Moving { MOVING_PIXELS } else { Renderer::MAX_SAMPLES / 8 };
            let least = if quality == Quality::Moving { self.coarseness } else { 1 };
            shrink = least.max((pixels as f32 / most as f32).sqrt().ceil() as usize);
        }
        let pixels = [0, 1].map(|axis| cells[axis] * per_cell[axis].div_ceil(shrink));
        Stage { quality, aspect: self.aspect(), pixels, format }
    }
}

impl Plate {
    /// Sizes the framebuffer, and adds the loop's own choices to the shot's settings.
    fn prepare(&mut self, stage: &Stage, shot: Option<&Shot>, aa: Option<usize>) {
        let [width, height] = stage.pixels;
        self.framebuffer.resize(width, height);
        self.framebuffer.pixel_aspect = stage.aspect * height.max(1) as f32 / width.max(1) as f32;
        let Some(Shot { settings, .. }) = shot else { return };
        let mut marks = std::mem::take(&mut self.settings.marks);
        marks.clone_from(&settings.marks);
        let hides_gradient = settings.background == Background::Gradient && stage.format.wants_transparency();
        self.settings = Settings {
            aa: aa.unwrap_or(match stage.quality {
                Quality::Moving if stage.format.mode.is_image() => 1,
                Quality::Moving => 2,
                Quality::AtRest => (RESTING_SAMPLES / (width * height).max(1)).isqrt().clamp(1, 4),
            }),
            level_of_detail: stage.quality == Quality::Moving,
            background: if hides_gradient { Background::None } else { settings.background },
            marks,
            ..**settings
        };
    }
}
