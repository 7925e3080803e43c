//! Orbiting and inspecting a model from the keyboard and the mouse.

mod input;
pub mod keys;
mod mouse;
mod panel;
pub mod playlist;
mod program;
mod snapshot;
pub mod source;
pub mod state;
#[cfg(test)]
mod tests;
mod watch;
