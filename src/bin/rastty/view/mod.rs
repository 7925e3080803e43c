//! A document with a camera, a look and annotations. It needs no terminal: the viewer and the walker
//! drive it from the keyboard, and a turntable drives it for files and benchmarks.

pub mod asset;
pub mod command_line;
pub mod controls;
mod cut;
mod guides;
pub mod legend;
pub mod look;
pub mod mouse;
pub mod ruler;
mod scene_camera;
mod section;
pub mod sheet;
mod skeleton;
mod snap;
pub mod state;
pub mod status;
pub mod thumbnail;
mod transfer;
pub mod turntable;
