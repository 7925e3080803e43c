//! What an export asks of the thing that it draws.

use std::path::PathBuf;

use rastty::{Grid, Presenter, Quality, Stats, Target};

/// Anything that can draw the moments of a loop, in any order.
pub trait FrameSource {
    /// Draws the moment `phase` of the way through, from 0 up to 1. A still is phase 0.
    fn draw(&mut self, phase: f32, presenter: &mut Presenter, target: Target, quality: Quality) -> Stats;

    /// The files that it is drawn from, which no output may replace.
    fn files(&self) -> Vec<PathBuf>;

    /// Comes before the frames of a loop, and not before a still.
    fn begin_loop(&mut self) {}

    /// Writes text over the frame that was last drawn.
    fn annotate(&self, _grid: &mut Grid) {}

    /// How many seconds the loop lasts, if it has a pace of its own.
    fn seconds(&self) -> Option<f32> {
        None
    }
}

/// How a loop is cut into frames.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    pub frames: usize,
    pub seconds: f64,
}

impl Timing {
    /// The last frame stops one step short of the first, so that the loop has no seam.
    pub fn phase(&self, frame: usize) -> f32 {
        frame as f32 / self.frames as f32
    }

    /// When a frame appears, in seconds.
    pub fn start(&self, frame: usize) -> f64 {
        self.seconds * frame as f64 / self.frames as f64
    }
}
