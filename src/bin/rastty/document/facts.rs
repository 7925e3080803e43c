//! A document's figures in words.

use glam::DVec3;

use super::contents::Document;
use crate::ui::numbers::{Rounded, coordinate, unit_suffix};

impl Document {
    /// What follows a length: a space and the unit, or nothing.
    pub fn unit_suffix(&self) -> String {
        unit_suffix(self.unit, 1)
    }

    /// A length or a coordinate of this model, without the noise of `f32`.
    pub fn rounded(&self, value: impl Into<f64>) -> Rounded {
        Rounded::within(value.into(), self.model.bounds().size().max_element())
    }

    /// A point of the scene in the file's coordinates, such as `12, 0, -3.5`.
    pub fn place(&self, point: DVec3) -> String {
        let size = self.model.bounds().size().max_element();
        (self.model.scene().origin + point).to_array().map(|value| coordinate(value, size)).join(", ")
    }

    /// Such as `60 × 40 × 20 mm`.
    pub fn dimensions(&self) -> String {
        let [x, y, z] = self.bounds().size().to_array().map(|side| self.rounded(side));
        format!("{x} × {y} × {z}{}", self.unit_suffix())
    }

    /// Labelled lines for the panel.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        if let Some(comparison) = &self.comparison {
            return comparison.facts();
        }
        let scene = self.model.scene();
        let counts = self.stated.map(|(_, counts)| counts).unwrap_or_default();
        let size = self
            .bounds()
            .size()
            .to_array()
            .map(|side| format!("{}{}", self.rounded(side), self.unit_suffix()));
        let numbers = [
            ("triangles", counts.triangles as usize),
            ("lines", counts.lines as usize),
            ("points", counts.points as usize),
            ("vertices", counts.vertices as usize),
            ("materials", scene.materials.len()),
            ("textures", scene.images.len()),
            ("clips", scene.clips.len()),
            ("warnings", self.warnings.len()),
        ];
        let numbers = numbers.into_iter().filter(|&(_, n)| n > 0).map(|(label, n)| (label, n.to_string()));
        let sizes = ["size x", "     y", "     z"].into_iter().zip(size);
        let format = self.stated.map(|(format, _)| ("format", format.to_string()));
        format.into_iter().chain(sizes).chain(numbers).collect()
    }
}
