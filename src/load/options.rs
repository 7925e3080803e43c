//! What a caller can ask of a load.

use std::path::PathBuf;

use super::progress::Progress;

/// How to load.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// An image to use as the colour of every mesh that has texture coordinates.
    pub texture: Option<PathBuf>,
    /// Where [`open`](super::open) looks for what a model refers to, in place of the model's own folder.
    pub folder: Option<PathBuf>,
    /// Folders in which a model may refer to any file, beside the places that are always allowed.
    pub allowed_folders: Vec<PathBuf>,
    /// Which of a glTF file's scenes or a slicer's plates to read: its name, its number from 1, or
    /// `all`. `None` reads the scene that the file prefers, and every plate.
    pub scene: Option<String>,
    /// Without a `scene`, reads only the first plate. Side by side, plates are too small to see.
    pub one_plate: bool,
    /// Values for a robot's joints, by name: in radians, or for one that slides in metres.
    pub joints: Vec<(String, f32)>,
    /// Reads a robot's collision shapes in place of its visual ones.
    pub collision: bool,
    /// Lets another thread follow the load, or end it.
    pub progress: Progress,
}
