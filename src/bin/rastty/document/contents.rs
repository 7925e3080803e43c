//! A loaded model with its name, its units and its place in its animation.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use glam::{Mat4, Vec3};
use rastty::analysis::{Finding, Part};
use rastty::load::{self, Counts};
use rastty::scene::{Bounds, ColorBy, Environment, Legend, Panorama, Rig, Scene};
use rastty::{Model, Outline};

use super::coloring::{ColorKey, ColoredModel, Coloring, Recoloring};
use super::comparison::Comparison;
use super::defects::Defects;
use super::groups::{Groups, Visibility};
use super::playback::Playback;
use super::printability::Answers;
use crate::options::overrides::Overrides;
use crate::session::Deferred;
use crate::terminal::Waker;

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
    /// The files, if it holds several.
    pub parts: Vec<Part>,
    pub visibility: Visibility,
    /// The one of the scene's cameras that it is seen through.
    pub camera: Option<usize>,
    pub uses_own_lights: bool,
    pub panorama: Option<Arc<Panorama>>,
    pub color_by: Option<ColorBy>,
    pub shows_thickness: bool,
    pub recoloring: Recoloring,
    /// What `check` would say of the file, beside its shape.
    pub file_findings: Vec<Finding>,
    /// These are found when they are first asked for.
    pub defects: Deferred<Defects>,
    pub answers: Deferred<Answers>,
    /// What [`Scene::outline`] found.
    pub(super) points: Arc<[Vec3]>,
    /// The same for a robot whose joints have been moved.
    pub(super) moved_points: Vec<Vec3>,
    pub(super) bounds: OnceLock<Bounds>,
    /// The clip and the time that the model is posed at.
    pub(super) posed: (Option<usize>, f32),
}

impl Document {
    /// Stands in for a model that has not loaded.
    pub fn empty(name: String, overrides: Overrides) -> Self {
        Self::of(name, Scene::default(), overrides)
    }

