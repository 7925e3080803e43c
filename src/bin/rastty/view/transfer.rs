//! Carrying a camera from one model to the next, so that it stays put in the files' own coordinates.
//!
//! Camera units are fitted to each model, so the same place has other numbers in the next.

use std::ops::RangeInclusive;

use glam::{DVec3, Vec3};
use rastty::{Orbit, analysis};

use crate::document::contents::Document;
use crate::ui::projector::Projector;

/// A model whose size has changed by more than this would be a speck, or a wall.
const SIZE_CHANGES: RangeInclusive<f64> = 0.08..=6.0;
/// The share of a model's vertices that has to be in the picture.
const IN_SIGHT: f32 = 0.25;

/// From one document's camera units to another's: a scale, and then an offset.
pub struct Transfer<'a> {
    to: &'a Document,
    scale: f64,
    offset: DVec3,
    /// The new file's units in one of the old file's.
    pub unit_ratio: f64,
}

impl<'a> Transfer<'a> {
    /// `None` if the two have nothing to do with each other.
    pub fn between(from: &Document, to: &'a Document) -> Option<Self> {
        if [from, to].iter().any(|document| document.is_empty() || document.is_built_in()) {
            return None;
        }
        let unit_ratio = from
            .unit
            .and_then(analysis::millimeters_in)
            .zip(to.unit.and_then(analysis::millimeters_in))
            .map_or(1.0, |(from, to)| from / to);
        // Each model's middle in its file's coordinates stood upright, and the camera units in one of those.
        let [(old_middle, old_scale), (new_middle, new_scale)] =
            [from, to].map(|Document { model, .. }| {
                let middle = model.scene().origin + model.bounds().center().as_dvec3();
                (model.up.upright().as_dmat3() * middle, model.to_world().x_axis.as_dvec4().length())
            });
        let scale = unit_ratio * new_scale / old_scale;
        Some(Self { to, scale, offset: (old_middle * unit_ratio - new_middle) * new_scale, unit_ratio })
    }

    pub fn is_same_box(&self) -> bool {
        (self.scale - 1.0).abs() < 1e-5 && self.offset.length() < 1e-5
    }

    pub fn orbit(&self, orbit: Orbit) -> Orbit {
        Orbit {
            target: (orbit.target.as_dvec3() * self.scale + self.offset).as_vec3(),
            distance: (f64::from(orbit.distance) * self.scale) as f32,
            ..orbit
        }
    }

    /// Whether an orbit in the new units shows the new model, or is a close look at a part of it.
    pub fn keeps_in_sight(&self, orbit: &Orbit, aspect: f32) -> bool {
        let model = &self.to.model;
        let projector = Projector::new(model, orbit.camera(), aspect, 1);
        let points = self.to.sample_points();
        let is_seen =
            |&&point: &&Vec3| projector.project(point).is_some_and(|at| (at - 0.5).abs().max_element() < 0.5);
        let seen = points.iter().filter(is_seen).count() as f32 / points.len() as f32;
        let half_size = model.to_world().transform_vector3(model.bounds().size()).abs() / 2.0;
        let aims_at_it = orbit.target.abs().cmple(half_size + orbit.camera().half_height() / 2.0).all();
        SIZE_CHANGES.contains(&self.scale.recip()) && (seen >= IN_SIGHT || aims_at_it)
    }
}
