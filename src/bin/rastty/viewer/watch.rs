//! Notices when files have changed and their writer has paused.
//!
//! It polls by path. Unlike change notifications, that also works on network file systems, through
//! links, and when a build replaces a file or its whole folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};
use std::{fs, thread};

use crate::terminal::Waker;

const INTERVAL: Duration = Duration::from_millis(100);

/// A file's length and time, or `None` while it is missing.
type Stamp = Option<(u64, SystemTime)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

/// Some files as they were at one moment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stamps(BTreeMap<PathBuf, Stamp>);

impl Stamps {
    /// Adds the files that it does not hold yet, as they are now.
    pub fn including(mut self, paths: impl IntoIterator<Item = PathBuf>) -> Self {
        for path in paths {
            self.0.entry(path).or_insert_with_key(|path| stamp(path));
        }
        self
    }

    /// The same files as they are now.
    pub fn retake(&self) -> Self {
        Self::default().including(self.0.keys().cloned())
    }

    /// Only the folders among them.
    pub fn folders(mut self) -> Self {
        self.0.retain(|path, _| path.is_dir());
        self
    }

    /// Whether anything but a folder is no longer as it was.
    pub fn has_changed_file(&self) -> bool {
        self.0.iter().any(|(path, then)| stamp(path) != *then && !path.is_dir())
    }
}

/// Fires once. Its thread ends then, or when this is dropped.
pub struct Watch(Arc<AtomicBool>);

impl Watch {
    /// `listed` gives the models in the watched folders, which have to be at rest too.
    pub fn start(loaded: Stamps, listed: impl Fn() -> Vec<PathBuf> + Send + 'static, waker: &Waker) -> Self {
        let fired = Arc::new(AtomicBool::new(false));
        let flag = Arc::downgrade(&fired);
        let waker = waker.clone();
        thread::spawn(move || {
            let mut before = None;
            loop {
                thread::sleep(INTERVAL);
                let Some(flag) = flag.upgrade() else { return };
                let changed = Some(loaded.retake()).filter(|now| *now != loaded);
                let now = changed.map(|now| now.including(listed()));
                if now.is_some() && now == before {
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
