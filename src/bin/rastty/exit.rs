//! Ending the process at once, on a signal or for lack of memory, with nothing left behind.

use std::alloc::{GlobalAlloc, Layout, System};
use std::borrow::Cow;
use std::cell::Cell;
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Once, PoisonError};
use std::thread;

use signal_hook::consts::{SIGINT, SIGTERM};

type Undo = Arc<dyn Fn() + Send + Sync>;

/// Nothing allocates while this is locked, so the allocator may wait for it.
static CLEANUPS: Mutex<[Option<Undo>; MOST_CLEANUPS]> = Mutex::new([const { None }; MOST_CLEANUPS]);
const MOST_CLEANUPS: usize = 32;

/// The line that tells of a lack of memory, made ready beforehand. Nothing allocates while it is locked.
static LACK_OF_MEMORY: Mutex<Cow<str>> = Mutex::new(Cow::Borrowed("rastty: out of memory\n"));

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

/// Has a later lack of memory name this file, as its likeliest cause.
pub fn note_file(path: &Path) {
    let name = rastty::load::printable(path.display());
    let line = format!("rastty: out of memory; the last file opened was {name}\n");
    *LACK_OF_MEMORY.lock().unwrap_or_else(PoisonError::into_inner) = line.into();
}

/// Cleans up and ends with one line. It returns only if the cleaning up itself lacks memory.
#[cold]
fn out_of_memory() {
    static IS_ENDING: AtomicBool = AtomicBool::new(false);
    thread_local!(static IS_ENDING_HERE: Cell<bool> = const { Cell::new(false) });
    if IS_ENDING_HERE.replace(true) {
        return;
    }
    while IS_ENDING.swap(true, Ordering::SeqCst) {
        thread::sleep(std::time::Duration::MAX);
    }
    run_cleanups();
    let _ = io::stderr().write_all(LACK_OF_MEMORY.lock().unwrap_or_else(PoisonError::into_inner).as_bytes());
    signal_hook::low_level::exit(1);
}

/// Ends the process if a panic is only the standard library's word for a lack of memory.
pub fn end_if_out_of_memory(panic: &std::panic::PanicHookInfo) {
    let causes = ["failed to spawn thread", "failed to allocate an alternative stack"];
    if panic.payload_as_str().is_some_and(|text| causes.iter().any(|cause| text.starts_with(cause))) {
        out_of_memory();
    }
}

pub fn install_panic_hook() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        end_if_out_of_memory(panic);
        report(panic);
    }));
}

/// The system's allocator. Where Rust would abort with a dump, it ends the process with a message.
pub struct ExitWhenFull;

#[inline]
fn checked(memory: *mut u8, size: usize) -> *mut u8 {
    if memory.is_null() {
        out_of_memory();
        return memory;
    }
    crate::huge_pages::advise(memory, size)
}

// SAFETY: every call goes to `System` unchanged, and so does its result. `out_of_memory` never unwinds.
unsafe impl GlobalAlloc for ExitWhenFull {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        checked(unsafe { System.realloc(memory, layout, size) }, size)
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { System.dealloc(memory, layout) }
    }
}
