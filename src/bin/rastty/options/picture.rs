//! The options of every command that shows a model.

use super::output::OutputOptions;
use super::overrides::Overrides;
use super::reading::ReadOptions;
use crate::session::SessionOptions;

#[derive(clap::Args)]
pub struct PictureOptions {
    #[command(flatten)]
    pub output: OutputOptions,
    #[command(flatten)]
    pub overrides: Overrides,
    // The loader parses these again for each file.
    #[command(flatten)]
    reading: ReadOptions,
}

impl PictureOptions {
    pub fn session(&self) -> SessionOptions {
        self.output.session(self.overrides.look.aa)
    }
}
