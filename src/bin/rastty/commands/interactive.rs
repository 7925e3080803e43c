//! Running the viewer, for the commands that open it.

use std::time::Duration;

use anyhow::{Result, bail};

use crate::document::contents::Document;
use crate::document::loader::Loader;
use crate::session::{self, SessionOptions};
use crate::terminal::Waker;
use crate::viewer::keys::VIEWER_KEYS;
use crate::viewer::state::Viewer;

/// A model that loads, or fails, within this time does so before the screen is taken over.
const PATIENCE: Duration = Duration::from_millis(150);

/// Runs the viewer until the user quits, and returns the last document that it showed.
pub fn run_viewer(
    mut viewer: Viewer,
    loader: &Loader,
    options: SessionOptions,
    waker: &Waker,
) -> Result<Document> {
    viewer.keymap = loader.options.preferences.keymap("keys", VIEWER_KEYS)?;
    viewer.receive(PATIENCE);
    if viewer.fatal_error().is_none() {
        session::run(&mut viewer, options, waker)?;
    }
    if let Some(error) = viewer.fatal_error() {
        bail!("{error}");
    }
    Ok(viewer.finish())
}
