//! What every format's reader has at hand.

use std::borrow::Cow;
use std::fmt::Display;
use std::path::Path;

use super::error::{Cause, printable};
use super::format::Format;
use super::loaded::{Counts, Loaded};
use super::options::Options;
use super::progress::{self, Progress};
use super::references::{FileKind, Folder, Located};
use super::{limits, text};
use crate::scene::{Instance, Mesh, Scene, Up};

/// More warnings than this say nothing new.
const MOST_WARNINGS: usize = 20;

pub(super) struct Context<'a> {
    pub name: &'a Path,
    pub options: &'a Options,
    pub progress: &'a Progress,
    pub folder: Folder<'a>,
    /// All that is known so far. Its scene stays empty until the end.
    pub loaded: Loaded,
    pub up: Up,
    /// This file is one that the model refers to.
    pub is_within_another: bool,
    texels: u64,
    moving_vertices: u64,
}

impl<'a> Context<'a> {
    pub fn new(name: &'a Path, folder: Folder<'a>, options: &'a Options) -> Self {
        let loaded = Loaded::new(Format::BuiltIn);
        Self {
            name,
            options,
            progress: &options.progress,
            folder,
            loaded,
            up: Up::Y,
            is_within_another: false,
            texels: 0,
            moving_vertices: 0,
        }
    }

    /// A name for an object that the file leaves unnamed.
    pub fn stem(&self) -> String {
        self.name.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn warn(&mut self, message: impl Display) {
        add_line(&mut self.loaded.warnings, format_args!("{}: {message}", self.name.display()));
    }

    /// Warns that some of the shape is missing or may be wrong.
    pub fn leave_out(&mut self, message: impl Display) {
        add_line(&mut self.loaded.incomplete, &message);
        self.warn(message);
    }

    pub fn lose_texture(&mut self, name: &str, cause: &Cause) {
        add_line(&mut self.loaded.missing_textures, name);
        self.warn(format_args!("texture {name}: {cause}"));
    }

    /// Adds to the counts, within the limits.
    pub fn count(&mut self, more: Counts) -> Result<(), Cause> {
        let counts = &mut self.loaded.counts;
        counts.triangles = counts.triangles.saturating_add(more.triangles);
        counts.lines = counts.lines.saturating_add(more.lines);
        counts.points = counts.points.saturating_add(more.points);
        counts.vertices = counts.vertices.saturating_add(more.vertices);
        limits::TRIANGLES.check(counts.triangles)?;
        limits::VERTICES.check(counts.vertices.max(counts.lines).max(counts.points))
    }

    /// Accounts for an instance of a mesh that may have a skin or morph targets.
    pub fn count_moving(&mut self, mesh: &Mesh, has_skin: bool) -> Result<(), Cause> {
        if has_skin || !mesh.morphs.is_empty() {
            let passes = 1 + (mesh.morphs.len() + mesh.influences.len()) / 8;
            self.moving_vertices += mesh.positions.len().max(1) as u64 * passes as u64;
        }
        limits::MOVING_VERTICES.check(self.moving_vertices)
    }

    /// Adds an instance to the scene, within the limits on what is drawn and what moves.
    pub fn add_instance(&mut self, scene: &mut Scene, instance: Instance) -> Result<(), Cause> {
        let mesh = &scene.meshes[instance.mesh];
        self.count(Counts::of(mesh))?;
        self.count_moving(mesh, instance.skin.is_some())?;
        scene.instances.push(instance);
        limits::INSTANCES.check(scene.instances.len())
    }

    /// Takes the points that were dropped for having no position out of the count.
    pub fn recount_points(&mut self, scene: &Scene) {
        let kept =
            scene.instances.iter().map(|instance| Counts::of(&scene.meshes[instance.mesh]).points).sum();
        let stated = std::mem::replace(&mut self.loaded.counts.points, kept);
        if stated > kept {
            self.warn(format_args!(
                "{} of its {stated} points are not finite, and are left out",
                stated - kept
            ));
        }
    }

    /// Accounts for a picture, which takes time to decode even if it is not kept.
    pub fn count_texels(&mut self, [width, height]: [usize; 2]) -> Result<(), Cause> {
        self.texels += width as u64 * height as u64;
        limits::TEXELS.check(self.texels)
    }

    /// Finds a file that the model refers to, and lists it among the model's files.
    pub fn find(&mut self, reference: &str, kind: FileKind) -> Result<Located<'a>, Cause> {
        self.folder.find(reference, kind, &mut self.loaded.files)
    }

