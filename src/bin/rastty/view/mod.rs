//! A document with a camera, a look and annotations. It needs no terminal: the viewer and the walker
//! drive it from the keyboard, and a turntable drives it for files and benchmarks.

pub mod command_line;
pub mod controls;
mod guides;
pub mod look;
pub mod ruler;
mod section;
pub mod state;
pub mod status;
mod transfer;
pub mod turntable;
