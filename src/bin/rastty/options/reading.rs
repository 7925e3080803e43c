//! The options that decide what is read.

use std::path::PathBuf;

use clap::ValueHint;
use rastty::load::{self, Progress};

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Reading")]
pub struct ReadOptions {
    /// An image for a model that has texture coordinates and no material
    #[arg(long, value_name = "IMAGE", value_hint = ValueHint::FilePath)]
    texture: Option<PathBuf>,
    /// Which of a glTF file's scenes or a slicer's plates: its name, its number, or all
    #[arg(long, value_name = "SCENE")]
    scene: Option<String>,
    /// Pose a robot's joint, in radians or metres; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = joint_value)]
    joint: Vec<(String, f32)>,
    /// Take a robot's collision shapes in place of its visual ones
    #[arg(long)]
    collision: bool,
    /// Let models refer to any file in this folder; may be repeated
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    allow_folder: Vec<PathBuf>,
}

impl ReadOptions {
    pub fn for_load(self, progress: &Progress) -> load::Options {
        load::Options {
            texture: self.texture,
            scene: self.scene,
            joints: self.joint,
            collision: self.collision,
            allowed_folders: self.allow_folder,
            progress: progress.clone(),
            ..Default::default()
        }
    }
}

fn joint_value(text: &str) -> Result<(String, f32), String> {
    let parts = text
        .rsplit_once('=')
        .and_then(|(name, value)| Some((name.to_owned(), value.trim().parse::<f32>().ok()?)));
    parts
        .filter(|(_, value)| value.is_finite())
        .ok_or_else(|| "expected a name and a number, as in elbow=1.2".into())
}
