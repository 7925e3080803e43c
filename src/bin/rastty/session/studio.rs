//! A program's frames, off screen: from its shot to terminal bytes.

use std::time::Duration;

use super::plate::Plate;
use super::{App, Context, Figures, Quality, Stage, Task, Waker};
use rastty::Renderer;
use rastty::Screen;
use rastty::{Format, Grid, Mode};

/// The most pixels in a moving image. Beyond it, drawing and compressing them takes too long.
const MOVING_PIXELS: usize = 700_000;

/// The most samples that anti-aliasing may ask for unbidden, at rest.
const RESTING_SAMPLES: usize = 6_000_000;

/// A moving frame that takes longer is followed by one on other threads.
const SLOW: Duration = Duration::from_millis(50);

/// Until a frame of it has been timed, a model with more vertices is taken to be slow.
const MANY_VERTICES: usize = 1_000_000;

/// Turns a program's state into bytes. It needs no terminal.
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
    /// Of the model last drawn, by which another is noticed.
    vertices: usize,
    is_slow: bool,
}

impl Studio {
    /// For a screen of this size, with one row for the status line.
    pub fn new(format: Format, columns: usize, rows: usize) -> Self {
        let picture_rows = rows.saturating_sub(1).max(1).min(rows);
        Self {
            screen: Screen::with_picture_rows(format, columns, rows, picture_rows),
            figures: Figures::default(),
            aa: None,
            coarseness: 1,
            key_releases: false,
            picture_rows,
            plate: Plate::default(),
            vertices: 0,
            is_slow: false,
        }
    }

    /// What goes with an event.
    pub fn context(&self) -> Context {
        let cells = [self.grid().columns(), self.picture_rows];
        Context { cells, aspect: self.aspect(), key_releases: self.key_releases }
    }

    /// The cells of the last frame.
    pub fn grid(&self) -> &Grid {
        self.screen.grid()
    }

    /// Draws a frame with its text, and returns the bytes that show it.
    #[cfg(test)]
    pub fn frame(&mut self, app: &mut impl App, quality: Quality) -> &[u8] {
        let task = self.develop(app, quality, Plate::default(), &Waker::default());
        self.exchange(&mut task.wait(Duration::MAX).unwrap(), quality);
        self.encode(app)
    }

    /// Draws a moving frame, unless that would hold up the keys, and says whether it has.
    pub(super) fn draw_if_quick(&mut self, app: &mut impl App) -> bool {
        let stage = self.stage(Quality::Moving);
        let aa = self.samples(app, &stage);
        let shot = app.shot(&stage);
        let vertices = shot.as_ref().map_or(0, |shot| {
            let scene = shot.model.scene();
            scene.instances.iter().map(|instance| scene.meshes[instance.mesh].positions.len()).sum()
        });
        if std::mem::replace(&mut self.vertices, vertices) != vertices {
            self.is_slow = vertices > MANY_VERTICES;
        }
        if self.is_slow {
            return false;
        }
        self.plate.prepare(&stage, shot.as_ref(), aa, self.coarseness);
        self.plate.expose(shot.map(|shot| (shot.model, shot.camera)));
        (self.figures.stats, self.is_slow) = (self.plate.stats, self.plate.time > SLOW);
        true
    }

    /// Draws on a spare plate, on other threads. With every triangle of a huge model that can take
    /// seconds, and keys must answer meanwhile.
    pub(super) fn develop(
        &self,
        app: &mut impl App,
        quality: Quality,
        mut plate: Plate,
        waker: &Waker,
    ) -> Task<Plate> {
        let stage = self.stage(quality);
        let aa = self.samples(app, &stage);
        let shot = app.shot(&stage);
        plate.prepare(&stage, shot.as_ref(), aa, self.coarseness);
        let subject = shot.map(|shot| (shot.model.clone(), shot.camera));
        Task::spawn(waker, move || {
            plate.expose(subject.as_ref().map(|(model, camera)| (model, *camera)));
            plate
        })
    }

    /// Takes a plate that was drawn elsewhere, and gives up its own.
    pub(super) fn exchange(&mut self, plate: &mut Plate, quality: Quality) {
        std::mem::swap(&mut self.plate, plate);
        self.figures.stats = self.plate.stats;
        if quality == Quality::Moving {
            self.is_slow = self.plate.time > SLOW;
        }
    }

    /// The bytes that show the last picture under the program's present text.
    pub(super) fn encode(&mut self, app: &mut impl App) -> &[u8] {
        self.screen.update_with_text(&self.plate.framebuffer, |grid| app.annotate(grid, &self.figures))
    }

    /// Along a pixel's side.
    fn samples(&self, app: &impl App, stage: &Stage) -> usize {
        let pixels = (stage.pixels[0] * stage.pixels[1]).max(1);
        self.aa.unwrap_or(match stage.quality {
            // These have many pixels in each cell already.
            Quality::Moving if stage.format.mode.is_image() || stage.format.mode == Mode::Ascii => 1,
            Quality::Moving => app.moving_aa(pixels),
            Quality::AtRest => (RESTING_SAMPLES / pixels).isqrt().clamp(1, 4),
        })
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
