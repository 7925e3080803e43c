//! Orbiting and inspecting a model.
//!
//! A [`Source`] is read into a [`Subject`], which an [`Exhibit`] shows. The [`Viewer`] drives an
//! exhibit from the keyboard, and a [`Reel`] drives one for files and benchmarks.

mod comparison;
mod defects;
mod exhibit;
mod guides;
mod input;
mod keys;
mod lens;
mod look;
mod mouse;
mod panel;
mod playback;
mod playlist;
mod reel;
mod ruler;
mod snapshot;
mod source;
mod state;
mod status;
mod subject;
#[cfg(test)]
mod tests;
mod viewpoint;
mod watch;

pub use comparison::{Comparison, Measures, Shown};
pub use exhibit::{Exhibit, Setup};
pub use guides::Guides;
pub use keys::KEYS;
pub use playlist::Playlist;
pub use reel::Reel;
pub use source::{Source, builtin_name, name_of, open};
pub use state::Viewer;
pub use subject::Subject;
pub use viewpoint::Home;

// What the walker shares.
pub(super) use defects::Defects;
pub(super) use keys::LookAction;
pub(super) use lens::Sheet;
pub(super) use look::apply as restyle;
pub(super) use status::{HINT, Status, hints, message, wrapped};
