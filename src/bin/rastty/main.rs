//! The `rastty` command. It uses the library as any other program would.
//!
//! Each module imports only those above it in this list:
//!
//! | Module | Job |
//! |---|---|
//! | `huge_pages` | Quicker memory for large arrays |
//! | `exit`, `memory`, `messages` | Ending cleanly, also for lack of memory; errors, warnings and progress on standard error |
//! | `terminal` | The tty: what it can do, how fast it is, and leaving it as found |
//! | `session` | The interactive loop |
//! | `ui` | Keymaps, help, the status line and labels |
//! | `options` | Flags and the configuration file |
//! | `document` | A loaded model and what is known about it |
//! | `export` | Frames to the scrollback and to files |
//! | `view` | A document with a camera, a look and annotations |
//! | `viewer`, `walk`, `learn` | The interactive programs |
//! | `commands` | A module for each command |

mod commands;
mod document;
mod exit;
mod export;
mod huge_pages;
mod learn;
mod memory;
mod messages;
mod options;
mod session;
mod terminal;
mod ui;
mod view;
mod viewer;
mod walk;

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: memory::CheckedAllocator = memory::CheckedAllocator;

fn main() -> ExitCode {
    memory::install_panic_hook();
    let status = run();
    exit::run_cleanups();
    status
}

#[cfg(not(windows))]
fn run() -> ExitCode {
    commands::run(std::env::args_os().collect())
}

#[cfg(windows)]
fn run() -> ExitCode {
    // The shells here leave `*.stl` for the program to expand.
    let arguments = wild::args_os().collect();
    // The main thread has 1 MiB of stack, too little for a file that nests as deeply as it may.
    let thread = std::thread::Builder::new().name("main".into()).stack_size(8 << 20);
    let running = thread.spawn(|| commands::run(arguments)).expect("failed to spawn thread");
    running.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
