//! A loaded model with its name, its units and its place in its animation.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use glam::{Mat4, Vec3};
use rastty::load::{self, Counts, Loaded, printable};
use rastty::scene::{Bounds, Scene};
use rastty::{Model, Outline};

use super::comparison::Comparison;
use super::defects::Defects;
use super::folders::name_of;
use super::playback::Playback;
use crate::options::overrides::Overrides;
use crate::session::Deferred;
use crate::ui::numbers::Rounded;

/// Clones share the heavy data.
#[derive(Clone)]
pub struct Document {
    pub name: String,
    pub model: Model,
    pub playback: Playback,
    /// The unit of length, where the file states one.
    pub unit: Option<&'static str>,
    pub warnings: Vec<String>,
    /// The files that it was read from or refers to.
    pub files: Vec<PathBuf>,
    /// How the user wants a file of its kind shown.
    pub overrides: Overrides,
    /// Set if the model holds two versions.
    pub comparison: Option<Comparison>,
    /// What the file is, and how much it holds.
    pub stated: Option<(load::Format, Counts)>,
    /// Found when they are first asked for.
    pub defects: Deferred<Defects>,
    /// What [`Scene::outline`] found.
    points: Arc<[Vec3]>,
    bounds: OnceLock<Bounds>,
    /// The clip and the time that the model is posed at.
    posed: (Option<usize>, f32),
}

impl Document {
    /// Fails if the model lacks a clip or an object that the overrides name.
    pub fn of_file(path: &Path, loaded: Loaded, overrides: Overrides) -> Result<Self, String> {
        let Loaded { scene, format, unit, counts, warnings, files, .. } = loaded;
        let document = Self::new(name_of(path), scene, unit, overrides);
        let document = document.map_err(|error| format!("{}: {error}", path.display()))?;
        Ok(Self { warnings, files, stated: Some((format, counts)), ..document })
    }

    /// Fails as [`Document::of_file`] does.
    pub fn new(
        name: String,
        scene: Scene,
        unit: Option<&'static str>,
        overrides: Overrides,
    ) -> Result<Self, String> {
        let motion = &overrides.motion;
        let playback = Playback::new(&scene, motion.animation.as_deref(), motion.time)?;
        let mut document = Self { playback, unit, ..Self::of(name, scene, overrides) };
        document.model.hidden =
            named_objects(&document.model.scene().objects, &document.overrides.inspection.hide)?;
        Ok(document)
    }

    /// Stands in for a model that has not loaded.
    pub fn empty(name: String, overrides: Overrides) -> Self {
        Self::of(name, Scene::default(), overrides)
    }

    fn of(name: String, mut scene: Scene, overrides: Overrides) -> Self {
        let points = scene.outline();
        // The model would go through every vertex again to find this box.
        scene.frame.get_or_insert_with(|| Bounds::around(points.iter().copied()));
        let mut model = Model::new(scene);
        model.up = overrides.camera.up.unwrap_or(model.up);
        Self {
            name,
            model,
            playback: Playback::default(),
            unit: None,
            warnings: Vec::new(),
            files: Vec::new(),
            overrides,
            comparison: None,
            stated: None,
            defects: Deferred::default(),
            points: points.into(),
            bounds: OnceLock::new(),
            posed: (None, 0.0),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.model.scene().instances.is_empty()
    }

    pub fn is_built_in(&self) -> bool {
        self.stated.is_some_and(|(format, _)| format == load::Format::BuiltIn)
    }

    /// What follows a length: a space and the unit, or nothing.
    pub fn unit_suffix(&self) -> String {
        self.unit.map(|unit| format!(" {unit}")).unwrap_or_default()
    }

    /// The metres in its unit, where the file states one.
    pub fn metres(&self) -> Option<f64> {
        let units = [
            ("µm", 1e-6),
            ("um", 1e-6),
            ("mm", 1e-3),
            ("cm", 0.01),
            ("in", 0.0254),
            ("ft", 0.3048),
            ("m", 1.0),
        ];
        units.into_iter().find(|unit| Some(unit.0) == self.unit).map(|unit| unit.1)
    }

    /// What names an object on the command line: its name if no other has that, or else its number.
    pub fn object_argument(&self, object: usize) -> String {
        let objects = &self.model.scene().objects;
        let name = &objects[object];
        let is_clear = !name.is_empty()
            && printable(name) == *name
            && objects.iter().filter(|other| *other == name).count() == 1;
        if is_clear { name.clone() } else { (object + 1).to_string() }
    }

    /// The box around all of the model at rest, in the scene's coordinates.
    pub fn bounds(&self) -> Bounds {
        *self.bounds.get_or_init(|| self.model.scene().bounds())
    }

    /// A length or a coordinate of this model, without the noise of `f32`.
    pub fn rounded(&self, value: impl Into<f64>) -> Rounded {
        Rounded::within(value.into(), self.model.bounds().size().max_element())
    }

    /// Such as `60 × 40 × 20 mm`.
    pub fn dimensions(&self) -> String {
        let [x, y, z] = self.bounds().size().to_array().map(|side| self.rounded(side));
        format!("{x} × {y} × {z}{}", self.unit_suffix())
    }

    /// What a view has to hold: the model in all its motion, and perhaps its box.
    pub fn outline(&self, with_box: bool) -> Outline {
        let corners = (with_box && !self.is_empty()).then(|| self.bounds().corners());
        let points: Vec<_> = self.points.iter().chain(corners.iter().flatten()).copied().collect();
        // A comparison leaves room for its legend and its names.
        let margin = Mat4::from_scale(Vec3::splat(if self.comparison.is_some() { 1.08 } else { 1.0 }));
        Outline::around(&points, margin * self.model.to_world())
    }

    /// A sample of its vertices, in the scene's coordinates.
    pub fn sample_points(&self) -> &[Vec3] {
        &self.points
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

/// For each object, whether one of `wanted` is its name, or else its number from 1.
fn named_objects(objects: &[String], wanted: &[String]) -> Result<Vec<bool>, String> {
    let mut chosen = vec![false; objects.len()];
    for name in wanted {
        if objects.contains(name) {
            chosen.iter_mut().zip(objects).for_each(|(chosen, object)| *chosen |= object == name);
            continue;
        }
        let numbered = name.parse::<usize>().ok().and_then(|number| chosen.get_mut(number.checked_sub(1)?));
        *numbered.ok_or_else(|| format!("no object \"{name}\"; `rastty info` lists them"))? = true;
    }
    Ok(chosen)
}
