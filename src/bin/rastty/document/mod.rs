//! A model that is ready to be shown, what is known about it, and how it gets here from a file.

pub mod comparison;
pub mod contents;
mod convert;
pub mod defects;
pub mod folders;
pub mod loader;
pub mod playback;
