//! Where a model may read. It may come from a stranger, and what it reads ends up in pictures and
//! figures that others see.

use std::path::{Path, PathBuf};

use crate::load::probe::extension;

/// What a reference is meant to be.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::load) enum FileKind {
    /// Raw bytes, which any file can pass for.
    Buffer,
    Picture,
    Material,
    Mesh,
}

impl FileKind {
    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Buffer => &["bin", "glbin", "glbuf"],
            Self::Picture => &["png", "jpg", "jpeg", "bmp", "tga", "webp", "ktx2", "dds", "tif", "tiff"],
            Self::Material => &["mtl"],
            Self::Mesh => &["stl", "obj", "dae", "gltf", "glb", "ply", "off", "fbx", "3mf", "step", "stp"],
        }
    }
}

/// Folders beside a model's own that hold its assets by convention.
const SIBLINGS: &[&str] = &[
    "textures",
    "texture",
    "tex",
    "maps",
    "sourceimages",
    "materials",
    "material",
    "meshes",
    "mesh",
    "visual",
    "visuals",
    "collision",
    "collisions",
    "dae",
    "stl",
];
/// The same, but in a home folder these hold private things.
const SIBLINGS_AWAY_FROM_HOME: &[&str] = &["images", "img", "assets"];
/// What marks the top of a repository, a ROS package or a Gazebo model.
const PROJECT_MARKS: &[&str] = &[".git", ".hg", ".svn", ".jj", "package.xml", "model.config"];

/// All its paths are free of links and of `..`.
pub(super) struct Boundary {
    /// The model's folder, and if the model is a link, also that of its target.
    own: Vec<PathBuf>,
    allowed: Vec<PathBuf>,
    home: Option<PathBuf>,
}

impl Boundary {
    pub fn around(model: &Path, allowed: &[PathBuf]) -> Self {
        let folder = model.parent().and_then(|folder| folder.join(".").canonicalize().ok());
        let target = model.canonicalize().ok().filter(|it| it.is_file());
        Self {
            own: folder.into_iter().chain(target.as_deref().and_then(Path::parent).map(Into::into)).collect(),
            allowed: allowed.iter().filter_map(|folder| folder.canonicalize().ok()).collect(),
            home: std::env::home_dir().and_then(|home| home.canonicalize().ok()),
        }
    }

    /// Whether `file`, which is free of links too, may be read as this kind.
    pub fn admits(&self, file: &Path, kind: FileKind) -> bool {
        let is_as_named = kind.extensions().contains(&&*extension(file));
        let admits_from = |folder: &PathBuf| match file.strip_prefix(folder) {
            // Keys and tokens lie in hidden files, and anywhere in a home folder.
            Ok(inside) => {
                let is_hidden = inside.iter().any(|step| step.as_encoded_bytes().starts_with(b"."));
                is_as_named || !(is_hidden || self.holds_home(folder))
            }
            Err(_) => {
                is_as_named
                    && kind != FileKind::Buffer
                    && (self.is_beside(folder, file) || self.shares_project(folder, file))
            }
        };
        self.allowed.iter().any(|folder| file.starts_with(folder)) || self.own.iter().any(admits_from)
    }

    fn holds_home(&self, folder: &Path) -> bool {
        folder.parent().is_none() || self.home.as_ref().is_some_and(|home| home.starts_with(folder))
    }

    fn is_beside(&self, folder: &Path, file: &Path) -> bool {
        let Some(parent) = folder.parent() else { return false };
        let sibling = file.strip_prefix(parent).ok().and_then(|inside| inside.iter().next());
        let name = sibling.unwrap_or_default().to_string_lossy().to_lowercase();
        SIBLINGS.contains(&&*name) || (SIBLINGS_AWAY_FROM_HOME.contains(&&*name) && !self.holds_home(parent))
    }

    fn shares_project(&self, folder: &Path, file: &Path) -> bool {
        let mut common =
            folder.ancestors().take_while(|it| !self.holds_home(it)).filter(|it| file.starts_with(it));
        common.any(|top| PROJECT_MARKS.iter().any(|mark| top.join(mark).exists()))
    }
}
