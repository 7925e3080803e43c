//! How a frame is cut up for caches and threads. None of it changes the picture.

pub mod bands;
pub mod slabs;
pub mod strips;
pub mod threads;
