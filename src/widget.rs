//! A model in a ratatui application.

use ratatui_core::buffer::Buffer;
use ratatui_core::layout::Rect;
use ratatui_core::style;
use ratatui_core::widgets::Widget;

use crate::cells::{Color, Format, Grid, Mode};
use crate::orbit::{Hold, Orbit, Outline};
use crate::present::{Presenter, Quality, Target};
use crate::render::{Model, Settings};

/// A ratatui widget that draws a model. Keep it between frames, and render `&mut` it.
///
/// ```
/// use ratatui::{buffer::Buffer, layout::Rect, widgets::Widget};
///
/// let torus = rastty::builtin("torus").unwrap();
/// let mut view = rastty::ModelView::new(rastty::Model::new(torus.scene));
/// view.orbit.turn(10.0, 0.0);
///
/// let mut buffer = Buffer::empty(Rect::new(0, 0, 40, 12));
/// (&mut view).render(buffer.area, &mut buffer);
/// ```
pub struct ModelView {
    /// What is drawn.
    pub model: Model,
    /// Where it is seen from.
    pub orbit: Orbit,
    /// How it looks.
    pub settings: Settings,
    /// Which characters and colours are used. The modes that send images fall back to half blocks.
    pub format: Format,
    /// Whether the orbit's distance and target are fitted to the area. Turn it off to zoom or pan.
    pub fit: bool,
    outline: Outline,
    /// The model as it was when `outline` was taken.
    measured: Model,
    presenter: Presenter,
    grid: Grid,
}

impl ModelView {
    /// A three-quarter view that fills whatever area it is given.
    pub fn new(model: Model) -> Self {
        let outline = Outline::of(&model);
        let (yaw, pitch) = outline.opening_view();
        Self {
            measured: model.clone(),
            model,
            orbit: Orbit { yaw, pitch, ..Orbit::default() },
            settings: Settings::default(),
            format: Format { thin_lines: true, ..Format::default() },
            fit: true,
            outline,
            presenter: Presenter::new(),
            grid: Grid::new(Format::default(), 0, 0),
        }
    }
}

impl Widget for &mut ModelView {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let area = area.intersection(buffer.area);
        if area.is_empty() {
            return;
        }
        let mode = if self.format.mode.is_image() { Mode::Half } else { self.format.mode };
        let format = Format { mode, ..self.format };
        let (columns, rows) = (area.width.into(), area.height.into());
        if (*self.grid.format(), self.grid.columns(), self.grid.rows()) != (format, columns, rows) {
            self.grid = Grid::new(format, columns, rows);
        }
        let target = Target::Cells(format, [columns, rows]);
        if self.fit {
            if !self.model.shares_scene_with(&self.measured) || self.model.up != self.measured.up {
                self.outline = Outline::of(&self.model);
                self.measured = self.model.clone();
            }
            self.orbit.fit(&self.outline, target.aspect(), Hold::Turn);
        }
        // Some modes need fewer samples than the default.
        self.presenter.aa = Some(self.settings.aa).filter(|&aa| aa != Settings::default().aa);
        self.presenter.present(&self.model, &self.orbit.camera(), &self.settings, target, Quality::Moving);
        self.grid.draw(self.presenter.framebuffer());
        for (position, cell) in area.positions().zip((0..rows).flat_map(|row| self.grid.row(row))) {
            buffer[position]
                .set_char(cell.glyph)
                .set_fg(color(cell.foreground))
                .set_bg(color(cell.background));
        }
    }
}

fn color(color: Color) -> style::Color {
    match (color.index(), color.to_rgb()) {
        (Some(index), _) => style::Color::Indexed(index),
        (None, Some([red, green, blue])) => style::Color::Rgb(red, green, blue),
        (None, None) => style::Color::Reset,
    }
}