    /// Takes only the up axis from the overrides.
    pub(super) fn of(name: String, mut scene: Scene, overrides: Overrides) -> Self {
        let points = scene.outline();
        // The model would go through every vertex again to find this box.
        scene.frame.get_or_insert_with(|| Bounds::around(points.iter().copied()));
        let mut model = Model::new(scene);
        model.up = overrides.camera.up.unwrap_or(model.up);
        let shown = vec![false; model.scene().objects.len()];
        Self {
            name,
            model,
            parts: Vec::new(),
            visibility: Visibility { hidden: shown.clone(), translucent: shown },
            camera: None,
            uses_own_lights: false,
            panorama: None,
            color_by: None,
            shows_thickness: false,
            recoloring: Recoloring::default(),
            file_findings: Vec::new(),
            answers: Deferred::default(),
            playback: Playback::default(),
            unit: None,
            warnings: Vec::new(),
            files: Vec::new(),
            overrides,
            comparison: None,
            stated: None,
            defects: Deferred::default(),
            points: points.into(),
            moved_points: Vec::new(),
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

    pub fn groups(&self) -> Groups<'_> {
        Groups { scene: self.model.scene(), parts: &self.parts }
    }

    /// Gives the model the lights and the environment that are chosen.
    pub fn relight(&mut self) {
        let scene = self.model.scene();
        let mut rig = if self.uses_own_lights { Rig::of(&scene.lights) } else { scene.rig.clone() };
        if let Some(panorama) = &self.panorama {
            rig.environment = Environment::Panorama(panorama.clone());
            // The panorama has its own sun.
            rig.lights.retain(|_| self.uses_own_lights);
        }
        self.model.rig = rig;
    }

    /// The colouring by a field. The range and the hidden classes of the overrides are for the first.
    pub fn color_by_field(&self, name: &str) -> ColorBy {
        let fields = &self.overrides.fields;
        let first = fields.color_by.as_deref().or(self.model.scene().default_field());
        let is_first = first.is_some_and(|first| first.eq_ignore_ascii_case(name));
        let hidden = if is_first { fields.hide_class.clone() } else { Vec::new() };
        ColorBy { name: name.to_owned(), range: fields.range.filter(|_| is_first), hidden }
    }

    /// Works towards the colouring that is chosen, and says whether the picture has changed.
    pub fn recolor(&mut self, waker: Option<&Waker>) -> bool {
        let field = self.color_by.clone().map(|by| Coloring::Field(by, self.model.up));
        let coloring = self.shows_thickness.then_some(Coloring::Thickness).or(field);
        self.recoloring.request(coloring, &self.model, &self.parts, waker)
    }

    /// Works towards the answers to a printer's questions, and says whether they have just come.
    pub fn answer(&mut self, waker: &Waker) -> bool {
        self.answers.request(Some(waker), || {
            let model = self.model.clone();
            let parts = self.parts.clone();
            let overrides = self.overrides.clone();
            let unit = self.unit;
            move || Answers::all(model.scene(), unit, &parts, model.up, &overrides)
        })
    }

    pub fn color_key(&self) -> Option<&ColorKey> {
        self.recoloring.shown.as_ref().map(|colored| &colored.key)
    }

    pub fn classes(&self) -> &[rastty::scene::Class] {
        if let Some(ColorKey::Field(Legend::Classes(classes))) = self.color_key() { classes } else { &[] }
    }

    /// The model, or its coloured copy.
    pub fn drawn(&self) -> &Model {
        self.recoloring.shown.as_ref().map_or(&self.model, |colored| &colored.model)
    }

    /// The box around all of the model at rest, in the scene's coordinates.
    pub fn bounds(&self) -> Bounds {
        *self.bounds.get_or_init(|| self.model.scene().bounds())
    }

    /// What a view has to hold: the model in all its motion, and perhaps its box.
    pub fn outline(&self, with_box: bool) -> Outline {
        let corners = (with_box && !self.is_empty()).then(|| self.bounds().corners());
        let points: Vec<_> =
            self.points.iter().chain(&self.moved_points).chain(corners.iter().flatten()).copied().collect();
        // A comparison leaves room for its legend and its names.
        let margin = Mat4::from_scale(Vec3::splat(if self.comparison.is_some() { 1.08 } else { 1.0 }));
        Outline::around(&points, margin * self.model.to_world())
    }

    /// What a still has to hold, if the model can move: its present pose, about the middle of that,
    /// which is also returned.
    pub fn outline_of_pose(&self) -> Option<(Outline, Vec3)> {
        let scene = self.model.scene();
        let points = (!scene.clips.is_empty()).then(|| scene.outline_of(self.model.pose()))?;
        let middle = self.model.to_world().transform_point3(Bounds::around(points.iter().copied()).center());
        Some((Outline::around(&points, Mat4::from_translation(-middle) * self.model.to_world()), middle))
    }

    /// A sample of its vertices, in the scene's coordinates.
    pub fn sample_points(&self) -> &[Vec3] {
        &self.points
    }

    /// Moves one of a robot's joints, and whatever follows it.
    pub fn set_joint(&mut self, joint: usize, value: f32) {
        self.model.set_joint(joint, value);
        self.model.set_time(self.posed.0, self.posed.1);
    }

    /// Makes [`Document::outline`] hold the pose that the joints now give, too.
    pub fn measure_pose(&mut self) {
        self.moved_points = self.model.scene().outline_of(self.model.pose());
    }

    /// Brings what is drawn up to date: to the playback's moment, or else to the pose at rest.
    pub fn prepare(&mut self, at_rest: bool) {
        let moment @ (clip, seconds) = if at_rest { (None, 0.0) } else { self.playback.moment() };
        if std::mem::replace(&mut self.posed, moment) != moment {
            self.model.set_time(clip, seconds);
        }
        let Self { model, parts, visibility, .. } = self;
        let objects_of =
            |group: usize| parts.get(group).map_or(group..group + 1, |part| part.objects.clone());
        visibility.apply(model, objects_of, !parts.is_empty());
        let Some(ColoredModel { model: copy, key }) = &mut self.recoloring.shown else { return };
        copy.up = model.up;
        if matches!(key, ColorKey::Field(_)) {
            visibility.apply(copy, objects_of, false);
            if copy.pose().nodes != model.pose().nodes || moment.0.is_some() {
                model
                    .pose()
                    .joint_values
                    .iter()
                    .enumerate()
                    .for_each(|(joint, &value)| copy.set_joint(joint, value));
                copy.set_time(clip, seconds);
            }
        } else if !parts.is_empty() {
            // The thickness of each file is one object.
            visibility.apply(copy, |part| part..part + 1, false);
        }
    }
}
