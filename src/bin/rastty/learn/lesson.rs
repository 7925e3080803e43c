//! The state of the lesson, and its screen: panels above, and text below.

use std::path::PathBuf;

use glam::{UVec2, Vec2};
use rastty::{
    Camera, Format, Grid, Hold, Orbit, Outline, Presenter, Quality, Settings, Stats, Style, Target,
    text_width,
};

use super::examples::{Example, Examples};
use super::inspect::Picked;
use super::panels::{self, PanelSource};
use super::steps::Step;
use super::triangles::Framing;
use crate::export::source::FrameSource;
use crate::ui::text::wrapped;

/// A title, three lines of explanation, and the counts.
const TEXT_ROWS: usize = 5;
const INSPECTOR_COLUMNS: usize = 34;

/// What the last frame found, for its text.
#[derive(Default)]
struct Findings {
    /// The columns and the rows of a panel.
    panel_size: [usize; 2],
    labels: Vec<&'static str>,
    counts: String,
    facts: Vec<(&'static str, String)>,
    /// The picked pixel's cell on the screen, and its place from 0 to 1 in its panel.
    cursor: ([usize; 2], Vec2),
    pixels: UVec2,
}

pub struct Lesson {
    pub step: Step,
    /// Its yaw and its pitch. The distance follows from `zoom`.
    pub orbit: Orbit,
    pub zoom: f32,
    pub is_inspecting: bool,
    /// From 0 to 1 in the camera's panel. Until it is moved, it stays on the model.
    cursor: Option<Vec2>,
    examples: Examples,
    files: Vec<PathBuf>,
    /// One draws the panels, and one the picture that is picked from.
    presenters: [Presenter; 2],
    found: Findings,
}

impl Lesson {
    pub fn new(examples: Examples, files: Vec<PathBuf>, step: Step) -> Self {
        let (yaw, pitch) = examples.for_step(Step::Vertices).outline.opening_view();
        Self {
            step,
            orbit: Orbit { yaw, pitch, ..Orbit::default() },
            zoom: 1.0,
            is_inspecting: false,
            cursor: None,
            examples,
            files,
            presenters: Default::default(),
            found: Findings::default(),
        }
    }

    /// Moves the cursor right and down by pixels.
    pub fn move_cursor(&mut self, by: Vec2) {
        self.cursor = Some(
            (self.found.cursor.1 + by / self.found.pixels.max(UVec2::ONE).as_vec2())
                .clamp(Vec2::ZERO, Vec2::ONE),
        );
        self.found.cursor.1 = self.cursor.unwrap_or_default();
        self.is_inspecting = true;
    }

    /// Picks the upper pixel of a cell, in whichever panel.
    pub fn point_at(&mut self, column: usize, row: usize) {
        let [columns, rows] = self.found.panel_size.map(|side| side.max(1));
        if row < rows {
            self.cursor = Some(
                Vec2::new((column % columns) as f32 + 0.5, row as f32 + 0.25)
                    / Vec2::new(columns as f32, rows as f32),
            );
            self.is_inspecting = true;
        }
    }

    fn camera(&self, outline: &Outline, aspect: f32) -> Camera {
        // A wide lens makes perspective plain, and from close by the view's border cuts the model.
        let (fov, nearness) = match self.step {
            Step::Interpolation => (70.0, 1.1),
            Step::Frustum | Step::Culling => (45.0, 1.0),
            Step::Clipping => (45.0, 1.6),
            _ => (self.orbit.fov, 1.0),
        };
        let mut orbit = Orbit { fov, ..self.orbit };
        orbit.fit(outline, aspect, Hold::Turn);
        orbit.zoom(self.zoom * nearness);
        orbit.camera()
    }

