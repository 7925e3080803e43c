//! Small pictures of many models, with their names, in rows.

use crate::messages::notify;
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::Vec2;
use rastty::load::Progress;
use rastty::{Background, Framebuffer, Grid, Presenter, Quality, Stats, Style, Target};

use super::state::ViewState;
use super::turntable::Turntable;
use crate::document::contents::Document;
use crate::document::folders::name_of;
use crate::document::loader::Loader;
use crate::export::mosaic::Mosaic;
use crate::export::source::FrameSource;
use crate::messages::with_bar;
use crate::ui::labels::Labels;
use crate::ui::text::Tail;

/// The cells of a thumbnail with its name and the gap beside it, where there is a choice.
pub const THUMBNAIL_CELLS: [usize; 2] = [20, 7];
/// The least that still shows something.
const SMALLEST: [usize; 2] = [8, 4];

/// A model as it would open.
pub fn draw_thumbnail(document: Document, presenter: &mut Presenter, target: Target) {
    Turntable::new(ViewState::new(document)).draw(0.0, presenter, target, Quality::Still);
}

/// Equal places for thumbnails on a mosaic.
#[derive(Clone, Copy, PartialEq)]
pub struct ThumbnailLayout {
    pub mosaic: Mosaic,
    /// How many there are in a row, and how many rows.
    pub counts: [usize; 2],
}

impl ThumbnailLayout {
    /// As many as fit at about this size.
    pub fn of_size(mosaic: Mosaic, cells: [usize; 2]) -> Self {
        Self { mosaic, counts: [0, 1].map(|axis| (mosaic.cells()[axis] / cells[axis]).max(1)) }
    }

    /// The largest at which so many fit. `None` if they would be too small.
    pub fn holding(mosaic: Mosaic, count: usize) -> Option<Self> {
        let layouts = (1..=count).map(|across| Self { mosaic, counts: [across, count.div_ceil(across)] });
        let fitting =
            layouts.filter(|layout| layout.pitch()[0] >= SMALLEST[0] && layout.pitch()[1] >= SMALLEST[1]);
        // A cell is about twice as high as wide, and most models are wider than high.
        fitting.max_by_key(|layout| (2 * layout.pitch()[0]).min(5 * layout.pitch()[1]))
    }

    /// The cells from one to the next.
    fn pitch(self) -> [usize; 2] {
        [0, 1].map(|axis| (self.mosaic.cells()[axis] / self.counts[axis]).max(1))
    }

    fn picture_cells(self) -> [usize; 2] {
        self.pitch().map(|cells| (cells - 1).max(1))
    }

    fn corner(self, place: usize) -> [usize; 2] {
        [place % self.counts[0] * self.pitch()[0], place / self.counts[0] * self.pitch()[1]]
    }

    pub fn places(self) -> usize {
        self.counts[0] * self.counts[1]
    }

    pub fn place_at(self, [column, row]: [usize; 2]) -> Option<usize> {
        let [across, down] = [column / self.pitch()[0], row / self.pitch()[1]];
        (across < self.counts[0] && down < self.counts[1]).then_some(down * self.counts[0] + across)
    }

    pub fn target(self) -> Target {
        self.mosaic.tile(self.picture_cells())
    }

    pub fn paste(self, whole: &mut Framebuffer, picture: &Framebuffer, place: usize) {
        self.mosaic.paste(whole, picture, self.corner(place));
    }

    /// Writes a name under a picture, and a remark in place of one that is not there.
    pub fn label(
        self,
        labels: &mut Labels,
        place: usize,
        name: impl Display,
        style: Style,
        remark: Option<(&str, Style)>,
    ) {
        let counts = [labels.columns, labels.rows];
        let scaled = |cells: [usize; 2]| {
            [0, 1].map(|axis| cells[axis] * counts[axis] / self.mosaic.cells()[axis].max(1))
        };
        let [columns, rows] = scaled(self.picture_cells());
        let mut tile =
            Labels { grid: labels.grid, corner: scaled(self.corner(place)), columns, rows: rows + 1 };
        tile.label(Some(Vec2::new(0.5, 1.0)), Tail(&name.to_string(), columns), style);
        if let Some((remark, style)) = remark {
            tile.label(Some(Vec2::splat(0.45)), Tail(remark, columns), style);
        }
    }
}

/// Thumbnails to print or export. It holds one model at a time.
pub struct ContactSheet<'a> {
    paths: &'a [PathBuf],
    loader: &'a Loader,
    layout: ThumbnailLayout,
    background: Background,
    /// The pictures, once they are drawn.
    whole: Framebuffer,
    files: Vec<PathBuf>,
    /// For each model, whether it could be read.
    pub were_read: Vec<bool>,
}

impl<'a> ContactSheet<'a> {
    pub fn new(
        paths: &'a [PathBuf],
        loader: &'a Loader,
        layout: ThumbnailLayout,
        background: Background,
    ) -> Self {
        Self {
            paths,
            loader,
            layout,
            background,
            whole: Framebuffer::new(0, 0),
            files: paths.to_vec(),
            were_read: Vec::new(),
        }
    }

    /// Reads and draws the models, and reports those that cannot be read.
    pub fn fill(&mut self) {
        self.layout.mosaic.begin(&mut self.whole, self.background);
        let mut presenter = Presenter::new();
        let mut errors = Vec::new();
        let done = AtomicUsize::new(0);
        let count = self.paths.len() as f32;
        with_bar(
            "drawing",
            || done.load(Ordering::Relaxed) as f32 / count,
            || {
                for (place, path) in self.paths.iter().enumerate() {
                    let outcome = self.loader.open(path, &Progress::default()).map(|document| {
                        self.files.extend_from_slice(&document.files);
                        presenter.aa = document.overrides.look.aa;
                        draw_thumbnail(document, &mut presenter, self.layout.target());
                        self.layout.paste(&mut self.whole, presenter.framebuffer(), place);
                    });
                    self.were_read.push(outcome.map_err(|error| errors.push(error)).is_ok());
                    done.store(place + 1, Ordering::Relaxed);
                }
            },
        );
        errors.iter().for_each(notify);
    }
}

impl FrameSource for ContactSheet<'_> {
    fn draw(&mut self, _phase: f32, presenter: &mut Presenter, _target: Target, _quality: Quality) -> Stats {
        std::mem::swap(presenter.framebuffer_mut(), &mut self.whole);
        Stats::default()
    }

    fn files(&self) -> Vec<PathBuf> {
        self.files.clone()
    }

    fn annotate(&self, grid: &mut Grid) {
        let rows = grid.rows();
        let labels = &mut Labels::new(grid, rows);
        for (place, (path, &was_read)) in self.paths.iter().zip(&self.were_read).enumerate() {
            self.layout.label(
                labels,
                place,
                name_of(path),
                Style::PANEL,
                (!was_read).then_some(("unreadable", Style::ALERT)),
            );
        }
    }
}
