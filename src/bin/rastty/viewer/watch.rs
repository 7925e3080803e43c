//! Notices when files have changed and their writer has paused.
//!
//! It polls by path. Unlike change notifications, that also works on network file systems, through
//! links, and when a build replaces a file or its whole folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, SystemTime};

use crate::session::Waker;

const INTERVAL: Duration = Duration::from_millis(100);

/// A file's length and time, or `None` while it is missing.
type Stamp = Option<(u64, SystemTime)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

/// Some files as they were at one moment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stamps(Vec<(PathBuf, Stamp)>);

impl Stamps {
    /// Adds the files that it does not hold yet, as they are now.
    pub fn including(mut self, paths: impl IntoIterator<Item = PathBuf>) -> Self {
        for path in paths {
            if !self.0.iter().any(|(known, _)| *known == path) {
                let stamp = stamp(&path);
                self.0.push((path, stamp));
            }
        }
        self
    }

    /// The same files as they are now.
    pub fn retake(&self) -> Self {
        Self(self.0.iter().map(|(path, _)| (path.clone(), stamp(path))).collect())
    }
}

/// Fires once. Its thread ends then, or when this is dropped.
pub struct Watch(Arc<AtomicBool>);

impl Watch {
    pub fn start(loaded: Stamps, waker: &Waker) -> Self {
        let fired = Arc::new(AtomicBool::new(false));
        let (flag, waker) = (Arc::downgrade(&fired), waker.clone());
        thread::spawn(move || {
            let mut before = loaded.clone();
            loop {
                thread::sleep(INTERVAL);
                let Some(flag) = flag.upgrade() else { return };
                let now = loaded.retake();
                if now != loaded && now == before {
                    flag.store(true, Ordering::Relaxed);
                    return waker.wake();
                }
                before = now;
            }
        });
        Self(fired)
    }

    pub fn has_fired(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