    fn draw_panels(
        &mut self,
        screen: &mut Presenter,
        format: Format,
        [columns, rows]: [usize; 2],
        quality: Quality,
    ) {
        let (count, main) = panels::layout(self.step);
        let panel_size = [columns / count, rows.saturating_sub(TEXT_ROWS)];
        self.found = Findings { panel_size, ..Findings::default() };
        if panel_size.contains(&0) {
            return;
        }
        let target = Target::Cells(format, panel_size);
        let Example { model, outline } = self.examples.for_step(self.step);
        let pixels = UVec2::from(target.pixels().map(|side| side as u32));
        let projection =
            Framing { camera: self.camera(outline, target.aspect()), aspect: target.aspect(), pixels };

        let [presenter, picker] = &mut self.presenters;
        picker.aa = Some(1);
        picker.framebuffer_mut().keep_surfaces(true);
        picker.present(model, &projection.camera, &panels::plain(), target, Quality::Still);
        let picked = &Picked::new(self.cursor, self.step, picker.framebuffer(), model, &projection);
        let (panels, counts) =
            PanelSource { model, projection, picture: picker.framebuffer(), picked }.panels(self.step);

        let [column, row] = picked.cell(&format);
        self.found.cursor =
            ([main * panel_size[0] + column, row], (picked.pixel.as_vec2() + 0.5) / pixels.as_vec2());
        self.found.pixels = pixels;
        self.found.counts = counts;
        for (number, panel) in panels.iter().enumerate() {
            presenter.aa = Some(panel.settings.aa).filter(|&aa| aa != Settings::default().aa);
            presenter.present(&panel.model, &panel.camera, &panel.settings, target, quality);
            screen.framebuffer_mut().paste(presenter.framebuffer(), [number * pixels.x as usize, 0]);
            self.found.labels.push(panel.label);
            if number == main {
                self.found.facts = picked.facts(model, presenter.framebuffer(), format);
            }
        }
        if self.step == Step::Cells {
            self.found.counts = picked.encoded(picker.framebuffer(), format).1;
        }
    }

    fn draw_inspector(&self, grid: &mut Grid) {
        let Findings { facts, cursor: ([column, _], _), .. } = &self.found;
        let room = INSPECTOR_COLUMNS - 13;
        let lines = facts.iter().flat_map(|(name, value)| {
            wrapped(value, room).zip(std::iter::once(*name).chain(std::iter::repeat("")))
        });
        // On the side that the cursor is not.
        let left =
            if 2 * column < grid.columns() { grid.columns().saturating_sub(INSPECTOR_COLUMNS) } else { 0 };
        let top = self.found.panel_size[1].saturating_sub(lines.clone().count() + 2);
        grid.panel(left, top, INSPECTOR_COLUMNS, lines.clone().count() + 2, "the pixel at +");
        for ((value, name), row) in lines.zip(top + 1..) {
            grid.text(left + 2, row, name, Style::DIM);
            grid.text(left + 11, row, value, Style::PANEL);
        }
    }
}

impl FrameSource for Lesson {
    fn draw(&mut self, phase: f32, presenter: &mut Presenter, target: Target, quality: Quality) -> Stats {
        presenter.clear(target);
        if let Target::Cells(format, cells) = target {
            let yaw = self.orbit.yaw;
            self.orbit.yaw += 360.0 * phase;
            self.draw_panels(presenter, format, cells, quality);
            self.orbit.yaw = yaw;
        }
        Stats::default()
    }

    fn files(&self) -> Vec<PathBuf> {
        self.files.clone()
    }

    fn annotate(&self, grid: &mut Grid) {
        let Findings { panel_size: [panel_columns, top], labels, counts, cursor: ([column, row], _), .. } =
            &self.found;
        for (number, label) in labels.iter().enumerate().filter(|(_, label)| !label.is_empty()) {
            grid.text(number * panel_columns, 0, format_args!(" {label} "), Style::PANEL);
        }
        grid.fill(labels.len() * panel_columns, 0, grid.columns(), *top, Style::PANEL);
        if self.is_inspecting || matches!(self.step, Step::Coverage | Step::Interpolation | Step::Cells) {
            grid.text(*column, *row, '+', Style { foreground: [255; 3], background: Some([0; 3]) });
        }
        if self.is_inspecting {
            self.draw_inspector(grid);
        }

        let (text, columns) = (self.step.text(), grid.columns());
        grid.fill(0, *top, columns, TEXT_ROWS, Style::PANEL);
        let title = format!("{}/{}  {}", self.step as usize + 1, Step::all().len(), text.title);
        grid.text(columns.saturating_sub(text_width(text.source) + 1), *top, text.source, Style::DIM);
        grid.text(1, *top, title, Style::ACCENT);
        for (line, row) in wrapped(text.explanation, columns.saturating_sub(2)).take(3).zip(top + 1..) {
            grid.text(1, row, line, Style::PANEL);
        }
        grid.text(1, top + 4, counts, Style { foreground: [150, 235, 255], ..Style::PANEL });
    }
}
