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

#[global_allocator]
static ALLOCATOR: memory::CheckedAllocator = memory::CheckedAllocator;

fn main() -> std::process::ExitCode {
    memory::install_panic_hook();
    let status = commands::run(std::env::args_os().collect());
    exit::run_cleanups();
    status
}
