//! Frame rate, frame time and data rate, averaged so that they can be read.

use std::time::{Duration, Instant};

use super::app::FrameMetrics;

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
    /// Counts a moving frame, and renews the metrics now and then.
    pub(super) fn count(&mut self, now: Instant, work: Duration, bytes: usize, metrics: &mut FrameMetrics) {
        let Some(since) = self.since else {
            (self.since, metrics.frame_time) = (Some(now), work);
            return;
        };
        (self.frames, self.work, self.bytes) = (self.frames + 1, self.work + work, self.bytes + bytes);
        if now >= since + PERIOD {
            let seconds = (now - since).as_secs_f32();
            metrics.frames_per_second = self.frames as f32 / seconds;
            metrics.bytes_per_second = self.bytes as f32 / seconds;
            metrics.frame_time = self.work / self.frames;
            *self = Self { since: Some(now), ..Self::default() };
        }
    }

    /// Nothing more will be sent.
    pub(super) fn rest(&mut self, metrics: &mut FrameMetrics) {
        *self = Self::default();
        (metrics.frames_per_second, metrics.bytes_per_second) = (0.0, 0.0);
    }
}
