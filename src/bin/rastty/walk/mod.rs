//! First person: wandering through rooms of pictures, or flying through a model.
//!
//! A [`World`] is read from a folder, and a [`Game`] builds its rooms into scenes one at a time. The
//! [`Walker`] turns keys into steps of a body, in a game or in a model.

mod body;
mod builtin;
mod config;
mod controls;
mod file;
mod flight;
mod game;
mod keys;
mod pictures;
mod room;
#[cfg(test)]
mod tests;
mod text;
mod tour;
mod walker;
mod wander;
mod world;

pub use game::{Game, Start};
pub use keys::WALK_KEYS;
pub use tour::Tour;
pub use walker::Walker;
pub use world::World;
