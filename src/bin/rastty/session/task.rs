//! Work that must not hold up a frame.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use super::Waker;

/// A result that is on its way. Dropping it discards the result.
pub struct Task<T>(Receiver<thread::Result<T>>);

impl<T: Send + 'static> Task<T> {
    /// Starts `work` on a thread pool of its own, and wakes the loop when it is done.
    pub fn spawn(waker: &Waker, work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        let waker = waker.clone();
        let job = move || {
            if sender.send(catch_unwind(AssertUnwindSafe(work))).is_ok() {
                waker.wake();
            }
        };
        match rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build() {
            Ok(pool) => pool.spawn(job),
            Err(_) => job(),
        }
        Self(receiver)
    }

    /// The result, if it comes within `patience`. A panic goes on here, where it restores the terminal.
    pub fn wait(&self, patience: Duration) -> Option<T> {
        Some(self.0.recv_timeout(patience).ok()?.unwrap_or_else(|panic| resume_unwind(panic)))
    }

    /// Takes a finished task out of its slot.
    pub fn finish(slot: &mut Option<Self>) -> Option<T> {
        let result = slot.as_ref()?.wait(Duration::ZERO)?;
        *slot = None;
        Some(result)
    }
}
