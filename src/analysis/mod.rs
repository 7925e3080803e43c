//! Questions about a model's shape: how large it is, whether it is sound, and what has changed.
//!
//! All look at the whole model while no clip plays, and answer in the file's own units.

mod bvh;
mod check;
mod diff;
mod orientation;
mod refine;
mod sets;
mod surface;

pub use check::{Report, check};
pub use diff::{Diff, Version, diff, distance_color};
pub use surface::area;
