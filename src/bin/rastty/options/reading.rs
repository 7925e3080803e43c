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
}

impl ReadOptions {
    pub fn for_load(self, progress: &Progress) -> load::Options {
        load::Options { texture: self.texture, progress: progress.clone(), ..Default::default() }
    }
}