    /// Lists a file that is not needed, so that nothing is written over it either.
    pub fn mention(&mut self, reference: &str, kind: FileKind) {
        let _ = self.find(reference, kind);
    }

    /// Whether a guess at a file's name is right.
    pub fn has(&mut self, reference: &str, kind: FileKind) -> bool {
        self.folder.find(reference, kind, &mut Vec::new()).is_ok()
    }

    /// Undoes percent-encoding. Not every exporter encodes, and a name may hold a percent sign.
    pub fn name_in_uri(&mut self, uri: &str, kind: FileKind) -> String {
        let decoded =
            text::decode(&percent_encoding::percent_decode_str(uri).collect::<Vec<_>>()).into_owned();
        if decoded != uri && !self.has(&decoded, kind) && self.has(uri, kind) {
            uri.to_owned()
        } else {
            decoded
        }
    }

    pub fn read(&mut self, reference: &str, kind: FileKind) -> Result<Cow<'a, [u8]>, Cause> {
        self.find(reference, kind)?.read(self.progress)
    }

    /// Has `read` load a model that this one refers to, and keeps what that has to tell.
    pub fn read_within<T>(
        &mut self,
        name: &Path,
        found: &Located,
        read: impl FnOnce(&mut Context) -> T,
    ) -> T {
        let options = Options { progress: self.progress.without_reports(), ..Options::default() };
        let folder = self.folder.of_found(found, &self.options.allowed_folders);
        let mut inner =
            Context { is_within_another: true, texels: self.texels, ..Context::new(name, folder, &options) };
        let result = read(&mut inner);
        self.texels = inner.texels;
        let Loaded { files, warnings, incomplete, missing_textures, .. } = inner.loaded;
        self.loaded.files.extend(files);
        let lists =
            [&mut self.loaded.warnings, &mut self.loaded.incomplete, &mut self.loaded.missing_textures];
        for (own, more) in lists.into_iter().zip([warnings, incomplete, missing_textures]) {
            more.iter().for_each(|line| add_line(own, line));
        }
        result
    }

    /// Which of a file's scenes or plates the options ask for. `None` stands for all.
    pub fn choose_scene(
        &mut self,
        names: Vec<String>,
        usual: Option<usize>,
        noun: &str,
    ) -> Result<Option<usize>, Cause> {
        let count = names.len();
        if count < 2 {
            return Ok(usual);
        }
        let chosen = match self.options.scene.as_deref() {
            None => usual,
            Some("all") => None,
            Some(wanted) => {
                let numbered =
                    wanted.parse().ok().filter(|number| (1..=count).contains(number)).map(|it| it - 1);
                let missing = || Cause::Unsupported(format!("it has no {noun} `{wanted}`, but 1 to {count}"));
                Some(numbered.or_else(|| names.iter().position(|name| name == wanted)).ok_or_else(missing)?)
            }
        };
        if let (Some(index), None) = (chosen, &self.options.scene) {
            self.warn(format_args!(
                "this is {noun} {} of {count}; --scene chooses another, or all",
                index + 1
            ));
        }
        self.loaded.scenes = names;
        self.loaded.chosen_scene = chosen;
        Ok(chosen)
    }

    pub fn finish(mut self, scene: Scene) -> Loaded {
        // Too late to cancel: the work is done.
        let _ = self.progress.report(progress::FINISHING, 1, 1);
        self.loaded.files.sort();
        self.loaded.files.dedup();
        Loaded { scene, ..self.loaded }
    }
}

fn add_line(lines: &mut Vec<String>, line: impl Display) {
    if lines.len() < MOST_WARNINGS {
        let line = printable(line);
        if !lines.contains(&line) {
            lines.push(line);
        }
    }
}
