//! From cells and images to the fewest terminal bytes.

mod screen;

pub use screen::{Screen, print};
