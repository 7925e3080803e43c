//! A model that is ready to be shown, what is known about it, and how it gets here from a file.

pub mod coloring;
pub mod comparison;
pub mod contents;
mod convert;
pub mod defects;
mod facts;
pub mod folders;
pub mod groups;
pub mod loader;
pub mod names;
mod opening;
pub mod playback;
pub mod printability;
mod resuming;
pub mod uv_layout;
