//! Ending the process at once, as on a signal, with nothing left behind.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Once, PoisonError};
use std::thread;

use signal_hook::consts::{SIGINT, SIGTERM};

type Undo = Arc<dyn Fn() + Send + Sync>;

/// Nothing allocates while this is locked, so the allocator may wait for it.
static CLEANUPS: Mutex<[Option<Undo>; MOST_CLEANUPS]> = Mutex::new([const { None }; MOST_CLEANUPS]);
const MOST_CLEANUPS: usize = 32;

/// Set while the interactive loop answers signals itself, to restore the terminal first.
static SIGNALS_ARE_TAKEN: AtomicBool = AtomicBool::new(false);

/// Work that has to be done if the process ends while this exists. Dropping it does not do the work.
pub struct Cleanup(Option<usize>);

impl Cleanup {
    pub fn new(undo: impl Fn() + Send + Sync + 'static) -> Self {
        let undo: Undo = Arc::new(undo);
        let mut slots = CLEANUPS.lock().unwrap_or_else(PoisonError::into_inner);
        Self(slots.iter().position(Option::is_none).inspect(|&free| slots[free] = Some(undo)))
    }
}

impl Drop for Cleanup {
    fn drop(&mut self) {
        let _undo = self.0.map(|slot| CLEANUPS.lock().unwrap_or_else(PoisonError::into_inner)[slot].take());
    }
}

pub fn run_cleanups() {
    let slots = std::mem::take(&mut *CLEANUPS.lock().unwrap_or_else(PoisonError::into_inner));
    slots.iter().flatten().for_each(|undo| undo());
}

/// Cleans up, and ends the process as the signal would have, so that its parent can tell.
pub fn by_signal(signal: i32) {
    run_cleanups();
    let _ = signal_hook::low_level::emulate_default_handler(signal);
}

pub fn take_signals(taken: bool) {
    SIGNALS_ARE_TAKEN.store(taken, Ordering::SeqCst);
}

/// From now on, a signal that ends the process runs the cleanups first, whatever other threads do.
pub fn clean_up_on_signals() {
    static LISTENING: Once = Once::new();
    // Without the handlers a signal still ends the process.
    LISTENING.call_once(|| drop(listen()));
}

fn on_signal(signal: i32) {
    if !SIGNALS_ARE_TAKEN.load(Ordering::SeqCst) {
        by_signal(signal);
    }
}

#[cfg(unix)]
fn listen() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGQUIT, SIGXFSZ};
    // A write past the file size limit then fails, and its error says so.
    signal_hook::flag::register(SIGXFSZ, Arc::default())?;
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGHUP, SIGQUIT])?;
    thread::spawn(move || signals.forever().for_each(on_signal));
    Ok(())
}

#[cfg(not(unix))]
fn listen() -> io::Result<()> {
    let caught = Arc::default();
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_usize(signal, Arc::clone(&caught), signal as usize)?;
    }
    thread::spawn(move || {
        loop {
            match caught.swap(0, Ordering::SeqCst) {
                0 => thread::sleep(std::time::Duration::from_millis(50)),
                signal => on_signal(signal as i32),
            }
        }
    });
    Ok(())
}
