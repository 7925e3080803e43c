//! Following and cancelling a load from another thread.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering::Relaxed};

use super::error::Cause;

/// A handle on one load. Its clones share their state.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    thousandths: Arc<AtomicU32>,
    cancelled: Arc<AtomicBool>,
}

/// The shares of the bar that the stages of a load fill.
pub(super) const READING: Range<f32> = 0.0..0.2;
pub(super) const PARSING: Range<f32> = 0.2..0.75;
pub(super) const FINISHING: Range<f32> = 0.75..1.0;

impl Progress {
    /// Roughly how much is done, from 0 to 1. It never falls.
    pub fn fraction(&self) -> f32 {
        self.thousandths.load(Relaxed) as f32 / 1000.0
    }

    /// Makes the load end soon, with [`Cause::Cancelled`].
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Whether [`Progress::cancel`] was called.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    /// For a part of a load, which ends with the whole but does not move its bar.
    pub(super) fn without_reports(&self) -> Self {
        Self { thousandths: Arc::default(), cancelled: Arc::clone(&self.cancelled) }
    }

    pub(super) fn check(&self) -> Result<(), Cause> {
        if self.is_cancelled() { Err(Cause::Cancelled) } else { Ok(()) }
    }

    /// Notes that `done` of a stage's `total` is done, and fails if the load was cancelled.
    pub(super) fn report(&self, stage: Range<f32>, done: usize, total: usize) -> Result<(), Cause> {
        let fraction = stage.start + (stage.end - stage.start) * (done as f32 / total.max(1) as f32).min(1.0);
        self.thousandths.fetch_max((fraction * 1000.0) as u32, Relaxed);
        self.check()
    }

    /// A function for any thread to call as it begins one of `total` equal steps of parsing.
    pub(super) fn steps(&self, total: usize) -> impl Fn() -> Result<(), Cause> + Sync {
        let done = AtomicUsize::new(0);
        move || self.report(PARSING, done.fetch_add(1, Relaxed), total)
    }

    /// Reports on parsing at every few thousandth `step` of a tight loop.
    #[inline]
    pub(super) fn report_sometimes(&self, step: usize, done: usize, total: usize) -> Result<(), Cause> {
        if step.is_multiple_of(1 << 14) { self.report(PARSING, done, total) } else { Ok(()) }
    }
}
