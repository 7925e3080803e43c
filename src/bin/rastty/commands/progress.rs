//! Progress bars for long loads and exports, and an export's clean end on a signal.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::signal;

use rastty::load::Progress;

#[cfg(unix)]
const STOP_SIGNALS: [i32; 4] = [signal::SIGINT, signal::SIGTERM, signal::SIGHUP, signal::SIGXFSZ];
#[cfg(not(unix))]
const STOP_SIGNALS: [i32; 2] = [signal::SIGINT, signal::SIGTERM];
/// Work that ends sooner shows no bar.
const QUIET: Duration = Duration::from_millis(300);

/// A bar of this length, or else a clock.
fn bar(label: &str, length: Option<u64>) -> ProgressBar {
    let template =
        format!("{label} {}", if length.is_some() { "[{bar:40}] {percent}%" } else { "{elapsed}" });
    let style = ProgressStyle::with_template(&template).unwrap_or(ProgressStyle::default_bar());
    ProgressBar::new(length.unwrap_or(0)).with_style(style.progress_chars("=> "))
}

/// Runs `load`, and meanwhile shows its progress if standard error is a terminal.
pub fn of_load<T>(progress: &Progress, load: impl FnOnce() -> T) -> T {
    of("loading", Some(progress), load)
}

/// The same for any work, whose progress may be unknown.
pub fn of<T>(label: &str, progress: Option<&Progress>, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    std::thread::scope(|scope| {
        let (_running, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            let mut shown = None;
            while ended.recv_timeout(QUIET) == Err(RecvTimeoutError::Timeout) {
                let bar = shown.get_or_insert_with(|| bar(label, progress.and(Some(1000))));
                bar.set_position((progress.map_or(0.0, Progress::fraction) * 1e3) as u64);
            }
            shown.iter().for_each(ProgressBar::finish_and_clear);
        });
        work()
    })
}

/// Holds signals back while a draft file exists, so that it can be removed first.
pub struct Export {
    signal: Arc<AtomicUsize>,
    bar: Option<ProgressBar>,
}

impl Export {
    /// `frames` is the length of the bar, if there is to be one.
    pub fn begin(frames: Option<usize>) -> io::Result<Self> {
        let signal = Arc::default();
        for number in STOP_SIGNALS {
            signal_hook::flag::register_usize(number, Arc::clone(&signal), number as usize)?;
        }
        Ok(Self { signal, bar: frames.map(|frames| bar("writing", Some(frames as u64))) })
    }

    /// Moves the bar, and fails once a signal has come.
    pub fn reached(&self, frames: usize) -> io::Result<()> {
        if let Some(bar) = self.bar.as_ref().filter(|bar| bar.elapsed() > QUIET) {
            bar.set_position(frames as u64);
        }
        match self.signal.load(Ordering::Relaxed) {
            0 => Ok(()),
            _ => Err(io::Error::other("interrupted")),
        }
    }

    /// Clears the bar, and lets a held signal end the process.
    pub fn end(self) -> io::Result<()> {
        if let Some(bar) = self.bar.filter(|bar| bar.elapsed() > QUIET) {
            bar.finish_and_clear();
        }
        match self.signal.load(Ordering::Relaxed) as i32 {
            0 => Ok(()),
            // The write that passed the file size limit has failed, and its error says so.
            #[cfg(unix)]
            signal::SIGXFSZ => Ok(()),
            number => signal_hook::low_level::emulate_default_handler(number),
        }
    }
}
