//! From cells and images to the fewest terminal bytes.

mod encoder;
mod escapes;
mod image;
mod iterm;
mod kitty;
mod patch;
mod pen;
mod screen;
mod sixel;

pub use screen::{Screen, print, print_with_text};
