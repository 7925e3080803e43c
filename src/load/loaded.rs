//! What a load gives.

use std::path::PathBuf;

use super::format::Format;
use crate::scene::{Mesh, Scene};

/// A model, and what was learnt while reading it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// What there is to draw. Never empty.
    pub scene: Scene,
    /// What the file turned out to be.
    pub format: Format,
    /// The unit of length, where the format states one, such as "mm".
    pub unit: Option<&'static str>,
    /// What the file states, before anything was dropped.
    pub counts: Counts,
    /// The names of a glTF file's scenes or a slicer's plates, if it has several.
    pub scenes: Vec<String>,
    /// Which of them was read. `None` stands for all.
    pub chosen_scene: Option<usize>,
    /// What is missing from the picture, one printable line each.
    pub warnings: Vec<String>,
    /// Why the file was only partly read, one line each. They are among the warnings too.
    pub incomplete: Vec<String>,
    /// Why the surfaces do not bound the true volume, if they do not.
    pub volume_unknown: Option<String>,
    /// The objects that the file declares to be surfaces and not solids, in rising order.
    pub sheets: Vec<usize>,
    /// Whether a 3MF mesh is joined only by equal positions, and not by its vertex numbers.
    pub unwelded: bool,
    /// The textures that could not be found or read. They are among the warnings too.
    pub missing_textures: Vec<String>,
    /// The model's own file and all that it refers to, also those that are missing or not used.
    pub files: Vec<PathBuf>,
}

impl Loaded {
    pub(super) fn new(format: Format) -> Self {
        Self {
            scene: Scene::default(),
            format,
            unit: None,
            counts: Counts::default(),
            scenes: Vec::new(),
            chosen_scene: None,
            warnings: Vec::new(),
            incomplete: Vec::new(),
            volume_unknown: None,
            sheets: Vec::new(),
            unwelded: false,
            missing_textures: Vec::new(),
            files: Vec::new(),
        }
    }
}

/// How much a file holds. A mesh that is placed twice counts twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// A polygon of n corners counts as n - 2.
    pub triangles: u64,
    /// Line segments.
    pub lines: u64,
    /// Vertices that are drawn as dots or splats. Those without a position do not count.
    pub points: u64,
    /// Vertices of any kind.
    pub vertices: u64,
}

impl Counts {
    pub(super) fn of(mesh: &Mesh) -> Self {
        Self {
            triangles: (mesh.triangles.len() + mesh.degenerate.len()) as u64,
            lines: mesh.lines.len() as u64,
            points: (mesh.points.len() + mesh.splats.gaussians.len()) as u64,
            vertices: mesh.positions.len() as u64,
        }
    }
}
