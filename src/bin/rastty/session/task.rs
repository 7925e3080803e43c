//! Work that must not hold up a frame.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use crate::terminal::Waker;

/// A result that is on its way. Dropping it discards the result.
pub struct Task<T>(Mutex<Receiver<thread::Result<T>>>);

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
        Self(receiver.into())
    }

    /// The result, if it comes within `patience`. A panic goes on here, where it restores the terminal.
    pub fn wait(&self, patience: Duration) -> Option<T> {
        Some(self.0.lock().ok()?.recv_timeout(patience).ok()?.unwrap_or_else(|panic| resume_unwind(panic)))
    }

    /// Takes a finished task out of its slot.
    pub fn finish(slot: &mut Option<Self>) -> Option<T> {
        let result = slot.as_ref()?.wait(Duration::ZERO)?;
        *slot = None;
        Some(result)
    }
}

/// A result that is worked out once, when it is first wanted.
pub struct Deferred<T> {
    value: Option<Arc<T>>,
    task: Option<Task<T>>,
}

impl<T: Send + 'static> Deferred<T> {
    pub fn get(&self) -> Option<&T> {
        self.value.as_deref()
    }

    /// Starts the work that `prepare` returns, or without a waker does it at once. Says whether
    /// the result has just come.
    pub fn request<W>(&mut self, waker: Option<&Waker>, prepare: impl FnOnce() -> W) -> bool
    where
        W: FnOnce() -> T + Send + 'static,
    {
        if self.value.is_some() {
            return false;
        }
        match waker {
            None => self.value = Some(Arc::new(prepare()())),
            Some(waker) if self.task.is_none() => self.task = Some(Task::spawn(waker, prepare())),
            Some(_) => self.value = Task::finish(&mut self.task).map(Arc::new),
        }
        self.value.is_some()
    }
}

impl<T> Default for Deferred<T> {
    fn default() -> Self {
        Self { value: None, task: None }
    }
}

/// A clone shares a finished result, and not work in progress.
impl<T> Clone for Deferred<T> {
    fn clone(&self) -> Self {
        Self { value: self.value.clone(), task: None }
    }
}
