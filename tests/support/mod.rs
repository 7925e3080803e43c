//! A real terminal emulator to play bytes into, and the real binary in a pty in front of it.

// Each test binary uses its own part of this.
#![allow(dead_code, unused_imports)]

mod command;
mod emulator;
#[cfg(unix)]
mod pty;

pub use command::{rastty, shell};
pub use emulator::{Emulator, Paint, Shown};
#[cfg(unix)]
pub use pty::{Answers, Pty};
