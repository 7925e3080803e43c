//! From a loaded scene to a document, with the choices that its overrides name.

use std::path::Path;

use rastty::analysis::{self, Part};
use rastty::load::{self, Loaded};
use rastty::scene::Scene;

use super::contents::Document;
use super::folders::name_of;
use super::groups::Visibility;
use super::names::find_one;
use super::playback::Playback;
use super::uv_layout::{layout_scene, mapped_materials};
use crate::options::camera::CameraOptions;
use crate::options::choices::ViewChoice;
use crate::options::look::LookOptions;
use crate::options::overrides::Overrides;

impl Document {
    /// Fails if the model lacks something that the overrides name.
    pub fn of_file(path: &Path, loaded: Loaded, overrides: Overrides) -> Result<Self, String> {
        Self::of_parts(name_of(path), loaded, Vec::new(), overrides)
            .map_err(|error| format!("{}: {error}", path.display()))
    }

    /// The same for files that have been joined.
    pub fn of_parts(
        name: String,
        loaded: Loaded,
        parts: Vec<Part>,
        overrides: Overrides,
    ) -> Result<Self, String> {
        let file_findings = analysis::file_findings(&loaded);
        let Loaded { scene, format, unit, counts, warnings, files, .. } = loaded;
        let stated = Some((format, counts));
        Self { unit, warnings, files, stated, parts, file_findings, ..Self::of(name, scene, overrides) }
            .with_overrides_applied()
    }

    /// The same for a scene from no file.
    pub fn new(
        name: String,
        scene: Scene,
        unit: Option<&'static str>,
        overrides: Overrides,
    ) -> Result<Self, String> {
        Self { unit, ..Self::of(name, scene, overrides) }.with_overrides_applied()
    }

    /// Makes the choices that its overrides name.
    fn with_overrides_applied(mut self) -> Result<Self, String> {
        let Overrides { look, inspection, motion, asset, fields, .. } = &self.overrides.clone();
        let model = self.model.clone();
        let scene = model.scene();
        self.playback = Playback::new(scene, motion.animation.as_deref(), motion.time)?;
        let groups = self.groups();
        self.visibility = Visibility {
            hidden: groups.named(&inspection.hide)?,
            translucent: groups.named(&inspection.translucent)?,
        };
        let camera = |wanted: &String| find_one("camera", scene.cameras.iter().map(|it| &it.name), wanted);
        self.camera = asset.scene_camera.as_ref().map(camera).transpose()?;
        let variant = |wanted: &String| find_one("variant", scene.variants.iter().map(|it| &it.name), wanted);
        self.model.variant = asset.variant.as_ref().map(variant).transpose()?;
        self.uses_own_lights = asset.lights && !scene.lights.is_empty();
        if let Some(path) = &asset.environment {
            self.panorama = Some(load::open_panorama(path).map_err(|error| error.to_string())?.into());
            self.files.push(path.clone());
        }
        self.relight();

        let field = fields.color_by.as_deref().or(scene.default_field().filter(|_| self.parts.is_empty()));
        self.color_by = field.filter(|&name| name != "none").map(|name| self.color_by_field(name));
        if self.color_by.is_some() {
            self.recolor(None);
            self.recoloring.error.clone().map_or(Ok(()), Err)?;
        }
        self.shows_thickness = look.view == Some(ViewChoice::Thickness);
        let Some(wanted) = &asset.uv_layout else { return Ok(self) };
        let named = (!wanted.is_empty())
            .then(|| find_one("material", scene.materials.iter().map(|it| &it.name), wanted));
        let first = mapped_materials(scene).first().copied();
        Ok(self.uv_layout(named.transpose()?.or(first).ok_or("it has no texture coordinates")?))
    }

    /// A flat picture of where a material's triangles lie on its texture.
    pub fn uv_layout(&self, material: usize) -> Self {
        let scene = self.model.scene();
        let name = format!(
            "{}: UV layout of material {} {}",
            self.name,
            material + 1,
            scene.materials[material].name
        );
        let camera =
            CameraOptions { yaw: Some(0.0), pitch: Some(0.0), ortho: true, ..CameraOptions::default() };
        let look = LookOptions {
            background: self.overrides.look.background,
            no_edges: true,
            wires: true,
            ..LookOptions::default()
        };
        let overrides = Overrides { camera, look, ..Overrides::default() };
        let layout = layout_scene(scene, material);
        // The view holds the texture once, and not its repeats.
        let points = layout.framing().corners().into();
        Self { files: self.files.clone(), points, ..Self::of(name, layout, overrides) }
    }
}
