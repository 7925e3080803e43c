//! Running out of memory: one line and status 1, in place of an abort.

#![cfg_attr(windows, allow(clippy::missing_const_for_thread_local, reason = "it is, but MinGW hides that"))]

use std::alloc::{GlobalAlloc, Layout, System};
use std::borrow::Cow;
use std::cell::Cell;
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;

use crate::exit::run_cleanups;

/// The line that tells of a lack of memory, made ready beforehand. Nothing allocates while it is locked.
static LACK_OF_MEMORY: Mutex<Cow<str>> = Mutex::new(Cow::Borrowed("rastty: out of memory\n"));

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
pub struct CheckedAllocator;

#[inline]
fn checked(memory: *mut u8, size: usize) -> *mut u8 {
    if memory.is_null() {
        out_of_memory();
        return memory;
    }
    crate::huge_pages::advise(memory, size)
}

// SAFETY: every call goes to `System` unchanged, and so does its result. `out_of_memory` never unwinds.
unsafe impl GlobalAlloc for CheckedAllocator {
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
