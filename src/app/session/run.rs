//! The loop.

use super::App;
use crate::cells::{ColorDepth, Mode};

/// What the user has fixed. `None` leaves a choice to the terminal and the link.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The mode to start in.
    pub mode: Option<Mode>,
    /// The colours to use.
    pub depth: Option<ColorDepth>,
    /// The colour error allowed in motion.
    pub tolerance: Option<u8>,
    /// Samples along a pixel's side.
    pub aa: Option<usize>,
    /// The most frames in a second: 60 if unset, and no limit if zero.
    pub fps: Option<u32>,
    /// Asks the terminal to report the release of keys.
    pub key_releases: bool,
}

/// Wakes the loop from another thread, so that [`App::advance`] is called.
#[derive(Clone, Default)]
pub struct Waker {}

impl Waker {
    /// Never blocks, and is harmless when no loop runs.
    pub fn wake(&self) {}
}

/// Takes over the terminal until the program quits, and restores it however that happens.
///
/// Standard input is taken over too: read a piped model to its end first.
pub fn run(_app: &mut impl App, _options: Options, _waker: &Waker) -> std::io::Result<()> {
    Err(std::io::ErrorKind::Unsupported.into())
}
