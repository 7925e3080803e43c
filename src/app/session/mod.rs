//! The one interactive loop, and what it asks of the viewer and the walker.

mod app;
mod darkroom;
mod keys;
mod meter;
mod run;
mod studio;

pub use app::{Activity, App, Context, Figures, Flow, Quality, Shot, Stage};
pub use keys::{Binding, Key, Keymap, bind};
pub use run::{Options, run};
pub use studio::Studio;

pub use crate::terminal::Waker;
