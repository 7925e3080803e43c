//! Frame rate, frame time and data rate, averaged so that they can be read.

use std::time::{Duration, Instant};

use super::Figures;

const PERIOD: Duration = Duration::from_millis(400);

/// Sums over the moving frames since a moment.
#[derive(Default)]
pub(super) struct Meter {
    since: Option<Instant>,
    frames: u32,
    work: Duration,
    bytes: usize,
}

impl Meter {
    /// Counts a moving frame, and renews the figures now and then.
    pub(super) fn count(&mut self, now: Instant, work: Duration, bytes: usize, figures: &mut Figures) {
        let Some(since) = self.since else {
            (self.since, figures.frame_time) = (Some(now), work);
            return;
        };
        (self.frames, self.work, self.bytes) = (self.frames + 1, self.work + work, self.bytes + bytes);
        if now >= since + PERIOD {
            let seconds = (now - since).as_secs_f32();
            figures.frames_per_second = self.frames as f32 / seconds;
            figures.bytes_per_second = self.bytes as f32 / seconds;
            figures.frame_time = self.work / self.frames;
            *self = Self { since: Some(now), ..Self::default() };
        }
    }

    /// Nothing more will be sent.
    pub(super) fn rest(&mut self, figures: &mut Figures) {
        *self = Self::default();
        (figures.frames_per_second, figures.bytes_per_second) = (0.0, 0.0);
    }
}
