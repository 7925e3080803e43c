//! The passes of a frame, one to a file. `frame` runs them in order.

pub mod backdrop;
mod cutout;
mod ground;
pub mod lines;
pub mod opaque;
pub mod overdraw;
pub mod overlay;
mod painter;
pub mod read_back;
pub mod resolve;
pub mod scratch;
pub mod section;
pub mod shadow;
pub mod splats;
pub mod strip;
pub mod transparent;
pub mod visibility;
