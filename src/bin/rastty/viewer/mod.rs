//! Orbiting and inspecting a model from the keyboard and the mouse.

mod copying;
mod gallery;
mod input;
pub mod keys;
mod pages;
mod panel;
pub mod playlist;
mod program;
mod snapshot;
pub mod source;
pub mod state;
#[cfg(test)]
mod tests;
mod watch;
