//! Between the scene's coordinates and the screen, for marks and their labels.

use std::fmt::{self, Display};

use glam::{Mat4, Vec2, Vec3};

use rastty::{Camera, Mark, Model};
use rastty::{Grid, Style, text_width};

/// One frame's view. Screen positions run from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lens {
    pub camera: Camera,
    pub aspect: f32,
    pub to_world: Mat4,
    /// The width of a thin line, in pixels.
    pub pen: f32,
}

impl Lens {
    pub fn new(model: &Model, camera: Camera, aspect: f32, pixel_rows: usize) -> Self {
        Self { camera, aspect, to_world: model.to_world(), pen: (pixel_rows as f32 / 200.0).sqrt().max(1.0) }
    }

    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        self.camera.project(self.to_world.transform_point3(point), self.aspect)
    }

    /// The point under a screen position, as far away as the target.
    pub fn unproject(&self, at: Vec2) -> Vec3 {
        let [right, up, _] = self.camera.axes();
        let offset = (at * 2.0 - 1.0) * Vec2::new(self.aspect, -1.0) * self.camera.half_height();
        self.to_scene(self.camera.target + right * offset.x + up * offset.y - self.to_world.w_axis.truncate())
    }

    /// A vector in camera units, in the scene's coordinates.
    pub fn to_scene(self, vector: Vec3) -> Vec3 {
        // The matrix only turns and scales evenly, so this inverts it without cubing the scale.
        self.to_world.transpose().transform_vector3(vector / self.scale()) / self.scale()
    }

    /// Camera units in one of the file's.
    pub fn scale(&self) -> f32 {
        self.to_world.x_axis.x
    }

    /// A thin line that shows through the model.
    pub fn line(&self, ends: [Vec3; 2], color: [u8; 3]) -> Mark {
        Mark { ends, color, width: self.pen, on_top: true }
    }
}

/// The part of a grid that the picture covers.
pub struct Sheet<'a> {
    pub grid: &'a mut Grid,
    pub rows: usize,
}

impl Sheet<'_> {
    /// Centres text on a screen position, and nudges it inside the picture.
    pub fn label(&mut self, at: Option<Vec2>, text: impl Display, style: Style) {
        let Some(at) = at.filter(|at| (*at - 0.5).abs().max_element() <= 0.6) else { return };
        let (columns, width) = (self.grid.columns(), text_width(&text));
        let column = (at.x * columns as f32 - width as f32 / 2.0).round() as usize;
        let row = ((at.y * self.rows as f32) as usize).min(self.rows.saturating_sub(1));
        self.grid.text(column.min(columns.saturating_sub(width)), row, text, style);
    }
}

/// Coloured letters on the panel's background.
pub fn ink(color: [u8; 3]) -> Style {
    Style { foreground: color, ..Style::PANEL }
}

/// A measurement to four or more significant digits, without trailing zeros.
pub struct Figure(pub f64);

impl Display for Figure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let size = self.0.abs();
        if out.sign_plus() && self.0 > 0.0 {
            out.write_str("+")?;
        }
        if size == 0.0 {
            out.write_str("0")
        } else if (1e-4..1e9).contains(&size) {
            let scale = 10_f64.powi((3 - size.log10().floor() as i32).max(0));
            write!(out, "{}", (self.0 * scale).round() / scale)
        } else {
            write!(out, "{:.3e}", self.0)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_four_digits() {
        let shown =
            [0.0, 2.0, 0.155_698, 19.999_999, 123_456.7, -0.001_234_56, 3e-7].map(|n| Figure(n).to_string());
        assert_eq!(shown, ["0", "2", "0.1557", "20", "123457", "-0.001235", "3.000e-7"]);
    }
}
