//! A model that is ready to be shown, and what is known about it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use glam::{Mat4, Vec3};

use super::comparison::Comparison;
use super::exhibit::Setup;
use super::lens::Figure;
use super::playback::Playback;
use super::source::name_of;
use rastty::Model;
use rastty::Outline;
use rastty::load::{Counts, Format, Loaded};
use rastty::scene::{Bounds, Scene};

/// Clones share the heavy data.
#[derive(Clone)]
pub struct Subject {
    pub name: String,
    pub model: Model,
    pub playback: Playback,
    /// What follows a length: a space and the unit, or nothing.
    pub unit: String,
    pub warnings: Vec<String>,
    /// The files that it was read from.
    pub files: Vec<PathBuf>,
    /// Set if the model holds two versions.
    pub comparison: Option<Comparison>,
    stated: Option<(Format, Counts)>,
    /// What [`Scene::outline`] found.
    points: Arc<[Vec3]>,
    bounds: OnceLock<Bounds>,
    /// The clip and the time that the model is posed at.
    posed: (Option<usize>, f32),
}

impl Subject {
    /// Fails if the model lacks the clip that was asked for.
    pub fn of_file(path: &Path, loaded: Loaded, setup: &Setup) -> Result<Self, String> {
        let Loaded { scene, format, unit, counts, warnings, files, .. } = loaded;
        let playback = Playback::new(&scene, setup.clip.as_deref(), setup.time);
        let playback = playback.map_err(|error| format!("{}: {error}", path.display()))?;
        let mut subject = Self::of(name_of(path), scene, unit);
        subject.model.up = setup.up.unwrap_or(subject.model.up);
        Ok(Self { playback, warnings, files, stated: Some((format, counts)), ..subject })
    }

    /// `both` is the scene that came with the comparison.
    pub fn of_comparison(comparison: Comparison, both: Scene, unit: Option<&str>) -> Self {
        let subject = Self::of(comparison.versions[1].name.clone(), both, unit);
        Self { comparison: Some(comparison), ..subject }
    }

    /// Stands in for a model that has not loaded.
    pub fn empty(name: String) -> Self {
        Self::of(name, Scene::default(), None)
    }

    fn of(name: String, mut scene: Scene, unit: Option<&str>) -> Self {
        let points = scene.outline();
        // The model would go through every vertex again to find this box.
        scene.frame.get_or_insert_with(|| Bounds::around(points.iter().copied()));
        Self {
            name,
            model: Model::new(scene),
            playback: Playback::default(),
            unit: unit.map(|unit| format!(" {unit}")).unwrap_or_default(),
            warnings: Vec::new(),
            files: Vec::new(),
            comparison: None,
            stated: None,
            points: points.into(),
            bounds: OnceLock::new(),
            posed: (None, 0.0),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.model.scene().instances.is_empty()
    }

    /// The box around all of the model at rest, in the scene's coordinates.
    pub fn bounds(&self) -> Bounds {
        *self.bounds.get_or_init(|| self.model.scene().bounds())
    }

    /// What a view has to hold: the model in all its motion, and perhaps its box.
    pub fn outline(&self, with_box: bool) -> Outline {
        let corners = (with_box && !self.is_empty()).then(|| self.bounds().corners());
        let points: Vec<_> = self.points.iter().chain(corners.iter().flatten()).copied().collect();
        // A comparison leaves room for its legend and its names.
        let margin = Mat4::from_scale(Vec3::splat(if self.comparison.is_some() { 1.08 } else { 1.0 }));
        Outline::around(&points, margin * self.model.to_world())
    }

    /// Brings the model to the playback's moment, or else to its pose at rest.
    pub fn pose(&mut self, at_rest: bool) {
        let moment @ (clip, seconds) = if at_rest { (None, 0.0) } else { self.playback.moment() };
        if std::mem::replace(&mut self.posed, moment) != moment {
            self.model.set_time(clip, seconds);
        }
    }

    /// Labelled lines for the panel.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        if let Some(comparison) = &self.comparison {
            let change = |(name, _, [old, new]): (_, _, [f64; 2])| {
                (name, format!("{} → {}", Figure(old), Figure(new)))
            };
            return comparison.changes().map(change).collect();
        }
        let Some((format, counts)) = self.stated else { return Vec::new() };
        let scene = self.model.scene();
        let size =
            self.bounds().size().as_dvec3().to_array().map(|side| format!("{}{}", Figure(side), self.unit));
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
        [("format", format.to_string())].into_iter().chain(sizes).chain(numbers).collect()
    }
}
