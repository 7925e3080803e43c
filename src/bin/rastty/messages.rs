//! What goes to standard error: errors, warnings and progress bars.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use rastty::load::printable;

use crate::exit::Cleanup;

/// Work that ends sooner shows no bar.
const QUIET: Duration = Duration::from_millis(300);

/// Writes one line, where no text from a file can act on the terminal.
pub fn notify(message: impl Display) {
    let _ = writeln!(io::stderr(), "rastty: {}", printable(message));
}

pub fn warn(warning: impl Display) {
    notify(format_args!("warning: {warning}"));
}

/// An error that ends the program with status 2.
pub fn usage(message: impl Display) -> anyhow::Error {
    clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, printable(message)).into()
}

/// Runs `work`, and meanwhile shows a clock if standard error is a terminal.
pub fn with_clock<T>(label: &str, work: impl FnOnce() -> T) -> T {
    show_progress(format!("{label} {{elapsed}}"), || 0.0, work)
}

/// The same with a bar, which `fraction` fills from 0 to 1.
pub fn with_bar<T>(label: &str, fraction: impl Fn() -> f32 + Send, work: impl FnOnce() -> T) -> T {
    show_progress(format!("{label} [{{bar:40}}] {{percent}}%"), fraction, work)
}

fn show_progress<T>(template: String, fraction: impl Fn() -> f32 + Send, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    thread::scope(|scope| {
        let (_running, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            if ended.recv_timeout(QUIET) != Err(RecvTimeoutError::Timeout) {
                return;
            }
            let style = ProgressStyle::with_template(&template).unwrap_or(ProgressStyle::default_bar());
            let bar = ProgressBar::new(1000).with_style(style.progress_chars("=> "));
            let _wipe = Cleanup::new(|| drop(io::stderr().write_all(b"\r\x1b[K")));
            while ended.recv_timeout(QUIET / 3) == Err(RecvTimeoutError::Timeout) {
                bar.set_position((fraction() * 1e3) as u64);
            }
            bar.finish_and_clear();
        });
        work()
    })
}
